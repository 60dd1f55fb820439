#include "net/shooter_history.hpp"

namespace deadeye::detail {
namespace {

/// The point of `start + direction * t` that is nearest to `point`, for t from `first` to `last`.
Vec3 nearest_along(const Vec3& start, const Vec3& direction, double first, double last, const Vec3& point) {
    const double length_squared = dot(direction, direction);
    const double best = length_squared > 0 ? dot(point - start, direction) / length_squared : 0;
    return start + direction * min(max(best, first), last);
}

}  // namespace

Status ShooterHistory::record(const ShooterState& state) {
    // Beyond any game, and far from overflow when it is squared.
    constexpr double longest = 1e15;
    DEADEYE_TRY(require(abs(state.time) < latest_recorded_time, Status::bad_time));
    DEADEYE_TRY(require(norm(state.eye) < longest, Status::bad_position));
    DEADEYE_TRY(require(norm(state.velocity) < longest, Status::bad_velocity));
    DEADEYE_TRY(require(is_non_negative(state.stance) && is_positive(state.haste), Status::bad_option));
    DEADEYE_TRY(require(state.time >= newest_time(), Status::time_not_later));
    ring_[static_cast<std::size_t>(count_ % ring_.size())] = state;
    ++count_;
    return Status::ok;
}

StateMatch ShooterHistory::match(double time, double slack, const Body& claimed) const {
    StateMatch best;
    for (std::uint64_t i = oldest(); i < count_; ++i) {
        const ShooterState& state = at(i);
        const bool is_newest = i + 1 == count_;
        const double from = max(time - slack, state.time);
        const double until = is_newest ? time + slack : min(time + slack, at(i + 1).time);
        if (from > until) continue;

        const Vec3 eye =
            nearest_along(state.eye, state.velocity, from - state.time, until - state.time, claimed.position);
        if (const double error = norm(eye - claimed.position); error < best.eye_error) {
            best.eye = eye;
            best.eye_error = error;
        }
        // A shot between two ticks has a velocity between theirs.
        const Vec3 change = is_newest ? Vec3{} : at(i + 1).velocity - state.velocity;
        const Vec3 velocity = nearest_along(state.velocity, change, 0, 1, claimed.velocity);
        best.velocity_error = min(best.velocity_error, norm(velocity - claimed.velocity));
        best.stance = min(best.stance, state.stance);
        best.can_fire = best.can_fire || state.can_fire;
        best.is_known = true;
    }
    return best;
}

double ShooterHistory::greatest_haste_since(double time) const {
    double greatest = 0;
    for (std::uint64_t i = count_; i > oldest(); --i) {
        const ShooterState& state = at(i - 1);
        greatest = max(greatest, state.haste);
        if (state.time < time) break;
    }
    return greatest;
}

}  // namespace deadeye::detail
