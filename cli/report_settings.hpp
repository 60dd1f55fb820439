#pragma once

// Tells what a replay's results rest on, and where each value came from.

#include <string>
#include <vector>

#include "cli/report.hpp"

namespace deadeye::cli {

/// For the terminal: a line each on the link, the wire and the shots.
std::string describe_settings(const lab::ReplayOptions& options, const lab::ReplayResult& result);

/// HTML that names each guessed value and the option that sets it. It is empty if none was guessed.
std::string guess_warning(const Replayed& replayed);

/// HTML with a table of every setting.
std::string settings_section(const Replayed& replayed);

/// "a", "a and b", or "a, b and c".
std::string listed(const std::vector<std::string>& items);

}  // namespace deadeye::cli
