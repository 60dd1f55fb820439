#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace deadeye::lab {

/// What a column's numbers count.
struct Unit {
    enum class Kind : std::uint8_t { none, time, frames, angle, length, frequency };
    Kind kind = Kind::none;
    /// How many of it make a second or a degree. Lengths are never converted.
    double per_standard = 1;
    /// One spelling for each unit, such as "cm" for "centimetres".
    std::string_view symbol{};
};

/// The name of a column in someone's file, taken apart.
struct Heading {
    /// Splits it at separators, at changes of case, and between known words that are run together.
    explicit Heading(std::string_view written);

    std::string text;                ///< As it was written.
    std::string letters;             ///< Of all its words, run together in lower case.
    std::vector<std::string> words;  ///< In lower case, without the unit.
    Unit unit;
};

/// The unit that a word names, in lower case. Its kind is `none` for any other word.
Unit unit_named(std::string_view word);

}  // namespace deadeye::lab
