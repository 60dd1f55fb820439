// The input is the words of a command line, with spaces between them. It is parsed, and never run.

#include "cli/command_line.hpp"

#include <sstream>

using namespace deadeye;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::istringstream line(std::string(reinterpret_cast<const char*>(data), size));
    std::vector<std::string> words;
    for (std::string word; std::getline(line, word, ' ');) words.push_back(word);
    try {
        const cli::Invocation invocation = cli::parse_command_line(words);
        if (!invocation.command && invocation.text.empty()) __builtin_trap();
    } catch (const cli::BadUsage&) {
        return 0;
    }
    return 0;
}
