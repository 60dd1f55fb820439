#include "client.hpp"

using namespace deadeye;

namespace game {

Client::Client(std::uint16_t server_port, unsigned seed)
    : socket_(1, seed),
      server_(socket_.connect(server_port)),
      stream_(checked(StreamReceiver::create(stream_format))),
      // On a real network, the least latency is half of the best ping.
      tracker_(checked(Tracker::create({.max_entities = max_players,
                                        .estimate_clock = true,
                                        .least_latency = least_latency,
                                        .values = value_kinds}))) {}

void Client::run_frame(double now, bool is_shooting) {
    socket_.receive({.on_packet = [&](ENetPeer*, Delivery delivery, Bytes packet) {
        if (delivery == Delivery::reliable)
            take_reliable(packet);
        else
            stream_.read(packet, now, tracker_);
    }});
    check(tracker_.advance(now));
    if (stage_ == Stage::notices && tracker_.size() > 0) play(is_shooting);

    // Every packet repeats the claims that have no verdict yet, so a lost one costs a frame and not a round trip.
    std::array<std::uint8_t, packet_budget> packet{};
    std::size_t size = stream_.write_acknowledgement(packet).size();
    size += reconciler_.write(std::span(packet).subspan(size)).size();
    socket_.send(now, server_, Delivery::unreliable, std::span(packet).first(size));
    socket_.flush(now);
}

void Client::take_reliable(Bytes packet) {
    switch (stage_) {
        case Stage::id:
            id_ = packet[0];
            stage_ = Stage::handshake;
            break;
        case Stage::handshake:
            take_handshake(packet);
            stage_ = Stage::world;
            break;
        case Stage::world:
            check(world_.load(packet, std::array{build_level()}));
            check(reconciler_.adopt(world_));
            score.rockets_at_joining = world_.projectiles().handle.size();
            stage_ = Stage::notices;
            break;
        case Stage::notices: check(reconciler_.read(packet, world_)); break;
    }
}

void Client::take_handshake(Bytes packet) {
    const Protocol protocol = checked(decode_handshake(packet, weapons_, {}));
    if (protocol.sender_simulation != simulation_version) check(Status::wrong_version);
    for (const std::uint8_t slot : {rifle, launcher}) weapon_states_[slot] = initial_state(weapons_[slot]);
    reconciler_ = checked(Reconciler::create({.rules = shot_rules(protocol),
                                              .shooter = id_,
                                              .remote_mask = wall_layer,
                                              .on_update = [this](const ShotUpdate& update) { take_update(update); }}));
}

/// A game would show and hide hit markers, tracers and explosions here.
void Client::take_update(const ShotUpdate& update) {
    const bool is_rifle = update.label.slot == rifle;
    if (update.kind == ShotUpdateKind::shot_confirmed) ++score.shots_confirmed;
    if (update.kind == ShotUpdateKind::hit_predicted && is_rifle) ++score.rifle_hits;
    if (update.kind == ShotUpdateKind::hit_confirmed && is_rifle) ++score.rifle_hits_confirmed;
    if (update.kind == ShotUpdateKind::remote_shot) ++score.remote_shots;
    if (update.kind == ShotUpdateKind::projectile_ended) ++score.explosions;
}

/// The world and the weapons run on the server's clock, as far as the tracker can tell it.
void Client::play(bool is_shooting) {
    const double start = world_.time(), end = tracker_.game_time();
    if (end <= start) return;
    std::array<Event, 256> room;
    const Written<Event> events = world_.advance(end, room);
    check(events.status);
    check(reconciler_.report(events, world_));
    for (EntityId id = 0; id < max_players; ++id) show(id);
    shoot(start, end, is_shooting);
}

/// Makes a player's hit boxes what is on the screen.
void Client::show(EntityId id) {
    const Result<ColliderHandle> rig = world_.scene().find(id);
    const Result<View> view = tracker_.delayed(id);
    Stance stance{.position = view->position, .velocity = view->velocity};
    tracker_.delayed_values(id, stance.values);
    if (!view || view->absent || stance.values[Value::is_dead] != 0 || id == id_) {
        if (rig) check(world_.remove(*rig));
        return;
    }
    if (rig)
        pose_player(world_, *rig, stance);
    else
        add_player(world_, id, stance);
}

std::optional<Vec3> Client::nearest_in_sight(const Vec3& eye) const {
    std::array<Neighbor, max_players> room;
    for (const Neighbor& other : world_.neighbors(eye, 30, room)) {
        const Vec3 chest = tracker_.delayed(other.id)->position + Vec3{0, 0, 1.1};
        if (world_.scene().line_of_sight(eye, chest) == Status::ok) return chest;
    }
    return std::nullopt;
}

void Client::shoot(double start, double end, bool is_shooting) {
    const Stance before = stance_at(id_, 0, start), after = stance_at(id_, 0, end);
    const std::optional<Vec3> target = nearest_in_sight(after.eye());
    const WeaponInput trigger{start, is_shooting && target ? WeaponInputKind::press : WeaponInputKind::release};
    for (const std::uint8_t slot : {rifle, launcher}) {
        const WeaponTick tick{.start = start,
                              .end = end,
                              .muzzle = before.muzzle(target.value_or(Vec3{})),
                              .muzzle_at_end = after.muzzle(target.value_or(Vec3{})),
                              .inputs = {&trigger, 1},
                              .owner = id_,
                              .slot = slot};
        std::array<WeaponEvent, 16> weapon_events;
        for (const WeaponEvent& event : operate(weapons_[slot], weapon_states_[slot], tick, weapon_events)) {
            if (event.kind != WeaponEventKind::shot) continue;
            std::array<Event, 8> impacts;
            check(reconciler_.fire(slot, event, stance_at(id_, 0, event.time).eye(), tracker_, world_, impacts).status);
            ++score.shots;
        }
    }
}

}  // namespace game
