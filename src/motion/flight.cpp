#include "deadeye/flight.hpp"

#include "math/traps.hpp"
#include "motion/flight_integrator.hpp"

namespace deadeye {

using namespace detail;

namespace {

constexpr std::array engine_names{"exact",  "godot",  "physx",  "unity", "jolt",   "box2d2", "box2d3",
                                  "bullet", "torque", "rapier", "havok", "phaser", "unreal", "source"};
static_assert(engine_names.size() == static_cast<std::size_t>(last_engine) + 1);

Result<Body> fly_checked(const Flight& flight, const Body& launch, double time) {
    DEADEYE_TRY(check(flight));
    DEADEYE_TRY(check(launch));
    DEADEYE_TRY(require(is_non_negative(time), Status::bad_time));
    const Dynamics dynamics(flight);
    const Body body = FlightIntegrator(dynamics, launch, time).at(time);
    DEADEYE_TRY(require(check(body) == Status::ok, Status::too_long));
    return {Status::ok, body};
}

}  // namespace

const char* to_string(Engine engine) {
    return is_up_to(engine, last_engine) ? engine_names[static_cast<std::size_t>(engine)] : "unknown";
}

Result<Engine> engine_named(std::string_view name) {
    const std::span names(engine_names);
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return {Status::bad_engine};
    return {Status::ok, static_cast<Engine>(found - names.begin())};
}

template <class V>
Result<BasicBody<V>> fly(const BasicFlight<V>& flight, const BasicBody<V>& launch, double time) {
    DEADEYE_MASK_TRAPS(fly(flight, launch, time));
    const Result<Body> body = fly_checked(widen(flight), widen(launch), time);
    return {body.status, narrow<V>(*body)};
}

template <class V>
Status sample_flight(const BasicFlight<V>& flight, const BasicBody<V>& launch, double duration,
                     std::type_identity_t<std::span<V>> points) {
    DEADEYE_MASK_TRAPS(sample_flight(flight, launch, duration, points));
    // Flying to the end first means that a refusal leaves the points as they were.
    DEADEYE_TRY(fly_checked(widen(flight), widen(launch), duration).status);
    const Dynamics dynamics(widen(flight));
    FlightIntegrator integrator(dynamics, widen(launch), duration);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double share = i == 0 ? 0 : static_cast<double>(i) / static_cast<double>(points.size() - 1);
        points[i] = vec_cast<V>(integrator.at(duration * share).position);
    }
    return Status::ok;
}

#define DEADEYE_INSTANTIATE(V)                                                             \
    template Result<BasicBody<V>> fly(const BasicFlight<V>&, const BasicBody<V>&, double); \
    template Status sample_flight(const BasicFlight<V>&, const BasicBody<V>&, double, std::span<V>);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
