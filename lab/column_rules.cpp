// Which of our columns a heading names. A rule accepts a heading only if it can account for every word of it, so
// "AngularVelocityX", "lap_time" and "match_id" are not taken for a velocity, the time and an entity.

#include "lab/column_rules.hpp"

#include <initializer_list>
#include <utility>

#include "lab/text.hpp"
#include "lab/vocabulary.hpp"

namespace deadeye::lab {
namespace {

using Quantity = VectorPart::Quantity;
using WordLists = std::initializer_list<std::string_view>;

constexpr std::string_view time_columns = "t arrival round_trip flight_time max_time delay";
constexpr std::string_view angle_columns =
    "yaw pitch rx ry rz wx wy wz alphax alphay alphaz launch_angle min_pitch max_pitch min_yaw max_yaw turn_rate "
    "yaw_rate pitch_rate turn_tolerance";

/// Our owner of a vector, and other words for it.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> owner_synonyms{{
    {"from", "start begin source src"},
    {"to", "end dest destination target"},
    {"target", "tgt enemy"},
    {"shooter", "muzzle gun"},
    {"turretdir", "turretdirection"},
}};

bool any_word_in(const Heading& heading, std::string_view list) {
    return std::ranges::any_of(heading.words, [&](const std::string& word) { return vocabulary::has(list, word); });
}

bool all_words_in(const Heading& heading, WordLists lists) {
    return std::ranges::all_of(heading.words, [&](const std::string& word) {
        return std::ranges::any_of(lists, [&](std::string_view list) { return vocabulary::has(list, word); });
    });
}

Quantity quantity_named(std::string_view word) {
    if (vocabulary::has(vocabulary::position, word)) return Quantity::position;
    if (vocabulary::has(vocabulary::velocity, word)) return Quantity::velocity;
    if (vocabulary::has(vocabulary::acceleration, word)) return Quantity::acceleration;
    return vocabulary::has(vocabulary::rotation, word) ? Quantity::rotation : Quantity::unsaid;
}

/// With a last word such as "vx" as two.
std::vector<std::string> with_axis_apart(std::vector<std::string> words) {
    if (words.empty() || words.back().size() != 2) return words;
    const std::string quantity = words.back() == "tx" || words.back() == "ty" || words.back() == "tz"
                                     ? std::string("p")
                                     : words.back().substr(0, 1);
    const std::string axis = words.back().substr(1);
    if (quantity_named(quantity) == Quantity::unsaid || !vocabulary::has(vocabulary::axes, axis)) return words;
    words.back() = quantity;
    words.push_back(axis);
    return words;
}

Fit fit_as_vector(const VectorPart& ours, const ColumnName& heading) {
    const VectorPart& theirs = heading.part;
    if (!ours.is_like(theirs)) return Fit::none;
    if (ours.owner == theirs.owner) return Fit::synonym;
    if (ours.owner == "from" && theirs.owner.empty() && any_word_in(heading, "origin")) return Fit::qualified;
    // A muzzle is where its shooter is, but a muzzle velocity is the bullet's.
    if (ours.owner == "shooter" && ours.is_rate()) return Fit::none;
    for (const auto& [owner, synonyms] : owner_synonyms) {
        if (ours.owner == owner && vocabulary::has(synonyms, theirs.owner)) return Fit::qualified;
    }
    if (!ours.owner.empty()) return Fit::none;
    if (vocabulary::has(vocabulary::entity, theirs.owner)) return Fit::qualified;
    // With no word for a position, "gyro_x" would be one.
    return theirs.quantity == Quantity::position ? Fit::guessed : Fit::none;
}

Fit fit_as_time(const ColumnName& heading) {
    if (heading.unit.kind == Unit::Kind::frames) {
        if (all_words_in(heading, {vocabulary::time})) return Fit::indirect;
        return all_words_in(heading, {vocabulary::time, vocabulary::time_extras, vocabulary::number}) ? Fit::remote
                                                                                                      : Fit::none;
    }
    const bool says_time = any_word_in(heading, vocabulary::time);
    if (!says_time && heading.unit.kind != Unit::Kind::time)
        return heading.stem == "sentat" ? Fit::qualified : Fit::none;
    if (vocabulary::has("time timestamp", heading.stem)) return Fit::respelled;
    if (all_words_in(heading, {vocabulary::time})) return Fit::synonym;
    if (all_words_in(heading, {vocabulary::time, vocabulary::time_extras})) return Fit::qualified;
    const bool is_other = any_word_in(heading, vocabulary::not_the_clock) || any_word_in(heading, vocabulary::arrival);
    return any_word_in(heading, "time timestamp") && !is_other ? Fit::guessed : Fit::none;
}

Fit fit_as_arrival(const Heading& heading) {
    const bool fits = any_word_in(heading, vocabulary::arrival) &&
                      all_words_in(heading, {vocabulary::arrival, vocabulary::time, "at client local packet"});
    return fits ? Fit::synonym : Fit::none;
}

Fit fit_as_id(const Heading& heading) {
    const WordLists known{vocabulary::entity, vocabulary::entity_with_id, vocabulary::number, vocabulary::name};
    if (heading.words.empty() || !all_words_in(heading, known) || any_word_in(heading, "count counter"))
        return Fit::none;
    const bool says_entity = any_word_in(heading, vocabulary::entity);
    if (any_word_in(heading, vocabulary::name)) {
        if (says_entity) return Fit::indirect;
        return all_words_in(heading, {vocabulary::name}) ? Fit::remote : Fit::none;
    }
    if (any_word_in(heading, "id uid uuid guid")) {
        if (says_entity) return Fit::synonym;
        // A bare "uuid" is as often that of its row.
        return any_word_in(heading, vocabulary::entity_with_id) ? Fit::qualified : Fit::guessed;
    }
    if (!says_entity) return Fit::none;
    if (any_word_in(heading, vocabulary::number)) return Fit::indirect;
    return any_word_in(heading, vocabulary::kind_of_entity) ? Fit::guessed : Fit::qualified;
}

Fit fit_by_meaning(const ColumnName& ours, const ColumnName& theirs) {
    const std::string& column = ours.text;
    if (ours.part.axis != 0) return fit_as_vector(ours.part, theirs);
    if (column == "t") return fit_as_time(theirs);
    if (column == "arrival") return fit_as_arrival(theirs);
    if (column == "id") return fit_as_id(theirs);
    bool fits = false;
    if (column == "yaw" || column == "pitch")
        fits = any_word_in(theirs, column) && all_words_in(theirs, {column, vocabulary::view_extras});
    if (column == "speed")
        fits = vocabulary::has("muzzlespeed muzzlevelocity projectilespeed bulletspeed launchspeed", theirs.stem);
    // A bare "ping" is milliseconds as often as seconds.
    if (column == "round_trip")
        fits = vocabulary::has("roundtriptime rtt ping", theirs.stem) && theirs.unit.kind == Unit::Kind::time;
    return fits ? Fit::synonym : Fit::none;
}

}  // namespace

VectorPart::VectorPart(const Heading& heading) {
    int axes = 0;
    for (const std::string& word : with_axis_apart(heading.words)) {
        if (vocabulary::has(vocabulary::axes, word)) {
            axis = word[0];
            ++axes;
        } else if (const Quantity named = quantity_named(word);
                   named != Quantity::unsaid && (quantity == Quantity::unsaid || quantity == named)) {
            quantity = named;
        } else if (!vocabulary::has(vocabulary::vector_extras, word)) {
            owner += word;
        }
    }
    if (axes != 1) axis = 0;
}

bool VectorPart::is_like(const VectorPart& other) const {
    const auto meant = [](Quantity said) { return said == Quantity::unsaid ? Quantity::position : said; };
    return axis != 0 && axis == other.axis && meant(quantity) == meant(other.quantity);
}

ColumnName::ColumnName(std::string_view written) : Heading(written), plain(folded(written)), part(*this) {
    if (plain == "time" || plain == "timestamp" || plain == "t_ms") plain = "t";
    if (plain == "tx" || plain == "ty" || plain == "tz") plain.erase(0, 1);
    for (const std::string& word : words) stem += word;
}

bool holds_time(std::string_view column) { return vocabulary::has(time_columns, column); }

bool takes_unit(std::string_view column, const Unit& unit) {
    switch (unit.kind) {
        case Unit::Kind::none: return true;
        case Unit::Kind::time:
        case Unit::Kind::frames: return holds_time(column);
        case Unit::Kind::angle: return vocabulary::has(angle_columns, column);
        case Unit::Kind::length:
            return !holds_time(column) && !vocabulary::has(angle_columns, column) && column != "id";
        case Unit::Kind::frequency: return column == "tick_rate";
    }
    return false;
}

Fit fit_of(const ColumnName& ours, const ColumnName& theirs) {
    if (theirs.plain == ours.text) return Fit::exact;
    if (theirs.letters.empty() || !takes_unit(ours.text, theirs.unit)) return Fit::none;
    if (theirs.stem == ours.letters && theirs.unit.kind != Unit::Kind::frames) return Fit::respelled;
    if (theirs.stem == ours.letters) return Fit::indirect;
    return fit_by_meaning(ours, theirs);
}

}  // namespace deadeye::lab
