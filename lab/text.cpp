#include "lab/text.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace deadeye::lab {
namespace {

// Longer than any name of ours, so that the rest of a long text need not be compared.
constexpr std::size_t longest_compared = 64;

/// Levenshtein's: the fewest letters to add, remove or replace.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0];
        ++row[0];
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

bool is_slip_for(std::string_view name, std::string_view meant) {
    const std::size_t distance = edit_distance(name, meant);
    const bool has_same_letters = name.find_first_not_of(meant) == std::string_view::npos &&
                                  meant.find_first_not_of(name) == std::string_view::npos;
    // Any short name is a letter or two from many others, so it may only have letters doubled or swapped.
    constexpr std::size_t letters_per_slip = 4;
    constexpr std::size_t most_slips = 2;
    const std::size_t slips = std::min(std::max(name.size(), meant.size()) / letters_per_slip, most_slips);
    return distance <= (has_same_letters ? most_slips : slips);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view no_break = "\xC2\xA0";
    while (!text.empty()) {
        if (text.front() == ' ' || text.front() == '\t')
            text.remove_prefix(1);
        else if (text.back() == ' ' || text.back() == '\t')
            text.remove_suffix(1);
        else if (text.starts_with(no_break))
            text.remove_prefix(2);
        else if (text.ends_with(no_break))
            text.remove_suffix(2);
        else
            break;
    }
    return text;
}

std::string folded(std::string_view text) {
    std::string result(trimmed(text));
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
        if (letter == ' ' || letter == '-') letter = '_';
    }
    return result;
}

std::string printable(std::string_view text) {
    constexpr unsigned char delete_code = 0x7F;
    std::string result(text);
    std::ranges::replace_if(result, [](unsigned char letter) { return letter < ' ' || letter == delete_code; }, '?');
    return result;
}

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part) {
    if (text.find(old_part) == std::string::npos) return;
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = text.find(old_part); at != std::string::npos; at = text.find(old_part, start)) {
        result.append(text, start, at - start).append(new_part);
        start = at + old_part.size();
    }
    text = result.append(text, start);
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t longest = 40;
    // A cut must not fall inside a letter, whose later bytes in UTF-8 start with the bits 10.
    std::size_t size = std::min(text.size(), longest);
    while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
    return "'" + printable(text.substr(0, size)) + (size < text.size() ? "...'" : "'");
}

std::string_view nearest(std::string_view name, std::span<const std::string> known) {
    const auto distance = [&](const std::string& other) {
        return edit_distance(name.substr(0, longest_compared), other);
    };
    const auto best = std::ranges::min_element(known, {}, distance);
    return best == known.end() ? std::string_view() : *best;
}

std::string_view near_miss(std::string_view name, std::span<const std::string> known) {
    std::string_view best;
    if (name.size() > longest_compared) return best;
    for (const std::string& other : known) {
        if (is_slip_for(name, other) && (best.empty() || edit_distance(name, other) < edit_distance(name, best)))
            best = other;
    }
    return best;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace deadeye::lab
