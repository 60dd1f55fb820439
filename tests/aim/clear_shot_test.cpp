#include "support/random_flight.hpp"
#include "support/test.hpp"
#include "support/town.hpp"

namespace deadeye::testing {
namespace {

const AimRequest lob_of_twenty{.shooter = {{0, 0, 1}}, .target = {{20, 0, 1}}, .speed = 20, .flight = {earth}};

Scene scene_with(std::initializer_list<Collider> colliders) {
    Scene scene = *Scene::create();
    for (const Collider& collider : colliders) scene.add(collider);
    return scene;
}

Collider fence_of(double height, EntityId id = 7) {
    Collider fence = box_wall({9.9, -5, 0}, {10.1, 5, height});
    fence.id = id;
    return fence;
}

TEST(ClearShot, TheWorldAgreesOnWhatIsClearAndOnWhatBlocksTheRest) {
    int clear = 0, blocked = 0, other_arcs = 0;
    for (int seed = 0; seed < quick_or_full(400, 20'000); ++seed) {
        Random random(seed);
        ProjectileType type{.flight = random_flight(random),
                            .radius = random.chance(0.3) ? 0 : random.between(0, 0.4),
                            .lifetime = inf};
        if (seed % 10 == 0) type.flight.thrust = 30;
        World world = town_world(random, type);
        const AimRequest request{.shooter = {open_place(random, world)},
                                 .target = {open_place(random, world)},
                                 .speed = random.between(10, 25),
                                 .flight = type.flight,
                                 .max_time = 8};
        const ClearShot shot = aim_clear(world.scene(), request, {.radius = type.radius});
        if (shot.status == Status::unreachable || shot.status == Status::undecided) continue;
        const Played played = play(world, shot, shot.time);
        if (shot) {
            ++clear;
            other_arcs += shot.time > aim(request).time * 1.01 ? 1 : 0;
            EXPECT_TRUE(played.events.empty()) << seed;
            EXPECT_TRUE(near(played.position, request.target.position, 1e-3)) << seed;
            continue;
        }
        ++blocked;
        ASSERT_EQ(shot.status, Status::blocked) << seed;
        // It may only have come within its margin of the wall.
        const Vec3 centre = fly(type.flight, {shot.muzzle, shot.velocity}, shot.blocker.entry * shot.time)->position;
        EXPECT_TRUE(near(centre, shot.blocker.point, type.radius + 5e-3)) << seed;
        EXPECT_TRUE(world.scene().cast_any({centre, centre, type.radius + 5e-3})) << seed;
        if (played.events.empty()) continue;
        EXPECT_GT(played.events[0].time, shot.blocker.entry * shot.time - 1e-3) << seed;
    }
    EXPECT_GT(clear, 50);
    EXPECT_GT(blocked, 50);
    EXPECT_GT(other_arcs, 2);
}

TEST(ClearShot, TheRadiusDecidesBetweenTheArcs) {
    // The low arc's top is at 1 + 5 tan(asin(20 g / 20^2) / 2).
    const double top = 1 + 5 * std::tan(std::asin(9.81 / 20) / 2);
    const Scene scene = scene_with({fence_of(top - 0.2)});
    EXPECT_LT(aim_clear(scene, lob_of_twenty, {.radius = 0.19}).time, 1.1);
    const ClearShot high = aim_clear(scene, lob_of_twenty, {.radius = 0.21});
    EXPECT_OK(high.status);
    EXPECT_GT(high.time, 3.9);
}

TEST(ClearShot, UnderACeilingItTakesASlowerShotIfItMay) {
    const Scene scene = scene_with({fence_of(4), plane_wall({0, 0, 7}, {0, 0, -1})});
    const ClearShot refused = aim_clear(scene, lob_of_twenty);
    EXPECT_EQ(refused.status, Status::blocked);
    EXPECT_EQ(refused.blocker.id, 7U);
    EXPECT_NEAR(refused.blocker.point.x, 9.9, 1e-9);
    EXPECT_TRUE(near(refused.blocker.normal, {-1, 0, 0}, 1e-9));

    // The fastest that clears the fence rises by 3.
    const double fastest = std::hypot(std::sqrt(2 * 9.81 * 3), 10 / std::sqrt(2 * 3 / 9.81));
    const ClearShot slower = aim_clear(scene, lob_of_twenty, {.min_speed = 10});
    ASSERT_OK(slower.status);
    EXPECT_LT(slower.speed, fastest);
    EXPECT_GT(slower.speed, 0.96 * fastest);
    EXPECT_EQ(aim_clear(scene, lob_of_twenty, {.min_speed = 16}).status, Status::blocked);
}

TEST(ClearShot, TheLeastSpeedIsTheLeastThatIsClear) {
    AimRequest request = lob_of_twenty;
    request.goal = {GoalKind::least_speed};
    const ClearShot shot = aim_clear(scene_with({fence_of(10)}), request);
    ASSERT_OK(shot.status);
    EXPECT_NEAR(shot.speed, std::hypot(std::sqrt(2 * 9.81 * 9), 10 / std::sqrt(2 * 9 / 9.81)), 0.05);
}

TEST(ClearShot, AMovingWallCountsWhereItWillBe) {
    const AimRequest request{.shooter = {{0, 0, 1}}, .target = {{20, 0, 1}}, .speed = 10};
    Collider door = fence_of(3);
    door.velocity = {0, 6, 0};
    EXPECT_OK(aim_clear(scene_with({door}), request).status);
    door.position.y = -6;
    EXPECT_EQ(aim_clear(scene_with({door}), request).status, Status::blocked);
}

TEST(ClearShot, FriendsBlockOnlyIfAskedAndTheTargetNeverDoes) {
    const AimRequest request{.target = {{20, 0, 0}}, .speed = instant};
    Scene scene = scene_with({{.radius = 0.5, .id = 1}, {.position = {20}, .radius = 0.5, .id = 2}});
    EXPECT_OK(aim_clear(scene, request, {.filter = {.owner = 1}}).status);
    scene.add({.position = {10}, .radius = 0.5, .id = 3});
    EXPECT_OK(aim_clear(scene, request).status);
    const ClearShot shot = aim_clear(scene, request, {.filter = {.owner = 1}});
    EXPECT_EQ(shot.blocker.id, 3U);
    EXPECT_NEAR(shot.blocker.entry, 9.5 / 20, 1e-12);
}

TEST(ClearShot, APointOnTheFloorCanBeAimedAtAndABarrelCannotPokeThroughAWall) {
    const Scene scene = scene_with({plane_wall({}, {0, 0, 1}), box_wall({-1, -1, 0}, {-0.9, 1, 9})});
    AimRequest request = lob_of_twenty;
    request.target = {{20, 0, 0}};
    EXPECT_LT(aim_clear(scene, request).time, 1.1);
    // A ball that comes in low touches the floor well short.
    EXPECT_EQ(aim_clear(scene, request, {.radius = 0.2}).status, Status::blocked);
    EXPECT_LT(aim_clear(scene, request, {.radius = 0.2, .reach = 0.6}).time, 1.1);
    const Turret turret{.barrel_length = 1.5};
    EXPECT_EQ(aim_clear(scene, {.shooter = {{0, 0, 1}}, .target = {{-9, 0, 1}}, .speed = 50, .turret = &turret}).status,
              Status::blocked);
}

TEST(ClearShot, ItChoosesAPartThatCanBeSeenAndTheWorldHitsThatPart) {
    enum : std::uint8_t { chest, head };
    const std::vector<Part> parts{{.shape = Shape::capsule, .radius = 0.25, .extent = {0, 0, 0.3}}, {.radius = 0.12}};
    const std::vector<Transform> bones{{.position = {0, 0, 1}}, {.position = {0, 0, 1.75}}};
    const Vec3 run{0, 3, 0};
    const AimRequest request{.shooter = {{0, 0, 1.7}}, .target = {{10.6, 0, 1}, run}, .speed = 40};
    const auto part_hit = [&](double fence, std::vector<std::uint32_t> wanted) -> std::optional<std::uint32_t> {
        World world = *World::create({.max_parts = 2});
        world.add(fence_of(fence));
        const ColliderHandle rig = *world.add_rig({parts, 5}, {bones, {{10.6, 0, 0}}, run});
        const ClearShot shot = aim_clear(world.scene(), request, {.target = rig, .parts = wanted});
        if (!shot) return {};
        const Event hit = play(world, shot, 1).events.at(0);
        EXPECT_EQ(hit.collider, rig);
        EXPECT_EQ(hit.part, shot.part);
        return shot.part;
    };
    EXPECT_EQ(part_hit(0.5, {}), chest);
    EXPECT_EQ(part_hit(0.5, {head, chest}), head);
    EXPECT_EQ(part_hit(1.3, {chest, head}), chest);
    EXPECT_EQ(part_hit(1.6, {chest, head}), head);
    EXPECT_EQ(part_hit(1.6, {chest}), std::nullopt);
    EXPECT_EQ(part_hit(1.8, {}), head);
    EXPECT_EQ(part_hit(1.9, {}), std::nullopt);
}

TEST(ClearShot, ARigIsTheTargetByItsPartsAndOneOutOfTheLimitsGivesWayToAnother) {
    const std::vector<Part> parts{{.shape = Shape::capsule, .radius = 0.25, .extent = {0, 0, 0.3}}, {.radius = 0.12}};
    const std::vector<Transform> bones{{.position = {0, 0, 1}}, {.position = {0, 0, 1.75}}};
    Scene scene = *Scene::create({.max_parts = 4});
    const ColliderHandle enemy = *scene.add_rig({parts, 5}, {bones, {{10, 0, 0}}});
    AimRequest request{.shooter = {{0, 0, 1.5}}, .target = {{10, 0, 1}}, .speed = 40};
    EXPECT_OK(aim_clear(scene, request, {.filter = {.owner = 1}}).status);

    const Turret level_or_up{.min_pitch = 0};
    const std::array<std::uint32_t, 2> chest_then_head{0, 1};
    request.turret = &level_or_up;
    const ClearShot shot = aim_clear(scene, request, {.target = enemy, .parts = chest_then_head});
    EXPECT_OK(shot.status);
    EXPECT_EQ(shot.part, 1U);

    request.turret = nullptr;
    scene.add_rig({parts, 7}, {bones, {{9.3, 0, 0}}});
    EXPECT_EQ(aim_clear(scene, request, {.filter = {.owner = 1}}).blocker.id, 7U);
}

TEST(ClearShot, ARigThatIsShownLateCanBeAimedAtWhereItTrulyIs) {
    const std::vector<Part> parts{{.radius = 0.12}};
    const std::vector<Transform> bones{{.position = {0, 0, 1.75}}};
    Scene scene = *Scene::create({.max_parts = 1});
    const ColliderHandle late = *scene.add_rig({parts}, {bones, {{10, -0.6, 0}}});
    const std::array<std::uint32_t, 1> head{0};
    const ClearShot shot = aim_clear(scene, {.target = {{10, 0, 0}, {0, 6, 0}}, .speed = 60},
                                     {.target = late, .parts = head, .shown_at = Vec3{10, -0.6, 0}});
    ASSERT_OK(shot.status);
    EXPECT_TRUE(near(shot.velocity * shot.time, {10, 6 * shot.time, 1.75}, 1e-6));
}

TEST(ClearShot, ATurningTurretCanTellCoverFromItsOwnLimits) {
    const std::vector<Part> parts(3, {.radius = 0.2});
    const std::vector<Transform> bones{{.position = {0, 0, 1.1}}, {.position = {0, 0, 1.7}}, {.position = {0, 0, 0.4}}};
    const std::array<std::uint32_t, 3> all{0, 1, 2};
    const Turret gun{.barrel_length = 0.6,
                     .max_pitch = 0.9,
                     .direction = {1, 0, 0},
                     .min_yaw = -0.7,
                     .max_yaw = 0.7,
                     .yaw_rate = 1.5,
                     .pitch_rate = 0.5};
    const auto status_at = [&](const Vec3& place) {
        Scene scene = scene_with({fence_of(5)});
        const Vec3 walk{0, 1, 0};
        const ColliderHandle rig = *scene.add_rig({parts}, {bones, {place}, walk});
        const AimRequest request{
            .shooter = {{0, 0, 1.6}}, .target = {place, walk}, .speed = 60, .flight = {earth}, .turret = &gun};
        return aim_clear(scene, request, {.radius = 0.02, .target = rig, .parts = all}).status;
    };
    EXPECT_EQ(status_at({15, 0, 0}), Status::blocked);
    EXPECT_EQ(status_at({8, -12, 0}), Status::outside_yaw_limits);
}

TEST(ClearShot, WorksInTwoDimensions) {
    Scene2 scene = *Scene2::create();
    scene.add(box_wall<Vec2>({9, 0}, {11, 6}));
    const ClearShot2 shot =
        aim_clear(scene, {.target = {{20, 0}}, .speed = 20, .flight = {{0, -9.81}}}, {.radius = 0.1});
    EXPECT_OK(shot.status);
    EXPECT_GT(shot.time, 3.9);
}

TEST(ClearShot, BadInputIsNamed) {
    Scene scene = scene_with({});
    const ColliderHandle ball = *scene.add({.radius = 1});
    const std::array<Part, 1> parts{};
    const std::array<Transform, 1> bones{};
    const ColliderHandle rig = *scene.add_rig({parts}, {bones});
    const std::array<std::uint32_t, 1> second{1};
    const auto status_with = [&](const LineOfFire& line) { return aim_clear(scene, lob_of_twenty, line).status; };
    EXPECT_EQ(status_with({.radius = nan}), Status::bad_radius);
    EXPECT_EQ(status_with({.min_speed = -1}), Status::bad_speed);
    EXPECT_EQ(status_with({.shown_at = Vec3{nan}}), Status::bad_position);
    EXPECT_EQ(status_with({.tolerance = 0}), Status::bad_tolerance);
    EXPECT_EQ(status_with({.target = ball, .parts = second}), Status::wrong_kind);
    EXPECT_EQ(status_with({.target = rig, .parts = second}), Status::bad_index);
    scene.remove(ball);
    EXPECT_EQ(status_with({.target = ball}), Status::stale_handle);
    EXPECT_EQ(aim_clear(scene, {.speed = -1}).status, Status::bad_speed);
    EXPECT_EQ(aim_clear(Scene{}, lob_of_twenty).status, Status::not_created);
}

}  // namespace
}  // namespace deadeye::testing
