#include "nodes/hit_box.hpp"

#include "engine/class.hpp"
#include "engine/overlay.hpp"
#include "nodes/world_node.hpp"

namespace deadeye::godot {
namespace {

constexpr Color hit_box_color{1, 0.45F, 0.2F, 0.6F};

constexpr const char* lost_move_problem =
    "it follows its bone, so setting its position or rotation does nothing. Set its offset.";

std::string missing_bone_problem(const std::string& bone) { return "Its skeleton has no bone named \"" + bone + "\"."; }

}  // namespace

template <Vector V>
Object HitBoxNode<V>::body() const {
    if (body_) return body_;
    const Object parent = parent_of(self());
    for (const char* kind :
         {collision_object_class<V>, by_dimension<V>("Skeleton2D", "Skeleton3D"), spatial_class<V>}) {
        if (Object found = nearest_upwards(parent, [&](const Object& above) { return above.is_a(kind); })) return found;
    }
    return self();
}

template <Vector V>
Frame<V> HitBoxNode<V>::frame() const {
    if (bone_index_ < 0 || is_child_of_skeleton_ || !is_in_tree(followed_skeleton_)) return global_frame<V>(self());
    return global_frame<V>(followed_skeleton_) * bone_pose_ * offset_;
}

template <Vector V>
bool HitBoxNode<V>::is_usable() const {
    return shape_ && is_supported_shape(shape_) &&
           !shape_.is_a(by_dimension<V>("WorldBoundaryShape2D", "WorldBoundaryShape3D"));
}

template <Vector V>
std::uint32_t HitBoxNode<V>::layers(std::uint32_t body_layers) const {
    if (is_disabled_) return 0;
    return layers_ != 0 ? layers_ : body_layers;
}

template <Vector V>
void HitBoxNode<V>::notify(Notification what) {
    if (what == Notification::enter_tree || what == Notification::ready) {
        attach_to_bone();
        show_shape();
    } else if (what == Notification::exit_tree) {
        on_pose_ = {};
    } else if (what == Notification::local_transform_changed_3d) {
        if (is_in_editor())
            take_offset_from_editor();
        else if (!is_moving_itself_ && on_pose_.source() != 0 && bone_index_ >= 0)
            warn_once(self(), lost_move_problem);
    } else if (what == Notification::draw && is_shown()) {
        shape_.call("draw"_name, self().call("get_canvas_item"_name), hit_box_color);
    }
}

template <Vector V>
void HitBoxNode<V>::changed() {
    if (!is_in_tree(self())) return;
    attach_to_bone();
    show_shape();
    self().call("update_configuration_warnings"_name);
    if (WorldNode<V>* const world = WorldNode<V>::first_in(physics_world_of<V>(self()).id()))
        world->mark_changed(self());
}

template <Vector V>
bool HitBoxNode<V>::is_shown() const {
    const Object tree(self().call("get_tree"_name));
    return shape_ && !is_disabled_ && (is_in_editor() || tree.get<bool>("debug_collisions_hint"_name));
}

template <Vector V>
void HitBoxNode<V>::show_shape() {
    if (!is_in_tree(self())) return;
    if (is_shown() && on_shape_change_.source() != shape_.id())
        on_shape_change_ = Connection(shape_, "changed"_name, [this](const Variant&) { show_shape(); });
    if constexpr (is_3d<V>) {
        if (is_shown() && !outline_) {
            outline_ = Object::create("MeshInstance3D");
            outline_.set("material_override"_name, plain_material(hit_box_color));
            outline_.set("cast_shadow"_name, 0);
            add_hidden_child(self(), outline_);
        }
        outline_.set("mesh"_name, is_shown() ? shape_.call("get_debug_mesh"_name) : Variant());
    } else {
        self().call("queue_redraw"_name);
    }
}

template <Vector V>
Object HitBoxNode<V>::skeleton() const {
    if (chosen_skeleton_) return chosen_skeleton_;
    return nearest_upwards(self(), [](const Object& above) { return above.is_a("Skeleton3D"); });
}

// A skeleton has the pose that is drawn, with its modifiers' work, only while it emits this signal.
template <Vector V>
void HitBoxNode<V>::attach_to_bone() {
    const Object found = bone_.empty() ? Object() : skeleton();
    if (found.id() != on_pose_.source() || bone_ != followed_bone_) {
        on_pose_ = {};
        followed_skeleton_ = found;
        followed_bone_ = bone_;
        skeleton_version_ = -1;
        bone_index_ = -1;
        if (!found) return;
        is_child_of_skeleton_ = parent_of(self()) == found;
        on_pose_ = Connection(found, "skeleton_updated"_name, [this](const Variant&) {
            read_bone_pose();
            move_to_bone();
        });
        self().call("set_notify_local_transform"_name, true);
        read_bone_pose();
        check_starting_place();
    }
    move_to_bone();
}

/// Warns of a place that a script gave it before it had its bone. A saved scene has the place that the bone last gave
/// it, so a node that came from one is left alone.
template <Vector V>
void HitBoxNode<V>::check_starting_place() const {
    if (has_been_on_bone_ || bone_index_ < 0 || is_in_editor() || !is_in_tree(followed_skeleton_)) return;
    const Object node = self();
    if (node.get<Object>("owner"_name) || !node.get<std::string>("scene_file_path"_name).empty()) return;
    constexpr double rounding = 1e-3 * metre<V>;
    const V on_bone = (global_frame<V>(followed_skeleton_) * bone_pose_ * offset_).origin;
    const bool was_placed = length(node.get<V>("position"_name)) > 0;
    if (was_placed && length(global_frame<V>(node).origin - on_bone) > rounding) warn_once(node, lost_move_problem);
}

template <Vector V>
void HitBoxNode<V>::read_bone_pose() {
    const auto version = followed_skeleton_.call<std::int64_t>("get_version"_name);
    if (std::exchange(skeleton_version_, version) != version) {
        const bool had_bone = bone_index_ >= 0;
        bone_index_ = followed_skeleton_.call<std::int64_t>("find_bone"_name, bone_);
        if (had_bone && bone_index_ < 0 && !is_in_editor()) warn_once(self(), missing_bone_problem(bone_));
    }
    if (bone_index_ >= 0) bone_pose_ = followed_skeleton_.call<Frame<V>>("get_bone_global_pose"_name, bone_index_);
}

template <Vector V>
void HitBoxNode<V>::move_to_bone() {
    if (bone_index_ < 0 || (!is_child_of_skeleton_ && !is_in_tree(followed_skeleton_))) return;
    is_moving_itself_ = true;
    has_been_on_bone_ = true;
    if (is_child_of_skeleton_)
        self().call("set_transform"_name, bone_pose_ * offset_);
    else
        self().call("set_global_transform"_name, frame());
    is_moving_itself_ = false;
}

template <Vector V>
void HitBoxNode<V>::take_offset_from_editor() {
    if (is_moving_itself_ || on_pose_.source() == 0 || bone_index_ < 0) return;
    if (!is_in_tree(followed_skeleton_)) return;
    const Frame<V> bone = global_frame<V>(followed_skeleton_) * bone_pose_;
    if (bone.determinant() != 0) offset_ = inverse(bone) * global_frame<V>(self());
}

template <Vector V>
std::vector<std::string> HitBoxNode<V>::configuration_warnings() const {
    std::vector<std::string> problems;
    if (!shape_)
        problems.emplace_back("It has no shape, so it cannot be hit.");
    else if (!is_usable())
        problems.push_back("A " + shape_.call("get_class"_name).text() + " is not supported as a hit box.");
    if (bone_.empty()) return problems;
    const Object found = skeleton();
    if (!found)
        problems.emplace_back("It names a bone, but has no skeleton. Put it under a Skeleton3D, or choose one.");
    else if (found.call<std::int64_t>("find_bone"_name, bone_) < 0)
        problems.push_back(missing_bone_problem(bone_));
    return problems;
}

template <Vector V>
std::optional<std::string> HitBoxNode<V>::suggestions(const std::string& property) const {
    if (property != "bone") return std::nullopt;
    const Object found = skeleton();
    return found.call<std::string>("get_concatenated_bone_names"_name);
}

template <Vector V>
void HitBoxNode<V>::describe() {
    using Self = HitBoxNode;
    const std::string place = by_dimension<V>("a [Bone2D]", "a [Skeleton3D] and choose a [member bone]");
    const std::string doc =
        "Put it under " + place +
        ", or put it under any node that is animated. A body that has hit "
        "boxes is hit on those alone, and not on the shapes that it moves with. An impact names the body as its node, "
        "and the hit box as its part.\nIt is drawn in the editor, and with Visible Collision Shapes.";
    Class<Self> to(spatial_class<V>, "One part of a target, such as a head, that follows a bone and is rewound.",
                   doc.c_str());
    to.on_change(&Self::changed)
        .property("shape", &Self::shape_, hint::resource,
                  "Round shapes and boxes are the fastest, and only they count as one target to a shot that pierces.");
    if constexpr (is_3d<V>) {
        to.property("bone", &Self::bone_, hint::plain,
                    "The bone that it follows. Without one, it stays where it is under its parent.")
            .property("offset", &Self::offset_, hint::plain,
                      "Its place on the [member bone]. Moving the node in the editor sets this. A script must set "
                      "this, and not the node's own transform.")
            .property("skeleton", &Self::chosen_skeleton_, hint::node, "If empty, the nearest one above it.");
    }
    to.property("surface", &Self::material_, hint::resource, "What it is made of. If empty, the body's material.")
        .property("collision_layer", &Self::layers_, hint::layers<V>(), "With none, it is on the layers of its body.")
        .property("disabled", &Self::is_disabled_, hint::plain, "Whether shots pass through it.")
        .property("body", &Self::body_, hint::node,
                  "The node that it is a part of. If empty, the nearest [CollisionObject{D}] above it, or else its "
                  "skeleton or its parent.")
        .add_to_engine();
}

template class HitBoxNode<Vec2>;
template class HitBoxNode<Vec3>;

}  // namespace deadeye::godot
