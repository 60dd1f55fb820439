#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace deadeye::lab {

/// Fills a buffer with the next bytes of a file, and returns how many. 0 is the end.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// Reads from memory that outlives the source.
ByteSource bytes_of(std::string_view text);

/// Splits UTF-8 or UTF-16 bytes into lines of UTF-8, whatever their line ends, in constant memory.
class LineReader {
public:
    static constexpr std::size_t longest_line = 1U << 20U;
    enum class Outcome : std::uint8_t { line, end, too_long };

    explicit LineReader(ByteSource source) : source_(std::move(source)) {}

    /// The line stays valid until the next call.
    Outcome next(std::string_view& line);
    /// Of the last line read, counting from 1.
    [[nodiscard]] std::size_t number() const { return number_; }

private:
    enum class Encoding : std::uint8_t { unknown, utf8, utf16_little, utf16_big };
    bool refill();
    void decode_utf16();

    ByteSource source_;
    Encoding encoding_ = Encoding::unknown;
    std::string raw_, text_;
    std::size_t start_ = 0, number_ = 0;
    bool after_return_ = false, ended_ = false;
};

}  // namespace deadeye::lab
