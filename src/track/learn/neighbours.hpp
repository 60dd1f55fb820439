#pragma once

// Prediction by the k nearest neighbours: the past samples that are most like an observation, turned into its frame and
// weighted by how near they are. It needs no training, so it can repeat a move that it has seen only once.

#include "track/learn/sample_store.hpp"

namespace deadeye::detail {

/// One sample, as a row of floats, so that a weighted mean of several is a product of matrices.
struct Neighbour {
    MeanVelocities path;
    MeanVelocities residual;
    // These two are at its start, and in its own frame.
    Vec3f velocity;
    Vec3f acceleration;
    Vec3f offset;  ///< From the entity to the sample's position, if it was found by position, and otherwise 0.
    // Two weightings, each of which sums to 1 over the neighbours.
    float broad_weight;  ///< Nearly even.
    float sharp_weight;  ///< Mostly on the nearest.
    std::array<float, 5> padding;
};
static_assert(sizeof(Neighbour) % sizeof(jobs::KeyLanes) == 0);

struct Neighbourhood {
    FixedVector<Neighbour, neighbour_count> neighbours;  ///< It is empty until there are enough samples to fill it.
    float confidence;  ///< Near 1 when the nearest is close, and near 0 when it is not.
};

/// Weighted means over a neighbourhood.
struct NeighbourMean {
    MeanVelocities residual{};
    MeanVelocities repeat{};  ///< Their path, less the one that the regression gives now.
    Vec3f offset{};
};

/// Finds the nearest samples, and starts to bring them into the cache. Do other work before `gather_neighbours`.
KeyMatches find_neighbours(const SampleStore& store, SampleStore::KeyKind kind, const Observation& observation);
/// Fills in a neighbourhood, which must be zeroed, from what `find_neighbours` gave.
void gather_neighbours(const SampleStore& store, SampleStore::KeyKind kind, const KeyMatches& matches,
                       const Observation& observation, Neighbourhood& neighbourhood);

/// The mean by the broad weights. `regression` is what the regression predicts now.
NeighbourMean broad_mean(const Neighbourhood& neighbourhood, const MeanVelocities& regression);
/// The mean by the sharp weights, scaled down by the confidence.
NeighbourMean sharp_mean(const Neighbourhood& neighbourhood, const MeanVelocities& regression);

}  // namespace deadeye::detail
