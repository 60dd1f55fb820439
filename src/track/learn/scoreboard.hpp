#pragma once

#include "track/learn/horizons.hpp"

namespace deadeye::detail {

/// The ways to predict that are scored against one another. Of two that tie, the earlier leads.
enum class Contender : std::uint8_t { linear, hold, quadratic, regression, blend, mode };

/// How each contender has done lately, so that a horizon can be handed to whichever is doing best. Valid when zeroed.
///
/// Errors are running sums. Hits depend on a radius that is not known until a caller asks, so the latest misses
/// themselves are kept, and counted then. The search for a mode needs a radius too, so trials take turns on a ladder of
/// them, and a caller is answered from the nearest rung.
class Scoreboard {
public:
    static constexpr std::size_t contender_count = 6, rung_count = 3;
    /// The square of how far off each contender's mean velocity was, at each horizon.
    using Misses = std::array<std::array<float, contender_count>, horizon_count>;

    void add(const Misses& misses, std::size_t rung);

    /// The one with the least squared error, of those up to `last`.
    [[nodiscard]] Contender most_accurate(std::size_t horizon, Contender last) const;
    /// The one to choose for a mean velocity within `tolerance`. No simple method has had that more often.
    [[nodiscard]] Contender most_hitting(std::size_t horizon, double tolerance) const;
    [[nodiscard]] double mean_square(std::size_t horizon, Contender contender) const;
    /// The tolerance that trials on a rung aim for.
    [[nodiscard]] double tolerance_of(std::size_t horizon, std::size_t rung) const;

private:
    friend class ModelFile;
    /// Trials on each rung. That tells apart two rates of hitting that differ by a few in a hundred.
    static constexpr std::uint32_t kept_trials = 512;

    std::array<std::array<double, contender_count>, horizon_count> squared_errors_;
    double scored_;
    std::array<std::array<Misses, kept_trials>, rung_count> misses_;
    std::array<std::uint32_t, rung_count> trials_;  ///< Counted up to twice `kept_trials`, and then round again.
};

}  // namespace deadeye::detail
