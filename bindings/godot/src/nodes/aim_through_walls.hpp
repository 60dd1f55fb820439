#pragma once

// Aiming a shot that can go through walls. The solver counts every wall as blocking, and knows nothing of the speed
// that a wall takes. So the shot is solved as if there were none, and is then tried out by the world's own rules.

#include "nodes/ballistics.hpp"
#include "simulation/stage.hpp"

namespace deadeye::godot {

/// The request's own arc, if that goes through a wall and still arrives. It must hit the entity `target`; or with
/// `no_entity`, get as far as the point that is aimed at. The shot leaves after `delay` seconds.
template <Vector V>
std::optional<BasicClearShot<V>> aim_through_walls(Stage<V>& stage, const Ballistics<V>& found,
                                                   const BasicAimRequest<V>& request, LineOfFire line, EntityId target,
                                                   double delay);

}  // namespace deadeye::godot
