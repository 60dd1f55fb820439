// The page that `replay --report` writes. It gives the answer first, then what the answer rests on, and then pictures.

#include "cli/report.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "cli/command.hpp"
#include "cli/report_plots.hpp"
#include "cli/report_settings.hpp"
#include "cli/support/plot.hpp"

namespace deadeye::cli {
namespace {

constexpr std::string_view report_style = R"(
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 1040px; margin: 1.5rem auto;
       padding: 0 1rem; overflow-wrap: break-word }
h1 { margin: 0; font-size: 1.5rem; line-height: 1.25 }
h2 { margin: 2.2rem 0 0; font-size: 1.25rem }
p { margin: .4rem 0 }
small, .quiet { color: #555 }
code { font-size: .9em; background: #0000000d; border-radius: 4px; padding: .05em .3em }
.option { white-space: nowrap }
#verdict, #guesses { margin: 1rem 0; padding: .6rem 1rem; border-left: 5px solid; border-radius: 4px }
#verdict { background: #e6f6f0; border-color: #009e73 }
#verdict p:first-child { font-size: 1.3rem; line-height: 1.3 }
#verdict.empty { background: #f2f2f2; border-color: #999 }
#guesses { background: #fff6e0; border-color: #e69f00 }
table { border-collapse: collapse; width: 100%; margin: .6rem 0 }
th, td { padding: .45rem .6rem; text-align: left }
thead th { font-size: .85rem; color: #555; font-weight: 600 }
tbody th { font-weight: 600 }
tbody small { display: block; font-weight: 400 }
tr { border-bottom: 1px solid #ddd }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.rate { width: 30% }
.rate div { display: flex; align-items: center; gap: .6rem }
.rate b { flex: 0 0 3.6em; text-align: right }
.track { flex: 1; height: .9rem; background: #eee }
.bar { display: block; height: 100%; background: #8a97a3 }
.best .bar { background: #009e73 }
.tag { font-size: .75rem; font-weight: 600; padding: .1em .5em; border-radius: 1em; background: #ffe2a0 }
.best .tag { background: #00795a; color: #fff }
svg { display: block; width: 100%; height: auto }
figure { margin: 0 }
figcaption { text-align: center; font-size: .9rem }
.passes { display: grid; gap: 1rem .6rem; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)) }
.passes figure { padding: .3rem; border: 2px solid transparent; border-radius: 8px }
.passes .best { border-color: #009e73 }
.plots { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)) }
.map svg { max-height: 85vh }
.map path { vector-effect: non-scaling-stroke }
.key { display: flex; flex-wrap: wrap; gap: 0 1rem; font-size: .9rem }
.key i { display: inline-block; width: .7em; height: .7em; margin-right: .35em; border-radius: 50% }
@media (max-width: 720px) {
  thead { display: none }
  tbody tr { display: flex; flex-wrap: wrap; gap: .1rem .9rem; padding: .5rem 0 }
  th, td { padding: 0; min-width: 0 }
  #ranking th, .rate, .origin { width: 100% }
  #ranking .number { font-size: .85rem }
  td[data-label]::before { content: attr(data-label) " "; color: #555 }
}
)";

using Ranking = std::vector<const lab::StrategyResult*>;

/// The best first. Of two that tie, the simpler comes first.
Ranking ranking_of(const lab::ReplayResult& result) {
    Ranking ranking;
    for (const lab::StrategyResult& strategy : result.strategies) ranking.push_back(&strategy);
    std::ranges::stable_sort(ranking, std::greater{}, [](const auto* strategy) { return hit_percentage(*strategy); });
    return ranking;
}

bool is_best(const lab::StrategyResult& strategy, const Ranking& ranking) {
    return strategy.hits > 0 && hit_percentage(strategy) == hit_percentage(*ranking.front());
}

/// Whether two hit rates are within two standard errors of one another, taking each shot as a trial of its own.
bool is_within_chance(const lab::StrategyResult& a, const lab::StrategyResult& b) {
    const auto variance = [](const lab::StrategyResult& strategy) {
        const double rate = hit_percentage(strategy);
        return rate * (100 - rate) / static_cast<double>(std::max<std::size_t>(strategy.shots, 1));
    };
    return std::abs(hit_percentage(a) - hit_percentage(b)) <= 2 * std::sqrt(variance(a) + variance(b));
}

/// What a game does to aim as each strategy does, in their order.
constexpr std::array strategy_recipes{
    "aim at the position in the newest snapshot",
    "track with <code>Model::linear</code>, and aim along the tracker's <code>expected</code> path",
    "track with <code>Model::quadratic</code>, and aim along the tracker's <code>expected</code> path",
    "track with <code>Model::learned</code>, and aim along the tracker's <code>expected</code> path",
    "track with <code>Model::learned</code>, and aim along the tracker's <code>likeliest</code> path",
    "aim at the tracker's <code>delayed</code> view, and have the server fire the shot at that view's time"};

std::string verdict_without_hits(const Replayed& replayed) {
    std::string headline = "No shot hit, so there is no winner.";
    std::string remedy = "Check the target radius, the muzzle speed and where the shots come from.";
    if (replayed.result.strategies.front().shots == 0) {
        headline = "Nothing was fired, so there is no winner.";
        remedy =
            replayed.options.has_turret
                ? "No snapshot arrived in time. Lower <code>--loss</code> or <code>--latency</code>."
                : "No entity that was being tracked was seen by another. Give <code>--turret</code>, or check that "
                  "the level has the recording's axes and units.";
    }
    return fmt::format(R"(<section id="verdict" class="empty"><p>{}</p><p>{}</p></section>)", headline, remedy);
}

std::string verdict(const Replayed& replayed, const Ranking& ranking) {
    const lab::StrategyResult& winner = *ranking.front();
    if (winner.hits == 0) return verdict_without_hits(replayed);

    std::vector<std::string> winners;
    std::vector<std::string> near_winners;
    for (const lab::StrategyResult* strategy : ranking) {
        const std::string name = fmt::format("<b>{}</b>", strategy->name);
        if (is_best(*strategy, ranking))
            winners.push_back(name);
        else if (is_within_chance(*strategy, winner))
            near_winners.push_back(name);
    }
    std::string html =
        fmt::format(R"(<section id="verdict"><p>{} {}, hitting with {:.1f}% of {} shots.</p><p>)", listed(winners),
                    winners.size() == 1 ? "wins" : "tie for first place", hit_percentage(winner), winner.shots);

    const std::vector<lab::StrategyResult>& strategies = replayed.result.strategies;
    const lab::StrategyResult& usual = strategies[static_cast<std::size_t>(lab::Strategy::lead)];
    if (!is_best(usual, ranking))
        html += fmt::format("The usual dead reckoning, <b>lead</b>, hits with {:.1f}%. ", hit_percentage(usual));
    if (!near_winners.empty())
        html += fmt::format("With this many shots, the margin over {} could be chance. ", listed(near_winners));
    const auto winner_index = static_cast<std::size_t>(&winner - strategies.data());
    return html +
           fmt::format("To use <b>{}</b> in a game, {}.</p></section>", winner.name, strategy_recipes[winner_index]);
}

std::string ranking_row(const lab::StrategyResult& strategy, bool is_winner, bool has_level) {
    const auto cell = [](std::string_view label, const std::string& value) {
        return fmt::format(R"(<td class="number" data-label="{}">{}</td>)", label, value);
    };
    std::string html = fmt::format(R"(<tr class="{}"><th scope="row"><span>{}</span>{}<small>{}</small></th>)",
                                   is_winner ? "best" : "", strategy.name,
                                   is_winner ? R"( <span class="tag">best</span>)" : "", strategy.description);
    html += fmt::format(
        R"(<td class="rate"><div><b>{0:.1f}%</b><span class="track"><span class="bar" style="width:{0:.1f}%"></span></span></div></td>)",
        hit_percentage(strategy));
    html += cell("Hits", fmt::format("{} of {}", strategy.hits, strategy.shots));
    if (has_level) html += cell("Blocked", std::to_string(strategy.blocked));
    html += cell("Tracking error", fmt::format("{:.4g}", strategy.tracking_error.value()));
    return html + "</tr>\n";
}

std::string ranking_section(const Ranking& ranking, bool has_level) {
    std::string rows;
    for (const lab::StrategyResult* strategy : ranking)
        rows += ranking_row(*strategy, is_best(*strategy, ranking), has_level);
    return fmt::format(R"(<h2>Ways to aim, best first</h2>
<table id="ranking"><thead><tr><th>Way to aim<th>Hit rate<th class="number">Hits{}<th class="number">Tracking error</thead>
<tbody>{}</tbody></table>
<p><small>Tracking error is how far off each way is about where the target is as it fires: a root mean square, in the
recording's units. Less is better, but hitting also takes a good guess at where the target goes next.{}</small></p>)",
                       has_level ? R"(<th class="number">Blocked)" : "", rows,
                       has_level ? " A shot is blocked if a wall stops it short of where it was aimed." : "");
}

std::string passes_section(const Ranking& ranking, bool has_level) {
    std::string figures;
    for (const lab::StrategyResult* strategy : ranking) {
        figures += fmt::format(R"(<figure class="{}">{}<figcaption><b>{}</b><br>{:.1f}% hit</figcaption></figure>)",
                               is_best(*strategy, ranking) ? "best" : "", pass_plot(*strategy), strategy->name,
                               hit_percentage(*strategy));
    }
    return fmt::format(R"(<h2>Where the shots passed</h2>
<p class="quiet">A sample of shots, seen from the muzzle as each draws level with its target. The solid ring is the target,
so a tighter group is better. Shots that passed over {:g} radii away are drawn on the dashed ring.</p>
{}<div class="passes">{}</div>)",
                       farthest_drawn_pass, outcome_key(has_level), figures);
}

std::string level_section(const LevelModel& level, const lab::StrategyResult& strategy) {
    return fmt::format(R"(<h2>The level and the shots</h2>
<p class="quiet">A sample of the shots of <b>{}</b>, from above, with all floors drawn as one. Walls are black. A dot marks
where a shot hit or was blocked.</p>
{}<figure class="map">{}</figure>)",
                       strategy.name, outcome_key(true), level_map(level, strategy));
}

std::string tracking_section(const Replayed& replayed) {
    const lab::ReplayResult& result = replayed.result;
    return fmt::format(R"(<h2>What a player would see</h2>
<p class="quiet">A few seconds of entity {}, as the present view draws it with each of two models. Closer to the truth is
better.</p>
<div class="plots">{}</div>)",
                       escaped(replayed.recording.ids[result.glimpsed]), tracking_plots(result.glimpses));
}

}  // namespace

double hit_percentage(const lab::StrategyResult& strategy) {
    return 100 * static_cast<double>(strategy.hits) / static_cast<double>(std::max<std::size_t>(strategy.shots, 1));
}

std::string replay_report(const Replayed& replayed) {
    const Ranking ranking = ranking_of(replayed.result);
    const bool has_level = static_cast<bool>(replayed.level.mesh);
    const bool has_shots = replayed.result.strategies.front().shots > 0;

    std::vector<std::string> sections{verdict(replayed, ranking), guess_warning(replayed)};
    if (has_shots) sections.push_back(ranking_section(ranking, has_level));
    if (has_shots) sections.push_back(passes_section(ranking, has_level));
    sections.push_back(settings_section(replayed));
    if (has_level) sections.push_back(level_section(replayed.level, *ranking.front()));
    if (!replayed.result.glimpses.empty()) sections.push_back(tracking_section(replayed));

    const std::size_t entities = replayed.recording.ids.size();
    return fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>Deadeye replay of {0}</title><link rel="icon" href="data:,"><style>{1}</style>
<h1>Replay of {0}</h1>
<p class="quiet">The motion of {2} {3} over {4:.1f} s was sent across a simulated link. From the snapshots that arrived, {5}
ways of aiming each fired at it, and were judged against the true motion.</p>
{6}
</html>
)",
                       escaped(replayed.name), report_style, entities, entities == 1 ? "entity" : "entities",
                       replayed.recording.duration, ranking.size(), fmt::join(sections, "\n"));
}

}  // namespace deadeye::cli
