#include "track/learn/situation.hpp"

namespace deadeye::detail {
namespace {

// The past is read over these last seconds, each about twice as long as the one before: from one snapshot to a few
// strides or jumps.
constexpr std::array past_spans{0.05, 0.1, 0.2, 0.35, 0.6, 1.0, 2.0};
/// Indexes into those.
struct Span {
    enum : std::uint8_t { snapshot, two_snapshots, reaction, stride, jump, second };
};
// Rising or falling at over this share of the usual speed is more than a rounding error or a gentle slope.
constexpr float airborne_share = 0.02F;

/// An entity's past, in the world's frame.
struct PastMotion {
    std::array<Vec3, past_spans.size()> means;  ///< Its mean velocity over each span.
    std::array<Vec3, 3> earlier;                ///< Its velocity at the start of the first spans.
};

PastMotion past_of(const Timeline& trail) {
    const std::uint32_t last = trail.size() - 1;
    const Knot& knot = trail[last];
    PastMotion past;
    past.means.fill(knot.body.velocity);
    past.earlier.fill(knot.body.velocity);
    if (last == 0) return past;

    // With many entities the trail is out of cache, and the walk below would wait for each knot in turn.
    for (std::uint32_t j = last; j-- > 0;) prefetch(&trail[j]);
    for (std::uint32_t k = 0, j = last - 1; k < past_spans.size(); ++k) {
        const double span = min(past_spans[k], knot.time - trail[0].time);
        const double time = knot.time - span;
        while (j > 0 && trail[j].time > time) --j;
        const Hermite segment = trail.segment(j);
        past.means[k] = (knot.body.position - segment.position(time - trail[j].time)) * (1 / span);
        if (k >= past.earlier.size()) continue;
        const double share = (time - trail[j].time) / segment.duration;
        past.earlier[k] = segment.start.velocity * (1 - share) + segment.end.velocity * share;
    }
    return past;
}

Heading heading_of(const Vec3& velocity, const PastMotion& past, const Vec3& up) {
    // One that has stopped still faces the way that it came.
    constexpr double past_share = 0.01;
    const Vec3 way = project_on_plane(velocity + past.means[Span::jump] * past_share, up);
    const double speed = norm(way);
    const Vec3 forward = speed > 1e-100 ? way * (1 / speed) : perpendicular(up);
    const Vec3 left = cross(up, forward);
    const bool turns_right = dot(velocity - past.earlier[Span::two_snapshots], left) < 0;
    return {vec_cast<Vec3f>(forward), vec_cast<Vec3f>(turns_right ? -left : left), vec_cast<Vec3f>(up)};
}

void add_linear_terms(MotionInputs& inputs, const Vec3& velocity, const PastMotion& past, const Heading& heading) {
    inputs.velocity = heading.local(velocity);
    for (std::size_t k = 0; k < past.earlier.size(); ++k)
        inputs.changes[k] = heading.local((k > 0 ? past.earlier[k - 1] : velocity) - past.earlier[k]);
    // The two shortest are set against the mean of their ends, which leaves only how the velocity bent in between.
    for (std::size_t k = 0; k < past.means.size(); ++k)
        inputs.drifts[k] =
            heading.local(past.means[k] - (k < 2 ? (velocity + past.earlier[k]) / 2 : past.means[k - 1]));
}

void add_products(MotionInputs& inputs, float usual) {
    const Vec3f velocity = inputs.velocity;
    const Vec3f change = inputs.changes[0];
    const float airborne = abs(velocity.z) > airborne_share * usual ? 1 : 0;
    const float pace = velocity.x / (abs(velocity.x) + usual);
    // It counts as half slow at a quarter of the usual speed.
    const float quarters = 4 * velocity.x / usual;
    inputs.constant = usual;
    inputs.airborne = airborne * usual;
    inputs.rising = velocity.z > airborne_share * usual ? usual : 0;
    inputs.slow = usual / (1 + quarters * quarters);
    inputs.vertical_speed = abs(velocity.z);
    inputs.airborne_speed = airborne * velocity.x;
    inputs.airborne_change = change * airborne;
    inputs.airborne_turn = airborne * (inputs.changes[1].y + inputs.changes[2].y);
    inputs.paced_speed = pace * velocity.x;
    inputs.paced_gain = pace * change.x;
    inputs.paced_turn = pace * change.y;
    inputs.forward_jolt = abs(change.x);
    inputs.vertical_jolt = abs(change.z);
}

/// Up to five vectors, the one that tells the most first, and a number.
struct KeyParts {
    std::array<Vec3f, 5> vectors;
    float last = 0;
};

// The weight of each part of a key of movement. What is older counts for less.
constexpr float key_speed = 2, key_airborne = 0.3F;
constexpr float key_last_change = 1.5F, key_earlier_changes = 0.6F;
constexpr float key_stride = 0.7F, key_second = 0.4F;
// In a key of place, a distance counts as much as the velocity that would cover it in an eighth of a second.
constexpr float key_distance = 8;

void add_keys(Situation& situation, const Vec3& velocity, const PastMotion& past) {
    const MotionInputs& inputs = situation.inputs.motion;
    const Heading& heading = situation.heading;
    situation.move_key = bits_as<Key>(KeyParts{{
        Vec3f{inputs.velocity.x * key_speed, inputs.velocity.z, inputs.airborne * key_airborne},
        inputs.changes[0] * key_last_change,
        (inputs.changes[1] + inputs.changes[2]) * key_earlier_changes,
        heading.local(past.means[Span::stride] - velocity) * key_stride,
        heading.local(past.means[Span::second] - velocity) * key_second,
    }});
    situation.place_key = bits_as<Key>(KeyParts{{situation.place * key_distance, vec_cast<Vec3f>(velocity)}});
}

}  // namespace

Vec3f Situation::acceleration() const {
    return inputs.motion.changes[0] / static_cast<float>(past_spans[Span::snapshot]);
}

Situation situation_of(const Timeline& trail, const Bearings& bearings) {
    const Body& body = trail.newest().body;
    const PastMotion past = past_of(trail);
    Situation situation{.heading = heading_of(body.velocity, past, bearings.up),
                        .place = vec_cast<Vec3f>(body.position - bearings.origin),
                        .usual_speed = static_cast<float>(bearings.usual_speed)};
    add_linear_terms(situation.inputs.motion, body.velocity, past, situation.heading);
    add_products(situation.inputs.motion, situation.usual_speed);
    add_keys(situation, body.velocity, past);
    return situation;
}

RivalInputs rival_inputs(const Situation& situation, const Vec3f& offset, const Vec3f& velocity) {
    const float usual = situation.usual_speed;
    const float distance = sqrt(dot(offset, offset));
    if (!(distance > 0)) return {};
    // It counts for half at the distance that is usually covered in a second.
    const float nearness = usual / (usual + distance);
    const Vec3f towards = situation.heading.local(offset) / distance;
    const Vec3f moving = situation.heading.local(velocity) * nearness;
    const float circling = situation.velocity().x * towards.y * nearness;
    return {.direction = towards * (nearness * usual),
            .nearness = nearness * nearness * usual,
            .forward_velocity = moving.x,
            .side_velocity = moving.y,
            .circling_forward = circling * towards.y,
            .circling_side = circling * towards.x};
}

ViewInputs view_inputs(const Situation& situation, const Gaze& gaze) {
    const Heading& heading = situation.heading;
    const float usual = situation.usual_speed;
    const float mirror = dot(cross(heading.forward, heading.side), heading.up);
    // A flick of the mouse is over at once, so rates level off towards this many radians a second.
    constexpr float brisk_turn = 4;
    const auto eased = [&](float rate) { return mirror * rate / (brisk_turn + abs(rate)); };
    const Vec3f look = heading.local(gaze.direction) * usual;
    const float turn = eased(gaze.turn);
    return {.forward = look.x,
            .side = look.y,
            .pitch = gaze.pitch * usual,
            .turn = turn * usual,
            .earlier_turn = eased(gaze.earlier_turn) * usual,
            .swing_forward = -look.y * turn,
            .swing_side = look.x * turn,
            .carried_side = situation.velocity().x * turn};
}

Sequel sequel_of(const Timeline& trail, double time, const Vec3& position, const Heading& heading) {
    Sequel sequel{};
    for (std::uint32_t j = trail.knot_before(time); sequel.known < horizon_count; ++sequel.known) {
        const std::size_t k = sequel.known;
        const double then = time + horizons[k];
        if (then > trail.newest().time) break;
        while (j + 2 < trail.size() && trail[j + 1].time < then) ++j;
        sequel.outcome[k] = heading.local((trail.segment(j).position(then - trail[j].time) - position) / horizons[k]);
    }
    return sequel;
}

}  // namespace deadeye::detail
