// The server moves the targets, sends snapshots each tick, and judges each shot at the moment that its shooter saw.

#include <algorithm>
#include <cmath>
#include <set>

#include "game.hpp"

using namespace deadeye;

namespace {

Collider target_at(EntityId id, double time) {
    const auto place = [id](double t) {
        return Vec3{15.0 + 3 * id, 8.0 * id - 12 + 3 * std::sin(2 * t + id), 0.5 * std::sin(3 * t)};
    };
    return {.position = place(time),
            .velocity = (place(time + tick / 2) - place(time - tick / 2)) / tick,
            .radius = target_radius,
            .id = id};
}

}  // namespace

std::vector<Outcome> run_server(ENetHost* host) {
    const Weapon shotgun{.interval = 0.04, .speed = instant, .pellets = 8, .spread = {.half_angle = 0.03}};
    const Protocol protocol{.min = {-100, -100, -100}, .max = {100, 100, 100}, .seed = 2024, .weapons = {&shotgun, 1}};
    Result<World> world = World::create({.history = 128, .max_rewind = 1});
    std::array<ColliderHandle, target_count> targets;
    for (EntityId id = 0; id < target_count; ++id) targets[id] = *world->add(target_at(id, 0));

    LossyLink link(host, 1);
    std::array<std::uint8_t, 512> bytes{};
    link.send(0, encode_handshake(protocol, bytes));

    std::vector<Outcome> outcomes;
    std::set<std::uint32_t> judged;
    const auto judge = [&](std::uint8_t, LossyLink::Bytes packet) {
        for (; const Result<ShotMessage> message = decode_shot(protocol, packet); packet = packet.subspan(shot_bytes)) {
            // A real server would also check the shooter's position, cone and rate of fire here.
            if (!judged.insert(message->event.shot).second) continue;
            for (std::uint32_t i = 0; i < shotgun.pellets; ++i) {
                Projectile rewound = *pellet_of(shotgun, message->event, i), as_of_now = rewound;
                rewound.time = message->event.time - message->view_delay;
                as_of_now.time.reset();
                outcomes.push_back({message->event.shot, i, rewound.velocity, first_hit(*world, rewound),
                                    first_hit(*world, as_of_now)});
            }
        }
    };

    for (int ticks = 0; link.clock.now() < match_seconds + 2; link.service(judge)) {
        for (; (ticks + 1) * tick <= link.clock.now(); ++ticks) {
            if (!world->advance((ticks + 1) * tick, {})) return {};
            std::vector<std::uint8_t> packet;
            for (EntityId id = 0; id < target_count; ++id) {
                const Collider target = target_at(id, world->time());
                world->update(targets[id], target);
                const Snapshot snapshot{world->time(), target.position, target.velocity};
                std::ranges::copy(encode_snapshot(protocol, {id, snapshot}, bytes), std::back_inserter(packet));
            }
            link.send(1, packet);
        }
    }
    return outcomes;
}
