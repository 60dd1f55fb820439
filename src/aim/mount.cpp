// A turret's geometry, all in closed form. A barrel with one rate of turn goes along a great circle, with a detour
// round a pitch limit that is in its way. One with yaw limits, or a rate for each axis, turns its yaw and pitch apart.

#include "aim/mount.hpp"

namespace deadeye {
namespace detail {
namespace {

constexpr Turret bare_muzzle{};

/// The same angle, from -pi to pi.
double wrapped(double angle) { return angle - 2 * pi * round_down(angle / (2 * pi) + 0.5); }
double angle_of_cosine(double cosine) { return atan2(sqrt(max(1 - square(cosine), 0.0)), cosine); }

/// The seconds that a swing takes. An axis that turns at once never holds a shot up, so its time is minus infinity.
double time_for(double angle, double rate) { return rate < infinity ? angle / rate : -infinity; }
/// As much of a change of angle as the rate allows.
double turned(double change, double rate, double seconds) {
    return rate < infinity ? std::clamp(change, -rate * seconds, rate * seconds) : change;
}

}  // namespace

Status check(const Turret& turret) {
    const bool is_sized = is_non_negative(turret.delay) && is_non_negative(turret.barrel_length) &&
                          is_finite(turret.barrel_right) && is_finite(turret.barrel_up) &&
                          is_non_negative(turret.turn_tolerance);
    const bool has_free_yaw = turret.min_yaw == -infinity && turret.max_yaw == infinity;
    // A whole turn that was worked out in float may be a little over.
    constexpr double widest_yaw = 2 * pi * (1 + 1e-7);
    const bool has_limits = turret.min_pitch <= turret.max_pitch &&
                            (has_free_yaw || within(turret.max_yaw - turret.min_yaw, 0, widest_yaw));
    for (const double rate :
         {turret.turn_rate, turret.yaw_rate.value_or(infinity), turret.pitch_rate.value_or(infinity)})
        DEADEYE_TRY(require(rate == infinity || (rate > 0 && turret.direction != Vec3{}), Status::bad_turret));
    const bool has_axes = is_finite(turret.up) && is_finite(turret.direction) && is_finite(turret.forward);
    return require(is_sized && has_limits && has_axes, Status::bad_turret);
}

Mount::Mount(const Turret* turret, const Vec3& gravity, bool flat)
    : turret_(turret ? *turret : bare_muzzle), flat_(flat), right_(flat ? 0 : turret_.barrel_right) {
    if (!turret) return;
    choose_axes(gravity);
    choose_yaw_limits();
    has_two_axes_ = limits_yaw() || turret_.yaw_rate || turret_.pitch_rate;
    yaw_rate_ = turret_.yaw_rate.value_or(turret_.turn_rate);
    // In 2D all turning is yaw.
    pitch_rate_ = flat ? infinity : turret_.pitch_rate.value_or(turret_.turn_rate);
    start_ = unit_or(turret_.direction, forward_);
    if (yaw_rate_ == infinity && pitch_rate_ == infinity) return;

    start_angles_ = {yaw_of(start_), pitch_of(start_)};
    const double widest_yaw = limits_yaw() ? max(max_yaw_ - start_angles_.yaw, start_angles_.yaw - min_yaw_) : pi;
    const double widest_pitch = max(min(turret_.max_pitch, pi / 2) - start_angles_.pitch,
                                    start_angles_.pitch - max(turret_.min_pitch, -pi / 2));
    longest_swing_ = has_two_axes_ ? max(widest_yaw / yaw_rate_, widest_pitch / pitch_rate_) : pi / turret_.turn_rate;
}

void Mount::choose_axes(const Vec3& gravity) {
    up_ = unit_or(turret_.up, unit_or(-gravity, flat_ ? Vec3{0, 1, 0} : Vec3{0, 0, 1}));
    const Vec3 yaw_axis = flat_ ? Vec3{0, 0, 1} : up_;
    const Vec3 usual = unit_or(project_on_plane({1, 0, 0}, yaw_axis), {0, 1, 0});
    forward_ = unit_or(project_on_plane(turret_.forward, yaw_axis), usual);
    left_ = cross(yaw_axis, forward_);
}

// In 2D, one pitch limit closes a sector about the vertical, just as yaw limits do. Two leave no way from one side to
// the other, so the barrel is let through them.
void Mount::choose_yaw_limits() {
    const bool has_floor = turret_.min_pitch > -pi / 2;
    const bool has_ceiling = turret_.max_pitch < pi / 2;
    if (!flat_ || turret_.min_yaw > -infinity || has_floor == has_ceiling) {
        min_yaw_ = turret_.min_yaw;
        max_yaw_ = turret_.max_yaw;
        return;
    }
    const double middle = yaw_of(has_floor ? up_ : -up_);
    const double half_width = pi / 2 + (has_floor ? -turret_.min_pitch : turret_.max_pitch);
    min_yaw_ = middle - half_width;
    max_yaw_ = middle + half_width;
}

Vec3 Mount::muzzle(const Vec3& direction) const {
    const Vec3 along = direction * turret_.barrel_length;
    if (!is_offset()) return along;
    // A vertical barrel has no yaw of its own, so it is taken to have none.
    const Vec3 right_if_vertical = -left_ * (flat_ ? 0 : 1) + Vec3{0, 0, flat_ ? 1.0 : 0.0};
    const Vec3 right = unit_or(cross(direction, up_), right_if_vertical);
    return along + right * right_ + cross(right, direction) * turret_.barrel_up;
}

// The place is `along` the barrel's line, `right_` beside its plane and `above` it within that plane. These are at
// right angles, so the yaw and then the pitch each follow from one right triangle.
BarrelAim Mount::aim_at(const Vec3& place, bool leans_back) const {
    if (!is_offset()) {
        const double distance = norm(place);
        return {.direction = distance > 0 ? place * (1 / distance) : Vec3{1},
                .distance = distance - turret_.barrel_length,
                .blind_distance = 0};
    }
    const double above = turret_.barrel_up;
    const double height = dot(place, up_);
    const Vec3 horizontal = place - up_ * height;
    const double range = norm(horizontal);
    const double ahead = sqrt(max(square(range) - square(right_), 0.0)) * (leans_back ? -1 : 1);
    const Vec3 towards = unit_or(horizontal, flat_ ? cross(up_, {0, 0, 1}) : forward_);
    const Vec3 heading = unit_or(towards * ahead - cross(towards, up_) * right_, towards);

    const double in_plane = sqrt(square(ahead) + square(height));
    const double along = sqrt(max(square(in_plane) - square(above), 0.0));
    const double cosine = along * ahead + above * height;
    const double sine = along * height - above * ahead;
    const double past_vertical = in_plane > 0 ? -cosine / in_plane : 0;
    // Near the vertical, the least error in a direction changes the barrel's yaw, which swings the muzzle round.
    constexpr double all_but_vertical = 1e-5;
    const double inside_offsets = max(abs(right_) - range, abs(above) - in_plane);
    return {.direction = unit_or(heading * cosine + up_ * sine, heading),
            .distance = along - turret_.barrel_length,
            .blind_distance = max(inside_offsets, past_vertical + 2 * all_but_vertical),
            .is_overturned = past_vertical > -all_but_vertical};
}

bool Mount::may_lean_back(const Vec3& direction, double distance) const {
    // It is asked about coarse samples, so it is generous: a pitch whose sine is above `steep` counts, and so does any
    // that rises if the target is within `near` times the offset.
    constexpr double steep = 0.9;
    constexpr double near = 8;
    const double rise = turret_.barrel_up * dot(direction, up_);
    const double offset = abs(turret_.barrel_up);
    return rise > (distance < near * offset ? 0 : steep * offset);
}

double Mount::pitch_of(const Vec3& direction) const { return atan2(dot(direction, up_), norm(cross(direction, up_))); }

/// Radians. With yaw limits, whole turns are added to bring it nearest to them.
double Mount::yaw_of(const Vec3& direction) const {
    const double yaw = atan2(dot(direction, left_), dot(direction, forward_));
    if (!limits_yaw()) return yaw;
    const double middle = (min_yaw_ + max_yaw_) / 2;
    return middle + wrapped(yaw - middle);
}

Vec3 Mount::direction_of(const Angles& angles) const {
    const auto yaw = sincos(angles.yaw);
    const Vec3 heading = forward_ * yaw.cos + left_ * yaw.sin;
    if (flat_) return heading;
    const auto pitch = sincos(angles.pitch);
    return heading * pitch.cos + up_ * pitch.sin;
}

double Mount::pitch_excess(const Vec3& direction) const {
    if (turret_.min_pitch <= -pi / 2 && turret_.max_pitch >= pi / 2) return -pi;
    const double pitch = pitch_of(direction);
    return max(turret_.min_pitch - pitch, pitch - turret_.max_pitch);
}

double Mount::yaw_excess(const Vec3& direction) const {
    // Straight up or down, any yaw serves.
    if (!limits_yaw() || (dot(direction, left_) == 0 && dot(direction, forward_) == 0)) return -pi;
    const double yaw = yaw_of(direction);
    // A steep barrel is only a small turn from any yaw. The floor keeps the vertical itself from seeming a limit.
    constexpr double least_share = 0.125;
    return max(min_yaw_ - yaw, yaw - max_yaw_) * max(norm(cross(direction, up_)), least_share);
}

Mount::Angles Mount::within_limits(const Vec3& direction) const {
    const double pitch = std::clamp(pitch_of(direction), turret_.min_pitch, turret_.max_pitch);
    Vec3 pitched = direction;
    if (flat_ && pitch_excess(direction) > 0) {
        const auto [sin, cos] = sincos(pitch);
        pitched = unit_or(project_on_plane(direction, up_), cross(up_, {0, 0, 1})) * cos + up_ * sin;
    }
    return {std::clamp(yaw_of(pitched), min_yaw_, max_yaw_), pitch};
}

double Mount::yaw_change_to(double yaw) const {
    return limits_yaw() ? yaw - start_angles_.yaw : wrapped(yaw - start_angles_.yaw);
}

// Each pitch limit forbids a cap about a pole. From a direction at pitch p, the great circle that touches a cap at
// pitch l does so after an arc whose cosine is sin p / sin l, and a change of yaw whose cosine is tan p / tan l.
Mount::Detour Mount::way_to(const Vec3& direction) const {
    assert(!has_two_axes_);
    const Detour straight{angle_between(start_, direction)};
    if (flat_) return straight;
    for (const double side : {1.0, -1.0}) {
        const double limit = side > 0 ? turret_.max_pitch : -turret_.min_pitch;
        if (!(limit > 0 && limit < pi / 2)) continue;
        // Before Clang 16, a lambda cannot capture a structured binding.
        const auto of_limit = sincos(limit);
        const double sin_limit = of_limit.sin;
        const double cos_limit = of_limit.cos;
        const double from = std::clamp(side * dot(start_, up_), -sin_limit, sin_limit);
        const double to = std::clamp(side * dot(direction, up_), -sin_limit, sin_limit);
        // There is no detour if the ends lie mostly on the other side, or their great circle never gets to the limit.
        const Vec3 pole = cross(start_, direction);
        if (from + to <= 0 || square(dot(pole, up_)) > square(cos_limit) * dot(pole, pole)) continue;

        const auto yaw_to_limit = [=](double sine) {
            return angle_of_cosine(sine * cos_limit / (sqrt(1 - square(sine)) * sin_limit));
        };
        const double change = yaw_change_to(yaw_of(direction));
        const double sense = change < 0 ? -1 : 1;
        const double yaw_on_limit = abs(change) - yaw_to_limit(from) - yaw_to_limit(to);
        if (yaw_on_limit <= 0) continue;
        const double to_limit = angle_of_cosine(from / sin_limit);
        const double on_limit = yaw_on_limit * cos_limit;
        return {.length = max(to_limit + on_limit + angle_of_cosine(to / sin_limit), straight.length),
                .to_limit = to_limit,
                .on_limit = on_limit,
                .joins = {start_angles_.yaw + sense * yaw_to_limit(from), side * limit},
                .yaw_on_limit = sense * yaw_on_limit};
    }
    return straight;
}

Vec2 Mount::swing_times(const Vec3& direction) const {
    const double tolerance = turret_.turn_tolerance;
    if (!has_two_axes_)
        return {min(time_for(way_to(direction).length - tolerance, turret_.turn_rate), longest_swing_), -infinity};
    const Angles to = within_limits(direction);
    return {time_for(abs(yaw_change_to(to.yaw)) - tolerance, yaw_rate_),
            time_for(abs(to.pitch - start_angles_.pitch) - tolerance, pitch_rate_)};
}

Vec3 Mount::swung_towards(const Vec3& direction, double seconds) const {
    const Angles to = within_limits(direction);
    const Vec3 goal = pitch_excess(direction) > 0 || yaw_excess(direction) > 0 ? direction_of(to) : direction;
    if (longest_swing_ == 0) return goal;
    if (has_two_axes_) {
        return direction_of({start_angles_.yaw + turned(yaw_change_to(to.yaw), yaw_rate_, seconds),
                             start_angles_.pitch + turned(to.pitch - start_angles_.pitch, pitch_rate_, seconds)});
    }
    const double angle = turret_.turn_rate * seconds;
    if (flat_) return direction_of({start_angles_.yaw + turned(yaw_change_to(to.yaw), yaw_rate_, seconds), 0});
    const Detour way = way_to(goal);
    if (way.on_limit == 0) return turn_unit_towards(start_, goal, angle);
    if (angle <= way.to_limit) return turn_unit_towards(start_, direction_of(way.joins), angle);
    const double share = min((angle - way.to_limit) / way.on_limit, 1.0);
    const Vec3 on_limit = direction_of({way.joins.yaw + way.yaw_on_limit * share, way.joins.pitch});
    return turn_unit_towards(on_limit, goal, max(angle - way.to_limit - way.on_limit, 0.0));
}

}  // namespace detail
}  // namespace deadeye
