#include "support/meshes.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

constexpr std::array<Part, 2> arm_and_chest{{{.radius = 0.25, .material = 1}, {.radius = 0.5, .material = 2}}};
constexpr std::array<Transform, 2> arm_in_front{{{{-1}}, {}}};

class Scenes : public ::testing::Test {
protected:
    static constexpr double tick = 1. / 64;

    void play(int ticks) {
        for (int i = 0; i < ticks; ++i) ASSERT_OK(scene.advance(scene.time() + tick));
    }
    /// Whether a ray along x, at this y and this many ticks from the start, meets anything.
    [[nodiscard]] bool hits(double y, double ticks) const {
        const Status status = scene.cast({.from = {0, y}, .to = {100, y}, .time = ticks * tick}).status;
        EXPECT_TRUE(status == Status::ok || status == Status::no_contact) << status;
        return status == Status::ok;
    }

    Scene scene = *Scene::create();
};

TEST_F(Scenes, ARigGivesOneContactOrOneForEachPart) {
    const ColliderHandle rig = *scene.add_rig({arm_and_chest, 9}, {arm_in_front, {{5}}});
    std::array<Contact, 4> contacts;
    ASSERT_EQ(scene.cast_all({{}, {10}}, contacts).size(), 1U);
    EXPECT_EQ(std::tuple(contacts[0].collider, contacts[0].id, contacts[0].part, contacts[0].material),
              std::tuple(rig, 9U, 0U, 1));
    ASSERT_EQ(scene.cast_all({.to = {10}, .every_part = true}, contacts).size(), 2U);
    EXPECT_EQ(std::tuple(contacts[1].part, contacts[1].entry, contacts[1].exit), std::tuple(1U, 0.45, 0.55));
    EXPECT_EQ(scene.cast({.to = {10}, .filter = {.owner = 9}}).status, Status::no_contact);
}

TEST_F(Scenes, BatchesAnswerEachCastAndReportWhatDoesNotFit) {
    for (const double x : {2, 4}) scene.add({.position = {x}, .radius = 0.5});
    const std::array<Cast, 3> casts{{{{}, {10}}, {{}, {0, 10}}, {{3}, {5}}}};
    std::array<Contact, 3> contacts;
    ASSERT_EQ(scene.cast_all(casts, contacts).size(), 3U);
    EXPECT_EQ(std::tuple(contacts[1].cast, contacts[2].cast, contacts[2].entry), std::tuple(0U, 2U, 0.25));
    const Written<Contact> cut = scene.cast_all(casts, std::span(contacts).first(2));
    EXPECT_EQ(std::pair(cut.status, cut.needed), std::pair(Status::full, std::size_t{3}));

    const std::array<Cast, 3> mixed{{casts[0], {{nan}}, casts[1]}};
    std::array<Result<Contact>, 3> results;
    ASSERT_OK(scene.cast_any(mixed, results));
    EXPECT_EQ(std::tuple(results[0].status, results[1].status, results[2].status),
              std::tuple(Status::ok, Status::bad_position, Status::no_contact));
    EXPECT_EQ(scene.cast(mixed, std::span(results).first(2)), Status::bad_length);
}

TEST_F(Scenes, AFullSceneKeepsThePastOfAColliderThatChangesShape) {
    scene = *Scene::create({.max_colliders = 1});
    const ColliderHandle player = *scene.add({.shape = Shape::capsule, .position = {9}, .radius = 1, .extent = {0, 2}});
    play(9);
    ASSERT_OK(scene.update(player, {.position = {9}, .radius = 1}));
    play(2);
    EXPECT_TRUE(hits(2.5, 5));
    EXPECT_FALSE(hits(2.5, 10));
    EXPECT_EQ(scene.add({}).status, Status::too_many_colliders);

    ASSERT_OK(scene.update(player, {.position = {9, 50}, .radius = 1}, true));
    EXPECT_FALSE(hits(2.5, 5)) << "a teleport ends the past of its old shape too";
}

TEST_F(Scenes, AWallThatStartsToBeRewoundHasAlwaysBeenThere) {
    Collider wall = box_wall({9, -1, -1}, {10, 1, 1});
    const ColliderHandle handle = *scene.add(wall);
    play(9);
    wall.rewinds = true;
    ASSERT_OK(scene.update(handle, wall));
    EXPECT_TRUE(hits(0, 5));
}

TEST_F(Scenes, CoverIsTheSameFarFromTheOrigin) {
    for (const double x : {0.0, 1e6, 1e7}) {
        scene = *Scene::create();
        scene.add(box_wall({x + 1, -5, 0}, {x + 1.1, 5, 0.6}));
        scene.add({.position = {x + 3, 0, 0.5}, .radius = 0.5});
        std::array<Victim, 1> victims;
        ASSERT_EQ(scene.splash({.centre = {x}, .radius = 5, .normal = {0, 0, 1}}, victims).size(), 1U);
        EXPECT_EQ(victims[0].cover, 1) << x;
    }
}

TEST_F(Scenes, ACapsuleTooShortToSquareHasTheCoverOfASphere) {
    scene.add(box_wall({1, -5, -5}, {1.1, 5, 0}));
    scene.add({.position = {3, 0, 0}, .radius = 0.5});
    scene.add({.shape = Shape::capsule, .position = {3, 0, 0}, .radius = 0.5, .extent = {0, 0, 1e-300}});
    std::array<Victim, 2> victims;
    ASSERT_EQ(scene.splash({.radius = 5}, victims).size(), 2U);
    EXPECT_EQ(victims[0].cover, 0.5);
    EXPECT_EQ(victims[1].cover, 0.5);
}

/// A floor at z = 0, and a wall at x = 10.
Mesh floor_and_wall() {
    const std::array<Vec3, 6> corners{{{-50, -50}, {50, -50}, {0, 50}, {10, -50, -1}, {10, 0, 50}, {10, 50, -1}}};
    const std::array<std::uint32_t, 6> indices{0, 1, 2, 3, 4, 5};
    return *Mesh::create(corners, indices);
}

TEST_F(Scenes, ASphereThatLeavesTheFloorThatItStartsInKeepsItsSize) {
    scene.add_mesh(floor_and_wall());
    const Result<Contact> contact =
        scene.cast({.from = {0, 0, 0.1}, .to = {20, 0, 4.1}, .radius = 0.5, .hits_from_inside = false});
    ASSERT_OK(contact.status);
    EXPECT_NEAR(contact->point.x, 10, 1e-12);
}

TEST_F(Scenes, ASphereThatStartsInAMeshMeetsItHoweverShortOrLongItsCastIs) {
    scene.add_mesh(floor_and_wall());
    for (const double length : {0.0, 1e-300, 1e-163, 1e-99, 1.0, 9e14}) {
        std::array<Contact, 4> contacts;
        ASSERT_FALSE(scene.cast_all({.from = {0, 0, 0.3}, .to = {-length, 0, 0.3}, .radius = 0.5}, contacts).empty());
        EXPECT_TRUE(contacts[0].started_inside) << length;
    }
}

TEST_F(Scenes, SizeAndLayersAreRewound) {
    const Collider standing{.shape = Shape::capsule, .position = {10, 0.9}, .radius = 0.3, .extent = {0, 0.6}};
    Collider changed = standing;
    const ColliderHandle player = *scene.add(standing);
    play(5);
    changed.position.y = 0.6;
    changed.extent.y = 0.3;
    scene.update(player, changed);
    play(5);
    changed.layers = 0;
    scene.update(player, changed);
    play(5);
    EXPECT_TRUE(hits(1.65, 4));
    EXPECT_TRUE(hits(1.49, 4.5));
    EXPECT_FALSE(hits(1.51, 4.5));
    EXPECT_FALSE(hits(1.4, 5));
    EXPECT_TRUE(hits(1, 9.9));
    EXPECT_FALSE(hits(1, 10));
}

TEST_F(Scenes, ALimbSwingsBetweenTwoPoses) {
    const std::array<Part, 1> limb{{{.shape = Shape::capsule, .radius = 0.01, .extent = {0, 1}}}};
    const ColliderHandle rig = *scene.add_rig({limb}, {std::array<Transform, 1>{{{{10}}}}});
    play(8);
    ASSERT_OK(scene.pose(rig, {std::array<Transform, 1>{{{{10, 2}, {std::sin(0.5), 0, 0, std::cos(0.5)}}}}}));
    for (int judged = 0; judged < 3; ++judged, play(1)) {
        const Vec3 tip{0, 1 + std::cos(0.5), std::sin(0.5)};
        EXPECT_NEAR(scene.cast({tip, tip + Vec3{20}, 0, 7.5 * tick})->point.x, 9.99, 1e-6);
        EXPECT_TRUE(hits(-0.9, 7));
    }
}

TEST_F(Scenes, ThingsExistFromWhenTheyAreAddedUntilTheyAreRemoved) {
    scene.add({.position = {10, 0}, .radius = 0.5});
    play(4);
    const ColliderHandle visitor = *scene.add({.position = {10, 5}, .radius = 0.5, .id = 3});
    play(4);
    ASSERT_OK(scene.remove(visitor));
    scene.add({.position = {10, 9}, .radius = 0.5});
    play(4);
    EXPECT_TRUE(hits(0, -10));
    EXPECT_FALSE(hits(5, 3.9));
    EXPECT_EQ(scene.cast({{0, 5}, {20, 5}, 0, 7.9 * tick})->collider, visitor);
    EXPECT_FALSE(hits(5, 8));
    EXPECT_FALSE(hits(9, 7.9));
}

TEST_F(Scenes, ATeleportEndsThePastUnlessTheGameKeepsIt) {
    for (const bool keeps : {false, true}) {
        scene = *Scene::create({.rewinds_across_teleports = keeps});
        const ColliderHandle jumper = *scene.add({.position = {10, -20}, .radius = 0.5});
        play(8);
        scene.update(jumper, {.position = {10, 20}, .radius = 0.5}, true);
        play(2);
        EXPECT_EQ(hits(-20, 7.5), keeps);
        EXPECT_FALSE(hits(0, 7.5));
        EXPECT_FALSE(hits(20, 7.5));
        EXPECT_TRUE(hits(20, 8));
    }
}

TEST_F(Scenes, AHistoryThatIsTooShortIsReported) {
    scene = *Scene::create({.history = 8});
    scene.add({.position = {10}, .velocity = {0, 64}, .radius = 0.4});
    play(40);
    EXPECT_EQ(scene.earliest_time(), 32 * tick);
    EXPECT_TRUE(hits(32, 32));
    EXPECT_EQ(scene.cast({.to = {1}, .time = 31 * tick}).status, Status::history_too_short);
    EXPECT_EQ(scene.line_of_sight({}, {1}, 31 * tick), Status::history_too_short);
    EXPECT_EQ(scene.splash({.time = 31 * tick}, {}).status, Status::history_too_short);
}

TEST_F(Scenes, ALaterTimeCarriesThingsOnByTheirVelocity) {
    scene.add({.position = {10}, .velocity = {0, 64}, .radius = 0.4});
    EXPECT_TRUE(hits(640, 640));
    EXPECT_FALSE(hits(0, 640));
}

TEST_F(Scenes, AnUprightCapsulesCoverDoesNotFollowItsRounding) {
    scene.add(box_wall({2, 0.03, -9}, {2.1, 9, 9}));
    Collider body{.shape = Shape::capsule, .position = {4}, .radius = 0.3, .extent = {0, 0, 0.6}, .id = 2};
    const ColliderHandle handle = *scene.add(body);
    std::array<Victim, 1> victims;
    const double upright = scene.splash({.radius = 8}, victims)[0].cover;
    ASSERT_TRUE(upright > 0.2 && upright < 0.5) << upright;
    for (int i = 0; i < 16; ++i) {
        body.extent = {1e-15 * std::cos(0.4 * i), 1e-15 * std::sin(0.4 * i), 0.6};
        ASSERT_OK(scene.update(handle, body));
        EXPECT_EQ(scene.splash({.radius = 8}, victims)[0].cover, upright) << i;
    }
}

TEST_F(Scenes, SplashGivesDistancesAndCover) {
    Triangles low_wall;
    low_wall.add_parallelogram({2, -9, -9}, {0, 18}, {0, 0, 9});
    scene.add_mesh(low_wall.mesh());
    scene.add({.position = {-3}, .radius = 0.5, .id = 1});
    scene.add({.shape = Shape::capsule, .position = {4}, .radius = 0.3, .extent = {0, 0, 0.6}, .id = 2});
    scene.add_rig({arm_and_chest, 3}, {arm_in_front, {{5, 0, -3}}});
    scene.add({.position = {9}, .radius = 0.5, .id = 4});
    std::array<Victim, 4> victims;
    ASSERT_EQ(scene.splash({.radius = 8}, victims).size(), 3U);
    EXPECT_EQ(std::tuple(victims[0].id, victims[0].distance, victims[0].cover), std::tuple(1U, 2.5, 0.0));
    EXPECT_EQ(std::pair(victims[1].id, victims[1].cover), std::pair(2U, 0.5));
    EXPECT_EQ(std::tuple(victims[2].id, victims[2].part, victims[2].distance, victims[2].cover),
              std::tuple(3U, 0U, 4.75, 1.0));

    // A blast on the wall is on the side that its normal says.
    for (const double side : {-1, 1}) {
        ASSERT_OK(scene.splash({.centre = {2, 0, -3}, .radius = 2, .normal = {side}}, victims).status);
        EXPECT_EQ(std::pair(victims[0].id, victims[0].cover), std::pair(3U, side < 0 ? 1.0 : 0.0));
    }
}

TEST_F(Scenes, LineOfSightIsBlockedByWallsAlone) {
    scene.add({.position = {1}, .radius = 0.5});
    Collider door = box_wall({4, -1, -1}, {5, 1, 1});
    door.velocity = {0, 64};
    door.rewinds = true;
    door.layers = 2;
    scene.add(door);
    EXPECT_OK(scene.line_of_sight({}, {4}));
    EXPECT_OK(scene.line_of_sight({4}, {}));
    EXPECT_EQ(scene.line_of_sight({}, {9}), Status::blocked);
    EXPECT_OK(scene.line_of_sight({}, {9}, {}, 1));
    play(5);
    EXPECT_OK(scene.line_of_sight({}, {9}));
    EXPECT_EQ(scene.line_of_sight({}, {9}, 0.5 * tick), Status::blocked);
}

TEST_F(Scenes, ARefusedCallNamesItsCauseAndChangesNothing) {
    scene = *Scene::create({.max_colliders = 3, .max_parts = 3});
    const Mesh mesh = terrain(2, 1).mesh();
    const ColliderHandle gone = *scene.add({});
    scene.remove(gone);
    const ColliderHandle rig = *scene.add_rig({arm_and_chest}, {arm_in_front});
    const ColliderHandle level = *scene.add_mesh(mesh);
    play(3);
    const std::uint64_t before = scene.hash();

    const std::array<Transform, 2> bad_place{{{{7}}, {{nan}}}}, bad_turn{{{{7}}, {{}, {0, 0, 0, 0}}}};
    const std::array<Part, 2> flat{{{}, {.shape = Shape::plane, .extent = {1}}}};
    EXPECT_EQ(scene.pose(rig, {std::span(arm_in_front).first(1)}), Status::bad_pose_count);
    EXPECT_EQ(scene.pose(rig, {bad_place}, true), Status::bad_position);
    EXPECT_EQ(scene.pose(rig, {bad_turn}), Status::bad_orientation);
    EXPECT_EQ(scene.pose(gone, {arm_in_front}), Status::stale_handle);
    EXPECT_EQ(scene.pose(level, {arm_in_front}), Status::wrong_kind);
    EXPECT_EQ(scene.reshape(rig, flat), Status::bad_shape);
    EXPECT_EQ(scene.reshape(rig, std::span(arm_and_chest).first(1)), Status::bad_part_count);
    EXPECT_EQ(scene.add_rig({}, {}).status, Status::bad_part_count);
    EXPECT_EQ(scene.add_rig({arm_and_chest}, {arm_in_front}).status, Status::too_many_parts);
    EXPECT_EQ(scene.add_mesh({}).status, Status::no_faces);
    EXPECT_EQ(scene.place(level, {.velocity = {inf}}), Status::bad_velocity);
    EXPECT_EQ(scene.place(gone, {}), Status::stale_handle);
    EXPECT_EQ(scene.update(rig, {}), Status::wrong_kind);
    EXPECT_EQ(scene.remove(gone), Status::stale_handle);
    EXPECT_EQ(scene.advance(0), Status::time_not_later);
    EXPECT_EQ(scene.cast({.radius = -1}).status, Status::bad_radius);
    EXPECT_EQ(scene.cast({.time = nan}).status, Status::bad_time);
    EXPECT_EQ(scene.copy_from(*Scene::create()), Status::bad_capacity);
    EXPECT_EQ(scene.hash(), before);

    scene.add({});
    EXPECT_EQ(scene.add({}).status, Status::too_many_colliders);
    EXPECT_EQ(Scene::create({.max_colliders = 1U << 23U}).status, Status::bad_capacity);
    EXPECT_EQ(Scene().cast(Cast{}).status, Status::not_created);
}

TEST(Scene, RigsThatComeAndGoReuseTheirRoomAndAllocateNothing) {
    CountingAllocator memory;
    Scene scene = *Scene::create({.max_colliders = 8, .max_parts = 24, .allocator = memory.get()});
    Random random(1);
    std::array<ColliderHandle, 4> rigs;
    std::array<std::uint32_t, 4> counts{};
    for (int i = 1; i < 500; ++i) {
        const int lane = random.below(4);
        scene.remove(rigs[lane]);
        counts[lane] = 1 + random.below(6);
        std::vector<Transform> bones(counts[lane]);
        for (std::uint32_t part = 0; part < counts[lane]; ++part) bones[part].position = {10.0 - part, 1.0 * lane};
        const Result<ColliderHandle> rig = scene.add_rig({std::vector<Part>(bones.size(), {.radius = 0.25})}, {bones});
        ASSERT_OK(rig.status);
        rigs[lane] = *rig;
        for (int other = 0; other < 4 && i > 30; ++other)
            ASSERT_EQ(scene.cast({{0, 1.0 * other}, {20, 1.0 * other}})->part, counts[other] - 1);
        ASSERT_OK(scene.advance(i / 60.));
    }
    EXPECT_EQ(memory.allocations, 1);
}

}  // namespace
}  // namespace deadeye::testing
