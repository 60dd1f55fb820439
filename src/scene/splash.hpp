#pragma once

#include "scene/scene_core.hpp"

namespace deadeye::detail {

/// Hands a blast's victims to `take`, in no particular order.
Status find_victims(const SceneCore& scene, const Splash& splash, FunctionRef<void(const Victim&)> take);

}  // namespace deadeye::detail
