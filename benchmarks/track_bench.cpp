#include <memory>

#include "bench.hpp"
#include "boost_path.hpp"

namespace deadeye::bench::track {
namespace {

constexpr double latency = 0.1;

/// Entities that weave about on periodic paths. One run is 50 ms of game: a snapshot each, and three frames.
struct Crowd {
    static constexpr std::size_t period = 128;
    std::size_t count;
    Tracker tracker;
    std::vector<Body> states;
    std::vector<BoostPath> splines;
    std::vector<Vec3> ours, theirs;
    std::size_t sent = 0;

    Crowd(std::uint32_t entities, Model model)
        : count(entities),
          tracker(*Tracker::create({.max_entities = entities, .model = model})),
          ours(count),
          theirs(count) {
        for (std::size_t step = 0; step < period; ++step) {
            for (std::size_t i = 0; i < count; ++i) states.push_back(truth(i, static_cast<double>(step) / 20));
        }
        // The baseline gets splines of as many points as a tracker keeps, and is spared the upkeep of them.
        for (std::size_t i = 0; i < count; ++i) {
            std::vector<double> times;
            Arrays<double> positions, velocities;
            for (std::size_t step = 0; step < 16; ++step)
                times.push_back(static_cast<double>(step) / 20), positions.push(states[step * count + i].position),
                    velocities.push(states[step * count + i].velocity);
            splines.emplace_back(times, positions, velocities);
        }
        // Long enough to fill the learner's memory.
        for (int i = 0; i < (model == Model::learned ? 900 : 40); ++i) play(&Tracker::delayed);
    }

    static Body truth(std::size_t entity, double time) {
        constexpr double rate = 2 * testing::pi * 20 / period;
        const double a = rate * time + static_cast<double>(entity), b = static_cast<double>(2 + entity % 3);
        return {{static_cast<double>(entity) + 8 * std::cos(a), 3 * std::sin(b * a), std::sin(5 * a) / 4},
                Vec3{-8 * std::sin(a), 3 * b * std::cos(b * a), 5 * std::cos(5 * a) / 4} * rate};
    }

    void play(Result<View> (Tracker::*view)(EntityId) const) {
        const double time = static_cast<double>(sent) / 20;
        const Body* state = &states[sent++ % period * count];
        for (EntityId id = 0; id < count; ++id)
            tracker.receive(id, {time, state[id].position, state[id].velocity}, time + latency);
        for (int frame = 0; frame < 3; ++frame) {
            tracker.advance(time + latency + frame / 60.0);
            for (EntityId id = 0; id < count; ++id) ours[id] = (tracker.*view)(id)->position;
        }
    }

    void query_splines() {
        for (int frame = 0; frame < 3; ++frame) {
            for (std::size_t i = 0; i < count; ++i) theirs[i] = splines[i](0.55 + frame / 60.0);
        }
    }

    [[nodiscard]] bool shows(double time, double tolerance) const {
        return for_all(count, [&](std::size_t i) { return length(ours[i] - truth(i, time).position) < tolerance; });
    }
};

Case plain() {
    const auto crowd = std::make_shared<Crowd>(10'000, Model::linear);
    return {3 * crowd->count, [=] { crowd->play(&Tracker::delayed); }, [=] { crowd->query_splines(); },
            [=] { return crowd->shows(crowd->tracker.clock().shown_time, 1e-3); }};
}

Case learning() {
    const auto crowd = std::make_shared<Crowd>(1'000, Model::learned);
    return {1,
            [=] { crowd->play(&Tracker::present); },
            {},
            [=] { return crowd->shows(crowd->tracker.present(0)->time, 0.25); },
            50e6};
}

const bool added = add("track_plain", plain) && add("track_learning", learning);

}  // namespace
}  // namespace deadeye::bench::track
