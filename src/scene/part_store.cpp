#include "scene/part_store.hpp"

namespace deadeye::detail {

void PartStore::allocate(Arena& arena) {
    // Spheres are read four lanes at a time, which may run past the last one's end.
    constexpr std::size_t spare_numbers = 3;
    const std::uint64_t keyframe_count = std::uint64_t{capacity_} * (history_ + 1);
    rigs_ = arena.take<Slot>(capacity_);
    parts_ = arena.take<Part>(capacity_);
    bones_ = arena.take<Transform>(capacity_);
    spheres_ = arena.take_on_cache_line<float>(numbers_per_sphere * keyframe_count + spare_numbers);
    keyframes_ = arena.take_on_cache_line<PartKeyframe>(keyframe_count);
}

// A new run goes at the end if it fits there, or else in the first gap that it fits. Failing both, the runs are
// compacted.
void PartStore::take(SceneObject* objects, Slot rig, std::uint32_t count) {
    assert(count > 0 && count <= room());
    const auto end_before = [&](std::uint32_t index) {
        return index == 0 ? 0 : objects[rigs_[index - 1]].parts.first + objects[rigs_[index - 1]].parts.count;
    };
    std::uint32_t index = rig_count_;
    if (end_before(index) + count > capacity_) {
        index = 0;
        while (index < rig_count_ && end_before(index) + count > objects[rigs_[index]].parts.first) ++index;
        if (index == rig_count_) close_gaps(objects);
    }
    objects[rig].parts = {end_before(index), count};
    assert(objects[rig].parts.first + count <= capacity_);
    std::copy_backward(rigs_ + index, rigs_ + rig_count_, rigs_ + rig_count_ + 1);
    rigs_[index] = rig;
    ++rig_count_;
    taken_ += count;
}

void PartStore::give_back(const SceneObject* objects, Slot rig) {
    assert(std::count(rigs_, rigs_ + rig_count_, rig) == 1 && objects[rig].parts.count <= taken_);
    rig_count_ = static_cast<std::uint32_t>(std::remove(rigs_, rigs_ + rig_count_, rig) - rigs_);
    taken_ -= objects[rig].parts.count;
}

void PartStore::close_gaps(SceneObject* objects) const {
    std::uint32_t first = 0;
    for (const Slot rig : std::span(rigs_, rig_count_)) {
        const PartRange from = objects[rig].parts;
        const PartRange to{first, from.count};
        assert(to.first <= from.first);
        first += from.count;
        if (from.first == to.first) continue;
        std::copy(parts(from).begin(), parts(from).end(), parts(to).begin());
        std::copy(bones(from).begin(), bones(from).end(), bones(to).begin());
        for (std::uint32_t i = 0; i <= history_; ++i) copy_row(row(i, from), row(i, to));
        objects[rig].parts = to;
    }
}

void PartStore::copy_row(const PartRow& from, const PartRow& to) {
    assert(from.count == to.count);
    std::memmove(to.spheres, from.spheres, numbers_per_sphere * from.count * sizeof(float));
    std::memmove(to.keyframes, from.keyframes, from.count * sizeof(PartKeyframe));
}

Vec3 PartStore::assemble(const PartRange& range) const {
    // Enough to cover the rounding to float of a part's centre and sizes.
    constexpr double rounding = 0x1p-21;
    const PartRow present = row(present_row(), range);
    Vec3 half_size;
    for (std::uint32_t i = 0; i < range.count; ++i) {
        const Part& part = parts(range)[i];
        const Transform& bone = bones(range)[i];
        const Solid solid = Solid::of(part.shape, part.radius, part.extent, then(part.rotation, bone.rotation));
        const Vec3 centre = bone.position + rotated_by_unit(part.position, bone.rotation);
        const double bounding_radius = solid.bounding_radius() * (1 + rounding);
        present.keyframes[i] = {PackedSolid::of(solid), part.layers, part.material,
                                static_cast<std::uint16_t>(part.shape)};
        float* number = present.spheres + i;
        for (const double value : {centre.x, centre.y, centre.z, bounding_radius}) {
            *number = static_cast<float>(value);
            number += range.count;
        }
        half_size = max_per_axis(half_size, abs_per_axis(centre) + all_axes(bounding_radius));
    }
    return half_size * (1 + rounding);
}

void PartStore::copy_runs_from(const PartStore& other) {
    assert(capacity_ == other.capacity_ && history_ == other.history_);
    taken_ = other.taken_;
    rig_count_ = other.rig_count_;
    std::copy_n(other.rigs_, rig_count_, rigs_);
}

}  // namespace deadeye::detail
