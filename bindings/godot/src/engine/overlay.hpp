#pragma once

// What the add-on's nodes draw with.

#include "engine/tree.hpp"

namespace deadeye::godot {

/// A 3D material of one colour, which light does not change.
inline Object plain_material(const Color& color) {
    // Of BaseMaterial3D.
    constexpr int unshaded = 0;
    constexpr int alpha_transparency = 1;
    Object material = Object::create("StandardMaterial3D");
    material.set("shading_mode"_name, unshaded);
    material.set("albedo_color"_name, color);
    if (color.alpha < 1) material.set("transparency"_name, alpha_transparency);
    return material;
}

/// A hidden child that is placed in the world's own frame, and that Godot's physics interpolation leaves alone.
inline Object add_overlay(const Object& parent, const char* class_name) {
    constexpr int interpolation_off = 2;  // Node.PHYSICS_INTERPOLATION_MODE_OFF
    Object overlay = Object::create(class_name);
    overlay.set("top_level"_name, true);
    overlay.set("physics_interpolation_mode"_name, interpolation_off);
    add_hidden_child(parent, overlay);
    return overlay;
}

}  // namespace deadeye::godot
