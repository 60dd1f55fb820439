#include "track/learn/predictor.hpp"

#include "math/random.hpp"
#include "track/learn/mode_search.hpp"

namespace deadeye::detail {
namespace {

/// The mean velocity to a horizon, by a method that needs no learning.
Vec3f dead_reckoning_guess(PredictionMethod method, const Observation& observation, std::size_t horizon) {
    assert(method < PredictionMethod::regression);
    if (method == PredictionMethod::hold) return {};
    if (method == PredictionMethod::linear) return observation.velocity();
    return observation.velocity() + observation.acceleration() * static_cast<float>(horizon_times[horizon] / 2);
}

}  // namespace

Analysis Predictor::analyse(const Observation& observation) const {
    // The searches go first, so that their samples reach the cache while the models run.
    const KeyMatches motion_matches = find_neighbours(samples_, SampleStore::by_motion, observation);
    const KeyMatches position_matches = find_neighbours(samples_, SampleStore::by_position, observation);
    Analysis analysis{};
    ExpertPredictions& predictions = analysis.predictions;
    auto& corrections = predictions.corrections;
    const auto features = bits_as<FeatureVector>(observation.features);
    const MeanVelocities change = regression_.predict(features);
    predictions.regression = constant_velocity(observation.velocity());
    add_scaled(predictions.regression, change, 1);
    corrections[Expert::neural_network] = difference(network_.predict(features), change);
    corrections[Expert::dead_reckoning] = difference({}, change);
    corrections[Expert::standing] = difference({}, predictions.regression);

    Neighbourhood& by_motion = analysis.neighbourhoods[SampleStore::by_motion];
    gather_neighbours(samples_, SampleStore::by_motion, motion_matches, observation, by_motion);
    const NeighbourMean motion = broad_mean(by_motion, predictions.regression);
    const NeighbourMean close_motion = sharp_mean(by_motion, predictions.regression);
    corrections[Expert::motion_residual] = motion.residual;
    corrections[Expert::motion_repeat] = motion.repeat;
    corrections[Expert::close_motion_residual] = close_motion.residual;
    corrections[Expert::close_motion_repeat] = close_motion.repeat;

    Neighbourhood& by_position = analysis.neighbourhoods[SampleStore::by_position];
    gather_neighbours(samples_, SampleStore::by_position, position_matches, observation, by_position);
    const NeighbourMean close_position = sharp_mean(by_position, predictions.regression);
    corrections[Expert::position_residual] = broad_mean(by_position, predictions.regression).residual;
    corrections[Expert::close_position_residual] = close_position.residual;
    corrections[Expert::close_position_repeat] = close_position.repeat;
    corrections[Expert::position_pull] = constant_velocity(close_position.offset);

    ensemble_.combine(predictions);
    return analysis;
}

/// A fit to a few similar samples can be off by any amount. Shown, that would fling an entity across the map, and
/// scored, it would keep its model out for hours. So a guess may be only a little bolder than what has been seen.
bool Predictor::is_plausible(const Vec3f& guess, const Vec3f& velocity) const {
    constexpr float max_boldness = 2;
    const Vec3f change = guess - velocity;
    return dot(change, change) <= max_boldness * max_boldness * (max_squared_change_ + dot(velocity, velocity));
}

Vec3f Predictor::plausible_or_linear(const Vec3f& guess, const Observation& observation) const {
    return is_plausible(guess, observation.velocity()) ? guess : observation.velocity();
}

/// The mean velocity to a horizon, by any method but the mode.
Vec3f Predictor::guess_of(PredictionMethod method, const Observation& observation, const ExpertPredictions& predictions,
                          std::size_t horizon) const {
    assert(method != PredictionMethod::mode && horizon < horizon_count);
    if (method < PredictionMethod::regression) return dead_reckoning_guess(method, observation, horizon);
    const MeanVelocities& path = method == PredictionMethod::regression ? predictions.regression : predictions.combined;
    return plausible_or_linear(path[horizon], observation);
}

/// A sample's weight under the pseudo-Huber loss, so that one crash does not rewrite everything.
double Predictor::robust_weight(const Vec3f& residual, std::size_t horizon) const {
    // In mean squared errors. Any less would also discount sharp turns, which are most of what there is to learn.
    constexpr double ordinary_errors = 2;
    const double ordinary = ordinary_errors * scoreboard_.mean_squared_error(horizon, PredictionMethod::regression);
    return ordinary > 0 ? 1 / sqrt(1 + dot(residual, residual) / ordinary) : 1;
}

MeanVelocities Predictor::predict_cheaply(const Observation& observation) const {
    // This starts as the change, and becomes the path a horizon at a time.
    MeanVelocities path = regression_.predict_from_motion(observation.features.motion);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const PredictionMethod best = scoreboard_.most_accurate(k, PredictionMethod::regression);
        path[k] = best == PredictionMethod::regression
                      ? plausible_or_linear(observation.velocity() + path[k], observation)
                      : dead_reckoning_guess(best, observation, k);
    }
    return path;
}

MeanVelocities Predictor::most_accurate(const Observation& observation, const Analysis& analysis) const {
    MeanVelocities path;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const PredictionMethod best = scoreboard_.most_accurate(k, PredictionMethod::ensemble);
        path[k] = guess_of(best, observation, analysis.predictions, k);
    }
    return path;
}

Predictor::Forecast Predictor::expected(const Observation& observation, const Analysis& analysis) const {
    Forecast forecast{.path = most_accurate(observation, analysis)};
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const PredictionMethod best = scoreboard_.most_accurate(k, PredictionMethod::ensemble);
        // Half of the variance is the method's overall score. The other half scales with how scattered the paths were
        // after similar observations.
        double variance = scoreboard_.mean_squared_error(k, best);
        double scatter = 0;
        for (const Neighbour& neighbour : analysis.neighbourhoods[SampleStore::by_motion].neighbours)
            scatter += neighbour.broad_weight * dot(neighbour.residual[k], neighbour.residual[k]);
        const double usual_scatter = scoreboard_.mean_squared_error(k, PredictionMethod::regression);
        if (scatter > 0 && usual_scatter > 0) variance *= (1 + scatter / usual_scatter) / 2;
        forecast.errors[k] = sqrt(variance) * horizon_times[k];
    }
    return forecast;
}

Predictor::Forecast Predictor::likeliest(const Observation& observation, const Analysis& analysis, double elapsed,
                                         double radius) const {
    assert(radius >= 0);
    Forecast forecast = expected(observation, analysis);
    if (radius == 0) return forecast;
    const double time = std::clamp(elapsed, horizon_times.front(), horizon_times.back());
    const HorizonSegment segment(time);
    const double tolerance = radius / max(elapsed, time);
    const std::size_t nearest = segment.fraction < 0.5 && segment.k > 0 ? segment.k - 1 : segment.k;
    const PredictionMethod best = scoreboard_.most_hitting(nearest, tolerance * time / horizon_times[nearest]);
    if (best == PredictionMethod::mode) forecast.path = ModeSearch(observation, analysis).mode(segment, tolerance);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        Vec3f& mean = forecast.path[k];
        mean = best == PredictionMethod::mode ? plausible_or_linear(mean, observation)
                                              : guess_of(best, observation, analysis.predictions, k);
    }
    return forecast;
}

void Predictor::start_evaluation(const Observation& observation, const Analysis& analysis,
                                 PendingEvaluation& evaluation) {
    evaluation.predictions = analysis.predictions;
    // The bucket is drawn at random, or entities that are sent in turn could each keep to one of their own.
    const std::uint32_t word = random_words(LearnerSeed::tolerance_bucket, evaluations_, 0U).first;
    ++evaluations_;
    evaluation.bucket = static_cast<std::uint8_t>(word % Scoreboard::bucket_count);
    ModeSearch search(observation, analysis);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const MeanVelocities mode =
            search.mode(HorizonSegment(horizon_times[k]), scoreboard_.tolerance_of(k, evaluation.bucket));
        evaluation.modes[k] = plausible_or_linear(mode[k], observation);
    }
}

void Predictor::finish_evaluation(const Observation& observation, const PendingEvaluation& evaluation,
                                  const GroundTruth& truth) {
    const ExpertPredictions& predictions = evaluation.predictions;
    Scoreboard::SquaredErrors errors;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (std::size_t m = 0; m < Scoreboard::method_count; ++m) {
            const auto method = static_cast<PredictionMethod>(m);
            const Vec3f guess =
                method == PredictionMethod::mode ? evaluation.modes[k] : guess_of(method, observation, predictions, k);
            const Vec3f miss = guess - truth.path[k];
            // Where the truth is not known, each is taken to have done as it usually does.
            errors[k][m] = k < truth.known_horizons ? dot(miss, miss)
                                                    : static_cast<float>(scoreboard_.mean_squared_error(k, method));
        }
    }
    scoreboard_.add(errors, evaluation.bucket);

    for (std::size_t k = 0; k < truth.known_horizons; ++k) {
        if (!is_plausible(predictions.prior[k], observation.velocity())) continue;
        ensemble_.add(predictions, k, truth.path[k], robust_weight(truth.path[k] - predictions.prior[k], k));
    }
    ensemble_.finish_evaluation();
}

/// Sets a sample's path and residual. Past what is known, it is taken to stay as far from the regression as it has got.
void Predictor::set_truth(const FeatureVector& features, const GroundTruth& truth, TrainingSample& sample) const {
    assert(truth.known_horizons > 0 && truth.known_horizons <= horizon_count);
    MeanVelocities predicted = regression_.predict(features);
    add_scaled(predicted, constant_velocity(sample.velocity), 1);
    sample.path = truth.path;
    const std::size_t last = truth.known_horizons - 1;
    for (std::size_t k = truth.known_horizons; k < horizon_count; ++k) {
        const Vec3f guess = predicted[k] + (truth.path[last] - predicted[last]);
        sample.path[k] = is_plausible(guess, sample.velocity) ? guess : truth.path[last];
    }
    sample.residual = difference(sample.path, predicted);
}

std::uint32_t Predictor::store_sample(const Observation& observation, const GroundTruth& truth) {
    const auto features = bits_as<FeatureVector>(observation.features);
    const std::uint32_t index = samples_.add(observation.motion_key, observation.position_key);
    TrainingSample& sample = samples_[index];
    sample.forward = observation.frame.forward;
    sample.side = observation.frame.side;
    sample.position = observation.position;
    sample.velocity = observation.velocity();
    sample.acceleration = observation.acceleration();
    sample.features.pack(observation.features);
    set_truth(features, truth, sample);

    if (samples_.size() == 1) network_.reset();
    return index;
}

void Predictor::train_network(std::uint32_t index) {
    // A young network has the most to gain from a step. Once the store is full, a quarter as many do as well.
    constexpr std::uint32_t samples_per_late_step = 4;
    assert(index < samples_.size());
    const TrainingSample& sample = samples_[index];
    network_.update_scales(sample.features.unpacked(), sample.change());
    if (samples_.size() == SampleStore::capacity) {
        ++samples_since_full_;
        if (samples_since_full_ % samples_per_late_step != 0) return;
    }
    train_on_batch();
}

void Predictor::complete_sample(const Observation& observation, const GroundTruth& truth, std::uint32_t index,
                                bool trains) {
    TrainingSample& sample = samples_[index];
    // With thousands of samples a second, a newer one may already have overwritten it.
    if (sample.position != observation.position || sample.velocity != observation.velocity()) return;
    const auto features = bits_as<FeatureVector>(observation.features);
    set_truth(features, truth, sample);
    const MeanVelocities change = sample.change();
    double weight = 1;
    for (std::size_t k = 0; k < truth.known_horizons; ++k) {
        weight = min(weight, robust_weight(sample.residual[k], k));
        max_squared_change_ = max(max_squared_change_, dot(change[k], change[k]));
    }
    if (trains) regression_.add(features, change, weight, samples_.size());
}

/// Experience replay: the batch is drawn at random, so that the network does not just follow the latest samples.
void Predictor::train_on_batch() {
    assert(samples_.size() > 0);
    std::array<TrainingSample*, NeuralNetwork::batch_size> chosen;
    for (std::uint32_t i = 0; i < chosen.size(); ++i) {
        chosen[i] = &samples_[random_words(LearnerSeed::batch, batches_, i).first % samples_.size()];
        prefetch_bytes(chosen[i], sizeof(TrainingSample));
    }
    ++batches_;
    NeuralNetwork::Batch batch;
    for (std::size_t i = 0; i < chosen.size(); ++i) {
        TrainingSample& sample = *chosen[i];
        batch.features[i] = sample.features.unpacked();
        batch.changes[i] = sample.change();
        // Residuals are measured against the regression, so they are renewed as it changes.
        sample.residual = difference(batch.changes[i], regression_.predict(batch.features[i]));
    }
    network_.train(batch);
}

void Predictor::reset() { std::memset(static_cast<void*>(this), 0, sizeof(*this)); }

}  // namespace deadeye::detail
