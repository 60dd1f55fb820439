#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "deadeye/vec.hpp"

namespace deadeye::cli {

struct Series {
    enum class Mark : std::uint8_t { line, dashes, dots, rings };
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
};

/// One SVG image, with the plots side by side.
std::string to_svg(const std::vector<Plot>& plots);

/// Text that stays text in HTML or SVG.
std::string escaped(std::string_view text);

}  // namespace deadeye::cli
