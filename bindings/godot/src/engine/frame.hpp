#pragma once

// Godot's Transform2D and Transform3D, in double, and how they come apart into what the core takes.

#include <array>
#include <cmath>
#include <deadeye/rig.hpp>
#include <optional>
#include <utility>

namespace deadeye::godot {

template <Vector V>
inline constexpr bool is_3d = V::dimensions == 3;

template <Vector V, class T>
constexpr T by_dimension(T in_2d, T in_3d) {
    return is_3d<V> ? std::move(in_3d) : std::move(in_2d);
}

/// Godot's lengths in a metre. Its default gravity in 2D is 980 pixels a second squared.
template <Vector V>
inline constexpr double metre = by_dimension<V>(100.0, 1.0);

template <Vector V>
inline constexpr std::array<Vec2, 2> world_axes{{{1, 0}, {0, 1}}};
template <>
inline constexpr std::array<Vec3, 3> world_axes<Vec3>{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

template <Vector V>
bool is_finite_vector(const V& v) {
    return std::isfinite(dot(v, v));
}

/// A quarter turn from +x towards +y, which is clockwise on Godot's screen.
constexpr Vec2 perpendicular(const Vec2& v) { return {-v.y, v.x}; }

/// An affine map. It may scale, shear and mirror.
template <Vector V>
struct Frame {
    std::array<V, V::dimensions> axes = world_axes<V>;
    V origin{};

    [[nodiscard]] V vector(const V& local) const {
        V sum = axes[0] * local.x + axes[1] * local.y;
        if constexpr (is_3d<V>) sum += axes[2] * local.z;
        return sum;
    }
    [[nodiscard]] V point(const V& local) const { return origin + vector(local); }

    /// The way that a node faces: -z in 3D, and +x in 2D.
    [[nodiscard]] V forward() const { return is_3d<V> ? -axes.back() : axes[0]; }

    [[nodiscard]] double determinant() const {
        if constexpr (is_3d<V>)
            return dot(cross(axes[0], axes[1]), axes[2]);
        else
            return dot(perpendicular(axes[0]), axes[1]);
    }

    /// How far a vector goes along each axis, if they are of length 1 and at right angles.
    [[nodiscard]] V components(const V& v) const {
        V local{dot(v, axes[0]), dot(v, axes[1])};
        if constexpr (is_3d<V>) local.z = dot(v, axes[2]);
        return local;
    }

    Frame operator*(const Frame& inner) const {
        Frame product{.origin = point(inner.origin)};
        for (std::size_t i = 0; i < axes.size(); ++i) product.axes[i] = vector(inner.axes[i]);
        return product;
    }
    bool operator==(const Frame&) const = default;
};

/// A frame as a stretch about its origin, and then a turn and a move.
template <Vector V>
struct SplitFrame {
    BasicTransform<V> rigid{};
    Frame<V> stretch{};  ///< It holds any shear and mirroring too.
};

/// Absent if the frame is not finite, or has an axis of no length.
template <Vector V>
std::optional<SplitFrame<V>> split(const Frame<V>& frame);

template <Vector V>
Frame<V> frame_of(const BasicTransform<V>& rigid);

/// Whether two stretches differ by no more than the rounding of Godot's floats, as it adds up down a tree of nodes.
template <Vector V>
bool is_same_stretch(const Frame<V>& a, const Frame<V>& b);

/// The frame must have an inverse.
template <Vector V>
Frame<V> inverse(const Frame<V>& frame);

}  // namespace deadeye::godot
