#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "deadeye/allocator.hpp"
#include "deadeye/simd.hpp"
#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

template <Vector V>
struct BasicState;

/// Everything about a body at one moment. Angles are radians.
template <>
struct BasicState<Vec3> {
    Vec3 position{};      ///< Where it is.
    Vec3 velocity{};      ///< Lengths a second.
    Vec3 acceleration{};  ///< Lengths a second squared. A given one counts only beyond the ends.
    Vec3 angles{};        ///< Three independent angles, unless the trajectory's orientation is `quaternion`.
    Vec3 angular_velocity{}, angular_acceleration{};  ///< Of the angles; with quaternions, about the world's axes.
    Quat rotation{};                                  ///< Used when the trajectory's orientation is `quaternion`.
};

/// The same in a plane, where one angle is enough.
template <>
struct BasicState<Vec2> {
    Vec2 position{}, velocity{}, acceleration{};
    double angles = 0, angular_velocity = 0, angular_acceleration = 0;
};

using State = BasicState<Vec3>;
using State2 = BasicState<Vec2>;

/// Where a time lies on a trajectory. Both ends are inside.
enum class Phase : std::int32_t {
    before,  ///< Earlier than the first state.
    inside,  ///< From the first state to the last.
    after,   ///< Later than the last state.
};

/// "before", "inside" or "after".
const char* to_string(Phase phase);

/// How orientation is given and interpolated.
enum class Orientation : std::int32_t {
    wrapped_angles,  ///< By the number of whole turns that best fits the angular velocities.
    plain_angles,    ///< As plain numbers.
    quaternion,      ///< By `State::rotation`. 3D only.
};

/// How a Trajectory interpolates.
struct TrajectoryOptions {
    Orientation orientation = Orientation::wrapped_angles;  ///< How orientation is given.
    /// Shortens tangents so that, on each axis, the curve stays between the two ends of its segment.
    bool limit_overshoot = false;
    /// Seconds of dead reckoning past either end, 0 or more. From then on the body stands still.
    double max_extrapolation = detail::infinity;
    /// Replaces the given velocities with those of the parabola through each waypoint and its neighbours.
    bool estimate_velocity = false;
    /// The same for angular velocities, turning the short way between waypoints.
    bool estimate_angular_velocity = false;
    Allocator allocator{};  ///< Where its memory comes from.
};

/// Remembers the last segment, which makes queries in sequence O(1). Keep one for each reader; any value is safe.
struct Cursor {
    std::size_t segment = 0;  ///< The index of that segment.
};

/// A state, and where it lies on its trajectory.
template <Vector V>
struct BasicSample : BasicState<V> {
    Phase phase = Phase::inside;  ///< Before the first state, between two, or after the last.
};
using Sample = BasicSample<Vec3>;
using Sample2 = BasicSample<Vec2>;

/// An ordered list of timed states: Hermite cubics between them, and quadratic dead reckoning outside.
///
/// Queries take O(log n), allocate nothing and give `empty` when there is no state. A refused change changes nothing.
template <Vector V>
class BasicTrajectory {
public:
    using Angles = decltype(BasicState<V>::angles);

    BasicTrajectory() = default;
    explicit BasicTrajectory(const TrajectoryOptions& options) : options_(options), memory_(options.allocator) {}
    BasicTrajectory(BasicTrajectory&& other) noexcept;
    BasicTrajectory& operator=(BasicTrajectory&& other) noexcept;
    BasicTrajectory(const BasicTrajectory&) = delete;
    BasicTrajectory& operator=(const BasicTrajectory&) = delete;
    ~BasicTrajectory() = default;

    /// Replaces the first state, or creates it. The time must come before the second state's.
    Status set_start(double time, const BasicState<V>& state);
    /// Replaces the last state, or adds it when there are fewer than two. The time must come after the one before.
    Status set_end(double time, const BasicState<V>& state);
    /// Keeps only the old last state and this later one.
    Status update(double time, const BasicState<V>& state);
    /// Appends a later state.
    Status add(double time, const BasicState<V>& state);
    /// Drops the states that no query at or after `time` needs.
    Status drop_before(double time);
    /// Drops all states.
    void clear() { first_ = size_ = 0; }
    /// Makes room, so that holding up to `count` states allocates nothing more.
    Status reserve(std::size_t count);
    /// Takes on another's states and options, and keeps its own allocator.
    Status copy_from(const BasicTrajectory& other);

    /// How many states it holds.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    /// The waypoints' times, in order. Valid until the next change.
    [[nodiscard]] std::span<const double> times() const;

    /// The whole state at a time.
    Result<BasicSample<V>> sample(double time, Cursor* cursor = nullptr) const;
    /// The position alone, which is quicker.
    Result<V> position(double time, Cursor* cursor = nullptr) const;
    /// The velocity alone.
    Result<V> velocity(double time, Cursor* cursor = nullptr) const;
    /// The acceleration alone.
    Result<V> acceleration(double time, Cursor* cursor = nullptr) const;
    /// Continuous within a segment; at a waypoint, the angles as they were given.
    Result<Angles> angles(double time, Cursor* cursor = nullptr) const;
    /// For the `quaternion` orientation; otherwise `bad_option`.
    Result<Quat> rotation(double time, Cursor* cursor = nullptr) const;

    /// The length of `chords` straight lines, equal in time, between two times in either order. A count of 0 is taken
    /// for
    /// 1, and more than a billion is `bad_length`.
    Result<double> chord_distance(double from, double to, std::size_t chords) const;
    /// The distance travelled between two times in either order, to a relative tolerance above 0 and below 1.
    Result<double> distance(double from, double to, double tolerance = 1e-9) const;
    /// When the body has gone `distance` since `from`. `unreachable` if it stops short.
    Result<double> time_at_distance(double from, double distance, double tolerance = 1e-9) const;

    /// Position by seconds after `now`, as a target for `aim`. It refers to this trajectory.
    [[nodiscard]] auto path_from(double now) const {
        return [this, now](double ahead) {
            const Result<V> at = position(now + ahead);
            return at ? *at : V{detail::not_a_number};
        };
    }

private:
    struct Access;
    TrajectoryOptions options_;
    detail::Block memory_;
    std::size_t capacity_ = 0, first_ = 0, size_ = 0;
};
using Trajectory = BasicTrajectory<Vec3>;
using Trajectory2 = BasicTrajectory<Vec2>;

/// One Hermite segment, for callers who keep their own states.
template <Vector V>
struct BasicSegment {
    double start_time = 0;  ///< Seconds.
    double end_time = 1;    ///< Later than the start.
    BasicBody<V> start{};   ///< The body at `start_time`.
    BasicBody<V> end{};     ///< The body at `end_time`.
};
using Segment = BasicSegment<Vec3>;
using Segment2 = BasicSegment<Vec2>;

/// The position on a segment; outside it, on the straight line along the nearer end's velocity.
/// In double these are the bits of `Trajectory::position`.
template <class V = Vec3>
Result<V> segment_position(const BasicSegment<V>& segment, double time);

/// Many calls of `segment_position`. Columns says how arrays may be shared or left out.
template <class T>
struct SegmentBatch {
    std::span<const double> start_time{}, end_time{};  ///< Seconds. Each end must be later than its start.
    /// Each body at those two times.
    Columns<const T> start_position{}, start_velocity{}, end_position{}, end_velocity{};
    std::span<const double> time{};  ///< Seconds: when each position is wanted.
    Columns<T> position{};           ///< Output. The length of `x` is the number of segments.
    Simd simd = Simd::automatic;     ///< The instructions to run on.
};

/// Fills `batch.position` with the bits that `segment_position` gives. An item that it would refuse gets zeros, and
/// the first such refusal is returned.
template <class T = double>
Status segment_positions(const SegmentBatch<T>& batch);

}  // namespace deadeye
