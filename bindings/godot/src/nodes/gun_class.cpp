// What scripts see of a gun: its properties, methods and signals, and their help.

#include "generated/properties.hpp"
#include "nodes/gun.hpp"

namespace deadeye::godot {

template <Vector V>
struct GunClass {
    using Self = GunNode<V>;

    static void reload(Self& gun) { gun.reload_input_ = WeaponInputKind::reload; }
    static void cancel_reload(Self& gun) { gun.reload_input_ = WeaponInputKind::cancel_reload; }

    static void supply(Self& gun, std::optional<std::uint32_t> rounds) {
        const WorldNode<V>* const world = WorldNode<V>::first_in(gun.space());
        Session<V>* const session = world != nullptr ? world->session() : nullptr;
        if (session == nullptr || session->supply(gun, rounds))
            gun.take_supply(rounds);
        else
            warn(gun.self(), "only the server may give a networked gun ammunition. It then tells the client.");
    }

    static void refill(Self& gun) { supply(gun, std::nullopt); }

    static void add_ammo(Self& gun, std::int64_t rounds) {
        if (rounds >= 0 && rounds < unlimited)
            supply(gun, static_cast<std::uint32_t>(rounds));
        else
            warn(gun.self(), "add_ammo() takes a count of rounds, not " + std::to_string(rounds) + ".");
    }

    static bool is_ready(Self& gun) {
        WorldNode<V>* const world = WorldNode<V>::first_in(gun.space());
        // The next tick moves the clock on by one, and then runs the gun through another.
        const Variant delta = gun.self().call("get_physics_process_delta_time"_name);
        return world != nullptr && gun.wait(*world) < 2 * delta.as<double>();
    }

    static double get_spread_angle(Self& gun) {
        WorldNode<V>* const world = WorldNode<V>::first_in(gun.space());
        const std::optional<Ballistics<V>> found =
            world != nullptr && gun.weapon_ ? gun.ballistics(&world->stage()) : std::nullopt;
        if (!found) return 0;
        gun.keep_time_with(*world);
        const double now = std::max(world->stage().world().time(), gun.run_until_);
        return *present_half_angle(found->weapon, gun.state(), now, length(found->muzzle.velocity), gun.stance_);
    }

    static void describe();
};

template <Vector V>
void GunClass<V>::describe() {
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
            "and only the server may add to it, with [method add_ammo] or [method refill].")
        .method("fire", &Self::fire, {},
                "Pulls the trigger for one tick. If the weapon is not ready in it, nothing happens.")
        .method("reload", &reload, {}, "Starts a reload, if there is room in the magazine and a round for it.")
        .method("cancel_reload", &cancel_reload, {},
                "Ends a reload with nothing loaded, as when the weapon is put away.")
        .method("add_ammo", &add_ammo, {"rounds"}, "Adds to the [member reserve]. On a network, call it on the server.")
        .method(
            "refill", &refill, {},
            "Makes the weapon as new, as at a respawn: it is full and ready at once, and a reload that was under way "
            "ends in [signal reload_cancelled]. For a pickup, use [method add_ammo]. On a network, call it on the "
            "server.")
        .method("is_ready", &is_ready, {}, "Whether [method fire] would fire now.")
        .method("is_reloading", &Self::is_reloading, {}, "Whether a reload is under way.")
        .method("get_reload_progress", &Self::reload_progress, {}, "From 0 to 1 during a reload, and otherwise 0.")
        .method("get_spread_angle", &get_spread_angle, {},
                "The half-angle that a shot would have now, in radians, with bloom, speed and stance: for a crosshair.")
        .template signal<Ref<FiredShot<V>>>("fired", {"shot"},
                                            "It fired. On a network, every peer's copy of the gun emits this.")
        .template signal<>("dry_fired", {}, "The trigger was pulled with no round to fire.")
        .template signal<>("reload_started", {},
                           "A reload began, by [method reload] or by itself. On a network, every peer's copy of the "
                           "gun emits this, and [signal reloaded] and [signal reload_cancelled].")
        .template signal<>("reloaded", {}, "The magazine has been filled.")
        .template signal<>(
            "reload_cancelled", {},
            "A reload was ended by [method cancel_reload], [method refill] or a change of [member weapon].");
    add_aiming_methods(to);
    add_impact_signals<V>(to);
    to.add_to_engine();
}

template <Vector V>
void describe_gun() {
    GunClass<V>::describe();
}

template void describe_gun<Vec2>();
template void describe_gun<Vec3>();

}  // namespace deadeye::godot
