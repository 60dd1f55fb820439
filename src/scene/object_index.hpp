#pragma once

#include "scene/dynamic_tree.hpp"
#include "scene/past_boxes.hpp"
#include "scene/slot_set.hpp"

namespace deadeye::detail {

/// Says which objects a sweep may meet, at any time that can be asked about. It only culls: no result depends on it.
///
/// What stands still is in one tree, and is never looked at again. What moves is in another, under a fat box that holds
/// its recent past and its near future, so that it needs attention only a few times a second. Planes have no bounds, so
/// they are in neither.
class ObjectIndex {
public:
    /// A flight that was found clear of the still objects may rely on that for up to this many seconds. So an object
    /// that has been still for less is "settling", and the broad phase treats it as a mover.
    static constexpr double settling_time = 1;

    ObjectIndex(std::uint32_t capacity, std::uint32_t history)
        : capacity_(capacity), still_(capacity), moving_(capacity), past_(capacity, history) {}
    void allocate(Arena& arena);

    [[nodiscard]] const DynamicTree& still_tree() const { return still_; }
    [[nodiscard]] const DynamicTree& moving_tree() const { return moving_; }
    /// Of all that is in the moving tree.
    [[nodiscard]] const PastBoxes& past_boxes() const { return past_; }
    [[nodiscard]] std::span<const Slot> planes() const { return planes_.all(); }
    /// The live objects that have changed lately.
    [[nodiscard]] const SlotSet& movers() const { return movers_; }
    /// The still objects that have been so for less than `settling_time`.
    [[nodiscard]] std::span<const Slot> settling() const { return settling_.all(); }
    [[nodiscard]] bool is_settled(Slot slot) const { return !movers_.contains(slot) && !settling_.contains(slot); }
    /// No mover is faster on any one axis.
    [[nodiscard]] double fastest() const { return fastest_; }
    /// How far outside its box a mover may be, this many seconds from now.
    [[nodiscard]] double drift(double ahead) const { return fastest_ * max(ahead - covered_, 0.0); }

    /// Enters an object as a still one.
    void add(Slot slot, const SceneObject& object, const TickClock& clock);
    /// Enters an object that was loaded. If it has moved lately, it has been within `past`.
    void restore(Slot slot, const SceneObject& object, const Aabb& past, const TickClock& clock);
    /// Call it before a still object changes. It has been within `past`.
    void wake(Slot slot, const SceneObject& object, const Aabb& past, const TickClock& clock);
    /// Notes that a mover has changed, and was somewhere in `passed` during the last tick.
    void moved(Slot slot, const SceneObject& object, const Aabb& passed, const TickClock& clock);
    /// Notes that a mover is about to go on by its velocity for a tick, which is kept in a row of the history.
    void record(Slot slot, const SceneObject& object, std::uint32_t row, double duration);
    /// Makes a mover still. All the past that is kept must be as it is now.
    void rest(Slot slot, const SceneObject& object, const TickClock& clock);
    /// A removed object is still found, for casts into the past, until it is erased.
    void retire(Slot slot);
    void erase(Slot slot, const SceneObject& object);

    /// Makes the movers' boxes hold them for this many seconds from now.
    void cover(const SceneObject* objects, double duration, const TickClock& clock);
    void settle_all() { settling_.clear(); }
    /// Call it when the clock has moved on.
    void begin_tick(const TickClock& clock);

    void copy_from(const ObjectIndex& other, std::uint32_t slots_used);

private:
    /// A box with room to spare, which a mover can go about in without a change to the tree.
    struct FatBox {
        Aabb box;        ///< It has held the mover since the last box was put aside.
        double expiry;   ///< The time at which the box should be renewed; or at which a still object has settled.
        bool is_moving;  ///< Whether the object is in the moving tree.
    };
    /// A mover's last two fat boxes, the older first, and the ticks that they ended in. Rewound casts still need them.
    struct OldBoxes {
        std::array<Aabb, 2> boxes;
        std::array<Tick, 2> ends;
    };

    void renew(Slot slot, const SceneObject& object, const Aabb& needed, const TickClock& clock);

    std::uint32_t capacity_;
    DynamicTree still_, moving_;
    PastBoxes past_;
    SlotSet planes_, movers_, settling_;
    FatBox* fat_boxes_ = nullptr;
    OldBoxes* old_boxes_ = nullptr;
    double fastest_ = 0;
    double covered_ = 0;  ///< The movers' boxes are known to hold them for this many seconds from now.
};

}  // namespace deadeye::detail
