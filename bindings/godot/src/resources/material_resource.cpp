#include "resources/material_resource.hpp"

#include "engine/class.hpp"

namespace deadeye::godot {

template <>
const EnumInfo& enum_info<MaterialResource::Sticking>() {
    static const EnumInfo info{MaterialResource::class_name,
                               "Sticking",
                               {{"STICKING_DEFAULT", "Default", "The projectile's type decides."},
                                {"STICKING_ALWAYS", "Always", "It holds every shot that meets it, as glue does."},
                                {"STICKING_NEVER", "Never", "It holds none."}}};
    return info;
}

Material MaterialResource::material() const {
    Material material{.sheet_thickness = sheet_thickness_, .ricochet_angle = ricochet_angle_};
    if (is_penetrable_) material.resistance = resistance_;
    if (sticking_ != Sticking::as_the_projectile_does) material.sticks = sticking_ == Sticking::always;
    if (overrides_bounce_) {
        material.restitution = self().get<double>("bounce"_name);
        material.friction = self().get<double>("friction"_name);
    }
    return material;
}

void MaterialResource::changed() { self().call("emit_changed"_name); }

void MaterialResource::describe() {
    using Self = MaterialResource;
    Class<Self>("PhysicsMaterial", "What a surface does to the shots that meet it.",
                "Put it wherever Godot takes a [PhysicsMaterial]: on a body, a [GridMap] or a [TileSet]'s physics "
                "layer. For anything else, put it in metadata named [code]deadeye_material[/code] on a shape or its "
                "node, on its body or an ancestor, or on the material that a mesh is drawn in; or in a tile's custom "
                "data of that name. The nearest to the surface counts.\n"
                "Each impact names the material that it met, so a script that extends this can hold sounds and decals.")
        .enumeration<Sticking>()
        .on_change(&Self::changed)
        .property("penetrable", &Self::is_penetrable_, hint::plain,
                  "Whether a shot with enough penetration goes through.")
        .property("resistance", &Self::resistance_, hint::range("0,100,0.001,or_greater"),
                  "If it is [member penetrable], the penetration that a shot uses up for each metre or pixel.")
        .property("sheet_thickness", &Self::sheet_thickness_, hint::range("0,1,0.001,or_greater"),
                  "The thickness that a lone face counts as, such as a pane or a fence with nothing behind it.")
        .property("overrides_bounce", &Self::overrides_bounce_, hint::plain,
                  "Whether projectiles use [member PhysicsMaterial.bounce] and [member PhysicsMaterial.friction] here, "
                  "in place of their own restitution and friction.")
        .property("ricochet_angle", &Self::ricochet_angle_, hint::range("0,90,0.1,radians_as_degrees"),
                  "Radians from the surface. No shot ricochets that comes in more steeply, so use 0 for sand or flesh.")
        .property("sticking", &Self::sticking_, hint::plain, "Whether projectiles stick to it.")
        .add_to_engine();
}

}  // namespace deadeye::godot
