#include "track/game_values.hpp"

#include "math/scalar.hpp"

namespace deadeye::detail {
namespace {

// Beyond this a double no longer tells every whole number from the next.
constexpr double max_game_value = 1e15;

/// `number`, plus the whole periods that bring it to `low` or within one period above.
double wrapped(double number, double low, double period) {
    const double result = number - period * round_down((number - low) / period);
    // Rounding can leave it just outside.
    return result >= low && result < low + period ? result : low;
}

/// The change from one number to another, the short way round.
double shortest_change(double from, double to, double period) { return wrapped(to - from, -period / 2, period); }

}  // namespace

Status check(std::span<const GameValue> values) {
    DEADEYE_TRY(require(values.size() <= max_game_values, Status::bad_length));
    for (const GameValue& value : values) {
        const bool has_period = within(value.period, 1 / max_game_value, max_game_value);
        DEADEYE_TRY(require(is_up_to(value.kind, ValueKind::state) && has_period, Status::bad_game_value));
    }
    return Status::ok;
}

Status GameValues::check(std::span<const double> numbers) const {
    DEADEYE_TRY(require(numbers.size() == values_.size(), Status::bad_game_value));
    for (const double number : numbers) DEADEYE_TRY(require(abs(number) < max_game_value, Status::bad_game_value));
    return Status::ok;
}

void GameValues::interpolate(const double* from, const double* to, double fraction, double* result) const {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const double period = values_[i].period;
        const ValueKind kind = values_[i].kind;
        if (is_periodic(kind)) {
            const double change = shortest_change(from[i], to[i], period);
            const double low = kind == ValueKind::angle ? -period / 2 : 0;
            result[i] = wrapped(from[i] + change * fraction, low, period);
        } else {
            result[i] = kind == ValueKind::state ? from[i] : from[i] + (to[i] - from[i]) * fraction;
        }
    }
}

void GameValues::extrapolate_cycles(const double* from, const double* to, double intervals, double* result) const {
    for (std::size_t i = 0; i < values_.size(); ++i) {
        if (values_[i].kind != ValueKind::cycle) continue;
        const double period = values_[i].period;
        result[i] = wrapped(to[i] + shortest_change(from[i], to[i], period) * intervals, 0, period);
    }
}

}  // namespace deadeye::detail
