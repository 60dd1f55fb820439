// Both ends of a stream. A range coder turns any change of a packet into another packet altogether, so the input spoils
// real packets of a stream that is under way, as well as being a packet itself.

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "deadeye/deadeye.hpp"

using namespace deadeye;

namespace {

using Bytes = std::span<const std::uint8_t>;

const std::array<GameValue, 3> values{{{ValueKind::angle}, {ValueKind::cycle}, {ValueKind::state}}};
const StreamFormat format{.max_entities = 6, .history = 4, .values = values};

void require(bool holds) {
    if (!holds) std::abort();
}

/// All that can be asked of a receiver.
std::vector<double> contents(const StreamReceiver& receiver) {
    std::array<std::uint8_t, acknowledgement_bytes> acknowledgement{};
    receiver.write_acknowledgement(acknowledgement);
    std::vector<double> all(acknowledgement.begin(), acknowledgement.end());
    std::array<EntityId, 6> ids{};
    for (const EntityId id : receiver.entities(ids)) {
        std::array<double, 3> numbers{};
        const Result<Snapshot> latest = receiver.latest(id, numbers);
        require(latest.status == Status::ok);
        all.insert(all.end(), {1.0 * id, latest->time, latest->position.x, numbers[0]});
    }
    return all;
}

void read(StreamReceiver& receiver, Tracker& tracker, Bytes packet, double now) {
    const std::vector<double> before = contents(receiver);
    const bool is_taken = receiver.read(packet, now, tracker).status == Status::ok;
    require(contents(receiver) == before || is_taken);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    StreamSender sender = *StreamSender::create({.format = format, .max_clients = 1});
    StreamReceiver receiver = *StreamReceiver::create(format);
    Tracker tracker = *Tracker::create({.max_entities = 6, .estimate_clock = true, .values = values});
    sender.add_client(0);
    double now = 0;
    // Each step takes three bytes: who there is, the budget, and where the packet is spoilt with what follows.
    for (Bytes input(data, size); input.size() >= 3 && now < 2; input = input.subspan(3)) {
        now += 0.05;
        const std::array numbers{now, 0.1 * input[1], 1.0 * input[2]};
        std::vector<SnapshotMessage> entities;
        for (EntityId id = 0; id < 6; ++id) {
            if (input[0] >> id & 1U)
                entities.push_back({id,
                                    {.time = now,
                                     .position = {now * input[id % 3]},
                                     .velocity = Vec3{1},
                                     .rotation = Quat{},
                                     .values = numbers}});
        }
        require(sender.publish(now, entities) == Status::ok);
        std::vector<std::uint8_t> packet(input[1]);
        packet.resize(sender.write(0, packet).size());
        if (input[2] < packet.size()) {
            std::vector<std::uint8_t> spoilt(packet.begin(), packet.begin() + input[2]);
            const Bytes rest = input.subspan(3);
            spoilt.insert(spoilt.end(), rest.begin(),
                          rest.begin() + std::min<std::ptrdiff_t>(input[1] % 64, std::ssize(rest)));
            read(receiver, tracker, spoilt, now);
        }
        if (input[0] & 64U) read(receiver, tracker, packet, now);
        std::array<std::uint8_t, acknowledgement_bytes> answer{};
        sender.read_acknowledgement(0, input[0] & 128U ? Bytes(receiver.write_acknowledgement(answer))
                                                       : input.last(std::min(input.size(), answer.size())));
        tracker.advance(now);
    }
    read(receiver, tracker, {data, size}, now);
    return 0;
}
