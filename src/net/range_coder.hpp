#pragma once

// An adaptive range coder (Martin, 1979), for symbols whose probabilities both ends learn as they go.
//
// A message is one number. Each symbol narrows the range that it may lie in by the symbol's probability, so one that is
// nearly certain costs a small fraction of a bit, where a Huffman code would spend a whole one. Probabilities are kept
// as 16 running sums, so a symbol is one multiplication to write, and two vector operations to learn from. All of it is
// integer arithmetic, and so is the same on every machine.

#include "net/framing.hpp"

namespace deadeye::detail {

/// How likely each of 16 symbols is, going by those that it has seen, as a cumulative distribution function (CDF).
class AdaptiveCdf {
public:
    static constexpr unsigned symbols = 16;
    /// Probabilities are out of 2 to this power, which keeps the sums within 16-bit signed lanes.
    static constexpr unsigned total_bits = 15;

    /// All the symbols start equally likely.
    constexpr AdaptiveCdf() {
        for (unsigned i = 0; i < symbols; ++i) sums_[i] = static_cast<std::int16_t>(full_sum / symbols * (i + 1));
    }

    // A symbol has the interval from its start to its end. That is at least 1 wide, so any can be sent.
    [[nodiscard]] unsigned start(unsigned symbol) const { return symbol == 0 ? 0 : end(symbol - 1); }
    [[nodiscard]] unsigned end(unsigned symbol) const {
        assert(symbol < symbols);
        return static_cast<unsigned>(sums_[symbol]) + symbol + 1;
    }

    /// Moves the distribution a little towards one in which this symbol is certain.
    DEADEYE_INLINE void update(unsigned symbol) {
        assert(symbol < symbols);
        const std::int16_t gain = gain_;
        const std::int16_t* const certain = &step_up[symbols - 1 - symbol];
        // The loop is over a local copy, so that it becomes vector operations.
        std::array<std::int16_t, symbols> sums = sums_;
        for (unsigned i = 0; i < symbols; ++i) {
            const auto gap = static_cast<std::int16_t>(certain[i] - sums[i]);
            sums[i] = static_cast<std::int16_t>(sums[i] + (gap * gain >> gain_bits));
        }
        sums_ = sums;
        // This takes 1/n to about 1/(n + 1), so that all symbols so far count alike until the least gain is reached.
        gain_ = static_cast<std::int16_t>(std::max(gain - (gain * gain >> gain_bits), min_gain));
    }

private:
    /// What is left to share out once each symbol has its 1.
    static constexpr int full_sum = (1 << total_bits) - symbols;
    /// The gain is the fraction of the way to certainty that one symbol moves the sums, out of 2 to this power.
    static constexpr int gain_bits = 16;
    /// The even start counts as five symbols.
    static constexpr int first_gain = (1 << gain_bits) / 6;
    /// In the end, the last 128 symbols or so are remembered.
    static constexpr int min_gain = (1 << gain_bits) / 128;
    /// Any 16 of these in a row are the sums of one symbol that is certain.
    static constexpr std::array<std::int16_t, 2 * symbols - 1> step_up = [] {
        std::array<std::int16_t, 2 * symbols - 1> steps{};
        std::fill(steps.begin() + symbols - 1, steps.end(), std::int16_t{full_sum});
        return steps;
    }();

    std::array<std::int16_t, symbols> sums_{};  ///< They never fall from one symbol to the next.
    std::int16_t gain_ = first_gain;
};

/// The width of the range, which is all that the size of a message depends on. Both ends keep it alike.
class RangeWidth {
public:
    /// Enough bits are sent that whatever followed would stay within the range, which takes two beyond those of its
    /// width. So no message is the start of another, and one that is cut short is always refused.
    [[nodiscard]] std::size_t bit_count() const {
        return word_bits * words_ + window_bits + 2 - static_cast<unsigned>(std::bit_width(width_));
    }
    /// In bytes.
    [[nodiscard]] std::size_t size() const { return (bit_count() + 7) / 8; }

protected:
    /// The bits of the number that are worked on, which leaves room in 64 for a carry.
    static constexpr unsigned window_bits = 56;
    /// When this many of them are settled, they are shifted out as a word.
    static constexpr unsigned word_bits = 32;
    /// So between symbols, the range is always wider than this many bits.
    static constexpr unsigned kept_bits = window_bits - word_bits;
    /// Raw bits are taken this many at a time, which leaves 8 for precision.
    static constexpr unsigned raw_chunk_bits = 16;

    [[nodiscard]] bool is_word_settled() const { return width_ >> kept_bits == 0; }
    /// What the lowest bit of the message's last byte is worth.
    [[nodiscard]] std::uint64_t last_unit() const {
        return std::uint64_t{1} << (window_bits + word_bits * words_ - 8 * size());
    }

    std::uint64_t width_ = std::uint64_t{1} << window_bits;
    std::size_t words_ = 0;  ///< That have been shifted out.
};

/// It makes no checks, so its buffer must be large enough. A copy is a checkpoint: assigning it back drops what was
/// written since.
///
/// A layout is written once, as a template over a RangeWriter or a RangeReader, which have the same calls.
class RangeWriter : public RangeWidth {
public:
    static constexpr bool reads = false;
    /// The buffer that a message of so many bits needs: one word more for rounding up, and two that `finish` adds.
    static constexpr std::uint64_t words_for(std::uint64_t bits) { return bits / word_bits + 3; }

    explicit RangeWriter(std::uint64_t* buffer) : buffer_(buffer) {}

    DEADEYE_INLINE void symbol(AdaptiveCdf& cdf, const unsigned& symbol) {
        assert(symbol < AdaptiveCdf::symbols);
        const unsigned start = cdf.start(symbol);
        narrow_range(width_ >> AdaptiveCdf::total_bits, start, cdf.end(symbol) - start);
        cdf.update(symbol);
    }

    /// Bits that are as likely to be 0 as 1.
    DEADEYE_INLINE void raw_bits(const std::uint64_t& value, unsigned bits) {
        assert(bits < 64 && value >> bits == 0);
        std::uint64_t rest = value;
        while (bits > raw_chunk_bits) {
            narrow_range(width_ >> raw_chunk_bits, rest % (1U << raw_chunk_bits), 1);
            bits -= raw_chunk_bits;
            rest >>= raw_chunk_bits;
        }
        narrow_range(width_ >> bits, rest, 1);
    }

    /// A writer is only given what has been checked, so it never fails.
    static void fail([[maybe_unused]] Status failure) { assert(failure == Status::ok); }

    /// Writes the message's `size()` bytes, highest first. Nothing can be added afterwards.
    void finish(std::span<std::uint8_t> bytes) {
        constexpr std::size_t word_bytes = word_bits / 8;
        const std::size_t count = size();
        assert(bytes.size() >= count);
        // The message is the lowest number in the range that ends with its last byte.
        const std::uint64_t unit = last_unit();
        low_ = (low_ + unit - 1) & ~(unit - 1);
        shift_word();
        shift_word();
        for (std::size_t i = words_ - 1; i > 0; --i) buffer_[i - 1] += buffer_[i] >> word_bits;
        for (std::size_t i = 0; i < count; ++i)
            bytes[i] = static_cast<std::uint8_t>(buffer_[i / word_bytes] >> 8 * (word_bytes - 1 - i % word_bytes));
    }

private:
    /// Keeps `units` of the range's units, from `start` on.
    DEADEYE_INLINE void narrow_range(std::uint64_t unit, std::uint64_t start, std::uint64_t units) {
        assert(unit > 0 && units > 0 && unit * (start + units) <= width_);
        low_ += unit * start;
        width_ = unit * units;
        if (is_word_settled()) shift_word();
    }

    /// A word keeps its carry in its upper half until the end, so that what has been written never changes.
    DEADEYE_INLINE void shift_word() {
        buffer_[words_] = low_ >> kept_bits;
        ++words_;
        low_ = low_ % (1U << kept_bits) << word_bits;
        width_ <<= word_bits;
    }

    std::uint64_t* buffer_;
    std::uint64_t low_ = 0;  ///< Where the range starts.
};

/// Safe on any bytes. After a failure, all that it reads is 0.
class RangeReader : public RangeWidth {
public:
    static constexpr bool reads = true;
    explicit RangeReader(Bytes bytes) : bytes_(bytes) { take_bytes(window_bits / 8); }

    void symbol(AdaptiveCdf& cdf, unsigned& symbol) {
        const std::uint64_t unit = width_ >> AdaptiveCdf::total_bits;
        const std::uint64_t index = unit_index(unit, cdf.end(AdaptiveCdf::symbols - 1));
        symbol = 0;
        while (cdf.end(symbol) <= index) ++symbol;
        narrow_range(unit, cdf.start(symbol), cdf.end(symbol) - cdf.start(symbol));
        cdf.update(symbol);
    }

    void raw_bits(std::uint64_t& value, unsigned bits) {
        assert(bits < 64);
        value = 0;
        for (unsigned done = 0; done < bits; done += raw_chunk_bits) {
            const unsigned chunk_bits = std::min(bits - done, raw_chunk_bits);
            const std::uint64_t unit = width_ >> chunk_bits;
            const std::uint64_t chunk = unit_index(unit, 1U << chunk_bits);
            narrow_range(unit, chunk, 1);
            value |= chunk << done;
        }
    }

    /// Keeps the first failure. If the bytes had run out by then, that is its cause.
    void fail(Status failure) {
        if (status == Status::ok && failure != Status::ok)
            status = size() > bytes_.size() ? Status::truncated : failure;
    }

    /// Fails unless the bytes are just those that a writer would have finished with.
    void finish() {
        if (size() != bytes_.size() || above_low_ >= last_unit()) fail(Status::malformed);
    }

    Status status = Status::ok;

private:
    /// Which of the range's first `count` units the message lies in.
    std::uint64_t unit_index(std::uint64_t unit, std::uint64_t count) {
        assert(unit > 0);
        const std::uint64_t index = above_low_ / unit;
        if (index >= count) fail(Status::malformed);
        return status == Status::ok ? index : 0;
    }

    void narrow_range(std::uint64_t unit, std::uint64_t start, std::uint64_t units) {
        above_low_ -= unit * start;
        width_ = unit * units;
        if (!is_word_settled()) return;
        ++words_;
        width_ <<= word_bits;
        take_bytes(word_bits / 8);
    }

    /// Bytes past the end are 0.
    void take_bytes(unsigned count) {
        for (; count > 0; --count) {
            above_low_ = above_low_ << 8U | (next_ < bytes_.size() ? bytes_[next_] : 0U);
            ++next_;
        }
    }

    Bytes bytes_;
    std::size_t next_ = 0;
    std::uint64_t above_low_ = 0;  ///< How far the message is above the start of the range.
};

/// The longest integer, in bits: what four symbols can count up to. A stream's times are the longest that it sends.
inline constexpr unsigned max_integer_length = 55;
/// No integer takes more bits to send, however unlikely it is.
inline constexpr unsigned max_integer_bits = 4 * (AdaptiveCdf::total_bits + 1) + max_integer_length;

/// An integer, much as in an Elias gamma code: a symbol for its length in bits, and then its sign and all but its top
/// bit, raw. A long one takes further symbols for its length, from `long_cdf`. The last symbol stands for `shortcut`, a
/// value that is often wanted.
template <class Coder>
DEADEYE_INLINE void serialize_integer(Coder& coder, AdaptiveCdf& cdf, AdaptiveCdf& long_cdf, std::int64_t& value,
                                      std::int64_t shortcut = 0) {
    constexpr unsigned continue_symbol = 14;
    constexpr unsigned shortcut_symbol = 15;
    // For a reader, what is worked out from `value` is overwritten by what it reads.
    const auto magnitude = static_cast<std::uint64_t>(value < 0 ? -value : value);
    const auto full_length = static_cast<unsigned>(std::bit_width(magnitude));
    unsigned symbol = value == shortcut && value != 0 ? shortcut_symbol : std::min(full_length, continue_symbol);
    coder.symbol(cdf, symbol);
    if (symbol == shortcut_symbol) {
        value = shortcut;
        return;
    }
    unsigned length = symbol;
    while (symbol == continue_symbol && length <= max_integer_length) {
        symbol = std::min(full_length - length, continue_symbol);
        coder.symbol(long_cdf, symbol);
        length += symbol;
    }
    if (length > max_integer_length || symbol == shortcut_symbol) return coder.fail(Status::malformed);

    // The sign goes in the lowest bit, and the top bit, which is always 1, is left out.
    const std::uint64_t top_bit = std::uint64_t{1} << length;
    std::uint64_t rest = (2 * magnitude + (value < 0 ? 1 : 0)) & (top_bit - 1);
    coder.raw_bits(rest, length);
    if constexpr (Coder::reads) value = static_cast<std::int64_t>((top_bit + rest) / 2) * (rest % 2 != 0 ? -1 : 1);
}

}  // namespace deadeye::detail
