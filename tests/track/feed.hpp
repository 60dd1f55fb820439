#pragma once

#include <functional>
#include <map>

#include "lab/link.hpp"
#include "support/test.hpp"

namespace deadeye::testing {

inline Snapshot circling(double t) {
    return {t, {10 * std::cos(t), 10 * std::sin(t), 0}, Vec3{-10 * std::sin(t), 10 * std::cos(t), 0}};
}

/// One entity, sent at 20 Hz and shown at 60.
struct Feed {
    explicit Feed(const TrackerOptions& options = {}, lab::LinkOptions link_options = {})
        : tracker(*Tracker::create(options)), link(std::move(link_options)) {}

    /// Calls `each` after every frame in which the entity is known.
    void play(double seconds, const std::function<void()>& each = [] {}) {
        for (const int last = frame + static_cast<int>(seconds * 60); frame < last; ++frame) {
            now = frame / 60.0;
            if (frame % 3 == 0) {
                Snapshot snapshot = truth(now);
                snapshot.time = sender_time(now);
                if (const auto arrival = link.arrival(now))
                    in_transit.emplace(std::max(*arrival, held_until), snapshot);
            }
            for (; !in_transit.empty() && in_transit.begin()->first <= now; in_transit.erase(in_transit.begin())) {
                refused +=
                    tracker.receive(7, in_transit.begin()->second, start + in_transit.begin()->first) != Status::ok;
            }
            ASSERT_OK(tracker.advance(start + now));
            if (tracker.size() > 0) each();
        }
    }

    [[nodiscard]] double sender_time(double time) const { return start + offset + time * (1 + drift); }
    /// How far the delayed view really is behind the present.
    [[nodiscard]] double lag() const { return sender_time(now) - tracker.clock().shown_time; }

    Tracker tracker;
    lab::Link link;
    std::function<Snapshot(double)> truth = circling;
    std::multimap<double, Snapshot> in_transit;
    double start = 0, offset = 0, drift = 0, held_until = 0, now = 0;
    int frame = 0, refused = 0;
};

}  // namespace deadeye::testing
