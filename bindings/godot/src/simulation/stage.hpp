#pragma once

#include "simulation/drawing.hpp"
#include "simulation/gun_holders.hpp"
#include "simulation/reporter.hpp"

namespace deadeye::godot {

/// All that a world node has while it is in the tree.
template <Vector V>
struct Stage {
    Stage(const Object& world_node, const typename Simulation<V>::Options& options, const LevelOptions& level_options)
        : simulation(options),
          catalog(simulation),
          level(world_node, level_options, simulation, catalog),
          reporter(world_node, simulation.world(), catalog, level),
          drawing(world_node, simulation.world(), catalog) {}

    [[nodiscard]] BasicWorld<V>& world() { return simulation.world(); }

    /// The moment so many seconds ago, or as near to it as the history goes.
    [[nodiscard]] double time_ago(double seconds) const {
        const BasicScene<V>& scene = simulation.world().scene();
        return std::max(scene.time() - seconds, scene.earliest_time());
    }

    /// The events last until the next query.
    Written<BasicEvent<V>> hitscan(const BasicProjectile<V>& shot, double range) {
        return written_into(event_room, [&](auto room) { return world().hitscan(shot, range, room); });
    }

    Simulation<V> simulation;
    Catalog<V> catalog;
    SceneLevel<V> level;
    Reporter<V> reporter;
    Drawing<V> drawing;
    GunHolders gun_holders;
    /// For the events of any one query.
    std::vector<BasicEvent<V>> event_room = std::vector<BasicEvent<V>>(64);
};

}  // namespace deadeye::godot
