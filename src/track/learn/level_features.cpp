// What an entity's surroundings look like from where it is: a fan of rays (the whiskers of a steering behaviour), and a
// coasting body that slides along walls and lands on floors. All is in the entity's own frame and in seconds of typical
// travel, so what is learned in one level holds in the next.

#include "track/learn/level.hpp"

namespace deadeye::detail {
namespace {

// Distances are in seconds of travel at the typical speed.

// Rays reach about as far as a prediction does.
constexpr double sight_range = 1.5;
// A wall this far off counts for half: about the time in which a player reacts to one.
constexpr double half_nearness_time = 0.2;
// Rays start at least this far above the floor, or they would stop at each stair: about knee height.
constexpr double knee_height = 0.07;
// A face is a floor if the upward component of its normal is over this: a slope of 45 degrees, as in most engines.
constexpr double min_floor_normal = 0.7;

/// Cosines and sines of 0, 25, 50, 80, 120 and 180 degrees to each side: closest together straight ahead.
constexpr std::array<Vec2f, whisker_count> whisker_directions{{
    {1, 0},
    {0.906F, 0.423F},
    {0.906F, -0.423F},
    {0.643F, 0.766F},
    {0.643F, -0.766F},
    {0.174F, 0.985F},
    {0.174F, -0.985F},
    {-0.5F, 0.866F},
    {-0.5F, -0.866F},
    {-1, 0},
}};

/// Seconds to the end of each step of coasting. Few players keep their course for longer.
constexpr std::array<double, coast_steps> coast_times{0.125, 0.25, 0.5, 0.875};

/// The distance to the first wall in a unit direction, or `range`.
double distance_to_wall(const LevelWalls& level, const Vec3& from, const Vec3& direction, double range) {
    const Result<Contact> contact = level.cast(level, from, from + direction * range, 0);
    return contact ? contact->entry * range : range;
}

/// Moves a running estimate of the value that `fraction` of all samples are below, by stochastic approximation
/// (Robbins and Monro). Steps start at `scale`, and shrink.
void update_quantile(CharacterEstimate::Quantile& quantile, double sample, double fraction, double scale) {
    // Steps stop shrinking here, so that the estimate can still follow a change.
    constexpr float max_samples = 400;
    assert(fraction > 0 && fraction < 1);
    quantile.samples = min(quantile.samples + 1, max_samples);
    const double step = scale / quantile.samples;
    const double gap = sample - quantile.value;
    quantile.value += static_cast<float>(std::clamp(gap, (fraction - 1) * step, fraction * step));
}

/// Looks at the level from one entity.
class LevelProbe {
public:
    LevelProbe(const LevelWalls& level, const Vec3& position, const CharacterEstimate& character,
               const Observation& observation)
        : level_(level),
          frame_(observation.frame),
          up_(widen(frame_.up)),
          velocity_(widen(frame_.to_world(observation.velocity()))),
          typical_speed_(observation.typical_speed),
          height_(max(static_cast<double>(character.stand_height.value), knee_height * typical_speed_)),
          radius_(character.radius.value),
          gravity_(character.gravity.value),
          eye_(position + up_ * (height_ - character.stand_height.value)) {}

    void cast_whiskers(LevelFeatures& features) const {
        Vec2 opening;
        double total_weight = DBL_MIN;
        for (std::size_t i = 0; i < whisker_count; ++i) {
            const auto direction = vec_cast<Vec2>(whisker_directions[i]);
            const double room = seconds_free(eye_, widen(frame_.to_world(vec_cast<Vec3f>(direction))));
            // This is centred on 0, as is the opening when it is straight ahead.
            features.whiskers[i] = as_feature(nearness_of(room) - 0.5);
            // A direction counts by its room, and far more the less of a turn it takes.
            const double weight = square(room * square(1 + direction.x));
            opening += direction * weight;
            total_weight += weight;
        }
        features.opening_forward = as_feature(opening.x / total_weight - 1);
        features.opening_side = as_feature(opening.y / total_weight);
    }

    void cast_gaze(const Vec3f& gaze, LevelFeatures& features) const {
        if (gaze == Vec3f{}) return;
        const Vec3f open_gaze = frame_.to_local(gaze) * as_feature(1 - nearness_of(seconds_free(eye_, widen(gaze))));
        features.gaze_forward = open_gaze.x;
        features.gaze_side = open_gaze.y;
    }

    /// Carries the entity on with no keys pressed and no friction.
    void coast(LevelFeatures& features) const {
        // As a fraction of its height. A smaller gap is a stair, or an error in that height.
        constexpr double min_gap = 0.1;
        features.above_floor = as_feature(drop_below(eye_) > min_gap * height_ ? 1 : 0);

        Body body{eye_, velocity_};
        double grounded = 0;
        for (std::size_t step = 0; step < coast_steps; ++step) {
            const double time = coast_times[step];
            const double duration = time - (step > 0 ? coast_times[step - 1] : 0);
            slide(body, duration);
            const double drop = drop_below(body.position);
            if (step < features.floor_drops.size())
                features.floor_drops[step] = drop_feature(drop - dot(body.position - eye_, up_));
            const double time_on_floor = fall(body, drop, duration);
            grounded += time_on_floor;
            if (step < features.grounded.size()) features.grounded[step] = as_feature(grounded / time);
            features.deflections[step] = frame_.to_local((body.position - eye_) / time - velocity_);
        }
    }

private:
    [[nodiscard]] float as_feature(double number) const { return static_cast<float>(number * typical_speed_); }
    /// 1 at a wall, and falls towards 0 with the seconds to it.
    static double nearness_of(double seconds) { return half_nearness_time / (half_nearness_time + seconds); }
    /// How long it could go that way at the typical speed before it touched a wall.
    [[nodiscard]] double seconds_free(const Vec3& from, const Vec3& direction) const {
        return max(distance_to_wall(level_, from, direction, sight_range * typical_speed_) - radius_, 0.0) /
               typical_speed_;
    }
    /// How far a body there could fall. It is negative where it would step up.
    [[nodiscard]] double drop_below(const Vec3& point) const {
        return distance_to_wall(level_, point, -up_, sight_range * typical_speed_) - height_;
    }
    /// A drop, squashed to between -1 and 1.
    [[nodiscard]] float drop_feature(double drop) const {
        return as_feature(drop / (abs(drop) + half_nearness_time * typical_speed_));
    }

    /// Moves a body horizontally, and keeps it a radius away from walls.
    void slide(Body& body, double duration) const {
        // A ray stands in for the body, so it goes on by this many radii to find a wall that is met at a slant.
        constexpr double overshoot = 3;
        // A corner has two.
        constexpr int max_walls = 2;
        Vec3 move = project_on_plane(body.velocity, up_) * duration;
        for (int wall = 0; wall < max_walls && move != Vec3{}; ++wall) {
            const Vec3 ray = move + unit_or(move, {}) * (overshoot * radius_);
            const Result<Contact> contact = level_.cast(level_, body.position, body.position + ray, 0);
            if (!contact) break;
            const Vec3 normal = unit_or(project_on_plane(contact->normal, up_), {});
            const bool is_ramp = dot(contact->normal, up_) > min_floor_normal;
            const double gap = max(-dot(ray, normal) * contact->entry - radius_, 0.0);
            const double excess = -dot(move, normal) - gap;
            if (excess <= 0) break;
            if (is_ramp) {
                move -= up_ * (dot(move, contact->normal) / dot(up_, contact->normal));
                break;
            }
            move += normal * excess;
            body.velocity = project_on_plane(body.velocity, normal);
        }
        body.position += move;
    }

    /// Lets a body fall by at most `drop`. Gives the seconds for which it was on the floor.
    double fall(Body& body, double drop, double duration) const {
        const double rise = dot(body.velocity, up_);
        const double free_rise = (rise - gravity_ * duration / 2) * duration;
        if (free_rise > -drop) {
            body.position += up_ * free_rise;
            body.velocity -= up_ * (gravity_ * duration);
            return 0;
        }
        body.position -= up_ * drop;
        body.velocity -= up_ * rise;
        return drop > 0 ? duration * (1 + drop / free_rise) : duration;
    }

    const LevelWalls& level_;
    const LocalFrame& frame_;
    Vec3 up_;
    Vec3 velocity_;  ///< In the world.
    double typical_speed_;
    double height_;  ///< Of the eye above the floor, when standing.
    double radius_;
    double gravity_;
    Vec3 eye_;  ///< Where rays start.
};

}  // namespace

void set_level_features(const LevelWalls& level, const Vec3& position, const Vec3f& gaze,
                        const CharacterEstimate& character, Observation& observation) {
    LevelFeatures& features = observation.features.level;
    const LevelProbe probe(level, position, character, observation);
    probe.cast_whiskers(features);
    probe.cast_gaze(gaze, features);
    probe.coast(features);

    // Observations are similar only if the walls ahead are. That tells more than the oldest motion, and so replaces it
    // at the end of the key.
    constexpr float walls_weight = 0.7F;
    constexpr std::size_t half_a_second = 2;
    const Vec3f deflection = features.deflections[half_a_second] * walls_weight;
    const std::array wall_key{features.opening_side * walls_weight, deflection.x, deflection.y, deflection.z,
                              features.whiskers[0]};
    copy_to(wall_key, observation.motion_key.end() - wall_key.size());
}

void measure_character(const LevelWalls& level, const Vec3& position, const Observation& observation,
                       CharacterEstimate& character) {
    constexpr double median = 0.5;
    // Players brush along walls about this often, so the gap to one side that is so rare is their radius.
    constexpr double brushing_fraction = 0.05;
    // In seconds of travel. No character is this large, so what is farther off says nothing of its size.
    constexpr double max_size = 0.5;
    // In typical speeds a second. No game's gravity is stronger.
    constexpr double max_relative_gravity = 16;
    const double typical_speed = observation.typical_speed;
    const Vec3 up = widen(observation.frame.up);
    const double knee = knee_height * typical_speed;
    const double range = max_size * typical_speed;
    const double max_gravity = max_relative_gravity * typical_speed;

    if (observation.features.motion.airborne == 0) {
        // The ray starts a little higher, since a position may be right on the floor.
        constexpr double rise_in_knees = 0.125;
        const double rise = knee * rise_in_knees;
        const double depth = distance_to_wall(level, position + up * rise, -up, range);
        if (depth < range) update_quantile(character.stand_height, max(depth - rise, 0.0), median, range);
    } else if (const double pull = -observation.acceleration().z; pull > 0) {
        update_quantile(character.gravity, pull, median, max_gravity);
    }
    const Vec3 eye = position + up * max(knee - character.stand_height.value, 0.0);
    const double gap = distance_to_wall(level, eye, widen(observation.frame.side), range);
    if (gap < range) update_quantile(character.radius, gap, brushing_fraction, range);
}

}  // namespace deadeye::detail
