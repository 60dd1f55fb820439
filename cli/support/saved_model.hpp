#pragma once

#include <string>

#include "cli/support/input.hpp"
#include "cli/support/output.hpp"
#include "deadeye/tracker.hpp"

namespace deadeye::cli {

/// Throws BadInput, with the file, the cause and the remedy.
void load_model(const std::string& path, Tracker& tracker);

/// Writes the model, and commits the file.
void save_model(const Tracker& tracker, Output& output);

}  // namespace deadeye::cli
