#pragma once

#include <array>

#include "deadeye/aim.hpp"
#include "lab/table.hpp"

namespace deadeye::cli {

/// Whether a status from aiming is an answer about the shot, and not a complaint about the request.
inline bool is_answer(Status status) {
    return status <= Status::speed_capped || status == Status::outside_yaw_limits || status == Status::undecided;
}

/// How a row's projectile meets a level.
struct Bouncing {
    std::uint16_t most_bounces = 0;
    double restitution = 0;
    double friction = 0;
    double radius = 0;
};

/// The `aim` command's input: one request a row.
class ShotTable {
public:
    explicit ShotTable(lab::Source source);

    /// Whether the file has columns for free speeds, turrets or tolerances.
    [[nodiscard]] bool has_extras() const { return has_extras_; }
    /// Reads the next row, or returns false at the end. The request refers to this table's turret.
    bool next(AimRequest& request);
    /// Of the row that was last read. It stops at a bad value, or at one that does not go with the request.
    Bouncing bouncing(const AimRequest& request);
    [[nodiscard]] bool has_bounces() const { return table_.has(bounces_); }
    [[nodiscard]] std::size_t line() const { return table_.line(); }
    /// Stops with the line, the column and the cause, if the status means that the row was bad.
    void expect_usable(Status status, std::size_t line) const;

private:
    using Column = lab::Table::Column;
    using Column3 = lab::Table::Column3;
    [[nodiscard]] bool turns() const;
    void read_extras(AimRequest& request);

    lab::Table table_;
    Column3 target_ = table_.required_vector("target_");
    Column3 target_velocity_ = table_.optional_vector("target_v");
    Column3 target_acceleration_ = table_.optional_vector("target_a");
    Column3 shooter_ = table_.optional_vector("shooter_");
    Column3 shooter_velocity_ = table_.optional_vector("shooter_v");
    Column3 gravity_ = table_.optional_vector("gravity_");
    Column3 wind_ = table_.optional_vector("wind_");
    Column3 barrel_direction_ = table_.optional_vector("turret_dir_");
    Column speed_ = table_.optional("speed");
    Column inherit_ = table_.optional("inherit");
    Column drag_ = table_.optional("drag");
    Column damping_ = table_.optional("damping");
    Column engine_ = table_.optional("engine");
    Column tick_rate_ = table_.optional("tick_rate");
    Column substeps_ = table_.optional("substeps");
    Column arc_ = table_.optional("arc");
    Column max_time_ = table_.optional("max_time");
    Column max_speed_ = table_.optional("max_speed");
    Column tolerance_ = table_.optional("tolerance");
    /// In the order of GoalKind.
    std::array<Column, 5> goals_{table_.optional("flight_time"), table_.optional("apex_height"),
                                 table_.optional("launch_angle"), table_.optional("horizontal_speed"),
                                 table_.optional("least_speed")};
    Column delay_ = table_.optional("delay");
    Column barrel_length_ = table_.optional("barrel_length");
    Column barrel_right_ = table_.optional("barrel_right");
    Column barrel_up_ = table_.optional("barrel_up");
    Column min_pitch_ = table_.optional("min_pitch");
    Column max_pitch_ = table_.optional("max_pitch");
    Column turn_rate_ = table_.optional("turn_rate");
    Column turn_tolerance_ = table_.optional("turn_tolerance");
    Column3 forward_ = table_.optional_vector("forward_");
    Column3 up_ = table_.optional_vector("turret_up_");
    Column min_yaw_ = table_.optional("min_yaw");
    Column max_yaw_ = table_.optional("max_yaw");
    Column yaw_rate_ = table_.optional("yaw_rate");
    Column pitch_rate_ = table_.optional("pitch_rate");
    Column thrust_ = table_.optional("thrust");
    Column bounces_ = table_.optional("bounces");
    Column restitution_ = table_.optional("restitution");
    Column friction_ = table_.optional("friction");
    Column radius_ = table_.optional("radius");
    Turret turret_;
    bool has_extras_ = false;
};

}  // namespace deadeye::cli
