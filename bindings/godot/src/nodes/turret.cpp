// At each tick a turret solves the shot that would leave when its gun is next ready, and turns towards that as far as
// its speeds allow. It fires in the tick in which the barrel gets there. So every shot is solved for its own moment.

#include "nodes/turret.hpp"

#include "generated/properties.hpp"

namespace deadeye::godot {
namespace {

/// The axes of a node that faces a direction, and is as upright as it can be. `right` serves if that is straight up.
Frame<Vec3> looking_along(const Vec3& direction, const Vec3& up, const Vec3& right) {
    const Vec3 across = cross(direction, up);
    const Vec3 x = length(across) > 1e-6 ? normalized(across) : normalized(right - direction * dot(right, direction));
    return {.axes = {x, cross(x, direction), -direction}};
}

/// Axes of length 1, at right angles and not mirrored, that face as a frame does and have its up as nearly as they can.
Frame<Vec3> squared_up(const Frame<Vec3>& frame) {
    return looking_along(normalized(frame.forward()), normalized(frame.axes[1]), frame.axes[0]);
}

Frame<Vec2> squared_up(const Frame<Vec2>& frame) {
    const Vec2 x = normalized(frame.forward());
    return {.axes = {x, perpendicular(x)}};
}

/// Turns `node` until `pointer`, which is that node or is below it, faces as the global axes `wanted` do. The turn is
/// worked out in the frame of the node's parent, where it is a plain rotation however that is stretched or mirrored.
template <Vector V>
void point_along(const Object& node, const Object& pointer, const Frame<V>& wanted) {
    const auto local = node.call<Frame<V>>("get_transform"_name);
    const Frame<V> global = global_frame<V>(node);
    if (local.determinant() == 0 || global.determinant() == 0) return;
    const Frame<V> to_parent = local * inverse(global);
    const Frame<V> turn = squared_up(to_parent * wanted) * inverse(squared_up(to_parent * global_frame<V>(pointer)));

    // Only the rotation is set. Setting the transform would round the scale anew at every tick.
    if constexpr (is_3d<V>) {
        const auto scale = node.call<V>("get_scale"_name);
        const Frame<V> rotation{.axes = {local.axes[0] / scale.x, local.axes[1] / scale.y, local.axes[2] / scale.z}};
        const std::optional<SplitFrame<V>> turned = split(turn * rotation);
        if (!turned) return;
        const Quat& q = turned->rigid.rotation;
        const std::array<Variant, 4> parts{q.x, q.y, q.z, q.w};
        node.set("quaternion"_name, Variant::construct(GDEXTENSION_VARIANT_TYPE_QUATERNION, parts));
    } else {
        const double angle = node.call<double>("get_rotation"_name) + std::atan2(turn.axes[0].y, turn.axes[0].x);
        node.call("set_rotation"_name, std::remainder(angle, 2 * std::numbers::pi));
    }
}

/// Whether a node's body has shapes, but none that can be hit now: it is dead, or waits in a pool.
template <Vector V>
bool is_out_of_play(const TrackedBody<V>* body) {
    return body != nullptr && !body->mark();
}

}  // namespace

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
Ref<GunNode<V>> TurretNode<V>::gun() const {
    if (chosen_gun_) return chosen_gun_;
    if (self().call("is_ancestor_of"_name, found_gun_ ? Object(found_gun_) : self()).is_true()) return found_gun_;
    found_gun_ = {};
    for_each_below(self(), [&](const Object& node) {
        if (!found_gun_ && node.native<GunNode<V>>() != nullptr) found_gun_ = node;
    });
    return found_gun_;
}

template <Vector V>
Object TurretNode<V>::barrel() const {
    return barrel_ ? Object(barrel_) : Object(gun());
}

template <Vector V>
BasicTurret<V> TurretNode<V>::limits_on(const Frame<V>& mount) const {
    BasicTurret<V> turret{.forward = normalized(mount.forward()), .yaw_rate = yaw_speed_};
    constexpr double whole_turn = 2 * std::numbers::pi - 1e-4;
    if (max_yaw_ - min_yaw_ < whole_turn) {
        // A mount that is flipped takes its limits with it.
        const bool is_mirrored = mount.determinant() < 0;
        turret.min_yaw = is_mirrored ? -max_yaw_ : min_yaw_;
        turret.max_yaw = is_mirrored ? -min_yaw_ : max_yaw_;
    }
    if constexpr (is_3d<V>) {
        turret.up = normalized(mount.axes[1]);
        turret.min_pitch = std::max(min_pitch_, -std::numbers::pi / 2);
        turret.max_pitch = std::min(max_pitch_, std::numbers::pi / 2);
        turret.pitch_rate = pitch_speed_;
    }
    return turret;
}

template <Vector V>
std::optional<typename TurretNode<V>::Stance> TurretNode<V>::stance_of(Stage<V>& stage) const {
    const Ref<GunNode<V>> its_gun = gun();
    const Object pivot = barrel();
    if (!is_in_tree(its_gun) || !is_in_tree(pivot)) return std::nullopt;
    const std::optional<Ballistics<V>> ballistics = its_gun->ballistics(&stage);
    if (!ballistics) return std::nullopt;

    const Frame<V> mount = global_frame<V>(self());
    const Frame<V> muzzle = global_frame<V>(its_gun);
    Stance stance{*ballistics, squared_up(muzzle), global_frame<V>(pivot).origin, limits_on(mount)};
    BasicTurret<V>& turret = stance.turret;
    turret.direction = stance.gun.forward();
    // The solver takes no muzzle that is behind its pivot, so for one of those it is given a pivot further back.
    stance.pivot += turret.direction * std::min(dot(muzzle.origin - stance.pivot, turret.direction), 0.0);
    const V offset = stance.gun.components(muzzle.origin - stance.pivot);
    // What is left of 0 after Godot's rounding would only make the solve slower.
    const auto rounded = [](double x) { return std::abs(x) < 1e-4 * metre<V> ? 0 : x; };
    turret.barrel_up = rounded(offset.y);
    if constexpr (is_3d<V>) {
        turret.barrel_length = rounded(-offset.z);
        turret.barrel_right = rounded(offset.x);
    } else {
        turret.barrel_length = rounded(offset.x);
        turret.up = stance.gun.axes[1];
    }
    return stance;
}

template <Vector V>
BasicClearShot<V> TurretNode<V>::solve(Stage<V>& stage, const Stance& stance, const Object& node,
                                       const BasicMotion<V>& motion, std::optional<double> progress_rate,
                                       double delay) const {
    const TrackedBody<V>* const body = stage.level.body_for(node);
    const std::optional<Mark<V>> mark = body != nullptr ? body->mark() : std::nullopt;
    const bool is_instant = stance.ballistics.weapon.speed == instant;

    BasicAimRequest<V> request = stance.ballistics.request();
    request.shooter.position = stance.pivot;
    request.arc = prefers_high_arc_ ? Arc::high : Arc::low;
    request.target.position = mark ? mark->position : motion.position;
    RouteAhead<V> route;
    if (lead_ != Lead::none && !is_instant) {
        request.target.velocity = motion.velocity;
        if (lead_ == Lead::acceleration) request.target.acceleration = motion.acceleration;
        route = route_ahead(node, request.target.position, motion.velocity, progress_rate);
        if (!route.corners.empty()) request.target.path = BasicRoute<V>{route.corners, route.speed};
    }
    BasicTurret<V> unhurried = stance.turret;
    unhurried.delay = delay;
    unhurried.yaw_rate.reset();
    unhurried.pitch_rate.reset();
    request.turret = &unhurried;

    LineOfFire line = stance.ballistics.line();
    line.filter.walls = avoids_walls_;
    line.filter.targets = avoids_other_targets_;
    line.target = mark ? mark->collider : ColliderHandle{};
    line.reach = mark ? 0 : 2 * (line.radius + line.tolerance);
    BasicClearShot<V> shot = aim_clear(stage.world().scene(), request, line);
    warn_of_bad_input(self(), "its aim", shot.status);
    if (shot && is_instant && length(shot.point - shot.muzzle) > stance.ballistics.range)
        shot.status = Status::unreachable;
    return shot;
}

template <Vector V>
bool TurretNode<V>::turn(const Stance& stance, const V& towards, double delta) const {
    const Result<V> direction = turn_turret(stance.turret, towards, delta);
    if (!direction) return false;

    Frame<V> gun_axes;
    if constexpr (is_3d<V>) {
        gun_axes = looking_along(*direction, stance.turret.up, stance.gun.axes[0]);
        const V level = cross(stance.turret.up, gun_axes.axes[0]);
        if (is_in_tree(base_))
            point_along(base_, base_, looking_along(normalized(level), stance.turret.up, gun_axes.axes[0]));
    } else {
        gun_axes.axes = {*direction, perpendicular(*direction)};
    }
    // The gun may sit turned on the barrel, as it does on a cylinder mesh that was laid on its side.
    point_along(barrel(), gun(), gun_axes);
    return length(*direction - towards) < 1e-6;
}

template <Vector V>
double TurretNode<V>::Stance::shift_from(const Stance& other) const {
    return length(pivot - other.pivot) + std::abs(turret.barrel_length - other.turret.barrel_length) +
           std::abs(turret.barrel_up - other.turret.barrel_up) +
           std::abs(turret.barrel_right - other.turret.barrel_right);
}

template <Vector V>
bool TurretNode<V>::is_in_range(const Object& node, const V& pivot) const {
    return length(global_frame<V>(node).origin - pivot) <= range_;
}

template <Vector V>
void TurretNode<V>::keep_answer(const Stage<V>& stage, const BasicClearShot<V>& shot) {
    last_shot_ = shot;
    const Touch<V> blocker = stage.level.touch(shot.blocker.collider, no_entity, 0);
    blocker_ = blocker.node;
    if (blocker.is_wall && shot.blocker.started_inside)
        warn_once(self(), "it has no shot, because its projectile would start inside " + name_in_messages(blocker_) +
                              ". Move its gun clear of that.");
}

template <Vector V>
void TurretNode<V>::set_target(const SpatialRef<V>& node) {
    if (node != target_) {
        motion_.clear();
        progress_ = {};
    }
    target_ = node;
    is_target_from_group_ = false;
}

template <Vector V>
void TurretNode<V>::take_target(Stage<V>& stage, const Object& node) {
    if (node == target_) return;
    set_target(node);
    is_target_from_group_ = true;
    stage.reporter.announce(self(), "target_changed"_name, target_);
}

template <Vector V>
void TurretNode<V>::check_target(Stage<V>& stage, const Stance& stance) {
    if (target_.was_freed()) {
        if (!is_target_from_group_)
            warn(self(), "its target was freed, so it stops. Set target to null first, or use target_group.");
        take_target(stage, {});
    }
    if (is_target_from_group_ && target_) {
        const bool still_counts = is_in_tree(target_) && target_.call("is_in_group"_name, target_group_).is_true() &&
                                  is_in_range(target_, stance.pivot) && !is_out_of_play(stage.level.body_for(target_));
        if (!still_counts) take_target(stage, {});
    }
    const bool has_no_shot =
        is_target_from_group_ && last_shot_.status != Status::ok && last_shot_.status != Status::empty;
    if (!target_group_.empty() && (!target_ || has_no_shot)) search(stage, stance);
}

template <Vector V>
void TurretNode<V>::search(Stage<V>& stage, const Stance& stance) {
    // A refusal is the costliest answer, so few are asked for at a time, and the next search goes on from there.
    constexpr double search_interval = 0.1;
    constexpr std::size_t most_tried = 3;
    const double now = stage.world().time();
    if (now < next_search_ && next_search_ - now <= search_interval) return;
    next_search_ = now + search_interval;

    std::vector<std::pair<double, Object>> candidates;
    const Object tree(self().call("get_tree"_name));
    for (const Object& node : items_of<Object>(tree.call("get_nodes_in_group"_name, target_group_))) {
        if (!node.is_a(spatial_class<V>)) continue;
        const double distance = length(global_frame<V>(node).origin - stance.pivot);
        if (distance <= range_ && physics_world_of<V>(node).id() == this->space())
            candidates.emplace_back(distance, node);
    }
    const auto nearness = [](const auto& candidate) { return std::pair(candidate.first, candidate.second.id()); };
    std::sort(candidates.begin(), candidates.end(),
              [&](const auto& a, const auto& b) { return nearness(a) < nearness(b); });

    keep_answer(stage, {{.status = Status::empty}});
    for (std::size_t seen = 0, tried = 0; seen < candidates.size() && tried < most_tried; ++seen) {
        const Object& node = candidates[candidates_passed_over_++ % candidates.size()].second;
        const TrackedBody<V>* const body = stage.level.body_for(node);
        if (is_out_of_play(body)) continue;
        ++tried;
        const BasicMotion<V> motion{global_frame<V>(node).origin, body != nullptr ? body->velocity() : V{}};
        keep_answer(stage, solve(stage, stance, node, motion, std::nullopt, 0));
        if (!last_shot_) continue;
        candidates_passed_over_ = 0;
        take_target(stage, node);
        return;
    }
}

template <Vector V>
void TurretNode<V>::run(WorldNode<V>& world, double delta) {
    is_on_target_ = false;
    if (const std::vector<std::string> problems = configuration_warnings(); !problems.empty()) {
        warn_once(self(), problems.front());
        return;
    }
    Stage<V>& stage = world.stage();
    std::optional<Stance> stance = target_.id() != 0 || !target_group_.empty() ? stance_of(stage) : std::nullopt;
    if (stance) check_target(stage, *stance);
    // With no target, it keeps the refusal from its last search.
    if (stance && !target_ && !target_group_.empty()) return;
    keep_answer(stage, {{.status = Status::empty}});
    if (!stance || !is_in_tree(target_)) return;
    const TrackedBody<V>* const body = stage.level.body_for(target_);
    if (is_out_of_play(body)) return;
    if (body != nullptr && std::exchange(target_jumps_, body->jump_count()) != body->jump_count()) {
        motion_.clear();
        progress_ = {};
    }
    if (body == nullptr && target_.is_a(by_dimension<V>("Area2D", "Area3D")))
        warn_once(self(), "shots pass through its target, " + name_in_messages(target_) + ". Put that in the group " +
                              group::targets + ".");

    motion_.add(stage.world().time(), global_frame<V>(target_).origin, world.teleport_speed());
    progress_.add(stage.world().time(), target_, world.teleport_speed());
    const std::optional<BasicMotion<V>> motion = motion_.motion();
    if (!motion || !is_in_range(target_, stance->pivot)) return;

    const double wait = gun()->wait(world);
    const double delay = wait < delta ? wait : 0;
    BasicClearShot<V> shot = solve(stage, *stance, target_, *motion, progress_.rate(), delay);
    is_on_target_ = turn(*stance, shot.direction, delta) && shot;
    // Turning carries a barrel that is off its base's axis to another place, and a stretched mount changes its length.
    constexpr int most_corrections = 3;
    for (int i = 0; i < most_corrections && is_on_target_ && wait < delta; ++i) {
        std::optional<Stance> turned = stance_of(stage);
        if (!turned || turned->shift_from(*stance) < 1e-3 * metre<V>) break;
        // Its speeds count from where it pointed at the start of the tick.
        turned->turret.direction = stance->turret.direction;
        stance = turned;
        shot = solve(stage, *stance, target_, *motion, progress_.rate(), delay);
        is_on_target_ = turn(*stance, shot.direction, delta) && shot;
    }
    keep_answer(stage, shot);
    if (fires_itself_ && is_on_target_ && wait < delta) gun()->pull(target_);
}

template <Vector V>
void TurretNode<V>::notify(Notification what) {
    Listed<TurretNode, V>::notify(what);
    if (what == Notification::enter_tree) {
        expect_world<V>(*this);
    } else if (what == Notification::child_order_changed && this->space() != 0) {
        this->update_warnings();
    }
}

template <Vector V>
std::vector<std::string> TurretNode<V>::configuration_warnings() const {
    const Object its_gun = gun();
    if (!its_gun) return {std::string("It has no gun. Add a ") + GunNode<V>::class_name + " below it."};
    std::vector<std::string> problems;
    const Object pivot = barrel();
    if (pivot != its_gun && !pivot.call<bool>("is_ancestor_of"_name, its_gun))
        problems.emplace_back("Its gun must be below its barrel, to turn with it.");
    if (pivot == self() || base_ == self())
        problems.emplace_back(
            "Its barrel and base must be other nodes, as its limits are measured from the turret itself.");
    if (min_yaw_ > max_yaw_) problems.emplace_back("Its min_yaw is above its max_yaw.");
    if (min_pitch_ > max_pitch_) problems.emplace_back("Its min_pitch is above its max_pitch.");
    return problems;
}

template <Vector V>
void TurretNode<V>::describe() {
    using Self = TurretNode;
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
                  "Whether it needs a clear shot. Every wall counts, even one that the shot could go through, so "
                  "switch it off for such shots.")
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
                                  "Limits that are a whole turn apart "
                                  "are none."))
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

template class TurretNode<Vec2>;
template class TurretNode<Vec3>;

}  // namespace deadeye::godot
