#include "engine/object.hpp"

#include <mutex>
#include <set>

#include "engine/instance.hpp"

namespace deadeye::godot {
namespace {

/// In the editor, a whole path would start with a dozen of the editor's own nodes.
std::string path_in_messages(const Object& node) {
    const auto edited = node.call<Object>("get_tree"_name).get<Object>("edited_scene_root"_name);
    if (!edited) return node.call<std::string>("get_path"_name);
    return edited.call<Object>("get_parent"_name).call<std::string>("get_path_to"_name, node);
}

}  // namespace

Object::Object(Variant variant) {
    if (variant.type() != GDEXTENSION_VARIANT_TYPE_OBJECT) return;
    id_ = api.variant_get_object_instance_id(&variant);
    variant_ = std::move(variant);
}

Object Object::from_pointer(GDExtensionObjectPtr pointer) {
    if (pointer == nullptr) return {};
    return Object(Variant::of_raw(GDEXTENSION_VARIANT_TYPE_OBJECT, static_cast<const void*>(&pointer)));
}

Object Object::from_id(ObjectId id) { return from_pointer(id != 0 ? api.object_get_instance_from_id(id) : nullptr); }

Object Object::create(const char* class_name) {
    return singleton("ClassDB"_name).call<Object>("instantiate"_name, class_name);
}

Object Object::create(const Name& class_name) {
    GDExtensionObjectPtr const object = api.classdb_construct_object2(class_name.raw());
    finish_construction(object);
    return from_pointer(object);
}

// Not through a Variant, which would take the first reference to a resource, and free it on letting go.
void finish_construction(GDExtensionObjectPtr object) {
    constexpr GDExtensionInt signature_hash = 4023243586;
    static const GDExtensionMethodBindPtr notification =
        api.classdb_get_method_bind(("Object"_name).raw(), ("notification"_name).raw(), signature_hash);
    const auto what = static_cast<std::int64_t>(Notification::post_initialize);
    const bool is_reversed = false;
    const std::array<GDExtensionConstTypePtr, 2> arguments{&what, &is_reversed};
    api.object_method_bind_ptrcall(notification, object, arguments.data(), nullptr);
}

Object Object::singleton(const Name& name) { return from_pointer(api.global_get_singleton(name.raw())); }

GDExtensionObjectPtr Object::pointer() const { return id_ != 0 ? api.object_get_instance_from_id(id_) : nullptr; }

Variant Object::get_variant(const Name& property) const {
    Variant value;
    GDExtensionBool is_valid = false;
    if (*this) api.variant_get_named(&variant_, property.raw(), &value, &is_valid);
    return value;
}

void Object::set(const Name& property, const Variant& value) const {
    GDExtensionBool is_valid = false;
    if (*this) api.variant_set_named(const_cast<Variant*>(&variant_), property.raw(), &value, &is_valid);
}

bool Object::is_a(const char* class_name) const { return call<bool>("is_class"_name, class_name); }

Instance* Object::instance() const {
    GDExtensionObjectPtr const object = pointer();
    if (object == nullptr) return nullptr;
    return static_cast<Instance*>(api.object_get_instance_binding(object, api.library, nullptr));
}

Variant typed_array(const char* class_name) {
    Variant array = Variant::construct(GDEXTENSION_VARIANT_TYPE_ARRAY);
    const Variant name = Variant(class_name).converted(GDEXTENSION_VARIANT_TYPE_STRING_NAME);
    const Variant no_script;
    api.array_set_typed(array.contents(GDEXTENSION_VARIANT_TYPE_ARRAY), GDEXTENSION_VARIANT_TYPE_OBJECT,
                        name.contents(GDEXTENSION_VARIANT_TYPE_STRING_NAME), &no_script);
    return array;
}

Variant callable(const Object& owner, std::function<void(const Variant&)> function) {
    using Function = decltype(function);
    GDExtensionCallableCustomInfo2 info{};
    info.callable_userdata = new Function(std::move(function));
    info.token = api.library;
    info.object_id = owner.id();
    info.call_func = [](void* stored, const GDExtensionConstVariantPtr* arguments, GDExtensionInt count,
                        GDExtensionVariantPtr, GDExtensionCallError* error) {
        error->error = GDEXTENSION_CALL_OK;
        (*static_cast<Function*>(stored))(count > 0 ? *static_cast<const Variant*>(arguments[0]) : Variant());
    };
    info.free_func = [](void* stored) { delete static_cast<Function*>(stored); };

    // An empty Callable owns nothing, so it may be built over.
    Variant made = Variant::construct(GDEXTENSION_VARIANT_TYPE_CALLABLE);
    api.callable_custom_create2(made.contents(GDEXTENSION_VARIANT_TYPE_CALLABLE), &info);
    return made;
}

Connection::Connection(const Object& source, const Name& signal, std::function<void(const Variant&)> function)
    : source_(source.id()), signal_(&signal), callable_(callable(source, std::move(function))) {
    source.call("connect"_name, signal, callable_);
}

Connection& Connection::operator=(Connection&& other) noexcept {
    std::swap(source_, other.source_);
    std::swap(signal_, other.signal_);
    std::swap(callable_, other.callable_);
    return *this;
}

Connection::~Connection() {
    if (const Object source = Object::from_id(source_)) source.call("disconnect"_name, *signal_, callable_);
}

std::string name_in_messages(const Object& object) {
    const auto class_name = object.call<std::string>("get_class"_name);
    std::string name;
    if (object.is_a("Resource"))
        name = object.get<std::string>("resource_path"_name);
    else if (object.call<bool>("is_inside_tree"_name))
        name = path_in_messages(object);
    else
        name = object.get<std::string>("name"_name);
    return name.empty() ? class_name : name + " (" + class_name + ")";
}

void warn(const Object& about, const std::string& problem) {
    const std::string message = about ? name_in_messages(about) + ": " + problem : problem;
    api.print_warning(message.c_str(), "Deadeye", "addons/deadeye", 0, false);
}

std::string refusal_of(const std::string& what, Status status) {
    return what + " was refused: " + describe(status) + ".";
}

void warn_once(const Object& about, const std::string& problem) {
    static std::mutex mutex;
    static std::set<std::pair<ObjectId, std::size_t>> said;
    bool is_new = false;
    {
        const std::scoped_lock lock(mutex);
        is_new = said.emplace(about.id(), std::hash<std::string>()(problem)).second;
    }
    if (is_new) warn(about, problem);
}

}  // namespace deadeye::godot
