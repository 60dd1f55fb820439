#pragma once

#include <optional>

#include "math/scalar.hpp"

namespace deadeye::detail {

/// Fields are packed lowest bit first into bytes, so the machine's byte order plays no part.
///
/// A layout is written once, as a template over a BitWriter or a BitReader, which have the same calls.
class BitWriter {
public:
    static constexpr bool reads = false;
    explicit BitWriter(std::span<std::uint8_t> bytes) : bytes_(bytes) {}

    void whole(std::uint64_t& value, unsigned bits) {
        if (bits < 64 && value >> bits != 0) fail(Status::out_of_bounds);
        for (unsigned i = 0; i < bits; ++i, ++position_) {
            if (position_ / 8 >= bytes_.size()) continue;
            std::uint8_t& byte = bytes_[position_ / 8];
            byte = static_cast<std::uint8_t>((position_ % 8 == 0 ? 0 : byte) | (value >> i & 1U) << position_ % 8);
        }
    }
    void fail(Status failure) { status = status == Status::ok ? failure : status; }
    [[nodiscard]] std::size_t size() const { return (position_ + 7) / 8; }

    Status status = Status::ok;

private:
    std::span<std::uint8_t> bytes_;
    std::size_t position_ = 0;
};

class BitReader {
public:
    static constexpr bool reads = true;
    explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    void whole(std::uint64_t& value, unsigned bits) {
        value = 0;
        if (position_ + bits > 8 * std::uint64_t{bytes_.size()}) return fail(Status::truncated);
        for (unsigned i = 0; i < bits; ++i, ++position_)
            value |= (std::uint64_t{bytes_[position_ / 8]} >> position_ % 8 & 1U) << i;
    }
    void fail(Status failure) { status = status == Status::ok ? failure : status; }
    [[nodiscard]] std::size_t size() const { return (position_ + 7) / 8; }

    Status status = Status::ok;

private:
    std::span<const std::uint8_t> bytes_;
    std::size_t position_ = 0;
};

/// An integer, enum or bool in so many bits, or a double in all 64.
template <class Stream, class T>
void field(Stream& stream, T& value, unsigned bits = 8 * sizeof(T)) {
    std::uint64_t word = 0;
    if constexpr (std::is_same_v<T, double>)
        word = bits_as<std::uint64_t>(value);
    else
        word = static_cast<std::uint64_t>(value);
    stream.whole(word, bits);
    if constexpr (std::is_same_v<T, double>)
        value = bits_as<double>(word);
    else
        value = static_cast<T>(word);
}

template <class Stream>
void constant(Stream& stream, std::uint64_t expected, unsigned bits, Status failure = Status::malformed) {
    std::uint64_t word = expected;
    stream.whole(word, bits);
    if (word != expected) stream.fail(failure);
}

/// The nearest of `steps + 1` even values from `low` to `high`. With an even number of steps, the middle is one of
/// them.
template <class Stream>
void quantized(Stream& stream, double& value, double low, double high, unsigned bits, std::uint64_t spare = 2) {
    const std::uint64_t steps = (std::uint64_t{1} << bits) - spare;
    std::uint64_t word = 0;
    if constexpr (!Stream::reads) {
        if (!within(value, low, high))
            stream.fail(Status::out_of_bounds);
        else if (high > low)
            word =
                static_cast<std::uint64_t>(round_to_nearest((value - low) / (high - low) * static_cast<double>(steps)));
    }
    stream.whole(word, bits);
    if (word > steps) stream.fail(Status::malformed);
    value = min(low + (high - low) * (static_cast<double>(word) / static_cast<double>(steps)), high);
}

template <class Stream>
void quantized(Stream& stream, Vec3& v, const Vec3& low, const Vec3& high, unsigned bits) {
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) quantized(stream, v.*axis, low.*axis, high.*axis, bits);
}

/// A flag for whether an optional is there.
template <class Stream, class T>
void presence(Stream& stream, std::optional<T>& value) {
    bool present = value.has_value();
    field(stream, present, 1);
    if (present && !value) value.emplace();
}

/// Runs `layout` once to check and measure, and only then to write.
template <class Layout>
Written<std::uint8_t> encode(std::span<std::uint8_t> bytes, const Layout& layout) {
    BitWriter trial({});
    layout(trial);
    DEADEYE_TRY(trial.status);
    if (trial.size() <= bytes.size()) {
        BitWriter writer(bytes);
        layout(writer);
    }
    return written(bytes, trial.size());
}

}  // namespace deadeye::detail
