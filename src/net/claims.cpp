#include "net/claims.hpp"

#include "math/traps.hpp"

namespace deadeye {
namespace detail {
namespace {

/// All of a claim but its shot, which it must already have as decoded.
template <Vector V>
void serialize_claim(BitStream& stream, const ShotRules& rules, BasicShotClaim<V>& claim) {
    Vec3 eye = widen(claim.eye);
    quantized(stream, eye, rules.protocol.min, rules.protocol.max, position_bits);
    claim.eye = vec_cast<V>(eye);
    for (std::size_t group = 0; group <= rules.groups.size(); ++group)
        serialize_time_near(stream, claim.event.time, claim.shown_times[group]);

    const Status failure = stream.reads() ? Status::malformed : Status::out_of_bounds;
    constexpr unsigned hit_count_bits = std::bit_width(max_seen_hits);
    field(stream, claim.hit_count, hit_count_bits);
    if (claim.hit_count > max_seen_hits) return stream.fail(failure);
    for (SeenHit& hit : std::span(claim.hits).first(claim.hit_count)) {
        field(stream, hit.pellet);
        field(stream, hit.id);
        field(stream, hit.part);
    }
}

}  // namespace

Status check(const ShotRules& rules) {
    DEADEYE_TRY(check(rules.protocol));
    DEADEYE_TRY(require(rules.range >= 0, Status::bad_radius));
    DEADEYE_TRY(require(rules.groups.size() < max_groups, Status::bad_group));
    for (const TargetGroup& group : rules.groups)
        DEADEYE_TRY(require(is_non_negative(group.interval), Status::bad_time));
    return Status::ok;
}

template <class V>
Written<std::uint8_t> encode_claim_in(bool is_flat, const ShotRules& rules, const BasicShotClaim<V>& claim,
                                      std::span<std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(encode_claim_in(is_flat, rules, claim, bytes));
    DEADEYE_TRY(check(rules));
    for (const double time : claim.shown_times) DEADEYE_TRY(require(is_finite(time), Status::bad_time));
    Result<SentShot> shot = pack_shot(is_flat, rules.protocol, claim);
    DEADEYE_TRY(shot.status);
    const double rounded_time = decode_shot<V>(rules.protocol, shot->bytes)->event.time;
    return encode_framed(MessageKind::claim, bytes, [&](BitStream& writer) {
        BasicShotClaim<V> copy = claim;
        copy.event.time = rounded_time;
        serialize_sent_shot(writer, *shot);
        serialize_claim(writer, rules, copy);
    });
}

template <class V>
Result<BasicShotClaim<V>> decode_claim_in(bool is_flat, const ShotRules& rules, Bytes bytes) {
    DEADEYE_MASK_TRAPS(decode_claim_in<V>(is_flat, rules, bytes));
    DEADEYE_TRY(check(rules));
    BasicShotClaim<V> claim;
    DEADEYE_TRY(decode_framed(MessageKind::claim, bytes, [&](BitStream& reader) {
        SentShot shot;
        serialize_sent_shot(reader, shot);
        const Result<BasicShotMessage<V>> message = decode_shot_in<V>(is_flat, rules.protocol, shot.bytes);
        reader.fail(message.status);
        claim.weapon = message->weapon;
        claim.event = message->event;
        claim.overrides = shot.overrides;
        serialize_claim(reader, rules, claim);
    }));
    claim.eye = on_plane(is_flat, claim.eye);
    return {Status::ok, claim};
}

template Written<std::uint8_t> encode_claim_in(bool, const ShotRules&, const ShotClaim&, std::span<std::uint8_t>);
template Written<std::uint8_t> encode_claim_in(bool, const ShotRules&, const ShotClaim2&, std::span<std::uint8_t>);
template Result<ShotClaim> decode_claim_in(bool, const ShotRules&, Bytes);
template Result<ShotClaim2> decode_claim_in(bool, const ShotRules&, Bytes);

}  // namespace detail

using namespace detail;

template <class V>
Written<std::uint8_t> encode_claim(const ShotRules& rules, const BasicShotClaim<V>& claim,
                                   std::span<std::uint8_t> bytes) {
    return encode_claim_in(V::dimensions == 2, rules, claim, bytes);
}

template <class V>
Result<BasicShotClaim<V>> decode_claim(const ShotRules& rules, std::span<const std::uint8_t> bytes) {
    return decode_claim_in<V>(V::dimensions == 2, rules, bytes);
}

template Written<std::uint8_t> encode_claim(const ShotRules&, const ShotClaim&, std::span<std::uint8_t>);
template Written<std::uint8_t> encode_claim(const ShotRules&, const ShotClaim2&, std::span<std::uint8_t>);
template Result<ShotClaim> decode_claim(const ShotRules&, std::span<const std::uint8_t>);
template Result<ShotClaim2> decode_claim(const ShotRules&, std::span<const std::uint8_t>);

const char* to_string(Refusal refusal) {
    switch (refusal) {
        case Refusal::none: return "none";
        case Refusal::repeat: return "repeat";
        case Refusal::wrong_owner: return "wrong_owner";
        case Refusal::wrong_weapon: return "wrong_weapon";
        case Refusal::too_early: return "too_early";
        case Refusal::too_late: return "too_late";
        case Refusal::view_delay: return "view_delay";
        case Refusal::cannot_fire: return "cannot_fire";
        case Refusal::fire_rate: return "fire_rate";
        case Refusal::ammunition: return "ammunition";
        case Refusal::cone: return "cone";
        case Refusal::position: return "position";
        case Refusal::velocity: return "velocity";
        case Refusal::reach: return "reach";
        case Refusal::muzzle_blocked: return "muzzle_blocked";
        case Refusal::no_room: return "no_room";
        case Refusal::unanswered: return "unanswered";
        case Refusal::history_too_short: return "history_too_short";
        case Refusal::not_allowed: return "not_allowed";
    }
    return "unknown";
}

}  // namespace deadeye
