// Finding a table's header and its delimiter. The header is the first line that names every required column, under the
// delimiter that finds the most columns in it. A header inside a comment serves if no plain one follows it.

#include <fmt/format.h>

#include <algorithm>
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
    if (is_comment(line)) line.remove_prefix(std::min(line.find_first_not_of("# \t"), line.size()));
    const auto split_by = [&](char delimiter) {
        HeaderLine split{.cells = {}, .delimiter = delimiter, .line = line_};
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
    first_row_ = {std::string(line), line_};
    if (is_comment(line) || !cells_.split(line, found.delimiter)) return;

    std::vector<std::string> with_units = found.cells;
    bool has_units = false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const std::optional<std::size_t>& cell = found.header.place(column).cell;
        if (!cell || *cell >= cells_.size() || cells_[*cell].empty()) continue;
        if (is_numeric_cell(cells_[*cell])) return;
        const Heading unit(fmt::format("x [{}]", cells_[*cell]));
        const bool is_unit = unit.words.size() == 1 && unit.unit.kind != Unit::Kind::none &&
                             takes_unit(columns_[column].name.text, unit.unit);
        const bool is_dash = cells_[*cell].find_first_not_of("-[]()") == std::string_view::npos;
        if (!is_unit && !is_dash && columns_[column].name.text != "id") return;
        has_units = has_units || is_unit || is_dash;
        if (is_unit && Heading(found.cells[*cell]).unit.kind == Unit::Kind::none)
            with_units[*cell] += fmt::format(" [{}]", cells_[*cell]);
    }
    if (!has_units) return;
    first_row_.reset();
    // The columns stay where they were found, whatever their longer names would now fit.
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Header::Place& place = found.header.place(column);
        if (place.cell && !place.rival && place.fit != Fit::guessed) columns_[column].chosen = with_units[*place.cell];
    }
    found.header = Header(with_units, columns_, options_);
}

void Table::adopt(const HeaderLine& found) {
    line_ = found.line;
    delimiter_ = found.delimiter;
    headings_ = found.cells;
    if (const std::optional<Header::Fault> fault = found.header.fault()) {
        fail(Column{fault->column}, fault->cause);
        return;
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        places_[column] = found.header.place(column);
        if (const std::optional<std::size_t>& cell = places_[column].cell)
            needed_cells_ = std::max(needed_cells_, *cell + 1);
    }
    if (const std::string warning = found.header.warning(); !warning.empty()) warn(warning);
}

void Table::find_header() {
    std::optional<HeaderLine> in_comment;
    std::optional<HeaderLine> closest;
    std::optional<HeaderLine> first_data;
    std::size_t titles = 0;
    std::size_t first_numbers = 0;
    bool is_closest_a_comment = false;
    for (std::string_view line; titles < most_title_lines && read_line(line);) {
        if (is_empty_row(line)) continue;
        HeaderLine candidate = as_header(line);
        const bool is_whole = candidate.header.missing().empty();
        if (is_whole && is_comment(line)) {
            if (!in_comment || candidate.header.found() >= in_comment->header.found())
                in_comment = std::move(candidate);
            continue;
        }
        if (is_whole && first_numbers > 0) {
            line_ = first_numbers;
            return fail("there are rows of numbers above the header; move the header to the top");
        }
        if (is_whole) {
            take_row_of_units(candidate);
            return adopt(candidate);
        }
        if (!is_comment(line) && in_comment) {
            first_row_ = {std::string(line), line_};
            break;
        }
        if (!is_comment(line)) ++titles;
        if (!is_comment(line) && first_numbers == 0 && is_row_of_numbers(line)) first_numbers = line_;
        if (first_data) continue;
        if (!is_comment(line) && is_mostly_numbers(candidate.cells)) {
            first_data = std::move(candidate);
        } else if (!closest || candidate.header.found() >= closest->header.found()) {
            closest = std::move(candidate);
            is_closest_a_comment = is_comment(line);
        }
    }
    if (in_comment) return adopt(*in_comment);

    // Above rows of data, a line that has neither a known name nor their number of cells is only a title.
    const bool is_title = closest && first_data && closest->cells.size() != first_data->cells.size() &&
                          (closest->header.found() == 0 || is_closest_a_comment);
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
    for (std::string_view line; !first_row_ && read_line(line);) {
        if (is_empty_row(line) || is_comment(line)) continue;
        given.delimiter = delimiter_of_row(line);
        given.line = line_;
        // Only a line with no number at all is passed over. Any other is data, however wrong.
        const bool is_title = cells_.split(line, given.delimiter) && std::ranges::none_of(cells_, is_numeric_cell);
        if (!is_title || ++titles > most_title_lines)
            first_row_ = {std::string(line), line_};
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
