// Each column takes the heading that fits it best, and the best fits choose first. Once x is placed, the other axes and
// the velocity must belong to the same thing, so that a ball's height is never joined to a player's position.

#include "lab/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "lab/text.hpp"
#include "lab/vocabulary.hpp"

namespace deadeye::lab {

std::string apply_choices(const TableOptions& options, std::span<WantedColumn> columns) {
    for (const TableOptions::Choice& choice : options.columns) {
        const ColumnName name(choice.ours);
        const auto fit = [&](const WantedColumn& column) { return fit_of(column.name, name); };
        const auto column = std::ranges::min_element(columns, {}, fit);
        if (column == columns.end() || fit(*column) >= Fit::guessed) {
            std::vector<std::string_view> names;
            for (const WantedColumn& wanted : columns) names.emplace_back(wanted.name.text);
            return fmt::format("{}columns: {} is not one of our columns, whose names go before the =: {}",
                               options.prefix, in_quotes(choice.ours), fmt::join(names, ", "));
        }
        if (column->chosen) return fmt::format("{}columns: {} is given twice", options.prefix, column->name.text);
        if (column->is_required && choice.theirs.empty())
            return fmt::format("{}columns: {} is required; give the file's name for it", options.prefix, choice.ours);
        column->chosen = choice.theirs;
        column->chosen_unit = name.unit;
    }
    return {};
}

Header::Header(std::span<const std::string> headings, std::span<const WantedColumn> columns,
               const TableOptions& options)
    : headings_(headings.begin(), headings.end()),
      columns_(columns),
      options_(&options),
      places_(columns.size()),
      is_taken_(headings.size()) {
    place_columns(/*those_with_x=*/false);
    place_columns(/*those_with_x=*/true);
    drop_doubtful_columns();
    set_units();
}

std::optional<std::size_t> Header::column_called(std::string_view name) const {
    const auto is_it = [&](const WantedColumn& column) { return column.name.text == name; };
    const auto column = std::ranges::find_if(columns_, is_it);
    if (column == columns_.end()) return std::nullopt;
    return column - columns_.begin();
}

bool Header::goes_with_x(std::size_t column) const {
    const WantedColumn& wanted = columns_[column];
    return wanted.name.part.axis != 0 && wanted.name.part.owner.empty() && wanted.name.text != "x" && !wanted.chosen;
}

Fit Header::fit_in_file(std::size_t column, std::size_t cell) const {
    const WantedColumn& wanted = columns_[column];
    const ColumnName& heading = headings_[cell];
    if (wanted.chosen) {
        if (wanted.chosen->empty()) return Fit::none;
        if (heading.text == *wanted.chosen) return Fit::chosen;
        return folded(heading.text) == folded(*wanted.chosen) ? Fit::exact : Fit::none;
    }
    const Fit fit = fit_of(wanted.name, heading);
    // Whoever gives a frame rate means the column of frames, even beside a time.
    if (options_->frame_rate && heading.unit.kind == Unit::Kind::frames && fit != Fit::none) return Fit::chosen;

    const std::optional<std::size_t> x = goes_with_x(column) ? column_called("x") : std::nullopt;
    if (!x || !places_[*x].cell) return fit;
    const std::string& owner = headings_[*places_[*x].cell].part.owner;
    const bool is_sibling = wanted.name.part.is_like(heading.part) && heading.part.owner == owner &&
                            takes_unit(wanted.name.text, heading.unit);
    if (is_sibling && !owner.empty()) return Fit::chosen;
    return is_sibling || fit <= Fit::respelled ? fit : Fit::none;
}

void Header::place_columns(bool those_with_x) {
    struct Candidate {
        bool is_by_rule;
        Fit fit;
        std::size_t column;
        std::size_t cell;
    };
    std::vector<Candidate> candidates;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (goes_with_x(column) != those_with_x) continue;
        for (std::size_t cell = 0; cell < headings_.size(); ++cell) {
            const Fit fit = fit_in_file(column, cell);
            if (fit != Fit::none) candidates.push_back({!columns_[column].chosen, fit, column, cell});
        }
    }
    std::ranges::stable_sort(candidates, {}, [](const Candidate& one) { return std::tuple(one.is_by_rule, one.fit); });
    for (const Candidate& candidate : candidates) {
        Place& place = places_[candidate.column];
        // A user may choose one heading for two columns, such as t and arrival.
        if (is_taken_[candidate.cell] && candidate.is_by_rule) continue;
        if (!place.cell) {
            place = {.cell = candidate.cell, .fit = candidate.fit};
            is_taken_[candidate.cell] = true;
        } else if (place.fit == candidate.fit && !place.rival) {
            place.rival = candidate.cell;
        }
    }
}

/// A column that can be done without is left unread where the rules are unsure of it. The warning then names it.
void Header::drop_doubtful_columns() {
    const auto is_by_synonym = [&](std::size_t column) {
        const WantedColumn& wanted = columns_[column];
        return places_[column].cell && !wanted.is_required && !wanted.chosen &&
               fit_of(wanted.name, headings_[*places_[column].cell]) > Fit::respelled;
    };
    const auto drop = [&](std::size_t column) {
        is_taken_[*places_[column].cell] = false;
        places_[column] = {};
    };
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const bool is_vital = vocabulary::has("id z", columns_[column].name.text);
        if (is_by_synonym(column) && places_[column].rival && !is_vital) drop(column);
    }
    const auto lacks = [&](const std::string& name) {
        const std::optional<std::size_t> column = column_called(name);
        return !column || !places_[*column].cell;
    };
    // A lone "VelY" is a rate of climb and not a velocity, and "RotX" with no "RotW" is not part of a quaternion.
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (!is_by_synonym(column) || !goes_with_x(column) || columns_[column].name.text == "z") continue;
        const std::string& name = columns_[column].name.text;
        const std::string prefix = name.substr(0, name.size() - 1);
        const bool lacks_quaternion_part = prefix == "q" && (lacks("qz") || lacks("qw"));
        if (lacks(prefix + "x") || lacks(prefix + "y") || lacks_quaternion_part) drop(column);
    }
}

Unit Header::unit_of(std::size_t column) const {
    const WantedColumn& wanted = columns_[column];
    if (!places_[column].cell) return {};
    if (wanted.chosen_unit.kind != Unit::Kind::none) return wanted.chosen_unit;
    const Unit& unit = headings_[*places_[column].cell].unit;
    return takes_unit(wanted.name.text, unit) ? unit : Unit{};
}

void Header::set_units() {
    const std::optional<std::size_t> clock = column_called("t");
    const auto counts_frames = [&](std::size_t column) {
        const Unit::Kind kind = unit_of(column).kind;
        // Packets arrive by the receiver's clock, which does not count the sender's frames.
        const bool may_count_frames = options_->frame_rate && kind == Unit::Kind::none && (!clock || column == *clock);
        return kind == Unit::Kind::frames || may_count_frames;
    };
    std::vector<std::size_t> times;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Unit unit = unit_of(column);
        places_[column].per_standard = unit.per_standard;
        places_[column].has_unit = unit.kind != Unit::Kind::none;
        if (!places_[column].cell || !holds_time(columns_[column].name.text)) continue;
        if (counts_frames(column)) {
            places_[column].per_standard = options_->frame_rate.value_or(1);
            places_[column].has_unit = true;
        } else {
            times.push_back(column);
        }
    }
    if (!options_->time_units_per_second) return;
    // The option is for the times that give no unit. If they all give one, it can only be meant to overrule them.
    const bool overrules = std::ranges::all_of(times, [&](std::size_t column) { return places_[column].has_unit; });
    for (const std::size_t column : times) {
        if (places_[column].has_unit && !overrules) continue;
        places_[column].per_standard = *options_->time_units_per_second;
        places_[column].has_unit = true;
    }
}

std::size_t Header::found() const {
    return static_cast<std::size_t>(
        std::ranges::count_if(places_, [](const Place& place) { return place.cell.has_value(); }));
}

std::vector<std::size_t> Header::missing() const {
    std::vector<std::size_t> lacking;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const WantedColumn& wanted = columns_[column];
        const bool is_needed = wanted.is_required || (wanted.chosen && !wanted.chosen->empty());
        if (is_needed && !places_[column].cell) lacking.push_back(column);
    }
    return lacking;
}

}  // namespace deadeye::lab
