// Dead reckoning at the sender, as in Distributed Interactive Simulation: it extrapolates its last snapshot just as the
// receiver does, and sends another only when that has strayed too far from the truth, or when a heartbeat is due.

#include "deadeye/send_filter.hpp"

#include "math/traps.hpp"
#include "track/dead_reckoning.hpp"
#include "track/snapshots.hpp"

namespace deadeye {

using namespace detail;

template <Vector V>
Result<bool> BasicSendFilter<V>::offer(const BasicSnapshot<V>& snapshot) {
    DEADEYE_MASK_TRAPS(offer(snapshot));
    // Radians. With a threshold of 0, rounding alone must not count as a turn.
    constexpr double angle_rounding = 1e-12;
    // Seconds. Tick times are rounded, and a heartbeat that is a whole number of ticks must not slip to the next one.
    constexpr double time_rounding = 1e-9;
    DEADEYE_TRY(require(position_threshold >= 0 && angle_threshold >= 0, Status::bad_tolerance));
    DEADEYE_TRY(
        require(heartbeat >= 0 && is_up_to(model, Model::turning) && model != Model::learned, Status::bad_option));
    const Snapshot& now = widen(snapshot);
    DEADEYE_TRY(check(now));
    if (last_sent && last_sent->epoch == now.epoch) {
        const Snapshot& sent = widen(*last_sent);
        const double age = now.time - sent.time;
        DEADEYE_TRY(require(age > 0, Status::time_not_later));

        // This is what the receiver shows now.
        const Motion motion{sent.position, sent.velocity.value_or(Vec3{}), sent.acceleration.value_or(Vec3{})};
        const Vec3 position = dead_reckon(model, motion, age).position;
        const Spin spin{sent.rotation.value_or(Quat{}), sent.angular_velocity.value_or(Vec3{})};
        const Quat rotation = after(spin, model == Model::hold ? 0 : age).rotation;

        const bool has_turned = now.rotation && (!sent.rotation || norm(turn_between(rotation, *now.rotation)) >
                                                                       angle_threshold + angle_rounding);
        const bool has_stopped = now.velocity == Vec3{} && (sent.velocity != Vec3{} || sent.position != now.position);
        const bool is_recent = age < heartbeat - time_rounding;
        const bool is_close = norm(position - now.position) <= position_threshold;
        if (is_recent && is_close && !has_turned && !has_stopped) return {Status::ok, false};
    }
    last_sent = snapshot;
    // The values are the caller's memory, which may not last.
    last_sent->values = {};
    return {Status::ok, true};
}

template struct BasicSendFilter<Vec2>;
template struct BasicSendFilter<Vec3>;

}  // namespace deadeye
