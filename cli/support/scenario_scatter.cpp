#include "cli/support/scenario_scatter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/support/scenario_projectile.hpp"
#include "cli/support/scenario_scene.hpp"
#include "lab/link.hpp"

namespace deadeye::cli {
namespace {

/// Seeded positions in a box, and velocities in any direction that the box has depth for.
class Scatter {
public:
    Scatter(Keys& keys, std::uint64_t room)
        : count(keys.whole("count", room).value_or(0)),
          dice_(keys.whole("seed", INT64_MAX).value_or(room)),
          speeds_(keys.numbers("speed", 2, 2)) {
        keys.read("min", min_);
        keys.read("max", max_);
        keys.read("level", level_);
        keys.read("round", round_);
        speeds_.resize(2);
    }

    Body next() {
        const Vec3 place = round_ ? in_ball(/*is_flat=*/false) : in_cube(/*is_flat=*/false);
        const Vec3 heading = in_ball(level_);
        const double speed = dice_.between(speeds_[0], speeds_[1]);
        const Vec3 half = (max_ - min_) / 2;
        return {.position = min_ + half + Vec3{place.x * half.x, place.y * half.y, place.z * half.z},
                .velocity = heading * (speed / length(heading))};
    }

    std::uint64_t count;

private:
    Vec3 in_cube(bool is_flat) {
        return {dice_.between(-1, 1), dice_.between(-1, 1), is_flat ? 0 : dice_.between(-1, 1)};
    }

    Vec3 in_ball(bool is_flat) {
        for (;;) {
            const Vec3 point = in_cube(is_flat);
            if (length(point) <= 1 && length(point) > 0) return point;
        }
    }

    lab::Dice dice_;
    std::vector<double> speeds_;
    Vec3 min_;
    Vec3 max_;
    bool level_ = false;
    bool round_ = false;
};

}  // namespace

void expect_at_most(std::uint64_t most, std::vector<Keys>& tables, const std::string& what) {
    std::uint64_t total = 0;
    for (Keys& keys : tables) {
        total += keys.whole("count", INT64_MAX).value_or(0);
        if (total > most)
            keys.fail("count",
                      fmt::format("all {} together may hold at most {}, and these make {}", what, most, total));
    }
}

void read_crowd(Keys& keys, Scenario& scenario) {
    Scatter scatter(keys, most_colliders - std::min<std::uint64_t>(scenario.colliders.size(), most_colliders));
    Collider target;
    keys.read("shape", target.shape, {"sphere", "capsule", "box"});
    keys.read("radius", target.radius);
    keys.read("extent", target.extent);
    keys.read("layers", target.layers);
    keys.finish({"count", "min", "max"});
    expect_valid(keys, target, "crowd");
    for (std::uint64_t i = 0; i < scatter.count; ++i) {
        const Body body = scatter.next();
        target.position = body.position;
        target.velocity = body.velocity;
        target.id = static_cast<EntityId>(scenario.colliders.size() + 1);
        scenario.colliders.push_back(target);
    }
}

void read_cloud(Keys& keys, Scenario& scenario, const Flight& world) {
    Scatter scatter(keys, most_projectiles - scenario.projectiles.size());
    const std::uint16_t type = read_type(keys, scenario, world);
    keys.finish({"count", "min", "max"});
    for (std::uint64_t i = 0; i < scatter.count; ++i) {
        const Body body = scatter.next();
        scenario.projectiles.push_back({.position = body.position,
                                        .velocity = body.velocity,
                                        .label = {.user = scenario.projectiles.size(), .type = type}});
    }
}

}  // namespace deadeye::cli
