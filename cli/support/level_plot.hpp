#pragma once

#include "cli/support/level.hpp"
#include "cli/support/plot.hpp"

namespace deadeye::cli {

/// Draws a level as it looks along the third axis: faces that are seen edge on as `lines`, and the rest as `areas`.
/// Detail that is too fine to see is merged, so that any level makes a small picture.
void draw_level(const LevelModel& level, const Placement& placement, const Projection& view, Series& areas,
                Series& lines);

}  // namespace deadeye::cli
