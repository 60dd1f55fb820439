// Claims for a referee, and notices for a reconciler. The input is a packet for each, and also spoils real ones.

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "deadeye/deadeye.hpp"

using namespace deadeye;

namespace {

using Bytes = std::span<const std::uint8_t>;

const std::array weapons{Weapon{.speed = instant, .pellets = 3, .magazine = 2, .reserve = 5, .reload_time = 0.2},
                         Weapon{.mode = FireMode::burst, .burst_pause = 0.1, .pellets = 2}};
const std::array groups{TargetGroup{2, 0.25}};
const ShotRules rules{.protocol = {.weapons = weapons}, .groups = groups};

/// Takes pairs of a place and what to change there.
std::vector<std::uint8_t> spoilt(Bytes packet, Bytes changes) {
    std::vector<std::uint8_t> bytes(packet.begin(), packet.end());
    for (; changes.size() >= 2; changes = changes.subspan(2)) {
        if (changes[0] < bytes.size()) bytes[changes[0]] ^= changes[1];
    }
    return bytes;
}

World small_world() {
    World world = *World::create({.max_projectiles = 8, .max_colliders = 2, .history = 8});
    world.add({.position = {5}, .radius = 1, .id = 2});
    return world;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::vector<std::uint8_t> notices;
    int news = 0;
    const auto send = [&](const RefereeNotice& notice) {
        std::ranges::copy(notice.bytes, std::back_inserter(notices));
        ++news;
    };
    Referee referee = *Referee::create({.rules = rules, .max_shooters = 1, .max_events = 8, .send = send});
    Reconciler reconciler = *Reconciler::create(
        {.rules = rules, .shooter = 1, .max_shots = 4, .max_hits = 4, .on_update = [&](const ShotUpdate&) { ++news; }});
    const Tracker tracker = *Tracker::create({.max_entities = 1, .groups = 2});
    World server = small_world(), client = small_world();
    referee.add_shooter(1);
    for (const std::uint8_t slot : {0, 1}) referee.arm(1, slot, slot);

    const auto refusal_changes_nothing = [&](const World& world, const auto& take) {
        const std::pair before{world.hash(), news};
        if (take() != Status::ok && before != std::pair(world.hash(), news)) std::abort();
    };
    Bytes input(data, size);
    std::array<Event, 32> events;
    std::array<std::uint8_t, 256> room{};
    for (std::uint32_t shot = 0; shot < 6; ++shot) {
        const Bytes changes = input.first(std::min<std::size_t>(input.size(), 12));
        input = input.subspan(changes.size());
        const auto slot = static_cast<std::uint8_t>(shot % 2);
        referee.record(1, {.time = server.time()});
        reconciler.fire(slot, {.time = client.time(), .shot = shot / 2, .owner = 1, .slot = slot}, {}, tracker, client,
                        events);
        referee.fire(1, {.time = server.time(), .shot = shot, .owner = 3}, server);
        const Bytes claims = reconciler.write(room);
        refusal_changes_nothing(
            server, [&] { return referee.receive(1, spoilt(claims, changes.first(changes.size() / 2)), server); });
        referee.report(server.advance(server.time() + 0.06, events), server);
        refusal_changes_nothing(
            client, [&] { return reconciler.read(spoilt(notices, changes.last(changes.size() / 2)), client); });
        reconciler.report(client.advance(server.time(), events), client);
        notices.clear();
    }
    refusal_changes_nothing(server, [&] { return referee.receive(1, {data, size}, server); });
    refusal_changes_nothing(client, [&] { return reconciler.read({data, size}, client); });
    (void)decode_claim<Vec2>(rules, {data, size});
    return 0;
}
