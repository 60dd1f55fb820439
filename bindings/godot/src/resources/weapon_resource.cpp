#include "resources/weapon_resource.hpp"

#include "generated/properties.hpp"

namespace deadeye::godot {

Weapon WeaponResource::weapon() const {
    Weapon weapon = weapon_;
    if (is_hitscan_) weapon.speed = instant;
    if (spread_) weapon.spread = spread_->spread();
    weapon.recoil = recoil_;
    return weapon;
}

WeaponRules WeaponResource::rules(double lifetime) const {
    return {.min_speed = min_speed_ > 0 ? std::min(min_speed_, weapon_.speed) : weapon_.speed,
            .min_lifetime = min_lifetime_ > 0 ? std::min(min_lifetime_, lifetime) : lifetime,
            .max_lifetime = lifetime,
            .rewinds_projectiles = rewinds_projectiles_};
}

template <Vector V>
std::optional<std::string> WeaponResource::fault() const {
    const std::string wanted = ProjectileResource<V>::class_name;
    if (!projectile_ && !is_hitscan_) return "has no projectile. Give it a " + wanted + ", or make it a hitscan";
    if (projectile_ && projectile_.native<ProjectileResource<V>>() == nullptr)
        return "has a projectile that is not a " + wanted;
    const Weapon checked = weapon();
    WeaponState state = initial_state(checked);
    const Status status = operate<V>(checked, state, {}, {}).status;
    if (status != Status::ok) return std::string("cannot fire: ") + deadeye::describe(status);
    return std::nullopt;
}

template std::optional<std::string> WeaponResource::fault<Vec2>() const;
template std::optional<std::string> WeaponResource::fault<Vec3>() const;

Ref<WeaponResource> WeaponResource::ring(std::int64_t bullets, double speed, double interval, double turn_per_shot) {
    return from_emitter(spiral_emitter(static_cast<std::uint32_t>(bullets), turn_per_shot, speed, interval));
}

Ref<WeaponResource> WeaponResource::fan(std::int64_t bullets, double half_angle, double speed, double interval) {
    return from_emitter(fan_emitter(static_cast<std::uint32_t>(bullets), half_angle, speed, interval));
}

Ref<WeaponResource> WeaponResource::from_emitter(const Weapon& emitter) {
    const auto made = Ref<WeaponResource>::create();
    made->weapon_ = emitter;
    made->weapon_.max_catch_up = max_catch_up;
    made->spread_ = Ref<SpreadResource>::create();
    made->spread_->set_cone(emitter.spread.pattern, emitter.spread.half_angle);
    return made;
}

void WeaponResource::changed() { self().call("emit_changed"_name); }
std::int64_t WeaponResource::reserve() const { return reserve_for_scripts(weapon_.reserve); }
void WeaponResource::set_reserve(std::int64_t rounds) { weapon_.reserve = reserve_from_scripts(rounds); }

void WeaponResource::describe() {
    using Self = WeaponResource;
    Class<Self> to("Resource", "What a gun fires, how fast, how true, and with how much ammunition.",
                   "Any number of [DeadeyeGun2D] or [DeadeyeGun3D] nodes may share one. Each keeps its own ammunition "
                   "and bloom.");
    to.enumeration<FireMode>()
        .on_change(&Self::changed)
        .property("projectile", &Self::projectile_, hint::resource,
                  "What it fires. A [member hitscan] needs none, but takes its radius, mask, piercing, penetration, "
                  "ricochets and blast from one. A weapon serves in 2D and in 3D, so typed code must cast this to a "
                  "[DeadeyeProjectileType2D] or a [DeadeyeProjectileType3D].")
        .property(
            "speed", [](Self& self) -> double& { return self.weapon_.speed; }, hint::range("0,1000,0.01,or_greater"),
            "At the muzzle, in metres or pixels a second.")
        .property("min_speed", &Self::min_speed_, hint::range("0,1000,0.01,or_greater"),
                  "The softest throw that a gun may make, by its [code]launch_speed[/code]. With 0 the [member speed] "
                  "is fixed.")
        .property("min_lifetime", &Self::min_lifetime_, hint::range("0,60,0.01,or_greater,suffix:s"),
                  "The shortest fuse that a gun may give a shot, by its [code]launch_lifetime[/code]. With 0 the "
                  "projectile's lifetime is fixed.")
        .property("rewind_projectiles", &Self::rewinds_projectiles_, hint::plain,
                  "On a network: whether the server launches a projectile at the past moment that its shooter was "
                  "seeing, so that it meets targets as it does on that screen. That uses up some of its lifetime. If "
                  "not, victims have longer to dodge, and a timed grenade goes off as long after the throw for every "
                  "player. Hitscans are always rewound.")
        .property("hitscan", &Self::is_hitscan_, hint::plain, "Whether its shots arrive at once, along a ray.")
        .limit("max_distance", &Self::range_, hint::range("0,1000,0.01,or_greater"),
               "How far a [member hitscan] goes. With 0 there is no limit.")
        .property("spread", &Self::spread_, hint::resource, "The cone that shots leave in. Without one they fly true.")
        .property("recoil", &Self::recoil_, hint::plain,
                  "The radians to the right and up by which each shot of a string is turned. The last one repeats.");
    add_weapon_properties(to, &Self::weapon_);
    to.property("reserve", &Self::reserve, &Self::set_reserve, hint::range("-1,1000,1,or_greater"),
                "Rounds outside the magazine at the start. With -1 they never run out.")
        .method("ring", &Self::ring, {"bullets", "speed", "interval", {"turn_per_shot", 0.0}},
                "A new weapon that fires a full circle of bullets. With a [param turn_per_shot], in radians, it makes "
                "a spiral. Give it a [member projectile].")
        .method("fan", &Self::fan, {"bullets", "half_angle", "speed", "interval"},
                "A new weapon that fires evenly spaced bullets, up to [param half_angle] radians to each side. Give it "
                "a [member projectile].")
        .add_to_engine();
}

}  // namespace deadeye::godot
