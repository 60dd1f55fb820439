#include "track/learn/horizons.hpp"

namespace deadeye::detail {

void add_scaled(MeanVelocities& sum, const MeanVelocities& term, float weight) {
    using N = Pack<float>;
    auto* const sums = reinterpret_cast<float*>(&sum);
    const auto* const terms = reinterpret_cast<const float*>(&term);
    for (std::size_t i = 0; i < output_count; i += width_of<N>)
        store(sums + i, load<N>(sums + i) + load<N>(terms + i) * N(weight));
}

MeanVelocities difference(MeanVelocities from, const MeanVelocities& term) {
    add_scaled(from, term, -1);
    return from;
}

MeanVelocities constant_velocity(const Vec3f& velocity) {
    MeanVelocities path;
    path.fill(velocity);
    return path;
}

}  // namespace deadeye::detail
