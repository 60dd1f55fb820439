#pragma once

// Godot's Variant. The add-on calls the engine by name, through this, as a script does. So it needs no generated
// class for each of the engine's, and no hash that ties it to one version.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "engine/interface.hpp"

namespace deadeye::godot {

/// Text as a template's argument.
template <std::size_t size>
struct Literal {
    std::array<char, size> text{};
    constexpr Literal(const char (&given)[size]) { std::copy_n(given, size, text.begin()); }
};

/// A StringName that lasts as long as the engine. Write one as `"get_parent"_name`.
class Name {
public:
    explicit Name(const char* literal) {
        api.string_name_new_with_latin1_chars(static_cast<void*>(&name_), literal, true);
    }
    [[nodiscard]] GDExtensionConstStringNamePtr raw() const { return static_cast<const void*>(&name_); }

private:
    void* name_ = nullptr;
};

template <Literal literal>
const Name& operator""_name() {
    static const Name name(literal.text.data());
    return name;
}

/// Says how a C++ type travels as a Variant, with `info`, `wrap` and `unwrap`.
template <class T>
struct Convert;

class Variant {
public:
    Variant() = default;
    Variant(const Variant& other) {
        if (!other.is_untouched()) api.variant_new_copy(this, &other);
    }
    Variant(Variant&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
    Variant& operator=(Variant other) noexcept {
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Variant() {
        if (!is_untouched()) api.variant_destroy(this);
    }

    template <class T>
        requires requires(const T& value) { Convert<T>::wrap(value); }
    Variant(const T& value) : Variant(Convert<T>::wrap(value)) {}
    Variant(const char* text) : Variant(of_text(text)) {}
    Variant(const Name& name) : Variant(of_raw(GDEXTENSION_VARIANT_TYPE_STRING_NAME, name.raw())) {}

    static Variant of_text(std::string_view text);
    /// From a value in the engine's own layout.
    static Variant of_raw(Type type, const void* value);
    /// As a script's `Type(arguments)`. Nil if there is no such constructor.
    static Variant construct(Type type, std::span<const Variant> arguments = {});
    /// This as another type, such as a String as a NodePath.
    [[nodiscard]] Variant converted(Type type) const { return construct(type, {this, 1}); }

    [[nodiscard]] Type type() const { return api.variant_get_type(this); }
    [[nodiscard]] bool is_nil() const { return type() == GDEXTENSION_VARIANT_TYPE_NIL; }
    [[nodiscard]] bool is_true() const { return api.variant_booleanize(this) != 0; }
    [[nodiscard]] std::uint64_t hash() const { return static_cast<std::uint64_t>(api.variant_hash(this)); }
    /// As a script's `str`.
    [[nodiscard]] std::string text() const;
    /// The value in the engine's own layout, or null if it has another type.
    [[nodiscard]] void* contents(Type wanted) const;

    /// A default T if it holds something else.
    template <class T>
    [[nodiscard]] T as() const {
        return Convert<T>::unwrap(*this);
    }

    /// Nil if there is no such method.
    template <class... Arguments>
    Variant call(const Name& method, const Arguments&... arguments) const {
        const std::array<Variant, sizeof...(Arguments)> wrapped{Variant(arguments)...};
        return call_with(method, wrapped);
    }
    Variant call_with(const Name& method, std::span<const Variant> arguments) const;

    /// Of any kind of array.
    [[nodiscard]] std::size_t size() const;
    Variant operator[](std::size_t index) const;

private:
    /// Whether it is nil as it was made or moved from, which needs no call to the engine.
    [[nodiscard]] bool is_untouched() const { return (bytes_[0] | bytes_[1] | bytes_[2]) == 0; }

    /// It has 24 bytes where a `real_t` is a float. All zeros are nil.
    std::array<std::uint64_t, 3> bytes_{};
};

/// Puts a value where the engine wants it, in place of the valid one that is there.
void assign_raw(void* destination, Type type, const Variant& value);

}  // namespace deadeye::godot
