#pragma once

#include <optional>

#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// One part of a rig during a moment.
struct PosedPart {
    Vec3 centre;  ///< At the start, relative to the rig's position.
    Vec3 shift;   ///< How far it moves in the moment, relative to the rig.
    Solid solid;
    MaterialId material;
};

/// An object as it stands during one moment: rewound, as it is, or carried on by its velocity. It keeps the size and
/// the turn that it starts the moment with.
class PosedObject {
public:
    DEADEYE_INLINE PosedObject(const SceneCore& scene, const SceneObject& object, const TimeSlice& slice)
        : scene_(scene), object_(object), slice_(slice) {
        const Collider& now = object.collider;
        const bool is_rewound = slice.is_past && object.is_rewound();
        exists_ = is_rewound ? object.born <= slice.tick && slice.tick < object.removed : !object.is_removed();
        if (exists_ && is_rewound && object.first_keyframe != no_tick) {
            rewind();
            return;
        }
        layers_ = now.layers;
        position_ = now.position;
        // A wall that is not rewound stands still in the past.
        if (slice.is_past) return;
        velocity_ = now.velocity;
        position_ += velocity_ * slice.start;
        shift_ = velocity_ * (slice.end > slice.start ? slice.duration : 0);
    }

    [[nodiscard]] const SceneObject& object() const { return object_; }
    /// None if it did not exist.
    [[nodiscard]] std::uint32_t layers() const { return exists_ ? layers_ : 0; }
    /// At the start.
    [[nodiscard]] const Vec3& position() const { return position_; }
    /// How far it moves in the moment.
    [[nodiscard]] const Vec3& shift() const { return shift_; }
    [[nodiscard]] const Vec3& velocity() const { return velocity_; }
    /// A collider's own solid, or the box around a rig or a mesh.
    [[nodiscard]] const Solid& solid() const { return blended_ ? *blended_ : object_.solid; }

    /// A sweep as the object sees it: from its position, as if it stood still.
    [[nodiscard]] Sweep relative(const Sweep& sweep) const {
        return {sweep.from - position_, sweep.move - shift_, sweep.radius};
    }

    /// A rig's parts are blended between two rows.
    struct Rows {
        PartRow from, to;
        double start, end;  ///< Shares of the way.
    };
    [[nodiscard]] Rows rows() const;
    [[nodiscard]] static PosedPart part(const Rows& rows, std::uint32_t index);

private:
    void rewind();

    const SceneCore& scene_;
    const SceneObject& object_;
    const TimeSlice& slice_;
    bool exists_ = false, is_from_history_ = false, ends_in_teleport_ = false;
    std::uint32_t layers_ = 0;
    Vec3 position_, shift_, velocity_;
    std::optional<Solid> blended_;
};

}  // namespace deadeye::detail
