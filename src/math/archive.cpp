#include "math/archive.hpp"

namespace deadeye::detail {
namespace {

constexpr std::size_t length_size = 8, checksum_size = 8;

/// Each step of the hash can be undone, so a change to any one byte always changes it.
std::uint64_t checksum_of(std::span<const std::uint8_t> bytes) {
    Hasher hasher;
    hasher.add(bytes);
    return hasher.value();
}

}  // namespace

std::uint64_t Archive::hash(Walk walk) {
    Archive archive(Mode::hashing);
    walk(archive);
    return archive.hasher_.value();
}

Written<std::uint8_t> Archive::save(const Format& format, std::span<std::uint8_t> bytes, Walk walk) {
    Archive measure(Mode::saving);
    walk(measure);
    const std::size_t size = format.tag.size() + 1 + length_size + measure.used_ + checksum_size;
    if (size > bytes.size()) return written(bytes, size);

    Archive archive(Mode::saving);
    archive.output_ = bytes;
    for (const char letter : format.tag) archive.put(static_cast<std::uint8_t>(letter));
    archive.put(format.version);
    archive.fixed(measure.used_, length_size);
    walk(archive);
    archive.fixed(checksum_of(bytes.first(archive.used_)), checksum_size);
    return written(bytes, size);
}

Result<std::span<const std::uint8_t>> Archive::open(const Format& format, std::span<const std::uint8_t> bytes) {
    Archive archive(Mode::loading);
    archive.input_ = bytes;
    for (const char letter : format.tag) archive.expect(archive.take() == static_cast<std::uint8_t>(letter));
    archive.expect(archive.take() == format.version, Status::wrong_version);
    const std::uint64_t length = archive.fixed(0, length_size);
    const std::size_t start = archive.used_;
    archive.expect(length <= bytes.size() - start, Status::truncated);
    DEADEYE_TRY(archive.status_);

    archive.used_ += static_cast<std::size_t>(length);
    const std::uint64_t checksum = checksum_of(bytes.first(archive.used_));
    archive.expect(archive.fixed(0, checksum_size) == checksum, Status::damaged);
    archive.expect(archive.used_ == bytes.size());
    return {archive.status_, bytes.subspan(start, static_cast<std::size_t>(length))};
}

Status Archive::load(std::span<const std::uint8_t> payload, Walk walk) {
    Archive archive(Mode::loading);
    archive.input_ = payload;
    walk(archive);
    archive.expect(archive.used_ == payload.size());
    return archive.status_;
}

void Archive::put(std::uint64_t byte) {
    if (used_ < output_.size()) output_[used_] = static_cast<std::uint8_t>(byte);
    ++used_;
}

std::uint64_t Archive::take() { return expect(used_ < input_.size(), Status::truncated) ? input_[used_++] : 0; }

std::uint64_t Archive::whole(std::uint64_t value, std::uint64_t most) {
    constexpr std::uint64_t more = 0x80;
    if (mode_ == Mode::hashing) return fixed(value, sizeof(value));
    if (mode_ == Mode::saving) {
        std::uint64_t rest = value;
        for (; rest >= more; rest /= more) put(rest % more + more);
        put(rest);
        return value;
    }
    value = 0;
    for (unsigned shift = 0; expect(shift < 64); shift += 7) {
        const std::uint64_t byte = take();
        value |= byte % more << shift;
        if (byte < more) break;
    }
    return expect(value <= most) ? value : 0;
}

std::uint64_t Archive::fixed(std::uint64_t value, std::size_t size) {
    if (mode_ == Mode::hashing) {
        hasher_.add(value);
    } else if (mode_ == Mode::saving) {
        for (std::size_t i = 0; i < size; ++i) put(value >> 8 * i);
    } else {
        value = 0;
        for (std::size_t i = 0; i < size; ++i) value |= take() << 8 * i;
    }
    return is_ok() ? value : 0;
}

}  // namespace deadeye::detail
