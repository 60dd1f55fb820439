// A weapon is a state machine that is run from event to event, and not from tick to tick. Each shot and reload has its
// own exact time, so the rate of fire does not depend on the tick rate. Shots fall on a "beat": a start time plus a
// whole number of intervals, which unlike a running sum does not drift.

#include "math/roots.hpp"
#include "math/traps.hpp"
#include "motion/body.hpp"
#include "spread/spread_job.hpp"
#include "weapon/rules.hpp"

namespace deadeye {
namespace detail {
namespace {

// Rounding in a clock time, as a share of it: 8 to 16 ulp. It covers the few sums that give a tick's ends and a beat.
constexpr double clock_rounding = 0x1p-49;

Status check_muzzle(const Muzzle& muzzle, bool flat) {
    DEADEYE_TRY(check(Body{muzzle.position, muzzle.velocity}));
    return require(careful_axes(muzzle.facing, flat).forward != Vec3{}, Status::bad_direction);
}

Status check_tick(const WeaponTick& tick, bool flat) {
    DEADEYE_TRY(require(abs(tick.start) < latest_weapon_time && within(tick.end, tick.start, latest_weapon_time),
                        Status::bad_time));
    DEADEYE_TRY(require(is_non_negative(tick.stance), Status::bad_option));
    DEADEYE_TRY(check_muzzle(tick.muzzle, flat));
    DEADEYE_TRY(tick.muzzle_at_end ? check_muzzle(*tick.muzzle_at_end, flat) : Status::ok);
    double earliest = -DBL_MAX;
    for (const WeaponInput& input : tick.inputs) {
        DEADEYE_TRY(require(within(input.time, earliest, tick.end), Status::bad_time));
        earliest = input.time;
        DEADEYE_TRY(require(is_up_to(input.kind, WeaponInputKind::cancel_reload), Status::bad_option));
    }
    return Status::ok;
}

/// Plays a tick on a copy of the state, from one moment of interest to the next.
class Mechanism {
public:
    Mechanism(const Weapon& weapon, const WeaponState& state, const WeaponTick& tick, bool flat,
              FunctionRef<bool(const WeaponEvent&)> sink)
        : weapon_(weapon),
          state_(state),
          tick_(tick),
          flat_(flat),
          sink_(sink),
          now_(max(tick.start, tick.end - weapon.max_catch_up)),
          rounding_(clock_rounding * max(abs(tick.start), abs(tick.end))) {}

    /// The state at the tick's end, or `full` if the sink refused an event.
    Result<WeaponState> play() {
        follow_change_of_interval();
        for (const WeaponInput& input : tick_.inputs) {
            run_until(input.time);
            now_ = max(now_, input.time);
            take(input.kind);
        }
        run_until(tick_.end);
        return {require(has_room_, Status::full), state_};
    }

private:
    /// When the rate of fire next allows a shot.
    [[nodiscard]] double beat_time() const { return state_.beat_start + state_.beats * weapon_.interval; }
    [[nodiscard]] double ready_time() const {
        return state_.reloading ? max(beat_time(), state_.reloaded_at) : beat_time();
    }
    /// The rounds that shots draw on.
    std::uint32_t& ammunition() { return weapon_.magazine > 0 ? state_.loaded : state_.reserve; }

    /// The beat gives the time of the last shot, unless the interval has changed. Then it starts again from that shot.
    void follow_change_of_interval() {
        if (state_.beats == 0 || !is_finite(state_.last_shot_time)) return;
        const double last_beat = state_.beat_start + (state_.beats - 1) * weapon_.interval;
        const double rounding = 2 * rounding_ + 4 * clock_rounding * abs(state_.beat_start);
        if (abs(last_beat - state_.last_shot_time) <= rounding) return;
        state_.beat_start = state_.last_shot_time;
        state_.beats = 1;
    }

    void take(WeaponInputKind input) {
        switch (input) {
            case WeaponInputKind::press:
                state_.press_pending = state_.press_pending || !state_.held;
                state_.held = true;
                // However short a click is, it fires.
                if (ready_time() <= now_ + rounding_) step(infinity);
                break;
            case WeaponInputKind::release:
                state_.press_pending = false;
                state_.held = false;
                break;
            case WeaponInputKind::reload: start_reload(); break;
            case WeaponInputKind::cancel_reload: cancel_reload(); break;
        }
    }

    void run_until(double time) {
        // A moment that only rounding separates from the boundary belongs after it.
        while (has_room_) {
            const bool has_acted = step(time - rounding_);
            if (!has_acted) return;
        }
    }

    /// Does the next thing that is due before `limit`, if there is one.
    bool step(double limit) {
        if (state_.reloading) {
            if (!(max(state_.reloaded_at, now_) < limit)) return false;
            finish_reload();
        }
        const bool has_ammunition = ammunition() >= weapon_.ammo_per_shot;
        const bool wants_to_fire = state_.press_pending || state_.burst_left > 0 ||
                                   (state_.held && weapon_.mode == FireMode::automatic && has_ammunition);
        if (!wants_to_fire || !(max(beat_time(), now_) < limit)) return false;
        // A weapon that has stood idle starts a new beat.
        if (now_ > beat_time() + rounding_) {
            state_.beat_start = now_;
            state_.beats = 0;
        }
        now_ = max(now_, beat_time());
        if (has_ammunition) {
            shoot();
            return true;
        }
        const bool has_started_reload = weapon_.auto_reload && start_reload();
        if (!has_started_reload) dry_fire();
        return true;
    }

    void shoot() {
        assert(!state_.reloading && ammunition() >= weapon_.ammo_per_shot);
        if (starts_string(weapon_, state_, now_)) state_.string_length = 0;
        WeaponEvent event = event_now(WeaponEventKind::shot);
        event.half_angle = half_angle_of(weapon_, state_, now_, norm(event.muzzle.velocity), tick_.stance);
        event.muzzle.facing = kicked(event.muzzle.facing);
        has_room_ = sink_(event);

        state_.bloom = min(bloom_at(weapon_, state_, now_) + weapon_.bloom_per_shot, min(weapon_.max_bloom, pi));
        state_.last_shot_time = now_;
        ++state_.next_shot;
        ++state_.string_length;
        ++state_.beats;
        if (weapon_.magazine > 0 || state_.reserve != unlimited) ammunition() -= weapon_.ammo_per_shot;
        if (state_.burst_left == 0) {
            state_.press_pending = false;
            state_.burst_left = weapon_.mode == FireMode::burst ? weapon_.burst_count : 1;
        }
        const bool is_empty = ammunition() < weapon_.ammo_per_shot;
        assert(state_.burst_left > 0);
        --state_.burst_left;
        if (state_.burst_left == 0 || is_empty) {
            state_.burst_left = 0;
            if (weapon_.mode == FireMode::burst) pause_after_burst();
        }
        if (!is_empty) return;
        const bool has_started_reload = weapon_.auto_reload && start_reload();
        // A held trigger clicks once when the last round is gone.
        if (!has_started_reload) state_.press_pending |= state_.held && weapon_.mode == FireMode::automatic;
    }

    void pause_after_burst() {
        state_.beat_start = beat_time() + weapon_.burst_pause;
        state_.beats = 0;
    }

    void dry_fire() {
        state_.press_pending = false;
        state_.burst_left = 0;
        has_room_ = sink_(event_now(WeaponEventKind::dry_fire));
    }

    /// Returns false if there is nothing to reload, or nothing to reload with.
    bool start_reload() {
        if (state_.reloading || state_.loaded >= weapon_.magazine || state_.reserve == 0) return false;
        state_.reloading = true;
        state_.reloaded_at = now_ + weapon_.reload_time;
        state_.burst_left = 0;
        has_room_ = sink_(event_now(WeaponEventKind::reload_started));
        return true;
    }

    void cancel_reload() {
        if (!state_.reloading) return;
        if (state_.reloaded_at <= now_ + rounding_) return finish_reload();
        state_.reloading = false;
        // A reload that cut a burst short must not become a way round the pause after it.
        if (weapon_.mode == FireMode::burst && state_.beats > 0) pause_after_burst();
        has_room_ = sink_(event_now(WeaponEventKind::reload_cancelled));
    }

    void finish_reload() {
        assert(state_.reloading);
        now_ = max(now_, state_.reloaded_at);
        // The game may have put more in the magazine than it holds.
        const std::uint32_t room = weapon_.magazine - std::min(state_.loaded, weapon_.magazine);
        const std::uint32_t moved = std::min(room, state_.reserve);
        state_.loaded += moved;
        if (state_.reserve != unlimited) state_.reserve -= moved;
        state_.reloading = false;
        has_room_ = sink_(event_now(WeaponEventKind::reloaded));
    }

    /// An event at the present moment, with the muzzle where it is by then.
    [[nodiscard]] WeaponEvent event_now(WeaponEventKind kind) const {
        Muzzle muzzle = tick_.muzzle;
        const double elapsed = now_ - tick_.start;
        if (tick_.muzzle_at_end && elapsed > 0) {
            const Muzzle& end = *tick_.muzzle_at_end;
            const double share = elapsed / (tick_.end - tick_.start);
            const auto between = [&](const Vec3& a, const Vec3& b) { return a + (b - a) * share; };
            const Vec3 from = unit_or(muzzle.facing.forward, {});
            const Vec3 to = unit_or(end.facing.forward, {});
            muzzle = {between(muzzle.position, end.position),
                      between(muzzle.velocity, end.velocity),
                      {turn_unit_towards(from, to, angle_between(from, to) * share),
                       between(muzzle.facing.up, end.facing.up), between(muzzle.facing.right, end.facing.right)}};
        } else {
            muzzle.position += muzzle.velocity * elapsed;
        }
        return {.kind = kind,
                .time = now_,
                .muzzle = muzzle,
                .shot = state_.next_shot,
                .owner = tick_.owner,
                .slot = tick_.slot,
                .user = tick_.user};
    }

    /// The facing, turned by the recoil pattern and the emitter's turn.
    [[nodiscard]] Facing kicked(const Facing& facing) const {
        const Vec2 kick = weapon_.recoil.empty()
                              ? Vec2{}
                              : weapon_.recoil[std::min<std::size_t>(state_.string_length, weapon_.recoil.size() - 1)];
        const double yaw_angle = kick.x + weapon_.turn + state_.next_shot * weapon_.turn_per_shot;
        // A spiral's angle grows without limit, and whole turns can be taken off it exactly.
        const SinCos<double> yaw = sincos_turns(yaw_angle / (2 * pi));
        const SinCos<double> pitch = sincos(flat_ ? 0 : kick.y);
        const auto [right, up, forward] = careful_axes(facing, flat_);
        const Vec3 turned = forward * yaw.cos + right * yaw.sin;
        return {.forward = turned * pitch.cos + up * pitch.sin,
                .up = up * pitch.cos - turned * pitch.sin,
                .right = right * yaw.cos - forward * yaw.sin};
    }

    const Weapon& weapon_;
    WeaponState state_;
    const WeaponTick& tick_;
    bool flat_;
    bool has_room_ = true;  ///< Whether the sink took the last event.
    FunctionRef<bool(const WeaponEvent&)> sink_;
    double now_;       ///< Seconds, on the tick's clock. It never goes back.
    double rounding_;  ///< Seconds. Two times this close are the same moment.
};

}  // namespace

Status operate_in_general(const Weapon& weapon, WeaponState& state, const WeaponTick& tick, bool flat,
                          FunctionRef<bool(const WeaponEvent&)> sink) {
    DEADEYE_MASK_TRAPS(operate_in_general(weapon, state, tick, flat, sink));
    DEADEYE_TRY(check(weapon));
    DEADEYE_TRY(check_tick(tick, flat));
    DEADEYE_TRY(check(state));

    const Result<WeaponState> played = Mechanism(weapon, state, tick, flat, sink).play();
    if (played) state = *played;
    return played.status;
}

}  // namespace detail

using namespace detail;

template <class V>
Written<BasicWeaponEvent<V>> operate(const Weapon& weapon, WeaponState& state, const BasicWeaponTick<V>& given,
                                     std::type_identity_t<std::span<BasicWeaponEvent<V>>> events) {
    DEADEYE_MASK_TRAPS(operate(weapon, state, given, events));
    WeaponTick tick{.start = given.start,
                    .end = given.end,
                    .muzzle = widen(given.muzzle),
                    .inputs = given.inputs,
                    .stance = given.stance,
                    .owner = given.owner,
                    .slot = given.slot,
                    .user = given.user};
    if (given.muzzle_at_end) tick.muzzle_at_end = widen(*given.muzzle_at_end);
    std::size_t count = 0;
    const auto keep = [&](const WeaponEvent& e) {
        if (count == events.size()) return false;
        events[count] = convert_event<V>(e);
        ++count;
        return true;
    };
    const Status status = operate_in_general(weapon, state, tick, V::dimensions == 2, keep);
    return status == Status::ok ? written(events, count)
                                : Written<BasicWeaponEvent<V>>{status, {}, count_to_report(status, count)};
}

template Written<WeaponEvent> operate(const Weapon&, WeaponState&, const WeaponTick&, std::span<WeaponEvent>);
template Written<WeaponEvent2> operate(const Weapon&, WeaponState&, const WeaponTick2&, std::span<WeaponEvent2>);

}  // namespace deadeye
