#pragma once

#include <optional>

#include "deadeye/collider.hpp"
#include "math/quat.hpp"

namespace deadeye::detail {

/// A collider's shape, centred on the origin and ready for queries.
struct Solid {
    Shape shape;
    bool is_turned;
    double radius;
    Vec3 extent;    ///< In the world's frame, but for a box. A plane's has length 1.
    Quat rotation;  ///< Of a box.
    Vec3 reach;     ///< Half the sizes of the axis-aligned box around it. Not for a plane.
    double bound;   ///< The radius of the sphere around it. Not for a plane.

    static Solid of(const Collider& collider, const Quat& rotation);

    struct Nearest {
        double distance;  ///< To the surface; negative inside.
        Vec3 normal;
    };
    [[nodiscard]] Nearest nearest(const Vec3& point) const;

    /// How far along the whole line `from + f * move` a sphere of radius `padding` first touches it. May be negative.
    [[nodiscard]] std::optional<double> entry(const Vec3& from, const Vec3& move, double padding) const;
};

}  // namespace deadeye::detail
