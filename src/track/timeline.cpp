#include "track/timeline.hpp"

namespace deadeye::detail {

Spin Timeline::spin(std::uint32_t i) const {
    if (!(*this)[i].has_rotation) return {};
    assert(spins_ != nullptr);
    const auto& [q, velocity] = spins_[ring_index(i)];
    return {unit_rotation({q[0], q[1], q[2], q[3]}), widen(velocity)};
}

double Timeline::epoch_start() const {
    std::uint32_t i = size() - 1;
    while (i > 0 && continues(i - 1)) --i;
    return (*this)[i].time;
}

View Timeline::view(double time, const Extrapolation& extrapolation) const {
    const std::uint32_t i = index_at(time);
    const TimelineKeyframe& keyframe = (*this)[i];
    const double age = time - keyframe.time;
    // Before its oldest keyframe, and after its end, it stands still.
    if (age < 0 || keyframe.is_end) {
        return {.time = time,
                .position = keyframe.body.position,
                .rotation = spin(i).rotation,
                .epoch = keyframe.epoch,
                .absent = keyframe.is_end && age >= 0};
    }
    if (!continues(i)) {
        const ExtrapolationClock clock(age, extrapolation);
        return {.time = time,
                .position = keyframe.body.position + keyframe.body.velocity * clock.elapsed,
                .velocity = keyframe.body.velocity * clock.pace,
                .rotation = keyframe.has_rotation ? after(spin(i), clock.elapsed).rotation : Quat{},
                .epoch = keyframe.epoch,
                .stale = age > extrapolation.limit};
    }

    const TimelineKeyframe& next = (*this)[i + 1];
    const double duration = next.time - keyframe.time;
    const double per_duration = 1 / duration;
    const double s = age * per_duration;
    const Vec3 mean_velocity = (next.body.position - keyframe.body.position) * per_duration;

    // No velocity may be over three times the mean, which keeps a cubic from overshooting a sudden stop (the condition
    // of Fritsch and Carlson). Limiting lengths, and not each axis, leaves the top of a jump round.
    constexpr double max_speed_ratio = 3;
    const double max_squared_speed = max_speed_ratio * max_speed_ratio * dot(mean_velocity, mean_velocity);
    const auto limited = [&](const Vec3& v) {
        return dot(v, v) > max_squared_speed ? v * sqrt(max_squared_speed / dot(v, v)) : v;
    };
    const Vec3 start_velocity = limited(keyframe.body.velocity);
    const Vec3 end_velocity = limited(next.body.velocity);

    // The cubic and its derivative share these two steps of Horner's rule.
    const Vec3 cubic = (start_velocity + end_velocity - mean_velocity * 2) * s;
    const Vec3 bend = mean_velocity * 3 - start_velocity * 2 - end_velocity + cubic;
    View view{.time = time,
              .position = keyframe.body.position + (start_velocity + bend * s) * age,
              .velocity = start_velocity + (bend * 2 + cubic) * s,
              .epoch = keyframe.epoch};
    if (keyframe.has_rotation) {
        view.rotation =
            next.has_rotation ? spin_between(spin(i), spin(i + 1), duration, age).rotation : spin(i).rotation;
    }
    return view;
}

Written<double> Timeline::values_at(double time, const Extrapolation& extrapolation, const GameValues& declared,
                                    std::span<double> output) const {
    assert(declared.size() == value_count_);
    if (output.size() >= value_count_) {
        const std::uint32_t i = index_at(time);
        const double age = time - (*this)[i].time;
        const bool is_between = age > 0 && continues(i);
        const double fraction = is_between ? age / ((*this)[i + 1].time - (*this)[i].time) : 0;
        declared.interpolate(values_of(i), values_of(is_between ? i + 1 : i), fraction, output.data());
        const bool is_past_newest = age > 0 && i + 1 == size();
        if (is_past_newest && i > 0 && continues(i - 1)) {
            const double elapsed = ExtrapolationClock(age, extrapolation).elapsed;
            const double intervals = elapsed / ((*this)[i].time - (*this)[i - 1].time);
            declared.extrapolate_cycles(values_of(i - 1), values_of(i), intervals, output.data());
        }
    }
    return written(output, value_count_);
}

void Timeline::copy_keyframe(std::uint32_t from, std::uint32_t to) {
    assert(from < size() && to < size());
    keyframes_[ring_index(to)] = keyframes_[ring_index(from)];
    if (spins_) spins_[ring_index(to)] = spins_[ring_index(from)];
    std::copy_n(values_of(from), value_count_, values_of(to));
}

/// Opens a gap before keyframe i, and returns the gap's index, which is lower if the oldest keyframe had to go.
std::uint32_t Timeline::open_gap(std::uint32_t i) {
    assert(i <= size());
    if (size() == capacity_) {
        assert(i > 0);
        ring_.first = static_cast<std::uint16_t>(ring_index(1));
        --i;
    } else {
        ++ring_.size;
    }
    for (std::uint32_t j = size() - 1; j > i; --j) copy_keyframe(j - 1, j);
    return i;
}

void Timeline::end(double time, const Vec3& position) {
    assert(time >= newest().time);
    const std::uint32_t i = open_gap(size());
    copy_keyframe(i - 1, i);
    TimelineKeyframe& keyframe = keyframes_[ring_index(i)];
    keyframe.time = time;
    keyframe.body = {position, {}};
    keyframe.is_end = true;
}

bool Timeline::insert(const Snapshot& snapshot) {
    // Seconds. Two snapshots that are closer would give a wild estimate of velocity.
    constexpr double min_spacing = 1e-9;
    assert(value_count_ == 0 || snapshot.values.size() == value_count_);
    std::uint32_t i = size();
    while (i > 0 && (*this)[i - 1].time > snapshot.time) --i;

    // When i is 0, i - 1 wraps round, and so is out of range too.
    const auto has_same_time = [&](std::uint32_t j) {
        return j < size() && abs((*this)[j].time - snapshot.time) < min_spacing;
    };
    // A teleport replaces the snapshot of the same moment.
    const bool replaces = has_same_time(i - 1) && is_newer_epoch(snapshot.epoch, (*this)[i - 1].epoch);
    const bool is_too_old = i == 0 && size() == capacity_;
    if (!replaces && (has_same_time(i - 1) || has_same_time(i) || is_too_old)) return false;
    i = replaces ? i - 1 : open_gap(i);

    const bool has_rotation = spins_ && snapshot.rotation;
    keyframes_[ring_index(i)] = {.time = snapshot.time,
                                 .body = {snapshot.position, snapshot.velocity.value_or(Vec3{})},
                                 .epoch = snapshot.epoch,
                                 .is_velocity_given = snapshot.velocity.has_value(),
                                 .has_rotation = has_rotation,
                                 .is_angular_velocity_given = snapshot.angular_velocity.has_value()};
    assert(i == 0 || (*this)[i - 1].time <= snapshot.time);
    assert(i + 1 == size() || snapshot.time <= (*this)[i + 1].time);
    if (value_count_ > 0) std::copy_n(snapshot.values.data(), value_count_, values_of(i));
    if (has_rotation) {
        const Quat q = unit_rotation(*snapshot.rotation);
        spins_[ring_index(i)] = {.rotation = {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
                                              static_cast<float>(q.w)},
                                 .velocity = vec_cast<Vec3f>(snapshot.angular_velocity.value_or(Vec3{}))};
    }

    // The estimates of its two neighbours depend on it as well.
    for (std::uint32_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j < size(); ++j) {
        const TimelineKeyframe& keyframe = (*this)[j];
        if (!keyframe.is_velocity_given || (keyframe.has_rotation && !keyframe.is_angular_velocity_given))
            estimate_rates(j);
    }
    return true;
}

/// Each rate that was not given becomes the slope of the parabola through both neighbours, or of the chord to the only
/// one.
void Timeline::estimate_rates(std::uint32_t i) {
    TimelineKeyframe& keyframe = keyframes_[ring_index(i)];
    // `change(j)` is from keyframe j to the next.
    const auto slope = [&](bool has_before, bool has_after, const auto& change) {
        const double before = has_before ? keyframe.time - (*this)[i - 1].time : 0;
        const double after = has_after ? (*this)[i + 1].time - keyframe.time : 0;
        if (has_before && has_after)
            return (change(i - 1) * (after / before) + change(i) * (before / after)) / (before + after);
        if (has_before) return change(i - 1) / before;
        return has_after ? change(i) / after : Vec3{};
    };
    const bool has_before = i > 0 && continues(i - 1);
    const bool has_after = continues(i);
    if (!keyframe.is_velocity_given) {
        const auto move = [&](std::uint32_t j) { return (*this)[j + 1].body.position - (*this)[j].body.position; };
        keyframe.body.velocity = slope(has_before, has_after, move);
    }
    if (keyframe.has_rotation && !keyframe.is_angular_velocity_given) {
        const auto turn = [&](std::uint32_t j) { return turn_between(spin(j).rotation, spin(j + 1).rotation); };
        const bool has_rotation_before = has_before && (*this)[i - 1].has_rotation;
        const bool has_rotation_after = has_after && (*this)[i + 1].has_rotation;
        spins_[ring_index(i)].velocity = vec_cast<Vec3f>(slope(has_rotation_before, has_rotation_after, turn));
    }
}

}  // namespace deadeye::detail
