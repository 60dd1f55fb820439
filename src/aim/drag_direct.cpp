// The usual solve under drag: guess, take Newton steps in direction and time together, first on rough flights and then
// on true ones, and check that no other meeting could come first. Whatever fails here goes to the general search.
//
// The "gap" is how far the target is outside the sphere that holds all shots at one time. The constants for the guesses
// are heuristics that decide only how many steps are taken, or whether the search has to take over.

#include "aim/drag_trial.hpp"

namespace deadeye::detail {
namespace {

// The error that a step of a flight may make, as a share of the flight's size.
constexpr double guess_tolerance = 3e-3;
constexpr double rough_tolerance = 1e-3;
constexpr double loosest_true_tolerance = 1e-5;
// A time that is on the wrong side of the gap's minimum is multiplied by one of these.
constexpr double to_earlier = 0.7;
constexpr double to_later = 1.3;

struct Guess {
    double time;
    Vec3 direction;
};

DragIntegrator<double> rough_flight(const Problem& problem, const Vec3& direction, double size) {
    const Vec3 u = direction * problem.speed + problem.inherited - problem.dynamics.wind;
    return {problem.dynamics, dot(u, u), dot(u, problem.dynamics.air_gravity), guess_tolerance * size, /*smooth=*/true};
}

/// The gap and its slope if every shot had this response.
struct RoughGap {
    double value, slope;
    Vec3 direction;
};

RoughGap rough_gap(const Problem& problem, const Response<double>& response, double time) {
    const Body apart = from_centre(problem, problem.target_body(time), response, time);
    const double distance = norm(apart.position);
    const Vec3 direction = apart.position * (1 / distance);
    return {distance - problem.barrel - problem.speed * response.reach,
            dot(direction, apart.velocity) - problem.speed * response.keep, direction};
}

/// On a flat path the air speed is s / (1 + k s t), which integrates in closed form.
Guess guess_low(const Problem& problem) {
    const Dynamics& dynamics = problem.dynamics;
    const double air_speed =
        norm(unit_or(problem.target.position, {}) * problem.speed + problem.inherited - dynamics.wind);
    const double decay_rate = dynamics.drag * air_speed + dynamics.decay;
    const double distance = norm(problem.target.position);
    // The time grows exponentially with the distance, so a target far out of reach would give an absurd one.
    constexpr double largest_exponent = 8;
    // Two Newton steps follow, each of which may change the time only by these factors.
    constexpr double most_shrinkage = 3;
    constexpr double most_growth = 1.5;
    Guess guess{(exp(min(decay_rate * distance / problem.speed, largest_exponent)) - 1) / decay_rate, {}};
    for (int i = 0; i < 2; ++i) {
        const double t = guess.time;
        const double slowing = 1 + decay_rate * t;
        const double reach = log(slowing) / decay_rate;
        const Response<double> response{.keep = 1 / slowing,
                                        .gain = t * (1 + slowing) / (2 * slowing),
                                        .reach = reach,
                                        .drop = t * t / 4 + (t - reach) / (2 * decay_rate)};
        const RoughGap gap = rough_gap(problem, response, t);
        guess.time =
            gap.slope < 0 ? min(max(t - gap.value / gap.slope, t / most_shrinkage), t * most_growth) : t * to_earlier;
        guess.direction = gap.direction;
    }
    return guess;
}

/// Follows one steep shot until the target leaves its sphere.
Guess guess_high(const Problem& problem, double size) {
    const double gravity = norm(problem.dynamics.air_gravity);
    const Vec3 steep = unit_or(problem.target.position, {}) * 0.5 - problem.dynamics.air_gravity / gravity;
    DragIntegrator<double> flight = rough_flight(problem, unit_or(steep, {}), size);
    // It starts a little before the shot's apex, and each time is this much later than the last.
    constexpr double first_share = 0.8;
    constexpr double growth = 1.4;
    double time = first_share * min(problem.speed / gravity, 1 / sqrt(gravity * problem.dynamics.drag));
    // A shot with no speed gives a time that no factor would make grow.
    if (!(time >= DBL_MIN)) return {not_a_number, {}};
    for (; time < problem.horizon(); time *= growth) {
        const RoughGap gap = rough_gap(problem, flight.at(time), time);
        if (gap.value > 0 && gap.slope > 0) {
            const double exit = max(time - gap.value / gap.slope, time / growth);
            // An integrator only goes forwards, so the earlier time needs a new one.
            const Response<double> at_exit = rough_flight(problem, unit_or(steep, {}), size).at(exit);
            return {exit, rough_gap(problem, at_exit, exit).direction};
        }
    }
    return {not_a_number, {}};
}

/// Whether the gap falls all the way to this meeting.
bool is_first(const Problem& problem, const Meeting& meeting, const Response<double>& response, double size) {
    const Dynamics& dynamics = problem.dynamics;
    const double target_speed =
        norm(problem.target.velocity - dynamics.wind) + norm(problem.target.acceleration) * meeting.time;
    const double outrun = (problem.speed - norm(problem.inherited - dynamics.wind)) * response.keep;
    // It certainly does if the sphere grows faster than the target can move. Otherwise it is sampled.
    if (target_speed + norm(dynamics.air_gravity) * response.gain < outrun) return true;
    DragIntegrator<double> flight = rough_flight(problem, meeting.direction, size);
    constexpr std::array shares_of_the_time{0.05, 0.25, 0.5, 0.75};
    return all_of(shares_of_the_time, [&](double share) {
        const RoughGap gap = rough_gap(problem, flight.at(share * meeting.time), share * meeting.time);
        return gap.value > 0 && gap.slope < 0;
    });
}

/// Whether the gap grows from this meeting to the horizon.
bool is_last(const Problem& problem, const Meeting& meeting, double size) {
    // The gap is sampled, so it must grow clearly: by this share of the speed at which the shots fall.
    constexpr double least_slope = 0.2;
    DragIntegrator<double> flight = rough_flight(problem, meeting.direction, size);
    for (double time = meeting.time; time < problem.horizon();) {
        time = min(time * to_later, problem.horizon());
        const Response<double> response = flight.at(time);
        const RoughGap gap = rough_gap(problem, response, time);
        if (!(gap.value > 0 && gap.slope > least_slope * norm(problem.dynamics.air_gravity) * response.gain))
            return false;
    }
    return true;
}

}  // namespace

std::optional<Meeting> solve_drag_directly(const Problem& problem) {
    constexpr int most_iterations = 12;
    // A step's change is in radians, or a share of the time. It is cut down to the first of these. Once it is under the
    // second, true flights take over.
    constexpr double largest_change = 0.4;
    constexpr double last_rough_change = 0.05;
    // A step leaves an error of about this factor times its square, and at least this share of itself.
    constexpr double second_order = 8;
    constexpr double least_first_order = 1e-4;
    assert(problem.dynamics.drag > 0 && problem.dynamics.thrust == 0 && !problem.path);

    const bool high = problem.arc == Arc::high;
    const double speed = problem.speed;
    const double distance = norm(problem.target.position);
    auto [time, direction] =
        high ? guess_high(problem, flight_size(problem, problem.target.position, speed, 1)) : guess_low(problem);
    bool rough = true;
    double reach = time;
    for (int iteration = 0; iteration < most_iterations; ++iteration) {
        if (!(time >= DBL_MIN && time <= longest_horizon && distance > problem.barrel)) break;
        const Body target = problem.target_body(time);
        const double size = flight_size(problem, target.position, speed, time);
        const double allowed = problem.allowed_miss(size);
        const Vec3 m = direction * (speed + problem.barrel / reach);
        const double tolerance = rough ? rough_tolerance * size : min(allowed / 4, loosest_true_tolerance * size);
        const DragTrial trial(problem, m, speed, time, tolerance, rough);
        const Response<double>& response = trial.response();
        reach = response.reach;
        // What to add to the aim to reach the target at this time, and how that changes each second.
        const Body apart = from_centre(problem, target, response, time);
        const Vec3 correction = trial.change_of_aim(apart.position - m * reach);
        const Vec3 drift = trial.change_of_aim(apart.velocity - m * response.keep);

        const double closing = dot(direction, drift) + problem.barrel * response.keep / square(reach);
        const double later = (speed + problem.barrel / reach - dot(direction, m + correction)) / closing;
        if (!(high ? closing > 0 : closing < 0)) {
            // It is on the wrong side of the gap's minimum.
            time *= high ? to_later : to_earlier;
            direction = unit_or(m + correction, {});
            continue;
        }
        const Vec3 turn = project_on_plane(correction + drift * later, direction) / (speed + problem.barrel / reach);
        const double change = max(norm(turn), abs(later) / time);
        const double share = min(1.0, largest_change / change);
        time += later * share;
        direction = unit_or(direction + turn * share, {});

        // What a step leaves is of second order in it, but of first order where ticks put corners in the path.
        const double travel =
            size + (norm(problem.dynamics.air_gravity) + norm(problem.target.acceleration)) * time * time;
        const double first_order = problem.dynamics.stepped || problem.barrel > 0 ? 1 : least_first_order;
        if (!rough && travel * change * (second_order * change + first_order) <= allowed / 2) {
            const Meeting meeting{time, direction, speed};
            const bool is_wanted = time <= problem.horizon() && (high ? is_last(problem, meeting, size)
                                                                      : is_first(problem, meeting, response, size));
            return is_wanted ? std::optional(meeting) : std::nullopt;
        }
        if (change < last_rough_change) rough = false;
    }
    return std::nullopt;
}

}  // namespace deadeye::detail
