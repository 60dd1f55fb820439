#include "cli/support/waypoints.hpp"

#include <span>

#include "cli/support/errors.hpp"
#include "cli/support/units.hpp"
#include "lab/ids.hpp"
#include "lab/text.hpp"
#include "lab/time_steps.hpp"
#include "lab/timed_rows.hpp"
#include "lab/velocity_check.hpp"

namespace deadeye::cli {
namespace {

class WaypointTable {
public:
    explicit WaypointTable(const lab::Source& source) : table_(source) {
        // A recording is a path too.
        table_.optional("epoch");
        table_.open();
        const auto has = [&](Column column) { return table_.has(column); };
        if (has_quaternions() && !std::ranges::all_of(quaternion_, has) &&
            !ignore_if_dispensable(quaternion_, "quaternion, which lacks a part"))
            table_.fail("a quaternion needs all of qx, qy, qz and qw");
        if (has_angles() && has_quaternions() &&
            !ignore_if_dispensable(quaternion_, "quaternion, since there are angles too") &&
            !ignore_if_dispensable(angles_, "angles, since there is a quaternion too"))
            table_.fail("there are both angles and quaternions; keep one of them");
    }

    PathFile read(const std::string& wanted_id) {
        PathFile file;
        lab::TimeSteps steps;
        lab::VelocityCheck velocities;
        while (table_.next()) {
            if (!wanted_id.empty() &&
                lab::without_zero_fraction(table_.text(id_)) != lab::without_zero_fraction(wanted_id))
                continue;
            const Waypoint& waypoint = file.waypoints.emplace_back(waypoint_in_row());
            steps.add(0, waypoint.time);
            if (waypoint.has_velocity)
                velocities.add(0, waypoint.time, waypoint.state.position, waypoint.state.velocity);
            if (wanted_id.empty()) expect_one_path(waypoint.time);
        }
        if (file.waypoints.empty()) {
            table_.fail(wanted_id.empty() ? "there are no waypoints; add a row"
                                          : "no row has the id " + lab::in_quotes(wanted_id));
        }
        refuse_several_ids();
        steps.check(table_, time_, lab::TimeSteps::IfLong::warn);
        expect_no_error(table_.error());
        warn_of_several_ids();
        if (velocities.rejects(table_, velocity_)) forget_velocities(file.waypoints);
        check_accelerations(file.waypoints);
        file.has_angles = has_angles();
        file.has_quaternions = has_quaternions();
        return file;
    }

private:
    using Column = lab::Table::Column;
    using Column3 = lab::Table::Column3;

    [[nodiscard]] bool has_angles() const { return table_.has(angles_); }
    [[nodiscard]] bool has_quaternions() const { return table_.has(q_) || table_.has(qw_); }

    /// Leaves the columns unread, with a warning, unless one of them was named exactly or by an option.
    bool ignore_if_dispensable(std::span<const Column> columns, std::string_view what_and_why) {
        const auto may_go = [&](Column column) { return !table_.has(column) || table_.is_dispensable(column); };
        if (!std::ranges::all_of(columns, may_go)) return false;
        table_.warn(fmt::format("ignoring the {}; to insist on a column, name it with --columns", what_and_why));
        for (const Column column : columns) table_.ignore(column);
        return true;
    }

    static void forget_velocities(std::vector<Waypoint>& waypoints) {
        for (Waypoint& waypoint : waypoints) {
            waypoint.has_velocity = false;
            waypoint.state.velocity = {};
        }
    }

    void check_accelerations(std::vector<Waypoint>& waypoints) const {
        lab::AccelerationCheck check;
        for (const Waypoint& waypoint : waypoints) {
            if (waypoint.has_velocity) check.add(waypoint.time, waypoint.state.velocity, waypoint.state.acceleration);
        }
        if (!check.rejects(table_, acceleration_)) return;
        for (Waypoint& waypoint : waypoints) waypoint.state.acceleration = {};
    }

    Quat quaternion_in_row() {
        const auto is_number = [&](Column column) { return table_.number_if_any(column).has_value(); };
        if (!std::ranges::all_of(quaternion_, is_number) &&
            ignore_if_dispensable(quaternion_, "quaternion, which this row lacks"))
            return {};
        const Quat rotation{table_.number(q_[0]), table_.number(q_[1]), table_.number(q_[2]), table_.number(qw_)};
        if (rotation != Quat{0, 0, 0, 0}) return rotation;
        if (!ignore_if_dispensable(quaternion_, "quaternion, which is zero in this row"))
            table_.fail(qw_, "the quaternion is zero; for no rotation write 0,0,0,1");
        return {};
    }

    void expect_one_path(double time) {
        if (!labels_) labels_.emplace(table_.is_dispensable(id_));
        labels_->add(time, table_.text(id_), ids_.number_of(table_.text(id_)));
        // Only the whole file shows whether a column holds labels.
        if (!table_.is_dispensable(id_)) refuse_several_ids();
    }

    void refuse_several_ids() {
        if (ids_.names().size() > 1 && !labels_->are_labels() && !table_.is_mere_extra(id_))
            table_.fail(id_,
                        "the file has more than one id; choose one with --id, or read every row with --columns id=");
    }

    void warn_of_several_ids() const {
        if (ids_.names().size() <= 1) return;
        if (labels_->are_labels())
            lab::warn_of_labels(table_, id_);
        else
            lab::warn_of_merged_ids(table_, id_, "several ids and none is chosen; to follow one, give --id");
    }

    Waypoint waypoint_in_row() {
        const std::optional<Vec3> velocity = table_.whole_vector(velocity_);
        const std::optional<Vec3> angular_velocity = table_.whole_vector(angular_velocity_);
        State state{table_.whole_vector(position_).value_or(Vec3{}),
                    velocity.value_or(Vec3{}),
                    table_.vector(acceleration_),
                    table_.vector(angles_) * degree,
                    angular_velocity.value_or(Vec3{}) * degree,
                    table_.vector(angular_acceleration_) * degree};
        if (has_quaternions()) state.rotation = quaternion_in_row();
        return {.time = table_.number(time_),
                .state = state,
                .has_velocity = velocity.has_value(),
                .has_angular_velocity = angular_velocity.has_value()};
    }

    lab::Table table_;
    Column time_ = table_.required("t");
    Column id_ = table_.optional("id");
    Column3 position_ = table_.required_vector("");
    Column3 velocity_ = table_.optional_vector("v");
    Column3 acceleration_ = table_.optional_vector("a");
    Column3 angles_ = table_.optional_vector("r");
    Column3 angular_velocity_ = table_.optional_vector("w");
    Column3 angular_acceleration_ = table_.optional_vector("alpha");
    Column3 q_ = table_.optional_vector("q");
    Column qw_ = table_.optional("qw");
    std::array<Column, 4> quaternion_{q_[0], q_[1], q_[2], qw_};
    lab::Ids ids_;
    std::optional<lab::LabelCheck> labels_;
};

}  // namespace

PathFile read_waypoints(const lab::Source& source, const std::string& wanted_id) {
    PathFile file = WaypointTable(source).read(wanted_id);
    lab::warn_of_repeats(source, lab::order_by_time(file.waypoints));
    return file;
}

}  // namespace deadeye::cli
