// Each column takes the heading that fits it best, and the best fits choose first. Once x is placed, the other axes and
// the velocity must belong to the same thing, so that a ball's height is never joined to a player's position.

#include "lab/header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "lab/text.hpp"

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
    read_axes_counted_from_one();
    for (const Stage stage : {Stage::alone, Stage::with_x, Stage::rate}) place_columns(stage);
    mark_dispensable_columns();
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

Header::Stage Header::stage_of(std::size_t column) const {
    const WantedColumn& wanted = columns_[column];
    if (wanted.name.part.axis != 0 && wanted.name.part.is_rate() && !wanted.chosen) return Stage::rate;
    return goes_with_x(column) ? Stage::with_x : Stage::alone;
}

/// `sought` is the column whose name the heading should have: `column`, unless an option has swapped axes.
Fit Header::fit_in_file(std::size_t column, std::size_t sought, std::size_t cell) const {
    const WantedColumn& wanted = columns_[column];
    const ColumnName& name = columns_[sought].name;
    const ColumnName& heading = headings_[cell];
    if (wanted.chosen) {
        if (wanted.chosen->empty()) return Fit::none;
        if (heading.text == *wanted.chosen) return Fit::chosen;
        return folded(heading.text) == folded(*wanted.chosen) ? Fit::exact : Fit::none;
    }
    const Fit fit = fit_of(name, heading);
    // Whoever gives a frame rate means the column of frames, even beside a time.
    if (options_->frame_rate && heading.unit.kind == Unit::Kind::frames && fit != Fit::none) return Fit::chosen;

    const std::optional<std::size_t> x = goes_with_x(column) ? column_called("x") : std::nullopt;
    if (!x || !places_[*x].cell) return fit;
    const std::string& owner = headings_[*places_[*x].cell].part.owner;
    const bool is_sibling =
        name.part.is_like(heading.part) && heading.part.owner == owner && takes_unit(name.text, heading.unit);
    if (is_sibling && !owner.empty()) return Fit::chosen;
    return is_sibling || fit <= Fit::respelled ? fit : Fit::none;
}

void Header::place_columns(Stage stage) {
    struct Candidate {
        bool is_by_rule;
        Fit fit;
        std::size_t column;
        std::size_t cell;
        bool is_by_synonym;
    };
    std::vector<Candidate> candidates;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const std::optional<std::size_t> sought = stage_of(column) == stage ? column_sought_for(column) : std::nullopt;
        if (!sought) continue;
        for (std::size_t cell = 0; cell < headings_.size(); ++cell) {
            const Fit fit = fit_in_file(column, *sought, cell);
            if (fit == Fit::none) continue;
            const bool is_by_rule = !columns_[column].chosen;
            const bool is_by_synonym = is_by_rule && fit_of(columns_[*sought].name, headings_[cell]) > Fit::respelled;
            candidates.push_back({is_by_rule, fit, column, cell, is_by_synonym});
        }
    }
    std::ranges::stable_sort(candidates, {}, [](const Candidate& one) { return std::tuple(one.is_by_rule, one.fit); });
    for (const Candidate& candidate : candidates) {
        Place& place = places_[candidate.column];
        // A user may choose one heading for two columns, such as t and arrival.
        if (is_taken_[candidate.cell] && candidate.is_by_rule) continue;
        if (!place.cell) {
            place = {.cell = candidate.cell, .fit = candidate.fit, .is_by_synonym = candidate.is_by_synonym};
            is_taken_[candidate.cell] = true;
        } else if (place.fit == candidate.fit && !place.rival) {
            place.rival = candidate.cell;
        }
    }
}

void Header::give_unit(std::size_t cell, const Unit& unit) {
    if (headings_[cell].unit.kind == Unit::Kind::none) headings_[cell].unit = unit;
    set_units();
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

std::size_t Header::found_exactly() const {
    return static_cast<std::size_t>(std::ranges::count(places_, Fit::exact, &Place::fit));
}

bool Header::is_exact() const {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (columns_[column].is_required && places_[column].fit != Fit::exact) return false;
    }
    return true;
}

std::optional<std::size_t> Header::frames_beside_time() const {
    const std::optional<std::size_t> clock = column_called("t");
    if (!clock || !places_[*clock].is_by_synonym) return std::nullopt;
    for (std::size_t cell = 0; cell < headings_.size(); ++cell) {
        const bool counts_frames = headings_[cell].unit.kind == Unit::Kind::frames;
        if (!is_taken_[cell] && counts_frames && fit_of(columns_[*clock].name, headings_[cell]) != Fit::none)
            return cell;
    }
    return std::nullopt;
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
