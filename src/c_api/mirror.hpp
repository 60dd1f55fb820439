#pragma once

// Each C struct and its C++ twin are tied together by one list of fields, which copies in either direction.

#include "deadeye/deadeye.h"
#include "deadeye/deadeye.hpp"
#include "math/base.hpp"

namespace deadeye::c {

enum Way : std::uint8_t { inwards, outwards };

template <Way way, class C, class P>
    requires(std::is_scalar_v<C> && std::is_scalar_v<P>)
void carry(C& c, P& p) {
    if constexpr (way == outwards) c = static_cast<C>(p);
    // A count that is too large for a narrow field becomes the largest, and does not wrap round to a small one.
    else if constexpr (std::is_unsigned_v<P> && !std::is_same_v<P, bool> && sizeof(P) < sizeof(C))
        p = static_cast<P>(std::min<C>(c, std::numeric_limits<P>::max()));
    else
        p = static_cast<P>(c);
}

template <class C>
struct TwinOf;

#define DEADEYE_MIRROR(C, P)     \
    template <>                  \
    struct TwinOf<deadeye_##C> { \
        using Type = P;          \
    };                           \
    template <Way way>           \
    void carry(deadeye_##C& c, P& p)
#define F(name) carry<way>(c.name, p.name)
#define OPTIONAL_F(name)                                  \
    if (way == inwards && c.has_##name) p.name.emplace(); \
    c.has_##name = p.name.has_value();                    \
    if (p.name) carry<way>(c.name, *p.name)

// clang-format off
DEADEYE_MIRROR(vec3, Vec3) { F(x); F(y); F(z); }
DEADEYE_MIRROR(quat, Quat) { F(x); F(y); F(z); F(w); }
DEADEYE_MIRROR(body, Body) { F(position); F(velocity); }
DEADEYE_MIRROR(motion, Motion) { F(position); F(velocity); F(acceleration); }
DEADEYE_MIRROR(apex, Apex) { F(time); F(height); F(position); }
DEADEYE_MIRROR(allocator, Allocator) { F(allocate); F(release); F(user); }
DEADEYE_MIRROR(flight, Flight) { F(gravity); F(damping); F(drag); F(wind); F(engine); F(substeps); F(tick_rate); F(max_speed); }
DEADEYE_MIRROR(spread, Spread) { F(pattern); F(half_angle); OPTIONAL_F(vertical_half_angle); }
DEADEYE_MIRROR(facing, Facing) { F(forward); F(up); F(right); }
DEADEYE_MIRROR(pellet, Pellet) { F(seed); F(shot); F(index); F(count); }
DEADEYE_MIRROR(goal, Goal) { F(kind); F(value); }
DEADEYE_MIRROR(turret, Turret) {
    F(delay); F(barrel_length); F(barrel_right); F(barrel_up); F(up); F(min_pitch); F(max_pitch); F(direction);
    F(turn_rate); F(turn_tolerance);
}
DEADEYE_MIRROR(shot, Shot) { F(status); F(time); F(point); F(direction); F(velocity); F(muzzle); F(speed); F(fire_time); F(miss); }
DEADEYE_MIRROR(aim_request, AimRequest) {
    F(shooter); F(target.position); F(target.velocity); F(target.acceleration); F(speed); F(flight); F(inherit); F(arc);
    F(max_time); F(goal); F(tolerance);
}
DEADEYE_MIRROR(aim_batch, AimBatch<double>) { F(flight); F(inherit); F(max_time); F(arc); F(simd); }
DEADEYE_MIRROR(spread_batch, SpreadBatch<double>) { F(spread); F(facing); F(seed); F(first_shot); F(pellets); F(simd); }
DEADEYE_MIRROR(range_request, RangeRequest) { F(speed); F(flight); F(heading); F(height); }
DEADEYE_MIRROR(range, Range) { F(distance); F(time); F(direction); }
DEADEYE_MIRROR(state, State) {
    F(position); F(velocity); F(acceleration); F(angles); F(angular_velocity); F(angular_acceleration); F(rotation);
}
DEADEYE_MIRROR(sample, Sample) { carry<way>(c.state, static_cast<State&>(p)); F(phase); }
DEADEYE_MIRROR(trajectory_options, TrajectoryOptions) {
    F(orientation); F(limit_overshoot); F(max_extrapolation); F(estimate_velocity); F(estimate_angular_velocity); F(allocator);
}
DEADEYE_MIRROR(snapshot, Snapshot) {
    F(time); F(position); OPTIONAL_F(velocity); OPTIONAL_F(acceleration); OPTIONAL_F(rotation); OPTIONAL_F(angular_velocity); F(epoch);
}
DEADEYE_MIRROR(view, View) { F(time); F(position); F(velocity); F(rotation); F(epoch); F(stale); }
DEADEYE_MIRROR(tracker_options, TrackerOptions) {
    F(max_entities); F(history); F(model); F(blend); F(blend_time); F(max_extrapolation); F(estimate_clock); F(least_latency);
    F(up); F(allocator);
}
DEADEYE_MIRROR(clock_estimate, ClockEstimate) { F(offset); F(drift); F(delay); F(shown_time); }
DEADEYE_MIRROR(history_options, HistoryOptions) { F(max_entities); F(history); F(max_rewind); F(allocator); }
DEADEYE_MIRROR(send_filter, SendFilter) { F(position_threshold); F(angle_threshold); F(heartbeat); F(model); OPTIONAL_F(last_sent); }
DEADEYE_MIRROR(weapon_definition, Weapon) {
    F(mode); F(burst_count); F(interval); F(burst_pause); F(max_catch_up); F(speed); F(inherit); F(pellets);
    F(projectile_type); F(magazine); F(reserve); F(ammo_per_shot); F(auto_reload); F(reload_time); F(spread); F(seed);
    F(bloom_per_shot); F(max_bloom); F(bloom_recovery); F(recovery_delay); F(spread_per_speed); F(accurate_first_shot);
    F(string_gap); F(turn); F(turn_per_shot);
}
DEADEYE_MIRROR(weapon_state, WeaponState) {
    F(loaded); F(reserve); F(next_shot); F(string_length); F(burst_left); F(beats); F(beat_start); F(last_shot_time);
    F(reloaded_at); F(bloom); F(held); F(press_pending); F(reloading);
}
DEADEYE_MIRROR(muzzle, Muzzle) { F(position); F(velocity); F(facing); }
DEADEYE_MIRROR(weapon_tick, WeaponTick) { F(start); F(end); F(muzzle); OPTIONAL_F(muzzle_at_end); F(stance); F(owner); F(slot); F(user); }
DEADEYE_MIRROR(weapon_event, WeaponEvent) { F(kind); F(time); F(muzzle); F(half_angle); F(shot); F(owner); F(slot); F(user); F(seed); }
DEADEYE_MIRROR(projectile_handle, ProjectileHandle) { F(index); F(generation); }
DEADEYE_MIRROR(collider_handle, ColliderHandle) { F(index); F(generation); }
DEADEYE_MIRROR(label, Label) { F(user); F(owner); F(shot); F(pellet); F(type); F(slot); }
DEADEYE_MIRROR(projectile, Projectile) { F(position); F(velocity); OPTIONAL_F(time); F(label); OPTIONAL_F(eye); F(homing_target); }
DEADEYE_MIRROR(collider, Collider) { F(shape); F(position); F(velocity); F(radius); F(extent); F(rotation); F(id); F(layers); F(wall); }
DEADEYE_MIRROR(projectile_type, ProjectileType) {
    F(flight); F(radius); F(lifetime); F(arming_delay); F(mask); F(pierce); F(bounces); F(restitution); F(friction);
    F(turn_rate); F(hits_owner); F(hits_from_inside); F(tolerance);
}
DEADEYE_MIRROR(event, Event) {
    F(kind); F(is_final); F(time); F(point); F(normal); F(velocity); F(projectile); F(label); F(collider); F(id); F(sequence);
}
DEADEYE_MIRROR(neighbor, Neighbor) { F(collider); F(id); F(distance); F(point); }
DEADEYE_MIRROR(level_ray, LevelRay) { F(from); F(to); F(radius); F(mask); F(fraction); F(normal); F(id); }
DEADEYE_MIRROR(world_options, WorldOptions) { F(max_projectiles); F(max_colliders); F(history); F(max_rewind); F(start_time); F(allocator); }
DEADEYE_MIRROR(protocol_options, Protocol) { F(min); F(max); F(max_speed); F(max_acceleration); F(start_time); F(seed); }
DEADEYE_MIRROR(message_header, MessageHeader) { F(kind); F(size); }
DEADEYE_MIRROR(snapshot_message, SnapshotMessage) { F(id); F(snapshot); }
DEADEYE_MIRROR(shot_message, ShotMessage) { F(weapon); F(event); F(view_delay); }
// clang-format on

#undef OPTIONAL_F
#undef F
#undef DEADEYE_MIRROR

template <class C>
DEADEYE_NOINLINE typename TwinOf<C>::Type in(const C* given) {
    C c = *given;
    typename TwinOf<C>::Type p{};
    carry<inwards>(c, p);
    return p;
}

template <class C, class P>
DEADEYE_NOINLINE void put(C* out, P p) {
    *out = {};
    carry<outwards>(*out, p);
}

inline deadeye_status code(Status status) { return static_cast<deadeye_status>(status); }

/// Writes the value only if there is one.
template <class C, class P>
deadeye_status give(C* out, const Result<P>& result) {
    if (result) put(out, *result);
    return code(result.status);
}

/// The count is wanted with `full` too.
inline deadeye_status give_count(std::size_t* out, const Result<std::size_t>& count) {
    *out = *count;
    return code(count.status);
}

template <class T>
deadeye_status give_count(std::size_t* out, const Written<T>& written) {
    return give_count(out, Result<std::size_t>{written.status, written ? written.size() : written.needed});
}

/// An array argument, which may be null only when it is empty.
struct Array {
    const void* items;
    std::size_t length;
    explicit operator bool() const { return items != nullptr || length == 0; }
};

template <class... Pointers>
bool all_given(const Pointers&... pointers) {
    return (static_cast<bool>(pointers) && ...);
}

#define DEADEYE_NEED(...) \
    if (!::deadeye::c::all_given(__VA_ARGS__)) return DEADEYE_STATUS_NULL_POINTER

/// A C array, in place, as its C++ twin of the same layout.
template <class P, class C>
std::span<P> same_layout(C* items, std::size_t count) {
    static_assert(sizeof(P) == sizeof(C) && alignof(P) == alignof(C));
    return {reinterpret_cast<P*>(items), count};
}

/// Lets a C++ call fill the caller's array with its own smaller structs, which are then widened from the last one back.
template <class P, class C>
class InPlace {
public:
    static_assert(sizeof(P) <= sizeof(C) && alignof(P) <= alignof(C));
    InPlace(C* items, std::size_t capacity) : items_(items), capacity_(capacity) {}
    [[nodiscard]] std::span<P> span() const { return {reinterpret_cast<P*>(items_), capacity_}; }

    deadeye_status finish(std::size_t* out_count, const Written<P>& written) const {
        for (std::size_t i = written.size(); i-- > 0;) {
            P item;
            std::memcpy(static_cast<void*>(&item), span().data() + i, sizeof(P));
            put(items_ + i, item);
        }
        return give_count(out_count, written);
    }

private:
    C* items_;
    std::size_t capacity_;
};

/// Makes an opaque object, which has a `memory` member, with `extra` bytes after it.
template <class Object>
Object* make(const Allocator& allocator, std::size_t extra = 0) {
    detail::Block memory = detail::Block(allocator).another(sizeof(Object) + extra);
    if (!memory.data()) return nullptr;
    auto* object = ::new (memory.data()) Object{};
    object->memory = std::move(memory);
    return object;
}

template <class Object>
void destroy(Object* object) {
    if (!object) return;
    const detail::Block memory = std::move(object->memory);
    object->~Object();
}

/// Makes an opaque object around a C++ one, as its `value`.
template <class Object, class Value>
deadeye_status wrap(Object** out, const Allocator& allocator, Result<Value> made) {
    *out = made ? make<Object>(allocator) : nullptr;
    if (*out) (*out)->value = std::move(*made);
    return made && !*out ? DEADEYE_STATUS_OUT_OF_MEMORY : code(made.status);
}

/// Aims with this path, if there is one, in place of the request's target.
deadeye_status aim_at(const deadeye_aim_request* request, const Callback<Vec3(double)>& path, deadeye_shot* out_shot);

}  // namespace deadeye::c
