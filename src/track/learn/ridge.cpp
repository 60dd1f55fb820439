#include "track/learn/ridge.hpp"

#include "track/learn/horizons.hpp"

namespace deadeye::detail {
namespace {

/// Adds `row * weight` to `sum`, from index `first` up to `end`.
void add_row(double* sum, const double* row, double weight, std::size_t first, std::size_t end) {
    using N = Twin<Pack<double>>;
    const N weights(weight);
    std::size_t i = first;
    for (; i + width_of<N> <= end; i += width_of<N>) store(sum + i, load<N>(sum + i) + load<N>(row + i) * weights);
    for (; i < end; ++i) sum[i] += row[i] * weight;
}

}  // namespace

void NormalEquations::add(const double* sample, double weight) const {
    for (std::size_t i = 0; i < inputs; ++i) {
        if (sample[i] != 0) add_row(row(i), sample, weight * sample[i], i, width());
    }
}

void NormalEquations::eliminate(const NormalEquations& upper, const double* penalties, double retained) const {
    assert(upper.inputs == inputs && upper.outputs == outputs && upper.cells != cells);
    for (std::size_t i = 0; i < inputs; ++i) {
        double* const reduced = upper.row(i);
        for (std::size_t j = i; j < width(); ++j) {
            reduced[j] = row(i)[j];
            row(i)[j] *= retained;
        }
        // An input that has always been 0 must still have a pivot to divide by.
        reduced[i] += reduced[i] * penalties[i] + DBL_MIN;
        for (std::size_t j = 0; j < i; ++j) {
            const double* const pivot = upper.row(j);
            if (pivot[i] != 0) add_row(reduced, pivot, -pivot[i] / pivot[j], i, width());
        }
    }
}

void NormalEquations::solve(std::size_t used_inputs, float* weights, std::size_t row_step) const {
    assert(used_inputs <= inputs && outputs <= output_count && outputs <= row_step);
    for (std::size_t end = used_inputs; end > 0; --end) {
        const std::size_t i = end - 1;
        std::array<double, output_count> rest{};
        std::copy_n(row(i) + inputs, outputs, rest.begin());
        for (std::size_t j = i + 1; j < used_inputs; ++j) {
            const double factor = row(i)[j];
            if (factor == 0) continue;
            for (std::size_t k = 0; k < outputs; ++k) rest[k] -= factor * weights[j * row_step + k];
        }
        for (std::size_t k = 0; k < outputs; ++k) weights[i * row_step + k] = static_cast<float>(rest[k] / row(i)[i]);
    }
}

}  // namespace deadeye::detail
