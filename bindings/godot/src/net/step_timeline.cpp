#include "net/step_timeline.hpp"

#include <algorithm>
#include <cmath>
#include <deadeye/tracker.hpp>

namespace deadeye::godot {

using value_slot::animation_pace, value_slot::animation_phase;

void StepTimeline::add(double time, std::uint32_t epoch, const Values& values) {
    constexpr double longest_reordering = 1;  // Seconds. What is older than this is from another game's clock.
    constexpr std::size_t most_kept = 64;     // As many as a tracker of the add-on's keeps.
    if (!samples_.empty() && time < samples_.back().time - longest_reordering) samples_.clear();
    if (!samples_.empty() && time <= samples_.back().time) return;
    if (samples_.size() == most_kept) samples_.pop_front();
    samples_.push_back({.time = time, .epoch = epoch, .values = values});
}

void StepTimeline::read(double time, Values& values) const {
    if (samples_.empty()) return;
    const auto next = std::ranges::upper_bound(samples_, time, {}, &Sample::time);
    if (next == samples_.begin()) return carry(*next, time, values);
    const Sample& last = *std::prev(next);
    // Across a teleport the entity stays at its old place until the next snapshot, so it keeps its old states too.
    if (next == samples_.end() || next->epoch != last.epoch) return carry(last, time, values);

    const double countdown = next->values[value_slot::step_countdown];
    const double stepped_at = next->time - (step_memory - countdown);
    constexpr double rounding = 2 * step_precision;
    const bool is_dated = countdown > 0 && stepped_at > last.time - rounding;
    carry(is_dated && time >= stepped_at ? *next : last, time, values);
    // A step in the pose that has the last snapshot's own date is already in that.
    const bool has_stepped = is_dated && stepped_at > last.time + rounding;
    if (!has_stepped && next->values[value_slot::animation] == last.values[value_slot::animation])
        values[animation_phase] = phase_between(last, *next, time);
}

/// Gives a sample's values, with its animation played on or back to a time.
void StepTimeline::carry(const Sample& sample, double time, Values& values) {
    std::copy(sample.values.begin() + value_slot::states, sample.values.end(), values.begin() + value_slot::states);
    const double longest = TrackerOptions{}.max_extrapolation;
    values[animation_phase] += values[animation_pace] * std::clamp(time - sample.time, -longest, longest);
}

/// The paces say how many whole cycles lie between the two.
double StepTimeline::phase_between(const Sample& from, const Sample& to, double time) {
    const double seconds = to.time - from.time;
    const double expected = (from.values[animation_pace] + to.values[animation_pace]) / 2 * seconds;
    const double surprise = std::remainder(to.values[animation_phase] - from.values[animation_phase] - expected, 1);
    return from.values[animation_phase] + (expected + surprise) * (time - from.time) / seconds;
}

}  // namespace deadeye::godot
