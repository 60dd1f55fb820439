#pragma once

#include <array>
#include <optional>

#include "deadeye/tracker.hpp"
#include "lab/recording.hpp"

namespace deadeye::lab {

/// A replay's client. It has a tracker for each model that is compared, and all are given the same packets.
struct Trackers {
    static constexpr std::array models{Model::linear, Model::quadratic, Model::learned};
    std::array<Tracker, models.size()> all;

    [[nodiscard]] const Tracker& linear() const { return all[0]; }
    [[nodiscard]] const Tracker& quadratic() const { return all[1]; }
    [[nodiscard]] const Tracker& learned() const { return all[2]; }
    Tracker& learned() { return all[2]; }

    /// The delayed view of a life, once it has reached that life.
    [[nodiscard]] std::optional<View> delayed(const Life& life) const {
        const Result<View> view = linear().delayed(life.entity);
        if (!view || view->absent || view->epoch != life.epoch()) return std::nullopt;
        return *view;
    }
};

}  // namespace deadeye::lab
