#pragma once

// Client-side prediction of shots. A shot is fired at once, from its claim as the server will decode it, so both sides
// fly the same pellets. The shot and each of its hits then wait in a list until a notice settles them, or they time
// out.

#include "deadeye/reconciler.hpp"
#include "net/notices.hpp"
#include "net/predictions.hpp"
#include "net/removals.hpp"

namespace deadeye::detail {

template <Vector V>
class ReconcilerCore {
public:
    using Update = BasicShotUpdate<V>;
    using Claim = BasicShotClaim<V>;

    explicit ReconcilerCore(const BasicReconcilerOptions<V>& options)
        : options_(options), shots_(options.max_shots), hits_(options.max_hits) {}

    void allocate(Arena& arena) {
        shots_.allocate(arena);
        hits_.allocate(arena);
    }

    Status adopt(BasicWorld<V>& world) const {
        const ProjectileArrays live = world.projectiles();
        for (std::size_t i = 0; i < live.handle.size(); ++i) {
            const NetworkRoles& roles = core_of_world(world).projectiles.roles;
            if (roles.of(live.handle[i]) != NetworkRole::local) roles.set(live.handle[i], NetworkRole::copy);
            DEADEYE_TRY(world.change(live.handle[i], {.mask = mask_for(live.label[i].owner)}));
        }
        return Status::ok;
    }

    Written<BasicEvent<V>> fire(Claim claim, const BasicTracker<V>& tracker, BasicWorld<V>& world,
                                std::span<BasicEvent<V>> room) {
        DEADEYE_TRY(require(claim.event.owner == options_.shooter, Status::unknown_id));
        DEADEYE_TRY(require(!shots_.is_full(), Status::full));
        for (std::uint32_t group = 0; group <= rules().groups.size(); ++group) {
            const Result<ClockEstimate> clock = tracker.clock_of(group);
            DEADEYE_TRY(clock.status);
            claim.shown_times[group] = clock->shown_time;
        }
        Result<Claim> agreed = with_clear_muzzle(claim, world.scene());
        DEADEYE_TRY(agreed.status);
        agreed->event.user = claim.event.user;

        const Weapon& weapon = rules().protocol.weapons[claim.weapon];
        const bool is_instant = weapon.speed == instant;
        const Departure departure{.role = NetworkRole::copy, .time = claim.event.time, .overrides = claim.overrides};
        Written<BasicEvent<V>> events;
        if (is_instant)
            events = scan(weapon, agreed->event, world, room, claim);
        else
            events.status = launch_pellets(world, weapon, agreed->event, departure).status;
        if (!events) return events;

        PendingShot shot{.label = {.owner = options_.shooter, .shot = claim.event.shot, .slot = claim.event.slot},
                         .time = world.time(),
                         .is_instant = is_instant};
        shot.claim_size =
            static_cast<std::uint16_t>(encode_claim_in(is_flat(world.scene()), rules(), claim, shot.claim).size());
        shots_.add(shot);
        for (const BasicEvent<V>& event : events) predict(event, world.time());
        return events;
    }

    void report(std::span<const BasicEvent<V>> events, BasicWorld<V>& world) {
        for (const BasicEvent<V>& event : events) predict(event, world.time());
        const double too_old = world.time() - options_.timeout;
        Removals removals(world);
        // The label is copied, since settling a shot moves the others over it.
        while (!shots_.all().empty() && shots_.all()[0].time < too_old)
            take_verdict(Label(shots_.all()[0].label), Refusal::unanswered, removals);
        withdraw_hits(Refusal::unanswered, [&](const PendingHit& hit) { return hit.time < too_old; });
    }

    [[nodiscard]] Written<std::uint8_t> write(std::span<std::uint8_t> bytes) const {
        const std::span<const PendingShot> shots = shots_.all();
        std::size_t first = shots.size();
        std::size_t size = 0;
        while (first > 0 && size + shots[first - 1].claim_size <= bytes.size()) {
            --first;
            size += shots[first].claim_size;
        }
        if (size == 0 && !shots.empty()) return written(bytes, shots.back().claim_size);
        auto next = bytes.begin();
        for (const PendingShot& shot : shots.subspan(first))
            next = std::copy_n(shot.claim.begin(), shot.claim_size, next);
        return written(bytes, size);
    }

    Status read(Bytes packet, BasicWorld<V>& world) {
        const auto decode = [&](Bytes message) { return decode_notice(rules().protocol, message); };
        DEADEYE_TRY(
            for_each_message(packet, MessageKind::notice, [&](Bytes message) { return decode(message).status; }));
        Removals removals(world);
        return for_each_message(packet, MessageKind::notice, [&](Bytes message) {
            Notice notice = *decode(message);
            notice.point = on_plane(is_flat(world.scene()), notice.point);
            notice.normal = on_plane(is_flat(world.scene()), notice.normal);
            switch (notice.kind) {
                case Notice::Kind::verdict: take_verdict(notice.label, notice.refusal, removals); break;
                case Notice::Kind::hit: take_hit(notice, world.time()); break;
                case Notice::Kind::shot: take_remote_shot(notice, world, removals); break;
                case Notice::Kind::end: take_end(ShotUpdateKind::projectile_ended, notice, removals); break;
                case Notice::Kind::removal: take_end(ShotUpdateKind::projectile_removed, notice, removals); break;
                case Notice::Kind::change:
                case Notice::Kind::move: take_change(notice, world, removals); break;
            }
            return Status::ok;
        });
    }

private:
    [[nodiscard]] const ShotRules& rules() const { return options_.rules; }
    void tell(Update update) const {
        // Only some updates could know it, so none has it.
        update.label.user = 0;
        if (options_.on_update) options_.on_update(update);
    }

    /// Draws the muzzle back by halves until the server would find it clear, and gives the claim as it would arrive.
    Result<Claim> with_clear_muzzle(Claim& claim, const BasicScene<V>& scene) const {
        // A sixteenth of the way from the eye is as good as at it, which is the last try.
        constexpr int most_halvings = 4;
        std::array<std::uint8_t, max_claim_bytes> bytes{};
        V& muzzle = claim.event.muzzle.position;
        for (int halvings = 0;; ++halvings) {
            DEADEYE_TRY(encode_claim_in(is_flat(scene), rules(), claim, bytes).status);
            const Result<Claim> agreed = decode_claim_in<V>(is_flat(scene), rules(), bytes);
            const Status sight = scene.line_of_sight(agreed->eye, agreed->event.muzzle.position, {}, rules().wall_mask);
            if (sight != Status::blocked || halvings > most_halvings) return agreed;
            muzzle = claim.eye + (muzzle - claim.eye) * (halvings < most_halvings ? 0.5 : 0);
        }
    }

    /// Judges each pellet against the world as it is shown, and notes what it met in the claim.
    Written<BasicEvent<V>> scan(const Weapon& weapon, const BasicWeaponEvent<V>& shot, const BasicWorld<V>& world,
                                std::span<BasicEvent<V>> room, Claim& claim) const {
        std::size_t count = 0;
        for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
            Result<BasicProjectile<V>> pellet = pellet_in(is_flat(world.scene()), weapon, shot, i);
            DEADEYE_TRY(pellet.status);
            pellet->time.reset();
            const Written<BasicEvent<V>> events =
                world.hitscan(*pellet, rules().range, room.subspan(std::min(count, room.size())));
            if (events.status != Status::full) DEADEYE_TRY(events.status);
            count += events ? events.size() : events.needed;
            const BasicEvent<V>* const hit = first_hit<V>(events.items);
            if (hit && claim.hit_count < max_seen_hits) {
                claim.hits[claim.hit_count] = {.pellet = hit->label.pellet, .id = hit->id, .part = hit->part};
                ++claim.hit_count;
            }
        }
        return written(room, count);
    }

    void predict(const BasicEvent<V>& event, double now) {
        if (event.kind != EventKind::hit || event.label.owner != options_.shooter) return;
        const bool is_known = hits_.settle([&](const PendingHit& hit) {
            return hit.is_added && is_same_pellet(hit.label, event.label) && hit.id == event.id;
        });
        if (is_known || hits_.is_full()) return;
        const PendingHit hit{.label = event.label,
                             .time = now,
                             .id = event.id,
                             .part = event.part,
                             .material = event.material,
                             .point = widen(event.point),
                             .normal = widen(event.normal),
                             .hit_time = event.time};
        hits_.add(hit);
        tell(update_of(ShotUpdateKind::hit_predicted, hit));
    }

    static Update update_of(ShotUpdateKind kind, const PendingHit& hit) {
        return {.kind = kind,
                .label = hit.label,
                .id = hit.id,
                .part = hit.part,
                .predicted_part = hit.part,
                .point = vec_cast<V>(hit.point),
                .normal = vec_cast<V>(hit.normal),
                .time = hit.hit_time,
                .material = hit.material};
    }

    static Update update_of(ShotUpdateKind kind, const Notice& notice) {
        return {.kind = kind,
                .label = notice.label,
                .id = notice.id,
                .part = notice.part,
                .point = vec_cast<V>(notice.point),
                .normal = vec_cast<V>(notice.normal),
                .ending = notice.ending,
                .time = notice.time,
                .material = notice.material};
    }

    template <class IsWrong>
    void withdraw_hits(Refusal refusal, const IsWrong& is_wrong) {
        hits_.settle([&](const PendingHit& hit) {
            if (!is_wrong(hit)) return false;
            Update update = update_of(ShotUpdateKind::hit_withdrawn, hit);
            update.refusal = refusal;
            if (!hit.is_added) tell(update);
            return true;
        });
    }

    void take_verdict(const Label& label, Refusal refusal, Removals<V>& removals) {
        bool is_instant = false;
        const bool was_waiting = shots_.settle([&](const PendingShot& shot) {
            const bool is_it = is_same_shot(shot.label, label);
            if (is_it) is_instant = shot.is_instant;
            return is_it;
        });
        if (!was_waiting) return;
        const bool counts = refusal == Refusal::none;
        if (is_instant || !counts)
            withdraw_hits(refusal, [&](const PendingHit& hit) { return is_same_shot(hit.label, label); });
        if (!is_instant && !counts) removals.add_shot(label);
        tell({.kind = counts ? ShotUpdateKind::shot_confirmed : ShotUpdateKind::shot_withdrawn,
              .label = label,
              .refusal = refusal});
    }

    void take_hit(const Notice& notice, double now) {
        if (notice.label.owner != options_.shooter) return tell(update_of(ShotUpdateKind::remote_hit, notice));
        Update update = update_of(ShotUpdateKind::hit_added, notice);
        const bool was_predicted = hits_.settle([&](const PendingHit& hit) {
            const bool is_answered = update.kind != ShotUpdateKind::hit_added;
            if (is_answered || hit.is_added || !is_same_pellet(hit.label, notice.label) || hit.id != notice.id)
                return false;
            update.kind = hit.part == notice.part ? ShotUpdateKind::hit_confirmed : ShotUpdateKind::hit_corrected;
            update.predicted_part = hit.part;
            return true;
        });
        if (!was_predicted && !hits_.is_full())
            hits_.add({.label = notice.label, .time = now, .id = notice.id, .is_added = true});
        tell(update);
    }

    // A world that has no room for the projectiles still hears of the shot.
    void take_remote_shot(const Notice& notice, BasicWorld<V>& world, Removals<V>& removals) const {
        const BasicShotMessage<V> message =
            *decode_shot_in<V>(is_flat(world.scene()), rules().protocol, notice.shot.bytes);
        const BasicWeaponEvent<V>& shot = message.event;
        const Weapon& weapon = rules().protocol.weapons[message.weapon];
        const Label label{.owner = shot.owner, .shot = shot.shot, .type = weapon.projectile_type, .slot = shot.slot};
        if (weapon.speed != instant) {
            removals.settle_shot(label);
            launch_pellets(world, weapon, shot,
                           {.role = NetworkRole::copy,
                            .time = notice.time,
                            .overrides = notice.shot.overrides,
                            .mask = mask_for(shot.owner)});
        }
        tell({.kind = ShotUpdateKind::remote_shot, .label = label, .shot = message, .time = shot.time});
    }

    /// The layers that this owner's projectiles meet here, if those are not their own.
    [[nodiscard]] std::optional<std::uint32_t> mask_for(EntityId owner) const {
        return owner == options_.shooter ? std::nullopt : options_.remote_mask;
    }

    void take_end(ShotUpdateKind kind, const Notice& notice, Removals<V>& removals) {
        removals.add_pellet(notice.label);
        withdraw_hits_of(notice.label);
        tell(update_of(kind, notice));
    }

    /// Notices come in order, so a pellet's hits that have no answer by its end or its change did not happen.
    void withdraw_hits_of(const Label& pellet) {
        if (pellet.owner != options_.shooter) return;
        withdraw_hits(Refusal::none, [&](const PendingHit& hit) { return is_same_pellet(hit.label, pellet); });
    }

    void take_change(const Notice& notice, BasicWorld<V>& world, Removals<V>& removals) {
        Update update = update_of(ShotUpdateKind::projectile_changed, notice);
        update.new_label = notice.label;
        update.new_label.owner = notice.new_owner;
        update.new_label.shot = notice.new_shot;
        removals.settle_shot(notice.label);
        removals.settle_shot(update.new_label);

        const bool is_2d = is_flat(world.scene());
        const bool has_moved = notice.kind == Notice::Kind::move;
        const BasicBody<V> body{vec_cast<V>(on_plane(is_2d, notice.body.position)),
                                vec_cast<V>(on_plane(is_2d, notice.body.velocity))};
        const std::uint32_t mask = mask_for(notice.new_owner).value_or(notice.mask);
        ProjectileHandle handle = *world.find(notice.label);
        const bool takes_body = has_moved || !handle;
        if (handle && has_moved && world.update_as_of(handle, body, notice.time) != Status::ok) {
            // It cannot follow, as when the news is over a minute old, and must not stay on a course that is wrong.
            world.remove(handle);
            handle = {};
        } else if (handle) {
            const double lifetime = max(notice.expiry_time - world.info(handle)->launch_time, 0.0);
            world.change(handle,
                         {.lifetime = lifetime, .mask = mask, .owner = notice.new_owner, .shot = notice.new_shot});
        } else {
            // It had ended only here. A new one takes its place, and catches up in the next tick.
            handle = *world.spawn({.position = body.position,
                                   .velocity = body.velocity,
                                   .time = notice.time,
                                   .label = update.new_label,
                                   .lifetime = max(notice.expiry_time - notice.time, 0.0),
                                   .mask = mask});
        }
        if (handle) {
            const WorldCore& core = core_of_world(world);
            core.projectiles.roles.set(handle, NetworkRole::copy);
            // The bounces that it made here on its old course do not count, and those that it missed do.
            if (takes_body) core.projectiles.contacts[*core.index_of(handle)].bounce_count = notice.bounce_count;
        }
        update.projectile = handle;
        if (has_moved || !is_same_pellet(update.new_label, notice.label)) withdraw_hits_of(notice.label);
        tell(update);
    }

    BasicReconcilerOptions<V> options_;
    Pending<PendingShot> shots_;
    Pending<PendingHit> hits_;
};

}  // namespace deadeye::detail
