// The self-check's three small games. Their values are arbitrary, but any change to them, or to the order in which they
// are drawn, changes the pinned hash.

#include "math/roots.hpp"
#include "selfcheck/check_run.hpp"

namespace deadeye::detail {
namespace {

/// A shotgun that turns as it fires and reloads, among moving colliders of each shape.
void check_weapon_among_colliders(CheckRun& run) {
    std::array<ProjectileType, 6> types{};
    for (int i = 0; i < 6; ++i)
        types[i] = {.flight = run.flight(i * 3),
                    .radius = 0.05 * i,
                    .lifetime = 1,
                    .pierce = 1,
                    .bounces = 9,
                    .friction = 0.2,
                    .turn_rate = i == 4 ? 2.0 : 0};
    Result<World> world = World::create(
        {.types = types, .max_projectiles = 512, .max_colliders = 32, .allocator = run.allocator, .simd = run.simd});
    run.failure = world.status;
    ColliderHandle target = *world->add(plane_wall({0, 0, -3}, {0.1, 0, 1}));
    for (int i = 0; i < 30; ++i) {
        target = *world->add({.shape = static_cast<Shape>(i % 3),
                              .position = run.vector(8),
                              .velocity = run.vector(2),
                              .radius = 0.7,
                              .extent = run.vector(1),
                              .rotation = {run.number(0, 1)},
                              .id = 1,
                              .wall = i % 4 == 0});
    }

    Weapon weapon{.interval = 0.03,
                  .speed = 25,
                  .pellets = 6,
                  .magazine = 12,
                  .reload_time = 0.1,
                  .spread = {.half_angle = 0.4},
                  .bloom_per_shot = 0.01,
                  .turn_per_shot = 0.7};
    WeaponState state = initial_state(weapon);
    state.held = true;
    std::array<WeaponEvent, 8> shots;
    std::array<Event, 96> events;
    for (int tick = 0; tick < 90; ++tick) {
        weapon.projectile_type = static_cast<std::uint16_t>(tick % 6);
        const std::size_t fired = operate(weapon, state, {tick / 60.0, (tick + 1) / 60.0}, shots).size();
        for (std::uint32_t i = 0; i < fired * weapon.pellets; ++i) {
            Result<Projectile> pellet = pellet_of(weapon, shots[i / weapon.pellets], i % weapon.pellets);
            pellet->homing_target = target;
            // The first is spawned late, so that it has to catch up.
            if (i == 0) pellet->time = tick / 60.0 - 0.1;
            if (pellet) run.add(world->spawn(*pellet).status);
        }
        for (const Event& e : world->advance((tick + 1) / 60.0, events))
            run.add(e.kind, e.time, e.point, e.normal, e.velocity, e.projectile, e.collider);
    }
    run.add(world->hash());
}

/// Rough ground, 16 units square.
Result<Mesh> rough_ground(CheckRun& run) {
    constexpr std::uint32_t side = 9;
    std::array<Vec3, std::size_t{side} * side> vertices;
    FixedVector<std::uint32_t, 6 * std::size_t{side} * side> indices;
    for (std::uint32_t row = 0; row < side; ++row) {
        for (std::uint32_t column = 0; column < side; ++column) {
            const std::uint32_t i = row * side + column;
            vertices[i] = {2.0 * column - 8, 2.0 * row - 8, run.number(-4, -2)};
            if (row == 0 || column == 0) continue;
            for (const std::uint32_t corner : {i, i - 1, i - side, i - 1, i - side - 1, i - side}) indices.push(corner);
        }
    }
    return Mesh::create(vertices, {indices.begin(), indices.end()}, {.allocator = run.allocator});
}

/// Casts and a blast, at some time in the recent past.
void check_queries(CheckRun& run, const Scene& scene) {
    const double time = scene.time() - run.number(0, 0.2);
    std::array<Contact, 32> contacts;
    for (const double radius : {0.0, 0.3}) {
        const Cast cast{.from = run.vector(6), .to = run.vector(6), .radius = radius, .time = time, .every_part = true};
        for (const Contact& c : scene.cast_all(cast, contacts))
            run.add(c.entry, c.exit, c.point, c.normal, c.collider, c.part);
    }
    std::array<Victim, 8> victims;
    for (const Victim& v : scene.splash({.centre = run.vector(4), .radius = 3, .time = time}, victims))
        run.add(v.collider, v.part, v.distance, v.point, v.cover);
}

void check_level_aims(CheckRun& run, const World& world, ColliderHandle rig) {
    for (int i = 0; i < 3; ++i) {
        const AimRequest request{
            .shooter = {run.vector(2)}, .target = {run.vector(3)}, .speed = 9, .flight = {{0, 0, -9.81}}};
        const SplashShot blast =
            aim_splash(world.scene(), request, {.blast_radius = 3, .line = {.radius = 0.1, .target = rig}});
        const BankShot bank =
            aim_bank(world, {.shooter = request.shooter, .target = request.target, .speed = 5, .max_throws = 200});
        run.add(blast.status, blast.velocity, blast.chance, bank.status, bank.velocity, bank.miss, bank.trials);
    }
}

/// Grenades among animated rigs, on a mesh, with a second mesh that turns.
void check_rigs_among_meshes(CheckRun& run) {
    const ProjectileType grenade{.flight = {{0, 0, -9.81}}, .radius = 0.1, .lifetime = 1, .pierce = 1, .bounces = 9};
    std::array<Part, 6> parts;
    for (std::size_t i = 0; i < parts.size(); ++i)
        parts[i] = {
            .shape = static_cast<Shape>(i % 3), .position = run.vector(0.2), .radius = 0.4, .extent = run.vector(0.5)};
    std::array<Transform, parts.size()> bones{};
    std::array<ColliderHandle, 4> rigs;

    const Result<Mesh> ground = rough_ground(run);
    Result<World> world = World::create({.types = {&grenade, 1},
                                         .max_projectiles = 64,
                                         .max_colliders = 8,
                                         .history = 16,
                                         .allocator = run.allocator,
                                         .max_parts = parts.size() * rigs.size()});
    if (!ground || !world) {
        run.failure = ground ? world.status : ground.status;
        return;
    }
    world->add_mesh(*ground);
    const ColliderHandle door = *world->add_mesh(*ground, {.rewinds = true});
    for (ColliderHandle& rig : rigs) rig = *world->add_rig({parts}, {bones});

    std::array<Event, 64> events;
    for (int tick = 1; tick <= 48; ++tick) {
        for (const ColliderHandle rig : rigs) {
            for (Transform& bone : bones) bone = {run.vector(1), {run.number(0, 1), 0.3, 0.2}};
            world->pose(rig, {bones, {{rig.index - 3.0, tick / 30.0}}, {0, 2}});
        }
        world->place(door, {.position = {2}, .rotation = {0, 0.8 + tick / 200.0}, .rewinds = true});
        world->spawn({.position = run.vector(2), .velocity = run.vector(12), .time = world->time() - 0.05});
        for (const Event& e : world->advance(tick / 60.0, events))
            run.add(e.kind, e.time, e.point, e.normal, e.collider, e.part);
        check_queries(run, world->scene());
    }
    run.add(world->hash());
    check_level_aims(run, *world, rigs[0]);
}

/// Thrust, steering, penetration and sticking, in salvoes that fill registers; and a world that is saved half-way.
void check_flights_and_materials(CheckRun& run) {
    static constexpr std::array<SpeedKey, 2> slowing{{{0, 2}, {0.3, 0.5}}};
    constexpr Vec3 down{0, 0, -9.81};
    static constexpr std::array<ProjectileType, 6> types{{
        {.flight = {.gravity = down, .drag = 0.01, .max_speed = 20, .thrust = 40}, .fuse_radius = 0.4},
        {.flight = {.gravity = down, .drag = 0.004, .wind = {3, 1}}, .penetration = 2, .ricochet_angle = 0.4},
        {.flight = {.gravity = down, .damping = 0.1, .engine = Engine::godot}, .sticks_to_walls = true},
        {.turn_rate = 5, .guidance = Guidance::lead, .lock_cone = 2},
        {.curve = {0, 1, 2}, .speed_curve = slowing},
        {.flight = {down}, .radius = 0.1, .bounces = 99, .restitution = 0, .friction = 0.9},
    }};
    const Material wood{.resistance = 1};
    Result<World> world = World::create({.types = types,
                                         .max_projectiles = 96,
                                         .max_colliders = 4,
                                         .history = 0,
                                         .allocator = run.allocator,
                                         .materials = {&wood, 1},
                                         .simd = run.simd});
    constexpr std::size_t most_bytes = 16'384;
    const Block bytes = Block(run.allocator).another(most_bytes);
    if (!world || !bytes.data()) {
        run.failure = world ? Status::out_of_memory : world.status;
        return;
    }
    Collider door = box_wall({1, -4, -2}, {1.3, 4, 4});
    const ColliderHandle door_handle = *world->add(door);
    const ColliderHandle target = *world->add({.position = {-4}, .velocity = {0, 2}, .radius = 1});
    world->add(plane_wall({0, 0, -1}, {0.1, 0, 1}));
    for (std::uint32_t i = 0; i < 96; ++i)
        world->spawn({.position = run.vector(0.8),
                      .velocity = run.vector(7),
                      .label = {.type = static_cast<std::uint16_t>(i / 16)},
                      .homing_target = target});

    std::array<Event, 96> events;
    for (int tick = 1; tick <= 40; ++tick) {
        door.rotation.z = tick / 80.0;
        world->update(door_handle, door);
        if (tick == 20) {
            const Written<std::uint8_t> saved =
                world->save({reinterpret_cast<std::uint8_t*>(bytes.data()), most_bytes});
            run.add(saved.items);
            if (const Status status = world->load(saved); status != Status::ok) run.failure = status;
        }
        for (const Event& e : world->advance(tick / 40.0, events)) run.add(e.kind, e.time, e.point, e.velocity);
    }
    run.add(world->hash());
}

}  // namespace

void check_world(CheckRun& run) {
    check_weapon_among_colliders(run);
    check_rigs_among_meshes(run);
    check_flights_and_materials(run);
}

}  // namespace deadeye::detail
