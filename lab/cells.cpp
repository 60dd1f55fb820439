// No CSV library reads every table that release 1.0 did, so the splitting is our own. Those tables may have runs of
// spaces and tabs between cells, a "# note" after the last cell, blanks round a quoted cell, and text after its closing
// quote. libcsv has neither the runs nor the notes. Boost's tokenizer takes a backslash, and not "", as its escape.
// fast-cpp-csv-parser fixes the columns at compile time, and both of those throw, which the playground's build cannot.

#include "lab/cells.hpp"

#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// A # starts a note only if it stands alone, so that "#7" can be an id.
bool starts_note(std::string_view row, std::size_t at) {
    return row[at] == '#' && at > 0 && is_blank(row[at - 1]) && (at + 1 == row.size() || is_blank(row[at + 1]));
}

/// Appends what is in the quotes that open at `at`, and moves `at` past them. Returns false if they never close.
bool take_quoted(std::string_view row, std::size_t& at, std::string& text) {
    for (++at; at < row.size(); ++at) {
        if (row[at] == '"') {
            ++at;
            const bool is_doubled = at < row.size() && row[at] == '"';
            if (!is_doubled) return true;
        }
        text += row[at];
    }
    return false;
}

}  // namespace

bool is_comment(std::string_view line) {
    // These are a spreadsheet's errors in the first cell, and the row must not vanish as a comment.
    for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
        if (line.starts_with(error)) return false;
    }
    // A spreadsheet puts quotes round a comment that has a comma in it.
    return trimmed(line).starts_with('#') || line.starts_with("\"# ");
}

bool is_empty_row(std::string_view line) { return line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos; }

bool Cells::split(std::string_view row, char delimiter) {
    cells_.clear();
    unquoted_.clear();
    unquoted_.reserve(row.size());  // Views into it must not move.
    const bool is_spaced = delimiter == ' ';
    const auto is_delimiter = [&](char letter) { return is_spaced ? is_blank(letter) : letter == delimiter; };
    const auto is_padding = [&](char letter) { return is_blank(letter) && (is_spaced || letter != delimiter); };

    for (std::size_t at = 0;; ++at) {
        while (at < row.size() && is_padding(row[at])) ++at;
        if (is_spaced && (at == row.size() || starts_note(row, at))) return true;

        const bool is_quoted = at < row.size() && row[at] == '"';
        const std::size_t first_unquoted = unquoted_.size();
        if (is_quoted && !take_quoted(row, at, unquoted_)) return false;
        const std::size_t first = at;
        while (at < row.size() && !is_delimiter(row[at]) && !starts_note(row, at)) ++at;
        std::string_view cell = row.substr(first, at - first);
        if (is_quoted) {
            unquoted_ += cell;
            cell = std::string_view(unquoted_).substr(first_unquoted);
        }
        cells_.push_back(trimmed(cell));
        if (at == row.size() || row[at] == '#') return true;
    }
}

}  // namespace deadeye::lab
