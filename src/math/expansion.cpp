#include "math/expansion.hpp"

namespace deadeye::detail {
namespace {

/// A value that is exactly the sum of the two.
struct Exact {
    double rounded, error;
};

/// Knuth's two-sum.
Exact exact_sum(double a, double b) {
    const double sum = a + b;
    const double b_share = sum - a;
    return {sum, (a - (sum - b_share)) + (b - b_share)};
}

/// Veltkamp's split into two halves of 26 bits, whose products are exact without a fused multiply-add.
Exact halves(double x) {
    const double spread = x * (0x1p27 + 1);
    const double high = spread - (spread - x);
    return {high, x - high};
}

/// Dekker's product.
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
        const auto [sum, error] = exact_sum(x, terms_[i]);
        if (error != 0) {
            terms_[kept] = error;
            ++kept;
        }
        x = sum;
    }
    if (x != 0 && kept < capacity) {
        terms_[kept] = x;
        ++kept;
    }
    size_ = kept;
}

void Expansion::add_product(const Expansion& a, const Expansion& b, double sign) {
    assert(&a != this && &b != this);
    assert(sign == 1 || sign == -1);
    for (std::size_t i = 0; i < a.size_; ++i) {
        for (std::size_t j = 0; j < b.size_; ++j) {
            const auto [product, error] = exact_product(sign * a.terms_[i], b.terms_[j]);
            add(error);
            add(product);
        }
    }
    compress();
}

void Expansion::compress() {
    if (size_ < 2) return;
    // One pass merges the terms from the largest down, and a second from the smallest up.
    std::size_t bottom = size_ - 1;
    double carry = terms_[bottom];
    for (std::size_t i = size_ - 1; i-- > 0;) {
        const auto [sum, error] = exact_sum(carry, terms_[i]);
        if (error != 0) {
            terms_[bottom] = sum;
            --bottom;
        }
        carry = error != 0 ? error : sum;
    }
    std::size_t kept = 0;
    for (std::size_t i = bottom + 1; i < size_; ++i) {
        const auto [sum, error] = exact_sum(terms_[i], carry);
        if (error != 0) {
            terms_[kept] = error;
            ++kept;
        }
        carry = sum;
    }
    assert(kept < size_);
    terms_[kept] = carry;
    size_ = kept + 1;
}

double Expansion::rounded() const {
    double sum = 0;
    for (std::size_t i = 0; i < size_; ++i) sum += terms_[i];
    return sum;
}

}  // namespace deadeye::detail
