#pragma once

#include <array>
#include <string>
#include <vector>

#include "deadeye/snapshot.hpp"
#include "lab/table.hpp"
#include "lab/views.hpp"

namespace deadeye::lab {

/// One entity's unbroken motion, between two teleports or long gaps.
struct Life {
    struct Row {
        double time;
        Vec3 position;
        std::uint32_t epoch;
        std::array<double, 2> view{};  ///< Yaw and pitch, in radians.
    };
    EntityId entity = 0;
    std::vector<Row> rows;

    [[nodiscard]] double start() const { return rows.front().time; }
    [[nodiscard]] double end() const { return rows.back().time; }
    [[nodiscard]] std::uint32_t epoch() const { return rows.front().epoch; }
    /// The last row at or before `time`, or the first.
    [[nodiscard]] std::size_t row_at(double time) const;
    /// On the straight line between rows, and at rest outside them.
    [[nodiscard]] Vec3 position(double time) const;
    /// A row as its sender would know it, with the velocity since the row before. Its values are the view.
    [[nodiscard]] Snapshot snapshot(std::size_t row) const;
};

/// True motion. Times count from its first row.
struct Recording {
    std::vector<std::string> ids;
    std::vector<Life> lives;  ///< In order of their start. No two have the same epoch.
    double duration = 0;
    bool has_view = false;
};

/// Reads `t,x,y[,z]`, with `id`, `epoch`, `yaw` and `pitch` if they are there.
/// `source.options` says what the file itself does not.
Loaded<Recording> read_recording(const Source& source, Views views = Views::ignore);

}  // namespace deadeye::lab
