#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>

#include "deadeye/callback.hpp"
#include "deadeye/flight.hpp"
#include "deadeye/simd.hpp"
#include "deadeye/spread.hpp"
#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

/// Seconds of flight searched when `max_time` is not set, by every solve that has no closed form.
inline constexpr double default_horizon = 128;
/// The most that such a solve searches, whatever `max_time` is.
inline constexpr double longest_horizon = 1024;

/// The usual bound on the work of one request. See `max_trials`.
inline constexpr std::uint32_t default_max_trials = 2048;

/// What to hit: something with constant acceleration, or anything with a `path`.
template <Vector V>
struct BasicTarget {
    V position{};      ///< Where it is now.
    V velocity{};      ///< Lengths a second.
    V acceleration{};  ///< Lengths a second squared.
    /// Position by seconds from now, in place of the three above: a Route, `trajectory.path_from(now)`, a tracker's
    /// Prediction, or any pure function. Detail shorter than 1/128 s, or 1/128 of the flight time, may be missed.
    Callback<V(double)> path{};
};
using Target = BasicTarget<Vec3>;
using Target2 = BasicTarget<Vec2>;

/// A polyline walked at a constant speed, as a target's path. The walker stops at the last point.
template <Vector V>
struct BasicRoute {
    std::span<const V> points{};  ///< The corners, in order. They are not copied.
    double speed = 0;             ///< Lengths a second, 0 or more.
    double travelled = 0;         ///< How far along the route the walker is now. Up to 0, it is at the first point.

    /// Where it is `ahead` seconds from now. NaN without points, or for a negative speed.
    V operator()(double ahead) const;

    /// Not part of the API. By these, `aim` knows a route, and walks it on from leg to leg.
    using Tagged = BasicRoute;
    static constexpr std::size_t callback_tag = sizeof(V) + V::dimensions;
};
using Route = BasicRoute<Vec3>;
using Route2 = BasicRoute<Vec2>;

/// Which meeting to choose.
enum class Arc : std::int32_t {
    low,   ///< The earliest.
    high,  ///< The latest within `max_time`.
};

/// What a Goal's value is. "Up" is against gravity.
enum class GoalKind : std::int32_t {
    fixed_speed,       ///< None: the request's speed is the muzzle speed.
    flight_time,       ///< Seconds of flight, above 0.
    apex_height,       ///< A length above the shooter, 0 or more, reached on the way to the target. It needs gravity.
    launch_angle,      ///< Radians of the barrel above the horizontal, within a right angle. It needs gravity.
    horizontal_speed,  ///< Lengths a second, above 0, without what the shot inherits. It needs gravity.
    least_speed,       ///< The slowest shot that reaches. It takes no value.
};

/// What a shot must achieve when its speed is free.
struct Goal {
    GoalKind kind = GoalKind::fixed_speed;  ///< What is to be achieved.
    double value = 0;                       ///< In the unit that its kind names.
};

/// A mount that pivots at the shooter's position.
template <Vector V>
struct BasicTurret {
    double delay = 0;                          ///< Seconds from the trigger until the shot leaves, 0 or more.
    double barrel_length = 0;                  ///< From the pivot to the muzzle, along the barrel; 0 or more.
    double barrel_right = 0;                   ///< The barrel's offset along forward x up. Unused in 2D.
    double barrel_up = 0;                      ///< The barrel's offset across itself, upwards.
    V up{};                                    ///< When zero it is against gravity, and without gravity +z (+y in 2D).
    double min_pitch = -std::numbers::pi / 2;  ///< Radians of the barrel above the horizontal, at its lowest.
    double max_pitch = std::numbers::pi / 2;   ///< The same at its highest. It must not be below `min_pitch`.
    V direction{};                             ///< Where the barrel points now. Needed with any rate of turn.
    /// Radians a second, above 0; by default it turns at once. With none of the yaw and pitch settings below, it turns
    /// by
    /// the shortest way that keeps within its pitch limits.
    double turn_rate = detail::infinity;
    /// It may fire when the barrel is within so many radians of the solution: on each axis, if they turn apart.
    double turn_tolerance = 0;
    /// Where the yaw is 0. When zero it is +x, or +y if up is along x. Yaw grows anticlockwise about `up`; in 2D it is
    /// the angle in the plane.
    V forward{};
    /// Radians. Give both or neither, at most a whole turn apart. The barrel never crosses the sector between them, so
    /// -pi and pi are a mast straight behind it.
    double min_yaw = -detail::infinity, max_yaw = detail::infinity;
    /// Radians a second, each in place of `turn_rate`. With either, or with yaw limits, yaw and pitch turn apart and at
    /// the same time. In 2D there is only yaw.
    std::optional<double> yaw_rate{}, pitch_rate{};
};
using Turret = BasicTurret<Vec3>;
using Turret2 = BasicTurret<Vec2>;

/// Where a turret's barrel points after it has turned towards a direction for some seconds, by the way and at the rates
/// that `aim` allows for. It stops at its limits. Give it the flight's `gravity` if the turret has no `up`.
template <class V = Vec3>
Result<V> turn_turret(const BasicTurret<V>& turret, const V& towards, double seconds, const V& gravity = {});

/// An answer from `aim`. It is true for a hit. Otherwise it holds the shot that comes closest, or the one that was
/// refused; for bad input, zeros and the direction +x. Every field is always finite.
template <Vector V>
struct [[nodiscard]] BasicShot {
    Status status = Status::ok;  ///< `ok` for a hit, or why there is none.
    ScalarOf<V> time{};          ///< Seconds of flight.
    V point{};                   ///< Where the target is at the end of it.
    V direction{1};              ///< The barrel's unit direction.
    V velocity{};                ///< To launch with: speed * direction + what is inherited. Zero for an instant shot.
    V muzzle{};                  ///< The position to launch from.
    ScalarOf<V> speed{};         ///< The muzzle speed. Zero for an instant shot.
    /// Seconds until a turret should pull the trigger. The shot leaves `delay` later. One that follows a moving target
    /// is always a little behind it, so fire when this is less than a tick.
    ScalarOf<V> fire_time{};
    ScalarOf<V> miss{};  ///< How far the closest shot stays from an unreachable target.
    /// The flights that were tried for it. It is 0 where a formula or a quick refinement gave the answer.
    std::uint32_t trials = 0;

    explicit operator bool() const { return status == Status::ok; }
};
using Shot = BasicShot<Vec3>;
using Shot2 = BasicShot<Vec2>;

/// One shot to solve. Time 0 is now.
template <Vector V>
struct BasicAimRequest {
    BasicBody<V> shooter{};   ///< Where the shot starts, or a turret's pivot, and how that moves.
    BasicTarget<V> target{};  ///< What to hit.
    /// The muzzle speed in lengths a second, or `instant`. With a goal it is the most allowed, and 0 sets no limit.
    ScalarOf<V> speed{};
    BasicFlight<V> flight{};             ///< How the shot flies. By default it is a straight line.
    ScalarOf<V> inherit = 1;             ///< The share of the shooter's velocity that the shot gains.
    Arc arc = Arc::low;                  ///< Which meeting to choose, when there are several.
    double max_time = detail::infinity;  ///< The longest flight accepted, in seconds; 0 or more.
    Goal goal{};                         ///< What to achieve by choosing the speed. By default the speed is fixed.
    /// The mount that fires it, if it has limits, a barrel or a delay.
    const BasicTurret<V>* turret = nullptr;
    /// Returns false to refuse an arc, such as one that a wall blocks. The next one is then tried.
    Callback<bool(const BasicShot<V>&)> line_of_fire{};
    /// The largest miss that counts as a hit. A looser one makes drag cheaper. When 0 it is a share of the distance:
    /// 1e-8 with drag or thrust, 1e-12 without, and 1e-6 in float.
    double tolerance = 0;
    /// The bound on its work: the most flights that it tries, each of which is a formula if there is no drag or thrust.
    /// If they run out before it has an answer, the status is `undecided`.
    std::uint32_t max_trials = default_max_trials;
};
using AimRequest = BasicAimRequest<Vec3>;
using AimRequest2 = BasicAimRequest<Vec2>;

/// Finds the shot that hits. If none does, it gives the closest, with a status that says why.
/// Write `aim<Vec2>({...})` for 2D and `aim<Vec3f>({...})` for float.
template <class V = Vec3>
BasicShot<V> aim(const BasicAimRequest<V>& request);

/// Every shot that hits, earliest first, as far as they fit in `shots`. A target with constant acceleration has at most
/// four on a parabola. A turret's turn rate is not applied. An empty array is `bad_length`.
template <class V = Vec3>
Written<BasicShot<V>> aim_all(const BasicAimRequest<V>& request, std::type_identity_t<std::span<BasicShot<V>>> shots);

/// Many calls of `aim` under one flight. Columns says how arrays may be shared or left out.
/// Straight shots and parabolas run on SIMD lanes; other flights are solved one by one.
template <class T>
struct AimBatch {
    Columns<const T> shooter{};              ///< Where each shot starts.
    Columns<const T> shooter_velocity{};     ///< Lengths a second.
    Columns<const T> target{};               ///< Where each target is now.
    Columns<const T> target_velocity{};      ///< Lengths a second.
    Columns<const T> target_acceleration{};  ///< Lengths a second squared.
    std::span<const T> speed{};              ///< At the muzzle.
    BasicFlight<BasicVec3<T>> flight{};      ///< How they all fly.
    T inherit = 1;                           ///< The share of its shooter's velocity that each shot gains.
    Arc arc = Arc::low;                      ///< Which meeting to choose.
    double max_time = detail::infinity;      ///< The longest flight accepted, in seconds.
    std::span<Status> status{};              ///< Output. Its length is the number of shots.
    std::span<T> time{};                     ///< Output, as are the three below.
    Columns<T> point{};                      ///< Where each target is met.
    Columns<T> direction{};                  ///< Each barrel's unit direction.
    Columns<T> velocity{};                   ///< To launch each shot with.
    Simd simd = Simd::automatic;             ///< The instructions to run on.
};

/// Fills the outputs with the bits that `aim` gives. A bad shot has its own status; a bad batch writes nothing.
template <class T = double>
Status aim_batch(const AimBatch<T>& batch);

/// A question for `max_range`.
template <Vector V>
struct BasicRangeRequest {
    double speed = 0;         ///< At the muzzle, in lengths a second; 0 or more.
    BasicFlight<V> flight{};  ///< It needs gravity.
    V heading{1};             ///< Which way to shoot, which matters in a wind. Its vertical part is ignored.
    double height = 0;        ///< Of the landing plane above the muzzle.
};
using RangeRequest = BasicRangeRequest<Vec3>;
using RangeRequest2 = BasicRangeRequest<Vec2>;

/// The farthest shot.
template <Vector V>
struct BasicRange {
    double distance = 0;  ///< Along the heading.
    double time = 0;      ///< Seconds of flight.
    V direction{};        ///< To fire in. Its length is 1.
};
using Range = BasicRange<Vec3>;
using Range2 = BasicRange<Vec2>;

/// The farthest that a still shooter can land a shot. `unreachable` if none gets to the plane within `longest_horizon`.
template <class V = Vec3>
Result<BasicRange<V>> max_range(const BasicRangeRequest<V>& request);

/// The chance that one pellet of `shot`, an answer to `request`, passes within `radius` of the target.
///
/// For `fan` and `fixed` it is the share of the `pellets` that do. It is exact for a straight shot at a still target,
/// and otherwise first-order in the cone's angle. A shot that is not a hit has a chance of 0.
/// `pellets` is 1 to 65,536.
template <class V = Vec3>
Result<double> hit_chance(const BasicAimRequest<V>& request, const BasicShot<V>& shot, const Spread& spread,
                          double radius, std::uint32_t pellets = 1);

}  // namespace deadeye
