#pragma once

#include "c_api/scenes.hpp"

struct deadeye_trajectory : deadeye::c::Opaque {
    deadeye::Trajectory value;
};

struct deadeye_tracker : deadeye::c::Opaque {
    deadeye::c::Kept<deadeye_scene> level;
    deadeye::Tracker value;
    bool is_flat = false;
};

struct deadeye_history : deadeye::c::Opaque {
    deadeye::History value;
};

/// One of C++'s three kinds of path, with all that it refers to.
struct deadeye_target_path : deadeye::c::Opaque {
    enum class Kind : std::uint8_t { nothing, route, trajectory, prediction };
    Kind kind = Kind::nothing;
    double now = 0;
    deadeye::Route route;
    deadeye::c::Scratch points;
    deadeye::c::Kept<deadeye_trajectory> trajectory;
    deadeye::Prediction prediction;
};

namespace deadeye::c {

deadeye_status create_trajectory(const TrajectoryOptions& options, deadeye_trajectory** out);
inline Status clear(Trajectory& trajectory) {
    trajectory.clear();
    return Status::ok;
}

deadeye_status create_tracker(const TrackerOptions& options, bool is_flat, std::span<const GameValue> values,
                              deadeye_tracker** out);
Status set_level(deadeye_tracker& self, const deadeye_scene* scene, std::uint32_t mask);
deadeye_status give_estimate(deadeye_estimate* out, const Result<Prediction>& prediction, double at);

deadeye_status create_target_path(const Allocator& allocator, deadeye_target_path** out);
Status follow_route(deadeye_target_path& self, std::span<const Vec3> points, double speed, double travelled);
Status follow_trajectory(deadeye_target_path& self, const deadeye_trajectory& trajectory, double now);
Status follow_prediction(deadeye_target_path& self, const Result<Prediction>& prediction, double now);
/// As a target's path, which refers to it. One that follows nothing gives NaN, which aiming refuses.
Callback<Vec3(double)> path_of(const deadeye_target_path& self);
deadeye_status give_estimate(deadeye_estimate* out, const deadeye_target_path& self, double ahead);
/// The prediction's start, or `empty`.
Result<double> start_time_of(const deadeye_target_path& self);
Result<Body> start_of(const deadeye_target_path& self);

}  // namespace deadeye::c
