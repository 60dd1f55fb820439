#pragma once

// The general solvers are compiled once, in double and 3D. These convert a request to that, and its answer back.

#include "aim/problem.hpp"
#include "aim/route.hpp"

namespace deadeye::detail {

template <Vector To, Vector From>
BasicShot<To> convert_shot(const BasicShot<From>& shot) {
    using T = ScalarOf<To>;
    return {.status = shot.status,
            .time = static_cast<T>(shot.time),
            .point = vec_cast<To>(shot.point),
            .direction = vec_cast<To>(shot.direction),
            .velocity = vec_cast<To>(shot.velocity),
            .muzzle = vec_cast<To>(shot.muzzle),
            .speed = static_cast<T>(shot.speed),
            .fire_time = static_cast<T>(shot.fire_time),
            .miss = static_cast<T>(shot.miss),
            .trials = shot.trials};
}

template <Vector V>
Turret widen(const BasicTurret<V>& t) {
    return {.delay = t.delay,
            .barrel_length = t.barrel_length,
            .barrel_right = t.barrel_right,
            .barrel_up = t.barrel_up,
            .up = widen(t.up),
            .min_pitch = t.min_pitch,
            .max_pitch = t.max_pitch,
            .direction = widen(t.direction),
            .turn_rate = t.turn_rate,
            .turn_tolerance = t.turn_tolerance,
            .forward = widen(t.forward),
            .min_yaw = t.min_yaw,
            .max_yaw = t.max_yaw,
            .yaw_rate = t.yaw_rate,
            .pitch_rate = t.pitch_rate};
}

/// A request in double and 3D. It refers to the original's callbacks and to its own turret, so it stays where it is.
template <Vector V>
class WidenedRequest {
public:
    explicit WidenedRequest(const BasicAimRequest<V>& r)
        : request_{.shooter = widen(r.shooter),
                   .target = {widen(r.target.position), widen(r.target.velocity), widen(r.target.acceleration)},
                   .speed = r.speed,
                   .flight = widen(r.flight),
                   .inherit = r.inherit,
                   .arc = r.arc,
                   .max_time = r.max_time,
                   .goal = r.goal,
                   .tolerance = r.tolerance,
                   .max_trials = r.max_trials} {
        if (const auto* const route = r.target.path.template stored<BasicRoute<V>>()) {
            const RouteWalker<V>& walker = walker_.emplace(*route);
            request_.target.path = [&walker](double time) { return widen(walker(time)); };
        } else if (r.target.path) {
            request_.target.path = [&r](double time) { return widen(r.target.path(time)); };
        }
        if (r.line_of_fire)
            request_.line_of_fire = [&r](const Shot& shot) { return r.line_of_fire(convert_shot<V>(shot)); };
        if (r.turret) {
            turret_.emplace(widen(*r.turret));
            request_.turret = &*turret_;
        }
    }
    WidenedRequest(const WidenedRequest&) = delete;
    WidenedRequest& operator=(const WidenedRequest&) = delete;

    [[nodiscard]] GeneralRequest general() const {
        return {
            .request = request_, .flat = V::dimensions == 2, .single_precision = std::is_same_v<ScalarOf<V>, float>};
    }

private:
    AimRequest request_;
    std::optional<Turret> turret_;
    std::optional<RouteWalker<V>> walker_;
};

/// A request that is in double and 3D already is not copied.
template <>
class WidenedRequest<Vec3> {
public:
    explicit WidenedRequest(const AimRequest& request) : request_(request) {}
    [[nodiscard]] GeneralRequest general() const { return {.request = request_}; }

private:
    const AimRequest& request_;
};

}  // namespace deadeye::detail
