// A heading such as "PlayerPosX [cm]", "player.pos.x_cm" or "PLAYERPOSX (cm)" becomes the same words and the same unit.
// Brackets are separators like any other, since they hold axes and remarks as often as units.

#include "lab/heading.hpp"

#include <numbers>
#include <utility>

#include "lab/text.hpp"
#include "lab/vocabulary.hpp"

namespace deadeye::lab {
namespace {

// Anything longer is a sentence or data. The limits also bound the search for words that are run together.
constexpr std::size_t longest_heading = 120;
constexpr std::size_t longest_compound = 32;

struct UnitSpellings {
    Unit unit;
    std::string_view words;
};

constexpr std::array<UnitSpellings, 18> unit_spellings{{
    {{Unit::Kind::time, 1, "s"}, "s sec secs second seconds"},
    {{Unit::Kind::time, 1e3, "ms"}, "ms msec msecs milli millis millisec millisecond milliseconds"},
    {{Unit::Kind::time, 1e6, "us"}, "us usec usecs micro micros microsec microsecond microseconds"},
    {{Unit::Kind::time, 1e9, "ns"}, "ns nsec nsecs nano nanos nanosec nanosecond nanoseconds"},
    {{Unit::Kind::time, 1.0 / 60, "min"}, "mins minute minutes"},
    {{Unit::Kind::time, 1.0 / 3600, "h"}, "hr hrs hour hours"},
    {{Unit::Kind::frames, 1, "frames"}, "frame frames tick ticks"},
    {{Unit::Kind::angle, 1, "deg"}, "deg degs degree degrees dps"},
    {{Unit::Kind::angle, std::numbers::pi / 180, "rad"}, "rad rads radian radians"},
    {{Unit::Kind::length, 1, "m"}, "m metre metres meter meters mps"},
    {{Unit::Kind::length, 1, "cm"}, "cm centimetres centimeters"},
    {{Unit::Kind::length, 1, "mm"}, "mm millimetres millimeters"},
    {{Unit::Kind::length, 1, "km"}, "km kilometres kilometers"},
    {{Unit::Kind::length, 1, "ft"}, "ft feet"},
    {{Unit::Kind::length, 1, "in"}, "in inch inches"},
    {{Unit::Kind::length, 1, "yd"}, "yd yards"},
    {{Unit::Kind::length, 1, "units"}, "u uu units pixel pixels studs blocks"},
    {{Unit::Kind::frequency, 1, "Hz"}, "hz"},
}};

bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }
bool is_small_letter(char letter) { return (letter >= 'a' && letter <= 'z') || (letter & 0x80) != 0; }
bool is_figure(char letter) { return letter >= '0' && letter <= '9'; }

/// With words in place of the signs that mean something.
std::string with_signs_spelled_out(std::string_view heading) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 12> signs{{
        {"[0]", " x "},
        {"[1]", " y "},
        {"[2]", " z "},
        {"(min)", " minutes "},
        {"[min]", " minutes "},
        {"(px)", " pixels "},
        {"[px]", " pixels "},
        {"\u00B5", " u"},
        {"\u03BC", " u"},
        {"\u00B0", " deg "},
        {"\u00B2", "2"},
        {"\u00A0", " "},
    }};
    std::string text(heading);
    for (const auto& [sign, word] : signs) replace_all(text, sign, word);
    return text;
}

/// Whether a word starts at `at`, as "Position" does in "myPosition" and in "GPSPosition".
bool starts_word(std::string_view text, std::size_t at) {
    const char before = text[at - 1];
    const char after = at + 1 < text.size() ? text[at + 1] : ' ';
    if (is_figure(before) != is_figure(text[at])) return true;
    return is_capital(text[at]) && (is_small_letter(before) || is_small_letter(after));
}

std::vector<std::string> separate_words(std::string_view text) {
    std::vector<std::string> words;
    bool is_in_word = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        const bool is_part = is_capital(letter) || is_small_letter(letter) || is_figure(letter);
        if (is_part && (!is_in_word || starts_word(text, at))) words.emplace_back();
        if (is_part) words.back() += is_capital(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
        is_in_word = is_part;
    }
    return words;
}

bool is_known_word(std::string_view word) {
    const auto has_word = [&](std::string_view list) { return vocabulary::has(list, word); };
    return std::ranges::any_of(vocabulary::all, has_word) || unit_named(word).kind != Unit::Kind::none;
}

/// Appends the known words that make up all of `compound`, as in "posx" or "timestampms", or returns false.
/// The only single letters are axes, or nearly anything could be spelled.
bool append_parts(std::string_view compound, bool may_have_axis, std::vector<std::string>& words) {
    if (compound.empty()) return true;
    for (std::size_t size = compound.size(); size > 0; --size) {
        const std::string_view part = compound.substr(0, size);
        const bool is_axis = size == 1 && may_have_axis && vocabulary::has(vocabulary::axes, part);
        if (!is_axis && (size == 1 || !is_known_word(part))) continue;
        words.emplace_back(part);
        if (append_parts(compound.substr(size), may_have_axis && !is_axis, words)) return true;
        words.pop_back();
    }
    return false;
}

/// How many words from `first` on are one unit, as "m per s 2" is.
std::size_t words_in_unit(const std::vector<std::string>& words, std::size_t first, Unit::Kind kind) {
    if (kind != Unit::Kind::length && kind != Unit::Kind::angle) return 1;
    std::size_t end = first + 1;
    const auto take = [&](std::string_view list) {
        if (end < words.size() && vocabulary::has(list, words[end])) ++end;
    };
    take("per");
    take("s sec second");
    take("1 2");
    return end - first;
}

/// Whether the word at `at` is a unit there, and not part of the name.
bool is_unit_at(const std::vector<std::string>& words, std::size_t at) {
    const Unit unit = unit_named(words[at]);
    const std::string_view next = at + 1 < words.size() ? words[at + 1] : std::string_view();
    // A column may be called "seconds" or "frame", but one that is called "s" is as likely a distance.
    if (at == 0 && (words[at].size() == 1 || unit.kind == Unit::Kind::length)) return false;
    if (unit.kind == Unit::Kind::frames) return !vocabulary::has("time rate", next);
    return unit.kind != Unit::Kind::none;
}

Unit take_unit(std::vector<std::string>& words) {
    // As in "time in ms".
    for (std::size_t at = 0; at + 1 < words.size(); ++at) {
        if (words[at] == "in" && unit_named(words[at + 1]).kind != Unit::Kind::none)
            words.erase(words.begin() + static_cast<std::ptrdiff_t>(at));
    }
    for (std::size_t at = 0; at < words.size(); ++at) {
        if (!is_unit_at(words, at)) continue;
        const Unit unit = unit_named(words[at]);
        const auto first = words.begin() + static_cast<std::ptrdiff_t>(at);
        words.erase(first, first + static_cast<std::ptrdiff_t>(words_in_unit(words, at, unit.kind)));
        return unit;
    }
    return {};
}

}  // namespace

Unit unit_named(std::string_view word) {
    for (const UnitSpellings& spellings : unit_spellings) {
        if (vocabulary::has(spellings.words, word)) return spellings.unit;
    }
    return {};
}

Heading::Heading(std::string_view written) : text(written) {
    if (written.size() > longest_heading || parse_number(written)) return;
    for (const std::string& word : separate_words(with_signs_spelled_out(written))) {
        letters += word;
        if (word.size() > 2 && word[0] == 't' && unit_named(word.substr(1)).kind == Unit::Kind::time) {
            words.insert(words.end(), {"t", word.substr(1)});
            continue;
        }
        const bool is_compound = word.size() <= longest_compound && append_parts(word, /*may_have_axis=*/true, words);
        if (!is_compound) words.push_back(word);
    }
    // A dump of a C++ struct keeps its members' prefix.
    if (written.starts_with("m_")) words.erase(words.begin());
    unit = take_unit(words);
}

}  // namespace deadeye::lab
