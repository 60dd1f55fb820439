#pragma once

#include "scene/object.hpp"
#include "scene/tree_jobs.hpp"

namespace deadeye::detail {

/// A tight box for each mover in each past tick, for a scene with few enough movers to test them all by SIMD. In the
/// tree a box must hold a mover's whole past, so a rewound cast would get several times as many candidates there.
class PastBoxes {
public:
    static constexpr std::uint32_t most_lanes = jobs::NodeScan::most_nodes * TreeNode::width;

    PastBoxes(std::uint32_t capacity, std::uint32_t history);
    void allocate(Arena& arena);

    /// Whether every mover has a lane. If not, ask the tree.
    [[nodiscard]] bool is_complete() const { return left_out_ == 0; }

    [[nodiscard]] bool has_lane(Slot mover) const { return lanes_[mover] != no_lane; }

    /// Enters a mover that has stood in one box so far.
    void enter(Slot slot, const SceneObject& object, const Aabb& box);
    void erase(Slot slot);
    /// Starts a tick's row for a mover that is rewound.
    void set(Slot slot, std::uint32_t row, const Aabb& box);
    /// Grows a mover's box in a row to hold another box too.
    void widen(Slot slot, std::uint32_t row, const Aabb& box);
    /// A wall that is not rewound is met where it is now, whatever the tick.
    void set_present(Slot slot, const Aabb& box) { set(slot, history_, box); }

    /// Visits the movers that a sweep may meet by the fraction `limit`, in the tick of a row.
    template <class Visit>
    DEADEYE_INLINE void for_each_near(std::uint32_t row, const Sweep& sweep, const double& limit,
                                      const Visit& visit) const {
        const LaneSet near = scan(row, sweep, limit);
        for (std::size_t word = 0; word < near.size(); ++word) {
            for (std::uint64_t lanes = near[word]; lanes != 0 && limit >= 0; lanes &= lanes - 1)
                visit(slots_[lanes_per_word * word + static_cast<std::size_t>(std::countr_zero(lanes))]);
        }
    }

    void copy_from(const PastBoxes& other, std::uint32_t slots_used);

private:
    using LaneSet = jobs::NodeScan::LaneSet;
    static constexpr std::uint32_t lanes_per_word = 64;
    static constexpr std::uint8_t no_lane = 0xFF;
    static_assert(most_lanes <= no_lane && most_lanes == 2 * lanes_per_word);

    [[nodiscard]] LaneSet scan(std::uint32_t row, const Sweep& sweep, double limit) const;
    [[nodiscard]] TreeNode& node_of(std::uint32_t row, std::uint32_t lane) const {
        assert(row <= history_);
        return nodes_[std::size_t{row} * row_length_ + lane / TreeNode::width];
    }

    std::uint32_t capacity_;
    std::uint32_t history_;
    std::uint32_t row_length_;      ///< In nodes.
    std::uint32_t nodes_used_ = 0;  ///< In each row.
    std::uint32_t left_out_ = 0;    ///< How many movers have no lane.
    bool uses_avx2_;
    LaneSet rewound_{};                     ///< The lanes of the movers that are met where they were.
    LaneSet unrewound_{};                   ///< The lanes of those that are met where they are now.
    Vec3 origin_{};                         ///< The point that the float boxes are relative to.
    TreeNode* nodes_ = nullptr;             ///< A row for each of the history's, and then one for the present.
    std::uint8_t* lanes_ = nullptr;         ///< Each slot's lane.
    std::array<Slot, most_lanes> slots_{};  ///< Each lane's slot.
};

}  // namespace deadeye::detail
