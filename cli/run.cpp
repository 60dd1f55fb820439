#include <algorithm>

#include "cli/command.hpp"
#include "cli/support/scene_plot.hpp"
#include "cli/support/thread_pool.hpp"

namespace deadeye::cli {
namespace {

/// Whether it is printed without --all-events.
bool is_usual(const Happening& h) {
    if (std::holds_alternative<WeaponEventKind>(h.kind)) return h.is(WeaponEventKind::shot);
    return !h.is(EventKind::rest);
}

class RunCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {
            "run", "Play a scenario of guns, targets and levels, and print what happens",
            "A scenario is TOML: tick_rate and duration, then [[gun]], [[target]], [[rig]], [[wall]], [[level]] and "
            "[[material]] tables.\n"
            "docs/scenarios.md lists every key.\n\nExample:\n  deadeye run scenarios/grenades.toml --plot "
            "grenades.svg"};
    }

    void declare(Arguments& arguments) override {
        arguments.file("SCENARIO", file_, "The scenario");
        arguments.text("--plot", plot_path_, "FILE.svg", "Draw the first 300 projectiles");
        arguments.flag("--all-events", all_events_,
                       "Add rest, dry_fire and the reload events, and gun and pellet columns");
        arguments.whole("--threads", threads_, 1, 256, "Threads to use; the result is the same");
    }

    void run(Output& output, Simd /*simd*/) override {
        const Scenario scenario = read_scenario(open_input(file_));
        std::optional<Output> plot_file = open_if_named(plot_path_);
        ScenarioPlayer player(scenario);
        ScenePlot plot(scenario);
        ThreadPool pool(threads_);
        Progress progress("run");
        const bool has_names = !scenario.rigs.empty() || !scenario.materials.is_empty() || !scenario.levels.empty();
        const bool has_blasts =
            std::ranges::any_of(scenario.guns, [](const Gun& gun) { return gun.blast_radius.has_value(); });
        output.write(fmt::format("t,event,shot,target,x,y,z{}{}{}\n", all_events_ ? ",gun,pellet" : "",
                                 has_names ? ",part,material" : "", has_blasts ? ",distance,cover" : ""));
        while (player.tick(pool.jobs())) {
            for (const Happening& h : player.happenings()) {
                if (!all_events_ && !is_usual(h)) continue;
                output.cells(h.time, std::string_view(h.name()), h.shot,
                             h.target == no_entity ? "" : std::to_string(h.target), h.point);
                if (all_events_) output.cells(h.gun ? std::to_string(*h.gun) : "", h.pellet);
                if (has_names) output.cells(h.part, h.material);
                if (h.distance && h.cover)
                    output.cells(*h.distance, *h.cover);
                else if (has_blasts)
                    output.cells(std::string_view(), std::string_view());
                output.row();
            }
            if (plot_file) plot.add_tick(player.happenings(), player.world());
            progress.show((player.world().time() - scenario.start_time) / scenario.duration);
        }
        if (!plot_file) return;
        plot_file->write(plot.svg());
        plot_file->commit();
    }

private:
    std::string file_;
    std::string plot_path_;
    bool all_events_ = false;
    std::uint64_t threads_ = 1;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace deadeye::cli
