#pragma once

// The projectiles' state. It is a structure of arrays, so that SIMD lanes load neighbours together and a tick reads
// only the columns that it needs. One projectile at a time is copied out as a ProjectileState, for the contact solver.

#include "deadeye/world.hpp"
#include "scene/handles.hpp"
#include "scene/object.hpp"
#include "world/network_roles.hpp"

namespace deadeye::detail {

inline bool is_same_shot(const Label& a, const Label& b) {
    return a.shot == b.shot && a.owner == b.owner && a.slot == b.slot;
}
inline bool is_same_pellet(const Label& a, const Label& b) { return is_same_shot(a, b) && a.pellet == b.pellet; }

/// The clock of a projectile that has ticks of its own, as `Stepping::ticks` does.
struct OwnClock {
    std::uint32_t ticks;  ///< How many have begun since its launch.
    Vec3f pending;        ///< The velocity that the next tick will start from, less the one that it is moving at.
};

/// The last few targets that a projectile has pierced since it last bounced, the latest first.
struct PiercedTargets {
    std::array<ObjectKey, 5> keys;  ///< Unused ones are `no_object`. A projectile's 192 bytes have room for no more.
    float last_age;                 ///< It forgets them this many seconds after its launch.

    void remember(ObjectKey key, double until_age) {
        std::copy_backward(keys.begin(), keys.end() - 1, keys.end());
        keys[0] = key;
        constexpr double oldest = 1e30;  // This is as good as for ever, and still fits in a float.
        last_age = static_cast<float>(min(until_age, oldest));
    }
    [[nodiscard]] std::span<const ObjectKey> at_age(double age) const {
        return {keys.begin(), age <= last_age ? std::find(keys.begin(), keys.end(), no_object) : keys.begin()};
    }
};

/// Where a projectile is stuck, in the frame of its support or of one of that rig's bones.
struct Anchor {
    std::array<float, 3> offset;
    std::uint32_t part;
};

/// What holds a projectile still. Each is `no_object` for nothing, or for the host's level.
struct Supports {
    ObjectKey base;  ///< What it rests on or is stuck to.
    ObjectKey side;  ///< A second wall that it leans on.
};

/// The state that only contacts read and change.
struct ContactState {
    double penetration;          ///< How much it has left.
    std::uint32_t mask;          ///< The layers that it collides with.
    std::uint16_t pierce_count;  ///< Targets so far. It stops at its largest value.
    std::uint16_t bounce_count;  ///< Bounces so far, likewise.
    union {
        Supports supports;   ///< While it is not resuming.
        double resume_time;  ///< While it is resuming: the clock time that its body is at.
    };
    union {
        PiercedTargets pierced;  ///< While it is not stuck.
        Anchor anchor;           ///< While it is stuck.
    };
};

/// What a tick has decided to do with a projectile.
enum class TickAction : std::uint8_t {
    fly,                   ///< It is clear of everything.
    stay,                  ///< It is at rest, and undisturbed.
    solve,                 ///< It is near something, so the contact solver must take it through the tick.
    solve_clear_of_level,  ///< Likewise, but its flight has been found clear of the host's level.
    solved,                ///< The solver has done so, and its outcome is kept.
    remove,                ///< The solver has given it its final event.
};

/// What the broad phase reads of every projectile, beside its position and velocity. It is compared as one word.
struct ProjectileHeader {
    std::uint16_t type;
    ProjectilePhase phase;
    TickAction action;  ///< Scratch for one tick.

    /// Whether it is resting or stuck.
    [[nodiscard]] bool is_held() const { return phase == ProjectilePhase::resting || phase == ProjectilePhase::stuck; }
    /// Whether it is flying, or waiting for its launch. One that is neither this nor held always goes to the solver.
    [[nodiscard]] bool is_airborne() const { return phase <= ProjectilePhase::flying; }
    [[nodiscard]] bool needs_solver() const {
        return action == TickAction::solve || action == TickAction::solve_clear_of_level;
    }
};
static_assert(sizeof(ProjectileHeader) == sizeof(std::uint32_t));

/// All that a tick can change about a projectile.
struct MutableState {
    Body body;
    ContactState contacts;
    OwnClock own_clock;
    ProjectileHeader header;
};

struct ProjectileState : MutableState {
    double launched;  ///< A clock time.
    double expiry;    ///< A clock time, or infinity.
    ColliderHandle homing_target;
    Label label;
    ProjectileHandle handle;

    /// Returns the clock time that its body is at, in a world whose time is `now`.
    [[nodiscard]] double body_time(double now) const {
        if (header.phase == ProjectilePhase::resuming) return contacts.resume_time;
        return header.phase == ProjectilePhase::waiting ? launched : now;
    }
};

/// The `clear_until` of a projectile of which nothing is known.
inline constexpr double not_cleared = -infinity;
/// The `clear_until` of one that has just met a wall, so that looking ahead may not be worth its cost.
inline constexpr double among_walls = -DBL_MAX;

/// What ended a projectile's last look ahead. It says how the next one should begin.
enum class LookEnd : std::uint8_t {
    horizon,  ///< Nothing did.
    near,     ///< A wide sweep came near something, which the projectile may yet miss.
    surface,  ///< A narrow one met a surface.
};

/// The live projectiles, as dense arrays: 189 bytes each with their handles, and two bits.
struct Projectiles {
    std::uint32_t capacity;
    std::uint32_t count = 0;
    double *x = nullptr, *y = nullptr, *z = nullptr;
    double *vx = nullptr, *vy = nullptr, *vz = nullptr;
    double* launched = nullptr;
    double* expiry = nullptr;
    /// Until this time, if it is left alone, it neither expires, nor arms, nor meets a still object. It is a cache, and
    /// no result depends on it.
    double* clear_until = nullptr;
    LookEnd* look_end = nullptr;  ///< No result depends on this either.
    ProjectileHeader* header = nullptr;
    std::uint32_t* ticks = nullptr;
    float *pending_x = nullptr, *pending_y = nullptr, *pending_z = nullptr;
    ColliderHandle* homing_target = nullptr;
    ContactState* contacts = nullptr;
    Label* label = nullptr;
    ProjectileHandle* handle = nullptr;
    HandleTable<ProjectileHandle> handles{};
    NetworkRoles roles{};

    /// Calls `visit` with each array, as a member pointer.
    template <class Visit>
    static DEADEYE_INLINE void for_each_array(const Visit& visit) {
        using P = Projectiles;
        const auto each = [&](auto... arrays) { (visit(arrays), ...); };
        each(&P::contacts, &P::label, &P::handle, &P::expiry, &P::homing_target, &P::launched, &P::ticks, &P::pending_x,
             &P::pending_y, &P::pending_z, &P::look_end);
        // What every tick reads comes last, so that a rollback leaves it in the cache.
        each(&P::clear_until, &P::header, &P::x, &P::y, &P::z, &P::vx, &P::vy, &P::vz);
    }

    void allocate(Arena& arena) {
        for_each_array([&]<class T>(T* Projectiles::* array) { this->*array = arena.take<T>(capacity); });
        handles.allocate(arena, capacity);
        roles.allocate(arena, capacity);
    }

    [[nodiscard]] Body body(std::size_t i) const { return {{x[i], y[i], z[i]}, {vx[i], vy[i], vz[i]}}; }
    [[nodiscard]] OwnClock own_clock(std::size_t i) const {
        return {ticks[i], {pending_x[i], pending_y[i], pending_z[i]}};
    }
    /// Returns the first index after `i`, up to `last`, whose header differs from that of `i`.
    [[nodiscard]] std::uint32_t end_of_same_header(std::uint32_t i, std::uint32_t last) const {
        assert(i < last && last <= count);
        const std::uint64_t one = bits_as<std::uint32_t>(header[i]);
        const std::uint64_t two = one << 32U | one;
        // Long stretches are the usual case, so four headers are compared at a time.
        for (std::array<std::uint64_t, 2> four{}; i + 4 <= last; i += 4) {
            std::memcpy(four.data(), header + i, sizeof(four));
            if (((four[0] ^ two) | (four[1] ^ two)) != 0) break;
        }
        while (i < last && bits_as<std::uint32_t>(header[i]) == one) ++i;
        return i;
    }
    [[nodiscard]] DEADEYE_INLINE ProjectileState get(std::size_t i) const {
        assert(i < count);
        return {{body(i), contacts[i], own_clock(i), header[i]},
                launched[i],
                expiry[i],
                homing_target[i],
                label[i],
                handle[i]};
    }

    /// Fetches the columns that the solver needs and the broad phase has not read.
    DEADEYE_INLINE void prefetch_state(std::size_t i) const {
        // GCC drops a call that only prefetches, so this cannot go through `for_each_array`.
        const std::array<const void*, 11> cold{contacts + i,      &contacts[i].pierced.last_age,
                                               label + i,         handle + i,
                                               launched + i,      expiry + i,
                                               homing_target + i, ticks + i,
                                               pending_x + i,     pending_y + i,
                                               pending_z + i};
        for (const void* address : cold) prefetch(address);
    }

    DEADEYE_INLINE void set_mutable(std::size_t i, const MutableState& state, double cleared) const {
        assert(i < capacity);
        x[i] = state.body.position.x;
        y[i] = state.body.position.y;
        z[i] = state.body.position.z;
        vx[i] = state.body.velocity.x;
        vy[i] = state.body.velocity.y;
        vz[i] = state.body.velocity.z;
        ticks[i] = state.own_clock.ticks;
        pending_x[i] = state.own_clock.pending.x;
        pending_y[i] = state.own_clock.pending.y;
        pending_z[i] = state.own_clock.pending.z;
        contacts[i] = state.contacts;
        header[i] = {state.header.type, state.header.phase,
                     state.header.is_held() ? TickAction::stay : TickAction::fly};
        clear_until[i] = cleared;
    }

    DEADEYE_INLINE void set(std::size_t i, const ProjectileState& state) const {
        set_mutable(i, state, not_cleared);
        look_end[i] = LookEnd::horizon;
        launched[i] = state.launched;
        expiry[i] = state.expiry;
        homing_target[i] = state.homing_target;
        label[i] = state.label;
        handle[i] = state.handle;
    }

    void forget_clearances() const { std::fill_n(clear_until, count, not_cleared); }

    /// Removes a projectile by moving the last one into its index.
    void remove(std::uint32_t i) {
        assert(i < count);
        const ProjectileHandle removed = handle[i];
        --count;
        for_each_array([&](auto array) { (this->*array)[i] = (this->*array)[count]; });
        handles.move(handle[i], i);
        handles.close(removed);
    }

    void copy_from(const Projectiles& other) {
        assert(capacity == other.capacity);
        count = other.count;
        for_each_array([&](auto array) { std::copy_n(other.*array, count, this->*array); });
        handles.copy_from(other.handles);
        roles.copy_from(other.roles, handles.used());
    }
};

}  // namespace deadeye::detail
