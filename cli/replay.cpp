#include "lab/replay.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/report.hpp"
#include "cli/report_settings.hpp"
#include "lab/scale.hpp"

namespace deadeye::cli {
namespace {

// Those of a StreamFormat.
constexpr double least_step = 1e-12, largest_step = 1e5;

std::string as_json(const lab::ReplayOptions& o, const lab::ReplayResult& result) {
    nlohmann::ordered_json json;
    for (const lab::StrategyResult& s : result.strategies) {
        json["strategies"].push_back(
            {{"name", s.name}, {"shots", s.shots}, {"hits", s.hits}, {"tracking_rms", s.tracking_error.value()}});
        if (o.level) json["strategies"].back()["blocked"] = s.blocked;
    }
    json["snapshots"] = {{"due", result.traffic.snapshots_due},
                         {"sent", result.traffic.snapshots_sent},
                         {"lost", result.traffic.snapshots_lost}};
    if (o.wire) json["bytes_per_entity"] = result.traffic.bytes_per_entity();
    json["settings"] = {{"turret", {o.turret.x, o.turret.y, o.turret.z}},
                        {"speed", o.speed},
                        {"half_angle", o.half_angle / degree},
                        {"radius", o.radius}};
    if (!o.has_turret) json["settings"]["turret"] = nullptr;
    if (o.wire) {
        json["settings"]["position_step"] = o.wire->position_step;
        json["settings"]["velocity_step"] = o.wire->velocity_step;
        json["settings"]["angle_step"] = o.wire->angle_step / degree;
    }
    return json.dump(2) + "\n";
}

std::string as_table(const lab::ReplayOptions& options, const lab::ReplayResult& result) {
    std::string text =
        fmt::format("{:<15} {:>8} {:>8} {:>9} {:>13}", "strategy", "shots", "hits", "hit_rate", "tracking_rms");
    text += options.level ? "  blocked\n" : "\n";
    for (const lab::StrategyResult& s : result.strategies) {
        text += fmt::format("{:<15} {:>8} {:>8} {:>8.1f}% {:>13.4g}", s.name, s.shots, s.hits, hit_percentage(s),
                            s.tracking_error.value());
        text += options.level ? fmt::format(" {:>8}\n", s.blocked) : "\n";
    }
    return text + "\n" + describe_settings(options, result) + "\n";
}

class ReplayCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"replay", "Send a recording over a simulated link, track it and shoot at it",
                "Columns: t,x,y[,z], and optionally id, epoch, yaw and pitch. Options without a default suit the "
                "recording's scale.\n\n"
                "Example:\n  deadeye replay match.csv --latency 0.08 --speed 1000 --radius 32 --report match.html"};
    }

    void declare(Arguments& arguments) override {
        arguments.file("RECORDING", file_, "The true motion");
        arguments.table_options(table_options_);
        arguments.table_options(network_options_, "Reading the --network table");
        arguments.number("--send-rate", send_rate_, 1e-3, 1000, "Snapshots a second");
        arguments.number("--latency", latency_, 0, 20, "Seconds of one-way delay (default 0.1)");
        arguments.number("--jitter", jitter_, 0, 1, "Its standard deviation, in seconds (default 0.02)");
        arguments.number("--loss", loss_, 0, 1, "The share of packets lost (default 0.05)");
        arguments.text("--network", network_, "FILE",
                       "Measured t,round_trip; the three above then add to it, and default to 0");
        arguments.number("--threshold", threshold_, 0, 1e12,
                         "Send only when dead reckoning would be off by this distance");
        arguments.flag("--wire", wire_, "Send snapshots through the delta stream, and count its bytes");
        arguments.number("--position-step", position_step_, least_step, largest_step,
                         "With --wire: the precision of positions");
        arguments.number("--velocity-step", velocity_step_, least_step, largest_step,
                         "With --wire: that of velocities");
        arguments.number("--angle-step", angle_step_, 1e-6, 180,
                         "With --wire: degrees, for yaw and pitch (default 0.088)");
        arguments.text("--level", level_path_, "FILE",
                       "OBJ or glTF; walls stop shots and guide the learner, and entities shoot those they see");
        arguments.vector("--turret", turret_, "Where the shots come from; with --level, further shots");
        arguments.number("--speed", speed_, 1e-9, 1e14, "The muzzle speed");
        arguments.number("--half-angle", half_angle_, 0, 180, "Degrees of spread");
        arguments.number("--radius", radius_, 1e-12, 1e12, "Of each entity");
        arguments.flag("--rewind", rewind_, "Also aim at the delayed view, and judge those shots by rewinding");
        arguments.whole("--seed", seed_, 0, UINT64_MAX, "For the link and the spread");
        arguments.flag("--json", json_, "Print JSON in place of the table");
        arguments.text("--report", report_, "FILE.html", "Write one page with plots");
    }

    void run(Output& output, Simd /*simd*/) override {
        expect_usage(turret_.empty() || length(to_vector(turret_)) < 1e14, "--turret is too far from the origin");
        expect_usage(wire_ || !(position_step_ || velocity_step_ || angle_step_),
                     "--position-step, --velocity-step and --angle-step are for --wire");
        std::optional<Output> report = open_if_named(report_);
        const lab::Source source = open_table(file_, table_options_);
        const lab::Loaded<lab::Recording> recording =
            lab::read_recording(source, wire_ || !level_path_.empty() ? lab::Views::read : lab::Views::ignore);
        expect_no_error(recording.error);
        MaterialNames materials;
        const LevelModel level = level_path_.empty() ? LevelModel{} : read_level(level_path_, materials);
        const lab::ReplayOptions options = options_for(recording.value, level.mesh);

        Progress progress("replay");
        const Result<lab::ReplayResult> result =
            lab::replay(recording.value, options, [&](double share) { progress.show(share); });
        progress.clear();
        if (result.status == Status::out_of_bounds) {
            throw BadInput(source.name +
                           ": a position or a velocity is over two billion steps from 0; raise --position-step or "
                           "--velocity-step");
        }
        expect_ok(result.status, source.name);
        if (result->strategies[0].shots == 0 && !options.has_turret)
            warn(
                "nothing was fired, as no entity that was being tracked was seen by another; give --turret, or check "
                "that the level has the recording's axes and units");
        else if (result->strategies[0].shots == 0)
            warn("no snapshot arrived in time, so nothing was fired; lower --loss or --latency, or record for longer");
        output.write(json_ ? as_json(options, *result) : as_table(options, *result));
        if (!report) return;
        report->write(replay_report({.name = std::filesystem::path(source.name).filename(),
                                     .recording = recording.value,
                                     .level = level,
                                     .options = options,
                                     .guessed = guessed(),
                                     .result = *result}));
        report->commit();
    }

private:
    [[nodiscard]] Guessed guessed() const {
        return {.turret = turret_.empty(),
                .speed = !speed_,
                .half_angle = !half_angle_,
                .radius = !radius_,
                .position_step = !position_step_,
                .velocity_step = !velocity_step_};
    }

    [[nodiscard]] lab::ReplayOptions options_for(const lab::Recording& recording, const Mesh& level) const {
        lab::ReplayOptions options{.send_rate = send_rate_.value_or(0),
                                   .threshold = threshold_,
                                   .level = level,
                                   .has_turret = !level || !turret_.empty(),
                                   .rewinds = rewind_};
        if (!network_.empty()) {
            lab::Loaded<std::vector<lab::TracePoint>> trace = lab::read_trace(open_table(network_, network_options_));
            expect_no_error(trace.error);
            options.link = {0, 0, 0, 0, std::move(trace.value)};
        }
        lab::LinkOptions& link = options.link;
        link.latency = latency_.value_or(link.latency), link.jitter = jitter_.value_or(link.jitter),
        link.loss = loss_.value_or(link.loss), link.seed = seed_;
        const lab::Scale scale(recording);
        options.turret = turret_.empty() ? scale.turret() : to_vector(turret_);
        options.speed = speed_.value_or(scale.speed(options.turret));
        options.radius = radius_.value_or(scale.radius());
        const double distance = scale.usual_distance(options.turret);
        options.half_angle = half_angle_ ? *half_angle_ * degree : lab::usual_half_angle(options.radius, distance);
        if (wire_) options.wire = wire_for(options.radius);
        return options;
    }

    /// By default, a position is off by far less than a target's size, and so is a velocity over a few snapshots.
    [[nodiscard]] lab::WireOptions wire_for(double radius) const {
        constexpr double steps_per_radius = 256, velocity_steps_per_radius = 16;
        const auto within_limits = [](double step) { return std::clamp(step, least_step, largest_step); };
        return {.position_step = position_step_.value_or(within_limits(radius / steps_per_radius)),
                .velocity_step = velocity_step_.value_or(within_limits(radius / velocity_steps_per_radius)),
                .angle_step = angle_step_.value_or(usual_angle_step_degrees) * degree};
    }

    std::string file_, level_path_, network_, report_;
    std::optional<double> send_rate_ = 20, latency_, jitter_, loss_, threshold_, speed_, half_angle_, radius_;
    std::optional<double> position_step_, velocity_step_, angle_step_;
    std::vector<double> turret_;
    lab::TableOptionTexts table_options_;
    lab::TableOptionTexts network_options_{.prefix = "--network-"};
    std::uint64_t seed_ = 1;
    bool json_ = false, wire_ = false, rewind_ = false;
};

}  // namespace

std::unique_ptr<Command> replay_command() { return std::make_unique<ReplayCommand>(); }

}  // namespace deadeye::cli
