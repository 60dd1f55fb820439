#pragma once

// A whole match in one thread: runners who shoot at each other honestly, over simulated links.

#include <map>
#include <memory>

#include "lab/link.hpp"
#include "support/runners.hpp"
#include "support/test.hpp"

namespace deadeye::testing::match {

using Bytes = std::vector<std::uint8_t>;

inline constexpr double tick_rate = 64, stride = 2 * pi / 10;
inline constexpr EntityId player_count = 6;
inline constexpr std::uint8_t rocket = 3;

inline const std::array weapons{
    Weapon{.interval = 0.04,
           .max_catch_up = 0.1,
           .speed = instant,
           .magazine = 30,
           .reload_time = 0.5,
           .spread = {.half_angle = 0.002},
           .bloom_per_shot = 0.001,
           .max_bloom = 0.02,
           .bloom_recovery = 0.04,
           .recovery_delay = 0.1,
           .spread_per_speed = 0.0003,
           .accurate_first_shot = true},
    Weapon{.mode = FireMode::burst,
           .interval = 0.03,
           .burst_pause = 0.2,
           .max_catch_up = 0.1,
           .speed = instant,
           .magazine = 20,
           .reload_time = 0.4},
    Weapon{.mode = FireMode::semi_automatic,
           .interval = 0.25,
           .max_catch_up = 0.1,
           .speed = instant,
           .pellets = 8,
           .magazine = 4,
           .ammo_per_shot = 2,
           .reload_time = 0.3,
           .spread = {.half_angle = 0.03}},
    Weapon{.interval = 0.3, .max_catch_up = 0.1, .speed = 90, .inherit = 0.2, .projectile_type = 1}};
inline const std::array types{ProjectileType{}, ProjectileType{.radius = 0.1, .lifetime = 1}};
inline const ShotRules rules{
    .protocol = {.min = {-200, -200, -200}, .max = {200, 200, 200}, .seed = 5, .weapons = weapons}};
inline const std::array animation{GameValue{.kind = ValueKind::cycle, .step = stride / 1024, .period = stride}};
inline const StreamFormat format{.values = animation};

inline Runner runner(EntityId id) { return {.home = {15 * std::cos(id), 15 * std::sin(id), 1}, .phase = 1.7 * id}; }
inline Vec3 eye_of(EntityId id, double time) { return runner(id).root(time).position + Vec3{0, 0, 0.7}; }

/// The runners as rigs, and a pillar between them.
class Arena {
public:
    Arena(std::uint32_t history, double start_time)
        : world(*World::create({.types = types, .history = history, .start_time = start_time, .max_parts = 256})) {
        world.add({.shape = Shape::box, .extent = {1, 1, 5}, .id = no_entity, .wall = true});
        for (EntityId id = 0; id < player_count; ++id) {
            const Runner player = runner(id);
            rigs_.push_back(*world.add_rig({player.parts(), id}, {player.bones(start_time), player.root(start_time)}));
        }
    }
    void pose(EntityId id, const Transform& root, const Vec3& velocity, double animation_time) {
        ASSERT_OK(world.pose(rigs_[id], {runner(id).bones(animation_time), root, velocity}));
    }

    World world;
    std::array<Event, 256> events{};

private:
    std::vector<ColliderHandle> rigs_;
};

/// One way of a connection.
class Channel {
public:
    Channel(lab::LinkOptions options, std::uint64_t seed) : link_((options.seed = seed, std::move(options))) {}

    void send(double now, std::span<const std::uint8_t> bytes) {
        if (const auto arrival = link_.arrival(now)) flying_.insert({*arrival, {bytes.begin(), bytes.end()}});
    }
    void send_reliably(double now, std::span<const std::uint8_t> bytes) {
        std::optional<double> arrival = link_.arrival(now);
        while (!arrival) arrival = link_.arrival(now += 0.2);
        last_reliable_ = std::max(last_reliable_, *arrival);
        flying_.insert({last_reliable_, {bytes.begin(), bytes.end()}});
    }
    template <class Take>
    void deliver(double now, const Take& take) {
        for (; !flying_.empty() && flying_.begin()->first <= now; flying_.erase(flying_.begin()))
            take(flying_.begin()->second);
    }

private:
    lab::Link link_;
    std::multimap<double, Bytes> flying_;
    double last_reliable_ = 0;
};

/// What the clients did and were told, and what the referee said.
struct Tally {
    int fired = 0, in_time = 0, counted = 0, wrongly_refused = 0, answers = 0;
    /// Of hitscans, and of rockets.
    struct Hits {
        int predicted = 0, confirmed = 0, corrected = 0, added = 0, answers = 0, too_late = 0;
    } instant, flown;
};

struct Conditions {
    lab::LinkOptions link{.latency = 0.08, .jitter = 0.02, .loss = 0.05};
    RefereeTolerances tolerances{};
};

/// What has become of one shot.
struct Shot {
    double oldest_time = 0;  ///< As the client noted it, and not as it was claimed.
    bool has_arrived = false, is_in_time = false, is_judged = false;
};

/// A player whose clock and frame rate are its own, and who mashes the buttons of all four weapons.
class Client {
public:
    Client(EntityId id, const Conditions& conditions, Tally& tally)
        : down(conditions.link, 2 * id + 1),
          up(conditions.link, 2 * id + 2),
          id_(id),
          tally_(tally),
          random_(id),
          reconciler_(*Reconciler::create(
              {.rules = rules, .shooter = id, .on_update = [this](const ShotUpdate& update) { count(update); }})) {
        for (std::size_t slot = 0; slot < weapons.size(); ++slot) states_[slot] = initial_state(weapons[slot]);
    }

    void run_until(double end, bool is_shooting) {
        const double frame = 1 / std::array{60.0, 144.0, 30.0}[id_ % 3];
        for (; now_ < end; now_ += frame * random_.between(0.8, 1.2)) run_frame(is_shooting);
    }

    Channel down, up;
    std::map<std::pair<std::uint8_t, std::uint32_t>, Shot> shots;  ///< By slot and number.

private:
    void run_frame(bool is_shooting) {
        const double local = 1000.0 * id_ + now_ * (1 + 1e-4);
        down.deliver(now_, [&](const Bytes& packet) {
            receiver_.read(packet, local, tracker_);
            if (arena_) {
                ASSERT_OK(reconciler_.read(packet, arena_->world));
            }
        });
        ASSERT_OK(tracker_.advance(local));
        if (tracker_.size() == player_count) show_and_shoot(is_shooting);
        Bytes packet(1200);
        const std::size_t size = receiver_.write_acknowledgement(packet).size();
        up.send(now_, std::span(packet).first(size + reconciler_.write(std::span(packet).subspan(size)).size()));
    }

    void show_and_shoot(bool is_shooting) {
        const double end = tracker_.game_time();
        if (!arena_) arena_.emplace(0, end);
        World& world = arena_->world;
        const double start = world.time();
        if (end <= start) return;
        ASSERT_OK(reconciler_.report(world.advance(end, arena_->events), world));
        for (EntityId id = 0; id < player_count; ++id) {
            const View view = *tracker_.delayed(id);
            double animation_time = 0;
            tracker_.delayed_values(id, {&animation_time, 1});
            arena_->pose(id, {view.position, view.rotation}, view.velocity, animation_time);
        }
        for (std::uint8_t slot = 0; is_shooting && slot < weapons.size(); ++slot) shoot(slot, start, end, world);
    }

    void shoot(std::uint8_t slot, double start, double end, World& world) {
        const View target = *tracker_.delayed((id_ + 1 + random_.below(player_count - 1)) % player_count);
        const double flight = length(target.position - eye_of(id_, end)) / weapons[slot].speed;
        const Vec3 point = target.position + target.velocity * (flight / 2) + random_.in_box(0.4);
        const auto muzzle_at = [&](double time) {
            const Vec3 eye = eye_of(id_, time), forward = (point - eye) / length(point - eye);
            return Muzzle{eye + forward * 0.5, runner(id_).velocity(time), {forward}};
        };
        constexpr std::array kinds{WeaponInputKind::press,        WeaponInputKind::press,   WeaponInputKind::press,
                                   WeaponInputKind::release,      WeaponInputKind::release, WeaponInputKind::reload,
                                   WeaponInputKind::cancel_reload};
        const WeaponInput input{random_.between(start, end), kinds[static_cast<std::size_t>(random_.below(7))]};
        const WeaponTick tick{.start = start,
                              .end = end,
                              .muzzle = muzzle_at(start),
                              .muzzle_at_end = muzzle_at(end),
                              .inputs = {&input, random_.chance(10 * (end - start)) ? 1U : 0U},
                              .owner = id_,
                              .slot = slot};
        std::array<WeaponEvent, 64> events;
        for (const WeaponEvent& event : operate(weapons[slot], states_[slot], tick, events)) {
            if (event.kind != WeaponEventKind::shot) continue;
            ASSERT_OK(reconciler_.fire(slot, event, eye_of(id_, event.time), tracker_, world, arena_->events).status);
            shots[{slot, event.shot}] = {.oldest_time = std::min(tracker_.clock().shown_time, event.time)};
            ++tally_.fired;
        }
    }

    void count(const ShotUpdate& update) {
        using enum ShotUpdateKind;
        Tally::Hits& hits = update.label.slot == rocket ? tally_.flown : tally_.instant;
        tally_.answers += update.kind == shot_confirmed || update.kind == shot_withdrawn;
        hits.predicted += update.kind == hit_predicted;
        hits.confirmed += update.kind == hit_confirmed;
        hits.corrected += update.kind == hit_corrected;
        hits.added += update.kind == hit_added;
        hits.answers += update.kind == hit_confirmed || update.kind == hit_corrected || update.kind == hit_withdrawn;
        hits.too_late += update.kind == hit_withdrawn &&
                         (update.refusal == Refusal::too_late || update.refusal == Refusal::unanswered);
    }

    EntityId id_;
    Tally& tally_;
    Random random_;
    double now_ = 0;
    StreamReceiver receiver_ = *StreamReceiver::create(format);
    Tracker tracker_ = *Tracker::create({.estimate_clock = true, .values = animation});
    Reconciler reconciler_;
    std::optional<Arena> arena_;
    std::array<WeaponState, 4> states_{};
};

class Match {
public:
    explicit Match(const Conditions& conditions)
        : referee_(*Referee::create({.rules = rules,
                                     .tolerances = conditions.tolerances,
                                     .on_ruling = [this](const Ruling& ruling) { count(ruling); },
                                     .send = [this](const RefereeNotice& notice) { send(notice); }})) {
        for (EntityId id = 0; id < player_count; ++id) {
            clients_.push_back(std::make_unique<Client>(id, conditions, tally));
            sender_.add_client(id);
            referee_.add_shooter(id);
            const auto slots = static_cast<std::uint8_t>(weapons.size());
            for (std::uint8_t slot = 0; slot < slots; ++slot) referee_.arm(id, slot, slot);
        }
    }

    /// Plays until so many shots have been fired, and then until all are answered.
    void play(int shots) {
        while (tally.fired < shots && !::testing::Test::HasFailure()) run_tick(true);
        for (int i = 0; i < 10 * tick_rate; ++i) run_tick(false);
    }

    Tally tally;

private:
    void run_tick(bool is_shooting) {
        World& world = arena_.world;
        const double now = world.time();
        std::array<SnapshotMessage, player_count> snapshots;
        for (EntityId id = 0; id < player_count; ++id) {
            const Transform root = runner(id).root(now);
            const Vec3 velocity = runner(id).velocity(now);
            arena_.pose(id, root, velocity, now);
            ASSERT_OK(referee_.record(id, {now, eye_of(id, now), velocity}));
            snapshots[id] = {id,
                             {.time = now,
                              .position = root.position,
                              .velocity = velocity,
                              .rotation = root.rotation,
                              .values = {&now, 1}}};
        }
        const bool sends = ticks_ % 2 == 0;
        if (sends) {
            ASSERT_OK(sender_.publish(now, snapshots));
        }
        Bytes room(1200);
        for (EntityId id = 0; id < player_count; ++id) {
            clients_[id]->run_until(now, is_shooting);
            clients_[id]->up.deliver(now, [&](const Bytes& packet) {
                if (const Result<double> seen = sender_.read_acknowledgement(id, packet))
                    referee_.note_round_trip(id, *seen, now);
                note_arrivals(id, packet);
                ASSERT_OK(referee_.receive(id, packet, world));
            });
            if (sends) clients_[id]->down.send(now, sender_.write(id, room));
        }
        ASSERT_OK(referee_.report(world.advance(++ticks_ / tick_rate, arena_.events), world));
    }

    void send(const RefereeNotice& notice) {
        clients_[notice.to]->down.send_reliably(arena_.world.time(), notice.bytes);
    }

    void note_arrivals(EntityId id, std::span<const std::uint8_t> packet) {
        for (packet = packet.subspan(acknowledgement_bytes); !packet.empty();
             packet = packet.subspan(peek_message(packet)->size)) {
            const WeaponEvent claimed = decode_claim(rules, packet)->event;
            Shot& shot = clients_[id]->shots.at({claimed.slot, claimed.shot});
            if (std::exchange(shot.has_arrived, true)) continue;
            shot.is_in_time = arena_.world.time() - shot.oldest_time < RefereeTolerances{}.max_rewind - 1. / 8192;
            tally.in_time += shot.is_in_time;
        }
    }

    void count(const Ruling& ruling) {
        const WeaponEvent& claimed = ruling.claim.event;
        Shot& shot = clients_[ruling.shooter]->shots.at({claimed.slot, claimed.shot});
        ASSERT_FALSE(std::exchange(shot.is_judged, true));
        if (!shot.is_in_time) return;
        if (ruling.refusal == Refusal::none) {
            ++tally.counted;
        } else if (++tally.wrongly_refused < 9) {
            ADD_FAILURE() << to_string(ruling.refusal) << ": player " << ruling.shooter << ", slot " << +claimed.slot
                          << ", at " << arena_.world.time() << " s, " << arena_.world.time() - shot.oldest_time
                          << " s back";
        }
    }

    Arena arena_{64, 0};
    StreamSender sender_ = *StreamSender::create({.format = format, .max_clients = player_count});
    Referee referee_;
    std::vector<std::unique_ptr<Client>> clients_;
    int ticks_ = 0;
};

}  // namespace deadeye::testing::match
