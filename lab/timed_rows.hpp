#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "lab/table.hpp"
#include "lab/text.hpp"

namespace deadeye::lab {

/// Puts rows that have a `time` in order, and keeps the last of those that share one. Returns how many it dropped.
template <class Row>
std::size_t order_by_time(std::vector<Row>& rows) {
    if (!std::ranges::is_sorted(rows, {}, &Row::time)) std::ranges::stable_sort(rows, {}, &Row::time);
    const auto kept =
        std::unique(rows.rbegin(), rows.rend(), [](const Row& a, const Row& b) { return a.time == b.time; }).base();
    const auto dropped = static_cast<std::size_t>(kept - rows.begin());
    rows.erase(rows.begin(), kept);
    return dropped;
}

inline void warn_of_repeats(const Source& source, std::size_t repeats, std::string_view advice = {}) {
    if (repeats == 0) return;
    source.warn(fmt::format("{}: {} repeated time{}; keeping the last row of each{}", source.name, repeats,
                            repeats == 1 ? "" : "s", advice));
}

/// Whether the heading that was taken for the id leaves it open that there are entities at all.
inline bool may_hold_labels(const Table& table, Table::Column id) {
    return table.has(id) && table.fit(id) >= Fit::remote;
}

/// For a column of ids that has been found to hold labels.
inline void warn_of_labels(const Table& table, Table::Column id) {
    table.warn_of_column(id, fmt::format("the names are read as labels along one path; if they are entities, give "
                                         "{}columns id={}",
                                         table.option_prefix(), printable(table.heading(id))));
}

/// For a column that seems to tell entities apart, but has more of them than the command takes.
inline void warn_of_merged_ids(const Table& table, Table::Column id, std::string_view cause_and_remedy) {
    table.warn_of_column(id, fmt::format("all rows are read as one path, since {} has {}", in_quotes(table.heading(id)),
                                         cause_and_remedy));
}

}  // namespace deadeye::lab
