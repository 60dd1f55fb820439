// The client shows interpolated targets, fires at them as shown, and predicts its own hits.

#include <cmath>

#include "game.hpp"

using namespace deadeye;

std::vector<Outcome> run_client(std::uint16_t port) {
    ENetHost* host = enet_host_create(nullptr, 1, 2, 0, 0);
    ENetAddress server{0, port};
    enet_address_set_host_ip(&server, "127.0.0.1");
    enet_host_connect(host, &server, 2, 0);
    LossyLink link(host, 2);

    std::array<Weapon, 1> weapons;
    Result<Protocol> protocol{Status::empty};
    Result<Tracker> tracker = Tracker::create({.estimate_clock = true, .least_latency = 0.1});
    const auto receive = [&](std::uint8_t, LossyLink::Bytes packet) {
        while (const Result<MessageHeader> header = peek_message(packet)) {
            if (header->kind == MessageKind::handshake)
                protocol = decode_handshake(packet, weapons, {});
            else if (const Result<SnapshotMessage> update = decode_snapshot(*protocol, packet); update && protocol)
                tracker->receive(update->id, update->snapshot, link.clock.now());
            packet = packet.subspan(header->size);
        }
    };

    // The picture, as colliders.
    Result<World> shown = World::create({.history = 0});
    std::array<ColliderHandle, target_count> targets;
    for (EntityId id = 0; id < target_count; ++id) targets[id] = *shown->add({});

    WeaponState state = initial_state(weapons[0]);
    std::vector<Outcome> outcomes;
    std::vector<std::uint8_t> recent;
    for (double last_frame = 0; link.clock.now() < match_seconds + 0.5; link.service(receive)) {
        const double now = link.clock.now();
        if (now < last_frame + tick) continue;
        last_frame = now;
        tracker->advance(now);
        if (tracker->size() < target_count || now < 1) continue;
        for (EntityId id = 0; id < target_count; ++id)
            shown->update(targets[id], {.position = tracker->delayed(id)->position, .radius = target_radius, .id = id});

        const ClockEstimate clock = tracker->clock();
        const Muzzle muzzle{.facing = {tracker->delayed(state.next_shot % target_count)->position}};
        std::array<WeaponEvent, 4> shots;
        const WeaponInput trigger{now, now < match_seconds ? WeaponInputKind::press : WeaponInputKind::release};
        for (WeaponEvent shot :
             operate(weapons[0], state, {.start = now, .end = now + tick, .muzzle = muzzle, .inputs = {&trigger, 1}},
                     shots)) {
            // The delay travels in half-milliseconds. Rounding it first keeps the moment on show exact.
            const double delay = std::round(clock.delay * 2047) / 2047;
            shot.time = clock.shown_time + delay;
            std::array<std::uint8_t, shot_bytes> bytes{};
            if (!encode_shot(*protocol, {0, shot, delay}, bytes)) return {};
            recent.insert(recent.end(), bytes.begin(), bytes.end());
            // Firing from the decoded values gives the very pellets that the server will get.
            const ShotMessage agreed = *decode_shot(*protocol, bytes);
            for (std::uint32_t i = 0; i < weapons[0].pellets; ++i) {
                Projectile pellet = *pellet_of(weapons[0], agreed.event, i);
                pellet.time.reset();
                outcomes.push_back({shot.shot, i, pellet.velocity, first_hit(*shown, pellet), no_entity});
            }
        }
        // Each packet repeats the last few shots, so that a lost one costs a frame and not a round trip.
        if (recent.size() > 4 * shot_bytes) recent.erase(recent.begin(), recent.end() - 4 * shot_bytes);
        link.send(1, recent);
    }
    return outcomes;
}
