#pragma once

// What the scene accepts, from a caller or from saved bytes.

#include "deadeye/rig.hpp"
#include "math/quat.hpp"
#include "scene/limits.hpp"

namespace deadeye::detail {

inline Status validate_shape(Shape shape, double radius, const Vec3& extent, const Quat& rotation) {
    DEADEYE_TRY(require(within(radius, 0, largest_size), Status::bad_radius));
    DEADEYE_TRY(require(is_in_range(extent) && (shape != Shape::plane || extent != Vec3{}), Status::bad_shape));
    return require(is_rotation(rotation), Status::bad_orientation);
}

inline Status validate_collider(const Collider& collider) {
    DEADEYE_TRY(require(is_up_to(collider.shape, Shape::plane), Status::bad_shape));
    DEADEYE_TRY(check_in_range({collider.position, collider.velocity}));
    return validate_shape(collider.shape, collider.radius, collider.extent, collider.rotation);
}

inline Status validate_part(const Part& part) {
    DEADEYE_TRY(require(is_up_to(part.shape, Shape::box), Status::bad_shape));
    DEADEYE_TRY(require(is_in_range(part.position), Status::bad_position));
    return validate_shape(part.shape, part.radius, part.extent, part.rotation);
}

inline Status validate_transform(const Transform& transform) {
    DEADEYE_TRY(require(is_in_range(transform.position), Status::bad_position));
    return require(is_rotation(transform.rotation), Status::bad_orientation);
}

}  // namespace deadeye::detail
