// The host's level is a callback, which has no index here and may be costly to enter, as from C# or a script. So each
// flight is cut into rays, and the rays of a whole run go to the host together.

#include "world/level_broad_phase.hpp"

#include "world/chord.hpp"
#include "world/flight_step.hpp"

namespace deadeye::detail {
namespace {

/// Rays on their way to the host's level, each with the projectile that it is for.
class RayBatch {
public:
    explicit RayBatch(const WorldCore& world) : world_(world) {}

    void add(std::uint32_t index, const LevelRay& ray) {
        if (count_ == rays_.size()) flush();
        rays_[count_] = ray;
        indexes_[count_] = index;
        ++count_;
    }

    void flush() {
        if (count_ > 0) world_.settings.level(std::span(rays_).first(count_));
        for (std::size_t i = 0; i < count_; ++i) {
            if (rays_[i].fraction < 1) world_.projectiles.header[indexes_[i]].action = TickAction::solve;
        }
        count_ = 0;
    }

private:
    const WorldCore& world_;
    std::size_t count_ = 0;
    std::array<LevelRay, run_size> rays_;
    std::array<std::uint32_t, run_size> indexes_;
};

/// Adds the rays of one projectile's flight. Returns false if the flight leaves the range of the world.
bool add_flight(const WorldCore& world, std::uint32_t index, double end, RayBatch& batch) {
    ProjectileState state = world.projectiles.get(index);
    const ProjectileType& type = world.types[state.header.type].type;
    double time = state.header.phase == ProjectilePhase::waiting ? state.launched : world.now();
    end = min(end, state.expiry + time_slack);
    while (time < end) {
        const FlightStep step = take_step(world, state, time, end);
        if (check_in_range(step.to) != Status::ok) return false;
        // The level stands still, so when a projectile gets somewhere does not matter to it.
        const std::uint32_t count = step.chord_count(step.max_lateral_acceleration());
        Vec3 from = step.from.position;
        for (std::uint32_t i = 1; i <= count; ++i) {
            const Vec3 to = step.at(step.time_after(i, count)).position;
            if (to != from) batch.add(index, ray_along({.from = from, .to = to}, type, state.contacts.mask));
            from = to;
        }
        time = step.stop;
    }
    return true;
}

}  // namespace

void run_level_broad_phase(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end) {
    assert(world.settings.level && last <= world.projectiles.count);
    RayBatch batch(world);
    for (std::uint32_t i = first; i < last; ++i) {
        ProjectileHeader& header = world.projectiles.header[i];
        if (!header.is_airborne()) continue;
        if (header.action == TickAction::solve) header.action = TickAction::solve_clear_of_level;
        if (!add_flight(world, i, end, batch)) header.action = TickAction::solve;
    }
    batch.flush();
}

}  // namespace deadeye::detail
