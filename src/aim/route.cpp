#include "deadeye/aim.hpp"
#include "math/scalar.hpp"

namespace deadeye {

using namespace detail;

template <Vector V>
V BasicRoute<V>::operator()(double ahead) const {
    double left = travelled + speed * ahead;
    if (points.empty() || !is_size(speed) || !is_finite(left)) return {std::numeric_limits<ScalarOf<V>>::quiet_NaN()};
    if (left <= 0) return points.front();
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Vec3 from = lift(points[i - 1]), leg = lift(points[i]) - from;
        const double leg_length = norm(leg);
        if (!(left >= leg_length)) return vec_cast<V>(from + leg * (left / leg_length));
        left -= leg_length;
    }
    return points.back();
}

#define DEADEYE_INSTANTIATE(V) template struct BasicRoute<V>;
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
