#pragma once

// One step of Levenberg's method (damped Gauss-Newton), by the normal equations. With so few unknowns and some damping,
// they are accurate enough, and their size does not grow with the number of equations.

#include "math/scalar.hpp"

namespace deadeye::detail {

/// Gathers linear equations in a few unknowns, and finds the step that comes nearest to meeting them all.
class LeastSquares {
public:
    /// The most unknowns that any caller has: a shot's two angles, speed, flight time and wait.
    static constexpr std::size_t size = 5;
    using Row = std::array<double, size>;

    /// Asks for `dot(slopes, step) + residual` to be 0.
    void add(const Row& slopes, double residual);

    /// Levenberg's step: `damping` times its squared length counts as error too. With a positive damping, an unknown
    /// that no equation has stays 0. The step is shortened so that no unknown changes by more than `longest`.
    [[nodiscard]] Row step(double damping, double longest) const;

private:
    std::array<Row, size> normal_{};  ///< J^T J, where J's rows are the slopes.
    Row downhill_{};                  ///< -J^T times the residuals.
};

/// The step that does most to cancel an offset, which moves by these slopes. No unknown changes by more than `longest`.
LeastSquares::Row step_to_cancel(const Vec3& offset, std::span<const Vec3> slopes, double damping, double longest);

}  // namespace deadeye::detail
