#include "track/learn/scoreboard.hpp"

namespace deadeye::detail {

void Scoreboard::add(const SquaredErrors& errors, std::size_t bucket) {
    // Errors fade over this many evaluations: ten seconds of a match, or half a minute of one entity.
    constexpr double max_window = 512;
    // At first they fade sooner, over about the last third of all evaluations. Otherwise the guesses that a model made
    // before it had learned anything would keep it out long after it had.
    constexpr double min_window = 16;
    constexpr double window_growth = 1.5;
    assert(bucket < bucket_count && added_[bucket] < 2 * bucket_capacity);
    const double retained = 1 - 1 / min(min_window + window_growth * total_weight_, max_window);
    total_weight_ = total_weight_ * retained + 1;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        for (std::size_t m = 0; m < method_count; ++m) error_sums_[k][m] = error_sums_[k][m] * retained + errors[k][m];
    }
    std::uint32_t& added = added_[bucket];
    buckets_[bucket][added % bucket_capacity] = errors;
    ++added;
    if (added == 2 * bucket_capacity) added = bucket_capacity;
}

PredictionMethod Scoreboard::most_accurate(std::size_t horizon, PredictionMethod last) const {
    assert(horizon < horizon_count);
    const auto& sums = error_sums_[horizon];
    const auto* const best = std::min_element(sums.data(), &sums[static_cast<std::size_t>(last)] + 1);
    return static_cast<PredictionMethod>(best - sums.data());
}

PredictionMethod Scoreboard::most_hitting(std::size_t horizon, double tolerance) const {
    // Hitting is easy above this rate. Below it, the mode is preferred to the most accurate method unless that has this
    // many times its hits.
    constexpr double easy_hit_rate = 0.9;
    constexpr double mode_allowance = 1.25;
    assert(horizon < horizon_count);

    // Two buckets meet at the geometric mean of their tolerances.
    std::size_t bucket = 0;
    while (bucket + 1 < bucket_count &&
           square(tolerance) > tolerance_of(horizon, bucket) * tolerance_of(horizon, bucket + 1))
        ++bucket;
    const std::uint32_t evaluations = std::min(added_[bucket], bucket_capacity);
    std::array<std::uint32_t, method_count> hits{};
    for (std::uint32_t i = 0; i < evaluations; ++i) {
        for (std::size_t m = 0; m < method_count; ++m)
            hits[m] += buckets_[bucket][i][horizon][m] < square(tolerance) ? 1 : 0;
    }
    const auto hits_of = [&](PredictionMethod method) { return hits[static_cast<std::size_t>(method)]; };

    // Where nearly all hit, or none, the least error is the best guide. Otherwise the mode is, if it comes close: it
    // was tried with the bucket's tolerance, and does better with the caller's own.
    PredictionMethod best = most_accurate(horizon, PredictionMethod::ensemble);
    const bool is_easy = hits_of(best) >= easy_hit_rate * evaluations;
    if (hits_of(PredictionMethod::mode) * (is_easy ? 1 : mode_allowance) > hits_of(best)) best = PredictionMethod::mode;
    for (const PredictionMethod simple :
         {PredictionMethod::linear, PredictionMethod::hold, PredictionMethod::quadratic}) {
        if (hits_of(simple) > hits_of(best)) best = simple;
    }
    return best;
}

double Scoreboard::mean_squared_error(std::size_t horizon, PredictionMethod method) const {
    assert(horizon < horizon_count);
    return total_weight_ > 0 ? error_sums_[horizon][static_cast<std::size_t>(method)] / total_weight_ : 0;
}

double Scoreboard::tolerance_of(std::size_t horizon, std::size_t bucket) const {
    // These are fractions of the ensemble's error. Far below them only what is exact hits, and above them all does.
    static constexpr std::array<double, bucket_count> fractions{0.1, 0.3, 0.9};
    assert(bucket < bucket_count);
    return fractions[bucket] * sqrt(mean_squared_error(horizon, PredictionMethod::ensemble));
}

}  // namespace deadeye::detail
