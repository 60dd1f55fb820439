#pragma once

// Serialisation. One visit to a state's fields serves hashing, saving and loading, so that no field can be in one of
// them and be left out of another.
//
// Saved bytes are a four-letter tag, a version byte, the payload's length, the payload, and a checksum of all that.
// Whole numbers are LEB128 varints: seven bits a byte, low bits first. Floats and doubles are their IEEE bits, low byte
// first.

#include <optional>
#include <string_view>

#include "math/function_ref.hpp"
#include "math/hasher.hpp"

namespace deadeye::detail {

class Archive {
public:
    /// Goes through the fields of a state. Unless the archive is loading, it must change none of them.
    using Visitor = FunctionRef<void(Archive&)>;
    struct Format {
        std::string_view tag;  ///< Four letters.
        std::uint8_t version;
    };

    static std::uint64_t hash(Visitor visit);
    /// If the bytes are too few, it writes nothing, and gives `full` and the size that is needed.
    static Written<std::uint8_t> save(const Format& format, std::span<std::uint8_t> bytes, Visitor visit);
    /// The payload, if the bytes are one whole and undamaged save of this format.
    static Result<std::span<const std::uint8_t>> open(const Format& format, std::span<const std::uint8_t> bytes);
    /// Reads a payload from `open`. A load that fails may have changed some of the fields.
    static Status load(std::span<const std::uint8_t> payload, Visitor visit);

    [[nodiscard]] bool is_loading() const { return mode_ == Mode::loading; }
    /// Once loading has failed, every field reads as 0.
    [[nodiscard]] bool is_ok() const { return status_ == Status::ok; }
    /// Fails a load unless the condition holds. Returns whether all is still well.
    bool expect(bool condition, Status failure = Status::malformed) {
        if (!condition && is_loading() && is_ok()) status_ = failure;
        return is_ok();
    }

    /// Takes numbers, enums, vectors, handles, arrays and optionals, and any struct that has a `fields` function.
    template <class... Values>
    void operator()(Values&... values) {
        (field(values), ...);
    }
    /// A number of items that follow. A load fails with `does_not_fit` if it is over `most`.
    void count(std::uint32_t& value, std::uint32_t most) {
        field(value);
        if (!expect(value <= most, Status::does_not_fit)) value = 0;
    }
    /// A setting that whatever loads the bytes must have too.
    void setting(std::uint64_t value) {
        std::uint64_t saved = value;
        field(saved);
        expect(saved == value, Status::does_not_fit);
    }

private:
    enum class Mode : std::uint8_t { hashing, saving, loading };

    explicit Archive(Mode mode) : mode_(mode) {}
    /// These two return the value that was loaded, or else the one that they were given.
    std::uint64_t varint(std::uint64_t value, std::uint64_t most);
    std::uint64_t fixed_width(std::uint64_t value, std::size_t size);
    void write_byte(std::uint64_t byte);
    std::uint64_t read_byte();

    template <class T>
    void assign_if_loading(T& value, const T& loaded) const {
        if (is_loading()) value = loaded;
    }

    template <class T>
    void field(T& value) {
        if constexpr (std::is_floating_point_v<T>) {
            using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
            const auto loaded = static_cast<Bits>(fixed_width(bits_as<Bits>(value), sizeof(T)));
            assign_if_loading(value, bits_as<T>(loaded));
        } else if constexpr (std::is_enum_v<T>) {
            auto number = static_cast<std::underlying_type_t<T>>(value);
            field(number);
            assign_if_loading(value, static_cast<T>(number));
        } else if constexpr (std::is_integral_v<T>) {
            const std::uint64_t loaded = varint(static_cast<std::uint64_t>(value), std::numeric_limits<T>::max());
            assign_if_loading(value, static_cast<T>(loaded));
        } else if constexpr (requires { fields(*this, value); }) {
            fields(*this, value);
        } else if constexpr (requires { value.has_value(); }) {
            bool is_there = value.has_value();
            field(is_there);
            assign_if_loading(value, is_there ? T(typename T::value_type{}) : T());
            if (is_there) field(*value);
        } else if constexpr (requires { value.generation; }) {
            (*this)(value.index, value.generation);
        } else if constexpr (requires { value.w; }) {
            (*this)(value.x, value.y, value.z, value.w);
        } else if constexpr (requires { value.z; }) {
            (*this)(value.x, value.y, value.z);
        } else {
            for (auto& item : value) field(item);
        }
    }

    Mode mode_;
    Status status_ = Status::ok;
    Hasher hasher_;
    std::span<std::uint8_t> output_;
    std::span<const std::uint8_t> input_;
    std::size_t used_ = 0;  ///< The bytes read or written, including those that there was no room for.
};

}  // namespace deadeye::detail
