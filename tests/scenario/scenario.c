/* The game of scenario.cpp, in C99. */

#include <deadeye/deadeye.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define OK(call) expect(deadeye_##call, #call)
#define DEFAULT(type, name) \
    deadeye_##type name;    \
    deadeye_##type##_default(&(name))
#define ADD(digest, ...) add(&(digest), (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}))

enum { PLAYERS = 3, CLIENT = 9 };
static const deadeye_vec3 gravity = {0, 0, -9.81};

static void expect(deadeye_status status, const char* call) {
    if (status == DEADEYE_STATUS_OK) return;
    printf("%s: %s\n", call, deadeye_status_description(status));
    exit(1);
}

static void add(uint32_t* digest, const void* numbers, size_t size) {
    for (size_t i = 0; i < size; ++i) *digest = (*digest ^ ((const uint8_t*)numbers)[i]) * 16777619;
}

static deadeye_mesh* build_level(void) {
    const double boxes[3][6] = {{-30, -30, -1, 30, 30, 0}, {5, -4, 0, 5.125, 4, 1.5}, {20, -9, 0, 21, 9, 6}};
    const uint32_t faces[36] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    double vertices[72];
    uint32_t indices[108];
    uint16_t materials[36];
    for (unsigned i = 0; i < 72; ++i) vertices[i] = boxes[i / 24][i % 3 + 3 * ((i / 3 % 8 >> i % 3) & 1)];
    for (unsigned i = 0; i < 108; ++i) indices[i] = 8 * (i / 36) + faces[i % 36];
    for (unsigned i = 0; i < 36; ++i) materials[i] = i / 12 == 1;
    const deadeye_mesh_options options = {0};
    deadeye_mesh* mesh = NULL;
    OK(mesh_create(vertices, 72, indices, 108, &options, materials, 36, &mesh));
    return mesh;
}

static deadeye_world* create_world(void) {
    DEFAULT(projectile_type_ex, bullet);
    bullet.flight.gravity = gravity;
    bullet.flight.drag = 0.001;
    deadeye_projectile_type_ex types[2] = {bullet, bullet};
    types[0].lifetime = 2;
    types[0].pierce = 1;
    types[0].penetration = 3;
    types[1].radius = 0.1;
    types[1].lifetime = 1.5;
    types[1].bounces = 5;
    types[1].speed_curve[0] = (deadeye_speed_key){0, 1};
    types[1].speed_curve[1] = (deadeye_speed_key){1, 0.5};
    types[1].speed_curve_count = 2;
    DEFAULT(material, plain);
    deadeye_material materials[2] = {plain, plain};
    materials[0].has_restitution = 1;
    materials[0].restitution = 0.25;
    materials[1].resistance = 10;
    DEFAULT(world_options_ex, options);
    options.max_parts = 16;
    deadeye_world* world = NULL;
    OK(world_create_ex(&options, types, 2, materials, 2, &world));
    return world;
}

static deadeye_vec3 place_of(uint32_t player, int tick) {
    return (deadeye_vec3){10.0 + 2 * player, abs(tick % 80 - 40) / 20.0 - player * 0.5, 0};
}

static void ask(deadeye_world* world, deadeye_collider_handle rig, int tick, uint32_t* digest) {
    const deadeye_scene* const scene = deadeye_world_scene(world);
    DEFAULT(cast, cast);
    cast.from = (deadeye_vec3){8, 0, 1};
    cast.to = (deadeye_vec3){30, 0, 1};
    cast.has_time = 1;
    cast.time = tick / 60.0 - 0.1;
    deadeye_contact seen;
    OK(scene_cast(scene, &cast, NULL, 0, &seen));
    DEFAULT(aim_request_ex, request);
    request.shooter.position.z = 1;
    request.target.position = place_of(0, tick);
    request.target.position.z = 1;
    request.speed = 15;
    request.flight.gravity = gravity;
    DEFAULT(line_of_fire, line);
    line.target = rig;
    deadeye_clear_shot clear;
    OK(scene_aim_clear(scene, &request, &line, NULL, 0, NULL, &clear));
    ADD(*digest, seen.entry, seen.id, clear.shot.time, clear.shot.direction.z, clear.part);

    DEFAULT(splash, blast);
    blast.centre = (deadeye_vec3){4, 0, 1};
    blast.radius = 9;
    deadeye_victim victims[PLAYERS];
    size_t count = 0;
    OK(scene_splash(scene, &blast, victims, PLAYERS, &count));
    for (size_t i = 0; i < count; ++i) ADD(*digest, victims[i].distance, victims[i].cover);
}

static deadeye_world* save_and_load(deadeye_world* world, const deadeye_mesh* level, uint32_t* digest) {
    size_t size = 0;
    deadeye_world_save(world, NULL, 0, &size);
    uint8_t* const bytes = malloc(size);
    OK(world_save(world, bytes, size, &size));
    for (size_t i = 0; i < size; ++i) ADD(*digest, bytes[i]);
    deadeye_world_destroy(world);
    world = create_world();
    OK(world_load(world, bytes, size, &level, 1));
    free(bytes);
    return world;
}

int main(void) {
    deadeye_mesh* const level = build_level();
    deadeye_world* world = create_world();
    deadeye_collider_handle ground, rigs[PLAYERS];
    DEFAULT(placement, placement);
    OK(scene_add_mesh(deadeye_world_scene(world), level, &placement, &ground));
    DEFAULT(part, ball);
    deadeye_part parts[2] = {ball, ball};
    parts[0].shape = DEADEYE_SHAPE_CAPSULE;
    parts[0].radius = 0.3;
    parts[0].extent.z = 0.5;
    parts[1].radius = 0.2;
    parts[1].material = 2;
    deadeye_transform bones[2] = {{{0, 0, 0.8}, {0, 0, 0, 1}}, {{0, 0, 1.75}, {0, 0, 0, 1}}};
    DEFAULT(pose, pose);
    for (uint32_t p = 0; p < PLAYERS; ++p) {
        const deadeye_rig rig = {.id = p};
        pose.root.position = place_of(p, 0);
        OK(scene_add_rig(deadeye_world_scene(world), &rig, parts, 2, &pose, bones, 2, &rigs[p]));
    }

    DEFAULT(weapon_definition, definition);
    definition.speed = 80;
    definition.pellets = 4;
    definition.spread.half_angle = 0.05;
    definition.seed = 7;
    deadeye_weapon* shotgun = NULL;
    deadeye_weapon_state state;
    OK(weapon_create(&definition, NULL, 0, NULL, 0, &shotgun));
    OK(weapon_initial_state(shotgun, &state));
    state.held = 1;
    DEFAULT(game_value, health);
    DEFAULT(stream_options, streaming);
    DEFAULT(tracker_options_ex, tracking);
    deadeye_stream_sender* sender = NULL;
    deadeye_stream_receiver* receiver = NULL;
    deadeye_tracker* tracker = NULL;
    OK(stream_sender_create(&streaming, &health, 1, &sender));
    OK(stream_receiver_create(&streaming.format, &health, 1, NULL, &receiver));
    OK(tracker_create_ex(&tracking, &health, 1, &tracker));
    OK(stream_sender_add_client(sender, CLIENT));

    uint32_t events = 2166136261U, queries = events, stream = events, saved = events;
    int counts[9] = {0};
    for (int tick = 0; tick < 120; ++tick) {
        const double now = tick / 60.0, end = (tick + 1) / 60.0;
        deadeye_snapshot_message entities[PLAYERS];
        double values[PLAYERS];
        bones[0].rotation.x = tick / 400.0;
        for (uint32_t p = 0; p < PLAYERS; ++p) {
            pose.root.position = place_of(p, tick);
            OK(scene_pose(deadeye_world_scene(world), &rigs[p], &pose, bones, 2, 0));
            entities[p] = (deadeye_snapshot_message){p, {.time = now, .position = pose.root.position}};
            values[p] = 100 - tick * 0.25;
        }

        size_t count = 0;
        deadeye_weapon_event shots[4];
        DEFAULT(weapon_tick, played);
        played.start = now;
        played.end = end;
        played.muzzle.position.z = 1.25;
        played.owner = CLIENT;
        OK(weapon_operate(shotgun, &state, &played, NULL, 0, shots, 4, &count));
        for (size_t i = 0; i < count; ++i) OK(world_fire(world, shotgun, &shots[i]));
        if (tick % 20 == 0) {
            DEFAULT(projectile_ex, grenade);
            grenade.position.z = 1;
            grenade.velocity = (deadeye_vec3){9, 1, 2};
            grenade.label.type = 1;
            grenade.has_lifetime = 1;
            grenade.lifetime = 1.25;
            deadeye_projectile_handle handle;
            OK(world_spawn_ex(world, &grenade, &handle));
            ask(world, rigs[0], tick, &queries);
        }

        deadeye_event happened[64];
        OK(world_advance(world, end, happened, 64, &count));
        for (const deadeye_event* e = happened; e < happened + count; ++e) {
            ++counts[e->kind];
            ADD(events, e->time, e->point.x, e->velocity.z, e->id, e->part, e->material);
        }

        uint8_t packet[200];
        OK(stream_sender_publish(sender, now, entities, PLAYERS, values, PLAYERS));
        OK(stream_sender_write(sender, CLIENT, packet, sizeof packet, &count));
        for (size_t i = 0; i < count; ++i) ADD(stream, packet[i]);
        if (tick % 5 != 4) {
            deadeye_stream_delivery delivery;
            double acknowledged = 0;
            OK(stream_receiver_read(receiver, packet, count, now + 0.05, tracker, &delivery));
            OK(stream_receiver_write_acknowledgement(receiver, packet, sizeof packet, &count));
            OK(stream_sender_read_acknowledgement(sender, CLIENT, packet, count, &acknowledged));
        }
        deadeye_view view;
        OK(tracker_advance(tracker, now + 0.05));
        OK(tracker_delayed(tracker, 1, &view));
        OK(tracker_delayed_values(tracker, 1, values, 1, &count));
        ADD(stream, view.position.y, values[0]);

        if (tick == 60) world = save_and_load(world, level, &saved);
    }
    uint64_t level_hash = 0, world_hash = 0;
    OK(mesh_hash(level, &level_hash));
    OK(world_hash(world, &world_hash));
    printf("hits %d, walls %d, bounces %d, entries %d\n", counts[DEADEYE_EVENT_KIND_HIT],
           counts[DEADEYE_EVENT_KIND_WALL], counts[DEADEYE_EVENT_KIND_BOUNCE], counts[DEADEYE_EVENT_KIND_ENTER]);
    printf("events %08x\nqueries %08x\nstream %08x\nsaved %08x\n", events, queries, stream, saved);
    printf("level %016" PRIx64 "\nworld %016" PRIx64 "\n", level_hash, world_hash);

    deadeye_mesh_destroy(level);
    deadeye_world_destroy(world);
    deadeye_weapon_destroy(shotgun);
    deadeye_stream_sender_destroy(sender);
    deadeye_stream_receiver_destroy(receiver);
    deadeye_tracker_destroy(tracker);
}
