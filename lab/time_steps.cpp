#include "lab/time_steps.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace deadeye::lab {
namespace {

constexpr std::size_t most_steps_kept = 4096;
// Fewer steps than this may well be waypoints that someone typed.
constexpr std::size_t enough_steps = 19;
// No game sends this seldom, and in milliseconds it is 250 Hz.
constexpr double unlikely_step = 4;
// A game that is this slow is unlikely even in a handful of rows.
constexpr double very_unlikely_step = 100;
// As seconds since 1970 this is in the year 5138, and as milliseconds it is in 1973.
constexpr double unlikely_time = 1e11;
constexpr double long_job_seconds = 3600;

/// The unit in which a time is a date of our own age, or else in which a step is one that a game might have.
const char* likely_unit(double time, double step) {
    constexpr double ms_per_second = 1e3;
    constexpr double us_per_second = 1e6;
    if (time >= unlikely_time) {
        if (time >= unlikely_time * us_per_second) return "ns";
        return time >= unlikely_time * ms_per_second ? "us" : "ms";
    }
    if (step > us_per_second) return "ns";
    return step > unlikely_step * ms_per_second ? "us" : "ms";
}

}  // namespace

void TimeSteps::add(std::size_t entity, double time) {
    if (entity >= latest_.size()) latest_.resize(entity + 1, std::nan(""));
    const double step = std::abs(time - latest_[entity]);
    if (step > 0 && steps_.size() < most_steps_kept) steps_.push_back(step);
    latest_[entity] = time;
    least_ = std::min(least_, time);
    most_ = std::max(most_, time);
    are_whole_ = are_whole_ && time == std::floor(time);
}

double TimeSteps::usual_step() const {
    if (steps_.empty()) return 0;
    std::vector<double> steps = steps_;
    const auto middle = steps.begin() + static_cast<std::ptrdiff_t>(steps.size() / 2);
    std::ranges::nth_element(steps, middle);
    return *middle;
}

void TimeSteps::check(Table& table, Table::Column column, IfLong if_long) const {
    if (!table.error().empty() || table.has_unit(column)) return;
    const double step = usual_step();
    const bool has_many_steps = steps_.size() >= enough_steps;
    const bool is_far_future = most_ >= unlikely_time && step >= 1;
    const bool is_slow = step >= (has_many_steps ? unlikely_step : very_unlikely_step);
    const std::string& prefix = table.option_prefix();
    if (is_slow || is_far_future) {
        const std::string cause =
            fmt::format("as seconds, rows are {:g} s apart over {:.3g} hours; {}, or {}time-unit s if that is so", step,
                        (most_ - least_) / 3600, unit_advice(table), prefix);
        const bool is_long = is_far_future || (has_many_steps && most_ - least_ > long_job_seconds);
        if (is_long && if_long == IfLong::refuse)
            table.fail_column(column, cause);
        else
            table.warn_of_column(column, cause);
    } else if (are_whole_ && steps_.size() >= 5 * enough_steps) {
        table.warn_of_column(column, fmt::format("every time is a whole number, and is read as seconds; if it is not, "
                                                 "give {0}frame-rate or {0}time-unit",
                                                 prefix));
    }
}

std::string TimeSteps::unit_advice(const Table& table) const {
    // A step of an hour or of whole days suggests no other unit.
    const double hours = usual_step() / 3600;
    if (most_ < unlikely_time && (hours == 1 || (hours > 0 && std::fmod(hours, 24) == 0)))
        return fmt::format("give the unit of the times with {}time-unit", table.option_prefix());
    return fmt::format("give the unit of the times, as with {}time-unit {}", table.option_prefix(),
                       likely_unit(most_, usual_step()));
}

}  // namespace deadeye::lab
