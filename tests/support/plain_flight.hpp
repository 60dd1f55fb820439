#pragma once

// Flight written straight from each engine's update rule, sharing nothing with the library.

#include <algorithm>
#include <cmath>

#include "deadeye/flight.hpp"

namespace deadeye::testing {

struct Flown {
    Vec3 position;
    double distance = 0;
};

inline double plain_length(const Vec3& v) { return std::sqrt(dot(v, v)); }

inline Vec3 plain_force(const Flight& flight, const Vec3& v) {
    return flight.gravity - (v - flight.wind) * (flight.drag * plain_length(v - flight.wind));
}

inline Vec3 engine_update(const Flight& flight, const Vec3& v, const Vec3& g, double h) {
    const double c = flight.damping;
    switch (flight.engine) {
        case Engine::godot: return v * std::max(0.0, 1 - c * h) + g * h;
        case Engine::box2d2: return (v + g * h) / (1 + c * h);
        case Engine::box2d3: return v / (1 + c * h) + g * h;
        case Engine::bullet: return v * std::pow(1 - c, h) + g * h;
        case Engine::torque: return v + g * h;
        default: return (v + g * h) * std::max(0.0, 1 - c * h);
    }
}

inline Flown plain_flight(const Flight& flight, Body body, double time) {
    double distance = 0;
    if (flight.engine == Engine::exact) {
        const auto rate = [&](const Vec3& v) { return plain_force(flight, v) - v * flight.damping; };
        const int steps = flight.drag > 0 ? 200 + static_cast<int>(time * 500) : 500;
        const double h = time / steps;
        for (int i = 0; i < steps; ++i) {
            const Vec3 v = body.velocity, a = rate(v), b = rate(v + a * (h / 2)), c = rate(v + b * (h / 2)),
                       d = rate(v + c * h);
            body = {body.position + (v + (a + b + c) * (h / 6)) * h, v + (a + (b + c) * 2 + d) * (h / 6)};
            distance += plain_length(v) * h;
        }
        return {body.position, distance};
    }
    const double h = 1 / (flight.tick_rate * flight.substeps);
    for (int tick = 0;; ++tick) {
        const Vec3 start = body.position, force = plain_force(flight, body.velocity);
        for (int i = 0; i < flight.substeps; ++i) {
            body.velocity = engine_update(flight, body.velocity, force, h);
            body.velocity = body.velocity * std::min(1.0, flight.max_speed / plain_length(body.velocity));
            body.position += body.velocity * h;
        }
        const double share = std::min(time * flight.tick_rate - tick, 1.0);
        distance += plain_length(body.position - start) * share;
        if (time * flight.tick_rate <= tick + 1) return {start + (body.position - start) * share, distance};
    }
}

}  // namespace deadeye::testing
