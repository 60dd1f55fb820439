// The low arc of a damped or stepped flight, without a search: guess, refine by second-order steps, and then prove that
// the answer is the first meeting. Whatever cannot be proved goes to the general search, so a poor guess costs only
// time.
//
// The proofs use one fact. Along any fixed direction d, the gap is at least the distance from the shot that is fired
// along d to the target. That is the target's parabola less the shot's path, and the shot's acceleration only fades
// without turning, so each of the two terms is convex or concave throughout.

#include "aim/problem.hpp"

namespace deadeye::detail {
namespace {

// A proof must hold by this share of the distance, which is far more than its rounding.
constexpr double proof_margin = 1e-6;

/// Where the target is, at one time, against the sphere that holds all shots.
struct Separation {
    Vec3 apart;    ///< From the sphere's centre to the target.
    Vec3 parting;  ///< How fast that changes.
    Vec3 centre_velocity;
    double radius;
    double growth;  ///< How fast the radius changes.
};

/// The second derivatives of those two.
struct Bend {
    Vec3 apart;
    double radius;
};

/// The step h to where c0 + 2 half_c1 h + c2 h^2 falls through 0; NaN if it does not.
DEADEYE_INLINE double step_to_root(double c0, double half_c1, double c2) {
    const double divisor = sqrt(half_c1 * half_c1 - c0 * c2) - half_c1;
    return divisor > 0 ? c0 / divisor : not_a_number;
}

/// The step in time to where |apart|^2 = radius^2, to second order.
DEADEYE_INLINE double step_to_root(const Separation& s, const Bend& bend) {
    return step_to_root(
        dot(s.apart, s.apart) - square(s.radius), dot(s.apart, s.parting) - s.radius * s.growth,
        (dot(s.parting, s.parting) - square(s.growth)) + (dot(s.apart, bend.apart) - s.radius * bend.radius));
}

class LinearSolver {
public:
    explicit LinearSolver(const Problem& problem)
        : problem_(problem), dynamics_(problem.dynamics), target_(problem.target) {
        assert(dynamics_.drag == 0 && dynamics_.thrust == 0 && !problem.path);
    }

    [[nodiscard]] std::optional<Meeting> solve() const {
        std::optional<Meeting> meeting = refined_from(guess());
        if (!meeting) meeting = closest();
        return meeting;
    }

private:
    [[nodiscard]] std::optional<Meeting> refined_from(double time) const {
        constexpr int most_rounds = 6;
        // A step leaves an error of about its cube, so one under this share of the time is the last.
        constexpr double small_step = 0x1p-16;
        for (int round = 0; round < most_rounds && within(time, DBL_MIN, problem_.horizon()); ++round) {
            const Separation now = separation_at(time);
            // Within a tick the shot flies straight, so against a steady target one step is exact.
            const Bend bend = dynamics_.stepped ? Bend{target_.acceleration, 0} : smooth_bend(now);
            const double h = step_to_root(now, bend);
            const bool is_smooth =
                !dynamics_.stepped || dynamics_.ticks_before(time + h) == dynamics_.ticks_before(time);
            if (is_smooth && (abs(h) < small_step * time || (dynamics_.stepped && bend.apart == Vec3{}))) {
                return proven_first(time + h, {.apart = now.apart + (now.parting + bend.apart * (h / 2)) * h,
                                               .parting = now.parting + bend.apart * h,
                                               .radius = now.radius + (now.growth + bend.radius * (h / 2)) * h,
                                               .growth = now.growth + bend.radius * h});
            }
            // Over less than a tick, the curve does not show.
            time += is_smooth || abs(h) < dynamics_.tick ? h : step_to_root(now, smooth_bend(now));
        }
        return std::nullopt;
    }

    [[nodiscard]] DEADEYE_INLINE Separation separation_at(double time) const {
        const auto [keep, gain, reach, drop] = dynamics_.linear_response(time);
        const Motion target = after(target_, time);
        const Vec3 centre_velocity = problem_.inherited * keep + dynamics_.gravity * gain;
        return {.apart = target.position - problem_.inherited * reach - dynamics_.gravity * drop,
                .parting = target.velocity - centre_velocity,
                .centre_velocity = centre_velocity,
                .radius = problem_.barrel + problem_.speed * reach,
                .growth = problem_.speed * keep};
    }

    [[nodiscard]] DEADEYE_INLINE Bend smooth_bend(const Separation& now) const {
        return {target_.acceleration - dynamics_.gravity + now.centre_velocity * dynamics_.decay,
                -dynamics_.decay * now.growth};
    }

    /// A quadratic step and one of Halley's method on the parabola's quartic, with the first terms of damping added.
    [[nodiscard]] double guess() const {
        // The series has 7 / 12 here. A smaller value stands in for the terms that are left out.
        constexpr double second_damping_term = 0.45;
        const Vec3& r = target_.position;
        const Vec3 v = target_.velocity - problem_.inherited;
        const Vec3 a = target_.acceleration - dynamics_.gravity;
        const double ss = square(problem_.speed);
        const double half_c1 = dot(r, v);
        const double c2 = dot(v, v) - ss + dot(r, a);
        const double t = step_to_root(dot(r, r), half_c1, c2);
        const double lost = dynamics_.decay * t;
        const double fourth = dot(a, a) / 4 * t * t;
        const double third = dot(v, a) * t + ss * lost * (1 - second_damping_term * lost);
        const double value = (third + fourth) * t * t;
        const double half_slope = half_c1 + (c2 + 1.5 * third + 2 * fourth) * t;
        const double squared = square(half_slope);
        const double sag = value * (c2 + 3 * third + 6 * fourth);
        return sag < squared ? t - value * half_slope / (2 * squared - sag / 2) : not_a_number;
    }

    // A convex term is replaced by its tangent at the meeting. The bound is then concave and ends at 0, so if it starts
    // above 0 there is no earlier meeting.
    [[nodiscard]] std::optional<Meeting> proven_first(double time, const Separation& then) const {
        const Vec3 d = then.apart * (1 / then.radius);
        const double squared = dot(d, d);
        const double start = dot(d, target_.position);
        const double bend = dot(d, target_.acceleration) * time * time / 2;
        const double slope = dot(d, then.parting) - then.growth;
        const double by_tangents = -slope * time;
        const double target_sag = max(bend, 0.0);
        const double bound = min(start - problem_.barrel - target_sag, by_tangents + bend - target_sag);
        const bool is_meeting = abs(squared - 1) <= 2 * formula_tolerance;
        if (!(is_meeting && bound > proof_margin * then.radius && time > 0 && time <= problem_.horizon()))
            return std::nullopt;
        // One step of Newton's method for the reciprocal square root normalises the direction.
        return Meeting{.time = time, .direction = d * (1.5 - squared / 2), .speed = problem_.speed};
    }

    // Newton's method on the gap's slope. Where both terms are convex, so is the bound, and its least value is near.
    [[nodiscard]] std::optional<Meeting> closest() const {
        // The first guess is the arc kernel's, brought forward for damping.
        constexpr double first_guess = 1.6;
        constexpr double damping_share = 0.4;
        constexpr int most_rounds = 8;
        // It is done when the step is under this share of the time, and would change the miss by less than this share.
        constexpr double small_step = 0x1p-8;
        constexpr double small_gain = 0x1p-10;
        // The proof takes the bend as constant, so damping must take less than this share of it meanwhile.
        constexpr double most_fading = 0.25;

        const Vec3 a = target_.acceleration - dynamics_.gravity;
        double time =
            (first_guess * problem_.speed * norm(a) - dot(target_.velocity - problem_.inherited, a)) / dot(a, a);
        time /= 1 + damping_share * dynamics_.decay * time;
        for (int round = 0; round < most_rounds && within(time, DBL_MIN, problem_.horizon()); ++round) {
            const Separation now = separation_at(time);
            const double distance = norm(now.apart);
            const double inverse = 1 / distance;
            const double along = dot(now.apart, now.parting) * inverse;
            const double slope = along - now.growth;
            const double bend = dot(now.apart, smooth_bend(now).apart) * inverse - smooth_bend(now).radius;
            const double step = -slope / (max(bend, 0.0) + (dot(now.parting, now.parting) - along * along) * inverse);
            const double miss = distance - now.radius;
            const double left = max(abs(step), dynamics_.tick);
            // The guess gave up on a long shot that can be made after all.
            if (miss < 0) return refined_from(time);
            if (!(left <= max(dynamics_.tick, small_step * time) && abs(slope) * left < small_gain * miss)) {
                time += std::clamp(step, -time / 2, time);
                continue;
            }
            const Vec3 d = now.apart * inverse;
            const double shot_bend = bend - dot(d, target_.acceleration);
            // The slope turns within this long, unless damping fades the bend first.
            const double turn = 2 * abs(slope) / bend + 2 * dynamics_.tick;
            const bool is_convex = dot(d, target_.acceleration) >= 0 &&
                                   shot_bend > 2 * dynamics_.decay * dynamics_.tick * norm(dynamics_.gravity);
            const double least_miss = miss - abs(slope) * max(time, turn);
            const bool is_proven = is_convex && dynamics_.decay * turn < most_fading &&
                                   least_miss > problem_.allowed_miss(distance) + proof_margin * distance;
            if (!is_proven) break;
            return Meeting{.time = time, .direction = d, .speed = problem_.speed, .miss = miss};
        }
        return std::nullopt;
    }

    const Problem& problem_;
    const Dynamics& dynamics_;
    const Motion& target_;
};

}  // namespace

std::optional<Meeting> solve_linear_directly(const Problem& problem) { return LinearSolver(problem).solve(); }

}  // namespace deadeye::detail
