/**
 * @file
 * Deadeye's C API. Each name mirrors the C++ one, whose header gives the meaning, units and edge cases.
 *
 * - Start every struct that has a `_default` function from it, and zero the rest. `reserved` must stay zero: later
 *   versions take new fields from it, so that sizes never change.
 * - A field `x` that has a `has_x` is optional. Arrays come with their length; one that is empty may be null.
 * - Results go to `out_` pointers. A null pointer gives DEADEYE_STATUS_NULL_POINTER.
 * - A function with a `_capacity` and an `out_count` gives DEADEYE_STATUS_FULL when the array is too short, and has
 *   then changed nothing. The count is then the capacity to try again with.
 * - For 2D, leave z at 0, and set `flat` where it is offered.
 */
#ifndef DEADEYE_H
#define DEADEYE_H

#include <stddef.h>
#include <stdint.h>

#if defined(DEADEYE_EXPORTS) && defined(_WIN32)
#define DEADEYE_API __declspec(dllexport)
#elif defined(DEADEYE_EXPORTS)
#define DEADEYE_API __attribute__((visibility("default")))
#else
#define DEADEYE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t deadeye_bool;

/** How a call ended. */
typedef int32_t deadeye_status;
enum {
    DEADEYE_STATUS_OK,
    DEADEYE_STATUS_UNREACHABLE,
    DEADEYE_STATUS_BLOCKED,
    DEADEYE_STATUS_OUTSIDE_PITCH_LIMITS,
    DEADEYE_STATUS_SPEED_CAPPED,
    DEADEYE_STATUS_EMPTY,
    DEADEYE_STATUS_TIME_NOT_LATER,
    DEADEYE_STATUS_TOO_LONG,
    DEADEYE_STATUS_OUT_OF_MEMORY,
    DEADEYE_STATUS_UNSUPPORTED_SIMD,
    DEADEYE_STATUS_BAD_LENGTH,
    DEADEYE_STATUS_BAD_POSITION,
    DEADEYE_STATUS_BAD_VELOCITY,
    DEADEYE_STATUS_BAD_ACCELERATION,
    DEADEYE_STATUS_BAD_ORIENTATION,
    DEADEYE_STATUS_BAD_DIRECTION,
    DEADEYE_STATUS_BAD_SPEED,
    DEADEYE_STATUS_BAD_TIME,
    DEADEYE_STATUS_BAD_ANGLE,
    DEADEYE_STATUS_BAD_RADIUS,
    DEADEYE_STATUS_BAD_INHERIT,
    DEADEYE_STATUS_BAD_GRAVITY,
    DEADEYE_STATUS_BAD_WIND,
    DEADEYE_STATUS_BAD_DRAG,
    DEADEYE_STATUS_BAD_DAMPING,
    DEADEYE_STATUS_BAD_ENGINE,
    DEADEYE_STATUS_BAD_TICK_RATE,
    DEADEYE_STATUS_BAD_SUBSTEPS,
    DEADEYE_STATUS_BAD_MAX_SPEED,
    DEADEYE_STATUS_BAD_TOLERANCE,
    DEADEYE_STATUS_BAD_GOAL,
    DEADEYE_STATUS_BAD_TURRET,
    DEADEYE_STATUS_BAD_PATTERN,
    DEADEYE_STATUS_BAD_PELLET,
    DEADEYE_STATUS_BAD_OPTION,
    DEADEYE_STATUS_BAD_CAPACITY,
    DEADEYE_STATUS_NOT_CREATED,
    DEADEYE_STATUS_FULL,
    DEADEYE_STATUS_UNKNOWN_ID,
    DEADEYE_STATUS_BAD_FIRE_MODE,
    DEADEYE_STATUS_BAD_AMMUNITION,
    DEADEYE_STATUS_BAD_SHAPE,
    DEADEYE_STATUS_BAD_BOUNCE,
    DEADEYE_STATUS_BAD_PROJECTILE_TYPE,
    DEADEYE_STATUS_STALE_HANDLE,
    DEADEYE_STATUS_TOO_MANY_PROJECTILES,
    DEADEYE_STATUS_TOO_MANY_COLLIDERS,
    DEADEYE_STATUS_TRUNCATED,
    DEADEYE_STATUS_MALFORMED,
    DEADEYE_STATUS_WRONG_VERSION,
    DEADEYE_STATUS_OUT_OF_BOUNDS,
    DEADEYE_STATUS_NULL_POINTER,
    DEADEYE_STATUS_FLUSHES_DENORMALS,
    DEADEYE_STATUS_WRONG_ROUNDING,
    DEADEYE_STATUS_RESULTS_DIFFER,
    DEADEYE_STATUS_NO_CONTACT,
    DEADEYE_STATUS_WRONG_KIND,
    DEADEYE_STATUS_NO_PELLETS,
    DEADEYE_STATUS_BAD_INDEX,
    DEADEYE_STATUS_NO_FACES,
    DEADEYE_STATUS_TOO_MANY_FACES,
    DEADEYE_STATUS_BAD_PART_COUNT,
    DEADEYE_STATUS_BAD_POSE_COUNT,
    DEADEYE_STATUS_TOO_MANY_PARTS,
    DEADEYE_STATUS_HISTORY_TOO_SHORT,
    DEADEYE_STATUS_BAD_THRUST,
    DEADEYE_STATUS_BAD_PENETRATION,
    DEADEYE_STATUS_BAD_GUIDANCE,
    DEADEYE_STATUS_BAD_SPEED_CURVE,
    DEADEYE_STATUS_DAMAGED,
    DEADEYE_STATUS_MISSING_MESH,
    DEADEYE_STATUS_DOES_NOT_FIT,
    DEADEYE_STATUS_BAD_GAME_VALUE,
    DEADEYE_STATUS_BAD_GROUP,
    DEADEYE_STATUS_BAD_STEP,
    DEADEYE_STATUS_DUPLICATE_ID,
    DEADEYE_STATUS_WRONG_FORMAT,
    DEADEYE_STATUS_MISSING_BASELINE,
    DEADEYE_STATUS_OUTSIDE_YAW_LIMITS,
    DEADEYE_STATUS_UNDECIDED
};

/** The instructions that a batch runs on. */
typedef int32_t deadeye_simd;
enum {
    DEADEYE_SIMD_AUTOMATIC,
    DEADEYE_SIMD_SCALAR,
    DEADEYE_SIMD_SSE2,
    DEADEYE_SIMD_AVX2,
    DEADEYE_SIMD_NEON,
    DEADEYE_SIMD_WASM
};

/** Whose stepping a flight follows. */
typedef int32_t deadeye_engine;
enum {
    DEADEYE_ENGINE_EXACT,
    DEADEYE_ENGINE_GODOT,
    DEADEYE_ENGINE_PHYSX,
    DEADEYE_ENGINE_UNITY,
    DEADEYE_ENGINE_JOLT,
    DEADEYE_ENGINE_BOX2D2,
    DEADEYE_ENGINE_BOX2D3,
    DEADEYE_ENGINE_BULLET,
    DEADEYE_ENGINE_TORQUE,
    DEADEYE_ENGINE_RAPIER,
    DEADEYE_ENGINE_HAVOK,
    DEADEYE_ENGINE_PHASER,
    DEADEYE_ENGINE_UNREAL,
    DEADEYE_ENGINE_SOURCE
};

/** Which meeting to choose. */
typedef int32_t deadeye_arc;
enum { DEADEYE_ARC_LOW, DEADEYE_ARC_HIGH };

/** What a shot must achieve when its speed is free. */
typedef int32_t deadeye_goal_kind;
enum {
    DEADEYE_GOAL_KIND_FIXED_SPEED,
    DEADEYE_GOAL_KIND_FLIGHT_TIME,
    DEADEYE_GOAL_KIND_APEX_HEIGHT,
    DEADEYE_GOAL_KIND_LAUNCH_ANGLE,
    DEADEYE_GOAL_KIND_HORIZONTAL_SPEED,
    DEADEYE_GOAL_KIND_LEAST_SPEED
};

/** How pellets fall inside the cone. */
typedef int32_t deadeye_pattern;
enum {
    DEADEYE_PATTERN_UNIFORM,
    DEADEYE_PATTERN_CENTERED,
    DEADEYE_PATTERN_GAUSSIAN,
    DEADEYE_PATTERN_RING,
    DEADEYE_PATTERN_FAN,
    DEADEYE_PATTERN_FIXED
};

/** Where a time lies on a trajectory. */
typedef int32_t deadeye_phase;
enum { DEADEYE_PHASE_BEFORE, DEADEYE_PHASE_INSIDE, DEADEYE_PHASE_AFTER };

/** How a trajectory turns. */
typedef int32_t deadeye_orientation;
enum { DEADEYE_ORIENTATION_WRAPPED_ANGLES, DEADEYE_ORIENTATION_PLAIN_ANGLES, DEADEYE_ORIENTATION_QUATERNION };

/** How a snapshot is carried forward. */
typedef int32_t deadeye_model;
enum {
    DEADEYE_MODEL_HOLD,
    DEADEYE_MODEL_LINEAR,
    DEADEYE_MODEL_QUADRATIC,
    DEADEYE_MODEL_LEARNED,
    DEADEYE_MODEL_TURNING
};

/** How corrections are blended in. */
typedef int32_t deadeye_blend;
enum { DEADEYE_BLEND_FADE, DEADEYE_BLEND_PROJECTIVE, DEADEYE_BLEND_HERMITE, DEADEYE_BLEND_SNAP };

/** What holding the trigger does. */
typedef int32_t deadeye_fire_mode;
enum { DEADEYE_FIRE_MODE_AUTOMATIC, DEADEYE_FIRE_MODE_SEMI_AUTOMATIC, DEADEYE_FIRE_MODE_BURST };

/** What the player did. */
typedef int32_t deadeye_weapon_input_kind;
enum { DEADEYE_WEAPON_INPUT_KIND_PRESS, DEADEYE_WEAPON_INPUT_KIND_RELEASE, DEADEYE_WEAPON_INPUT_KIND_RELOAD };

/** What a weapon did. */
typedef int32_t deadeye_weapon_event_kind;
enum {
    DEADEYE_WEAPON_EVENT_KIND_SHOT,
    DEADEYE_WEAPON_EVENT_KIND_DRY_FIRE,
    DEADEYE_WEAPON_EVENT_KIND_RELOAD_STARTED,
    DEADEYE_WEAPON_EVENT_KIND_RELOADED
};

/** A collider's shape. */
typedef int32_t deadeye_shape;
enum { DEADEYE_SHAPE_SPHERE, DEADEYE_SHAPE_CAPSULE, DEADEYE_SHAPE_BOX, DEADEYE_SHAPE_PLANE };

/** What happened to a projectile. */
typedef int32_t deadeye_event_kind;
enum {
    DEADEYE_EVENT_KIND_HIT,
    DEADEYE_EVENT_KIND_WALL,
    DEADEYE_EVENT_KIND_BOUNCE,
    DEADEYE_EVENT_KIND_REST,
    DEADEYE_EVENT_KIND_EXPIRE
};

/** Which decoder a message needs. */
typedef int32_t deadeye_message_kind;
enum {
    DEADEYE_MESSAGE_KIND_HANDSHAKE,
    DEADEYE_MESSAGE_KIND_SNAPSHOT,
    DEADEYE_MESSAGE_KIND_SHOT,
    DEADEYE_MESSAGE_KIND_STREAM,
    DEADEYE_MESSAGE_KIND_ACKNOWLEDGEMENT,
    DEADEYE_MESSAGE_KIND_CLAIM,
    DEADEYE_MESSAGE_KIND_NOTICE
};

/** A point of a pattern. */
typedef struct deadeye_vec2 {
    double x, y;
} deadeye_vec2;

/** A point or a direction. */
typedef struct deadeye_vec3 {
    double x, y, z;
} deadeye_vec3;

/** A rotation. */
typedef struct deadeye_quat {
    double x, y, z, w;
} deadeye_quat;

/** A position and a velocity. */
typedef struct deadeye_body {
    deadeye_vec3 position, velocity;
} deadeye_body;

/** Motion under constant acceleration. */
typedef struct deadeye_motion {
    deadeye_vec3 position, velocity, acceleration;
} deadeye_motion;

/** The top of an arc. */
typedef struct deadeye_apex {
    double time, height;
    deadeye_vec3 position;
} deadeye_apex;

typedef void* (*deadeye_allocate_fn)(size_t bytes, void* user);
typedef void (*deadeye_release_fn)(void* block, size_t bytes, void* user);

/** The host's memory, or all null for malloc. */
typedef struct deadeye_allocator {
    deadeye_allocate_fn allocate;
    deadeye_release_fn release;
    void* user;
} deadeye_allocator;

/** How a projectile flies. */
typedef struct deadeye_flight {
    deadeye_vec3 gravity;
    double damping, drag;
    deadeye_vec3 wind;
    deadeye_engine engine;
    int32_t substeps;
    double tick_rate, max_speed;
    uint64_t reserved[4];
} deadeye_flight;
DEADEYE_API void deadeye_flight_default(deadeye_flight* out_value);

/** The cone that shots leave in. Points for the fixed pattern are passed beside it. */
typedef struct deadeye_spread {
    deadeye_pattern pattern;
    double half_angle;
    deadeye_bool has_vertical_half_angle;
    double vertical_half_angle;
    uint64_t reserved[2];
} deadeye_spread;

/** Which way a muzzle points. */
typedef struct deadeye_facing {
    deadeye_vec3 forward, up, right;
} deadeye_facing;

/** Names one pellet. */
typedef struct deadeye_pellet {
    uint64_t seed;
    uint32_t shot, index, count;
} deadeye_pellet;
DEADEYE_API void deadeye_pellet_default(deadeye_pellet* out_value);

/** Consecutive shots. */
typedef struct deadeye_spread_batch {
    deadeye_spread spread;
    deadeye_facing facing;
    uint64_t seed;
    uint32_t first_shot, pellets;
    deadeye_bool flat;
    deadeye_simd simd;
    uint64_t reserved[2];
} deadeye_spread_batch;
DEADEYE_API void deadeye_spread_batch_default(deadeye_spread_batch* out_value);

/** A free-speed goal. */
typedef struct deadeye_goal {
    deadeye_goal_kind kind;
    double value;
} deadeye_goal;

/** A mount that pivots at the shooter's position. */
typedef struct deadeye_turret {
    double delay, barrel_length, barrel_right, barrel_up;
    deadeye_vec3 up;
    double min_pitch, max_pitch;
    deadeye_vec3 direction;
    double turn_rate, turn_tolerance;
    uint64_t reserved[4];
} deadeye_turret;
DEADEYE_API void deadeye_turret_default(deadeye_turret* out_value);

/** An answer from aiming. */
typedef struct deadeye_shot {
    deadeye_status status;
    double time;
    deadeye_vec3 point, direction, velocity, muzzle;
    double speed, fire_time, miss;
    uint64_t reserved[4];
} deadeye_shot;

/** Writes the target's position `ahead` seconds from now. */
typedef void (*deadeye_path_fn)(double ahead, deadeye_vec3* out_position, void* user);
/** Returns 0 to refuse an arc. */
typedef deadeye_bool (*deadeye_line_of_fire_fn)(const deadeye_shot* shot, void* user);

/** One shot to solve. `path`, if set, stands in for `target`. */
typedef struct deadeye_aim_request {
    deadeye_body shooter;
    deadeye_motion target;
    double speed;
    deadeye_flight flight;
    double inherit;
    deadeye_arc arc;
    deadeye_bool flat;
    double max_time;
    deadeye_goal goal;
    deadeye_bool has_turret;
    deadeye_turret turret;
    double tolerance;
    deadeye_path_fn path;
    deadeye_line_of_fire_fn line_of_fire;
    void* user;
    uint64_t reserved[8];
} deadeye_aim_request;
DEADEYE_API void deadeye_aim_request_default(deadeye_aim_request* out_value);

/** What the shots of a batch share. */
typedef struct deadeye_aim_batch {
    deadeye_flight flight;
    double inherit, max_time;
    deadeye_arc arc;
    deadeye_simd simd;
    uint64_t reserved[4];
} deadeye_aim_batch;
DEADEYE_API void deadeye_aim_batch_default(deadeye_aim_batch* out_value);

/** A question about maximum range. */
typedef struct deadeye_range_request {
    double speed;
    deadeye_flight flight;
    deadeye_vec3 heading;
    double height;
    uint64_t reserved[4];
} deadeye_range_request;
DEADEYE_API void deadeye_range_request_default(deadeye_range_request* out_value);

/** The farthest shot. */
typedef struct deadeye_range {
    double distance, time;
    deadeye_vec3 direction;
} deadeye_range;

/** Everything about a body at one moment. */
typedef struct deadeye_state {
    deadeye_vec3 position, velocity, acceleration, angles, angular_velocity, angular_acceleration;
    deadeye_quat rotation;
} deadeye_state;
DEADEYE_API void deadeye_state_default(deadeye_state* out_value);

/** How a trajectory interpolates. */
typedef struct deadeye_trajectory_options {
    deadeye_orientation orientation;
    deadeye_bool limit_overshoot;
    double max_extrapolation;
    deadeye_bool estimate_velocity, estimate_angular_velocity;
    deadeye_allocator allocator;
    uint64_t reserved[4];
} deadeye_trajectory_options;
DEADEYE_API void deadeye_trajectory_options_default(deadeye_trajectory_options* out_value);

/** A state, and where it lies on its trajectory. */
typedef struct deadeye_sample {
    deadeye_state state;
    deadeye_phase phase;
} deadeye_sample;

/** An entity's state at one moment of the sender's clock. */
typedef struct deadeye_snapshot {
    double time;
    deadeye_vec3 position;
    deadeye_bool has_velocity;
    deadeye_vec3 velocity;
    deadeye_bool has_acceleration;
    deadeye_vec3 acceleration;
    deadeye_bool has_rotation;
    deadeye_quat rotation;
    deadeye_bool has_angular_velocity;
    deadeye_vec3 angular_velocity;
    uint32_t epoch;
    uint64_t reserved[2];
} deadeye_snapshot;

/** An entity as it should be shown or judged. */
typedef struct deadeye_view {
    double time;
    deadeye_vec3 position, velocity;
    deadeye_quat rotation;
    uint32_t epoch;
    deadeye_bool stale;
    uint64_t reserved[2];
} deadeye_view;

/** How a tracker works. */
typedef struct deadeye_tracker_options {
    uint32_t max_entities, history;
    deadeye_model model;
    deadeye_blend blend;
    double blend_time, max_extrapolation;
    deadeye_bool estimate_clock;
    double least_latency;
    deadeye_vec3 up;
    deadeye_allocator allocator;
    uint64_t reserved[8];
} deadeye_tracker_options;
DEADEYE_API void deadeye_tracker_options_default(deadeye_tracker_options* out_value);

/** What a tracker makes of its sender's clock. */
typedef struct deadeye_clock_estimate {
    double offset, drift, delay, shown_time;
} deadeye_clock_estimate;

/** A predicted position, and its likely error. */
typedef struct deadeye_estimate {
    deadeye_vec3 position;
    double error;
} deadeye_estimate;

/** How much of the past a server keeps. */
typedef struct deadeye_history_options {
    uint32_t max_entities, history;
    double max_rewind;
    deadeye_allocator allocator;
    uint64_t reserved[4];
} deadeye_history_options;
DEADEYE_API void deadeye_history_options_default(deadeye_history_options* out_value);

/** Decides when to send one entity. */
typedef struct deadeye_send_filter {
    double position_threshold, angle_threshold, heartbeat;
    deadeye_model model;
    deadeye_bool has_last_sent;
    deadeye_snapshot last_sent;
    uint64_t reserved[4];
} deadeye_send_filter;
DEADEYE_API void deadeye_send_filter_default(deadeye_send_filter* out_value);

/** What a weapon is. Its fixed pattern and its recoil are passed beside it. */
typedef struct deadeye_weapon_definition {
    deadeye_fire_mode mode;
    uint32_t burst_count;
    double interval, burst_pause, max_catch_up, speed, inherit;
    uint32_t pellets, projectile_type, magazine, reserve, ammo_per_shot;
    deadeye_bool auto_reload;
    double reload_time;
    deadeye_spread spread;
    uint64_t seed;
    double bloom_per_shot, max_bloom, bloom_recovery, recovery_delay, spread_per_speed;
    deadeye_bool accurate_first_shot;
    double string_gap, turn, turn_per_shot;
    deadeye_allocator allocator;
    uint64_t reserved[8];
} deadeye_weapon_definition;
DEADEYE_API void deadeye_weapon_definition_default(deadeye_weapon_definition* out_value);

/** All that changes about a weapon. */
typedef struct deadeye_weapon_state {
    uint32_t loaded, reserve, next_shot, string_length, burst_left, beats;
    double beat_start, last_shot_time, reloaded_at, bloom;
    deadeye_bool held, press_pending, reloading;
    uint64_t reserved[4];
} deadeye_weapon_state;

/** Something that the player did. */
typedef struct deadeye_weapon_input {
    double time;
    deadeye_weapon_input_kind kind;
} deadeye_weapon_input;

/** A muzzle's pose and velocity. */
typedef struct deadeye_muzzle {
    deadeye_vec3 position, velocity;
    deadeye_facing facing;
} deadeye_muzzle;

/** One tick in a weapon's life. Its inputs are passed beside it. */
typedef struct deadeye_weapon_tick {
    double start, end;
    deadeye_muzzle muzzle;
    deadeye_bool has_muzzle_at_end;
    deadeye_muzzle muzzle_at_end;
    double stance;
    uint32_t owner, slot;
    uint64_t user;
    deadeye_bool flat;
    uint64_t reserved[4];
} deadeye_weapon_tick;
DEADEYE_API void deadeye_weapon_tick_default(deadeye_weapon_tick* out_value);

/** What a weapon did. */
typedef struct deadeye_weapon_event {
    deadeye_weapon_event_kind kind;
    deadeye_bool flat;
    double time;
    deadeye_muzzle muzzle;
    double half_angle;
    uint32_t shot, owner, slot;
    uint64_t user, seed;
    uint64_t reserved[2];
} deadeye_weapon_event;
DEADEYE_API void deadeye_weapon_event_default(deadeye_weapon_event* out_value);

/** Names a projectile. All zero names nothing. */
typedef struct deadeye_projectile_handle {
    uint32_t index, generation;
} deadeye_projectile_handle;

/** Names a collider. All zero names nothing. */
typedef struct deadeye_collider_handle {
    uint32_t index, generation;
} deadeye_collider_handle;

/** Where a projectile came from. */
typedef struct deadeye_label {
    uint64_t user;
    uint32_t owner, shot, pellet, type, slot;
} deadeye_label;

/** A projectile at its launch. */
typedef struct deadeye_projectile {
    deadeye_vec3 position, velocity;
    deadeye_bool has_time;
    double time;
    deadeye_label label;
    deadeye_bool has_eye;
    deadeye_vec3 eye;
    deadeye_collider_handle homing_target;
    uint64_t reserved[2];
} deadeye_projectile;
DEADEYE_API void deadeye_projectile_default(deadeye_projectile* out_value);

/** A target or a wall. In 2D, give a box any ample depth. */
typedef struct deadeye_collider {
    deadeye_shape shape;
    deadeye_vec3 position, velocity;
    double radius;
    deadeye_vec3 extent;
    deadeye_quat rotation;
    uint32_t id, layers;
    deadeye_bool wall;
    uint64_t reserved[4];
} deadeye_collider;
DEADEYE_API void deadeye_collider_default(deadeye_collider* out_value);

/** How one kind of projectile flies and hits. */
typedef struct deadeye_projectile_type {
    deadeye_flight flight;
    double radius, lifetime, arming_delay;
    uint32_t mask, pierce, bounces;
    double restitution, friction, turn_rate;
    deadeye_bool hits_owner, hits_from_inside;
    double tolerance;
    uint64_t reserved[8];
} deadeye_projectile_type;
DEADEYE_API void deadeye_projectile_type_default(deadeye_projectile_type* out_value);

/** What happened to a projectile. */
typedef struct deadeye_event {
    deadeye_event_kind kind;
    deadeye_bool is_final;
    double time;
    deadeye_vec3 point, normal, velocity;
    deadeye_projectile_handle projectile;
    deadeye_label label;
    deadeye_collider_handle collider;
    uint32_t id, sequence;
    uint64_t reserved[2];
} deadeye_event;

/** A target near a point. */
typedef struct deadeye_neighbor {
    deadeye_collider_handle collider;
    uint32_t id;
    double distance;
    deadeye_vec3 point;
    uint64_t reserved[2];
} deadeye_neighbor;

/** A question to the host's level, and its answer. */
typedef struct deadeye_level_ray {
    deadeye_vec3 from, to;
    double radius;
    uint32_t mask;
    double fraction;
    deadeye_vec3 normal;
    uint32_t id;
} deadeye_level_ray;

/** Answers rays. It must be pure and thread-safe. */
typedef void (*deadeye_level_fn)(deadeye_level_ray* rays, size_t rays_count, void* user);
/** Calls `deadeye_run_job(job, i)` once for each i below `count`, on any threads, and returns when all are done. */
typedef void (*deadeye_parallel_for_fn)(size_t count, const void* job, void* user);

/** A world's capacities and callbacks. Its projectile types are passed beside it. */
typedef struct deadeye_world_options {
    uint32_t max_projectiles, max_colliders, history;
    double max_rewind, start_time;
    deadeye_level_fn level;
    deadeye_parallel_for_fn parallel_for;
    void* user;
    deadeye_allocator allocator;
    uint64_t reserved[8];
} deadeye_world_options;
DEADEYE_API void deadeye_world_options_default(deadeye_world_options* out_value);

/** What both sides agree on, apart from the weapons. */
typedef struct deadeye_protocol_options {
    deadeye_vec3 min, max;
    double max_speed, max_acceleration, start_time;
    uint64_t seed;
    deadeye_allocator allocator;
    uint64_t reserved[4];
} deadeye_protocol_options;
DEADEYE_API void deadeye_protocol_options_default(deadeye_protocol_options* out_value);

/** A message's kind, and its size in bytes. */
typedef struct deadeye_message_header {
    deadeye_message_kind kind;
    uint32_t size;
} deadeye_message_header;

/** A snapshot on the wire. */
typedef struct deadeye_snapshot_message {
    uint32_t id;
    deadeye_snapshot snapshot;
} deadeye_snapshot_message;

/** A shot on the wire. */
typedef struct deadeye_shot_message {
    uint32_t weapon;
    deadeye_weapon_event event;
    double view_delay;
} deadeye_shot_message;
DEADEYE_API void deadeye_shot_message_default(deadeye_shot_message* out_value);

typedef struct deadeye_trajectory deadeye_trajectory;
typedef struct deadeye_tracker deadeye_tracker;
typedef struct deadeye_history deadeye_history;
typedef struct deadeye_weapon deadeye_weapon;
typedef struct deadeye_world deadeye_world;
typedef struct deadeye_protocol deadeye_protocol;

/** The library's version, such as "1.0.0". */
DEADEYE_API const char* deadeye_version(void);
/** Machines that must compute the same bits need the same one. */
DEADEYE_API uint32_t deadeye_simulation_version(void);
/** The status's name, such as "bad_drag". */
DEADEYE_API const char* deadeye_status_name(deadeye_status status);
/** A sentence that gives the cause. */
DEADEYE_API const char* deadeye_status_description(deadeye_status status);
/** The instructions that batches use by default. */
DEADEYE_API deadeye_simd deadeye_best_simd(void);
/** OK if this build, on this thread, computes the same bits as every other. The hash covers all modules. */
DEADEYE_API deadeye_status deadeye_selfcheck(deadeye_simd simd, uint64_t* out_hash);

/** A vector at length 1, or zero if it has no direction. */
DEADEYE_API deadeye_status deadeye_normalized(const deadeye_vec3* vector, deadeye_vec3* out_unit);
/** One direction, turned towards another by at most an angle. */
DEADEYE_API deadeye_status deadeye_turn_towards(const deadeye_vec3* from, const deadeye_vec3* to, double max_angle,
                                                deadeye_vec3* out_direction);
/** A vector, turned by a rotation. */
DEADEYE_API deadeye_status deadeye_rotated(const deadeye_vec3* vector, const deadeye_quat* rotation,
                                           deadeye_vec3* out_turned);

/** Seconds until a straight shot meets a target that keeps its velocity; NaN if it never does. */
DEADEYE_API double deadeye_intercept_time(const deadeye_vec3* shooter, double speed, const deadeye_vec3* target,
                                          const deadeye_vec3* target_velocity);
/** Where that meeting happens; UNREACHABLE if there is none. */
DEADEYE_API deadeye_status deadeye_intercept_point(const deadeye_vec3* shooter, double speed,
                                                   const deadeye_vec3* target, const deadeye_vec3* target_velocity,
                                                   deadeye_vec3* out_point);
/** The position after a time under constant acceleration. */
DEADEYE_API deadeye_status deadeye_position_after(const deadeye_motion* motion, double time,
                                                  deadeye_vec3* out_position);
/** The highest point from now on. */
DEADEYE_API deadeye_status deadeye_apex_of(const deadeye_motion* motion, deadeye_apex* out_apex);
/** Seconds until a body next crosses a plane. */
DEADEYE_API deadeye_status deadeye_time_to_plane(const deadeye_motion* motion, const deadeye_vec3* point,
                                                 const deadeye_vec3* normal, double* out_time);
/** A body some time after its launch. */
DEADEYE_API deadeye_status deadeye_fly(const deadeye_flight* flight, const deadeye_body* launch, double time,
                                       deadeye_body* out_body);
/** Positions at even times, for a preview line. */
DEADEYE_API deadeye_status deadeye_sample_flight(const deadeye_flight* flight, const deadeye_body* launch,
                                                 double duration, deadeye_vec3* points, size_t points_length);

/** Finds the shot that hits. Returns the shot's status. */
DEADEYE_API deadeye_status deadeye_aim(const deadeye_aim_request* request, deadeye_shot* out_shot);
/** Aims at a walker on a polyline. */
DEADEYE_API deadeye_status deadeye_aim_along_route(const deadeye_aim_request* request, const deadeye_vec3* route,
                                                   size_t route_count, double speed, double travelled,
                                                   deadeye_shot* out_shot);
/** Every shot that hits, earliest first, as far as they fit. */
DEADEYE_API deadeye_status deadeye_aim_all(const deadeye_aim_request* request, deadeye_shot* shots,
                                           size_t shots_capacity, size_t* out_count);
/** The farthest that a still shooter can land a shot. */
DEADEYE_API deadeye_status deadeye_max_range(const deadeye_range_request* request, deadeye_range* out_range);
/** The chance that one pellet of a shot passes within a radius of its target. */
DEADEYE_API deadeye_status deadeye_hit_chance(const deadeye_aim_request* request, const deadeye_shot* shot,
                                              const deadeye_spread* spread, double radius, uint32_t pellets,
                                              const deadeye_vec2* points, size_t points_count, double* out_chance);

/** The half-angle of a circle of a radius at a range. */
DEADEYE_API double deadeye_half_angle_at(double radius, double range);
/** A facing as three unit axes. */
DEADEYE_API deadeye_status deadeye_unit_axes(const deadeye_facing* facing, deadeye_facing* out_axes);
/** The unit direction of one pellet. */
DEADEYE_API deadeye_status deadeye_spread_direction(const deadeye_spread* spread, const deadeye_facing* facing,
                                                    const deadeye_pellet* pellet, deadeye_bool flat,
                                                    const deadeye_vec2* points, size_t points_count,
                                                    deadeye_vec3* out_direction);
/** A projectile's first state. */
DEADEYE_API deadeye_status deadeye_launch(const deadeye_body* muzzle, const deadeye_vec3* direction, double speed,
                                          double inherit, deadeye_body* out_body);

/*
 * Batches. An array of vectors holds all the x, then all the y, then all the z. An input may instead hold one value
 * or one vector for all items, or nothing for zero. Lengths count numbers, not vectors.
 */

/** Many intercept times. */
DEADEYE_API deadeye_status deadeye_intercept_times(const double* shooter, size_t shooter_count, const double* speed,
                                                   size_t speed_count, const double* target, size_t target_count,
                                                   const double* target_velocity, size_t target_velocity_count,
                                                   double* times, size_t times_length, deadeye_simd simd);
/** Many pellet directions. `forward` and `half_angle` are optional, and set each item's own. */
DEADEYE_API deadeye_status deadeye_spread_directions(const deadeye_spread_batch* batch, double* directions,
                                                     size_t directions_length, const double* forward,
                                                     size_t forward_count, const double* half_angle,
                                                     size_t half_angle_count, const deadeye_vec2* points,
                                                     size_t points_count);
/** Many shots under one flight. `times` and `directions` may be empty. */
DEADEYE_API deadeye_status deadeye_aim_many(const deadeye_aim_batch* batch, const double* shooter, size_t shooter_count,
                                            const double* shooter_velocity, size_t shooter_velocity_count,
                                            const double* target, size_t target_count, const double* target_velocity,
                                            size_t target_velocity_count, const double* target_acceleration,
                                            size_t target_acceleration_count, const double* speed, size_t speed_count,
                                            deadeye_status* statuses, size_t statuses_length, double* times,
                                            size_t times_length, double* directions, size_t directions_length);
/** One position from each of many Hermite segments. */
DEADEYE_API deadeye_status deadeye_segment_positions(const double* start_time, size_t start_time_count,
                                                     const double* end_time, size_t end_time_count,
                                                     const double* start_position, size_t start_position_count,
                                                     const double* start_velocity, size_t start_velocity_count,
                                                     const double* end_position, size_t end_position_count,
                                                     const double* end_velocity, size_t end_velocity_count,
                                                     const double* time, size_t time_count, double* positions,
                                                     size_t positions_length, deadeye_simd simd);

/** Many intercept times. */
DEADEYE_API deadeye_status deadeye_intercept_times_f(const float* shooter, size_t shooter_count, const float* speed,
                                                     size_t speed_count, const float* target, size_t target_count,
                                                     const float* target_velocity, size_t target_velocity_count,
                                                     float* times, size_t times_length, deadeye_simd simd);
/** Many pellet directions. `forward` and `half_angle` are optional, and set each item's own. */
DEADEYE_API deadeye_status deadeye_spread_directions_f(const deadeye_spread_batch* batch, float* directions,
                                                       size_t directions_length, const float* forward,
                                                       size_t forward_count, const float* half_angle,
                                                       size_t half_angle_count, const deadeye_vec2* points,
                                                       size_t points_count);
/** Many shots under one flight. `times` and `directions` may be empty. */
DEADEYE_API deadeye_status deadeye_aim_many_f(const deadeye_aim_batch* batch, const float* shooter,
                                              size_t shooter_count, const float* shooter_velocity,
                                              size_t shooter_velocity_count, const float* target, size_t target_count,
                                              const float* target_velocity, size_t target_velocity_count,
                                              const float* target_acceleration, size_t target_acceleration_count,
                                              const float* speed, size_t speed_count, deadeye_status* statuses,
                                              size_t statuses_length, float* times, size_t times_length,
                                              float* directions, size_t directions_length);
/** One position from each of many Hermite segments. */
DEADEYE_API deadeye_status deadeye_segment_positions_f(
    const double* start_time, size_t start_time_count, const double* end_time, size_t end_time_count,
    const float* start_position, size_t start_position_count, const float* start_velocity, size_t start_velocity_count,
    const float* end_position, size_t end_position_count, const float* end_velocity, size_t end_velocity_count,
    const double* time, size_t time_count, float* positions, size_t positions_length, deadeye_simd simd);

/** An ordered list of timed states. */
DEADEYE_API deadeye_status deadeye_trajectory_create(const deadeye_trajectory_options* options,
                                                     deadeye_trajectory** out_self);
/** Null is allowed. */
DEADEYE_API void deadeye_trajectory_destroy(deadeye_trajectory* self);
/** Replaces the first state. */
DEADEYE_API deadeye_status deadeye_trajectory_set_start(deadeye_trajectory* self, double time,
                                                        const deadeye_state* state);
/** Replaces the last state. */
DEADEYE_API deadeye_status deadeye_trajectory_set_end(deadeye_trajectory* self, double time,
                                                      const deadeye_state* state);
/** Keeps only the old last state and this one. */
DEADEYE_API deadeye_status deadeye_trajectory_update(deadeye_trajectory* self, double time, const deadeye_state* state);
/** Appends a later state. */
DEADEYE_API deadeye_status deadeye_trajectory_add(deadeye_trajectory* self, double time, const deadeye_state* state);
/** Drops the states that no query from this time on needs. */
DEADEYE_API deadeye_status deadeye_trajectory_drop_before(deadeye_trajectory* self, double time);
/** Drops all states. */
DEADEYE_API deadeye_status deadeye_trajectory_clear(deadeye_trajectory* self);
/** The number of states. */
DEADEYE_API deadeye_status deadeye_trajectory_size(const deadeye_trajectory* self, uint32_t* out_size);
/** The whole state at a time. */
DEADEYE_API deadeye_status deadeye_trajectory_sample(const deadeye_trajectory* self, double time,
                                                     deadeye_sample* out_sample);
/** The position at a time. */
DEADEYE_API deadeye_status deadeye_trajectory_position(const deadeye_trajectory* self, double time,
                                                       deadeye_vec3* out_position);
/** The sum of equal-time chords. */
DEADEYE_API deadeye_status deadeye_trajectory_chord_distance(const deadeye_trajectory* self, double from, double to,
                                                             uint32_t chords, double* out_distance);
/** The distance travelled. */
DEADEYE_API deadeye_status deadeye_trajectory_distance(const deadeye_trajectory* self, double from, double to,
                                                       double tolerance, double* out_distance);
/** When it has gone a distance. */
DEADEYE_API deadeye_status deadeye_trajectory_time_at_distance(const deadeye_trajectory* self, double from,
                                                               double distance, double tolerance, double* out_time);
/** Aims at this trajectory. */
DEADEYE_API deadeye_status deadeye_trajectory_aim(const deadeye_trajectory* self, double now,
                                                  const deadeye_aim_request* request, deadeye_shot* out_shot);

/** Follows one sender's entities. */
DEADEYE_API deadeye_status deadeye_tracker_create(const deadeye_tracker_options* options, deadeye_tracker** out_self);
/** Null is allowed. */
DEADEYE_API void deadeye_tracker_destroy(deadeye_tracker* self);
/** Takes a snapshot. */
DEADEYE_API deadeye_status deadeye_tracker_receive(deadeye_tracker* self, uint32_t id, const deadeye_snapshot* snapshot,
                                                   double arrival);
/** Forgets an entity. */
DEADEYE_API deadeye_status deadeye_tracker_remove(deadeye_tracker* self, uint32_t id);
/** Moves both views to the local time. */
DEADEYE_API deadeye_status deadeye_tracker_advance(deadeye_tracker* self, double now);
/** The entity a little in the past, interpolated. */
DEADEYE_API deadeye_status deadeye_tracker_delayed(const deadeye_tracker* self, uint32_t id, deadeye_view* out_view);
/** The entity now, with corrections blended in. */
DEADEYE_API deadeye_status deadeye_tracker_present(const deadeye_tracker* self, uint32_t id, deadeye_view* out_view);
/** The position of least error at a local time. */
DEADEYE_API deadeye_status deadeye_tracker_expected(const deadeye_tracker* self, uint32_t id, double at,
                                                    deadeye_estimate* out_estimate);
/** The position most likely to be hit. */
DEADEYE_API deadeye_status deadeye_tracker_likeliest(const deadeye_tracker* self, uint32_t id, double at, double radius,
                                                     deadeye_estimate* out_estimate);
/** Aims at its likeliest path, or with a radius of 0 at its expected one. */
DEADEYE_API deadeye_status deadeye_tracker_aim(const deadeye_tracker* self, uint32_t id, double now, double radius,
                                               const deadeye_aim_request* request, deadeye_shot* out_shot);
/** The sender's clock, and the moment on show. */
DEADEYE_API deadeye_status deadeye_tracker_clock(const deadeye_tracker* self, deadeye_clock_estimate* out_clock);

/** A server's record of where entities were. */
DEADEYE_API deadeye_status deadeye_history_create(const deadeye_history_options* options, deadeye_history** out_self);
/** Null is allowed. */
DEADEYE_API void deadeye_history_destroy(deadeye_history* self);
/** Takes a snapshot. */
DEADEYE_API deadeye_status deadeye_history_record(deadeye_history* self, uint32_t id, const deadeye_snapshot* snapshot);
/** Forgets an entity. */
DEADEYE_API deadeye_status deadeye_history_remove(deadeye_history* self, uint32_t id);
/** The entity as it was. */
DEADEYE_API deadeye_status deadeye_history_rewind(const deadeye_history* self, uint32_t id, double time,
                                                  deadeye_view* out_view);

/** Whether to send this snapshot, which the filter then takes as sent. */
DEADEYE_API deadeye_status deadeye_should_send(deadeye_send_filter* filter, const deadeye_snapshot* snapshot,
                                               deadeye_bool* out_send);

/** A weapon that fires a fan of bullets. */
DEADEYE_API deadeye_status deadeye_fan_emitter(uint32_t bullets, double half_angle, double speed, double interval,
                                               deadeye_weapon_definition* out_definition);
/** A weapon that fires a ring of bullets, and turns it at each shot. */
DEADEYE_API deadeye_status deadeye_spiral_emitter(uint32_t bullets, double turn_per_shot, double speed, double interval,
                                                  deadeye_weapon_definition* out_definition);

/** A checked definition, with copies of its lists. */
DEADEYE_API deadeye_status deadeye_weapon_create(const deadeye_weapon_definition* definition,
                                                 const deadeye_vec2* points, size_t points_count,
                                                 const deadeye_vec2* recoil, size_t recoil_count,
                                                 deadeye_weapon** out_self);
/** Null is allowed. */
DEADEYE_API void deadeye_weapon_destroy(deadeye_weapon* self);
/** A full magazine and reserve. */
DEADEYE_API deadeye_status deadeye_weapon_initial_state(const deadeye_weapon* self, deadeye_weapon_state* out_state);
/** Runs one tick. */
DEADEYE_API deadeye_status deadeye_weapon_operate(const deadeye_weapon* self, deadeye_weapon_state* state,
                                                  const deadeye_weapon_tick* tick, const deadeye_weapon_input* inputs,
                                                  size_t inputs_count, deadeye_weapon_event* events,
                                                  size_t events_capacity, size_t* out_count);
/** One pellet of a shot. */
DEADEYE_API deadeye_status deadeye_weapon_pellet(const deadeye_weapon* self, const deadeye_weapon_event* shot,
                                                 uint32_t index, deadeye_projectile* out_projectile);
/** The present cone. */
DEADEYE_API deadeye_status deadeye_weapon_half_angle(const deadeye_weapon* self, const deadeye_weapon_state* state,
                                                     double time, double muzzle_speed, double stance,
                                                     double* out_half_angle);

/** For a deadeye_parallel_for_fn to call. */
DEADEYE_API void deadeye_run_job(const void* job, size_t index);

/** Flies projectiles and sweeps them against colliders. */
DEADEYE_API deadeye_status deadeye_world_create(const deadeye_world_options* options,
                                                const deadeye_projectile_type* types, size_t types_count,
                                                deadeye_world** out_self);
/** Null is allowed. */
DEADEYE_API void deadeye_world_destroy(deadeye_world* self);
/** Adds a target or a wall. */
DEADEYE_API deadeye_status deadeye_world_add_collider(deadeye_world* self, const deadeye_collider* collider,
                                                      deadeye_collider_handle* out_handle);
/** Replaces a collider as of now. */
DEADEYE_API deadeye_status deadeye_world_update_collider(deadeye_world* self, const deadeye_collider_handle* handle,
                                                         const deadeye_collider* collider, deadeye_bool teleport);
/** Removes a collider. */
DEADEYE_API deadeye_status deadeye_world_remove_collider(deadeye_world* self, const deadeye_collider_handle* handle);
/** A collider as it is now. */
DEADEYE_API deadeye_status deadeye_world_collider(const deadeye_world* self, const deadeye_collider_handle* handle,
                                                  deadeye_collider* out_collider);
/** Launches a projectile. */
DEADEYE_API deadeye_status deadeye_world_spawn(deadeye_world* self, const deadeye_projectile* projectile,
                                               deadeye_projectile_handle* out_handle);
/** Launches all the pellets of a shot, or none. */
DEADEYE_API deadeye_status deadeye_world_fire(deadeye_world* self, const deadeye_weapon* weapon,
                                              const deadeye_weapon_event* shot);
/** Moves or redirects a projectile. */
DEADEYE_API deadeye_status deadeye_world_update_projectile(deadeye_world* self, const deadeye_projectile_handle* handle,
                                                           const deadeye_body* body);
/** Removes a projectile. */
DEADEYE_API deadeye_status deadeye_world_remove_projectile(deadeye_world* self,
                                                           const deadeye_projectile_handle* handle);
/** Sets or ends a projectile's homing. */
DEADEYE_API deadeye_status deadeye_world_home_on(deadeye_world* self, const deadeye_projectile_handle* handle,
                                                 const deadeye_collider_handle* target);
/** A projectile as it is now. */
DEADEYE_API deadeye_status deadeye_world_body(const deadeye_world* self, const deadeye_projectile_handle* handle,
                                              deadeye_body* out_body);
/** How many are live. */
DEADEYE_API deadeye_status deadeye_world_projectile_count(const deadeye_world* self, uint32_t* out_size);
/** Copies x, y, z of each live projectile in turn, for a renderer. */
DEADEYE_API deadeye_status deadeye_world_positions(const deadeye_world* self, float* positions,
                                                   size_t positions_capacity, size_t* out_count);
/** The same for velocities. */
DEADEYE_API deadeye_status deadeye_world_velocities(const deadeye_world* self, float* velocities,
                                                    size_t velocities_capacity, size_t* out_count);
/** Their labels, in the same order. */
DEADEYE_API deadeye_status deadeye_world_labels(const deadeye_world* self, deadeye_label* labels,
                                                size_t labels_capacity, size_t* out_count);
/** Their handles, in the same order. */
DEADEYE_API deadeye_status deadeye_world_handles(const deadeye_world* self, deadeye_projectile_handle* handles,
                                                 size_t handles_capacity, size_t* out_count);
/** Runs one tick to a clock time. When FULL, the count is how many events there are. */
DEADEYE_API deadeye_status deadeye_world_advance(deadeye_world* self, double end, deadeye_event* events,
                                                 size_t events_capacity, size_t* out_count);
/** Judges an instant shot against the targets at its time. */
DEADEYE_API deadeye_status deadeye_world_hitscan(const deadeye_world* self, const deadeye_projectile* shot,
                                                 double range, deadeye_event* events, size_t events_capacity,
                                                 size_t* out_count);
/** Where a projectile would go. */
DEADEYE_API deadeye_status deadeye_world_preview(const deadeye_world* self, const deadeye_projectile* projectile,
                                                 double duration, deadeye_vec3* points, size_t points_length);
/** What would happen to it. */
DEADEYE_API deadeye_status deadeye_world_preview_events(const deadeye_world* self, const deadeye_projectile* projectile,
                                                        double duration, deadeye_event* events, size_t events_capacity,
                                                        size_t* out_count);
/** The targets on any of the mask's layers within a radius of a point, nearest first. */
DEADEYE_API deadeye_status deadeye_world_neighbors(const deadeye_world* self, const deadeye_vec3* point, double radius,
                                                   uint32_t mask, deadeye_neighbor* found, size_t found_capacity,
                                                   size_t* out_count);
/** Takes on another world's whole state. */
DEADEYE_API deadeye_status deadeye_world_copy_from(deadeye_world* self, const deadeye_world* other);
/** Of the whole state. */
DEADEYE_API deadeye_status deadeye_world_hash(const deadeye_world* self, uint64_t* out_hash);
/** The present. */
DEADEYE_API deadeye_status deadeye_world_time(const deadeye_world* self, double* out_time);

/** The kind and size of the message at the front of a packet. */
DEADEYE_API deadeye_status deadeye_peek_message(const uint8_t* bytes, size_t bytes_count,
                                                deadeye_message_header* out_header);

/** Encodes and decodes messages. Decoding is safe on any bytes. */
DEADEYE_API deadeye_status deadeye_protocol_create(const deadeye_protocol_options* options,
                                                   deadeye_protocol** out_self);
/** Null is allowed. */
DEADEYE_API void deadeye_protocol_destroy(deadeye_protocol* self);
/** Copies a weapon in. All together may have 4,096 pattern and recoil points. */
DEADEYE_API deadeye_status deadeye_protocol_add_weapon(deadeye_protocol* self, const deadeye_weapon* weapon);
/** What was agreed. */
DEADEYE_API deadeye_status deadeye_protocol_agreed_options(const deadeye_protocol* self,
                                                           deadeye_protocol_options* out_options);
/** How many weapons were agreed. */
DEADEYE_API deadeye_status deadeye_protocol_weapon_count(const deadeye_protocol* self, uint32_t* out_size);
/** A copy of one, for the caller to destroy. */
DEADEYE_API deadeye_status deadeye_protocol_weapon(const deadeye_protocol* self, uint32_t index,
                                                   deadeye_weapon** out_weapon);
/** Everything that the other side must agree on. */
DEADEYE_API deadeye_status deadeye_protocol_encode_handshake(const deadeye_protocol* self, uint8_t* bytes,
                                                             size_t bytes_capacity, size_t* out_count);
/** Takes on the other side's options and weapons. */
DEADEYE_API deadeye_status deadeye_protocol_decode_handshake(deadeye_protocol* self, const uint8_t* bytes,
                                                             size_t bytes_count);
/** At most 42 bytes. */
DEADEYE_API deadeye_status deadeye_protocol_encode_snapshot(const deadeye_protocol* self,
                                                            const deadeye_snapshot_message* message, uint8_t* bytes,
                                                            size_t bytes_capacity, size_t* out_count);
/** Reads one snapshot. */
DEADEYE_API deadeye_status deadeye_protocol_decode_snapshot(const deadeye_protocol* self, const uint8_t* bytes,
                                                            size_t bytes_count, deadeye_snapshot_message* out_message);
/** 40 bytes. */
DEADEYE_API deadeye_status deadeye_protocol_encode_shot(const deadeye_protocol* self,
                                                        const deadeye_shot_message* message, uint8_t* bytes,
                                                        size_t bytes_capacity, size_t* out_count);
/** Reads one shot, to fire from the protocol's weapon. The sender fires from this too. */
DEADEYE_API deadeye_status deadeye_protocol_decode_shot(const deadeye_protocol* self, const uint8_t* bytes,
                                                        size_t bytes_count, deadeye_bool flat,
                                                        deadeye_shot_message* out_message);

#ifdef __cplusplus
}
#endif

#endif
