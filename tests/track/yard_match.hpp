#pragma once

#include <functional>

#include "deadeye/deadeye.hpp"
#include "lab/views.hpp"
#include "support/courtyard.hpp"

namespace deadeye::testing {

/// A courtyard's players, sent at 20 Hz and 100 ms late. In 2D they are seen from above.
template <Vector V>
struct YardMatch {
    static constexpr double step = 0.05, latency = 0.1;
    struct Given {
        bool level = true, view = true;
        std::uint64_t seed = 1;
        std::size_t players = 4;
    };

    Courtyard yard;
    BasicScene<V> level = *BasicScene<V>::create({.history = 0});
    BasicTracker<V> tracker;
    int steps = 0;
    double yaw_sign = 1, yaw_offset = 0;  ///< Of the game's own convention.

    explicit YardMatch(const Given& given = {}, const ViewValues& view = {.yaw = 0, .pitch = 1})
        : yard(given.players, given.seed) {
        TrackerOptions options{.max_entities = 8, .model = Model::learned, .up = {0, 0, 1}};
        lab::declare_view(options);
        options.view = given.view ? view : ViewValues{};
        tracker = *BasicTracker<V>::create(options);
        if constexpr (V::dimensions == 3) {
            level.add_mesh(yard.mesh());
        } else {
            for (const auto& [low, high] : std::span(yard.boxes).subspan(1))
                level.add({.shape = Shape::box,
                           .position = vec_cast<V>((low + high) / 2),
                           .extent = vec_cast<V>((high - low) / 2),
                           .wall = true});
        }
        if (given.level) tracker.set_level(&level);
    }
    YardMatch(const YardMatch&) = delete;
    YardMatch& operator=(const YardMatch&) = delete;

    [[nodiscard]] double time() const { return steps * step; }

    /// Calls `each` after every round of snapshots.
    void play(double seconds, const std::function<void()>& each = [] {}) {
        for (const auto last = steps + std::lround(seconds / step); steps < last;) {
            ++steps;
            yard.play(step);
            for (EntityId id = 0; id < yard.players.size(); ++id) {
                const auto& [body, view] = yard.players[id];
                const std::array angles{yaw_sign * view[0] + yaw_offset, view[1]};
                const BasicSnapshot<V> snapshot{.time = time(),
                                                .position = vec_cast<V>(body.position),
                                                .velocity = vec_cast<V>(body.velocity),
                                                .values = angles};
                tracker.receive(id, snapshot, time() + latency);
            }
            tracker.advance(time() + latency);
            each();
        }
    }

    /// The root mean square error of predicting half a second past each snapshot.
    double error_over(double seconds) {
        double sum = 0, count = 0;
        play(seconds, [&] {
            if (steps % 3 != 0) return;
            Courtyard later = yard;
            later.play(0.5);
            for (EntityId id = 0; id < yard.players.size(); ++id) {
                const V miss =
                    tracker.expected(id)->position(time() + 0.5) - vec_cast<V>(later.players[id].body.position);
                sum += dot(miss, miss);
                ++count;
            }
        });
        return std::sqrt(sum / count);
    }
};

}  // namespace deadeye::testing
