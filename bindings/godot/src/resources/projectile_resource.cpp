#include "resources/projectile_resource.hpp"

#include "generated/properties.hpp"

namespace deadeye::godot {

namespace {

/// Scripts write -1 for a count of bounces or targets that has no limit, as they do for a reserve.
constexpr std::uint16_t no_limit = 0xFFFF;
std::int64_t count_for_scripts(std::uint16_t count) { return count == no_limit ? -1 : count; }
std::uint16_t count_from_scripts(std::int64_t count) {
    return count < 0 ? no_limit : static_cast<std::uint16_t>(count);
}

}  // namespace

void AnyProjectileResource::describe() {
    Class<AnyProjectileResource>("Resource", "The base of the 2D and 3D projectile types.",
                                 "Use a [DeadeyeProjectileType2D] or a [DeadeyeProjectileType3D].")
        .abstract()
        .enumeration<Guidance>()
        .add_to_engine();
}

template <Vector V>
BasicProjectileType<V> ProjectileResource<V>::type(const V& gravity, double tick_rate) const {
    BasicProjectileType<V> type = type_;
    type.flight.gravity = gravity * gravity_scale_;
    type.flight.tick_rate = tick_rate;
    type.speed_curve = speed_keys_;
    return type;
}

template <Vector V>
void ProjectileResource<V>::changed() {
    ++revision_;
    self().call("emit_changed"_name);
}

template <Vector V>
void ProjectileResource<V>::type_changed() {
    ++type_revision_;
    changed();
}

template <Vector V>
std::vector<Vec2> ProjectileResource<V>::speed_curve() const {
    std::vector<Vec2> points;
    points.reserve(speed_keys_.size());
    for (const SpeedKey& key : speed_keys_) points.push_back({key.time, key.factor});
    return points;
}

template <Vector V>
void ProjectileResource<V>::set_speed_curve(const std::vector<Vec2>& points) {
    speed_keys_.clear();
    for (const Vec2& point : points) speed_keys_.push_back({.time = point.x, .factor = point.y});
}

template <Vector V>
void ProjectileResource<V>::describe() {
    using Self = ProjectileResource;
    Class<Self> to(
        AnyProjectileResource::class_name, "How one kind of projectile flies, hits and looks.",
        "Give it to a [DeadeyeWeapon], or to [method DeadeyeWorld{D}.spawn]. The world draws all the "
        "projectiles of a type as one [MultiMesh].\n"
        "It may be changed while the game runs. Projectiles that are in the air keep their flight, and take the new "
        "look. During a networked game, networked guns follow only changes to its look and its blast.");
    to.engine_parent("Resource");

    const auto look = [](auto field) { return [field](Self& self) -> auto& { return self.look_.*field; }; };
    to.on_change(&Self::changed)
        .property("blast_radius", &Self::blast_radius_, hint::range("0,20,0.01,or_greater,suffix:{m}"),
                  "If above 0, it explodes wherever it ends. See [signal DeadeyeGun{D}.exploded].")
        .property("cover_mask", &Self::cover_mask_, hint::layers<V>(),
                  "The physics layers whose walls give cover from its blast, among those of its [member "
                  "collision_mask]. Such a wall gives full cover, however thin or penetrable it is. To blast through "
                  "planks, put them on a layer of their own, and leave that out here.")
        .group("Look")
        .property("visible", look(&Look<V>::is_visible), hint::plain, "Whether the world draws it.")
        .property(by_dimension<V>("texture", "mesh"), look(&Look<V>::model), hint::resource,
                  by_dimension<V>("What is drawn, pointing along +X. Without one it is a dot.",
                                  "What is drawn, pointing along -Z. Without one it is a ball."))
        .property("material", look(&Look<V>::material), hint::resource,
                  "What it is drawn with. In a shader, [code]INSTANCE_CUSTOM.x[/code] is its age in seconds, and "
                  "[code]INSTANCE_CUSTOM.y[/code] is a number from 0 to 1 that differs between projectiles.")
        .property("color", look(&Look<V>::color), hint::plain,
                  by_dimension<V>("Tints the texture.", "Of the ball that is drawn when there is no [member mesh]."))
        .property("scale", look(&Look<V>::scale), hint::range("0.001,10,0.001,or_greater"),
                  "Scales what is drawn, but not the [member radius].")
        .property("faces_velocity", look(&Look<V>::faces_velocity), hint::plain,
                  "Whether what is drawn turns to point the way that it flies.");
    if constexpr (is_3d<V>)
        to.property("casts_shadow", look(&Look<V>::casts_shadow), hint::plain, "Whether it casts a shadow.");

    to.on_change(&Self::type_changed)
        .group("Flight")
        .property("gravity_scale", &Self::gravity_scale_, hint::range("-8,8,0.001,or_less,or_greater"),
                  "Multiplies the project's gravity. Use 0 for a straight shot, and in a game that is seen from above.")
        .property(
            "wind", [](Self& self) -> V& { return self.type_.flight.wind; }, hint::plain,
            "The air's velocity. It acts through [member drag] alone.")
        .property(
            "curve", [](Self& self) -> auto& { return self.type_.curve; },
            by_dimension<V>(hint::range("-720,720,0.1,or_less,or_greater,radians_as_degrees"), hint::plain),
            by_dimension<V>("Radians a second that its path turns by, clockwise on the screen.",
                            "Its path turns about this axis, by as many radians a second as the axis is long."))
        .property("speed_curve", &Self::speed_curve, &Self::set_speed_curve, hint::plain,
                  "Up to 8 points in order of time: x is its age in seconds, and y multiplies its speed then.");
    add_flight_properties(to, [](Self& self) -> auto& { return self.type_.flight; });
    const auto add_count = [&to](const char* name, std::uint16_t BasicProjectileType<V>::* count, const char* doc) {
        const auto get = [count](Self& self) { return count_for_scripts(self.type_.*count); };
        const auto set = [count](Self& self, std::int64_t value) { self.type_.*count = count_from_scripts(value); };
        to.property(name, get, set, hint::range("-1,65534,1"), doc);
    };
    to.group("Collision");
    add_count("pierce", &BasicProjectileType<V>::pierce,
              "How many targets it passes through, before it stops in the next. With -1 there is no limit.");
    add_projectile_type_properties(to, &Self::type_);
    add_count("bounces", &BasicProjectileType<V>::bounces,
              "How many times it bounces off walls, before it stops in the next. With -1 there is no limit.");
    to.add_to_engine();
}

template class ProjectileResource<Vec2>;
template class ProjectileResource<Vec3>;

}  // namespace deadeye::godot
