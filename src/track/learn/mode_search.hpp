#pragma once

#include "track/learn/predictor.hpp"

namespace deadeye::detail {

/// A weighted sample of the ways that a situation may go, to find the commonest in.
class ModeSearch {
public:
    /// The analysis must outlast it.
    ModeSearch(const Situation& situation, const Analysis& analysis);

    /// The mean of those that lie thickest at a moment, where mean velocities within `tolerance` count as the same.
    Outcome mode(const HorizonSpan& moment, double tolerance);

private:
    /// The first candidates, before those of the memories.
    enum Fixed : std::uint8_t { blended, standing, linear, quadratic };

    void weigh_simple_methods(std::size_t horizon, float scale);
    Outcome& add(const Outcome& outcome, float weight);

    static constexpr std::size_t capacity = 2 * Recall::index_count * neighbour_count + jobs::learner_block;
    std::array<Outcome, capacity> outcomes_;
    std::array<float, capacity> weights_;
    std::size_t count_ = 0;
    float usual_speed_;
    const Memories& moves_;
};

}  // namespace deadeye::detail
