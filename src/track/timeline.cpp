#include "track/timeline.hpp"

namespace deadeye::detail {

Snapshot widen(const Snapshot2& flat) {
    Snapshot snapshot{.time = flat.time,
                      .position = widen(flat.position),
                      .epoch = flat.epoch,
                      .group = flat.group,
                      .values = flat.values};
    if (flat.velocity) snapshot.velocity = widen(*flat.velocity);
    if (flat.acceleration) snapshot.acceleration = widen(*flat.acceleration);
    if (flat.rotation) snapshot.rotation = rotation_by({0, 0, *flat.rotation});
    if (flat.angular_velocity) snapshot.angular_velocity = Vec3{0, 0, *flat.angular_velocity};
    return snapshot;
}

Status check(const Snapshot& snapshot) {
    // Beyond this, squares and differences would overflow into later views.
    const auto is_sane = [](const Vec3& v) { return dot(v, v) < 1e60; };
    DEADEYE_TRY(require(abs(snapshot.time) < 1e12, Status::bad_time));
    DEADEYE_TRY(require(is_sane(snapshot.position), Status::bad_position));
    DEADEYE_TRY(require(!snapshot.velocity || is_sane(*snapshot.velocity), Status::bad_velocity));
    DEADEYE_TRY(require(!snapshot.acceleration || is_sane(*snapshot.acceleration), Status::bad_acceleration));
    return require((!snapshot.rotation || is_rotation(*snapshot.rotation)) &&
                       (!snapshot.angular_velocity || norm(*snapshot.angular_velocity) < 1e6),
                   Status::bad_orientation);
}

Spin Timeline::spin(std::uint32_t i) const {
    if (!(*this)[i].has_rotation) return {};
    const auto& [q, velocity] = spins_[place(i)];
    return {unit_rotation({q[0], q[1], q[2], q[3]}), widen(velocity)};
}

double Timeline::epoch_start() const {
    std::uint32_t i = size() - 1;
    while (i > 0 && continues(i - 1)) --i;
    return (*this)[i].time;
}

View Timeline::view(double time, const Extrapolation& extrapolation) const {
    const std::uint32_t i = knot_before(time);
    const Knot& knot = (*this)[i];
    const double age = time - knot.time;
    if (age < 0 || knot.is_end) {
        return {.time = time,
                .position = knot.body.position,
                .rotation = spin(i).rotation,
                .epoch = knot.epoch,
                .absent = knot.is_end && age >= 0};
    }
    if (!continues(i)) {
        const Coasting coasting(age, extrapolation);
        return {time,
                knot.body.position + knot.body.velocity * coasting.elapsed,
                knot.body.velocity * coasting.pace,
                knot.has_rotation ? after(spin(i), coasting.elapsed).rotation : Quat{},
                knot.epoch,
                age > extrapolation.limit};
    }

    // No tangent may be over three times the chord, which is what keeps a cubic from overshooting a sudden stop.
    // Limiting lengths, and not each axis, leaves the top of a jump round.
    const Knot& next = (*this)[i + 1];
    const double duration = next.time - knot.time, rate = 1 / duration, s = age * rate;
    const Vec3 mean = (next.body.position - knot.body.position) * rate;
    const double most = 9 * dot(mean, mean);
    const auto limited = [&](const Vec3& v) { return dot(v, v) > most ? v * sqrt(most / dot(v, v)) : v; };
    const Vec3 start = limited(knot.body.velocity), end = limited(next.body.velocity);
    const Vec3 cubic = (start + end - mean * 2) * s, bend = mean * 3 - start * 2 - end + cubic;
    View view{time, knot.body.position + (start + bend * s) * age, start + (bend * 2 + cubic) * s, {}, knot.epoch,
              false};
    if (knot.has_rotation)
        view.rotation =
            next.has_rotation ? spin_between(spin(i), spin(i + 1), duration, age).rotation : spin(i).rotation;
    return view;
}

Written<double> Timeline::values_at(double time, const Extrapolation& extrapolation, const GameValues& rules,
                                    std::span<double> room) const {
    if (room.size() >= value_count_) {
        const std::uint32_t i = knot_before(time);
        const double age = time - (*this)[i].time;
        const bool is_between = age > 0 && continues(i);
        const double share = is_between ? age / ((*this)[i + 1].time - (*this)[i].time) : 0;
        rules.interpolate(values_of(i), values_of(is_between ? i + 1 : i), share, room.data());
        if (age > 0 && i + 1 == size() && i > 0 && continues(i - 1)) {
            const double intervals = Coasting(age, extrapolation).elapsed / ((*this)[i].time - (*this)[i - 1].time);
            rules.run_cycles_on(values_of(i - 1), values_of(i), intervals, room.data());
        }
    }
    return written(room, value_count_);
}

void Timeline::copy_knot(std::uint32_t from, std::uint32_t to) {
    knots_[place(to)] = knots_[place(from)];
    if (spins_) spins_[place(to)] = spins_[place(from)];
    std::copy_n(values_of(from), value_count_, values_of(to));
}

/// Opens a place before knot i, and returns its index, which is lower if the oldest knot had to go.
std::uint32_t Timeline::make_room(std::uint32_t i) {
    if (size() == capacity_) {
        ring_.first = static_cast<std::uint16_t>(place(1));
        --i;
    } else {
        ++ring_.size;
    }
    for (std::uint32_t j = size() - 1; j > i; --j) copy_knot(j - 1, j);
    return i;
}

void Timeline::end(double time, const Vec3& position) {
    const std::uint32_t i = make_room(size());
    copy_knot(i - 1, i);
    Knot& knot = knots_[place(i)];
    knot.time = time;
    knot.body = {position, {}};
    knot.is_end = true;
}

bool Timeline::insert(const Snapshot& snapshot) {
    std::uint32_t i = size();
    while (i > 0 && (*this)[i - 1].time > snapshot.time) --i;
    // Closer than this, two snapshots would give a wild estimate of velocity.
    const auto is_repeat = [&](std::uint32_t j) { return j < size() && abs((*this)[j].time - snapshot.time) < 1e-9; };
    const bool replaces_knot = is_repeat(i - 1) && static_cast<std::int32_t>(snapshot.epoch - (*this)[i - 1].epoch) > 0;
    if (!replaces_knot && (is_repeat(i - 1) || is_repeat(i) || (i == 0 && size() == capacity_))) return false;
    i = replaces_knot ? i - 1 : make_room(i);

    const bool has_rotation = spins_ && snapshot.rotation;
    knots_[place(i)] = {.time = snapshot.time,
                        .body = {snapshot.position, snapshot.velocity.value_or(Vec3{})},
                        .epoch = snapshot.epoch,
                        .given_velocity = snapshot.velocity.has_value(),
                        .has_rotation = has_rotation,
                        .given_spin = snapshot.angular_velocity.has_value()};
    if (value_count_ > 0) std::copy_n(snapshot.values.data(), value_count_, values_of(i));
    if (has_rotation) {
        const Quat q = unit_rotation(*snapshot.rotation);
        spins_[place(i)] = {
            {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z), static_cast<float>(q.w)},
            vec_cast<Vec3f>(snapshot.angular_velocity.value_or(Vec3{}))};
    }
    for (std::uint32_t j = i > 0 ? i - 1 : 0; j <= i + 1 && j < size(); ++j) {
        if (const Knot& knot = (*this)[j]; !knot.given_velocity || (knot.has_rotation && !knot.given_spin))
            estimate_rates(j);
    }
    return true;
}

// The slope of the parabola through both neighbours, or of the chord to the only one.
void Timeline::estimate_rates(std::uint32_t i) {
    Knot& knot = knots_[place(i)];
    const auto slope = [&](bool has_before, bool has_after, const auto& change) {
        const double before = has_before ? knot.time - (*this)[i - 1].time : 0,
                     after = has_after ? (*this)[i + 1].time - knot.time : 0;
        if (has_before && has_after)
            return (change(i - 1) * (after / before) + change(i) * (before / after)) / (before + after);
        return has_before ? change(i - 1) / before : has_after ? change(i) / after : Vec3{};
    };
    const bool has_before = i > 0 && continues(i - 1), has_after = continues(i);
    if (!knot.given_velocity) {
        knot.body.velocity = slope(has_before, has_after, [&](std::uint32_t j) {
            return (*this)[j + 1].body.position - (*this)[j].body.position;
        });
    }
    if (knot.has_rotation && !knot.given_spin) {
        spins_[place(i)].velocity = vec_cast<Vec3f>(
            slope(has_before && (*this)[i - 1].has_rotation, has_after && (*this)[i + 1].has_rotation,
                  [&](std::uint32_t j) { return turn_between(spin(j).rotation, spin(j + 1).rotation); }));
    }
}

}  // namespace deadeye::detail
