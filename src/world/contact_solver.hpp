#pragma once

#include "world/flight_step.hpp"
#include "world/reaction.hpp"

namespace deadeye::detail {

struct Slab;

/// Continuous collision for one projectile: takes it through a span of time, and through whatever it meets, in order.
/// It works on its own copy of the state and changes nothing in the world, so many can run at once.
///
/// contact_solver.cpp follows the flight. Each kind of contact has a file of its own, as listed below.
class ContactSolver {
public:
    /// What a tick has already found out. Apart from `type`, these only save work.
    struct Hints {
        const Grid* grid = nullptr;
        double clear_until = not_cleared;  ///< As in Projectiles.
        bool is_clear_of_level = false;    ///< Its flight in this tick misses the host's level.
        /// Tests every chord against every object, as a reference for the shortcuts.
        bool takes_no_shortcuts = false;
        /// Takes the place of the projectile's own type, for a rough flight. It may differ only in its tolerance.
        const PreparedType* type = nullptr;
    };

    /// A projectile that is neither waiting nor resuming has its state at `time`.
    ContactSolver(const WorldCore& world, const ProjectileState& state, double time, EventSink sink,
                  const Hints& hints);

    /// Takes it through the world's next tick, starting with what the game has changed around it.
    void tick(double end);
    /// Takes it on to a time, while everything keeps its velocity.
    void advance_to(double end);
    /// Takes it along its velocity for a distance, in no time.
    void hitscan(double range, std::span<const LayerTime> layer_times);
    /// Returns where a launch with an eye starts: just short of anything between the eye and the muzzle.
    [[nodiscard]] Vec3 clear_muzzle(const Vec3& eye);

    [[nodiscard]] const ProjectileState& state() const { return state_; }
    /// Whether it has had its final event.
    [[nodiscard]] bool is_gone() const { return is_gone_; }
    /// As in Projectiles, after a tick.
    [[nodiscard]] double clear_until() const { return clear_until_; }

private:
    using Phase = ProjectilePhase;
    enum class Surroundings : std::uint8_t { open, within_wall };
    enum class Barriers : std::uint8_t { meshes, meshes_and_boxes };

    /// Lets the game's contact rule leave touches out of a query.
    struct RuleFilter {
        const ContactSolver& solver;
        const Chord* chord;

        bool operator()(const Impact& impact) const;
        bool operator()(const Touch& touch) const { return (*this)(Impact::of(touch)); }
    };
    /// A query along a chord, with all that it points to.
    struct ChordQuery {
        ChordQuery(const ContactSolver& solver, const Chord& along);
        ChordQuery(const ChordQuery&) = delete;
        ChordQuery& operator=(const ChordQuery&) = delete;
        /// Leaves out the targets, and any wall that it starts deep in.
        void keep_only_walls_ahead();
        void pass_through(ObjectKey key);
        /// Returns the first impact on the host's level alone.
        [[nodiscard]] Impact on_level() const;
        /// Returns the first impact on either the scene or the host's level.
        [[nodiscard]] Impact first() const;

        const ContactSolver& owner;
        Chord chord;
        FixedVector<ObjectKey, 16>
            passed;  ///< Room for the five pierced targets, and for a support or the eight walls of a penetration.
        RuleFilter rule;
        TouchFilter accepts;
        Query query;
    };

    [[nodiscard]] const ProjectileType& type() const { return prepared_.type; }
    [[nodiscard]] const SceneCore& scene() const { return world_.scene; }
    [[nodiscard]] bool is_armed() const { return time_ >= state_.launched + type().arming_delay - time_slack; }

    // contact_solver.cpp
    [[nodiscard]] double next_limit() const;
    void fly();
    [[nodiscard]] std::uint32_t clear_chords(std::uint32_t first, std::uint32_t count) const;
    bool follow_chord(double stop);
    bool follow_step();
    [[nodiscard]] Body body_on_chord(double fraction) const;
    void emit(Event event, bool is_final);
    void emit(EventKind kind, const Impact& impact, bool is_final = false);
    void emit_final(EventKind kind, const Impact& impact) { emit(kind, impact, /*is_final=*/true); }
    void expire() { emit_final(EventKind::expire, {}); }
    void invalidate_clearance();

    // contact_queries.cpp
    [[nodiscard]] ReactionInput reaction_input(const Impact& impact, const Vec3& velocity) const;
    [[nodiscard]] Reaction ruled_reaction(const Impact& impact, EventKind kind, double time, const Body& body) const;
    [[nodiscard]] Reaction reaction_to(const Impact& impact, EventKind kind, double time, const Body& body) const;

    // contact_targets.cpp
    [[nodiscard]] Impact first_in_fuse_range() const;
    void detonate(const Impact& fuse);
    bool meet_target(const Impact& impact, Surroundings surroundings = Surroundings::open);
    [[nodiscard]] bool bounces_off(const Impact& target) const;
    void remember_pierced(ObjectKey key);

    // contact_walls.cpp
    void meet_wall(const Impact& impact);
    bool arrive_on_curve(const Impact& impact);
    [[nodiscard]] Vec3 exact_velocity_at(double time) const;
    void react_to_wall(Impact impact);
    void stop_trapped(const Impact& impact);
    void reflect_pending_velocity(const Vec3& before, const Impact& impact, const Reaction& reaction);
    void bounce(const Impact& impact, const Reaction& reaction);
    [[nodiscard]] double least_rebound(const Impact& impact) const;
    [[nodiscard]] bool is_way_clear(const Vec3& to, double elapsed, Barriers barriers) const;
    [[nodiscard]] double skin(const Impact& impact) const;
    [[nodiscard]] static double skin_between(const Vec3& from, const Vec3& to, const Impact& impact);
    [[nodiscard]] Vec3 leaving_position(const Impact& impact) const;

    // contact_penetration.cpp
    struct Penetration;
    bool penetrate(Impact& first);
    void add_wall(Penetration& path, const Impact& wall) const;
    void find_next_wall(Penetration& path) const;
    bool cross_slab(Penetration& path, const Slab& piece, double left);
    bool move_along(Penetration& path, double distance);

    // contact_ground.cpp
    [[nodiscard]] Vec3 acceleration_at(const Vec3& velocity) const;
    [[nodiscard]] Impact cast_for_wall(const Vec3& from, const Vec3& direction, double distance, double time) const;
    bool try_to_settle(const Impact& impact, const Rebound& rebound);
    [[nodiscard]] std::optional<ObjectKey> wedge_with(const Impact& impact, const Rebound& rebound) const;
    [[nodiscard]] bool can_slide_on(const Impact& impact) const;
    [[nodiscard]] Impact wall_downhill(const Impact& impact, const Rebound& rebound) const;
    [[nodiscard]] double groove_reach(const Rebound& rebound) const;
    void slide();
    [[nodiscard]] Impact ground_at(double time) const;
    // contact_rest.cpp
    void come_to_rest(const Impact& impact, ObjectKey leans_on);
    void stick(const Impact& impact);
    [[nodiscard]] Transform frame_of(const SceneObject& support, std::uint32_t part, double time) const;
    void stay();
    void wake_up() { resume_flight(world_, state_, time_); }

    // contact_jumps.cpp
    void follow_support(double end);
    [[nodiscard]] bool lies_on(const SceneObject& rig) const;
    [[nodiscard]] bool drops_away(const Vec3& velocity) const;
    [[nodiscard]] Vec3 jump_velocity_at(const Impact& impact) const;
    void meet_jumped_walls(const Vec3& stood_at);
    [[nodiscard]] Impact touch_of_jump(const SceneObject& wall, const Vec3& stood_at) const;
    void push_by_jump(const Impact& impact, const Vec3& stood_at);
    void depenetrate(Impact impact, const Reaction& reaction);
    void wait_pinned();
    [[nodiscard]] Impact obstacle_to_push(const Vec3& to, const SceneObject& pusher) const;
    [[nodiscard]] bool can_be_pushed(const Vec3& to, const SceneObject& pusher) const;
    [[nodiscard]] std::optional<Vec3> position_after_push(const Vec3& wanted, const Impact& push) const;
    [[nodiscard]] bool crosses(const SceneObject& wall, const Vec3& from, const Vec3& to, double radius) const;

    const WorldCore& world_;
    const PreparedType& prepared_;
    EventSink sink_;
    Hints hints_;
    ProjectileState state_;
    double time_;       ///< The clock time that `state_` is at.
    double end_ = 0;    ///< The time that it is being taken to.
    double limit_ = 0;  ///< The time by which the present step must end.
    FlightStep step_{};
    Chord chord_{};          ///< The piece of the step that is being tested.
    Vec3 start_velocity_{};  ///< At the chord's start.
    Vec3 end_velocity_{};    ///< At the chord's end.

    double approach_end_ = -infinity;  ///< A step ends here, just short of a wall that the curve is about to meet.
    double clear_until_;
    double nothing_still_until_ = -infinity;    ///< Chords that end by then skip the still objects.
    Vec3 jump_velocity_{};                      ///< Of its support, over the last tick.
    Impact ground_{};                           ///< The wall that it slides on, once that has been found.
    bool must_hop_ = false;                     ///< A slide has just lost its wall, and another would too.
    double contact_budget_;                     ///< How many more contacts it may have before it counts as trapped.
    std::uint32_t sequence_ = 0;                ///< How many events it has had.
    double range_left_ = infinity;              ///< Of a hitscan, where its present straight line began.
    std::span<const LayerTime> layer_times_{};  ///< Of a hitscan.
    bool is_hitscan_ = false;
    bool is_gone_ = false;
    bool is_in_tick_ = false;  ///< Only a tick, and not a preview, feels the walls' jumps.
};

/// Seconds between the rays that check the host's level under a resting projectile. Each is a call to the host, so they
/// are rare, but a grenade whose floor has gone still drops promptly.
inline constexpr double level_probe_interval = 0.125;

/// Returns when the next such ray is due.
inline double next_level_probe(const ProjectileState& state, double time) {
    return state.launched + (round_down((time - state.launched) / level_probe_interval) + 1) * level_probe_interval;
}

}  // namespace deadeye::detail
