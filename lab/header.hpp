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
    bool is_unused = false;  ///< Its name is known, but its cells are never read.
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
        /// Whether the rules took the heading for another word for it, which its values should then bear out.
        bool is_by_synonym = false;
        /// Whether the file is whole without it, and nobody asked for it. It must then never make the file fail.
        bool is_dispensable = false;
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
    /// How many of the columns have our own names.
    [[nodiscard]] std::size_t found_exactly() const;
    /// Whether every required column has our own name.
    [[nodiscard]] bool is_exact() const;
    /// A cell that counts frames, if another was taken for the time by synonym.
    [[nodiscard]] std::optional<std::size_t> frames_beside_time() const;

    /// For a cell whose unit is not in its heading. The columns stay where they were found.
    void give_unit(std::size_t cell, const Unit& unit);

    // header_warning.cpp

    /// One text on all that is ignored, guessed or overruled. It is empty if nothing is.
    [[nodiscard]] std::string warning() const;

    // header_messages.cpp

    /// What stops a header that lacks nothing from being used.
    [[nodiscard]] std::optional<Fault> fault() const;
    /// What is missing, and the option that would supply it.
    [[nodiscard]] std::string advice_on_missing() const;

private:
    /// Columns are placed in this order, since each kind depends on those before it.
    enum class Stage : std::uint8_t { alone, with_x, rate };

    [[nodiscard]] Stage stage_of(std::size_t column) const;
    [[nodiscard]] Fit fit_in_file(std::size_t column, std::size_t sought, std::size_t cell) const;
    [[nodiscard]] bool goes_with_x(std::size_t column) const;
    [[nodiscard]] std::optional<std::size_t> column_called(std::string_view name) const;
    [[nodiscard]] Unit unit_of(std::size_t column) const;
    void place_columns(Stage stage);
    void set_units();

    // header_axes.cpp
    void read_axes_counted_from_one();
    [[nodiscard]] std::optional<std::size_t> sibling(std::size_t column, char axis) const;
    [[nodiscard]] std::optional<std::size_t> column_sought_for(std::size_t column) const;
    [[nodiscard]] bool is_from_other_axis(std::size_t column) const;

    // header_doubts.cpp
    [[nodiscard]] bool has_sibling(std::size_t column, char axis) const;
    [[nodiscard]] bool is_stray_part(std::size_t column) const;
    [[nodiscard]] bool has_odd_length_unit(std::size_t column) const;
    void mark_dispensable_columns();
    void drop_doubtful_columns();

    // header_messages.cpp
    [[nodiscard]] std::string quoted(std::size_t cell) const;
    [[nodiscard]] std::string choice_option(std::span<const TableOptions::Choice> more) const;
    [[nodiscard]] std::string cause_of_rivalry(std::size_t column) const;
    [[nodiscard]] std::vector<TableOptions::Choice> example_of_choices() const;

    // header_warning.cpp
    [[nodiscard]] std::optional<std::size_t> column_like(const ColumnName& heading) const;
    [[nodiscard]] std::string warning_of_choice(std::size_t column) const;
    [[nodiscard]] std::string warning_of_axes() const;
    [[nodiscard]] std::string warning_of_unread() const;
    [[nodiscard]] std::string warning_of_unknown(std::span<const std::size_t> cells) const;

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
