#pragma once

#include <map>
#include <optional>

#include "deadeye/deadeye.hpp"
#include "lab/replay.hpp"
#include "lab/trackers.hpp"

namespace deadeye::lab {

/// A replay's server. It takes snapshots of the lives that are under way, and sends them over the link.
class Sender {
public:
    explicit Sender(const ReplayOptions& options) : options_(options), link_(options.link) {}
    Status start(const Recording& recording);

    /// Replaces any earlier life of the same entity.
    void enter(const Life& life);
    void leave(EntityId entity) { entities_.erase(entity); }

    /// Sends what is due by `now`, and gives the trackers what has arrived by then.
    Status send(double now, Trackers& trackers);

    [[nodiscard]] Traffic traffic() const;

private:
    struct Entity {
        const Life* life;
        SendFilter filter;
        std::size_t turns = 0;  ///< The times that a snapshot has been due, when each is a packet of its own.
        double last_taken = -1;
        Snapshot published{};  ///< To the stream, which is given it again until there is a newer one.
    };

    std::optional<Snapshot> news_of(Entity& entity, double due);
    void send_singly(double now);
    void deliver_singly(double now, Trackers& trackers);
    Status send_stream(double now);

    const ReplayOptions& options_;
    Link link_;
    Wire wire_;
    std::map<EntityId, Entity> entities_;
    std::multimap<double, SnapshotMessage> in_transit_;  ///< By arrival.
    std::size_t stream_turns_ = 0;
    Traffic traffic_;
};

}  // namespace deadeye::lab
