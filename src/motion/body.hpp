#pragma once

#include "deadeye/kinematics.hpp"
#include "math/base.hpp"

namespace deadeye::detail {

template <Vector V>
Body lift(const BasicBody<V>& body) {
    return {lift(body.position), lift(body.velocity)};
}

template <Vector V>
Motion lift(const BasicMotion<V>& motion) {
    return {lift(motion.position), lift(motion.velocity), lift(motion.acceleration)};
}

template <Vector V>
BasicBody<V> lower(const Body& body) {
    return {vec_cast<V>(body.position), vec_cast<V>(body.velocity)};
}

inline Status check(const Body& body) {
    DEADEYE_TRY(require(is_finite(body.position), Status::bad_position));
    return require(is_finite(body.velocity), Status::bad_velocity);
}

inline Status check(const Motion& motion) {
    DEADEYE_TRY(check(Body{motion.position, motion.velocity}));
    return require(is_finite(motion.acceleration), Status::bad_acceleration);
}

/// Dead reckoning.
inline Motion after(const Motion& motion, double time) {
    return {motion.position + (motion.velocity + motion.acceleration * (time / 2)) * time,
            motion.velocity + motion.acceleration * time, motion.acceleration};
}

}  // namespace deadeye::detail
