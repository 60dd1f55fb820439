#pragma once

// Conservative sweeps, which say how far a path is sure to stay clear of things. They skip the work of finding an exact
// contact, so an answer may be too early but never too late. It is `never` if nothing is near.

#include "scene/query.hpp"

namespace deadeye::detail {

/// Whether a mesh is tested by its faces, or only by the boxes around them, which is quicker and less tight.
enum class MeshDetail : std::uint8_t { boxes, faces };

/// The fraction at which a sweep first comes close to a still object of the `mask` layers.
double first_still(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask, MeshDetail detail);

/// The fraction at which a query first comes close to anything that it does not leave out.
double first_near(const SceneCore& scene, const Query& query);

}  // namespace deadeye::detail
