#pragma once

#include <map>
#include <optional>
#include <vector>

#include "lab/aiming.hpp"

namespace deadeye::lab {

/// A replay's shots. They are aimed by what the trackers know, and flown in a world that holds the true motion.
class Gunnery {
public:
    explicit Gunnery(const ReplayOptions& options);
    Status start(const Recording& recording);

    /// Replaces any earlier life of the same entity.
    void enter(const Life& life);
    void leave(EntityId entity);

    /// Puts an entity where it truly is during a tick.
    void place(EntityId entity, const Tick& tick);
    /// Fires at an entity with each strategy, if a shot at it is due in this tick.
    Status fire_at(EntityId entity, const Tick& tick, const Trackers& trackers);
    /// Flies all shots to the end of the tick, and counts their outcomes.
    Status judge(const Tick& tick);

    [[nodiscard]] const Scene& scene() const { return world_.scene(); }
    [[nodiscard]] const std::vector<StrategyResult>& results() const { return results_; }

private:
    struct Target {
        const Life* life;
        ColliderHandle collider;
        WeaponState gun;  ///< Of the one that fires at it.
    };
    /// One shot with each strategy, from one place.
    struct Volley {
        WeaponEvent trigger;
        const Life* target;
        double now;
        bool is_sampled;  ///< Whether its shots are kept for drawing.
    };
    struct Flight {
        Strategy strategy;
        double meeting;                   ///< When it reaches where it was aimed.
        std::optional<std::size_t> line;  ///< In its strategy's sample.
        bool is_settled = false;
    };

    [[nodiscard]] Collider collider_of(const Life& life, const Vec3& position, const Vec3& velocity) const;
    [[nodiscard]] std::optional<Vec3> watcher_of(const Target& target, double now) const;
    void fire_from(const Vec3& muzzle, Volley volley, const Trackers& trackers);
    void fire(Strategy strategy, const Aimed& aimed, const Volley& volley);
    void settle(const Event& event, ShotLine::Outcome outcome);
    void count_miss(ProjectileHandle shot);

    const ReplayOptions& options_;
    Weapon gun_;
    World world_;
    std::map<EntityId, Target> targets_;
    std::vector<Flight> flights_;                        ///< By the index of the projectile's handle.
    std::multimap<double, ProjectileHandle> deadlines_;  ///< When each shot is given up as a miss.
    std::vector<Event> events_;
    std::size_t triggers_ = 0;
    std::size_t triggers_per_sample_ = 1;
    std::vector<StrategyResult> results_;
};

}  // namespace deadeye::lab
