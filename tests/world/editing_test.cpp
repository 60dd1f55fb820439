// What an editor does to a running world: it fills in types and materials, and moves to a larger world.

#include "support/mixed_game.hpp"
#include "support/test.hpp"

namespace deadeye::testing::editing {
namespace {

template <class V>
std::vector<std::uint8_t> bytes_of(const BasicWorld<V>& world) {
    std::vector<std::uint8_t> bytes(world.save({}).needed);
    EXPECT_OK(world.save(bytes).status);
    return bytes;
}

bool is_same_event(const Event& a, const Event& b) {
    const auto fields = [](const Event& e) {
        return std::tie(e.kind, e.is_final, e.time, e.point, e.normal, e.velocity, e.projectile, e.collider, e.id,
                        e.sequence, e.part, e.material);
    };
    return fields(a) == fields(b);
}

/// Plays some ticks in both worlds, which must agree on every event and hash.
void expect_same_play(const MixedGame& game, World& world, World& reference, int first, int last) {
    std::vector<Event> room(5000), reference_room(5000);
    std::size_t event_count = 0;
    for (int tick = first; tick < last; ++tick) {
        game.prepare(world, tick);
        game.prepare(reference, tick);
        const double end = (tick + 1) * MixedGame::tick_length;
        const Written<Event> events = world.advance(end, room);
        ASSERT_OK(events.status);
        ASSERT_TRUE(std::ranges::equal(events, reference.advance(end, reference_room), is_same_event)) << tick;
        ASSERT_EQ(world.hash(), reference.hash()) << tick;
        event_count += events.size();
    }
    EXPECT_GT(event_count, 0U);
}

void fill_in(World& world, std::span<const ProjectileType> types, std::span<const Material> materials) {
    for (std::size_t i = 0; i < types.size(); ++i) ASSERT_OK(world.set_type(static_cast<std::uint16_t>(i), types[i]));
    for (std::size_t i = 0; i < materials.size(); ++i)
        ASSERT_OK(world.set_material(static_cast<MaterialId>(i), materials[i]));
}

TEST(Editing, AWorldThatIsFilledInIsOneThatWasCreatedSo) {
    std::vector<ProjectileType> types = MixedGame::types();
    std::vector<Material> materials = MixedGame::materials();
    types.resize(256);
    materials.resize(256);
    for (int seed = 0; seed < 2; ++seed) {
        const MixedGame game(seed, 4);
        const auto blank = [&] {
            return *World::create(game.options(std::vector<ProjectileType>(256), std::vector<Material>(256)));
        };
        World world = blank();
        World reference = *World::create(game.options(types, materials));
        EXPECT_NE(world.hash(), reference.hash());
        game.furnish(world);
        game.furnish(reference);
        fill_in(world, types, materials);
        EXPECT_EQ(bytes_of(world), bytes_of(reference));
        expect_same_play(game, world, reference, 0, 40);

        World copy = blank();
        ASSERT_OK(copy.copy_from(world));
        expect_same_play(game, copy, reference, 40, 60);
        World loaded = blank();
        ASSERT_OK(loaded.load(bytes_of(copy), game.meshes()));
        expect_same_play(game, loaded, reference, 60, 80);
    }
}

TEST(Editing, ATypeThatHasFlownLeavesNothingBehind) {
    const MixedGame game(3, 4);
    const std::vector<ProjectileType> types = MixedGame::types();
    const std::vector<Material> materials = MixedGame::materials();
    World world = *World::create(
        game.options(std::vector(types.rbegin(), types.rend()), std::vector(materials.rbegin(), materials.rend())));
    game.furnish(world);
    std::vector<Event> room(5000);
    for (int tick = 0; tick < 30; ++tick) {
        game.prepare(world, tick);
        ASSERT_OK(world.advance((tick + 1) * MixedGame::tick_length, room).status);
    }
    while (!world.projectiles().handle.empty()) world.remove(world.projectiles().handle[0]);
    fill_in(world, types, materials);

    // A load prepares every type afresh, and starts with no caches.
    World reference = game.empty_world();
    ASSERT_OK(reference.load(bytes_of(world), game.meshes()));
    expect_same_play(game, world, reference, 30, 90);
}

TEST(Editing, ASpeedCurveIsCopiedAndReplacedWholeWithNoAllocation) {
    std::vector<SpeedKey> keys{{0, 1}, {0.5, 9}, {1, 0}};
    CountingAllocator memory;
    World2 world = *World2::create({.allocator = memory.get()});
    ASSERT_OK(world.set_type(0, {.speed_curve = keys}));

    keys = {{0, 2}};
    const ProjectileType2 type{.flight = {.gravity = {0, -1}}, .curve = 0.5, .speed_curve = keys};
    World2 reference = *World2::create({.types = {&type, 1}});
    ASSERT_OK(world.set_type(0, type));
    keys[0].factor = 7;
    for (World2* const each : {&world, &reference}) {
        ASSERT_OK(each->spawn({.velocity = {10, 0}}).status);
        ASSERT_OK(each->advance(1, {}).status);
    }
    EXPECT_EQ(bytes_of(world), bytes_of(reference));
    EXPECT_EQ(memory.allocations, 1);
}

TEST(Editing, ATypeIsBusyForAsLongAsOneOfItsProjectilesIsLive) {
    const std::array<ProjectileType, 2> types{{{.lifetime = 3, .sticks_to_walls = true}, {}}};
    World world = *World::create({.types = types});
    world.add(plane_wall({5, 0, 0}, {-1, 0, 0}));
    const ProjectileHandle dart = *world.spawn({.velocity = {5, 0, 0}, .time = 0.25});
    std::array<Event, 4> room;
    for (const ProjectilePhase phase : {ProjectilePhase::waiting, ProjectilePhase::flying, ProjectilePhase::stuck}) {
        ASSERT_EQ(world.info(dart)->phase, phase);
        const std::uint64_t before = world.hash();
        EXPECT_EQ(world.set_type(0, {.radius = 1}), Status::busy);
        EXPECT_EQ(world.hash(), before);
        EXPECT_OK(world.set_type(1, {.radius = world.time()}));
        world.advance(world.time() + 1, room);
    }
    world.advance(4, room);
    EXPECT_OK(world.set_type(0, {.radius = 1}));
}

TEST(Editing, ARefusalChangesNothing) {
    const Material stone;
    World world = *World::create({.materials = {&stone, 1}});
    const std::uint64_t before = world.hash();
    const std::array<SpeedKey, 2> backwards{{{1, 1}, {0, 1}}};
    EXPECT_EQ(world.set_type(1, {}), Status::bad_projectile_type);
    EXPECT_EQ(world.set_type(0, {.radius = nan}), Status::bad_radius);
    EXPECT_EQ(world.set_type(0, {.radius = 1, .speed_curve = backwards}), Status::bad_speed_curve);
    EXPECT_EQ(world.set_material(1, {}), Status::bad_index);
    EXPECT_EQ(world.set_material(0, {.restitution = 2}), Status::bad_bounce);
    EXPECT_EQ(world.set_material(0, {.resistance = -1}), Status::bad_penetration);
    EXPECT_EQ(world.hash(), before);

    EXPECT_EQ(World2::create()->set_material(0, {}), Status::bad_index);
    EXPECT_EQ(World().set_type(0, {}), Status::not_created);
    EXPECT_EQ(World2().set_material(0, {}), Status::not_created);
}

TEST(Editing, AMaterialAppliesToWhatIsAlreadyInFlight) {
    const auto half_way_to_a_wall_of = [](const Material& material) {
        World2 world = *World2::create({.materials = {&material, 1}});
        world.add({.position = {10, 0}, .radius = 1, .wall = true});
        world.spawn({.velocity = {10, 0}});
        EXPECT_OK(world.advance(0.5, {}).status);
        return world;
    };
    const Material glue{.sticks = true};
    World2 world = half_way_to_a_wall_of({});
    World2 reference = half_way_to_a_wall_of(glue);
    ASSERT_OK(world.set_material(0, glue));
    std::array<Event2, 4> room;
    for (World2* const each : {&world, &reference}) {
        ASSERT_EQ(each->advance(1, room).size(), 1U);
        EXPECT_EQ(room[0].kind, EventKind::stick);
    }
    EXPECT_EQ(bytes_of(world), bytes_of(reference));

    ASSERT_OK(world.set_material(0, {.sticks = false}));
    EXPECT_TRUE(world.advance(1.5, room).empty());
    EXPECT_EQ(world.info(world.projectiles().handle[0])->phase, ProjectilePhase::stuck);
}

TEST(Editing, MaterialsThatChangeInMidGameLeaveNothingBehind) {
    const MixedGame game(5, 4);
    World world = game.empty_world();
    World reference = game.empty_world();
    game.furnish(world);
    game.furnish(reference);
    expect_same_play(game, world, reference, 0, 90);
    std::vector<Material> materials = MixedGame::materials();
    std::ranges::reverse(materials);
    fill_in(world, {}, materials);
    ASSERT_OK(reference.load(bytes_of(world)));
    expect_same_play(game, world, reference, 90, 150);
}

/// Hitscans from the past, which only the history can answer, must meet the same in both.
void expect_same_past(const World& world, const World& reference) {
    EXPECT_EQ(world.scene().earliest_time(), reference.scene().earliest_time());
    Random random(1);
    std::array<Event, 32> room, reference_room;
    int rewound_hits = 0;
    for (int i = 0; i < 300; ++i) {
        Projectile shot{.position = random.in_box(8), .velocity = random.in_box(1)};
        shot.time = world.time() - random.between(0.05, 0.2);
        const Written<Event> events = world.hitscan(shot, 30, room);
        ASSERT_OK(events.status);
        ASSERT_TRUE(std::ranges::equal(events, reference.hitscan(shot, 30, reference_room), is_same_event));
        shot.time = {};
        const Written<Event> present = world.hitscan(shot, 30, reference_room);
        rewound_hits += !std::ranges::equal(events, present, {}, &Event::point, &Event::point);
    }
    EXPECT_GT(rewound_hits, 0);
}

TEST(Editing, AWorldGrowsBySavingAndLoading) {
    const std::vector<ProjectileType> types = MixedGame::types();
    const std::vector<Material> materials = MixedGame::materials();
    const MixedGame game(2, 4);
    WorldOptions small = game.options(types, materials, 600);
    small.max_parts = 15;
    const std::array<Part, 3> parts{};
    const std::array<Transform, 3> bones{};
    const auto add_one = [&](World& world, std::uint32_t WorldOptions::* capacity) {
        if (capacity == &WorldOptions::max_projectiles) return world.spawn({.position = {0, 0, 9}}).status;
        if (capacity == &WorldOptions::max_colliders) return world.add({.position = {0, 0, 9}, .radius = 1}).status;
        return world.add_rig({parts, 200}, {bones}).status;
    };

    for (const auto capacity :
         {&WorldOptions::max_projectiles, &WorldOptions::max_colliders, &WorldOptions::max_parts}) {
        WorldOptions large = small;
        large.*capacity *= 20;
        World world = *World::create(small);
        World always_large = *World::create(large);
        game.furnish(world);
        game.furnish(always_large);
        expect_same_play(game, world, always_large, 0, 70);
        while (add_one(world, capacity) == Status::ok) ASSERT_OK(add_one(always_large, capacity));

        World grown = *World::create(large);
        ASSERT_OK(grown.load(bytes_of(world), game.meshes()));
        EXPECT_EQ(grown.hash(), world.hash());
        for (const ProjectileHandle handle : world.projectiles().handle) {
            ASSERT_OK(grown.body(handle).status);
            EXPECT_EQ(grown.body(handle)->position, world.body(handle)->position);
        }
        for (EntityId id = 0; id < 40; ++id) {
            const ColliderHandle handle = *world.scene().find(id);
            ASSERT_OK(grown.collider(handle).status);
            EXPECT_EQ(grown.collider(handle)->id, id);
        }
        expect_same_past(grown, world);

        for (World* const each : {&grown, &always_large}) ASSERT_OK(add_one(*each, capacity));
        expect_same_play(game, grown, always_large, 70, 130);
    }
}

}  // namespace
}  // namespace deadeye::testing::editing
