#pragma once

#include "math/scalar.hpp"

namespace deadeye::detail {

/// Running least squares with a penalty that scales with each input, so that units do not matter. Valid when zeroed.
template <std::size_t inputs, std::size_t outputs>
class Ridge {
public:
    using Input = std::array<float, inputs>;
    using Output = std::array<float, outputs>;

    void add(const Input& x, const Output& y, double weight = 1) {
        for (std::size_t i = 0; i < inputs; ++i) {
            const double scaled = weight * x[i];
            for (std::size_t j = 0; j <= i; ++j) gram_[i][j] += scaled * x[j];
            for (std::size_t j = 0; j < outputs; ++j) moments_[i][j] += scaled * y[j];
        }
        samples_ += weight;
    }

    /// Solves by Cholesky's method, with as much pull towards zero as `prior` samples, and then keeps only a share of
    /// what has been added.
    void refit(double prior, double kept) {
        if (samples_ == 0) return;
        auto lower = gram_;
        auto solution = moments_;
        for (std::size_t i = 0; i < inputs; ++i) {
            lower[i][i] += gram_[i][i] * (prior / samples_ + 1e-6) + DBL_MIN;
            for (std::size_t j = 0; j <= i; ++j) {
                double sum = lower[i][j];
                for (std::size_t k = 0; k < j; ++k) sum -= lower[i][k] * lower[j][k];
                lower[i][j] = j < i ? sum / lower[j][j] : sqrt(sum);
            }
            for (std::size_t j = 0; j < i; ++j) subtract(solution[i], solution[j], lower[i][j]);
            for (double& value : solution[i]) value /= lower[i][i];
        }
        for (std::size_t i = inputs; i-- > 0;) {
            for (std::size_t j = i + 1; j < inputs; ++j) subtract(solution[i], solution[j], lower[j][i]);
            for (std::size_t k = 0; k < outputs; ++k)
                weights_[i][k] = static_cast<float>(solution[i][k] /= lower[i][i]);
            for (double& value : gram_[i]) value *= kept;
            for (double& value : moments_[i]) value *= kept;
        }
        samples_ *= kept;
    }

    Output operator()(const Input& x) const {
        using N = std::conditional_t<outputs % 8 == 0, Twin<Pack<float>>, float>;
        Output y{};
        for (std::size_t j = 0; j < outputs; j += width_of<N>) {
            N sum(0);
            for (std::size_t i = 0; i < inputs; ++i) sum = sum + N(x[i]) * load<N>(&weights_[i][j]);
            store(&y[j], sum);
        }
        return y;
    }

private:
    using Row = std::array<double, outputs>;
    static void subtract(Row& from, const Row& row, double times) {
        for (std::size_t k = 0; k < outputs; ++k) from[k] -= row[k] * times;
    }

    std::array<std::array<double, inputs>, inputs> gram_;
    std::array<Row, inputs> moments_;
    std::array<Output, inputs> weights_;
    double samples_;
};

}  // namespace deadeye::detail
