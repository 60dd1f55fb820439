#pragma once

#include "c_api/arguments.hpp"
#include "math/hasher.hpp"
#include "math/quat.hpp"

namespace deadeye::c {

/// The rotation of a 2D angle, which is about z.
inline Quat flat_rotation(double angle) {
    DEADEYE_MASK_TRAPS(flat_rotation(angle));
    return detail::rotation_by({0, 0, angle});
}

inline double flat_angle(const Quat& rotation) {
    DEADEYE_MASK_TRAPS(flat_angle(rotation));
    return detail::turn_of(rotation).z;
}

/// The hash is written whatever the status.
inline deadeye_status check_self(Simd simd, std::uint64_t* out_hash) {
    const Selfcheck report = selfcheck(simd);
    detail::Hasher hasher;
    for (const ModuleCheck& module : report.modules) hasher.add(module.hash);
    *out_hash = hasher.value();
    return code(report.status);
}

}  // namespace deadeye::c
