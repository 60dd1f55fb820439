#include "lab/velocity_check.hpp"

#include <fmt/format.h>

#include <utility>

namespace deadeye::lab {
namespace {

// Between a few waypoints, a path may rightly go anywhere.
constexpr std::size_t least_moves = 10;
// Of a move's length. Rounding and turning stay well below it, and a wrong axis or unit does not.
constexpr double largest_misfit_share = 0.5;

}  // namespace

void VelocityCheck::add(std::size_t entity, double time, const Vec3& position, const Vec3& velocity) {
    if (entity >= latest_.size()) latest_.resize(entity + 1);
    const std::optional<Row> before = std::exchange(latest_[entity], Row{time, position, velocity});
    if (!before || before->position == position) return;
    const Vec3 move = position - before->position;
    const Vec3 expected = (before->velocity + velocity) * ((time - before->time) / 2);
    ++moves_;
    if (length(move - expected) > largest_misfit_share * length(move)) ++misfits_;
}

bool VelocityCheck::rejects(const Table& table, const Table::Column3& velocity) const {
    if (!table.is_by_synonym(velocity[0]) || moves_ < least_moves || 2 * misfits_ <= moves_) return false;
    table.warn_of_column(velocity[0], fmt::format("ignoring the velocity, which does not fit how the position changes; "
                                                  "to use it all the same, give {}columns vx=NAME",
                                                  table.option_prefix()));
    return true;
}

void AccelerationCheck::add(double time, const Vec3& velocity, const Vec3& acceleration) {
    const std::optional<Row> before = std::exchange(latest_, Row{time, velocity, acceleration});
    if (!before) return;
    const Vec3 change = velocity - before->velocity;
    const Vec3 expected = (before->acceleration + acceleration) * ((time - before->time) / 2);
    if (change == Vec3{} && expected == Vec3{}) return;
    ++changes_;
    if (length(change - expected) > largest_misfit_share * length(change)) ++misfits_;
}

bool AccelerationCheck::rejects(const Table& table, const Table::Column3& acceleration) const {
    if (!table.is_by_synonym(acceleration[0]) || (latest_ && 2 * misfits_ <= changes_)) return false;
    table.warn_of_column(acceleration[0], fmt::format("ignoring the acceleration, which no velocity bears out; to use "
                                                      "it all the same, give {}columns ax=NAME",
                                                      table.option_prefix()));
    return true;
}

}  // namespace deadeye::lab
