#include "simulation/results.hpp"

#include "generated/properties.hpp"

namespace deadeye::godot {
namespace {

/// The core's own words for these speak of its C++ callers.
std::string reason_for(Status status) {
    switch (status) {
        case Status::ok: return "it hits";
        case Status::empty: return "there is no target in range that can be hit";
        case Status::blocked: return "something is in the way of every arc";
        default: return describe(status);
    }
}

template <Vector V, class T>
void add_touch_properties(Class<T>& to) {
    to.read_only(
          "node", [](T& self) { return SpatialRef<V>(self.touch.node); },
          "The body, area, map or mesh. It is null if nothing was met, or the node has been freed.")
        .read_only(
            "part", [](T& self) { return SpatialRef<V>(self.touch.part); },
            "The hit box, the hurt box area or the collision shape of that [member node]. For a map or a mesh it is "
            "the node itself.");
}

}  // namespace

template <Vector V>
void Impact<V>::describe() {
    using Self = Impact;
    Class<Self> to("RefCounted", "Something that happened to a projectile or a ray.",
                   "The signals of [DeadeyeGun{D}] and [DeadeyeWorld{D}] carry one, and the world's casts give them.");
    add_touch_properties<V>(to);
    to.read_only(
          "cell", [](Self& self) { return self.touch.cell; },
          by_dimension<V>("Of a [TileMapLayer] that was met.", "Of a [GridMap] that was met."))
        .read_only(
            "is_wall", [](Self& self) { return self.touch.is_wall; }, "Whether it met a wall, and not a target.")
        .read_only(
            "kind", [](Self& self) { return self.event.kind; }, "What happened.")
        .read_only(
            "is_final", [](Self& self) { return self.event.is_final; }, "Whether the projectile has ended.")
        .read_only(
            "position", [](Self& self) { return self.event.point; },
            "On the surface that was met, or else where the projectile is. It is global.")
        .read_only(
            "normal", [](Self& self) { return self.event.normal; }, "Out of that surface.")
        .read_only(
            "velocity", [](Self& self) { return self.event.velocity; },
            "The projectile's, as it arrived. For a hitscan only its direction counts. It is zero in news from "
            "the server.")
        .read_only(
            "time", [](Self& self) { return self.event.time; }, "When, on [member DeadeyeWorld{D}.time].")
        .read_only("material", &Self::material, "Of the surface, or null.")
        .read_only(
            "projectile", [](Self& self) { return projectile_id(self.event.projectile); },
            "Its id for the world's methods. It is 0 for a ray, and in news from the server.")
        .read_only("type", &Self::type, "The projectile's type, or null.")
        .read_only("gun", &Self::gun, "That fired it, or null.")
        .read_only("shooter", &Self::shooter, "Who fired it, or null.")
        .add_to_engine();
}

template <Vector V>
void BlastVictim<V>::describe() {
    using Self = BlastVictim;
    Class<Self> to("RefCounted", "A target in a blast.",
                   "See [signal DeadeyeGun{D}.exploded] and [method DeadeyeWorld{D}.splash].");
    add_touch_properties<V>(to);
    to.read_only("strength", &Self::strength,
                 "Multiply the damage by this. It falls evenly from 1 at the centre to 0 at the blast's radius, and "
                 "leaves out the share that is in [member cover].")
        .read_only(
            "distance", [](Self& self) { return self.victim.distance; },
            "From the blast's centre to the target's surface; negative inside it.")
        .read_only(
            "position", [](Self& self) { return self.victim.point; }, "The nearest point of that surface.")
        .read_only(
            "cover", [](Self& self) { return self.victim.cover; },
            "The share of the target that walls hide from the centre: 0 in the open, and 1 in full cover.")
        .add_to_engine();
}

template <Vector V>
void FiredShot<V>::describe() {
    using Self = FiredShot;
    Class<Self>("RefCounted", "One shot of a gun, with all its pellets.", "See [signal DeadeyeGun{D}.fired].")
        .read_only("position", &Self::position, "Of the muzzle. It is global.")
        .read_only("direction", &Self::direction, "Of the muzzle, with recoil but before spread.")
        .read_only("number", &Self::number, "Counts the gun's shots from 0.")
        .read_only("ends", &Self::ends,
                   "For a hitscan, where each pellet stopped or first bounced: draw tracers to these. One that met "
                   "nothing ends at the weapon's limit, or 1,000 m (100,000 px) away.")
        .read_only("projectiles", &Self::projectiles,
                   "The ids of its projectiles, for the world's methods. It is empty on a network's client.")
        .add_to_engine();
}

void warn_of_bad_input(const Object& about, const char* call, Status status) {
    constexpr std::array answers{
        Status::ok,           Status::unreachable,          Status::undecided,         Status::blocked,
        Status::speed_capped, Status::outside_pitch_limits, Status::outside_yaw_limits};
    if (std::ranges::count(answers, status) == 0) warn_once(about, refusal_of(call, status));
}

template <Vector V>
Ref<AimResult<V>> AimResult<V>::of(const BasicShot<V>& shot, const Object& blocker) {
    auto made = Ref<AimResult>::create();
    made->shot = shot;
    made->blocker = blocker;
    return made;
}

template <Vector V>
void AimResult<V>::describe() {
    using Self = AimResult;
    Class<Self>("RefCounted", "The shot that hits a target, or why there is none.",
                "If it does not hit, it holds the shot that comes closest, or the one that was refused.")
        .read_only(
            "hits", [](Self& self) { return self.shot.status == Status::ok; }, "Whether the shot hits.")
        .read_only(
            "status", [](Self& self) { return self.shot.status; },
            "Such as [constant Deadeye.STATUS_UNREACHABLE] or [constant Deadeye.STATUS_BLOCKED].")
        .read_only(
            "reason", [](Self& self) { return reason_for(self.shot.status); }, "The [member status] in words.")
        .read_only(
            "velocity", [](Self& self) { return self.shot.velocity; }, "To launch with. Zero for a hitscan.")
        .read_only(
            "direction", [](Self& self) { return self.shot.direction; }, "To point the barrel in.")
        .read_only(
            "speed", [](Self& self) { return self.shot.speed; }, "At the muzzle.")
        .read_only(
            "time", [](Self& self) { return self.shot.time; }, "Seconds of flight.")
        .read_only(
            "position", [](Self& self) { return self.shot.point; }, "Where the target is met.")
        .read_only(
            "miss", [](Self& self) { return self.shot.miss; }, "How far it stays from a target that is out of reach.")
        .read_only("blocker", &Self::blocker, "What is in the way of a shot that is blocked, or null.")
        .add_to_engine();
}

template struct Impact<Vec2>;
template struct Impact<Vec3>;
template struct BlastVictim<Vec2>;
template struct BlastVictim<Vec3>;
template struct FiredShot<Vec2>;
template struct FiredShot<Vec3>;
template struct AimResult<Vec2>;
template struct AimResult<Vec3>;

}  // namespace deadeye::godot
