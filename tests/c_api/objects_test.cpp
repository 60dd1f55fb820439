// What the C API adds to C++: lifetimes, paths as objects, batches of casts, and structs that have grown.

#include "c_api/calls.hpp"

namespace deadeye::testing {
namespace {

void create_world_with_ball(CObject<deadeye_world>& world, const deadeye_world_options_ex& options) {
    EXPECT_C_OK(deadeye_world_create_ex(&options, nullptr, 0, nullptr, 0, world.out()));
    auto ball = c_default(deadeye_collider_default);
    ball.position.x = 10;
    ball.radius = 1;
    deadeye_collider_handle handle;
    EXPECT_C_OK(deadeye_scene_add_collider(deadeye_world_scene(world), &ball, &handle));
}

TEST(CObjects, WhatAnotherObjectRefersToLastsAsLongAsThatOne) {
    CountingAllocator memory;
    auto options = c_default(deadeye_world_options_ex_default);
    options.allocator = {memory.get().allocate, memory.get().release, &memory};
    CObject world(deadeye_world_destroy);
    create_world_with_ball(world, options);
    auto learning = c_default(deadeye_tracker_options_ex_default);
    learning.model = DEADEYE_MODEL_LEARNED;
    CObject tracker(deadeye_tracker_destroy);
    EXPECT_C_OK(deadeye_tracker_create_ex(&learning, nullptr, 0, tracker.out()));
    EXPECT_C_OK(deadeye_tracker_set_level(tracker, deadeye_world_scene(world), DEADEYE_ALL_LAYERS));

    deadeye_scene_destroy(deadeye_world_scene(world));
    EXPECT_EQ(deadeye_scene_advance(deadeye_world_scene(world), 1), DEADEYE_STATUS_WRONG_KIND);
    world.reset();
    EXPECT_GT(memory.bytes, 0U);
    EXPECT_C_OK(deadeye_tracker_set_level(tracker, nullptr, 0));
    EXPECT_EQ(memory.bytes, 0U);
}

TEST(CObjects, ATargetPathAimsAsItsCppPathDoes) {
    const std::array<Vec3, 3> corners{{{30, 0, 0}, {30, 4, 0}, {20, 9, 0}}};
    std::array<deadeye_vec3, 3> given{{{30, 0, 0}, {30, 4, 0}, {20, 9, 0}}};
    auto request = c_default(deadeye_aim_request_ex_default);
    request.speed = 20;
    CObject path(deadeye_target_path_destroy);
    EXPECT_C_OK(deadeye_target_path_create(nullptr, path.out()));
    deadeye_shot shot;
    EXPECT_EQ(deadeye_aim_ex(&request, path, &shot), DEADEYE_STATUS_BAD_POSITION);

    EXPECT_C_OK(deadeye_target_path_follow_route(path, given.data(), given.size(), 5, 1));
    given = {};
    EXPECT_EQ(deadeye_target_path_follow_route(path, given.data(), given.size(), -1, 0), DEADEYE_STATUS_BAD_SPEED);
    EXPECT_C_OK(deadeye_aim_ex(&request, path, &shot));
    EXPECT_EQ(shot.time, aim({.target = {.path = Route{corners, 5, 1}}, .speed = 20}).time);

    const auto smoothing = c_default(deadeye_trajectory_options_default);
    CObject trajectory(deadeye_trajectory_destroy);
    EXPECT_C_OK(deadeye_trajectory_create(&smoothing, trajectory.out()));
    auto state = c_default(deadeye_state_default);
    state.position.x = 10;
    state.velocity.x = 5;
    EXPECT_C_OK(deadeye_trajectory_add(trajectory, 0, &state));
    EXPECT_C_OK(deadeye_target_path_follow_trajectory(path, trajectory, 1));
    trajectory.reset();
    EXPECT_C_OK(deadeye_aim_ex(&request, path, &shot));
    EXPECT_NEAR(shot.time, 1, 1e-9);
}

TEST(CObjects, ABatchOfCastsListsItsContacts) {
    CObject world(deadeye_world_destroy);
    create_world_with_ball(world, c_default(deadeye_world_options_ex_default));
    const deadeye_scene* const scene = deadeye_world_scene(world);
    std::array<deadeye_cast, 3> casts;
    casts.fill(c_default(deadeye_cast_default));
    casts[1].radius = -1;
    casts[2].to.x = 18;
    std::array<deadeye_contact, 3> contacts;
    std::array<deadeye_status, 3> statuses;
    std::size_t count = 0;
    EXPECT_C_OK(
        deadeye_scene_cast_many(scene, casts.data(), 3, statuses.data(), 3, nullptr, 0, contacts.data(), 3, &count));
    EXPECT_EQ(statuses, (std::array<deadeye_status, 3>{DEADEYE_STATUS_NO_CONTACT, DEADEYE_STATUS_BAD_RADIUS, 0}));
    EXPECT_EQ(std::tuple(count, contacts[0].cast, contacts[0].entry), std::tuple(1U, 2U, 0.5));
    EXPECT_EQ(deadeye_scene_cast_any_many(scene, casts.data(), 3, nullptr, 0, nullptr, 0, contacts.data(), 3, &count),
              DEADEYE_STATUS_BAD_RADIUS);

    casts[1] = casts[2];
    EXPECT_EQ(deadeye_scene_cast_all_many(scene, casts.data(), 3, nullptr, 0, contacts.data(), 1, &count),
              DEADEYE_STATUS_FULL);
    EXPECT_C_OK(deadeye_scene_cast_all_many(scene, casts.data(), 3, nullptr, 0, contacts.data(), count, &count));
    EXPECT_EQ(std::tuple(count, contacts[0].cast, contacts[1].cast), std::tuple(2U, 1U, 2U));
}

TEST(CObjects, ACancelledTickLeavesTheWorldAsItWas) {
    CObject world(deadeye_world_destroy);
    deadeye_world* to_cancel = nullptr;
    auto options = c_default(deadeye_world_options_ex_default);
    options.user = static_cast<void*>(&to_cancel);
    options.contact_rule = [](const deadeye_event*, const deadeye_reaction*, deadeye_reaction*, void* user) {
        deadeye_world_cancel_tick(*static_cast<deadeye_world**>(user));
    };
    create_world_with_ball(world, options);
    const deadeye_projectile bullet{.velocity = {20, 0, 0}, .label = {.owner = DEADEYE_NO_ENTITY}};
    deadeye_projectile_handle handle;
    EXPECT_C_OK(deadeye_world_spawn(world, &bullet, &handle));
    std::uint64_t before = 0, after = 1;
    deadeye_world_hash(world, &before);
    to_cancel = world;
    deadeye_event event;
    std::size_t count = 0;
    EXPECT_EQ(deadeye_world_advance(world, 1, &event, 1, &count), DEADEYE_STATUS_CANCELLED);
    deadeye_world_hash(world, &after);
    EXPECT_EQ(after, before);
    to_cancel = nullptr;
    EXPECT_C_OK(deadeye_world_advance(world, 1, &event, 1, &count));
    EXPECT_EQ(std::tuple(count, event.kind), std::tuple(1U, DEADEYE_EVENT_KIND_HIT));
}

TEST(CObjects, WhatCameLaterHasItsDefaultInAStructThatWasFilledByHand) {
    // Were these taken as zero, the turret could not turn, and the search could try nothing.
    const deadeye_aim_request request{
        .target = {.position = {0, 30, 0}},
        .speed = 25,
        .flight = {.drag = 0.01, .substeps = 1, .tick_rate = 60, .max_speed = inf},
        .max_time = 9,
        .has_turret = 1,
        .turret = {.min_pitch = -1, .max_pitch = 1, .direction = {1, 0, 0}, .turn_rate = 1}};
    deadeye_shot shot;
    EXPECT_C_OK(deadeye_aim(&request, &shot));
    EXPECT_NEAR(shot.fire_time, std::numbers::pi / 2, 1e-6);
    EXPECT_EQ(DEADEYE_INSTANT, instant);
}

TEST(CObjects, TooManySpeedKeysAreRefusedBeforeTheyAreRead) {
    auto type = c_default(deadeye_projectile_type_ex_default);
    type.speed_curve_count = 1'000'000;
    const auto options = c_default(deadeye_world_options_ex_default);
    deadeye_world* world = nullptr;
    EXPECT_EQ(deadeye_world_create_ex(&options, &type, 1, nullptr, 0, &world), DEADEYE_STATUS_BAD_SPEED_CURVE);
}

}  // namespace
}  // namespace deadeye::testing
