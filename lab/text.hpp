#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace deadeye::lab {

/// Without spaces, tabs and no-break spaces at either end.
std::string_view trimmed(std::string_view text);

/// In lower case, with spaces and hyphens as underscores.
std::string folded(std::string_view text);

/// With a question mark for each control character.
std::string printable(std::string_view text);

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part);

/// In quotes for a message: shortened, and with control characters made harmless.
std::string in_quotes(std::string_view text);

/// The known name that `name` is most likely a slip for.
std::string_view nearest(std::string_view name, std::span<const std::string> known);

/// The nearest known name, if it is near enough for `name` to be a slip of the fingers. Otherwise it is empty.
std::string_view near_miss(std::string_view name, std::span<const std::string> known);

/// All of `text` as a number with a decimal point.
std::optional<double> parse_number(std::string_view text);

}  // namespace deadeye::lab
