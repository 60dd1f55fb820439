#pragma once

// Keeps the core's copy of one node's solids in step with the scene.
//
// A tick runs after the scene has moved. So a body first gets the velocity that takes it from where it was to where it
// is, which the tick's projectiles are swept against, and then its exact new pose.
//
// The core's history blends a rig's parts from each tick's pose to the next, but clients show a change of animation as
// a step. So a rig that may snap has a twin of each part, on no layer. For the one tick of a snap the twins take the
// parts' layers, and keep the old pose. The rig keeps its handle, so what has stuck to it or pierced it is not upset.

#include <vector>

#include "level/form.hpp"
#include "simulation/simulation.hpp"

namespace deadeye::godot {

/// Whose each of the core's handles is, by its index.
struct HandleOwner {
    ObjectId node = 0;
    std::size_t piece = 0;
};
using HandleOwners = std::vector<HandleOwner>;

/// What a shot met, in the scene's terms.
template <Vector V>
struct Touch {
    Object node{};
    Object part{};
    Cell<V::dimensions> cell{};
    bool is_wall = false;
    MaterialId material = 0;  ///< Of the part as a whole. A mesh's faces may have their own.
};

/// The place on a body to aim at.
template <Vector V>
struct Mark {
    V position{};
    ColliderHandle collider{};
};

template <Vector V>
class TrackedBody {
public:
    struct Traits {
        EntityId id = no_entity;
        bool is_wall = true;
        bool rewinds = false;
        bool may_snap = false;
        bool operator==(const Traits&) const = default;
    };

    TrackedBody(Object node, Simulation<V>& simulation, HandleOwners& owners)
        : node_(std::move(node)), simulation_(simulation), owners_(owners) {}
    TrackedBody(const TrackedBody&) = delete;
    TrackedBody& operator=(const TrackedBody&) = delete;
    ~TrackedBody() { remove_from_core(); }

    /// If only sizes, layers or places differ, the body keeps its past, and they take effect with its next move.
    void set_solids(std::vector<Solid<V>> solids, const Traits& traits);
    /// Its next move is a jump, which meets nothing on the way and ends its past.
    void mark_teleport() { is_teleporting_ = true; }
    /// In its next move, its rig keeps the old pose until the tick is over.
    void mark_snap() { is_snap_wanted_ = true; }

    /// Reads where the node is now. False if there is nothing to tell the core.
    bool read_place();
    void start_move(double seconds, double teleport_speed);
    void finish_move();
    /// Puts it where the node is, outside a tick.
    void settle();

    [[nodiscard]] const Object& node() const { return node_; }
    [[nodiscard]] const Traits& traits() const { return traits_; }
    [[nodiscard]] const V& velocity() const { return velocity_; }
    /// Rises at each teleport.
    [[nodiscard]] std::uint32_t jump_count() const { return jump_count_; }
    [[nodiscard]] bool has_moved() const;
    [[nodiscard]] bool has_stale_form() const;
    /// The centre of its largest part. Absent if nothing of it can be hit.
    [[nodiscard]] std::optional<Mark<V>> mark() const;
    /// `part` is as an event gives it. Without a handle, it is taken to be of the rig or else the first piece.
    [[nodiscard]] Touch<V> touch(ColliderHandle handle, std::uint32_t part) const;

private:
    enum class Twins {
        following,    ///< They have the parts' pose.
        standing_in,  ///< They have the parts' pose and their layers, in the tick of a snap.
        holding,      ///< They keep the pose from before the snap, for the history's sake.
    };

    struct Piece {
        Solid<V> solid{};
        SplitFrame<V> place{};
        SplitFrame<V> next_place{};
        bool is_collapsed = false;  ///< Its scale is 0, or its place is not finite.
        V velocity{};
        ColliderHandle handle{};  ///< None for a part of the rig.
        BasicMesh<V> mesh{};
        bool is_mesh_outdated = true;

        [[nodiscard]] std::uint32_t layers() const { return is_collapsed ? 0 : solid.layers; }
    };

    [[nodiscard]] bool has_same_structure(const std::vector<Solid<V>>& solids, const Traits& traits) const;
    bool read_place_of(Piece& piece);
    [[nodiscard]] bool does_a_part_leap() const;
    void send(bool teleport);
    Status send_collider(std::size_t index, bool teleport);
    Status send_mesh(std::size_t index, bool teleport);
    void build_mesh(Piece& piece);
    Status send_rig(bool teleport);
    Status keep_handle(const Result<ColliderHandle>& added, ColliderHandle& handle, std::size_t piece);
    void remove_from_core();

    Object node_;
    Simulation<V>& simulation_;
    HandleOwners& owners_;
    Traits traits_;
    std::vector<Piece> pieces_;

    /// A target's primitives are one rig if there are several, so that a piercing shot or a blast counts it once.
    ColliderHandle rig_;
    std::vector<std::size_t> rig_pieces_;
    std::vector<BasicPart<V>> rig_parts_;
    std::vector<BasicTransform<V>> rig_bones_;
    Twins twins_ = Twins::following;
    bool is_snap_wanted_ = false;

    Frame<V> frame_;
    V origin_{};  ///< Where the core has the node.
    V velocity_{};
    bool has_hit_boxes_ = false;
    bool has_new_solids_ = false;
    bool has_velocity_ = false;
    bool is_teleporting_ = false;
    std::uint32_t jump_count_ = 0;
};

}  // namespace deadeye::godot
