#include "server.hpp"

#include <algorithm>

using namespace deadeye;

namespace game {
namespace {

constexpr std::array<Weapon, weapon_count> weapons{
    Weapon{.interval = 0.1,
           .max_catch_up = 0.1,
           .speed = instant,
           .magazine = 30,
           .reload_time = 1,
           .spread = {.half_angle = 0.004},
           .bloom_per_shot = 0.002,
           .max_bloom = 0.015,
           .bloom_recovery = 0.05,
           .recovery_delay = 0.15},
    Weapon{.interval = 1.5, .max_catch_up = 0.1, .speed = 25, .inherit = 0, .projectile_type = 1}};
constexpr Protocol protocol{
    .min = {-10, -10, -10}, .max = {100, 100, 20}, .start_time = -1, .seed = 2024, .weapons = weapons};

constexpr int ticks_per_snapshot = 2;
constexpr double fog_distance = 50, bot_range = 20, blast_radius = 3, respawn_delay = 1;

}  // namespace

Server::Server()
    : stream_(checked(StreamSender::create({.format = stream_format, .max_clients = max_clients}))),
      referee_(checked(Referee::create({.rules = shot_rules(protocol),
                                        .max_shooters = max_clients,
                                        .weapon_slots = weapon_count,
                                        .on_ruling = [this](const Ruling& ruling) { take_ruling(ruling); },
                                        .send =
                                            [this](const RefereeNotice& notice) {
                                                std::ranges::copy(notice.bytes,
                                                                  std::back_inserter(players_[notice.to].notices));
                                            }}))) {
    checked(world_.add_mesh(build_level(), {.layers = wall_layer}));
    players_.reserve(max_players);
    while (players_.size() < bot_count) spawn_player();
}

void Server::run_tick() {
    move_players();
    socket_.receive({.on_connect = [&](ENetPeer* peer) { welcome(peer); },
                     .on_packet =
                         [&](ENetPeer* peer, Delivery, Bytes packet) {
                             const auto sender = std::ranges::find(players_, peer, &Player::peer);
                             take_packet(static_cast<EntityId>(sender - players_.begin()), packet);
                         }});
    for (EntityId id = 0; id < bot_count; ++id) run_bot(id);
    if (ticks_ % ticks_per_snapshot == 0) send_snapshots();

    std::array<Event, 256> room;
    const Written<Event> events = world_.advance(++ticks_ * tick_length, room);
    check(events.status);
    check(referee_.report(events, world_));
    for (const Event& event : events) {
        if (event.is_final) explode(event);
    }

    for (Player& player : players_) {
        if (!player.notices.empty()) socket_.send(time(), player.peer, Delivery::reliable, player.notices);
        player.notices.clear();
    }
    socket_.flush(time());
}

void Server::spawn_player() {
    const auto id = static_cast<EntityId>(players_.size());
    const Stance stance = stance_at(id, 0, time());
    players_.push_back({.rig = add_player(world_, id, stance),
                        .stance = stance,
                        .weapons = {initial_state(weapons[rifle]), initial_state(weapons[launcher])}});
}

void Server::move_players() {
    for (EntityId id = 0; id < players_.size(); ++id) {
        Player& player = players_[id];
        const bool respawns = player.respawn_time && time() >= *player.respawn_time;
        if (respawns) {
            ++player.life;
            player.health = 100;
            player.respawn_time.reset();
        }
        player.stance = stance_at(id, player.life, time());
        player.stance.values[Value::is_dead] = player.respawn_time ? 1 : 0;
        pose_player(world_, player.rig, player.stance, respawns);
        if (player.peer) check(referee_.record(id, {time(), player.stance.eye(), player.stance.velocity}));
    }
}

/// A client gets its id, the weapons and the world as it is. The referee's notices follow on from just that moment.
void Server::welcome(ENetPeer* peer) {
    const auto id = static_cast<EntityId>(players_.size());
    spawn_player();
    players_[id].peer = peer;
    check(stream_.add_client(id));
    check(referee_.add_shooter(id));
    for (const std::uint8_t slot : {rifle, launcher}) check(referee_.arm(id, slot, slot));

    std::vector bytes{static_cast<std::uint8_t>(id)};
    socket_.send(time(), peer, Delivery::reliable, bytes);
    bytes.resize(encode_handshake(protocol, {}).needed);
    socket_.send(time(), peer, Delivery::reliable, encode_handshake(protocol, bytes));
    bytes.resize(world_.save_present({}).needed);
    socket_.send(time(), peer, Delivery::reliable, world_.save_present(bytes));
}

// A packet that is refused has changed nothing, so there is nothing to put right.
void Server::take_packet(EntityId client, Bytes packet) {
    if (const Result<double> seen = stream_.read_acknowledgement(client, packet))
        referee_.note_round_trip(client, *seen, time());
    referee_.receive(client, packet, world_);
}

/// A bot looks at one other each second, and shoots if they are near and in sight.
void Server::run_bot(EntityId id) {
    Player& bot = players_[id];
    const Stance& other =
        players_[(id + 1 + static_cast<std::size_t>(time()) * 5 % (bot_count - 1)) % players_.size()].stance;
    const Vec3 eye = bot.stance.eye(), chest = other.position + Vec3{0, 0, 1};
    const bool sees =
        !bot.respawn_time && length(chest - eye) < bot_range && world_.scene().line_of_sight(eye, chest) == Status::ok;
    const WeaponInput trigger{time() - tick_length, sees ? WeaponInputKind::press : WeaponInputKind::release};
    for (const std::uint8_t slot : {rifle, launcher}) {
        const WeaponTick tick{.start = time() - tick_length,
                              .end = time(),
                              .muzzle = bot.stance.muzzle(chest),
                              .inputs = {&trigger, 1},
                              .owner = id,
                              .slot = slot};
        std::array<WeaponEvent, 4> events;
        for (const WeaponEvent& event : operate(weapons[slot], bot.weapons[slot], tick, events)) {
            if (event.kind == WeaponEventKind::shot) check(referee_.fire(slot, event, world_));
        }
    }
}

void Server::take_ruling(const Ruling& ruling) {
    ++score.shots;
    if (ruling.refusal != Refusal::none) ++score.refused;
    for (const Event& event : ruling.events) {
        if (event.kind == EventKind::hit) hurt(event.id, event.part == head_part ? 50 : 15);
    }
}

void Server::explode(const Event& end) {
    const Splash blast{.centre = end.point, .radius = blast_radius, .time = end.time, .normal = end.normal};
    std::array<Victim, max_players> victims;
    for (const Victim& victim : world_.scene().splash(blast, victims))
        hurt(victim.id, 80 * (1 - victim.cover) * (1 - victim.distance / blast_radius));
}

// Only bots die here, to keep the clients short.
void Server::hurt(EntityId id, double damage) {
    Player& player = players_[id];
    player.health -= damage;
    if (player.health > 0 || player.respawn_time || player.peer) return;
    player.respawn_time = time() + respawn_delay;
    ++score.kills;
}

void Server::send_snapshots() {
    std::vector<SnapshotMessage> snapshots;
    for (EntityId id = 0; id < players_.size(); ++id) {
        const auto& [position, velocity, values] = players_[id].stance;
        snapshots.push_back({id,
                             {.time = time(),
                              .position = position,
                              .velocity = velocity,
                              .epoch = players_[id].life,
                              .values = values}});
    }
    check(stream_.publish(time(), snapshots));

    for (EntityId client = bot_count; client < players_.size(); ++client) {
        // The nearer, the more it matters. Of what is lost in the fog, a client is told nothing.
        const auto priority = [&](EntityId id) {
            const double distance = length(players_[id].stance.position - players_[client].stance.position);
            score.snapshots += distance < fog_distance ? 1 : 0;
            return distance < fog_distance ? 10 / (5 + distance) : 0;
        };
        std::array<std::uint8_t, packet_budget> room{};
        const Written<std::uint8_t> packet = stream_.write(client, room, priority);
        check(packet.status);
        score.stream_bytes += packet.size();
        socket_.send(time(), players_[client].peer, Delivery::unreliable, packet);
    }
}

}  // namespace game
