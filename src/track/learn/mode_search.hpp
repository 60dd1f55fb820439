#pragma once

// Finds the commonest of the paths that may follow an observation. A player who is about to go either left or right is
// seldom at the mean of the two, so to hit within a small radius it is better to aim at a mode.
//
// Each neighbour suggests two candidate paths, and the models suggest a few more. The search starts at the candidate
// with the highest kernel density, and takes one step of mean shift from there (Fukunaga and Hostetler, 1975).

#include "track/learn/predictor.hpp"

namespace deadeye::detail {

/// The weighted candidates for one observation.
class ModeSearch {
public:
    /// The analysis must outlast it.
    ModeSearch(const Observation& observation, const Analysis& analysis);

    /// The mean of the candidates that are densest at one time, where mean velocities within `tolerance` count as the
    /// same.
    MeanVelocities mode(const HorizonSegment& segment, double tolerance);

private:
    /// The first candidates, before those of the neighbours.
    enum FixedCandidate : std::uint8_t { ensemble, standing, linear, quadratic };

    void weigh_dead_reckoning(std::size_t horizon, float scale);
    MeanVelocities& add(const MeanVelocities& path, float weight);

    /// The fixed candidates are padded to a whole block.
    static constexpr std::size_t capacity = 2 * SampleStore::key_kind_count * neighbour_count + jobs::learner_block;
    std::array<MeanVelocities, capacity> candidates_;
    std::array<float, capacity> weights_;
    std::size_t count_ = 0;
    float typical_speed_;
    const Neighbourhood& by_motion_;
};

}  // namespace deadeye::detail
