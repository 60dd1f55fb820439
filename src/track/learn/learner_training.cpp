// The life of a pending sample: it is started at a snapshot, stored when its first horizons are known, and completed at
// its last. Each entity's samples form a list from its newest back, through a ring that all entities share. One that
// the ring has overwritten no longer has the number that the list expects, which ends the list.

#include "math/sort.hpp"
#include "track/learn/learner.hpp"

namespace deadeye::detail {

void Learner::start_sample(std::uint32_t slot, const Observation& observation, const Analysis& analysis, double now) {
    // Every sample is stored, but the regression and the neural network gain nothing from training on more than this.
    constexpr double trainings_per_second = 240;
    assert(sample_capacity_ > 0 && evaluation_capacity_ > 0);
    Entity& entity = entities_[slot];
    const TimelineKeyframe& newest = trails_[slot].newest();
    if (newest.time < entity.last_sample_time + trail_spacing || mean_square_speed_ == 0) return;
    if (!all_within(observation.features, max_speed_ratio * observation.typical_speed)) return;
    const bool trains = training_sampler_.try_pick(now, trainings_per_second, LearnerSeed::training);
    if (level_ && trains) level_.measure_character(level_, start_of(slot).position, observation, character_);

    ++samples_started_;
    const std::uint64_t number = samples_started_;
    PendingSample& sample = pending_samples_[number % sample_capacity_];
    sample = {.number = number, .previous = entity.last_sample, .time = newest.time, .trains = trains};
    pending_observations_[number % sample_capacity_] = {newest.body.position, observation};
    entity.last_sample = number;
    entity.last_sample_time = newest.time;

    const bool evaluates = evaluation_sampler_.try_pick(now, evaluations_per_second, LearnerSeed::evaluation);
    if (!evaluates) return;
    ++evaluations_started_;
    sample.evaluation = evaluations_started_;
    predictor_->start_evaluation(observation, analysis, pending_evaluations_[sample.evaluation % evaluation_capacity_]);
}

/// Takes the entity's pending samples as far as its trail now allows. If the trail is over, they are all completed.
void Learner::update_samples(std::uint32_t slot, bool is_trail_over) {
    // A sample is stored when it is this many seconds old, since what was done just now is what is likeliest to be done
    // again. So the end of a life is not lost either.
    constexpr double min_stored_age = 0.25;
    const Timeline trail = trails_[slot];
    for (std::uint64_t number = entities_[slot].last_sample; number != 0;) {
        const auto index = static_cast<std::size_t>(number % sample_capacity_);
        PendingSample& sample = pending_samples_[index];
        if (sample.number != number || sample.time < trail[0].time) return;
        assert(sample.previous < number);
        number = sample.previous;
        const double age = trail.newest().time - sample.time;
        const bool is_complete = is_trail_over || age >= horizon_times.back();
        if (age < min_stored_age || (sample.stored_index && !is_complete)) continue;
        if (is_complete) sample.number = 0;

        const auto& [position, observation] = pending_observations_[index];
        const GroundTruth truth = ground_truth_of(trail, sample.time, position, observation.frame);
        if (truth.known_horizons == 0 || !all_within(truth.path, max_speed_ratio * observation.typical_speed)) continue;
        if (!sample.stored_index) {
            sample.stored_index = predictor_->store_sample(observation, truth);
            if (sample.trains) predictor_->train_network(*sample.stored_index);
        }
        if (is_complete) complete_sample(sample, observation, truth);
    }
}

void Learner::complete_sample(const PendingSample& sample, const Observation& observation, const GroundTruth& truth) {
    assert(sample.stored_index && truth.known_horizons > 0);
    const bool has_evaluation =
        sample.evaluation != 0 && evaluations_started_ - sample.evaluation < evaluation_capacity_;
    if (has_evaluation)
        predictor_->finish_evaluation(observation, pending_evaluations_[sample.evaluation % evaluation_capacity_],
                                      truth);
    predictor_->complete_sample(observation, truth, *sample.stored_index, sample.trains);
    ++progress_.lessons;
    if (guesses_up_) guess_up(widen(observation.frame.to_world(truth.path[truth.known_horizons - 1])));
}

/// Over a second or so, things go farther across than up, so up is the axis with the least motion. Motion in a plane is
/// taken as seen from the side if it is much flatter than it is wide, and otherwise as seen from above.
void Learner::guess_up(const Vec3& mean_velocity) {
    // The first guess waits for a second or two of samples. It is made again each time that their number has doubled.
    constexpr std::uint64_t min_samples = 32;
    // Ratios of two axes' sums of squares. Under the first there is only rounding on an axis, and under the second the
    // motion is clearly flatter than it is wide.
    constexpr double planar_ratio = 1e-9;
    constexpr double side_view_ratio = 0.6;
    const Vec3& v = mean_velocity;
    axis_squares_ += Vec3{v.x * v.x, v.y * v.y, v.z * v.z};
    ++axis_samples_;
    if (axis_samples_ < min_samples || !std::has_single_bit(axis_samples_)) return;

    struct Axis {
        double motion;
        Vec3 direction;
    };
    // The sort is stable, so a tie goes to z and then to y.
    std::array<Axis, 3> axes{
        {{axis_squares_.z, {0, 0, 1}}, {axis_squares_.y, {0, 1, 0}}, {axis_squares_.x, {1, 0, 0}}}};
    insertion_sort(std::span(axes), [](const Axis& a, const Axis& b) { return a.motion < b.motion; });
    const bool is_planar = axes[0].motion < planar_ratio * axes[1].motion;
    const bool is_side_view = is_planar && axes[1].motion < side_view_ratio * axes[2].motion;
    const Vec3 old_up = up_;
    up_ = axes[is_side_view ? 1 : 0].direction;
    if (up_ == old_up) return;

    // All that was learned was in frames with the wrong up.
    predictor_->reset();
    character_ = {};
    drop_pending_samples();
}

void Learner::drop_pending_samples() {
    for (PendingSample& sample : std::span(pending_samples_, sample_capacity_)) sample.number = 0;
}

}  // namespace deadeye::detail
