#pragma once

#include <cmath>

#include "cli/command.hpp"
#include "cli/support/plot.hpp"

namespace deadeye::cli {

/// The first shots, from the side and from above.
class ArcPlot {
public:
    /// A shot that bounces comes with its path.
    void add(const AimRequest& request, const Shot& shot, std::span<const Vec3> path = {}) {
        ++shots_;
        if (shots_ > most) return;
        if (shots_ == 1) choose_axes(request);
        std::vector<Vec3> arc(64, shot.point);
        std::vector<Vec3> walk;
        arc.front() = shot.muzzle;
        if (shot.speed > 0) sample_flight(request.flight, {shot.muzzle, shot.velocity}, shot.time, arc);
        const double duration = shot.fire_time + (request.turret ? request.turret->delay : 0) + shot.time;
        const Target& target = request.target;
        for (int i = 0; i <= 16; ++i)
            walk.push_back(*position_after({target.position, target.velocity, target.acceleration}, duration * i / 16));

        const Vec3 along = shot.point - shot.muzzle - up_ * dot(shot.point - shot.muzzle, up_);
        const Vec3 heading = length(along) > 0 ? along / length(along) : Vec3{1};
        const auto draw = [&](std::size_t series, std::span<const Vec3> points) {
            for (const Vec3& p : points) {
                side_.series[series].points.push_back({dot(p - shot.muzzle, heading), dot(p - shot.muzzle, up_)});
                above_.series[series].points.push_back({p.x, dot(p, across_)});
            }
            side_.series[series].lift_pen();
            above_.series[series].lift_pen();
        };
        draw(shot ? hit_arcs : missed_arcs, path.empty() ? arc : path);
        draw(target_paths, walk);
        draw(targets, {&shot.point, 1});
    }

    [[nodiscard]] std::string svg() const {
        if (shots_ > most) warn(fmt::format("the plot shows the first {} of {} shots", most, shots_));
        return to_svg({side_, above_});
    }

private:
    static constexpr std::size_t most = 100;
    /// In the order of `empty_series`.
    enum Layer : std::uint8_t { hit_arcs, missed_arcs, target_paths, targets };

    void choose_axes(const AimRequest& request) {
        const Vec3& gravity = request.flight.gravity;
        if (length(gravity) > 0) up_ = -gravity / length(gravity);
        if (std::abs(up_.y) > std::abs(up_.z)) {
            across_ = {0, 0, 1};
            above_.y_label = "z";
        }
    }

    static std::vector<Series> empty_series() {
        return {{"hit", Series::Mark::line, 0},
                {"closest miss", Series::Mark::dashes, 1},
                {"target's path", Series::Mark::line, 7},
                {"target", Series::Mark::rings, 6}};
    }

    Plot side_{"From the side", "distance towards the target", "height above the muzzle", true, empty_series()};
    Plot above_{"From above", "x", "y", true, empty_series()};
    Vec3 up_{0, 0, 1};
    Vec3 across_{0, 1, 0};
    std::size_t shots_ = 0;
};

}  // namespace deadeye::cli
