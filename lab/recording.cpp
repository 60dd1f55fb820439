#include "lab/recording.hpp"

#include <cmath>
#include <utility>

#include "lab/ids.hpp"
#include "lab/time_steps.hpp"
#include "lab/timed_rows.hpp"

namespace deadeye::lab {
namespace {

constexpr std::size_t most_entities = 1000;
constexpr double longest_recording_seconds = 86'400;
constexpr double farthest_position = 1e12;
// A replay's work grows with the ids times the length. This much takes a minute or two.
constexpr double many_entity_seconds = 1e6;

// Nothing is known of an entity in a gap that is both this long and this many of its usual steps.
constexpr double least_gap_seconds = 1;
constexpr double least_gap_steps = 10;

// Rows that are closer than this would give a velocity that is mostly rounding noise.
constexpr double least_velocity_seconds = 0.015;

void split_into_lives(EntityId entity, const std::vector<Life::Row>& rows, double origin, std::vector<Life>& lives) {
    const double usual_step = (rows.back().time - rows.front().time) / static_cast<double>(rows.size());
    const double least_gap = std::max(least_gap_seconds, least_gap_steps * usual_step);
    const auto is_break = [&](const Life::Row& a, const Life::Row& b) {
        return a.epoch != b.epoch || b.time - a.time > least_gap;
    };
    for (auto first = rows.begin(); first != rows.end();) {
        auto last = std::adjacent_find(first, rows.end(), is_break);
        if (last != rows.end()) ++last;
        lives.push_back({entity, {first, last}});
        for (Life::Row& row : lives.back().rows) {
            row.time -= origin;
            row.epoch = static_cast<std::uint32_t>(lives.size());
        }
        first = last;
    }
}

/// A recording as its file has it.
struct RecordedRows {
    std::vector<std::string> ids;
    std::vector<std::vector<Life::Row>> entities;
    double first_time = HUGE_VAL;
    double last_time = -HUGE_VAL;
    bool has_ids = false;
    bool has_view = false;

    void merge_entities() {
        for (std::size_t i = 1; i < entities.size(); ++i)
            entities[0].insert(entities[0].end(), entities[i].begin(), entities[i].end());
        entities.resize(1);
        ids = {"0"};
    }
};

RecordedRows read_recorded_rows(Table& table, Views views) {
    const Table::Column time = table.required("t");
    const Table::Column id = table.optional("id");
    const Table::Column epoch = table.optional("epoch");
    const Table::Column3 position = table.required_vector("");
    const Table::Column yaw = views == Views::read ? table.optional("yaw") : table.unused("yaw");
    const Table::Column pitch = views == Views::read ? table.optional("pitch") : table.unused("pitch");
    // A pose file is a recording too.
    table.optional_vector("q");
    table.optional("qw");
    table.open();

    const auto angle_in = [&](Table::Column column) {
        return views == Views::read ? view_angle(table.number(column, 0)) : 0;
    };
    RecordedRows rows;
    Ids ids;
    TimeSteps steps;
    LabelCheck labels(may_hold_labels(table, id));
    std::size_t row_count = 0;
    const auto has_an_id_a_row = [&] { return ids.names().size() == row_count; };
    const auto are_labels = [&] { return labels.are_labels() || (table.is_dispensable(id) && has_an_id_a_row()); };
    const std::string without_ids = fmt::format("if it is all one entity, give {}columns id=", table.option_prefix());
    while (table.next()) {
        const EntityId entity = ids.number_of(table.text(id));
        const Life::Row row{.time = table.number(time),
                            .position = table.whole_vector(position).value_or(Vec3{}),
                            .epoch = table.whole(epoch, 0, UINT32_MAX),
                            .view = {angle_in(yaw), angle_in(pitch)}};
        rows.first_time = std::min(rows.first_time, row.time);
        rows.last_time = std::max(rows.last_time, row.time);
        steps.add(entity, row.time);
        labels.add(row.time, table.text(id), entity);
        ++row_count;
        if (ids.names().size() > most_entities && !are_labels() && !table.is_mere_extra(id))
            table.fail(id, "there are over 1,000 ids; split the file, or " + without_ids);
        if (rows.last_time - rows.first_time > longest_recording_seconds)
            table.fail(time, "the recording is over a day long; split it, or " + steps.unit_advice(table));
        if (length(row.position) > farthest_position)
            table.fail(position[0], "the position is over 10^12 from the origin; rescale the recording");
        rows.entities.resize(ids.names().size());
        rows.entities[entity].push_back(row);
    }
    if (!(rows.last_time > rows.first_time)) table.fail("a recording needs rows at two times or more");
    steps.check(table, time, TimeSteps::IfLong::refuse);

    rows.ids = ids.names();
    rows.has_ids = table.has(id);
    rows.has_view = views == Views::read && (table.has(yaw) || table.has(pitch));
    if (!table.error().empty() || rows.ids.size() == 1) return rows;
    if (are_labels()) {
        warn_of_labels(table, id);
        rows.merge_entities();
    } else if (rows.ids.size() > most_entities) {
        warn_of_merged_ids(table, id, "over 1,000 ids; if they are entities, split the file");
        rows.merge_entities();
    } else if (has_an_id_a_row()) {
        table.warn_of_column(id, "every row has an id of its own, so nothing moves; " + without_ids);
    }
    return rows;
}

}  // namespace

std::size_t Life::row_at(double time) const {
    const auto after = std::ranges::upper_bound(rows, time, {}, &Row::time);
    return after == rows.begin() ? 0 : static_cast<std::size_t>(after - rows.begin()) - 1;
}

Vec3 Life::position(double time) const {
    const std::size_t i = row_at(time);
    const Row& before = rows[i];
    if (time <= before.time || i + 1 == rows.size()) return before.position;
    const Row& after = rows[i + 1];
    return before.position + (after.position - before.position) * ((time - before.time) / (after.time - before.time));
}

Snapshot Life::snapshot(std::size_t row) const {
    const Row& now = rows[row];
    const Row& before = rows[row_at(now.time - least_velocity_seconds)];
    return {.time = now.time,
            .position = now.position,
            .velocity = now.time > before.time ? (now.position - before.position) / (now.time - before.time) : Vec3{},
            .epoch = now.epoch,
            .values = now.view};
}

Loaded<Recording> read_recording(const Source& source, Views views) {
    Table table(source);
    RecordedRows rows = read_recorded_rows(table, views);
    if (!table.error().empty()) return {{}, table.error()};

    Recording recording{.ids = std::move(rows.ids),
                        .lives = {},
                        .duration = rows.last_time - rows.first_time,
                        .has_view = rows.has_view};
    std::size_t repeats = 0;
    for (EntityId entity = 0; entity < rows.entities.size(); ++entity) {
        repeats += order_by_time(rows.entities[entity]);
        split_into_lives(entity, std::exchange(rows.entities[entity], {}), rows.first_time, recording.lives);
    }
    std::ranges::stable_sort(recording.lives, {}, &Life::start);

    const std::string id_advice =
        fmt::format("; if they are of several entities, give {}columns id=NAME", table.option_prefix());
    warn_of_repeats(source, repeats, rows.has_ids ? "" : id_advice);
    if (static_cast<double>(recording.ids.size()) * recording.duration > many_entity_seconds) {
        source.warn(
            fmt::format("{}: {} ids over {:.3g} hours may take from minutes to hours to replay; a part of the "
                        "file would be quicker",
                        source.name, recording.ids.size(), recording.duration / 3600));
    }
    return {std::move(recording)};
}

}  // namespace deadeye::lab
