#pragma once

#include <cstddef>
#include <functional>
#include <string>

#include "deadeye/deadeye.hpp"
#include "support/arrays.hpp"
#include "support/random.hpp"

namespace deadeye::bench {

using testing::Arrays;
using testing::Random;

/// Our code and its baseline on the same work.
struct Case {
    std::size_t items = 1;  ///< Times are reported per item.
    std::function<void()> ours, baseline;
    /// Whether the results of the timed runs are right.
    std::function<bool()> check;
    /// For a baseline that is a fixed time and not code: nanoseconds an item.
    double fixed_baseline = 0;
    /// Run before each call, untimed, for work that uses up its input.
    std::function<void()> before_ours{}, before_baseline{};
    /// A line to print after the results, such as the worst tick.
    std::function<std::string()> remark{};
};

/// Adds a case, which is set up only if it is run.
bool add(const std::string& name, std::function<Case()> make);

/// Whether `check(i)` holds for every i below `count`.
template <class Check>
bool for_all(std::size_t count, const Check& check) {
    for (std::size_t i = 0; i < count; ++i) {
        if (!check(i)) return false;
    }
    return true;
}

}  // namespace deadeye::bench
