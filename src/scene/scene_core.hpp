#pragma once

#include "deadeye/scene.hpp"
#include "scene/handles.hpp"
#include "scene/object_index.hpp"
#include "scene/part_store.hpp"

namespace deadeye::detail {

/// A caller's array, converted to 3D one item at a time.
template <class T>
struct Widened {
    std::size_t count;
    FunctionRef<T(std::size_t)> at;
};

struct RigPose {
    Widened<Transform> bones;
    Transform root;
    Vec3 velocity;
};

/// Gives the mesh that has a hash, or null.
using MeshFinder = FunctionRef<MeshCore*(std::uint64_t)>;
/// The finder for hashing and saving, which never look a mesh up.
inline MeshCore* no_mesh(std::uint64_t /*hash*/) { return nullptr; }

/// The scene, in 3D: its objects and their past. Its functions are in scene_core.cpp (lifetimes and ticks),
/// scene_edits.cpp (adding and changing) and scene_state.cpp (copying, hashing and saving).
class SceneCore {
public:
    static Status validate(const SceneOptions& options);
    SceneCore(const SceneOptions& options, bool is_flat);
    void allocate(Arena& arena);
    /// Lets go of its meshes. Nothing else may be called after it.
    void release_meshes();

    Result<ColliderHandle> add(const Collider& collider);
    Status update(ColliderHandle handle, const Collider& collider, bool teleport);
    Result<ColliderHandle> add_rig(const Widened<Part>& parts, EntityId id, const RigPose& pose);
    Status pose(ColliderHandle handle, const RigPose& pose, bool teleport);
    Status reshape(ColliderHandle handle, const Widened<Part>& parts);
    Result<ColliderHandle> add_mesh(MeshCore* mesh, const Placement& placement);
    Status place(ColliderHandle handle, const Placement& placement, bool teleport);
    Status remove(ColliderHandle handle);

    [[nodiscard]] Status validate_advance(double end) const;
    /// Readies the index for casts up to `end`. No result depends on it.
    void look_ahead_to(double end) { index_.cover(objects_, end - clock_.now(), clock_); }
    /// Ends all settling. The caller must drop whatever it had found to be clear of the still objects.
    void settle_all() { index_.settle_all(); }
    void advance(double end);

    /// Whether it is a 2D scene.
    [[nodiscard]] bool is_flat() const { return is_flat_; }
    /// Every slot that has been used, including the free ones and those of removed objects.
    [[nodiscard]] std::span<const SceneObject> objects() const { return {objects_, slots_used_}; }
    /// False if nothing that stood still has been changed or removed since the last tick.
    [[nodiscard]] bool is_disturbed() const { return is_disturbed_; }
    /// False if no wall has jumped since the last tick.
    [[nodiscard]] bool has_jumps() const { return has_jumps_; }
    [[nodiscard]] bool has_meshes() const { return mesh_count_ > 0; }
    [[nodiscard]] const TickClock& clock() const { return clock_; }
    [[nodiscard]] const ObjectIndex& index() const { return index_; }
    [[nodiscard]] const SceneObject& object(Slot slot) const {
        assert(slot < slots_used_);
        return objects_[slot];
    }
    /// Null unless the handle is live.
    [[nodiscard]] const SceneObject* find(ColliderHandle handle) const {
        const Slot slot = handles_.find(handle);
        return slot < slots_used_ ? objects_ + slot : nullptr;
    }
    [[nodiscard]] const SceneObject* find(ObjectKey key) const;
    [[nodiscard]] Slot slot_of(const SceneObject& object) const { return static_cast<Slot>(&object - objects_); }
    [[nodiscard]] Result<Slot> slot_of(ColliderHandle handle, ObjectKind kind) const;
    /// Whether a cast can be made at this time.
    [[nodiscard]] Status validate_time(double time) const {
        DEADEYE_TRY(require(time - clock_.now() <= longest_tick && time > -infinity, Status::bad_time));
        return require(!clock_.has_forgotten(time), Status::history_too_short);
    }

    /// An object at the start of a tick, from `oldest_tick` to the present one.
    [[nodiscard]] DEADEYE_INLINE Keyframe keyframe_at(const SceneObject& object, Tick tick) const {
        const std::uint32_t row = row_of(object, tick);
        return row == parts_.present_row() ? object.keyframe() : keyframe_in(row, slot_of(object));
    }
    [[nodiscard]] DEADEYE_INLINE PartRow parts_at(const SceneObject& rig, Tick tick) const {
        return parts_.row(row_of(rig, tick), rig.parts);
    }

    /// Where one of a rig's bones is now, relative to the rig's position.
    [[nodiscard]] const Transform& bone(const SceneObject& rig, std::uint32_t part) const {
        assert(part < rig.parts.count);
        return parts_.bones(rig.parts)[part];
    }

    [[nodiscard]] bool has_same_capacity(const SceneCore& other) const;
    void copy_from(const SceneCore& other);
    /// A load needs a new scene, and leaves it fit only to be released if it fails.
    void transfer(Archive& archive, MeshFinder find_mesh, Past past = Past::kept);
    /// The mesh with this hash, if one is placed here.
    [[nodiscard]] MeshCore* find_mesh_by_hash(std::uint64_t hash) const;

private:
    /// Ticks before an object's first keyframe use that keyframe, and those after its last use the present row.
    [[nodiscard]] DEADEYE_INLINE std::uint32_t row_of(const SceneObject& object, Tick tick) const {
        const Tick kept = std::max(tick, object.first_keyframe);
        return kept >= std::min(clock_.tick(), object.removed) ? parts_.present_row() : clock_.row_of(kept);
    }
    [[nodiscard]] DEADEYE_INLINE Keyframe& keyframe_in(std::uint32_t row, Slot slot) const {
        assert(row < clock_.history() && slot < slots_used_);
        return keyframes_[std::size_t{row} * capacity_ + slot];
    }
    /// Returns the past ticks that an object has keyframes for: the first, and the one after the last.
    [[nodiscard]] std::pair<Tick, Tick> recorded_ticks(const SceneObject& object) const;

    [[nodiscard]] std::size_t live_count() const { return slots_used_ - free_slots_.all().size() - removed_count_; }
    Result<Slot> open_slot(std::uint32_t part_count);
    ColliderHandle enter(Slot slot, ColliderHandle handle, Tick born);
    void retire(Slot slot);
    void free_slot(Slot slot);
    void forget_oldest_removed();
    void record(Slot slot, std::uint32_t row);
    void drop_history(SceneObject& object) const;
    void before_change(Slot slot);
    void after_change(Slot slot, bool teleport);
    [[nodiscard]] Edit edit_of(const SceneObject& object, const Collider& fields, bool teleport) const;
    void replace(Slot slot, const Collider& fields, bool teleport);
    void set_bones(SceneObject& rig, const RigPose& pose);
    void assemble(SceneObject& rig);

    void transfer_object(Archive& archive, Slot slot, MeshFinder find_mesh, Past past);
    void transfer_parts(Archive& archive, Slot slot);
    void transfer_past(Archive& archive, Slot slot);
    void transfer_spare_slots(Archive& archive, Past past);
    [[nodiscard]] Aabb box_of_past(const SceneObject& object) const;

    std::uint32_t most_live_;  ///< The most objects that can be live at once.
    std::uint32_t capacity_;   ///< How many slots there are.
    bool is_flat_;
    bool rewinds_across_teleports_;
    bool is_disturbed_ = false;
    bool has_jumps_ = false;
    TickClock clock_;
    ObjectIndex index_;
    PartStore parts_;
    HandleTable<ColliderHandle> handles_;
    SlotSet free_slots_;  ///< Below `slots_used_`.
    std::uint32_t slots_used_ = 0;
    std::uint32_t mesh_count_ = 0;
    SceneObject* objects_ = nullptr;
    /// A row for each past tick, with a keyframe for each slot. Only those of movers are written.
    Keyframe* keyframes_ = nullptr;

    /// The removed objects that are still in the history: a ring, oldest first.
    Slot* removed_ = nullptr;
    std::uint32_t first_removed_ = 0;
    std::uint32_t removed_count_ = 0;
    std::uint32_t removed_parts_ = 0;  ///< How many parts they hold between them.
};

}  // namespace deadeye::detail
