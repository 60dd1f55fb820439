#include "track/timeline.hpp"

namespace deadeye::detail {

Snapshot lift(const Snapshot2& flat) {
    Snapshot snapshot{.time = flat.time, .position = lift(flat.position), .epoch = flat.epoch};
    if (flat.velocity) snapshot.velocity = lift(*flat.velocity);
    if (flat.acceleration) snapshot.acceleration = lift(*flat.acceleration);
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

Body reckon(Model model, const Motion& from, double elapsed) {
    if (model == Model::hold) return {from.position, {}};
    if (model != Model::quadratic) return {from.position + from.velocity * elapsed, from.velocity};
    const double braking = -dot(from.acceleration, from.velocity), speed_squared = dot(from.velocity, from.velocity);
    if (braking * elapsed >= speed_squared)
        return {after(from, braking > 0 ? speed_squared / braking : 0).position, {}};
    return {after(from, elapsed).position, after(from, elapsed).velocity};
}

Spin Timeline::spin(std::uint32_t i) const {
    if (!(*this)[i].has_rotation) return {};
    const auto& [q, velocity] = spins_[place(i)];
    return {unit_rotation({q[0], q[1], q[2], q[3]}), lift(velocity)};
}

double Timeline::epoch_start() const {
    std::uint32_t i = size() - 1;
    while (i > 0 && continues(i - 1)) --i;
    return (*this)[i].time;
}

View Timeline::view(double time, double max_extrapolation) const {
    const std::uint32_t i = knot_before(time);
    const Knot& knot = (*this)[i];
    const double age = time - knot.time;
    if (age < 0) return {time, knot.body.position, {}, spin(i).rotation, knot.epoch, false};
    if (!continues(i)) {
        const Coasting coasting(age, max_extrapolation);
        return {time,
                knot.body.position + knot.body.velocity * coasting.elapsed,
                knot.body.velocity * coasting.pace,
                knot.has_rotation ? after(spin(i), coasting.elapsed).rotation : Quat{},
                knot.epoch,
                age > max_extrapolation};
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

bool Timeline::insert(const Snapshot& snapshot) {
    std::uint32_t i = size();
    while (i > 0 && (*this)[i - 1].time > snapshot.time) --i;
    // Closer than this, two snapshots would give a wild estimate of velocity.
    const auto is_repeat = [&](std::uint32_t j) { return j < size() && abs((*this)[j].time - snapshot.time) < 1e-9; };
    const bool teleports_in_place =
        is_repeat(i - 1) && static_cast<std::int32_t>(snapshot.epoch - (*this)[i - 1].epoch) > 0;
    if (teleports_in_place) {
        --i;
    } else {
        if (is_repeat(i - 1) || is_repeat(i) || (i == 0 && size() == capacity_)) return false;
        if (size() == capacity_)
            ring_.first = static_cast<std::uint16_t>(place(1)), --i;
        else
            ++ring_.size;
        for (std::uint32_t j = size() - 1; j > i; --j) {
            knots_[place(j)] = knots_[place(j - 1)];
            if (spins_) spins_[place(j)] = spins_[place(j - 1)];
        }
    }

    const bool has_rotation = spins_ && snapshot.rotation;
    knots_[place(i)] = {snapshot.time,  {snapshot.position, snapshot.velocity.value_or(Vec3{})},
                        snapshot.epoch, snapshot.velocity.has_value(),
                        has_rotation,   snapshot.angular_velocity.has_value()};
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
