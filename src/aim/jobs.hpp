#pragma once

#include "deadeye/aim.hpp"
#include "math/base.hpp"

namespace deadeye::jobs {

/// An InterceptBatch whose lengths have been checked, as the kernel reads it.
template <class T>
struct LeadJob {
    using Lane = T;
    Column3<T> shooter;
    Column<T> speed;
    Column3<T> target, velocity;
    std::span<T> time;

    /// Solves item i with `intercept_time` itself.
    void solve_alone(std::size_t i) const;
    /// Solves item i, which the kernel's error bound could not vouch for, with more precision.
    void redo(std::size_t i) const;
};

/// The same for an AimBatch.
template <class T>
struct AimJob {
    using Lane = T;
    const AimBatch<T>& batch;
    Column3<T> shooter, shooter_velocity, target, target_velocity, target_acceleration;
    Column<T> speed;

    /// Solves item i with `aim` itself.
    void solve_alone(std::size_t i) const;
};

}  // namespace deadeye::jobs
