#include "cli/arc_plot.hpp"
#include "cli/command.hpp"
#include "cli/level_shot.hpp"
#include "cli/pending_shots.hpp"
#include "cli/shot_table.hpp"
#include "cli/support/level.hpp"

namespace deadeye::cli {
namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

class AimCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {
            "aim", "Solve one shot for each row of a table",
            "Columns (_x stands for _x, _y and _z): target_x and speed, and optionally target_vx, target_ax, "
            "shooter_x,\n"
            "shooter_vx, inherit, gravity_x, wind_x, drag, damping, engine, tick_rate, substeps, arc, max_time, "
            "max_speed, thrust.\n"
            "Free speed: one of flight_time, apex_height, launch_angle, horizontal_speed, least_speed (1 or 0).\n"
            "Turrets: delay, barrel_length, barrel_right, barrel_up, min_pitch, max_pitch, turret_dir_x, turn_rate,\n"
            "turn_tolerance, forward_x, turret_up_x, min_yaw, max_yaw, yaw_rate, pitch_rate. Angles are degrees.\n"
            "With --level: radius, bounces (the most allowed), restitution, friction.\n\n"
            "Example:\n  printf 'target_x,target_y,target_vy,speed\\n100,0,20,50\\n' | deadeye aim -"};
    }

    void declare(Arguments& arguments) override {
        arguments.file("FILE", file_, "The shots");
        arguments.table_options(table_options_);
        arguments.text("--level", level_path_, "FILE", "An OBJ or glTF level, which blocks shots and bounces them");
        arguments.text("--plot", plot_path_, "FILE.svg", "Draw the first 100 arcs");
    }

    void run(Output& output, Simd simd) override {
        ShotTable table(open_table(file_, table_options_));
        MaterialNames materials;
        const std::optional<Mesh> level =
            level_path_.empty() ? std::nullopt : std::optional(read_level(level_path_, materials).mesh);
        if (table.has_bounces() && !level) warn("the column bounces does nothing without --level");
        const bool says_more = table.has_extras() || level;
        std::optional<Output> plot_file = open_if_named(plot_path_);
        output.write("status,time,dir_x,dir_y,dir_z,hit_x,hit_y,hit_z");
        output.write(says_more ? ",speed,fire_time,reason" : "");
        output.write(level ? ",bounces\n" : "\n");

        std::size_t capped = 0;
        std::size_t first_capped = 0;
        const auto write_cells = [&](const Shot& shot, std::size_t line) {
            table.expect_usable(shot.status, line);
            if (shot.status == Status::speed_capped) {
                if (capped == 0) first_capped = line;
                ++capped;
            }
            output.cells(shot ? "hit" : "unreachable", shot ? shot.time : no_value, shot.direction,
                         shot ? shot.point : Vec3{no_value, no_value, no_value});
            if (says_more) output.cells(shot.speed, shot.fire_time, to_string(shot.status));
        };
        const std::function report = [&](const Shot& shot, std::size_t line) {
            write_cells(shot, line);
            output.row();
        };
        ArcPlot plot;
        PendingShots pending;
        for (AimRequest request; table.next(request);) {
            if (level) {
                const LevelShot answer = aim_in_level(*level, request, table.bouncing(request));
                write_cells(answer.shot, table.line());
                output.cells(answer.bounces);
                output.row();
                if (plot_file) plot.add(request, answer.shot, answer.path);
            } else if (table.has_extras() || plot_file) {
                const Shot shot = aim(request);
                report(shot, table.line());
                if (plot_file) plot.add(request, shot);
            } else {
                if (!pending.accepts(request)) pending.solve(simd, report);
                pending.add(request, table.line());
            }
        }
        pending.solve(simd, report);
        if (capped > 0)
            warn(fmt::format("max_speed would slow {} shot(s), first on line {}; they are given as unreachable", capped,
                             first_capped));
        if (plot_file) {
            plot_file->write(plot.svg());
            plot_file->commit();
        }
    }

private:
    std::string file_;
    std::string level_path_;
    std::string plot_path_;
    lab::TableOptionTexts table_options_;
};

}  // namespace

std::unique_ptr<Command> aim_command() { return std::make_unique<AimCommand>(); }

}  // namespace deadeye::cli
