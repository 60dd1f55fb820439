#pragma once

#include <tuple>

#include "math/sort.hpp"
#include "world/world_core.hpp"

namespace deadeye::detail {

template <Vector V>
void sort_events(std::span<BasicEvent<V>> events) {
    sort_by(events, [](const BasicEvent<V>& e) { return std::tuple(e.time, e.projectile.index, e.sequence); });
}

/// Writes events to the caller's array, and counts those that do not fit. With an atomic count, it takes them from any
/// thread.
template <Vector V, class Count = std::size_t>
class EventBuffer {
public:
    explicit EventBuffer(std::span<BasicEvent<V>> events) : events_(events) {}

    DEADEYE_INLINE void operator()(const Event& e) const {
        const std::size_t i = count_++;  // This must be one operation, for an atomic count.
        if (i < events_.size()) events_[i] = narrow<V>(e);
    }

    /// Returns the events in an order that does not depend on which thread found them; or `full`.
    [[nodiscard]] Written<BasicEvent<V>> sorted() const {
        const Written<BasicEvent<V>> events = written(events_, count_);
        if (events.size() >= 2) sort_events(events.items);
        return events;
    }

private:
    std::span<BasicEvent<V>> events_;
    mutable Count count_ = 0;
};

}  // namespace deadeye::detail
