#pragma once

// How well a client can draw the entities of a match: how far from the truth, and how smoothly.

#include <array>
#include <map>
#include <optional>

#include "lab/match.hpp"

namespace deadeye::lab {

/// The ways to choose where an entity is drawn.
enum class Drawing : std::uint8_t { truth, last_known, delayed, dead_reckoned, linear, quadratic, learned };
inline constexpr std::size_t drawing_count = 7;

struct Drawn {
    Vec3 position;
    /// Where the entity truly was at the moment that is shown, which for the delayed view is in the past.
    Vec3 truth;
    double delay = 0;  ///< The seconds by which that moment is in the past.
};

/// A life that the match is tracking, as of its last tick. Absent while the delayed view has yet to reach that life.
std::optional<Drawn> draw(Drawing drawing, const Life& life, const Match& match);

struct DrawingScore {
    RootMeanSquare error;
    /// How much each frame's step differs from the one before. Steady motion has none, and a snap has a lot.
    RootMeanSquare judder;
};

/// Scores each way of drawing over a match. Nothing is measured from one life to the next, so a respawn costs nothing.
class DrawingMeter {
public:
    /// Call it after each of the match's ticks.
    void observe(const Match& match);
    [[nodiscard]] const std::array<DrawingScore, drawing_count>& scores() const { return scores_; }

private:
    /// How one life was last drawn.
    struct Trail {
        std::uint32_t epoch = 0;
        std::optional<Vec3> position{};
        std::optional<Vec3> step{};
    };
    static void extend(Trail& trail, const Vec3& position, DrawingScore& score);

    std::map<EntityId, std::array<Trail, drawing_count>> trails_;
    std::array<DrawingScore, drawing_count> scores_{};
};

}  // namespace deadeye::lab
