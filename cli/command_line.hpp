#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace deadeye::cli {

/// What a command line asks for.
struct Invocation {
    std::unique_ptr<Command> command;  ///< Null if there is only `text` to print.
    std::string output_path;
    Simd simd = Simd::automatic;
    std::string text;            ///< The help or the version.
    bool lacks_command = false;  ///< Whether the help is shown only because nothing was asked for.
};

/// Reads the words after the program's name, and touches no file. Throws BadUsage.
Invocation parse_command_line(std::vector<std::string> words);

}  // namespace deadeye::cli
