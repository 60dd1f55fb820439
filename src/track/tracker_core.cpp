#include "track/tracker_core.hpp"

namespace deadeye::detail {
namespace {

// Removals that are remembered beyond one for each entity, for a small tracker whose entities come and go quickly.
constexpr std::uint32_t spare_tombstones = 64;

}  // namespace

TrackerCore::TrackerCore(const TrackerOptions& options, bool is_flat)
    : options_(options),
      is_flat_(is_flat),
      values_(options.values),
      ids_(options.max_entities),
      tombstones_(std::min(options.max_entities + spare_tombstones, IdMap::max_capacity)),
      timelines_({.count = options.max_entities,
                  .length = options.history,
                  .value_count = values_.size(),
                  .has_rotations = true}),
      scaled_clock_(options.time_scale),
      sender_clock_(options.estimate_clock, options.least_latency * options.time_scale),
      learner_(options) {}

void TrackerCore::allocate(Arena& arena) {
    values_.allocate(arena);
    ids_.allocate(arena);
    tombstones_.allocate(arena);
    timelines_.allocate(arena);
    entities_ = arena.take<Entity>(options_.max_entities);
    playout_clocks_ = arena.take<PlayoutClock>(options_.groups);
    if (playout_clocks_) std::fill_n(playout_clocks_, options_.groups, PlayoutClock{});
    learner_.allocate(arena);
}

Status TrackerCore::receive(EntityId id, const Snapshot& snapshot, double local_arrival) {
    DEADEYE_TRY(check(snapshot));
    if (values_.size() > 0) DEADEYE_TRY(values_.check(snapshot.values));
    DEADEYE_TRY(require(snapshot.group < options_.groups, Status::bad_group));
    DEADEYE_TRY(require(is_clock_time(local_arrival), Status::bad_time));
    std::uint32_t slot = ids_.find(id);
    const bool has_room = slot != IdMap::none || !ids_.is_full() || retired_count_ > 0;
    DEADEYE_TRY(require(has_room || tombstones_.predates_removal(id, snapshot), Status::full));

    const std::uint32_t size_before = ids_.size();
    DEADEYE_TRY(observe_time(snapshot.time, local_arrival));
    const bool has_forgotten_all = ids_.size() != size_before;
    if (has_forgotten_all) slot = IdMap::none;

    // An entity that has come back is still safe from the snapshots of its last life.
    const bool is_earliest = slot == IdMap::none || snapshot.time < entities_[slot].first_time;
    if (is_earliest && tombstones_.predates_removal(id, snapshot)) return Status::ok;
    if (slot == IdMap::none) slot = add_entity(id, snapshot);
    if (is_earliest) entities_[slot].first_time = snapshot.time;

    Timeline timeline = timelines_[slot];
    if (timeline.size() == 0 || snapshot.time >= timeline.newest().time) {
        receive_newest(slot, snapshot, scaled_last_arrival_);
    } else {
        const bool is_kept = timeline.insert(snapshot);
        if (is_kept && learns()) learner_.observe_late(slot, snapshot);
    }
    return Status::ok;
}

Status TrackerCore::receive_time(double time, double local_arrival) {
    DEADEYE_TRY(require(is_clock_time(time) && is_clock_time(local_arrival), Status::bad_time));
    const double previous_time = sender_clock_.newest_time();
    DEADEYE_TRY(observe_time(time, local_arrival));
    if (time <= previous_time) return Status::ok;
    for (PlayoutClock& playout : std::span(playout_clocks_, options_.groups))
        playout.observe_idle(scaled_last_arrival_ - previous_time, scaled_last_arrival_);
    return Status::ok;
}

/// Shows a timestamp to the sender's clock. If that has been set to another time, every entity is forgotten.
Status TrackerCore::observe_time(double time, double local_arrival) {
    const double scaled_arrival = scaled_clock_.to_scaled(local_arrival);
    const SenderClock::Finding finding = sender_clock_.observe(time, scaled_arrival);
    DEADEYE_TRY(require(finding != SenderClock::Finding::refused, Status::bad_time));
    if (finding == SenderClock::Finding::restarted) {
        forget_all();
    } else if (finding == SenderClock::Finding::fell_behind) {
        for (PlayoutClock& playout : std::span(playout_clocks_, options_.groups)) playout.wait_for_sender();
    }
    scaled_last_arrival_ = scaled_arrival;
    if (!has_advanced_) {
        local_now_ = local_arrival;
        scaled_now_ = scaled_arrival;
    }
    return Status::ok;
}

void TrackerCore::forget_all() {
    ids_.clear();
    tombstones_.clear();
    for (Entity& entity : std::span(entities_, options_.max_entities)) {
        entity.is_live = false;
        entity.is_retired = false;
    }
    retired_count_ = 0;
    fill_with(std::span(playout_clocks_, options_.groups), PlayoutClock{});
    game_time_ = -infinity;
}

/// When the tracker is full, an entity that is only being shown to its end makes way.
std::uint32_t TrackerCore::add_entity(EntityId id, const Snapshot& snapshot) {
    assert(!ids_.is_full() || retired_count_ > 0);
    for (std::uint32_t slot = 0; ids_.is_full(); ++slot) {
        if (entities_[slot].is_retired) remove_entity(slot, timelines_[slot].newest().time);
    }
    const std::uint32_t slot = ids_.add(id);
    timelines_[slot].clear();
    entities_[slot] = {.group = snapshot.group, .is_live = true, .id = id};
    return slot;
}

/// Takes a snapshot that is no older than any of its entity's. Only such a one changes the prediction and the delay.
void TrackerCore::receive_newest(std::uint32_t slot, const Snapshot& snapshot, double scaled_arrival) {
    Timeline timeline = timelines_[slot];
    Entity& entity = entities_[slot];
    const bool is_first = timeline.size() == 0;
    const bool continues = !is_first && !entity.is_retired && timeline.newest().epoch == snapshot.epoch;
    const bool blends = continues && options_.blend != Blend::snap && has_advanced_;
    const double previous_time = is_first ? 0 : timeline.newest().time;
    const View shown = blends ? present(slot) : View{};
    const bool is_new = timeline.insert(snapshot);
    if (!is_new) return;
    set_retired(entity, false);
    entity.group = snapshot.group;

    PlayoutClock& playout = playout_clocks_[entity.group];
    if (!playout.has_started()) {
        playout.start(scaled_arrival - snapshot.time, scaled_now_);
    } else if (continues) {
        const double needed_delay = scaled_arrival - previous_time;
        playout.observe(slot, entity.send_rate, snapshot.time - previous_time, needed_delay, scaled_arrival);
    }

    const double arrival = scaled_arrival - sender_clock_.offset();
    entity.transit = max(arrival - snapshot.time, 0.0);
    estimate_motion(slot, snapshot);
    if (learns()) {
        const double max_elapsed = present_extrapolation(slot).max_elapsed();
        learner_.observe(slot, timeline.newest(), snapshot.values, continues, arrival, max_elapsed);
    }

    entity.correction = {.time = sender_now()};
    if (!blends) return;
    const View predicted = unblended(slot, sender_now());
    entity.correction.offset = {shown.position - predicted.position, shown.velocity - predicted.velocity};
    if (snapshot.rotation) entity.correction.turn = turn_between(predicted.rotation, shown.rotation);
}

/// Sets the rates that the entity is carried forward by. If the model needs an acceleration and the snapshot has none,
/// it is taken from the last two velocities.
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
    const double velocity_age = snapshot.velocity ? 0 : last.duration / 2;
    const double interval = last.duration - velocity_age;
    if (options_.model == Model::turning) {
        const Motion turn = steady_turn(last.start.velocity, last.end.velocity, interval, velocity_age);
        entity.velocity = turn.velocity;
        entity.acceleration = turn.acceleration;
    } else {
        entity.acceleration = (last.end.velocity - last.start.velocity) / interval;
    }
    // What has just brought it to rest must not start it backwards. The bound is twice that at which dead reckoning
    // takes a body to be starting, so that rounding cannot fall between the two.
    const bool has_stopped = norm(entity.velocity) <= 2 * instant_stop_time * norm(entity.acceleration);
    if (has_stopped) entity.acceleration = {};
}

Status TrackerCore::remove(EntityId id) {
    const std::uint32_t slot = ids_.find(id);
    DEADEYE_TRY(require(slot != IdMap::none, Status::unknown_id));
    remove_entity(slot, max(scaled_now_, scaled_last_arrival_) - sender_clock_.offset());
    return Status::ok;
}

Status TrackerCore::retire(EntityId id, double time) {
    DEADEYE_TRY(require(is_clock_time(time), Status::bad_time));
    const std::uint32_t slot = ids_.find(id);
    DEADEYE_TRY(require(slot != IdMap::none, Status::unknown_id));
    Entity& entity = entities_[slot];
    if (entity.is_retired) return Status::ok;
    Timeline timeline = timelines_[slot];
    // After the sender's clock was set back, a time could come before its snapshots, and it must go all the same.
    const double end = max(time, timeline.newest().time);
    timeline.end(end, timeline.view(end, extrapolation(0)).position);
    entity.velocity = {};
    entity.acceleration = {};
    entity.correction = {};
    set_retired(entity, true);
    return Status::ok;
}

void TrackerCore::expect_return(EntityId id, const Snapshot& snapshot) {
    const std::uint32_t slot = ids_.find(id);
    if (slot != IdMap::none && entities_[slot].is_retired && snapshot.time <= timelines_[slot].newest().time) {
        // It is still being shown to its end. Without that end, it goes on as if it had never left.
        Timeline timeline = timelines_[slot];
        assert(timeline.newest().is_end);
        if (timeline.size() > 1 && !timeline[timeline.size() - 2].is_end) {
            timeline.drop_newest();
            set_retired(entities_[slot], false);
            estimate_motion(slot, snapshot);
        } else {
            remove_entity(slot, timeline.newest().time);
        }
    }
    if (tombstones_.predates_removal(id, snapshot)) tombstones_.forget(id);
}

void TrackerCore::set_retired(Entity& entity, bool is_retired) {
    assert(entity.is_live && (retired_count_ > 0 || !entity.is_retired));
    retired_count_ -= entity.is_retired ? 1 : 0;
    retired_count_ += is_retired ? 1 : 0;
    entity.is_retired = is_retired;
}

/// Frees the slot, and leaves a tombstone for a removal at `time`.
void TrackerCore::remove_entity(std::uint32_t slot, double time) {
    Entity& entity = entities_[slot];
    assert(ids_.find(entity.id) == slot);
    const TimelineKeyframe& last = timelines_[slot].newest();
    tombstones_.add({.id = entity.id, .epoch = last.epoch, .last_snapshot_time = last.time, .removal_time = time});
    ids_.remove(entity.id);
    learner_.forget(slot);
    set_retired(entity, false);
    entity.is_live = false;
}

Status TrackerCore::advance(double local_now) {
    DEADEYE_TRY(require(is_clock_time(local_now), Status::bad_time));
    DEADEYE_TRY(require(!has_advanced_ || local_now >= local_now_, Status::time_not_later));
    const double scaled_now = scaled_clock_.to_scaled(local_now);
    const double elapsed = max(scaled_now - scaled_now_, 0.0);
    local_now_ = local_now;
    scaled_now_ = scaled_now;
    has_advanced_ = true;
    sender_clock_.advance(scaled_now, elapsed);

    // A silence may be a pause of the sender's clock. The shown time cannot go back, so it stops once all is at rest,
    // with a margin in seconds so that rounding leaves nothing moving.
    constexpr double rest_margin = 1e-3;
    const double max_time =
        options_.estimate_clock ? sender_clock_.newest_time() + extrapolation(rest_margin).rest_age() : infinity;
    for (PlayoutClock& playout : std::span(playout_clocks_, options_.groups))
        playout.advance(scaled_now, elapsed, max_time);
    game_time_ = max(game_time_, min(sender_now(), max_time + sender_clock_.least_latency()));

    // A retired entity goes once the delayed view has reached its end, or has stopped short of it.
    for (std::uint32_t slot = 0; retired_count_ > 0 && slot < options_.max_entities; ++slot) {
        if (!entities_[slot].is_retired) continue;
        const double end = timelines_[slot].newest().time;
        if (min(end, max_time) <= shown_time(slot)) remove_entity(slot, end);
    }
    return Status::ok;
}

ClockEstimate TrackerCore::clock(std::uint32_t group) const {
    assert(group < options_.groups);
    const PlayoutClock& playout = playout_clocks_[group];
    const double shown = playout.has_started() ? playout.shown_time() : sender_now();
    // The caller's offset and drift are from the local clock, so they include what the time scale adds.
    return {.offset = sender_clock_.offset() + (local_now_ - scaled_now_),
            .drift = sender_clock_.drift() * scaled_clock_.scale() + (1 - scaled_clock_.scale()),
            .delay = sender_now() - shown,
            .shown_time = shown,
            .sender_time = sender_now()};
}

Written<EntityId> TrackerCore::entities(std::span<EntityId> output) const {
    if (output.size() < size()) return written(output, size());
    std::size_t count = 0;
    for (std::uint32_t slot = 0; count < size(); ++slot) {
        assert(slot < options_.max_entities);
        if (!entities_[slot].is_live) continue;
        output[count] = entities_[slot].id;
        ++count;
    }
    return written(output, count);
}

}  // namespace deadeye::detail
