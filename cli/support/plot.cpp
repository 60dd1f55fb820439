#include "cli/support/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace deadeye::cli {
namespace {

// Okabe and Ito's palette, and a grey.
constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#999999"};
/// The margins around the area that is drawn in, in pixels.
constexpr double left = 62, right = 18, bottom = 50;
/// The legend's rows start this far down, and are this far apart.
constexpr double legend_top = 42, legend_row = 18;

bool is_drawn(const Vec2& point) { return std::abs(point.x) < 1e150 && std::abs(point.y) < 1e150; }

/// The range of values along one side of a plot.
struct Axis {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    void include(double value) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    void widen_to(double span) {
        const double middle = low <= high ? (low + high) / 2 : 0;
        low = middle - span / 2;
        high = middle + span / 2;
    }
    /// Leaves room around the values, and gives a span to an axis that has one value or none.
    void pad() {
        constexpr double growth = 1.08;
        // Any narrower, and rounding would make its ticks fall together.
        const double narrowest = 1e-9 * std::abs(high) + 1e-150;
        if (high > low)
            widen_to(std::max((high - low) * growth, narrowest));
        else
            widen_to(low == high ? std::max(1.0, std::abs(low)) : 1);
    }
    [[nodiscard]] double share(double value) const { return (value - low) / (high - low); }
    /// The multiples of a round step.
    [[nodiscard]] std::vector<double> ticks() const {
        constexpr double usual_ticks = 7;
        constexpr std::size_t most_ticks = 12;
        const double rough = (high - low) / usual_ticks;
        const double power = std::pow(10, std::floor(std::log10(rough)));
        double step = 2 * power;
        if (rough > 2 * power) step = 5 * power;
        if (rough > 5 * power) step = 10 * power;
        std::vector<double> values;
        // Adding 0 turns -0 into 0.
        for (double i = std::ceil(low / step); i * step <= high && values.size() < most_ticks; ++i)
            values.push_back(i * step + 0.0);
        return values;
    }
};

/// The area that a plot's points are drawn in, in pixels, and the values that it spans.
struct PlotArea {
    Vec2 corner;
    Vec2 size;
    Axis x{};
    Axis y{};

    void fit(const Plot& plot) {
        for (const Series& series : plot.series) {
            for (const Vec2& point : series.points) {
                if (!is_drawn(point)) continue;
                x.include(point.x);
                y.include(point.y);
            }
        }
        x.pad();
        y.pad();
        if (!plot.equal_scales) return;
        const double per_pixel = std::max((x.high - x.low) / size.x, (y.high - y.low) / size.y);
        x.widen_to(per_pixel * size.x);
        y.widen_to(per_pixel * size.y);
    }
    [[nodiscard]] Vec2 pixel(const Vec2& point) const {
        return {corner.x + x.share(point.x) * size.x, corner.y + (1 - y.share(point.y)) * size.y};
    }
};

/// In pixels. All of a plot's dots are of one size, so that a series with few does not look the more important.
double dot_width_of(const Plot& plot) {
    constexpr std::size_t crowd = 200;
    constexpr double in_a_crowd = 3.5, when_few = 6;
    std::size_t dots = 0;
    for (const Series& series : plot.series) {
        if (series.mark == Series::Mark::dots) dots += series.points.size();
    }
    return plot.dot_width.value_or(dots > crowd ? in_a_crowd : when_few);
}

std::string path_through(const std::vector<Vec2>& pixels, Series::Mark mark) {
    std::string path;
    bool is_pen_down = false;
    for (const Vec2& p : pixels) {
        if (!is_drawn(p)) {
            is_pen_down = false;
        } else if (mark == Series::Mark::rings) {
            path += fmt::format("M{:.1f} {:.1f}a4 4 0 1 0 .01 0", p.x, p.y - 4);
        } else if (mark == Series::Mark::dots) {
            path += fmt::format("M{:.1f} {:.1f}h.01", p.x, p.y);
        } else {
            path += fmt::format("{}{:.1f} {:.1f}", is_pen_down ? 'L' : 'M', p.x, p.y);
            is_pen_down = true;
        }
    }
    return path;
}

std::string marks(const Series& series, const std::vector<Vec2>& pixels, double dot_width) {
    const char* colour = css_colour(series.colour);
    const std::string path = path_through(pixels, series.mark);
    if (series.mark == Series::Mark::area)
        return fmt::format(R"(<path d="{}" fill="{}" opacity="0.2"/>)", path, colour);
    const bool dots = series.mark == Series::Mark::dots;
    const double line_width = series.mark == Series::Mark::hairline ? 0.9 : 1.6;
    return fmt::format(
        R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round" opacity="{}"{}/>)",
        path, colour, dots ? dot_width : line_width, dots ? 0.7 : 0.9,
        series.mark == Series::Mark::dashes ? R"( stroke-dasharray="5 4")" : "");
}

std::string all_marks(const Plot& plot, const PlotArea& area) {
    const double dot_width = dot_width_of(plot);
    std::string svg;
    for (const Series& series : plot.series) {
        std::vector<Vec2> pixels(series.points.size());
        std::ranges::transform(series.points, pixels.begin(), [&](const Vec2& point) { return area.pixel(point); });
        svg += '\n' + marks(series, pixels, dot_width);
    }
    return svg;
}

struct Legend {
    std::string svg;
    double last_row = legend_top;
};

Legend legend_of(const Plot& plot) {
    // Pixels: an entry's mark and gaps, and an average letter.
    constexpr double mark_width = 30, letter_width = 6.4, dot_width = 6;
    Legend legend;
    double x = left;
    for (const Series& series : plot.series) {
        if (series.name.empty() || series.points.empty()) continue;
        const double width = mark_width + letter_width * static_cast<double>(series.name.size());
        if (x > left && x + width > plot.width + right) {
            x = left;
            legend.last_row += legend_row;
        }
        const double y = legend.last_row;
        const bool is_line = series.mark != Series::Mark::dots && series.mark != Series::Mark::rings;
        const std::vector<Vec2> sample =
            is_line ? std::vector<Vec2>{{x, y}, {x + 14, y}} : std::vector<Vec2>{{x + 9, y}};
        legend.svg += marks(series, sample, dot_width);
        legend.svg += fmt::format(R"(<text x="{:.0f}" y="{}">{}</text>)", x + 19, y + 4, escaped(series.name));
        x += width;
    }
    return legend;
}

/// The grid, the border and the labels.
std::string axes_of(const Plot& plot, const PlotArea& area) {
    const double top = area.corner.y;
    std::string svg;
    for (const double tick : area.x.ticks()) {
        svg += fmt::format(
            R"(<path d="M{0:.1f} {1}v{2}" stroke="#e6e6e6"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4:.6g}</text>)",
            area.pixel({tick, 0}).x, top, area.size.y, top + area.size.y + 16, tick);
    }
    for (const double tick : area.y.ticks()) {
        svg += fmt::format(
            R"(<path d="M{0} {1:.1f}h{2}" stroke="#e6e6e6"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:.6g}</text>)",
            left, area.pixel({0, tick}).y, area.size.x, left - 6, tick);
    }
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#bbb"/>)", left, top,
                       area.size.x, area.size.y);
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", left + area.size.x / 2,
                       plot.height - 12, escaped(plot.x_label));
    svg += fmt::format(R"svg(<text transform="translate(15 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
                       top + area.size.y / 2, escaped(plot.y_label));
    return svg;
}

std::string bare_panel(const Plot& plot) {
    PlotArea area{.corner = {}, .size = {plot.width, plot.height}};
    area.fit(plot);
    return all_marks(plot, area);
}

std::string panel(const Plot& plot) {
    const Legend legend = legend_of(plot);
    const double top = legend.last_row + 16;
    PlotArea area{.corner = {left, top}, .size = {plot.width - left - right, plot.height - top - bottom}};
    area.fit(plot);
    const std::string title =
        fmt::format(R"(<text x="{}" y="22" font-size="15" font-weight="600">{}</text>)", left, escaped(plot.title));
    return title + axes_of(plot, area) + all_marks(plot, area) + legend.svg;
}

}  // namespace

void Series::lift_pen() { points.push_back({std::numeric_limits<double>::quiet_NaN(), 0}); }

const char* css_colour(std::size_t colour) { return palette[colour % palette.size()]; }

std::string escaped(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (std::string_view("<>&\"'").find(letter) != std::string_view::npos)
            result += fmt::format("&#{};", static_cast<int>(letter));
        else
            result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return result;
}

std::string to_svg(const std::vector<Plot>& plots) {
    const double panel_width = plots.front().width;
    const double panel_height = plots.front().height;
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {0} {1}" width="{0}" height="{1}" font-family="system-ui,sans-serif" font-size="12" fill="#222">)"
        R"(<rect width="100%" height="100%" fill="#fff"/>)",
        panel_width * static_cast<double>(plots.size()), panel_height);
    for (std::size_t i = 0; i < plots.size(); ++i)
        svg += fmt::format("\n<g transform=\"translate({})\">{}</g>", panel_width * static_cast<double>(i),
                           plots[i].is_bare ? bare_panel(plots[i]) : panel(plots[i]));
    return svg + "</svg>\n";
}

}  // namespace deadeye::cli
