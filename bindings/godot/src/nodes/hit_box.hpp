#pragma once

#include "engine/instance.hpp"
#include "engine/tree.hpp"
#include "resources/material_resource.hpp"

namespace deadeye::godot {

template <Vector V>
class HitBoxNode : public Instance {
public:
    static constexpr const char* class_name = by_dimension<V>("DeadeyeHitBox2D", "DeadeyeHitBox3D");
    static void describe();

    /// The node that it is a part of.
    [[nodiscard]] Object body() const;
    /// Where it is in the world. Unless it is the skeleton's child, the node only gets there with the next pose.
    [[nodiscard]] Frame<V> frame() const;
    [[nodiscard]] const Object& shape() const { return shape_; }
    [[nodiscard]] bool is_usable() const;
    [[nodiscard]] const Object& material() const { return material_; }
    [[nodiscard]] std::uint32_t layers(std::uint32_t body_layers) const;

    void notify(Notification what) override;
    [[nodiscard]] std::vector<std::string> configuration_warnings() const override;
    [[nodiscard]] std::optional<std::string> suggestions(const std::string& property) const override;

private:
    void changed();
    [[nodiscard]] bool is_shown() const;
    void show_shape();

    [[nodiscard]] Object skeleton() const;
    void attach_to_bone();
    void read_bone_pose();
    void move_to_bone();
    void take_offset_from_editor();
    void check_starting_place() const;

    Ref<std::conditional_t<is_3d<V>, Builtin<"Shape3D">, Builtin<"Shape2D">>> shape_;
    Ref<MaterialResource> material_;
    SpatialRef<V> body_;
    std::uint32_t layers_ = 0;
    bool is_disabled_ = false;
    Connection on_shape_change_;

    // In 3D.
    std::string bone_;
    Frame<V> offset_;
    Ref<Builtin<"Skeleton3D">> chosen_skeleton_;
    Object followed_skeleton_;
    std::string followed_bone_;
    std::int64_t skeleton_version_ = -1;  ///< That `bone_index_` was found in.
    std::int64_t bone_index_ = -1;
    Frame<V> bone_pose_;  ///< In the skeleton, as it was last drawn.
    bool is_child_of_skeleton_ = false;
    bool is_moving_itself_ = false;
    bool has_been_on_bone_ = false;
    Connection on_pose_;
    Object outline_;
};

}  // namespace deadeye::godot
