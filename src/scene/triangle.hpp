#pragma once

#include "scene/bounds.hpp"
#include "scene/sweep.hpp"

namespace deadeye::detail {

/// One face of a mesh. Its longest edge is from a to b.
struct Triangle {
    Vec3 a, b, c;

    /// The same corners in the same winding, named so that the first edge is the longest.
    static Triangle of(const Vec3& first, const Vec3& second, const Vec3& third);

    /// False if it is so thin that rounding could have made it from a line.
    [[nodiscard]] bool has_area() const;
    /// No coordinate of it is larger.
    [[nodiscard]] DEADEYE_INLINE double magnitude() const {
        return max_norm(max_per_axis(max_per_axis(abs_per_axis(a), abs_per_axis(b)), abs_per_axis(c)));
    }

    /// Points out of its front, at no particular length.
    [[nodiscard]] DEADEYE_INLINE Vec3 outwards() const {
        const Vec3 edge = b - a;
        const Vec3 rough = cross(edge, c - a);
        // A sliver's cross product is mostly rounding. Squaring it up to the long edge keeps the corners in the plane.
        return rough * dot(edge, edge) - edge * dot(rough, edge);
    }

    /// Whether a point is straight in front of it or behind it. Here and below, `normal` is its own, of length 1.
    [[nodiscard]] bool is_under(const Vec3& point, const Vec3& normal) const;
    /// Returns the vector from its nearest point to `point`.
    [[nodiscard]] Vec3 offset_to(const Vec3& point, const Vec3& normal) const;

    struct Entry {
        double fraction;
        bool is_on_rim;  ///< On an edge or a corner, and not on the flat.
    };
    /// Where a sphere first touches it, on the whole of its line. The fraction may be negative, or `never`.
    [[nodiscard]] Entry entry(const Sweep& sweep, const Vec3& normal) const;
};

}  // namespace deadeye::detail
