#pragma once

// How far a sweep is sure to stay clear of things. Every answer errs early, and is `never` if nothing is near.

#include "scene/query.hpp"

namespace deadeye::detail {

/// How closely a mesh is looked at.
enum class MeshDetail : std::uint8_t { boxes, faces };

/// The fraction at which a sweep first comes close to a still object of the `mask` layers.
double first_still(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask, MeshDetail detail);

/// The fraction at which a query first comes close to anything that it does not leave out.
double first_near(const SceneCore& scene, const Query& query);

}  // namespace deadeye::detail
