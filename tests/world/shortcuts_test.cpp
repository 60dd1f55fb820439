// The tick's shortcuts change nothing. The reference solves every projectile in every tick, one at a time, and tests
// each chord against each object: no broad phase, grid, tree of objects, look ahead, skipped chord or SIMD.

#include <cfenv>
#include <map>

#include "cli/support/thread_pool.hpp"
#include "support/mixed_game.hpp"
#include "support/test.hpp"
#include "world/contact_solver.hpp"

namespace deadeye::testing {
namespace {

struct PlainTick {
    std::vector<Event> events;
    std::vector<detail::ProjectileState> survivors;
};

PlainTick solve_plainly(const World& world, double end) {
    // A world is its block of memory, and that starts with its core.
    const auto& core = *detail::core_of<detail::WorldCore>(reinterpret_cast<const detail::Block&>(world));
    PlainTick tick;
    const auto keep = [&](const Event& event) { tick.events.push_back(event); };
    for (std::uint32_t i = 0; i < core.projectiles.count; ++i) {
        detail::ContactSolver solver(core, core.projectiles.get(i), world.time(), keep, {.takes_no_shortcuts = true});
        solver.tick(end);
        if (!solver.is_gone()) tick.survivors.push_back(solver.state());
    }
    std::ranges::sort(tick.events, {},
                      [](const Event& e) { return std::tuple(e.time, e.projectile.index, e.sequence); });
    return tick;
}

auto fields_of(const Event& e) {
    return std::tuple(e.projectile.index, e.label.type, std::string(to_string(e.kind)), e.is_final, e.time, e.point,
                      e.normal, e.velocity, e.collider.index, e.part, e.material);
}

/// Gives some projectile a new course as of a time in the past or the future.
void redirect_one(World& world, Random& random) {
    const std::span<const ProjectileHandle> live = world.projectiles().handle;
    const ProjectileHandle handle = live[static_cast<std::size_t>(random.below(static_cast<int>(live.size())))];
    const Body body{world.body(handle)->position, random.in_box(20)};
    EXPECT_OK(world.update_as_of(handle, body, world.time() + random.between(-0.08, 0.05)));
}

/// Scatters drifting boxes round a point. Each has a shot from every side that only just reaches it in one second, so
/// the middles of the probes are at the very edges of what the grid must cover. The boxes need three tiers.
World boxes_at_the_ends_of_shots(const Vec3& origin, double height, Simd simd) {
    constexpr double speed = 2;
    Random random(7);
    World world = *World::create({.max_projectiles = 2000, .max_colliders = 300, .simd = simd});
    for (EntityId id = 0; id < 300; ++id) {
        const double half = id < 12 ? (id % 2 == 0 ? 30 : 240) : random.between(0.05, 0.3);
        Vec3 centre = random.in_box(20'000);
        centre.z *= height;
        centre += origin;
        world.add(
            {.shape = Shape::box, .position = centre, .velocity = {1e-4}, .extent = {half, half, half}, .id = id});
        for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
            for (const double side : {-1.0, 1.0}) {
                Projectile shot{.position = random.in_box(0.99 * half)};
                shot.position.*axis = side * (half + 0.999 * speed);
                shot.position += centre;
                shot.velocity.*axis = -side * speed;
                world.spawn(shot);
            }
        }
    }
    return world;
}

TEST(Shortcuts, TheGridLosesNoShotThatOnlyJustReachesAMover) {
    std::vector<Event> room(2000);
    for (const Simd simd : supported_simd()) {
        for (const double far : {0.0, -3e6, 1e9}) {
            for (const double height : {0.0, 1.0}) {
                World world = boxes_at_the_ends_of_shots({far, -far, far * height}, height, simd);
                const std::size_t expected = solve_plainly(world, 1).events.size();
                ASSERT_GE(expected, 1790U);
                EXPECT_EQ(world.advance(1, room).size(), expected) << far << ", " << height;
            }
        }
    }
}

// Nothing is promised of the results then, but a host's mistake must not become a wild index.
TEST(Shortcuts, TheGridSurvivesAnotherRoundingMode) {
    std::vector<Event> room(2000);
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        World world = boxes_at_the_ends_of_shots({}, 1, Simd::automatic);
        std::fesetround(mode);
        const Status status = world.advance(1, room).status;
        std::fesetround(FE_TONEAREST);
        EXPECT_OK(status);
    }
}

TEST(Shortcuts, EveryEventAndBodyEqualsThatOfAPlainWalk) {
    std::map<EventKind, int> kinds;
    const std::vector<Simd> paths = supported_simd();
    for (int seed = 0; seed < quick_or_full(6, 200); ++seed) {
        const MixedGame game(seed, 4);
        World world = game.empty_world(8000, paths[seed % paths.size()]);
        game.furnish(world);
        std::vector<Event> room(20'000);
        Random random(static_cast<std::uint64_t>(seed));
        for (int tick = 0; tick < 240; ++tick) {
            SCOPED_TRACE(::testing::Message() << "seed " << seed << ", tick " << tick);
            game.prepare(world, tick);
            redirect_one(world, random);
            const double end = world.time() + MixedGame::tick_length * std::array{1.0, 1.0, 3.0, 0.4}[seed % 4];
            const PlainTick expected = solve_plainly(world, end);
            const Written<Event> events = world.advance(end, room);
            for (std::size_t i = 0; i < std::min(events.size(), expected.events.size()); ++i) {
                ASSERT_EQ(fields_of(events[i]), fields_of(expected.events[i]));
                ++kinds[events[i].kind];
            }
            ASSERT_EQ(events.size(), expected.events.size());
            for (const detail::ProjectileState& state : expected.survivors) {
                ASSERT_TRUE(same_bits(*world.body(state.handle), state.body))
                    << "type " << state.label.type << ", phase " << static_cast<int>(state.header.phase) << ": "
                    << world.body(state.handle)->position << " and " << state.body.position;
                ASSERT_EQ(world.info(state.handle)->phase, state.header.phase);
            }
        }
    }
    for (int kind = 0; kind <= static_cast<int>(EventKind::proximity); ++kind)
        EXPECT_GT(kinds[static_cast<EventKind>(kind)], 50) << to_string(static_cast<EventKind>(kind));
}

// So many contacts also overflow the outcomes that a tick keeps.
TEST(Shortcuts, ThreadsAndRefusedTicksChangeNothing) {
    const auto story = [](std::size_t threads, bool is_refused_first) {
        cli::ThreadPool pool(threads);
        const MixedGame game(2, 500);
        World world = game.empty_world(20'000);
        game.furnish(world);
        std::vector<Event> room(50'000);
        std::vector<decltype(fields_of({}))> told;
        for (int tick = 0; tick < 30; ++tick) {
            if (is_refused_first && tick % 10 == 1) {
                EXPECT_EQ(world.advance(world.time() + 0.3, {}).status, Status::full);
            }
            game.prepare(world, tick);
            for (const Event& event : world.advance((tick + 1) * 0.03, room, pool.jobs()))
                told.push_back(fields_of(event));
        }
        return std::pair(told, world.hash());
    };
    const auto alone = story(1, false);
    EXPECT_GT(alone.first.size(), 10'000U);
    EXPECT_TRUE(story(2, true) == alone);
    EXPECT_TRUE(story(5, false) == alone);
}

TEST(Shortcuts, AWallIsMetAfterARefusedLongTickOrAmongManyNewOnes) {
    for (const int others : {0, 200}) {
        World world = *World::create();
        std::array<Event, 2> room;
        world.spawn({.velocity = {10}});
        world.spawn({.lifetime = 0.2});
        world.advance(0.1, room);
        ASSERT_EQ(world.advance(5, {}).status, Status::full);
        world.advance(0.3, room);
        for (int i = 0; i < others; ++i) world.add(box_wall({0, 9.0 + i, 0}, {1, 9.5 + i, 1}));
        world.add(box_wall({others > 0 ? 5.0 : 30, -1, -1}, {31, 1, 1}));
        for (int tick = 4; tick < 40; ++tick) world.advance(tick * 0.1, room);
        EXPECT_TRUE(world.projectiles().handle.empty()) << others;
    }
}

}  // namespace
}  // namespace deadeye::testing
