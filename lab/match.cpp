#include "lab/match.hpp"

#include <algorithm>
#include <utility>

namespace deadeye::lab {
namespace {

/// Half a minute of ticks, by when the learner has had time to learn.
constexpr std::size_t most_glimpses = 1800;

const Life* longest_life(const Recording& recording) {
    return &*std::ranges::max_element(recording.lives, {}, [](const Life& life) { return life.end() - life.start(); });
}

}  // namespace

Match::Match(const Recording& recording, const ReplayOptions& options)
    : recording_(recording),
      options_(options),
      sender_(options),
      gunnery_(options),
      glimpsed_(longest_life(recording)) {}

Status Match::start() {
    if (const Status status = create_trackers(); status != Status::ok) return status;
    if (const Status status = sender_.start(recording_); status != Status::ok) return status;
    if (const Status status = gunnery_.start(recording_); status != Status::ok) return status;
    return options_.level ? trackers_.learned().set_level(&gunnery_.scene()) : Status::ok;
}

Status Match::create_trackers() {
    TrackerOptions options{.max_entities = static_cast<std::uint32_t>(recording_.ids.size()),
                           .blend = options_.blend,
                           .blend_time = options_.blend_time,
                           .lessons_per_second = offline_lessons_per_second};
    // An entity that the filter holds back is silent for up to a heartbeat, and must not go stale in that time.
    if (options_.threshold) options.max_extrapolation += filter_heartbeat;
    if (recording_.has_view) declare_view(options);
    for (std::size_t i = 0; i < Trackers::models.size(); ++i) {
        options.model = Trackers::models[i];
        Result<Tracker> tracker = Tracker::create(options);
        if (!tracker) return tracker.status;
        trackers_.all[i] = std::move(*tracker);
    }
    return Status::ok;
}

Status Match::play_tick() {
    const Tick tick{.start = static_cast<double>(ticks_played_) * tick_length,
                    .end = static_cast<double>(ticks_played_ + 1) * tick_length};
    ++ticks_played_;

    admit_lives(tick.start);
    if (const Status status = sender_.send(tick.start, trackers_); status != Status::ok) return status;
    for (Tracker& tracker : trackers_.all) tracker.advance(tick.start);
    retire_lives(tick.start);

    tracked_.clear();
    for (const auto& [entity, life] : alive_) {
        gunnery_.place(entity, tick);
        // A new life is left alone until its first snapshot has arrived, so that a respawn is nobody's error.
        if (trackers_.linear().present(entity)->epoch != life->epoch()) continue;
        tracked_.push_back(life);
        if (const Status status = gunnery_.fire_at(entity, tick, trackers_); status != Status::ok) return status;
        if (life == glimpsed_) glimpse(*life, tick.start);
    }
    return gunnery_.judge(tick);
}

void Match::admit_lives(double now) {
    for (; next_life_ < recording_.lives.size(); ++next_life_) {
        const Life& life = recording_.lives[next_life_];
        if (life.start() > now) return;
        alive_[life.entity] = &life;
        sender_.enter(life);
        gunnery_.enter(life);
    }
}

void Match::retire_lives(double now) {
    for (auto next = alive_.begin(); next != alive_.end();) {
        if (next->second->end() >= now) {
            ++next;
            continue;
        }
        sender_.leave(next->first);
        gunnery_.leave(next->first);
        next = alive_.erase(next);
    }
}

void Match::glimpse(const Life& life, double now) {
    if (glimpses_.size() == most_glimpses) return;
    glimpses_.push_back({.time = now,
                         .truth = life.position(now),
                         .dead_reckoned = trackers_.linear().present(life.entity)->position,
                         .learned = trackers_.learned().present(life.entity)->position});
}

double Match::progress() const {
    const std::int64_t ticks = static_cast<std::int64_t>(recording_.duration / tick_length) + 1;
    return static_cast<double>(ticks_played_) / static_cast<double>(ticks);
}

ReplayResult Match::result() const {
    return {.strategies = gunnery_.results(),
            .traffic = sender_.traffic(),
            .glimpses = glimpses_,
            .glimpsed = glimpsed_->entity};
}

}  // namespace deadeye::lab
