#include "aim/local_flight.hpp"

#include "aim/drag_trial.hpp"
#include "motion/flight_kernel.hpp"
#include "motion/flyer.hpp"

namespace deadeye::detail {
namespace {

// A rough flight is within about this share of its length.
constexpr double rough_share = 2e-3;
// Of 300,000 flights under drag, none ended further off than 16 times the error that was allowed for a step.
constexpr double rough_step_share = rough_share / 16;
// So few ticks cost no more than a rough flight, and are far from smooth.
constexpr double few_ticks = 12;

/// Flies in a few long steps, each of which lets the velocity change by a like share. They go by one nominal speed, so
/// that neighbouring launches give clean differences.
template <class N>
class RoughFlight {
public:
    RoughFlight(const Dynamics& dynamics, const Xyz<N>& velocity)
        : dynamics_(dynamics), flight_(dynamics), body_{splat<N>(Vec3{}), flight_.capped(velocity)} {}

    BodyLanes<N> after(double time) {
        constexpr double largest_change = 0.5;
        constexpr int most_steps = 64;
        const double gravity = norm(dynamics_.gravity), cap = dynamics_.max_speed;
        // Drag and damping bring the velocity to a balance, and a longer step than this would overshoot that.
        const double settling = sqrt(dynamics_.drag * (gravity + dynamics_.thrust)) + dynamics_.decay / 2;
        for (int steps = 1; time > 0; ++steps) {
            const N speeds = sqrt(dot(body_.velocity, body_.velocity));
            const double speed = first_lane(speeds);
            const Xyz<N> acceleration = flight_.acceleration(body_.velocity);
            const double gain = first_lane(dot(body_.velocity, acceleration)) / speed;
            // All lanes come to the cap together, in a step that ends there.
            is_held_ = gain > 0 && speed > cap * 0.98;
            if (is_held_) body_.velocity = body_.velocity * (N(cap) / speeds);

            const double pushing = gravity + (is_held_ ? 0 : dynamics_.thrust / 2);
            const double turning = dynamics_.thrust > 0 ? pushing / (speed + gravity / 64) : 0;
            double seconds = largest_change / (turning + settling + dynamics_.drag * speed);
            if (!is_held_ && gain > 0) seconds = min(seconds, (cap - speed) / gain);
            seconds = steps < most_steps ? min(seconds, time) : time;
            step(seconds, is_held_ ? acceleration_at(body_.velocity) : acceleration);
            time -= seconds;
        }
        return body_;
    }
    [[nodiscard]] const N& distance() const { return distance_; }

private:
    [[nodiscard]] DEADEYE_INLINE Xyz<N> acceleration_at(const Xyz<N>& velocity) const {
        const Xyz<N> whole = flight_.acceleration(velocity);
        return is_held_ ? whole - velocity * (dot(velocity, whole) / dot(velocity, velocity)) : whole;
    }

    // Kutta's third-order method.
    void step(double seconds, const Xyz<N>& a1) {
        const Xyz<N> v1 = body_.velocity;
        const Xyz<N> a2 = acceleration_at(v1 + a1 * N(seconds / 2));
        const Xyz<N> a3 = acceleration_at(v1 + (a2 * N(2) - a1) * N(seconds));
        const Xyz<N> move = (v1 + (a1 + a2 * N(2)) * N(seconds / 6)) * N(seconds);
        distance_ = distance_ + sqrt(dot(move, move));
        body_ = {body_.position + move, v1 + (a1 + a2 * N(4) + a3) * N(seconds / 6)};
    }

    const Dynamics& dynamics_;
    FlightLanes<N> flight_;
    BodyLanes<N> body_;
    N distance_{0};
    bool is_held_ = false;  ///< It is at its top speed, and can only turn.
};

/// What a smooth flight leaves out of one with ticks.
double tick_error(const Dynamics& dynamics, double change_of_speed, double size) {
    const double share_lost_in_a_tick = dynamics.drag * change_of_speed * dynamics.tick;
    return dynamics.tick * ((1.5 + 6 * share_lost_in_a_tick) * change_of_speed + dynamics.decay * size);
}

Vec3 lane_of(const Xyz<FourDoubles>& lanes, std::size_t lane) {
    std::array<double, 4> x{}, y{}, z{};
    store(x.data(), lanes.x);
    store(y.data(), lanes.y);
    store(z.data(), lanes.z);
    return {x[lane], y[lane], z[lane]};
}

/// The columns of the inverse, times `scale`.
std::array<Vec3, 3> inverse_of(const std::array<Vec3, 3>& columns, double scale) {
    const auto& [a, b, c] = columns;
    const double factor = scale / dot(a, cross(b, c));
    const Vec3 x = cross(b, c) * factor, y = cross(c, a) * factor, z = cross(a, b) * factor;
    return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
}

constexpr std::array<Vec3, 3> three_axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

}  // namespace

LocalFlight LocalFlight::carried_to(double other_time, const Vec3& gravity) const {
    const double since = other_time - time;
    LocalFlight other = *this;
    other.time = other_time;
    // Under drag the reach grows ever more slowly, and gravity counts for as much less as the launch does.
    const double fading = keep < 1 && time > 0 ? min(keep * time / reach, 1.0) : 1;
    other.reach = max(reach + keep * since / (1 + (1 - fading) * abs(since) / other_time), reach / 4);
    other.centre.position += (centre.velocity + gravity * (min(keep, 1.0) * since / 2)) * since;
    return other;
}

LocalFlight without_drag(const Problem& problem, double time) {
    const Response<double> response = problem.dynamics.linear_response(time);
    return {.time = time,
            .centre = problem.dynamics.body(response, problem.inherited, time),
            .reach = response.reach,
            .keep = response.keep};
}

LocalFlight under_drag(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting) {
    const Dynamics& dynamics = problem.dynamics;
    const bool is_rough = setting.tolerance == 0 && !(dynamics.stepped && time < few_ticks * dynamics.tick);
    const DragTrial trial(problem, aim, setting.most_speed, time,
                          is_rough ? rough_step_share * setting.size : setting.tolerance, is_rough);
    const Response<double>& response = trial.response();
    LocalFlight flight{.time = time,
                       .aim = aim,
                       .centre = dynamics.body(response, problem.inherited, time),
                       .reach = response.reach,
                       .keep = response.keep,
                       .steps = is_rough ? 0 : time * dynamics.tick_rate};
    for (std::size_t i = 0; i < three_axes.size(); ++i)
        flight.correction[i] = trial.change_of_aim(three_axes[i] * response.reach);
    if (is_rough) {
        const double air_speed = min(norm(aim), setting.most_speed) + norm(problem.inherited - dynamics.wind);
        const double change_of_speed = air_speed * (1 - response.keep) + norm(dynamics.gravity) * response.gain;
        flight.roughness = 2 * rough_share * setting.size + tick_error(dynamics, change_of_speed, setting.size);
    }
    return flight;
}

Body Bundle::near_end(const Vec3& change_of_velocity, double later) const {
    Body body{end.position + end.velocity * later, end.velocity + acceleration * later};
    for (std::size_t i = 0; i < three_axes.size(); ++i) {
        body.position += by_axis[i].position * dot(change_of_velocity, three_axes[i]);
        body.velocity += by_axis[i].velocity * dot(change_of_velocity, three_axes[i]);
    }
    return body;
}

// Four lanes fly the shot roughly, and one nudged along each axis. A true flight only replaces the first's end.
Bundle fly_bundle(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact) {
    Bundle bundle{};
    if (dynamics.drag == 0 && dynamics.thrust == 0) {
        const Response<double> response = dynamics.linear_response(time);
        bundle.end = dynamics.body(response, velocity, time);
        for (std::size_t i = 0; i < three_axes.size(); ++i)
            bundle.by_axis[i] = {three_axes[i] * response.reach, three_axes[i] * response.keep};
    } else {
        const double nudge = 0x1p-12 * norm(velocity) + DBL_MIN;
        const auto nudged = [&](double value, std::size_t lane) {
            std::array<double, 4> lanes{value, value, value, value};
            lanes[lane] += nudge;
            return load<FourDoubles>(lanes.data());
        };
        RoughFlight<FourDoubles> rough(dynamics, {nudged(velocity.x, 1), nudged(velocity.y, 2), nudged(velocity.z, 3)});
        const BodyLanes<FourDoubles> ends = rough.after(time);
        const Body first{lane_of(ends.position, 0), lane_of(ends.velocity, 0)};
        for (std::size_t i = 0; i < three_axes.size(); ++i)
            bundle.by_axis[i] = {(lane_of(ends.position, i + 1) - first.position) / nudge,
                                 (lane_of(ends.velocity, i + 1) - first.velocity) / nudge};
        bundle.distance = first_lane(rough.distance());
        bundle.end = first;
        if (is_exact) {
            Flyer flyer(dynamics, {{}, velocity}, time);
            bundle.end = flyer.at(time);
            // A smooth step works out the forces four times.
            bundle.steps = dynamics.stepped ? time * dynamics.tick_rate : 4 * flyer.steps();
        }
    }
    bundle.acceleration = dynamics.force(bundle.end.velocity) - bundle.end.velocity * dynamics.decay;
    return bundle;
}

LocalFlight under_thrust(const Problem& problem, const Vec3& aim, double time, const TrialSetting& setting) {
    const Dynamics& dynamics = problem.dynamics;
    const Vec3 direction = unit_or(aim, {1});
    const double speed = std::clamp(norm(aim), setting.least_speed, setting.most_speed);
    const Vec3 velocity = direction * speed + problem.inherited;
    const bool is_rough = setting.tolerance == 0;
    const Bundle bundle = fly_bundle(dynamics, velocity, time, !is_rough);
    const Body& end = bundle.end;
    const auto along = [&](const Vec3& v) {
        return bundle.by_axis[0].position * v.x + bundle.by_axis[1].position * v.y + bundle.by_axis[2].position * v.z;
    };

    // The shots lie about on a sphere, whose radius is as far as thrust and the launch have carried this one.
    const double distance = bundle.distance;
    const double radius = max(distance * (speed + dynamics.thrust * time / 2) /
                                  (speed + norm(problem.inherited) + dynamics.thrust * time / 2),
                              DBL_MIN);
    const double reach = radius / speed;

    // Beyond the gun's speeds an aim carries on in a straight line, and near a cap more speed gains next to nothing.
    const bool is_cut = !(norm(aim) > setting.least_speed && norm(aim) < setting.most_speed);
    const double flown_share = min(speed / norm(aim), 2.0);
    const Vec3 forwards = is_cut ? direction * reach : along(direction);
    const double least_gain = max(reach / 256 - norm(forwards), 0.0);
    std::array<Vec3, 3> columns;
    for (std::size_t i = 0; i < three_axes.size(); ++i) {
        const Vec3 across = project_on_plane(three_axes[i], direction);
        columns[i] = along(across) * flown_share + across * (reach * max(1 - flown_share, 0.0)) +
                     (forwards + direction * least_gain) * dot(three_axes[i], direction);
    }
    const double keep = norm(end.velocity) * radius / (distance * speed);
    const double change_of_speed = norm(end.velocity - velocity);
    return {.time = time,
            .aim = aim,
            .centre = {end.position - direction * radius, end.velocity - direction * (speed * keep)},
            .reach = reach,
            .keep = keep,
            .correction = inverse_of(columns, reach),
            .roughness = is_rough ? 8 * rough_share * distance + tick_error(dynamics, change_of_speed, distance) : 0,
            .steps = bundle.steps};
}

namespace {

/// Newton's method on the rate of climb. The tolerance is a share of the height, and `body_at` may be asked about any
/// time.
Summit find_summit(const Dynamics& dynamics, double time, double tolerance, bool is_stepped,
                   FunctionRef<Body(double)> body_at) {
    constexpr int most_steps = 24;
    const Vec3 up = -unit_or(dynamics.gravity, {});
    // With ticks, the moments are their ends, counted from 1. The path is straight within each, and its velocity is
    // given.
    const double unit = is_stepped ? dynamics.tick : 1;
    const double last = is_stepped ? dynamics.ticks_before(time) + 1 : time;
    const auto body_after = [&](double moment) { return body_at(min(moment * unit * (1 - 1e-14), time)); };

    double now = is_stepped ? 1 : 0, rising = 0, falling = infinity;
    Body body = body_after(now);
    if (const double climb = dot(body.velocity, up); climb <= 0) return {climb, -climb * time};
    const double gravity = summit_pull(dynamics);
    const auto climb_to = [&](double height) { return sqrt(2 * gravity * max(height, 0.0)); };
    double highest = 0;
    for (int step = 0; step < most_steps; ++step) {
        const double climb = dot(body.velocity, up), height = dot(body.position, up);
        if (climb >= 0 && now == last) return {climb_to(height + square(climb) / (2 * gravity)), climb * time};
        (climb > 0 ? rising : falling) = now;
        if (climb > 0) highest = height;
        const double braking = max(-dot(dynamics.force(body.velocity) - body.velocity * dynamics.decay, up), DBL_MIN);
        const double ahead = climb / braking / unit;
        if (is_stepped && falling - rising == 1) break;
        if (!is_stepped && abs(climb * ahead) <= tolerance * height && now + ahead <= last)
            return {climb_to(height + climb * ahead / 2), 0, now + ahead};

        now = within(now + ahead, rising, falling) ? min(now + ahead, last) : (rising + min(falling, last)) / 2;
        if (is_stepped) now = std::clamp(round_down(now), rising + 1, falling - 1);
        body = body_after(now);
    }
    return {climb_to(highest), 0, rising * unit};
}

}  // namespace

Summit summit_of(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact) {
    // The last step is made up for to second order, so it leaves about the power 1.5 of this.
    const double tolerance = is_exact ? 1e-8 : 0.03;
    const Body launch{{}, velocity};
    if (dynamics.drag == 0 && dynamics.thrust == 0) {
        const auto closed_form = [&](double t) { return dynamics.body(dynamics.linear_response(t), velocity, t); };
        return find_summit(dynamics, time, tolerance, dynamics.stepped, closed_form);
    }
    if (!is_exact) {
        const auto roughly = [&](double t) {
            return t == 0 ? launch : body_of(RoughFlight<double>(dynamics, splat<double>(velocity)).after(t));
        };
        return find_summit(dynamics, time, tolerance, false, roughly);
    }
    // A flyer only goes forwards, so the one that has got furthest up the rise is kept to go on from.
    const Vec3 up = -dynamics.gravity;
    std::optional<Flyer> rising(std::in_place, dynamics, launch, time);
    const auto truly = [&](double t) {
        Flyer flyer = *rising;
        const Body body = flyer.at(t);
        if (dot(body.velocity, up) > 0) rising.emplace(flyer);
        return body;
    };
    return find_summit(dynamics, time, tolerance, dynamics.stepped, truly);
}

}  // namespace deadeye::detail
