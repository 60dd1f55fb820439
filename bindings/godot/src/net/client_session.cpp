// A client's side: it shows the streamed entities, fires at once, and puts right what the server rules otherwise.

#include "net/shot_news.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
class ClientSession final : public SharedSession<V> {
    using Base = SharedSession<V>;
    using Base::actors_, Base::check, Base::network_, Base::rules_, Base::settings_, Base::stage, Base::weapons_,
        Base::world_;

public:
    ClientSession(NetworkNode<V>& network, WorldNode<V>& world, PeerId own_id) : Base(network, world, own_id) {}

    [[nodiscard]] bool is_server() const override { return false; }
    BasicReferee<V>* referee() override { return nullptr; }

    void start_frame(double /*delta*/, Chores& chores) override {
        const double now = network_.link().now();
        this->update_actors();
        for (Message& message : network_.link().take_received()) {
            if (message.peer == server_peer) take_message(std::move(message), now);
        }
        try_to_join(now);
        if (phase_ == Phase::listening || phase_ == Phase::playing) {
            // On a steady link the view would fall right on the server's ticks, where poses step. Rounding would then
            // decide which pose is shown and which is judged. So it is kept this many seconds clear of them.
            constexpr double clearance = 8 * step_precision;
            tracker_.advance(now - clearance);
            follow_server_clock();
        }
        this->update_actors();
        for (const Actor<V>& actor : actors_) {
            if (actor.is_there()) show(actor, chores);
        }
    }

    double tick_end(double delta) override {
        this->update_actors();
        return phase_ == Phase::playing ? tracker_.game_time() : stage().world().time() + delta;
    }

    void take_events(std::span<const BasicEvent<V>> events) override {
        if (phase_ != Phase::playing) return;
        reconciler_.report(events, stage().world());
        // The server says where each projectile ends.
        for (BasicEvent<V> event : events) {
            event.projectile = this->ledger.first_handle_of(event.label, event.projectile);
            if (event.is_final || this->ledger.is_repeated_rest(event)) continue;
            stage().reporter.report(event, this->origin_of(event.label));
        }
        news_.tell(events);
        for (const std::vector<std::uint8_t>& packet : std::exchange(notices_, {})) {
            constexpr std::size_t room_for_a_packet = 4096;
            world_.make_spare_room(room_for_a_packet);
            check(reconciler_.read(packet, stage().world()), "a packet from the server");
            news_.tell();
        }
        this->tidy_ledger();
        if (const Actor<V>* const own = own_actor()) {
            own->sync->watch_steps(stage().world().time());
            own->sync->measure(stage().world().time(), world_.teleport_speed());
        }
        number_new_guns();
    }

    [[nodiscard]] Control control_of(const GunNode<V>& gun) const override {
        const Control control = Base::control_of(gun);
        return control == Control::networked && phase_ != Phase::playing ? Control::remote : control;
    }

    void fire(GunNode<V>& gun, const BasicWeaponEvent<V>& given, const ShotOverrides& overrides) override {
        const std::uint8_t index = *this->index_of(gun.weapon());
        const Weapon& weapon = weapons_[index];
        const auto [actor, slot] = this->place_of(gun);
        BasicWeaponEvent<V> shot = this->labelled(gun, given);
        shot.slot = reports_[slot].referee_slot;
        next_shots_[slot] = shot.shot + 1;
        const std::optional<Frame<V>> frame = global_rigid_frame<V>(actor->node);
        if (!frame || (weapon.speed != instant && !world_.make_room(weapon.pellets))) return;

        const V eye = frame->point(actor->local_eye()) + shot.muzzle.velocity * (shot.time - stage().world().time());
        if (length(shot.muzzle.position - eye) > settings_.tolerances.reach)
            warn_once(gun.self(),
                      "the server will refuse its shots, because its muzzle is further from the shooter's eye than the "
                      "network's reach.");
        // The reconciler draws only the muzzle's centre back from a wall.
        if (const BasicProjectileType<V>& type = this->armament(index).type; type.radius > 0)
            shot.muzzle.position = this->clear_muzzle(eye, shot.muzzle.position, type);
        const auto events = written_into(stage().event_room, [&](auto room) {
            return reconciler_.fire(index, shot, eye, tracker_, stage().world(), room, overrides);
        });
        if (!check(events.status, "a shot")) return;
        stage().reporter.report_shot(this->origin_of(actor->id, slot), weapon, this->armament(index).range, shot,
                                     events.items, news_.list_projectiles(shot, weapon));
        if (weapon.speed == instant) news_.note_own_hitscan(shot, events.items);
        news_.tell(events.items);
    }

    void tell_of_reload(const GunNode<V>& gun, WeaponEventKind kind) override {
        send_ammunition();
        network_.send(ReloadNews{shooter(), this->place_of(gun).slot, kind}.to_message(server_peer));
    }

    void finish_tick() override {
        if (phase_ == Phase::listening || phase_ == Phase::playing) send_input();
        if (phase_ == Phase::playing) send_ammunition();
        network_.link().flush(network_.self());
    }

    bool supply(GunNode<V>& gun, std::optional<std::uint32_t>) override { return this->place_of(gun).actor == nullptr; }

private:
    enum class Phase {
        pinging,    ///< To learn the latency, and that the server's node is there.
        joining,    ///< It waits for the handshake.
        listening,  ///< It waits for a first snapshot, which sets its clock.
        playing,
        refused,
    };

    [[nodiscard]] EntityId shooter() const { return static_cast<EntityId>(this->own_id_); }

    [[nodiscard]] const Actor<V>* own_actor() const { return this->player_of(this->own_id_); }

    void try_to_join(double now) {
        constexpr double ping_interval = 0.05;
        constexpr double longest_wait =
            3;  // For a handshake. The server's node may have gone since it answered the pings.
        constexpr double suspicious_silence = 20;
        if (phase_ == Phase::joining && now > asked_at_ + best_round_trip_ + longest_wait) start_again();
        if (phase_ != Phase::pinging || now < next_ping_) return;
        next_ping_ = now + ping_interval;
        network_.send({server_peer, MessageType::ping, {}, {now}});
        if (pongs_ == 0 && now > asked_at_ + suspicious_silence)
            warn_once(
                network_.self(),
                "it has not joined yet, because the server has no such node at the same path, or does not run it.");
    }

    void start_again() {
        asked_at_ = network_.link().now();
        phase_ = Phase::pinging;
        pongs_ = 0;
        best_round_trip_ = detail::infinity;
        network_.figures = {};
    }

    void take_message(Message message, double now) {
        const bool is_in = phase_ == Phase::listening || phase_ == Phase::playing;
        if (message.type == MessageType::pong && phase_ == Phase::pinging && message.numbers.size() == 1) {
            take_pong(now - message.numbers[0]);
        } else if (message.type == MessageType::welcome && phase_ == Phase::joining &&
                   message.numbers == std::vector{asked_at_}) {
            take_welcome(message.bytes);
        } else if (message.type == MessageType::stranger && is_in) {
            start_again();
        } else if (message.type == MessageType::snapshots && is_in) {
            take_snapshots(message.bytes, now);
        } else if (message.type == MessageType::notices && is_in) {
            notices_.push_back(std::move(message.bytes));
        } else if (message.type == MessageType::leftover) {
            if (const std::optional<LeftoverNews> news = LeftoverNews::read(message)) take_leftover(*news);
        } else if (message.type == MessageType::supply) {
            if (const std::optional<SupplyNews> news = SupplyNews::read(message)) take_supply(*news);
        } else if (message.type == MessageType::reload && phase_ == Phase::playing) {
            if (const std::optional<ReloadNews> news = ReloadNews::read(message)) this->show_reload(*news);
        }
    }

    void take_welcome(const std::vector<std::uint8_t>& handshake) {
        if (handshake.empty()) {
            warn(network_.self(), "the server has turned this client away, because it is full.");
            give_up(JoinFailure::full);
        } else if (!agrees_with(handshake)) {
            give_up(JoinFailure::mismatch);
        } else if (!open()) {
            give_up(JoinFailure::setup);
        } else {
            phase_ = Phase::listening;
        }
    }

    void take_snapshots(const std::vector<std::uint8_t>& packet, double now) {
        if (receiver_.read(packet, now, tracker_).status != Status::wrong_format) return;
        warn_once(network_.self(),
                  "it cannot read the server's snapshots. Its max_entities must be the same on every peer.");
        if (phase_ == Phase::listening) give_up(JoinFailure::mismatch);
    }

    void give_up(JoinFailure reason) {
        phase_ = Phase::refused;
        // So that the server keeps no place for it.
        network_.send({server_peer, MessageType::leave});
        stage().reporter.announce(network_.self(), "join_failed"_name, reason);
    }

    void take_pong(double round_trip) {
        // The best of a few is seldom one that a loading screen held up.
        constexpr int pongs_wanted = 4;
        if (round_trip >= 0) best_round_trip_ = std::min(best_round_trip_, round_trip);
        if (++pongs_ < pongs_wanted) return;
        phase_ = Phase::joining;
        asked_at_ = network_.link().now();
        network_.send({server_peer, MessageType::join, {}, {asked_at_}});
    }

    void take_leftover(const LeftoverNews& news) {
        if (const Ref<GunNode<V>> gun = this->origin_of(shooter(), news.gun_slot).gun) gun->start_with(news.rounds);
    }

    void take_supply(const SupplyNews& news) {
        const std::uint8_t slot = gun_slot_of(news.referee_slot);
        AmmunitionReport& report = reports_[slot];
        if (news.rounds) {
            report.rounds_added += *news.rounds;
        } else {
            report.referee_slot = news.referee_slot;
            report.first_shot = next_shots_[slot];
        }
        if (const Ref<GunNode<V>> gun = this->origin_of(shooter(), slot).gun) gun->take_supply(news.rounds);
    }

    /// Each world numbers its projectile types in its own way. All else in the handshake must be the same.
    bool agrees_with(const std::vector<std::uint8_t>& handshake) {
        std::vector<Weapon> theirs(256);
        std::vector<Vec2> points(handshake.size());
        const Result<Protocol> decoded = decode_handshake(handshake, theirs, points);
        if (!check(decoded.status, "the server's handshake")) return false;

        std::vector<Weapon> ours = weapons_;
        for (std::size_t i = 0; i < std::min(ours.size(), decoded->weapons.size()); ++i) {
            ours[i].projectile_type = theirs[i].projectile_type;
            news_.set_server_type(theirs[i].projectile_type, i);
        }
        Protocol expected = rules_.protocol;
        expected.weapons = ours;
        std::vector<std::uint8_t> bytes(encode_handshake(expected, {}).needed);
        encode_handshake(expected, bytes);
        if (bytes != handshake)
            warn(network_.self(),
                 "it cannot join, because the server has other weapons or has them in another order, or has another "
                 "extent or another version of Deadeye.");
        return bytes == handshake;
    }

    bool open() {
        auto receiver = BasicStreamReceiver<V>::create(this->format_);
        // Those that have gone are shown for a moment beside those that take their places.
        auto tracker = BasicTracker<V>::create({.max_entities = 2 * settings_.max_entities,
                                                .history = 32,
                                                .model = settings_.prediction,
                                                .estimate_clock = true,
                                                .least_latency = std::min(best_round_trip_ / 2, 0.5),
                                                .values = this->value_kinds_});
        if (!check(receiver.status, "its stream") || !check(tracker.status, "its tracker")) return false;
        receiver_ = *std::move(receiver);
        tracker_ = *std::move(tracker);
        notices_.clear();
        next_shots_ = {};
        numbered_guns_ = {};
        reports_ = {};
        sent_reports_ = {};
        // As the referee has them.
        for (std::uint8_t slot = 0; slot < gun_slots; ++slot) take_supply({.referee_slot = slot});
        return true;
    }

    /// The world runs on the server's clock. So it starts again when that is first known, and if it ever jumps.
    void follow_server_clock() {
        constexpr double largest_step = 30;
        constexpr double largest_step_back = 1;
        const double time = tracker_.game_time();
        const double step = time - stage().world().time();
        const bool is_in_step = phase_ == Phase::playing && step < largest_step && step > -largest_step_back;
        network_.figures.view_delay = tracker_.clock().delay;
        if (!std::isfinite(time) || is_in_step) return;

        world_.restart(time - 1 / ticks_per_second(), 0, shooter());
        stage().reporter.set_own_peer(this->own_id_);
        this->pin_types();
        news_.restart();
        if (settings_.prediction == Model::learned) tracker_.set_level(&stage().world().scene());
        auto reconciler = BasicReconciler<V>::create(
            {.rules = rules_, .shooter = shooter(), .on_update = [this](const BasicShotUpdate<V>& update) {
                 news_.note(update);
             }});
        if (!check(reconciler.status, "its reconciler")) return give_up(JoinFailure::setup);
        phase_ = Phase::playing;
        reconciler_ = *std::move(reconciler);
        if (!std::exchange(network_.figures.has_joined, true))
            stage().reporter.announce(network_.self(), "joined"_name);
    }

    void show(const Actor<V>& actor, Chores& chores) {
        const bool is_own = actor.peer == this->own_id_ && &actor == own_actor();
        const Result<BasicView<V>> view =
            phase_ == Phase::playing ? tracker_.delayed(actor.stream_id) : Result<BasicView<V>>{Status::empty};
        const bool is_present = is_own || (view && !view->absent);
        if (actor.sync->set_present(is_present, chores)) {
            stage().level.set_identity(actor.node, {.id = actor.id, .is_absent = !is_present});
            stage().reporter.announce(actor.sync, "presence_changed"_name, is_present);
        }
        if (!view || !actor.is_there()) return;

        Values newest{};
        const Result<BasicSnapshot<V>> latest = receiver_.latest(actor.stream_id, newest);
        if (latest) actor.sync->note_received(*latest, newest);
        if (!is_present) return;
        if (latest) actor.sync->set_server_place(latest->position, latest->time);

        Values values{};
        tracker_.delayed_values(actor.stream_id, values);
        actor.sync->correct_steps(view->time, values);
        // Its own guns must stop as soon as they can, whereas targets must be as the server will rewind them.
        if (actor.sync->take_play_state(is_own && latest ? newest : values))
            stage().reporter.announce(actor.sync, "in_play_changed"_name, actor.sync->is_in_play());
        if (is_own ? show_own(actor, values, chores) : actor.sync->show(*view, values, chores))
            stage().level.teleport(actor.node);
    }

    /// True for a jump.
    bool show_own(const Actor<V>& actor, Values& room, Chores& chores) {
        const Movement movement = actor.sync->movement();
        if (movement == Movement::server) return actor.sync->show_position(*tracker_.present(actor.stream_id), chores);
        // Only a teleport of the server's overrules the owner.
        const Result<BasicSnapshot<V>> latest = receiver_.latest(actor.stream_id, room);
        if (movement == Movement::game || !latest || latest->epoch == actor.sync->epoch()) return false;
        return actor.sync->show_position({.position = latest->position, .epoch = latest->epoch}, chores);
    }

    /// The referee numbers a slot's shots on through all the guns that it ever holds.
    void number_new_guns() {
        const Actor<V>* const own = this->actor_of(shooter());
        for (std::size_t slot = 0; own != nullptr && slot < own->guns.size(); ++slot) {
            const Ref<GunNode<V>>& gun = own->guns[slot];
            if (gun && std::exchange(numbered_guns_[slot], gun.id()) != gun.id())
                gun->number_shots_from(next_shots_[slot]);
        }
    }

    void send_input() {
        Message message{server_peer, MessageType::input, std::vector<std::uint8_t>(packet_budget)};
        std::span<std::uint8_t> room = message.bytes;
        const auto keep = [&](const Written<std::uint8_t>& written) { room = room.subspan(written.size()); };
        if (const Actor<V>* const own = phase_ == Phase::playing ? own_actor() : nullptr) {
            const Written<std::uint8_t> snapshot =
                encode_snapshot<V>(rules_.protocol, {0, own->sync->snapshot()}, room);
            if (snapshot.status == Status::out_of_bounds && std::isfinite(own->sync->snapshot().time))
                warn_once(own->sync, "it is not sent while it is outside the network's extent.");
            keep(snapshot);
            if (own->sync->movement() == Movement::owner) {
                const Values values = own->sync->read_values();
                for (const std::size_t slot : own->sync->used_slots()) message.numbers.push_back(values[slot]);
            }
        }
        keep(receiver_.write_acknowledgement(room));
        if (phase_ == Phase::playing) keep(reconciler_.write(room));
        message.bytes.resize(packet_budget - room.size());
        network_.send(std::move(message));
    }

    /// The referee does not know what is in a magazine, or which supplies have arrived.
    void send_ammunition() {
        const Actor<V>* const own = this->actor_of(shooter());
        for (std::size_t slot = 0; own != nullptr && slot < own->guns.size(); ++slot) {
            const Ref<GunNode<V>>& gun = own->guns[slot];
            if (!gun) continue;
            AmmunitionReport& report = reports_[slot];
            const Ammunition rounds = gun->ammunition();
            report.loaded = rounds.loaded;
            report.reserve = rounds.reserve;
            if (std::exchange(sent_reports_[slot], report) != report) network_.send(report.to_message(server_peer));
        }
    }

    Phase phase_ = Phase::pinging;
    double asked_at_ = network_.link().now();  ///< When the pings began, or it asked to join.
    double next_ping_ = 0;
    int pongs_ = 0;
    double best_round_trip_ = detail::infinity;

    BasicStreamReceiver<V> receiver_;
    BasicTracker<V> tracker_;
    BasicReconciler<V> reconciler_;
    ShotNews<V> news_{*this, network_.self()};
    std::vector<std::vector<std::uint8_t>> notices_;  ///< They wait for the tick.
    std::array<std::uint32_t, gun_slots> next_shots_{};
    std::array<ObjectId, gun_slots> numbered_guns_{};
    std::array<AmmunitionReport, gun_slots> reports_{};
    std::array<std::optional<AmmunitionReport>, gun_slots> sent_reports_{};
};

}  // namespace

template <Vector V>
std::unique_ptr<Session<V>> start_client(NetworkNode<V>& network, WorldNode<V>& world, PeerId own_id) {
    return std::make_unique<ClientSession<V>>(network, world, own_id);
}

template std::unique_ptr<Session<Vec2>> start_client(NetworkNode<Vec2>&, WorldNode<Vec2>&, PeerId);
template std::unique_ptr<Session<Vec3>> start_client(NetworkNode<Vec3>&, WorldNode<Vec3>&, PeerId);

}  // namespace deadeye::godot
