#include "cli/shot_table.hpp"

#include "cli/command.hpp"
#include "deadeye/projectile_type.hpp"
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
        case Status::bad_turret:
            return "delay, barrel_length, a pitch or yaw limit, a rate, turret_dir_x or turn_tolerance";
        case Status::bad_thrust: return "thrust";
        case Status::bad_radius: return "radius";
        case Status::bad_bounce: return "restitution or friction";
        default: return "target_x";
    }
}

}  // namespace

ShotTable::ShotTable(lab::Source source) : table_(std::move(source)) {
    table_.open();
    const auto has = [&](Column column) { return table_.has(column); };
    const bool has_goal = std::ranges::any_of(goals_, has);
    if (!has_goal && !has(speed_))
        table_.fail(
            "no column gives the speed in units a second; add speed or a free-speed column such as flight_time, or "
            "give --columns speed=NAME");
    expect_no_error(table_.error());
    has_extras_ =
        has_goal || std::ranges::any_of(
                        std::array{tolerance_, delay_, barrel_length_, barrel_right_, barrel_up_, min_pitch_,
                                   max_pitch_, turn_rate_, turn_tolerance_, min_yaw_, max_yaw_, yaw_rate_, pitch_rate_},
                        has);
}

bool ShotTable::turns() const {
    return std::min({turret_.turn_rate, turret_.yaw_rate.value_or(none), turret_.pitch_rate.value_or(none)}) < none;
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
    const auto rate_in = [&](Column column) {
        return table_.text(column).empty() ? std::nullopt : std::optional(table_.unbounded(column, none) * degree);
    };
    turret_ = {.delay = table_.number(delay_, 0),
               .barrel_length = table_.number(barrel_length_, 0),
               .barrel_right = table_.number(barrel_right_, 0),
               .barrel_up = table_.number(barrel_up_, 0),
               .up = table_.vector(up_),
               .min_pitch = table_.number(min_pitch_, -90) * degree,
               .max_pitch = table_.number(max_pitch_, 90) * degree,
               .direction = table_.vector(barrel_direction_),
               .turn_rate = rate_in(turn_rate_).value_or(none),
               .turn_tolerance = table_.number(turn_tolerance_, 0) * degree,
               .forward = table_.vector(forward_),
               .min_yaw = table_.unbounded(min_yaw_, -none) * degree,
               .max_yaw = table_.unbounded(max_yaw_, none) * degree,
               .yaw_rate = rate_in(yaw_rate_),
               .pitch_rate = rate_in(pitch_rate_)};
    if (std::isinf(turret_.min_yaw) != std::isinf(turret_.max_yaw))
        table_.fail(std::isinf(turret_.min_yaw) ? min_yaw_ : max_yaw_, "give both min_yaw and max_yaw, or neither");
    if (turns() && turret_.direction == Vec3{})
        table_.fail(barrel_direction_[0], "a turret with a rate of turn needs the direction that it points in now");
    request.turret = &turret_;
}

bool ShotTable::next(AimRequest& request) {
    if (table_.next()) {
        if (has_extras_) read_extras(request);
        const Result<Engine> engine =
            table_.text(engine_).empty() ? Result<Engine>{} : engine_named(lab::folded(table_.text(engine_)));
        if (!engine)
            table_.fail(engine_, lab::in_quotes(table_.text(engine_)) +
                                     " is not a preset; use exact, godot, physx, unity, jolt, box2d2, box2d3, bullet, "
                                     "torque, rapier, havok, phaser, unreal or source");
        const std::string arc = lab::folded(table_.text(arc_));
        if (!arc.empty() && arc != "low" && arc != "high")
            table_.fail(arc_, lab::in_quotes(table_.text(arc_)) + " is not an arc; use low or high");

        request.shooter = {table_.vector(shooter_), table_.vector(shooter_velocity_)};
        request.target = {table_.vector(target_), table_.vector(target_velocity_), table_.vector(target_acceleration_)};
        request.speed =
            table_.unbounded(speed_, request.goal.kind == GoalKind::fixed_speed ? std::nullopt : std::optional(0.0));
        request.flight = {.gravity = table_.vector(gravity_),
                          .damping = table_.number(damping_, 0),
                          .drag = table_.number(drag_, 0),
                          .wind = table_.vector(wind_),
                          .engine = *engine,
                          .tick_rate = table_.number(tick_rate_, 60),
                          .substeps = static_cast<int>(table_.whole(substeps_, 1, 64)),
                          .max_speed = table_.unbounded(max_speed_, none),
                          .thrust = table_.number(thrust_, 0)};
        request.inherit = table_.number(inherit_, 1);
        request.arc = arc == "high" ? Arc::high : Arc::low;
        request.max_time = table_.unbounded(max_time_, none);
        if (table_.error().empty()) return true;
    }
    expect_no_error(table_.error());
    return false;
}

Bouncing ShotTable::bouncing(const AimRequest& request) {
    constexpr int most_bounces = 1000;
    const ProjectileType usual;
    const Bouncing row{.most_bounces = static_cast<std::uint16_t>(table_.whole(bounces_, 0, most_bounces)),
                       .restitution = table_.number(restitution_, usual.restitution),
                       .friction = table_.number(friction_, usual.friction),
                       .radius = table_.number(radius_, 0)};
    const bool has_barrel =
        turret_.delay != 0 || turret_.barrel_length != 0 || turret_.barrel_right != 0 || turret_.barrel_up != 0;
    if (row.most_bounces > 0 &&
        (request.goal.kind != GoalKind::fixed_speed || request.speed == instant || has_barrel || turns()))
        table_.fail(
            bounces_,
            "a shot that bounces needs a finite speed, and takes no free-speed column, delay, barrel or rate of turn");
    expect_no_error(table_.error());
    return row;
}

void ShotTable::expect_usable(Status status, std::size_t line) const {
    if (!is_answer(status))
        expect_ok(status, fmt::format("{}, line {}, column {}", table_.name(), line, column_behind(status)));
}

}  // namespace deadeye::cli
