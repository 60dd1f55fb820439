#include "cli/report.hpp"

#include <cmath>

#include "cli/command.hpp"
#include "cli/support/plot.hpp"

namespace deadeye::cli {
namespace {

constexpr std::string_view style =
    R"(body{font:16px/1.5 system-ui,sans-serif;color:#222;max-width:1080px;margin:2rem auto;padding:0 1rem}
h1{margin-bottom:0;overflow-wrap:anywhere}h2{margin:2rem 0 0}p{color:#555;margin:.4rem 0}table{border-collapse:collapse;width:100%;margin-top:1rem}
td,th{padding:.4rem .6rem;border-bottom:1px solid #ddd;text-align:left}.n{text-align:right;font-variant-numeric:tabular-nums}small{color:#666}
.bar{height:.8rem;background:#0072b2;border-radius:2px}.plots{display:grid;grid-template-columns:repeat(auto-fit,minmax(min(420px,100%),1fr))}
svg{width:100%;height:auto;max-width:540px})";

std::string strategy_table(const lab::ReplayResult& result) {
    std::string html =
        R"(<table><tr><th>Way to aim<th class="n">Shots<th class="n">Hits<th class="n">Hit rate<th style="width:25%"><th class="n">Tracking error (RMS))";
    for (const lab::StrategyResult& s : result.strategies) {
        html += fmt::format(
            R"(<tr><td><b>{}</b><br><small>{}</small><td class="n">{}<td class="n">{}<td class="n">{:.1f}%<td><div class="bar" style="width:{:.1f}%"></div><td class="n">{:.4g})",
            s.name, s.description, s.shots, s.hits, hit_percentage(s), hit_percentage(s), s.tracking_rms);
    }
    return html + "</table>";
}

std::string path_plots(const std::vector<lab::Glimpse>& all) {
    const auto glimpses = std::span(all).last(std::min<std::size_t>(all.size(), 480));
    // The two axes along which it moves most.
    std::array<std::pair<double Vec3::*, const char*>, 3> axes{{{&Vec3::x, "x"}, {&Vec3::y, "y"}, {&Vec3::z, "z"}}};
    const auto travel = [&](const auto& axis) {
        double sum = 0;
        for (const lab::Glimpse& glimpse : glimpses) sum += std::abs((glimpse.truth - glimpses[0].truth).*axis.first);
        return sum;
    };
    const auto stillest = travel(axes[2]) <= std::min(travel(axes[0]), travel(axes[1])) ? 2
                          : travel(axes[1]) <= travel(axes[0])                          ? 1
                                                                                        : 0;
    const auto across = axes[stillest == 0 ? 1 : 0], up = axes[stillest == 2 ? 1 : 2];

    Plot path{"True and tracked path",
              across.second,
              up.second,
              true,
              {{"dead reckoning", Series::Mark::line, 1},
               {"learned", Series::Mark::line, 0},
               {"true", Series::Mark::dashes, 6}}};
    Plot error{"Distance from the truth", "seconds", "distance", false, {path.series[0], path.series[1]}};
    for (const lab::Glimpse& glimpse : glimpses) {
        const std::array positions{glimpse.dead_reckoned, glimpse.learned, glimpse.truth};
        for (std::size_t i = 0; i < 3; ++i)
            path.series[i].points.push_back({positions[i].*across.first, positions[i].*up.first});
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
    const std::string saved =
        fmt::format(" ({:.1f}% saved)", 100 - 100.0 * static_cast<double>(result.snapshots_sent) /
                                                  static_cast<double>(std::max<std::size_t>(result.snapshots_due, 1)));
    return fmt::format(
        "Link: {:g} Hz, {}; {} snapshots sent{}, {} lost.\nTurret at {:.4g},{:.4g},{:.4g}: speed {:.4g}, half-angle "
        "{:.3g} degrees, target radius {:.3g}.",
        o.send_rate, delay, result.snapshots_sent, o.threshold ? saved : "", result.snapshots_lost, o.turret.x,
        o.turret.y, o.turret.z, o.speed, o.half_angle / degree, o.radius);
}

std::string replay_report(const std::string& name, const lab::Recording& recording, const lab::ReplayOptions& options,
                          const lab::ReplayResult& result) {
    std::string passes;
    for (const lab::StrategyResult& strategy : result.strategies) passes += pass_plot(strategy);
    return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>Deadeye replay of {0}</title><style>{1}</style>
<h1>Replay of {0}</h1><p>{2} {3} over {4:.1f} s. {5}</p>
{6}
<h2>Tracking</h2><p>A few seconds of entity {7}, as the present view shows it.</p><div class="plots">{8}</div>
<h2>Where the shots passed</h2><p>A sample of shots, seen from the turret as each draws level with its target.</p><div class="plots">{9}</div>
</html>
)",
                       escaped(name), style, recording.ids.size(), recording.ids.size() == 1 ? "entity" : "entities",
                       recording.duration, escaped(describe_settings(options, result)), strategy_table(result),
                       escaped(recording.ids[result.glimpsed]), path_plots(result.glimpses), passes);
}

}  // namespace deadeye::cli
