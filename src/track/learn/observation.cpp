#include "track/learn/observation.hpp"

namespace deadeye::detail {
namespace {

// The past is read over these last seconds, each about twice as long as the one before: from one snapshot to a few
// strides or jumps.
constexpr std::array past_windows{0.05, 0.1, 0.2, 0.35, 0.6, 1.0, 2.0};
/// Indexes into those, named for what takes about that long.
struct PastWindow {
    enum : std::uint8_t { snapshot, two_snapshots, reaction, stride, jump, second };
};

/// An entity's past, in the world's frame.
struct PastMotion {
    std::array<Vec3, past_windows.size()> means;  ///< Its mean velocity over each window.
    std::array<Vec3, 3> earlier;                  ///< Its velocity at the start of each of the shortest windows.
};

/// A window that reaches past the start of the trail is cut short there.
PastMotion past_motion_of(const Timeline& trail) {
    const std::uint32_t last = trail.size() - 1;
    const TimelineKeyframe& newest = trail[last];
    PastMotion past;
    past.means.fill(newest.body.velocity);
    past.earlier.fill(newest.body.velocity);
    if (last == 0) return past;

    // With many entities the trail is out of cache, and the walk below would wait for each keyframe in turn.
    for (std::uint32_t end = last; end > 0; --end) prefetch(&trail[end - 1]);
    std::uint32_t j = last - 1;
    for (std::uint32_t k = 0; k < past_windows.size(); ++k) {
        const double window = min(past_windows[k], newest.time - trail[0].time);
        const double time = newest.time - window;
        while (j > 0 && trail[j].time > time) --j;
        const Hermite segment = trail.segment(j);
        past.means[k] = (newest.body.position - segment.position(time - trail[j].time)) * (1 / window);
        if (k >= past.earlier.size()) continue;
        const double fraction = (time - trail[j].time) / segment.duration;
        past.earlier[k] = segment.start.velocity * (1 - fraction) + segment.end.velocity * fraction;
    }
    return past;
}

LocalFrame local_frame_of(const Vec3& velocity, const PastMotion& past, const Vec3& up) {
    // A little of its past velocity is added, so that one that has stopped still faces the way that it came.
    constexpr double past_weight = 0.01;
    // The square of a much smaller speed underflows.
    constexpr double min_speed = 1e-100;
    const Vec3 heading = project_on_plane(velocity + past.means[PastWindow::jump] * past_weight, up);
    const double speed = norm(heading);
    const Vec3 forward = speed > min_speed ? heading * (1 / speed) : perpendicular(up);
    const Vec3 left = cross(up, forward);
    const bool turns_right = dot(velocity - past.earlier[PastWindow::two_snapshots], left) < 0;
    return {.forward = vec_cast<Vec3f>(forward),
            .side = vec_cast<Vec3f>(turns_right ? -left : left),
            .up = vec_cast<Vec3f>(up)};
}

void set_linear_features(MotionFeatures& features, const Vec3& velocity, const PastMotion& past,
                         const LocalFrame& frame) {
    features.velocity = frame.to_local(velocity);
    for (std::size_t k = 0; k < past.earlier.size(); ++k) {
        const Vec3& later = k > 0 ? past.earlier[k - 1] : velocity;
        features.changes[k] = frame.to_local(later - past.earlier[k]);
    }
    for (std::size_t k = 0; k < past.means.size(); ++k) {
        // The two shortest are set against the mean of their ends, which leaves only how the velocity bent in between.
        const Vec3 reference = k <= PastWindow::two_snapshots ? (velocity + past.earlier[k]) / 2 : past.means[k - 1];
        features.mean_differences[k] = frame.to_local(past.means[k] - reference);
    }
}

/// These are worked out from the linear ones.
void set_nonlinear_features(MotionFeatures& features, float typical_speed) {
    // Rising or falling at over this fraction of the typical speed is more than a rounding error or a gentle slope.
    constexpr float airborne_fraction = 0.02F;
    // It counts as half slow when it is this many times slower than is typical.
    constexpr float half_slow_ratio = 4;
    const Vec3f velocity = features.velocity;
    const Vec3f change = features.changes[0];
    const float airborne = abs(velocity.z) > airborne_fraction * typical_speed ? 1 : 0;
    const float fastness = velocity.x / (abs(velocity.x) + typical_speed);
    const float over_half_slow = half_slow_ratio * velocity.x / typical_speed;
    features.bias = typical_speed;
    features.airborne = airborne * typical_speed;
    features.rising = velocity.z > airborne_fraction * typical_speed ? typical_speed : 0;
    features.slow = typical_speed / (1 + over_half_slow * over_half_slow);
    features.vertical_speed = abs(velocity.z);
    features.airborne_speed = airborne * velocity.x;
    features.airborne_change = change * airborne;
    features.airborne_turn = airborne * (features.changes[1].y + features.changes[2].y);
    features.fast_speed = fastness * velocity.x;
    features.fast_forward_change = fastness * change.x;
    features.fast_side_change = fastness * change.y;
    features.forward_jolt = abs(change.x);
    features.vertical_jolt = abs(change.z);
}

/// A SearchKey as vectors. The one that tells the most goes first, since the search culls by the first dimensions.
struct KeyVectors {
    std::array<Vec3f, 5> vectors;
    float padding = 0;
};

void set_search_keys(Observation& observation, const Vec3& velocity, const PastMotion& past) {
    // The weights of a motion key. What is older counts for less.
    constexpr float speed_weight = 2;
    constexpr float airborne_weight = 0.3F;
    constexpr float last_change_weight = 1.5F;
    constexpr float earlier_changes_weight = 0.6F;
    constexpr float stride_weight = 0.7F;
    constexpr float second_weight = 0.4F;
    // In a position key, a distance counts as much as the velocity that would cover it in an eighth of a second.
    constexpr float position_weight = 8;

    const MotionFeatures& features = observation.features.motion;
    const LocalFrame& frame = observation.frame;
    observation.motion_key = bits_as<SearchKey>(KeyVectors{{
        Vec3f{features.velocity.x * speed_weight, features.velocity.z, features.airborne * airborne_weight},
        features.changes[0] * last_change_weight,
        (features.changes[1] + features.changes[2]) * earlier_changes_weight,
        frame.to_local(past.means[PastWindow::stride] - velocity) * stride_weight,
        frame.to_local(past.means[PastWindow::second] - velocity) * second_weight,
    }});
    observation.position_key =
        bits_as<SearchKey>(KeyVectors{{observation.position * position_weight, vec_cast<Vec3f>(velocity)}});
}

}  // namespace

Vec3f Observation::acceleration() const {
    return features.motion.changes[0] / static_cast<float>(past_windows[PastWindow::snapshot]);
}

Observation observation_of(const Timeline& trail, const WorldFrame& world) {
    const Body& body = trail.newest().body;
    const PastMotion past = past_motion_of(trail);
    Observation observation{.frame = local_frame_of(body.velocity, past, world.up),
                            .position = vec_cast<Vec3f>(body.position - world.origin),
                            .typical_speed = static_cast<float>(world.typical_speed)};
    set_linear_features(observation.features.motion, body.velocity, past, observation.frame);
    set_nonlinear_features(observation.features.motion, observation.typical_speed);
    set_search_keys(observation, body.velocity, past);
    return observation;
}

RivalFeatures rival_features(const Observation& observation, const Vec3f& offset, const Vec3f& velocity) {
    const float typical_speed = observation.typical_speed;
    const float distance = sqrt(dot(offset, offset));
    if (!(distance > 0)) return {};
    // A rival counts for half at the distance that is typically covered in a second.
    const float nearness = typical_speed / (typical_speed + distance);
    const Vec3f towards = observation.frame.to_local(offset) / distance;
    const Vec3f faded_velocity = observation.frame.to_local(velocity) * nearness;
    const float circling = observation.velocity().x * towards.y * nearness;
    return {.direction = towards * (nearness * typical_speed),
            .nearness = nearness * nearness * typical_speed,
            .forward_velocity = faded_velocity.x,
            .side_velocity = faded_velocity.y,
            .circling_forward = circling * towards.y,
            .circling_side = circling * towards.x};
}

GazeFeatures gaze_features(const Observation& observation, const Gaze& gaze) {
    // Radians a second. A flick of the mouse is over at once, so rates saturate, and this one counts for half.
    constexpr float brisk_turn = 4;
    const LocalFrame& frame = observation.frame;
    const float typical_speed = observation.typical_speed;
    // This is -1 in a mirrored frame, where a turn about up is away from its side.
    const float handedness = dot(cross(frame.forward, frame.side), frame.up);
    const auto saturated = [&](float rate) { return handedness * rate / (brisk_turn + abs(rate)); };
    const Vec3f direction = frame.to_local(gaze.direction) * typical_speed;
    const float turn = saturated(gaze.turn);
    return {.forward = direction.x,
            .side = direction.y,
            .pitch = gaze.pitch * typical_speed,
            .turn = turn * typical_speed,
            .smoothed_turn = saturated(gaze.smoothed_turn) * typical_speed,
            .swing_forward = -direction.y * turn,
            .swing_side = direction.x * turn,
            .side_change = observation.velocity().x * turn};
}

GroundTruth ground_truth_of(const Timeline& trail, double time, const Vec3& position, const LocalFrame& frame) {
    assert(time >= trail[0].time);
    GroundTruth truth{};
    std::uint32_t j = trail.index_at(time);
    for (; truth.known_horizons < horizon_count; ++truth.known_horizons) {
        const std::size_t k = truth.known_horizons;
        const double then = time + horizon_times[k];
        if (then > trail.newest().time) break;
        while (j + 2 < trail.size() && trail[j + 1].time < then) ++j;
        const Vec3 reached = trail.segment(j).position(then - trail[j].time);
        truth.path[k] = frame.to_local((reached - position) / horizon_times[k]);
    }
    return truth;
}

}  // namespace deadeye::detail
