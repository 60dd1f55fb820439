#include "support/test.hpp"
#include "support/town.hpp"

namespace deadeye::testing {
namespace {

const AimRequest rocket_at_twenty{.shooter = {{0, 0, 2}}, .target = {{20, 0, 0.9}}, .speed = 25};
constexpr SplashAim rocket_blast{.blast_radius = 3, .body_radius = 0.4, .stray_speed = 2};

World world_with_floor() {
    World world = *World::create();
    world.add(plane_wall({}, {0, 0, 1}));
    return world;
}

/// Flies the shot at players who have strayed at random, and counts those that it hits or that its blast catches.
double share_caught(World& world, const Shot& shot) {
    constexpr int players = 300;
    Random random(1);
    int caught = 0;
    for (int i = 0; i < players; ++i) {
        const Vec3 place = rocket_at_twenty.target.position + Vec3{random.normal(), random.normal()} * (2 * shot.time);
        const ColliderHandle player = *world.add({.position = place, .radius = 0.4});
        const Event end = play(world, shot, 4, 4).events.at(0);
        std::array<Victim, 1> room;
        const Written<Victim> victims =
            world.scene().splash({.centre = end.point, .radius = 3, .normal = end.normal}, room);
        caught += end.kind == EventKind::hit || (!victims.empty() && victims[0].cover < 0.5) ? 1 : 0;
        world.remove(player);
    }
    return 1.0 * caught / players;
}

TEST(SplashShot, TheFloorUnderAPlayerCatchesAsManyAsItSaysAndMoreThanTheDirectShot) {
    World world = world_with_floor();
    const SplashShot shot = aim_splash(world.scene(), rocket_at_twenty, rocket_blast);
    ASSERT_OK(shot.status);
    EXPECT_TRUE(near(shot.point, {20, 0, 0}, 1.1));
    EXPECT_TRUE(near(shot.normal, {0, 0, 1}, 1e-12));
    const double caught = share_caught(world, shot);
    EXPECT_NEAR(caught, shot.chance, 0.07);
    EXPECT_GT(caught, 3 * share_caught(world, aim(rocket_at_twenty)));
}

TEST(SplashShot, ItReachesRoundACorner) {
    World world = world_with_floor();
    world.add(box_wall({17, -9, 0}, {18, 0.5, 9}));
    EXPECT_EQ(aim_clear(world.scene(), rocket_at_twenty).status, Status::blocked);
    const SplashShot shot = aim_splash(world.scene(), rocket_at_twenty, rocket_blast);
    ASSERT_OK(shot.status);
    EXPECT_GT(shot.chance, 0.6);
    EXPECT_GT(share_caught(world, shot), 0.55);

    world.add(box_wall({17, 0, 0}, {18, 9, 9}));
    const SplashShot refused = aim_splash(world.scene(), rocket_at_twenty, rocket_blast);
    EXPECT_EQ(refused.status, Status::blocked);
    EXPECT_EQ(refused.chance, 0);
}

TEST(SplashShot, AJumperIsMetWhereItLandsAndAFlierDirectly) {
    const World world = world_with_floor();
    AimRequest request = rocket_at_twenty;
    request.target = {{20, 0, 1.2}, {0, 5, -2}, earth};
    const SplashShot landing = aim_splash(world.scene(), request, rocket_blast);
    EXPECT_TRUE(near(landing.point, {20, 5 * landing.time, 0}, 1.1));
    request.target = {{20, 0, 30}};
    const SplashShot direct = aim_splash(world.scene(), request, rocket_blast);
    EXPECT_OK(direct.status);
    EXPECT_EQ(direct.normal, Vec3{});
    EXPECT_EQ(direct.point, request.target.position);
}

TEST(SplashShot, ItKeepsTheBlastAwayFromTheShooter) {
    const World world = world_with_floor();
    SplashAim careful = rocket_blast;
    careful.safe_distance = 21;
    const SplashShot shot = aim_splash(world.scene(), rocket_at_twenty, careful);
    ASSERT_OK(shot.status);
    EXPECT_GE(length(shot.point - shot.muzzle), 21);
    careful.safe_distance = 30;
    EXPECT_EQ(aim_splash(world.scene(), rocket_at_twenty, careful).status, Status::blocked);
}

TEST(SplashShot, ALiftIsHitWhereItThenIs) {
    World world = *World::create();
    Collider lift = box_wall({10, -9, -1}, {30, 9, 0});
    lift.velocity = {0, 0, -3};
    world.add(lift);
    AimRequest request = rocket_at_twenty;
    request.target.velocity = lift.velocity;
    const SplashShot shot = aim_splash(world.scene(), request, rocket_blast);
    EXPECT_TRUE(near(shot.normal, {0, 0, 1}, 1e-12));
    EXPECT_NEAR(shot.point.z, -3 * shot.time, 1e-6);
}

TEST(SplashShot, FromAboveInTwoDimensionsItUsesTheWallBehind) {
    Scene2 scene = *Scene2::create();
    scene.add(plane_wall<Vec2>({21, 0}, {-1, 0}));
    const SplashShot2 shot = aim_splash(scene, {.target = {{20, 0}}, .speed = 25}, {.blast_radius = 3});
    EXPECT_TRUE(near(shot.point, {21, 0}, 1.1));
    EXPECT_GT(shot.chance, 0.6);
}

TEST(SplashShot, BadInputIsNamed) {
    const World world = world_with_floor();
    const auto status_with = [&](const SplashAim& splash) {
        return aim_splash(world.scene(), rocket_at_twenty, splash).status;
    };
    EXPECT_EQ(status_with({}), Status::bad_radius);
    EXPECT_EQ(status_with({.blast_radius = 1, .stray_speed = nan}), Status::bad_speed);
    EXPECT_EQ(status_with({.blast_radius = 1, .up = {inf}}), Status::bad_direction);
}

}  // namespace
}  // namespace deadeye::testing
