#pragma once

#include "math/roots.hpp"
#include "math/simd/xyz.hpp"
#include "world/colliders.hpp"

namespace deadeye::detail {

/// A straight piece of flight, and how far around it the projectile may reach.
struct Probe {
    Vec3 middle, half;
    double padding;
};

/// The broad phase, rebuilt each tick: hashed grids, so that the world has no bounds, with a level for each size.
///
/// Each collider's swept box is grown by `reach` and entered in every cell that it touches, eight at most. A probe no
/// longer than that then needs only the one cell at its middle. A cell's colliders are spheres in groups of four, in
/// float and relative to the cell, which one SIMD test rules out together. Cells that share a bucket add only false
/// alarms.
class Grid {
public:
    using Four = std::conditional_t<width_of<Pack<float>> == 4, Pack<float>, Twin<Twin<float>>>;
    /// One cache line. An empty place has a radius of NaN, and so touches nothing.
    struct Group {
        std::array<float, 4> x, y, z, radius;

        /// Only a full group may have another after it.
        [[nodiscard]] bool is_full() const { return radius[3] >= 0; }
    };
    /// What is rarely read of a group.
    struct Members {
        std::array<std::uint32_t, 4> collider;
        std::uint32_t count, next;
        std::uint32_t last;  ///< Of the chain, in its first group.
    };
    /// A probe in its cell. Lengths are in cells.
    struct Query {
        Vec3f middle, half;
        float padding;
    };

    explicit Grid(std::uint32_t capacity) : capacity_(capacity) {}
    void lay_out(Arena& arena);
    void build(std::span<const Placed> colliders, double duration, double reach);

    [[nodiscard]] double reach() const { return reach_; }
    [[nodiscard]] std::span<const double> levels() const { return {scales_.begin(), scales_.end()}; }
    /// The colliders that no level holds: planes, and any that dwarf the rest.
    [[nodiscard]] std::span<const std::uint32_t> unbounded() const { return {unbounded_, unbounded_count_}; }

    /// The cell that a place is in, both in units of cells.
    template <class N>
    static DEADEYE_INLINE Xyz<N> cell_of(const Xyz<N>& place) {
        return {nearest_whole(place.x), nearest_whole(place.y), nearest_whole(place.z)};
    }
    /// One number for a cell, with a whole number in its low bits.
    template <class N>
    static DEADEYE_INLINE N key_of(const Xyz<N>& cell) {
        return dot(cell, {N(1), N(8'191), N(67'108'859)}) + N(0x1.8p52);
    }
    /// A level is named by its scale, in cells per unit.
    [[nodiscard]] std::uint32_t bucket_of(double key, double scale) const {
        return static_cast<std::uint32_t>(
            (std::bit_cast<std::uint64_t>(key) + (std::bit_cast<std::uint64_t>(scale) >> 12U)) *
                0x9E3779B97F4A7C15ULL >>
            shift_);
    }
    /// Group 0 is empty, and ends every chain.
    [[nodiscard]] std::uint32_t first_group(std::uint32_t bucket) const { return buckets_[bucket]; }
    [[nodiscard]] const Group& group(std::uint32_t i) const { return groups_[i]; }
    [[nodiscard]] const Members& members(std::uint32_t i) const { return members_[i]; }

    /// Whether any of the group's spheres comes within `reach` of a point.
    [[nodiscard]] static DEADEYE_INLINE bool is_within(const Vec3f& point, float reach, const Group& group) {
        const Xyz<Four> apart = centres_of(group) - splat<Four>(point);
        const Four limit = load<Four>(group.radius.data()) + Four(reach);
        return any(dot(apart, apart) <= limit * limit);
    }

    /// A bit for each of the group's spheres that the probe may touch.
    [[nodiscard]] static DEADEYE_INLINE unsigned touches(const Query& query, const Group& group) {
        const Xyz<Four> apart = centres_of(group) - splat<Four>(query.middle);
        const Xyz<Four> half = splat<Four>(query.half);
        // Near the probe's line, and near its middle: looser than a capsule only at the ends, and with no division.
        const Four squared = dot(apart, apart), along = dot(apart, half), length(dot(query.half, query.half));
        const Four limit = load<Four>(group.radius.data()) + Four(query.padding), beyond = squared - limit * limit;
        return bits(beyond * length <= along * along + length * squared * Four(0x1p-20) &&
                    beyond <= abs(along) + abs(along));
    }

    /// Visits every collider that a probe of any length may touch, some perhaps more than once.
    void for_each_near(const Probe& probe, FunctionRef<void(std::uint32_t)> visit) const;

private:
    static DEADEYE_INLINE Xyz<Four> centres_of(const Group& group) {
        return {load<Four>(group.x.data()), load<Four>(group.y.data()), load<Four>(group.z.data())};
    }
    static std::uint32_t bucket_count(std::size_t colliders) {
        return std::bit_ceil(static_cast<std::uint32_t>(32 * colliders + 2));
    }
    void enter(std::uint32_t collider, const Vec3& cell, double scale, const Vec3& centre, double radius);

    std::uint32_t capacity_, collider_count_ = 0, group_count_ = 0, unbounded_count_ = 0;
    unsigned shift_ = 63;
    double reach_ = 0;
    Few<double, 8> scales_;
    std::uint32_t *buckets_ = nullptr, *unbounded_ = nullptr;
    Group* groups_ = nullptr;
    Members* members_ = nullptr;
};

}  // namespace deadeye::detail
