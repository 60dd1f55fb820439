#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "deadeye/vec.hpp"
#include "lab/cells.hpp"
#include "lab/clock_check.hpp"
#include "lab/header.hpp"
#include "lab/lines.hpp"
#include "lab/loaded.hpp"
#include "lab/table_options.hpp"

namespace deadeye::lab {

/// A file to read, and where its warnings go.
struct Source {
    std::string name;
    ByteSource bytes;
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    TableOptions options{};  ///< For a file that is a table.
};

/// Streams the rows of a text table, in any of the forms that docs/files.md lists.
///
/// Declare the columns, then loop on `next`. The first fault ends the loop and is kept in `error`.
class Table {
public:
    struct Column {
        std::size_t index;
    };
    using Column3 = std::array<Column, 3>;

    explicit Table(Source source);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;

    Column required(const std::string& name);
    Column optional(const std::string& name);
    /// An optional column that will not be read, and so never makes the file fail.
    Column unused(const std::string& name);
    /// The columns prefix + x, y and z. A required vector may lack its z.
    Column3 required_vector(const std::string& prefix);
    Column3 optional_vector(const std::string& prefix);

    /// Finds the header. `next` calls it if need be.
    bool open();
    bool next();

    [[nodiscard]] bool has(Column column) const { return place(column).cell.has_value(); }
    [[nodiscard]] bool has(const Column3& columns) const {
        return has(columns[0]) || has(columns[1]) || has(columns[2]);
    }
    /// How well its heading names it.
    [[nodiscard]] Fit fit(Column column) const { return place(column).fit; }
    /// Whether its heading is another word for it, and no option named it.
    [[nodiscard]] bool is_by_synonym(Column column) const { return place(column).is_by_synonym; }
    /// Whether it is optional and was not named exactly. Its cells then count as empty, with a warning, if they are not
    /// numbers, and a reader should `ignore` it sooner than fail.
    [[nodiscard]] bool is_dispensable(Column column) const { return place(column).is_dispensable; }
    /// Whether it is dispensable in a file whose required columns have our own names. Version 1.0 read such a file
    /// without it, so the file must not be refused for it even where that would be the safer course.
    [[nodiscard]] bool is_mere_extra(Column column) const { return has_exact_header_ && is_dispensable(column); }
    /// As the file spells it. The file must have the column.
    [[nodiscard]] const std::string& heading(Column column) const { return headings_[*place(column).cell]; }
    /// From now on the file lacks it.
    void ignore(Column column) { places_[column.index] = {}; }
    /// Whether the file or an option says what it counts. Times are converted to seconds, and angles to degrees.
    [[nodiscard]] bool has_unit(Column column) const { return place(column).has_unit; }
    /// Empty for a column that the file lacks.
    [[nodiscard]] std::string_view text(Column column) const;
    /// Any number, infinite ones included. An empty cell gives the fallback, and without one is a fault.
    double unbounded(Column column, std::optional<double> fallback = std::nullopt);
    /// A finite number.
    double number(Column column, std::optional<double> fallback = std::nullopt);
    /// A finite number, or nothing if the cell holds anything else.
    std::optional<double> number_if_any(Column column);
    /// A whole number from 0 to `most`.
    std::uint32_t whole(Column column, std::uint32_t fallback, std::uint32_t most);
    /// Optional parts default to 0.
    Vec3 vector(const Column3& columns);
    /// Absent if the file lacks all three columns or the row leaves them all empty; otherwise every part that the file
    /// has.
    std::optional<Vec3> whole_vector(const Column3& columns);

    void fail(const std::string& cause);
    void fail(Column column, const std::string& cause);
    /// For a fault in the column as a whole, and not in one line.
    void fail_column(Column column, const std::string& cause);
    void warn(const std::string& text) const;
    void warn_of_column(Column column, const std::string& text) const;
    [[nodiscard]] const std::string& error() const { return error_; }
    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& option_prefix() const { return options_.prefix; }

private:
    /// A line that may be the header, as one delimiter splits it.
    struct HeaderLine {
        std::vector<std::string> cells;
        char delimiter = ',';
        std::size_t line = 0;
        bool is_in_comment = false;
        Header header{};
    };
    /// A row that was read while looking for the header.
    struct HeldRow {
        std::string text;
        std::size_t line = 0;
    };

    [[nodiscard]] const Header::Place& place(Column column) const { return places_[column.index]; }
    [[nodiscard]] const std::string& name_of(Column column) const { return columns_[column.index].name.text; }

    // table.cpp
    bool read_line(std::string_view& line);
    bool split_row(std::string_view line);
    void note_comment(std::string_view line);
    bool has_every_cell();
    void watch_time();
    void check_time();

    // table_header.cpp
    HeaderLine as_header(std::string_view line);
    bool is_row_under(const HeaderLine& found, std::string_view line);
    HeaderLine best_header_from(HeaderLine first);
    void find_header();
    void use_given_header();
    void take_row_of_units(HeaderLine& found);
    void adopt(const HeaderLine& found);

    // table_values.cpp
    std::optional<double> parse(Column column, std::string_view cell);
    std::optional<double> in_standard_unit(Column column, std::string_view cell);
    double past_midnights(Column column, std::string_view cell, double seconds);
    std::optional<double> dispensable_number(Column column);

    std::string name_;
    std::function<void(const std::string&)> warn_;
    TableOptions options_;
    LineReader lines_;
    Cells cells_;
    std::vector<WantedColumn> columns_;
    std::vector<Header::Place> places_;  ///< For each column.
    std::vector<std::string> headings_;
    std::string error_;
    std::string joined_;  ///< The text of a row that is not simply the last line read.
    std::deque<HeldRow> held_rows_;
    std::size_t line_ = 0;
    std::size_t needed_cells_ = 0;
    char delimiter_ = 0;  ///< 0 until the header is found.
    bool has_exact_header_ = false;
    bool warned_of_comments_ = false;
    bool warned_of_bad_cells_ = false;

    std::vector<WallClock> clocks_;          ///< For each column.
    std::optional<Column> doubted_time_;     ///< The time, if it was found by synonym.
    std::optional<std::size_t> frame_cell_;  ///< A count of frames to check it against.
    ClockCheck time_check_;

    // One file has one decimal mark. `doubt_` is the fault to report if only numbers like 1,234 ever show which.
    char decimal_mark_ = 0;
    bool mark_is_certain_ = false;
    std::string doubt_;
};

}  // namespace deadeye::lab
