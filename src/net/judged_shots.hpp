#pragma once

#include "net/shot_log.hpp"

namespace deadeye::detail {

/// The numbers of the shots of one slot that have had a verdict, so that a repeat gets no other.
class JudgedShots {
public:
    [[nodiscard]] bool contains(std::uint32_t number) const {
        const bool is_forgotten = highest_ && !is_above(number, *highest_) && *highest_ - number >= shot_window;
        const std::optional<std::uint32_t> refused = refused_[number % shot_window];
        const bool was_refused = refused && !is_above(number, *refused);
        return is_forgotten || was_refused || counted_[number % shot_window] == number;
    }

    void add(std::uint32_t number, Refusal refusal) {
        const bool counts = refusal == Refusal::none;
        auto& numbers = counts ? counted_ : refused_;
        numbers[number % shot_window] = number;
        if (counts && (!highest_ || is_above(number, *highest_))) highest_ = number;
    }

private:
    std::optional<std::uint32_t> highest_;  ///< That counted.
    // Both are by number, modulo the window. A refusal must not push out a shot that counted, which could then count
    // again.
    std::array<std::optional<std::uint32_t>, shot_window> counted_{}, refused_{};
};

}  // namespace deadeye::detail
