#include "world/level_screening.hpp"

#include "world/chord.hpp"
#include "world/stride.hpp"

namespace deadeye::detail {
namespace {

/// Rays on their way to the host's level, each with the projectile that it is for.
class RayBatch {
public:
    explicit RayBatch(const WorldCore& world) : world_(world) {}

    void add(std::uint32_t place, const LevelRay& ray) {
        if (count_ == rays_.size()) flush();
        rays_[count_] = ray;
        places_[count_] = place;
        ++count_;
    }

    void flush() {
        if (count_ > 0) world_.settings.level(std::span(rays_).first(count_));
        for (std::size_t i = 0; i < count_; ++i) {
            if (rays_[i].fraction < 1) world_.projectiles.stage[places_[i]].fate = Fate::walks;
        }
        count_ = 0;
    }

private:
    const WorldCore& world_;
    std::size_t count_ = 0;
    std::array<LevelRay, run_size> rays_;
    std::array<std::uint32_t, run_size> places_;
};

/// False if the flight leaves the range of the world.
bool add_flight(const WorldCore& world, std::uint32_t place, double end, RayBatch& batch) {
    ProjectileState state = world.projectiles.get(place);
    const ProjectileType& type = world.types[state.stage.type].type;
    double time = state.stage.phase == ProjectilePhase::waiting ? state.launched : world.now();
    for (end = min(end, state.expiry + time_slack); time < end;) {
        const Stride stride = take_stride(world, state, time, end);
        if (check_in_range(stride.to) != Status::ok) return false;
        // The level stands still, so when a projectile gets somewhere does not matter to it.
        const std::uint32_t count = stride.chord_count(stride.bend_across());
        Vec3 from = stride.from.position;
        for (std::uint32_t i = 1; i <= count; ++i) {
            const Vec3 to = stride.at(stride.time_after(i, count)).position;
            if (to != from) batch.add(place, ray_along({.from = from, .to = to}, type, state.progress.mask));
            from = to;
        }
        time = stride.stop;
    }
    return true;
}

}  // namespace

void screen_against_level(const WorldCore& world, std::uint32_t first, std::uint32_t last, double end) {
    RayBatch batch(world);
    for (std::uint32_t i = first; i < last; ++i) {
        Stage& stage = world.projectiles.stage[i];
        if (!stage.is_airborne()) continue;
        if (stage.fate == Fate::walks) stage.fate = Fate::walks_clear_of_level;
        if (!add_flight(world, i, end, batch)) stage.fate = Fate::walks;
    }
    batch.flush();
}

}  // namespace deadeye::detail
