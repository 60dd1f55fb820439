#include "cli/support/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace deadeye::cli {
namespace {

// Okabe and Ito's palette, and a grey.
constexpr std::array palette{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#999999"};
/// The margins around the area that is drawn in, in pixels.
constexpr double left = 62, right = 18, bottom = 50;
/// The legend's rows start this far down, and are this far apart.
constexpr double legend_top = 42, legend_row = 18;

bool is_drawn(const Vec2& point) { return std::abs(point.x) < 1e150 && std::abs(point.y) < 1e150; }

struct Axis {
    double low = std::numeric_limits<double>::infinity(), high = -low;

    void include(double value) { low = std::min(low, value), high = std::max(high, value); }
    void widen_to(double span) {
        const double middle = low <= high ? (low + high) / 2 : 0;
        low = middle - span / 2, high = middle + span / 2;
    }
    void pad() {
        widen_to(high > low    ? std::max((high - low) * 1.08, 1e-9 * std::abs(high) + 1e-150)
                 : low == high ? std::max(1.0, std::abs(low))
                               : 1);
    }
    [[nodiscard]] double share(double value) const { return (value - low) / (high - low); }
    [[nodiscard]] std::vector<double> ticks() const {
        const double rough = (high - low) / 7, power = std::pow(10, std::floor(std::log10(rough)));
        const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : 2);
        std::vector<double> values;
        for (double i = std::ceil(low / step); i * step <= high && values.size() < 12; ++i)
            values.push_back(i * step + 0.0);
        return values;
    }
};

std::string marks(const Series& series, const std::vector<Vec2>& pixels) {
    const char* colour = palette[series.colour % palette.size()];
    std::string drawn;
    bool pen_down = false;
    for (const Vec2& p : pixels) {
        if (!is_drawn(p)) {
            pen_down = false;
        } else if (series.mark == Series::Mark::rings) {
            drawn += fmt::format("M{:.1f} {:.1f}a4 4 0 1 0 .01 0", p.x, p.y - 4);
        } else if (series.mark == Series::Mark::dots) {
            drawn += fmt::format("M{:.1f} {:.1f}h.01", p.x, p.y);
        } else {
            drawn += fmt::format("{}{:.1f} {:.1f}", std::exchange(pen_down, true) ? 'L' : 'M', p.x, p.y);
        }
    }
    if (series.mark == Series::Mark::area)
        return fmt::format(R"(<path d="{}" fill="{}" opacity="0.2"/>)", drawn, colour);
    const bool dots = series.mark == Series::Mark::dots;
    const double line_width = series.mark == Series::Mark::hairline ? 0.9 : 1.6;
    return fmt::format(
        R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round" opacity="{}"{}/>)",
        drawn, colour, dots ? (pixels.size() > 200 ? 3.5 : 6) : line_width, dots ? 0.7 : 0.9,
        series.mark == Series::Mark::dashes ? R"( stroke-dasharray="5 4")" : "");
}

struct Legend {
    std::string svg;
    double last_row = legend_top;
};

Legend legend_of(const Plot& plot) {
    Legend legend;
    double x = left;
    for (const Series& series : plot.series) {
        if (series.name.empty() || series.points.empty()) continue;
        const double width = 30 + 6.4 * static_cast<double>(series.name.size());
        if (x > left && x + width > plot.width + right) {
            x = left;
            legend.last_row += legend_row;
        }
        const double y = legend.last_row;
        const bool is_line = series.mark != Series::Mark::dots && series.mark != Series::Mark::rings;
        legend.svg += marks(series, is_line ? std::vector<Vec2>{{x, y}, {x + 14, y}} : std::vector<Vec2>{{x + 9, y}});
        legend.svg += fmt::format(R"(<text x="{:.0f}" y="{}">{}</text>)", x + 19, y + 4, escaped(series.name));
        x += width;
    }
    return legend;
}

std::string panel(const Plot& plot) {
    const Legend legend = legend_of(plot);
    const double top = legend.last_row + 16;
    const double area_width = plot.width - left - right;
    const double area_height = plot.height - top - bottom;
    Axis x, y;
    for (const Series& series : plot.series) {
        for (const Vec2& point : series.points) {
            if (is_drawn(point)) x.include(point.x), y.include(point.y);
        }
    }
    x.pad(), y.pad();
    if (plot.equal_scales) {
        const double per_pixel = std::max((x.high - x.low) / area_width, (y.high - y.low) / area_height);
        x.widen_to(per_pixel * area_width), y.widen_to(per_pixel * area_height);
    }
    const auto pixel = [&](const Vec2& p) {
        return Vec2{left + x.share(p.x) * area_width, top + (1 - y.share(p.y)) * area_height};
    };

    std::string svg =
        fmt::format(R"(<text x="{}" y="22" font-size="15" font-weight="600">{}</text>)", left, escaped(plot.title));
    for (const double tick : x.ticks()) {
        svg += fmt::format(
            R"(<path d="M{0:.1f} {1}v{2}" stroke="#e6e6e6"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4:.6g}</text>)",
            pixel({tick, 0}).x, top, area_height, top + area_height + 16, tick);
    }
    for (const double tick : y.ticks()) {
        svg += fmt::format(
            R"(<path d="M{0} {1:.1f}h{2}" stroke="#e6e6e6"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:.6g}</text>)",
            left, pixel({0, tick}).y, area_width, left - 6, tick);
    }
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="#bbb"/>)", left, top,
                       area_width, area_height);
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)", left + area_width / 2, plot.height - 12,
                       escaped(plot.x_label));
    svg += fmt::format(R"svg(<text transform="translate(15 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
                       top + area_height / 2, escaped(plot.y_label));

    for (const Series& series : plot.series) {
        std::vector<Vec2> pixels(series.points.size());
        std::ranges::transform(series.points, pixels.begin(), pixel);
        svg += '\n' + marks(series, pixels);
    }
    return svg + legend.svg;
}

}  // namespace

void Series::lift_pen() { points.push_back({std::numeric_limits<double>::quiet_NaN(), 0}); }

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
                           panel(plots[i]));
    return svg + "</svg>\n";
}

}  // namespace deadeye::cli
