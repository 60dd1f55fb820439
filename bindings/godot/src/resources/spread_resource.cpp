#include "resources/spread_resource.hpp"

#include "generated/properties.hpp"

namespace deadeye::godot {

Spread SpreadResource::spread() const {
    Spread spread{.pattern = pattern_, .half_angle = half_angle_, .points = points_};
    if (is_elliptical_) spread.vertical_half_angle = vertical_half_angle_;
    return spread;
}

void SpreadResource::set_cone(Pattern pattern, double half_angle) {
    pattern_ = pattern;
    half_angle_ = half_angle;
}

void SpreadResource::changed() { self().call("emit_changed"_name); }

void SpreadResource::describe() {
    using Self = SpreadResource;
    const Hint angle = hint::range("0,180,0.001,radians_as_degrees");
    Class<Self>("Resource", "The cone that a weapon's shots leave in.",
                "Each pellet's direction follows from a seed and the number of its shot, so every machine has the same "
                "ones. In 2D the cone is an arc.")
        .enumeration<Pattern>()
        .on_change(&Self::changed)
        .property("pattern", &Self::pattern_, hint::plain, "How pellets fall inside the cone.")
        .property("half_angle", &Self::half_angle_, angle, "Radians from the cone's axis to its edge.")
        .property("elliptical", &Self::is_elliptical_, hint::plain,
                  "Whether the cone has a [member vertical_half_angle] of its own. It is unused in 2D.")
        .property("vertical_half_angle", &Self::vertical_half_angle_, angle,
                  "Radians from the axis to the top of an [member elliptical] cone.")
        .property("points", &Self::points_, hint::plain,
                  "For [constant PATTERN_FIXED]: each pellet's right and up, as shares of the half-angles, inside the "
                  "unit circle. They are used in a cycle.")
        .add_to_engine();
}

}  // namespace deadeye::godot
