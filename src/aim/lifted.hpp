#pragma once

#include "aim/problem.hpp"

namespace deadeye::detail {

template <Vector To, Vector From>
BasicShot<To> convert_shot(const BasicShot<From>& shot) {
    using T = ScalarOf<To>;
    return {shot.status,
            static_cast<T>(shot.time),
            vec_cast<To>(shot.point),
            vec_cast<To>(shot.direction),
            vec_cast<To>(shot.velocity),
            vec_cast<To>(shot.muzzle),
            static_cast<T>(shot.speed),
            static_cast<T>(shot.fire_time),
            static_cast<T>(shot.miss)};
}

/// A request in double and 3D. It refers to the original's callbacks and to its own turret, so it stays where it is.
template <Vector V>
class LiftedRequest {
public:
    explicit LiftedRequest(const BasicAimRequest<V>& r)
        : request_{lift(r.shooter), {lift(r.target.position), lift(r.target.velocity), lift(r.target.acceleration)},
                   r.speed,         lift(r.flight),
                   r.inherit,       r.arc,
                   r.max_time,      r.goal,
                   nullptr,         {},
                   r.tolerance} {
        if (r.target.path) request_.target.path = [&r](double time) { return lift(r.target.path(time)); };
        if (r.line_of_fire)
            request_.line_of_fire = [&r](const Shot& shot) { return r.line_of_fire(convert_shot<V>(shot)); };
        if (const BasicTurret<V>* t = r.turret) {
            turret_ = {t->delay,     t->barrel_length, t->barrel_right,    t->barrel_up, lift(t->up),
                       t->min_pitch, t->max_pitch,     lift(t->direction), t->turn_rate, t->turn_tolerance};
            request_.turret = &turret_;
        }
    }
    LiftedRequest(const LiftedRequest&) = delete;
    LiftedRequest& operator=(const LiftedRequest&) = delete;

    [[nodiscard]] GeneralRequest general() const {
        return {request_, V::dimensions == 2, std::is_same_v<ScalarOf<V>, float>};
    }

private:
    AimRequest request_;
    Turret turret_;
};

/// Already so.
template <>
class LiftedRequest<Vec3> {
public:
    explicit LiftedRequest(const AimRequest& request) : request_(request) {}
    [[nodiscard]] GeneralRequest general() const { return {request_, false, false}; }

private:
    const AimRequest& request_;
};

}  // namespace deadeye::detail
