#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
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
    /// Whether that line had a line end, which the last in a file may lack.
    [[nodiscard]] bool is_line_ended() const { return is_line_ended_; }

private:
    /// Returns false at the end of the file.
    bool refill();

    ByteSource source_;
    std::optional<std::endian> utf16_order_;  ///< None for UTF-8.
    std::string undecoded_;
    std::string text_;
    std::size_t start_ = 0;  ///< Of the next line in `text_`.
    std::size_t number_ = 0;
    bool has_started_ = false;
    bool has_ended_ = false;
    bool is_after_return_ = false;
    bool is_line_ended_ = true;
};

}  // namespace deadeye::lab
