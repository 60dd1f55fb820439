#include "track/learn/ridge.hpp"

#include "track/learn/horizons.hpp"

namespace deadeye::detail {
namespace {

/// sum += row * weight, from index `first` up to `end`.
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

void NormalEquations::eliminate(const NormalEquations& upper, const double* penalties, double kept) const {
    for (std::size_t i = 0; i < inputs; ++i) {
        double* const reduced = upper.row(i);
        for (std::size_t j = i; j < width(); ++j) {
            reduced[j] = row(i)[j];
            row(i)[j] *= kept;
        }
        reduced[i] += reduced[i] * penalties[i] + DBL_MIN;
        for (std::size_t j = 0; j < i; ++j) {
            const double* const pivot = upper.row(j);
            if (pivot[i] != 0) add_row(reduced, pivot, -pivot[i] / pivot[j], i, width());
        }
    }
}

void NormalEquations::solve(std::size_t first, float* weights, std::size_t step) const {
    assert(outputs <= outcome_size);
    for (std::size_t i = first; i-- > 0;) {
        std::array<double, outcome_size> rest{};
        std::copy_n(row(i) + inputs, outputs, rest.begin());
        for (std::size_t j = i + 1; j < first; ++j) {
            const double factor = row(i)[j];
            for (std::size_t k = 0; factor != 0 && k < outputs; ++k) rest[k] -= factor * weights[j * step + k];
        }
        for (std::size_t k = 0; k < outputs; ++k) weights[i * step + k] = static_cast<float>(rest[k] / row(i)[i]);
    }
}

}  // namespace deadeye::detail
