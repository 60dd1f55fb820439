#pragma once

#include <mpfr.h>

#include <array>

#include "deadeye/vec.hpp"

namespace deadeye::testing {

/// A 640-bit float for oracles: enough that the tests' sums and products of doubles are exact.
class Big {
public:
    Big(double x = 0) {
        mpfr_custom_init(limbs_.data(), bits);
        mpfr_custom_init_set(value_, MPFR_ZERO_KIND, 0, bits, limbs_.data());
        mpfr_set_d(value_, x, MPFR_RNDN);
    }
    Big(const Big& other) : Big() { *this = other; }
    Big& operator=(const Big& other) {
        if (this != &other) mpfr_set(value_, other.value_, MPFR_RNDN);
        return *this;
    }
    ~Big() = default;

    friend Big operator+(const Big& a, const Big& b) { return apply(mpfr_add, a, b); }
    friend Big operator-(const Big& a, const Big& b) { return apply(mpfr_sub, a, b); }
    friend Big operator*(const Big& a, const Big& b) { return apply(mpfr_mul, a, b); }
    friend Big operator/(const Big& a, const Big& b) { return apply(mpfr_div, a, b); }
    [[nodiscard]] Big root() const {
        Big result;
        mpfr_sqrt(result.value_, value_, MPFR_RNDN);
        return result;
    }
    [[nodiscard]] int sign() const { return mpfr_cmp_d(value_, 0); }
    [[nodiscard]] double rounded() const { return mpfr_get_d(value_, MPFR_RNDN); }

private:
    static constexpr int bits = 640;
    template <class Operation>
    static Big apply(Operation operation, const Big& a, const Big& b) {
        Big result;
        operation(result.value_, a.value_, b.value_, MPFR_RNDN);
        return result;
    }
    std::array<mp_limb_t, bits / GMP_NUMB_BITS> limbs_{};
    mpfr_t value_{};
};

inline Big big_dot(const Vec3& a, const Vec3& b) { return Big(a.x) * b.x + Big(a.y) * b.y + Big(a.z) * b.z; }

}  // namespace deadeye::testing
