#include "cli/pending_shots.hpp"

namespace deadeye::cli {
namespace {

// Enough to hide the cost of a call, and few enough to stay in the cache.
constexpr std::size_t most_pending_shots = 1024;

bool is_same_flight(const Flight& a, const Flight& b) {
    return a.gravity == b.gravity && a.damping == b.damping && a.drag == b.drag && a.wind == b.wind &&
           a.engine == b.engine && a.tick_rate == b.tick_rate && a.substeps == b.substeps &&
           a.max_speed == b.max_speed && a.thrust == b.thrust;
}

}  // namespace

void PendingShots::Vectors::push_back(const Vec3& vector) {
    x.push_back(vector.x);
    y.push_back(vector.y);
    z.push_back(vector.z);
}

void PendingShots::Vectors::resize(std::size_t size) {
    x.resize(size);
    y.resize(size);
    z.resize(size);
}

bool PendingShots::accepts(const AimRequest& request) const {
    if (lines_.empty()) return true;
    return lines_.size() < most_pending_shots && is_same_flight(settings_.flight, request.flight) &&
           settings_.inherit == request.inherit && settings_.arc == request.arc &&
           settings_.max_time == request.max_time;
}

void PendingShots::add(const AimRequest& request, std::size_t line) {
    if (lines_.empty()) settings_ = request;
    shooter_positions_.push_back(request.shooter.position);
    shooter_velocities_.push_back(request.shooter.velocity);
    target_positions_.push_back(request.target.position);
    target_velocities_.push_back(request.target.velocity);
    target_accelerations_.push_back(request.target.acceleration);
    speeds_.push_back(request.speed);
    lines_.push_back(line);
}

void PendingShots::solve(Simd simd, const std::function<void(const Shot&, std::size_t)>& report) {
    const std::size_t count = lines_.size();
    statuses_.assign(count, Status::ok);
    times_.assign(count, 0);
    points_.resize(count);
    directions_.resize(count);
    const Status whole = aim_batch(AimBatch<double>{.shooter = shooter_positions_.as_input(),
                                                    .shooter_velocity = shooter_velocities_.as_input(),
                                                    .target = target_positions_.as_input(),
                                                    .target_velocity = target_velocities_.as_input(),
                                                    .target_acceleration = target_accelerations_.as_input(),
                                                    .speed = speeds_,
                                                    .flight = settings_.flight,
                                                    .inherit = settings_.inherit,
                                                    .arc = settings_.arc,
                                                    .max_time = settings_.max_time,
                                                    .status = statuses_,
                                                    .time = times_,
                                                    .point = points_.as_output(),
                                                    .direction = directions_.as_output(),
                                                    .simd = simd});
    for (std::size_t i = 0; i < count; ++i)
        report({whole == Status::ok ? statuses_[i] : whole, times_[i], points_[i], directions_[i]}, lines_[i]);

    for (Vectors* vectors : {&shooter_positions_, &shooter_velocities_, &target_positions_, &target_velocities_,
                             &target_accelerations_, &points_, &directions_})
        vectors->resize(0);
    speeds_.clear();
    lines_.clear();
}

}  // namespace deadeye::cli
