#pragma once

// Codes of varying length, for numbers that are usually small.
//
// A number n has the Exp-Golomb code of order k (Teuhola, 1978): with m = n + 2^k, as many zeros as m has bits beyond
// k + 1, a one, and then m without its top bit. It takes k + 1 bits below 2^k, and two more for each doubling. A signed
// number is one bit for whether it is 0, as what stands still mostly is, and then its sign and its size less one.

#include "net/framing.hpp"

namespace deadeye::detail {

/// Numbers have at most this many bits, and orders are below it.
inline constexpr unsigned widest_code = 54;

/// Writes whole words, lowest bit first, with no checks: its buffer must have 8 bytes to spare. A copy marks a place,
/// and assigning it back drops what was written since.
///
/// A layout is written once, as a template over a CodeWriter or a CodeReader, which have the same calls.
class CodeWriter {
public:
    static constexpr bool reads = false;
    explicit CodeWriter(std::uint8_t* buffer) : start_(buffer), next_(buffer) {}

    DEADEYE_INLINE void whole(const std::uint64_t& value, unsigned bits) {
        assert(bits <= widest_code + 2 && value >> bits == 0);
        pending_ |= value << pending_bits_;
        pending_bits_ += bits;
        if constexpr (std::endian::native == std::endian::little) {
            std::memcpy(next_, &pending_, sizeof(pending_));
        } else {
            for (unsigned i = 0; i < 8; ++i) next_[i] = static_cast<std::uint8_t>(pending_ >> 8 * i);
        }
        next_ += pending_bits_ / 8;
        pending_ >>= pending_bits_ & ~7U;
        pending_bits_ %= 8;
    }

    DEADEYE_INLINE void natural(const std::uint64_t& value, unsigned order) {
        const std::uint64_t shifted = value + (std::uint64_t{1} << order);
        const auto low_bits = static_cast<unsigned>(std::bit_width(shifted)) - 1;
        whole(std::uint64_t{1} << (low_bits - order), low_bits - order + 1);
        whole(shifted - (std::uint64_t{1} << low_bits), low_bits);
    }

    DEADEYE_INLINE void integer(const std::int64_t& value, unsigned order) {
        if (value == 0) return whole(0, 1);
        whole(value < 0 ? 3 : 1, 2);
        natural(static_cast<std::uint64_t>(value < 0 ? -value : value) - 1, order);
    }

    void fail([[maybe_unused]] Status failure) { assert(failure == Status::ok); }
    [[nodiscard]] std::size_t bit_count() const { return 8 * static_cast<std::size_t>(next_ - start_) + pending_bits_; }
    [[nodiscard]] std::size_t size() const { return (bit_count() + 7) / 8; }

private:
    std::uint8_t* start_;
    std::uint8_t* next_;
    std::uint64_t pending_ = 0;
    unsigned pending_bits_ = 0;
};

/// Safe on any bytes. After a failure, all that it reads is 0.
class CodeReader {
public:
    static constexpr bool reads = true;
    explicit CodeReader(Bytes bytes) : bytes_(bytes) {}

    void whole(std::uint64_t& value, unsigned bits) {
        if (position_ + bits > 8 * std::uint64_t{bytes_.size()}) fail(Status::truncated);
        value = status == Status::ok ? peek() & ((std::uint64_t{1} << bits) - 1) : 0;
        position_ += bits;
    }

    void natural(std::uint64_t& value, unsigned order) {
        const unsigned zeros = std::min(static_cast<unsigned>(std::countr_zero(peek())), widest_code);
        whole(value, zeros + 1);
        if (zeros + order >= widest_code) fail(Status::malformed);
        const unsigned low_bits = status == Status::ok ? zeros + order : order;
        whole(value, low_bits);
        value += (std::uint64_t{1} << low_bits) - (std::uint64_t{1} << order);
    }

    void integer(std::int64_t& value, unsigned order) {
        std::uint64_t is_nonzero = 0, is_negative = 0, size = 0;
        value = 0;
        whole(is_nonzero, 1);
        if (is_nonzero == 0) return;
        whole(is_negative, 1);
        natural(size, order);
        value = static_cast<std::int64_t>(size + 1) * (is_negative != 0 ? -1 : 1);
    }

    void fail(Status failure) { status = status == Status::ok ? failure : status; }
    [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>((position_ + 7) / 8); }

    Status status = Status::ok;

private:
    /// The next 57 bits or more, with zeros past the end.
    [[nodiscard]] std::uint64_t peek() const {
        std::uint64_t word = 0;
        for (std::uint64_t i = position_ / 8, shift = 0; i < bytes_.size() && shift < 64; ++i, shift += 8)
            word |= std::uint64_t{bytes_[static_cast<std::size_t>(i)]} << shift;
        return word >> position_ % 8;
    }

    Bytes bytes_;
    std::uint64_t position_ = 0;
};

}  // namespace deadeye::detail
