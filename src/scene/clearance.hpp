#pragma once

// How far a sweep is sure to stay clear of the still objects. Both answers err early, and leave planes out.

#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// The fraction at which a sweep first meets the box around a still object, or `never`. It is quick, and rough.
double first_still_box(const SceneCore& scene, const Sweep& sweep);

/// The fraction at which a sweep first comes close to a still object of the `mask` layers, or `never`.
double first_still_surface(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask);

}  // namespace deadeye::detail
