#include "track/tracker_core.hpp"

namespace deadeye::detail {
namespace {

// Removals that are remembered beyond one for each entity, for a small tracker whose entities come and go quickly.
constexpr std::uint32_t spare_departures = 64;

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

TrackerCore::TrackerCore(const TrackerOptions& options, bool is_flat)
    : options_(options),
      is_flat_(is_flat),
      values_(options.values),
      ids_(options.max_entities),
      departures_(std::min(options.max_entities + spare_departures, IdMap::max_capacity)),
      timelines_(options.max_entities, options.history, true, values_.size()),
      pace_(options.time_scale),
      clock_(options.estimate_clock, options.least_latency * options.time_scale),
      learner_(options) {}

void TrackerCore::allocate(Arena& arena) {
    values_.allocate(arena);
    ids_.allocate(arena);
    departures_.allocate(arena);
    timelines_.allocate(arena);
    entities_ = arena.take<Entity>(options_.max_entities);
    playouts_ = arena.take<Playout>(options_.groups);
    if (playouts_) std::fill_n(playouts_, options_.groups, Playout{});
    learner_.allocate(arena);
}

Status TrackerCore::receive(EntityId id, const Snapshot& snapshot, double local_arrival) {
    DEADEYE_TRY(check(snapshot));
    if (values_.size() > 0) DEADEYE_TRY(values_.check(snapshot.values));
    DEADEYE_TRY(require(snapshot.group < options_.groups, Status::bad_group));
    DEADEYE_TRY(require(abs(local_arrival) < 1e12, Status::bad_time));
    std::uint32_t slot = ids_.find(id);
    const bool has_room = slot != IdMap::none || !ids_.is_full() || retired_ > 0;
    DEADEYE_TRY(require(has_room || departures_.is_from_before_leaving(id, snapshot), Status::full));

    const std::uint32_t known = ids_.size();
    DEADEYE_TRY(take_time(snapshot.time, local_arrival));
    if (ids_.size() != known) slot = IdMap::none;

    // An entity that has come back is still safe from the snapshots of its last life.
    const bool is_earliest = slot == IdMap::none || snapshot.time < entities_[slot].first_time;
    if (is_earliest && departures_.is_from_before_leaving(id, snapshot)) return Status::ok;
    if (slot == IdMap::none) slot = admit(id, snapshot);
    if (is_earliest) entities_[slot].first_time = snapshot.time;

    Timeline timeline = timelines_[slot];
    if (timeline.size() == 0 || snapshot.time >= timeline.newest().time)
        take_newest(slot, snapshot, last_arrival_);
    else if (timeline.insert(snapshot) && options_.model == Model::learned)
        learner_.fill_in(slot, snapshot);
    return Status::ok;
}

Status TrackerCore::receive_time(double time, double local_arrival) {
    DEADEYE_TRY(require(abs(time) < 1e12 && abs(local_arrival) < 1e12, Status::bad_time));
    const double previous_time = clock_.newest_time();
    DEADEYE_TRY(take_time(time, local_arrival));
    if (time <= previous_time) return Status::ok;
    for (Playout& playout : std::span(playouts_, options_.groups))
        playout.observe_idle(last_arrival_ - previous_time, last_arrival_);
    return Status::ok;
}

/// If the sender's clock has been reset, every entity is forgotten.
Status TrackerCore::take_time(double time, double local_arrival) {
    const double arrival = pace_.paced(local_arrival);
    const SenderClock::Verdict verdict = clock_.observe(time, arrival);
    DEADEYE_TRY(require(verdict != SenderClock::Verdict::refused, Status::bad_time));
    if (verdict != SenderClock::Verdict::accepted) follow_clock(verdict);
    last_arrival_ = arrival;
    if (!has_advanced_) {
        local_now_ = local_arrival;
        now_ = arrival;
    }
    return Status::ok;
}

void TrackerCore::follow_clock(SenderClock::Verdict verdict) {
    const std::span playouts(playouts_, options_.groups);
    if (verdict == SenderClock::Verdict::fell_behind) {
        for (Playout& playout : playouts) playout.wait_for_sender();
        return;
    }
    ids_.clear();
    departures_.clear();
    for (Entity& entity : std::span(entities_, options_.max_entities)) entity.is_live = entity.is_retired = false;
    retired_ = 0;
    fill_with(playouts, Playout{});
    game_time_ = -infinity;
}

std::uint32_t TrackerCore::admit(EntityId id, const Snapshot& snapshot) {
    // One that is only being shown to its end makes way.
    for (std::uint32_t slot = 0; ids_.is_full(); ++slot) {
        if (entities_[slot].is_retired) release(slot, timelines_[slot].newest().time);
    }
    const std::uint32_t slot = ids_.add(id);
    timelines_[slot].clear();
    entities_[slot] = {.group = snapshot.group, .is_live = true, .id = id};
    return slot;
}

void TrackerCore::take_newest(std::uint32_t slot, const Snapshot& snapshot, double arrival) {
    Timeline timeline = timelines_[slot];
    Entity& entity = entities_[slot];
    const bool is_first = timeline.size() == 0;
    const bool continues = !is_first && !entity.is_retired && timeline.newest().epoch == snapshot.epoch;
    const bool blends = continues && options_.blend != Blend::snap && has_advanced_;
    const double previous_time = is_first ? 0 : timeline.newest().time;
    const View shown = blends ? present(slot) : View{};
    if (!timeline.insert(snapshot)) return;
    set_retired(entity, false);
    entity.group = snapshot.group;

    Playout& playout = playouts_[entity.group];
    if (!playout.has_started())
        playout.start(arrival - snapshot.time, now_);
    else if (continues)
        playout.observe(slot, entity.send_rate, snapshot.time - previous_time, arrival - previous_time, arrival);

    const double sender_arrival = arrival - clock_.offset();
    entity.transit = max(sender_arrival - snapshot.time, 0.0);
    estimate_motion(slot, snapshot);
    if (learns())
        learner_.observe(slot, timeline.newest(), snapshot.values, continues, sender_arrival,
                         present_extrapolation(slot).farthest());

    entity.correction = {sender_now()};
    if (!blends) return;
    const View predicted = unblended(slot, sender_now());
    entity.correction.offset = {shown.position - predicted.position, shown.velocity - predicted.velocity};
    if (snapshot.rotation) entity.correction.turn = turn_between(predicted.rotation, shown.rotation);
}

void TrackerCore::estimate_motion(std::uint32_t slot, const Snapshot& snapshot) {
    const Timeline timeline = timelines_[slot];
    Entity& entity = entities_[slot];
    entity.velocity = timeline.newest().body.velocity;
    entity.acceleration = snapshot.acceleration.value_or(Vec3{});
    const bool needs_acceleration = options_.model == Model::quadratic || options_.model == Model::turning;
    const std::uint32_t size = timeline.size();
    if (!needs_acceleration || snapshot.acceleration || size < 2 || !timeline.continues(size - 2)) return;

    // An estimated velocity is the last chord's, and so stands for the middle of that.
    const Hermite last = timeline.segment(size - 2);
    const double since = snapshot.velocity ? 0 : last.duration / 2;
    if (options_.model == Model::turning) {
        const Motion turn = steady_turn(last.start.velocity, last.end.velocity, last.duration - since, since);
        entity.velocity = turn.velocity;
        entity.acceleration = turn.acceleration;
    } else {
        entity.acceleration = (last.end.velocity - last.start.velocity) / (last.duration - since);
    }
    // What has just brought it to rest must not start it backwards.
    const bool has_stopped = norm(entity.velocity) <= 2 * instant_stop * norm(entity.acceleration);
    if (has_stopped) entity.acceleration = {};
}

Status TrackerCore::remove(EntityId id) {
    const std::uint32_t slot = ids_.find(id);
    DEADEYE_TRY(require(slot != IdMap::none, Status::unknown_id));
    release(slot, max(now_, last_arrival_) - clock_.offset());
    return Status::ok;
}

Status TrackerCore::retire(EntityId id, double time) {
    DEADEYE_TRY(require(abs(time) < 1e12, Status::bad_time));
    const std::uint32_t slot = ids_.find(id);
    DEADEYE_TRY(require(slot != IdMap::none, Status::unknown_id));
    Entity& entity = entities_[slot];
    if (entity.is_retired) return Status::ok;
    Timeline timeline = timelines_[slot];
    // After the sender's clock was set back, a time could come before its snapshots, and it must go all the same.
    const double end = max(time, timeline.newest().time);
    timeline.end(end, timeline.view(end, extrapolation(0)).position);
    entity.velocity = entity.acceleration = {};
    entity.correction = {};
    set_retired(entity, true);
    return Status::ok;
}

void TrackerCore::expect_back(EntityId id, const Snapshot& snapshot) {
    const std::uint32_t slot = ids_.find(id);
    if (slot != IdMap::none && entities_[slot].is_retired && snapshot.time <= timelines_[slot].newest().time) {
        // It is still being shown to its end, so it goes on as if it had never left.
        Timeline timeline = timelines_[slot];
        if (timeline.size() > 1 && !timeline[timeline.size() - 2].is_end) {
            timeline.drop_newest();
            set_retired(entities_[slot], false);
            estimate_motion(slot, snapshot);
        } else {
            release(slot, timeline.newest().time);
        }
    }
    if (departures_.is_from_before_leaving(id, snapshot)) departures_.forget(id);
}

void TrackerCore::set_retired(Entity& entity, bool is_retired) {
    retired_ = retired_ + (is_retired ? 1 : 0) - (entity.is_retired ? 1 : 0);
    entity.is_retired = is_retired;
}

void TrackerCore::release(std::uint32_t slot, double time) {
    Entity& entity = entities_[slot];
    const Knot& last = timelines_[slot].newest();
    departures_.add({.id = entity.id, .epoch = last.epoch, .newest_time = last.time, .time = time});
    ids_.remove(entity.id);
    learner_.forget(slot);
    set_retired(entity, false);
    entity.is_live = false;
}

Status TrackerCore::advance(double local_now) {
    DEADEYE_TRY(require(abs(local_now) < 1e12, Status::bad_time));
    DEADEYE_TRY(require(!has_advanced_ || local_now >= local_now_, Status::time_not_later));
    const double now = pace_.paced(local_now);
    const double elapsed = max(now - now_, 0.0);
    local_now_ = local_now;
    now_ = now;
    has_advanced_ = true;
    clock_.advance(now, elapsed);

    // A silence may be a pause of the sender's clock. The shown time cannot go back, so it stops once all is at rest.
    const double ceiling = options_.estimate_clock ? clock_.newest_time() + extrapolation(1e-3).duration() : infinity;
    for (Playout& playout : std::span(playouts_, options_.groups)) playout.advance(now, elapsed, ceiling);
    game_time_ = max(game_time_, min(sender_now(), ceiling + clock_.least_latency()));

    for (std::uint32_t slot = 0; retired_ > 0 && slot < options_.max_entities; ++slot) {
        if (!entities_[slot].is_retired) continue;
        const double end = timelines_[slot].newest().time;
        if (min(end, ceiling) <= shown_time(slot)) release(slot, end);
    }
    return Status::ok;
}

Body TrackerCore::learned_body(std::uint32_t slot, const Coasting& coasting) const {
    const Body& newest = timelines_[slot].newest().body;
    const bool is_retired = entities_[slot].is_retired;
    Body body = is_retired ? newest : learner_.present(slot, coasting.elapsed);
    // The learner expects a standing player to move off. In a silence, it has evidently not.
    const bool has_stayed = coasting.left < 1 && newest.velocity == Vec3{};
    if (!is_retired && !has_stayed) return body;
    const Vec3 start = learner_.start_of(slot).position;
    body.position = learner_.reach(start, is_retired ? body.position : start + (body.position - start) * coasting.left);
    return body;
}

View TrackerCore::unblended(std::uint32_t slot, double time) const {
    const Timeline timeline = timelines_[slot];
    const Knot& knot = timeline.newest();
    const Entity& entity = entities_[slot];
    const Extrapolation allowed = present_extrapolation(slot);
    const double age = time - knot.time;
    const Coasting coasting(entity.is_retired ? 0 : age, allowed);
    const Body body =
        learns() ? learned_body(slot, coasting)
                 : reckon(options_.model, {knot.body.position, entity.velocity, entity.acceleration}, coasting.elapsed);
    const Quat rotation =
        knot.has_rotation ? after(timeline.newest_spin(), options_.model == Model::hold ? 0 : coasting.elapsed).rotation
                          : Quat{};
    return {.time = time,
            .position = body.position,
            .velocity = body.velocity * coasting.pace,
            .rotation = rotation,
            .epoch = knot.epoch,
            .stale = age > allowed.limit,
            .absent = entity.is_retired};
}

View TrackerCore::present(std::uint32_t slot) const {
    View view = unblended(slot, sender_now());
    const auto& [time, offset, turn] = entities_[slot].correction;
    const Remainder left = remainder_of(options_.blend, options_.blend_time, max(view.time - time, 0.0));
    const Vec3 blended = view.position + (offset.position * left.offset + offset.velocity * left.velocity);
    view.position = learner_.reach(view.position, blended);
    view.velocity += offset.position * left.offset_rate + offset.velocity * left.velocity_rate;
    if (turn != Vec3{}) view.rotation = then(view.rotation, rotation_by(turn * left.offset));
    return view;
}

Course TrackerCore::predict(std::uint32_t slot, double at, std::optional<double> radius) const {
    const Knot& knot = timelines_[slot].newest();
    const Entity& entity = entities_[slot];
    Course course{.time = pace_.local(knot.time + clock_.offset()),
                  .time_scale = pace_.scale(),
                  .start = {knot.body.position, options_.model == Model::hold ? Vec3{} : entity.velocity}};
    if (options_.model == Model::turning) {
        course.turning_acceleration = entity.acceleration;
    } else if (options_.model == Model::learned && !entity.is_retired) {
        learner_.predict(slot, (at - course.time) * course.time_scale, radius, course);
    } else {
        if (learns()) course.start.position = unblended(slot, knot.time).position;
        for (std::size_t k = 0; k < horizon_count; ++k) {
            const Body end = reckon(options_.model, {{}, entity.velocity, entity.acceleration}, horizons[k]);
            course.mean_velocities[k] = end.position / horizons[k];
        }
    }
    return course;
}

ClockEstimate TrackerCore::clock(std::uint32_t group) const {
    const Playout& playout = playouts_[group];
    const double shown = playout.has_started() ? playout.shown_time() : sender_now();
    return {.offset = clock_.offset() + (local_now_ - now_),
            .drift = clock_.drift() * pace_.scale() + (1 - pace_.scale()),
            .delay = sender_now() - shown,
            .shown_time = shown,
            .sender_time = sender_now()};
}

Written<EntityId> TrackerCore::entities(std::span<EntityId> room) const {
    if (room.size() < size()) return written(room, size());
    std::size_t count = 0;
    for (std::uint32_t slot = 0; count < size(); ++slot) {
        if (entities_[slot].is_live) room[count++] = entities_[slot].id;
    }
    return written(room, count);
}

}  // namespace deadeye::detail
