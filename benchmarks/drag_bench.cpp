#include <memory>

#include "drag_flights.hpp"

namespace deadeye::bench::drag {
namespace {

Case drag_case(Arc arc) {
    constexpr std::size_t count = DragFlights::count;
    const auto work = std::make_shared<DragFlights>(arc);
    const auto lands = [=](std::size_t i) {
        const Target& target = work->requests[i].target;
        return work->shots[i] &&
               length(work->arrivals[i] - target.position - target.velocity * work->shots[i].time) < 1e-3;
    };
    return {count,
            [=] {
                for (std::size_t i = 0; i < count; ++i) work->shots[i] = aim(work->requests[i]);
            },
            [=] {
                for (std::size_t i = 0; i < count; ++i) work->fly(i);
            },
            [=] { return for_all(count, lands); }};
}

const bool added =
    add("drag_low", [] { return drag_case(Arc::low); }) && add("drag_high", [] { return drag_case(Arc::high); });

}  // namespace
}  // namespace deadeye::bench::drag
