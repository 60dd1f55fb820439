#include "track/learn/learner.hpp"

namespace deadeye::detail {

/// Room for what `entities` can start while one sample waits, at no more than `per_second` in all.
std::uint32_t Learner::ring_capacity(std::uint32_t entities, double per_second) {
    // Seconds. A sample waits for the last horizon, and then for a snapshot to arrive.
    constexpr double max_wait = 1.6;
    // A few entities may be sent seldom, and then their samples wait for longer.
    constexpr double spare = 32;
    if (entities == 0) return 0;
    return static_cast<std::uint32_t>(min(entities / trail_spacing, per_second) * max_wait + spare);
}

Learner::Learner(const TrackerOptions& options)
    : max_entities_(options.model == Model::learned ? options.max_entities : 0),
      sample_capacity_(ring_capacity(max_entities_, options.lessons_per_second)),
      evaluation_capacity_(ring_capacity(max_entities_, evaluations_per_second)),
      analyses_per_second_(options.lessons_per_second),
      view_values_(options.view),
      trails_({.count = max_entities_, .length = trail_length}),
      up_(unit_or(options.up, {0, 0, 1})),
      is_up_given_(options.up != Vec3{}),
      guesses_up_(!is_up_given_) {}

void Learner::allocate(Arena& arena) {
    trails_.allocate(arena);
    entities_ = arena.take<Entity>(max_entities_);
    last_seen_ = arena.take<LastSeen>(max_entities_);
    pending_samples_ = arena.take<PendingSample>(sample_capacity_);
    pending_observations_ = arena.take<PendingObservation>(sample_capacity_);
    pending_evaluations_ = arena.take<PendingEvaluation>(evaluation_capacity_);
    predictor_ = max_entities_ > 0 ? arena.take_on_cache_line<Predictor>(1) : nullptr;
}

WorldFrame Learner::world_frame() const {
    // Between these, a float holds the square of a speed.
    constexpr double min_speed = 1e-15;
    constexpr double max_speed = 1e15;
    return {.up = up_, .origin = origin_, .typical_speed = std::clamp(sqrt(mean_square_speed_), min_speed, max_speed)};
}

void Learner::extend_trail(std::uint32_t slot, const TimelineKeyframe& keyframe, bool continues) {
    Timeline trail = trails_[slot];
    if (!continues) {
        trail.clear();
        entities_[slot] = {.last_analysis_time = -infinity, .last_sample_time = -infinity};
    }
    // The newest keyframe is always the newest snapshot, but it stays only if it is far enough from the one before.
    if (trail.size() > 1 && trail.newest().time - trail[trail.size() - 2].time < trail_spacing) trail.drop_newest();
    trail.insert({.time = keyframe.time, .position = keyframe.body.position, .velocity = keyframe.body.velocity});
}

void Learner::update_typical_speed(const Body& body) {
    // The typical speed is a mean over this many snapshots, so it hardly changes while a sample waits.
    constexpr double max_speed_samples = 4096;
    double speed_squared = dot(body.velocity, body.velocity);
    if (speed_squared > 0 && first_speeds_ < unchecked_speed_count) {
        ++first_speeds_;
        const bool was_wild = mean_square_speed_ > square(max_speed_ratio) * speed_squared;
        if (was_wild) speed_samples_ = 0;
    }
    if (mean_square_speed_ == 0)
        origin_ = body.position;
    else
        speed_squared = min(speed_squared, square(max_speed_ratio) * mean_square_speed_);
    speed_samples_ = min(speed_samples_ + 1, max_speed_samples);
    mean_square_speed_ += (speed_squared - mean_square_speed_) / speed_samples_;
}

/// Whether the entity's newest snapshot may be analysed. When the budget is short, each entity has its turn, and not
/// just those that come first in a packet.
bool Learner::try_take_budget(std::uint32_t slot, double now) {
    const double time = trails_[slot].newest().time;
    double& last_time = entities_[slot].last_analysis_time;
    const bool is_overdue = (time - last_time) * analyses_per_second_ >= slots_used_;
    const bool is_allowed = analysis_budget_.try_take(now, analyses_per_second_, is_overdue);
    if (is_allowed) last_time = time;
    return is_allowed;
}

/// `interval` is the time since the entity's last snapshot, or 0 for its first.
void Learner::update_gaze(Gaze& gaze, std::span<const double> values, double interval) const {
    // The smoothed rate of turn follows over about as long as a player takes to react.
    constexpr double smoothing_time = 0.15;
    // Two snapshots that are closer would give a wild rate.
    constexpr double min_interval = 1e-3;
    assert(!view_values_.pitch || *view_values_.pitch < values.size());
    assert(!view_values_.yaw || *view_values_.yaw < values.size());
    if (view_values_.pitch) gaze.pitch = static_cast<float>(sincos(values[*view_values_.pitch]).sin);
    if (!view_values_.yaw) return;
    const Vec3 fallback = perpendicular(up_);
    const Vec3 ahead = unit_or(project_on_plane(view_values_.forward, up_), fallback);
    const double yaw = values[*view_values_.yaw];
    const auto [sin, cos] = sincos(view_values_.clockwise ? -yaw : yaw);
    const Vec3 direction = ahead * cos + cross(up_, ahead) * sin;
    if (interval > 0) {
        const Vec3 before = widen(gaze.direction);
        const double angle = atan2(dot(cross(before, direction), up_), dot(before, direction));
        const double turn = angle / max(interval, min_interval);
        gaze.turn = static_cast<float>(turn);
        gaze.smoothed_turn += static_cast<float>((turn - gaze.smoothed_turn) * interval / (interval + smoothing_time));
    }
    gaze.direction = vec_cast<Vec3f>(direction);
}

/// Fills in the features that are not of the entity's own motion.
void Learner::add_surroundings(std::uint32_t slot, Observation& observation) const {
    // Seconds. An entity that has been silent for longer has probably gone.
    constexpr double max_silence = 0.5;
    assert(slot < slots_used_);
    const LastSeen& own = last_seen_[slot];
    Vec3f rival_offset;
    Vec3f rival_velocity;
    float min_squared_distance = FLT_MAX;
    for (const LastSeen& other : std::span(last_seen_, slots_used_)) {
        const auto age = static_cast<float>(min(own.time - other.time, max_silence));
        const Vec3f offset = other.position + other.velocity * age - own.position;
        const bool is_nearest = &other != &own && abs(age) < max_silence && dot(offset, offset) < min_squared_distance;
        if (!is_nearest) continue;
        min_squared_distance = dot(offset, offset);
        rival_offset = offset;
        rival_velocity = other.velocity;
    }
    const Gaze& gaze = entities_[slot].gaze;
    observation.features.rival = rival_features(observation, rival_offset, rival_velocity);
    observation.features.gaze = gaze_features(observation, gaze);
    if (level_) level_.set_features(level_, start_of(slot).position, gaze.direction, character_, observation);
}

/// Turns a path into the world's frame, and keeps it out of walls for `duration` seconds.
Learner::WorldPath Learner::world_path(const MeanVelocities& local, const LocalFrame& frame, const Body& start,
                                       double duration) const {
    WorldPath path;
    for (std::size_t k = 0; k < horizon_count; ++k) path.means[k] = frame.to_world(local[k]);
    // Absurd snapshots can overflow the models, and then it falls back on dead reckoning.
    if (!all_within(path.means, FLT_MAX)) path.means = constant_velocity(vec_cast<Vec3f>(start.velocity));
    if (level_) level_.clip_path(level_, world_frame(), start, duration, path.means, path.clipping);
    return path;
}

void Learner::observe(std::uint32_t slot, const TimelineKeyframe& keyframe, std::span<const double> values,
                      bool continues, double now, double max_elapsed) {
    assert(predictor_ != nullptr && slot < max_entities_);
    const double interval = continues ? keyframe.time - trails_[slot].newest().time : 0;
    // A stall leaves a gap that no curve can be trusted across.
    const bool is_unbroken = continues && interval <= horizon_times.back();
    if (!is_unbroken) update_samples(slot, /*is_trail_over=*/true);
    const std::optional<Vec3> before = level_ && is_unbroken ? std::optional(start_of(slot).position) : std::nullopt;

    Entity& entity = entities_[slot];
    extend_trail(slot, keyframe, is_unbroken);
    update_typical_speed(keyframe.body);
    if (level_) level_.depenetrate(level_, world_frame(), before, keyframe.body, entity.depenetration);
    update_gaze(entity.gaze, values, is_unbroken ? interval : 0);
    last_seen_[slot] = {.position = vec_cast<Vec3f>(keyframe.body.position - origin_),
                        .velocity = vec_cast<Vec3f>(keyframe.body.velocity),
                        .time = keyframe.time};
    slots_used_ = std::max(slots_used_, slot + 1);
    update_samples(slot, /*is_trail_over=*/false);

    Observation observation = observation_of(trails_[slot], world_frame());
    MeanVelocities path;
    ++progress_.snapshots;
    const bool analyses = try_take_budget(slot, now);
    if (analyses) {
        add_surroundings(slot, observation);
        const Analysis analysis = predictor_->analyse(observation);
        path = predictor_->most_accurate(observation, analysis);
        start_sample(slot, observation, analysis, now);
    } else {
        path = predictor_->predict_cheaply(observation);
        ++progress_.rationed;
    }
    entity.path = world_path(path, observation.frame, start_of(slot), max_elapsed);
}

void Learner::observe_late(std::uint32_t slot, const Snapshot& snapshot) {
    constexpr double min_spacing = trail_spacing / 2;
    Timeline trail = trails_[slot];
    const std::uint32_t i = trail.index_at(snapshot.time);
    const bool is_in_gap = i + 1 < trail.size() && snapshot.time - trail[i].time >= min_spacing &&
                           trail[i + 1].time - snapshot.time >= min_spacing;
    if (is_in_gap) trail.insert({.time = snapshot.time, .position = snapshot.position, .velocity = snapshot.velocity});
}

Body Learner::start_of(std::uint32_t slot) const {
    const Body& body = trails_[slot].newest().body;
    return level_ ? Body{body.position + widen(entities_[slot].depenetration.offset), body.velocity} : body;
}

Body Learner::present(std::uint32_t slot, double elapsed) const {
    const WorldPath& path = entities_[slot].path;
    const Body start = start_of(slot);
    const auto mean_velocity = [&](std::size_t k) { return widen(path.means[k]); };
    Body body = follow_path(start, mean_velocity, path.clipping, elapsed);
    // Before its start, the path has not been clipped.
    if (elapsed < 0) body.position = clip_move(start.position, body.position);
    return body;
}

void Learner::predict(std::uint32_t slot, double elapsed, std::optional<double> radius, PredictedPath& result) const {
    Observation observation = observation_of(trails_[slot], world_frame());
    add_surroundings(slot, observation);
    const Analysis analysis = predictor_->analyse(observation);
    const Predictor::Forecast forecast = radius ? predictor_->likeliest(observation, analysis, elapsed, *radius)
                                                : predictor_->expected(observation, analysis);
    result.start = start_of(slot);
    const WorldPath path = world_path(forecast.path, observation.frame, result.start, infinity);
    for (std::size_t k = 0; k < horizon_count; ++k) {
        result.mean_velocities[k] = widen(path.means[k]);
        result.errors[k] = is_finite(forecast.errors[k]) ? forecast.errors[k] : 0;
    }
    result.clipping = path.clipping;
}

}  // namespace deadeye::detail
