#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "deadeye/vec.hpp"

namespace deadeye::cli {

/// The palette's colours, by name.
namespace ink {
inline constexpr std::size_t blue = 0, red = 1, green = 2, pink = 3, orange = 4, sky = 5, black = 6, grey = 7;
}

struct Series {
    enum class Mark : std::uint8_t { line, dashes, dots, rings, hairline, area };
    std::string name;  ///< For the legend; empty to leave it out.
    Mark mark = Mark::line;
    std::size_t colour = 0;  ///< Into a palette that colour-blind readers can tell apart.
    std::vector<Vec2> points{};

    /// Ends a line, so that the next point starts another.
    void lift_pen();
};

struct Plot {
    std::string title, x_label, y_label;
    bool equal_scales = false;
    std::vector<Series> series{};
    double width = 520, height = 420;  ///< Pixels.
    bool is_bare = false;  ///< Whether it lacks title, legend and axes, for a page that gives them in its own text.
    std::optional<double> dot_width{};  ///< Pixels. By default, the more dots it has the smaller they are.
};

/// A view along one axis of the world.
struct Projection {
    struct Axis {
        double Vec3::* part;
        const char* name;
    };
    static constexpr Axis x{&Vec3::x, "x"}, y{&Vec3::y, "y"}, z{&Vec3::z, "z"};

    Axis across, up;

    Vec2 operator()(const Vec3& v) const { return {v.*across.part, v.*up.part}; }
};

/// One SVG image, with the plots side by side. They are all of one size.
std::string to_svg(const std::vector<Plot>& plots);

/// A series' `colour`, as CSS.
const char* css_colour(std::size_t colour);

/// Text that stays text in HTML or SVG.
std::string escaped(std::string_view text);

}  // namespace deadeye::cli
