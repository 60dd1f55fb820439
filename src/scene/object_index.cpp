#include "scene/object_index.hpp"

#include "scene/limits.hpp"

namespace deadeye::detail {
namespace {

/// A box that also holds whatever rounding an exact test may bring.
Aabb with_rounding(const Aabb& box) { return box.grown(cull_rounding * max(max_norm(box.low), max_norm(box.high))); }

Aabb swept_box(const SceneObject& object, double duration) {
    const Aabb now = object.box();
    const Vec3 move = object.collider.velocity * duration;
    return {now.low + min_per_axis(move, {}), now.high + max_per_axis(move, {})};
}

}  // namespace

void ObjectIndex::allocate(Arena& arena) {
    still_.allocate(arena);
    moving_.allocate(arena);
    past_.allocate(arena);
    for (SlotSet* set : {&planes_, &movers_, &settling_}) set->allocate(arena, capacity_);
    fat_boxes_ = arena.take<FatBox>(capacity_);
    old_boxes_ = arena.take<OldBoxes>(capacity_);
}

void ObjectIndex::add(Slot slot, const SceneObject& object, const TickClock& clock) {
    assert(slot < capacity_ && !movers_.contains(slot));
    fat_boxes_[slot] = {.expiry = clock.now() + settling_time, .is_moving = false};
    // No projectile has looked ahead before the first tick, so what is added then need not settle.
    if (clock.tick() > 0) settling_.insert(slot);
    if (object.is_plane()) return planes_.insert(slot);
    still_.insert(slot, with_rounding(object.box()));
}

void ObjectIndex::restore(Slot slot, const SceneObject& object, const Aabb& past, const TickClock& clock) {
    add(slot, object, clock);
    if (object.has_moved_lately()) {
        wake(slot, object, past, clock);
        moved(slot, object, past, clock);
    }
    if (object.is_removed()) retire(slot);
}

void ObjectIndex::wake(Slot slot, const SceneObject& object, const Aabb& past, const TickClock& clock) {
    assert(!fat_boxes_[slot].is_moving);
    erase(slot, object);
    movers_.insert(slot);
    fat_boxes_[slot] = {.box = past, .expiry = clock.now(), .is_moving = true};
    old_boxes_[slot] = {};
    if (object.is_plane()) return planes_.insert(slot);
    moving_.insert(slot, with_rounding(past));
    past_.enter(slot, object, with_rounding(past));
}

void ObjectIndex::moved(Slot slot, const SceneObject& object, const Aabb& passed, const TickClock& clock) {
    assert(movers_.contains(slot));
    if (object.is_plane()) return;
    fastest_ = max(fastest_, max_norm(object.collider.velocity));
    covered_ = 0;
    if (!fat_boxes_[slot].box.contains(passed)) renew(slot, object, passed, clock);
    if (clock.oldest_tick() < clock.tick()) past_.widen(slot, clock.row_of(clock.tick() - 1), with_rounding(passed));
}

void ObjectIndex::record(Slot slot, const SceneObject& object, std::uint32_t row, double duration) {
    assert(movers_.contains(slot));
    if (object.is_plane() || !past_.has_lane(slot)) return;
    const Aabb swept = swept_box(object, duration);
    // The history's sizes, rotations and velocities are floats.
    const double margin = float_margin * (max_norm(swept.half_size()) + max_norm(object.offset));
    past_.set(slot, row, with_rounding(swept.grown(margin)));
}

void ObjectIndex::rest(Slot slot, const SceneObject& object, const TickClock& clock) {
    assert(movers_.contains(slot) && !object.has_moved_lately());
    erase(slot, object);
    add(slot, object, clock);
}

void ObjectIndex::retire(Slot slot) {
    movers_.erase(slot);
    settling_.erase(slot);
}

void ObjectIndex::erase(Slot slot, const SceneObject& object) {
    retire(slot);
    if (object.is_plane()) return planes_.erase(slot);
    if (!fat_boxes_[slot].is_moving) return still_.erase(slot);
    moving_.erase(slot);
    past_.erase(slot);
}

/// Gives a mover a fat box that holds `needed` and where it is heading, and updates the tree.
void ObjectIndex::renew(Slot slot, const SceneObject& object, const Aabb& needed, const TickClock& clock) {
    assert(fat_boxes_[slot].is_moving && !object.is_plane());
    // Seconds that a box is meant to last. Longer terms cost less to keep up, and their looser boxes cost more to cast
    // against.
    constexpr double usual_term = 0.25;
    // Room to turn aside in, as a share of the object's size and of how far it is expected to go.
    constexpr double margin_share = 0.125;
    // How many different terms there are, from 0.75 to 1.25 times the usual one.
    constexpr std::uint32_t terms = 8;

    FatBox& fat = fat_boxes_[slot];
    OldBoxes& old = old_boxes_[slot];
    const auto is_wanted = [&](std::size_t i) { return old.ends[i] > clock.oldest_tick(); };
    // Once the older box is out of the history, the present one is put aside and a new one starts from nothing.
    if (!is_wanted(0)) {
        old = {{old.boxes[1], fat.box}, {old.ends[1], clock.tick()}};
        fat.box = {};
    }
    // Terms differ, so that things that were added together are not all renewed in one tick.
    const double term = usual_term * (0.75 + 0.5 * (slot % terms) / terms);
    Aabb wanted = swept_box(object, term);
    wanted.include(needed);
    fat.box.include(wanted.grown(margin_share * max_norm(wanted.half_size())));
    fat.expiry = clock.now() + 2 * term;

    Aabb box = fat.box;
    for (std::size_t i = 0; i < old.boxes.size(); ++i) {
        if (is_wanted(i)) box.include(old.boxes[i]);
    }
    moving_.move(slot, with_rounding(box));
    past_.set_present(slot, with_rounding(fat.box));
}

void ObjectIndex::cover(const SceneObject* objects, double duration, const TickClock& clock) {
    if (duration <= covered_) return;
    fastest_ = 0;
    for (const Slot slot : movers_.all()) {
        const SceneObject& object = objects[slot];
        if (object.is_plane()) continue;
        fastest_ = max(fastest_, max_norm(object.collider.velocity));
        const Aabb needed = swept_box(object, duration);
        if (!fat_boxes_[slot].box.contains(needed) || clock.now() > fat_boxes_[slot].expiry)
            renew(slot, object, needed, clock);
    }
    covered_ = duration;
}

void ObjectIndex::begin_tick(const TickClock& clock) {
    covered_ = 0;
    for (std::size_t i = settling().size(); i-- > 0;) {
        if (const Slot slot = settling()[i]; clock.now() > fat_boxes_[slot].expiry) settling_.erase(slot);
    }
}

void ObjectIndex::copy_from(const ObjectIndex& other, std::uint32_t slots_used) {
    assert(capacity_ == other.capacity_ && slots_used <= capacity_);
    still_.copy_from(other.still_);
    moving_.copy_from(other.moving_);
    past_.copy_from(other.past_, slots_used);
    planes_.copy_from(other.planes_);
    movers_.copy_from(other.movers_);
    settling_.copy_from(other.settling_);
    std::copy_n(other.fat_boxes_, slots_used, fat_boxes_);
    std::copy_n(other.old_boxes_, slots_used, old_boxes_);
    fastest_ = other.fastest_;
    covered_ = other.covered_;
}

}  // namespace deadeye::detail
