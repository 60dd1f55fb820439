// Finding a table's header and its delimiter. The header is a line that names every required column, under the
// delimiter that finds the most columns in it. A header inside a comment serves if no plain one follows it. A title in
// prose can name those columns too, so the first row of data decides between such lines.

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "lab/clock_text.hpp"
#include "lab/table.hpp"
#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

constexpr std::size_t most_title_lines = 100;
// As many as a spreadsheet has. Every heading is compared with every column, so there must be some limit.
constexpr std::size_t most_headings_by_rule = 16'384;

bool is_numeric_cell(std::string_view cell) {
    std::string text(cell);
    std::ranges::replace(text, ',', '.');
    return parse_number(text) || parse_clock_text(cell);
}

bool is_mostly_numbers(std::span<const std::string> cells) {
    const auto numbers = static_cast<std::size_t>(std::ranges::count_if(cells, is_numeric_cell));
    return numbers >= 2 && 2 * numbers >= cells.size();
}

/// Whether a line above the header is data, which would be lost, and not a title such as "2024,,".
bool is_row_of_numbers(std::string_view line) {
    const auto is_delimiter = [](char letter) { return std::string_view(",; \t").find(letter) != std::string::npos; };
    return line.find_first_not_of("0123456789+-.eE,; \t") == std::string_view::npos &&
           std::ranges::count_if(line, is_delimiter) > 1 && !line.ends_with(",,");
}

/// Between spaces, a unit in brackets looks like a heading of its own.
void join_units_to_headings(std::vector<std::string>& cells) {
    std::vector<std::string> headings;
    for (std::string& cell : cells) {
        const bool is_in_brackets = cell.find_first_of("([") == 0 && cell.find_last_of(")]") == cell.size() - 1;
        if (is_in_brackets && !headings.empty() && Heading("x " + cell).unit.kind != Unit::Kind::none)
            headings.back() += ' ' + cell;
        else
            headings.push_back(std::move(cell));
    }
    cells = std::move(headings);
}

/// The delimiter of a row of data. A comma may be a decimal mark, and a space may pad any other, so they come last.
char delimiter_of_row(std::string_view line) {
    Cells cells;
    for (const char delimiter : {';', '\t', '|', ','}) {
        if (cells.split(line, delimiter) && cells.size() > 1) return delimiter;
    }
    return ' ';
}

}  // namespace

Table::HeaderLine Table::as_header(std::string_view line) {
    const bool is_in_comment = is_comment(line);
    if (is_in_comment) line.remove_prefix(std::min(line.find_first_not_of("# \t"), line.size()));
    const auto split_by = [&](char delimiter) {
        HeaderLine split{.cells = {}, .delimiter = delimiter, .line = line_, .is_in_comment = is_in_comment};
        if (cells_.split(line, delimiter)) split.cells.assign(cells_.begin(), cells_.end());
        if (delimiter == ' ') join_units_to_headings(split.cells);
        const std::size_t count = std::min(split.cells.size(), most_headings_by_rule);
        split.header = Header(std::span(split.cells).first(count), columns_, options_);
        return split;
    };
    HeaderLine best = split_by(',');
    for (const char delimiter : {';', '\t', '|', ' '}) {
        if (delimiter != ' ' && line.find(delimiter) == std::string_view::npos) continue;
        HeaderLine other = split_by(delimiter);
        if (other.header.found() > best.header.found()) best = std::move(other);
    }
    // A line that is not the header is only shown in a message, where its likeliest delimiter serves best.
    return best.header.missing().empty() ? best : split_by(delimiter_of_row(line));
}

/// Loggers and laboratory tools put the units in a row of their own, below the names.
void Table::take_row_of_units(HeaderLine& found) {
    std::string_view line;
    do {
        if (!read_line(line)) return;
    } while (is_empty_row(line));
    held_rows_.push_front({std::string(line), line_});
    if (is_comment(line) || !cells_.split(line, found.delimiter)) return;

    Header with_units = found.header;
    bool has_units = false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Header::Place& place = found.header.place(column);
        if (!place.cell || *place.cell >= cells_.size() || cells_[*place.cell].empty()) continue;
        const std::string_view cell = cells_[*place.cell];
        if (is_numeric_cell(cell)) return;
        const Heading unit(fmt::format("x [{}]", cell));
        const bool is_unit = unit.words.size() == 1 && unit.unit.kind != Unit::Kind::none &&
                             takes_unit(columns_[column].name.text, unit.unit);
        const bool is_dash = cell.find_first_not_of("-[]()") == std::string_view::npos;
        if (!is_unit && !is_dash && columns_[column].name.text != "id") return;
        has_units = has_units || is_unit || is_dash;
        if (is_unit) with_units.give_unit(*place.cell, unit.unit);
    }
    if (!has_units) return;
    held_rows_.pop_front();
    found.header = std::move(with_units);
}

void Table::adopt(const HeaderLine& found) {
    line_ = found.line;
    delimiter_ = found.delimiter;
    headings_ = found.cells;
    has_exact_header_ = found.header.is_exact();
    if (const std::optional<Header::Fault> fault = found.header.fault()) {
        fail(Column{fault->column}, fault->cause);
        return;
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        places_[column] = found.header.place(column);
        const Header::Place& place = places_[column];
        if (place.cell && !place.is_dispensable) needed_cells_ = std::max(needed_cells_, *place.cell + 1);
        if (name_of({column}) == "t" && place.is_by_synonym) doubted_time_ = Column{column};
    }
    frame_cell_ = found.header.frames_beside_time();
    if (const std::string warning = found.header.warning(); !warning.empty()) warn(warning);
}

/// Whether a line has the header's number of cells, and figures in those that are required.
bool Table::is_row_under(const HeaderLine& found, std::string_view line) {
    if (is_comment(line) || !cells_.split(line, found.delimiter)) return false;
    if (found.delimiter == ' ' && cells_.size() != found.cells.size()) return false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (!columns_[column].is_required) continue;
        const std::size_t cell = *found.header.place(column).cell;
        if (cell >= cells_.size() || cells_[cell].find_first_of("0123456789") == std::string_view::npos) return false;
    }
    return true;
}

/// Reads on from a line that could be the header to the first row of data, and gives the best header up to there.
/// The lines below that header are held, to be read again as rows.
Table::HeaderLine Table::best_header_from(HeaderLine first) {
    const auto is_beyond_doubt = [](const HeaderLine& found) {
        return !found.is_in_comment && found.delimiter != ' ' && found.header.is_exact();
    };
    std::vector<HeaderLine> candidates{std::move(first)};
    std::deque<HeldRow> passed;
    std::size_t titles = 0;
    for (std::string_view line; !is_beyond_doubt(candidates.front()) && titles < most_title_lines && read_line(line);) {
        if (is_empty_row(line)) continue;
        if (!is_comment(line)) ++titles;
        if (!is_comment(line) || passed.size() < most_title_lines) passed.push_back({std::string(line), line_});
        if (std::ranges::any_of(candidates, [&](const HeaderLine& found) { return is_row_under(found, line); })) break;

        HeaderLine later = as_header(line);
        if (!later.header.missing().empty()) {
            if (is_row_of_numbers(line)) break;
            continue;
        }
        if (!candidates.front().is_in_comment && later.cells == candidates.front().cells) continue;
        // Under any earlier header, a plain line of names would be a bad row.
        if (!later.is_in_comment) candidates.clear();
        if (candidates.size() == most_title_lines) candidates.pop_back();
        candidates.push_back(std::move(later));
    }
    const auto merit = [&](const HeaderLine& found) {
        const bool fits_data = !passed.empty() && is_row_under(found, passed.back().text);
        const bool is_exact = found.header.is_exact();
        const std::size_t columns = is_exact ? found.header.found_exactly() : found.header.found();
        return std::tuple(fits_data, is_exact, !found.is_in_comment, columns, found.line);
    };
    const HeaderLine& best = *std::ranges::max_element(candidates, {}, merit);
    std::erase_if(passed, [&](const HeldRow& row) {
        return row.line <= best.line || (best.is_in_comment && is_comment(row.text));
    });
    held_rows_ = std::move(passed);
    return best;
}

void Table::find_header() {
    std::optional<HeaderLine> closest;
    std::optional<HeaderLine> first_data;
    std::size_t titles = 0;
    std::size_t first_numbers = 0;
    for (std::string_view line; titles < most_title_lines && read_line(line);) {
        if (is_empty_row(line)) continue;
        HeaderLine candidate = as_header(line);
        if (candidate.header.missing().empty()) {
            HeaderLine found = best_header_from(std::move(candidate));
            if (found.is_in_comment) return adopt(found);
            if (first_numbers > 0) {
                line_ = first_numbers;
                return fail("there are rows of numbers above the header; move the header to the top");
            }
            take_row_of_units(found);
            return adopt(found);
        }
        if (!is_comment(line)) ++titles;
        if (!is_comment(line) && first_numbers == 0 && is_row_of_numbers(line)) first_numbers = line_;
        if (first_data) continue;
        if (!is_comment(line) && is_mostly_numbers(candidate.cells)) {
            first_data = std::move(candidate);
        } else if (!closest || candidate.header.found() >= closest->header.found()) {
            closest = std::move(candidate);
        }
    }

    // Above rows of data, a line that has neither a known name nor their number of cells is only a title.
    const bool is_title = closest && first_data && closest->cells.size() != first_data->cells.size() &&
                          (closest->header.found() == 0 || closest->is_in_comment);
    if (closest && !is_title) {
        line_ = closest->line;
        fail(closest->header.advice_on_missing());
    } else if (first_data) {
        line_ = first_data->line;
        fail(advice_on_no_header(first_data->cells, columns_, options_));
    } else {
        std::vector<std::string> names;
        for (const std::size_t column : Header({}, columns_, options_).missing()) names.push_back(name_of({column}));
        fail(fmt::format("the file is empty; it needs a header with the columns {}", fmt::join(names, ", ")));
    }
}

void Table::use_given_header() {
    HeaderLine given{.cells = options_.header, .header = Header(options_.header, columns_, options_)};
    if (const std::vector<std::size_t> missing = given.header.missing(); !missing.empty()) {
        error_ = fmt::format("{}header: it lacks the column {}", options_.prefix, name_of({missing.front()}));
        return;
    }
    std::size_t titles = 0;
    for (std::string_view line; held_rows_.empty() && read_line(line);) {
        if (is_empty_row(line) || is_comment(line)) continue;
        given.delimiter = delimiter_of_row(line);
        given.line = line_;
        // Only a line with no number at all is passed over. Any other is data, however wrong.
        const bool is_title = cells_.split(line, given.delimiter) && std::ranges::none_of(cells_, is_numeric_cell);
        if (!is_title || ++titles > most_title_lines)
            held_rows_.push_back({std::string(line), line_});
        else if (titles == 1)
            warn(fmt::format("{}header is used in place of {}", options_.prefix, in_quotes(line)));
    }
    adopt(given);
}

bool Table::open() {
    if (delimiter_ != 0 || !error_.empty()) return error_.empty();
    error_ = apply_choices(options_, columns_);
    if (!error_.empty()) return false;
    if (options_.header.empty())
        find_header();
    else
        use_given_header();
    return error_.empty();
}

}  // namespace deadeye::lab
