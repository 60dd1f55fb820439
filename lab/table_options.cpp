#include "lab/table_options.hpp"

#include <fmt/format.h>

#include "lab/cells.hpp"
#include "lab/heading.hpp"
#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

// From a frame in 11 days, to a clock that ticks in picoseconds.
constexpr double least_frame_rate = 1e-6;
constexpr double most_frame_rate = 1e12;

// Each of these returns the cause of a fault, or nothing.

std::string read_choices(std::string_view text, TableOptions& options) {
    Cells pairs;
    if (!pairs.split(text, ',')) return "a quote is never closed";
    for (const std::string_view pair : pairs) {
        if (pair.empty()) continue;
        const std::size_t sign = pair.find('=');
        if (sign == std::string_view::npos || sign == 0)
            return in_quotes(pair) + " is not like t=Clock, with our name for a column and then the file's";
        std::string_view theirs = trimmed(pair.substr(sign + 1));
        if (theirs.size() > 1 && theirs.starts_with('"') && theirs.ends_with('"'))
            theirs = theirs.substr(1, theirs.size() - 2);
        options.columns.push_back({std::string(trimmed(pair.substr(0, sign))), std::string(theirs)});
    }
    return {};
}

std::string read_header_names(std::string_view text, TableOptions& options) {
    Cells names;
    if (!names.split(text, ',')) return "a quote is never closed";
    if (names.size() < 2) return "give a name for each column, with commas between them, as in t,x,y,z";
    for (const std::string_view name : names) options.header.emplace_back(name == "_" || name == "-" ? "" : name);
    return {};
}

std::string read_time_unit(std::string_view text, TableOptions& options) {
    const Unit unit = unit_named(folded(text));
    if (unit.kind != Unit::Kind::time) return in_quotes(text) + " is not one of s, ms, us and ns";
    options.time_units_per_second = unit.per_standard;
    return {};
}

std::string read_frame_rate(std::string_view text, TableOptions& options) {
    const double rate = parse_number(trimmed(text)).value_or(0);
    if (!(rate >= least_frame_rate && rate <= most_frame_rate))
        return fmt::format("{} is not a number from {:g} to {:g}", in_quotes(text), least_frame_rate, most_frame_rate);
    options.frame_rate = rate;
    return {};
}

}  // namespace

Loaded<TableOptions> parse_table_options(const TableOptionTexts& texts) {
    Loaded<TableOptions> result{{.prefix = texts.prefix}};
    const auto read = [&](const char* name, const std::string& text, const auto& reader) {
        if (text.empty() || !result.error.empty()) return;
        const std::string cause = reader(text, result.value);
        if (!cause.empty()) result.error = fmt::format("{}{}: {}", texts.prefix, name, cause);
    };
    read("columns", texts.columns, read_choices);
    read("header", texts.header, read_header_names);
    read("time-unit", texts.time_unit, read_time_unit);
    read("frame-rate", texts.frame_rate, read_frame_rate);
    return result;
}

}  // namespace deadeye::lab
