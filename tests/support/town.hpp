#pragma once

// A walled town of blocks as one mesh, and shots flown through it by the world's own ticks.

#include <vector>

#include "deadeye/world.hpp"
#include "support/meshes.hpp"

namespace deadeye::testing {

/// It is 40 wide and 12 high, with its floor at 0.
inline World town_world(Random& random, const ProjectileType& type) {
    Triangles town;
    town.add_box({-20, -20, 0}, {20, 20, 12});
    town.turn_inside_out();
    for (int i = 0; i < 14; ++i) {
        const Vec3 corner{random.between(-18, 14), random.between(-18, 14), -1};
        town.add_box(corner, corner + Vec3{random.between(0.5, 6), random.between(0.5, 6), random.between(2, 9)});
    }
    World world = *World::create({.types = {&type, 1}, .max_projectiles = 4, .max_colliders = 8, .max_parts = 32});
    world.add_mesh(town.mesh());
    return world;
}

/// A place at a player's height with room around it.
inline Vec3 open_place(Random& random, const World& world) {
    for (;;) {
        const Vec3 place{random.between(-18, 18), random.between(-18, 18), random.between(0.6, 1.8)};
        if (!world.scene().cast_any({place + Vec3{0, 0, 9}, place, 0.5})) return place;
    }
}

template <Vector V>
struct Played {
    std::vector<BasicEvent<V>> events;
    V position;  ///< At the end, or where it was last seen.
};

/// Spawns a projectile, runs the world for some seconds, and takes the projectile away again.
template <Vector V>
Played<V> play(BasicWorld<V>& world, const BasicShot<V>& shot, double seconds, double tick_rate = 60) {
    const double start = world.time();
    const ProjectileHandle handle = *world.spawn({shot.muzzle, shot.velocity});
    Played<V> played;
    std::array<BasicEvent<V>, 64> room;
    for (int tick = 1; (tick - 1) / tick_rate < seconds; ++tick) {
        for (const BasicEvent<V>& event : world.advance(start + std::min(tick / tick_rate, seconds), room)) {
            played.events.push_back(event);
            played.events.back().time -= start;
            played.position = event.point;
        }
        if (const Result<BasicBody<V>> body = world.body(handle)) played.position = body->position;
    }
    world.remove(handle);
    return played;
}

}  // namespace deadeye::testing
