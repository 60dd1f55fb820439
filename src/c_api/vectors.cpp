#include "c_api/mirror.hpp"

namespace deadeye::c {

extern "C" {

DEADEYE_API deadeye_status deadeye_normalized(const deadeye_vec3* vector, deadeye_vec3* out_unit) {
    DEADEYE_NEED(vector, out_unit);
    put(out_unit, normalized(in(vector)));
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_turn_towards(const deadeye_vec3* from, const deadeye_vec3* to, double max_angle,
                                                deadeye_vec3* out_direction) {
    DEADEYE_NEED(from, to, out_direction);
    put(out_direction, turn_towards(in(from), in(to), max_angle));
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_rotated(const deadeye_vec3* vector, const deadeye_quat* rotation,
                                           deadeye_vec3* out_turned) {
    DEADEYE_NEED(vector, rotation, out_turned);
    put(out_turned, rotated(in(vector), in(rotation)));
    return DEADEYE_STATUS_OK;
}

}  // extern "C"
}  // namespace deadeye::c
