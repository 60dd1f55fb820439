#pragma once

// Conversions and checks of a Body and a Motion. `widen` gives the 3D double type, and `narrow` goes back.

#include "deadeye/kinematics.hpp"
#include "math/base.hpp"

namespace deadeye::detail {

template <Vector V>
Body widen(const BasicBody<V>& body) {
    return {widen(body.position), widen(body.velocity)};
}

template <Vector V>
Motion widen(const BasicMotion<V>& motion) {
    return {widen(motion.position), widen(motion.velocity), widen(motion.acceleration)};
}

template <Vector V>
BasicBody<V> narrow(const Body& body) {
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

/// Dead reckoning: the motion `time` seconds later, at constant acceleration.
inline Motion after(const Motion& motion, double time) {
    return {motion.position + (motion.velocity + motion.acceleration * (time / 2)) * time,
            motion.velocity + motion.acceleration * time, motion.acceleration};
}

}  // namespace deadeye::detail
