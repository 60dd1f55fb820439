#include "lab/link.hpp"

#include <cmath>

#include "lab/timed_rows.hpp"

namespace deadeye::lab {

Loaded<std::vector<TracePoint>> read_trace(const Source& source) {
    Table table(source);
    const auto time = table.required("t"), round_trip = table.required("round_trip");
    std::vector<TracePoint> trace;
    while (table.next()) {
        trace.push_back({table.number(time), table.number(round_trip)});
        if (trace.back().round_trip < 0 || trace.back().round_trip > 60)
            table.fail(round_trip, "a round trip is 0 to 60; give it in seconds");
    }
    if (trace.empty()) table.fail("the trace has no rows; add one");
    if (!table.error().empty()) return {{}, table.error()};
    warn_of_repeats(source, order_by_time(trace));
    const double origin = trace.front().time;
    for (TracePoint& point : trace) point.time -= origin;
    return {std::move(trace)};
}

std::optional<double> Link::arrival(double time) {
    // Twelve uniform numbers sum to nearly a normal one, with a deviation of 1.
    constexpr int uniform_numbers = 12;
    double normal = 0;
    for (int i = 0; i < uniform_numbers; ++i) normal += dice_.between(-0.5, 0.5);
    if (dice_.between(0, 1) < options.loss) return std::nullopt;
    double delay = options.latency + options.jitter * normal;
    if (const auto& trace = options.trace; !trace.empty()) {
        const double duration = trace.back().time;
        const double trace_time = duration > 0 ? std::fmod(std::abs(time), duration) : 0;
        const auto measured = std::prev(std::ranges::upper_bound(trace, trace_time, {}, &TracePoint::time));
        delay += measured->round_trip / 2;
    }
    return time + std::max(delay, 0.0);
}

}  // namespace deadeye::lab
