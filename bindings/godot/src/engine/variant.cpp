#include "engine/variant.hpp"

#include <cassert>

#include "engine/convert.hpp"

namespace deadeye::godot {
namespace {

/// No call of the add-on's has more.
constexpr std::size_t max_arguments = 8;

std::array<GDExtensionConstVariantPtr, max_arguments> addresses_of(std::span<const Variant> arguments) {
    assert(arguments.size() <= max_arguments);
    std::array<GDExtensionConstVariantPtr, max_arguments> addresses{};
    for (std::size_t i = 0; i < arguments.size(); ++i) addresses[i] = &arguments[i];
    return addresses;
}

}  // namespace

Variant Variant::of_text(std::string_view text) {
    Variant made = construct(GDEXTENSION_VARIANT_TYPE_STRING);
    // An empty String owns nothing, so it may be built over.
    api.string_new_with_utf8_chars_and_len2(made.contents(GDEXTENSION_VARIANT_TYPE_STRING), text.data(),
                                            static_cast<GDExtensionInt>(text.size()));
    return made;
}

Variant Variant::of_raw(Type type, const void* value) {
    if (type == GDEXTENSION_VARIANT_TYPE_NIL) return *static_cast<const Variant*>(value);
    Variant made;
    api.types[type].wrap(&made, const_cast<void*>(value));
    return made;
}

Variant Variant::construct(Type type, std::span<const Variant> arguments) {
    Variant made;
    GDExtensionCallError error{};
    api.variant_construct(type, &made, addresses_of(arguments).data(), static_cast<std::int32_t>(arguments.size()),
                          &error);
    return made;
}

std::string Variant::text() const {
    const Variant written = construct(GDEXTENSION_VARIANT_TYPE_STRING);
    void* const string = written.contents(GDEXTENSION_VARIANT_TYPE_STRING);
    api.variant_stringify(this, string);
    const GDExtensionInt length = api.string_to_utf8_chars(string, nullptr, 0);
    std::string bytes(static_cast<std::size_t>(length), '\0');
    api.string_to_utf8_chars(string, bytes.data(), length);
    return bytes;
}

void* Variant::contents(Type wanted) const {
    return type() == wanted ? api.types[wanted].contents(const_cast<Variant*>(this)) : nullptr;
}

Variant Variant::call_with(const Name& method, std::span<const Variant> arguments) const {
    Variant result;
    GDExtensionCallError error{};
    api.variant_call(const_cast<Variant*>(this), method.raw(), addresses_of(arguments).data(),
                     static_cast<GDExtensionInt>(arguments.size()), &result, &error);
    return result;
}

std::size_t Variant::size() const { return call("size"_name).as<std::size_t>(); }

Variant Variant::operator[](std::size_t index) const {
    Variant item;
    GDExtensionBool is_valid = false;
    GDExtensionBool is_past_the_end = false;
    api.variant_get_indexed(this, static_cast<GDExtensionInt>(index), &item, &is_valid, &is_past_the_end);
    return item;
}

void assign_raw(void* destination, Type type, const Variant& value) {
    if (type == GDEXTENSION_VARIANT_TYPE_NIL) {
        *static_cast<Variant*>(destination) = value;
        return;
    }
    assert(value.type() == type);
    const TypeFunctions& functions = api.types[type];
    if (functions.destroy != nullptr) functions.destroy(destination);
    functions.unwrap(destination, const_cast<Variant*>(&value));
}

}  // namespace deadeye::godot
