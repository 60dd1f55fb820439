#include "lab/lines.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "lab/utf16.hpp"

namespace deadeye::lab {
namespace {

constexpr std::size_t bytes_per_read = 1U << 16U;
constexpr std::string_view utf8_mark = "\uFEFF";

/// A decoder must be told the encoding. Release 1.0 read UTF-16 with no mark, which shows by the zero half of its first
/// letter.
std::optional<std::endian> utf16_order(std::string_view start) {
    if (start.size() < 2) return std::nullopt;
    if (start.starts_with("\xFF\xFE") || (start[0] != 0 && start[1] == 0)) return std::endian::little;
    if (start.starts_with("\xFE\xFF") || (start[0] == 0 && start[1] != 0)) return std::endian::big;
    return std::nullopt;
}

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

}  // namespace

ByteSource bytes_of(std::string_view text) {
    return [text](std::span<char> buffer) mutable {
        const std::size_t count = text.copy(buffer.data(), buffer.size());
        text.remove_prefix(count);
        return count;
    };
}

bool LineReader::refill() {
    if (has_ended_) return false;
    text_.erase(0, start_);
    start_ = 0;
    do {
        const std::size_t kept = undecoded_.size();
        undecoded_.resize(kept + bytes_per_read);
        const std::size_t count = source_(std::span(undecoded_).subspan(kept));
        undecoded_.resize(kept + count);
        has_ended_ = count == 0;
    } while (!has_ended_ && undecoded_.size() < 2);

    if (!std::exchange(has_started_, true)) utf16_order_ = utf16_order(undecoded_);
    if (utf16_order_) {
        decode_utf16(undecoded_, *utf16_order_, has_ended_, text_);
    } else {
        text_ += undecoded_;
        undecoded_.clear();
    }
    return true;
}

// std::getline knows one line end and no limit, so it would take a file with bare returns as one line of any length.
LineReader::Outcome LineReader::next(std::string_view& line) {
    do {
        if (is_after_return_ && start_ < text_.size()) {
            if (text_[start_] == '\n') ++start_;
            is_after_return_ = false;
        }
        const std::string_view rest = std::string_view(text_).substr(start_);
        const auto length = static_cast<std::size_t>(std::ranges::find_if(rest, is_line_end) - rest.begin());
        const bool has_line_end = length < rest.size();
        if (!has_line_end && length <= longest_line && !(has_ended_ && length > 0)) continue;

        ++number_;
        if (length > longest_line) return Outcome::too_long;
        line = rest.substr(0, length);
        is_line_ended_ = has_line_end;
        is_after_return_ = has_line_end && rest[length] == '\r';
        start_ += has_line_end ? length + 1 : length;
        // Files joined end to end have a byte-order mark on later lines too.
        while (line.starts_with(utf8_mark)) line.remove_prefix(utf8_mark.size());
        return Outcome::line;
    } while (refill());
    return Outcome::end;
}

}  // namespace deadeye::lab
