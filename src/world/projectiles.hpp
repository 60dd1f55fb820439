#pragma once

#include "deadeye/world.hpp"
#include "scene/handles.hpp"

namespace deadeye::detail {

/// What only a projectile with something to work out needs.
struct Progress {
    /// With ticks of its own: how many have begun since its launch.
    std::uint32_t ticks;
    /// The velocity that this tick will end with, less the one that it is moving at.
    Vec3f pending;
    ColliderHandle homing_target;
    std::uint16_t pierced, bounced;
};

/// The tags of the last few targets that a projectile has pierced since it last bounced, the latest first.
struct Pierced {
    std::array<std::uint32_t, 8> tags;

    void remember(std::uint32_t tag) {
        std::copy_backward(tags.begin(), tags.end() - 1, tags.end());
        tags[0] = tag;
    }
    [[nodiscard]] std::span<const std::uint32_t> all() const {
        return {tags.begin(), std::find(tags.begin(), tags.end(), 0)};
    }
};

/// What the broad phase reads of every projectile, beside its position and velocity.
struct Stage {
    enum Value : std::uint8_t { waiting, flying, resting };
    std::uint16_t type;
    Value value;  ///< A waiting projectile is still at its launch state.
    /// Scratch for one tick.
    enum Fate : std::uint8_t { glides, walks_freely, walks, dies } fate;
};

struct ProjectileState {
    Body body;
    double launched;
    Stage stage;
    Progress progress;
    Label label;
    ProjectileHandle handle;
    Pierced pierced;
};

/// The live projectiles, as dense arrays: 168 bytes each with their handles.
struct Projectiles {
    std::uint32_t capacity, count = 0;
    double *x = nullptr, *y = nullptr, *z = nullptr, *vx = nullptr, *vy = nullptr, *vz = nullptr, *launched = nullptr;
    /// Until then it neither expires nor meets a still object, if it is left alone. No result depends on it.
    double* clear_until = nullptr;
    Stage* stage = nullptr;
    Progress* progress = nullptr;
    Label* label = nullptr;
    ProjectileHandle* handle = nullptr;
    Pierced* pierced = nullptr;
    HandleTable<ProjectileHandle> handles{};

    /// Calls `visit` with each array, as a member pointer.
    template <class Visit>
    static void for_each_array(const Visit& visit) {
        using P = Projectiles;
        for (const auto array : {&P::x, &P::y, &P::z, &P::vx, &P::vy, &P::vz, &P::launched, &P::clear_until})
            visit(array);
        visit(&P::stage);
        visit(&P::progress);
        visit(&P::label);
        visit(&P::handle);
        visit(&P::pierced);
    }

    void lay_out(Arena& arena) {
        for_each_array([&]<class T>(T* Projectiles::* array) { this->*array = arena.take<T>(capacity); });
        handles.lay_out(arena, capacity);
    }

    [[nodiscard]] Body body(std::size_t i) const { return {{x[i], y[i], z[i]}, {vx[i], vy[i], vz[i]}}; }
    /// The first projectile after `i`, up to `last`, whose stage differs from that of `i`.
    [[nodiscard]] std::uint32_t end_of_alike(std::uint32_t i, std::uint32_t last) const {
        const std::uint64_t one = std::bit_cast<std::uint32_t>(stage[i]), two = one << 32U | one;
        for (std::array<std::uint64_t, 2> four{}; i + 4 <= last; i += 4) {
            std::memcpy(four.data(), stage + i, sizeof(four));
            if (((four[0] ^ two) | (four[1] ^ two)) != 0) break;
        }
        while (i < last && std::bit_cast<std::uint32_t>(stage[i]) == one) ++i;
        return i;
    }
    [[nodiscard]] ProjectileState get(std::size_t i) const {
        return {body(i), launched[i], stage[i], progress[i], label[i], handle[i], pierced[i]};
    }

    void set(std::size_t i, const ProjectileState& state) const {
        const auto& [p, v] = state.body;
        x[i] = p.x, y[i] = p.y, z[i] = p.z, vx[i] = v.x, vy[i] = v.y, vz[i] = v.z;
        launched[i] = state.launched;
        clear_until[i] = -infinity;
        stage[i] = state.stage;
        progress[i] = state.progress;
        label[i] = state.label;
        handle[i] = state.handle;
        pierced[i] = state.pierced;
    }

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

    void hash(Hasher& hasher) const {
        handles.hash(hasher);
        for (std::size_t i = 0; i < count; ++i) {
            const Progress& p = progress[i];
            const Label& l = label[i];
            hasher.add(body(i), launched[i], stage[i].value, handle[i], p.ticks, p.pending, p.homing_target, p.pierced,
                       p.bounced, l.user, l.owner, l.shot, l.pellet, l.type, l.slot);
            for (const std::uint32_t tag : pierced[i].all()) hasher.add(tag);
        }
    }
};

}  // namespace deadeye::detail
