#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "deadeye/vec.hpp"
#include "lab/cells.hpp"
#include "lab/lines.hpp"

namespace deadeye::lab {

/// A file to read, and where its warnings go.
struct Source {
    std::string name;
    ByteSource bytes;
    std::function<void(const std::string&)> warn = [](const std::string&) {};
};

/// A value, or a message that gives the file, line, column, cause and remedy.
template <class T>
struct Loaded {
    T value{};
    std::string error{};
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

    explicit Table(Source source)
        : name_(std::move(source.name)), warn_(std::move(source.warn)), lines_(std::move(source.bytes)) {}

    Column required(const std::string& name);
    Column optional(const std::string& name);
    /// The columns prefix + x, y and z. A required vector may lack its z.
    Column3 required_vector(const std::string& prefix);
    Column3 optional_vector(const std::string& prefix);

    /// Finds the header. `next` calls it if need be.
    bool open();
    bool next();

    [[nodiscard]] bool has(Column column) const { return columns_[column.index].cell.has_value(); }
    [[nodiscard]] bool has(const Column3& columns) const {
        return has(columns[0]) || has(columns[1]) || has(columns[2]);
    }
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
    void warn(const std::string& text) const;
    [[nodiscard]] const std::string& error() const { return error_; }
    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    struct Declared {
        bool required = false;
        std::optional<std::size_t> cell{};
        double divisor = 1;
    };
    struct Header {
        std::string text;
        char delimiter = ',';
        std::size_t line = 0, known = 0;
        std::string missing{};
    };

    bool read_line(std::string_view& line);
    [[nodiscard]] std::optional<std::size_t> column_named(std::string_view heading) const;
    Header as_header(std::string_view line);
    void adopt(const Header& header);
    bool split_row(std::string_view line);
    std::optional<double> parse(Column column, std::string_view cell);

    std::string name_;
    std::function<void(const std::string&)> warn_;
    LineReader lines_;
    Cells cells_;
    std::vector<std::string> names_, headings_;
    std::vector<Declared> columns_;
    std::string error_, joined_;
    std::optional<std::string> first_row_;
    std::size_t line_ = 0, needed_cells_ = 0;
    char delimiter_ = 0;
    bool warned_of_comments_ = false;

    // One file has one decimal mark. `doubt_` is the fault to report if only numbers like 1,234 ever show which.
    char decimal_mark_ = 0;
    bool mark_is_certain_ = false;
    std::string doubt_;
};

}  // namespace deadeye::lab
