#pragma once

// Running least squares, with a penalty that scales with each input so that units do not matter.

#include "math/scalar.hpp"

namespace deadeye::detail {

/// The normal equations: a row for each input, of its products with the inputs and then with the outputs. What is
/// below the diagonal is not used.
struct NormalEquations {
    double* cells;
    std::size_t inputs, outputs;

    [[nodiscard]] std::size_t width() const { return inputs + outputs; }
    [[nodiscard]] double* row(std::size_t i) const { return cells + i * width(); }

    /// `sample` is the inputs and then the outputs.
    void add(const double* sample, double weight) const;
    /// Writes the equations to `upper` as Gaussian elimination leaves them, with each diagonal larger by its penalty's
    /// share, and then keeps only a share of them.
    void eliminate(const NormalEquations& upper, const double* penalties, double kept) const;
    /// After elimination: the weights of the best model of the `first` inputs alone, in rows `step` apart.
    void solve(std::size_t first, float* weights, std::size_t step) const;
};

/// Valid when zeroed.
template <std::size_t inputs, std::size_t outputs>
struct Ridge {
    using Sample = std::array<double, inputs + outputs>;
    using Cells = std::array<double, inputs*(inputs + outputs)>;

    Cells sums;
    double samples;

    void add(const Sample& sample, double weight) {
        NormalEquations{sums.data(), inputs, outputs}.add(sample.data(), weight);
        samples += weight;
    }

    /// Gives equations to `solve`, with as much pull towards zero as `priors` samples, and then forgets all but a
    /// share.
    NormalEquations refit(Cells& room, std::array<double, inputs> priors, double kept) {
        // Inputs that depend on one another exactly still need some penalty.
        constexpr double least_penalty = 1e-6;
        const NormalEquations upper{room.data(), inputs, outputs};
        for (double& prior : priors) prior = prior / max(samples, 1.0) + least_penalty;
        NormalEquations{sums.data(), inputs, outputs}.eliminate(upper, priors.data(), kept);
        samples *= kept;
        return upper;
    }
};

}  // namespace deadeye::detail
