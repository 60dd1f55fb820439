#pragma once

// Everything that the per-instruction-set headers use and share. An AVX2 file includes this before it turns AVX2 on,
// so that no inline function from here is ever compiled with instructions that the processor may lack.

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numbers>
#include <span>
#include <type_traits>
#include <utility>

#include "deadeye/simd.hpp"
#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"
#include "math/algorithms.hpp"

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Deadeye needs IEEE arithmetic: compile it with -fno-fast-math (GCC, Clang) or /fp:precise (MSVC)."
#error "In Unreal, put `FPSemantics = FPSemanticsMode.Precise;` in the Build.cs of the module that holds deadeye.cpp."
#endif
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD > 0 && FLT_EVAL_METHOD < 16
#error "Deadeye needs IEEE arithmetic: x87 excess precision changes results, so compile with -msse2 -mfpmath=sse."
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define DEADEYE_X86 1
#include <immintrin.h>
#elif defined(__aarch64__) || defined(_M_ARM64)
#define DEADEYE_NEON 1
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#define DEADEYE_WASM 1
#include <wasm_simd128.h>
#endif

// GCC cannot realign the stack on Windows, so there a spilled 32-byte register would fault.
#if defined(DEADEYE_X86) && !(defined(__MINGW32__) && !defined(__clang__))
#define DEADEYE_HAS_AVX2 1
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#define DEADEYE_NOINLINE __declspec(noinline)
#else
#define DEADEYE_NOINLINE __attribute__((noinline))
#endif

// The namespace of the headers that are compiled once for each instruction set.
#define DEADEYE_ISA detail

#define DEADEYE_FOR_EACH_VECTOR(X) X(Vec2) X(Vec3) X(Vec2f) X(Vec3f)

#if defined(__clang__)
#pragma clang diagnostic ignored "-Wbraced-scalar-init"
#endif

// Returns from the calling function unless the status is ok. The caller returns a Status or a Result.
#define DEADEYE_TRY(expression)                                                                \
    if (const ::deadeye::Status tried = (expression); tried != ::deadeye::Status::ok) return { \
            tried                                                                              \
        }

// What is handed to kernels lives apart from them, or argument-dependent lookup would mix up two instruction sets.
namespace deadeye::jobs {

/// One input array of a batch: a value for each item, or one for all.
template <class T>
struct Column {
    const T* values = nullptr;  ///< Null if all items share one value.
    T shared{};                 ///< That value.

    Column() = default;
    explicit Column(std::span<const T> span)
        : values(span.size() > 1 ? span.data() : nullptr), shared(span.empty() ? T{} : span[0]) {}
    T operator[](std::size_t i) const { return values ? values[i] : shared; }
};

/// The three columns of a vector.
template <class T>
struct Column3 {
    Column<T> x, y, z;

    Column3() = default;
    explicit Column3(const Columns<const T>& columns) : x(columns.x), y(columns.y), z(columns.z) {}
    BasicVec3<T> operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
};

}  // namespace deadeye::jobs

namespace deadeye::detail {

using jobs::Column;
using jobs::Column3;

// The WebAssembly build gives up some specialised code to keep its download small.
#if defined(DEADEYE_SMALL_CODE)
inline constexpr bool favours_small_code = true;
#else
inline constexpr bool favours_small_code = false;
#endif

inline constexpr double pi = std::numbers::pi;

/// A hint that this memory is about to be read.
DEADEYE_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

/// `ok` if the condition holds, and otherwise `failure`.
constexpr Status require(bool condition, Status failure) { return condition ? Status::ok : failure; }

/// The first `count` of `room`, or `full` if there are more.
template <class T>
Written<T> written(std::span<T> room, std::size_t count) {
    return count <= room.size() ? Written<T>{Status::ok, room.first(count)} : Written<T>{Status::full, {}, count};
}

/// Unoptimised, std::isnan is a function that the linker may take from a host built with fast-math, where it is false.
constexpr bool is_nan(double x) { return x != x; }  // NOLINT(misc-redundant-expression)

/// These four are false for NaN. `within` includes both ends, and the others exclude infinity.
constexpr bool within(double x, double low, double high) { return x >= low && x <= high; }
constexpr bool is_finite(double x) { return within(x, -DBL_MAX, DBL_MAX); }
constexpr bool is_non_negative(double x) { return within(x, 0, DBL_MAX); }
constexpr bool is_positive(double x) { return x > 0 && x <= DBL_MAX; }

/// Whether an enum that counts from 0 holds one of its named values, of which `last` is the highest.
template <class Enum>
constexpr bool is_up_to(Enum value, Enum last) {
    return static_cast<std::uint32_t>(value) <= static_cast<std::uint32_t>(last);
}

/// 2D runs on the 3D code with z = 0, and float on the double code wherever speed allows.
template <Vector V>
DEADEYE_INLINE constexpr Vec3 widen(const V& v) {
    return vec_cast<Vec3>(v);
}

/// The vector with z set to 0 if it belongs to something 2D, and otherwise unchanged.
template <Vector V>
constexpr V on_plane(bool is_flat, const V& v) {
    return is_flat ? V{v.x, v.y} : v;
}

/// Infinity or NaN times 0 is NaN, so one comparison tests every component.
template <Vector V>
DEADEYE_INLINE constexpr bool is_finite(const V& v) {
    return dot(v, V{}) == 0;
}

/// Whether an input (const) or output array suits a batch of `count` items.
template <class T>
bool fits(std::size_t count, std::span<T> span) {
    return span.empty() || span.size() == count || (std::is_const_v<T> && span.size() == 1);
}

template <class T>
bool fits(std::size_t count, const Columns<T>& columns) {
    return fits(count, columns.x) && fits(count, columns.y) && fits(count, columns.z);
}

/// `bad_length` unless every array suits a batch of `count` items.
template <class... Arrays>
Status check_lengths(std::size_t count, const Arrays&... arrays) {
    return require((fits(count, arrays) && ...), Status::bad_length);
}

}  // namespace deadeye::detail
