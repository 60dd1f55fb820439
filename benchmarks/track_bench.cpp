#include <memory>

#include "bench.hpp"
#include "boost_path.hpp"
#include "lab/recording.hpp"
#include "support/courtyard.hpp"
#include "support/sight_lines.hpp"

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

/// 64 players in a level, with view angles, and none rationed. One run is a second of game: 20 snapshots of each, and
/// 60 frames. They are from a real match where there is one, eight at a time from eight parts of it.
struct Server {
    static constexpr std::uint32_t players = 64;
    static constexpr std::size_t rate = 20, steps = 40 * rate;
    struct Row {
        Body body;
        std::array<double, 2> view;
        std::uint32_t epoch;
    };
    std::vector<Row> rows;  ///< Of all players at each step.
    Scene level = *Scene::create({.history = 0});
    Tracker tracker;
    std::size_t sent = 0;
    std::array<Vec3, players> shown{};

    Server() {
        if (!take_real_match()) take_generated_match();
        TrackerOptions options{.model = Model::learned, .up = {0, 0, 1}, .lessons_per_second = 1.25 * players * rate};
        lab::declare_view(options);
        tracker = *Tracker::create(options);
        tracker.set_level(&level);
        // Long enough to fill the learner's memory.
        for (int second = 0; second < 10; ++second) play();
    }

    bool take_real_match() {
        const std::optional<testing::MatchInLevel> match = testing::real_match("quake_dm2");
        if (!match) return false;
        level.add_mesh(match->level.mesh);
        const lab::Source file = testing::required_file("../shared/data/matches/quake_dm2.csv");
        const lab::Recording recording = lab::read_recording(file, lab::Views::read).value;
        for (std::size_t i = 0; i < steps * players; ++i) {
            const std::size_t step = i / players;
            const std::size_t part = i % players / 8;
            const double time = static_cast<double>(step) / rate + 45 * static_cast<double>(part);
            const lab::Life* life = &recording.lives[0];
            for (const lab::Life& each : recording.lives) {
                if (each.entity == i % 8 && each.start() <= time) life = &each;
            }
            const Vec3 position = life->position(time);
            const lab::Life::Row& row = life->rows[life->row_at(time)];
            rows.push_back({{position, (position - life->position(time - 0.03)) / 0.03}, row.view, row.epoch});
        }
        return true;
    }

    void take_generated_match() {
        testing::Courtyard yard(players);
        level.add_mesh(yard.mesh());
        for (std::size_t step = 0; step < steps; ++step) {
            yard.play(1.0 / rate);
            for (const testing::Courtyard::Player& player : yard.players) rows.push_back({player.body, player.view, 0});
        }
    }

    void play() {
        for (std::size_t i = 0; i < rate; ++i, ++sent) {
            const double time = static_cast<double>(sent) / rate;
            const auto round = static_cast<std::uint32_t>(sent / steps);
            const Row* row = &rows[sent % steps * players];
            for (EntityId id = 0; id < players; ++id) {
                const Snapshot snapshot{.time = time,
                                        .position = row[id].body.position,
                                        .velocity = row[id].body.velocity,
                                        .epoch = row[id].epoch + (round << 16U),
                                        .values = row[id].view};
                tracker.receive(id, snapshot, time + latency);
            }
            for (int frame = 0; frame < 3; ++frame) {
                tracker.advance(time + latency + frame / 60.0);
                for (EntityId id = 0; id < players; ++id) shown[id] = tracker.present(id)->position;
            }
        }
    }

    /// Whether it predicts half a second ahead better than dead reckoning, over the next ten seconds.
    bool has_learned() {
        constexpr std::size_t ahead = rate / 2;
        double ours = 0, linear = 0;
        for (int second = 0; second < 10; ++second) {
            play();
            const std::size_t step = (sent - 1) % steps;
            for (EntityId id = 0; id < players && step + ahead < steps; ++id) {
                const Row &from = rows[step * players + id], &to = rows[(step + ahead) * players + id];
                if (from.epoch != to.epoch) continue;
                const Prediction path = *tracker.expected(id);
                ours += length(path.position(path.start_time() + 0.5) - to.body.position);
                linear += length(from.body.position + from.body.velocity / 2 - to.body.position);
            }
        }
        return ours < 0.8 * linear;
    }
};

Case in_level() {
    const auto server = std::make_shared<Server>();
    // The budget starts with an eighth of a second saved up, so nothing at all is rationed.
    const auto is_right = [=] {
        const LearningProgress progress = server->tracker.learning_progress();
        return progress.rationed == 0 && progress.lessons > progress.snapshots / 4 * 3 && server->has_learned();
    };
    return {1, [=] { server->play(); }, {}, is_right, 1e9};
}

const bool added = add("track_plain", plain) && add("track_learning", learning) && add("track_level", in_level);

}  // namespace
}  // namespace deadeye::bench::track
