#pragma once

// From an observation to the path that is likely to follow, in four layers.
//
// 1. A ridge regression on the features, which is useful within seconds, and a small neural network on the same.
// 2. The samples nearest in motion and nearest in position, which show where the regression goes wrong.
// 3. An ensemble of those experts for the least error, and a search among the neighbours for the commonest path.
// 4. A scoreboard, which hands a horizon to holding, linear or quadratic dead reckoning whenever that is doing better.
//
// The ensemble and the scoreboard learn only from evaluations: predictions that were made before the truth was known.
// So they cannot be misled by a model that has learned its samples by heart.

#include "track/learn/ensemble.hpp"
#include "track/learn/neighbours.hpp"
#include "track/learn/neural_network.hpp"
#include "track/learn/regression.hpp"
#include "track/learn/scoreboard.hpp"

namespace deadeye::detail {

/// What all the models make of one observation. It is the costly step of a prediction.
struct Analysis {
    ExpertPredictions predictions;
    std::array<Neighbourhood, SampleStore::key_kind_count> neighbourhoods;
};

/// What was predicted at a snapshot, kept until it can be checked.
struct PendingEvaluation {
    ExpertPredictions predictions;
    MeanVelocities modes;  ///< The likeliest at each horizon, within the bucket's tolerance.
    std::uint8_t bucket;   ///< Of the scoreboard.
};

/// All its paths are in the observation's frame. Valid when zeroed, and then it is linear dead reckoning.
class Predictor {
public:
    struct Forecast {
        MeanVelocities path;
        std::array<double, horizon_count> errors;  ///< The root mean square distance from the truth at each horizon.
    };

    /// A regression on the motion alone, which is some fifty times cheaper than an analysis.
    [[nodiscard]] MeanVelocities predict_cheaply(const Observation& observation) const;
    [[nodiscard]] Analysis analyse(const Observation& observation) const;
    /// The path of `expected`, without the work of its errors.
    [[nodiscard]] MeanVelocities most_accurate(const Observation& observation, const Analysis& analysis) const;
    /// The path with the least mean square error.
    [[nodiscard]] Forecast expected(const Observation& observation, const Analysis& analysis) const;
    /// The path most likely to be within `radius` of the entity after `elapsed` seconds.
    [[nodiscard]] Forecast likeliest(const Observation& observation, const Analysis& analysis, double elapsed,
                                     double radius) const;

    void start_evaluation(const Observation& observation, const Analysis& analysis, PendingEvaluation& evaluation);
    /// Scores each method, and trains the ensemble.
    void finish_evaluation(const Observation& observation, const PendingEvaluation& evaluation,
                           const GroundTruth& truth);
    /// Stores a sample whose end may be still to come, and returns its index.
    std::uint32_t store_sample(const Observation& observation, const GroundTruth& truth);
    /// Shows the neural network a sample that has just been stored, and trains it a little on any of them.
    void train_network(std::uint32_t index);
    /// Takes in all that will be known of a stored sample. If it `trains`, the regression learns from it too.
    void complete_sample(const Observation& observation, const GroundTruth& truth, std::uint32_t index, bool trains);
    /// Forgets all that it has learned.
    void reset();

private:
    friend class ModelFile;

    [[nodiscard]] bool is_plausible(const Vec3f& guess, const Vec3f& velocity) const;
    [[nodiscard]] Vec3f plausible_or_linear(const Vec3f& guess, const Observation& observation) const;
    [[nodiscard]] Vec3f guess_of(PredictionMethod method, const Observation& observation,
                                 const ExpertPredictions& predictions, std::size_t horizon) const;
    [[nodiscard]] double robust_weight(const Vec3f& residual, std::size_t horizon) const;
    void set_truth(const FeatureVector& features, const GroundTruth& truth, TrainingSample& sample) const;
    void train_on_batch();

    SampleStore samples_;
    NeuralNetwork network_;
    Regression regression_;
    Ensemble ensemble_;
    Scoreboard scoreboard_;
    float max_squared_change_;  ///< Of any mean velocity in a sample, from the velocity at its start.
    // The first two count the draws of random numbers.
    std::uint32_t evaluations_;
    std::uint32_t batches_;
    std::uint32_t samples_since_full_;
};

}  // namespace deadeye::detail
