#include "math/expansion.hpp"

namespace deadeye::detail {
namespace {

struct Exact {
    double rounded, error;
};

Exact exact_sum(double a, double b) {
    const double sum = a + b, b_share = sum - a;
    return {sum, (a - (sum - b_share)) + (b - b_share)};
}

/// Two halves of 26 bits, whose products are exact without a fused multiply-add.
Exact halves(double x) {
    const double spread = x * (0x1p27 + 1), high = spread - (spread - x);
    return {high, x - high};
}

Exact exact_product(double a, double b) {
    const auto [a_high, a_low] = halves(a);
    const auto [b_high, b_low] = halves(b);
    const double product = a * b;
    return {product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low};
}

}  // namespace

void Expansion::add(double x) {
    if (x == 0) return;
    if (size_ == capacity) compress();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
        const auto [sum, error] = exact_sum(x, parts_[i]);
        if (error != 0) parts_[kept++] = error;
        x = sum;
    }
    if (x != 0 && kept < capacity) parts_[kept++] = x;
    size_ = kept;
}

void Expansion::add_product(const Expansion& a, const Expansion& b, double sign) {
    for (std::size_t i = 0; i < a.size_; ++i) {
        for (std::size_t j = 0; j < b.size_; ++j) {
            const auto [product, error] = exact_product(sign * a.parts_[i], b.parts_[j]);
            add(error);
            add(product);
        }
    }
    compress();
}

void Expansion::compress() {
    if (size_ < 2) return;
    std::size_t bottom = size_ - 1;
    double carry = parts_[bottom];
    for (std::size_t i = size_ - 1; i-- > 0;) {
        const auto [sum, error] = exact_sum(carry, parts_[i]);
        if (error != 0) parts_[bottom--] = sum;
        carry = error != 0 ? error : sum;
    }
    std::size_t kept = 0;
    for (std::size_t i = bottom + 1; i < size_; ++i) {
        const auto [sum, error] = exact_sum(parts_[i], carry);
        if (error != 0) parts_[kept++] = error;
        carry = sum;
    }
    parts_[kept] = carry;
    size_ = kept + 1;
}

double Expansion::rounded() const {
    double sum = 0;
    for (std::size_t i = 0; i < size_; ++i) sum += parts_[i];
    return sum;
}

}  // namespace deadeye::detail
