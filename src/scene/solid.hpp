#pragma once

#include "deadeye/collider.hpp"
#include "math/quat.hpp"
#include "scene/bounds.hpp"
#include "scene/sweep.hpp"

namespace deadeye::detail {

/// A sphere, capsule, box or plane, centred on the origin and ready for queries.
struct Solid {
    Shape shape = Shape::sphere;
    bool is_rotated = false;  ///< Only a box can be.
    double radius = 0;        ///< Of a sphere or a capsule.
    /// A box's half sizes, in its own axes. In the world's axes, the offset to a capsule's cap, or a plane's unit
    /// normal.
    Vec3 extent{};
    Quat rotation{};  ///< Of a box.

    /// From a collider's or a part's fields. The rotation has length 1.
    static Solid of(Shape shape, double radius, const Vec3& extent, const Quat& rotation);

    /// Half the sizes of the axis-aligned box around it. Not for a plane.
    [[nodiscard]] Vec3 half_size() const;
    /// The radius of the sphere around it. Not for a plane.
    [[nodiscard]] double bounding_radius() const { return norm(extent) + radius; }

    /// These two rotate a vector between the world's axes and a box's own.
    [[nodiscard]] Vec3 to_local(const Vec3& v) const { return is_rotated ? rotated_by_unit(v, inverse(rotation)) : v; }
    [[nodiscard]] Vec3 to_world(const Vec3& v) const { return is_rotated ? rotated_by_unit(v, rotation) : v; }

    struct Nearest {
        double distance;  ///< To the surface; negative inside.
        Vec3 normal;
    };
    [[nodiscard]] Nearest nearest(const Vec3& point) const;

    /// Returns the fraction at which a sweep's whole line first touches it, which may be negative or `never`.
    [[nodiscard]] double entry(const Sweep& sweep) const;
    /// Returns where the whole line last touches it, given that it does at `entry`. For a line into a plane that is
    /// `never`.
    [[nodiscard]] double exit(const Sweep& sweep, double entry) const;
};

}  // namespace deadeye::detail
