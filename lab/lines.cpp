#include "lab/lines.hpp"

#include <algorithm>

namespace deadeye::lab {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
    const unsigned extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(extra == 0 ? code : (0xFF80U >> extra) | code >> 6 * extra);
    for (unsigned i = extra; i-- > 0;) text += static_cast<char>(0x80U | (code >> 6 * i & 0x3FU));
}

}  // namespace

ByteSource bytes_of(std::string_view text) {
    return [text](std::span<char> buffer) mutable {
        const std::size_t count = text.copy(buffer.data(), buffer.size());
        text.remove_prefix(count);
        return count;
    };
}

void LineReader::decode_utf16() {
    const std::size_t high = encoding_ == Encoding::utf16_big ? 0 : 1;
    const auto unit = [&](std::size_t at) {
        return std::uint32_t{static_cast<std::uint8_t>(raw_[at + high])} << 8U |
               static_cast<std::uint8_t>(raw_[at + 1 - high]);
    };
    std::size_t at = 0;
    for (; at + 2 <= raw_.size(); at += 2) {
        std::uint32_t code = unit(at);
        if (code >> 10U == 0x36) {  // The first of a surrogate pair.
            if (at + 4 > raw_.size()) break;
            const bool paired = unit(at + 2) >> 10U == 0x37;
            code = paired ? 0x10000 + ((code & 0x3FFU) << 10U | (unit(at + 2) & 0x3FFU)) : 0xFFFD;
            at += paired ? 2 : 0;
        }
        append_utf8(text_, code);
    }
    raw_.erase(0, at);
}

bool LineReader::refill() {
    if (ended_) return false;
    text_.erase(0, start_);
    start_ = 0;
    constexpr std::size_t chunk = 1U << 16U;
    do {
        const std::size_t kept = raw_.size();
        raw_.resize(kept + chunk);
        raw_.resize(kept + source_(std::span(raw_).subspan(kept)));
        ended_ = raw_.size() == kept;
    } while (!ended_ && raw_.size() < 2);

    if (encoding_ == Encoding::unknown) {
        // Without a mark, UTF-16 shows by the zero half of its first letter.
        const bool little = raw_.starts_with("\xFF\xFE") || (raw_.size() > 1 && raw_[0] != 0 && raw_[1] == 0);
        const bool big = raw_.starts_with("\xFE\xFF") || (raw_.size() > 1 && raw_[0] == 0 && raw_[1] != 0);
        encoding_ = little ? Encoding::utf16_little : big ? Encoding::utf16_big : Encoding::utf8;
    }
    if (encoding_ == Encoding::utf8) {
        text_ += raw_;
        raw_.clear();
    } else {
        decode_utf16();
        if (ended_ && !raw_.empty()) append_utf8(text_, 0xFFFD);
    }
    return true;
}

LineReader::Outcome LineReader::next(std::string_view& line) {
    do {
        if (after_return_ && start_ < text_.size()) {
            start_ += text_[start_] == '\n' ? 1 : 0;
            after_return_ = false;
        }
        const std::string_view rest = std::string_view(text_).substr(start_);
        const auto length = static_cast<std::size_t>(
            std::ranges::find_if(rest, [](char c) { return c == '\n' || c == '\r'; }) - rest.begin());
        if (length < rest.size() || length > longest_line || (ended_ && length > 0)) {
            ++number_;
            if (length > longest_line) return Outcome::too_long;
            line = rest.substr(0, length);
            after_return_ = length < rest.size() && rest[length] == '\r';
            start_ += std::min(length + 1, rest.size());
            // Files joined end to end have a byte-order mark on later lines too.
            while (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
            return Outcome::line;
        }
    } while (refill());
    return Outcome::end;
}

}  // namespace deadeye::lab
