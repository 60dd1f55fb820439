// Without drag or thrust, a flight is linear in its launch velocity. Otherwise its derivatives are finite differences:
// four SIMD lanes fly the shot roughly, as it is and nudged along each axis, all on the same steps.

#include "aim/linearized_flight.hpp"

#include "aim/drag_trial.hpp"
#include "aim/rough_flight.hpp"
#include "motion/flight_integrator.hpp"

namespace deadeye::detail {
namespace {

Vec3 lane_of(const Xyz<FourDoubles>& lanes, std::size_t lane) {
    assert(lane < 4);
    std::array<double, 4> x{}, y{}, z{};
    store(x.data(), lanes.x);
    store(y.data(), lanes.y);
    store(z.data(), lanes.z);
    return {x[lane], y[lane], z[lane]};
}

}  // namespace

Body LinearizedFlight::near_end(const Vec3& change_of_velocity, double later) const {
    Body body{end.position + end.velocity * later, end.velocity + acceleration * later};
    for (std::size_t i = 0; i < three_axes.size(); ++i) {
        body.position += by_axis[i].position * dot(change_of_velocity, three_axes[i]);
        body.velocity += by_axis[i].velocity * dot(change_of_velocity, three_axes[i]);
    }
    return body;
}

LinearizedFlight fly_linearized(const Dynamics& dynamics, const Vec3& velocity, double time, bool is_exact) {
    LinearizedFlight linearized{};
    if (dynamics.drag == 0 && dynamics.thrust == 0) {
        const Response<double> response = dynamics.linear_response(time);
        linearized.end = dynamics.body(response, velocity, time);
        for (std::size_t i = 0; i < three_axes.size(); ++i)
            linearized.by_axis[i] = {three_axes[i] * response.reach, three_axes[i] * response.keep};
    } else {
        // A wide nudge keeps the differences clear of rounding, and its curvature is far under a rough flight's error.
        constexpr double nudge_share = 0x1p-12;
        const double nudge = nudge_share * norm(velocity) + DBL_MIN;
        const auto nudged = [&](double value, std::size_t lane) {
            std::array<double, 4> lanes{value, value, value, value};
            lanes[lane] += nudge;
            return load<FourDoubles>(lanes.data());
        };
        RoughFlight<FourDoubles> rough(dynamics, {nudged(velocity.x, 1), nudged(velocity.y, 2), nudged(velocity.z, 3)});
        const BodyLanes<FourDoubles> ends = rough.after(time);
        const Body first{lane_of(ends.position, 0), lane_of(ends.velocity, 0)};
        for (std::size_t i = 0; i < three_axes.size(); ++i)
            linearized.by_axis[i] = {(lane_of(ends.position, i + 1) - first.position) / nudge,
                                     (lane_of(ends.velocity, i + 1) - first.velocity) / nudge};
        linearized.distance = first_lane(rough.distance());
        linearized.end = first;
        if (is_exact) {
            FlightIntegrator integrator(dynamics, {{}, velocity}, time);
            linearized.end = integrator.at(time);
            // A smooth step works out the forces four times.
            linearized.steps = dynamics.stepped ? time * dynamics.tick_rate : 4 * integrator.steps();
        }
    }
    linearized.acceleration = dynamics.force(linearized.end.velocity) - linearized.end.velocity * dynamics.decay;
    return linearized;
}

}  // namespace deadeye::detail
