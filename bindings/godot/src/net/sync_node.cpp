#include "net/sync_node.hpp"

#include "generated/properties.hpp"
#include "nodes/world_node.hpp"

namespace deadeye::godot {
namespace {

void show_turn(const Object& entity, const Quat& rotation, const Values&) {
    set_global_axes(entity, frame_of(Transform{.rotation = rotation}));
}

void show_turn(const Object& entity, double rotation, const Values& values) {
    const auto is = [&](Flip flip) { return values[value_slot::flip] == static_cast<double>(flip); };
    if (is(Flip::none) == (global_frame<Vec2>(entity).determinant() < 0)) {
        const auto scale = entity.get<Vec2>("scale"_name);
        entity.set("scale"_name, Vec2{scale.x, -scale.y});
    }
    set_global_axes(entity, frame_of(Transform2{.rotation = rotation + (is(Flip::in_x) ? std::numbers::pi : 0)}));
}

}  // namespace

template <>
const EnumInfo& enum_info<Movement>() {
    static const EnumInfo info{
        "Deadeye",
        "Movement",
        {{"MOVEMENT_OWNER", "Owner",
          "The client moves it, with no delay, and the server takes its word for where it is."},
         {"MOVEMENT_SERVER", "Server",
          "The server moves it, from inputs that you send. Its own client is shown its predicted "
          "present position, and keeps its own rotation and values."},
         {"MOVEMENT_GAME", "Game",
          "The server moves it, and the game predicts that on its own client, whose copy is left alone."}}};
    return info;
}

template <Vector V>
std::vector<typename SyncNode<V>::Binding> SyncNode<V>::bind(std::vector<std::string>& problems) const {
    std::vector<Binding> bound;
    const auto add = [&](const char* list, const std::vector<std::string>& paths, std::size_t first, std::size_t end) {
        if (paths.size() > end - first)
            problems.push_back(std::string("It sends only the first ") + std::to_string(end - first) + " of its " +
                               list + ".");
        for (std::size_t i = 0; i < std::min(paths.size(), end - first); ++i) {
            const std::size_t colon = paths[i].find(':');
            const std::string node_path = colon == std::string::npos ? "" : paths[i].substr(0, colon);
            const Object node = node_path.empty() ? entity_ : entity_.call<Object>("get_node_or_null"_name, node_path);
            const Variant property = Variant(paths[i].substr(colon + 1)).converted(GDEXTENSION_VARIANT_TYPE_NODE_PATH);
            const Type type = node.call("get_indexed"_name, property).type();
            const bool is_number = type >= GDEXTENSION_VARIANT_TYPE_BOOL && type <= GDEXTENSION_VARIANT_TYPE_FLOAT;
            // The editor does not run the scripts whose variables these may be.
            if (!node || (!is_number && !is_in_editor()))
                problems.push_back("\"" + paths[i] + "\" in its " + list +
                                   " does not name a number or a bool of its parent or a node below that.");
            else
                bound.push_back({first + i, node, property});
        }
    };
    add("numbers", numbers_, value_slot::numbers, value_slot::angles);
    add("angles", angles_, value_slot::angles, value_slot::states);
    add("states", states_, value_slot::states, value_slot::animation);
    return bound;
}

template <Vector V>
const std::vector<typename SyncNode<V>::Binding>& SyncNode<V>::bindings() const {
    if (!bindings_) {
        std::vector<std::string> problems;
        bindings_ = bind(problems);
        for (const std::string& problem : problems) warn_once(self(), problem);
    }
    return *bindings_;
}

template <Vector V>
void SyncNode<V>::changed() {
    bindings_.reset();
    this->update_warnings();
}

template <Vector V>
double SyncNode<V>::priority_for(PeerId client, const std::optional<V>& viewer) const {
    const bool is_too_far = viewer && length(snapshot_.position - *viewer) > visibility_range_;
    return is_too_far || hidden_from_.contains(client) ? 0 : priority_;
}

template <Vector V>
RotationOf<V> SyncNode<V>::rotation_to_send(const SplitFrame<V>& place) {
    if constexpr (!is_3d<V>) {
        const bool has_turned_round = std::cos(place.rigid.rotation - snapshot_.rotation.value_or(0)) < 0;
        if (place.stretch.determinant() > 0)
            flip_ = Flip::none;
        else if (flip_ == Flip::none)
            flip_ = has_turned_round ? Flip::in_x : Flip::in_y;
        if (flip_ == Flip::in_x) return place.rigid.rotation - std::numbers::pi;
    }
    return place.rigid.rotation;
}

template <Vector V>
void SyncNode<V>::measure(double time, double teleport_speed) {
    const std::optional<SplitFrame<V>> place = split(global_frame<V>(entity_));
    const BasicTransform<V> pose = place ? BasicTransform<V>{place->rigid.position, rotation_to_send(*place)}
                                         : BasicTransform<V>{snapshot_.position};
    const bool follows_on = snapshot_.epoch == epoch_ && time > snapshot_.time && std::isfinite(snapshot_.time);
    velocity_ = follows_on ? (pose.position - snapshot_.position) / (time - snapshot_.time) : V{};
    if (length(velocity_) > teleport_speed) {
        velocity_ = {};
        // Only the server counts jumps, and not those that a client's own entity makes.
        if (peer() == server_peer) ++epoch_;
    }
    snapshot_ = {
        .time = time, .position = pose.position, .velocity = velocity_, .rotation = pose.rotation, .epoch = epoch_};
}

template <Vector V>
double SyncNode<V>::read_value(const Binding& binding) const {
    const Variant value = binding.node.call("get_indexed"_name, binding.property);
    const auto number = value.converted(GDEXTENSION_VARIANT_TYPE_FLOAT).as<double>();
    // One that the stream cannot carry would hold up every entity.
    constexpr double largest = 1e6;
    if (std::abs(number) <= largest) return binding.slot >= value_slot::states ? std::round(number) : number;
    warn_once(self(), "its value " + binding.property.text() + " is not within a million of 0, so 0 is sent.");
    return 0;
}

template <Vector V>
bool SyncNode<V>::watch_steps(double time) {
    // A new game has a new clock.
    if (!(time > watched_at_) || !std::isfinite(watched_at_)) {
        watched_at_ = time;
        stepped_at_ = -detail::infinity;
    }
    const double tick_start = std::exchange(watched_at_, time);

    Values steps{};
    steps[value_slot::cannot_fire] = play_state_.can_fire ? 0 : 1;
    steps[value_slot::out_of_play] = play_state_.is_in_play ? 0 : 1;
    // The level changes a body's layers as a tick starts, and its pose as the tick ends.
    if (steps[value_slot::out_of_play] != steps_[value_slot::out_of_play]) stepped_at_ = tick_start;

    bool has_jumped = animation_.follow(animation_player_, time - tick_start);
    for (const Binding& binding : bindings()) {
        if (binding.slot < value_slot::states) continue;
        steps[binding.slot] = read_value(binding);
        has_jumped = has_jumped || steps[binding.slot] != steps_[binding.slot];
    }
    if constexpr (!is_3d<V>) {
        // Which flip it is sent as is settled by `measure`.
        steps[value_slot::flip] = global_frame<V>(entity_).determinant() < 0 ? 1 : 0;
        has_jumped = has_jumped || steps[value_slot::flip] != steps_[value_slot::flip];
    }
    if (has_jumped) stepped_at_ = time;
    steps_ = steps;
    return has_jumped;
}

template <Vector V>
Values SyncNode<V>::read_values() const {
    Values values = steps_;
    values[value_slot::flip] = static_cast<double>(flip_);
    values[value_slot::step_countdown] = std::max(0.0, step_memory - (watched_at_ - stepped_at_));
    animation_.write(values);
    for (const Binding& binding : bindings()) {
        if (binding.slot < value_slot::states) values[binding.slot] = read_value(binding);
    }
    return values;
}

template <Vector V>
std::vector<std::size_t> SyncNode<V>::used_slots() const {
    std::vector<std::size_t> slots{value_slot::flip, value_slot::step_countdown};
    for (const Binding& binding : bindings()) slots.push_back(binding.slot);
    if (animation_player_)
        slots.insert(slots.end(), {value_slot::animation, value_slot::animation_phase, value_slot::animation_pace});
    return slots;
}

template <Vector V>
void SyncNode<V>::tell_scene_of(const PlayState& state) const {
    if (!entity_) return;
    const bool was_in_play = play_state_at(entity_).is_in_play;
    set_play_state(entity_, state);
    WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    if (world != nullptr && play_state_at(entity_).is_in_play != was_in_play) world->mark_changed(entity_);
}

template <Vector V>
void SyncNode<V>::change_play_state(const PlayState& state) {
    if (std::exchange(play_state_, state) != state) tell_scene_of(state);
}

template <Vector V>
bool SyncNode<V>::take_play_state(const Values& values) {
    const bool was_in_play = is_in_play();
    change_play_state(
        {.can_fire = values[value_slot::cannot_fire] == 0, .is_in_play = values[value_slot::out_of_play] == 0});
    return is_in_play() != was_in_play;
}

template <Vector V>
bool SyncNode<V>::may_change_play_state(const char* property) const {
    const WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    if (world == nullptr || world->session() == nullptr || world->session()->is_server()) return true;
    warn_once(self(), std::string("only the server may set ") + property + ". It then tells the clients.");
    return false;
}

template <Vector V>
void SyncNode<V>::set_can_fire(bool can_fire) {
    if (can_fire == play_state_.can_fire || !may_change_play_state("can_fire")) return;
    change_play_state({.can_fire = can_fire, .is_in_play = play_state_.is_in_play});
}

template <Vector V>
void SyncNode<V>::set_in_play(bool is_in_play) {
    if (is_in_play == play_state_.is_in_play || !may_change_play_state("in_play")) return;
    change_play_state({.can_fire = play_state_.can_fire, .is_in_play = is_in_play});
    // A handler may free this node, so nothing follows.
    self().call("emit_signal"_name, "in_play_changed"_name, is_in_play);
}

template <Vector V>
bool SyncNode<V>::show_position(const BasicView<V>& view, Chores& chores) {
    const bool is_jump = std::exchange(epoch_, view.epoch) != view.epoch || !has_been_shown_;
    has_been_shown_ = true;
    velocity_ = view.velocity;
    chores.emplace_back([entity = entity_, position = view.position, is_jump] {
        if (!is_in_tree(entity)) return;
        entity.call("set_global_position"_name, position);
        if (is_jump) entity.call("reset_physics_interpolation"_name);
    });
    return is_jump;
}

template <Vector V>
bool SyncNode<V>::show(const BasicView<V>& view, const Values& values, Chores& chores) {
    // The physics engine would move it too.
    if (!has_been_shown_ && entity_.is_a(by_dimension<V>("RigidBody2D", "RigidBody3D")))
        entity_.set("freeze"_name, true);
    animation_.pass_on_motion(values);
    chores.emplace_back(
        [entity = entity_, player = Object(animation_player_), bound = bindings(), rotation = view.rotation, values] {
            if (!is_in_tree(entity)) return;
            show_turn(entity, rotation, values);
            SyncedAnimation::show(player, values);
            for (const auto& [slot, node, property] : bound) {
                const Type type = node.call("get_indexed"_name, property).type();
                const double number = type == GDEXTENSION_VARIANT_TYPE_FLOAT ? values[slot] : std::round(values[slot]);
                node.call("set_indexed"_name, property, Variant(number).converted(type));
            }
        });
    return show_position(view, chores);
}

template <Vector V>
bool SyncNode<V>::set_present(bool is_present, Chores& chores) {
    if (std::exchange(is_present_, is_present) == is_present) return false;
    has_been_shown_ = false;
    if (!hides_when_absent_) return true;
    if (!is_present) was_visible_ = entity_.get<bool>("visible"_name);
    chores.emplace_back(
        [entity = entity_, is_visible = is_present && was_visible_] { entity.set("visible"_name, is_visible); });
    return true;
}

template <Vector V>
void SyncNode<V>::teleport(const V& position) {
    WorldNode<V>* const world = WorldNode<V>::first_in(this->space());
    if (!entity_ || !is_finite_vector(position)) {
        warn(self(),
             entity_ ? "teleport() needs a finite position." : "teleport() needs a spatial parent in the scene tree.");
    } else if (world != nullptr && world->session() != nullptr && !world->session()->is_server()) {
        warn(self(), "only the server may call teleport(). It then tells the clients.");
    } else {
        ++epoch_;
        entity_.call("set_global_position"_name, position);
        entity_.call("reset_physics_interpolation"_name);
        if (world != nullptr && world->stage_if_any() != nullptr) world->stage_if_any()->level.teleport(entity_);
    }
}

template <Vector V>
void SyncNode<V>::set_visibility_for(PeerId client, bool is_visible) {
    if (is_visible)
        hidden_from_.erase(client);
    else
        hidden_from_.insert(client);
}

template <Vector V>
void SyncNode<V>::notify(Notification what) {
    if (what == Notification::exit_tree && play_state_ != PlayState{}) tell_scene_of({});
    Listed<SyncNode, V>::notify(what);
    if (what == Notification::enter_tree) {
        const Object parent = parent_of(self());
        entity_ = parent.is_a(spatial_class<V>) ? parent : Object();
        bindings_.reset();
        if (play_state_ != PlayState{}) tell_scene_of(play_state_);
        if (!entity_ && !is_in_editor()) warn_once(self(), configuration_warnings().front());
    } else if (what == Notification::exit_tree) {
        entity_ = {};
    }
}

template <Vector V>
std::vector<std::string> SyncNode<V>::configuration_warnings() const {
    if (!entity_) return {std::string("Its parent must be a ") + spatial_class<V> + ", which it keeps in step."};
    std::vector<std::string> problems;
    bind(problems);
    return problems;
}

template <Vector V>
void SyncNode<V>::describe() {
    using Self = SyncNode;
    Class<Self>(
        "Node", "Keeps its parent in step over a network, and makes the guns below that networked.",
        "Add it to each player, bot or moving prop, in a scene that has a [DeadeyeNetwork{D}]. The parent needs "
        "the same path on every peer, as a [MultiplayerSpawner] gives it.\n"
        "This node's multiplayer authority says whose it is: a client's, or by default the server's. Set that "
        "on every peer. That peer works its guns. The others show it a little in the past, smoothly, and the "
        "server judges their shots against what they were shown.")
        .property("movement", &Self::movement_, hint::plain, "Who moves it, if it is a client's.")
        .property(
            "in_play", [](Self& self) { return self.play_state_.is_in_play; }, &Self::set_in_play, hint::plain,
            "Switch it off while the player is dead. No gun below the parent then fires, and shots, blasts and turrets "
            "pass the parent over. It is still shown and moved, and its projectiles fly on. Only the server may set "
            "it, and it then tells the clients. It works offline too.")
        .property(
            "can_fire", [](Self& self) { return self.play_state_.can_fire; }, &Self::set_can_fire, hint::plain,
            "Switch it off while the player is stunned. No gun below the parent then fires, but it can still be hit. "
            "Only the server may set it, and it then tells the clients. Shots that a client fired before it heard are "
            "refused. It works offline too.")
        .on_change(&Self::changed)
        .group("Values")
        .property(
            "animation_player", &Self::animation_player_, hint::node,
            "Its animation and its place in that are sent too, so that hit boxes are posed alike everywhere. Play it "
            "on the peer that moves the entity; the others only seek it, with no blending, sounds or method calls.")
        .property("numbers", &Self::numbers_, hint::plain,
                  "Up to 8 properties that are sent along and interpolated, such as [code]crouch[/code] or "
                  "[code]Head:position:y[/code], from the parent. They come from the peer that moves the entity, so "
                  "send a player's health in another way.")
        .property("angles", &Self::angles_, hint::plain,
                  "Up to 4 properties that are angles in radians, and are interpolated the short way round. Each is "
                  "one number, such as [code]Head:rotation:x[/code].")
        .property("states", &Self::states_, hint::plain,
                  "Up to 4 properties that are whole numbers or bools. They are not interpolated, and each change is "
                  "shown at the moment that it was made.")
        .on_change(nullptr)
        .group("Visibility")
        .property("priority", &Self::priority_, hint::range("0.001,1000,0.001,exp"),
                  "When not all entities fit in a packet, each is sent about as often as this says.")
        .limit("visibility_range", &Self::visibility_range_, hint::range("0,1000,0.01,or_greater,suffix:{m}"),
               "A client whose own entity is further away is told nothing of it, nor of its shots. With 0 there is no "
               "limit.")
        .property("hide_when_absent", &Self::hides_when_absent_, hint::plain,
                  "Whether a client hides the parent while it is not [member present].")
        .group("")
        .read_only("present", &Self::is_present_,
                   "False on a client that has not heard of it yet, or may not see it. It cannot be hit there.")
        .read_only("velocity", &Self::velocity_, "As it moves or is shown on this peer, during a networked game.")
        .read_only("server_position", &Self::server_position_,
                   "Where the server had the parent at [member server_time], during a networked game. On a client it "
                   "is from the newest snapshot, with no smoothing or prediction. Under [constant "
                   "Deadeye.MOVEMENT_GAME], correct your own prediction with it.")
        .read_only("server_time", &Self::server_time_,
                   "The moment that [member server_position] is from, on [member DeadeyeWorld{D}.time]. It is 0 until "
                   "there is one.")
        .method("teleport", &Self::teleport, {"position"},
                "On the server, puts the parent at a global position, as at a respawn. Nothing is smoothed across the "
                "jump, and a client that moves it is put there too.")
        .method("set_visibility_for", &Self::set_visibility_for, {"peer", "visible"},
                "On the server, says whether a client may see it and its shots.")
        .template signal<bool>("in_play_changed", {"in_play"},
                               "On every peer: [member in_play] has changed. This is the place to show a death.")
        .template signal<bool>("presence_changed", {"present"}, "On a client, it has come or gone.")
        .add_to_engine();
}

template class SyncNode<Vec2>;
template class SyncNode<Vec3>;

}  // namespace deadeye::godot
