#pragma once

#include <map>
#include <numbers>
#include <span>
#include <vector>

#include "deadeye/stream.hpp"
#include "lab/link.hpp"

namespace deadeye::lab {

/// The precision of a stream.
struct WireOptions {
    double position_step = 1. / 1024;
    double velocity_step = 1. / 64;
    double angle_step = std::numbers::pi / 2048;  ///< Radians.
};

/// A snapshot stream over a simulated link, with its acknowledgements coming back over one like it.
class Wire {
public:
    /// With `has_view`, each snapshot has two values: yaw and pitch.
    static Result<Wire> create(const WireOptions& options, const LinkOptions& link, std::uint32_t entities,
                               bool has_view, std::size_t trackers);

    /// Sends one packet at `now`. Gives whether it will arrive.
    Result<bool> send(double now, std::span<const SnapshotMessage> entities);
    /// Gives each tracker the packets that have arrived by `now`.
    void deliver(double now, std::span<Tracker> trackers);

    [[nodiscard]] std::size_t bytes_sent() const { return bytes_sent_; }

private:
    using InTransit = std::multimap<double, std::vector<std::uint8_t>>;  ///< Packets, by arrival.

    static bool has_arrived(const InTransit& packets, double now) {
        return !packets.empty() && packets.begin()->first <= now;
    }

    StreamSender sender_;
    std::vector<StreamReceiver> receivers_;  ///< One for each tracker. They all read the same packets.
    Link to_client_{{}}, to_server_{{}};
    InTransit packets_, acknowledgements_;
    std::vector<std::uint8_t> room_;
    std::size_t bytes_sent_ = 0;
};

}  // namespace deadeye::lab
