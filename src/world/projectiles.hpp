#pragma once

#include "deadeye/world.hpp"
#include "scene/handles.hpp"
#include "scene/object.hpp"

namespace deadeye::detail {

/// Where a projectile is among ticks of its own.
struct OwnClock {
    std::uint32_t ticks;  ///< That have begun since its launch.
    Vec3f pending;        ///< The velocity that the next will start from, less the one that it is moving at.
};

/// The last few targets that a projectile has pierced since it last bounced, the latest first.
struct PiercedTargets {
    std::array<ObjectKey, 5> keys;
    float last_age;  ///< At which it still remembers them.

    void remember(ObjectKey key, double until_age) {
        std::copy_backward(keys.begin(), keys.end() - 1, keys.end());
        keys[0] = key;
        last_age = static_cast<float>(min(until_age, 1e30));
    }
    [[nodiscard]] std::span<const ObjectKey> at_age(double age) const {
        return {keys.begin(), age <= last_age ? std::find(keys.begin(), keys.end(), 0) : keys.begin()};
    }
};

/// Where a projectile is stuck, in the frame of its support or of one of that rig's bones.
struct Anchor {
    std::array<float, 3> offset;
    std::uint32_t part;
};

/// What only contacts read and change.
struct ContactState {
    double penetration;  ///< That is left.
    std::uint32_t mask;
    std::uint16_t pierce_count, bounce_count;
    /// What it rests on or is stuck to, and what else it leans on. Each is 0 for nothing, or for the host's level.
    std::array<ObjectKey, 2> supports;
    union {
        PiercedTargets pierced;
        Anchor anchor;  ///< While it is stuck.
    };
};

/// What a tick has decided to do with a projectile.
enum class TickAction : std::uint8_t {
    fly,                   ///< Clear of everything.
    stay,                  ///< At rest, and undisturbed.
    solve,                 ///< It is near something, and the contact code must see it through.
    solve_clear_of_level,  ///< Likewise, but its flight has been found clear of the host's level.
    solved,                ///< And its outcome is kept.
    remove,
};

/// What screening reads of every projectile, beside its position and velocity.
struct ProjectileHeader {
    std::uint16_t type;
    ProjectilePhase phase;
    TickAction action;  ///< Scratch for one tick.

    [[nodiscard]] bool is_held() const { return phase >= ProjectilePhase::resting; }
    [[nodiscard]] bool is_airborne() const { return phase <= ProjectilePhase::flying; }
    [[nodiscard]] bool needs_solver() const {
        return action == TickAction::solve || action == TickAction::solve_clear_of_level;
    }
};

/// All that a tick can change about a projectile.
struct MutableState {
    Body body;
    ContactState contacts;
    OwnClock own_clock;
    ProjectileHeader header;
};

struct ProjectileState : MutableState {
    double launched, expiry;
    ColliderHandle homing_target;
    Label label;
    ProjectileHandle handle;
};

/// Values of `clear_until`: nothing is known; and it has just met a wall, so that looking ahead is not worth its cost.
inline constexpr double not_cleared = -infinity, among_walls = -DBL_MAX;

/// The live projectiles, as dense arrays: 188 bytes each with their handles.
struct Projectiles {
    std::uint32_t capacity, count = 0;
    double *x = nullptr, *y = nullptr, *z = nullptr, *vx = nullptr, *vy = nullptr, *vz = nullptr;
    double *launched = nullptr, *expiry = nullptr;
    /// Until then, if it is left alone, it neither expires, nor arms, nor meets a still object. No result depends on
    /// it.
    double* clear_until = nullptr;
    ProjectileHeader* header = nullptr;
    std::uint32_t* ticks = nullptr;
    float *pending_x = nullptr, *pending_y = nullptr, *pending_z = nullptr;
    ColliderHandle* homing_target = nullptr;
    ContactState* contacts = nullptr;
    Label* label = nullptr;
    ProjectileHandle* handle = nullptr;
    HandleTable<ProjectileHandle> handles{};

    /// Calls `visit` with each array, as a member pointer.
    template <class Visit>
    static DEADEYE_INLINE void for_each_array(const Visit& visit) {
        using P = Projectiles;
        const auto each = [&](auto... arrays) { (visit(arrays), ...); };
        each(&P::contacts, &P::label, &P::handle, &P::expiry, &P::homing_target, &P::launched, &P::ticks, &P::pending_x,
             &P::pending_y, &P::pending_z);
        // What every tick reads comes last, so that a rollback leaves it in the cache.
        each(&P::clear_until, &P::header, &P::x, &P::y, &P::z, &P::vx, &P::vy, &P::vz);
    }

    void allocate(Arena& arena) {
        for_each_array([&]<class T>(T* Projectiles::* array) { this->*array = arena.take<T>(capacity); });
        handles.allocate(arena, capacity);
    }

    [[nodiscard]] Body body(std::size_t i) const { return {{x[i], y[i], z[i]}, {vx[i], vy[i], vz[i]}}; }
    [[nodiscard]] OwnClock own_clock(std::size_t i) const {
        return {ticks[i], {pending_x[i], pending_y[i], pending_z[i]}};
    }
    /// The first projectile after `i`, up to `last`, whose stage differs from that of `i`.
    [[nodiscard]] std::uint32_t end_of_alike(std::uint32_t i, std::uint32_t last) const {
        const std::uint64_t one = bits_as<std::uint32_t>(header[i]), two = one << 32U | one;
        for (std::array<std::uint64_t, 2> four{}; i + 4 <= last; i += 4) {
            std::memcpy(four.data(), header + i, sizeof(four));
            if (((four[0] ^ two) | (four[1] ^ two)) != 0) break;
        }
        while (i < last && bits_as<std::uint32_t>(header[i]) == one) ++i;
        return i;
    }
    [[nodiscard]] DEADEYE_INLINE ProjectileState get(std::size_t i) const {
        return {{body(i), contacts[i], own_clock(i), header[i]},
                launched[i],
                expiry[i],
                homing_target[i],
                label[i],
                handle[i]};
    }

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
        launched[i] = state.launched;
        expiry[i] = state.expiry;
        homing_target[i] = state.homing_target;
        label[i] = state.label;
        handle[i] = state.handle;
    }

    void forget_clearances() const { std::fill_n(clear_until, count, not_cleared); }

    /// The last one takes its place.
    void remove(std::uint32_t i) {
        const ProjectileHandle removed = handle[i];
        --count;
        for_each_array([&](auto array) { (this->*array)[i] = (this->*array)[count]; });
        handles.move(handle[i], i);
        handles.close(removed);
    }

    void copy_from(const Projectiles& other) {
        count = other.count;
        for_each_array([&](auto array) { std::copy_n(other.*array, count, this->*array); });
        handles.copy_from(other.handles);
    }
};

}  // namespace deadeye::detail
