#include "deadeye/status.hpp"

namespace deadeye {
namespace {

struct StatusText {
    const char* name;
    const char* description;
};

StatusText text_of(Status status) {
#define DEADEYE_STATUS(name, description) \
    case Status::name: return {#name, description};
    switch (status) {
        DEADEYE_STATUS(ok, "done")
        DEADEYE_STATUS(unreachable, "the target cannot be reached")
        DEADEYE_STATUS(blocked, "a wall is in the way, or the line-of-fire test refused every arc")
        DEADEYE_STATUS(outside_pitch_limits, "every arc lies outside the turret's pitch limits")
        DEADEYE_STATUS(speed_capped, "the engine's speed cap would slow the shot")
        DEADEYE_STATUS(empty, "there is no state to answer from")
        DEADEYE_STATUS(time_not_later, "the time must come later than the one before it")
        DEADEYE_STATUS(too_long, "the time span is too long to compute")
        DEADEYE_STATUS(out_of_memory, "the allocator had no memory")
        DEADEYE_STATUS(unsupported_simd, "this build or processor lacks the chosen instruction set")
        DEADEYE_STATUS(bad_length, "an array or count has the wrong length")
        DEADEYE_STATUS(bad_position, "a position must be finite, and not absurdly large")
        DEADEYE_STATUS(bad_velocity, "a velocity must be finite, and not absurdly large")
        DEADEYE_STATUS(bad_acceleration, "an acceleration must be finite")
        DEADEYE_STATUS(bad_orientation, "an orientation and its rates must be finite, and a quaternion not zero")
        DEADEYE_STATUS(bad_direction, "a direction must be finite and not zero")
        DEADEYE_STATUS(bad_speed,
                       "the speed must be a number that is not negative, and an instant shot cannot be flown")
        DEADEYE_STATUS(bad_time,
                       "a time is not a number, or is out of range; a tick, or the wait for a launch, is at most 60 s")
        DEADEYE_STATUS(bad_angle,
                       "an angle or a turn rate is out of range; a half-angle or a lock cone is 0 to 180 degrees, a "
                       "ricochet angle or a centered pattern is within 90, and code gives them in radians")
        DEADEYE_STATUS(bad_radius, "a radius or distance must be finite and not negative")
        DEADEYE_STATUS(bad_inherit, "the inherit factor must be finite")
        DEADEYE_STATUS(bad_gravity, "gravity must be finite")
        DEADEYE_STATUS(bad_wind, "the wind must be finite")
        DEADEYE_STATUS(bad_drag, "drag must be finite and not negative")
        DEADEYE_STATUS(bad_damping, "damping must be finite, not negative, and too weak to stop a body in one step")
        DEADEYE_STATUS(bad_engine, "the engine is not a known preset")
        DEADEYE_STATUS(bad_tick_rate, "the tick rate must be above 0 and at most 10,000 a second")
        DEADEYE_STATUS(bad_substeps, "substeps must be 1 to 64")
        DEADEYE_STATUS(bad_max_speed, "the speed cap must be above 0")
        DEADEYE_STATUS(bad_tolerance, "a tolerance is not a number, or is out of range")
        DEADEYE_STATUS(bad_goal, "the goal is out of range, or needs gravity")
        DEADEYE_STATUS(bad_turret,
                       "a turret needs a delay, barrel and tolerance of 0 or more, rates above 0 with a direction, "
                       "ordered pitch limits, and no yaw limit or two that are ordered and at most a turn apart; "
                       "angles are radians")
        DEADEYE_STATUS(bad_pattern, "the pattern is unknown, or is fixed and needs points inside the unit circle")
        DEADEYE_STATUS(bad_pellet, "the pellet count is out of range, or the index is not below it")
        DEADEYE_STATUS(bad_option, "an option is out of range, or does not suit this call")
        DEADEYE_STATUS(bad_capacity, "a capacity or history length is out of range")
        DEADEYE_STATUS(not_created, "the object was not made by create, or was moved from")
        DEADEYE_STATUS(full,
                       "there is no room left; pass a larger array, or raise the capacity that it was created with")
        DEADEYE_STATUS(unknown_id, "no entity has that id, or a shooter or an owner was not set")
        DEADEYE_STATUS(bad_fire_mode, "the fire mode is unknown, or a burst has no shots")
        DEADEYE_STATUS(bad_ammunition, "a shot needs more ammunition than the magazine holds")
        DEADEYE_STATUS(bad_shape, "the shape is unknown, its extent is not finite, or a plane has no normal")
        DEADEYE_STATUS(bad_bounce, "restitution must be 0 to 1, and friction finite and not negative")
        DEADEYE_STATUS(bad_projectile_type, "the world has no projectile type with that index")
        DEADEYE_STATUS(stale_handle, "the handle names nothing, or something that is gone")
        DEADEYE_STATUS(too_many_projectiles, "the world is full; raise max_projectiles")
        DEADEYE_STATUS(too_many_colliders, "the world is full; raise max_colliders")
        DEADEYE_STATUS(truncated, "the bytes end before the message does")
        DEADEYE_STATUS(malformed, "the bytes are not a message of this kind, or go on past its end")
        DEADEYE_STATUS(wrong_version, "the other side has another format, or a newer simulation version")
        DEADEYE_STATUS(out_of_bounds, "a value lies outside what the protocol can carry")
        DEADEYE_STATUS(null_pointer, "a pointer that is needed is null")
        DEADEYE_STATUS(flushes_denormals, "this thread flushes denormal numbers to zero")
        DEADEYE_STATUS(wrong_rounding, "this thread does not round to nearest")
        DEADEYE_STATUS(results_differ, "results differ from the pinned ones; compile Deadeye with -ffp-contract=off")
        DEADEYE_STATUS(no_contact, "the cast met nothing")
        DEADEYE_STATUS(wrong_kind, "the handle names another kind of thing: a collider, a rig, a mesh or a world")
        DEADEYE_STATUS(no_pellets, "the weapon has no pellets to fire")
        DEADEYE_STATUS(bad_index,
                       "an index names no vertex or material, or the indices do not make whole faces: of three, or "
                       "two if flat")
        DEADEYE_STATUS(no_faces, "the mesh has no face with any area")
        DEADEYE_STATUS(too_many_faces, "a mesh holds at most 33,554,432 faces")
        DEADEYE_STATUS(bad_part_count, "a rig has 1 to 1,024 parts, and keeps the number that it was added with")
        DEADEYE_STATUS(bad_pose_count, "a pose needs exactly one transform for each part of the rig")
        DEADEYE_STATUS(too_many_parts, "there is no room for the rig; raise max_parts")
        DEADEYE_STATUS(history_too_short,
                       "the history does not reach back to that time; raise history or lower max_rewind")
        DEADEYE_STATUS(bad_thrust, "thrust must be finite and not negative")
        DEADEYE_STATUS(bad_penetration,
                       "penetration and sheet thickness must be finite, and neither they nor resistance negative")
        DEADEYE_STATUS(bad_guidance, "the guidance law is unknown")
        DEADEYE_STATUS(bad_speed_curve,
                       "a speed curve has up to 8 keys, at rising times from 0 on, with factors of 0 to 1,000,000")
        DEADEYE_STATUS(damaged, "the bytes have changed since they were saved")
        DEADEYE_STATUS(missing_mesh, "the saved world has a mesh that was not given")
        DEADEYE_STATUS(does_not_fit,
                       "what was saved has another dimension; or a world needs more room, or has another history or "
                       "number of types or materials; or a model has another up")
        DEADEYE_STATUS(bad_game_value,
                       "a game value needs a known kind, a period above 0, and one finite number in each snapshot; a "
                       "state is a whole number")
        DEADEYE_STATUS(bad_group, "there are 1 to 8 groups, and a group's number must be below their count")
        DEADEYE_STATUS(bad_step, "a step must be above 0, and divide its period into 2 to a billion parts")
        DEADEYE_STATUS(duplicate_id, "that id is there already")
        DEADEYE_STATUS(wrong_format, "the sender's stream format differs from the receiver's")
        DEADEYE_STATUS(missing_baseline, "the packet builds on one that is not held")
        DEADEYE_STATUS(outside_yaw_limits, "the shot is outside the turret's yaw limits")
        DEADEYE_STATUS(undecided, "the search ended before it found a shot or ruled one out")
        DEADEYE_STATUS(cancelled, "a callback cancelled the tick, and the world has not moved")
        DEADEYE_STATUS(wrong_dimensions, "one of the two is flat, and the other is not")
        DEADEYE_STATUS(busy,
                       "it is in use: a callback may not change the object that is asking it, and a projectile type "
                       "cannot be replaced while a projectile of that type is live")
    }
#undef DEADEYE_STATUS
    return {"unknown", "an unknown status"};
}

}  // namespace

const char* to_string(Status status) { return text_of(status).name; }
const char* describe(Status status) { return text_of(status).description; }

}  // namespace deadeye
