#include "track/learn/mode_search.hpp"

namespace deadeye::detail {
namespace {

// These weights are on the scale of the neighbourhoods' below. The ensemble is right when things can go only one way.
// Standing still is what a player does who does nothing.
constexpr float ensemble_weight = 0.6F;
constexpr float standing_weight = 0.3F;
// Dead reckoning, or standing, gains this much if it would have been exact for every neighbour of similar motion.
constexpr float dead_reckoning_votes = 3;
constexpr float standing_votes = 2;

/// The total weight of one kind of neighbours, which grows with their confidence.
struct NeighbourhoodWeight {
    float base;
    float per_confidence;
};
constexpr std::array<NeighbourhoodWeight, SampleStore::key_kind_count> neighbourhood_weights{{
    // Similar motion always says something.
    {.base = 1.5F, .per_confidence = 1},
    // A position says little unless the match is close, and then it is nearly a replay.
    {.base = 0.3F, .per_confidence = 4},
}};

// A neighbour's own path keeps the game's exact speeds and stops, so it weighs more than the regression plus its
// residual.
constexpr float repeat_weight = 1.3F;
// The fraction of the way to a neighbour's line that is made up in a second, since paths gather at doors and corners.
constexpr float pull_rate = 0.8F;
// A neighbour's weight is this much its sharp one, and the rest its broad one. With more, the peak is often just the
// path of the nearest, which is a poorer bet than standing still where players choose afresh each time.
constexpr float sharp_fraction = 0.2F;
// In tolerances. The candidates are few, so the kernel is wider than a hit, or chance clusters would win. It has fallen
// to 0.7 at the tolerance itself.
constexpr double kernel_radius = 2.5;
// In typical speeds. Floats tell no finer.
constexpr double min_kernel_radius = 1e-6;

}  // namespace

ModeSearch::ModeSearch(const Observation& observation, const Analysis& analysis)
    : typical_speed_(observation.typical_speed), by_motion_(analysis.neighbourhoods[SampleStore::by_motion]) {
    const ExpertPredictions& predictions = analysis.predictions;
    add(predictions.combined, ensemble_weight);
    // The other fixed candidates get their weights in each search.
    add({}, 0);
    add(constant_velocity(observation.velocity()), 0);
    MeanVelocities& accelerating = add(constant_velocity(observation.velocity()), 0);
    for (std::size_t k = 0; k < horizon_count; ++k)
        accelerating[k] += observation.acceleration() * static_cast<float>(horizon_times[k] / 2);
    for (std::size_t kind = 0; kind < SampleStore::key_kind_count; ++kind) {
        const Neighbourhood& neighbourhood = analysis.neighbourhoods[kind];
        const float total_weight =
            neighbourhood_weights[kind].base + neighbourhood_weights[kind].per_confidence * neighbourhood.confidence;
        for (const Neighbour& neighbour : neighbourhood.neighbours) {
            const float weight = total_weight * (neighbour.broad_weight * (1 - sharp_fraction) +
                                                 neighbour.sharp_weight * sharp_fraction);
            const MeanVelocities pull = constant_velocity(neighbour.offset * pull_rate);
            MeanVelocities& repeated = add(pull, weight * repeat_weight);
            add_scaled(repeated, neighbour.path, 1);
            MeanVelocities& adjusted = add(pull, weight);
            add_scaled(adjusted, predictions.regression, 1);
            add_scaled(adjusted, neighbour.residual, 1);
        }
    }
}

MeanVelocities& ModeSearch::add(const MeanVelocities& path, float weight) {
    assert(count_ < capacity);
    candidates_[count_] = path;
    weights_[count_] = weight;
    ++count_;
    return candidates_[count_ - 1];
}

/// No neighbour has just this velocity, so where dead reckoning is exact their own paths would all be a little off. So
/// each also votes for the method that would have been right for it.
void ModeSearch::weigh_dead_reckoning(std::size_t horizon, float scale) {
    const auto per_tolerance = static_cast<float>(scale * kernel_radius);
    const auto nearness = [&](const Vec3f& miss) {
        return max(1 - dot(miss, miss) * per_tolerance * per_tolerance, 0.0F);
    };
    weights_[standing] = standing_weight;
    weights_[linear] = 0;
    weights_[quadratic] = 0;
    for (const Neighbour& neighbour : by_motion_.neighbours) {
        const Vec3f change = neighbour.path[horizon] - neighbour.velocity;
        const float vote = dead_reckoning_votes * neighbour.broad_weight;
        const float straight = nearness(change);
        const float curved = nearness(change - neighbour.acceleration * static_cast<float>(horizon_times[horizon] / 2));
        weights_[curved > straight ? quadratic : linear] += vote * max(straight, curved);
        weights_[standing] += standing_votes * neighbour.broad_weight * nearness(neighbour.path[horizon]);
    }
}

MeanVelocities ModeSearch::mode(const HorizonSegment& segment, double tolerance) {
    // The points are in units of the kernel's radius.
    const auto scale = static_cast<float>(1 / max(kernel_radius * tolerance, min_kernel_radius * typical_speed_));
    weigh_dead_reckoning(segment.k, scale);
    const auto fraction = static_cast<float>(segment.fraction);
    std::array<float, capacity> x{}, y{}, z{};
    std::array<float, capacity> densities{};
    for (std::size_t i = 0; i < count_; ++i) {
        const Vec3f& before = candidates_[i][segment.k > 0 ? segment.k - 1 : 0];
        const Vec3f point = (before + (candidates_[i][segment.k] - before) * fraction) * scale;
        x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
    }
    run_job(jobs::PointDensity{.x = x.data(),
                               .y = y.data(),
                               .z = z.data(),
                               .weights = weights_.data(),
                               .count = count_,
                               .densities = densities.data()});
    const auto peak =
        static_cast<std::size_t>(std::max_element(densities.data(), &densities[count_]) - densities.data());

    // This is the step of mean shift, whose weights are the slope of the biweight kernel.
    MeanVelocities sum{};
    float total = 0;
    for (std::size_t i = 0; i < count_; ++i) {
        const Vec3f apart{x[i] - x[peak], y[i] - y[peak], z[i] - z[peak]};
        const float weight = weights_[i] * (1 - dot(apart, apart));
        if (!(weight > 0)) continue;
        add_scaled(sum, candidates_[i], weight);
        total += weight;
    }
    if (!(total > 0)) return candidates_[ensemble];
    for (Vec3f& mean : sum) mean = mean / total;
    return sum;
}

}  // namespace deadeye::detail
