#pragma once

#include "deadeye/snapshot.hpp"
#include "math/arena.hpp"

namespace deadeye::detail {

Status check(std::span<const GameValue> values);

/// Whether a value of this kind comes round to itself after its period.
inline bool wraps(ValueKind kind) { return kind == ValueKind::angle || kind == ValueKind::cycle; }

/// A copy of the list of the game's own values, and the rules for them.
class GameValues {
public:
    /// The list must last until `allocate` has been given a block.
    explicit GameValues(std::span<const GameValue> values) : values_(values) {}

    void allocate(Arena& arena) {
        auto* const copy = arena.take<GameValue>(values_.size());
        if (!copy) return;
        copy_to(values_, copy);
        values_ = {copy, values_.size()};
    }

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }
    [[nodiscard]] std::span<const GameValue> list() const { return values_; }

    /// Whether these are the numbers of one snapshot.
    [[nodiscard]] Status check(std::span<const double> numbers) const;
    /// Writes the values `share` of the way from one snapshot's to another's.
    void interpolate(const double* from, const double* to, double share, double* result) const;
    /// Writes the cycles alone, as they would be `intervals` times as long again after the second snapshot.
    void run_cycles_on(const double* from, const double* to, double intervals, double* result) const;

private:
    std::span<const GameValue> values_;
};

}  // namespace deadeye::detail
