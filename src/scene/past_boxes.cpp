#include "scene/past_boxes.hpp"

#include "math/simd/dispatch.hpp"
#include "scene/limits.hpp"
#include "scene/tree_walk.hpp"

namespace deadeye::detail {

PastBoxes::PastBoxes(std::uint32_t capacity, std::uint32_t history)
    : capacity_(capacity),
      history_(history),
      row_length_(history == 0 ? 0 : (std::min(capacity, most_lanes) + TreeNode::width - 1) / TreeNode::width),
      uses_avx2_(best_simd() == Simd::avx2) {}

void PastBoxes::allocate(Arena& arena) {
    nodes_ = arena.take_on_cache_line<TreeNode>(std::uint64_t{row_length_} * (history_ + 1));
    lanes_ = arena.take<std::uint8_t>(capacity_);
}

void PastBoxes::enter(Slot slot, const SceneObject& object, const Aabb& box) {
    assert(slot < capacity_);
    const LaneSet taken{rewound_[0] | unrewound_[0], rewound_[1] | unrewound_[1]};
    // It takes the lowest free lane.
    const auto lane =
        static_cast<std::uint32_t>(~taken[0] != 0 ? std::countr_one(taken[0]) : 64 + std::countr_one(taken[1]));
    if (lane >= row_length_ * TreeNode::width) {
        lanes_[slot] = no_lane;
        ++left_out_;
        return;
    }
    // With no other box to keep, the origin can move to where floats serve this one best.
    if (taken == LaneSet{}) {
        origin_ = box.centre();
        nodes_used_ = 0;
    }
    lanes_[slot] = static_cast<std::uint8_t>(lane);
    slots_[lane] = slot;
    LaneSet& lanes = object.is_rewound() ? rewound_ : unrewound_;
    lanes[lane / lanes_per_word] |= std::uint64_t{1} << lane % lanes_per_word;
    nodes_used_ = std::max<std::uint32_t>(nodes_used_, lane / TreeNode::width + 1);
    const FloatAabb standing = FloatAabb::around(box, origin_);
    for (std::uint32_t row = 0; row <= history_; ++row)
        set_child(node_of(row, lane), lane % TreeNode::width, standing, 0);
}

void PastBoxes::erase(Slot slot) {
    const std::uint32_t lane = lanes_[slot];
    if (lane == no_lane) {
        assert(left_out_ > 0);
        --left_out_;
        return;
    }
    assert(slots_[lane] == slot);
    for (LaneSet* set : {&rewound_, &unrewound_})
        (*set)[lane / lanes_per_word] &= ~(std::uint64_t{1} << lane % lanes_per_word);
}

void PastBoxes::set(Slot slot, std::uint32_t row, const Aabb& box) {
    if (const std::uint32_t lane = lanes_[slot]; lane != no_lane)
        set_child(node_of(row, lane), lane % TreeNode::width, FloatAabb::around(box, origin_), 0);
}

void PastBoxes::widen(Slot slot, std::uint32_t row, const Aabb& box) {
    const std::uint32_t lane = lanes_[slot];
    if (lane == no_lane) return;
    FloatAabb both = FloatAabb::around(box, origin_);
    both.include(box_of_child(node_of(row, lane), lane % TreeNode::width));
    set_child(node_of(row, lane), lane % TreeNode::width, both, 0);
}

PastBoxes::LaneSet PastBoxes::scan(std::uint32_t row, const Sweep& sweep, double limit) const {
    assert(is_complete());
    const TreeRay ray(sweep.from - origin_, sweep.move, sweep.radius + cull_rounding * max_norm(sweep.from));
    const auto scan_row = [&](std::uint32_t scanned, const LaneSet& wanted) {
        jobs::NodeScan job{{&node_of(scanned, 0), nodes_used_}, ray, static_cast<float>(limit)};
        run_on_widest(job, uses_avx2_);
        return LaneSet{job.met[0] & wanted[0], job.met[1] & wanted[1]};
    };
    const LaneSet past = scan_row(row, rewound_);
    if ((unrewound_[0] | unrewound_[1]) == 0) return past;
    const LaneSet present = scan_row(history_, unrewound_);
    return {past[0] | present[0], past[1] | present[1]};
}

void PastBoxes::copy_from(const PastBoxes& other, std::uint32_t slots_used) {
    assert(capacity_ == other.capacity_ && history_ == other.history_);
    const PastBoxes own = std::exchange(*this, other);
    nodes_ = own.nodes_;
    lanes_ = own.lanes_;
    std::copy_n(other.lanes_, slots_used, lanes_);
    for (std::uint32_t row = 0; row <= history_ && nodes_used_ > 0; ++row)
        std::copy_n(&other.node_of(row, 0), nodes_used_, &node_of(row, 0));
}

}  // namespace deadeye::detail
