#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>

#include "lab/ids.hpp"
#include "lab/table.hpp"
#include "lab/views.hpp"

namespace deadeye::cli {

/// One row of the `track` command's input.
struct Packet {
    double arrival = 0;
    double time = 0;
    Vec3 position;
    Vec3 velocity;
    std::array<std::optional<double>, 2> view;  ///< Yaw and pitch, in radians.
    EntityId id = 0;
    std::uint32_t epoch = 0;
    std::uint32_t line = 0;
    bool has_velocity = false;
};

/// In order of arrival, and never empty. Throws BadInput.
std::deque<Packet> read_packets(const lab::Source& source, lab::Ids& ids, lab::Views views);

}  // namespace deadeye::cli
