#pragma once

// How far a sweep is sure to stay clear of things. Every answer errs early, and is `never` if nothing is near.

#include "scene/query.hpp"

namespace deadeye::detail {

/// The fraction at which a sweep first meets the box around a still object of the `mask` layers. It is quick, and
/// rough.
double first_still_box(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask);

/// The fraction at which a sweep first comes close to such an object.
double first_still_surface(const SceneCore& scene, const Sweep& sweep, std::uint32_t mask);

/// The fraction at which a query first comes close to anything that it does not leave out.
double first_near(const SceneCore& scene, const Query& query);

}  // namespace deadeye::detail
