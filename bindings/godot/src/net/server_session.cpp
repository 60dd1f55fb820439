// The server's side: it streams the entities, takes the players' movement, and has the referee rule on their shots.

#include <map>

#include "net/armoury.hpp"
#include "net/owner_movement.hpp"
#include "net/snapshot_sender.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
class ServerSession final : public SharedSession<V> {
    using Base = SharedSession<V>;
    using Base::actors_, Base::check, Base::network_, Base::player_of, Base::rules_, Base::settings_, Base::stage,
        Base::world_;

public:
    ServerSession(NetworkNode<V>& network, WorldNode<V>& world) : Base(network, world, server_peer) {}

    bool open() {
        RefereeTolerances tolerances = settings_.tolerances;
        tolerances.max_rewind = oldest_view();
        tolerances.clamps_rewind = true;
        auto referee =
            BasicReferee<V>::create({.rules = rules_,
                                     .tolerances = tolerances,
                                     .max_shooters = settings_.max_clients,
                                     .weapon_slots = referee_slots,
                                     .history = 512,
                                     .on_ruling = [this](const BasicRuling<V>& ruling) { take_ruling(ruling); },
                                     .send = [this](const RefereeNotice& notice) { take_notice(notice); },
                                     .shares_hits = true});
        if (!check(snapshots_.open(this->format_), "its stream") || !check(referee.status, "its referee")) return false;
        referee_ = *std::move(referee);
        for (std::size_t i = 0; i < this->weapons_.size(); ++i)
            check(referee_.set_weapon_rules(static_cast<std::uint8_t>(i), this->armament(i).rules), "a weapon");
        return true;
    }

    [[nodiscard]] bool is_server() const override { return true; }
    BasicReferee<V>* referee() override { return &referee_; }

    void start_frame(double delta, Chores& chores) override {
        this->update_actors();
        drop_absent_clients();
        for (auto& entry : clients_) entry.second.reloads_passed_on = 0;
        const double frame_end = stage().world().time() + delta;
        for (Message& message : network_.link().take_received()) take_message(std::move(message), frame_end);
        for (auto& entry : clients_) entry.second.movement.advance(frame_end);
        for (const Actor<V>& actor : actors_) {
            const auto owner = clients_.find(actor.peer);
            if (owner != clients_.end()) owner->second.movement.show(actor, chores);
        }
    }

    double tick_end(double delta) override {
        this->update_actors();
        const double end = stage().world().time() + delta;
        for (const Actor<V>& actor : actors_) {
            if (actor.is_there() && actor.sync->watch_steps(end)) stage().level.snap_pose(actor.id);
        }
        return end;
    }

    void take_events(std::span<const BasicEvent<V>> events) override {
        referee_.report(events, stage().world());
        for (const BasicEvent<V>& event : events) {
            stage().reporter.report(event, this->origin_of(event.label));
            if (event.is_final) this->ledger.erase(event.label);
        }
        this->tidy_ledger();

        snapshots_.measure_actors();
        for (auto& [peer, client] : clients_) judge(peer, client);
        armoury_.forget_other_guns();
    }

    void fire(GunNode<V>& gun, const BasicWeaponEvent<V>& given, const ShotOverrides& overrides) override {
        const std::uint8_t weapon = *this->index_of(gun.weapon());
        BasicWeaponEvent<V> shot = this->labelled(gun, given);
        if (this->weapons_[weapon].speed == instant)
            shot.time = stage().world().time();
        else if (!world_.make_room(this->weapons_[weapon].pellets))
            return;
        if (is_in_tree(gun.eye())) {
            const V eye = global_frame<V>(gun.eye()).origin;
            shot.muzzle.position = this->clear_muzzle(eye, shot.muzzle.position, this->armament(weapon).type);
        }
        check(referee_.fire(weapon, shot, stage().world(), overrides), "a shot of the server's");
    }

    void tell_of_reload(const GunNode<V>& gun, WeaponEventKind kind) override {
        const auto [actor, slot] = this->place_of(gun);
        pass_on_reload(*actor, {.owner = actor->id, .gun_slot = slot, .step = kind});
    }

    void finish_tick() override {
        snapshots_.finish_tick();
        for (auto& [peer, client] : clients_) {
            if (!client.notices.empty()) network_.send({peer, MessageType::notices, std::exchange(client.notices, {})});
        }
        network_.link().flush(network_.self());
    }

    bool supply(GunNode<V>& gun, std::optional<std::uint32_t> rounds) override {
        armoury_.owe(gun.self().id(), rounds);
        return true;
    }

private:
    struct Client {
        OwnerMovement<V> movement;
        std::vector<std::vector<std::uint8_t>> packets{};  ///< Of this frame.
        std::vector<std::uint8_t> notices{};
        std::uint32_t reloads_passed_on = 0;  ///< In this frame.
        bool has_joined = false;              ///< It has acknowledged a snapshot, so it agrees with the rules.
    };

    /// Seconds. A shot whose view is older is refused. One that is only older than the world's limit is judged at that.
    [[nodiscard]] double oldest_view() const {
        constexpr double on_slowest_link = 1.25;  // A round trip of a second, and the delay that smooths the view.
        return std::max(world_.max_rewind(), on_slowest_link);
    }

    void drop_absent_clients() {
        const Object multiplayer(network_.self().get("multiplayer"_name));
        const auto peers = multiplayer.call<std::vector<PeerId>>("get_peers"_name);
        std::vector<PeerId> gone;
        for (const auto& entry : clients_) {
            if (std::ranges::count(peers, entry.first) == 0) gone.push_back(entry.first);
        }
        for (const PeerId peer : gone) drop(peer);
    }

    void drop(PeerId peer) {
        const auto client = clients_.extract(peer);
        if (!client) return;
        armoury_.remove_client(peer);
        snapshots_.remove_client(peer);
        referee_.remove_shooter(static_cast<EntityId>(peer));
        if (client.mapped().has_joined) stage().reporter.announce(network_.self(), "peer_left"_name, peer);
    }

    void welcome(const Message& request) {
        const PeerId peer = request.peer;
        // An honest client pings for longer than this first, and asks again if it hears nothing.
        constexpr double least_interval = 0.15;
        const double now = network_.link().now();
        std::erase_if(joined_at_, [&](const auto& entry) { return entry.second < now - least_interval; });
        if (!joined_at_.try_emplace(peer, now).second) return;
        drop(peer);
        auto movement = OwnerMovement<V>::create(this->value_kinds_);
        if (peer <= server_peer || !movement || snapshots_.add_client(peer) != Status::ok) {
            warn_once(network_.self(), "a client was turned away, because max_clients are in the game.");
            network_.send({peer, MessageType::welcome, {}, request.numbers});
            return;
        }
        referee_.add_shooter(static_cast<EntityId>(peer));
        armoury_.add_client(peer);
        clients_.emplace(peer, Client{*std::move(movement)});
        std::vector<std::uint8_t> handshake(encode_handshake(rules_.protocol, {}).needed);
        encode_handshake(rules_.protocol, handshake);
        network_.send({peer, MessageType::welcome, std::move(handshake), request.numbers});
    }

    void take_message(Message message, double arrival) {
        // What a client sends is no longer than this, so more is not worth keeping or echoing.
        if (message.bytes.size() > packet_budget || message.numbers.size() > value_slot::count) return;
        const auto client = clients_.find(message.peer);
        if (message.type == MessageType::ping) {
            network_.send({message.peer, MessageType::pong, {}, std::move(message.numbers)});
        } else if (message.type == MessageType::join) {
            welcome(message);
        } else if (message.type == MessageType::leave) {
            drop(message.peer);
        } else if (message.type == MessageType::input && client == clients_.end()) {
            network_.send({message.peer, MessageType::stranger});
        } else if (message.type == MessageType::input) {
            take_own_snapshot(client->second, message, arrival);
            // They pile up while the world does not tick, and the newest repeat all that still matters.
            constexpr std::size_t most_kept = 64;
            std::vector<std::vector<std::uint8_t>>& packets = client->second.packets;
            if (packets.size() == most_kept) packets.erase(packets.begin());
            packets.push_back(std::move(message.bytes));
        } else if (message.type == MessageType::ammunition && client != clients_.end()) {
            armoury_.take_report(message);
        } else if (message.type == MessageType::reload && client != clients_.end()) {
            take_reload(client->second, message);
        }
    }

    void take_reload(Client& client, const Message& message) {
        // Each is sent on to every client, so no more are taken than a start and an end for every gun.
        constexpr std::uint32_t most_in_a_frame = 2 * gun_slots;
        const Actor<V>* const actor = this->actor_of(static_cast<EntityId>(message.peer));
        std::optional<ReloadNews> news = ReloadNews::read(message);
        if (actor == nullptr || !news || client.reloads_passed_on == most_in_a_frame) return;
        news->owner = actor->id;
        if (!this->show_reload(*news)) return;
        ++client.reloads_passed_on;
        pass_on_reload(*actor, *news);
    }

    void pass_on_reload(const Actor<V>& actor, const ReloadNews& news) {
        for (const auto& entry : clients_) {
            const PeerId peer = entry.first;
            if (peer != actor.peer && snapshots_.is_shown_to(peer, actor)) network_.send(news.to_message(peer));
        }
    }

    /// A client with an entity puts its snapshot first in each packet.
    void take_own_snapshot(Client& client, const Message& message, double arrival) {
        const Actor<V>* const actor = player_of(message.peer);
        const auto decoded = decode_snapshot<V>(rules_.protocol, message.bytes);
        if (actor == nullptr || !decoded || actor->sync->movement() == Movement::server) return;
        const BasicSnapshot<V>& snapshot = decoded->snapshot;
        // A time in the future would shut out the states that follow it.
        if (snapshot.time > arrival + settings_.tolerances.early) return;
        if (actor->sync->movement() == Movement::game) {
            record(*actor, snapshot.time, actor->sync->snapshot());
            return;
        }

        // Shots from the old place count, until the client has heard of a teleport.
        record(*actor, snapshot.time, snapshot);
        client.movement.receive(*actor, snapshot, message.numbers, arrival);
    }

    void record(const Actor<V>& actor, double time, const BasicSnapshot<V>& state) {
        const auto frame_in = [](const BasicSnapshot<V>& snapshot) {
            return frame_of(BasicTransform<V>{snapshot.position, snapshot.rotation.value_or(RotationOf<V>{})});
        };
        // A snapshot's rotation is not the node's own while that is flipped.
        const V to_eye = global_rigid_frame<V>(actor.node).value_or(Frame<V>{}).vector(actor.local_eye());
        const V eye = frame_in(state).point(frame_in(actor.sync->snapshot()).components(to_eye));
        // The referee has one stance for a shooter, so it gets the kindest.
        double stance = detail::infinity;
        for (const Ref<GunNode<V>>& gun : actor.guns) stance = std::min(stance, gun ? gun->stance() : 1);
        // One that arrives out of order is refused, and is not missed.
        referee_.record(actor.id, {.time = time,
                                   .eye = eye,
                                   .velocity = state.velocity.value_or(V{}),
                                   .stance = stance,
                                   .can_fire = play_state_at(actor.node).may_fire()});
    }

    void judge(PeerId peer, Client& client) {
        const auto shooter = static_cast<EntityId>(peer);
        const double now = stage().world().time();
        const Actor<V>* const actor = this->actor_of(shooter);
        // A client's own states are newer than this, unless it sends none. That must not keep an old `can_fire` alive.
        if (actor != nullptr)
            record(*actor, actor->sync->movement() == Movement::server ? now : now - oldest_view(),
                   actor->sync->snapshot());
        armoury_.arm(peer, oldest_view());
        for (const std::vector<std::uint8_t>& packet : std::exchange(client.packets, {})) {
            constexpr std::size_t room_for_a_packet = 1024;  // As many pellets as the referee takes of one shot.
            world_.make_spare_room(room_for_a_packet);
            if (const Result<double> seen = snapshots_.read_acknowledgement(peer, packet)) {
                referee_.note_round_trip(shooter, *seen, now);
                if (!std::exchange(client.has_joined, true))
                    stage().reporter.announce(network_.self(), "peer_joined"_name, peer);
            }
            referee_.receive(shooter, packet, stage().world());
        }
        armoury_.show_ammunition(peer);
    }

    void take_ruling(const BasicRuling<V>& ruling) {
        const BasicShotClaim<V>& claim = ruling.claim;
        armoury_.note_ruling(ruling);
        const Origin origin = this->origin_of(ruling.shooter, claim.event.slot);
        if (ruling.refusal != Refusal::none) {
            stage().reporter.announce(network_.self(), "shot_refused"_name, origin.gun, claim.event.shot,
                                      ruling.refusal);
            return;
        }
        const Armament<V>& armament = this->armament(claim.weapon);
        const bool is_rewound = armament.weapon.speed == instant || armament.rules.rewinds_projectiles;
        if (is_rewound && claim.shown_times[0] < stage().world().time() - world_.max_rewind())
            warn_once(network_.self(),
                      "a client's link is too slow for the world's max_rewind. Its shots count, but are "
                      "rewound only that far, so it must lead moving targets. Raise max_rewind to spare it that.");
        stage().reporter.report_shot(origin, armament.weapon, armament.range, claim.event, ruling.events,
                                     ruling.projectiles);
    }

    void take_notice(const RefereeNotice& notice) {
        const auto peer = static_cast<PeerId>(notice.to);
        const Actor<V>* const shooter = notice.about != notice.to ? this->actor_of(notice.about) : nullptr;
        if (shooter != nullptr && !snapshots_.is_shown_to(peer, *shooter)) return;
        std::vector<std::uint8_t>& notices = clients_.at(peer).notices;
        notices.insert(notices.end(), notice.bytes.begin(), notice.bytes.end());
    }

    SnapshotSender<V> snapshots_{*this};
    BasicReferee<V> referee_;
    Armoury<V> armoury_{*this, referee_};
    std::map<PeerId, Client> clients_;
    std::map<PeerId, double> joined_at_;  ///< Of late.
};

}  // namespace

template <Vector V>
std::unique_ptr<Session<V>> start_server(NetworkNode<V>& network, WorldNode<V>& world) {
    // A world that was a client's keeps no past, and lets others' projectiles pass through targets.
    if (world.stage().simulation.is_a_clients()) world.restart(world.stage().world().time(), world.max_rewind(), {});
    auto session = std::make_unique<ServerSession<V>>(network, world);
    return session->open() ? std::move(session) : nullptr;
}

template std::unique_ptr<Session<Vec2>> start_server(NetworkNode<Vec2>&, WorldNode<Vec2>&);
template std::unique_ptr<Session<Vec3>> start_server(NetworkNode<Vec3>&, WorldNode<Vec3>&);

}  // namespace deadeye::godot
