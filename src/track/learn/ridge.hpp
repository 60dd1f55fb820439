#pragma once

// Online ridge regression: least squares with a penalty on the size of the weights. Only the sums of the normal
// equations are kept, so its memory is fixed, and old samples fade when those are scaled down. The penalty scales with
// each input, so that units do not matter.

#include "math/scalar.hpp"

namespace deadeye::detail {

/// The normal equations: a row for each input, of its products with the inputs and then with the outputs. What is
/// below the diagonal is not used.
struct NormalEquations {
    double* cells;
    std::size_t inputs;
    std::size_t outputs;

    [[nodiscard]] std::size_t width() const { return inputs + outputs; }
    [[nodiscard]] double* row(std::size_t i) const {
        assert(i < inputs);
        return cells + i * width();
    }

    /// `sample` is the inputs and then the outputs.
    void add(const double* sample, double weight) const;
    /// Writes the equations to `upper` as Gaussian elimination leaves them, with each diagonal larger by the
    /// fraction in `penalties`. These equations are then scaled by `retained`.
    void eliminate(const NormalEquations& upper, const double* penalties, double retained) const;
    /// Back substitution, after elimination. Writes the weights of the best model of only the first `used_inputs`, in a
    /// row for each input. The rows are `row_step` floats apart.
    void solve(std::size_t used_inputs, float* weights, std::size_t row_step) const;
};

/// Valid when zeroed.
template <std::size_t inputs, std::size_t outputs>
struct Ridge {
    using Sample = std::array<double, inputs + outputs>;
    using Matrix = std::array<double, inputs*(inputs + outputs)>;

    Matrix sums;
    double samples;  ///< The sum of their weights.

    void add(const Sample& sample, double weight) {
        NormalEquations{sums.data(), inputs, outputs}.add(sample.data(), weight);
        samples += weight;
    }

    /// Returns equations in `scratch` to `solve`, in which each input is pulled towards zero as if by `priors` samples.
    /// It then keeps only the fraction `retained` of the evidence.
    NormalEquations refit(Matrix& scratch, std::array<double, inputs> priors, double retained) {
        // Inputs that depend on one another exactly still need some penalty.
        constexpr double min_penalty = 1e-6;
        const NormalEquations upper{scratch.data(), inputs, outputs};
        for (double& prior : priors) prior = prior / max(samples, 1.0) + min_penalty;
        NormalEquations{sums.data(), inputs, outputs}.eliminate(upper, priors.data(), retained);
        samples *= retained;
        return upper;
    }
};

}  // namespace deadeye::detail
