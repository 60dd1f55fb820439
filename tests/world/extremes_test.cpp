// Any projectile type that a world accepts must be safe to fly, however far its numbers are from a game's.

#include <cfloat>
#include <functional>

#include "math/base.hpp"
#include "support/mixed_game.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

/// Plays the mixed game with one change to each of its types that a world accepts.
void expect_it_plays(const std::function<void(ProjectileType&)>& change) {
    std::vector<ProjectileType> types = MixedGame::types();
    int changed_types = 0;
    for (ProjectileType& type : types) {
        ProjectileType changed = type;
        change(changed);
        if (!World::create({.types = {&changed, 1}, .max_projectiles = 1, .max_colliders = 1})) continue;
        type = changed;
        ++changed_types;
    }
    ASSERT_GT(changed_types, 0);

    const MixedGame game(2, 3);
    World world = *World::create(game.options(types, MixedGame::materials(), 600));
    game.furnish(world);
    std::vector<Event> room(9999);
    for (int tick = 0; tick < 30; ++tick) {
        game.prepare(world, tick);
        const Written<Event> events = world.advance(world.time() + 0.06, room);
        ASSERT_OK(events.status);
        for (const Event& event : events)
            ASSERT_TRUE(detail::is_finite(event.point) && detail::is_finite(event.velocity));
    }
}

TEST(ExtremeTypes, AToleranceMayBeBeyondTheRangeOfAFloat) {
    for (const double tolerance : {1e40, DBL_MAX})
        expect_it_plays([=](ProjectileType& type) { type.tolerance = tolerance; });
}

TEST(ExtremeTypes, GravityMayBeTooWeakToSquare) {
    expect_it_plays([](ProjectileType& type) {
        type.flight.gravity = {1e-171, 0, -1e-170};
        type.restitution = 0;
    });
}

TEST(ExtremeTypes, AFlightThatOverflowsExpiresWithItsLastFiniteVelocity) {
    expect_it_plays([](ProjectileType& type) { type.flight.drag = 1e40; });
    expect_it_plays([](ProjectileType& type) { type.flight.damping = 1e40; });
    expect_it_plays([](ProjectileType& type) { type.flight.wind.x = DBL_MAX; });
}

TEST(ExtremeTypes, ATickMayLastForYears) {
    for (const double rate : {1e-8, DBL_MIN})
        expect_it_plays([=](ProjectileType& type) { type.flight.tick_rate = rate; });
}

TEST(ExtremeTypes, ATickOfYearsIsFlownAtTheMeanVelocityOfItsFirstMinute) {
    constexpr double drag = 0.01;
    constexpr double speed = 100;
    const ProjectileType type{.flight = {.drag = drag, .tick_rate = 1e-8}, .turn_rate = 1};
    World world = *World::create({.types = {&type, 1}});
    ASSERT_OK(world.spawn({.velocity = {speed, 0, 0}}).status);
    ASSERT_OK(world.advance(1, {}).status);
    const double distance_in_a_minute = std::log1p(drag * speed * 60) / drag;
    EXPECT_NEAR(world.projectiles().position.x[0], distance_in_a_minute / 60, 1e-6);
}

}  // namespace
}  // namespace deadeye::testing
