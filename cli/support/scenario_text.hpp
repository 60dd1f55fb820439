#pragma once

#include <toml++/toml.h>

#include "lab/table.hpp"

namespace deadeye::cli {

/// A scenario file as TOML, in any encoding that a table may have. Throws BadInput, with the line and the cause.
toml::table parse_scenario_text(const lab::Source& source);

}  // namespace deadeye::cli
