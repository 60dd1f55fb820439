#include "track/learn/neighbours.hpp"

namespace deadeye::detail {
namespace {

// Confidence is a half when the nearest key is this far off, squared and in typical speeds. A position key holds a
// position as well as a velocity, so a good match is farther.
constexpr std::array<float, SampleStore::key_kind_count> half_confidence_distances{0.2F, 0.6F};
// The broad weight falls in a line from the nearest, and the farthest keeps this much.
constexpr float min_broad_weight = 0.2F;
// The sharp weight is an inverse cube. This fraction of the farthest distance is added to all, so that none is
// infinite.
constexpr float sharp_softening = 1.0F / 12;

/// What happens at a position keeps its direction in the world, so it is turned from the sample's frame into this one.
void align_with_world(const TrainingSample& sample, const Observation& observation, Neighbour& neighbour) {
    const Vec3f forward = observation.frame.to_local(sample.forward);
    const Vec3f side = observation.frame.to_local(sample.side);
    for (MeanVelocities* path : {&neighbour.path, &neighbour.residual}) {
        for (Vec3f& mean : *path)
            mean = {forward.x * mean.x + side.x * mean.y, forward.y * mean.x + side.y * mean.y, mean.z};
    }
    neighbour.offset = observation.frame.to_local(sample.position - observation.position);
}

/// `first_weight` is one of the first neighbour's two weights. The same field of each is used.
NeighbourMean weighted_mean(const Neighbourhood& neighbourhood, const float& first_weight, float scale,
                            const MeanVelocities& regression) {
    constexpr std::size_t row_size = sizeof(Neighbour) / sizeof(float);
    NeighbourMean scaled;
    if (neighbourhood.neighbours.count == 0) return scaled;
    Neighbour mean;
    run_job(jobs::MatrixProduct{.left = &first_weight,
                                .left_column_step = row_size,
                                .right = reinterpret_cast<const float*>(neighbourhood.neighbours.begin()),
                                .result = reinterpret_cast<float*>(&mean),
                                .rows = 1,
                                .depth = neighbourhood.neighbours.count,
                                .columns = row_size});
    add_scaled(scaled.residual, mean.residual, scale);
    add_scaled(scaled.repeat, difference(mean.path, regression), scale);
    scaled.offset = mean.offset * scale;
    return scaled;
}

}  // namespace

KeyMatches find_neighbours(const SampleStore& store, SampleStore::KeyKind kind, const Observation& observation) {
    const SearchKey& key = kind == SampleStore::by_position ? observation.position_key : observation.motion_key;
    const KeyMatches matches = store.nearest(kind, key);
    for (const KeyMatch& match : matches) prefetch_bytes(&store[match.sample], offsetof(TrainingSample, features));
    return matches;
}

void gather_neighbours(const SampleStore& store, SampleStore::KeyKind kind, const KeyMatches& matches,
                       const Observation& observation, Neighbourhood& neighbourhood) {
    assert(neighbourhood.neighbours.count == 0);
    if (matches.count < neighbour_count) return;
    // This is added so that nothing is divided by 0 where all the keys are the same.
    constexpr float min_farthest = 1e-6F;
    // Distances here are squared, and in typical speeds.
    const float scale = 1 / (observation.typical_speed * observation.typical_speed);
    const float nearest = matches.items[0].squared_distance * scale;
    const float farthest = matches.items.back().squared_distance * scale + min_farthest;
    neighbourhood.confidence = 1 / (1 + nearest / half_confidence_distances[kind]);
    neighbourhood.neighbours.count = neighbour_count;
    float broad_sum = 0;
    float sharp_sum = 0;
    for (std::size_t i = 0; i < neighbour_count; ++i) {
        const TrainingSample& sample = store[matches.items[i].sample];
        const float distance = matches.items[i].squared_distance * scale;
        const float closeness = (nearest + farthest * sharp_softening) / (distance + farthest * sharp_softening);
        Neighbour& neighbour = neighbourhood.neighbours.items[i];
        neighbour.path = sample.path;
        neighbour.residual = sample.residual;
        neighbour.velocity = sample.velocity;
        neighbour.acceleration = sample.acceleration;
        neighbour.broad_weight = 1 + min_broad_weight - distance / farthest;
        neighbour.sharp_weight = closeness * closeness * closeness;
        if (kind == SampleStore::by_position) align_with_world(sample, observation, neighbour);
        broad_sum += neighbour.broad_weight;
        sharp_sum += neighbour.sharp_weight;
    }
    for (Neighbour& neighbour : neighbourhood.neighbours.items) {
        neighbour.broad_weight /= broad_sum;
        neighbour.sharp_weight /= sharp_sum;
    }
    // Keys can be so far apart, in typical speeds, that a float does not hold the distance.
    if (!is_finite(farthest)) neighbourhood = {};
}

NeighbourMean broad_mean(const Neighbourhood& neighbourhood, const MeanVelocities& regression) {
    return weighted_mean(neighbourhood, neighbourhood.neighbours.items[0].broad_weight, 1, regression);
}

NeighbourMean sharp_mean(const Neighbourhood& neighbourhood, const MeanVelocities& regression) {
    return weighted_mean(neighbourhood, neighbourhood.neighbours.items[0].sharp_weight, neighbourhood.confidence,
                         regression);
}

}  // namespace deadeye::detail
