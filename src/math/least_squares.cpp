#include "math/least_squares.hpp"

namespace deadeye::detail {

void LeastSquares::add(const Row& slopes, double residual) {
    for (std::size_t i = 0; i < size; ++i) {
        for (std::size_t j = 0; j < size; ++j) normal_[i][j] += slopes[i] * slopes[j];
        downhill_[i] -= slopes[i] * residual;
    }
}

// The damped matrix is positive definite, so Gauss's elimination needs no pivoting.
LeastSquares::Row LeastSquares::step(double damping, double longest) const {
    std::array<Row, size> matrix = normal_;
    Row result = downhill_;
    for (std::size_t i = 0; i < size; ++i) {
        matrix[i][i] += damping;
        for (std::size_t below = i + 1; below < size; ++below) {
            const double factor = matrix[below][i] / matrix[i][i];
            for (std::size_t j = i + 1; j < size; ++j) matrix[below][j] -= factor * matrix[i][j];
            result[below] -= factor * result[i];
        }
    }
    for (std::size_t i = size; i-- > 0;) {
        for (std::size_t j = i + 1; j < size; ++j) result[i] -= matrix[i][j] * result[j];
        result[i] /= matrix[i][i];
    }
    double largest = 0;
    for (const double change : result) largest = max(largest, abs(change));
    const double share = largest > longest ? longest / largest : 1;
    for (double& change : result) change = is_finite(change) ? change * share : 0;
    return result;
}

LeastSquares::Row step_to_cancel(const Vec3& offset, std::span<const Vec3> slopes, double damping, double longest) {
    assert(slopes.size() <= LeastSquares::size);
    LeastSquares equations;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        LeastSquares::Row row{};
        for (std::size_t i = 0; i < slopes.size(); ++i) row[i] = slopes[i].*axis;
        equations.add(row, offset.*axis);
    }
    return equations.step(damping, longest);
}

}  // namespace deadeye::detail
