// What an entity's surroundings look like from where it is: a fan of rays, and a coasting body that slides along walls
// and lands on floors. All is in the entity's own frame and in seconds of usual travel, so what is learned in one level
// holds in the next.

#include "track/learn/level.hpp"

namespace deadeye::detail {
namespace {

// Distances are in seconds of travel at the usual speed.
// Rays reach about as far as a prediction does.
constexpr double sight_range = 1.5;
// A wall this far off counts for half: about the time in which a player reacts to one.
constexpr double half_nearness = 0.2;
// Rays start at least this far above the floor, or they would stop at each stair: about knee height.
constexpr double knee_height = 0.07;
// A face is a floor if the upward part of its normal is over this: a slope of 45 degrees, as in most engines.
constexpr double least_floor_rise = 0.7;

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
double room_along(const LevelWalls& level, const Vec3& from, const Vec3& direction, double range) {
    const Result<Contact> contact = level.cast(level, from, from + direction * range, 0);
    return contact ? contact->entry * range : range;
}

/// Moves a running estimate of the value that `share` of all samples are below. Steps start at `scale`, and shrink.
void follow_quantile(Physique::Quantile& quantile, double sample, double share, double scale) {
    constexpr float most_samples = 400;
    quantile.samples = min(quantile.samples + 1, most_samples);
    const double step = scale / quantile.samples;
    const double gap = sample - quantile.value;
    quantile.value += static_cast<float>(std::clamp(gap, (share - 1) * step, share * step));
}

/// Looks at the level from one entity.
class Surveyor {
public:
    Surveyor(const LevelWalls& level, const Vec3& position, const Physique& physique, const Situation& situation)
        : level_(level),
          heading_(situation.heading),
          up_(widen(heading_.up)),
          velocity_(widen(heading_.world(situation.velocity()))),
          usual_(situation.usual_speed),
          height_(max(static_cast<double>(physique.stand_height.value), knee_height * usual_)),
          radius_(physique.radius.value),
          gravity_(physique.gravity.value),
          eye_(position + up_ * (height_ - physique.stand_height.value)) {}

    void feel_walls(LevelInputs& inputs) const {
        Vec2 opening;
        double total = DBL_MIN;
        for (std::size_t i = 0; i < whisker_count; ++i) {
            const auto direction = vec_cast<Vec2>(whisker_directions[i]);
            const double room = seconds_free(eye_, widen(heading_.world(vec_cast<Vec3f>(direction))));
            inputs.whiskers[i] = as_input(nearness_of(room) - 0.5);
            // A way appeals by its room, and far more the less of a turn it takes.
            const double appeal = square(room * square(1 + direction.x));
            opening += direction * appeal;
            total += appeal;
        }
        inputs.opening_forward = as_input(opening.x / total - 1);
        inputs.opening_side = as_input(opening.y / total);
    }

    void look(const Vec3f& gaze, LevelInputs& inputs) const {
        if (gaze == Vec3f{}) return;
        const Vec3f open_gaze = heading_.local(gaze) * as_input(1 - nearness_of(seconds_free(eye_, widen(gaze))));
        inputs.gaze_forward = open_gaze.x;
        inputs.gaze_side = open_gaze.y;
    }

    /// Carries the entity on with no keys pressed and no friction.
    void coast(LevelInputs& inputs) const {
        // As a share of its height. A smaller gap is a stair, or an error in that height.
        constexpr double least_gap = 0.1;
        inputs.in_the_air = as_input(drop_below(eye_) > least_gap * height_ ? 1 : 0);

        Body body{eye_, velocity_};
        double grounded = 0;
        for (std::size_t step = 0; step < coast_steps; ++step) {
            const double time = coast_times[step];
            const double duration = time - (step > 0 ? coast_times[step - 1] : 0);
            slide(body, duration);
            const double drop = drop_below(body.position);
            if (step < inputs.floors.size()) inputs.floors[step] = drop_input(drop - dot(body.position - eye_, up_));
            grounded += fall(body, drop, duration);
            if (step < inputs.grounded.size()) inputs.grounded[step] = as_input(grounded / time);
            inputs.deflections[step] = heading_.local((body.position - eye_) / time - velocity_);
        }
    }

private:
    [[nodiscard]] float as_input(double number) const { return static_cast<float>(number * usual_); }
    static double nearness_of(double seconds) { return half_nearness / (half_nearness + seconds); }
    [[nodiscard]] double seconds_free(const Vec3& from, const Vec3& direction) const {
        return max(room_along(level_, from, direction, sight_range * usual_) - radius_, 0.0) / usual_;
    }
    /// How far a body there could fall. It is negative where it would step up.
    [[nodiscard]] double drop_below(const Vec3& point) const {
        return room_along(level_, point, -up_, sight_range * usual_) - height_;
    }
    [[nodiscard]] float drop_input(double drop) const { return as_input(drop / (abs(drop) + half_nearness * usual_)); }

    /// Moves a body across, keeping its radius from up to two walls.
    void slide(Body& body, double duration) const {
        // A ray stands in for the body, so it goes on by this many radii to find a wall that is met at a slant.
        constexpr double overshoot = 3;
        Vec3 move = project_on_plane(body.velocity, up_) * duration;
        for (int wall = 0; wall < 2 && move != Vec3{}; ++wall) {
            const Vec3 ray = move + unit_or(move, {}) * (overshoot * radius_);
            const Result<Contact> contact = level_.cast(level_, body.position, body.position + ray, 0);
            if (!contact) break;
            const Vec3 normal = unit_or(project_on_plane(contact->normal, up_), {});
            const bool is_ramp = dot(contact->normal, up_) > least_floor_rise;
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
    const Heading& heading_;
    Vec3 up_, velocity_;
    double usual_;
    double height_;  ///< Of the eye above the floor, when standing.
    double radius_, gravity_;
    Vec3 eye_;  ///< Where rays start.
};

}  // namespace

void sense_level(const LevelWalls& level, const Vec3& position, const Vec3f& gaze, const Physique& physique,
                 Situation& situation) {
    LevelInputs& inputs = situation.inputs.level;
    const Surveyor surveyor(level, position, physique, situation);
    surveyor.feel_walls(inputs);
    surveyor.look(gaze, inputs);
    surveyor.coast(inputs);

    // Moments are alike only if the walls ahead are. That tells more than the oldest motion, whose place it takes.
    constexpr float walls_weight = 0.7F;
    constexpr std::size_t half_a_second = 2;
    const Vec3f deflection = inputs.deflections[half_a_second] * walls_weight;
    const std::array parts{inputs.opening_side * walls_weight, deflection.x, deflection.y, deflection.z,
                           inputs.whiskers[0]};
    copy_to(parts, situation.move_key.end() - parts.size());
}

void measure_physique(const LevelWalls& level, const Vec3& position, const Situation& situation, Physique& physique) {
    constexpr double median = 0.5;
    // Players brush along walls about this often, so the gap to one side that is so rare is their radius.
    constexpr double brushing_share = 0.05;
    const double usual = situation.usual_speed;
    const Vec3 up = widen(situation.heading.up);
    const double knee = knee_height * usual;
    // No character is this large, so what is farther off says nothing of its size.
    const double range = 0.5 * usual;
    // Nor does any game's gravity reach the usual speed in a sixteenth of a second.
    const double strongest_pull = 16 * usual;

    if (situation.inputs.motion.airborne == 0) {
        // From a little higher, since a position may be right on the floor.
        const double rise = knee / 8;
        const double depth = room_along(level, position + up * rise, -up, range);
        if (depth < range) follow_quantile(physique.stand_height, max(depth - rise, 0.0), median, range);
    } else if (const double pull = -situation.acceleration().z; pull > 0) {
        follow_quantile(physique.gravity, pull, median, strongest_pull);
    }
    const Vec3 eye = position + up * max(knee - physique.stand_height.value, 0.0);
    const double gap = room_along(level, eye, widen(situation.heading.side), range);
    if (gap < range) follow_quantile(physique.radius, gap, brushing_share, range);
}

}  // namespace deadeye::detail
