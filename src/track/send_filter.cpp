#include "deadeye/send_filter.hpp"

#include "math/traps.hpp"
#include "track/timeline.hpp"

namespace deadeye {

using namespace detail;

template <Vector V>
Result<bool> BasicSendFilter<V>::offer(const BasicSnapshot<V>& snapshot) {
    DEADEYE_MASK_TRAPS(offer(snapshot));
    DEADEYE_TRY(require(position_threshold >= 0 && angle_threshold >= 0, Status::bad_tolerance));
    DEADEYE_TRY(
        require(heartbeat >= 0 && is_up_to(model, Model::turning) && model != Model::learned, Status::bad_option));
    const Snapshot& now = widen(snapshot);
    DEADEYE_TRY(check(now));
    if (last_sent && last_sent->epoch == now.epoch) {
        const Snapshot& sent = widen(*last_sent);
        const double age = now.time - sent.time;
        DEADEYE_TRY(require(age > 0, Status::time_not_later));
        const Vec3 position =
            reckon(model, {sent.position, sent.velocity.value_or(Vec3{}), sent.acceleration.value_or(Vec3{})}, age)
                .position;
        const Quat rotation = after(Spin{sent.rotation.value_or(Quat{}), sent.angular_velocity.value_or(Vec3{})},
                                    model == Model::hold ? 0 : age)
                                  .rotation;
        const bool has_turned =
            now.rotation && (!sent.rotation || norm(turn_between(rotation, *now.rotation)) > angle_threshold + 1e-12);
        const bool has_stopped = now.velocity == Vec3{} && (sent.velocity != Vec3{} || sent.position != now.position);
        // Tick times are rounded, and a heartbeat that is a whole number of ticks must not slip to the next one.
        if (age < heartbeat - 1e-9 && norm(position - now.position) <= position_threshold && !has_turned &&
            !has_stopped)
            return {Status::ok, false};
    }
    last_sent = snapshot;
    last_sent->values = {};
    return {Status::ok, true};
}

template struct BasicSendFilter<Vec2>;
template struct BasicSendFilter<Vec3>;

}  // namespace deadeye
