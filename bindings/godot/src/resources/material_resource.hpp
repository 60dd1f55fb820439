#pragma once

#include <deadeye/material.hpp>

#include "engine/instance.hpp"

namespace deadeye::godot {

class MaterialResource : public Instance {
public:
    static constexpr const char* class_name = "DeadeyeMaterial";
    static void describe();

    enum class Sticking { as_the_projectile_does, always, never };

    [[nodiscard]] Material material() const;

private:
    void changed();

    bool is_penetrable_ = false;
    double resistance_ = 1;
    double sheet_thickness_ = Material{}.sheet_thickness;
    bool overrides_bounce_ = false;
    double ricochet_angle_ = Material{}.ricochet_angle;
    Sticking sticking_ = Sticking::as_the_projectile_does;
};

}  // namespace deadeye::godot
