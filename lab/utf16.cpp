#include "lab/utf16.hpp"

#include <cerrno>
#include <cstdint>
#include <string_view>

namespace deadeye::lab {
namespace {

constexpr std::string_view replacement_letter = "\uFFFD";
constexpr std::size_t bytes_per_unit = 2;
constexpr std::size_t most_utf8_bytes_per_unit = 3;

bool is_open(iconv_t converter) { return reinterpret_cast<std::intptr_t>(converter) != -1; }

}  // namespace

Utf16Decoder::Utf16Decoder(std::endian order)
    : converter_(iconv_open("UTF-8", order == std::endian::big ? "UTF-16BE" : "UTF-16LE")) {}

Utf16Decoder::~Utf16Decoder() {
    if (is_open(converter_)) iconv_close(converter_);
}

void Utf16Decoder::decode(std::string& bytes, std::string& text, bool is_last) {
    // With no converter the bytes stay as they are, and the reader refuses them for their zeros.
    if (!is_open(converter_)) {
        text += bytes;
        bytes.clear();
        return;
    }
    char* in = bytes.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = in_left / bytes_per_unit * most_utf8_bytes_per_unit;
    text.resize(text.size() + out_left);
    char* out = text.data() + text.size() - out_left;
    // Half of a surrogate pair, as a name that was cut short may end in, must not cost the whole file.
    while (iconv(converter_, &in, &in_left, &out, &out_left) == SIZE_MAX && errno == EILSEQ) {
        in += bytes_per_unit;
        in_left -= bytes_per_unit;
        out += replacement_letter.copy(out, out_left);
        out_left -= replacement_letter.size();
    }
    text.resize(text.size() - out_left);
    bytes.erase(0, bytes.size() - in_left);
    if (is_last && !bytes.empty()) text += replacement_letter;
}

}  // namespace deadeye::lab
