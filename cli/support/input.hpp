#pragma once

#include <string>

#include "lab/table.hpp"

namespace deadeye::cli {

/// A file, or standard input for "-". Warnings go to standard error, as does a progress bar on a terminal.
lab::Source open_input(const std::string& path);

/// The same for a table. Throws BadUsage if one of its options is wrong.
lab::Source open_table(const std::string& path, const lab::TableOptionTexts& texts);

/// All of a file, or as much of a longer one as reaches `most_bytes`.
std::string read_bytes(const lab::Source& source, std::size_t most_bytes);

void warn(const std::string& text);

}  // namespace deadeye::cli
