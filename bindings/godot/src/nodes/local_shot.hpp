#pragma once

// Shots that no network carries.

#include "nodes/ballistics.hpp"
#include "nodes/world_node.hpp"

namespace deadeye::godot {

/// The core's handle for a node that is to be homed on. With a warning about `asker`, none if it cannot be hit.
template <Vector V>
ColliderHandle homing_handle(const Object& asker, const SceneLevel<V>& level, const Object& target) {
    if (target.was_freed()) warn_once(asker, "its homing target was freed, so its shots fly straight on.");
    if (!target) return {};
    const TrackedBody<V>* const body = level.body_for(target);
    const std::optional<Mark<V>> mark = body != nullptr ? body->mark() : std::nullopt;
    if (!mark)
        warn_once(asker, "it cannot home on " + name_in_messages(target) + ", which has no shape that shots can meet.");
    return mark ? mark->collider : ColliderHandle{};
}

/// What a gun adds to its weapon's shot. Any of the nodes may be none, but for the gun.
struct LocalShot {
    Origin origin{};
    Object eye{};
    Object homing_target{};
    double rewind = 0;  ///< Seconds.
};

/// Launches or judges each pellet of a shot, and reports what came of it.
template <Vector V>
void fire_locally(WorldNode<V>& world, const Ballistics<V>& found, BasicWeaponEvent<V> shot, const LocalShot& local);

}  // namespace deadeye::godot
