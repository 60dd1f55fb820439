#include "nodes/gun.hpp"

#include "generated/properties.hpp"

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
    if (state_)
        state_ = WeaponState{.loaded = state_->loaded, .reserve = state_->reserve, .next_shot = state_->next_shot};
}

template <Vector V>
double GunNode<V>::wait(WorldNode<V>& world) {
    if (!weapon_) return detail::infinity;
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
    return is_held_ || is_pulled_ || reload_input_ || is_busy;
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
    inputs.push_back({time, is_held_ || is_pulled_ ? WeaponInputKind::press : WeaponInputKind::release});
    forget_inputs();
    return inputs;
}

template <Vector V>
void GunNode<V>::run(WorldNode<V>& world, double delta) {
    Stage<V>& stage = world.stage();
    Session<V>* const session = world.session();
    const Control control = session != nullptr ? session->control_of(*this) : Control::local;
    if (control == Control::remote) {
        forget_inputs();
        // A reload that is only shown ends by the clock too, in case its end is never told.
        keep_time_with(world);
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
    keep_time_with(world);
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
            fire_here(world, *found, event);
        }
    }
}

template <Vector V>
void GunNode<V>::fire_here(WorldNode<V>& world, const Ballistics<V>& found, BasicWeaponEvent<V> shot) {
    Stage<V>& stage = world.stage();
    const Weapon& weapon = found.weapon;
    const bool is_instant = weapon.speed == instant;
    if (!is_instant && !world.make_room(weapon.pellets)) return;

    // Guns that share a weapon and a shooter, or have none, should not all fire the same pattern.
    if (shot.half_angle > 0) shot.seed = stage.level.ids().from_path(self());
    const Object target = homing_target_.id() != 0 || !turret_target_ ? Object(homing_target_) : turret_target_;
    const ColliderHandle homing =
        found.type.turn_rate > 0 ? homing_handle(self(), stage.level, target) : ColliderHandle{};
    const std::optional<V> eye = is_in_tree(eye_) ? std::optional(global_frame<V>(eye_).origin) : std::nullopt;
    const double seen_at = stage.time_ago(rewind_);

    std::vector<BasicEvent<V>> events;
    std::vector<ProjectileHandle> projectiles;
    for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
        BasicProjectile<V> pellet = *pellet_of(weapon, shot, i);
        pellet.eye = eye;
        pellet.lifetime = found.overrides.lifetime;
        pellet.homing_target = homing;
        Status status = Status::ok;
        if (is_instant) {
            // It is judged against what is on the screen, wherever in the tick it falls.
            pellet.time = seen_at;
            const Written<BasicEvent<V>> met = stage.hitscan(pellet, found.range);
            events.insert(events.end(), met.begin(), met.end());
            status = met.status;
        } else {
            pellet.time = shot.time - (stage.world().time() - seen_at);
            const Result<ProjectileHandle> handle = stage.world().spawn(pellet);
            if (handle) projectiles.push_back(*handle);
            status = handle.status;
        }
        if (status != Status::ok) warn_once(self(), refusal_of("its shot", status));
    }
    stage.reporter.report_shot(origin_of(self()), weapon, found.range, shot, events, projectiles);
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
    if (!weapon_) return;
    Stage<V>& stage = *world.stage_if_any();
    keep_time_with(world);
    run_until_ = stage.world().time();
    state().reloading = step == WeaponEventKind::reload_started;
    state().reloaded_at = run_until_ + weapon_in_force().reload_time;
    stage.reporter.announce(self(), signal_of(step));
}

template <Vector V>
void GunNode<V>::take_supply(std::optional<std::uint32_t> rounds) {
    if (!rounds) {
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
void GunNode<V>::supply(std::optional<std::uint32_t> rounds) {
    const WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    Session<V>* const session = world != nullptr ? world->session() : nullptr;
    if (session == nullptr || session->supply(*this, rounds))
        take_supply(rounds);
    else
        warn(self(), "only the server may give a networked gun ammunition. It then tells the client.");
}

template <Vector V>
void GunNode<V>::add_ammo(std::int64_t rounds) {
    if (rounds >= 0 && rounds < unlimited)
        supply(static_cast<std::uint32_t>(rounds));
    else
        warn(self(), "add_ammo() takes a count of rounds, not " + std::to_string(rounds) + ".");
}

template <Vector V>
bool GunNode<V>::is_ready() {
    WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    // The next tick moves the clock on by one, and then runs the gun through another.
    const Variant delta = self().call("get_physics_process_delta_time"_name);
    return world != nullptr && wait(*world) < 2 * delta.as<double>();
}

template <Vector V>
double GunNode<V>::get_reload_progress() const {
    if (!is_reloading() || !weapon_) return 0;
    const double whole = weapon_in_force().reload_time;
    return whole > 0 ? std::clamp(1 - (state_->reloaded_at - run_until_) / whole, 0.0, 1.0) : 1;
}

template <Vector V>
double GunNode<V>::get_spread_angle() {
    WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    const std::optional<Ballistics<V>> found = world != nullptr && weapon_ ? ballistics(&world->stage()) : std::nullopt;
    if (!found) return 0;
    keep_time_with(*world);
    const double now = std::max(world->stage().world().time(), run_until_);
    return *present_half_angle(found->weapon, state(), now, length(found->muzzle.velocity), stance_);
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

template <Vector V>
void GunNode<V>::describe() {
    using Self = GunNode;
    const std::string doc =
        std::string("It fires along its ") + by_dimension<V>("+X", "-Z") +
        " axis, into the scene's [DeadeyeWorld{D}]. Set [member trigger] or call [method fire]. The shot leaves at the "
        "end of the physics frame, the way that the gun then points.";
    Class<Self> to(spatial_class<V>, "A muzzle that fires a weapon, with its trigger, ammunition and reload.",
                   doc.c_str());
    const auto set_loaded = [](Self& self, std::uint32_t rounds) { self.state().loaded = rounds; };
    const auto set_reserve = [](Self& self, std::int64_t rounds) {
        self.state().reserve = reserve_from_scripts(rounds);
    };
    to.property("weapon", &Self::weapon_, &Self::set_weapon, hint::resource,
                "Another weapon starts with all its ammunition. To keep each one's, give each a gun of its own.")
        .property("trigger", &Self::is_held_, &Self::set_trigger, hint::plain, "Whether the trigger is held.")
        .property(
            "shooter", &Self::shooter_, hint::node,
            "Whose shots they are. They pass through it, if it is a target. If empty, the nearest body above the gun.")
        .property("eye", &Self::eye_, hint::node,
                  "Where the shooter looks from, such as a camera. If the muzzle has poked through a wall, shots start "
                  "on this side of it. A network measures its [code]reach[/code] and [code]position_tolerance[/code] "
                  "from the eye of a player's first gun. If that is empty, it takes the origin of the sync node's "
                  "parent; in 3D, raised to the height of the node that holds the gun.")
        .property("homing_target", &Self::homing_target_, hint::node,
                  "What its projectiles steer at, if their type has a turn rate. A turret's gun homes on the turret's "
                  "target. Networked shots do not home.")
        .property("stance", &Self::stance_, hint::range("0,4,0.01,or_greater"),
                  "Multiplies the cone, for crouching, jumping or aiming down sights.")
        .property("launch_speed", &Self::launch_speed_, hint::range("0,1000,0.01,or_greater"),
                  "If above 0, its shots leave at this speed: for a soft throw. It is kept between the weapon's "
                  "[member DeadeyeWeapon.min_speed] and its speed. Aiming and arcs follow it.")
        .property("launch_lifetime", &Self::launch_lifetime_, hint::range("0,60,0.01,or_greater,suffix:s"),
                  "If above 0, its shots expire after so long: for a grenade that was held before the throw. It is "
                  "kept between the weapon's [member DeadeyeWeapon.min_lifetime] and the projectile's lifetime.")
        .property("rewind", &Self::rewind_, hint::range("0,1,0.001,or_greater,suffix:s"),
                  "Its shots meet targets as they were so long ago: lag compensation for netcode of your own. "
                  "[DeadeyeNetwork{D}] does not need it.")
        .property(
            "loaded", [](Self& self) { return self.state().loaded; }, set_loaded,
            {.kind = Hint::Kind::range, .text = "0,1000,1,or_greater", .is_saved = false},
            "Rounds in the magazine. On a network, the peer that works the gun and the server keep this up, and other "
            "clients do not. The server has the client's word for it, but never more than the rounds that it has "
            "counted.")
        .property(
            "reserve", [](Self& self) { return reserve_for_scripts(self.state().reserve); }, set_reserve,
            {.kind = Hint::Kind::range, .text = "-1,1000,1,or_greater", .is_saved = false},
            "Rounds outside the magazine, or -1 for no end of them. On a network it is kept up as [member loaded] is, "
            "and only the server may add to it, with [method add_ammo] or [method "
            "refill].")
        .method("fire", &Self::fire, {},
                "Pulls the trigger for one tick. If the weapon is not ready in it, nothing happens.")
        .method("reload", &Self::reload, {}, "Starts a reload, if there is room in the magazine and a round for it.")
        .method("cancel_reload", &Self::cancel_reload, {},
                "Ends a reload with nothing loaded, as when the weapon is put away.")
        .method("add_ammo", &Self::add_ammo, {"rounds"},
                "Adds to the [member reserve]. On a network, call it on the server.")
        .method("refill", &Self::refill, {},
                "Makes the weapon as new, as at a respawn. On a network, call it on the server.")
        .method("is_ready", &Self::is_ready, {}, "Whether [method fire] would fire now.")
        .method("is_reloading", &Self::is_reloading, {}, "Whether a reload is under way.")
        .method("get_reload_progress", &Self::get_reload_progress, {}, "From 0 to 1 during a reload, and otherwise 0.")
        .method("get_spread_angle", &Self::get_spread_angle, {},
                "The half-angle that a shot would have now, in radians, with bloom, speed and stance: for a crosshair.")
        .template signal<Ref<FiredShot<V>>>("fired", {"shot"},
                                            "It fired. On a network, every peer's copy of the gun emits this.")
        .template signal<>("dry_fired", {}, "The trigger was pulled with no round to fire.")
        .template signal<>("reload_started", {},
                           "A reload began, by [method reload] or by itself. On a network, every peer's copy of the "
                           "gun emits this, and [signal reloaded] and [signal reload_cancelled].")
        .template signal<>("reloaded", {}, "The magazine has been filled.")
        .template signal<>("reload_cancelled", {}, "A reload was ended by [method cancel_reload].");
    add_aiming_methods(to);
    add_impact_signals<V>(to);
    to.add_to_engine();
}

template class GunNode<Vec2>;
template class GunNode<Vec3>;

}  // namespace deadeye::godot
