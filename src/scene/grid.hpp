#pragma once

#include "math/function_ref.hpp"
#include "math/roots.hpp"
#include "scene/cell_kernel.hpp"
#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// A straight piece of flight, and how far around it the projectile may reach.
struct Probe {
    Vec3 middle, half;
    double padding;
};

/// The index for one tick's many short flights, over the objects that are moving or have only just settled. It is
/// rebuilt each tick: hashed grids, so that the world has no bounds, with a tier for each size.
///
/// Each object's swept box is grown by `probe_size` and entered in every cell that it touches, eight at most. A probe
/// no longer than that then needs only the one cell at its middle. A cell's objects are spheres in groups of four, in
/// float and relative to the cell, which one SIMD test rules out together. Cells that share a bucket add only false
/// alarms.
class Grid {
public:
    using Four = Lanes<float, 4>;
    /// A cell with more groups than this is quicker to search by the tree.
    static constexpr std::uint32_t longest_chain = 128;

    /// One cache line. An empty place has a radius of NaN, and so touches nothing.
    struct Group {
        std::array<float, 4> x, y, z, radius;

        /// Only a full group may have another after it.
        [[nodiscard]] bool is_full() const { return radius[3] >= 0; }
    };
    /// What is rarely read of a group.
    struct Members {
        std::array<Slot, 4> slots;
        std::uint32_t count, next;
        std::uint32_t last, length;  ///< Of the chain, in its first group.
    };
    /// A probe in its cell. Lengths are in cells.
    struct LocalProbe {
        Vec3f middle, half;
        float padding;
    };

    explicit Grid(std::uint32_t capacity) : capacity_(capacity) {}
    void allocate(Arena& arena);
    /// `probe_size` is the size of a usual probe.
    void build(const SceneCore& scene, double duration, double probe_size);

    [[nodiscard]] double probe_size() const { return probe_size_; }
    /// A tier is named by its scale, in cells per unit.
    [[nodiscard]] std::span<const double> tiers() const { return {scales_.begin(), scales_.end()}; }
    /// The objects that no tier holds, because they dwarf the rest.
    [[nodiscard]] std::span<const Slot> oversized() const { return {oversized_.begin(), oversized_.end()}; }

    [[nodiscard]] std::uint32_t bucket_of(double key, double scale) const {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        const std::uint64_t name = bits_as<std::uint64_t>(key) + (bits_as<std::uint64_t>(scale) >> 12U);
        return static_cast<std::uint32_t>(name * golden_ratio >> shift_);
    }
    /// Group 0 is empty, and ends every chain.
    [[nodiscard]] std::uint32_t first_group(std::uint32_t bucket) const { return buckets_[bucket]; }
    [[nodiscard]] const Group& group(std::uint32_t i) const { return groups_[i]; }
    [[nodiscard]] const Members& members(std::uint32_t i) const { return members_[i]; }

    /// Whether any of the group's spheres comes within `probe_size` of a point.
    [[nodiscard]] static DEADEYE_INLINE bool is_within(const Vec3f& point, float reach, const Group& group) {
        const Xyz<Four> apart = centres_of(group) - splat<Four>(point);
        const Four limit = load<Four>(group.radius.data()) + Four(reach);
        return any(dot(apart, apart) <= limit * limit);
    }

    /// A bit for each of the group's spheres that the probe may touch.
    [[nodiscard]] static DEADEYE_INLINE unsigned touches(const LocalProbe& probe, const Group& group) {
        const Xyz<Four> apart = centres_of(group) - splat<Four>(probe.middle);
        const Xyz<Four> half = splat<Four>(probe.half);
        // Near the probe's line, and near its middle: looser than a capsule only at the ends, and with no division.
        const Four squared = dot(apart, apart);
        const Four along = dot(apart, half);
        const Four length(dot(probe.half, probe.half));
        const Four limit = load<Four>(group.radius.data()) + Four(probe.padding);
        const Four beyond = squared - limit * limit;
        return bits(beyond * length <= along * along + length * squared * Four(0x1p-20) &&
                    beyond <= abs(along) + abs(along));
    }

    /// Visits every object that a probe may touch, some perhaps more than once. Gives up, and returns false, if the
    /// probe is too large or its cell too crowded.
    [[nodiscard]] bool for_each_near(const Probe& probe, FunctionRef<void(Slot)> visit) const;

private:
    /// An object over the tick.
    struct Entry {
        Vec3 middle, half_size;
        double bounding_radius;
        Slot slot;
    };

    static DEADEYE_INLINE Xyz<Four> centres_of(const Group& group) {
        return {load<Four>(group.x.data()), load<Four>(group.y.data()), load<Four>(group.z.data())};
    }
    static std::uint32_t bucket_count(std::size_t objects) {
        return std::bit_ceil(static_cast<std::uint32_t>(32 * objects + 2));
    }
    void gather(const SceneCore& scene, double duration);
    [[nodiscard]] double usual_size() const;
    bool fill(double size, double probe_size, std::uint32_t longest_wanted);
    [[nodiscard]] bool visit_cells(const Probe& probe, FunctionRef<void(Slot)> visit) const;
    void enter(const Entry& entry, double scale);
    void enter_cell(Slot slot, const Vec3& cell, double scale, const Vec3& centre, double radius);

    std::uint32_t capacity_, entry_count_ = 0, group_count_ = 0;
    std::uint32_t longest_wanted_ = 0, excess_ = 0;  ///< Of a chain, and the groups that are beyond that.
    std::uint32_t most_pieces_ = 0;                  ///< That a long probe is cut into.
    Aabb bounds_;                                    ///< Of all that the tiers hold.
    unsigned shift_ = 63;
    double probe_size_ = 0;
    FixedVector<double, 64> scales_;  ///< Enough to span every size that is in range.
    FixedVector<Slot, 2> oversized_;
    Entry* entries_ = nullptr;
    std::uint32_t* buckets_ = nullptr;
    Group* groups_ = nullptr;
    Members* members_ = nullptr;
};

}  // namespace deadeye::detail
