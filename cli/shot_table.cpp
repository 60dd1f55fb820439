#include "cli/shot_table.hpp"

#include "cli/command.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

constexpr double none = std::numeric_limits<double>::infinity();

const char* column_behind(Status status) {
    switch (status) {
        case Status::bad_speed: return "speed";
        case Status::bad_drag: return "drag";
        case Status::bad_damping: return "damping";
        case Status::bad_tick_rate: return "tick_rate";
        case Status::bad_substeps: return "substeps";
        case Status::bad_max_speed: return "max_speed";
        case Status::bad_time: return "max_time";
        case Status::bad_tolerance: return "tolerance";
        case Status::bad_goal: return "flight_time, apex_height, launch_angle or horizontal_speed";
        case Status::bad_turret: return "delay, barrel_length, min_pitch, max_pitch, turn_rate or turn_tolerance";
        default: return "target_x";
    }
}

}  // namespace

ShotTable::ShotTable(lab::Source source) : table_(std::move(source)) {
    table_.open();
    const auto has = [&](Column column) { return table_.has(column); };
    const bool has_goal = std::ranges::any_of(goals_, has);
    if (!has_goal && !has(speed_))
        table_.fail("no header names the column speed; add it, or a free-speed column such as flight_time");
    expect_no_error(table_.error());
    has_extras_ =
        has_goal || std::ranges::any_of(std::array{tolerance_, delay_, barrel_length_, barrel_right_, barrel_up_,
                                                   min_pitch_, max_pitch_, turn_rate_, turn_tolerance_},
                                        has);
}

void ShotTable::read_extras(AimRequest& request) {
    request.goal = {};
    for (std::size_t i = 0; i < goals_.size(); ++i) {
        const auto kind = static_cast<GoalKind>(i + 1);
        if (table_.text(goals_[i]).empty() || (kind == GoalKind::least_speed && table_.whole(goals_[i], 0, 1) == 0))
            continue;
        if (request.goal.kind != GoalKind::fixed_speed)
            table_.fail(goals_[i], "the row already has a goal; fill in only one of the free-speed columns");
        request.goal = {kind, table_.number(goals_[i]) * (kind == GoalKind::launch_angle ? degree : 1)};
    }
    request.tolerance = table_.number(tolerance_, 0);
    turret_ = {table_.number(delay_, 0),
               table_.number(barrel_length_, 0),
               table_.number(barrel_right_, 0),
               table_.number(barrel_up_, 0),
               {},
               table_.number(min_pitch_, -90) * degree,
               table_.number(max_pitch_, 90) * degree,
               table_.vector(barrel_direction_),
               table_.unbounded(turn_rate_, none) * degree,
               table_.number(turn_tolerance_, 0) * degree};
    request.turret = &turret_;
}

bool ShotTable::next(AimRequest& request) {
    if (table_.next()) {
        if (has_extras_) read_extras(request);
        const Result<Engine> engine =
            table_.text(engine_).empty() ? Result<Engine>{} : engine_named(lab::folded(table_.text(engine_)));
        if (!engine)
            table_.fail(engine_,
                        lab::in_quotes(table_.text(engine_)) +
                            " is not a preset; use exact, godot, physx, unity, jolt, box2d2, box2d3, bullet or torque");
        const std::string arc = lab::folded(table_.text(arc_));
        if (!arc.empty() && arc != "low" && arc != "high")
            table_.fail(arc_, lab::in_quotes(table_.text(arc_)) + " is not an arc; use low or high");

        request.shooter = {table_.vector(shooter_), table_.vector(shooter_velocity_)};
        request.target = {table_.vector(target_), table_.vector(target_velocity_), table_.vector(target_acceleration_)};
        request.speed =
            table_.unbounded(speed_, request.goal.kind == GoalKind::fixed_speed ? std::nullopt : std::optional(0.0));
        request.flight = {table_.vector(gravity_),
                          table_.number(damping_, 0),
                          table_.number(drag_, 0),
                          table_.vector(wind_),
                          *engine,
                          table_.number(tick_rate_, 60),
                          static_cast<int>(table_.whole(substeps_, 1, 64)),
                          table_.unbounded(max_speed_, none)};
        request.inherit = table_.number(inherit_, 1);
        request.arc = arc == "high" ? Arc::high : Arc::low;
        request.max_time = table_.unbounded(max_time_, none);
        if (table_.error().empty()) return true;
    }
    expect_no_error(table_.error());
    return false;
}

void ShotTable::expect_usable(Status status, std::size_t line) const {
    if (status > Status::speed_capped)
        expect_ok(status, fmt::format("{}, line {}, column {}", table_.name(), line, column_behind(status)));
}

}  // namespace deadeye::cli
