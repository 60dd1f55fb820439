#include "track/tracker_core.hpp"

namespace deadeye::detail {
namespace {

/// What is left of a correction `since` seconds on: its offset's weight and its velocity's, with their rates.
struct Remainder {
    double offset = 0, offset_rate = 0, velocity = 0, velocity_rate = 0;
};

Remainder remainder_of(Blend blend, double blend_time, double since) {
    const double s = since / blend_time, r = 1 - s;
    if (blend == Blend::snap || !(s < (blend == Blend::fade ? 7 : 1))) return {};
    if (blend == Blend::fade) {
        const double left = exp(-3 * s);
        return {left, -3 * left / blend_time};
    }
    // Both carry the old velocity on as since (1 - s)^2. They differ in how they let go of the old position.
    if (blend == Blend::projective) return {r, -1 / blend_time, since * r * r, r * (1 - 3 * s)};
    return {r * r * (1 + 2 * s), -6 * s * r / blend_time, since * r * r, r * (1 - 3 * s)};
}

}  // namespace

TrackerCore::TrackerCore(const TrackerOptions& options)
    : options_(options),
      roster_(options.max_entities),
      timelines_(options.max_entities, options.history, true),
      clock_(options.estimate_clock, options.least_latency),
      learner_(options.model == Model::learned ? options.max_entities : 0, options.up) {}

void TrackerCore::lay_out(Arena& arena) {
    roster_.lay_out(arena);
    timelines_.lay_out(arena);
    entities_ = arena.take<Entity>(options_.max_entities);
    learner_.lay_out(arena);
}

Status TrackerCore::receive(EntityId id, const Snapshot& snapshot, double arrival) {
    DEADEYE_TRY(check(snapshot));
    DEADEYE_TRY(require(abs(arrival) < 1e12, Status::bad_time));
    std::uint32_t slot = roster_.find(id);
    DEADEYE_TRY(require(slot != Roster::none || !roster_.is_full(), Status::full));
    const SenderClock::Verdict verdict = clock_.observe(snapshot.time, arrival);
    DEADEYE_TRY(require(verdict != SenderClock::Verdict::refused, Status::bad_time));
    if (verdict == SenderClock::Verdict::restarted) {
        roster_.clear();
        playout_ = {};
        slot = Roster::none;
    }
    if (!has_advanced_) now_ = arrival;

    if (slot == Roster::none) timelines_[slot = roster_.add(id)].clear();
    Timeline timeline = timelines_[slot];
    if (timeline.size() == 0 || snapshot.time >= timeline.newest().time)
        take_newest(slot, snapshot, arrival - clock_.offset());
    else if (timeline.insert(snapshot) && options_.model == Model::learned)
        learner_.fill_in(slot, snapshot);
    return Status::ok;
}

void TrackerCore::take_newest(std::uint32_t slot, const Snapshot& snapshot, double arrival) {
    Timeline timeline = timelines_[slot];
    const bool is_first = timeline.size() == 0, continues = !is_first && timeline.newest().epoch == snapshot.epoch;
    const bool blends = continues && options_.blend != Blend::snap && has_advanced_;
    const double previous_time = is_first ? 0 : timeline.newest().time;
    const View shown = blends ? present(slot) : View{};
    if (!timeline.insert(snapshot)) return;

    // Until two snapshots have shown the send interval, guess at a usual one.
    if (!playout_.has_started())
        playout_.observe(arrival - snapshot.time + 0.1, sender_now());
    else if (continues)
        playout_.observe(arrival - previous_time, arrival);

    Entity& entity = entities_[slot];
    entity.transit = larger(arrival - snapshot.time, 0.0);
    entity.acceleration = snapshot.acceleration.value_or(Vec3{});
    if (!snapshot.acceleration && options_.model == Model::quadratic && timeline.size() > 1 &&
        timeline.continues(timeline.size() - 2)) {
        const Hermite last = timeline.segment(timeline.size() - 2);
        entity.acceleration =
            (last.end.velocity - last.start.velocity) / (snapshot.velocity ? last.duration : last.duration / 2);
    }
    if (options_.model == Model::learned) learner_.observe(slot, timeline.newest(), continues, arrival);

    entity.correction = {sender_now()};
    if (!blends) return;
    const View predicted = unblended(slot, sender_now());
    entity.correction.offset = {shown.position - predicted.position, shown.velocity - predicted.velocity};
    if (snapshot.rotation) entity.correction.turn = turn_between(predicted.rotation, shown.rotation);
}

Status TrackerCore::advance(double now) {
    DEADEYE_TRY(require(abs(now) < 1e12, Status::bad_time));
    DEADEYE_TRY(require(!has_advanced_ || now >= now_, Status::time_not_later));
    const double elapsed = larger(now - now_, 0.0);
    now_ = now;
    has_advanced_ = true;
    clock_.advance(now, elapsed);
    playout_.advance(sender_now(), elapsed);
    return Status::ok;
}

View TrackerCore::unblended(std::uint32_t slot, double time) const {
    const Timeline timeline = timelines_[slot];
    const Knot& knot = timeline.newest();
    const Entity& entity = entities_[slot];
    // After a stall the transit is seconds long, and that is no licence to extrapolate for as long.
    const double age = time - knot.time, limit = smaller(entity.transit, 1.0) + options_.max_extrapolation;
    const Coasting coasting(age, limit);
    Body body =
        options_.model == Model::learned
            ? learner_.present(slot, knot.body, coasting.elapsed)
            : reckon(options_.model, {knot.body.position, knot.body.velocity, entity.acceleration}, coasting.elapsed);
    // The learner expects a standing player to move off. In a silence, it has evidently not.
    if (coasting.pace < 1 && knot.body.velocity == Vec3{})
        body.position = knot.body.position + (body.position - knot.body.position) * coasting.pace;
    const Quat rotation =
        knot.has_rotation ? after(timeline.newest_spin(), options_.model == Model::hold ? 0 : coasting.elapsed).rotation
                          : Quat{};
    return {time, body.position, body.velocity * coasting.pace, rotation, knot.epoch, age > limit};
}

View TrackerCore::present(std::uint32_t slot) const {
    View view = unblended(slot, sender_now());
    const auto& [time, offset, turn] = entities_[slot].correction;
    const Remainder left = remainder_of(options_.blend, options_.blend_time, larger(view.time - time, 0.0));
    view.position += offset.position * left.offset + offset.velocity * left.velocity;
    view.velocity += offset.position * left.offset_rate + offset.velocity * left.velocity_rate;
    if (turn != Vec3{}) view.rotation = then(view.rotation, rotation_by(turn * left.offset));
    return view;
}

Course TrackerCore::predict(std::uint32_t slot, double at, std::optional<double> radius) const {
    const Knot& knot = timelines_[slot].newest();
    Course course{knot.time + clock_.offset(), knot.body};
    if (options_.model == Model::learned) {
        learner_.predict(slot, at - course.time, radius, course);
        return course;
    }
    if (options_.model == Model::hold) course.start.velocity = {};
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const double horizon = horizons[k];
        course.mean_velocities[k] =
            reckon(options_.model, {{}, knot.body.velocity, entities_[slot].acceleration}, horizon).position / horizon;
    }
    return course;
}

ClockEstimate TrackerCore::clock() const {
    const double shown = playout_.has_started() ? playout_.shown_time() : sender_now();
    return {clock_.offset(), clock_.drift(), sender_now() - shown, shown};
}

}  // namespace deadeye::detail
