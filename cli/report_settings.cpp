#include "cli/report_settings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/support/units.hpp"
#include "lab/scale.hpp"

namespace deadeye::cli {
namespace {

struct ReportedSetting {
    std::string name;
    std::string value;  ///< In the unit that its option takes.
    std::string option;
    std::string guess{};  ///< How it was guessed, if it was.
    bool is_default = false;
};
using ReportedSettings = std::vector<ReportedSetting>;

std::string point_text(const Vec3& point) { return fmt::format("{:.4g},{:.4g},{:.4g}", point.x, point.y, point.z); }

double saved_percentage(const lab::Traffic& traffic) {
    const auto due = static_cast<double>(std::max<std::size_t>(traffic.snapshots_due, 1));
    return 100 - 100 * static_cast<double>(traffic.snapshots_sent) / due;
}

void add_shot_settings(const lab::ReplayOptions& options, const Guessed& guessed, ReportedSettings& settings) {
    const std::string speed_guess =
        fmt::format("to cross the action in about {:g} s, and outrun the targets", lab::Scale::usual_flight_time);
    settings.push_back({.name = "Target radius",
                        .value = fmt::format("{:.4g}", options.radius),
                        .option = "--radius",
                        .guess = guessed.radius ? "as what an entity usually covers in 0.1 s" : ""});
    settings.push_back({.name = "Muzzle speed",
                        .value = fmt::format("{:.4g}", options.speed),
                        .option = "--speed",
                        .guess = guessed.speed ? speed_guess : ""});
    settings.push_back({.name = "Spread",
                        .value = fmt::format("{:.3g}°", options.half_angle / degree),
                        .option = "--half-angle",
                        .guess = guessed.half_angle ? "as a cone half as wide as the target" : ""});
    if (!options.has_turret) return;
    settings.push_back({.name = "Turret",
                        .value = point_text(options.turret),
                        .option = "--turret",
                        .guess = guessed.turret ? "as above the middle of the action, with z up" : ""});
}

void add_link_settings(const lab::ReplayOptions& options, ReportedSettings& settings) {
    const lab::LinkOptions& link = options.link;
    const bool has_trace = !link.trace.empty();
    const lab::ReplayOptions usual;
    const lab::LinkOptions usual_link = has_trace ? lab::LinkOptions{.latency = 0, .jitter = 0, .loss = 0} : usual.link;

    settings.push_back({.name = "Send rate",
                        .value = fmt::format("{:g} Hz", options.send_rate),
                        .option = "--send-rate",
                        .is_default = options.send_rate == usual.send_rate});
    if (has_trace) settings.push_back({.name = "Measured delay", .value = "a trace", .option = "--network"});
    settings.push_back({.name = has_trace ? "Added delay" : "One-way delay",
                        .value = fmt::format("{:g} s", link.latency),
                        .option = "--latency",
                        .is_default = link.latency == usual_link.latency});
    settings.push_back({.name = "Jitter",
                        .value = fmt::format("{:g} s", link.jitter),
                        .option = "--jitter",
                        .is_default = link.jitter == usual_link.jitter});
    settings.push_back({.name = "Share of packets lost",
                        .value = fmt::format("{:g}", link.loss),
                        .option = "--loss",
                        .is_default = link.loss == usual_link.loss});
    if (!options.threshold) return;
    settings.push_back(
        {.name = "Send threshold", .value = fmt::format("{:g}", *options.threshold), .option = "--threshold"});
}

void add_wire_settings(const lab::WireOptions& wire, const Guessed& guessed, ReportedSettings& settings) {
    settings.push_back({.name = "Position step",
                        .value = fmt::format("{:.4g}", wire.position_step),
                        .option = "--position-step",
                        .guess = guessed.position_step ? "from the target radius" : ""});
    settings.push_back({.name = "Velocity step",
                        .value = fmt::format("{:.4g}", wire.velocity_step),
                        .option = "--velocity-step",
                        .guess = guessed.velocity_step ? "from the target radius" : ""});
    settings.push_back({.name = "Angle step",
                        .value = fmt::format("{:.3g}°", wire.angle_step / degree),
                        .option = "--angle-step",
                        .is_default = wire.angle_step == usual_angle_step_degrees * degree});
}

ReportedSettings settings_of(const Replayed& replayed) {
    ReportedSettings settings;
    add_shot_settings(replayed.options, replayed.guessed, settings);
    add_link_settings(replayed.options, settings);
    if (replayed.options.wire) add_wire_settings(*replayed.options.wire, replayed.guessed, settings);
    return settings;
}

std::string origin_of(const ReportedSetting& setting) {
    if (!setting.guess.empty()) return R"(<span class="tag">guessed</span> )" + setting.guess;
    return setting.is_default ? "the default" : "given";
}

std::string traffic_sentences(const lab::ReplayOptions& options, const lab::Traffic& traffic) {
    std::string text = fmt::format("Of the {} snapshots that were sent, {} were lost.", traffic.snapshots_sent,
                                   traffic.snapshots_lost);
    if (options.threshold) text += fmt::format(" The threshold saved {:.1f}% of those due.", saved_percentage(traffic));
    if (options.wire) text += fmt::format(" The stream took {:.2f} bytes an entity.", traffic.bytes_per_entity());
    return text;
}

std::string link_line(const lab::ReplayOptions& options, const lab::Traffic& traffic) {
    const lab::LinkOptions& link = options.link;
    const std::string delay =
        link.trace.empty() ? fmt::format("{:g} ms delay with {:g} ms jitter", 1000 * link.latency, 1000 * link.jitter)
                           : "a measured trace";
    const std::string saved = options.threshold ? fmt::format(" ({:.1f}% saved)", saved_percentage(traffic)) : "";
    return fmt::format("Link: {:g} Hz, {}; {} snapshots sent{}, {} lost.\n", options.send_rate, delay,
                       traffic.snapshots_sent, saved, traffic.snapshots_lost);
}

std::string wire_line(const lab::WireOptions& wire, const lab::Traffic& traffic) {
    return fmt::format("Wire: {:.2f} bytes an entity, in steps of {:.4g}, {:.4g} a second and {:.3g} degrees.\n",
                       traffic.bytes_per_entity(), wire.position_step, wire.velocity_step, wire.angle_step / degree);
}

std::string shots_line(const lab::ReplayOptions& options) {
    std::string shooters = "Turret at " + point_text(options.turret);
    if (options.level) {
        shooters = "Shots from entities that see their target";
        if (options.has_turret) shooters += ", and from a turret at " + point_text(options.turret);
    }
    return fmt::format("{}: speed {:.4g}, half-angle {:.3g} degrees, target radius {:.3g}.", shooters, options.speed,
                       options.half_angle / degree, options.radius);
}

}  // namespace

std::string listed(const std::vector<std::string>& items) {
    if (items.size() < 2) return items.empty() ? "" : items.front();
    return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string describe_settings(const lab::ReplayOptions& options, const lab::ReplayResult& result) {
    const std::string wire = options.wire ? wire_line(*options.wire, result.traffic) : "";
    return link_line(options, result.traffic) + wire + shots_line(options);
}

std::string guess_warning(const Replayed& replayed) {
    std::vector<std::string> guesses;
    for (const ReportedSetting& setting : settings_of(replayed)) {
        if (setting.guess.empty()) continue;
        guesses.push_back(fmt::format(R"(<code class="option">{}</code> {})", setting.option, setting.value));
    }
    if (guesses.empty()) return "";
    return fmt::format(R"(<section id="guesses"><p><b>{} guessed</b> from the recording's scale: {}. Hit rates depend on
{}, so give your game's own. <a href="#settings">See all settings.</a></p></section>)",
                       guesses.size() == 1 ? "One value was" : fmt::format("{} values were", guesses.size()),
                       listed(guesses), guesses.size() == 1 ? "it" : "them");
}

std::string settings_section(const Replayed& replayed) {
    std::string rows;
    for (const ReportedSetting& setting : settings_of(replayed)) {
        rows += fmt::format(
            R"(<tr><th scope="row">{}</th><td>{}</td><td><code class="option">{}</code></td><td class="origin quiet">{}</td></tr>)",
            setting.name, setting.value, setting.option, origin_of(setting));
    }
    const lab::ReplayOptions& options = replayed.options;
    std::string shooters = options.level ? "another entity that can see it" : "the turret";
    if (options.level && options.has_turret) shooters += ", and from the turret";
    return fmt::format(R"(<h2 id="settings">Settings</h2>
<p class="quiet">Each entity is shot at five times a second, from {}. Lengths are in the recording's units. {}</p>
<table id="values"><thead><tr><th>Setting<th>Value<th>Set it with<th>Where it came from</thead>
<tbody>{}</tbody></table>)",
                       shooters, traffic_sentences(options, replayed.result.traffic), rows);
}

}  // namespace deadeye::cli
