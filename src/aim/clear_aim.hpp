#pragma once

#include "aim/flight_sweep.hpp"
#include "aim/widened.hpp"

namespace deadeye::detail {

Status check(const SceneCore& scene, const LineOfFire& line, bool is_flat);

/// For a checked request and line of fire. The collider `passed` does not block the shot.
ClearShot aim_clear_in(const SceneCore& scene, const GeneralRequest& general, const LineOfFire& line,
                       ColliderHandle passed);

/// The public functions, in double and 3D.
ClearShot aim_clear_in_general(const SceneCore& scene, const GeneralRequest& general, const LineOfFire& line);
SplashShot aim_splash_in_general(const SceneCore& scene, const GeneralRequest& general, const SplashAim& splash);

template <Vector V>
BasicClearShot<V> narrow(const ClearShot& shot) {
    const Contact& c = shot.blocker;
    const BasicContact<V> blocker{.entry = c.entry,
                                  .exit = c.exit,
                                  .point = vec_cast<V>(c.point),
                                  .normal = vec_cast<V>(c.normal),
                                  .collider = c.collider,
                                  .id = c.id,
                                  .part = c.part,
                                  .material = c.material,
                                  .wall = c.wall,
                                  .started_inside = c.started_inside};
    return {convert_shot<V>(shot), blocker, shot.part};
}

}  // namespace deadeye::detail
