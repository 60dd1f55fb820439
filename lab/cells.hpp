#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deadeye::lab {

/// Whether a line is a comment, and not a row.
bool is_comment(std::string_view line);

/// Whether a line has nothing but delimiters, as a spreadsheet saves an empty row.
bool is_empty_row(std::string_view line);

/// The cells of one row, trimmed and unquoted. They refer to the row's text and to this object.
class Cells {
public:
    /// A space as the delimiter means any run of spaces and tabs. Returns false if a quote is left open.
    bool split(std::string_view row, char delimiter);

    [[nodiscard]] std::size_t size() const { return cells_.size(); }
    std::string_view operator[](std::size_t i) const { return cells_[i]; }
    [[nodiscard]] auto begin() const { return cells_.begin(); }
    [[nodiscard]] auto end() const { return cells_.end(); }

private:
    std::vector<std::string_view> cells_;
    std::string unquoted_;
};

}  // namespace deadeye::lab
