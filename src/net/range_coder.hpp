#pragma once

// A range coder (Martin, 1979), for symbols whose odds both ends learn as they go.
//
// A message is one number. Each symbol narrows the range that it may lie in by the symbol's probability, so one that is
// nearly certain costs a small part of a bit. Odds are kept as 16 running sums, so a symbol is one multiplication to
// write, and two vector operations to learn from. All of it is integer arithmetic.

#include "net/framing.hpp"

namespace deadeye::detail {

/// How likely each of 16 symbols is, going by those that it has seen.
class Odds {
public:
    static constexpr unsigned symbols = 16, total_bits = 15;

    constexpr Odds() {
        for (unsigned i = 0; i < symbols; ++i) sums_[i] = static_cast<std::int16_t>(full_sum / symbols * (i + 1));
    }

    // A symbol has the part of 2^total_bits from its start to its end. That is at least 1, so any can be sent.
    [[nodiscard]] unsigned start(unsigned symbol) const { return symbol == 0 ? 0 : end(symbol - 1); }
    [[nodiscard]] unsigned end(unsigned symbol) const { return static_cast<unsigned>(sums_[symbol]) + symbol + 1; }

    DEADEYE_INLINE void learn(unsigned symbol) {
        const std::int16_t gain = gain_;
        const std::int16_t* const certain = &step_up[symbols - 1 - symbol];
        std::array<std::int16_t, symbols> sums = sums_;
        for (unsigned i = 0; i < symbols; ++i) {
            const auto way = static_cast<std::int16_t>(certain[i] - sums[i]);
            sums[i] = static_cast<std::int16_t>(sums[i] + (way * gain >> gain_bits));
        }
        sums_ = sums;
        // This takes 1/n to about 1/(n + 1), so that all symbols so far count alike until the least gain is reached.
        gain_ = static_cast<std::int16_t>(std::max(gain - (gain * gain >> gain_bits), least_gain));
    }

private:
    static constexpr int full_sum = (1 << total_bits) - symbols;
    // The share of the way to certainty that one symbol takes the odds. The first even odds count as five symbols, and
    // in the end the last 128 or so are remembered.
    static constexpr int gain_bits = 16, first_gain = (1 << gain_bits) / 6, least_gain = (1 << gain_bits) / 128;
    /// Any 16 of these in a row are the sums of one symbol that is certain.
    static constexpr std::array<std::int16_t, 2 * symbols - 1> step_up = [] {
        std::array<std::int16_t, 2 * symbols - 1> steps{};
        std::fill(steps.begin() + symbols - 1, steps.end(), std::int16_t{full_sum});
        return steps;
    }();

    std::array<std::int16_t, symbols> sums_{};
    std::int16_t gain_ = first_gain;
};

/// The width of the range, which is all that the size of a message depends on.
class RangeWidth {
public:
    /// Enough of them are sent that whatever followed would stay within the range. So no message is the start of
    /// another, and one that is cut short is always refused.
    [[nodiscard]] std::size_t bit_count() const {
        return word_bits * words_ + window_bits + 2 - static_cast<unsigned>(std::bit_width(width_));
    }
    [[nodiscard]] std::size_t size() const { return (bit_count() + 7) / 8; }

protected:
    /// The bits of the number that are worked on. When a word of them is settled, it is shifted out.
    static constexpr unsigned window_bits = 56, word_bits = 32, kept_bits = window_bits - word_bits;
    /// Bits with even odds are taken this many at a time, which leaves 8 for precision.
    static constexpr unsigned plain_bits = 16;

    [[nodiscard]] bool is_word_settled() const { return width_ >> kept_bits == 0; }
    /// What the lowest bit of the message's last byte is worth.
    [[nodiscard]] std::uint64_t last_unit() const {
        return std::uint64_t{1} << (window_bits + word_bits * words_ - 8 * size());
    }

    std::uint64_t width_ = std::uint64_t{1} << window_bits;
    std::size_t words_ = 0;
};

/// It makes no checks. A copy marks a place, and assigning it back drops what was written since.
///
/// A layout is written once, as a template over a RangeWriter or a RangeReader, which have the same calls.
class RangeWriter : public RangeWidth {
public:
    static constexpr bool reads = false;
    /// The room that a message of so many bits needs.
    static constexpr std::uint64_t words_for(std::uint64_t bits) { return bits / word_bits + 3; }

    explicit RangeWriter(std::uint64_t* room) : room_(room) {}

    DEADEYE_INLINE void symbol(Odds& odds, const unsigned& symbol) {
        assert(symbol < Odds::symbols);
        const unsigned start = odds.start(symbol);
        narrow(width_ >> Odds::total_bits, start, odds.end(symbol) - start);
        odds.learn(symbol);
    }

    DEADEYE_INLINE void whole(const std::uint64_t& value, unsigned bits) {
        assert(bits < 64 && value >> bits == 0);
        std::uint64_t rest = value;
        for (; bits > plain_bits; bits -= plain_bits, rest >>= plain_bits)
            narrow(width_ >> plain_bits, rest % (1U << plain_bits), 1);
        narrow(width_ >> bits, rest, 1);
    }

    static void fail([[maybe_unused]] Status failure) { assert(failure == Status::ok); }

    /// Writes the message's `size()` bytes, highest first. Nothing can be added afterwards.
    void finish(std::span<std::uint8_t> bytes) {
        const std::size_t count = size();
        const std::uint64_t unit = last_unit();
        low_ = (low_ + unit - 1) & ~(unit - 1);
        shift();
        shift();
        for (std::size_t i = words_ - 1; i > 0; --i) room_[i - 1] += room_[i] >> word_bits;
        for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<std::uint8_t>(room_[i / 4] >> 8 * (3 - i % 4));
    }

private:
    DEADEYE_INLINE void narrow(std::uint64_t unit, std::uint64_t start, std::uint64_t units) {
        low_ += unit * start;
        width_ = unit * units;
        if (is_word_settled()) shift();
    }

    // A word keeps its carry until the end, so that what has been written never changes.
    DEADEYE_INLINE void shift() {
        room_[words_] = low_ >> kept_bits;
        ++words_;
        low_ = low_ % (1U << kept_bits) << word_bits;
        width_ <<= word_bits;
    }

    std::uint64_t* room_;
    std::uint64_t low_ = 0;
};

/// Safe on any bytes. After a failure, all that it reads is 0.
class RangeReader : public RangeWidth {
public:
    static constexpr bool reads = true;
    explicit RangeReader(Bytes bytes) : bytes_(bytes) { take_bytes(window_bits / 8); }

    void symbol(Odds& odds, unsigned& symbol) {
        const std::uint64_t unit = width_ >> Odds::total_bits;
        const std::uint64_t place = place_among(unit, odds.end(Odds::symbols - 1));
        symbol = 0;
        while (odds.end(symbol) <= place) ++symbol;
        narrow(unit, odds.start(symbol), odds.end(symbol) - odds.start(symbol));
        odds.learn(symbol);
    }

    void whole(std::uint64_t& value, unsigned bits) {
        value = 0;
        for (unsigned done = 0; done < bits; done += plain_bits) {
            const unsigned now = std::min(bits - done, plain_bits);
            const std::uint64_t unit = width_ >> now;
            const std::uint64_t place = place_among(unit, 1U << now);
            narrow(unit, place, 1);
            value |= place << done;
        }
    }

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
    std::uint64_t place_among(std::uint64_t unit, std::uint64_t places) {
        const std::uint64_t place = above_low_ / unit;
        if (place >= places) fail(Status::malformed);
        return status == Status::ok ? place : 0;
    }

    void narrow(std::uint64_t unit, std::uint64_t start, std::uint64_t units) {
        above_low_ -= unit * start;
        width_ = unit * units;
        if (!is_word_settled()) return;
        ++words_;
        width_ <<= word_bits;
        take_bytes(word_bits / 8);
    }

    void take_bytes(unsigned count) {
        for (; count > 0; --count, ++next_)
            above_low_ = above_low_ << 8U | (next_ < bytes_.size() ? bytes_[next_] : 0U);
    }

    Bytes bytes_;
    std::size_t next_ = 0;
    std::uint64_t above_low_ = 0;
};

/// No integer is longer, and none takes more bits to send, however unlikely it is.
inline constexpr unsigned longest_integer = 55, most_integer_bits = 4 * (Odds::total_bits + 1) + longest_integer;

/// An integer, as a symbol for its length in bits, and then its sign and all but the top bit as they are. A long one
/// takes further symbols, with the `longer` odds. The last symbol stands for one value that is often wanted.
template <class Coder>
DEADEYE_INLINE void serialize_integer(Coder& coder, Odds& odds, Odds& longer, std::int64_t& value,
                                      std::int64_t shortcut = 0) {
    constexpr unsigned goes_on = 14, is_shortcut = 15;
    const auto magnitude = static_cast<std::uint64_t>(value < 0 ? -value : value);
    const auto full_length = static_cast<unsigned>(std::bit_width(magnitude));
    unsigned step = value == shortcut && value != 0 ? is_shortcut : std::min(full_length, goes_on);
    coder.symbol(odds, step);
    if (step == is_shortcut) {
        value = shortcut;
        return;
    }
    unsigned length = step;
    while (step == goes_on && length <= longest_integer) {
        step = std::min(full_length - length, goes_on);
        coder.symbol(longer, step);
        length += step;
    }
    if (length > longest_integer || step == is_shortcut) return coder.fail(Status::malformed);

    const std::uint64_t range = std::uint64_t{1} << length;
    std::uint64_t rest = (2 * magnitude + (value < 0 ? 1 : 0)) & (range - 1);
    coder.whole(rest, length);
    if constexpr (Coder::reads) value = static_cast<std::int64_t>((range + rest) / 2) * (rest % 2 != 0 ? -1 : 1);
}

}  // namespace deadeye::detail
