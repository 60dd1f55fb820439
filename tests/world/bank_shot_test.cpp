#include "support/test.hpp"
#include "support/town.hpp"

namespace deadeye::testing {
namespace {

ProjectileType any_grenade(Random& random) {
    return {.flight = {.gravity = earth,
                       .drag = random.chance(0.25) ? 0.01 : 0,
                       .engine = random.chance(0.25) ? Engine::godot : Engine::exact},
            .radius = random.between(0, 0.2),
            .lifetime = 4,
            .bounces = 0xFFFF,
            .restitution = random.between(0.3, 0.8),
            .friction = random.between(0.1, 0.4)};
}

std::vector<Event> bounces_among(std::vector<Event> events) {
    std::erase_if(events, [](const Event& event) { return event.kind != EventKind::bounce; });
    return events;
}

/// The target is put where a random throw is after one or two bounces, so each of these can be met.
TEST(BankShot, MostThatExistAreFoundAndEachHitsInTheWorldByItsListedBounces) {
    int asked = 0, found = 0, banked = 0, strayed = 0;
    for (int seed = 0; asked < quick_or_full(40, 3000); ++seed) {
        Random random(seed);
        const ProjectileType type = any_grenade(random);
        World world = town_world(random, type);
        const Shot known{.velocity = random.direction() * 14, .muzzle = open_place(random, world)};
        const double arrival = random.between(0.5, 2.5);
        const Played thrown = play(world, known, arrival);
        if (thrown.events.empty() || thrown.events.size() > 2 ||
            world.scene().line_of_sight(known.muzzle, thrown.position) == Status::ok)
            continue;
        ++asked;
        const Vec3 run = random.chance(0.5) ? random.level_direction() * 2 : Vec3{};
        const Target target{thrown.position - run * arrival, run};
        std::array<Event, 2> listed;
        const BankShot shot = aim_bank(world, {.shooter = {known.muzzle}, .target = target, .speed = 14}, listed);
        EXPECT_LE(shot.trials, 4096U);
        EXPECT_NE(shot.status, Status::unreachable) << seed;
        if (!shot) continue;
        ++found;
        banked += shot.bounces > 0 ? 1 : 0;
        EXPECT_NEAR(length(shot.velocity), 14, 1e-9);
        for (const double tick_rate : {60.0, 37.0}) {
            const Played played = play(world, shot, shot.time, tick_rate);
            ASSERT_EQ(played.events.size(), shot.bounces) << seed;
            bool is_turned_by_an_edge = false;
            for (std::size_t i = 0; i < shot.bounces; ++i) {
                EXPECT_TRUE(near(played.events[i].point, listed.at(i).point, 2e-3)) << seed;
                is_turned_by_an_edge |= length(played.events[i].normal - listed.at(i).normal) > 1e-3;
            }
            if (near(played.position, target.position + run * shot.time, 2e-3)) continue;
            // As the manual says, other ticks can send a throw off an edge in another way.
            EXPECT_TRUE(tick_rate != 60 && is_turned_by_an_edge) << seed << " at " << tick_rate;
            ++strayed;
        }
    }
    std::printf("Found %d of %d, %d of them by bouncing\n", found, asked, banked);
    EXPECT_GT(found, 0.9 * asked);
    EXPECT_GT(banked, asked / 5);
    EXPECT_LE(strayed, asked / 1000);
}

TEST(BankShot, AGrenadeEndsNearItsTarget) {
    int found = 0;
    const int asked = quick_or_full(12, 500);
    for (int seed = 0; seed < asked; ++seed) {
        Random random(seed);
        const ProjectileType type = any_grenade(random);
        World world = town_world(random, type);
        const Shot known{.velocity = random.direction() * random.between(6, 14), .muzzle = open_place(random, world)};
        const Vec3 target = play(world, known, 5).position;
        const BankShot shot = aim_bank(world, {.shooter = {known.muzzle},
                                               .target = {target},
                                               .speed = 14,
                                               .min_speed = 6,
                                               .max_bounces = 40,
                                               .arrival = Arrival::ends,
                                               .within = 0.3});
        if (!shot) continue;
        ++found;
        EXPECT_TRUE(shot.speed >= 6 && shot.speed <= 14) << seed;
        const Played played = play(world, shot, 5);
        EXPECT_TRUE(near(played.position, target, 0.301)) << seed;
        EXPECT_EQ(bounces_among(played.events).size(), shot.bounces) << seed;
    }
    std::printf("Found %d of %d\n", found, asked);
    EXPECT_GT(found, 0.9 * asked);
}

/// A screen hides x = 10 from the origin, and there is a cushion along y = 4.
World2 billiard_table(std::span<const Material> materials = {}) {
    const ProjectileType2 ball{.lifetime = 2, .bounces = 9, .restitution = 1};
    World2 world = *World2::create({.types = {&ball, 1}, .materials = materials});
    world.add(box_wall<Vec2>({4.9, -50}, {5.1, 1}));
    world.add(plane_wall<Vec2>({0, 4}, {0, -1}));
    return world;
}
const BankRequest2 across_the_table{.target = {{10, 0}}, .speed = 20, .max_bounces = 1};

TEST(BankShot, ABallGoesWhereItsMirrorImageIs) {
    std::array<Event2, 1> listed;
    const BankShot2 shot = aim_bank(billiard_table(), across_the_table, listed);
    ASSERT_OK(shot.status);
    EXPECT_TRUE(near(shot.velocity * shot.time, {10, 8}, 1e-3));
    EXPECT_TRUE(near(listed[0].point, {5, 4}, 1e-3));

    // Off a soft cushion it takes twice as long to come back.
    const std::array soft{Material{.restitution = 0.5}};
    const BankShot2 slower = aim_bank(billiard_table(soft), across_the_table);
    EXPECT_TRUE(near(slower.velocity * slower.time, {10, 12}, 2e-3));
}

TEST(BankShot, ATargetsColliderIsHitAndAnothersIsInTheWay) {
    World2 world = billiard_table();
    const ColliderHandle target = *world.add({.position = {10, 0}, .radius = 0.5});
    const BankShot2 shot = aim_bank(world, across_the_table);
    ASSERT_OK(shot.status);
    const Event2 hit = play(world, shot, 2).events.at(1);
    EXPECT_EQ(hit.collider, target);
    EXPECT_NEAR(hit.time, shot.time, 1e-9);
    EXPECT_LT(shot.miss, 1e-3);
    world.add({.position = {7.5, 2}, .radius = 1});
    EXPECT_EQ(aim_bank(world, across_the_table).status, Status::undecided);
}

TEST(BankShot, OnlyTheColliderThatIsNamedCounts) {
    World2 world = billiard_table();
    BankRequest2 request = across_the_table;
    request.collider = *world.add({.position = {10, 0}, .radius = 0.5});
    EXPECT_OK(aim_bank(world, request).status);
    world.add({.position = {10, 0}, .radius = 1});
    EXPECT_EQ(aim_bank(world, request).status, Status::undecided);
    world.remove(request.collider);
    EXPECT_EQ(aim_bank(world, request).status, Status::stale_handle);
}

TEST(BankShot, ABounceOffTheTargetItselfIsAnArrival) {
    enum Kind { unnamed, named, named_wall };
    const ProjectileType2 ball{.lifetime = 2, .bounces = 9, .restitution = 1, .bounces_off_targets = true};
    for (const Kind kind : {unnamed, named, named_wall}) {
        for (const std::uint32_t cushions : {0U, 1U}) {
            SCOPED_TRACE(::testing::Message() << kind << ", " << cushions);
            World2 world = *World2::create({.types = {&ball, 1}});
            if (cushions > 0) world.add(box_wall<Vec2>({4.9, -50}, {5.1, 1}));
            world.add(plane_wall<Vec2>({0, 4}, {0, -1}));
            const ColliderHandle target = *world.add({.position = {10, 0}, .radius = 0.5, .wall = kind == named_wall});
            BankRequest2 request = across_the_table;
            request.max_bounces = cushions;
            if (kind != unnamed) request.collider = target;
            const BankShot2 shot = aim_bank(world, request);
            ASSERT_OK(shot.status);
            EXPECT_EQ(shot.bounces, cushions);
            // It goes straight at the target, or at its mirror image, and ends a radius short.
            EXPECT_NEAR(shot.time, (std::hypot(10, 8 * cushions) - 0.5) / 20, 1e-3);
            const Event2 arrival = play(world, shot, 2).events.at(cushions);
            EXPECT_EQ(std::pair(arrival.kind, arrival.collider), std::pair(EventKind::bounce, target));
        }
    }
}

TEST(BankShot, AGrenadeCanBeThrownToEndAtTheThrower) {
    const ProjectileType grenade{.flight = {earth}, .radius = 0.05, .lifetime = 2.5, .bounces = 99, .friction = 0.2};
    World world = *World::create({.types = {&grenade, 1}});
    world.add(plane_wall({}, {0, 0, 1}));
    const Vec3 hand{0, 0, 1.6};
    BankRequest request{.shooter = {hand}, .target = {hand}, .speed = 10, .max_bounces = 20, .arrival = Arrival::ends};
    request.within = 0.7;
    const BankShot shot = aim_bank(world, request);
    ASSERT_OK(shot.status);
    EXPECT_TRUE(near(play(world, shot, 3).position, hand, 0.701));
    request.max_time = 5e-324;
    EXPECT_FALSE(aim_bank(world, request));
}

TEST(BankShot, ItKeepsToItsLimits) {
    const World2 world = billiard_table();
    const auto shot_with = [&](auto change) {
        BankRequest2 request = across_the_table;
        change(request);
        return aim_bank(world, request);
    };
    EXPECT_EQ(shot_with([](auto& r) { r.max_bounces = 0; }).status, Status::undecided);
    EXPECT_EQ(shot_with([](auto& r) { r.max_time = 0.6; }).status, Status::undecided);
    EXPECT_EQ(shot_with([](auto& r) { r.max_time = 0.4; }).status, Status::unreachable);
    EXPECT_EQ(shot_with([](auto& r) { r.may_throw = [](const Vec2& d) { return d.y < 0.5; }; }).status,
              Status::undecided);
    for (std::uint32_t most = 0; most < 40; ++most)
        EXPECT_LE(shot_with([=](auto& r) { r.max_throws = most; }).trials, most);

    EXPECT_EQ(shot_with([](auto& r) { r.speed = 0; }).status, Status::bad_speed);
    EXPECT_EQ(shot_with([](auto& r) { r.min_speed = 21; }).status, Status::bad_speed);
    EXPECT_EQ(shot_with([](auto& r) { r.label.type = 1; }).status, Status::bad_projectile_type);
    EXPECT_EQ(shot_with([](auto& r) { r.within = nan; }).status, Status::bad_radius);
    EXPECT_EQ(shot_with([](auto& r) { r.target.path = [](double t) { return Vec2{t > 0.3 ? nan : 10}; }; }).status,
              Status::bad_position);
    EXPECT_EQ(aim_bank(World2{}, across_the_table).status, Status::not_created);
}

}  // namespace
}  // namespace deadeye::testing
