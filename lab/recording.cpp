#include "lab/recording.hpp"

#include <cmath>
#include <utility>

#include "lab/ids.hpp"
#include "lab/timed_rows.hpp"

namespace deadeye::lab {
namespace {

constexpr std::size_t most_entities = 1000;
constexpr double longest = 86'400;

/// Nothing is known of an entity in a gap of over a second that is also far longer than its usual step.
void split_into_lives(EntityId entity, const std::vector<Life::Row>& rows, double origin, std::vector<Life>& lives) {
    const double usual_step = (rows.back().time - rows.front().time) / static_cast<double>(rows.size());
    for (auto first = rows.begin(); first != rows.end();) {
        auto last = std::adjacent_find(first, rows.end(), [&](const Life::Row& a, const Life::Row& b) {
            return a.epoch != b.epoch || b.time - a.time > std::max(1.0, 10 * usual_step);
        });
        if (last != rows.end()) ++last;
        lives.push_back({entity, {std::exchange(first, last), last}});
        for (Life::Row& row : lives.back().rows)
            row.time -= origin, row.epoch = static_cast<std::uint32_t>(lives.size());
    }
}

}  // namespace

std::size_t Life::row_at(double time) const {
    return static_cast<std::size_t>(
        std::max<std::ptrdiff_t>(std::ranges::upper_bound(rows, time, {}, &Row::time) - rows.begin(), 1) - 1);
}

Vec3 Life::position(double time) const {
    const std::size_t i = row_at(time);
    if (time <= rows[i].time || i + 1 == rows.size()) return rows[i].position;
    return rows[i].position +
           (rows[i + 1].position - rows[i].position) * ((time - rows[i].time) / (rows[i + 1].time - rows[i].time));
}

Snapshot Life::snapshot(std::size_t row) const {
    // Rows a few milliseconds apart would give mostly rounding noise.
    const Row &now = rows[row], &before = rows[row_at(now.time - 0.015)];
    return {.time = now.time,
            .position = now.position,
            .velocity = now.time > before.time ? (now.position - before.position) / (now.time - before.time) : Vec3{},
            .epoch = now.epoch,
            .values = now.view};
}

Loaded<Recording> read_recording(const Source& source, Views views) {
    Table table(source);
    const auto time = table.required("t"), id = table.optional("id"), epoch = table.optional("epoch");
    const auto position = table.required_vector("");
    const auto yaw = table.optional("yaw"), pitch = table.optional("pitch");
    // A pose file is a recording too.
    table.optional_vector("q");
    table.optional("qw");

    const auto angle_in = [&](Table::Column column) {
        return views == Views::read ? view_angle(table.number(column, 0)) : 0;
    };

    Ids ids;
    std::vector<std::vector<Life::Row>> entities;
    double first = INFINITY, last = -first;
    while (table.next()) {
        const EntityId entity = ids.number_of(table.text(id));
        const Life::Row row{table.number(time),
                            table.whole_vector(position).value_or(Vec3{}),
                            table.whole(epoch, 0, UINT32_MAX),
                            {angle_in(yaw), angle_in(pitch)}};
        first = std::min(first, row.time), last = std::max(last, row.time);
        if (entity >= most_entities) table.fail(id, "there are over 1,000 ids; split the file");
        if (last - first > longest)
            table.fail(time, "the recording is over a day long; if these are milliseconds, name the column t_ms");
        if (length(row.position) > 1e12)
            table.fail(position[0], "the position is over 10^12 from the origin; rescale the recording");
        entities.resize(ids.names().size());
        entities[entity].push_back(row);
    }
    if (!(last > first)) table.fail("a recording needs rows at two times or more");
    if (!table.error().empty()) return {{}, table.error()};

    Recording recording{ids.names(), {}, last - first, views == Views::read && (table.has(yaw) || table.has(pitch))};
    std::size_t repeats = 0;
    for (EntityId entity = 0; entity < entities.size(); ++entity) {
        repeats += order_by_time(entities[entity]);
        split_into_lives(entity, std::exchange(entities[entity], {}), first, recording.lives);
    }
    warn_of_repeats(source, repeats);
    std::ranges::stable_sort(recording.lives, {}, &Life::start);
    return {std::move(recording)};
}

}  // namespace deadeye::lab
