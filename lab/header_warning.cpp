// The one warning about a header that can be used: what was guessed, and what is left unread and why.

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
constexpr std::size_t most_names_shown = 6;
constexpr std::size_t most_checked_for_slips = 256;

void add_sentence(std::string& text, const std::string& sentence) {
    if (!text.empty() && !sentence.empty()) text += text.ends_with('?') ? " " : "; ";
    text += sentence;
}

std::string first_few(std::span<const std::string> names) {
    const std::span shown = names.first(std::min(names.size(), most_names_shown));
    const std::size_t rest = names.size() - shown.size();
    return fmt::format("{}{}", fmt::join(shown, ", "), rest == 0 ? "" : fmt::format(" and {} more", rest));
}

/// As "speed" is of "speed (km/h)".
ColumnName without_hourly_unit(const ColumnName& heading) {
    std::string text;
    for (const std::string& word : heading.words) {
        if (!vocabulary::has(vocabulary::per_hour, word)) text += word + ' ';
    }
    return ColumnName(trimmed(text));
}

}  // namespace

/// The column that a heading fits best. Any position fits ours as a guess, which is too little to mention.
std::optional<std::size_t> Header::column_like(const ColumnName& heading) const {
    const auto fit = [&](const WantedColumn& column) { return fit_of(column.name, heading); };
    const auto best = std::ranges::min_element(columns_, {}, fit);
    if (best == columns_.end() || fit(*best) >= (best->name.text == "id" ? Fit::none : Fit::guessed))
        return std::nullopt;
    return best - columns_.begin();
}

/// A wrong time or id spoils everything and still looks right, so a choice between headings for them is always said.
std::string Header::warning_of_choice(std::size_t column) const {
    const Place& place = places_[column];
    const ColumnName& name = columns_[column].name;
    const std::string reading = fmt::format("reading {} as {}", quoted(*place.cell), name.text);
    if (const std::optional<std::size_t> frames = name.text == "t" ? frames_beside_time() : std::nullopt) {
        if (!options_->frame_rate)
            return fmt::format("{}, not {}, unless {}frame-rate is given", reading, quoted(*frames), options_->prefix);
    }
    const bool is_vital = place.is_dispensable ? name.text == "id" : name.text == "t" && place.is_by_synonym;
    for (std::size_t cell = 0; is_vital && cell < headings_.size(); ++cell) {
        if (is_taken_[cell] || column_like(headings_[cell]) != column) continue;
        const std::array choice{TableOptions::Choice{name.text, headings_[cell].text}};
        return fmt::format("{}, not {}, unless {} is given", reading, quoted(cell), choice_option(choice));
    }
    if (place.fit != Fit::guessed) return {};
    return fmt::format("{}, unless {}columns names another", reading, options_->prefix);
}

/// Where an option swaps the axes of one position, says which columns follow it and which do not.
std::string Header::warning_of_axes() const {
    std::vector<std::string> following;
    std::vector<std::string> staying;
    std::string swapped_axes;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (!columns_[column].chosen || !is_from_other_axis(column) || columns_[column].name.part.is_rate()) continue;
        swapped_axes += columns_[column].name.part.axis;
        swapped_axes += headings_[*places_[column].cell].part.axis;
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        const std::string& name = columns_[column].name.text;
        if (!places_[column].cell || columns_[column].chosen || !sibling(column, 'x')) continue;
        if (is_from_other_axis(column))
            following.push_back(fmt::format("{} as {}", quoted(*places_[column].cell), name));
        else if (swapped_axes.find(name.back()) != std::string::npos)
            staying.push_back(quoted(*places_[column].cell));
    }
    std::string text;
    if (!following.empty()) text = fmt::format("reading {}, to go with the position", first_few(following));
    if (!staying.empty()) {
        add_sentence(
            text, fmt::format("{}columns swaps some axes, but not those of {}", options_->prefix, first_few(staying)));
    }
    return text;
}

std::string Header::warning_of_unknown(std::span<const std::size_t> cells) const {
    std::vector<std::string> absent;
    for (std::size_t column = 0; column < columns_.size(); ++column) {
        if (!places_[column].cell && !columns_[column].chosen) absent.push_back(columns_[column].name.text);
    }
    std::vector<std::string> unknown;
    std::vector<std::pair<std::string, std::string_view>> slips;
    for (const std::size_t cell : cells) {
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
    std::string text = fmt::format("ignoring {} unknown columns: {}", unknown.size(), first_few(unknown));
    for (const auto& [slip, meant] : slips) add_sentence(text, fmt::format("for {}, did you mean '{}'?", slip, meant));
    return text;
}

std::string Header::warning_of_unread() const {
    std::vector<std::string> passed_over;
    std::vector<std::string> hourly;
    std::vector<std::size_t> unknown;
    for (std::size_t cell = 0; cell < headings_.size(); ++cell) {
        const ColumnName& heading = headings_[cell];
        if (is_taken_[cell] || heading.text.empty()) continue;
        const ColumnName bare = without_hourly_unit(heading);
        if (const std::optional<std::size_t> column = column_like(heading))
            passed_over.push_back(fmt::format("{} as {}", quoted(cell), columns_[*column].name.text));
        else if (bare.words.size() < heading.words.size() && (bare.stem == "speed" || bare.part.is_rate()) &&
                 column_like(bare))
            hourly.push_back(quoted(cell));
        else
            unknown.push_back(cell);
    }
    std::string text;
    if (!passed_over.empty())
        text = fmt::format("not reading {}, unless {}columns says so", first_few(passed_over), options_->prefix);
    if (!hourly.empty())
        add_sentence(text, fmt::format("not reading {}, since a speed must be per second", first_few(hourly)));
    add_sentence(text, warning_of_unknown(unknown));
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
        add_sentence(text, warning_of_choice(column));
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
    add_sentence(text, warning_of_axes());
    add_sentence(text, warning_of_unread());
    return text;
}

}  // namespace deadeye::lab
