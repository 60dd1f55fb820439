#pragma once

// Bit packing. Fields are packed lowest bit first into bytes, so the machine's byte order plays no part.
//
// A message's layout is written once, as a function of a BitStream, which either writes its fields or reads them. So
// the two ends cannot disagree, and share their code. A stream does not stop at a failure: it keeps the first in
// `status`, for the caller to check once.

#include <optional>

#include "math/scalar.hpp"

namespace deadeye::detail {

class BitStream {
public:
    /// What does not fit is counted but not written, so a writer with no bytes measures a message.
    static BitStream writer(std::span<std::uint8_t> bytes) { return {/*reads=*/false, {}, bytes}; }
    /// Safe on any bytes.
    static BitStream reader(std::span<const std::uint8_t> bytes) { return {/*reads=*/true, bytes, {}}; }

    [[nodiscard]] bool reads() const { return reads_; }
    void raw_bits(std::uint64_t& value, unsigned bits) {
        assert(bits <= 64);
        if (reads_)
            value = read(bits);
        else
            write(value, bits);
    }
    void fail(Status failure) { status = status == Status::ok ? failure : status; }
    /// The bytes so far.
    [[nodiscard]] std::size_t size() const { return (position_ + 7) / 8; }

    Status status = Status::ok;

private:
    BitStream(bool reads, std::span<const std::uint8_t> input, std::span<std::uint8_t> output)
        : reads_(reads), input_(input), output_(output) {}

    /// Fails with `out_of_bounds` if the value needs more bits.
    void write(std::uint64_t value, unsigned bits) {
        if (bits < 64 && value >> bits != 0) fail(Status::out_of_bounds);
        for (unsigned i = 0; i < bits; ++i) {
            if (position_ / 8 < output_.size()) {
                std::uint8_t& byte = output_[position_ / 8];
                const unsigned earlier_bits = position_ % 8 == 0 ? 0 : byte;
                byte = static_cast<std::uint8_t>(earlier_bits | (value >> i & 1U) << position_ % 8);
            }
            ++position_;
        }
    }

    /// Past the end, it gives 0 and fails with `truncated`.
    std::uint64_t read(unsigned bits) {
        if (position_ + bits > 8 * std::uint64_t{input_.size()}) {
            fail(Status::truncated);
            return 0;
        }
        std::uint64_t value = 0;
        for (unsigned i = 0; i < bits; ++i) {
            value |= (std::uint64_t{input_[position_ / 8]} >> position_ % 8 & 1U) << i;
            ++position_;
        }
        return value;
    }

    bool reads_;
    std::span<const std::uint8_t> input_;
    std::span<std::uint8_t> output_;
    std::size_t position_ = 0;  ///< In bits.
};

/// An integer, enum or bool in so many bits, or a double in all 64. It serves a range coder too.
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
inline void constant(BitStream& stream, std::uint64_t expected, unsigned bits, Status failure = Status::malformed) {
    std::uint64_t word = expected;
    stream.raw_bits(word, bits);
    if (word != expected) stream.fail(failure);
}

/// The nearest of some evenly spaced values from `low` to `high`. A writer's value is rounded to it as well.
///
/// There are `2^bits - spare` steps between them. With the default that is an even number, so that the middle, which is
/// usually 0, is exact.
inline void quantized(BitStream& stream, double& value, double low, double high, unsigned bits,
                      std::uint64_t spare = 2) {
    assert(bits < 64 && spare >= 1 && spare < std::uint64_t{1} << bits);
    const std::uint64_t steps = (std::uint64_t{1} << bits) - spare;
    std::uint64_t word = 0;
    if (!stream.reads()) {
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
inline void quantized(BitStream& stream, Vec3& v, const Vec3& low, const Vec3& high, unsigned bits) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) quantized(stream, v.*axis, low.*axis, high.*axis, bits);
}

/// A flag for whether an optional is there. A reader then has one to fill in.
template <class T>
void presence(BitStream& stream, std::optional<T>& value) {
    bool present = value.has_value();
    field(stream, present, 1);
    if (present && !value) value.emplace();
}

/// Runs `layout(BitStream&)` once to check and measure, and only then to write, so that a failure writes nothing.
template <class Layout>
Written<std::uint8_t> encode(std::span<std::uint8_t> bytes, const Layout& layout) {
    BitStream measurer = BitStream::writer({});
    layout(measurer);
    DEADEYE_TRY(measurer.status);
    if (measurer.size() <= bytes.size()) {
        BitStream writer = BitStream::writer(bytes);
        layout(writer);
        assert(writer.status == Status::ok && writer.size() == measurer.size());
    }
    return written(bytes, measurer.size());
}

}  // namespace deadeye::detail
