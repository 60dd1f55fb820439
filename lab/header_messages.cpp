// Why a header is refused. Each refusal shows the option that would mend it, in a form that can be pasted.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lab/header.hpp"
#include "lab/text.hpp"
#include "lab/vocabulary.hpp"

namespace deadeye::lab {
namespace {

// So that a message about a wide table stays a line or two.
constexpr std::size_t most_headings_shown = 12;
constexpr std::size_t most_cells_advised = 100;

/// As one word for a shell.
std::string as_argument(std::string text) {
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,=-/:";
    if (text.find_first_not_of(harmless) == std::string::npos) return text;
    replace_all(text, "'", "'\\''");
    return "'" + printable(text) + "'";
}

/// Whether a heading that no rule took could be what a column needs. A direction is no point, and a lap no clock.
bool may_stand_for(const ColumnName& ours, const ColumnName& theirs) {
    const auto says = [&](std::string_view list) {
        return std::ranges::any_of(theirs.words, [&](const std::string& word) { return vocabulary::has(list, word); });
    };
    if (ours.text == "t") return !says(vocabulary::not_the_clock);
    if (ours.part.axis == 0) return true;
    const bool is_rotation = theirs.part.quantity == VectorPart::Quantity::rotation;
    return !says(vocabulary::direction) && (theirs.part.axis == 0 || !(theirs.part.is_rate() || is_rotation));
}

}  // namespace

std::string Header::quoted(std::size_t cell) const { return in_quotes(headings_[cell].text); }

std::string Header::choice_option(std::span<const TableOptions::Choice> more) const {
    std::vector<TableOptions::Choice> choices = options_->columns;
    for (const TableOptions::Choice& choice : more) {
        std::erase_if(choices, [&](const TableOptions::Choice& old) { return old.ours == choice.ours; });
        choices.push_back(choice);
    }
    std::vector<std::string> pairs;
    for (const auto& [ours, theirs] : choices) {
        const char* const quote = theirs.find(',') == std::string::npos ? "" : "\"";
        pairs.push_back(fmt::format("{0}{1}={2:.120}{0}", quote, ours, theirs));
    }
    return fmt::format("{}columns {}", options_->prefix, as_argument(fmt::format("{}", fmt::join(pairs, ","))));
}

std::string Header::cause_of_rivalry(std::size_t column) const {
    const Place& place = places_[column];
    const ColumnName& first = headings_[*place.cell];
    const ColumnName& second = headings_[*place.rival];
    const std::string& name = columns_[column].name.text;
    if (first.text == second.text) return "the header gives this column twice; remove or rename one";

    // ROS and POSIX split a time in two, and either part alone is wrong.
    if (first.unit.kind == Unit::Kind::time && second.unit.kind == Unit::Kind::time &&
        first.unit.symbol != second.unit.symbol) {
        return fmt::format(
            "{} and {} may be two parts of one time, which must be added up in one column; if each is the whole time, "
            "choose one with {}columns {}=NAME",
            quoted(*place.cell), quoted(*place.rival), options_->prefix, name);
    }
    const std::array choice{TableOptions::Choice{name, first.text}};
    return fmt::format("the header gives this column twice, as {} and {}; choose one, as with {}", quoted(*place.cell),
                       quoted(*place.rival), choice_option(choice));
}

std::optional<Header::Fault> Header::fault() const {
    std::optional<std::size_t> first_length;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Place& place = places_[column];
        if (!place.cell) continue;
        if (place.rival) return Fault{column, cause_of_rivalry(column)};
        const Unit unit = unit_of(column);
        if (unit.kind == Unit::Kind::frames && !options_->frame_rate) {
            return Fault{column, fmt::format("{} counts frames; say how many make a second, as with {}frame-rate 60",
                                             quoted(*place.cell), options_->prefix)};
        }
        if (unit.kind == Unit::Kind::time && columns_[column].name.text == "t" && options_->frame_rate) {
            return Fault{column, fmt::format("{} is in {}, and no column counts frames; leave out {}frame-rate",
                                             quoted(*place.cell), unit.symbol, options_->prefix)};
        }
        if (unit.kind != Unit::Kind::length) continue;
        if (!first_length) first_length = column;
        if (unit_of(*first_length).symbol != unit.symbol) {
            return Fault{column, fmt::format("{} and {} have different units of length; convert one of them",
                                             quoted(*places_[*first_length].cell), quoted(*place.cell))};
        }
    }
    return std::nullopt;
}

/// Each column takes a spare heading with the right axis if there is one, and otherwise the next in the file.
std::vector<TableOptions::Choice> Header::example_of_choices() const {
    std::vector<bool> is_used = is_taken_;
    const auto take_spare = [&](const ColumnName& name, char axis, const std::string* owner = nullptr) {
        for (std::size_t cell = 0; cell < headings_.size(); ++cell) {
            const ColumnName& heading = headings_[cell];
            if (is_used[cell] || heading.text.empty() || heading.part.axis != axis) continue;
            if (!may_stand_for(name, heading) || (owner != nullptr && heading.part.owner != *owner)) continue;
            is_used[cell] = true;
            return &heading;
        }
        return static_cast<const ColumnName*>(nullptr);
    };
    std::vector<TableOptions::Choice> example;
    for (const std::size_t column : missing()) {
        const ColumnName& name = columns_[column].name;
        const std::size_t z = sibling(column, 'z').value_or(column);
        const bool is_before_z = name.part.axis == 'y' && z != column;
        const ColumnName* spare = take_spare(name, name.part.axis);
        // A game with y up often records only x and z.
        if (spare == nullptr && is_before_z && places_[z].cell) spare = &headings_[*places_[z].cell];
        if (spare == nullptr) spare = take_spare(name, 0);
        example.push_back({name.text, spare != nullptr ? spare->text : "NAME"});

        if (spare == nullptr || !is_before_z || places_[z].cell) continue;
        if (const ColumnName* const height = take_spare(name, 'z', &spare->part.owner))
            example.push_back({columns_[z].name.text, height->text});
    }
    return example;
}

std::string Header::advice_on_missing() const {
    const std::vector<std::size_t> lacking = missing();
    std::vector<std::string> shown;
    for (std::size_t cell = 0; cell < std::min(headings_.size(), most_cells_advised); ++cell) {
        if (!headings_[cell].text.empty()) shown.push_back(quoted(cell));
    }
    for (const std::size_t column : lacking) {
        if (!columns_[column].chosen) continue;
        return fmt::format("there is no column {}, which {}columns gives for {}; the header seems to be {}",
                           in_quotes(*columns_[column].chosen), options_->prefix, columns_[column].name.text,
                           fmt::join(shown, ", "));
    }

    std::vector<std::string_view> names;
    bool may_have_z = false;
    for (const std::size_t column : lacking) {
        names.emplace_back(columns_[column].name.text);
        may_have_z = may_have_z || sibling(column, 'z');
    }
    const bool is_cut = shown.size() > most_headings_shown;
    if (is_cut) shown.resize(most_headings_shown);
    return fmt::format("no header names the columns {}; the header seems to be {}{}; say which is which{}, as with {}",
                       fmt::join(names, ", "), fmt::join(shown, ", "), is_cut ? " and more" : "",
                       may_have_z ? ", and any z too" : "", choice_option(example_of_choices()));
}

std::string advice_on_no_header(std::span<const std::string> row, std::span<const WantedColumn> columns,
                                const TableOptions& options) {
    const auto is_text = [](const std::string& cell) {
        return cell.find_first_not_of("0123456789+-.,:eE") != std::string::npos;
    };
    const auto is_optional_z = [&](std::size_t column) {
        return column > 0 && columns[column].name.part.axis == 'z' && columns[column - 1].is_required;
    };
    const auto numbers = row.size() - static_cast<std::size_t>(std::ranges::count_if(row, is_text));
    std::vector<std::string> flat;
    std::vector<std::string> solid;
    bool may_have_id = false;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const std::string& name = columns[column].name.text;
        // A table of shots needs a speed or one of the columns that stand in for it.
        const bool is_usual = columns[column].is_required || name == "speed";
        if (is_usual) flat.push_back(name);
        if (is_usual || is_optional_z(column)) solid.push_back(name);
        may_have_id = may_have_id || name == "id";
    }
    const std::vector<std::string>& usual = numbers >= solid.size() ? solid : flat;

    std::vector<std::string> names;
    auto next = usual.begin();
    for (const std::string& cell : row.first(std::min(row.size(), most_cells_advised))) {
        if (is_text(cell) && std::exchange(may_have_id, false))
            names.emplace_back("id");
        else
            names.push_back(is_text(cell) || next == usual.end() ? "_" : *next++);
    }
    names.insert(names.end(), next, usual.end());
    return fmt::format("there is no header; name the columns in their order, as with {}header {}", options.prefix,
                       fmt::join(names, ","));
}

}  // namespace deadeye::lab
