// Finding the header, and the rows below it. table_values.cpp reads the cells.

#include "lab/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

constexpr std::size_t most_title_lines = 100;

std::string_view usual_name(std::string_view name) {
    if (name == "time" || name == "timestamp" || name == "t_ms") return "t";
    return name == "tx" || name == "ty" || name == "tz" ? name.substr(1) : name;
}

bool is_comment(std::string_view line) {
    // These are a spreadsheet's errors in the first cell, and the row must not vanish as a comment.
    for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
        if (line.starts_with(error)) return false;
    }
    // A spreadsheet puts quotes round a comment that has a comma in it.
    return trimmed(line).starts_with('#') || line.starts_with("\"# ");
}

bool is_empty_row(std::string_view line) { return line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos; }

}  // namespace

Table::Column Table::optional(const std::string& name) {
    names_.push_back(name);
    columns_.emplace_back();
    return {columns_.size() - 1};
}

Table::Column Table::required(const std::string& name) {
    const Column column = optional(name);
    columns_.back().required = true;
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
    if (error_.empty()) error_ = fmt::format("{}, line {}, column {}: {}", name_, line_, names_[column.index], cause);
}

void Table::warn(const std::string& text) const { warn_(fmt::format("{}, line {}: {}", name_, line_, text)); }

bool Table::read_line(std::string_view& line) {
    const LineReader::Outcome outcome = lines_.next(line);
    line_ = lines_.number();
    if (outcome == LineReader::Outcome::too_long) fail("the line is over 1 MiB; check that this is a text table");
    if (outcome == LineReader::Outcome::line && line.find('\0') != std::string_view::npos)
        fail("this is not text; save the table as CSV");
    return outcome == LineReader::Outcome::line && error_.empty();
}

std::optional<std::size_t> Table::column_named(std::string_view heading) const {
    const std::string name = folded(heading);
    const auto found = std::ranges::find(names_, usual_name(name));
    if (found == names_.end()) return std::nullopt;
    return found - names_.begin();
}

Table::Header Table::as_header(std::string_view line) {
    if (is_comment(line)) line.remove_prefix(std::min(line.find_first_not_of("# \t"), line.size()));
    Header best{std::string(line), ',', line_, 0, "?"};
    for (const char delimiter : {',', ';', '\t', '|', ' '}) {
        if (!cells_.split(line, delimiter)) continue;
        std::vector<bool> seen(columns_.size());
        for (const std::string_view cell : cells_) {
            if (const auto column = column_named(cell)) seen[*column] = true;
        }
        const auto known = static_cast<std::size_t>(std::ranges::count(seen, true));
        if (known <= best.known && delimiter != ',') continue;
        best = {best.text, delimiter, line_, known};
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (columns_[i].required && !seen[i]) best.missing += (best.missing.empty() ? "" : ", ") + names_[i];
        }
    }
    return best;
}

void Table::adopt(const Header& header) {
    const std::size_t reading = std::exchange(line_, header.line);
    delimiter_ = header.delimiter;
    cells_.split(header.text, delimiter_);
    headings_.assign(cells_.begin(), cells_.end());
    for (std::size_t i = 0; i < headings_.size(); ++i) {
        const std::string name = folded(headings_[i]);
        if (const auto column = column_named(name)) {
            if (columns_[*column].cell) fail({*column}, "the header gives this column twice; remove or rename one");
            columns_[*column].cell = i;
            columns_[*column].divisor = name == "t_ms" ? 1000 : 1;
            needed_cells_ = i + 1;
        } else if (!name.empty() && i < 256) {
            warn(fmt::format("ignoring the unknown column {}; did you mean '{}'?", in_quotes(headings_[i]),
                             nearest(name, names_)));
        }
    }
    line_ = reading;
}

bool Table::open() {
    if (delimiter_ != 0 || !error_.empty()) return error_.empty();
    Header closest, in_comment;
    std::size_t titles = 0, first_numbers = 0;
    for (std::string_view line; titles < most_title_lines && read_line(line);) {
        if (is_empty_row(line)) continue;
        const Header header = as_header(line);
        if (header.missing.empty() && is_comment(line)) {
            if (header.known >= in_comment.known) in_comment = header;
        } else if (header.missing.empty()) {
            if (first_numbers > 0) {
                line_ = first_numbers;
                fail("there are rows of numbers above the header; move the header to the top");
            }
            adopt(header);
            return error_.empty();
        } else if (!is_comment(line) && in_comment.line > 0) {
            first_row_ = line;
            break;
        } else if (!is_comment(line)) {
            ++titles;
            const bool is_numbers = line.find_first_not_of("0123456789+-.eE,; \t") == std::string_view::npos;
            if (is_numbers && first_numbers == 0 &&
                std::ranges::count_if(line, [](char c) { return c == ',' || c == ';' || c == ' ' || c == '\t'; }) > 1 &&
                !line.ends_with(",,"))
                first_numbers = line_;
        }
        if (closest.line == 0 || header.known > closest.known) closest = header;
    }
    if (in_comment.line > 0) {
        adopt(in_comment);
    } else if (error_.empty()) {
        line_ = closest.line;
        if (closest.line == 0) fail("the file is empty; it needs a header with the columns " + as_header("").missing);
        fail(fmt::format("no header names the columns {}; add them to the header, which seems to be {}",
                         closest.missing, in_quotes(closest.text)));
    }
    return error_.empty();
}

bool Table::split_row(std::string_view line) {
    if (cells_.split(line, delimiter_)) return true;
    // A quoted cell may hold line breaks.
    const std::size_t first_line = line_;
    joined_ = line;
    for (int extra = 0; extra < 100 && joined_.size() <= LineReader::longest_line && read_line(line); ++extra) {
        (joined_ += '\n') += line;
        if (cells_.split(joined_, delimiter_)) {
            line_ = first_line;
            return true;
        }
    }
    line_ = first_line;
    fail("a quote is never closed; add the closing \"");
    return false;
}

bool Table::next() {
    if (!open()) return false;
    for (std::string_view line; first_row_ || read_line(line);) {
        if (first_row_) {
            line = joined_ = *first_row_;
            first_row_.reset();
        }
        if (is_empty_row(line)) continue;
        if (is_comment(line)) {
            const bool is_like_a_row = delimiter_ != ' ' && !line.starts_with("# ") && cells_.split(line, delimiter_) &&
                                       cells_.size() == headings_.size();
            if (is_like_a_row && !std::exchange(warned_of_comments_, true))
                warn("rows that start with # are comments; if this one is data, put its first cell in quotes");
            continue;
        }
        if (!split_row(line)) return false;
        if (std::ranges::equal(cells_, headings_)) continue;

        const auto filled = [](std::string_view cell) { return !cell.empty(); };
        const bool overflows =
            cells_.size() > headings_.size() &&
            std::any_of(cells_.begin() + static_cast<std::ptrdiff_t>(headings_.size()), cells_.end(), filled);
        // Between spaces an empty cell leaves no trace, so any missing one could have shifted the rest.
        if (cells_.size() >= (delimiter_ == ' ' ? headings_.size() : needed_cells_) && !overflows) return true;
        fail(fmt::format("the row has {} cells and the header has {}; {}", cells_.size(), headings_.size(),
                         overflows && delimiter_ == ',' ? "with decimal commas, separate the cells by semicolons"
                                                        : "give every column a cell"));
        return false;
    }
    if (error_.empty() && !mark_is_certain_) error_ = doubt_;
    return false;
}

}  // namespace deadeye::lab
