#pragma once

#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>

#include "bench.hpp"
#include "support/plain_flight.hpp"

namespace deadeye::bench {

/// Shots under drag that hit, and the baseline's way to fly one.
struct DragFlights {
    static constexpr std::size_t count = 1000;

    std::vector<AimRequest> requests;
    std::vector<Shot> shots;
    std::vector<Vec3> arrivals = std::vector<Vec3>(count);

    explicit DragFlights(Arc arc) {
        Random random(1);
        while (requests.size() < count) {
            const Vec3 position =
                (random.level_direction() + Vec3{0, 0, random.between(-0.2, 0.2)}) * random.between(10, 300);
            const AimRequest request{.target = {position, random.level_direction() * random.between(0, 15)},
                                     .speed = random.log_between(20, 400),
                                     .flight = {.gravity = {0, 0, -9.81},
                                                .drag = random.log_between(2e-4, 1e-2),
                                                .wind = random.level_direction() * random.between(0, 10)},
                                     .arc = arc,
                                     .tolerance = 1e-3};
            const Shot shot = aim(request);
            if (!shot) continue;
            requests.push_back(request);
            shots.push_back(shot);
        }
    }

    void fly(std::size_t i) {
        using State = std::array<double, 6>;
        const Flight& flight = requests[i].flight;
        const Shot& shot = shots[i];
        const auto rates = [&](const State& s, State& rate, double) {
            const Vec3 a = testing::plain_force(flight, {s[3], s[4], s[5]});
            rate = {s[3], s[4], s[5], a.x, a.y, a.z};
        };
        boost::numeric::odeint::runge_kutta4<State> stepper;
        State state{0, 0, 0, shot.velocity.x, shot.velocity.y, shot.velocity.z};
        const int steps = static_cast<int>(shot.time / 0.01);
        for (int step = 0; step < steps; ++step) stepper.do_step(rates, state, 0, 0.01);
        stepper.do_step(rates, state, 0, shot.time - steps * 0.01);
        arrivals[i] = {state[0], state[1], state[2]};
    }
};

}  // namespace deadeye::bench
