#include "cli/report.hpp"

#include <cmath>

#include "cli/command.hpp"
#include "cli/support/level_plot.hpp"

namespace deadeye::cli {
namespace {

constexpr std::string_view style =
    R"(body{font:16px/1.5 system-ui,sans-serif;color:#222;max-width:1080px;margin:2rem auto;padding:0 1rem}
h1{margin-bottom:0;overflow-wrap:anywhere}h2{margin:2rem 0 0}p{color:#555;margin:.4rem 0}table{border-collapse:collapse;width:100%;margin-top:1rem}
td,th{padding:.4rem .6rem;border-bottom:1px solid #ddd;text-align:left}.n{text-align:right;font-variant-numeric:tabular-nums}small{color:#666}
.bar{height:.8rem;background:#0072b2;border-radius:2px}.plots{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}
svg{width:100%;height:auto;max-width:540px}.map svg{max-width:none})";

std::string strategy_table(const lab::ReplayResult& result, bool has_level) {
    const auto if_level = [&](const std::string& cell) { return has_level ? cell : ""; };
    std::string html = fmt::format(
        R"(<table><tr><th>Way to aim<th class="n">Shots{}<th class="n">Hits<th class="n">Hit rate<th style="width:25%"><th class="n">Tracking error (RMS))",
        if_level(R"(<th class="n">Blocked)"));
    for (const lab::StrategyResult& s : result.strategies) {
        html += fmt::format(
            R"(<tr><td><b>{}</b><br><small>{}</small><td class="n">{}{}<td class="n">{}<td class="n">{:.1f}%<td><div class="bar" style="width:{:.1f}%"></div><td class="n">{:.4g})",
            s.name, s.description, s.shots, if_level(fmt::format(R"(<td class="n">{})", s.blocked)), s.hits,
            hit_percentage(s), hit_percentage(s), s.tracking_error.value());
    }
    return html + "</table>";
}

/// The view along the axis on which there is least of something, which is most likely the vertical.
Projection view_along_least(const Vec3& amounts) {
    if (amounts.z <= std::min(amounts.x, amounts.y)) return {Projection::x, Projection::y};
    return {amounts.y <= amounts.x ? Projection::x : Projection::y, Projection::z};
}

Vec3 distances_between(const Vec3& a, const Vec3& b) {
    return {std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)};
}

std::string level_section(const LevelModel& level, const lab::StrategyResult& strategy) {
    constexpr std::size_t most_lines = 400;
    Vec3 spans = strategy.lines.empty() ? level.mesh.high() - level.mesh.low() : Vec3{};
    for (const lab::ShotLine& line : strategy.lines) spans += distances_between(line.from, line.to);
    const Projection view = view_along_least(spans);

    using enum Series::Mark;
    Series floors{"", area, 7};
    Series walls{"walls", hairline, 6};
    draw_level(level, {}, view, floors, walls);
    // In the order of the outcomes.
    std::array shots{Series{"missed", hairline, 5}, Series{"hit", hairline, 2}, Series{"blocked", hairline, 1}};
    Series hits{"", dots, 2};
    Series stops{"where a wall stopped it", dots, 1};
    for (std::size_t i = 0; i < strategy.lines.size(); i += strategy.lines.size() / most_lines + 1) {
        const lab::ShotLine& shot = strategy.lines[i];
        Series& series = shots[static_cast<std::size_t>(shot.outcome)];
        series.points.insert(series.points.end(), {view(shot.from), view(shot.to)});
        series.lift_pen();
        if (shot.outcome == lab::ShotLine::Outcome::hit) hits.points.push_back(view(shot.to));
        if (shot.outcome == lab::ShotLine::Outcome::blocked) stops.points.push_back(view(shot.to));
    }
    const Plot plot{"The level and the shots",
                    view.across.name,
                    view.up.name,
                    true,
                    {floors, walls, shots[0], shots[1], shots[2], hits, stops},
                    1040,
                    780};
    return fmt::format(
        R"(<h2>In the level</h2><p>A sample of the shots of <b>{}</b>, from above, with all floors drawn as one. A shot is blocked if a wall stops it short of where it was aimed.</p><div class="map">{}</div>)",
        strategy.name, to_svg({plot}));
}

std::string path_plots(const std::vector<lab::Glimpse>& all) {
    const auto glimpses = std::span(all).last(std::min<std::size_t>(all.size(), 480));
    Vec3 travel;
    for (const lab::Glimpse& glimpse : glimpses) travel += distances_between(glimpse.truth, glimpses[0].truth);
    const Projection view = view_along_least(travel);

    Plot path{"True and tracked path",
              view.across.name,
              view.up.name,
              true,
              {{"dead reckoning", Series::Mark::line, 1},
               {"learned", Series::Mark::line, 0},
               {"true", Series::Mark::dashes, 6}}};
    Plot error{"Distance from the truth", "seconds", "distance", false, {path.series[0], path.series[1]}};
    for (const lab::Glimpse& glimpse : glimpses) {
        const std::array positions{glimpse.dead_reckoned, glimpse.learned, glimpse.truth};
        for (std::size_t i = 0; i < 3; ++i) path.series[i].points.push_back(view(positions[i]));
        for (std::size_t i = 0; i < 2; ++i)
            error.series[i].points.push_back({glimpse.time, length(positions[i] - glimpse.truth)});
    }
    return to_svg({path}) + to_svg({error});
}

std::string pass_plot(const lab::StrategyResult& strategy) {
    constexpr double edge = 6;
    Plot plot{fmt::format("{}: {:.1f}% hit", strategy.name, hit_percentage(strategy)),
              "right, in target radii",
              "up",
              true,
              {{"outside", Series::Mark::dots, 4},
               {"inside", Series::Mark::dots, 0},
               {"target", Series::Mark::line, 6},
               {"farther than this", Series::Mark::dashes, 7}}};
    for (const Vec2& pass : strategy.passes)
        plot.series[length(pass) <= 1 ? 1 : 0].points.push_back(pass * std::min(1.0, edge / length(pass)));
    for (int i = 0; i <= 72; ++i) {
        const Vec2 rim{std::cos(i * 5 * degree), std::sin(i * 5 * degree)};
        plot.series[2].points.push_back(rim);
        plot.series[3].points.push_back(rim * edge);
    }
    return to_svg({plot});
}

}  // namespace

double hit_percentage(const lab::StrategyResult& strategy) {
    return 100 * static_cast<double>(strategy.hits) / static_cast<double>(std::max<std::size_t>(strategy.shots, 1));
}

std::string describe_settings(const lab::ReplayOptions& o, const lab::ReplayResult& result) {
    const std::string delay = o.link.trace.empty() ? fmt::format("{:g} ms delay with {:g} ms jitter",
                                                                 1000 * o.link.latency, 1000 * o.link.jitter)
                                                   : "a measured trace";
    const std::string saved = fmt::format(
        " ({:.1f}% saved)", 100 - 100.0 * static_cast<double>(result.traffic.snapshots_sent) /
                                      static_cast<double>(std::max<std::size_t>(result.traffic.snapshots_due, 1)));
    const std::string turret = fmt::format("at {:.4g},{:.4g},{:.4g}", o.turret.x, o.turret.y, o.turret.z);
    const std::string watchers = "Shots from entities that see their target";
    const std::string shooters = !o.level       ? "Turret " + turret
                                 : o.has_turret ? watchers + ", and from a turret " + turret
                                                : watchers;
    const std::string wire =
        o.wire ? fmt::format("Wire: {:.2f} bytes an entity, in steps of {:.4g}, {:.4g} a second and {:.3g} degrees.\n",
                             result.traffic.bytes_per_entity(), o.wire->position_step, o.wire->velocity_step,
                             o.wire->angle_step / degree)
               : "";
    return fmt::format(
        "Link: {:g} Hz, {}; {} snapshots sent{}, {} lost.\n{}{}: speed {:.4g}, half-angle "
        "{:.3g} degrees, target radius {:.3g}.",
        o.send_rate, delay, result.traffic.snapshots_sent, o.threshold ? saved : "", result.traffic.snapshots_lost,
        wire, shooters, o.speed, o.half_angle / degree, o.radius);
}

std::string replay_report(const std::string& name, const lab::Recording& recording, const LevelModel& level,
                          const lab::ReplayOptions& options, const lab::ReplayResult& result) {
    std::string passes;
    for (const lab::StrategyResult& strategy : result.strategies) passes += pass_plot(strategy);
    return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>Deadeye replay of {0}</title><style>{1}</style>
<h1>Replay of {0}</h1><p>{2} {3} over {4:.1f} s. {5}</p>
{6}
<h2>Tracking</h2><p>A few seconds of entity {7}, as the present view shows it.</p><div class="plots">{8}</div>
<h2>Where the shots passed</h2><p>A sample of shots, seen from the muzzle as each draws level with its target.</p><div class="plots">{9}</div>
</html>
)",
                       escaped(name), style, recording.ids.size(), recording.ids.size() == 1 ? "entity" : "entities",
                       recording.duration, escaped(describe_settings(options, result)),
                       strategy_table(result, static_cast<bool>(level.mesh)) +
                           (level.mesh ? level_section(level, result.strategies.back()) : ""),
                       escaped(recording.ids[result.glimpsed]), path_plots(result.glimpses), passes);
}

}  // namespace deadeye::cli
