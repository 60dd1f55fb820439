#pragma once

// The smallest steps of the generated conversions between C structs and their C++ twins.

#include "deadeye/deadeye.h"
#include "deadeye/deadeye.hpp"
#include "math/base.hpp"

namespace deadeye::c {

template <class C>
struct TwinOf;
template <class C>
using Twin = typename TwinOf<std::remove_const_t<C>>::Type;

template <class C, class P>
    requires(std::is_scalar_v<C> && std::is_scalar_v<P>)
void carry_in(const C& c, P& p) {
    // A count that is too large for a narrow field becomes the largest, and does not wrap round to a small one.
    if constexpr (std::is_unsigned_v<P> && !std::is_same_v<P, bool> && sizeof(P) < sizeof(C))
        p = static_cast<P>(std::min<C>(c, std::numeric_limits<P>::max()));
    else
        p = static_cast<P>(c);
}

template <class P, class C>
    requires(std::is_scalar_v<C> && std::is_scalar_v<P>)
void carry_out(const P& p, C& c) {
    c = static_cast<C>(p);
}

/// A C array, in place, as its C++ twin of the same layout.
template <class P, class C>
std::span<P> same_layout(C* items, std::size_t count) {
    static_assert(sizeof(P) == sizeof(C) && alignof(P) == alignof(C));
    return {reinterpret_cast<P*>(items), count};
}

/// For an array that a C struct holds. What takes the span refuses a count that is too large before it reads any.
template <class C, class P>
void refer_to(const C* items, std::size_t count, std::span<const P>& span) {
    span = same_layout<const P>(items, count);
}

// What 2D keeps of a point, of an axis to turn about, and of a rotation.
inline void flatten(Vec3& point) { point.z = 0; }
inline void flatten_axis(Vec3& axis) { axis = {0, 0, axis.z}; }
inline void flatten(Quat& rotation) { rotation = {0, 0, rotation.z, rotation.w}; }

}  // namespace deadeye::c
