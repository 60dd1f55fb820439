#pragma once

#include "track/learn/blend.hpp"
#include "track/learn/memories.hpp"
#include "track/learn/network.hpp"
#include "track/learn/regression.hpp"
#include "track/learn/scoreboard.hpp"

namespace deadeye::detail {

struct Analysis {
    Opinions opinions;
    std::array<Memories, Recall::index_count> memories;
};

/// What was predicted at a snapshot, kept until it can be checked.
struct ModelTrial {
    Opinions opinions;
    Outcome modes;      ///< The likeliest at each horizon,
    std::uint8_t rung;  ///< for the tolerances of this rung of the scoreboard.
};

/// From a situation to its likely outcome, in four layers. Valid when zeroed.
///
/// 1. A ridge regression on the inputs, and a small neural network on the same.
/// 2. Recall of the episodes nearest in movement and nearest in place, which show where the regression goes wrong.
/// 3. A blend of those experts for the least error, and a search among the memories for the commonest outcome.
/// 4. A scoreboard, which hands a horizon to holding, linear or quadratic dead reckoning whenever that is doing better.
///
/// The blend and the scoreboard learn only from trials: predictions that were made before their outcome was known.
class Predictor {
public:
    /// In the situation's own frame.
    struct Forecast {
        Outcome outcome;
        std::array<double, horizon_count> errors;
    };

    /// A regression on the motion alone, which is some fifty times cheaper than an analysis.
    [[nodiscard]] Outcome quick(const Situation& situation) const;
    [[nodiscard]] Analysis analyse(const Situation& situation) const;
    /// The outcome of `expected`, without the work of its errors.
    [[nodiscard]] Outcome most_accurate(const Situation& situation, const Analysis& analysis) const;
    [[nodiscard]] Forecast expected(const Situation& situation, const Analysis& analysis) const;
    [[nodiscard]] Forecast likeliest(const Situation& situation, const Analysis& analysis, double elapsed,
                                     double radius) const;

    void open_trial(const Situation& situation, const Analysis& analysis, ModelTrial& trial);
    void judge(const Situation& situation, const ModelTrial& trial, const Sequel& sequel);
    /// Remembers an episode whose end may be still to come, and gives its index.
    std::uint32_t memorise(const Situation& situation, const Sequel& sequel);
    /// Shows the network an episode that has just been remembered, and trains it a little on any of them.
    void practise(std::uint32_t index);
    /// Takes in all that will be known of an episode. If it `trains`, the regression learns from it too.
    void learn(const Situation& situation, const Sequel& sequel, std::uint32_t index, bool trains);
    void forget();

private:
    friend class ModelFile;

    [[nodiscard]] bool is_plausible(const Vec3f& guess, const Vec3f& velocity) const;
    [[nodiscard]] Vec3f plausible(const Vec3f& guess, const Situation& situation) const;
    [[nodiscard]] Vec3f guess_of(Contender contender, const Situation& situation, const Opinions& opinions,
                                 std::size_t horizon) const;
    [[nodiscard]] double weight_of(const Vec3f& surprise, std::size_t horizon) const;
    void record(const InputRow& inputs, const Sequel& sequel, Episode& episode) const;
    void rehearse();

    Recall recall_;
    Network network_;
    Regression regression_;
    Blender blender_;
    Scoreboard scoreboard_;
    float widest_squared_change_;  ///< Of any mean velocity in a lesson, from the velocity at its start.
    std::uint32_t trials_, rehearsals_, late_lessons_;
};

}  // namespace deadeye::detail
