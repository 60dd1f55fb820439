#pragma once

// Measures what a penetrating shot goes through in one wall.

#include "math/roots.hpp"
#include "scene/query.hpp"

namespace deadeye::detail {

/// A run of one material, along the line that a shot's centre takes through a wall.
struct Slab {
    struct Side {
        double distance;     ///< Along the line.
        Vec3 normal;         ///< Out of the slab.
        std::uint32_t part;  ///< The face, if the wall is a mesh.
    };
    Side in, out;
    MaterialId material;

    [[nodiscard]] double thickness() const { return out.distance - in.distance; }
};

/// The way through one wall.
struct WallCrossing {
    /// There is at least one if there is a way through. If there are more than fit, the last goes on to the far side.
    FixedVector<Slab, 8> slabs;
    double clear;  ///< The distance at which the whole shot is out. Behind a plane it is infinite.
};

/// The way through a wall that is touched at the distance `reached`, along a line whose move has length 1.
WallCrossing crossing_of(const SceneCore& scene, double time, const Sweep& line, const Touch& touch, double reached);

}  // namespace deadeye::detail
