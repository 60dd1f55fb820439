#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "lab/table.hpp"

namespace deadeye::lab {

/// Checks that the columns taken for a velocity are the rate of the position. A racing game's "VelocityX" is often in
/// the car's own frame, and others are in km/h or in units a tick.
class VelocityCheck {
public:
    /// Entities are numbered from 0.
    void add(std::size_t entity, double time, const Vec3& position, const Vec3& velocity);

    /// Whether the columns should be ignored, which it then warns of. Those with our own names, or that an option
    /// names, are always trusted.
    [[nodiscard]] bool rejects(const Table& table, const Table::Column3& velocity) const;

private:
    struct Row {
        double time = 0;
        Vec3 position;
        Vec3 velocity;
    };
    std::vector<std::optional<Row>> latest_;  ///< For each entity.
    std::size_t moves_ = 0;
    std::size_t misfits_ = 0;
};

/// Checks that the columns taken for one entity's acceleration are the rate of its velocity. An accelerometer's include
/// gravity, and are in its own frame.
class AccelerationCheck {
public:
    /// For each row that has a velocity.
    void add(double time, const Vec3& velocity, const Vec3& acceleration);

    /// As for a velocity. With no rows, nothing bears the columns out.
    [[nodiscard]] bool rejects(const Table& table, const Table::Column3& acceleration) const;

private:
    struct Row {
        double time = 0;
        Vec3 velocity;
        Vec3 acceleration;
    };
    std::optional<Row> latest_;
    std::size_t changes_ = 0;
    std::size_t misfits_ = 0;
};

}  // namespace deadeye::lab
