// The present view and predictions.
//
// The present view is the newest snapshot, carried forward by the model. Each new snapshot would make that jump, so the
// jump is kept as an offset and blended away (error smoothing). The prediction itself is never smoothed, so that the
// view does not lag behind it once the offset has gone.

#include "track/tracker_core.hpp"

namespace deadeye::detail {
namespace {

/// What a correction's offsets of position and of velocity each add to the position, and how fast that changes.
struct CorrectionWeights {
    double position = 0;
    double position_rate = 0;  ///< Per second.
    double velocity = 0;       ///< Seconds.
    double velocity_rate = 0;
};

/// The weights `since` seconds after the correction.
CorrectionWeights correction_weights(Blend blend, double blend_time, double since) {
    // A fade leaves e^-3, or 5%, after the blend time. After seven of them it leaves under a billionth, and is over.
    constexpr double fade_rate = 3;
    constexpr double fade_length = 7;
    const double done = since / blend_time;
    const double left = 1 - done;
    const bool is_blending = done < (blend == Blend::fade ? fade_length : 1);
    if (blend == Blend::snap || !is_blending) return {};
    if (blend == Blend::fade) {
        const double weight = exp(-fade_rate * done);
        return {.position = weight, .position_rate = -fade_rate * weight / blend_time};
    }
    // The other two carry the old velocity on alike. They differ in how they let go of the old position.
    const double velocity = since * left * left;
    const double velocity_rate = left * (1 - 3 * done);
    if (blend == Blend::projective)
        return {
            .position = left, .position_rate = -1 / blend_time, .velocity = velocity, .velocity_rate = velocity_rate};
    return {.position = left * left * (1 + 2 * done),
            .position_rate = -6 * done * left / blend_time,
            .velocity = velocity,
            .velocity_rate = velocity_rate};
}

}  // namespace

Body TrackerCore::learned_body(std::uint32_t slot, const ExtrapolationClock& clock) const {
    assert(learns());
    const Body& newest = timelines_[slot].newest().body;
    const bool is_retired = entities_[slot].is_retired;
    Body body = is_retired ? newest : learner_.present(slot, clock.elapsed);
    // The learner expects a standing player to move off. In a silence it has evidently not, so it is eased back.
    const bool has_stayed = clock.remaining < 1 && newest.velocity == Vec3{};
    if (!is_retired && !has_stayed) return body;
    const Vec3 start = learner_.start_of(slot).position;
    const Vec3 wanted = is_retired ? body.position : start + (body.position - start) * clock.remaining;
    body.position = learner_.clip_move(start, wanted);
    return body;
}

/// The model's own view, without the correction.
View TrackerCore::unblended(std::uint32_t slot, double time) const {
    const Timeline timeline = timelines_[slot];
    const TimelineKeyframe& newest = timeline.newest();
    const Entity& entity = entities_[slot];
    const Extrapolation allowed = present_extrapolation(slot);
    const double age = time - newest.time;
    const ExtrapolationClock clock(entity.is_retired ? 0 : age, allowed);
    const Body body =
        learns()
            ? learned_body(slot, clock)
            : dead_reckon(options_.model, {newest.body.position, entity.velocity, entity.acceleration}, clock.elapsed);
    const double spin_time = options_.model == Model::hold ? 0 : clock.elapsed;
    const Quat rotation = newest.has_rotation ? after(timeline.newest_spin(), spin_time).rotation : Quat{};
    return {.time = time,
            .position = body.position,
            .velocity = body.velocity * clock.pace,
            .rotation = rotation,
            .epoch = newest.epoch,
            .stale = age > allowed.limit,
            .absent = entity.is_retired};
}

View TrackerCore::present(std::uint32_t slot) const {
    assert(entities_[slot].is_live);
    View view = unblended(slot, sender_now());
    const auto& [time, offset, turn] = entities_[slot].correction;
    const CorrectionWeights weights =
        correction_weights(options_.blend, options_.blend_time, max(view.time - time, 0.0));
    const Vec3 blended = view.position + (offset.position * weights.position + offset.velocity * weights.velocity);
    view.position = learner_.clip_move(view.position, blended);
    view.velocity += offset.position * weights.position_rate + offset.velocity * weights.velocity_rate;
    if (turn != Vec3{}) view.rotation = then(view.rotation, rotation_by(turn * weights.position));
    return view;
}

PredictedPath TrackerCore::predict(std::uint32_t slot, double local_time, std::optional<double> radius) const {
    const TimelineKeyframe& newest = timelines_[slot].newest();
    const Entity& entity = entities_[slot];
    assert(entity.is_live);
    PredictedPath path{.time = scaled_clock_.to_local(newest.time + sender_clock_.offset()),
                       .time_scale = scaled_clock_.scale(),
                       .start = {newest.body.position, options_.model == Model::hold ? Vec3{} : entity.velocity}};
    if (options_.model == Model::turning) {
        path.turning_acceleration = entity.acceleration;
    } else if (learns() && !entity.is_retired) {
        learner_.predict(slot, (local_time - path.time) * path.time_scale, radius, path);
    } else {
        // A retired entity of the learner's stays where the present view has it, which is out of any wall.
        if (learns()) path.start.position = unblended(slot, newest.time).position;
        for (std::size_t k = 0; k < horizon_count; ++k) {
            const Body end = dead_reckon(options_.model, {{}, entity.velocity, entity.acceleration}, horizon_times[k]);
            path.mean_velocities[k] = end.position / horizon_times[k];
        }
    }
    return path;
}

}  // namespace deadeye::detail
