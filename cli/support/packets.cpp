#include "cli/support/packets.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cli/support/errors.hpp"
#include "lab/time_steps.hpp"
#include "lab/timed_rows.hpp"
#include "lab/velocity_check.hpp"

namespace deadeye::cli {
namespace {

// Beyond this a double cannot tell one frame's time from the next at every rate.
constexpr double latest_arrival = 1e12;

}  // namespace

std::deque<Packet> read_packets(const lab::Source& source, lab::Ids& ids, lab::Views views) {
    using Column = lab::Table::Column;
    lab::Table table(source);
    const Column arrival = table.required("arrival");
    const Column time = table.required("t");
    const Column id = table.optional("id");
    const Column epoch = table.optional("epoch");
    const lab::Table::Column3 position = table.required_vector("");
    const lab::Table::Column3 velocity = table.optional_vector("v");
    const Column yaw = views == lab::Views::read ? table.optional("yaw") : table.unused("yaw");
    const Column pitch = views == lab::Views::read ? table.optional("pitch") : table.unused("pitch");
    table.open();

    // The angles are only hints, so a file is not refused for them.
    bool has_warned = false;
    const auto angle_in = [&](Column column) -> std::optional<double> {
        if (views == lab::Views::ignore || table.text(column).empty()) return {};
        if (const std::optional<double> degrees = table.number_if_any(column)) return lab::view_angle(*degrees);
        if (!std::exchange(has_warned, true))
            table.warn("a yaw or pitch is not a number of degrees; such cells count as empty");
        return {};
    };
    std::deque<Packet> packets;
    lab::TimeSteps arrival_steps;
    lab::TimeSteps time_steps;
    lab::LabelCheck labels(lab::may_hold_labels(table, id));
    while (table.next()) {
        const std::optional<Vec3> given_velocity = table.whole_vector(velocity);
        const Packet packet{.arrival = table.number(arrival),
                            .time = table.number(time),
                            .position = table.whole_vector(position).value_or(Vec3{}),
                            .velocity = given_velocity.value_or(Vec3{}),
                            .view = {angle_in(yaw), angle_in(pitch)},
                            .id = ids.number_of(table.text(id)),
                            .epoch = table.whole(epoch, 0, UINT32_MAX),
                            .line = static_cast<std::uint32_t>(table.line()),
                            .has_velocity = given_velocity.has_value()};
        packets.push_back(packet);
        arrival_steps.add(packet.id, packet.arrival);
        time_steps.add(packet.id, packet.time);
        labels.add(packet.arrival, table.text(id), packet.id);
        if (ids.names().size() > lab::Ids::most && !labels.are_labels() && !table.is_mere_extra(id))
            table.fail(id, "there are over 100,000 ids; split the file");
        if (std::abs(packet.arrival) >= latest_arrival)
            table.fail(arrival, "the time is over 10^12 s; " + arrival_steps.unit_advice(table));
    }
    if (packets.empty()) table.fail("there are no packets; add a row");
    // Both clocks are usually in one unit, so one message serves.
    if (table.has_unit(arrival))
        time_steps.check(table, time, lab::TimeSteps::IfLong::refuse);
    else
        arrival_steps.check(table, arrival, lab::TimeSteps::IfLong::refuse);
    expect_no_error(table.error());
    if (ids.names().size() > (labels.are_labels() ? 1 : lab::Ids::most)) {
        if (labels.are_labels())
            lab::warn_of_labels(table, id);
        else
            lab::warn_of_merged_ids(table, id, "over 100,000 ids; if they are entities, split the file");
        ids = {};
        for (Packet& packet : packets) packet.id = ids.number_of("");
    }
    lab::VelocityCheck velocities;
    for (const Packet& packet : packets) {
        if (packet.has_velocity) velocities.add(packet.id, packet.time, packet.position, packet.velocity);
    }
    if (velocities.rejects(table, velocity)) {
        for (Packet& packet : packets) packet.has_velocity = false;
    }
    if (!std::ranges::is_sorted(packets, {}, &Packet::arrival)) std::ranges::stable_sort(packets, {}, &Packet::arrival);
    return packets;
}

}  // namespace deadeye::cli
