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

template <>
const EnumInfo& enum_info<EventKind>() {
    static const EnumInfo info{
        "Deadeye",
        "ImpactKind",
        {{"IMPACT_TARGET", "Target", "It met a target. The signal is [code]hit[/code]."},
         {"IMPACT_WALL", "Wall", "It stopped in a wall. The signal is [code]hit[/code]."},
         {"IMPACT_BOUNCE", "Bounce", "It bounced or ricocheted. The signal is [code]bounced[/code]."},
         {"IMPACT_REST", "Rest",
          "It came to rest. It rides on what it lies on, and wakes if that tips or goes. The signal is "
          "[code]rested[/code]."},
         {"IMPACT_EXPIRE", "Expire", "Its lifetime ended, or it was detonated. The signal is [code]expired[/code]."},
         {"IMPACT_ENTER", "Enter", "It went into a wall that it gets through. The signal is [code]hit[/code]."},
         {"IMPACT_EXIT", "Exit", "It came out of the far side of a wall. The signal is [code]exited[/code]."},
         {"IMPACT_STICK", "Stick",
          "It stuck to a wall or a target, and moves with that from now on. The signal is [code]stuck[/code], and for "
          "a wall also [code]hit[/code]."},
         {"IMPACT_PROXIMITY", "Proximity",
          "A target came within its proximity radius. The signal is [code]hit[/code]."}}};
    return info;
}

template <>
const EnumInfo& enum_info<AimStatus>() {
    static const EnumInfo info{
        "Deadeye",
        "Status",
        {{"STATUS_OK", "Ok", "The shot hits."},
         {"STATUS_UNREACHABLE", "Unreachable", "No shot reaches the target."},
         {"STATUS_BLOCKED", "Blocked", "Something is in the way of every arc."},
         {"STATUS_OUTSIDE_PITCH_LIMITS", "Outside Pitch Limits", "Every arc lies outside the turret's pitch limits."},
         {"STATUS_OUTSIDE_YAW_LIMITS", "Outside Yaw Limits", "Every arc lies outside the turret's yaw limits."},
         {"STATUS_SPEED_CAPPED", "Speed Capped", "A limit on its speed would slow the shot."},
         {"STATUS_UNDECIDED", "Undecided", "The search found no shot, but could not rule one out."},
         {"STATUS_EMPTY", "Empty", "There is nothing to aim at."},
         {"STATUS_BAD_INPUT", "Bad Input",
          "The question was refused. The aim's [code]reason[/code] and a warning say why."}}};
    return info;
}

AimStatus aim_status(Status status) {
    switch (status) {
        case Status::ok: return AimStatus::ok;
        case Status::unreachable: return AimStatus::unreachable;
        case Status::blocked: return AimStatus::blocked;
        case Status::outside_pitch_limits: return AimStatus::outside_pitch_limits;
        case Status::outside_yaw_limits: return AimStatus::outside_yaw_limits;
        case Status::speed_capped: return AimStatus::speed_capped;
        case Status::undecided: return AimStatus::undecided;
        case Status::empty: return AimStatus::empty;
        default: return AimStatus::bad_input;
    }
}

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
            "is_final", [](Self& self) { return self.event.is_final; },
            "Whether the projectile or the hitscan ends here.")
        .read_only(
            "position", [](Self& self) { return self.event.point; },
            "On the surface that was met, or else where the projectile is. It is global.")
        .read_only(
            "normal", [](Self& self) { return self.event.normal; }, "Out of that surface.")
        .read_only(
            "velocity", [](Self& self) { return self.event.velocity; },
            "The projectile's, as it arrived; or at an exit, as it leaves. A hitscan's has a length of 1 until a wall "
            "or a ricochet slows it. On a client it is zero in the hits and ends of projectiles that the server tells "
            "of.")
        .read_only("strength", &Self::strength,
                   "Multiply the damage by this. It is the share of its penetration that the shot has left: 1 until it "
                   "has gone through a wall. A ricochet lowers a hitscan's too. On a client it is worked out from that "
                   "client's copy of the shot, so for a projectile it may miss a wall just before the hit.")
        .read_only(
            "time", [](Self& self) { return self.event.time; },
            "When it happened, on [member DeadeyeWorld{D}.time]. What a client is told by the server has the server's "
            "time, which is in the past.")
        .read_only("surface", &Self::material, "What the thing that was met is made of, or null.")
        .read_only(
            "projectile_id", [](Self& self) { return projectile_id(self.event.projectile); },
            "The projectile's id on this peer, as in [member DeadeyeShot{D}.projectile_ids]. It is 0 for a ray, and on "
            "a client that did not see the shot.")
        .read_only("projectile_type", &Self::type, "The projectile's type, or null.")
        .read_only(
            "shot_number", [](Self& self) { return self.event.label.shot; },
            "The [member DeadeyeShot{D}.number] of its shot, or 0 if no gun fired it.")
        .read_only(
            "pellet", [](Self& self) { return std::uint32_t{self.event.label.pellet}; },
            "Which pellet of its shot it is, from 0.")
        .read_only("gun", &Self::gun, "The gun that fired it. It is null if there was none, or it has been freed.")
        .read_only("shooter", &Self::shooter,
                   "Who fired it. It is null if nobody did, or that node has been freed. Any node may be a shooter, so "
                   "it need not be a [Node{D}].")
        .read_only("shooter_peer", &Self::shooter_peer,
                   "The multiplayer id of the peer that fired it, even if its player has been freed or it has left: "
                   "for kill credit. It is 1 for the server's own players, bots and turrets, and offline. For a shot "
                   "that no network carries it is this peer's id.")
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
        .read_only("number", &Self::number, "Counts the gun's shots from 0. It is the same on every peer.")
        .read_only("ends", &Self::ends,
                   "For a hitscan, where each pellet stopped or first bounced: draw tracers to these. One that met "
                   "nothing ends at the weapon's limit, or 1,000 m (100,000 px) away.")
        .read_only("projectile_ids", &Self::projectiles,
                   "The ids of its projectiles, pellet by pellet, for the world's methods. Each peer has ids of its "
                   "own, which last until the projectile ends.")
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
            "status", [](Self& self) { return aim_status(self.shot.status); },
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
