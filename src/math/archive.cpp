#include "math/archive.hpp"

namespace deadeye::detail {
namespace {

// The bytes that each of the frame's fields takes.
constexpr std::size_t version_size = 1;
constexpr std::size_t length_size = 8;
constexpr std::size_t checksum_size = 8;

/// Each step of the hash can be undone, so a change to any one byte always changes it.
std::uint64_t checksum_of(std::span<const std::uint8_t> bytes) {
    Hasher hasher;
    hasher.add(bytes);
    return hasher.value();
}

}  // namespace

std::uint64_t Archive::hash(Visitor visit) {
    Archive archive(Mode::hashing);
    visit(archive);
    return archive.hasher_.value();
}

Written<std::uint8_t> Archive::save(const Format& format, std::span<std::uint8_t> bytes, Visitor visit) {
    assert(format.tag.size() == 4);
    // A save with no room only counts its bytes.
    Archive measure(Mode::saving);
    visit(measure);
    const std::size_t size = format.tag.size() + version_size + length_size + measure.used_ + checksum_size;
    if (size > bytes.size()) return written(bytes, size);

    Archive archive(Mode::saving);
    archive.output_ = bytes;
    for (const char letter : format.tag) archive.write_byte(static_cast<std::uint8_t>(letter));
    archive.write_byte(format.version);
    archive.fixed_width(measure.used_, length_size);
    visit(archive);
    archive.fixed_width(checksum_of(bytes.first(archive.used_)), checksum_size);
    assert(archive.used_ == size);
    return written(bytes, size);
}

Result<std::span<const std::uint8_t>> Archive::open(const Format& format, std::span<const std::uint8_t> bytes) {
    Archive archive(Mode::loading);
    archive.input_ = bytes;
    for (const char letter : format.tag) archive.expect(archive.read_byte() == static_cast<std::uint8_t>(letter));
    archive.expect(archive.read_byte() == format.version, Status::wrong_version);
    const std::uint64_t length = archive.fixed_width(0, length_size);
    const std::size_t start = archive.used_;
    archive.expect(length <= bytes.size() - start, Status::truncated);
    DEADEYE_TRY(archive.status_);

    archive.used_ += static_cast<std::size_t>(length);
    const std::uint64_t checksum = checksum_of(bytes.first(archive.used_));
    archive.expect(archive.fixed_width(0, checksum_size) == checksum, Status::damaged);
    archive.expect(archive.used_ == bytes.size());
    return {archive.status_, bytes.subspan(start, static_cast<std::size_t>(length))};
}

Status Archive::load(std::span<const std::uint8_t> payload, Visitor visit) {
    Archive archive(Mode::loading);
    archive.input_ = payload;
    visit(archive);
    archive.expect(archive.used_ == payload.size());
    return archive.status_;
}

void Archive::write_byte(std::uint64_t byte) {
    if (used_ < output_.size()) output_[used_] = static_cast<std::uint8_t>(byte);
    ++used_;
}

std::uint64_t Archive::read_byte() {
    if (!expect(used_ < input_.size(), Status::truncated)) return 0;
    const std::uint8_t byte = input_[used_];
    ++used_;
    return byte;
}

std::uint64_t Archive::varint(std::uint64_t value, std::uint64_t most) {
    constexpr std::uint64_t more = 0x80;  // The bit that says that another byte follows.
    if (mode_ == Mode::hashing) return fixed_width(value, sizeof(value));
    if (mode_ == Mode::saving) {
        std::uint64_t rest = value;
        for (; rest >= more; rest /= more) write_byte(rest % more + more);
        write_byte(rest);
        return value;
    }
    value = 0;
    for (unsigned shift = 0; expect(shift < 64); shift += 7) {
        const std::uint64_t byte = read_byte();
        value |= byte % more << shift;
        if (byte < more) break;
    }
    return expect(value <= most) ? value : 0;
}

std::uint64_t Archive::fixed_width(std::uint64_t value, std::size_t size) {
    assert(size <= sizeof(value));
    if (mode_ == Mode::hashing) {
        hasher_.add(value);
    } else if (mode_ == Mode::saving) {
        for (std::size_t i = 0; i < size; ++i) write_byte(value >> 8 * i);
    } else {
        value = 0;
        for (std::size_t i = 0; i < size; ++i) value |= read_byte() << 8 * i;
    }
    return is_ok() ? value : 0;
}

}  // namespace deadeye::detail
