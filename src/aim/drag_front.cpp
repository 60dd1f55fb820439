#include "aim/drag_front.hpp"

#include "aim/scan.hpp"

namespace deadeye::detail {

double flight_size(const Problem& problem, const Vec3& target, double speed, double time) {
    return norm(target) + smaller(speed * time, 1 / problem.dynamics.drag);
}

Trial try_aim(const Problem& problem, const Body& target, const Vec3& m, double speed, double time, double tolerance,
              bool smooth) {
    const Dynamics& dynamics = problem.dynamics;
    const double aim_length = norm(m);
    const bool cut = aim_length >= speed * (1 - 1e-12);
    const Vec3 direction = aim_length > 0 ? m * (1 / aim_length) : Vec3{1};
    const Vec3 g = dynamics.air_gravity, u = (cut ? direction * speed : m) + problem.inherited - dynamics.wind;

    // Three lanes: the launch itself, and one each with u . u and u . g nudged.
    using Doubles = std::conditional_t<width_of<Pack<double>> == 1, Twin<Twin<double>>, Twin<Pack<double>>>;
    const double uu = dot(u, u), ug = dot(u, g), gg = dot(g, g), pace = uu + gg * time * time;
    const double uu_nudge = 0x1p-24 * pace + DBL_MIN, ug_nudge = uu_nudge / larger(time, DBL_MIN);
    const std::array<double, 4> uu_lanes{uu, uu + uu_nudge, uu, uu}, ug_lanes{ug, ug, ug + ug_nudge, ug};
    const Response<Doubles> flown = DragIntegrator<Doubles>(dynamics, load<Doubles>(uu_lanes.data()),
                                                            load<Doubles>(ug_lanes.data()), tolerance, smooth)
                                        .at(time);
    std::array<double, 4> reach{}, drop{};
    store(reach.data(), flown.reach);
    store(drop.data(), flown.drop);
    const Response<double> response{first_lane(flown.keep), first_lane(flown.gain), reach[0], drop[0]};

    // The shot's end moves by reach * dm + by_uu (row_uu . dm) + by_ug (row_ug . dm). Woodbury's identity inverts that.
    const Vec3 carried = m + problem.inherited - dynamics.wind;
    const Vec3 by_uu = (carried * (reach[1] - reach[0]) + g * (drop[1] - drop[0])) * (1 / uu_nudge);
    const Vec3 by_ug = (carried * (reach[2] - reach[0]) + g * (drop[2] - drop[0])) * (1 / ug_nudge);
    const auto row = [&](const Vec3& v) {
        return cut ? without_part_along(v, direction) * (aim_length > 0 ? speed / aim_length : 0) : v;
    };
    const Vec3 row_uu = row(u * 2), row_ug = row(g);
    const double a = response.reach + dot(row_uu, by_uu), b = dot(row_uu, by_ug), c = dot(row_ug, by_uu),
                 d = response.reach + dot(row_ug, by_ug);
    const double inverse_determinant = 1 / (a * d - b * c), inverse_reach = 1 / response.reach;
    const auto solve = [&](const Vec3& move) {
        const double p = dot(row_uu, move), q = dot(row_ug, move);
        return (move - (by_uu * (d * p - b * q) + by_ug * (a * q - c * p)) * inverse_determinant) * inverse_reach;
    };

    const Body apart = from_centre(problem, target, response, time);
    return {response, solve(apart.position - m * response.reach), solve(apart.velocity - m * response.keep),
            cut ? response.reach
                : smaller(larger(1 / dot(direction, solve(direction)), response.reach / 64), response.reach)};
}

namespace {

/// Newton's step, shortened where the response is too far from linear: drag makes distance about logarithmic in speed.
Vec3 improved(const Vec3& m, const Trial& trial, double floor_speed, int iteration) {
    const double size = norm(m) + floor_speed, step = norm(trial.correction);
    const double most = size * (dot(m, trial.correction) > 0.9 * norm(m) * step ? 3 : 0.6) / (1 + iteration / 8.0);
    return m + trial.correction * (step > most ? most / step : 1);
}

/// The gap under drag. Each answer starts from the one before.
class DragGap {
public:
    explicit DragGap(const Problem& problem) : problem_(problem) {}

    Gap operator()(double time) const {
        const Body target = problem_.target_body(time);
        const double size = flight_size(problem_, target.position, problem_.speed, time);
        const double allowed = problem_.allowed_miss(size), speed = problem_.speed;
        const double air_speed = norm(problem_.inherited - problem_.dynamics.wind), wind = norm(problem_.dynamics.wind);
        if (time == 0) {
            const Vec3 direction = unit_or(target.position, {1});
            return {0,
                    norm(target.position) - problem_.barrel,
                    dot(direction, target.velocity - problem_.inherited) - speed,
                    direction,
                    allowed / 4,
                    allowed,
                    speed + air_speed + wind};
        }

        Vec3 m = first_guess(target, time);
        const double gravity = norm(problem_.dynamics.air_gravity);
        const double floor_speed =
            0.1 * smaller(speed, smaller(gravity * time, sqrt(gravity / problem_.dynamics.drag))) + 0.01 * speed;
        bool rough = true;
        Gap gap{time, not_a_number};
        for (int iteration = 0; iteration < 40; ++iteration) {
            const Trial trial = try_aim(problem_, target, m, speed, time,
                                        rough ? 1e-5 * size : smaller(allowed / 32, 1e-6 * size), rough);
            const double error = norm(trial.correction) * trial.response.reach;
            if (!is_finite(error)) break;
            m = improved(m, trial, floor_speed, iteration);
            last_time_ = time, last_ = trial.response;

            const Vec3 direction = unit_or(m, {1});
            const double excess = norm(m) - speed - problem_.barrel / trial.response.reach, keep = trial.response.keep;
            gap = {time,
                   excess * trial.stiffness,
                   dot(direction, trial.drift) * trial.stiffness + keep * larger(norm(m) - speed, 0.0),
                   direction,
                   allowed / 4,
                   allowed,
                   1.5 * (abs(keep) * (speed + air_speed) + gravity * trial.response.gain) + wind};
            // Far from the front a rough value serves. Ignoring ticks costs a few of them, and a share of the distance.
            const double roughness = problem_.dynamics.stepped
                                         ? 0.1 * size + 2 * (speed + gravity * time) * problem_.dynamics.tick
                                         : 1e-3 * size;
            if (rough && abs(gap.value) < roughness + error)
                rough = error > roughness;
            else if (error <= (rough ? 0.02 : 1e-3) * abs(gap.value) + allowed / 8)
                return gap;
        }
        // Without convergence the sign is still a fair guess, but this must not count as a hit.
        gap.precision = gap.allowed = -1;
        return gap;
    }

private:
    [[nodiscard]] Vec3 first_guess(const Body& target, double time) const {
        const double since = time - last_time_;
        Response<double> response = last_;
        response.reach = larger(last_.reach + last_.keep * since / (1 + abs(since) / time), last_.reach / 4);
        response.drop += last_.gain * since + (last_time_ == 0 ? since * since / 2 : 0);
        return from_centre(problem_, target, response, time).position / response.reach;
    }

    const Problem& problem_;
    mutable double last_time_ = 0;
    mutable Response<double> last_{1, 0, 0, 0};
};

}  // namespace

Meeting solve_drag(const Problem& problem, MeetingSink sink) { return scan(problem, DragGap(problem), sink); }

Result<Vec3> velocity_under_drag(const Problem& problem, double time, Vec3 guess) {
    const Body target = problem.target_body(time);
    Vec3 m =
        guess == Vec3{} ? target.position / time - problem.inherited - problem.dynamics.gravity * (time / 2) : guess;
    const double floor_speed = 0.1 * (norm(target.position) / time + norm(problem.dynamics.wind));
    for (int iteration = 0; iteration < 40; ++iteration) {
        const double size = flight_size(problem, target.position, norm(m), time), allowed = problem.allowed_miss(size);
        const Body from_muzzle{target.position - unit_or(m, {}) * problem.barrel, target.velocity};
        const Trial trial = try_aim(problem, from_muzzle, m, infinity, time, smaller(allowed / 32, 1e-6 * size), false);
        const double error =
            norm(from_centre(problem, from_muzzle, trial.response, time).position - m * trial.response.reach);
        // Past this, one tick's drag takes so much that a faster shot goes less far.
        const bool is_stable = problem.dynamics.drag * norm(m) * problem.dynamics.tick < 0.5;
        if (error <= allowed / 4) return {require(is_stable, Status::unreachable), is_stable ? m : Vec3{}};
        if (!is_finite(error)) break;
        m = improved(m, trial, floor_speed, iteration);
    }
    return {Status::unreachable};
}

}  // namespace deadeye::detail
