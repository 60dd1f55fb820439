#include "cli/report_plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "cli/support/level_plot.hpp"
#include "cli/support/units.hpp"

namespace deadeye::cli {
namespace {

/// A series for each outcome of a shot. Hits are the strongest, so that the better strategy has the bolder picture.
struct ByOutcome {
    Series missed, blocked, hit;

    explicit ByOutcome(Series::Mark mark)
        : missed{"missed", mark, ink::grey}, blocked{"blocked", mark, ink::orange}, hit{"hit", mark, ink::green} {}

    Series& operator[](lab::ShotLine::Outcome outcome) {
        if (outcome == lab::ShotLine::Outcome::hit) return hit;
        return outcome == lab::ShotLine::Outcome::blocked ? blocked : missed;
    }
};

/// The view along the axis on which there is least of something, which is most likely the vertical.
Projection view_along_least(const Vec3& amounts) {
    if (amounts.z <= std::min(amounts.x, amounts.y)) return {Projection::x, Projection::y};
    return {amounts.y <= amounts.x ? Projection::x : Projection::y, Projection::z};
}

Vec3 distances_between(const Vec3& a, const Vec3& b) {
    return {std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)};
}

Series ring_of(double radius, Series::Mark mark, std::size_t colour) {
    constexpr int step_degrees = 5;
    Series ring{"", mark, colour};
    for (int degrees = 0; degrees <= 360; degrees += step_degrees)
        ring.points.push_back(Vec2{std::cos(degrees * degree), std::sin(degrees * degree)} * radius);
    return ring;
}

}  // namespace

std::string outcome_key(bool has_level) {
    const auto entry = [](const Series& series) {
        return fmt::format(R"(<span><i style="background:{}"></i>{}</span>)", css_colour(series.colour), series.name);
    };
    const ByOutcome outcomes(Series::Mark::dots);
    return fmt::format(R"(<p class="key">{}{}{}</p>)", entry(outcomes.hit), entry(outcomes.missed),
                       has_level ? entry(outcomes.blocked) : "");
}

std::string pass_plot(const lab::StrategyResult& strategy) {
    // Pixels. Every strategy gets the same dots, however many of them it has.
    constexpr double side = 240, dot_width = 2.6;
    ByOutcome dots(Series::Mark::dots);
    for (std::size_t i = 0; i < strategy.passes.size(); ++i) {
        const Vec2& pass = strategy.passes[i];
        const double distance = length(pass);
        const Vec2 drawn = distance > farthest_drawn_pass ? pass * (farthest_drawn_pass / distance) : pass;
        dots[strategy.lines[i].outcome].points.push_back(drawn);
    }
    const Series target = ring_of(1, Series::Mark::line, ink::black);
    const Series edge = ring_of(farthest_drawn_pass, Series::Mark::dashes, ink::grey);
    return to_svg({{.title = "",
                    .x_label = "",
                    .y_label = "",
                    .equal_scales = true,
                    .series = {edge, dots.missed, dots.blocked, dots.hit, target},
                    .width = side,
                    .height = side,
                    .is_bare = true,
                    .dot_width = dot_width}});
}

std::string level_map(const LevelModel& level, const lab::StrategyResult& strategy) {
    // More would hide the level.
    constexpr std::size_t most_lines = 400;
    constexpr double width = 1040, least_height = 400, dot_width = 4;

    const Vec3 level_size = level.mesh.high() - level.mesh.low();
    Vec3 spans = strategy.lines.empty() ? level_size : Vec3{};
    for (const lab::ShotLine& line : strategy.lines) spans += distances_between(line.from, line.to);
    const Projection view = view_along_least(spans);

    Series floors{"", Series::Mark::area, ink::sky};
    Series walls{"", Series::Mark::hairline, ink::black};
    draw_level(level, {}, view, floors, walls);

    ByOutcome lines(Series::Mark::hairline);
    ByOutcome ends(Series::Mark::dots);
    for (std::size_t i = 0; i < strategy.lines.size(); i += strategy.lines.size() / most_lines + 1) {
        const lab::ShotLine& shot = strategy.lines[i];
        Series& series = lines[shot.outcome];
        series.points.push_back(view(shot.from));
        series.points.push_back(view(shot.to));
        series.lift_pen();
        ends[shot.outcome].points.push_back(view(shot.to));
    }

    const Vec2 size = view(level_size);
    const double height = size.x > size.y ? std::max(std::round(width * size.y / size.x), least_height) : width;
    const Plot plot{.title = "",
                    .x_label = "",
                    .y_label = "",
                    .equal_scales = true,
                    .series = {floors, lines.missed, lines.blocked, lines.hit, walls, ends.blocked, ends.hit},
                    .width = width,
                    .height = height,
                    .is_bare = true,
                    .dot_width = dot_width};
    const Vec2 low = view(level.mesh.low());
    const Vec2 high = view(level.mesh.high());
    return to_svg({plot}) +
           fmt::format(R"(<figcaption class="quiet">The level runs from {:g} to {:g} in {}, to the right,
and from {:g} to {:g} in {}, upwards.</figcaption>)",
                       low.x, high.x, view.across.name, low.y, high.y, view.up.name);
}

std::string tracking_plots(const std::vector<lab::Glimpse>& glimpses) {
    // The last eight seconds, when the learner knows the most.
    constexpr std::size_t most_drawn = 480;
    // Pixels. The text can still be read when this is shrunk to a phone's width.
    constexpr double width = 420, height = 340;

    const auto drawn = std::span(glimpses).last(std::min(glimpses.size(), most_drawn));
    Vec3 travel;
    for (const lab::Glimpse& glimpse : drawn) travel += distances_between(glimpse.truth, drawn.front().truth);
    const Projection view = view_along_least(travel);

    Series truth{"true", Series::Mark::dashes, ink::black};
    Series reckoned{"dead reckoning", Series::Mark::line, ink::red};
    Series learned{"learned", Series::Mark::line, ink::blue};
    Series reckoned_error = reckoned;
    Series learned_error = learned;
    for (const lab::Glimpse& glimpse : drawn) {
        truth.points.push_back(view(glimpse.truth));
        reckoned.points.push_back(view(glimpse.dead_reckoned));
        learned.points.push_back(view(glimpse.learned));
        reckoned_error.points.push_back({glimpse.time, length(glimpse.dead_reckoned - glimpse.truth)});
        learned_error.points.push_back({glimpse.time, length(glimpse.learned - glimpse.truth)});
    }
    const Plot paths{.title = "True and tracked path",
                     .x_label = view.across.name,
                     .y_label = view.up.name,
                     .equal_scales = true,
                     .series = {reckoned, learned, truth},
                     .width = width,
                     .height = height};
    const Plot errors{.title = "Distance from the truth",
                      .x_label = "seconds",
                      .y_label = "distance",
                      .series = {reckoned_error, learned_error},
                      .width = width,
                      .height = height};
    return to_svg({paths}) + to_svg({errors});
}

}  // namespace deadeye::cli
