#include "net/stream_rows.hpp"

#include "math/hasher.hpp"

namespace deadeye::detail {
namespace {

// What a cell can hold.
constexpr double max_cell_steps = 0x1p31 - 1;
// Half a step of error in each of three components, and what that leaves in the fourth, turn a quaternion by under 3.5
// steps.
constexpr double quaternion_steps_per_angle_step = 4;

bool is_valid_step(double step) {
    // These are far beyond what a game needs, and keep the ratio of two steps finite.
    constexpr double min_step = 1e-12;
    constexpr double max_step = 1e5;
    return within(step, min_step, max_step);
}

bool is_valid_periodic_step(double step, double period) {
    // Twice this still fits in a cell.
    constexpr double max_steps_in_period = 1e9;
    return is_valid_step(step) && within(period / step, 2, max_steps_in_period);
}

/// The fewest steps to a period that are no longer than `step`, give or take rounding.
std::int32_t steps_in(double period, double step) {
    // A step that is meant to divide the period can leave this much over.
    constexpr double rounding = 1e-6;
    return static_cast<std::int32_t>(round_up(period / step - rounding));
}

/// Returns whether the number fits in a cell.
bool round_to_steps(double number, double step, std::int32_t& cell) {
    const double steps = number / step;
    if (!(abs(steps) <= max_cell_steps)) return false;
    cell = static_cast<std::int32_t>(round_to_nearest(steps));
    return true;
}

bool round_to_steps(const Vec3& v, double step, std::int32_t* cells) {
    return round_to_steps(v.x, step, cells[0]) && round_to_steps(v.y, step, cells[1]) &&
           round_to_steps(v.z, step, cells[2]);
}

/// The step of its period that a number is nearest to, from 0 up to the modulus.
std::int32_t round_within_period(double number, double period, std::int32_t modulus) {
    assert(modulus > 0);
    const double turns = number / period;
    return static_cast<std::int32_t>(round_to_nearest((turns - round_down(turns)) * modulus)) % modulus;
}

/// The reverse. The number is within half a period of 0 if it `is_centred`, and otherwise from 0 up to the period.
double number_within_period(std::int32_t cell, double period, std::int32_t modulus, bool is_centred) {
    assert(cell >= 0 && cell < modulus);
    const bool is_negative = is_centred && cell >= modulus - cell;
    return (is_negative ? cell - modulus : cell) * (period / modulus);
}

Vec3 vector_of(const std::int32_t* cells, double step) { return {cells[0] * step, cells[1] * step, cells[2] * step}; }

}  // namespace

Status check(const StreamFormat& format) {
    // The limits that StreamFormat documents. A history holds at least a packet and its baseline.
    constexpr std::uint32_t max_entity_count = 0xFFFF;
    constexpr std::uint32_t min_history = 2;
    constexpr std::uint32_t max_history = 1024;
    DEADEYE_TRY(
        require(within(format.max_entities, 1, max_entity_count) && within(format.history, min_history, max_history),
                Status::bad_capacity));
    DEADEYE_TRY(require(is_valid_step(format.position_step) && is_valid_step(format.velocity_step) &&
                            is_valid_step(format.acceleration_step) && is_valid_step(format.spin_step) &&
                            is_valid_periodic_step(format.angle_step, 2 * pi),
                        Status::bad_step));
    DEADEYE_TRY(check(format.values));
    for (const GameValue& value : format.values) {
        const bool is_sound =
            is_periodic(value.kind) ? is_valid_periodic_step(value.step, value.period) : is_valid_step(value.step);
        DEADEYE_TRY(require(is_sound || value.kind == ValueKind::state, Status::bad_step));
    }
    return Status::ok;
}

RowFormat::RowFormat(const StreamFormat& format, unsigned dimensions)
    : format_(format),
      values_(format.values),
      dimensions_(dimensions),
      travel_per_time_step_(format.velocity_step / (format.position_step * time_steps_per_second)) {
    assert(dimensions == 2 || dimensions == 3);
    format_.values = {};
    if (dimensions == 2) moduli_[Cell::rotation] = steps_in(2 * pi, format.angle_step);
    Hasher hasher;
    hasher.add(dimensions, format.max_entities, format.history, format.position_step, format.velocity_step,
               format.acceleration_step, format.angle_step, format.spin_step);
    for (std::size_t i = 0; i < format.values.size(); ++i) {
        const auto [kind, step, period] = format.values[i];
        if (is_periodic(kind)) moduli_[Cell::values + i] = steps_in(period, step);
        hasher.add(kind, kind == ValueKind::state ? 1 : step, is_periodic(kind) ? period : 0);
    }
    constexpr unsigned fingerprint_bits = 16;
    fingerprint_ = static_cast<std::uint16_t>(hasher.value() >> (64 - fingerprint_bits));
}

Status RowFormat::quantize(EntityId id, const Snapshot& snapshot, std::int64_t time, Row row) const {
    assert(row.size() == row_size());
    DEADEYE_TRY(check(snapshot));
    DEADEYE_TRY(require(snapshot.group < max_groups, Status::bad_group));
    const double age = static_cast<double>(time) - round_to_nearest(snapshot.time * time_steps_per_second);
    DEADEYE_TRY(require(within(age, 0, max_snapshot_age), Status::bad_time));

    fill_with(row, 0);
    row[Cell::id] = static_cast<std::int32_t>(id);
    std::int32_t flags = snapshot.group * RowFlag::group_unit;
    if (snapshot.velocity) flags += RowFlag::has_velocity;
    if (snapshot.acceleration) flags += RowFlag::has_acceleration;
    if (snapshot.rotation) flags += RowFlag::has_rotation;
    if (snapshot.angular_velocity) flags += RowFlag::has_angular_velocity;
    row[Cell::flags] = flags;
    row[Cell::epoch] = static_cast<std::int32_t>(snapshot.epoch);
    row[Cell::age] = static_cast<std::int32_t>(age);
    bool fits = round_to_steps(snapshot.position, format_.position_step, &row[Cell::position]);
    if (snapshot.velocity) fits &= round_to_steps(*snapshot.velocity, format_.velocity_step, &row[Cell::velocity]);
    if (snapshot.acceleration)
        fits &= round_to_steps(*snapshot.acceleration, format_.acceleration_step, &row[Cell::acceleration]);
    if (snapshot.angular_velocity)
        fits &= round_to_steps(*snapshot.angular_velocity, format_.spin_step, &row[Cell::angular_velocity]);
    if (snapshot.rotation) fits &= quantize_rotation(*snapshot.rotation, row);

    if (value_count() > 0) DEADEYE_TRY(values_.check(snapshot.values));
    for (std::size_t i = 0; i < value_count(); ++i) {
        const auto [kind, step, period] = values_.list()[i];
        const bool is_state = kind == ValueKind::state;
        DEADEYE_TRY(require(!is_state || snapshot.values[i] == round_down(snapshot.values[i]), Status::bad_game_value));
        if (is_periodic(kind))
            row[Cell::values + i] = round_within_period(snapshot.values[i], period, moduli_[Cell::values + i]);
        else
            fits &= round_to_steps(snapshot.values[i], is_state ? 1 : step, row[Cell::values + i]);
    }
    return require(fits, Status::out_of_bounds);
}

/// In 3D this is the "smallest three" encoding. Returns whether it fits.
bool RowFormat::quantize_rotation(const Quat& rotation, Row row) const {
    if (dimensions_ == 2) {
        row[Cell::rotation] = round_within_period(turn_of(rotation).z, 2 * pi, moduli_[Cell::rotation]);
        return true;
    }
    const Quat q = unit_rotation(rotation);
    const std::array components{q.x, q.y, q.z, q.w};
    std::size_t largest = 0;
    for (std::size_t i = 1; i < components.size(); ++i) {
        if (abs(components[i]) > abs(components[largest])) largest = i;
    }
    const auto other = [&](std::size_t i) { return components[i < largest ? i : i + 1]; };
    const Vec3 rest{other(0), other(1), other(2)};
    row[Cell::largest_component] = static_cast<std::int32_t>(largest);
    // A quaternion and its negative are the same rotation, so the one that is left out is made positive.
    return round_to_steps(components[largest] < 0 ? -rest : rest, format_.angle_step / quaternion_steps_per_angle_step,
                          &row[Cell::rotation]);
}

Quat RowFormat::rotation_of(ConstRow row) const {
    if (dimensions_ == 2)
        return rotation_by(
            {0, 0, number_within_period(row[Cell::rotation], 2 * pi, moduli_[Cell::rotation], /*is_centred=*/true)});
    const Vec3 rest = vector_of(&row[Cell::rotation], format_.angle_step / quaternion_steps_per_angle_step);
    const double largest = sqrt(max(1 - dot(rest, rest), 0.0));
    switch (row[Cell::largest_component]) {
        case 0: return {largest, rest.x, rest.y, rest.z};
        case 1: return {rest.x, largest, rest.y, rest.z};
        case 2: return {rest.x, rest.y, largest, rest.z};
        default: return {rest.x, rest.y, rest.z, largest};
    }
}

Snapshot RowFormat::snapshot_of(ConstRow row, std::int64_t time, std::span<double> values) const {
    assert(row.size() == row_size() && values.size() >= value_count());
    const std::int32_t flags = row[Cell::flags];
    Snapshot snapshot{.time = seconds_of(time - row[Cell::age]),
                      .position = vector_of(&row[Cell::position], format_.position_step),
                      .epoch = static_cast<std::uint32_t>(row[Cell::epoch]),
                      .group = static_cast<std::uint8_t>(flags / RowFlag::group_unit),
                      .values = values.first(value_count())};
    if (flags & RowFlag::has_velocity) snapshot.velocity = vector_of(&row[Cell::velocity], format_.velocity_step);
    if (flags & RowFlag::has_acceleration)
        snapshot.acceleration = vector_of(&row[Cell::acceleration], format_.acceleration_step);
    if (flags & RowFlag::has_rotation) snapshot.rotation = rotation_of(row);
    if (flags & RowFlag::has_angular_velocity)
        snapshot.angular_velocity = vector_of(&row[Cell::angular_velocity], format_.spin_step);
    for (std::size_t i = 0; i < value_count(); ++i) {
        const auto [kind, step, period] = values_.list()[i];
        const std::int32_t cell = row[Cell::values + i];
        if (is_periodic(kind))
            values[i] = number_within_period(cell, period, moduli_[Cell::values + i], kind == ValueKind::angle);
        else
            values[i] = kind == ValueKind::state ? cell : cell * step;
    }
    return snapshot;
}

}  // namespace deadeye::detail
