#pragma once

// Two ways to hold the learner's work to so much a second, however many entities there are.

#include "math/random.hpp"
#include "math/scalar.hpp"

namespace deadeye::detail {

/// Allows a steady rate of something, and short bursts.
class TokenBucket {
public:
    /// Takes a token if there is one. The last half of the bucket is kept for callers that are overdue.
    bool try_take(double now, double per_second, bool is_overdue) {
        // What is saved up covers a burst of two or three packets.
        constexpr double burst_time = 0.125;
        const double capacity = max(per_second * burst_time, 1.0);
        tokens_ = min(tokens_ + max(now - time_, 0.0) * per_second, capacity);
        time_ = now;
        const double needed = is_overdue ? 1 : max(capacity / 2, 1.0);
        if (tokens_ < needed || per_second == 0) return false;
        --tokens_;
        return true;
    }

private:
    double tokens_ = infinity;  ///< It starts full.
    double time_ = 0;           ///< Of the last call, in seconds.
};

/// Picks about so many offers a second, at random. A bucket would favour the entities that come first in each packet.
class RandomSampler {
public:
    bool try_pick(double now, double per_second, std::uint64_t seed) {
        offer_rate_ = offer_rate_ / (1 + max(now - time_, 0.0)) + 1;
        time_ = now;
        const std::uint32_t word = random_words(seed, offers_, 0U).first;
        ++offers_;
        return unit_interval<double>(&word) * offer_rate_ < per_second;
    }

private:
    double offer_rate_ = 0;  ///< A count of offers that fades over about a second.
    double time_ = 0;        ///< Of the last offer, in seconds.
    std::uint32_t offers_ = 0;
};

}  // namespace deadeye::detail
