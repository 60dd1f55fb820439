#pragma once

#include "world/sweep.hpp"

namespace deadeye::detail {

/// Takes one projectile through a span of time, chord by chord. It pauses before each chord is judged, so that the rays
/// of many walkers can go to the host's level in one batch.
class Walker {
public:
    /// A projectile that is not waiting has its state at `start`.
    Walker(const WorldCore& world, const ProjectileState& state, double start, double end, bool uses_grid);

    /// Works out the next chord. Returns false at the end of the span, or of the projectile.
    bool next_chord(EventSink sink);
    [[nodiscard]] LevelRay ray() const { return ray_along(chord_, breed_->type); }
    /// Follows the chord as far as its contacts allow.
    void judge(const LevelRay* answer, EventSink sink);
    /// Follows the chord to its end.
    void pass();

    [[nodiscard]] const ProjectileState& state() const { return state_; }
    [[nodiscard]] bool is_gone() const { return is_gone_; }
    [[nodiscard]] bool met_something() const { return met_something_; }

private:
    [[nodiscard]] double tick_end() const {
        return state_.launched + state_.progress.ticks / breed_->type.flight.tick_rate;
    }
    [[nodiscard]] Body flown(const Body& body, double duration) const;
    [[nodiscard]] double longest_chord() const;
    void begin_tick();
    void meet_wall(const Contact& contact, EventSink sink);
    void bounce(const Contact& contact, EventSink sink);
    void emit(EventKind kind, const Contact& contact, bool is_final, EventSink sink);

    const WorldCore* world_;
    const Breed* breed_;
    ProjectileState state_;
    double time_, end_;
    Chord chord_{};
    double chord_end_ = 0, approach_end_ = -infinity;
    Vec3 end_velocity_{};
    double contacts_left_;
    std::uint32_t sequence_ = 0;
    bool uses_grid_, is_gone_ = false, met_something_ = false;
};

}  // namespace deadeye::detail
