#include "c_api/mirror.hpp"
#include "math/hasher.hpp"

namespace deadeye::c {

static_assert(DEADEYE_STATUS_DOES_NOT_FIT == static_cast<int>(Status::does_not_fit),
              "the two lists of statuses differ");

extern "C" {

#define DEADEYE_DEFAULT(name)                                              \
    DEADEYE_API void deadeye_##name##_default(deadeye_##name* out_value) { \
        if (out_value) put(out_value, TwinOf<deadeye_##name>::Type{});     \
    }
DEADEYE_DEFAULT(flight)
DEADEYE_DEFAULT(pellet)
DEADEYE_DEFAULT(spread_batch)
DEADEYE_DEFAULT(turret)
DEADEYE_DEFAULT(aim_batch)
DEADEYE_DEFAULT(range_request)
DEADEYE_DEFAULT(state)
DEADEYE_DEFAULT(trajectory_options)
DEADEYE_DEFAULT(tracker_options)
DEADEYE_DEFAULT(history_options)
DEADEYE_DEFAULT(send_filter)
DEADEYE_DEFAULT(weapon_definition)
DEADEYE_DEFAULT(weapon_tick)
DEADEYE_DEFAULT(weapon_event)
DEADEYE_DEFAULT(projectile)
DEADEYE_DEFAULT(collider)
DEADEYE_DEFAULT(projectile_type)
DEADEYE_DEFAULT(world_options)
DEADEYE_DEFAULT(protocol_options)
DEADEYE_DEFAULT(shot_message)
#undef DEADEYE_DEFAULT

DEADEYE_API void deadeye_aim_request_default(deadeye_aim_request* out_value) {
    if (!out_value) return;
    put(out_value, AimRequest{});
    deadeye_turret_default(&out_value->turret);
}

DEADEYE_API const char* deadeye_version(void) { return version(); }
DEADEYE_API uint32_t deadeye_simulation_version(void) { return simulation_version; }
DEADEYE_API const char* deadeye_status_name(deadeye_status status) { return to_string(static_cast<Status>(status)); }
DEADEYE_API const char* deadeye_status_description(deadeye_status status) {
    return describe(static_cast<Status>(status));
}
DEADEYE_API deadeye_simd deadeye_best_simd(void) { return static_cast<deadeye_simd>(best_simd()); }

DEADEYE_API deadeye_status deadeye_selfcheck(deadeye_simd simd, uint64_t* out_hash) {
    DEADEYE_NEED(out_hash);
    const Selfcheck report = selfcheck(static_cast<Simd>(simd));
    detail::Hasher hasher;
    for (const ModuleCheck& module : report.modules) hasher.add(module.hash);
    *out_hash = hasher.value();
    return code(report.status);
}

}  // extern "C"
}  // namespace deadeye::c
