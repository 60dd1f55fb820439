#include "net/stream_rows.hpp"

#include "math/hasher.hpp"

namespace deadeye::detail {
namespace {

constexpr double most_steps = 0x1p31 - 1, most_steps_in_period = 1e9;
// Half a step of error in each of three parts, and what that leaves in the fourth, turn it by under 3.5 steps.
constexpr double quaternion_steps_per_angle_step = 4;

bool is_step(double step) { return within(step, 1e-12, 1e5); }
bool divides(double step, double period) { return is_step(step) && within(period / step, 2, most_steps_in_period); }

/// The fewest steps to a period that are no longer than `step`, give or take rounding.
std::int32_t steps_in(double period, double step) { return static_cast<std::int32_t>(round_up(period / step - 1e-6)); }

bool round_to_steps(double number, double step, std::int32_t& cell) {
    const double steps = number / step;
    if (!(abs(steps) <= most_steps)) return false;
    cell = static_cast<std::int32_t>(round_to_nearest(steps));
    return true;
}

bool round_to_steps(const Vec3& v, double step, std::int32_t* cells) {
    return round_to_steps(v.x, step, cells[0]) && round_to_steps(v.y, step, cells[1]) &&
           round_to_steps(v.z, step, cells[2]);
}

/// From 0 up to the modulus.
std::int32_t round_within_period(double number, double period, std::int32_t modulus) {
    const double turns = number / period;
    return static_cast<std::int32_t>(round_to_nearest((turns - round_down(turns)) * modulus)) % modulus;
}

double number_within_period(std::int32_t cell, double period, std::int32_t modulus, bool is_centred) {
    return (is_centred && cell >= modulus - cell ? cell - modulus : cell) * (period / modulus);
}

Vec3 vector_of(const std::int32_t* cells, double step) { return {cells[0] * step, cells[1] * step, cells[2] * step}; }

}  // namespace

Status check(const StreamFormat& format) {
    DEADEYE_TRY(
        require(within(format.max_entities, 1, 0xFFFF) && within(format.history, 2, 1024), Status::bad_capacity));
    DEADEYE_TRY(require(is_step(format.position_step) && is_step(format.velocity_step) &&
                            is_step(format.acceleration_step) && is_step(format.spin_step) &&
                            divides(format.angle_step, 2 * pi),
                        Status::bad_step));
    DEADEYE_TRY(check(format.values));
    for (const GameValue& value : format.values) {
        const bool is_sound = wraps(value.kind) ? divides(value.step, value.period) : is_step(value.step);
        DEADEYE_TRY(require(is_sound || value.kind == ValueKind::state, Status::bad_step));
    }
    return Status::ok;
}

RowFormat::RowFormat(const StreamFormat& format, unsigned dimensions)
    : steps_(format),
      values_(format.values),
      dimensions_(dimensions),
      travel_(format.velocity_step / (format.position_step * time_steps_per_second)) {
    steps_.values = {};
    if (dimensions == 2) moduli_[Cell::rotation] = steps_in(2 * pi, format.angle_step);
    Hasher hasher;
    hasher.add(dimensions, format.max_entities, format.history, format.position_step, format.velocity_step,
               format.acceleration_step, format.angle_step, format.spin_step);
    for (std::size_t i = 0; i < format.values.size(); ++i) {
        const auto [kind, step, period] = format.values[i];
        if (wraps(kind)) moduli_[Cell::values + i] = steps_in(period, step);
        hasher.add(kind, kind == ValueKind::state ? 1 : step, wraps(kind) ? period : 0);
    }
    fingerprint_ = static_cast<std::uint16_t>(hasher.value() >> 48U);
}

Status RowFormat::quantize(EntityId id, const Snapshot& s, std::int64_t time, Row row) const {
    DEADEYE_TRY(check(s));
    DEADEYE_TRY(require(s.group < max_groups, Status::bad_group));
    const double age = static_cast<double>(time) - round_to_nearest(s.time * time_steps_per_second);
    DEADEYE_TRY(require(within(age, 0, most_age), Status::bad_time));

    fill_with(row, 0);
    row[Cell::id] = static_cast<std::int32_t>(id);
    row[Cell::parts] = (s.velocity ? Cell::has_velocity : 0) + (s.acceleration ? Cell::has_acceleration : 0) +
                       (s.rotation ? Cell::has_rotation : 0) + (s.angular_velocity ? Cell::has_spin : 0) +
                       s.group * Cell::one_group;
    row[Cell::epoch] = static_cast<std::int32_t>(s.epoch);
    row[Cell::age] = static_cast<std::int32_t>(age);
    bool fits = round_to_steps(s.position, steps_.position_step, &row[Cell::position]);
    if (s.velocity) fits &= round_to_steps(*s.velocity, steps_.velocity_step, &row[Cell::velocity]);
    if (s.acceleration) fits &= round_to_steps(*s.acceleration, steps_.acceleration_step, &row[Cell::acceleration]);
    if (s.angular_velocity) fits &= round_to_steps(*s.angular_velocity, steps_.spin_step, &row[Cell::spin]);
    if (s.rotation) fits &= quantize_rotation(*s.rotation, row);

    if (value_count() > 0) DEADEYE_TRY(values_.check(s.values));
    for (std::size_t i = 0; i < value_count(); ++i) {
        const auto [kind, step, period] = values_.list()[i];
        const bool is_state = kind == ValueKind::state;
        DEADEYE_TRY(require(!is_state || s.values[i] == round_down(s.values[i]), Status::bad_game_value));
        if (wraps(kind))
            row[Cell::values + i] = round_within_period(s.values[i], period, moduli_[Cell::values + i]);
        else
            fits &= round_to_steps(s.values[i], is_state ? 1 : step, row[Cell::values + i]);
    }
    return require(fits, Status::out_of_bounds);
}

bool RowFormat::quantize_rotation(const Quat& rotation, Row row) const {
    if (dimensions_ == 2) {
        row[Cell::rotation] = round_within_period(turn_of(rotation).z, 2 * pi, moduli_[Cell::rotation]);
        return true;
    }
    const Quat q = unit_rotation(rotation);
    const std::array parts{q.x, q.y, q.z, q.w};
    std::size_t largest = 0;
    for (std::size_t i = 1; i < 4; ++i) largest = abs(parts[i]) > abs(parts[largest]) ? i : largest;
    const Vec3 rest{parts[largest < 1 ? 1 : 0], parts[largest < 2 ? 2 : 1], parts[largest < 3 ? 3 : 2]};
    row[Cell::rotation + 3] = static_cast<std::int32_t>(largest);
    return round_to_steps(parts[largest] < 0 ? -rest : rest, steps_.angle_step / quaternion_steps_per_angle_step,
                          &row[Cell::rotation]);
}

Quat RowFormat::rotation_of(ConstRow row) const {
    if (dimensions_ == 2)
        return rotation_by({0, 0, number_within_period(row[Cell::rotation], 2 * pi, moduli_[Cell::rotation], true)});
    const Vec3 rest = vector_of(&row[Cell::rotation], steps_.angle_step / quaternion_steps_per_angle_step);
    const double largest = sqrt(max(1 - dot(rest, rest), 0.0));
    switch (row[Cell::rotation + 3]) {
        case 0: return {largest, rest.x, rest.y, rest.z};
        case 1: return {rest.x, largest, rest.y, rest.z};
        case 2: return {rest.x, rest.y, largest, rest.z};
        default: return {rest.x, rest.y, rest.z, largest};
    }
}

Snapshot RowFormat::snapshot_of(ConstRow row, std::int64_t time, std::span<double> values) const {
    const std::int32_t parts = row[Cell::parts];
    Snapshot s{.time = seconds_of(time - row[Cell::age]),
               .position = vector_of(&row[Cell::position], steps_.position_step),
               .epoch = static_cast<std::uint32_t>(row[Cell::epoch]),
               .group = static_cast<std::uint8_t>(parts / Cell::one_group),
               .values = values.first(value_count())};
    if (parts & Cell::has_velocity) s.velocity = vector_of(&row[Cell::velocity], steps_.velocity_step);
    if (parts & Cell::has_acceleration) s.acceleration = vector_of(&row[Cell::acceleration], steps_.acceleration_step);
    if (parts & Cell::has_rotation) s.rotation = rotation_of(row);
    if (parts & Cell::has_spin) s.angular_velocity = vector_of(&row[Cell::spin], steps_.spin_step);
    for (std::size_t i = 0; i < value_count(); ++i) {
        const auto [kind, step, period] = values_.list()[i];
        const std::int32_t cell = row[Cell::values + i];
        if (wraps(kind))
            values[i] = number_within_period(cell, period, moduli_[Cell::values + i], kind == ValueKind::angle);
        else
            values[i] = kind == ValueKind::state ? cell : cell * step;
    }
    return s;
}

}  // namespace deadeye::detail
