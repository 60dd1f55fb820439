#pragma once

// What a referee does with a claim: `Shooters` checks it, an honest one is fired in the server's world as of the moment
// that its shooter saw (lag compensation), and the clients are sent notices of what came of it.

#include "motion/body.hpp"
#include "net/notices.hpp"
#include "net/seen_hits.hpp"
#include "net/shooters.hpp"
#include "world/reaction.hpp"

namespace deadeye::detail {

template <Vector V>
ShotClaim widen_claim(const BasicShotClaim<V>& claim) {
    return {.weapon = claim.weapon,
            .event = convert_event<Vec3>(claim.event),
            .eye = widen(claim.eye),
            .shown_times = claim.shown_times,
            .hits = claim.hits,
            .hit_count = claim.hit_count,
            .overrides = claim.overrides};
}

template <Vector V>
class RefereeCore {
public:
    explicit RefereeCore(const BasicRefereeOptions<V>& options)
        : shooters(
              options.rules, options.tolerances,
              {.shooters = options.max_shooters, .weapon_slots = options.weapon_slots, .history = options.history}),
          options_(options) {}

    void allocate(Arena& arena) {
        shooters.allocate(arena);
        events_ = arena.take<BasicEvent<V>>(options_.max_events);
        handles_ = arena.take<ProjectileHandle>(options_.max_events);
    }

    [[nodiscard]] const ShotRules& rules() const { return options_.rules; }
    [[nodiscard]] double max_rewind() const { return options_.tolerances.max_rewind; }

    Refusal judge(Shooter& shooter, const BasicShotClaim<V>& claim, const BasicScene<V>& scene) const {
        const auto is_clear = [&](const Vec3& from, const Vec3& to, double time) {
            const double then = max(time, scene.earliest_time());
            return scene.line_of_sight(vec_cast<V>(from), vec_cast<V>(to), then, rules().wall_mask) == Status::ok;
        };
        return shooters.judge(shooter, widen_claim(claim), scene.time(), is_clear);
    }

    void rule_on(Shooter& shooter, Bytes message, BasicWorld<V>& world) const {
        BasicRuling<V> ruling{.shooter = shooter.id,
                              .claim = *decode_claim_in<V>(is_flat(world.scene()), rules(), message)};
        ruling.refusal = judge(shooter, ruling.claim, world.scene());
        if (ruling.refusal == Refusal::repeat) return;
        std::array<double, max_groups>& shown = ruling.claim.shown_times;
        for (std::size_t group = 1; group <= rules().groups.size(); ++group)
            shown[group] = shooters.shown_time(shooter, group, shown[group], world.time());
        if (ruling.refusal == Refusal::none) ruling.refusal = fire_claimed(ruling, world);
        announce(ruling, {shot_bytes_of(message), ruling.claim.overrides}, FiredBy::client);
    }

    /// Of the claim, only the weapon, the event and the overrides are read.
    Status fire_own(const BasicShotClaim<V>& given, BasicWorld<V>& world) const {
        const bool is_2d = is_flat(world.scene());
        const Result<SentShot> sent = pack_shot(is_2d, rules().protocol, given);
        DEADEYE_TRY(sent.status);
        DEADEYE_TRY(require(!is_unnumbered_twin(given.event, world), Status::duplicate_id));

        BasicRuling<V> ruling{.shooter = given.event.owner, .claim = given};
        BasicShotClaim<V>& claim = ruling.claim;
        claim.event = decode_shot_in<V>(is_2d, rules().protocol, sent->bytes)->event;
        claim.event.user = given.event.user;
        claim.eye = claim.event.muzzle.position;
        claim.shown_times.fill(claim.event.time);
        DEADEYE_TRY(fire(ruling, world));
        announce(ruling, *sent, FiredBy::server);
        return Status::ok;
    }

    void report(std::span<const BasicEvent<V>> events, BasicWorld<V>& world) const {
        for (const BasicEvent<V>& event : events) {
            if (event.kind == EventKind::hit) tell_of_hit(event);
            if (event.is_final) tell_everyone(event.label.owner, Notice::of(Notice::Kind::end, event), no_entity);
        }
        // A course is that at the tick's end, so it follows the hits.
        for (std::size_t i = 0; i < events.size(); ++i) {
            const BasicEvent<V>& event = events[i];
            if (!is_bounce_or_rest(event) || !world.info(event.projectile)) continue;
            const WorldCore& core = core_of_world(world);
            if (note_deflection(event, core)) tell_of_course(event.projectile, events.subspan(i + 1), core);
        }
    }

    /// Changes a projectile, gives it any `body` as of `time`, and tells everyone.
    Status change_projectile(ProjectileHandle handle, ProjectileChange change, BasicWorld<V>& world,
                             const BasicBody<V>* body = nullptr, double time = 0) {
        const Result<ProjectileInfo> before = world.info(handle);
        DEADEYE_TRY(before.status);
        DEADEYE_TRY(validate(change));
        if (body) DEADEYE_TRY(world.update_as_of(handle, *body, time));

        // Every shooter numbers its shots from 0, so one that changes hands would often have the label of another.
        const bool changes_hands = change.owner && *change.owner != before->label.owner;
        if (changes_hands && !change.shot) {
            change.shot = next_captured_shot_;
            --next_captured_shot_;
        }
        world.change(handle, change);
        const WorldCore& core = core_of_world(world);
        const NetworkRoles& roles = core.projectiles.roles;
        if (roles.of(handle) == NetworkRole::local) roles.set(handle, NetworkRole::original);
        tell_of_change(body ? Notice::Kind::move : Notice::Kind::change, before->label, state_of(handle, core), core);
        return Status::ok;
    }

    Status remove_projectile(ProjectileHandle handle, BasicWorld<V>& world) const {
        const Label label = world.info(handle)->label;
        DEADEYE_TRY(world.remove(handle));
        tell_everyone(label.owner, {.kind = Notice::Kind::removal, .label = label}, no_entity);
        return Status::ok;
    }

    Shooters shooters;

private:
    enum class FiredBy : std::uint8_t { client, server };
    /// Searching the world at every shot would cost too much. So only the number 0 is checked, which is what an event
    /// has if nobody numbers it.
    static bool is_unnumbered_twin(const BasicWeaponEvent<V>& shot, const BasicWorld<V>& world) {
        const Label label{.owner = shot.owner, .shot = shot.shot, .slot = shot.slot};
        const auto is_twin = [&](const Label& other) { return is_same_shot(other, label); };
        return shot.shot == 0 && any_of(world.projectiles().label, is_twin);
    }

    static bool is_bounce_or_rest(const BasicEvent<V>& event) {
        return event.kind == EventKind::bounce || event.kind == EventKind::rest;
    }
    static ProjectileState state_of(ProjectileHandle live, const WorldCore& world) {
        return world.projectiles.get(*world.index_of(live));
    }

    /// Takes a live projectile's bounce or rest, and returns whether its copies may be off its course. They may be at
    /// any time after it has met a target, since it can go on to roll against that with touches too light to be events.
    static bool note_deflection(const BasicEvent<V>& event, const WorldCore& world) {
        // A collider that has been removed since may have been a target.
        const SceneObject* const object = world.scene.find(event.collider);
        const bool is_wall = object ? object->collider.wall : !event.collider;
        const NetworkRoles& roles = world.projectiles.roles;
        if (!is_wall && roles.of(event.projectile) == NetworkRole::original)
            roles.set(event.projectile, NetworkRole::deflected);
        return roles.of(event.projectile) == NetworkRole::deflected;
    }

    /// The moment that a shot is fired at in the server's world.
    [[nodiscard]] double launch_time(const BasicShotClaim<V>& claim) const {
        const bool is_hitscan = rules().protocol.weapons[claim.weapon].speed == instant;
        const bool is_rewound = is_hitscan || shooters.rules_of(claim.weapon).rewinds_projectiles;
        return is_rewound ? claim.shown_times[0] : claim.event.time;
    }

    /// Fires an honest shot. Any refusal is then the server's own fault.
    Refusal fire_claimed(BasicRuling<V>& ruling, BasicWorld<V>& world) const {
        const SceneCore* const scene = world.scene().core();
        const bool is_past_limit = scene && scene->clock().is_past_limit(launch_time(ruling.claim));
        if (is_past_limit && !options_.tolerances.clamps_rewind) return Refusal::history_too_short;
        const Status fired = fire(ruling, world);
        if (fired == Status::ok) return Refusal::none;
        return fired == Status::history_too_short ? Refusal::history_too_short : Refusal::no_room;
    }

    Status fire(BasicRuling<V>& ruling, BasicWorld<V>& world) const {
        const BasicShotClaim<V>& claim = ruling.claim;
        const Weapon& weapon = rules().protocol.weapons[claim.weapon];
        if (weapon.speed == instant) {
            const Result<std::size_t> count = scan(weapon, claim, world);
            ruling.events = {events_, *count};
            return count.status;
        }
        DEADEYE_TRY(require(weapon.pellets <= options_.max_events, Status::full));
        const auto handles =
            launch_pellets(world, weapon, claim.event,
                           {.role = NetworkRole::original, .time = launch_time(claim), .overrides = claim.overrides});
        // The world's own list would not outlast a change that the callback makes.
        copy_to(*handles, handles_);
        ruling.projectiles = {handles_, handles->size()};
        return handles.status;
    }

    /// Judges every pellet of a hitscan, and gives the number of their events.
    Result<std::size_t> scan(const Weapon& weapon, const BasicShotClaim<V>& claim, const BasicWorld<V>& world) const {
        FixedVector<LayerTime, max_groups> layer_times;
        for (std::size_t i = 0; i < rules().groups.size(); ++i)
            layer_times.push({rules().groups[i].layers, claim.shown_times[i + 1]});
        const std::span seen_hits = std::span(claim.hits).first(claim.hit_count);

        const bool is_2d = is_flat(world.scene());
        std::size_t count = 0;
        const auto hitscan = [&](const BasicProjectile<V>& pellet) {
            return world.hitscan_as_seen(pellet, rules().range, {layer_times.begin(), layer_times.end()},
                                         {events_ + count, options_.max_events - count});
        };
        for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
            Result<BasicProjectile<V>> pellet = pellet_in(is_2d, weapon, claim.event, i);
            DEADEYE_TRY(pellet.status);
            pellet->time = claim.shown_times[0];
            const SeenHit* const seen = first_where(seen_hits, [i](const SeenHit& hit) { return hit.pellet == i; });
            const Written<BasicEvent<V>> events = judge_as_seen(is_2d, *pellet, seen, options_.tolerances.hit, hitscan);
            DEADEYE_TRY(events.status);
            count += events.size();
        }
        return {Status::ok, count};
    }

    /// A shooter hears of a hitscan's hits before the verdict, which settles them. Others hear of the shot first.
    void announce(const BasicRuling<V>& ruling, const SentShot& shot, FiredBy fired_by) const {
        const EntityId shooter = ruling.shooter;
        if (ruling.refusal == Refusal::none) {
            const Notice notice{.kind = Notice::Kind::shot, .shot = shot, .time = launch_time(ruling.claim)};
            tell_everyone(shooter, notice, fired_by == FiredBy::client ? shooter : no_entity);
        }
        for (const BasicEvent<V>& event : ruling.events) {
            if (event.kind == EventKind::hit) tell_of_hit(event);
        }
        const Label label{.owner = shooter, .shot = ruling.claim.event.shot, .slot = ruling.claim.event.slot};
        if (fired_by == FiredBy::client)
            tell_shooter(shooter, {.kind = Notice::Kind::verdict, .label = label, .refusal = ruling.refusal});
        if (options_.on_ruling) options_.on_ruling(ruling);
    }

    void tell_of_hit(const BasicEvent<V>& event) const {
        const Notice notice = Notice::of(Notice::Kind::hit, event);
        if (options_.shares_hits)
            tell_everyone(event.label.owner, notice, no_entity);
        else
            tell_shooter(event.label.owner, notice);
    }

    /// Tells everyone of a projectile's course after a bounce or a rest, unless the `later` events of the tick have
    /// another. So one that rattles costs one notice a tick.
    void tell_of_course(ProjectileHandle handle, std::span<const BasicEvent<V>> later, const WorldCore& world) const {
        ProjectileState state = state_of(handle, world);
        for (const BasicEvent<V>& event : later) {
            if (event.projectile != handle) continue;
            if (is_bounce_or_rest(event)) return;
            // A copy takes its course in flight, so it must be heading into what it is to stick to.
            if (event.kind == EventKind::stick) state.body.velocity = widen(event.velocity);
        }
        tell_of_change(Notice::Kind::move, state.label, state, world);
    }

    /// Tells everyone how a live projectile now is. They know it by `label`.
    void tell_of_change(Notice::Kind kind, const Label& label, const ProjectileState& state,
                        const WorldCore& world) const {
        // A copy has to land again before it rests, which would end it if the last bounce had been spent.
        const bool owes_bounce = state.header.phase == ProjectilePhase::resting &&
                                 !has_bounces_left(world.types[state.header.type].type, state.contacts);
        const Notice notice{
            .kind = kind,
            .label = label,
            .time = state.body_time(world.now()),
            .new_owner = state.label.owner,
            .new_shot = state.label.shot,
            .expiry_time = state.expiry,
            .mask = state.contacts.mask,
            .bounce_count = static_cast<std::uint16_t>(state.contacts.bounce_count - (owes_bounce ? 1 : 0)),
            .body = state.body};
        tell_everyone(label.owner, notice, no_entity);
    }

    void tell_shooter(EntityId shooter, const Notice& notice) const {
        NoticeBytes bytes{};
        if (options_.send && shooters.find(shooter))
            options_.send({.to = shooter, .about = shooter, .bytes = encode_notice(rules().protocol, notice, bytes)});
    }

    void tell_everyone(EntityId about, const Notice& notice, EntityId except) const {
        if (!options_.send) return;
        NoticeBytes room{};
        const Bytes bytes = encode_notice(rules().protocol, notice, room);
        for (const Shooter& shooter : shooters.all()) {
            if (shooter.is_live && shooter.id != except)
                options_.send({.to = shooter.id, .about = about, .bytes = bytes});
        }
    }

    BasicRefereeOptions<V> options_;
    std::uint32_t next_captured_shot_ = std::numeric_limits<std::uint32_t>::max();
    BasicEvent<V>* events_ = nullptr;      ///< Of the ruling under way.
    ProjectileHandle* handles_ = nullptr;  ///< Likewise.
};

}  // namespace deadeye::detail
