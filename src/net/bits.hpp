#pragma once

// Bit packing. Fields are packed lowest bit first into bytes, so the machine's byte order plays no part.
//
// A message's layout is written once, as a template over a BitWriter or a BitReader, which have the same calls. So the
// two ends cannot disagree. Neither stops at a failure: each keeps the first in `status`, for the caller to check once.

#include <optional>

#include "math/scalar.hpp"

namespace deadeye::detail {

/// What does not fit is counted but not written, so a writer with no bytes measures a message.
class BitWriter {
public:
    static constexpr bool reads = false;
    explicit BitWriter(std::span<std::uint8_t> bytes) : bytes_(bytes) {}

    /// Fails with `out_of_bounds` if the value needs more bits.
    void raw_bits(std::uint64_t& value, unsigned bits) {
        assert(bits <= 64);
        if (bits < 64 && value >> bits != 0) fail(Status::out_of_bounds);
        for (unsigned i = 0; i < bits; ++i) {
            if (position_ / 8 < bytes_.size()) {
                std::uint8_t& byte = bytes_[position_ / 8];
                const unsigned earlier_bits = position_ % 8 == 0 ? 0 : byte;
                byte = static_cast<std::uint8_t>(earlier_bits | (value >> i & 1U) << position_ % 8);
            }
            ++position_;
        }
    }
    void fail(Status failure) { status = status == Status::ok ? failure : status; }
    /// The bytes so far.
    [[nodiscard]] std::size_t size() const { return (position_ + 7) / 8; }

    Status status = Status::ok;

private:
    std::span<std::uint8_t> bytes_;
    std::size_t position_ = 0;  ///< In bits.
};

/// Safe on any bytes.
class BitReader {
public:
    static constexpr bool reads = true;
    explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    /// Past the end, it reads 0 and fails with `truncated`.
    void raw_bits(std::uint64_t& value, unsigned bits) {
        assert(bits <= 64);
        value = 0;
        if (position_ + bits > 8 * std::uint64_t{bytes_.size()}) return fail(Status::truncated);
        for (unsigned i = 0; i < bits; ++i) {
            value |= (std::uint64_t{bytes_[position_ / 8]} >> position_ % 8 & 1U) << i;
            ++position_;
        }
    }
    void fail(Status failure) { status = status == Status::ok ? failure : status; }
    /// The bytes so far.
    [[nodiscard]] std::size_t size() const { return (position_ + 7) / 8; }

    Status status = Status::ok;

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t position_ = 0;  ///< In bits.
};

/// An integer, enum or bool in so many bits, or a double in all 64.
template <class Stream, class T>
void field(Stream& stream, T& value, unsigned bits = 8 * sizeof(T)) {
    if constexpr (std::is_same_v<T, double>) {
        assert(bits == 64);
        auto word = bits_as<std::uint64_t>(value);
        stream.raw_bits(word, bits);
        value = bits_as<double>(word);
    } else {
        auto word = static_cast<std::uint64_t>(value);
        stream.raw_bits(word, bits);
        value = static_cast<T>(word);
    }
}

/// A field that always has one value. A reader that finds another fails.
template <class Stream>
void constant(Stream& stream, std::uint64_t expected, unsigned bits, Status failure = Status::malformed) {
    std::uint64_t word = expected;
    stream.raw_bits(word, bits);
    if (word != expected) stream.fail(failure);
}

/// The nearest of some evenly spaced values from `low` to `high`. A writer's value is rounded to it as well.
///
/// There are `2^bits - spare` steps between them. With the default that is an even number, so that the middle, which is
/// usually 0, is exact.
template <class Stream>
void quantized(Stream& stream, double& value, double low, double high, unsigned bits, std::uint64_t spare = 2) {
    assert(bits < 64 && spare >= 1 && spare < std::uint64_t{1} << bits);
    const std::uint64_t steps = (std::uint64_t{1} << bits) - spare;
    std::uint64_t word = 0;
    if constexpr (!Stream::reads) {
        if (!within(value, low, high)) {
            stream.fail(Status::out_of_bounds);
        } else if (high > low) {
            const double fraction = (value - low) / (high - low);
            word = static_cast<std::uint64_t>(round_to_nearest(fraction * static_cast<double>(steps)));
        }
    }
    stream.raw_bits(word, bits);
    if (word > steps) stream.fail(Status::malformed);
    value = min(low + (high - low) * (static_cast<double>(word) / static_cast<double>(steps)), high);
}

/// A point in a box, with so many bits on each axis.
template <class Stream>
void quantized(Stream& stream, Vec3& v, const Vec3& low, const Vec3& high, unsigned bits) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) quantized(stream, v.*axis, low.*axis, high.*axis, bits);
}

/// A flag for whether an optional is there. A reader then has one to fill in.
template <class Stream, class T>
void presence(Stream& stream, std::optional<T>& value) {
    bool present = value.has_value();
    field(stream, present, 1);
    if (present && !value) value.emplace();
}

/// Runs `layout(BitWriter&)` once to check and measure, and only then to write, so that a failure writes nothing.
template <class Layout>
Written<std::uint8_t> encode(std::span<std::uint8_t> bytes, const Layout& layout) {
    BitWriter measurer({});
    layout(measurer);
    DEADEYE_TRY(measurer.status);
    if (measurer.size() <= bytes.size()) {
        BitWriter writer(bytes);
        layout(writer);
        assert(writer.status == Status::ok && writer.size() == measurer.size());
    }
    return written(bytes, measurer.size());
}

}  // namespace deadeye::detail
