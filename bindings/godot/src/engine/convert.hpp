#pragma once

// How numbers, text, vectors, transforms and packed arrays travel as Variants.

#include <concepts>
#include <cstring>
#include <string>
#include <vector>

#include "engine/frame.hpp"
#include "engine/variant.hpp"

namespace deadeye::godot {

/// A type as scripts see it.
struct TypeInfo {
    Type type = GDEXTENSION_VARIANT_TYPE_NIL;
    /// An object's class, an enum as `Class.Enum`, or the class of an array's items.
    std::string class_name{};
};

/// For a type whose bytes are the engine's own.
template <class T, Type type>
struct ConvertBytes {
    static TypeInfo info() { return {type}; }
    static Variant wrap(const T& value) { return Variant::of_raw(type, &value); }
    static T unwrap(const Variant& variant) {
        T value{};
        if (const void* const bytes = variant.contents(type)) std::memcpy(static_cast<void*>(&value), bytes, sizeof(T));
        return value;
    }
};

template <>
struct Convert<Variant> {
    static TypeInfo info() { return {}; }
    static Variant unwrap(const Variant& variant) { return variant; }
};

template <>
struct Convert<bool> : ConvertBytes<bool, GDEXTENSION_VARIANT_TYPE_BOOL> {};

template <std::integral T>
struct Convert<T> {
    using Wide = ConvertBytes<std::int64_t, GDEXTENSION_VARIANT_TYPE_INT>;
    static TypeInfo info() { return Wide::info(); }
    static Variant wrap(T value) { return Wide::wrap(static_cast<std::int64_t>(value)); }
    static T unwrap(const Variant& variant) { return static_cast<T>(Wide::unwrap(variant)); }
};

template <>
struct Convert<double> : ConvertBytes<double, GDEXTENSION_VARIANT_TYPE_FLOAT> {
    static double unwrap(const Variant& variant) {
        if (variant.type() == GDEXTENSION_VARIANT_TYPE_INT) return static_cast<double>(variant.as<std::int64_t>());
        return ConvertBytes::unwrap(variant);
    }
};

template <>
struct Convert<std::string> {
    static TypeInfo info() { return {GDEXTENSION_VARIANT_TYPE_STRING}; }
    static Variant wrap(const std::string& text) { return Variant::of_text(text); }
    static std::string unwrap(const Variant& variant) { return variant.is_nil() ? "" : variant.text(); }
};

/// Text that scripts see as a StringName, as Godot has the names of groups.
struct StringName {
    std::string text;
};
template <>
struct Convert<StringName> {
    static TypeInfo info() { return {GDEXTENSION_VARIANT_TYPE_STRING_NAME}; }
    static Variant wrap(const StringName& name) { return Variant::of_text(name.text).converted(info().type); }
    static StringName unwrap(const Variant& variant) { return {Convert<std::string>::unwrap(variant)}; }
};

struct Color {
    float red = 1;
    float green = 1;
    float blue = 1;
    float alpha = 1;
};
template <>
struct Convert<Color> : ConvertBytes<Color, GDEXTENSION_VARIANT_TYPE_COLOR> {};

/// Of Mesh.ArrayType and Mesh.PrimitiveType.
namespace mesh_format {
inline constexpr std::size_t vertex_array = 0;
inline constexpr std::size_t index_array = 12;
inline constexpr std::int64_t triangles = 3;
}  // namespace mesh_format

struct Aabb {
    Vec3f position{};
    Vec3f size{};
};
template <>
struct Convert<Aabb> : ConvertBytes<Aabb, GDEXTENSION_VARIANT_TYPE_AABB> {};

/// A cell of a GridMap or a TileMapLayer.
template <std::size_t dimensions>
struct Cell {
    std::array<std::int32_t, dimensions> coordinates{};
    bool operator==(const Cell&) const = default;
};
template <>
struct Convert<Cell<2>> : ConvertBytes<Cell<2>, GDEXTENSION_VARIANT_TYPE_VECTOR2I> {};
template <>
struct Convert<Cell<3>> : ConvertBytes<Cell<3>, GDEXTENSION_VARIANT_TYPE_VECTOR3I> {};

/// A Vector2 or a Vector3, as the engine holds it.
template <Vector V>
using FloatVector = std::conditional_t<is_3d<V>, Vec3f, Vec2f>;

template <Vector V>
struct Convert<V> {
    using Narrow = ConvertBytes<FloatVector<V>,
                                by_dimension<V>(GDEXTENSION_VARIANT_TYPE_VECTOR2, GDEXTENSION_VARIANT_TYPE_VECTOR3)>;
    static TypeInfo info() { return Narrow::info(); }
    static Variant wrap(const V& v) { return Narrow::wrap(vec_cast<FloatVector<V>>(v)); }
    static V unwrap(const Variant& variant) { return vec_cast<V>(Narrow::unwrap(variant)); }
};

/// A Transform2D holds its two axes and then its origin. A Transform3D holds its basis by rows.
template <Vector V>
struct Convert<Frame<V>> {
    using Floats = std::array<FloatVector<V>, V::dimensions + 1>;
    using Narrow = ConvertBytes<Floats, by_dimension<V>(GDEXTENSION_VARIANT_TYPE_TRANSFORM2D,
                                                        GDEXTENSION_VARIANT_TYPE_TRANSFORM3D)>;

    static Frame<V> in_other_order(const Frame<V>& frame) {
        if constexpr (is_3d<V>) {
            const auto& [x, y, z] = frame.axes;
            return {{{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}}, frame.origin};
        }
        return frame;
    }

    static TypeInfo info() { return Narrow::info(); }
    static Variant wrap(const Frame<V>& frame) {
        const Frame<V> ordered = in_other_order(frame);
        Floats floats;
        for (std::size_t i = 0; i < frame.axes.size(); ++i) floats[i] = vec_cast<FloatVector<V>>(ordered.axes[i]);
        floats.back() = vec_cast<FloatVector<V>>(frame.origin);
        return Narrow::wrap(floats);
    }
    static Frame<V> unwrap(const Variant& variant) {
        const Floats floats = Narrow::unwrap(variant);
        Frame<V> frame{.origin = vec_cast<V>(floats.back())};
        for (std::size_t i = 0; i < frame.axes.size(); ++i) frame.axes[i] = vec_cast<V>(floats[i]);
        return in_other_order(frame);
    }
};

/// The packed array that holds items of type T, and how to reach them.
template <class T>
struct Packing;

#define DEADEYE_GODOT_PACKING(T, TYPE, name)                                                 \
    template <>                                                                              \
    struct Packing<T> {                                                                      \
        static constexpr Type type = GDEXTENSION_VARIANT_TYPE_PACKED_##TYPE##_ARRAY;         \
        static constexpr auto write = &Interface::packed_##name##_array_operator_index;      \
        static constexpr auto read = &Interface::packed_##name##_array_operator_index_const; \
    }
DEADEYE_GODOT_PACKING(std::uint8_t, BYTE, byte);
DEADEYE_GODOT_PACKING(std::int32_t, INT32, int32);
DEADEYE_GODOT_PACKING(std::int64_t, INT64, int64);
DEADEYE_GODOT_PACKING(float, FLOAT32, float32);
DEADEYE_GODOT_PACKING(double, FLOAT64, float64);
DEADEYE_GODOT_PACKING(Vec2f, VECTOR2, vector2);
DEADEYE_GODOT_PACKING(Vec3f, VECTOR3, vector3);
#undef DEADEYE_GODOT_PACKING

/// The items of a packed array, for as long as it stays as it is. Empty if it has another type.
template <class T>
std::span<const T> packed_items(const Variant& array) {
    const void* const contents = array.contents(Packing<T>::type);
    const std::size_t size = contents != nullptr ? array.size() : 0;
    if (size == 0) return {};
    return {static_cast<const T*>((api.*Packing<T>::read)(contents, 0)), size};
}

/// Makes a Variant a packed array of so many items, and gives them to be written.
template <class T>
std::span<T> resize_packed(Variant& array, std::size_t size) {
    if (array.type() != Packing<T>::type) array = Variant::construct(Packing<T>::type);
    array.call("resize"_name, size);
    if (size == 0) return {};
    return {static_cast<T*>((api.*Packing<T>::write)(array.contents(Packing<T>::type), 0)), size};
}

template <class T>
    requires std::is_arithmetic_v<T>
struct Convert<std::vector<T>> {
    static TypeInfo info() { return {Packing<T>::type}; }
    static Variant wrap(const std::vector<T>& items) {
        Variant array;
        std::ranges::copy(items, resize_packed<T>(array, items.size()).begin());
        return array;
    }
    static std::vector<T> unwrap(const Variant& array) {
        const std::span<const T> items = packed_items<T>(array);
        return {items.begin(), items.end()};
    }
};

template <Vector V>
struct Convert<std::vector<V>> {
    static TypeInfo info() { return {Packing<FloatVector<V>>::type}; }
    static Variant wrap(const std::vector<V>& points) {
        Variant array;
        const std::span<FloatVector<V>> items = resize_packed<FloatVector<V>>(array, points.size());
        for (std::size_t i = 0; i < items.size(); ++i) items[i] = vec_cast<FloatVector<V>>(points[i]);
        return array;
    }
    static std::vector<V> unwrap(const Variant& array) {
        std::vector<V> points;
        for (const FloatVector<V>& item : packed_items<FloatVector<V>>(array)) points.push_back(vec_cast<V>(item));
        return points;
    }
};

/// The items of any kind of array.
template <class T>
std::vector<T> items_of(const Variant& array) {
    std::vector<T> items(array.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = array[i].as<T>();
    return items;
}

template <>
struct Convert<std::vector<std::string>> {
    static TypeInfo info() { return {GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY}; }
    static Variant wrap(const std::vector<std::string>& texts) {
        Variant array = Variant::construct(info().type);
        for (const std::string& text : texts) array.call("append"_name, text);
        return array;
    }
    static std::vector<std::string> unwrap(const Variant& array) { return items_of<std::string>(array); }
};

/// An enum as scripts see it.
struct EnumInfo {
    struct Value {
        const char* constant;
        const char* label;  ///< In the inspector.
        const char* doc;
    };
    const char* owner;  ///< The class that has its constants.
    const char* name;
    std::vector<Value> values;  ///< In order from 0.
};

template <class Enum>
const EnumInfo& enum_info();

template <class Enum>
    requires std::is_enum_v<Enum>
struct Convert<Enum> {
    static TypeInfo info() {
        return {GDEXTENSION_VARIANT_TYPE_INT, std::string(enum_info<Enum>().owner) + "." + enum_info<Enum>().name};
    }
    static Variant wrap(Enum value) { return static_cast<std::int64_t>(value); }
    static Enum unwrap(const Variant& variant) { return static_cast<Enum>(variant.as<std::int64_t>()); }
};

}  // namespace deadeye::godot
