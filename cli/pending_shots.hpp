#pragma once

#include <functional>
#include <vector>

#include "deadeye/deadeye.hpp"

namespace deadeye::cli {

/// Consecutive rows that can share one `aim_batch` call.
class PendingShots {
public:
    /// Whether the request has the same flight and settings as those that wait, and there is room for it.
    [[nodiscard]] bool accepts(const AimRequest& request) const;
    void add(const AimRequest& request, std::size_t line);
    /// Reports each shot with its line, in order, and then holds none.
    void solve(Simd simd, const std::function<void(const Shot&, std::size_t)>& report);

private:
    /// Vectors, with one array for each axis.
    struct Vectors {
        std::vector<double> x;
        std::vector<double> y;
        std::vector<double> z;

        void push_back(const Vec3& vector);
        void resize(std::size_t size);
        Vec3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
        [[nodiscard]] Columns<const double> as_input() const { return {x, y, z}; }
        Columns<double> as_output() { return {x, y, z}; }
    };

    AimRequest settings_;  ///< Any one of the requests.
    Vectors shooter_positions_;
    Vectors shooter_velocities_;
    Vectors target_positions_;
    Vectors target_velocities_;
    Vectors target_accelerations_;
    std::vector<double> speeds_;
    std::vector<std::size_t> lines_;

    std::vector<Status> statuses_;
    std::vector<double> times_;
    Vectors points_;
    Vectors directions_;
};

}  // namespace deadeye::cli
