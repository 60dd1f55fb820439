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

/// Cosines and sines of 0, 15, 30, 50, 75, 105, 140 and 180 degrees to each side: closest together straight ahead.
constexpr std::array<Vec2f, whisker_count> whisker_directions{{
    {1, 0},
    {0.966F, 0.259F},
    {0.966F, -0.259F},
    {0.866F, 0.5F},
    {0.866F, -0.5F},
    {0.643F, 0.766F},
    {0.643F, -0.766F},
    {0.259F, 0.966F},
    {0.259F, -0.966F},
    {-0.259F, 0.966F},
    {-0.259F, -0.966F},
    {-0.766F, 0.643F},
    {-0.766F, -0.643F},
    {-1, 0},
}};

/// The distance to the first wall in a unit direction, or `range`.
double room_along(const LevelWalls& level, const Vec3& from, const Vec3& direction, double range) {
    const Result<Contact> contact = level.cast(level, from, from + direction * range, 0);
    return contact ? contact->entry * range : range;
}

/// Moves a running estimate of the value that `share` of all samples are below. Steps start at `scale`, and shrink.
void follow_quantile(Physique::Quantile& quantile, double sample, double share, double scale) {
    constexpr float most_samples = 400;
    quantile.samples = smaller(quantile.samples + 1, most_samples);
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
          up_(lift(heading_.up)),
          velocity_(lift(heading_.world(situation.velocity()))),
          usual_(situation.usual_speed),
          height_(larger(static_cast<double>(physique.stand_height.value), knee_height * usual_)),
          radius_(physique.radius.value),
          gravity_(physique.gravity.value),
          eye_(position + up_ * (height_ - physique.stand_height.value)) {}

    void feel_walls(LevelInputs& inputs) const {
        Vec2 opening, push;
        double total = DBL_MIN;
        for (std::size_t i = 0; i < whisker_count; ++i) {
            const auto direction = vec_cast<Vec2>(whisker_directions[i]);
            const double room = seconds_free(eye_, lift(heading_.world(vec_cast<Vec3f>(direction))));
            const double nearness = nearness_of(room);
            inputs.whiskers[i] = as_input(nearness - 0.5);
            const double appeal = square(room * square(1 + direction.x));
            opening += direction * appeal;
            total += appeal;
            push -= direction * square(square(nearness));
        }
        inputs.opening_forward = as_input(opening.x / total - 1);
        inputs.opening_side = as_input(opening.y / total);
        inputs.push_forward = as_input(push.x);
        inputs.push_side = as_input(push.y);
        inputs.headroom = as_input(nearness_of(seconds_free(eye_, up_)) - 0.5);
    }

    void look(const Survey& survey, LevelInputs& inputs) const {
        if (survey.gaze != Vec3f{}) {
            inputs.gaze_room = as_input(1 - nearness_of(seconds_free(eye_, lift(survey.gaze))));
            const Vec3f gaze = heading_.local(survey.gaze);
            inputs.gaze_forward = gaze.x * inputs.gaze_room;
            inputs.gaze_side = gaze.y * inputs.gaze_room;
        }
        const Vec3 offset = lift(survey.rival_offset);
        if (offset == Vec3{} || level_.cast(level_, eye_, eye_ + offset, 0)) return;
        const Vec3f towards = heading_.local(unit_or(offset, {}));
        inputs.rival_in_sight = as_input(1);
        inputs.sighted_forward = as_input(towards.x);
        inputs.sighted_side = as_input(towards.y);
    }

    /// Carries the entity on with no keys pressed and no friction, from one horizon to the next.
    void coast(LevelInputs& inputs) const {
        // The horizons at which each input is read.
        constexpr std::array<std::size_t, 5> deflection_horizons{1, 2, 3, 4, 6};
        constexpr std::array<std::size_t, 3> grounded_horizons{1, 2, 4}, floor_horizons{1, 2, 4};

        Body body{eye_, velocity_};
        const double first_drop = drop_below(eye_);
        inputs.floors[0] = drop_input(first_drop);
        inputs.in_the_air = as_input(first_drop > 0.1 * height_ ? 1 : 0);
        double grounded = 0;
        std::array<float, horizon_count> groundeds{}, floors{};
        Outcome deflections{};
        for (std::size_t k = 0; k <= deflection_horizons.back(); ++k) {
            const double duration = horizons[k] - (k > 0 ? horizons[k - 1] : 0);
            slide(body, duration);
            const double drop = drop_below(body.position);
            floors[k] = drop_input(drop - dot(body.position - eye_, up_));
            grounded += fall(body, drop, duration);
            groundeds[k] = as_input(grounded / horizons[k]);
            deflections[k] = heading_.local((body.position - eye_) / horizons[k] - velocity_);
        }
        for (std::size_t i = 0; i < deflection_horizons.size(); ++i)
            inputs.deflections[i] = deflections[deflection_horizons[i]];
        for (std::size_t i = 0; i < grounded_horizons.size(); ++i) {
            inputs.grounded[i] = groundeds[grounded_horizons[i]];
            inputs.floors[i + 1] = floors[floor_horizons[i]];
        }
    }

private:
    [[nodiscard]] float as_input(double number) const { return static_cast<float>(number * usual_); }
    static double nearness_of(double seconds) { return half_nearness / (half_nearness + seconds); }
    [[nodiscard]] double seconds_free(const Vec3& from, const Vec3& direction) const {
        return larger(room_along(level_, from, direction, sight_range * usual_) - radius_, 0.0) / usual_;
    }
    /// How far a body there could fall. It is negative where it would step up.
    [[nodiscard]] double drop_below(const Vec3& point) const {
        return room_along(level_, point, -up_, sight_range * usual_) - height_;
    }
    [[nodiscard]] float drop_input(double drop) const { return as_input(drop / (abs(drop) + half_nearness * usual_)); }

    /// Moves a body across, keeping its radius from up to two walls.
    void slide(Body& body, double duration) const {
        Vec3 move = without_part_along(body.velocity, up_) * duration;
        for (int wall = 0; wall < 2 && move != Vec3{}; ++wall) {
            // A ray stands in for the body, so it goes on far enough to find a wall that is met at a slant.
            const Vec3 ray = move + unit_or(move, {}) * (3 * radius_);
            const Result<Contact> contact = level_.cast(level_, body.position, body.position + ray, 0);
            if (!contact) break;
            const Vec3 normal = unit_or(without_part_along(contact->normal, up_), {});
            const bool is_ramp = dot(contact->normal, up_) > 0.7;
            const double gap = larger(-dot(ray, normal) * contact->entry - radius_, 0.0);
            const double excess = -dot(move, normal) - gap;
            if (excess <= 0) break;
            if (is_ramp) {
                move -= up_ * (dot(move, contact->normal) / dot(up_, contact->normal));
                break;
            }
            move += normal * excess;
            body.velocity = without_part_along(body.velocity, normal);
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

void sense_level(const LevelWalls& level, const Survey& survey, const Physique& physique, Situation& situation) {
    const Surveyor surveyor(level, survey.position, physique, situation);
    surveyor.feel_walls(situation.inputs.level);
    surveyor.look(survey, situation.inputs.level);
    surveyor.coast(situation.inputs.level);
    // Moments are alike only if there is as much room ahead.
    situation.move_key.back() = situation.inputs.level.whiskers[0];
}

void measure_physique(const LevelWalls& level, const Vec3& position, const Situation& situation, Physique& physique) {
    const double usual = situation.usual_speed;
    const MotionInputs& motion = situation.inputs.motion;
    const Vec3 up = lift(situation.heading.up);
    const double knee = knee_height * usual;
    // No character is this large, so what is farther off says nothing of its size.
    const double range = 0.5 * usual;

    if (motion.airborne == 0) {
        // From a little higher, since a position may be right on the floor.
        const double depth = room_along(level, position + up * (knee / 8), -up, range);
        if (depth < range) follow_quantile(physique.stand_height, larger(depth - knee / 8, 0.0), 0.5, range);
    } else if (const double pull = -situation.acceleration().z; pull > 0) {
        follow_quantile(physique.gravity, pull, 0.5, 16 * usual);
    }
    // Players brush along walls often enough that the least gap to one side is their radius.
    const Vec3 eye = position + up * larger(knee - physique.stand_height.value, 0.0);
    const double gap = room_along(level, eye, lift(situation.heading.side), range);
    if (gap < range) follow_quantile(physique.radius, gap, 0.05, range);
}

}  // namespace deadeye::detail
