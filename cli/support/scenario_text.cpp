#include "cli/support/scenario_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/support/errors.hpp"

namespace deadeye::cli {
namespace {

constexpr std::size_t largest_scenario_bytes = 64U << 20U;
// The parser recurses on each part of a dotted key, and no key of ours has over two.
constexpr int most_key_parts = 64;

/// Outside quotes, whatever is not ASCII is a no-break space, or a comment in any encoding.
std::string ascii_but_for_names(std::string_view line) {
    std::string text;
    char open_quote = 0;
    bool is_comment = false;
    for (const char letter : line) {
        is_comment = is_comment || (letter == '#' && open_quote == 0);
        if (letter == open_quote)
            open_quote = 0;
        else if (!is_comment && open_quote == 0 && (letter == '"' || letter == '\''))
            open_quote = letter;
        const bool is_ascii = static_cast<unsigned char>(letter) < 0x80;
        text += is_ascii || open_quote != 0 ? letter : ' ';
    }
    return text;
}

bool has_overlong_key(std::string_view line) {
    if (line.find_first_of("=[") == std::string_view::npos) return false;
    const std::string_view key = line.substr(0, line.find_first_of("=#,"));
    return std::ranges::count(key, '.') > most_key_parts;
}

}  // namespace

toml::table parse_scenario_text(const lab::Source& source) {
    lab::LineReader lines(source.bytes);
    std::string text;
    for (std::string_view line;;) {
        const lab::LineReader::Outcome outcome = lines.next(line);
        if (outcome == lab::LineReader::Outcome::end) break;
        if (outcome == lab::LineReader::Outcome::too_long || text.size() > largest_scenario_bytes) {
            throw BadInput(fmt::format("{}, line {}: a scenario is at most 64 MiB, in lines of 1 MiB", source.name,
                                       lines.number()));
        }
        if (has_overlong_key(line))
            throw BadInput(fmt::format("{}, line {}: the key has too many parts", source.name, lines.number()));
        text += ascii_but_for_names(line) + '\n';
    }
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw BadInput(fmt::format("{}, line {}, column {}: {}", source.name, error.source().begin.line,
                                   error.source().begin.column, error.description()));
    }
}

}  // namespace deadeye::cli
