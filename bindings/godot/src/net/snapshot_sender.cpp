#include "net/snapshot_sender.hpp"

namespace deadeye::godot {

template <Vector V>
Status SnapshotSender<V>::open(const StreamFormat& format) {
    auto stream = BasicStreamSender<V>::create({.format = format, .max_clients = session_.settings().max_clients});
    const Status status = stream.status;
    stream_ = *std::move(stream);
    return status;
}

template <Vector V>
Status SnapshotSender<V>::add_client(PeerId peer) {
    const Status status = stream_.add_client(static_cast<EntityId>(peer));
    if (status == Status::ok) clients_.insert(peer);
    return status;
}

template <Vector V>
void SnapshotSender<V>::remove_client(PeerId peer) {
    stream_.remove_client(static_cast<EntityId>(peer));
    clients_.erase(peer);
}

template <Vector V>
Result<double> SnapshotSender<V>::read_acknowledgement(PeerId peer, std::span<const std::uint8_t> packet) {
    return stream_.read_acknowledgement(static_cast<EntityId>(peer), packet);
}

/// A new node at an old path is the same entity to the stream, so it counts as a jump.
template <Vector V>
void SnapshotSender<V>::measure_actors() {
    const double now = session_.stage().world().time();
    for (const Actor<V>& actor : session_.actors()) {
        if (!actor.is_there()) continue;
        Holder& holder = holders_[actor.stream_id];
        if (holder.node != 0 && holder.node != actor.node.id()) actor.sync->set_epoch(holder.epoch + 1);
        actor.sync->measure(now, session_.world_node().teleport_speed());
        actor.sync->set_server_place(actor.sync->snapshot().position, now);
        holder = {actor.node.id(), actor.sync->epoch(), now};
    }
    constexpr double longest_memory = 10;  // By then every client has heard that it has gone.
    std::erase_if(holders_, [&](const auto& entry) { return entry.second.seen_at < now - longest_memory; });
}

template <Vector V>
void SnapshotSender<V>::finish_tick() {
    const double ticks_apart = std::max(std::round(ticks_per_second() / session_.settings().send_rate), 1.0);
    ++ticks_since_snapshots_;
    if (ticks_since_snapshots_ < ticks_apart) return;
    ticks_since_snapshots_ = 0;
    if (!clients_.empty()) send_snapshots();
}

template <Vector V>
std::optional<V> SnapshotSender<V>::viewpoint_of(PeerId peer) const {
    const Actor<V>* const actor = session_.player_of(peer);
    return actor != nullptr ? std::optional(actor->sync->snapshot().position) : std::nullopt;
}

template <Vector V>
bool SnapshotSender<V>::is_shown_to(PeerId peer, const Actor<V>& actor) const {
    return actor.sync->priority_for(peer, viewpoint_of(peer)) > 0;
}

template <Vector V>
void SnapshotSender<V>::send_snapshots() {
    std::vector<Values> values;
    values.reserve(session_.actors().size());
    std::vector<BasicSnapshotMessage<V>> snapshots;
    std::unordered_map<EntityId, std::pair<PeerId, const SyncNode<V>*>> syncs;
    for (const Actor<V>& actor : session_.actors()) {
        if (!actor.is_there()) continue;
        BasicSnapshot<V> snapshot = actor.sync->snapshot();
        const Vec3 place = vec_cast<Vec3>(snapshot.position);
        if (std::max({std::abs(place.x), std::abs(place.y), std::abs(place.z)}) > session_.settings().extent) {
            warn_once(actor.sync, "it is not sent while it is outside the network's extent.");
            continue;
        }
        snapshot.values = values.emplace_back(actor.sync->read_values());
        snapshots.push_back({actor.stream_id, snapshot});
        syncs[actor.stream_id] = {actor.peer, actor.sync.get_native()};
    }
    if (!session_.check(stream_.publish(session_.stage().world().time(), snapshots), "a snapshot")) return;

    for (const PeerId peer : clients_) {
        const std::optional<V> viewpoint = viewpoint_of(peer);
        const auto priority = [&](EntityId id) {
            const auto found = syncs.find(id);
            if (found == syncs.end()) return 1.0;
            const auto [owner, sync] = found->second;
            return owner == peer ? 1.0 : sync->priority_for(peer, viewpoint);
        };
        std::vector<std::uint8_t> packet(packet_budget);
        packet.resize(stream_.write(static_cast<EntityId>(peer), packet, priority).size());
        session_.send({peer, MessageType::snapshots, std::move(packet)});
    }
}

template class SnapshotSender<Vec2>;
template class SnapshotSender<Vec3>;

}  // namespace deadeye::godot
