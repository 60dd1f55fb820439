#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "lab/table.hpp"

namespace deadeye::lab {

/// Seeded numbers that are the same everywhere, as the standard distributions are not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}
    double between(double low, double high) {
        // A double holds the top 53 of the 64 bits exactly.
        const double share = static_cast<double>(engine_() >> 11U) * 0x1p-53;
        return low + (high - low) * share;
    }

private:
    std::mt19937_64 engine_;
};

struct TracePoint {
    double time, round_trip;
};

/// Reads measured round trips, `t,round_trip`. Times then count from the first.
Loaded<std::vector<TracePoint>> read_trace(const Source& source);

struct LinkOptions {
    double latency = 0.1;  ///< The mean one-way delay, in seconds.
    double jitter = 0.02;  ///< Its standard deviation.
    double loss = 0.05;    ///< The share of packets that never arrive.
    std::uint64_t seed = 1;
    /// If given, half of its round trip adds to the delay. It repeats when it runs out.
    std::vector<TracePoint> trace{};
};

/// A simulated one-way network link. Packets may overtake one another.
class Link {
public:
    explicit Link(LinkOptions given) : options(std::move(given)), dice_(options.seed) {}
    /// When a packet sent at `time` arrives; absent if it is lost.
    std::optional<double> arrival(double time);

    /// They may be changed between packets, as for an outage. A new seed has no effect.
    LinkOptions options;

private:
    Dice dice_;
};

}  // namespace deadeye::lab
