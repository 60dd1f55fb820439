#pragma once

// Axis-aligned boxes: exact ones in double, and the float ones that trees keep, which are rounded outwards.

#include "math/scalar.hpp"
#include "scene/tree.hpp"

namespace deadeye::detail {

/// The members of a Vec3, for loops over the axes.
inline constexpr std::array coordinates{&Vec3::x, &Vec3::y, &Vec3::z};

DEADEYE_INLINE Vec3 abs_per_axis(const Vec3& v) { return {abs(v.x), abs(v.y), abs(v.z)}; }
DEADEYE_INLINE Vec3 all_axes(double size) { return {size, size, size}; }
DEADEYE_INLINE Vec3 min_per_axis(const Vec3& a, const Vec3& b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
DEADEYE_INLINE Vec3 max_per_axis(const Vec3& a, const Vec3& b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }

/// An axis-aligned bounding box. A default one is empty.
struct Aabb {
    Vec3 low = all_axes(infinity);
    Vec3 high = all_axes(-infinity);

    static Aabb around(const Vec3& centre, const Vec3& half_size) { return {centre - half_size, centre + half_size}; }

    void include(const Vec3& point) { include(Aabb{point, point}); }
    void include(const Aabb& other) {
        low = min_per_axis(low, other.low);
        high = max_per_axis(high, other.high);
    }
    [[nodiscard]] Aabb grown(double margin) const { return {low - all_axes(margin), high + all_axes(margin)}; }
    [[nodiscard]] Vec3 centre() const { return (low + high) * 0.5; }
    [[nodiscard]] Vec3 half_size() const { return (high - low) * 0.5; }
    [[nodiscard]] bool contains(const Aabb& other) const {
        return low.x <= other.low.x && low.y <= other.low.y && low.z <= other.low.z && high.x >= other.high.x &&
               high.y >= other.high.y && high.z >= other.high.z;
    }
};

/// A box relative to a tree's origin. The fourth lanes are unused, and let one register hold a corner.
struct FloatAabb {
    using Corner = Lanes<float, 4>;
    static constexpr float unbounded = std::numeric_limits<float>::infinity();

    std::array<float, 4> low{unbounded, unbounded, unbounded, 0};
    std::array<float, 4> high{-unbounded, -unbounded, -unbounded, 0};

    /// One that holds all of `box`, whatever the rounding.
    static DEADEYE_INLINE FloatAabb around(const Aabb& box, const Vec3& origin) {
        // A conversion to float errs by at most 2^-24 of the value, so this covers it and the subtraction before it.
        constexpr double rounding = 0x1p-22;
        const Vec3 from = box.low - origin;
        const Vec3 to = box.high - origin;
        const auto down = vec_cast<Vec3f>(from - abs_per_axis(from) * rounding);
        const auto up = vec_cast<Vec3f>(to + abs_per_axis(to) * rounding);
        return {{down.x, down.y, down.z, 0}, {up.x, up.y, up.z, 0}};
    }

    DEADEYE_INLINE void include(const Corner& other_low, const Corner& other_high) {
        store(low.data(), min(load<Corner>(low.data()), other_low));
        store(high.data(), max(load<Corner>(high.data()), other_high));
    }
    DEADEYE_INLINE void include(const FloatAabb& other) {
        include(load<Corner>(other.low.data()), load<Corner>(other.high.data()));
    }
    /// Returns twice the centre, which sorts the same way as the centre and saves a multiplication.
    [[nodiscard]] DEADEYE_INLINE Corner twice_centre() const {
        return load<Corner>(low.data()) + load<Corner>(high.data());
    }
    /// Returns half the surface area, which is in proportion to the chance that a random ray meets the box.
    [[nodiscard]] DEADEYE_INLINE float area() const {
        const float x = high[0] - low[0];
        const float y = high[1] - low[1];
        const float z = high[2] - low[2];
        return x * y + (x + y) * z;
    }
};

inline FloatAabb box_of_child(const TreeNode& node, std::size_t lane) {
    assert(lane < TreeNode::width);
    const auto& planes = node.planes;
    return {{planes[0][lane], planes[1][lane], planes[2][lane], 0},
            {planes[3][lane], planes[4][lane], planes[5][lane], 0}};
}

inline void set_child(TreeNode& node, std::size_t lane, const FloatAabb& box, std::uint32_t child) {
    assert(lane < TreeNode::width);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        node.planes[axis][lane] = box.low[axis];
        node.planes[axis + TreeNode::first_high_plane][lane] = box.high[axis];
    }
    node.children[lane] = child;
}

inline void clear_children(TreeNode& node) {
    for (std::size_t lane = 0; lane < TreeNode::width; ++lane) set_child(node, lane, {}, 0);
}

}  // namespace deadeye::detail
