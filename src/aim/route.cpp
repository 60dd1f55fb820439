#include "aim/route.hpp"

#include "math/traps.hpp"

namespace deadeye {

using namespace detail;

template <Vector V>
V BasicRoute<V>::operator()(double ahead) const {
    DEADEYE_MASK_TRAPS((*this)(ahead));
    return RouteWalker<V>(*this)(ahead);
}

#define DEADEYE_INSTANTIATE(V) template struct BasicRoute<V>;
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE

}  // namespace deadeye
