#pragma once

// How far a sweep is sure to stay clear of the still objects. Both answers err early.

#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// The fraction at which a sweep first meets the box around a still object of the `mask` layers, or `never`. It is
/// quick, and rough.
double first_still_box(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask);

/// The fraction at which a sweep first comes close to such an object, or `never`.
double first_still_surface(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask);

}  // namespace deadeye::detail
