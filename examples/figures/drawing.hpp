#pragma once

#include <fmt/format.h>

#include <deadeye/vec.hpp>
#include <span>
#include <string>
#include <string_view>

namespace figures {

using deadeye::Vec2;

/// Each of these has enough contrast on white for text, and they stay apart for colour-blind readers.
namespace colour {
inline constexpr std::string_view ink = "#222";
inline constexpr std::string_view grey = "#6b6b6b";
inline constexpr std::string_view blue = "#0066aa";
inline constexpr std::string_view orange = "#c04e00";
inline constexpr std::string_view stone = "#d0d0d0";
inline constexpr std::string_view wood = "#e6c99a";
}  // namespace colour

enum class Stroke { solid, dashed };

/// The part of the plane that a drawing shows, with y up.
struct Window {
    Vec2 low{};
    Vec2 high{};
    double width = 720;  ///< Pixels.
    double height = 0;   ///< Pixels. With 0, both axes have the same scale.
};

/// An SVG picture. It has a white ground of its own, so that it reads the same on light and dark pages.
class Drawing {
public:
    explicit Drawing(const Window& window) : window_(window) {
        const Vec2 size = window.high - window.low;
        scale_.x = window.width / size.x;
        scale_.y = window.height > 0 ? window.height / size.y : scale_.x;
        window_.height = scale_.y * size.y;
    }

    void line(std::span<const Vec2> points, std::string_view colour, Stroke stroke = Stroke::solid) {
        body_ += fmt::format(R"(<polyline fill="none" stroke="{}" stroke-width="2"{} points=")", colour,
                             stroke == Stroke::dashed ? R"( stroke-dasharray="5 5")" : "");
        for (const Vec2& point : points) body_ += fmt::format("{:.1f},{:.1f} ", x_of(point), y_of(point));
        body_ += "\"/>\n";
    }

    void line(const Vec2& from, const Vec2& to, std::string_view colour, Stroke stroke = Stroke::solid) {
        const Vec2 ends[]{from, to};
        line(ends, colour, stroke);
    }

    void box(const Vec2& low, const Vec2& high, std::string_view colour) {
        body_ += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" fill="{}"/>)", x_of(low),
                             y_of(high), x_of(high) - x_of(low), y_of(low) - y_of(high), colour);
        body_ += '\n';
    }

    /// The radius is a length in the plane.
    void disc(const Vec2& centre, double radius, std::string_view colour) { dot(centre, colour, radius * scale_.x); }

    void dot(const Vec2& centre, std::string_view colour, double pixels = 5) {
        body_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.1f}" fill="{}"/>)", x_of(centre), y_of(centre),
                             pixels, colour);
        body_ += '\n';
    }

    /// The text is centred on the point, and must hold no markup.
    void label(const Vec2& at, std::string_view text, std::string_view colour = colour::ink) {
        body_ += fmt::format(R"(<text x="{:.0f}" y="{:.0f}" fill="{}">{}</text>)", x_of(at), y_of(at), colour, text);
        body_ += '\n';
    }

    [[nodiscard]] std::string svg() const {
        return fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0:.0f} {1:.0f}" width="{0:.0f}" height="{1:.0f}" )"
            R"(font-family="system-ui,sans-serif" font-size="14" text-anchor="middle" dominant-baseline="middle">)"
            "\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{2}</svg>\n",
            window_.width, window_.height, body_);
    }

private:
    [[nodiscard]] double x_of(const Vec2& point) const { return (point.x - window_.low.x) * scale_.x; }
    [[nodiscard]] double y_of(const Vec2& point) const { return (window_.high.y - point.y) * scale_.y; }

    Window window_;
    Vec2 scale_;  ///< Pixels for each unit of length.
    std::string body_;
};

}  // namespace figures
