#pragma once

// Godot's objects, held so that one which has been freed is never touched.

#include <deadeye/status.hpp>
#include <functional>
#include <string>
#include <vector>

#include "engine/convert.hpp"

namespace deadeye::godot {

using ObjectId = GDObjectInstanceID;
class Instance;

/// Any object, or none. It keeps a resource alive, but not a node. Once that is freed, this tests false, and every
/// call on it does nothing and gives nil.
class Object {
public:
    Object() = default;
    explicit Object(Variant variant);
    static Object from_pointer(GDExtensionObjectPtr pointer);
    static Object from_id(ObjectId id);
    /// A new one of a class.
    static Object create(const char* class_name);
    static Object create(const Name& class_name);
    /// Such as `Engine`.
    static Object singleton(const Name& name);

    /// 0 for none. It stays the same when the object is freed.
    [[nodiscard]] ObjectId id() const { return id_; }
    [[nodiscard]] GDExtensionObjectPtr pointer() const;
    explicit operator bool() const { return pointer() != nullptr; }
    [[nodiscard]] bool was_freed() const { return id_ != 0 && !*this; }
    bool operator==(const Object& other) const { return id_ == other.id_; }
    [[nodiscard]] Variant variant() const { return *this ? variant_ : Variant(); }

    template <class Result = Variant, class... Arguments>
    Result call(const Name& method, const Arguments&... arguments) const {
        const Variant result = *this ? variant_.call(method, arguments...) : Variant();
        return result.as<Result>();
    }
    template <class Result = Variant>
    [[nodiscard]] Result get(const Name& property) const {
        return get_variant(property).as<Result>();
    }
    void set(const Name& property, const Variant& value) const;

    /// Whether it is of that class, or one that inherits it.
    [[nodiscard]] bool is_a(const char* class_name) const;
    /// The add-on's side of it, if it is of the add-on's class T.
    template <class T>
    [[nodiscard]] T* native() const {
        return dynamic_cast<T*>(instance());
    }

private:
    [[nodiscard]] Variant get_variant(const Name& property) const;
    [[nodiscard]] Instance* instance() const;

    Variant variant_;
    ObjectId id_ = 0;
};

template <>
struct Convert<Object> {
    static TypeInfo info() { return {GDEXTENSION_VARIANT_TYPE_OBJECT, "Object"}; }
    static Variant wrap(const Object& object) { return object.variant(); }
    static Object unwrap(const Variant& variant) { return Object(variant); }
};

/// Sends a new object the notification that the engine leaves to whoever made it.
void finish_construction(GDExtensionObjectPtr object);

/// Stands for one of the engine's own classes, in a Ref.
template <Literal name>
struct Builtin {
    static constexpr const char* class_name = name.text.data();
};

/// An object that scripts know the class of: a Builtin, or one of the add-on's.
template <class Class>
struct Ref : Object {
    Ref() = default;
    Ref(const Object& object) : Object(object) {}
    static Ref create() {
        static const Name name(Class::class_name);
        return Object::create(name);
    }

    /// Null for none.
    [[nodiscard]] Class* get_native() const { return native<Class>(); }
    Class* operator->() const { return get_native(); }
};

template <class Class>
struct Convert<Ref<Class>> : Convert<Object> {
    static TypeInfo info() { return {GDEXTENSION_VARIANT_TYPE_OBJECT, Class::class_name}; }
    static Ref<Class> unwrap(const Variant& variant) { return Object(variant); }
};

/// An empty Array that takes only objects of one class.
Variant typed_array(const char* class_name);

template <class Class>
struct Convert<std::vector<Ref<Class>>> {
    static TypeInfo info() { return {GDEXTENSION_VARIANT_TYPE_ARRAY, Class::class_name}; }
    static Variant wrap(const std::vector<Ref<Class>>& objects) {
        Variant array = typed_array(Class::class_name);
        for (const Ref<Class>& object : objects) array.call("append"_name, object);
        return array;
    }
    /// What is of another class becomes null.
    static std::vector<Ref<Class>> unwrap(const Variant& array) {
        std::vector<Ref<Class>> objects = items_of<Ref<Class>>(array);
        for (Ref<Class>& object : objects) {
            if (!object.is_a(Class::class_name)) object = {};
        }
        return objects;
    }
};

/// An array that scripts get a copy of. Changing the copy would do nothing, so it is made an error.
template <class Items>
struct ReadOnly {
    Items items;
};
template <class Items>
ReadOnly(Items) -> ReadOnly<Items>;

template <class Items>
struct Convert<ReadOnly<Items>> {
    static TypeInfo info() { return Convert<Items>::info(); }
    static Variant wrap(const ReadOnly<Items>& list) {
        Variant array(list.items);
        // The inspector edits the copy, and then assigns it.
        if (!Object::singleton("Engine"_name).call<bool>("is_editor_hint"_name)) array.call("make_read_only"_name);
        return array;
    }
    static ReadOnly<Items> unwrap(const Variant& array) { return {array.as<Items>()}; }
};

/// A function as a Callable, which is given the call's first argument, or nil. It is not called once `owner` is freed.
Variant callable(const Object& owner, std::function<void(const Variant& argument)> function);

/// Calls a function at each emission of a signal, for as long as this lasts.
class Connection {
public:
    Connection() = default;
    Connection(const Object& source, const Name& signal, std::function<void(const Variant& argument)> function);
    Connection(Connection&& other) noexcept { *this = std::move(other); }
    Connection& operator=(Connection&& other) noexcept;
    ~Connection();

    [[nodiscard]] ObjectId source() const { return source_; }

private:
    ObjectId source_ = 0;
    const Name* signal_ = nullptr;
    Variant callable_;
};

/// A node's path and class, or a resource's file and class, for a message.
std::string name_in_messages(const Object& object);
/// Prints "<what it is about>: <problem>" as a warning of Godot's.
void warn(const Object& about, const std::string& problem);
/// The same, unless that has been said of that object before: for a fault that would come up at every tick.
void warn_once(const Object& about, const std::string& problem);
/// "<what> was refused: <why>.", as the problem of a warning.
std::string refusal_of(const std::string& what, Status status);

}  // namespace deadeye::godot
