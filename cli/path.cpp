#include <cmath>

#include "cli/command.hpp"
#include "cli/support/waypoints.hpp"

namespace deadeye::cli {
namespace {

Trajectory join(const std::vector<Waypoint>& waypoints, const TrajectoryOptions& options, const std::string& name) {
    Trajectory path(options);
    expect_ok(path.reserve(waypoints.size()), name);
    for (const Waypoint& waypoint : waypoints) {
        if (const Status status = path.add(waypoint.time, waypoint.state); status != Status::ok)
            expect_ok(status, fmt::format("{}, at t = {}", name, waypoint.time));
    }
    return path;
}

void estimate_missing_rates(std::vector<Waypoint>& waypoints, Orientation orientation, const std::string& name) {
    const Trajectory estimated = join(
        waypoints, {.orientation = orientation, .estimate_velocity = true, .estimate_angular_velocity = true}, name);
    Cursor cursor;
    for (Waypoint& waypoint : waypoints) {
        const Sample sample = *estimated.sample(waypoint.time, &cursor);
        if (!waypoint.has_velocity) waypoint.state.velocity = sample.velocity;
        if (!waypoint.has_angular_velocity) waypoint.state.angular_velocity = sample.angular_velocity;
    }
}

class PathCommand : public Command {
public:
    [[nodiscard]] Help help() const override {
        return {
            "path", "Interpolate and extrapolate a path through waypoints",
            "Columns: t,x,y[,z], and optionally vx.., ax.., and rx.. (degrees) or qx,qy,qz,qw, with wx.. and alphax..\n"
            "Missing velocities are estimated from the neighbours.\n\nExample:\n  deadeye path camera.csv --rate 60"};
    }

    void declare(Arguments& arguments) override {
        arguments.file("FILE", file_, "The waypoints");
        arguments.table_options(table_options_);
        arguments.list("--at", times_, "T,T,...", "Print the state at these times");
        arguments.number("--rate", rate_, 1e-300, 1e300,
                         "Print this many states a second, from the first waypoint to the last");
        arguments.flag("--length", length_, "Print the distance travelled");
        arguments.choice("--angles", angles_, {"wrapped", "plain"},
                         "Whether angles take the turns that fit their rates");
        arguments.flag("--limit-overshoot", limit_overshoot_, "Keep the curve between its waypoints on each axis");
        arguments.number("--max-extrapolation", max_extrapolation_, 0, 1e300,
                         "Seconds of dead reckoning past either end");
        arguments.text("--id", id_, "ID", "Which entity to follow, in a file with several");
    }

    void run(Output& output, Simd /*simd*/) override {
        expect_usage(std::ranges::count(std::array{!times_.empty(), rate_.has_value(), length_}, true) == 1,
                     "give one of --at, --rate and --length");
        const lab::Source source = open_table(file_, table_options_);
        PathFile file = read_waypoints(source, id_);
        const Orientation of_angles = angles_ == "plain" ? Orientation::plain_angles : Orientation::wrapped_angles;
        const Orientation orientation = file.has_quaternions ? Orientation::quaternion : of_angles;
        estimate_missing_rates(file.waypoints, orientation, source.name);
        const Trajectory path =
            join(file.waypoints, {orientation, limit_overshoot_, max_extrapolation_.value_or(INFINITY)}, source.name);
        const double first = path.times().front();
        const double last = path.times().back();
        if (length_) {
            output.write("length\n");
            output.row(*path.distance(first, last, 1e-12));
            return;
        }

        // The last waypoint counts even when the clock's rounding puts it a hair short of a frame.
        constexpr double two_ulps = 4e-16;
        const double rounding = two_ulps * std::max(std::abs(first), std::abs(last));
        const double frames = rate_ ? std::floor((last - first + rounding) * *rate_) + 1 : 0;
        check_rows_from_times(frames, "lower --rate, or give the --time-unit of the waypoints");
        output.write("t,phase,x,y,z,vx,vy,vz,ax,ay,az");
        if (file.has_quaternions) output.write(",qx,qy,qz,qw");
        if (file.has_angles) output.write(",rx,ry,rz");
        output.write(file.has_quaternions || file.has_angles ? ",wx,wy,wz,alphax,alphay,alphaz\n" : "\n");
        Cursor cursor;
        const auto print = [&](double time) {
            const Sample s = *path.sample(time, &cursor);
            output.cells(time, to_string(s.phase), s.position, s.velocity, s.acceleration);
            if (file.has_quaternions) output.cells(s.rotation.x, s.rotation.y, s.rotation.z, s.rotation.w);
            if (file.has_angles) output.cells(s.angles / degree);
            if (file.has_quaternions || file.has_angles)
                output.cells(s.angular_velocity / degree, s.angular_acceleration / degree);
            output.row();
        };
        std::ranges::for_each(times_, print);
        Progress progress("path");
        for (std::int64_t frame = 0; frame < static_cast<std::int64_t>(frames); ++frame) {
            print(std::min(first + static_cast<double>(frame) / rate_.value_or(1), last));
            if (frame % 4096 == 0) progress.show(static_cast<double>(frame) / frames);
        }
    }

private:
    std::string file_;
    std::string angles_ = "wrapped";
    std::string id_;
    lab::TableOptionTexts table_options_;
    std::vector<double> times_;
    std::optional<double> rate_;
    std::optional<double> max_extrapolation_;
    bool length_ = false;
    bool limit_overshoot_ = false;
};

}  // namespace

std::unique_ptr<Command> path_command() { return std::make_unique<PathCommand>(); }

}  // namespace deadeye::cli
