#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/allocator.hpp"
#include "deadeye/cast.hpp"
#include "deadeye/snapshot.hpp"
#include "deadeye/status.hpp"

namespace deadeye {

/// How the present view moves from what it was showing to a corrected prediction.
enum class Blend : std::int32_t {
    fade,        ///< The difference decays exponentially, to 5% in the blend time.
    projective,  ///< Projective velocity blending.
    hermite,     ///< A cubic that keeps both position and velocity continuous.
    snap,        ///< At once.
};

/// Which of the game's values say where an entity looks, for `Model::learned`. Each is an index into
/// `TrackerOptions::values`, of an angle in radians. Either may be left out.
struct ViewValues {
    std::optional<std::uint32_t> yaw{};    ///< The turn about up.
    std::optional<std::uint32_t> pitch{};  ///< From the horizontal. It may be positive upwards or downwards.
    Vec3 forward{1, 0, 0};                 ///< Where a yaw of 0 looks.
    /// A rising yaw turns `forward` towards cross(up, forward), as from +x to +y with z up. This reverses that.
    bool clockwise = false;
};

/// How a Tracker shows and predicts its entities.
struct TrackerOptions {
    std::uint32_t max_entities = 64;  ///< 1 to 16,777,216. All memory is taken at creation.
    std::uint32_t history = 16;       ///< Snapshots kept for each, 4 to 4,096. They must span the jitter.
    Model model = Model::linear;      ///< For the present view and for predictions.
    Blend blend = Blend::fade;        ///< How the present view takes in a correction.
    double blend_time = 0.21;         ///< The seconds that a correction takes, above 0.
    /// Seconds of silence after which an entity is stale and comes to rest: 0 or more, or infinity for never. Set it
    /// above a SendFilter's heartbeat.
    double max_extrapolation = 0.25;
    /// Whether snapshots are timed by a clock of the sender's own, whose offset and drift must be estimated.
    bool estimate_clock = false;
    /// With `estimate_clock`: the least one-way delay, 0 to 10 s, such as half the best ping. Arrival times alone
    /// cannot show it.
    double least_latency = 0;
    /// For `learned`: the world's up, at any length. When zero it is guessed from the motion.
    Vec3 up{};
    Allocator allocator{};  ///< Where its memory comes from.
    /// The seconds that pass on the sender's clock in each local second, 0.001 to 1,000: 0.5 for slow motion.
    /// Velocities and delays stay in the sender's seconds. Without `estimate_clock`, both clocks are 0 together.
    double time_scale = 1;
    /// 1 to `max_groups`. Each group's delay suits the entities in it that are sent most often, and any that are sent
    /// more seldom are extrapolated. So give a group to each send rate.
    std::uint32_t groups = 1;
    /// Whether an entity that goes stale eases back to its last snapshot. If not, it rests where it coasted to. Choose
    /// it for a sender that just stops sending when something stops.
    bool settles = false;
    std::span<const GameValue> values{};  ///< Up to `max_game_values`, copied. Each snapshot needs a number for each.
    ViewValues view{};                    ///< For `learned`: which of the game's values say where an entity looks.
    /// For `learned`: the most snapshots a second that are analysed in full and learned from, 0 to 100,000. The rest
    /// are rationed to a far cheaper prediction. For none to be, allow a little over the entities times their send
    /// rate.
    double lessons_per_second = 200;
};

/// What `Model::learned` has done since its tracker was created.
struct LearningProgress {
    std::uint64_t snapshots = 0;  ///< That were an entity's newest when they arrived.
    std::uint64_t rationed = 0;   ///< Those of them that were over `lessons_per_second`.
    std::uint64_t lessons = 0;    ///< Those whose outcome has been learned from, which takes 1.25 s to know.
};

/// What a tracker makes of its sender's clock, in seconds.
struct ClockEstimate {
    double offset = 0;       ///< The local clock less the sender's.
    double drift = 0;        ///< How much the offset grows each second.
    double delay = 0;        ///< How far the delayed view is behind the sender's present.
    double shown_time = 0;   ///< The delayed view's moment on the sender's clock. Send it with a shot, for rewinding.
    double sender_time = 0;  ///< The sender's present.
};

namespace detail {

/// What walls have done to a predicted path. Not part of the API.
struct PathClipping {
    std::uint8_t straight_segments = 0;   ///< A bit for each segment between horizons that has no room to curve.
    double stop_time = detail::infinity;  ///< Seconds from its start until it ends at a wall.
};

/// What a Prediction holds. Not part of the API.
struct PredictedPath {
    double time = 0;  ///< Of its start, on the local clock.
    double time_scale = 1;
    Body start{};
    std::array<Vec3, 8> mean_velocities{};       ///< From the start to each of the learner's horizons.
    std::array<double, 8> errors{};              ///< The root mean square distance from the truth at each.
    std::optional<Vec3> turning_acceleration{};  ///< In place of the mean velocities.
    PathClipping clipping{};
};

}  // namespace detail

template <Vector V>
class BasicTracker;
template <Vector V>
class BasicStreamReceiver;
template <Vector V>
class BasicScene;

/// Where an entity is predicted to go. It is a plain value, and takes times on the local clock.
template <Vector V>
class BasicPrediction {
public:
    BasicPrediction() = default;

    /// The time of the snapshot that it starts from, in seconds on the local clock.
    [[nodiscard]] double start_time() const { return path_.time; }
    /// The entity's position and velocity at that time.
    [[nodiscard]] BasicBody<V> start() const {
        return {vec_cast<V>(path_.start.position), vec_cast<V>(path_.start.velocity)};
    }
    /// Where the entity will be at local time `at`. From 1.25 s after its start, it keeps its velocity, unless the
    /// model is `turning` or it meets a wall. Before its start it is a straight line, which knows no walls.
    [[nodiscard]] V position(double at) const;
    /// The root mean square distance from the truth that predictions as far ahead as local time `at` have had. It is 0
    /// without `learned`, before any has been checked, and at or before the start.
    [[nodiscard]] double error(double at) const;
    /// Position by seconds after `now`, as a target for `aim`. It refers to this prediction.
    [[nodiscard]] auto path_from(double now) const& {
        return [this, now](double ahead) { return position(now + ahead); };
    }
    void path_from(double now) const&& = delete;

private:
    friend class BasicTracker<V>;
    explicit BasicPrediction(const detail::PredictedPath& path) : path_(path) {}
    detail::PredictedPath path_;
};
using Prediction = BasicPrediction<Vec3>;
using Prediction2 = BasicPrediction<Vec2>;

/// Follows the entities of one sender from snapshots that arrive late, twice, out of order or never.
///
/// Each frame, `receive` what has arrived, `advance` to the present, then read any views. All times are in seconds,
/// within 1e12 of 0. A call about an entity that it does not follow gives `unknown_id`.
template <Vector V>
class BasicTracker {
public:
    /// Takes all the memory that the tracker will use.
    static Result<BasicTracker> create(const TrackerOptions& options = {});

    /// Takes a snapshot that arrived at local time `arrival`. One that is timed over 0.5 s after its arrival or 30 s
    /// before it is `bad_time`; with `estimate_clock`, those limits are from the estimate. A new id beyond
    /// `max_entities` is `full`. A repeat, or a snapshot too old to keep, is `ok` and is ignored.
    Status receive(EntityId id, const BasicSnapshot<V>& snapshot, double arrival);
    /// Takes the sender's time from a packet that may hold no snapshot, so that the clocks go on while there is nothing
    /// to see.
    Status receive_time(double time, double arrival);
    /// Forgets an entity at once. Snapshots of it that were sent before now are then ignored, but for a newer epoch.
    Status remove(EntityId id);
    /// Says that an entity left at a `time` on the sender's clock. The delayed view shows it until then, and it is
    /// then removed. A later snapshot brings it back.
    Status retire(EntityId id, double time);
    /// Changes `time_scale` as of the last `advance`. Outside 0.001 to 1,000 it is `bad_time`.
    Status set_time_scale(double scale);
    /// Moves both views to local time `now`. One that is before the last is `time_not_later`.
    Status advance(double now);

    /// The entity a little in the past, interpolated. All of a group are shown at the same moment.
    Result<BasicView<V>> delayed(EntityId id) const;
    /// The entity now, predicted, with corrections blended in.
    Result<BasicView<V>> present(EntityId id) const;
    /// The game's values at the delayed view's moment. Past the newest snapshot a `cycle` keeps its pace, for as long
    /// as the entity does, and the rest hold. `full` if they do not fit.
    Written<double> delayed_values(EntityId id, std::span<double> values) const;
    /// The game's values at the present, with nothing blended. `full` if they do not fit.
    Written<double> present_values(EntityId id, std::span<double> values) const;
    /// The entity's predicted path from its newest snapshot on: the one with the least mean square error.
    Result<BasicPrediction<V>> expected(EntityId id) const;
    /// The path most likely to be within `radius` of the entity at local time `at`. Without `learned`, or with
    /// a radius of 0, it is the expected one. A radius that is negative or not finite is `bad_radius`.
    Result<BasicPrediction<V>> likeliest(EntityId id, double at, double radius) const;

    /// Gives `Model::learned` the walls of a scene that have one of the `mask` layers, or with null takes them away.
    /// It learns how entities move among them, and from each entity's next snapshot on predicts no path through one.
    /// With another model it is `bad_option`.
    ///
    /// The tracker keeps the pointer, so the scene must stay where it is until it is taken away or the tracker is last
    /// used. `receive`, `present`, `expected` and `likeliest` read it: change it between those calls. The path that
    /// `present` follows keeps to the walls as they were at the entity's last snapshot.
    Status set_level(const BasicScene<V>* scene, std::uint32_t mask = all_layers);
    /// Writes what `Model::learned` knows, in under 5 MB that load on every platform. If they do not fit it is `full`,
    /// with the size in `needed`. With another model it is `bad_option`.
    Written<std::uint8_t> save_model(std::span<std::uint8_t> bytes) const;
    /// Replaces what `Model::learned` knows, and keeps the entities. Any bytes are safe to try: what is not a whole,
    /// undamaged model is `malformed`, `wrong_version`, `truncated` or `damaged`, and changes nothing. A model from a
    /// tracker with other dimensions, or another `up` than this one was given, is `does_not_fit`.
    Status load_model(std::span<const std::uint8_t> bytes);
    /// How much `Model::learned` has seen and learned from. With another model, all is 0.
    [[nodiscard]] LearningProgress learning_progress() const;

    /// What it makes of the sender's clock, with the delay of group 0.
    [[nodiscard]] ClockEstimate clock() const;
    /// What it makes of the sender's clock, with the delay of one group. From `groups` on it is `bad_group`.
    Result<ClockEstimate> clock_of(std::uint32_t group) const;
    /// The sender's present, as a clock to run a client's world and weapons on. With `estimate_clock`, it stops where
    /// the delayed view does in a silence, which may be a pause of the sender; and it is minus infinity until anything
    /// has arrived. It goes back only if the sender's clock is set back.
    [[nodiscard]] double game_time() const;
    /// How many entities it follows.
    [[nodiscard]] std::size_t size() const;
    /// The ids of all that it follows. `full` if they do not fit.
    Written<EntityId> entities(std::span<EntityId> ids) const;

private:
    friend class BasicStreamReceiver<V>;
    friend struct detail::ForBindings;
    static Result<BasicTracker> create_as(bool is_flat, const TrackerOptions& options);

    detail::Block memory_;
};
using Tracker = BasicTracker<Vec3>;
using Tracker2 = BasicTracker<Vec2>;

}  // namespace deadeye
