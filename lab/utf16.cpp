// utfcpp does the decoding. Its checked functions throw, which the playground's build cannot, and the unchecked ones
// take whatever follows half of a surrogate pair for the other half, even a line end. So lone halves are replaced
// first.

#include "lab/utf16.hpp"

#include <utf8/unchecked.h>

#include <cstdint>
#include <cstring>
#include <iterator>

namespace deadeye::lab {
namespace {

constexpr char16_t replacement_letter = u'\uFFFD';

bool is_first_half(char16_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
bool is_second_half(char16_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

void replace_lone_halves(std::u16string& units) {
    for (std::size_t i = 0; i < units.size(); ++i) {
        if (is_first_half(units[i]) && i + 1 < units.size() && is_second_half(units[i + 1]))
            ++i;
        else if (is_first_half(units[i]) || is_second_half(units[i]))
            units[i] = replacement_letter;
    }
}

}  // namespace

void decode_utf16(std::string& bytes, std::endian order, bool is_last, std::string& text) {
    std::u16string units(bytes.size() / sizeof(char16_t), 0);
    std::memcpy(units.data(), bytes.data(), units.size() * sizeof(char16_t));
    if (order != std::endian::native) {
        for (char16_t& unit : units) unit = std::rotl(static_cast<std::uint16_t>(unit), 8);
    }
    if (!units.empty() && is_first_half(units.back())) units.pop_back();
    bytes.erase(0, units.size() * sizeof(char16_t));
    if (is_last && !bytes.empty()) units += replacement_letter;
    replace_lone_halves(units);
    utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
}

}  // namespace deadeye::lab
