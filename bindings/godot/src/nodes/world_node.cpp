#include "nodes/world_node.hpp"

#include "engine/workers.hpp"
#include "nodes/gun.hpp"
#include "nodes/turret.hpp"

namespace deadeye::godot {

template <Vector V>
void WorldNode<V>::restart(double start_time, double max_rewind, std::optional<EntityId> local_player) {
    static std::uint64_t stages_made = 0;
    stage_number_ = ++stages_made;
    const std::unique_ptr<Stage<V>> earlier = std::move(stage_);
    const typename Simulation<V>::Options options{start_time, max_rewind, ticks_per_second(), local_player};
    stage_ = std::make_unique<Stage<V>>(self(), options, level_options_);
    if (earlier) stage_->drawing.take_nodes_of(earlier->drawing);
    stage_->catalog.update(atmosphere_at<V>(self()).gravity, ticks_per_second());
}

template <Vector V>
Stage<V>& WorldNode<V>::stage() {
    assert(this->space() != 0);
    if (!stage_) restart(0, is_in_editor() ? 0 : max_rewind_, {});
    stage_->level.catch_up();
    if (is_in_editor()) follow_editor();
    return *stage_;
}

/// No tick keeps the level up to date there, so the first question of each frame does.
template <Vector V>
void WorldNode<V>::follow_editor() {
    const auto frame = Object::singleton("Engine"_name).call<std::uint64_t>("get_process_frames"_name);
    if (std::exchange(last_editor_frame_, frame) == frame) return;
    stage_->catalog.update(atmosphere_at<V>(self()).gravity, ticks_per_second());
    stage_->level.follow_editor();
    // Nothing moves in it, but what has been removed is only let go as time passes.
    stage_->simulation.advance(stage_->world().time() + 1 / ticks_per_second());
}

template <Vector V>
void WorldNode<V>::mark_changed(const Object& node) {
    if (stage_) stage_->level.refresh(node);
}

template <Vector V>
void WorldNode<V>::take_level_options() {
    if (stage_) stage_->level.set_options(level_options_);
}

template <Vector V>
void WorldNode<V>::take_max_rewind() {
    if (!stage_ || is_in_editor()) return;
    if (session_ || is_at_work_ || stage_->simulation.projectile_count() > 0)
        warn(self(), "max_rewind was changed during a game, and takes effect when the node next enters the tree.");
    else
        restart(stage_->world().time(), max_rewind_, {});
}

template <Vector V>
void WorldNode<V>::notify(Notification what) {
    if (what == Notification::exit_tree) leave_tree();
    Listed<WorldNode, V>::notify(what);

    const Object node = what == Notification::post_initialize ? Object() : self();
    if (what == Notification::enter_tree && !is_in_editor()) {
        node.call("set_physics_process_internal"_name, true);
        node.call("set_process_internal"_name, true);
    } else if (what == Notification::internal_physics_process && advances_itself_) {
        // Deferred, so that it comes after every script and animation of this frame, and after the skeletons' updates.
        const auto delta = node.call<double>("get_physics_process_delta_time"_name);
        const auto tick = [this, delta](const Variant&) {
            if (this->space() != 0) advance(delta);
        };
        callable(node, tick).call("call_deferred"_name);
    } else if (what == Notification::internal_process && advances_itself_) {
        // The engine's fraction goes on cycling while time stands still.
        draw(has_flown_ ? Object::singleton("Engine"_name).call<double>("get_physics_interpolation_fraction"_name) : 1);
    }
}

template <Vector V>
void WorldNode<V>::leave_tree() {
    if (const std::size_t dropped = stage_ ? stage_->simulation.projectile_count() : 0; dropped > 0) {
        // It waits for the next frame, which never comes if the game is quitting.
        constexpr int one_shot = 4;  // Object.CONNECT_ONE_SHOT
        const std::string message = name_in_messages(self()) + ": it left the scene tree with projectiles in flight (" +
                                    std::to_string(dropped) +
                                    "), which were dropped. Call clear() first if that is meant.";
        const Object tree(self().call("get_tree"_name));
        tree.call("connect"_name, "process_frame"_name,
                  callable(tree, [message](const Variant&) { warn({}, message); }), one_shot);
    }
    session_.reset();
    stage_.reset();
    collect_workers();
}

template <Vector V>
bool WorldNode<V>::may_advance(double delta) const {
    if (this->space() == 0)
        warn(self(), "advance() needs the node to be in the scene tree.");
    else if (is_at_work_)
        warn(self(), "advance() was called during a tick.");
    else if (!(delta >= 0 && delta <= 60))
        warn(self(), "advance() takes from 0 to 60 seconds, not " + Variant(delta).text() + ".");
    else if (const std::optional<std::string> problem = this->warning_if_second())
        warn_once(self(), *problem);
    else
        return delta > 0;
    return false;
}

template <Vector V>
void WorldNode<V>::advance(double delta) {
    has_flown_ = false;
    if (!may_advance(delta)) return;
    is_at_work_ = true;
    // Not `stage()`, which would put the bodies that have changed in their new places with no move.
    if (!stage_) restart(0, max_rewind_, {});
    stage_->catalog.update(atmosphere_at<V>(self()).gravity, ticks_per_second());
    const double end = session_ ? session_->tick_end(delta) : stage_->world().time() + delta;
    if (end > stage_->world().time()) {
        has_flown_ = true;
        fly(end);
        run_guns(delta);
    }
    if (session_) session_->finish_tick();
    is_at_work_ = false;

    // A handler may free this node, so nothing follows.
    emit_all(stage_->reporter.take_outbox());
}

template <Vector V>
ParallelFor WorldNode<V>::jobs() const {
    // For fewer, waking a thread takes about as long as it saves.
    constexpr std::size_t fewest_projectiles = 4096;
    const bool is_worth_it = uses_threads_ && stage_->simulation.projectile_count() >= fewest_projectiles;
    return is_worth_it ? ParallelFor(run_on_workers) : ParallelFor();
}

template <Vector V>
void WorldNode<V>::fly(double end) {
    Stage<V>& current = *stage_;
    current.level.start_tick(end - current.world().time());
    current.drawing.start_tick();
    const Written<BasicEvent<V>> events = current.simulation.advance(end, jobs());
    current.level.finish_tick();
    if (!events) warn_once(self(), refusal_of("a tick", events.status));

    std::vector<BasicEvent<V>> networked;
    std::unordered_map<ObjectId, Origin> origins;
    for (const BasicEvent<V>& event : events) {
        if (event.kind == EventKind::stick) current.drawing.note_stuck(event);
        if (session_ && is_networked(event.label)) {
            networked.push_back(event);
            continue;
        }
        const auto [known, is_new] = origins.try_emplace(event.label.user);
        if (is_new && event.label.user != fired_by_no_node)
            known->second = GunNode<V>::origin_of(Object::from_id(event.label.user));
        Origin origin = known->second;
        if (const std::optional<Object> holder = current.gun_holders.shooter_of(event.projectile))
            origin.shooter = *holder;
        current.reporter.report(event, origin);
    }
    if (session_) session_->take_events(networked);
}

template <Vector V>
void WorldNode<V>::run_guns(double delta) {
    const auto can_process = [](const Object& node) { return is_in_tree(node) && node.call<bool>("can_process"_name); };
    for (const Ref<TurretNode<V>>& turret : TurretNode<V>::all_in(this->space())) {
        if (can_process(turret)) turret->run(*this, delta);
    }
    for (const Ref<GunNode<V>>& gun : GunNode<V>::all_in(this->space())) {
        if (!gun || !gun->has_work()) continue;
        if (can_process(gun))
            gun->run(*this, delta);
        else
            gun->forget_inputs();
    }
}

template <Vector V>
void WorldNode<V>::draw(double share) {
    if (stage_) stage_->drawing.draw(share >= 0 ? std::min(share, 1.0) : 0, jobs());
}

template <Vector V>
bool WorldNode<V>::make_room(std::size_t more) {
    Simulation<V>& simulation = stage_->simulation;
    if (simulation.projectile_count() + more > max_projectiles_) {
        warn_once(self(), "shots are lost, because they would be more than max_projectiles (" +
                              std::to_string(max_projectiles_) + ").");
        return false;
    }
    const Status status = simulation.reserve_projectiles(more);
    if (status != Status::ok) warn_once(self(), std::string("shots are lost: ") + deadeye::describe(status) + ".");
    return status == Status::ok;
}

template <Vector V>
void WorldNode<V>::make_spare_room(std::size_t more) {
    Simulation<V>& simulation = stage_->simulation;
    const std::size_t live = simulation.projectile_count();
    if (live < max_projectiles_) simulation.reserve_projectiles(std::min(more, max_projectiles_ - live));
}

template <Vector V>
std::vector<std::string> WorldNode<V>::configuration_warnings() const {
    const std::optional<std::string> problem = this->warning_if_second();
    return problem ? std::vector{*problem} : std::vector<std::string>();
}

template <Vector V>
void WorldNode<V>::describe() {
    using Self = WorldNode;
    Class<Self> to(
        spatial_class<V>, "Flies and draws all the projectiles of a scene, and answers casts.",
        "Add one anywhere in the tree. It takes the collision shapes and maps of its viewport's physics "
        "space, and follows them as they move, change, come and go. Gravity and the tick rate are the project's.\n"
        "Static bodies and maps are [i]walls[/i], which stop or bounce shots and give cover. Characters, rigid bodies "
        "and hit boxes are [i]targets[/i], which are hit, pierced and caught in blasts. The groups "
        "[code]deadeye_walls[/code], [code]deadeye_targets[/code] and [code]deadeye_ignore[/code] change that for a "
        "node "
        "and all below it, and [code]deadeye_meshes[/code] takes in meshes that have no collision shape.\n"
        "It runs at the end of each physics frame, after every [method Node._physics_process], and then emits its "
        "signals. All positions are global.");
    const auto option = [](auto field) { return [field](Self& self) -> auto& { return self.level_options_.*field; }; };
    to.property("max_projectiles", &Self::max_projectiles_, hint::range("1,4194304,1,exp"),
                "The most that may be in flight. Memory is only taken as it is needed.")
        .property("use_threads", &Self::uses_threads_, hint::plain,
                  "Whether the [WorkerThreadPool] shares the work when there are thousands of projectiles. The results "
                  "are the same.")
        .property("auto_advance", &Self::advances_itself_, hint::plain,
                  "Whether it runs and draws by itself. If not, call [method advance] and [method draw_projectiles].")
        .read_only(
            "time", [](Self& self) { return self.stage_ ? self.stage_->world().time() : 0.0; },
            "Seconds that it has run. On a network's client it is the server's time.")
        .read_only(
            "projectile_count", [](Self& self) { return self.stage_ ? self.stage_->simulation.projectile_count() : 0; },
            "How many are in flight, at rest or stuck.")
        .on_change(&Self::take_max_rewind)
        .property("max_rewind", &Self::max_rewind_, hint::range("0,5,0.01,suffix:s"),
                  "Seconds of the past that are kept, for lag compensation. Set it before the game starts. On a "
                  "network it should cover a client's round trip and about 0.1 s more. A slower client's shots count, "
                  "but are rewound only this far.")
        .on_change(&Self::take_level_options)
        .group("Level")
        .property("collision_mask", option(&LevelOptions::collision_mask), hint::layers<V>(),
                  "The physics layers that any shot may meet.")
        .property(
            "collide_with_areas", option(&LevelOptions::collides_with_areas), hint::plain,
            "Whether every [Area{D}] is a target. If not, only those in the group [code]deadeye_targets[/code] are.")
        .property("mesh_layer", option(&LevelOptions::mesh_layer), hint::layers<V>(),
                  "The physics layers of the meshes in the group [code]deadeye_meshes[/code].")
        .property("teleport_speed", option(&LevelOptions::teleport_speed),
                  hint::range("1,100000,1,or_greater,suffix:{m}/s"),
                  "A body that moves faster than this has jumped, as after [method teleport].")
        .property(
            "checks_per_tick", option(&LevelOptions::checks_per_tick), hint::range("0,4096,1,or_greater"),
            "Godot does not say when a static body moves, or any body's layers or shapes change. So each tick looks "
            "at this many shapes of still bodies, and as many of those that move or have changed before. In a "
            "larger scene a first change may be noticed some ticks late, unless you call [method refresh].")
        .method(
            "advance", &Self::advance, {"delta"},
            "Runs one tick of so many seconds, and emits its signals. It is for a world without [member auto_advance].")
        .method(
            "draw_projectiles", &Self::draw, {{"fraction", 1.0}},
            "Fills the multimeshes, so far through the last tick. It is for a world without [member auto_advance].");
    to.template signal<std::int64_t>(
        "projectile_removed", {"id"},
        "A projectile was taken away with no impact: by [method remove_projectile] or [method clear], here or on the "
        "server, or because the server refused its shot. It comes with the next tick's signals.");
    add_projectile_methods(to);
    add_query_methods(to);
    add_impact_signals<V>(to);
    to.add_to_engine();
}

template class WorldNode<Vec2>;
template class WorldNode<Vec3>;

}  // namespace deadeye::godot
