#pragma once

#include <concepts>
#include <limits>
#include <span>
#include <type_traits>

// Always inlined, so that no copy compiled with a host's flags can be linked in place of the library's. Not in the API.
#if defined(DEADEYE_SMALL_CODE)
#define DEADEYE_INLINE inline
#elif defined(_MSC_VER) && !defined(__clang__)
#define DEADEYE_INLINE __forceinline
#else
#define DEADEYE_INLINE inline __attribute__((always_inline))
#endif

namespace deadeye {

namespace detail {
// Not part of the API. Under fast-math, Clang makes garbage of these values when a call returns them, as it would in a
// struct's default. It keeps a constant.
inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
}  // namespace detail

/// A point or direction in a plane. No unit, up axis or handedness is implied.
template <class T>
struct BasicVec2 {
    using Scalar = T;
    static constexpr int dimensions = 2;
    T x{};  ///< Along the first axis.
    T y{};  ///< Along the second axis.
    bool operator==(const BasicVec2&) const = default;
};

/// A point or direction in space. No unit, up axis or handedness is implied.
template <class T>
struct BasicVec3 {
    using Scalar = T;
    static constexpr int dimensions = 3;
    T x{};  ///< Along the first axis.
    T y{};  ///< Along the second axis.
    T z{};  ///< Along the third axis.
    bool operator==(const BasicVec3&) const = default;
};

using Vec2 = BasicVec2<double>;
using Vec3 = BasicVec3<double>;
using Vec2f = BasicVec2<float>;
using Vec3f = BasicVec3<float>;

/// A rotation. Inputs may have any non-zero length, and q and -q mean the same.
struct Quat {
    double x = 0;  ///< The axis's x, times the sine of half the angle.
    double y = 0;  ///< Likewise its y.
    double z = 0;  ///< Likewise its z.
    double w = 1;  ///< The cosine of half the angle.
    bool operator==(const Quat&) const = default;
};

/// One of Deadeye's own vector types. Compiled functions take a plain `class V`, because GCC and Clang give a
/// constrained one different names, and a library built by one could not be linked by the other.
template <class V>
concept Vector = std::same_as<V, BasicVec2<typename V::Scalar>> || std::same_as<V, BasicVec3<typename V::Scalar>>;

/// A vector's number type. A parameter of this type takes no part in deduction, so `50` serves as well as `50.0`.
template <class V>
using ScalarOf = typename V::Scalar;

// This arithmetic is a convenience, and is compiled with the caller's flags.

template <Vector V>
DEADEYE_INLINE constexpr V operator+(const V& a, const V& b) {
    if constexpr (V::dimensions == 2)
        return {a.x + b.x, a.y + b.y};
    else
        return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <Vector V>
DEADEYE_INLINE constexpr V operator-(const V& a, const V& b) {
    if constexpr (V::dimensions == 2)
        return {a.x - b.x, a.y - b.y};
    else
        return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <Vector V>
DEADEYE_INLINE constexpr V operator-(const V& a) {
    if constexpr (V::dimensions == 2)
        return {-a.x, -a.y};
    else
        return {-a.x, -a.y, -a.z};
}

template <Vector V>
DEADEYE_INLINE constexpr V operator*(const V& a, const ScalarOf<V>& s) {
    if constexpr (V::dimensions == 2)
        return {a.x * s, a.y * s};
    else
        return {a.x * s, a.y * s, a.z * s};
}

template <Vector V>
DEADEYE_INLINE constexpr V operator/(const V& a, const ScalarOf<V>& s) {
    if constexpr (V::dimensions == 2)
        return {a.x / s, a.y / s};
    else
        return {a.x / s, a.y / s, a.z / s};
}

template <Vector V>
DEADEYE_INLINE constexpr V operator*(const ScalarOf<V>& s, const V& a) {
    return a * s;
}

template <Vector V>
DEADEYE_INLINE constexpr V& operator+=(V& a, const V& b) {
    return a = a + b;
}

template <Vector V>
DEADEYE_INLINE constexpr V& operator-=(V& a, const V& b) {
    return a = a - b;
}

template <Vector V>
DEADEYE_INLINE constexpr ScalarOf<V> dot(const V& a, const V& b) {
    if constexpr (V::dimensions == 2)
        return a.x * b.x + a.y * b.y;
    else
        return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
DEADEYE_INLINE constexpr BasicVec3<T> cross(const BasicVec3<T>& a, const BasicVec3<T>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// Euclidean length, with the same bits on every platform. It does not overflow or underflow on the way.
template <class V>
ScalarOf<V> length(const V& v);

/// `v` at length 1, or zero if it is zero or not finite. Like the two below, it has the same bits on every platform.
template <class V = Vec3>
V normalized(const V& v);

/// The direction `from`, turned towards `to` by at most `max_angle` radians, as a Turret turns. The inputs may have any
/// length, and the result has length 1. It is zero if either has no direction, or the angle is negative or NaN.
template <class V = Vec3>
V turn_towards(const V& from, const V& to, double max_angle);

/// The rotation by so many radians about an axis of any length: anticlockwise, seen from where the axis points. It is
/// no rotation if the axis is zero, or if either is not finite.
Quat rotation_about(const Vec3& axis, double angle);

/// `v` turned by `rotation`. It is zero if the rotation is zero or not finite.
Vec3 rotated(const Vec3& v, const Quat& rotation);

/// Converts between any two vector types that have `x`, `y` and perhaps `z`, as members (GLM, most engines) or as
/// functions (Eigen, Bullet), or members `X`, `Y` and perhaps `Z` (Unreal). A missing `z` is 0 and a spare one is
/// dropped: `vec_cast<glm::vec3>(shot.velocity)`.
template <class To, class From>
DEADEYE_INLINE constexpr To vec_cast(const From& from) {
    Vec3 v;
    if constexpr (requires { from.x(); }) {
        v = {static_cast<double>(from.x()), static_cast<double>(from.y()), 0};
        // Eigen declares z() on its 2D vectors too, and refuses it only when it is instantiated.
        if constexpr (sizeof(From) > 2 * sizeof(from.x())) v.z = static_cast<double>(from.z());
    } else if constexpr (requires { from.x; }) {
        v = {static_cast<double>(from.x), static_cast<double>(from.y), 0};
        if constexpr (requires { from.z; }) v.z = static_cast<double>(from.z);
    } else {
        v = {static_cast<double>(from.X), static_cast<double>(from.Y), 0};
        if constexpr (requires { from.Z; }) v.z = static_cast<double>(from.Z);
    }
    if constexpr (requires(To to) { to.x(); }) {
        using T = std::remove_cvref_t<decltype(std::declval<To>().x())>;
        if constexpr (sizeof(To) > 2 * sizeof(T))
            return To(static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z));
        else
            return To(static_cast<T>(v.x), static_cast<T>(v.y));
    } else if constexpr (requires(To to) { to.x; }) {
        To to{};
        to.x = static_cast<decltype(to.x)>(v.x);
        to.y = static_cast<decltype(to.y)>(v.y);
        if constexpr (requires { to.z; }) to.z = static_cast<decltype(to.z)>(v.z);
        return to;
    } else {
        // Unreal's default constructors set nothing, so the vector is made from its parts.
        using T = decltype(To::X);
        if constexpr (requires(To to) { to.Z; })
            return To{static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};
        else
            return To{static_cast<T>(v.x), static_cast<T>(v.y)};
    }
}

/// Vectors as one array an axis, owned by the caller, at any alignment. Leave `z` empty in 2D.
///
/// In a batch call each input array holds one value an item, or one value for all items, or nothing for 0.
/// An output array holds one value an item, or nothing if it is not wanted. Outputs must not overlap inputs.
template <class T>
struct Columns {
    std::span<T> x{}, y{}, z{};
};

/// Where something is, and how fast it moves.
template <Vector V>
struct BasicBody {
    V position{};  ///< In the game's own unit of length.
    V velocity{};  ///< Lengths a second.
};
using Body = BasicBody<Vec3>;
using Body2 = BasicBody<Vec2>;

}  // namespace deadeye
