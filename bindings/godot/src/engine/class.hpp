#pragma once

// Describes a C++ class to scripts, in one chain of calls.

#include <cassert>
#include <functional>
#include <tuple>
#include <type_traits>

#include "engine/class_record.hpp"

namespace deadeye::godot {

/// The parts of a function's or a member function's type.
template <class Function>
struct Signature;

template <class R, class... Arguments>
struct Signature<R (*)(Arguments...)> {
    using Result = std::remove_cvref_t<R>;
    using Parameters = std::tuple<std::remove_cvref_t<Arguments>...>;
    static constexpr bool is_static = true;
    static constexpr bool is_const = false;
};
template <class R, class Owner, class... Arguments>
struct Signature<R (Owner::*)(Arguments...)> : Signature<R (*)(Arguments...)> {
    static constexpr bool is_static = false;
};
template <class R, class Owner, class... Arguments>
struct Signature<R (Owner::*)(Arguments...) const> : Signature<R (Owner::*)(Arguments...)> {
    static constexpr bool is_const = true;
};

/// A plain function whose first parameter is the object serves as a method of it.
template <class R, std::derived_from<Instance> Owner, class... Arguments>
struct Signature<R (*)(Owner&, Arguments...)> : Signature<R (*)(Arguments...)> {
    static constexpr bool is_static = false;
};

/// Builds the record of T, which is an Instance with a `class_name`. Documentation is in Godot's BBCode.
template <class T>
class Class {
public:
    Class(const char* parent, const char* summary, const char* doc)
        : record_{.name = T::class_name, .parent = parent, .engine_parent = parent, .summary = summary, .doc = doc} {
        record_.create = [] { return new T(); };
    }

    Class& abstract() {
        record_.create = nullptr;
        return *this;
    }

    /// For a class whose parent is one of the add-on's.
    Class& engine_parent(const char* name) {
        record_.engine_parent = name;
        return *this;
    }

    template <class Enum>
    Class& enumeration() {
        record_.enums.push_back(&enum_info<Enum>());
        return *this;
    }

    /// Puts the properties that follow in a group of the inspector.
    Class& group(const char* name) {
        group_ = name;
        return *this;
    }

    /// Is called after each of the properties that follow is set.
    Class& on_change(void (T::*changed)()) {
        changed_ = changed;
        return *this;
    }

    /// A property that is a field: `field` is a pointer to a member, or gives a reference.
    template <class Field>
    Class& property(const char* name, Field field, const Hint& hint, const char* doc) {
        const auto set = [field](T& self, const ValueOf<Field>& value) { std::invoke(field, self) = value; };
        return property(name, field, set, hint, doc);
    }

    template <class Get, class Set>
    Class& property(const char* name, Get get, Set set, const Hint& hint, const char* doc) {
        read_only(name, get, doc);
        PropertyRecord& added = record_.properties.back();
        added.hint = hint;
        if constexpr (std::is_enum_v<ValueOf<Get>>) added.hint = choices_of(enum_info<ValueOf<Get>>());
        added.set = [set, changed = changed_](Instance& instance, const Variant& value) {
            T& self = static_cast<T&>(instance);
            std::invoke(set, self, value.as<ValueOf<Get>>());
            if (changed != nullptr) (self.*changed)();
        };
        return *this;
    }

    /// A limit that the core makes infinite to switch it off. By Godot's habit, scripts write 0 for that.
    template <class Field>
    Class& limit(const char* name, Field field, const Hint& hint, const char* doc) {
        const auto get = [field](T& self) {
            const double value = std::invoke(field, self);
            return std::isinf(value) ? 0.0 : value;
        };
        const auto set = [field](T& self, double value) {
            std::invoke(field, self) = value == 0 ? detail::infinity : value;
        };
        return property(name, get, set, hint, doc);
    }

    template <class Get>
    Class& read_only(const char* name, Get get, const char* doc) {
        record_.properties.push_back(
            {.name = name,
             .doc = doc,
             .group = group_,
             .type = Convert<ValueOf<Get>>::info(),
             .hint = hint::unsaved,
             .get = [get](Instance& self) { return Variant(std::invoke(get, static_cast<T&>(self))); }});
        return *this;
    }

    /// A plain function that does not take the object is a static method.
    template <class Function>
    Class& method(const char* name, Function function, std::vector<Parameter> parameters, const char* doc) {
        using Parts = Signature<Function>;
        constexpr std::size_t count = std::tuple_size_v<typename Parts::Parameters>;
        MethodRecord added{
            .name = name,
            .doc = doc,
            .parameters = with_types(std::move(parameters), std::type_identity<typename Parts::Parameters>()),
            .is_static = Parts::is_static,
            .is_const = Parts::is_const};
        if constexpr (!std::is_void_v<typename Parts::Result>) added.result = Convert<typename Parts::Result>::info();
        added.run = [function](Instance* self, std::span<const Variant> arguments) -> Variant {
            if constexpr (std::is_void_v<typename Parts::Result>) {
                run(function, self, arguments, std::make_index_sequence<count>());
                return {};
            } else {
                return run(function, self, arguments, std::make_index_sequence<count>());
            }
        };
        record_.methods.push_back(std::move(added));
        return *this;
    }

    template <class... Arguments>
    Class& signal(const char* name, std::vector<Parameter> parameters, const char* doc) {
        record_.signals.push_back(
            {name, doc, with_types(std::move(parameters), std::type_identity<std::tuple<Arguments...>>())});
        return *this;
    }

    void add_to_engine() { register_class(std::move(record_)); }

private:
    template <class Get>
    using ValueOf = std::remove_cvref_t<std::invoke_result_t<Get, T&>>;

    static Hint choices_of(const EnumInfo& info) {
        Hint choices{Hint::Kind::enumeration};
        for (const EnumInfo::Value& value : info.values) choices.text += std::string(value.label) + ",";
        choices.text.pop_back();
        return choices;
    }

    template <class... Types>
    static std::vector<Parameter> with_types(std::vector<Parameter> parameters,
                                             std::type_identity<std::tuple<Types...>>) {
        const std::vector<TypeInfo> types{Convert<Types>::info()...};
        assert(types.size() == parameters.size());
        for (std::size_t i = 0; i < types.size(); ++i) parameters[i].type = types[i];
        return parameters;
    }

    template <class Function, std::size_t... i>
    static auto run(Function function, [[maybe_unused]] Instance* self,
                    [[maybe_unused]] std::span<const Variant> arguments, std::index_sequence<i...>) {
        using Parameters = typename Signature<Function>::Parameters;
        if constexpr (!Signature<Function>::is_static)
            return std::invoke(function, *static_cast<T*>(self),
                               arguments[i].template as<std::tuple_element_t<i, Parameters>>()...);
        else
            return function(arguments[i].template as<std::tuple_element_t<i, Parameters>>()...);
    }

    ClassRecord record_;
    const char* group_ = "";
    void (T::*changed_)() = nullptr;
};

}  // namespace deadeye::godot
