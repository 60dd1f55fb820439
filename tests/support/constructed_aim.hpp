#pragma once

// Aiming requests of every kind that can be met by construction: a shot is flown, and all else is made to suit it.

#include <functional>

#include "deadeye/aim.hpp"
#include "support/plain_flight.hpp"
#include "support/random_flight.hpp"

namespace deadeye::testing {

/// A turret's own geometry, written from its description.
struct PlainTurret {
    const Turret& turret;

    [[nodiscard]] Vec3 muzzle(const Vec3& d) const {
        const Vec3 right = cross(d, turret.up) / plain_length(cross(d, turret.up));
        return d * turret.barrel_length + right * turret.barrel_right + cross(right, d) * turret.barrel_up;
    }
    [[nodiscard]] double pitch(const Vec3& d) const {
        return std::atan2(dot(d, turret.up), plain_length(cross(d, turret.up)));
    }
    [[nodiscard]] double yaw(const Vec3& d) const {
        const double angle = std::atan2(dot(d, cross(turret.up, turret.forward)), dot(d, turret.forward));
        const double middle = std::isfinite(turret.min_yaw) ? (turret.min_yaw + turret.max_yaw) / 2 : 0;
        return middle + std::remainder(angle - middle, 2 * pi);
    }
    [[nodiscard]] Vec3 direction(double yaw, double pitch) const {
        return (turret.forward * std::cos(yaw) + cross(turret.up, turret.forward) * std::sin(yaw)) * std::cos(pitch) +
               turret.up * std::sin(pitch);
    }
    /// For one that turns by the shortest way, it leaves out any detour round a pitch limit.
    [[nodiscard]] double swing_time(const Vec3& d) const {
        if (!turret.yaw_rate)
            return std::atan2(plain_length(cross(d, turret.direction)), dot(d, turret.direction)) / turret.turn_rate;
        const double change = yaw(d) - yaw(turret.direction);
        return std::max(
            std::abs(std::isfinite(turret.min_yaw) ? change : std::remainder(change, 2 * pi)) / *turret.yaw_rate,
            std::abs(pitch(d) - pitch(turret.direction)) / *turret.pitch_rate);
    }
};

/// Any mix of flight, goal, turret and target, with flights of 0.05 to 10 s.
class ConstructedAim {
public:
    explicit ConstructedAim(std::uint64_t seed) : random_(seed) {
        choose_flight();
        const Vec3 gravity = request.flight.gravity;
        up_ = gravity == Vec3{} ? Vec3{0, 0, 1} : gravity / -plain_length(gravity);
        request.shooter = {random_.in_box(10), random_.chance(0.5) ? random_.in_box(10) : Vec3{}};
        request.inherit = random_.chance(0.7) ? 1 : 0.5;
        request.arc = random_.chance(0.3) ? Arc::high : Arc::low;
        // In next to no gravity, a parabola comes down after centuries.
        if (request.arc == Arc::high) request.max_time = default_horizon;
        known.direction = random_.direction();
        known.speed = request.flight.thrust > 0 ? random_.log_between(15, 100) : random_.log_between(5, 400);
        known.time = random_.log_between(0.05, 10);
        goal_kind_ = static_cast<GoalKind>(random_.below(6));
        if (goal_kind_ == GoalKind::apex_height) make_it_a_lob();
        choose_turret();
        known.muzzle = request.shooter.position + request.shooter.velocity * (known.fire_time + turret.delay) +
                       PlainTurret{turret}.muzzle(known.direction);
        known.velocity = known.direction * known.speed + request.shooter.velocity * request.inherit;
        known.point = plain_flight(request.flight, {known.muzzle, known.velocity}, known.time).position;
        choose_target();
        choose_goal();
    }
    ConstructedAim(const ConstructedAim&) = delete;
    ConstructedAim& operator=(const ConstructedAim&) = delete;

    /// Takes speed away, so that it may well be out of reach.
    void weaken() { request.speed = known.speed * random_.between(0.1, 0.9); }

    [[nodiscard]] Vec3 target_at(double time) const {
        const Target& target = request.target;
        return target.path ? target.path(time)
                           : target.position + (target.velocity + target.acceleration * (time / 2)) * time;
    }

    /// The top of a shot above its pivot, if that is on its way.
    [[nodiscard]] std::optional<double> apex_of(const Shot& shot) const {
        const Vec3 muzzle = PlainTurret{turret}.muzzle(shot.direction);
        const Flown flown = plain_flight(request.flight, {muzzle, shot.velocity}, shot.time);
        const bool is_on_the_way = flown.top > std::max(dot(muzzle, up_), dot(flown.position, up_));
        // An updraught can lift a shot that began by falling, and that is no apex.
        const bool rises = dot(plain_flight(request.flight, {{}, shot.velocity}, 1e-3).position, up_) > 0;
        return is_on_the_way && rises ? std::optional(flown.top) : std::nullopt;
    }
    [[nodiscard]] double angle_of(const Shot& shot) const {
        return std::atan2(dot(shot.direction, up_), plain_length(cross(shot.direction, up_)));
    }
    [[nodiscard]] double level_speed_of(const Shot& shot) const {
        return shot.speed * plain_length(cross(shot.direction, up_));
    }

    AimRequest request;
    Turret turret;
    Shot known;

private:
    void choose_flight() {
        Flight& flight = request.flight = random_flight(random_);
        if (!random_.chance(0.15)) return;
        // A rocket, which outruns its own weight.
        flight.thrust = random_.between(1.5, 8) * std::max(plain_length(flight.gravity), 5.0);
        if (random_.chance(0.5)) flight.max_speed = random_.between(120, 300);
    }

    /// Few shots have their apex on their way, unless they are slow and rise.
    void make_it_a_lob() {
        const double rise = dot(known.direction, up_), pull = plain_length(request.flight.gravity);
        known.direction += up_ * (std::abs(rise) - rise);
        known.speed = request.flight.thrust > 0 ? random_.between(15, 30) : random_.log_between(5, 60);
        known.time = std::clamp(known.speed * std::abs(rise) / pull * random_.between(1, 3), 0.05, 10.0);
    }

    void choose_turret() {
        turret.up = up_;
        const Vec3 across = cross(up_, random_.direction());
        turret.forward = across / plain_length(across);
        const int kind = random_.below(5);
        if (kind == 0) return;
        request.turret = &turret;
        turret.delay = random_.chance(0.5) ? random_.between(0, 1) : 0;
        turret.barrel_length = random_.between(0, 2);
        if (kind == 2 || random_.chance(0.3)) {
            turret.barrel_right = random_.between(-0.5, 0.5);
            turret.barrel_up = random_.between(-0.5, 0.5);
        }
        const PlainTurret plain{turret};
        const double yaw = plain.yaw(known.direction), pitch = plain.pitch(known.direction);
        // The shortest way round a pitch limit has a test of its own.
        if (kind != 3 && random_.chance(0.5)) {
            turret.min_pitch = pitch - random_.between(0, 1);
            turret.max_pitch = pitch + random_.between(0, 1);
            turret.min_yaw = yaw - random_.between(0, pi);
            turret.max_yaw = yaw + random_.between(0, pi);
        }
        if (kind < 3) return;

        const bool is_limited = std::isfinite(turret.min_yaw);
        const double lowest = std::max(turret.min_pitch, -pi / 2), highest = std::min(turret.max_pitch, pi / 2);
        const double start_yaw =
            is_limited ? random_.between(turret.min_yaw, turret.max_yaw) : random_.between(-pi, pi);
        const double start_pitch = random_.between(lowest, highest);
        turret.direction = plain.direction(start_yaw, start_pitch);
        double longest = 0;
        if (kind == 3) {
            turret.turn_rate = random_.log_between(0.5, 8);
            longest = pi / turret.turn_rate;
        } else {
            turret.yaw_rate = random_.log_between(0.5, 8);
            turret.pitch_rate = random_.log_between(0.5, 8);
            longest = std::max(
                (is_limited ? std::max(turret.max_yaw - start_yaw, start_yaw - turret.min_yaw) : pi) / *turret.yaw_rate,
                std::max(highest - start_pitch, start_pitch - lowest) / *turret.pitch_rate);
        }
        const double swing = plain.swing_time(known.direction);
        known.fire_time = random_.chance(0.5) ? swing : random_.between(swing, longest);
    }

    void choose_target() {
        const double when = known.fire_time + turret.delay + known.time;
        const Vec3 arrival = known.point,
                   velocity = random_.chance(0.1) ? Vec3{} : random_.in_box(random_.chance(0.1) ? 60 : 12);
        const Vec3 acceleration = random_.chance(0.3) ? random_.in_box(8) : Vec3{};
        request.target = {arrival - (velocity + acceleration * (when / 2)) * when, velocity, acceleration};
        if (!random_.chance(0.2)) return;
        path_ = [=, sway = random_.in_box(4)](double t) {
            return arrival + velocity * (t - when) + sway * std::sin(t - when);
        };
        request.target = {.path = std::cref(path_)};
    }

    void choose_goal() {
        request.speed = known.speed;
        const GoalKind kind = goal_kind_;
        if (request.flight.gravity == Vec3{} && kind != GoalKind::flight_time && kind != GoalKind::least_speed) return;
        const double apex = kind == GoalKind::apex_height ? apex_of(known).value_or(-1) : 0;
        if (kind == GoalKind::fixed_speed || apex < 0) return;
        request.speed = random_.chance(0.3) ? 0 : known.speed * random_.between(1.001, 2);
        const std::array values{0.0, known.time, apex, angle_of(known), level_speed_of(known), 0.0};
        request.goal = {kind, values[static_cast<std::size_t>(kind)]};
    }

    Random random_;
    Vec3 up_;
    GoalKind goal_kind_ = GoalKind::fixed_speed;
    std::function<Vec3(double)> path_;
};

}  // namespace deadeye::testing
