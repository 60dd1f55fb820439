#pragma once

#include <cmath>
#include <cstddef>
#include <limits>

template <class T>
struct LeadInput {
    T shooter[3], speed, target[3], velocity[3];
};

/// The usual quadratic. It is static so that each compiler's copy stays its own.
template <class T>
static inline T textbook_lead(const LeadInput<T>& in) {
    const T x = in.target[0] - in.shooter[0], y = in.target[1] - in.shooter[1], z = in.target[2] - in.shooter[2];
    const T* v = in.velocity;
    const T a = v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - in.speed * in.speed;
    const T b = 2 * (x * v[0] + y * v[1] + z * v[2]), c = x * x + y * y + z * z;
    const T discriminant = b * b - 4 * a * c;
    if (discriminant < 0) return std::numeric_limits<T>::quiet_NaN();
    const T root = std::sqrt(discriminant), one = (-b - root) / (2 * a), other = (-b + root) / (2 * a);
    const T early = one < other ? one : other, late = one < other ? other : one;
    if (early >= 0) return early;
    return late >= 0 ? late : std::numeric_limits<T>::quiet_NaN();
}

void textbook_leads_by_clang(const LeadInput<float>* inputs, float* times, std::size_t count);
