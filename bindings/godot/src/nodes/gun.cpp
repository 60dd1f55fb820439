#include "nodes/gun.hpp"

#include "level/play_state.hpp"
#include "nodes/local_shot.hpp"

namespace deadeye::godot {
namespace {

const Name& signal_of(WeaponEventKind kind) {
    switch (kind) {
        case WeaponEventKind::dry_fire: return "dry_fired"_name;
        case WeaponEventKind::reload_started: return "reload_started"_name;
        case WeaponEventKind::reloaded: return "reloaded"_name;
        default: return "reload_cancelled"_name;
    }
}

}  // namespace

template <Vector V>
Origin GunNode<V>::origin_of(const Object& node) {
    const GunNode* const gun = node.native<GunNode>();
    return gun != nullptr ? Origin{.gun = node, .shooter = gun->shooter()} : Origin{.shooter = node};
}

template <Vector V>
Object GunNode<V>::shooter() const {
    if (shooter_) return shooter_;
    WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    return world != nullptr ? world->stage().level.holder_of(self()) : Object();
}

template <Vector V>
const Armament<V>* GunNode<V>::agreed_armament() const {
    const WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    return world != nullptr && world->session() != nullptr ? world->session()->armament_of(*this) : nullptr;
}

template <Vector V>
Weapon GunNode<V>::weapon_in_force() const {
    const Armament<V>* const agreed = agreed_armament();
    return agreed != nullptr ? agreed->weapon : weapon_->weapon();
}

template <Vector V>
std::optional<Ballistics<V>> GunNode<V>::ballistics(Stage<V>* stage) const {
    if (const std::vector<std::string> problems = configuration_warnings(); !problems.empty()) {
        if (!is_in_editor()) warn_once(self(), problems.front());
        return std::nullopt;
    }
    const Frame<V> frame = global_frame<V>(self());
    if (!split(frame)) {
        warn_once(self(), "it cannot fire, because its scale is 0 or its transform is not finite.");
        return std::nullopt;
    }
    const Ref<ProjectileResource<V>> type = weapon_->projectile();
    Ballistics<V> found{
        .weapon = weapon_->weapon(), .range = weapon_->range(), .muzzle = {frame.origin, {}, facing_of(frame)}};
    const Armament<V>* const agreed = agreed_armament();
    if (agreed != nullptr) {
        found.weapon = agreed->weapon;
        found.type = agreed->type;
        found.range = agreed->range;
    } else if (stage != nullptr) {
        const std::optional<std::uint16_t> index = stage->catalog.type_index(type);
        if (!index) return std::nullopt;
        found.weapon.projectile_type = *index;
        found.type = stage->catalog.type_of(type);
    } else if (type) {
        found.type = type->type(atmosphere_at<V>(self()).gravity, ticks_per_second());
    }
    if (const Object holder = stage != nullptr ? shooter() : Object()) {
        found.owner = stage->level.id_of(holder);
        if (const TrackedBody<V>* const body = stage->level.body_for(holder)) found.muzzle.velocity = body->velocity();
    }
    apply_overrides(found, agreed != nullptr ? agreed->rules : weapon_->rules(found.type.lifetime));
    return found;
}

/// They are kept within the weapon's rules offline too, so that a game plays the same once it is networked.
template <Vector V>
void GunNode<V>::apply_overrides(Ballistics<V>& found, const WeaponRules& rules) const {
    if (found.weapon.speed == instant) return;
    if (launch_speed_ > 0) {
        if (rules.min_speed == found.weapon.speed && !is_in_editor())
            warn_once(self(), "its launch_speed does nothing, because its weapon has no min_speed below its speed.");
        found.weapon.speed = std::clamp(launch_speed_, rules.min_speed, found.weapon.speed);
        found.overrides.speed = found.weapon.speed;
    }
    if (launch_lifetime_ > 0 && std::isfinite(launch_lifetime_)) {
        if (rules.min_lifetime == rules.max_lifetime && !is_in_editor())
            warn_once(self(),
                      "its launch_lifetime does nothing, because its weapon has no min_lifetime below its projectile's "
                      "lifetime.");
        found.type.lifetime = std::clamp(launch_lifetime_, rules.min_lifetime, rules.max_lifetime);
        found.overrides.lifetime = found.type.lifetime;
    }
}

template <Vector V>
WeaponState& GunNode<V>::state() {
    if (!state_) {
        state_ = weapon_ ? initial_state(weapon_in_force()) : WeaponState{};
        state_->next_shot = first_shot_;
    }
    return *state_;
}

/// A state's times mean nothing on another world's clock, so only its ammunition and its count of shots go along.
template <Vector V>
void GunNode<V>::keep_time_with(const WorldNode<V>& world) {
    if (std::exchange(stage_number_, world.stage_number()) == world.stage_number()) return;
    run_until_ = -detail::infinity;
    has_dropped_reload_ = has_dropped_reload_ || is_reloading();
    if (state_)
        state_ = WeaponState{.loaded = state_->loaded, .reserve = state_->reserve, .next_shot = state_->next_shot};
}

template <Vector V>
double GunNode<V>::wait(WorldNode<V>& world) {
    if (!weapon_ || !play_state_at(self()).may_fire()) return detail::infinity;
    const double now = world.stage().world().time();
    keep_time_with(world);
    const Weapon weapon = weapon_in_force();
    const WeaponState& current = state();
    const bool has_reserve = current.reserve >= weapon.ammo_per_shot;
    const bool is_loaded = weapon.magazine > 0 ? current.loaded >= weapon.ammo_per_shot : has_reserve;
    if (!is_loaded && !current.reloading && !(weapon.auto_reload && has_reserve)) return detail::infinity;

    double ready_at = std::max(current.beat_start + current.beats * weapon.interval, now);
    if (current.reloading) ready_at = std::max(ready_at, current.reloaded_at);
    return ready_at - now;
}

template <Vector V>
void GunNode<V>::pull(const Object& homing_target) {
    is_pulled_ = true;
    turret_target_ = homing_target;
}

template <Vector V>
bool GunNode<V>::has_work() const {
    const bool is_busy = state_ && (state_->held || state_->reloading || state_->burst_left > 0);
    return is_held_ || is_pulled_ || reload_input_ || is_busy || has_dropped_reload_;
}

template <Vector V>
void GunNode<V>::forget_inputs() {
    is_pulled_ = false;
    reload_input_.reset();
}

template <Vector V>
std::vector<WeaponInput> GunNode<V>::take_inputs(double time, FireMode mode) {
    std::vector<WeaponInput> inputs;
    if (reload_input_) inputs.push_back({time, *reload_input_});
    // A pull is a new press, even if the last tick had one too.
    if (is_pulled_ && mode != FireMode::automatic) inputs.push_back({time, WeaponInputKind::release});
    const bool may_fire = play_state_at(self()).may_fire();
    if (!may_fire) state().burst_left = 0;
    inputs.push_back({time, may_fire && (is_held_ || is_pulled_) ? WeaponInputKind::press : WeaponInputKind::release});
    forget_inputs();
    return inputs;
}

/// Only the peer that works a gun knows whether its reload was over by the time of a refill, so the others wait to
/// hear.
template <Vector V>
void GunNode<V>::tell_of_dropped_reload(WorldNode<V>& world, Control control) {
    if (!std::exchange(has_dropped_reload_, false) || control == Control::remote) return;
    world.stage().reporter.announce(self(), signal_of(WeaponEventKind::reload_cancelled));
    if (control == Control::networked) world.session()->tell_of_reload(*this, WeaponEventKind::reload_cancelled);
}

template <Vector V>
void GunNode<V>::run(WorldNode<V>& world, double delta) {
    Stage<V>& stage = world.stage();
    Session<V>* const session = world.session();
    const Control control = session != nullptr ? session->control_of(*this) : Control::local;
    keep_time_with(world);
    tell_of_dropped_reload(world, control);
    if (!has_work()) return;
    if (control == Control::remote) {
        forget_inputs();
        // A reload that is only shown ends by the clock too, in case its end is never told.
        run_until_ = stage.world().time();
        if (is_reloading() && run_until_ >= state_->reloaded_at) state_->reloading = false;
        return;
    }
    const std::optional<Ballistics<V>> found = ballistics(&stage);
    if (!found || (control == Control::networked && !session->may_fire(*this))) {
        forget_inputs();
        return;
    }
    // The session applies the overrides itself, to the weapon that the peers have agreed on.
    Weapon weapon = control == Control::networked ? weapon_in_force() : found->weapon;
    weapon.max_catch_up = std::max(weapon.max_catch_up, 2 * delta);

    // A client's ticks are not all of one length, so this one may start where the last was thought to end.
    const double start = std::max(stage.world().time(), run_until_);
    run_until_ = std::max(start, stage.world().time() + delta);
    const std::vector<WeaponInput> inputs = take_inputs(start, weapon.mode);
    const BasicWeaponTick<V> tick{.start = start,
                                  .end = run_until_,
                                  .muzzle = found->muzzle,
                                  .inputs = inputs,
                                  .stance = stance_,
                                  .owner = found->owner,
                                  .user = self().id()};
    std::vector<BasicWeaponEvent<V>> room(4);
    const auto events = written_into(room, [&](auto written) { return operate<V>(weapon, state(), tick, written); });
    if (!events) warn_once(self(), std::string("it cannot fire: ") + deadeye::describe(events.status) + ".");

    for (const BasicWeaponEvent<V>& event : events) {
        if (event.kind != WeaponEventKind::shot) {
            stage.reporter.announce(self(), signal_of(event.kind));
            if (control == Control::networked && event.kind != WeaponEventKind::dry_fire)
                session->tell_of_reload(*this, event.kind);
        } else if (control == Control::networked) {
            session->fire(*this, event, found->overrides);
        } else {
            const Object target = homing_target_.id() != 0 || !turret_target_ ? Object(homing_target_) : turret_target_;
            fire_locally(world, *found, event,
                         {.origin = origin_of(self()), .eye = eye_, .homing_target = target, .rewind = rewind_});
        }
    }
}

template <Vector V>
void GunNode<V>::set_weapon(const Ref<WeaponResource>& weapon) {
    if (weapon == weapon_) return;
    weapon_ = weapon;
    take_supply(std::nullopt);
    on_weapon_change_ = {};
    if (weapon && is_in_editor())
        on_weapon_change_ = Connection(weapon, "changed"_name, [this](const Variant&) { this->update_warnings(); });
    this->update_warnings();
}

template <Vector V>
void GunNode<V>::set_trigger(bool is_held) {
    // A tap that is over before the next tick still counts.
    if (is_held && !is_held_) fire();
    is_held_ = is_held;
}

template <Vector V>
void GunNode<V>::fire() {
    is_pulled_ = true;
    check_for_world();
}

template <Vector V>
void GunNode<V>::check_for_world() {
    expect_world<V>(*this, [this] { forget_inputs(); });
}

template <Vector V>
void GunNode<V>::show_ammunition(const Ammunition& claimed, std::uint32_t most) {
    if (!weapon_) return;
    WeaponState& shown = state();
    shown.loaded = std::min({claimed.loaded, weapon_in_force().magazine, most});
    shown.reserve = most == unlimited ? unlimited : std::min(claimed.reserve, most - shown.loaded);
}

template <Vector V>
void GunNode<V>::show_reload(WorldNode<V>& world, WeaponEventKind step) {
    if (!weapon_ && step == WeaponEventKind::reload_started) return;
    Stage<V>& stage = *world.stage_if_any();
    keep_time_with(world);
    run_until_ = stage.world().time();
    state().reloading = step == WeaponEventKind::reload_started;
    if (is_reloading()) state().reloaded_at = run_until_ + weapon_in_force().reload_time;
    stage.reporter.announce(self(), signal_of(step));
}

template <Vector V>
void GunNode<V>::take_supply(std::optional<std::uint32_t> rounds) {
    if (!rounds) {
        has_dropped_reload_ = has_dropped_reload_ || is_reloading();
        if (state_) first_shot_ = state_->next_shot;
        state_.reset();
    } else if (std::uint32_t& reserve = state().reserve; reserve != unlimited) {
        reserve += std::min(*rounds, unlimited - 1 - reserve);
    }
}

template <Vector V>
void GunNode<V>::start_with(std::uint32_t rounds) {
    take_supply(std::nullopt);
    WeaponState& fresh = state();
    fresh.loaded = std::min(fresh.loaded, rounds);
    fresh.reserve = rounds - fresh.loaded;
}

template <Vector V>
double GunNode<V>::reload_progress() const {
    if (!is_reloading() || !weapon_) return 0;
    const double whole = weapon_in_force().reload_time;
    return whole > 0 ? std::clamp(1 - (state_->reloaded_at - run_until_) / whole, 0.0, 1.0) : 1;
}

template <Vector V>
void GunNode<V>::notify(Notification what) {
    Listed<GunNode, V>::notify(what);
    if (what == Notification::enter_tree && has_work())
        check_for_world();
    else if (what == Notification::exit_tree)
        forget_inputs();
}

template <Vector V>
std::vector<std::string> GunNode<V>::configuration_warnings() const {
    if (!weapon_) return {"It has no weapon. Give it a DeadeyeWeapon."};
    if (const std::optional<std::string> fault = weapon_->template fault<V>()) return {"Its weapon " + *fault + "."};
    return {};
}

template class GunNode<Vec2>;
template class GunNode<Vec3>;

}  // namespace deadeye::godot
