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

void show_animation(const Object& player, const Values& values) {
    const Variant names = player.call("get_animation_list"_name);
    const double number = values[value_slot::animation];
    if (!(number >= 1 && number <= static_cast<double>(names.size()))) return;
    const Variant name = names[static_cast<std::size_t>(number) - 1];
    if (player.call<bool>("is_playing"_name)) player.call("pause"_name);
    if (player.get<std::string>("assigned_animation"_name) != name.text()) player.set("assigned_animation"_name, name);
    const auto duration = player.call<Object>("get_animation"_name, name).get<double>("length"_name);
    const bool applies_at_once = true;
    const bool skips_calls_and_sounds = true;
    player.call("seek"_name, values[value_slot::animation_phase] * duration, applies_at_once, skips_calls_and_sounds);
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

std::array<GameValue, value_slot::count> value_kinds() {
    std::array<GameValue, value_slot::count> kinds{};
    for (std::size_t i = value_slot::angles; i < value_slot::states; ++i) kinds[i].kind = ValueKind::angle;
    for (std::size_t i = value_slot::states; i <= value_slot::animation; ++i) kinds[i].kind = ValueKind::state;
    kinds[value_slot::animation_phase] = {.kind = ValueKind::cycle, .step = 1. / 4096, .period = 1};
    kinds[value_slot::flip].kind = ValueKind::state;
    return kinds;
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
Values SyncNode<V>::read_values() const {
    Values values{};
    values[value_slot::flip] = static_cast<double>(flip_);
    for (const auto& [slot, node, property] : bindings()) {
        const auto number =
            node.call("get_indexed"_name, property).converted(GDEXTENSION_VARIANT_TYPE_FLOAT).template as<double>();
        // One that the stream cannot carry would hold up every entity.
        constexpr double largest = 1e6;
        if (std::abs(number) <= largest)
            values[slot] = slot >= value_slot::states ? std::round(number) : number;
        else
            warn_once(self(), "its value " + property.text() + " is not within a million of 0, so 0 is sent.");
    }
    const Object& player = animation_player_;
    if (const Variant name = player.get("assigned_animation"_name); name.is_true()) {
        values[value_slot::animation] = 1 + player.call("get_animation_list"_name).call("find"_name, name).as<double>();
        const auto duration = player.call<Object>("get_animation"_name, name).get<double>("length"_name);
        // The end of an animation that does not loop must not be taken for its start.
        constexpr double last_phase = 0.999;
        values[value_slot::animation_phase] =
            std::min(player.get<double>("current_animation_position"_name) / duration, last_phase);
    }
    return values;
}

template <Vector V>
std::vector<std::size_t> SyncNode<V>::used_slots() const {
    std::vector<std::size_t> slots{value_slot::flip};
    for (const Binding& binding : bindings()) slots.push_back(binding.slot);
    if (animation_player_) slots.insert(slots.end(), {value_slot::animation, value_slot::animation_phase});
    return slots;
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
    chores.emplace_back(
        [entity = entity_, player = Object(animation_player_), bound = bindings(), rotation = view.rotation, values] {
            if (!is_in_tree(entity)) return;
            show_turn(entity, rotation, values);
            show_animation(player, values);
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
    Listed<SyncNode, V>::notify(what);
    if (what == Notification::enter_tree) {
        const Object parent = parent_of(self());
        entity_ = parent.is_a(spatial_class<V>) ? parent : Object();
        bindings_.reset();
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
        .property("can_fire", &Self::can_fire_, hint::plain,
                  "On the server, switch it off while the player is dead or stunned, and their shots are refused.")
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
                  "Up to 4 properties that are whole numbers or bools, and are not interpolated.")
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
        .template signal<bool>("presence_changed", {"present"}, "On a client, it has come or gone.")
        .add_to_engine();
}

template class SyncNode<Vec2>;
template class SyncNode<Vec3>;

}  // namespace deadeye::godot
