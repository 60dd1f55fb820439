#pragma once

// Some engines run their threads with floating-point traps on. The kernels rely on IEEE 754's untrapped answers: a lane
// with no root takes the square root of a negative number, and a ray along an axis divides by zero.
//
// So each public call that does arithmetic first reads the thread's mode. Only if a trap is on does it mask them all,
// call itself again, and put the mode back. A guard object round the body would be shorter, but compilers take
// arithmetic to be free of side effects, and may move it past the destructor. They cannot move it out of a call.

#include "math/base.hpp"

#if defined(DEADEYE_X86) || defined(__SSE2__) || defined(_M_IX86)
#define DEADEYE_TRAPS_IN_MXCSR 1
#include <immintrin.h>
#elif defined(DEADEYE_NEON) && defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

#if defined(DEADEYE_TRAPS_IN_MXCSR) || defined(DEADEYE_NEON)
#define DEADEYE_CAN_TRAP true

namespace deadeye::detail {

#if defined(DEADEYE_TRAPS_IN_MXCSR)

using FloatMode = unsigned;
DEADEYE_INLINE FloatMode float_mode() { return _mm_getcsr(); }
DEADEYE_INLINE void set_float_mode(FloatMode mode) { _mm_setcsr(mode); }

/// Bits 7 to 12 of MXCSR each mask one trap.
DEADEYE_INLINE FloatMode without_traps(FloatMode mode) { return mode | 0x1F80U; }

#else

using FloatMode = std::uint64_t;
#if defined(_MSC_VER) && !defined(__clang__)
inline constexpr int fpcr_register = 0x5A20;  // ARM64_SYSREG(3, 3, 4, 4, 0)
DEADEYE_INLINE FloatMode float_mode() { return static_cast<FloatMode>(_ReadStatusReg(fpcr_register)); }
DEADEYE_INLINE void set_float_mode(FloatMode mode) { _WriteStatusReg(fpcr_register, static_cast<__int64>(mode)); }
#else
DEADEYE_INLINE FloatMode float_mode() {
    FloatMode mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
DEADEYE_INLINE void set_float_mode(FloatMode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#endif

/// Bits 8 to 12 and 15 of FPCR each enable one trap.
DEADEYE_INLINE FloatMode without_traps(FloatMode mode) { return mode & ~FloatMode{0x9F00}; }

#endif

/// A number's bits without its sign. They order as magnitudes do, with NaN above all, and comparing them cannot trap.
DEADEYE_INLINE std::uint64_t magnitude_bits(double x) { return bits_as<std::uint64_t>(x) << 1U; }
DEADEYE_INLINE std::uint32_t magnitude_bits(float x) { return bits_as<std::uint32_t>(x) << 1U; }

/// Whether a number is small enough that sums of products of four fit a float.
DEADEYE_INLINE bool is_moderate(double x) { return magnitude_bits(x) < magnitude_bits(0x1p28); }
#if defined(DEADEYE_NO_SLP) || (defined(__GNUC__) && !defined(__clang__))
DEADEYE_INLINE bool is_moderate(float x) { return magnitude_bits(x) < magnitude_bits(0x1p28F); }
#else
// Unless it is told not to, Clang divides two floats in a register of four, and the idle lanes trap.
DEADEYE_INLINE bool is_moderate(float) { return false; }
#endif

/// Whether a number's square is well clear of zero, even in float.
template <class T>
DEADEYE_INLINE bool is_clear_of_zero(T x) {
    return magnitude_bits(x) > magnitude_bits(T{0x1p-40});
}

template <Vector V>
DEADEYE_INLINE bool is_moderate(const V& v) {
    if constexpr (V::dimensions == 2)
        return is_moderate(v.x) && is_moderate(v.y);
    else
        return is_moderate(v.x) && is_moderate(v.y) && is_moderate(v.z);
}

/// Masks every trap while it lives. Rounding and denormals stay as the host set them.
class MaskedTraps {
public:
    explicit MaskedTraps(FloatMode hosts_mode) : hosts_mode_(hosts_mode) { set_float_mode(without_traps(hosts_mode)); }
    MaskedTraps(const MaskedTraps&) = delete;
    MaskedTraps& operator=(const MaskedTraps&) = delete;
    ~MaskedTraps() { set_float_mode(hosts_mode_); }

private:
    FloatMode hosts_mode_;
};

}  // namespace deadeye::detail

// The first statement of a function that a host's thread enters. Its argument calls that function again.
#define DEADEYE_MASK_TRAPS(...)                                                    \
    if (const auto hosts_mode = ::deadeye::detail::float_mode();                   \
        hosts_mode != ::deadeye::detail::without_traps(hosts_mode)) [[unlikely]] { \
        const ::deadeye::detail::MaskedTraps masked(hosts_mode);                   \
        return __VA_ARGS__;                                                        \
    }                                                                              \
    static_assert(true)

// For calls so short that reading the mode would slow them: on AMD's processors it has cost up to 10 ns. While
// `is_safe` holds, their arithmetic must be free of invalid operations, division by zero and overflow.
#define DEADEYE_MASK_TRAPS_UNLESS(is_safe, ...) \
    if (!(is_safe)) [[unlikely]] {              \
        DEADEYE_MASK_TRAPS(__VA_ARGS__);        \
    }                                           \
    static_assert(true)

#else

// WebAssembly has no traps, and those of other processors are left alone.
#define DEADEYE_CAN_TRAP false
#define DEADEYE_MASK_TRAPS(...) static_assert(true)
#define DEADEYE_MASK_TRAPS_UNLESS(is_safe, ...) static_assert(true)

#endif
