#pragma once

// Number types for kernels. A kernel is a template over N, which is a plain float or double, a Pack (one register of
// them) or a Twin (two of either, to overlap long dependency chains). All give the same bits in every lane.
//
// Kernels leave `const` off their locals, because GCC 12 keeps a const struct in memory and copies it in pieces.

#include "math/simd/registers.hpp"

namespace deadeye::DEADEYE_ISA {

/// The type of one lane of a number type, and how many lanes it has.
template <class N>
struct Traits {
    using Lane = typename N::Lane;
    static constexpr std::size_t width = N::width;
};
template <class N>
    requires std::is_arithmetic_v<N>
struct Traits<N> {
    using Lane = N;
    static constexpr std::size_t width = 1;
};
template <class N>
using LaneOf = typename Traits<N>::Lane;
template <class N>
inline constexpr std::size_t width_of = Traits<N>::width;
template <class N>
inline constexpr bool is_single_precision = std::is_same_v<LaneOf<N>, float>;

template <class N>
DEADEYE_INLINE N load(const LaneOf<N>* from) {
    if constexpr (std::is_arithmetic_v<N>)
        return *from;
    else
        return N::from_memory(from);
}

/// Names the number type that a job is to run on.
template <class N>
struct On {};

// A plain number is one lane, and a bool is its mask. `bits` gives a mask as an integer, with bit i for lane i.

using std::abs;
using std::sqrt;
DEADEYE_INLINE float select(bool m, float a, float b) { return m ? a : b; }
DEADEYE_INLINE double select(bool m, double a, double b) { return m ? a : b; }
DEADEYE_INLINE unsigned bits(bool m) { return m ? 1 : 0; }
template <class T>
DEADEYE_INLINE void store(T* to, T x) {
    *to = x;
}
template <int n>
DEADEYE_INLINE std::uint32_t rotate(std::uint32_t x) {
    return std::rotl(x, n);
}

// A Twin is two of any number type, side by side. Its operations follow those of Pack.

template <class N>
struct Twin {
    using Lane = LaneOf<N>;
    static constexpr std::size_t width = 2 * width_of<N>;
    N low, high;

    Twin() = default;
    DEADEYE_INLINE Twin(N first, N second) : low(first), high(second) {}
    DEADEYE_INLINE explicit Twin(double x) : low(static_cast<Lane>(x)), high(static_cast<Lane>(x)) {}
    static DEADEYE_INLINE Twin from_memory(const Lane* from) { return {load<N>(from), load<N>(from + width_of<N>)}; }
};

template <class N>
using MaskOf = decltype(std::declval<N>() < std::declval<N>());

template <class N>
struct TwinMask {
    MaskOf<N> low, high;
};

// A Pack is one register. Without SIMD it is a plain number.

#if defined(DEADEYE_NO_SIMD)
template <class T>
using Pack = T;
#else
template <class T>
struct Pack {
    using Lane = T;
    using Reg = typename Registers<T>::Reg;
    static constexpr std::size_t width = sizeof(Reg) / sizeof(T);
    Reg reg;

    Pack() = default;
    DEADEYE_INLINE Pack(Reg value) : reg(value) {}
    DEADEYE_INLINE explicit Pack(double x) : reg(Registers<T>::splat(static_cast<T>(x))) {}
    static DEADEYE_INLINE Pack from_memory(const T* from) { return Registers<T>::load(from); }
};

template <class T>
struct Mask {
    typename Registers<T>::Flags reg;
};

#define DEADEYE_PACK_OP(Result, name, Operand, op)              \
    template <class T>                                          \
    DEADEYE_INLINE Result<T> name(Operand<T> a, Operand<T> b) { \
        return {Registers<T>::op(a.reg, b.reg)};                \
    }
DEADEYE_PACK_OP(Pack, operator+, Pack, add)
DEADEYE_PACK_OP(Pack, operator-, Pack, sub)
DEADEYE_PACK_OP(Pack, operator*, Pack, mul)
DEADEYE_PACK_OP(Pack, operator/, Pack, div)
DEADEYE_PACK_OP(Pack, operator^, Pack, bit_xor)
DEADEYE_PACK_OP(Pack, min, Pack, min)
DEADEYE_PACK_OP(Pack, max, Pack, max)
DEADEYE_PACK_OP(Mask, operator<, Pack, less)
DEADEYE_PACK_OP(Mask, operator<=, Pack, at_most)
DEADEYE_PACK_OP(Mask, operator==, Pack, equal)
DEADEYE_PACK_OP(Mask, operator&&, Mask, both)
DEADEYE_PACK_OP(Mask, operator||, Mask, either)

template <class T>
DEADEYE_INLINE Mask<T> operator>(Pack<T> a, Pack<T> b) {
    return b < a;
}
template <class T>
DEADEYE_INLINE Mask<T> operator>=(Pack<T> a, Pack<T> b) {
    return b <= a;
}
template <class T>
DEADEYE_INLINE Mask<T> operator!(Mask<T> m) {
    return {Registers<T>::invert(m.reg)};
}
template <class T>
DEADEYE_INLINE Pack<T> operator-(Pack<T> a) {
    return Registers<T>::negate(a.reg);
}
template <class T>
DEADEYE_INLINE Pack<T> sqrt(Pack<T> a) {
    return Registers<T>::sqrt(a.reg);
}
template <class T>
DEADEYE_INLINE Pack<T> abs(Pack<T> a) {
    return Registers<T>::abs(a.reg);
}
template <class T>
DEADEYE_INLINE Pack<T> select(Mask<T> m, Pack<T> a, Pack<T> b) {
    return Registers<T>::select(m.reg, a.reg, b.reg);
}
template <class T>
DEADEYE_INLINE unsigned bits(Mask<T> m) {
    return Registers<T>::bits(m.reg);
}
template <class T>
DEADEYE_INLINE void store(T* to, Pack<T> a) {
    Registers<T>::store(to, a.reg);
}
template <int n, class T>
DEADEYE_INLINE Pack<T> rotate(Pack<T> a) {
    return Registers<T>::template rotate<n>(a.reg);
}
#endif

#define DEADEYE_TWIN_OP(Result, op, Operand)                                         \
    template <class N>                                                               \
    DEADEYE_INLINE Result<N> operator op(const Operand<N>& a, const Operand<N>& b) { \
        return {a.low op b.low, a.high op b.high};                                   \
    }
DEADEYE_TWIN_OP(Twin, +, Twin)
DEADEYE_TWIN_OP(Twin, -, Twin)
DEADEYE_TWIN_OP(Twin, *, Twin)
DEADEYE_TWIN_OP(Twin, /, Twin)
DEADEYE_TWIN_OP(Twin, ^, Twin)
DEADEYE_TWIN_OP(TwinMask, <, Twin)
DEADEYE_TWIN_OP(TwinMask, <=, Twin)
DEADEYE_TWIN_OP(TwinMask, >, Twin)
DEADEYE_TWIN_OP(TwinMask, >=, Twin)
DEADEYE_TWIN_OP(TwinMask, ==, Twin)
DEADEYE_TWIN_OP(TwinMask, &&, TwinMask)
DEADEYE_TWIN_OP(TwinMask, ||, TwinMask)

template <class N>
DEADEYE_INLINE TwinMask<N> operator!(const TwinMask<N>& m) {
    return {!m.low, !m.high};
}
template <class N>
DEADEYE_INLINE Twin<N> operator-(const Twin<N>& a) {
    return {-a.low, -a.high};
}
template <class N>
DEADEYE_INLINE Twin<N> sqrt(const Twin<N>& a) {
    return {sqrt(a.low), sqrt(a.high)};
}
template <class N>
DEADEYE_INLINE Twin<N> abs(const Twin<N>& a) {
    return {abs(a.low), abs(a.high)};
}
template <class N>
DEADEYE_INLINE Twin<N> select(const TwinMask<N>& m, const Twin<N>& a, const Twin<N>& b) {
    return {select(m.low, a.low, b.low), select(m.high, a.high, b.high)};
}
template <class N>
DEADEYE_INLINE unsigned bits(const TwinMask<N>& m) {
    return bits(m.low) | bits(m.high) << width_of<N>;
}
template <class N>
DEADEYE_INLINE void store(LaneOf<N>* to, const Twin<N>& a) {
    store(to, a.low);
    store(to + width_of<N>, a.high);
}
template <int n, class N>
DEADEYE_INLINE Twin<N> rotate(const Twin<N>& a) {
    return {rotate<n>(a.low), rotate<n>(a.high)};
}

// The rest serves every number type.

template <class M>
DEADEYE_INLINE bool any(const M& mask) {
    return bits(mask) != 0;
}
template <class N>
DEADEYE_INLINE N min(const N& a, const N& b) {
    return select(a < b, a, b);
}
template <class N>
DEADEYE_INLINE N max(const N& a, const N& b) {
    return select(a > b, a, b);
}
template <class N>
DEADEYE_INLINE Twin<N> min(const Twin<N>& a, const Twin<N>& b) {
    return {min(a.low, b.low), min(a.high, b.high)};
}
template <class N>
DEADEYE_INLINE Twin<N> max(const Twin<N>& a, const Twin<N>& b) {
    return {max(a.low, b.low), max(a.high, b.high)};
}

/// Doubles N until it has `width` lanes.
template <class N, std::size_t width, bool is_wide_enough = (width_of<N> >= width)>
struct WideEnough {
    using Type = N;
};
template <class N, std::size_t width>
struct WideEnough<N, width, false> : WideEnough<Twin<N>, width> {};

/// `width` lanes of T, in as many registers as that takes.
template <class T, std::size_t width>
using Lanes = typename WideEnough<Pack<T>, width>::Type;

template <class N>
DEADEYE_INLINE LaneOf<N> first_lane(const N& value) {
    LaneOf<N> lanes[width_of<N>];
    store(lanes, value);
    return lanes[0];
}

template <class N>
DEADEYE_INLINE void copy_lane(const N& from, std::size_t from_lane, N& to, std::size_t to_lane) {
    assert(from_lane < width_of<N> && to_lane < width_of<N>);
    constexpr std::size_t size = sizeof(LaneOf<N>);
    std::memmove(reinterpret_cast<char*>(&to) + to_lane * size, reinterpret_cast<const char*>(&from) + from_lane * size,
                 size);
}

/// Loads lanes of another type, converting each.
template <class N, class From>
DEADEYE_INLINE N load_as(const From* from) {
    LaneOf<N> lanes[width_of<N>];
    for (std::size_t i = 0; i < width_of<N>; ++i) lanes[i] = static_cast<LaneOf<N>>(from[i]);
    return load<N>(lanes);
}

/// Stores lanes of double as floats.
template <class N>
DEADEYE_INLINE void store_narrowed(float* to, const N& value) {
    if constexpr (requires { Registers<LaneOf<N>>::store_narrowed(to, value.reg); }) {
        Registers<LaneOf<N>>::store_narrowed(to, value.reg);
    } else {
        double lanes[width_of<N>];
        store(lanes, value);
        for (std::size_t i = 0; i < width_of<N>; ++i) to[i] = static_cast<float>(lanes[i]);
    }
}

/// Loads the items from i on. With `dense`, the caller knows that the column is not shared.
template <class N, bool dense = false>
DEADEYE_INLINE N load(const jobs::Column<LaneOf<N>>& column, std::size_t i) {
    assert(!dense || column.values);
    return dense || column.values ? load<N>(column.values + i) : N(column.shared);
}

}  // namespace deadeye::DEADEYE_ISA
