#pragma once

#include "math/function_ref.hpp"
#include "math/roots.hpp"
#include "scene/cell_kernel.hpp"
#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// A straight piece of flight from `middle - half` to `middle + half`.
struct Probe {
    Vec3 middle;
    Vec3 half;
    double padding;  ///< How far from that line the projectile may reach.
};

/// A hierarchical spatial hash of the objects that are moving or have only just stopped, rebuilt each tick. It suits a
/// tick's many short flights better than a tree does, because most need just one look-up. Hashing means that the world
/// needs no bounds, and each range of object sizes has a tier with cells to match.
///
/// Each object's swept box is grown by `probe_size` and entered in every cell that it touches, eight at most. A probe
/// no longer than that then needs only the one cell at its middle. Most are ruled out by one word, which has a bit for
/// each sub-cell that any of the boxes touches. For the rest, a cell's objects are spheres in groups of four, in float
/// and relative to the cell, which one SIMD test rules out together. Cells that share a bucket add only false alarms.
class Grid {
public:
    using Four = Lanes<float, 4>;
    /// A cell with more groups than this is quicker to search by the tree.
    static constexpr std::uint32_t longest_chain = 128;

    /// Four bounding spheres, in one cache line. An empty lane has a radius of NaN, and so touches nothing.
    struct Group {
        std::array<float, 4> x, y, z, radius;

        /// Only a full group may have another after it.
        [[nodiscard]] bool is_full() const { return radius[3] >= 0; }
    };
    /// The rest of a group, which is kept apart because it is rarely read.
    struct Members {
        std::array<Slot, 4> slots;
        std::uint32_t count;   ///< How many lanes are in use.
        std::uint32_t next;    ///< The next group of the bucket's chain.
        std::uint32_t last;    ///< The chain's last group. Only its first group keeps this.
        std::uint32_t length;  ///< How many groups the chain has. Only its first group keeps this.
    };
    /// A probe in its cell. Lengths are in cells.
    struct LocalProbe {
        Vec3f middle, half;
        float padding;
    };

    explicit Grid(std::uint32_t capacity) : capacity_(capacity) {}
    void allocate(Arena& arena);
    /// Enters the objects as they move over the next `duration` seconds. `probe_size` is how far a usual probe, with
    /// its padding, reaches from its middle.
    void build(const SceneCore& scene, double duration, double probe_size);

    /// A probe that reaches no further than this from its middle, on any axis, needs only one cell.
    [[nodiscard]] double probe_size() const { return probe_size_; }
    /// A tier is named by its scale, in cells per unit.
    [[nodiscard]] std::span<const double> tiers() const { return {scales_.begin(), scales_.end()}; }
    /// The objects that no tier holds, because they dwarf the rest.
    [[nodiscard]] std::span<const Slot> oversized() const { return {oversized_.begin(), oversized_.end()}; }

    /// Hashes a cell's key and its tier by Fibonacci hashing: a multiplication by 2^64 over the golden ratio.
    [[nodiscard]] std::uint32_t bucket_of(double key, double scale) const {
        constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
        // Tiers differ in their scales' exponents, which this shift keeps clear of the top of the word.
        constexpr unsigned tier_shift = 12;
        const std::uint64_t mixed = bits_as<std::uint64_t>(key) + (bits_as<std::uint64_t>(scale) >> tier_shift);
        return static_cast<std::uint32_t>(mixed * golden_ratio >> shift_);
    }
    /// Whether any grown box of a bucket touches a sub-cell.
    [[nodiscard]] bool is_occupied(std::uint32_t bucket, float sub_cell_key) const {
        return (occupied_[bucket] >> bits_as<std::uint32_t>(sub_cell_key) % 64 & 1U) != 0;
    }
    /// Group 0 is empty, and ends every chain.
    [[nodiscard]] std::uint32_t first_group(std::uint32_t bucket) const { return buckets_[bucket]; }
    [[nodiscard]] const Group& group(std::uint32_t i) const {
        assert(i < group_count_);
        return groups_[i];
    }
    [[nodiscard]] const Members& members(std::uint32_t i) const {
        assert(i < group_count_);
        return members_[i];
    }

    /// Whether any of the group's spheres comes within `reach` of a point.
    [[nodiscard]] static DEADEYE_INLINE bool is_within(const Vec3f& point, float reach, const Group& group) {
        const Xyz<Four> apart = centres_of(group) - splat<Four>(point);
        const Four limit = load<Four>(group.radius.data()) + Four(reach);
        return any(dot(apart, apart) <= limit * limit);
    }

    /// A bit for each of the group's spheres that the probe may touch.
    [[nodiscard]] static DEADEYE_INLINE unsigned touches(const LocalProbe& probe, const Group& group) {
        const Xyz<Four> apart = centres_of(group) - splat<Four>(probe.middle);
        const Xyz<Four> half = splat<Four>(probe.half);
        // A sphere must be near the probe's line and near its middle. That is looser than a capsule only at the ends,
        // and it needs no division.
        const Four squared = dot(apart, apart);
        const Four along = dot(apart, half);
        const Four length(dot(probe.half, probe.half));
        const Four limit = load<Four>(group.radius.data()) + Four(probe.padding);
        const Four beyond = squared - limit * limit;
        return bits(beyond * length <= along * along + length * squared * Four(float_margin) &&
                    beyond <= abs(along) + abs(along));
    }

    /// Visits every object that a probe may touch, some perhaps more than once. Gives up, and returns false, if the
    /// probe is too large or its cell too crowded.
    [[nodiscard]] bool for_each_near(const Probe& probe, FunctionRef<void(Slot)> visit) const;

private:
    /// The box and the sphere that hold an object for the whole tick.
    struct Entry {
        Vec3 middle;
        Vec3 half_size;
        double bounding_radius;
        Slot slot;
    };

    static DEADEYE_INLINE Xyz<Four> centres_of(const Group& group) {
        return {load<Four>(group.x.data()), load<Four>(group.y.data()), load<Four>(group.z.data())};
    }
    static std::uint32_t bucket_count(std::size_t objects) {
        // An object is in at most eight cells, so at most two thirds of the buckets are in use.
        constexpr std::size_t buckets_per_object = 12;
        return std::bit_ceil(static_cast<std::uint32_t>(buckets_per_object * objects + 2));
    }
    void gather(const SceneCore& scene, double duration);
    [[nodiscard]] double usual_size() const;
    bool fill(double size, double probe_size, std::uint32_t longest_wanted);
    [[nodiscard]] bool visit_cells(const Probe& probe, FunctionRef<void(Slot)> visit) const;
    void enter(const Entry& entry, double scale);
    void append(std::uint32_t bucket, Slot slot, const Vec3& centre, double radius);

    std::uint32_t capacity_;
    std::uint32_t entry_count_ = 0;
    std::uint32_t group_count_ = 0;
    std::uint32_t longest_wanted_ = 0;  ///< A chain of more groups than this is crowded.
    std::uint32_t excess_ = 0;          ///< How many groups are beyond that length in their chains.
    std::uint32_t most_pieces_ = 0;     ///< The most pieces that a long probe is cut into.
    Aabb bounds_;                       ///< Around all that the tiers hold.
    unsigned shift_ = 63;               ///< Takes a 64-bit hash to a bucket.
    double probe_size_ = 0;
    FixedVector<double, 64> scales_;  ///< Enough tiers to span every size that is in range.
    FixedVector<Slot, 2>
        oversized_;  ///< Testing every projectile against more than two would cost more than another tier.
    Entry* entries_ = nullptr;
    std::uint64_t* occupied_ = nullptr;  ///< For each bucket, a bit for each sub-cell.
    std::uint32_t* buckets_ = nullptr;
    Group* groups_ = nullptr;
    Members* members_ = nullptr;
};

}  // namespace deadeye::detail
