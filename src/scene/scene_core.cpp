// The life of an object. It starts still, and costs nothing. A change wakes it: from then on a keyframe of it is
// recorded each tick, until all the past that is kept is as it is now. Once removed it stays, for casts into the past,
// until the history has moved beyond it or its room is needed.

#include "scene/scene_core.hpp"

#include "scene/limits.hpp"

namespace deadeye::detail {
namespace {

constexpr std::uint32_t most_objects = 1U << key_index_bits;
/// The range of `history` that the API documents, in ticks.
constexpr std::uint32_t shortest_history = 4;
constexpr std::uint32_t longest_history = 4096;
/// Without this wait, what changes every few ticks would go to and fro between the trees when the history is short.
constexpr Tick ticks_before_rest = 16;

/// A collider that changes its shape leaves its old self in the past, so even a full scene needs slots to spare.
std::uint32_t slots_for(std::uint32_t objects) {
    // When the spare ones run out, the oldest removed object is forgotten early.
    constexpr std::uint32_t most_spare = 64;
    return objects + std::min(objects, most_spare);
}

}  // namespace

Status SceneCore::validate(const SceneOptions& options) {
    DEADEYE_TRY(
        require(options.max_colliders <= most_objects && options.max_parts <= most_objects, Status::bad_capacity));
    DEADEYE_TRY(require(options.history == 0 || within(options.history, shortest_history, longest_history),
                        Status::bad_capacity));
    return require(abs(options.start_time) < latest_time && options.max_rewind >= 0, Status::bad_time);
}

SceneCore::SceneCore(const SceneOptions& options, bool is_flat)
    : most_live_(options.max_colliders),
      capacity_(slots_for(options.max_colliders)),
      is_flat_(is_flat),
      rewinds_across_teleports_(options.rewinds_across_teleports),
      clock_(options.history, options.max_rewind, options.start_time),
      index_(capacity_, options.history),
      parts_(options.max_parts, options.history) {}

void SceneCore::allocate(Arena& arena) {
    clock_.allocate(arena);
    index_.allocate(arena);
    parts_.allocate(arena);
    handles_.allocate(arena, capacity_);
    free_slots_.allocate(arena, capacity_);
    removed_ = arena.take<Slot>(capacity_);
    objects_ = arena.take<SceneObject>(capacity_);
    keyframes_ = arena.take_on_cache_line<Keyframe>(std::uint64_t{capacity_} * clock_.history());
}

void SceneCore::release_meshes() {
    for (SceneObject& object : std::span(objects_, slots_used_)) {
        if (!object.mesh) continue;
        object.mesh->release();
        object.mesh = nullptr;
    }
}

const SceneObject* SceneCore::find(ObjectKey key) const {
    const ColliderHandle handle = handles_.latest(key % (1U << key_index_bits));
    return object_key(handle) == key ? find(handle) : nullptr;
}

Result<Slot> SceneCore::slot_of(ColliderHandle handle, ObjectKind kind) const {
    const SceneObject* const object = find(handle);
    DEADEYE_TRY(require(object != nullptr, Status::stale_handle));
    DEADEYE_TRY(require(object->kind == kind, Status::wrong_kind));
    return {Status::ok, static_cast<Slot>(object - objects_)};
}

/// Finds room for an object and its parts, at the cost of the oldest removed ones if need be.
Result<Slot> SceneCore::open_slot(std::uint32_t part_count) {
    const auto has_slot = [&] { return slots_used_ < capacity_ || !free_slots_.all().empty(); };
    DEADEYE_TRY(require(live_count() < most_live_, Status::too_many_colliders));
    DEADEYE_TRY(require(part_count <= parts_.room() + removed_parts_, Status::too_many_parts));
    while (!has_slot() || part_count > parts_.room()) forget_oldest_removed();

    Slot slot = slots_used_;
    if (free_slots_.all().empty())
        ++slots_used_;
    else
        slot = free_slots_.all().back();
    assert(slot < capacity_);
    free_slots_.erase(slot);
    objects_[slot] = {};
    if (part_count > 0) parts_.take(objects_, slot, part_count);
    return {Status::ok, slot};
}

/// Brings a filled slot to life, under a new handle unless one is given.
ColliderHandle SceneCore::enter(Slot slot, ColliderHandle handle, Tick born) {
    SceneObject& object = objects_[slot];
    object.handle = handle ? handle : handles_.open(slot);
    handles_.move(object.handle, slot);
    object.born = born;
    if (object.mesh) ++mesh_count_;
    index_.add(slot, object, clock_);
    if (object.collider.velocity != Vec3{}) {
        before_change(slot);
        after_change(slot, /*teleport=*/false);
    }
    return object.handle;
}

Status SceneCore::remove(ColliderHandle handle) {
    DEADEYE_TRY(require(find(handle) != nullptr, Status::stale_handle));
    retire(handles_.find(handle));
    handles_.close(handle);
    return Status::ok;
}

/// Takes an object out of the present. It keeps its slot if a cast into the past can still meet it.
void SceneCore::retire(Slot slot) {
    SceneObject& object = objects_[slot];
    assert(object.handle && !object.is_removed());
    is_disturbed_ = true;
    const bool has_past = object.is_rewound() && std::max(object.born, clock_.oldest_tick()) < clock_.tick();
    if (!has_past) return free_slot(slot);
    object.removed = clock_.tick();
    index_.retire(slot);
    assert(removed_count_ < capacity_);
    removed_[(first_removed_ + removed_count_) % capacity_] = slot;
    ++removed_count_;
    removed_parts_ += object.parts.count;
}

void SceneCore::forget_oldest_removed() {
    assert(removed_count_ > 0);
    const Slot slot = removed_[first_removed_];
    assert(objects_[slot].is_removed() && objects_[slot].parts.count <= removed_parts_);
    first_removed_ = (first_removed_ + 1) % capacity_;
    --removed_count_;
    removed_parts_ -= objects_[slot].parts.count;
    free_slot(slot);
}

void SceneCore::free_slot(Slot slot) {
    SceneObject& object = objects_[slot];
    assert(!free_slots_.contains(slot));
    index_.erase(slot, object);
    if (object.kind == ObjectKind::rig) parts_.give_back(objects_, slot);
    if (object.mesh) {
        object.mesh->release();
        --mesh_count_;
    }
    object = {};
    free_slots_.insert(slot);
}

/// Writes an object's present state into a row of the history.
void SceneCore::record(Slot slot, std::uint32_t row) {
    const SceneObject& object = objects_[slot];
    keyframe_in(row, slot) = object.keyframe();
    if (object.kind == ObjectKind::rig)
        PartStore::copy_row(parts_.row(parts_.present_row(), object.parts), parts_.row(row, object.parts));
}

/// Hides an object's past from casts, after a teleport. A wall keeps its past, or shots would pass through where it
/// stood.
void SceneCore::drop_history(SceneObject& object) const {
    if (rewinds_across_teleports_ || object.collider.wall) return;
    object.born = clock_.tick();
    for (std::uint32_t i = 0; i < removed_count_; ++i) {
        SceneObject& old_self = objects_[removed_[(first_removed_ + i) % capacity_]];
        if (old_self.handle == object.handle && !old_self.collider.wall) old_self.born = old_self.removed;
    }
}

/// Wakes an object if it is still, and records how it stood. Every change must be between this and `after_change`.
void SceneCore::before_change(Slot slot) {
    SceneObject& object = objects_[slot];
    object.last_change = clock_.tick();
    if (object.first_keyframe != no_tick) return;
    is_disturbed_ = true;
    index_.wake(slot, object, object.box(), clock_);
    object.first_keyframe = clock_.tick();
    if (clock_.history() > 0 && object.born < clock_.tick()) {
        // One keyframe of how it stood serves for all the ticks before.
        --object.first_keyframe;
        record(slot, clock_.row_of(object.first_keyframe));
    }
}

/// Tells the index everywhere that a changed object is now taken to have been during the last tick.
void SceneCore::after_change(Slot slot, bool teleport) {
    SceneObject& object = objects_[slot];
    assert(object.has_moved_lately());
    if (teleport && object.born < clock_.tick()) object.is_teleported = true;
    if (object.edit.has_jumped && object.collider.wall) has_jumps_ = true;
    Aabb passed = object.box();
    const bool has_last_tick = std::max(object.born, clock_.oldest_tick()) < clock_.tick();
    if (has_last_tick && !object.is_teleported && object.is_rewound()) {
        const Keyframe last = keyframe_at(object, clock_.tick() - 1);
        const Vec3 step = object.collider.position - last.position;
        Aabb shape = Aabb::around(object.offset, object.half_size);
        if (object.kind == ObjectKind::rig) {
            shape = Aabb::around({}, max_per_axis(object.half_size, abs_per_axis(widen(last.packed.sizes))));
        } else if (last.packed != object.packed) {
            // Whichever way it turns and however it is resized on the way, it stays within this of its position.
            const double last_bound = blend(object.collider.shape, last.packed, last.packed, 0).bounding_radius();
            shape = Aabb::around({}, all_axes(norm(object.offset) + max(object.bounding_radius, last_bound)));
        }
        // The margin covers the curve between the two positions, and the rounding of the sizes to float.
        const double margin = max_curve_deviation * norm(step) + float_margin * max_norm(shape.half_size());
        const Aabb straight{min_per_axis(last.position, object.collider.position) + shape.low,
                            max_per_axis(last.position, object.collider.position) + shape.high};
        passed = straight.grown(margin);
    }
    index_.moved(slot, object, passed, clock_);
}

Status SceneCore::validate_advance(double end) const {
    DEADEYE_TRY(require(end - clock_.now() <= longest_tick && abs(end) < latest_time, Status::bad_time));
    return require(end > clock_.now(), Status::time_not_later);
}

void SceneCore::advance(double end) {
    look_ahead_to(end);
    const double duration = end - clock_.now();
    const std::uint32_t row = clock_.next_row();
    clock_.advance(end);
    index_.begin_tick(clock_);
    is_disturbed_ = false;
    has_jumps_ = false;

    // The loop goes backwards, because a mover that comes to rest leaves the set.
    const std::span<const Slot> movers = index_.movers().all();
    for (std::size_t i = movers.size(); i-- > 0;) {
        const Slot slot = movers[i];
        SceneObject& object = objects_[slot];
        if (clock_.history() > 0) record(slot, row);
        index_.record(slot, object, row, duration);
        object.is_teleported = false;
        object.edit = {};
        object.jump_margin = {};
        if (object.collider.velocity != Vec3{}) {
            object.collider.position += object.collider.velocity * duration;
            object.last_change = clock_.tick();
        } else if (object.last_change < clock_.oldest_tick() &&
                   clock_.tick() - object.last_change > ticks_before_rest) {
            object.first_keyframe = no_tick;
            index_.rest(slot, object, clock_);
        }
    }
    while (removed_count_ > 0 && objects_[removed_[first_removed_]].removed <= clock_.oldest_tick())
        forget_oldest_removed();
}

std::pair<Tick, Tick> SceneCore::recorded_ticks(const SceneObject& object) const {
    return {std::max(object.first_keyframe, clock_.oldest_tick()), std::min(object.removed, clock_.tick())};
}

}  // namespace deadeye::detail
