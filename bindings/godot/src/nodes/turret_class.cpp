// What scripts see of a turret: its properties and signal, and their help.

#include "generated/properties.hpp"
#include "nodes/turret.hpp"

namespace deadeye::godot {

template <>
const EnumInfo& enum_info<Lead>() {
    static const EnumInfo info{
        "Deadeye",
        "Lead",
        {{"LEAD_NONE", "None", "It aims at where the target is now."},
         {"LEAD_VELOCITY", "Velocity",
          "The target keeps its velocity, or on a path follower its speed along the path."},
         {"LEAD_ACCELERATION", "Acceleration",
          "As [constant LEAD_VELOCITY], but off a path it keeps its acceleration: for what falls or is thrown."}}};
    return info;
}

template <Vector V>
void describe_turret() {
    using Self = TurretNode<V>;
    const std::string doc =
        std::string(
            "Add a [DeadeyeGun{D}] below it, and give it a [member target] or a [member target_group]. "
            "It allows for the projectile's gravity, drag and thrust, and for the length of the barrel, and holds its "
            "fire while a wall is in the way. If the middle of the target is hidden, it aims at a part that is not.\n"
            "This node is the mount, and does not turn. A yaw of 0 is along its ") +
        by_dimension<V>("+X", "-Z") + " axis.";
    Class<Self> to(spatial_class<V>, "Turns a gun to lead a moving target, and fires when the shot will hit.",
                   doc.c_str());
    const Hint yaw = hint::range("-360,360,0.1,radians_as_degrees");
    const Hint pitch = hint::range("-90,90,0.1,radians_as_degrees");
    const Hint speed = hint::range("0,720,0.1,or_greater,radians_as_degrees");
    to.property("target", &Self::target_, &Self::set_target, hint::node,
                "What it shoots at: the middle of that node's largest shape, or its origin if it has none.")
        .property(
            "target_group", [](Self& self) { return StringName{self.target_group_}; },
            [](Self& self, const StringName& group) { self.target_group_ = group.text; }, hint::plain,
            "While it has no [member target], it takes the nearest node of this group that it has a shot at. It "
            "keeps that one for as long as it has.")
        .limit("max_range", &Self::range_, hint::range("0,1000,0.01,or_greater,suffix:{m}"),
               "It leaves alone what is further away than this. With 0 there is no limit.")
        .property("auto_fire", &Self::fires_itself_, hint::plain, "Whether it pulls the trigger. If not, it only aims.")
        .group("Aiming")
        .property("lead", &Self::lead_, hint::plain, "How it expects the target to move.")
        .property("high_arc", &Self::prefers_high_arc_, hint::plain,
                  "Whether it tries the high arc first, as a mortar does. It tries the other if the first is blocked.")
        .property("avoid_walls", &Self::avoids_walls_, hint::plain,
                  "Whether it holds its fire while a wall is in the way. It fires through a penetrable wall if its "
                  "projectile would get through and still hit, with the speed that it loses there.")
        .property("avoid_other_targets", &Self::avoids_other_targets_, hint::plain,
                  "Whether it also holds its fire while another target is in the way.")
        .on_change(&Self::update_warnings)
        .group("Turning")
        .property("gun", &Self::chosen_gun_, hint::node, "If empty, the first one below the turret.")
        .property("barrel", &Self::barrel_, hint::node,
                  "The node that is turned about its origin to aim, with the gun below it. If empty, the gun itself.");
    if constexpr (is_3d<V>)
        to.property("base", &Self::base_, hint::node,
                    "A node that is turned by the yaw alone, such as a tank's turret ring.");
    to.limit("yaw_speed", &Self::yaw_speed_, speed, "Radians a second. With 0 it turns at once.")
        .property("min_yaw", &Self::min_yaw_, yaw,
                  by_dimension<V>("The least yaw, in radians, which grow clockwise as a rotation does. Limits that are "
                                  "a whole turn apart are none.",
                                  "The least yaw, in radians, which grow to the left as a rotation about Y does. "
                                  "Limits that are a whole turn apart are none."))
        .property("max_yaw", &Self::max_yaw_, yaw,
                  "The greatest yaw, in radians, measured as [member min_yaw] is. The barrel never crosses the sector "
                  "that is outside the two.");
    if constexpr (is_3d<V>) {
        to.limit("pitch_speed", &Self::pitch_speed_, speed, "Radians a second. With 0 it turns at once.")
            .property("min_pitch", &Self::min_pitch_, pitch,
                      "The lowest that the barrel points, in radians above the mount's level.")
            .property("max_pitch", &Self::max_pitch_, pitch,
                      "The highest that the barrel points, in radians above the mount's level.");
    }
    to.group("")
        .read_only("on_target", &Self::is_on_target_,
                   "Whether the barrel points along a shot that hits, as of the last tick.")
        .read_only(
            "aim", [](Self& self) { return AimResult<V>::of(self.last_shot_, self.blocker_); },
            "The last tick's shot, or why there was none. With nothing to aim at it is [constant "
            "Deadeye.STATUS_EMPTY].")
        .template signal<SpatialRef<V>>("target_changed", {"target"},
                                        "It has taken a target from its group, or has lost one.")
        .add_to_engine();
}

template void describe_turret<Vec2>();
template void describe_turret<Vec3>();

}  // namespace deadeye::godot
