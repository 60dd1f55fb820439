#pragma once

#include <set>

#include "net/shared_session.hpp"

namespace deadeye::godot {

/// On the server: measures the entities at each tick, and streams to each client those that it may see.
template <Vector V>
class SnapshotSender {
public:
    explicit SnapshotSender(SharedSession<V>& session) : session_(session) {}

    Status open(const StreamFormat& format);
    Status add_client(PeerId peer);
    void remove_client(PeerId peer);
    /// The time of the snapshot that a client's packet acknowledges.
    Result<double> read_acknowledgement(PeerId peer, std::span<const std::uint8_t> packet);

    void measure_actors();
    /// Sends what was last measured, if snapshots are due.
    void finish_tick();
    [[nodiscard]] bool is_shown_to(PeerId peer, const Actor<V>& actor) const;

private:
    /// The node that last had a path.
    struct Holder {
        ObjectId node = 0;
        std::uint32_t epoch = 0;
        double seen_at = 0;
    };

    [[nodiscard]] std::optional<V> viewpoint_of(PeerId peer) const;
    void send_snapshots();

    SharedSession<V>& session_;
    BasicStreamSender<V> stream_;
    std::set<PeerId> clients_;
    std::unordered_map<EntityId, Holder> holders_;  ///< By stream id.
    double ticks_since_snapshots_ = 0;
};

}  // namespace deadeye::godot
