#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lab/column_rules.hpp"
#include "lab/table_options.hpp"

namespace deadeye::lab {

/// A column that a command reads.
struct WantedColumn {
    ColumnName name;
    bool is_required = false;
    /// The file's name for it, if an option gives one. It is empty if the column is not to be read.
    std::optional<std::string> chosen{};
    Unit chosen_unit{};  ///< If that option says one, as t_ms=Clock does.
};

/// Puts each of the options' choices with its column. Returns the fault in them, or nothing.
std::string apply_choices(const TableOptions& options, std::span<WantedColumn> columns);

/// A row of headings, matched to the columns that are wanted.
class Header {
public:
    /// Where one of our columns is.
    struct Place {
        std::optional<std::size_t> cell{};
        Fit fit = Fit::none;
        std::optional<std::size_t> rival{};  ///< Another cell that fits as well.
        double per_standard = 1;             ///< How many of the cell's unit make a second or a degree.
        bool has_unit = false;               ///< Whether the heading or an option says what that unit is.
    };
    struct Fault {
        std::size_t column;
        std::string cause;
    };

    Header() = default;
    /// The columns and the options must outlive it.
    Header(std::span<const std::string> headings, std::span<const WantedColumn> columns, const TableOptions& options);

    [[nodiscard]] const Place& place(std::size_t column) const { return places_[column]; }
    /// How many of the columns it has.
    [[nodiscard]] std::size_t found() const;
    /// The columns that it must have and lacks.
    [[nodiscard]] std::vector<std::size_t> missing() const;

    // header_messages.cpp

    /// What stops a header that lacks nothing from being used.
    [[nodiscard]] std::optional<Fault> fault() const;
    /// One text on all that is ignored, guessed or overruled. It is empty if nothing is.
    [[nodiscard]] std::string warning() const;
    /// What is missing, and the option that would supply it.
    [[nodiscard]] std::string advice_on_missing() const;

private:
    [[nodiscard]] Fit fit_in_file(std::size_t column, std::size_t cell) const;
    [[nodiscard]] bool goes_with_x(std::size_t column) const;
    [[nodiscard]] std::optional<std::size_t> column_called(std::string_view name) const;
    [[nodiscard]] Unit unit_of(std::size_t column) const;
    void place_columns(bool those_with_x);
    void drop_doubtful_columns();
    void set_units();

    [[nodiscard]] std::string quoted(std::size_t cell) const;
    [[nodiscard]] std::string choice_option(std::span<const TableOptions::Choice> more) const;
    [[nodiscard]] std::string warning_of_unknown() const;

    std::vector<ColumnName> headings_;
    std::span<const WantedColumn> columns_;
    const TableOptions* options_ = nullptr;
    std::vector<Place> places_;
    std::vector<bool> is_taken_;  ///< For each cell.
};

/// The option that would name the cells of a row of data.
std::string advice_on_no_header(std::span<const std::string> row, std::span<const WantedColumn> columns,
                                const TableOptions& options);

}  // namespace deadeye::lab
