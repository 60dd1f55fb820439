// The low arc of a damped or stepped flight, without a search: guess, refine, then prove the answer.
//
// The proofs use one fact. Along any fixed direction d, the gap is at least the distance from the shot that is fired
// along d to the target. That is the target's parabola less the shot's path, and the shot's acceleration only fades
// without turning, so each of the two parts is convex or concave throughout.

#include "aim/problem.hpp"

namespace deadeye::detail {
namespace {

/// The target less the centre of the sphere of all shots, and that sphere's radius, with their rates at one time.
struct Standing {
    Vec3 apart, parting, centre_velocity;
    double radius, growth;
};

/// Their accelerations.
struct Bend {
    Vec3 apart;
    double radius;
};

/// To where c0 + 2 half_c1 h + c2 h^2 falls through 0; NaN if it does not.
DEADEYE_INLINE double stride(double c0, double half_c1, double c2) {
    const double divisor = sqrt(half_c1 * half_c1 - c0 * c2) - half_c1;
    return divisor > 0 ? c0 / divisor : not_a_number;
}

/// To where |apart|^2 = radius^2, to second order.
DEADEYE_INLINE double stride(const Standing& s, const Bend& bend) {
    return stride(dot(s.apart, s.apart) - square(s.radius), dot(s.apart, s.parting) - s.radius * s.growth,
                  (dot(s.parting, s.parting) - square(s.growth)) + (dot(s.apart, bend.apart) - s.radius * bend.radius));
}

class DirectSolver {
public:
    explicit DirectSolver(const Problem& problem)
        : problem_(problem), dynamics_(problem.dynamics), target_(problem.target) {}

    [[nodiscard]] std::optional<Meeting> solve() const {
        std::optional<Meeting> meeting = refined_from(guess());
        if (!meeting) meeting = closest();
        return meeting;
    }

private:
    [[nodiscard]] std::optional<Meeting> refined_from(double time) const {
        for (int round = 0; round < 6 && within(time, DBL_MIN, problem_.horizon()); ++round) {
            const Standing now = standing_at(time);
            // Within a tick the shot flies straight, so against a steady target one stride is exact.
            const Bend bend = dynamics_.stepped ? Bend{target_.acceleration, 0} : smooth_bend(now);
            const double h = stride(now, bend);
            const bool is_smooth =
                !dynamics_.stepped || dynamics_.ticks_before(time + h) == dynamics_.ticks_before(time);
            if (is_smooth && (abs(h) < 0x1p-16 * time || (dynamics_.stepped && bend.apart == Vec3{}))) {
                return proven_first(time + h, {now.apart + (now.parting + bend.apart * (h / 2)) * h,
                                               now.parting + bend.apart * h,
                                               {},
                                               now.radius + (now.growth + bend.radius * (h / 2)) * h,
                                               now.growth + bend.radius * h});
            }
            // Over less than a tick, the curve does not show.
            time += is_smooth || abs(h) < dynamics_.tick ? h : stride(now, smooth_bend(now));
        }
        return std::nullopt;
    }

    [[nodiscard]] DEADEYE_INLINE Standing standing_at(double time) const {
        const auto [keep, gain, reach, drop] = dynamics_.linear_response(time);
        const Motion target = after(target_, time);
        const Vec3 centre_velocity = problem_.inherited * keep + dynamics_.gravity * gain;
        return {target.position - problem_.inherited * reach - dynamics_.gravity * drop,
                target.velocity - centre_velocity, centre_velocity, problem_.barrel + problem_.speed * reach,
                problem_.speed * keep};
    }

    [[nodiscard]] DEADEYE_INLINE Bend smooth_bend(const Standing& now) const {
        return {target_.acceleration - dynamics_.gravity + now.centre_velocity * dynamics_.decay,
                -dynamics_.decay * now.growth};
    }

    /// A stride and a step of Halley's method on the parabola's quartic, with the first terms of damping added.
    [[nodiscard]] double guess() const {
        const Vec3 &r = target_.position, v = target_.velocity - problem_.inherited,
                   a = target_.acceleration - dynamics_.gravity;
        const double ss = square(problem_.speed), half_c1 = dot(r, v), c2 = dot(v, v) - ss + dot(r, a);
        const double t = stride(dot(r, r), half_c1, c2);
        const double lost = dynamics_.decay * t, fourth = dot(a, a) / 4 * t * t;
        const double third = dot(v, a) * t + ss * lost * (1 - 0.45 * lost);
        const double value = (third + fourth) * t * t, half_slope = half_c1 + (c2 + 1.5 * third + 2 * fourth) * t;
        const double squared = square(half_slope), sag = value * (c2 + 3 * third + 6 * fourth);
        return sag < squared ? t - value * half_slope / (2 * squared - sag / 2) : not_a_number;
    }

    // A convex part is replaced by its tangent at the meeting. The bound is then concave and ends at 0, so if it starts
    // above 0 there is no earlier meeting.
    [[nodiscard]] std::optional<Meeting> proven_first(double time, const Standing& then) const {
        const Vec3 d = then.apart * (1 / then.radius);
        const double squared = dot(d, d);
        const double start = dot(d, target_.position), bend = dot(d, target_.acceleration) * time * time / 2;
        const double slope = dot(d, then.parting) - then.growth;
        const double by_tangents = -slope * time, target_sag = max(bend, 0.0);
        const double bound = min(start - problem_.barrel - target_sag, by_tangents + bend - target_sag);
        if (!(abs(squared - 1) <= 2e-12 && bound > 1e-6 * then.radius && time > 0 && time <= problem_.horizon()))
            return std::nullopt;
        return Meeting{time, d * (1.5 - squared / 2), problem_.speed, 0};
    }

    // Newton's method on the gap's slope. Where both parts are convex, so is the bound, and its least value is near.
    [[nodiscard]] std::optional<Meeting> closest() const {
        const Vec3 a = target_.acceleration - dynamics_.gravity;
        double time = (1.6 * problem_.speed * norm(a) - dot(target_.velocity - problem_.inherited, a)) / dot(a, a);
        time /= 1 + 0.4 * dynamics_.decay * time;
        for (int round = 0; round < 8 && within(time, DBL_MIN, problem_.horizon()); ++round) {
            const Standing now = standing_at(time);
            const double distance = norm(now.apart), inverse = 1 / distance,
                         along = dot(now.apart, now.parting) * inverse;
            const double slope = along - now.growth,
                         bend = dot(now.apart, smooth_bend(now).apart) * inverse - smooth_bend(now).radius;
            const double step = -slope / (max(bend, 0.0) + (dot(now.parting, now.parting) - along * along) * inverse);
            const double miss = distance - now.radius, left = max(abs(step), dynamics_.tick);
            // The guess gave up on a long shot that can be made after all.
            if (miss < 0) return refined_from(time);
            if (!(left <= max(dynamics_.tick, 0x1p-8 * time) && abs(slope) * left < 0x1p-10 * miss)) {
                time += std::clamp(step, -time / 2, time);
                continue;
            }
            const Vec3 d = now.apart * inverse;
            const double shot_bend = bend - dot(d, target_.acceleration);
            // The slope turns within this long, unless damping fades the bend first.
            const double turn = 2 * abs(slope) / bend + 2 * dynamics_.tick;
            const bool is_convex = dot(d, target_.acceleration) >= 0 &&
                                   shot_bend > 2 * dynamics_.decay * dynamics_.tick * norm(dynamics_.gravity);
            if (!(is_convex && dynamics_.decay * turn < 0.25 &&
                  miss - abs(slope) * max(time, turn) > problem_.allowed_miss(distance) + 1e-6 * distance))
                break;
            return Meeting{time, d, problem_.speed, miss};
        }
        return std::nullopt;
    }

    const Problem& problem_;
    const Dynamics& dynamics_;
    const Motion& target_;
};

}  // namespace

std::optional<Meeting> solve_linear_directly(const Problem& problem) { return DirectSolver(problem).solve(); }

}  // namespace deadeye::detail
