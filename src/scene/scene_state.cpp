// Copying, hashing, saving and loading a scene. A copy takes the indexes along, to be quick. The others list only what
// results depend on, and a load checks all of that before it builds the indexes again.

#include "scene/scene_core.hpp"
#include "scene/validation.hpp"

namespace deadeye::detail {

void fields(Archive& archive, Transform& t) { archive(t.position, t.rotation); }
void fields(Archive& archive, PackedSolid& f) { archive(f.sizes, f.orientation); }
void fields(Archive& archive, Keyframe& f) { archive(f.position, f.velocity, f.layers, f.packed); }
void fields(Archive& archive, PartKeyframe& f) { archive(f.packed, f.layers, f.material, f.shape); }

void fields(Archive& archive, Collider& c) {
    archive(c.shape, c.position, c.velocity, c.radius, c.extent, c.rotation, c.id, c.layers, c.wall, c.rewinds,
            c.material);
}

void fields(Archive& archive, Part& p) {
    archive(p.shape, p.position, p.radius, p.extent, p.rotation, p.layers, p.material);
}

void fields(Archive& archive, Edit& e) {
    archive(e.has_jumped, e.is_replaced);
    if (e.has_jumped) archive(e.from);
}

namespace {

bool is_unit_rotation(const Quat& rotation) {
    // Normalising leaves an error of about 1e-16, so only damaged bytes fail this.
    constexpr double tolerance = 1e-9;
    return abs(squared_norm(rotation) - 1) < tolerance;
}

bool is_valid(const Transform& t) { return is_in_range(t.position) && is_unit_rotation(t.rotation); }
bool is_valid(const PackedSolid& f) { return is_in_range(widen(f.sizes)) && is_in_range(widen(f.orientation)); }
bool is_valid(const Keyframe& f) {
    return is_in_range(f.position) && is_in_range(widen(f.velocity)) && is_valid(f.packed);
}

/// Whether a loaded object is one that the API could have made.
bool is_valid(const SceneObject& object, Tick now) {
    const Collider& c = object.collider;
    const bool is_box = c.shape == Shape::box;
    const bool suits_kind =
        object.kind == ObjectKind::collider || (is_box && (object.kind == ObjectKind::mesh || !c.wall));
    if (!is_up_to(object.kind, ObjectKind::mesh) || !suits_kind) return false;
    if (validate_collider(c) != Status::ok || !is_unit_rotation(c.rotation) || !is_valid(object.edit.from))
        return false;
    if (object.born > now || object.last_change > now) return false;
    if (object.is_removed() && object.removed > now) return false;
    if (object.has_moved_lately()) return object.first_keyframe <= now;
    return c.velocity == Vec3{} && !object.edit.has_jumped && !object.edit.is_replaced;
}

}  // namespace

bool SceneCore::has_same_capacity(const SceneCore& other) const {
    return capacity_ == other.capacity_ && parts_.capacity() == other.parts_.capacity() &&
           clock_.history() == other.clock_.history();
}

void SceneCore::copy_from(const SceneCore& other) {
    assert(has_same_capacity(other) && this != &other);
    release_meshes();
    rewinds_across_teleports_ = other.rewinds_across_teleports_;
    is_disturbed_ = other.is_disturbed_;
    has_jumps_ = other.has_jumps_;
    clock_.copy_from(other.clock_);
    index_.copy_from(other.index_, other.slots_used_);
    parts_.copy_runs_from(other.parts_);
    handles_.copy_from(other.handles_);
    free_slots_.copy_from(other.free_slots_);
    slots_used_ = other.slots_used_;
    mesh_count_ = other.mesh_count_;
    first_removed_ = 0;
    removed_count_ = other.removed_count_;
    removed_parts_ = other.removed_parts_;
    for (std::uint32_t i = 0; i < removed_count_; ++i)
        removed_[i] = other.removed_[(other.first_removed_ + i) % capacity_];

    for (Slot slot = 0; slot < slots_used_; ++slot) {
        objects_[slot] = other.objects_[slot];
        const SceneObject& object = objects_[slot];
        if (object.mesh) object.mesh->retain();
        const PartRange& range = object.parts;
        const auto copy_parts = [&](std::uint32_t row) {
            if (range.count > 0) PartStore::copy_row(other.parts_.row(row, range), parts_.row(row, range));
        };
        std::copy_n(other.parts_.parts(range).begin(), range.count, parts_.parts(range).begin());
        std::copy_n(other.parts_.bones(range).begin(), range.count, parts_.bones(range).begin());
        copy_parts(parts_.present_row());
        for (auto [tick, end] = recorded_ticks(object); tick < end; ++tick) {
            const std::uint32_t row = clock_.row_of(tick);
            keyframe_in(row, slot) = other.keyframe_in(row, slot);
            copy_parts(row);
        }
    }
}

MeshCore* SceneCore::find_mesh_by_hash(std::uint64_t hash) const {
    for (const SceneObject& object : objects()) {
        if (object.mesh && object.mesh->hash == hash) return object.mesh;
    }
    return nullptr;
}

void SceneCore::transfer(Archive& archive, MeshFinder find_mesh, Past past) {
    assert(!archive.is_loading() || slots_used_ == 0);
    archive.setting(is_flat_ ? 2 : 3);
    archive(rewinds_across_teleports_);
    clock_.transfer(archive, past);
    const std::uint32_t live_handles = handles_.transfer(archive, most_live_);
    archive.count(slots_used_, capacity_);
    for (Slot slot = 0; slot < slots_used_ && archive.is_ok(); ++slot) transfer_object(archive, slot, find_mesh, past);
    transfer_spare_slots(archive, past);
    if (!archive.is_loading() || !archive.expect(live_count() == live_handles)) return;

    // These two flags are not saved. Setting them only makes the next tick check more.
    is_disturbed_ = true;
    has_jumps_ = true;
    for (Slot slot = 0; slot < slots_used_; ++slot) {
        if (const SceneObject& object = objects_[slot]; object.handle)
            index_.restore(slot, object, box_of_past(object), clock_);
    }
}

void SceneCore::transfer_object(Archive& archive, Slot slot, MeshFinder find_mesh, Past past) {
    SceneObject& object = objects_[slot];
    if (archive.is_loading()) object = {};
    if (past == Past::left_out && object.is_removed()) {
        // It is saved as a free slot.
        ColliderHandle none;
        return archive(none);
    }
    archive(object.handle);
    if (!object.handle) return;
    archive(object.kind, object.collider, object.born, object.removed, object.first_keyframe, object.last_change,
            object.is_teleported, object.edit);
    if (archive.is_loading()) {
        if (!archive.expect(is_valid(object, clock_.tick()))) return;
        archive.expect(object.is_removed() ? object.is_rewound() : handles_.claim(object.handle, slot));
    }
    if (object.kind == ObjectKind::rig) transfer_parts(archive, slot);
    if (object.kind == ObjectKind::mesh) {
        std::uint64_t hash = object.mesh ? object.mesh->hash : 0;
        archive(hash);
        if (archive.is_loading() && archive.is_ok()) object.mesh = find_mesh(hash);
        if (!archive.expect(object.mesh != nullptr, Status::missing_mesh)) return;
        if (archive.is_loading()) {
            object.mesh->retain();
            ++mesh_count_;
        }
    }
    if (!archive.is_ok()) return;
    if (archive.is_loading()) {
        if (object.kind == ObjectKind::rig)
            assemble(object);
        else
            object.set_collider(object.collider);
    }
    if (past == Past::kept) transfer_past(archive, slot);
}

void SceneCore::transfer_parts(Archive& archive, Slot slot) {
    std::uint32_t count = objects_[slot].parts.count;
    archive.count(count, parts_.room());
    if (!archive.expect(within(count, 1, max_rig_parts))) return;
    if (archive.is_loading()) parts_.take(objects_, slot, count);
    for (Part& part : parts_.parts(objects_[slot].parts)) {
        archive(part);
        archive.expect(validate_part(part) == Status::ok && is_unit_rotation(part.rotation));
    }
    for (Transform& bone : parts_.bones(objects_[slot].parts)) {
        archive(bone);
        archive.expect(is_valid(bone));
    }
}

void SceneCore::transfer_past(Archive& archive, Slot slot) {
    const SceneObject& object = objects_[slot];
    for (auto [tick, end] = recorded_ticks(object); tick < end && archive.is_ok(); ++tick) {
        Keyframe& keyframe = keyframe_in(clock_.row_of(tick), slot);
        archive(keyframe);
        archive.expect(is_valid(keyframe));
        const PartRow row = parts_.row(clock_.row_of(tick), object.parts);
        for (float& number : row.all_numbers()) {
            archive(number);
            archive.expect(abs(number) < largest_size);
        }
        for (PartKeyframe& part : std::span(row.keyframes, row.count)) {
            archive(part);
            archive.expect(is_valid(part.packed) && is_up_to(static_cast<Shape>(part.shape), Shape::box));
        }
    }
}

/// Lists the removed objects and the free slots, each in the order that they will be used up in.
void SceneCore::transfer_spare_slots(Archive& archive, Past past) {
    // Without their past, the removed ones count as the first of the free.
    std::uint32_t removed_count = past == Past::kept ? removed_count_ : 0;
    auto free_count = static_cast<std::uint32_t>(free_slots_.all().size()) + removed_count_ - removed_count;
    archive.count(removed_count, slots_used_);
    archive.count(free_count, slots_used_);
    if (archive.is_loading()) removed_count_ = removed_count;
    for (std::uint32_t i = 0; i < removed_count_; ++i) archive(removed_[(first_removed_ + i) % capacity_]);
    if (!archive.is_loading()) {
        for (Slot slot : free_slots_.all()) archive(slot);
        return;
    }

    // The set of free slots is still empty, so it can first show that no removed one is listed twice.
    for (const Slot slot : std::span(removed_, removed_count_)) {
        if (!archive.expect(slot < slots_used_ && objects_[slot].is_removed() && !free_slots_.contains(slot))) return;
        free_slots_.insert(slot);
        removed_parts_ += objects_[slot].parts.count;
    }
    free_slots_.clear();
    for (Slot slot = 0; free_slots_.all().size() < free_count;) {
        archive(slot);
        if (!archive.expect(slot < slots_used_ && !objects_[slot].handle && !free_slots_.contains(slot))) return;
        free_slots_.insert(slot);
    }
    const auto is_spare = [](const SceneObject& object) { return !object.handle || object.is_removed(); };
    archive.expect(std::count_if(objects().begin(), objects().end(), is_spare) ==
                   std::int64_t{removed_count_} + free_count);
}

/// Returns a box that holds an object through all the past that is kept, however its keyframes are blended.
Aabb SceneCore::box_of_past(const SceneObject& object) const {
    Aabb path = Aabb::around(object.collider.position, {});
    double bounding_radius = object.bounding_radius;
    double deviation = 0;
    for (auto [tick, end] = recorded_ticks(object); tick < end; ++tick) {
        const Keyframe keyframe = keyframe_at(object, tick);
        const double step = norm(keyframe_at(object, tick + 1).position - keyframe.position);
        const double coasted = norm(widen(keyframe.velocity)) * (clock_.time_of(tick + 1) - clock_.time_of(tick));
        path.include(keyframe.position);
        bounding_radius =
            max(bounding_radius, blend(object.collider.shape, keyframe.packed, keyframe.packed, 0).bounding_radius());
        deviation = max(deviation, max(max_curve_deviation * step, coasted));
    }
    // A blend of two boxes may take its longest side from one and its other sides from the other, which makes its
    // radius up to the square root of 2 larger.
    constexpr double blend_growth = 1.5;
    return path.grown(norm(object.offset) * (1 + float_margin) + blend_growth * bounding_radius + deviation);
}

}  // namespace deadeye::detail
