#pragma once

#include "track/learn/network.hpp"
#include "track/learn/recall.hpp"
#include "track/learn/ridge.hpp"

namespace deadeye::detail {

/// From a situation to its likely outcome, in three layers. Valid when zeroed.
///
/// 1. A ridge regression on the features, and a small neural network on the same.
/// 2. Recall of the episodes nearest in movement and nearest in place, which show where the regression goes wrong.
/// 3. A second, small regression that learns how far to trust each of those.
///
/// Each episode is predicted before it is learned from. Those scores give the error estimate, and hand a horizon over
/// to holding, linear or quadratic dead reckoning whenever one of them is doing better.
class Predictor {
public:
    /// Outcomes are in the situation's own frame.
    struct Forecast {
        Outcome outcome;
        std::array<double, horizon_count> errors;
    };
    /// Whose situation it is and when, and the speed that nearness is measured against.
    struct Context {
        std::uint32_t slot;
        double time, usual_speed;
    };

    void learn(const Situation& situation, const Outcome& outcome, const Context& context);
    /// The regression alone, which is some fifty times cheaper.
    [[nodiscard]] Outcome quick(const Situation& situation) const;
    [[nodiscard]] Forecast expected(const Situation& situation, const Context& context) const;
    [[nodiscard]] Forecast likeliest(const Situation& situation, const Context& context, double elapsed,
                                     double radius) const;
    void forget();

private:
    static constexpr std::size_t hint_count = 11;
    enum Contender : std::uint8_t { linear, hold, quadratic, regression, full, contenders };

    /// One recalled episode, in the frame of the situation that recalled it.
    struct Memory {
        Outcome outcome, surprise;
        Vec3f offset;        ///< Of its position.
        float broad, sharp;  ///< Two weightings, each summing to 1.
    };
    struct Memories {
        Few<Memory, neighbour_count> list;
        float confidence;  ///< Near 1 when the nearest is close, and near 0 when it is not.
    };
    struct Analysis {
        Outcome regressed, presumed, combined;
        Memories by_move, by_place;
        std::array<Outcome, hint_count> hints;
    };

    [[nodiscard]] Outcome regress(const Features& features) const;
    [[nodiscard]] Memories remember(Recall::Index index, const Situation& situation, const Context& context) const;
    [[nodiscard]] Analysis analyse(const Situation& situation, const Context& context) const;
    [[nodiscard]] Contender leader(std::size_t horizon, Contender last) const;
    [[nodiscard]] Forecast settle(const Situation& situation, const Analysis& analysis) const;
    [[nodiscard]] Vec3f plausible(const Vec3f& guess, const Situation& situation) const;
    static Vec3f classic(Contender contender, const Situation& situation, std::size_t horizon);

    Ridge<feature_count, 3 * horizon_count> regression_;
    /// For each horizon, one for level motion and one for vertical.
    std::array<std::array<Ridge<hint_count, 1>, 2>, horizon_count> trust_;
    std::array<std::array<double, contenders>, horizon_count> squared_errors_;
    double scored_;
    float widest_squared_change_;  ///< Of any mean velocity in a lesson, from the velocity at its start.
    std::uint32_t learned_, refreshed_;
    Network network_;
    Recall recall_;
};

}  // namespace deadeye::detail
