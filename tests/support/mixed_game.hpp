#pragma once

// A seeded game with every flight, shape and material, in which things keep changing. It uses no function of the maths
// library, and each tick's changes follow from the seed and the world alone, so a copy plays on alike on any platform.

#include <vector>

#include "deadeye/deadeye.hpp"
#include "support/meshes.hpp"

namespace deadeye::testing {

class MixedGame {
public:
    static constexpr double tick_length = 1. / 60;
    enum Stuff : MaterialId { stone, wood, rubber, glue, metal, ghost };

    explicit MixedGame(std::uint64_t seed, int shots_a_tick = 12) : seed_(seed), shots_a_tick_(shots_a_tick) {}

    [[nodiscard]] const std::vector<Mesh>& meshes() const { return meshes_; }

    /// An empty world that suits the game.
    [[nodiscard]] World empty_world(std::uint32_t max_projectiles = 8000, Simd simd = Simd::automatic,
                                    std::uint32_t history = 16) const {
        return *World::create(options(types(), materials(), max_projectiles, simd, history));
    }

    /// What that world is created with. It points into the two lists.
    [[nodiscard]] WorldOptions options(std::span<const ProjectileType> its_types,
                                       std::span<const Material> its_materials, std::uint32_t max_projectiles = 8000,
                                       Simd simd = Simd::automatic, std::uint32_t history = 16) const {
        const ContactRule rule = [](const Event& contact, Reaction usual) {
            if (contact.material == ghost)
                usual.kind = contact.velocity.x > 0 ? ReactionKind::ignore : ReactionKind::bounce;
            return usual;
        };
        return {.types = its_types,
                .max_projectiles = max_projectiles,
                .max_colliders = 64,
                .history = history,
                .max_rewind = 0.2,
                .max_parts = 48,
                .materials = its_materials,
                .contact_rule = seed_ % 2 == 0 ? rule : ContactRule{},
                .simd = simd};
    }

    void furnish(World& world) const {
        Random random(seed_);
        for (EntityId id = 0; id < collider_count; ++id) world.add(collider(id, random));
        for (EntityId id = 0; id < rig_count; ++id) add_rig(world, random);
        world.add_mesh(meshes_[1], door_at(0));
        world.add_mesh(meshes_[0]);
        world.add(plane_wall({0, 0, -6}, {0.05, 0, 1}));
    }

    /// Makes the changes and the launches that come before a tick.
    void prepare(World& world, int tick) const {
        Random random(seed_ * 100'003 + static_cast<std::uint64_t>(tick));
        for (EntityId id = 0; id < collider_count; ++id) change_collider(world, id, tick, random);
        for (std::uint32_t i = 0; i < rig_count; ++i) {
            const std::array<Transform, 3> bones = bones_of(random);
            const Vec3 root{4.0 * i - 6, tick * tick_length - 3};
            world.pose({collider_count + i, 1}, {bones, {root}, {0, 1}});
        }
        world.place({collider_count + rig_count, 1}, door_at(tick));
        // A salvo of one type lies side by side, and the rest are mixed.
        const int salvo = tick % 8 == 0 ? tick / 8 % type_count : -1;
        for (int i = 0; i < (salvo < 0 ? 1 : 3) * shots_a_tick_; ++i) launch(world, salvo, random);
        meddle(world, random);
    }

    static std::vector<Material> materials() {
        return {{},
                {.resistance = 2, .sheet_thickness = 0.05},
                {.restitution = 0.9, .friction = 0.8},
                {.sticks = true},
                {.friction = 0.05, .ricochet_angle = 0.3, .sticks = false}};
    }

    static std::vector<ProjectileType> types() {
        static constexpr std::array<SpeedKey, 3> stop_and_go{{{0.1, 1}, {0.3, 0}, {0.6, 2}}};
        constexpr Vec3 down{0, 0, -9.81};
        constexpr std::uint16_t always = 0xFFFF;
        std::vector<ProjectileType> all{
            {.pierce = 2, .penetration = 1.5},
            {.flight = {down}, .radius = 0.08, .bounces = always, .restitution = 0.3, .friction = 0.6},
            {.flight = {down}, .bounces = always, .restitution = 0.1, .friction = 0.2},
            {.flight = {.gravity = down, .drag = 0.01, .wind = {6, 2}}, .penetration = 3, .ricochet_angle = 0.5},
            {.flight = {.gravity = down, .damping = 0.7}, .radius = 0.2, .arming_delay = 0.11, .bounces = 4},
            {.flight = {.gravity = down, .damping = 0.1, .engine = Engine::godot},
             .radius = 0.1,
             .bounces = always,
             .friction = 0.5},
            {.flight = {.gravity = down,
                        .drag = 0.02,
                        .wind = {-9},
                        .engine = Engine::box2d3,
                        .tick_rate = 50,
                        .substeps = 4},
             .pierce = 1,
             .bounces = 2},
            {.flight = {.gravity = down, .engine = Engine::jolt, .tick_rate = 144, .max_speed = 20},
             .sticks_to_walls = true},
            {.flight = {.gravity = down, .drag = 0.001, .max_speed = 45, .thrust = 60},
             .radius = 0.05,
             .fuse_radius = 0.5},
            {.flight = {.engine = Engine::physx, .max_speed = 50, .thrust = 30}, .bounces = 1, .turn_rate = 2},
            {.flight = {.gravity = down, .drag = 0.02, .tick_rate = 10}, .turn_rate = 3},
            {.turn_rate = 4, .guidance = Guidance::lead, .lock_cone = 2, .homing_delay = 0.1},
            {.radius = 0.1, .bounces = 2, .restitution = 1, .curve = {0, 1, 3}},
            {.bounces = 1, .penetration = 1, .speed_curve = stop_and_go},
            {.flight = {down}, .pierce = 1, .sticks_to_walls = true, .sticks_to_targets = true, .fuse_radius = 0.1},
            {.flight = {.gravity = down, .drag = 0.05},
             .radius = 0.15,
             .bounces = always,
             .restitution = 0,
             .friction = 0.4,
             .penetration = 0.5}};
        for (ProjectileType& type : all) type.lifetime = type.bounces == always ? 5 : 1.5;
        return all;
    }

private:
    static constexpr int type_count = 16;
    static constexpr EntityId collider_count = 40, rig_count = 4;

    static std::vector<Mesh> make_meshes(Random random) {
        Triangles ground;
        for (int row = 0; row <= 8; ++row) {
            for (int column = 0; column <= 8; ++column)
                ground.vertices.push_back({3.0 * column - 12, 3.0 * row - 12, row < 4 ? -4 : random.between(-5, -3)});
        }
        ground.join_grid(0, 9, 9);
        std::vector<MaterialId> materials(ground.size(), stone);
        for (int i = 0; i < 12; ++i) {
            const Vec3 corner = random.in_box(7);
            ground.add_box(corner, corner + Vec3{random.between(0.05, 1), 3, 3});
            materials.resize(ground.size(), static_cast<MaterialId>(i % 3 == 0 ? wood : i % 6));
        }
        Triangles door;
        door.add_box({0, -0.05, 0}, {4, 0.05, 5});
        return {ground.mesh({.materials = materials}), door.mesh()};
    }

    static Placement door_at(int tick) {
        return {.position = {-2, -6, -4},
                .rotation = {0, 0, (tick % 200 < 100 ? tick % 100 : 100 - tick % 100) / 50.0, 1},
                .rewinds = true};
    }

    static Collider collider(EntityId id, Random& random) {
        const bool is_lift = id % 8 == 2;
        return {.shape = is_lift ? Shape::box : static_cast<Shape>(id % 3),
                .position = random.in_box(7),
                .velocity = random.in_box(id % 5 == 0 ? 3 : 0),
                .radius = random.between(0.3, 1),
                .extent = is_lift ? Vec3{3, 3, 0.2} : random.in_box(1.2),
                .rotation = {is_lift ? 0 : random.between(-1, 1), 0, 0.4, 1},
                .id = id,
                .layers = 1U << (id % 3),
                .wall = id % 2 == 0,
                .rewinds = id % 4 == 0,
                .material = static_cast<MaterialId>(id / 2 % 6)};
    }

    static std::array<Transform, 3> bones_of(Random& random) {
        return {{{}, {Vec3{0, 0, 1} + random.in_box(0.05), {random.between(0, 0.2), 0, 0, 1}}, {{0.6, 0, 0.5}}}};
    }

    static void add_rig(World& world, Random& random) {
        const std::array<Part, 3> parts{{{.shape = Shape::capsule, .radius = 0.4, .extent = {0, 0, 0.5}},
                                         {.radius = 0.3},
                                         {.shape = Shape::box, .extent = {0.1, 0.5, 0.6}, .material = ghost}}};
        const std::array<Transform, 3> bones = bones_of(random);
        world.add_rig({parts, 100}, {bones});
    }

    /// A collider that is removed is added again at once, so it keeps its index.
    static ColliderHandle handle_of(const World& world, EntityId id) {
        ColliderHandle handle{id, 1};
        while (!world.collider(handle) && handle.generation < 99) handle.generation += 2;
        return handle;
    }

    static void change_collider(World& world, EntityId id, int tick, Random& random) {
        const ColliderHandle handle = handle_of(world, id);
        Collider changed = *world.collider(handle);
        const int change = random.below(1500);
        if (change == 0) {
            world.remove(handle);
            world.add(collider(id, random));
            return;
        }
        if (change == 1) changed = collider(id, random);
        if (change == 2) changed.extent = changed.extent * 1.2;
        if (change == 3) changed.material = wood;
        if (change == 4) changed.layers ^= 7;
        if (change > 1495) changed.velocity = random.in_box(change % 2 == 0 ? 2 : 0);
        if (id == 10 && tick % 150 > 70) changed.position.z += 0.02;
        if (id == 18 && tick % 150 > 70) changed.rotation.x += 0.004;
        if (id == 26) changed.rotation.z += 0.01;
        if (change < 5 || change > 1495 || id == 10 || id == 18 || id == 26) world.update(handle, changed, change == 1);
    }

    static void launch(World& world, int salvo, Random& random) {
        const auto type = static_cast<std::uint16_t>(salvo < 0 ? random.below(type_count) : salvo);
        Projectile shot{.position = random.in_box(8), .label = {.owner = 1, .type = type}};
        shot.velocity = random.in_box(random.chance(0.1) ? 300 : random.chance(0.5) ? 30 : 3);
        shot.homing_target = handle_of(world, static_cast<EntityId>(random.below(collider_count)));
        if (random.chance(0.3)) shot.time = world.time() + random.between(-0.18, 0.04);
        if (random.chance(0.1)) shot.mask = 3;
        if (random.chance(0.1)) shot.lifetime = random.between(0, 3);
        world.spawn(shot);
    }

    static void meddle(World& world, Random& random) {
        const std::span<const ProjectileHandle> live = world.projectiles().handle;
        if (live.empty()) return;
        const auto any = [&] { return live[static_cast<std::size_t>(random.below(static_cast<int>(live.size())))]; };
        const ProjectileHandle kicked = any();
        world.update(kicked, {world.body(kicked)->position, random.in_box(20)});
        world.change(any(), {.lifetime = 2, .mask = 5, .owner = 3});
    }

    std::uint64_t seed_;
    int shots_a_tick_;
    std::vector<Mesh> meshes_ = make_meshes(Random(seed_));
};

}  // namespace deadeye::testing
