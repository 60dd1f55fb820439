#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <memory>

#include "bench.hpp"
#include "support/plain_flight.hpp"

namespace deadeye::bench::drag {
namespace {

constexpr std::size_t count = 1000;

Vec3 fly_with_odeint(const Flight& flight, const Shot& shot) {
    using State = std::array<double, 6>;
    const auto rates = [&](const State& s, State& rate, double) {
        const Vec3 a = testing::plain_force(flight, {s[3], s[4], s[5]});
        rate = {s[3], s[4], s[5], a.x, a.y, a.z};
    };
    boost::numeric::odeint::runge_kutta4<State> stepper;
    State state{0, 0, 0, shot.velocity.x, shot.velocity.y, shot.velocity.z};
    const int steps = static_cast<int>(shot.time / 0.01);
    for (int i = 0; i < steps; ++i) stepper.do_step(rates, state, 0, 0.01);
    stepper.do_step(rates, state, 0, shot.time - steps * 0.01);
    return {state[0], state[1], state[2]};
}

Case drag_case(Arc arc) {
    struct Work {
        std::vector<AimRequest> requests;
        std::vector<Shot> shots;
        std::vector<Vec3> arrivals = std::vector<Vec3>(count);
    };
    const auto work = std::make_shared<Work>();
    Random random(1);
    while (work->requests.size() < count) {
        const Vec3 position =
            (random.level_direction() + Vec3{0, 0, random.between(-0.2, 0.2)}) * random.between(10, 300);
        const AimRequest request{.target = {position, random.level_direction() * random.between(0, 15)},
                                 .speed = random.log_between(20, 400),
                                 .flight = {.gravity = {0, 0, -9.81},
                                            .drag = random.log_between(2e-4, 1e-2),
                                            .wind = random.level_direction() * random.between(0, 10)},
                                 .arc = arc,
                                 .tolerance = 1e-3};
        if (const Shot shot = aim(request)) work->requests.push_back(request), work->shots.push_back(shot);
    }
    const auto lands = [=](std::size_t i) {
        const Target& target = work->requests[i].target;
        return work->shots[i] &&
               length(work->arrivals[i] - target.position - target.velocity * work->shots[i].time) < 1e-3;
    };
    return {count,
            [=] {
                for (std::size_t i = 0; i < count; ++i) work->shots[i] = aim(work->requests[i]);
            },
            [=] {
                for (std::size_t i = 0; i < count; ++i)
                    work->arrivals[i] = fly_with_odeint(work->requests[i].flight, work->shots[i]);
            },
            [=] { return for_all(count, lands); }};
}

const bool added =
    add("drag_low", [] { return drag_case(Arc::low); }) && add("drag_high", [] { return drag_case(Arc::high); });

}  // namespace
}  // namespace deadeye::bench::drag
