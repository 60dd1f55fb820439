#include "lab/sender.hpp"

#include <algorithm>
#include <utility>

namespace deadeye::lab {
namespace {

/// A stream takes no snapshot that is over 30 s old.
constexpr double oldest_published = 29;
/// Seconds. A row that rounding has put just after the time when a snapshot is due still counts for it.
constexpr double due_tolerance = 1e-6;

}  // namespace

Status Sender::start(const Recording& recording) {
    if (!options_.wire) return Status::ok;
    const auto entities = static_cast<std::uint32_t>(recording.ids.size());
    Result<Wire> wire =
        Wire::create(*options_.wire, options_.link, entities, recording.has_view, Trackers::models.size());
    wire_ = std::move(*wire);
    return wire.status;
}

void Sender::enter(const Life& life) {
    const SendFilter filter{.position_threshold = options_.threshold.value_or(0), .heartbeat = filter_heartbeat};
    entities_.insert_or_assign(life.entity, Entity{.life = &life, .filter = filter});
}

Status Sender::send(double now, Trackers& trackers) {
    if (options_.wire) {
        if (const Status status = send_stream(now); status != Status::ok) return status;
        wire_.deliver(now, trackers.all);
    } else {
        send_singly(now);
        deliver_singly(now, trackers);
    }
    return Status::ok;
}

Traffic Sender::traffic() const {
    Traffic traffic = traffic_;
    traffic.bytes_sent = wire_.bytes_sent();
    return traffic;
}

/// An entity's snapshot at a time when one is due, unless it is the last one again or the filter holds it back.
std::optional<Snapshot> Sender::news_of(Entity& entity, double due) {
    const Snapshot snapshot = entity.life->snapshot(entity.life->row_at(due + due_tolerance));
    if (snapshot.time == entity.last_taken) return std::nullopt;
    entity.last_taken = snapshot.time;
    ++traffic_.snapshots_due;
    if (options_.threshold && !*entity.filter.offer(snapshot)) return std::nullopt;
    ++traffic_.snapshots_sent;
    return snapshot;
}

/// Each snapshot is a packet of its own.
void Sender::send_singly(double now) {
    for (auto& [id, entity] : entities_) {
        const Life& life = *entity.life;
        for (;; ++entity.turns) {
            const double due = life.start() + static_cast<double>(entity.turns) / options_.send_rate;
            if (due > std::min(now, life.end())) break;
            const std::optional<Snapshot> snapshot = news_of(entity, due);
            if (!snapshot) continue;
            const std::optional<double> arrival = link_.arrival(std::max(due, snapshot->time));
            if (arrival)
                in_transit_.insert({*arrival, {id, *snapshot}});
            else
                ++traffic_.snapshots_lost;
        }
    }
}

void Sender::deliver_singly(double now, Trackers& trackers) {
    while (!in_transit_.empty() && in_transit_.begin()->first <= now) {
        const auto& [arrival, packet] = *in_transit_.begin();
        for (Tracker& tracker : trackers.all) tracker.receive(packet.id, packet.snapshot, arrival);
        if (options_.on_packet) options_.on_packet(packet, arrival);
        in_transit_.erase(in_transit_.begin());
    }
}

/// One packet holds everyone. None is sent when there is no news.
Status Sender::send_stream(double now) {
    for (;; ++stream_turns_) {
        const double due = static_cast<double>(stream_turns_) / options_.send_rate;
        if (due > now) return Status::ok;
        std::vector<SnapshotMessage> published;
        std::size_t news = 0;
        for (auto& [id, entity] : entities_) {
            if (entity.life->start() > due + due_tolerance) continue;
            if (const std::optional<Snapshot> snapshot = news_of(entity, due)) {
                entity.published = *snapshot;
                ++news;
            }
            if (due - entity.published.time < oldest_published) published.push_back({id, entity.published});
        }
        if (news == 0) continue;
        const Result<bool> arrives = wire_.send(due, published);
        if (!arrives) return arrives.status;
        if (!*arrives) traffic_.snapshots_lost += news;
    }
}

}  // namespace deadeye::lab
