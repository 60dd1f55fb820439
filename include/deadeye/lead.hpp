#pragma once

#include <optional>
#include <span>

#include "deadeye/simd.hpp"
#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

/// Seconds until a straight shot meets a target that keeps its velocity.
///
/// The earlier of two meetings; 0 if the target is at the shooter; NaN if they never meet, or for a negative speed or
/// an input that is not finite. The verdict is exact, and the time is within 1e-9 of itself (float: 1e-4).
///
/// Code that is compiled with fast-math cannot test for NaN. There, use `intercept_point`, or `aim` for the time too.
template <class V = Vec3>
ScalarOf<V> intercept_time(const V& shooter, ScalarOf<V> speed, const V& target, const V& target_velocity);

/// Where that meeting happens; absent when `intercept_time` is NaN.
template <class V = Vec3>
std::optional<V> intercept_point(const V& shooter, ScalarOf<V> speed, const V& target, const V& target_velocity);

/// Many calls of `intercept_time`. Columns says how arrays may be shared or left out.
template <class T>
struct InterceptBatch {
    Columns<const T> shooter{};          ///< Where each shot starts.
    std::span<const T> speed{};          ///< Of each shot, in lengths a second.
    Columns<const T> target{};           ///< Where each target is now.
    Columns<const T> target_velocity{};  ///< Lengths a second.
    std::span<T> time{};                 ///< Output: seconds, or NaN for no meeting. Its length is the number of shots.
    Simd simd = Simd::automatic;         ///< The instructions to run on.
};

/// Fills `batch.time` with the bits that `intercept_time` gives. Under fast-math use `aim_batch`, which has statuses.
template <class T = double>
Status intercept_times(const InterceptBatch<T>& batch);

}  // namespace deadeye
