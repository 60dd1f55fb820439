#pragma once

#include "deadeye/claim.hpp"
#include "deadeye/world.hpp"
#include "math/roots.hpp"
#include "net/framing.hpp"
#include "scene/flat.hpp"
#include "weapon/rules.hpp"

namespace deadeye::detail {

Status check(const ShotRules& rules);

// As the public functions, with 2D as a flag: see `pellet_in`.

template <class V>
Written<std::uint8_t> encode_shot_in(bool is_flat, const Protocol& protocol, const BasicShotMessage<V>& message,
                                     std::span<std::uint8_t> bytes);
template <class V>
Written<std::uint8_t> encode_claim_in(bool is_flat, const ShotRules& rules, const BasicShotClaim<V>& claim,
                                      std::span<std::uint8_t> bytes);
template <class V>
Result<BasicShotClaim<V>> decode_claim_in(bool is_flat, const ShotRules& rules, Bytes bytes);

/// Reads or writes the bytes of a shot, which must start at a whole byte.
template <class Stream>
void serialize_shot_bytes(Stream& stream, ShotBytes& shot) {
    for (std::uint8_t& byte : shot) field(stream, byte);
}

/// A time near a shot's, exact to one time step. One that is too far from it is sent as the nearest that can be.
template <class Stream>
void serialize_time_near(Stream& stream, double shot_time, double& time) {
    constexpr double latest = 1, most_steps = 0xFFFF;
    const double back = Stream::reads ? 0 : (shot_time + latest - time) * time_steps_per_second;
    auto steps = static_cast<std::uint16_t>(round_to_nearest(std::clamp(back, 0.0, most_steps)));
    field(stream, steps);
    time = shot_time + (latest - steps / time_steps_per_second);
}

/// The shot in a claim that has been decoded.
inline ShotBytes shot_bytes_of(Bytes claim) {
    ShotBytes shot{};
    std::copy_n(claim.begin() + frame_bytes, shot_bytes, shot.begin());
    return shot;
}

/// Puts a shot's pellets in a world, or none, and gives their handles.
template <Vector V>
Result<std::span<const ProjectileHandle>> launch_pellets(BasicWorld<V>& world, const Weapon& weapon,
                                                         const BasicWeaponEvent<V>& shot, double time,
                                                         std::optional<std::uint32_t> mask = {}) {
    DEADEYE_TRY(world.spawn_all(weapon.pellets, [&](std::uint32_t i) {
        Result<BasicProjectile<V>> pellet = pellet_in(is_flat(world.scene()), weapon, shot, i);
        pellet->time = time;
        pellet->mask = mask;
        return pellet;
    }));
    return {Status::ok, world.projectiles().handle.last(weapon.pellets)};
}

/// The first target in a pellet's events, or null.
template <Vector V>
const BasicEvent<V>* first_hit(std::span<const BasicEvent<V>> events) {
    return first_where(events, [](const BasicEvent<V>& event) { return event.kind == EventKind::hit; });
}

}  // namespace deadeye::detail
