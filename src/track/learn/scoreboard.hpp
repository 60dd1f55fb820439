#pragma once

// Model selection as the game runs: how each method has done lately, so that a horizon can be handed to whichever is
// doing best. That keeps the learner from doing worse than dead reckoning, where there is nothing to learn.
//
// Errors are running sums. Hits depend on a radius that is not known until a caller asks, so the latest errors
// themselves are kept, and counted then. The search for a mode needs a radius too. So each evaluation uses one of a few
// tolerances, and is kept in that tolerance's bucket, and a caller is answered from the nearest bucket.

#include "track/learn/horizons.hpp"

namespace deadeye::detail {

/// The ways to predict that are scored against one another. Of two that tie, the earlier leads.
enum class PredictionMethod : std::uint8_t { linear, hold, quadratic, regression, ensemble, mode };

/// A tolerance here is a speed: a radius over the time ahead. Valid when zeroed.
class Scoreboard {
public:
    static constexpr std::size_t method_count = static_cast<std::size_t>(PredictionMethod::mode) + 1;
    static constexpr std::size_t bucket_count = 3;
    /// The square of how far off each method's mean velocity was, at each horizon.
    using SquaredErrors = std::array<std::array<float, method_count>, horizon_count>;

    /// Takes the result of one evaluation.
    void add(const SquaredErrors& errors, std::size_t bucket);

    /// The method with the least squared error, of those up to `last`.
    [[nodiscard]] PredictionMethod most_accurate(std::size_t horizon, PredictionMethod last) const;
    /// The method to choose for a mean velocity within `tolerance`. No dead reckoning has had that more often.
    [[nodiscard]] PredictionMethod most_hitting(std::size_t horizon, double tolerance) const;
    /// 0 until there has been an evaluation.
    [[nodiscard]] double mean_squared_error(std::size_t horizon, PredictionMethod method) const;
    /// The tolerance that the evaluations in a bucket aim for.
    [[nodiscard]] double tolerance_of(std::size_t horizon, std::size_t bucket) const;

private:
    friend class ModelFile;
    /// This many evaluations tell apart two rates of hitting that differ by a few in a hundred.
    static constexpr std::uint32_t bucket_capacity = 512;

    std::array<std::array<double, method_count>, horizon_count> error_sums_;
    double total_weight_;  ///< Of the evaluations in those sums, which fade.
    std::array<std::array<SquaredErrors, bucket_capacity>, bucket_count> buckets_;  ///< Each is a ring.
    /// How many each has been given. It goes back by `bucket_capacity` before it reaches twice that.
    std::array<std::uint32_t, bucket_count> added_;
};

}  // namespace deadeye::detail
