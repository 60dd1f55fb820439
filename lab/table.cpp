// The rows of a table. table_header.cpp finds the header above them, and table_values.cpp reads their cells.

#include "lab/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

// Past this, a quote was more likely left open than put round a long note.
constexpr int most_line_breaks_in_row = 100;

}  // namespace

Table::Table(Source source)
    : name_(std::move(source.name)),
      warn_(std::move(source.warn)),
      options_(std::move(source.options)),
      lines_(std::move(source.bytes)) {}

Table::Column Table::optional(const std::string& name) {
    columns_.push_back({ColumnName(name)});
    places_.emplace_back();
    clocks_.emplace_back();
    return {columns_.size() - 1};
}

Table::Column Table::required(const std::string& name) {
    const Column column = optional(name);
    columns_.back().is_required = true;
    return column;
}

Table::Column Table::unused(const std::string& name) {
    const Column column = optional(name);
    columns_.back().is_unused = true;
    return column;
}

Table::Column3 Table::required_vector(const std::string& prefix) {
    return {required(prefix + "x"), required(prefix + "y"), optional(prefix + "z")};
}

Table::Column3 Table::optional_vector(const std::string& prefix) {
    return {optional(prefix + "x"), optional(prefix + "y"), optional(prefix + "z")};
}

void Table::fail(const std::string& cause) {
    if (error_.empty()) error_ = fmt::format("{}, line {}: {}", name_, std::max<std::size_t>(line_, 1), cause);
}

void Table::fail(Column column, const std::string& cause) {
    if (error_.empty()) error_ = fmt::format("{}, line {}, column {}: {}", name_, line_, name_of(column), cause);
}

void Table::fail_column(Column column, const std::string& cause) {
    if (error_.empty()) error_ = fmt::format("{}, column {}: {}", name_, name_of(column), cause);
}

void Table::warn(const std::string& text) const { warn_(fmt::format("{}, line {}: {}", name_, line_, text)); }

void Table::warn_of_column(Column column, const std::string& text) const {
    warn_(fmt::format("{}, column {}: {}", name_, name_of(column), text));
}

bool Table::read_line(std::string_view& line) {
    if (!held_rows_.empty()) {
        joined_ = std::move(held_rows_.front().text);
        line = joined_;
        line_ = held_rows_.front().line;
        held_rows_.pop_front();
        return true;
    }
    const LineReader::Outcome outcome = lines_.next(line);
    line_ = lines_.number();
    if (outcome == LineReader::Outcome::too_long) fail("the line is over 1 MiB; check that this is a text table");
    if (outcome == LineReader::Outcome::line && line.find('\0') != std::string_view::npos)
        fail("this is not text; save the table as CSV");
    return outcome == LineReader::Outcome::line && error_.empty();
}

bool Table::split_row(std::string_view line) {
    if (cells_.split(line, delimiter_)) return true;
    // A quoted cell may hold line breaks.
    const std::size_t first_line = line_;
    std::string row(line);
    bool is_closed = false;
    for (int breaks = 0; breaks < most_line_breaks_in_row && !is_closed; ++breaks) {
        if (row.size() > LineReader::longest_line || !read_line(line)) break;
        row += '\n';
        row += line;
        joined_ = row;
        is_closed = cells_.split(joined_, delimiter_);
    }
    line_ = first_line;
    if (!is_closed) fail("a quote is never closed; add the closing \"");
    return is_closed;
}

void Table::note_comment(std::string_view line) {
    const bool is_like_a_row = delimiter_ != ' ' && !line.starts_with("# ") && cells_.split(line, delimiter_) &&
                               cells_.size() == headings_.size();
    if (is_like_a_row && !std::exchange(warned_of_comments_, true))
        warn("rows that start with # are comments; if this one is data, put its first cell in quotes");
}

bool Table::has_every_cell() {
    const auto is_filled = [](std::string_view cell) { return !cell.empty(); };
    const auto past_header = cells_.begin() + static_cast<std::ptrdiff_t>(std::min(headings_.size(), cells_.size()));
    const bool overflows = std::any_of(past_header, cells_.end(), is_filled);
    // Between spaces an empty cell leaves no trace, so any missing one could have shifted the rest.
    const std::size_t needed = delimiter_ == ' ' ? headings_.size() : needed_cells_;
    if (cells_.size() >= needed && !overflows) return true;

    std::string remedy = "give every column a cell";
    if (!options_.header.empty())
        remedy = fmt::format("give {}header a name for each, or _ for one that is not to be read", options_.prefix);
    else if (overflows && delimiter_ == ',')
        remedy = "with decimal commas, separate the cells by semicolons";
    fail(fmt::format("the row has {} cells and the header has {}; {}", cells_.size(), headings_.size(), remedy));
    return false;
}

void Table::watch_time() {
    const std::optional<double> time = doubted_time_ ? number_if_any(*doubted_time_) : std::nullopt;
    const bool has_frame = frame_cell_ && *frame_cell_ < cells_.size();
    if (time) time_check_.add(*time, has_frame ? parse_number(cells_[*frame_cell_]) : std::nullopt);
}

void Table::check_time() {
    const std::optional<Column> time = std::exchange(doubted_time_, std::nullopt);
    if (!time) return;
    if (time_check_.lags_frames()) {
        fail_column(*time,
                    fmt::format("{0} does not rise as {1} does, so it may not be the time; give {2}frame-rate to "
                                "count frames, or {2}columns t=NAME",
                                in_quotes(heading(*time)), in_quotes(headings_[*frame_cell_]), options_.prefix));
    } else if (time_check_.counts_down()) {
        warn_of_column(*time, fmt::format("{} falls, so the last row is read as the earliest; if it is a countdown, "
                                          "name another with {}columns t=NAME",
                                          in_quotes(heading(*time)), options_.prefix));
    }
}

bool Table::next() {
    if (!open()) return false;
    for (std::string_view line; read_line(line);) {
        if (is_empty_row(line)) continue;
        if (is_comment(line)) {
            note_comment(line);
            continue;
        }
        if (!split_row(line)) return false;
        const bool repeats_header = std::ranges::equal(cells_, headings_);
        if (repeats_header) continue;
        if (!has_every_cell()) return false;
        watch_time();
        return true;
    }
    if (error_.empty()) check_time();
    if (error_.empty() && !mark_is_certain_) error_ = doubt_;
    return false;
}

}  // namespace deadeye::lab
