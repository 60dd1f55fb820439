#pragma once

#include "deadeye/rig.hpp"
#include "scene/object.hpp"

namespace deadeye::detail {

/// One rig's parts at one tick.
struct PartRow {
    /// The spheres around the parts, relative to the rig's position: all the x, all the y, all the z, all the radii.
    float* spheres;
    PartKeyframe* keyframes;
    std::uint32_t count;

    [[nodiscard]] Vec3 centre(std::uint32_t part) const {
        assert(part < count);
        return {spheres[part], spheres[count + part], spheres[2 * count + part]};
    }
    [[nodiscard]] std::span<float> all_numbers() const { return {spheres, 4 * std::size_t{count}}; }
};

/// The parts of all rigs: each one's shape and bone, and a row of keyframes for the present and for each past tick. A
/// rig's parts lie side by side, so that SIMD can test their bounding spheres four at a time.
class PartStore {
public:
    PartStore(std::uint32_t capacity, std::uint32_t history) : capacity_(capacity), history_(history) {}
    void allocate(Arena& arena);

    [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
    [[nodiscard]] std::uint32_t room() const { return capacity_ - taken_; }

    /// Gives a rig a run of parts, for which there must be room. Other rigs' runs may move to close the gaps.
    void take(SceneObject* objects, Slot rig, std::uint32_t count);
    void give_back(const SceneObject* objects, Slot rig);

    [[nodiscard]] std::span<Part> parts(const PartRange& range) const { return {parts_ + range.first, range.count}; }
    /// In the world's axes, and relative to the rig's position.
    [[nodiscard]] std::span<Transform> bones(const PartRange& range) const {
        return {bones_ + range.first, range.count};
    }

    [[nodiscard]] std::uint32_t present_row() const { return history_; }
    [[nodiscard]] DEADEYE_INLINE PartRow row(std::uint32_t row, const PartRange& range) const {
        assert(row <= history_ && range.first + range.count <= capacity_);
        const std::size_t first = std::size_t{row} * capacity_ + range.first;
        return {spheres_ + numbers_per_sphere * first, keyframes_ + first, range.count};
    }
    static void copy_row(const PartRow& from, const PartRow& to);

    /// Works out the present row from the parts and their bones. Returns the half size of a box around them all, which
    /// is centred on the rig's position.
    [[nodiscard]] Vec3 assemble(const PartRange& range) const;

    /// Copies which rig has which run. Their contents are for the caller to copy.
    void copy_runs_from(const PartStore& other);

private:
    static constexpr std::size_t numbers_per_sphere = 4;

    void close_gaps(SceneObject* objects) const;

    std::uint32_t capacity_;
    std::uint32_t history_;
    std::uint32_t taken_ = 0;  ///< How many parts belong to a rig.
    std::uint32_t rig_count_ = 0;
    Slot* rigs_ = nullptr;  ///< In the order of their runs.
    Part* parts_ = nullptr;
    Transform* bones_ = nullptr;
    float* spheres_ = nullptr;
    PartKeyframe* keyframes_ = nullptr;
};

}  // namespace deadeye::detail
