#pragma once

#include "world/chord.hpp"

namespace deadeye::detail {

/// Takes one projectile through a span of time, chord by chord. It pauses before each chord is judged, so that the rays
/// of many walkers can go to the host's level in one batch.
class Walker {
public:
    /// A projectile that is not waiting has its state at `start`. The grid, if there is one, is of the span.
    Walker(const WorldCore& world, const ProjectileState& state, double start, double end, const Grid* grid);

    /// Works out the next chord. Returns false at the end of the span, or of the projectile.
    bool next_chord(EventSink sink);
    [[nodiscard]] const Chord& chord() const { return chord_; }
    [[nodiscard]] const ProjectileType& type() const { return prepared_->type; }
    /// Follows the chord as far as its contacts allow.
    void judge(const Impact& on_level, EventSink sink);
    /// Follows the chord to its end.
    void pass();

    [[nodiscard]] const ProjectileState& state() const { return state_; }
    [[nodiscard]] bool is_gone() const { return is_gone_; }
    [[nodiscard]] bool met_something() const { return met_something_; }

private:
    enum class Barriers : std::uint8_t { meshes, meshes_and_boxes };

    [[nodiscard]] double tick_end() const {
        return state_.launched + state_.progress.ticks / prepared_->type.flight.tick_rate;
    }
    [[nodiscard]] Body flown(const Body& body, double duration) const;
    [[nodiscard]] double longest_chord() const;
    void begin_tick();
    void meet_wall(const Impact& impact, EventSink sink);
    [[nodiscard]] bool is_way_clear(const Vec3& to, double elapsed, Barriers barriers) const;
    [[nodiscard]] Vec3 leaving_place(const Impact& impact) const;
    [[nodiscard]] double skin(const Impact& impact) const;
    void bounce(const Impact& impact, EventSink sink);
    void emit(EventKind kind, const Impact& impact, bool is_final, EventSink sink);

    const WorldCore* world_;
    const PreparedType* prepared_;
    const Grid* grid_;
    ProjectileState state_;
    double time_, end_;
    Chord chord_{};
    double chord_end_ = 0, approach_end_ = -infinity;
    Vec3 end_velocity_{};
    double contacts_left_;
    std::uint32_t sequence_ = 0;
    bool is_gone_ = false, met_something_ = false;
};

}  // namespace deadeye::detail
