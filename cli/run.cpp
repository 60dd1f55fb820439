#include <cmath>
#include <map>

#include "cli/command.hpp"
#include "cli/support/plot.hpp"
#include "cli/support/scenario.hpp"
#include "cli/support/thread_pool.hpp"

namespace deadeye::cli {
namespace {

/// The first projectiles' paths among the colliders, from above and from the side.
class ScenePlot {
public:
    explicit ScenePlot(const Scenario& scenario) : scenario_(scenario) {}

    void add_tick(const std::vector<Happening>& happenings, const World& world) {
        for (const Happening& h : happenings) {
            const std::string_view kind = h.kind;
            if (kind == "fire" && muzzles_.size() < most) muzzles_[h.shot] = h.point;
            if (kind != "hit" && kind != "wall" && kind != "bounce") continue;
            extend(h.shot, h.pellet, h.point);
            if (contacts_[kind == "hit" ? 0 : 1].size() < 4 * most) contacts_[kind == "hit" ? 0 : 1].push_back(h.point);
        }
        const ProjectileArrays live = world.projectiles();
        for (std::size_t i = 0; i < live.label.size(); ++i) {
            extend(static_cast<std::uint32_t>(live.label[i].user), live.label[i].pellet,
                   {live.position.x[i], live.position.y[i], live.position.z[i]});
        }
    }

    [[nodiscard]] std::string svg() const {
        return to_svg({view("From above", &Vec3::y, "y"), view("From the side", &Vec3::z, "z")});
    }

private:
    static constexpr std::size_t most = 300;

    void extend(std::uint32_t shot, std::uint32_t pellet, const Vec3& point) {
        if (paths_.size() >= most && !paths_.contains({shot, pellet})) return;
        std::vector<Vec3>& path = paths_[{shot, pellet}];
        if (path.empty() && muzzles_.contains(shot)) path.push_back(muzzles_[shot]);
        if (path.size() < 1500) path.push_back(point);
    }

    /// The outline is traced by the collider's farthest point in each direction.
    static void outline(const Collider& c, double Vec3::* up, double reach, Series& series) {
        const auto turned = [&](const Vec3& v) {
            const Vec3 axis{c.rotation.x, c.rotation.y, c.rotation.z},
                twice = cross(axis, v) * (2 / (dot(axis, axis) + c.rotation.w * c.rotation.w));
            const Vec3 world = v + twice * c.rotation.w + cross(axis, twice);
            return Vec2{world.x, world.*up};
        };
        const Vec2 centre{c.position.x, c.position.*up}, normal = turned(c.extent);
        if (c.shape == Shape::plane) {
            const Vec2 along = Vec2{normal.y, -normal.x} * (reach / length(c.extent));
            if (length(normal) > 0.999 * length(c.extent))
                series.points.insert(series.points.end(), {centre - along, centre + along});
        }
        const std::vector<Vec2> arms =
            c.shape == Shape::box
                ? std::vector{turned({c.extent.x}), turned({0, c.extent.y}), turned({0, 0, c.extent.z})}
                : std::vector{c.shape == Shape::capsule ? normal : Vec2{}};
        for (int i = 0; i <= 36 && c.shape != Shape::plane; ++i) {
            const Vec2 way{std::cos((10 * i + 5) * degree), std::sin((10 * i + 5) * degree)};
            Vec2 point = centre + way * (c.shape == Shape::box ? 0 : c.radius);
            for (const Vec2& arm : arms) point += dot(arm, way) < 0 ? -arm : arm;
            series.points.push_back(point);
        }
        series.lift_pen();
    }

    [[nodiscard]] Plot view(const char* title, double Vec3::* up, const char* label) const {
        using enum Series::Mark;
        Plot plot{title,
                  "x",
                  label,
                  true,
                  {{"shots", line, 5},
                   {"walls", line, 6},
                   {"targets", line, 2},
                   {"", dashes, 2},
                   {"hits", dots, 1},
                   {"wall contacts", dots, 0}}};
        double reach = 1;
        for (const auto& [name, path] : paths_) {
            for (const Vec3& p : path)
                plot.series[0].points.push_back({p.x, p.*up}), reach = std::max(reach, std::abs(p.x));
            plot.series[0].lift_pen();
        }
        for (const Collider& c : std::span(scenario_.colliders).last(std::min(scenario_.colliders.size(), most))) {
            outline(c, up, reach, plot.series[c.wall ? 1 : 2]);
            const Vec3 end = c.position + c.velocity * scenario_.duration;
            if (end != c.position)
                plot.series[3].points.insert(plot.series[3].points.end(),
                                             {{c.position.x, c.position.*up}, {end.x, end.*up}});
            plot.series[3].lift_pen();
        }
        for (std::size_t i = 0; i < 2; ++i) {
            for (const Vec3& p : contacts_[i]) plot.series[4 + i].points.push_back({p.x, p.*up});
        }
        return plot;
    }

    const Scenario& scenario_;
    std::map<std::uint32_t, Vec3> muzzles_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Vec3>> paths_;
    std::array<std::vector<Vec3>, 2> contacts_;
};

class RunCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {"run", "Play a scenario of guns, targets and walls, and print what happens",
                "A scenario is TOML: tick_rate and duration, then [[gun]], [[target]] and [[wall]] tables.\n"
                "docs/scenarios.md lists every key.\n\nExample:\n  deadeye run scenarios/grenades.toml --plot "
                "grenades.svg"};
    }

    void declare(Arguments& arguments) override {
        arguments.file("SCENARIO", file_, "The scenario");
        arguments.text("--plot", plot_path_, "FILE.svg", "Draw the first 300 projectiles");
        arguments.flag("--all-events", all_events_,
                       "Add rest, dry_fire, reload_started and reloaded, and gun and pellet columns");
        arguments.whole("--threads", threads_, 1, 256, "Threads to use; the result is the same");
    }

    void run(Output& output, Simd /*simd*/) override {
        const Scenario scenario = read_scenario(open_input(file_));
        std::optional<Output> plot_file = open_if_named(plot_path_);
        ScenarioPlayer player(scenario);
        ScenePlot plot(scenario);
        ThreadPool pool(threads_);
        Progress progress("run");
        output.write(all_events_ ? "t,event,shot,target,x,y,z,gun,pellet\n" : "t,event,shot,target,x,y,z\n");
        while (player.tick(pool.jobs())) {
            for (const Happening& h : player.happenings()) {
                const std::string_view kind = h.kind;
                if (!all_events_ && (kind.starts_with("re") || kind == "dry_fire")) continue;
                output.cells(h.time, kind, h.shot, h.target == no_entity ? "" : std::to_string(h.target), h.point);
                if (all_events_) output.cells(h.gun ? std::to_string(*h.gun) : "", h.pellet);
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
    std::string file_, plot_path_;
    bool all_events_ = false;
    std::uint64_t threads_ = 1;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<RunCommand>(); }

}  // namespace deadeye::cli
