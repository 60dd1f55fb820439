#include "track/game_values.hpp"

#include "math/scalar.hpp"

namespace deadeye::detail {
namespace {

// Beyond this a double no longer tells every whole number from the next.
constexpr double largest_game_value = 1e15;

/// `number`, plus the whole periods that bring it to `low` or within one period above.
double wrapped(double number, double low, double period) {
    const double result = number - period * round_down((number - low) / period);
    return result >= low && result < low + period ? result : low;
}

}  // namespace

Status check(std::span<const GameValue> values) {
    DEADEYE_TRY(require(values.size() <= max_game_values, Status::bad_length));
    for (const GameValue& value : values) {
        const bool has_period = within(value.period, 1 / largest_game_value, largest_game_value);
        DEADEYE_TRY(require(is_up_to(value.kind, ValueKind::state) && has_period, Status::bad_game_value));
    }
    return Status::ok;
}

Status GameValues::check(std::span<const double> numbers) const {
    DEADEYE_TRY(require(numbers.size() == values_.size(), Status::bad_game_value));
    for (const double number : numbers) DEADEYE_TRY(require(abs(number) < largest_game_value, Status::bad_game_value));
    return Status::ok;
}

void GameValues::interpolate(const double* from, const double* to, double share, double* result) const {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const double period = values_[i].period;
        const ValueKind kind = values_[i].kind;
        if (wraps(kind)) {
            const double turn = wrapped(to[i] - from[i], -period / 2, period);
            result[i] = wrapped(from[i] + turn * share, kind == ValueKind::angle ? -period / 2 : 0, period);
        } else {
            result[i] = kind == ValueKind::state ? from[i] : from[i] + (to[i] - from[i]) * share;
        }
    }
}

void GameValues::run_cycles_on(const double* from, const double* to, double intervals, double* result) const {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (values_[i].kind != ValueKind::cycle) continue;
        const double period = values_[i].period;
        result[i] = wrapped(to[i] + wrapped(to[i] - from[i], -period / 2, period) * intervals, 0, period);
    }
}

}  // namespace deadeye::detail
