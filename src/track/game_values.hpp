#pragma once

#include "deadeye/snapshot.hpp"
#include "math/arena.hpp"

namespace deadeye::detail {

/// Checks the declarations of the game's values, but for their steps, which only a stream uses.
Status check(std::span<const GameValue> values);

/// Whether a value of this kind wraps round after its period.
inline bool is_periodic(ValueKind kind) { return kind == ValueKind::angle || kind == ValueKind::cycle; }

/// A copy of the declarations of the game's own values, and how each kind is interpolated.
class GameValues {
public:
    /// The list must last until `allocate` has been given a block.
    explicit GameValues(std::span<const GameValue> values) : values_(values) {
        assert(values.size() <= max_game_values);
    }

    void allocate(Arena& arena) {
        auto* const copy = arena.take<GameValue>(values_.size());
        // The arena's first pass only measures.
        if (!copy) return;
        copy_to(values_, copy);
        values_ = {copy, values_.size()};
    }

    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(values_.size()); }
    [[nodiscard]] std::span<const GameValue> list() const { return values_; }

    /// Checks that a snapshot has one number for each value, and that each is in range.
    [[nodiscard]] Status check(std::span<const double> numbers) const;
    /// Writes the values `fraction` of the way from one snapshot's to another's. Each array has `size()` numbers.
    void interpolate(const double* from, const double* to, double fraction, double* result) const;
    /// Overwrites only the cycles, with where they would be at the same pace, `intervals` snapshot intervals after
    /// `to`.
    void extrapolate_cycles(const double* from, const double* to, double intervals, double* result) const;

private:
    std::span<const GameValue> values_;
};

}  // namespace deadeye::detail
