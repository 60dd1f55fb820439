#pragma once

// A shot as it travels inside claims and notices: the bytes of `encode_shot`, and its overrides.
//
// The server passes these on as they came. Rounding a shot twice could change its pellets.

#include "deadeye/claim.hpp"
#include "net/framing.hpp"
#include "weapon/rules.hpp"

namespace deadeye::detail {

struct SentShot {
    ShotBytes bytes{};
    ShotOverrides overrides{};
};

/// As `encode_shot`, with 2D as a flag: see `pellet_in`.
template <class V>
Written<std::uint8_t> encode_shot_in(bool is_flat, const Protocol& protocol, const BasicShotMessage<V>& message,
                                     std::span<std::uint8_t> bytes);

/// As `decode_shot`, likewise.
template <Vector V>
Result<BasicShotMessage<V>> decode_shot_in(bool is_flat, const Protocol& protocol, const ShotBytes& bytes) {
    Result<BasicShotMessage<V>> message = decode_shot<V>(protocol, bytes);
    message->event = on_plane(is_flat, message->event);
    return message;
}

inline Status check(const ShotOverrides& overrides) {
    DEADEYE_TRY(require(is_positive(overrides.speed.value_or(1)), Status::bad_speed));
    return require(is_positive(overrides.lifetime.value_or(1)), Status::bad_time);
}

template <Vector V>
Result<SentShot> pack_shot(bool is_flat, const Protocol& protocol, const BasicShotClaim<V>& claim) {
    DEADEYE_TRY(check(claim.overrides));
    SentShot shot{.overrides = claim.overrides};
    DEADEYE_TRY(encode_shot_in<V>(is_flat, protocol, {claim.weapon, claim.event}, shot.bytes).status);
    return {Status::ok, shot};
}

/// An override that is absent takes one bit. One that is given is sent in full, so both sides have the same.
inline void serialize_sent_shot(BitStream& stream, SentShot& shot) {
    for (std::uint8_t& byte : shot.bytes) field(stream, byte);
    for (std::optional<double>* value : {&shot.overrides.speed, &shot.overrides.lifetime}) {
        presence(stream, *value);
        if (*value) field(stream, **value);
    }
    if (check(shot.overrides) != Status::ok) stream.fail(Status::malformed);
}

/// A time near a shot's, exact to one time step. One that is too far from it is sent as the nearest that can be.
inline void serialize_time_near(BitStream& stream, double shot_time, double& time) {
    // The 16 bits reach back from a second after the shot, for a client whose view is ahead, to 7 s before it.
    constexpr double latest = 1;
    constexpr double most_steps = 0xFFFF;
    const double back = stream.reads() ? 0 : (shot_time + latest - time) * time_steps_per_second;
    auto steps = static_cast<std::uint16_t>(round_to_nearest(std::clamp(back, 0.0, most_steps)));
    field(stream, steps);
    time = shot_time + (latest - steps / time_steps_per_second);
}

}  // namespace deadeye::detail
