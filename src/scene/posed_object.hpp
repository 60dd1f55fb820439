#pragma once

#include <optional>

#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// One part of a rig during a time slice.
struct PosedPart {
    Vec3 centre;  ///< At the start, relative to the rig's position.
    Vec3 shift;   ///< How far it moves in the slice, relative to the rig.
    Solid solid;
    MaterialId material;
};

/// An object as it is during one time slice: rewound, as it is now, or carried on by its velocity. Within the slice it
/// moves in a straight line, and keeps the size and the rotation that it starts with. It refers to its arguments, and
/// so must not outlive them.
class PosedObject {
public:
    DEADEYE_INLINE PosedObject(const SceneCore& scene, const SceneObject& object, const TimeSlice& slice)
        : scene_(scene), object_(object), slice_(slice) {
        assert(object.handle);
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
    /// Its collision layers; or none, if it did not exist then.
    [[nodiscard]] std::uint32_t layers() const { return exists_ ? layers_ : 0; }
    /// Its position at the start of the slice.
    [[nodiscard]] const Vec3& position() const { return position_; }
    /// How far it moves in the slice.
    [[nodiscard]] const Vec3& shift() const { return shift_; }
    [[nodiscard]] const Vec3& velocity() const { return velocity_; }
    /// A collider's own solid, or the box around a rig or a mesh.
    [[nodiscard]] const Solid& solid() const { return blended_ ? *blended_ : object_.solid; }

    /// A sweep as the object sees it: from its position, as if it stood still.
    [[nodiscard]] Sweep relative(const Sweep& sweep) const {
        return {sweep.from - position_, sweep.move - shift_, sweep.radius};
    }

    /// The two rows of keyframes that a rig's parts are blended between.
    struct Rows {
        PartRow from, to;
        double start, end;  ///< The slice's ends, as shares of the way from one row to the other.
    };
    [[nodiscard]] Rows rows() const;
    [[nodiscard]] static PosedPart part(const Rows& rows, std::uint32_t index);

private:
    void rewind();

    const SceneCore& scene_;
    const SceneObject& object_;
    const TimeSlice& slice_;
    bool exists_ = false;
    bool is_from_history_ = false;
    bool ends_in_teleport_ = false;
    std::uint32_t layers_ = 0;
    Vec3 position_;
    Vec3 shift_;
    Vec3 velocity_;
    std::optional<Solid> blended_;  ///< Absent if the object's present solid serves.
};

}  // namespace deadeye::detail
