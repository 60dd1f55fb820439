#include "track/learn/horizons.hpp"

namespace deadeye::detail {

void add_to(Outcome& sum, const Outcome& term, float weight) {
    using N = Pack<float>;
    auto* const sums = reinterpret_cast<float*>(&sum);
    const auto* const terms = reinterpret_cast<const float*>(&term);
    for (std::size_t i = 0; i < outcome_size; i += width_of<N>)
        store(sums + i, load<N>(sums + i) + load<N>(terms + i) * N(weight));
}

Outcome difference(Outcome from, const Outcome& term) {
    add_to(from, term, -1);
    return from;
}

Outcome steady(const Vec3f& velocity) {
    Outcome outcome;
    outcome.fill(velocity);
    return outcome;
}

}  // namespace deadeye::detail
