// At each tick a turret solves the shot that would leave when its gun is next ready, and turns towards that as far as
// its speeds allow. It fires in the tick in which the barrel gets there. So every shot is solved for its own moment.

#include "nodes/turret.hpp"

#include "nodes/aim_through_walls.hpp"
#include "nodes/pointing.hpp"

namespace deadeye::godot {
namespace {

/// Whether a node's body has shapes, but none that can be hit now: it is dead, or waits in a pool.
template <Vector V>
bool is_out_of_play(const TrackedBody<V>* body) {
    return body != nullptr && !body->mark();
}

}  // namespace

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
    const EntityId target = mark ? body->traits().id : no_entity;
    const std::optional<BasicClearShot<V>> through_walls =
        aim_through_walls(stage, stance.ballistics, request, line, target, delay);
    BasicClearShot<V> shot = through_walls ? *through_walls : aim_clear(stage.world().scene(), request, line);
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

template class TurretNode<Vec2>;
template class TurretNode<Vec3>;

}  // namespace deadeye::godot
