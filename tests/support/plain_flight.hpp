#pragma once

// Flight written straight from each engine's update rule, sharing nothing with the library.

#include <algorithm>
#include <cmath>

#include "deadeye/flight.hpp"

namespace deadeye::testing {

struct Flown {
    Vec3 position;
    double distance = 0;
    double top = 0;  ///< The greatest height that it has had, against gravity.
};

inline double plain_length(const Vec3& v) { return std::sqrt(dot(v, v)); }

inline Vec3 plain_force(const Flight& flight, const Vec3& v) {
    const Vec3 force = flight.gravity - (v - flight.wind) * (flight.drag * plain_length(v - flight.wind));
    return flight.thrust > 0 && v != Vec3{} ? force + v * (flight.thrust / plain_length(v)) : force;
}

inline Vec3 engine_update(const Flight& flight, const Vec3& v, const Vec3& g, double h) {
    const double c = flight.damping;
    switch (flight.engine) {
        case Engine::godot: return v * std::max(0.0, 1 - c * h) + g * h;
        case Engine::box2d2: return (v + g * h) / (1 + c * h);
        case Engine::box2d3: return v / (1 + c * h) + g * h;
        case Engine::bullet: return v * std::pow(1 - c, h) + g * h;
        case Engine::phaser: return (v + g * h) * std::pow(1 - c, h);
        case Engine::rapier:
        case Engine::havok:
        case Engine::torque: return v + g * h;
        default: return (v + g * h) * std::max(0.0, 1 - c * h);
    }
}

inline int plain_substeps(const Flight& flight) {
    if (flight.substeps == 1 && flight.engine == Engine::rapier) return 4;
    if (flight.substeps == 1 && flight.engine == Engine::havok)
        return std::min(8, static_cast<int>(std::ceil(240 / flight.tick_rate)));
    return flight.substeps;
}

inline Vec3 plain_up(const Flight& flight) {
    return flight.gravity == Vec3{} ? Vec3{} : flight.gravity / -plain_length(flight.gravity);
}

/// By the classic Runge-Kutta method. A rocket at its top speed keeps only what turns or slows it.
inline Flown plain_smooth_flight(const Flight& flight, Body body, double time) {
    const Vec3 up = plain_up(flight);
    const double cap = flight.thrust > 0 ? flight.max_speed : std::numeric_limits<double>::infinity();
    const auto capped = [&](const Vec3& v) { return plain_length(v) > cap ? v * (cap / plain_length(v)) : v; };
    const auto rate = [&](const Vec3& v) {
        const Vec3 whole = plain_force(flight, v) - v * flight.damping;
        const bool is_held = plain_length(body.velocity) >= cap * (1 - 1e-12) && dot(v, whole) > 0;
        return is_held ? whole - v * (dot(v, whole) / dot(v, v)) : whole;
    };
    const int steps = flight.drag > 0 || flight.thrust > 0 ? 200 + static_cast<int>(time * 500) : 500;
    const double h = time / steps;
    Flown flown{.top = dot(body.position, up)};
    for (int i = 0; i < steps; ++i) {
        const Vec3 v = body.velocity = capped(body.velocity);
        const Vec3 a = rate(v), b = rate(v + a * (h / 2)), c = rate(v + b * (h / 2)), d = rate(v + c * h);
        const double height = dot(body.position, up), climb = dot(v, up);
        body = {body.position + (v + (a + b + c) * (h / 6)) * h, v + (a + (b + c) * 2 + d) * (h / 6)};
        const double next_climb = dot(body.velocity, up);
        if (climb > 0 && next_climb < 0)
            flown.top = std::max(flown.top, height + climb * climb / (climb - next_climb) * h / 2);
        flown.top = std::max(flown.top, dot(body.position, up));
        flown.distance += plain_length(v) * h;
    }
    flown.position = body.position;
    return flown;
}

inline Flown plain_flight(const Flight& flight, Body body, double time) {
    if (flight.engine == Engine::exact || flight.engine >= Engine::unreal)
        return plain_smooth_flight(flight, body, time);
    const Vec3 up = plain_up(flight);
    const int substeps = plain_substeps(flight);
    const double h = 1 / (flight.tick_rate * substeps);
    Flown flown{.top = dot(body.position, up)};
    for (int tick = 0;; ++tick) {
        const Vec3 start = body.position, force = plain_force(flight, body.velocity);
        for (int i = 0; i < substeps; ++i) {
            body.velocity = engine_update(flight, body.velocity, force, h);
            body.velocity = body.velocity * std::min(1.0, flight.max_speed / plain_length(body.velocity));
            body.position += body.velocity * h;
        }
        if (flight.engine == Engine::rapier) body.velocity = body.velocity / (1 + flight.damping / flight.tick_rate);
        if (flight.engine == Engine::havok) body.velocity = body.velocity * (1 - flight.damping / flight.tick_rate);
        const double share = std::min(time * flight.tick_rate - tick, 1.0);
        flown.distance += plain_length(body.position - start) * share;
        flown.position = start + (body.position - start) * share;
        flown.top = std::max(flown.top, dot(flown.position, up));
        if (time * flight.tick_rate <= tick + 1) return flown;
    }
}

}  // namespace deadeye::testing
