#pragma once

#include <optional>
#include <string_view>

namespace deadeye::lab {

/// Seconds, from a time that is written as a clock shows it: "1:02:03.5", "02:03.5", or ISO 8601 as in
/// "2024-05-06T01:02:03.5Z", which counts from 1970. "02:03" could be hours or minutes, and gives nothing.
std::optional<double> parse_clock_text(std::string_view text);

bool starts_with_date(std::string_view text);

}  // namespace deadeye::lab
