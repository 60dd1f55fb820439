#include "lab/cells.hpp"

#include "lab/text.hpp"

namespace deadeye::lab {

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
    const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
    const auto is_delimiter = [&](char c) { return delimiter == ' ' ? is_blank(c) : c == delimiter; };
    const auto starts_comment = [&](std::size_t at) {
        return row[at] == '#' && at > 0 && is_blank(row[at - 1]) && (at + 1 == row.size() || is_blank(row[at + 1]));
    };

    for (std::size_t at = 0;; ++at) {
        while (at < row.size() && is_blank(row[at]) && (delimiter == ' ' || row[at] != delimiter)) ++at;
        if (delimiter == ' ' && (at == row.size() || starts_comment(at))) return true;

        const bool is_quoted = at < row.size() && row[at] == '"';
        const std::size_t first_unquoted = unquoted_.size();
        if (is_quoted) {
            for (++at;; ++at) {
                if (at == row.size()) return false;
                if (row[at] == '"' && !row.substr(at).starts_with("\"\"")) break;
                unquoted_ += row[at];
                if (row[at] == '"') ++at;
            }
            ++at;
        }
        const std::size_t first = at;
        while (at < row.size() && !is_delimiter(row[at]) && !starts_comment(at)) ++at;
        if (is_quoted) unquoted_ += row.substr(first, at - first);
        cells_.push_back(
            trimmed(is_quoted ? std::string_view(unquoted_).substr(first_unquoted) : row.substr(first, at - first)));
        if (at == row.size() || row[at] == '#') return true;
    }
}

}  // namespace deadeye::lab
