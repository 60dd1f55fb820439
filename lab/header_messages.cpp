// What a user is told about a header. Each refusal shows the option that would mend it, in a form that can be pasted.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lab/header.hpp"
#include "lab/text.hpp"

namespace deadeye::lab {
namespace {

// So that a message about a wide table stays a line or two.
constexpr std::size_t most_names_shown = 6;
constexpr std::size_t most_cells_advised = 100;
constexpr std::size_t most_checked_for_slips = 256;

/// As one word for a shell.
std::string as_argument(std::string text) {
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,=-/:";
    if (text.find_first_not_of(harmless) == std::string::npos) return text;
    replace_all(text, "'", "'\\''");
    return "'" + printable(text) + "'";
}

void add_sentence(std::string& text, const std::string& sentence) {
    if (!text.empty() && !sentence.empty()) text += text.ends_with('?') ? " " : "; ";
    text += sentence;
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

std::optional<Header::Fault> Header::fault() const {
    std::optional<std::size_t> first_length;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Place& place = places_[column];
        if (!place.cell) continue;
        const std::string& heading = headings_[*place.cell].text;
        if (place.rival && heading == headings_[*place.rival].text)
            return Fault{column, "the header gives this column twice; remove or rename one"};
        if (place.rival) {
            const std::array choice{TableOptions::Choice{columns_[column].name.text, heading}};
            return Fault{column, fmt::format("the header gives this column twice, as {} and {}; choose one, as with {}",
                                             quoted(*place.cell), quoted(*place.rival), choice_option(choice))};
        }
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

std::string Header::warning_of_unknown() const {
    std::vector<std::string> absent;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (!places_[column].cell && !columns_[column].chosen) absent.push_back(columns_[column].name.text);
    }
    std::vector<std::string> unknown;
    std::vector<std::pair<std::string, std::string_view>> slips;
    for (std::size_t cell = 0; cell < headings_.size(); ++cell) {
        if (is_taken_[cell] || headings_[cell].text.empty()) continue;
        unknown.push_back(quoted(cell));
        if (unknown.size() > most_checked_for_slips || slips.size() == most_names_shown) continue;
        const std::string_view meant = near_miss(headings_[cell].plain, absent);
        if (!meant.empty()) slips.emplace_back(quoted(cell), meant);
    }
    if (unknown.empty()) return {};
    if (unknown.size() == 1) {
        const std::string hint = slips.empty() ? "" : fmt::format("; did you mean '{}'?", slips[0].second);
        return "ignoring the unknown column " + unknown[0] + hint;
    }
    const std::span shown = std::span(unknown).first(std::min(unknown.size(), most_names_shown));
    std::string text = fmt::format("ignoring {} unknown columns: {}", unknown.size(), fmt::join(shown, ", "));
    if (shown.size() < unknown.size()) text += fmt::format(" and {} more", unknown.size() - shown.size());
    for (const auto& [slip, meant] : slips) add_sentence(text, fmt::format("for {}, did you mean '{}'?", slip, meant));
    return text;
}

std::string Header::warning() const {
    std::string text;
    bool has_time = false;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Place& place = places_[column];
        const std::string& name = columns_[column].name.text;
        if (!place.cell) continue;
        has_time = has_time || holds_time(name);
        if (place.fit == Fit::guessed) {
            add_sentence(text, fmt::format("reading {} as {}, unless {}columns names another", quoted(*place.cell),
                                           name, options_->prefix));
        }
        const Unit unit = unit_of(column);
        if (unit.kind == Unit::Kind::time && unit.per_standard != place.per_standard) {
            add_sentence(text,
                         fmt::format("{}time-unit overrules the unit of {}", options_->prefix, quoted(*place.cell)));
        }
    }
    if (!has_time && (options_->frame_rate || options_->time_units_per_second)) {
        add_sentence(text, fmt::format("{0}time-unit and {0}frame-rate do nothing, as no column holds a time",
                                       options_->prefix));
    }
    add_sentence(text, warning_of_unknown());
    return text;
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

    // The example takes a spare heading with the right axis if there is one, and otherwise the next in the file.
    std::vector<bool> is_used = is_taken_;
    const auto take_spare = [&](char axis) -> std::string {
        for (std::size_t cell = 0; cell < headings_.size(); ++cell) {
            if (is_used[cell] || headings_[cell].text.empty() || headings_[cell].part.axis != axis) continue;
            is_used[cell] = true;
            return headings_[cell].text;
        }
        return {};
    };
    std::vector<TableOptions::Choice> example;
    std::vector<std::string_view> names;
    for (const std::size_t column : lacking) {
        const ColumnName& name = columns_[column].name;
        std::string spare = take_spare(name.part.axis);
        // A game with y up often records only x and z. Our z is declared just after our y.
        const bool has_z = name.part.axis == 'y' && column + 1 < places_.size() && places_[column + 1].cell;
        if (spare.empty() && has_z) spare = headings_[*places_[column + 1].cell].text;
        if (spare.empty()) spare = take_spare(0);
        example.push_back({name.text, spare.empty() ? "NAME" : spare});
        names.emplace_back(name.text);
    }
    const bool is_cut = shown.size() > 2 * most_names_shown;
    if (is_cut) shown.resize(2 * most_names_shown);
    return fmt::format("no header names the columns {}; the header seems to be {}{}; say which is which, as with {}",
                       fmt::join(names, ", "), fmt::join(shown, ", "), is_cut ? " and more" : "",
                       choice_option(example));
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
