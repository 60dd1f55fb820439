#pragma once

// The public questions, in 3D.

#include "scene/scene_core.hpp"

namespace deadeye::detail {

enum class Wanted : std::uint8_t { first, any, all };

/// Hands a cast's contacts to `take`, in order.
Status find_contacts(const SceneCore& scene, const Cast& cast, Wanted wanted, FunctionRef<void(const Contact&)> take);

/// Whether a wall of the `mask` layers lies between two points. The end may be on one. The start may be on one that the
/// line leaves by its open side.
bool is_hidden(const SceneCore& scene, const Vec3& from, const Vec3& to, double time, std::uint32_t mask);

Status line_of_sight(const SceneCore& scene, const Vec3& from, const Vec3& to, std::optional<double> time,
                     std::uint32_t mask);

}  // namespace deadeye::detail
