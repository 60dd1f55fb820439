/* A C99 program written against version 1.0: see tour.cpp. */

#include <deadeye/deadeye.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) expect(deadeye_##call, #call)
#define SAY(name, ...) say(name, (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
#define DEFAULT(type, name) \
    deadeye_##type name;    \
    deadeye_##type##_default(&(name))

static void expect(deadeye_status status, const char* call) {
    if (status == DEADEYE_STATUS_OK) return;
    printf("%s: %s\n", call, deadeye_status_description(status));
    exit(1);
}

static void say(const char* name, const double* values, size_t count) {
    printf("%s", name);
    for (size_t i = 0; i < count; ++i) {
        const union {
            double number;
            uint64_t bits;
        } value = {values[i]};
        printf(" %016" PRIx64, value.bits);
    }
    printf("\n");
}

static void say_bytes(const uint8_t* bytes, size_t count) {
    printf("bytes ");
    for (size_t i = 0; i < count; ++i) printf("%02x", bytes[i]);
    printf("\n");
}

static const deadeye_vec3 zero = {0, 0, 0}, place = {40, 5, 2}, pace = {-2, 3, 0}, up = {0, 0, 1},
                          gravity = {0, 0, -9.81};
static const deadeye_spread cone = {DEADEYE_PATTERN_GAUSSIAN, 0.02, 1, 0.01, {0}};
static deadeye_aim_request request;

static void swerve(double t, deadeye_vec3* position, void* user) {
    (void)user, *position = (deadeye_vec3){30, t * t, 0};
}
static deadeye_bool only_slow(const deadeye_shot* shot, void* user) { return (void)user, shot->time > 2; }
static void floor_at_minus_one(deadeye_level_ray* rays, size_t count, void* user) {
    (void)user;
    for (deadeye_level_ray* ray = rays; ray != rays + count; ++ray) {
        if (ray->from.z >= -1 && ray->to.z < -1)
            ray->fraction = (ray->from.z + 1) / (ray->from.z - ray->to.z), ray->normal = up;
    }
}

static void aiming(void) {
    deadeye_vec3 v, line[3];
    deadeye_apex apex;
    deadeye_body body;
    deadeye_range range;
    deadeye_facing axes;
    deadeye_shot shot, all[4];
    double number = 0;
    size_t count = 0;
    const deadeye_motion thrown = {place, up, gravity};
    const deadeye_body start = {place, pace};
    OK(normalized(&place, &line[0])), OK(turn_towards(&place, &up, 0.5, &line[1])),
        OK(rotated(&place, &(deadeye_quat){1, 2, 3, 4}, &line[2]));
    SAY("vectors", line[0].x, line[1].z, line[2].y);
    OK(intercept_point(&zero, 50, &place, &pace, &v));
    SAY("lead", deadeye_intercept_time(&zero, 50, &place, &pace), v.y);
    OK(position_after(&thrown, 2, &v)), OK(apex_of(&thrown, &apex)), OK(time_to_plane(&thrown, &zero, &up, &number));
    SAY("kinematics", v.z, apex.height, number);
    DEFAULT(range_request, far);
    far.speed = 35, far.flight = request.flight;
    OK(fly(&far.flight, &start, 2, &body)), OK(sample_flight(&far.flight, &start, 2, line, 3)),
        OK(max_range(&far, &range));
    SAY("flight", body.position.x, line[1].z, range.distance);
    OK(aim(&request, &shot));
    SAY("aim", shot.velocity.x, shot.velocity.y, shot.velocity.z);
    OK(aim_all(&request, all, 4, &count)), OK(hit_chance(&request, &shot, &cone, 0.2, 1, NULL, 0, &number));
    SAY("all", (double)count, all[1].time, number);

    deadeye_aim_request other = request;
    other.goal = (deadeye_goal){DEADEYE_GOAL_KIND_APEX_HEIGHT, 8};
    other.has_turret = 1, other.turret.delay = 0.1, other.turret.barrel_length = 1, other.turret.direction = up,
    other.turret.turn_rate = 2;
    OK(aim(&other, &shot));
    SAY("turret", shot.fire_time, shot.speed);
    const deadeye_vec3 road[] = {place, pace};
    OK(aim_along_route(&request, road, 2, 4, 1, &shot));
    SAY("route", shot.point.x, shot.point.y, shot.point.z);
    other = request, other.path = swerve, other.line_of_fire = only_slow;
    OK(aim(&other, &shot));
    SAY("callbacks", shot.direction.x, shot.direction.y, shot.direction.z);
    other.flight.drag = -1;
    printf("refusal %s\n", deadeye_status_name(deadeye_aim(&other, &shot)));

    const deadeye_facing facing = {place, zero, zero};
    OK(spread_direction(&cone, &facing, &(deadeye_pellet){42, 7, 3, 1}, 0, NULL, 0, &v));
    SAY("spread", v.x, v.y, v.z);
    OK(launch(&start, &up, 9, 0.5, &body)), OK(unit_axes(&facing, &axes));
    SAY("launch", deadeye_half_angle_at(4, 200), body.velocity.y, axes.right.x);
}

#define BATCHES(T, suffix)                                                                                         \
    {                                                                                                              \
        const T targets[] = {40, 20, 5, -9, 2, 1}, speed = 35;                                                     \
        T time[2], out[6];                                                                                         \
        OK(intercept_times##suffix(NULL, 0, &speed, 1, targets, 6, NULL, 0, time, 2, DEADEYE_SIMD_AUTOMATIC));     \
        OK(spread_directions##suffix(&pellets, out, 6, NULL, 0, NULL, 0, NULL, 0));                                \
        SAY("batch", time[1], out[3]);                                                                             \
        OK(aim_many##suffix(&shots, NULL, 0, NULL, 0, targets, 6, NULL, 0, NULL, 0, &speed, 1, status, 2, time, 2, \
                            NULL, 0));                                                                             \
        OK(segment_positions##suffix(NULL, 0, &one, 1, NULL, 0, NULL, 0, targets, 6, NULL, 0, times, 2, out, 6,    \
                                     deadeye_best_simd()));                                                        \
        SAY("batch", time[1], out[2]);                                                                             \
    }

static void batches(void) {
    const double one = 1, times[] = {0.25, 0.5};
    deadeye_status status[2];
    DEFAULT(spread_batch, pellets);
    DEFAULT(aim_batch, shots);
    pellets.spread = cone, pellets.facing.forward = up, pellets.seed = 42, shots.flight.gravity.z = -10;
    BATCHES(double, )
    BATCHES(float, _f)
}

static void tracking(void) {
    deadeye_trajectory* path = NULL;
    deadeye_sample sample;
    deadeye_vec3 v;
    deadeye_shot shot;
    uint32_t size = 0;
    double distance = 0, chords = 0, time = 0, sent = 0;
    DEFAULT(trajectory_options, smooth);
    DEFAULT(state, still);
    deadeye_state moving = still;
    smooth.orientation = DEADEYE_ORIENTATION_QUATERNION, moving.position = place, moving.velocity = pace,
    moving.angular_velocity = up;
    OK(trajectory_create(&smooth, &path)), OK(trajectory_add(path, 0, &still)), OK(trajectory_clear(path));
    OK(trajectory_set_start(path, 0, &moving)), OK(trajectory_set_end(path, 1, &still)),
        OK(trajectory_update(path, 2, &moving));
    OK(trajectory_add(path, 3, &still)), OK(trajectory_drop_before(path, 1)), OK(trajectory_size(path, &size));
    OK(trajectory_position(path, 1.5, &v)), OK(trajectory_sample(path, 1.5, &sample)),
        OK(trajectory_distance(path, 1, 3, 1e-9, &distance));
    OK(trajectory_chord_distance(path, 1, 3, 9, &chords)), OK(trajectory_time_at_distance(path, 1, 5, 1e-9, &time)),
        OK(trajectory_aim(path, 1.5, &request, &shot));
    SAY("trajectory", size, v.x, sample.state.rotation.z, distance, chords, time, shot.time);

    deadeye_tracker* tracker = NULL;
    deadeye_history* history = NULL;
    DEFAULT(tracker_options, learning);
    DEFAULT(history_options, past);
    DEFAULT(send_filter, filter);
    learning.model = DEADEYE_MODEL_LEARNED, filter.position_threshold = 0.1;
    OK(tracker_create(&learning, &tracker)), OK(history_create(&past, &history));
    for (int i = 0; i < 80; ++i) {
        const double t = i / 16.0;
        const deadeye_snapshot snapshot = {
            .time = t, .position = {t * t, 3 * t, 0}, .has_velocity = 1, .velocity = {2 * t, 3, 0}};
        deadeye_bool send = 0;
        OK(tracker_receive(tracker, 1, &snapshot, t + 0.125)), OK(tracker_advance(tracker, t + 0.125));
        OK(history_record(history, 1, &snapshot)), OK(should_send(&filter, &snapshot, &send));
        sent += send;
    }
    deadeye_view delayed, present, rewound;
    deadeye_estimate expected, likeliest;
    deadeye_clock_estimate clock;
    OK(tracker_delayed(tracker, 1, &delayed)), OK(tracker_present(tracker, 1, &present)),
        OK(tracker_expected(tracker, 1, 5.5, &expected));
    OK(tracker_likeliest(tracker, 1, 5.5, 0.25, &likeliest)), OK(tracker_clock(tracker, &clock)),
        OK(tracker_aim(tracker, 1, 5, 0, &request, &shot));
    SAY("tracker", delayed.position.x, present.position.x, expected.position.x, expected.error, likeliest.position.x,
        clock.delay, shot.time);
    OK(history_rewind(history, 1, 4.7, &rewound)), OK(tracker_remove(tracker, 1)), OK(history_remove(history, 1));
    SAY("history", rewound.position.x, sent);
    deadeye_trajectory_destroy(path), deadeye_tracker_destroy(tracker), deadeye_history_destroy(history);
}

static void flying(const deadeye_weapon* weapon, const deadeye_weapon_event* shot) {
    deadeye_world *world = NULL, *saved = NULL;
    deadeye_collider_handle target, spare;
    deadeye_projectile_handle missile;
    deadeye_event events[64];
    deadeye_vec3 line[2];
    deadeye_body body;
    size_t count = 0;
    uint32_t live = 0;
    uint64_t hash = 0;
    double time = 0;
    DEFAULT(world_options, options);
    DEFAULT(projectile_type, type);
    DEFAULT(collider, ball);
    DEFAULT(projectile, bullet);
    OK(world_create(&options, NULL, 0, &saved));
    type.flight.gravity = gravity, type.bounces = 2, type.turn_rate = 1, options.level = floor_at_minus_one;
    OK(world_create(&options, &type, 1, &world)), OK(world_add_collider(world, &ball, &target)),
        OK(world_add_collider(world, &ball, &spare));
    ball.position.x = 20, ball.velocity = up, ball.radius = 0.5, ball.id = 5, bullet.velocity = pace;
    OK(world_remove_collider(world, &spare)), OK(world_update_collider(world, &target, &ball, 1));
    OK(world_spawn(world, &bullet, &missile)), OK(world_remove_projectile(world, &missile)),
        OK(world_spawn(world, &bullet, &missile));
    OK(world_home_on(world, &missile, &target)), OK(world_fire(world, weapon, shot)),
        OK(world_advance(world, 0.5, events, 64, &count));
    OK(world_preview(world, &bullet, 1, line, 2)), OK(world_copy_from(saved, world)),
        OK(world_body(world, &missile, &body));
    OK(world_collider(world, &target, &ball)), OK(world_time(saved, &time)), OK(world_projectile_count(world, &live)),
        OK(world_hash(saved, &hash));
    SAY("world", (double)count, events[0].time, body.position.x, line[1].z, ball.position.z, time, live);
    bullet.velocity = (deadeye_vec3){1, 0, 0}, bullet.has_time = 1, bullet.time = 0.125;
    OK(world_hitscan(world, &bullet, 99, events, 64, &count));
    SAY("hitscan", (double)count, events[0].point.x);
    deadeye_neighbor found[2];
    bullet.velocity = pace, bullet.has_time = 0;
    OK(world_update_projectile(world, &missile, &(deadeye_body){up, pace})), OK(world_body(world, &missile, &body));
    OK(world_preview_events(world, &bullet, 1, events, 64, &count)),
        OK(world_neighbors(world, &place, 99, 1, found, 2, &count));
    SAY("queries", body.velocity.y, events[0].time, found[0].distance);
    float positions[48], velocities[48];
    deadeye_label labels[16];
    deadeye_projectile_handle handles[16];
    OK(world_positions(world, positions, 48, &count)), OK(world_velocities(world, velocities, 48, &count));
    OK(world_labels(world, labels, 16, &count)), OK(world_handles(world, handles, 16, &count));
    SAY("arrays", positions[0], velocities[1], labels[0].owner, handles[0].generation);
    printf("hash %016" PRIx64 "\n", hash);
    deadeye_world_destroy(world), deadeye_world_destroy(saved);
}

static void sending(const deadeye_weapon* weapon, const deadeye_weapon_event* shot) {
    deadeye_protocol *server = NULL, *client = NULL;
    deadeye_weapon* agreed = NULL;
    deadeye_message_header header;
    deadeye_projectile pellet;
    uint8_t bytes[512];
    size_t size = 0;
    DEFAULT(protocol_options, options);
    OK(protocol_create(&options, &client));
    options.seed = 9;
    OK(protocol_create(&options, &server)), OK(protocol_add_weapon(server, weapon)),
        OK(protocol_encode_handshake(server, bytes, 512, &size));
    say_bytes(bytes, size);
    deadeye_snapshot_message update = {3, {.time = 1, .position = place, .has_velocity = 1, .velocity = pace}};
    OK(protocol_decode_handshake(client, bytes, size)),
        OK(protocol_encode_snapshot(client, &update, bytes, 512, &size));
    say_bytes(bytes, size);
    OK(protocol_decode_snapshot(server, bytes, size, &update));
    SAY("snapshot", update.snapshot.position.x, update.snapshot.position.y, update.snapshot.position.z);
    deadeye_shot_message message = {0, *shot, 0.1};
    OK(protocol_encode_shot(client, &message, bytes, 512, &size));
    say_bytes(bytes, size);
    OK(protocol_decode_shot(server, bytes, size, 0, &message)), OK(protocol_weapon(client, message.weapon, &agreed)),
        OK(weapon_pellet(agreed, &message.event, 7, &pellet));
    SAY("pellet", pellet.velocity.x, pellet.velocity.y, pellet.velocity.z);
    uint32_t weapons = 0;
    OK(protocol_agreed_options(client, &options)), OK(protocol_weapon_count(client, &weapons));
    SAY("agreed", (double)options.seed, weapons);
    OK(peek_message(bytes, size, &header));
    SAY("peek", header.kind == DEADEYE_MESSAGE_KIND_SHOT, header.size);
    deadeye_weapon_destroy(agreed), deadeye_protocol_destroy(server), deadeye_protocol_destroy(client);
}

static void shooting(void) {
    deadeye_weapon* weapon = NULL;
    deadeye_weapon_definition fan, ring;
    deadeye_weapon_state state;
    deadeye_weapon_event shots[4];
    deadeye_projectile pellet;
    size_t count = 0;
    double half_angle = 0;
    DEFAULT(weapon_definition, definition);
    DEFAULT(weapon_tick, tick);
    definition.pellets = 8, definition.magazine = 5, definition.spread = cone, definition.bloom_per_shot = 0.01,
    tick.end = 0.25, tick.owner = 2;
    OK(weapon_create(&definition, NULL, 0, &(deadeye_vec2){0, 0.01}, 1, &weapon)),
        OK(weapon_initial_state(weapon, &state));
    OK(weapon_operate(weapon, &state, &tick, &(deadeye_weapon_input){0.01, DEADEYE_WEAPON_INPUT_KIND_PRESS}, 1, shots,
                      4, &count));
    OK(weapon_half_angle(weapon, &state, 0.25, 0, 1, &half_angle)), OK(weapon_pellet(weapon, &shots[1], 2, &pellet));
    OK(fan_emitter(3, 1, 2, 3, &fan)), OK(spiral_emitter(4, 1, 2, 3, &ring));
    SAY("weapon", (double)count, state.loaded, half_angle, pellet.velocity.z, fan.speed, ring.turn);
    flying(weapon, &shots[0]);
    sending(weapon, &shots[1]);
    deadeye_weapon_destroy(weapon);
}

int main(void) {
    uint64_t hash = 0;
    deadeye_aim_request_default(&request);
    request.target.position = place, request.target.velocity = pace, request.speed = 35;
    request.flight.gravity = gravity, request.flight.damping = 0.1, request.flight.drag = 0.002;
    request.flight.wind = (deadeye_vec3){1, 2, 0}, request.flight.engine = DEADEYE_ENGINE_GODOT;
    aiming(), batches(), tracking(), shooting();
    printf("selfcheck %s %" PRIu32 "\n", deadeye_status_name(deadeye_selfcheck(DEADEYE_SIMD_AUTOMATIC, &hash)),
           deadeye_simulation_version());
    return strncmp(deadeye_version(), "1.", 2);
}
