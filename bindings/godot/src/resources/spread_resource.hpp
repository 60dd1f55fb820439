#pragma once

#include <deadeye/spread.hpp>
#include <vector>

#include "engine/instance.hpp"

namespace deadeye::godot {

class SpreadResource : public Instance {
public:
    static constexpr const char* class_name = "DeadeyeSpread";
    static void describe();

    /// It refers to this resource's points.
    [[nodiscard]] Spread spread() const;
    void set_cone(Pattern pattern, double half_angle);

private:
    void changed();

    Pattern pattern_ = Pattern::uniform;
    double half_angle_ = 0;
    bool is_elliptical_ = false;
    double vertical_half_angle_ = 0;
    std::vector<Vec2> points_;
};

}  // namespace deadeye::godot
