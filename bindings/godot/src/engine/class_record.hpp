#pragma once

// All that is said of one class. The engine's ClassDB and the editor's help are both filled in from it.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/instance.hpp"

namespace deadeye::godot {

/// How the inspector shows a property. `kind` is one of Godot's PropertyHint.
struct Hint {
    enum class Kind : std::uint32_t {
        none = 0,
        range = 1,
        enumeration = 2,
        suggestions = 3,
        physics_layers_2d = 8,
        physics_layers_3d = 11,
        resource = 17,
        array = 31,
        node = 34,
    };
    Kind kind = Kind::none;
    std::string text{};
    bool is_saved = true;  ///< If not, only scripts see it.
};

namespace hint {

/// As `@export_range`, with commas between. A value outside it is refused.
inline Hint range(const char* text) { return {Hint::Kind::range, text}; }
template <Vector V>
Hint layers() {
    return {by_dimension<V>(Hint::Kind::physics_layers_2d, Hint::Kind::physics_layers_3d)};
}
inline const Hint plain{};
inline const Hint resource{Hint::Kind::resource};
inline const Hint node{Hint::Kind::node};
inline const Hint unsaved{.is_saved = false};

}  // namespace hint

struct Parameter {
    Parameter(const char* given_name) : name(given_name) {}
    Parameter(const char* given_name, const Variant& value) : name(given_name), default_value(value) {}

    std::string name;
    std::optional<Variant> default_value{};
    TypeInfo type{};
};

struct MethodRecord {
    std::string name{};
    std::string doc{};  ///< Empty for a property's setter or getter.
    std::vector<Parameter> parameters{};
    std::optional<TypeInfo> result{};
    bool is_static = false;
    bool is_const = false;
    /// The arguments are all there, and of the parameters' types.
    std::function<Variant(Instance* self, std::span<const Variant> arguments)> run{};

    /// Typed GDScript would pass a node that has been freed as a bare pointer. So a method that takes a node is
    /// declared with a variable number of arguments, which makes it pass Variants, and those know.
    [[nodiscard]] bool is_vararg() const;
};

struct PropertyRecord {
    std::string name{};
    std::string doc{};
    std::string group{};
    TypeInfo type{};
    Hint hint{};
    std::function<Variant(Instance& self)> get{};
    std::function<void(Instance& self, const Variant& value)> set{};  ///< Empty if it can only be read.
};

struct SignalRecord {
    std::string name{};
    std::string doc{};
    std::vector<Parameter> parameters{};
};

/// In any text here, `{D}` stands for "2D" or "3D", and `{m}` for "px" or "m".
struct ClassRecord {
    std::string name{};
    std::string parent{};
    std::string engine_parent{};  ///< The nearest ancestor that is the engine's own.
    std::string summary{};
    std::string doc{};
    std::function<Instance*()> create{};  ///< Empty for an abstract class.
    std::vector<const EnumInfo*> enums{};
    std::vector<PropertyRecord> properties{};
    std::vector<MethodRecord> methods{};
    std::vector<SignalRecord> signals{};
    /// As StringNames, from its registration on, because an object is made for every impact.
    Variant own_name{};
    Variant engine_parent_name{};

    [[nodiscard]] std::string filled_in(const std::string& text) const;
};

/// Why a property cannot have a value, such as "must be at least 0". Absent if it can.
std::optional<std::string> objection_to(const PropertyRecord& property, const Variant& value);

/// The class's page of the editor's help, in Godot's XML.
std::string help_page(const ClassRecord& record);

/// Gives a class to the engine. Its parent must have gone before it.
void register_class(ClassRecord record);
void register_help();
void unregister_classes();

}  // namespace deadeye::godot
