#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "lab/clock_text.hpp"
#include "lab/table.hpp"
#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

// The library takes nothing larger, and loggers write the largest float for a value that they lack.
constexpr double largest_dispensable_number = 1e30;

/// Whether `text` is like 1,234 or -12,345,678, with `mark` between the groups.
bool is_grouped(std::string_view text, char mark) {
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    if (text.size() < 5 || text.size() % 4 == 0 || text.front() == '0') return false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if ((text.size() - i) % 4 == 0 ? text[i] != mark : text[i] < '0' || text[i] > '9') return false;
    }
    return true;
}

/// Spreadsheets in France, Sweden and elsewhere group digits with a space, as in "1 234,5".
void remove_grouping_spaces(std::string& text) {
    if (text.find_first_of(" \xC2\xE2") == std::string::npos) return;
    std::string spaced = text;
    replace_all(spaced, "\u00A0", " ");
    replace_all(spaced, "\u202F", " ");
    if (!is_grouped(std::string_view(spaced).substr(0, spaced.find_first_of(".,")), ' ')) return;
    std::erase(spaced, ' ');
    text = spaced;
}

}  // namespace

std::string_view Table::text(Column column) const {
    const std::optional<std::size_t>& cell = place(column).cell;
    return cell && *cell < cells_.size() ? cells_[*cell] : std::string_view();
}

std::optional<double> Table::parse(Column column, std::string_view cell) {
    if (decimal_mark_ == '.' && mark_is_certain_) {
        if (const auto plain = parse_number(cell)) return plain;
    }
    std::string text(cell);
    constexpr std::string_view minus_sign = "\u2212";
    replace_all(text, minus_sign, "-");
    remove_grouping_spaces(text);
    const std::size_t last = text.find_last_of(".,");
    if (last == std::string::npos) return parse_number(text);

    const char mark = text[last];
    const char other = mark == '.' ? ',' : '.';
    const bool could_be_thousands = is_grouped(text, mark);
    if (is_grouped(std::string_view(text).substr(0, last), other)) std::erase(text, other);
    std::ranges::replace(text, mark, '.');
    const std::optional<double> value = parse_number(text);
    if (!value) return value;

    const bool is_clear = !could_be_thousands || mark == '.' || delimiter_ == ';';
    // Such a column has no say in which mark the file has.
    if (is_dispensable(column)) return decimal_mark_ != other && (is_clear || mark_is_certain_) ? value : std::nullopt;

    if (decimal_mark_ == other) {
        fail(
            column,
            fmt::format("{} has '{}' where earlier numbers have '{}'; use one decimal mark and no thousands separators",
                        in_quotes(cell), mark, other));
    } else if (is_clear) {
        mark_is_certain_ = true;
    } else if (doubt_.empty()) {
        doubt_ = fmt::format(
            "{}, line {}, column {}: the comma in {} could mark decimals or thousands; use a decimal point, or "
            "semicolons between cells",
            name_, line_, name_of(column), in_quotes(cell));
    }
    decimal_mark_ = mark;
    return value;
}

std::optional<double> Table::in_standard_unit(Column column, std::string_view cell) {
    if (const std::optional<double> value = parse(column, cell)) return *value / place(column).per_standard;
    const std::optional<double> seconds = holds_time(name_of(column)) ? parse_clock_text(cell) : std::nullopt;
    if (!seconds) return std::nullopt;
    places_[column.index].has_unit = true;
    // The required times are moments, and the others are lengths of time.
    const bool is_time_of_day = columns_[column.index].is_required && !starts_with_date(cell);
    return is_time_of_day ? past_midnights(column, cell, *seconds) : seconds;
}

double Table::past_midnights(Column column, std::string_view cell, double seconds) {
    WallClock& clock = clocks_[column.index];
    const bool has_hours = std::ranges::count(cell, ':') > 1;
    const WallClock::Step step = clock.advance(seconds, has_hours);
    if (step == WallClock::Step::first_midnight)
        warn(fmt::format("the clock passes midnight, so {} is read as the next day's", in_quotes(cell)));
    if (step == WallClock::Step::unclear) {
        fail(column, fmt::format("{} is so far from the row before that the clock may have started again; write the "
                                 "times in seconds, or with their date as in 2024-05-06T01:02:03.5",
                                 in_quotes(cell)));
    }
    return seconds + clock.seconds_in_past_days();
}

std::optional<double> Table::dispensable_number(Column column) {
    const std::string_view cell = text(column);
    if (cell.empty()) return std::nullopt;
    const std::optional<double> value = in_standard_unit(column, cell);
    if (value && std::abs(*value) <= largest_dispensable_number) return value;
    if (!std::exchange(warned_of_bad_cells_, true)) {
        warn(fmt::format("{} under {} is not a usable number; such cells count as empty, and {}columns {}= reads none",
                         in_quotes(cell), in_quotes(heading(column)), options_.prefix, name_of(column)));
    }
    return std::nullopt;
}

double Table::unbounded(Column column, std::optional<double> fallback) {
    if (fallback && is_dispensable(column)) return dispensable_number(column).value_or(*fallback);
    const std::string_view cell = text(column);
    if (cell.empty()) {
        if (!fallback) fail(column, "the cell is empty; give a number");
        return fallback.value_or(0);
    }
    const std::optional<double> value = in_standard_unit(column, cell);
    if (value && !std::isnan(*value)) return *value;
    const bool may_be_clock = holds_time(name_of(column)) && cell.find(':') != std::string_view::npos;
    const char* const forms = may_be_clock ? "12.5, or as a clock: 1:02:03.5, 02:03.5 or 2024-05-06T01:02:03.5Z"
                                           : "12.5 or 1e-3, without a unit";
    fail(column, fmt::format("{} is not a number; write it like {}", in_quotes(cell), forms));
    return 0;
}

double Table::number(Column column, std::optional<double> fallback) {
    const double value = unbounded(column, fallback);
    if (std::isfinite(value)) return value;
    fail(column, in_quotes(text(column)) + " is infinite; give a finite number");
    return 0;
}

std::optional<double> Table::number_if_any(Column column) {
    const std::optional<double> value = text(column).empty() ? std::nullopt : in_standard_unit(column, text(column));
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::uint32_t Table::whole(Column column, std::uint32_t fallback, std::uint32_t most) {
    const double value = number(column, fallback);
    if (value >= 0 && value <= most && value == std::floor(value)) return static_cast<std::uint32_t>(value);
    fail(column, fmt::format("{} is out of range; give a whole number from 0 to {}", in_quotes(text(column)), most));
    return fallback;
}

Vec3 Table::vector(const Column3& columns) {
    const auto part = [&](Column column) {
        return number(column, columns_[column.index].is_required ? std::nullopt : std::optional(0.0));
    };
    return {part(columns[0]), part(columns[1]), part(columns[2])};
}

std::optional<Vec3> Table::whole_vector(const Column3& columns) {
    if (!columns_[columns[0].index].is_required &&
        std::ranges::all_of(columns, [&](Column column) { return text(column).empty(); }))
        return std::nullopt;
    bool has_gap = false;
    const auto part = [&](Column column) {
        if (!is_dispensable(column)) return has(column) ? number(column) : 0;
        const std::optional<double> value = dispensable_number(column);
        has_gap = has_gap || !value;
        return value.value_or(0);
    };
    const Vec3 parts{part(columns[0]), part(columns[1]), part(columns[2])};
    // A gap voids a vector only if none of it was named exactly.
    const auto may_go = [&](Column column) { return !has(column) || is_dispensable(column); };
    if (has_gap && std::ranges::all_of(columns, may_go)) return std::nullopt;
    return parts;
}

}  // namespace deadeye::lab
