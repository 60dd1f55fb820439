#include "c_api/tracking.hpp"

namespace deadeye::c {

using detail::require;
using PathKind = deadeye_target_path::Kind;

deadeye_status create_trajectory(const TrajectoryOptions& options, deadeye_trajectory** out) {
    return wrap(out, options.allocator, Result<Trajectory>{Status::ok, Trajectory(options)});
}

deadeye_status create_tracker(const TrackerOptions& options, bool is_flat, std::span<const GameValue> values,
                              deadeye_tracker** out) {
    const deadeye_status status =
        wrap(out, options.allocator, detail::ForBindings::create<Tracker>(is_flat, with_values(options, values)));
    if (*out) (*out)->is_flat = is_flat;
    return status;
}

Status set_level(deadeye_tracker& self, const deadeye_scene* scene, std::uint32_t mask) {
    DEADEYE_TRY(require(!scene || scene->is_flat == self.is_flat, Status::wrong_dimensions));
    DEADEYE_TRY(self.value.set_level(scene ? &value_of(*scene) : nullptr, mask));
    self.level.reset(scene);
    return Status::ok;
}

deadeye_status give_estimate(deadeye_estimate* out, const Result<Prediction>& prediction, double at) {
    DEADEYE_MASK_TRAPS(give_estimate(out, prediction, at));
    if (!prediction) return code(prediction.status);
    if (!detail::is_finite(at)) return DEADEYE_STATUS_BAD_TIME;
    *out = {vec_cast<deadeye_vec3>(prediction->position(at)), prediction->error(at)};
    return DEADEYE_STATUS_OK;
}

deadeye_status create_target_path(const Allocator& allocator, deadeye_target_path** out) {
    *out = make<deadeye_target_path>(allocator);
    if (!*out) return DEADEYE_STATUS_OUT_OF_MEMORY;
    (*out)->points = Scratch(allocator);
    return DEADEYE_STATUS_OK;
}

Status follow_route(deadeye_target_path& self, std::span<const Vec3> points, double speed, double travelled) {
    DEADEYE_MASK_TRAPS(follow_route(self, points, speed, travelled));
    DEADEYE_TRY(require(!points.empty(), Status::bad_length));
    DEADEYE_TRY(require(detail::is_non_negative(speed), Status::bad_speed));
    DEADEYE_TRY(require(detail::is_finite(travelled), Status::bad_position));
    const Result<std::span<Vec3>> copies = self.points.take<Vec3>(points.size());
    DEADEYE_TRY(copies.status);
    detail::copy_to(points, copies->begin());
    self.kind = PathKind::route;
    self.route = {.points = *copies, .speed = speed, .travelled = travelled};
    self.trajectory.reset(nullptr);
    return Status::ok;
}

Status follow_trajectory(deadeye_target_path& self, const deadeye_trajectory& trajectory, double now) {
    DEADEYE_MASK_TRAPS(follow_trajectory(self, trajectory, now));
    DEADEYE_TRY(require(detail::is_finite(now), Status::bad_time));
    self.kind = PathKind::trajectory;
    self.now = now;
    self.trajectory.reset(&trajectory);
    return Status::ok;
}

Status follow_prediction(deadeye_target_path& self, const Result<Prediction>& prediction, double now) {
    DEADEYE_MASK_TRAPS(follow_prediction(self, prediction, now));
    DEADEYE_TRY(prediction.status);
    DEADEYE_TRY(require(detail::is_finite(now), Status::bad_time));
    self.kind = PathKind::prediction;
    self.now = now;
    self.prediction = *prediction;
    self.trajectory.reset(nullptr);
    return Status::ok;
}

Callback<Vec3(double)> path_of(const deadeye_target_path& self) {
    if (self.kind == PathKind::trajectory) return self.trajectory.get()->value.path_from(self.now);
    if (self.kind == PathKind::prediction) return self.prediction.path_from(self.now);
    return self.route;
}

deadeye_status give_estimate(deadeye_estimate* out, const deadeye_target_path& self, double ahead) {
    DEADEYE_MASK_TRAPS(give_estimate(out, self, ahead));
    if (!detail::is_finite(ahead)) return DEADEYE_STATUS_BAD_TIME;
    if (self.kind == PathKind::prediction) return give_estimate(out, {Status::ok, self.prediction}, self.now + ahead);
    const Vec3 position = path_of(self)(ahead);
    if (!detail::is_finite(position)) return DEADEYE_STATUS_EMPTY;
    *out = {vec_cast<deadeye_vec3>(position), 0};
    return DEADEYE_STATUS_OK;
}

Result<double> start_time_of(const deadeye_target_path& self) {
    return {require(self.kind == PathKind::prediction, Status::empty), self.prediction.start_time()};
}

Result<Body> start_of(const deadeye_target_path& self) {
    return {require(self.kind == PathKind::prediction, Status::empty), self.prediction.start()};
}

}  // namespace deadeye::c
