#pragma once

// A 3D vector of lanes. The public Vec3 cannot serve: its operators are compiled for the baseline instruction set.

#include "math/simd/pack.hpp"

namespace deadeye::DEADEYE_ISA {

template <class N>
struct Xyz {
    N x, y, z;
};

template <class N>
DEADEYE_INLINE Xyz<N> operator+(const Xyz<N>& a, const Xyz<N>& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class N>
DEADEYE_INLINE Xyz<N> operator-(const Xyz<N>& a, const Xyz<N>& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class N>
DEADEYE_INLINE Xyz<N> operator*(const Xyz<N>& a, const N& s) {
    return {a.x * s, a.y * s, a.z * s};
}
template <class N>
DEADEYE_INLINE Xyz<N> operator/(const Xyz<N>& a, const N& s) {
    return {a.x / s, a.y / s, a.z / s};
}
template <class N>
DEADEYE_INLINE N dot(const Xyz<N>& a, const Xyz<N>& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class N>
DEADEYE_INLINE Xyz<N> cross(const Xyz<N>& a, const Xyz<N>& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class N>
DEADEYE_INLINE Xyz<N> select(const MaskOf<N>& m, const Xyz<N>& a, const Xyz<N>& b) {
    return {select(m, a.x, b.x), select(m, a.y, b.y), select(m, a.z, b.z)};
}

template <class N>
DEADEYE_INLINE void copy_lane(const Xyz<N>& from, std::size_t from_lane, Xyz<N>& to, std::size_t to_lane) {
    copy_lane(from.x, from_lane, to.x, to_lane);
    copy_lane(from.y, from_lane, to.y, to_lane);
    copy_lane(from.z, from_lane, to.z, to_lane);
}

/// The same vector in every lane.
template <class N, Vector V>
DEADEYE_INLINE Xyz<N> splat(const V& v) {
    using T = LaneOf<N>;
    if constexpr (V::dimensions == 2)
        return {N(static_cast<T>(v.x)), N(static_cast<T>(v.y)), N(0)};
    else
        return {N(static_cast<T>(v.x)), N(static_cast<T>(v.y)), N(static_cast<T>(v.z))};
}

template <class N, bool dense = false>
DEADEYE_INLINE Xyz<N> load(const jobs::Column3<LaneOf<N>>& columns, std::size_t i) {
    return {load<N, dense>(columns.x, i), load<N, dense>(columns.y, i), load<N, dense>(columns.z, i)};
}

/// Stores the items from i on. A column that the caller left empty is skipped.
template <class N>
DEADEYE_INLINE void store(const Columns<LaneOf<N>>& columns, std::size_t i, const Xyz<N>& v) {
    if (!columns.x.empty()) store(columns.x.data() + i, v.x);
    if (!columns.y.empty()) store(columns.y.data() + i, v.y);
    if (!columns.z.empty()) store(columns.z.data() + i, v.z);
}

}  // namespace deadeye::DEADEYE_ISA
