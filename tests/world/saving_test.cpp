#include "support/mixed_game.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using Bytes = std::vector<std::uint8_t>;

template <class V>
Bytes saved(const BasicWorld<V>& world) {
    Bytes bytes(world.save({}).needed);
    EXPECT_EQ(world.save(bytes).size(), bytes.size());
    return bytes;
}

/// Each event's time and projectile, and the hash after each tick.
std::vector<std::pair<double, std::uint64_t>> play(const MixedGame& game, World& world, int first, int last) {
    std::vector<std::pair<double, std::uint64_t>> told;
    std::vector<Event> room(5000);
    for (int tick = first; tick < last; ++tick) {
        for (const Event& e : world.advance((tick + 1) * MixedGame::tick_length, room))
            told.emplace_back(e.time, e.projectile.index);
        game.prepare(world, tick + 1);
        told.emplace_back(0, world.hash());
    }
    return told;
}

World in_mid_flight(const MixedGame& game, int ticks, std::uint32_t max_projectiles = 8000) {
    World world = game.empty_world(max_projectiles);
    game.furnish(world);
    play(game, world, 0, ticks);
    return world;
}

TEST(Saving, ALoadedWorldGoesOnWithTheSameEventsAndHashes) {
    for (int seed = 0; seed < quick_or_full(6, 100); ++seed) {
        const MixedGame game(seed, 4);
        const int ticks = seed * 37 % 200;
        World world = in_mid_flight(game, ticks);
        const Bytes bytes = saved(world);
        World loaded = game.empty_world(3000);
        ASSERT_OK(loaded.load(bytes, game.meshes()));
        EXPECT_EQ(saved(loaded), bytes);
        const auto expected = play(game, world, ticks, ticks + 60);
        EXPECT_TRUE(play(game, loaded, ticks, ticks + 60) == expected) << seed;
        ASSERT_OK(world.load(bytes)) << "its own meshes serve";
        EXPECT_TRUE(play(game, world, ticks, ticks + 60) == expected) << seed;
    }
}

TEST(Saving, ThePresentAloneHasTheSameContentsAndGoesOn) {
    for (int seed = 0; seed < quick_or_full(6, 100); ++seed) {
        const MixedGame game(seed, 4);
        const int ticks = 20 + seed * 37 % 200;
        World world = in_mid_flight(game, ticks);
        ASSERT_OK(world.remove(*world.add({.id = 777})));
        const ColliderHandle marker = *world.add({.position = {0, 0, 500}, .id = 777});
        Bytes bytes(world.save_present({}).needed);
        ASSERT_OK(world.save_present(bytes).status);
        EXPECT_EQ(game.empty_world().load(bytes, game.meshes()), Status::does_not_fit);

        World joiner = game.empty_world(3000, Simd::automatic, 0);
        ASSERT_OK(joiner.load(bytes, game.meshes()));
        EXPECT_EQ(saved(joiner), bytes);
        EXPECT_TRUE(*joiner.scene().find(777) == marker);
        EXPECT_EQ(joiner.scene().find(778).status, Status::unknown_id);
        // What is launched from the past is the one thing that needs the history.
        for (World* const each : {&world, &joiner}) {
            const ProjectileArrays live = each->projectiles();
            for (std::size_t i = live.handle.size(); i-- > 0;) {
                if (each->info(live.handle[i])->phase == ProjectilePhase::waiting) each->remove(live.handle[i]);
            }
        }
        std::vector<Event> expected(5000), got(5000);
        for (int tick = ticks + 1; tick < ticks + 30; ++tick) {
            const double end = tick * MixedGame::tick_length;
            ASSERT_TRUE(std::ranges::equal(world.advance(end, expected), joiner.advance(end, got),
                                           [](const Event& a, const Event& b) {
                                               return a.time == b.time && a.point == b.point &&
                                                      a.projectile == b.projectile && a.id == b.id;
                                           }))
                << seed << " at " << tick;
        }
    }
}

TEST(Saving, TheSizeFollowsTheContents) {
    const auto size_with = [](std::uint32_t capacity, int projectiles) {
        World world = *World::create({.max_projectiles = capacity, .max_colliders = capacity / 100});
        for (int i = 0; i < projectiles; ++i) world.spawn({});
        return saved(world).size();
    };
    EXPECT_EQ(size_with(100'000, 10), size_with(100, 10));
    EXPECT_LT(size_with(1000, 0), 400U);
    EXPECT_LT(size_with(1000, 1000), 128'000U);
}

TEST(Saving, BadBytesGiveTheirCauseAndChangeNothing) {
    const MixedGame game(1, 2);
    const Bytes bytes = saved(in_mid_flight(game, 6));
    World world = in_mid_flight(game, 3, 100);
    const std::uint64_t before = world.hash();
    for (std::size_t size = 0; size < bytes.size(); size += 1 + size / 50)
        ASSERT_EQ(world.load(std::span(bytes).first(size)), Status::truncated) << size;
    for (std::size_t i = 13; i < bytes.size(); i += 1 + i / 50) {
        Bytes changed = bytes;
        changed[i] ^= 1U << i % 8;
        ASSERT_EQ(world.load(changed), Status::damaged) << i;
    }
    Bytes other = bytes;
    other[4] = 2;
    EXPECT_EQ(world.load(other), Status::wrong_version);
    other[0] = 'P';
    EXPECT_EQ(world.load(other), Status::malformed);
    EXPECT_EQ(world.load(saved(in_mid_flight(game, 90))), Status::does_not_fit);
    EXPECT_EQ(world.load(saved(in_mid_flight(MixedGame(2, 2), 6))), Status::missing_mesh);
    EXPECT_EQ(world.load(saved(*World::create())), Status::does_not_fit);
    EXPECT_EQ(world.hash(), before);
    EXPECT_OK(world.load(bytes));
    EXPECT_EQ(World::create()->load(saved(*World2::create())), Status::does_not_fit);
    EXPECT_EQ(World().load(bytes), Status::not_created);
}

TEST(Saving, ALoadWithoutMemoryChangesNothing) {
    CountingAllocator memory{.allowed = 1};
    World2 world = *World2::create({.allocator = memory.get()});
    const Bytes empty = saved(world);
    world.spawn({.velocity = {1, 2}});
    EXPECT_EQ(world.load(empty), Status::out_of_memory);
    EXPECT_EQ(world.projectiles().handle.size(), 1U);
    const std::size_t bytes = memory.bytes;
    memory.allowed = 2;
    EXPECT_OK(world.load(empty));
    EXPECT_EQ(std::pair(world.projectiles().handle.size(), memory.bytes), std::pair(std::size_t{0}, bytes));
}

}  // namespace
}  // namespace deadeye::testing
