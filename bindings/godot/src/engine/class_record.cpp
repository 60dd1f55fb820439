#include "engine/class_record.hpp"

#include <deque>

#include "engine/method_calls.hpp"

namespace deadeye::godot {
namespace {

/// Godot's PropertyUsageFlags.
constexpr std::uint32_t saved_and_shown = 6;
constexpr std::uint32_t class_is_enum = 1U << 16U;
constexpr std::uint32_t nil_is_variant = 1U << 17U;

/// The engine keeps pointers into these.
std::deque<ClassRecord> registered;

/// Keeps the engine's forms of some text alive while a registration reads them.
class Strings {
public:
    void* name(const std::string& text) { return keep(Variant(text), GDEXTENSION_VARIANT_TYPE_STRING_NAME); }
    void* string(const std::string& text) { return keep(Variant(text), GDEXTENSION_VARIANT_TYPE_STRING); }

    GDExtensionPropertyInfo property(const std::string& called, const TypeInfo& type, Hint hint = {}) {
        std::uint32_t usage = hint.is_saved ? saved_and_shown : 0;
        std::string class_name = type.class_name;
        if (type.type == GDEXTENSION_VARIANT_TYPE_NIL) usage |= nil_is_variant;
        if (type.type == GDEXTENSION_VARIANT_TYPE_INT && !class_name.empty()) usage |= class_is_enum;
        if (hint.kind == Hint::Kind::resource || hint.kind == Hint::Kind::node) hint.text = class_name;
        if (type.type == GDEXTENSION_VARIANT_TYPE_ARRAY) hint = {Hint::Kind::array, std::exchange(class_name, {})};
        return {type.type,         name(called), name(class_name), static_cast<std::uint32_t>(hint.kind),
                string(hint.text), usage};
    }

    std::vector<GDExtensionPropertyInfo> parameters(const std::vector<Parameter>& list) {
        std::vector<GDExtensionPropertyInfo> infos;
        infos.reserve(list.size());
        for (const Parameter& parameter : list) infos.push_back(property(parameter.name, parameter.type));
        return infos;
    }

private:
    void* keep(const Variant& text, Type type) { return kept_.emplace_back(text.converted(type)).contents(type); }

    std::deque<Variant> kept_;
};

GDExtensionObjectPtr create_object(void* class_record, GDExtensionBool wants_post_initialize) {
    const ClassRecord& record = *static_cast<const ClassRecord*>(class_record);
    constexpr Type name = GDEXTENSION_VARIANT_TYPE_STRING_NAME;
    GDExtensionObjectPtr const object = api.classdb_construct_object2(record.engine_parent_name.contents(name));
    Instance* const instance = record.create();
    instance->attach(object);
    api.object_set_instance(object, record.own_name.contents(name), instance);
    static constexpr GDExtensionInstanceBindingCallbacks no_callbacks{};
    api.object_set_instance_binding(object, api.library, instance, &no_callbacks);
    if (wants_post_initialize != 0) finish_construction(object);
    return object;
}

/// It is the only virtual function of the engine's that the add-on overrides.
void* find_virtual(void* class_record, GDExtensionConstStringNamePtr name, std::uint32_t /*hash*/) {
    const bool is_ours =
        Variant::of_raw(GDEXTENSION_VARIANT_TYPE_STRING_NAME, name).text() == "_get_configuration_warnings";
    return is_ours ? class_record : nullptr;
}

void call_virtual(GDExtensionClassInstancePtr instance, GDExtensionConstStringNamePtr, void*,
                  const GDExtensionConstTypePtr*, GDExtensionTypePtr result) {
    assign_raw(result, GDEXTENSION_VARIANT_TYPE_PACKED_STRING_ARRAY,
               static_cast<const Instance*>(instance)->configuration_warnings());
}

GDExtensionBool add_suggestions(GDExtensionClassInstancePtr instance, GDExtensionPropertyInfo* property) {
    if (property->type != GDEXTENSION_VARIANT_TYPE_STRING) return false;
    const std::string name = Variant::of_raw(GDEXTENSION_VARIANT_TYPE_STRING_NAME, property->name).text();
    const std::optional<std::string> suggestions = static_cast<const Instance*>(instance)->suggestions(name);
    if (!suggestions) return false;
    property->hint = static_cast<std::uint32_t>(Hint::Kind::suggestions);
    assign_raw(property->hint_string, GDEXTENSION_VARIANT_TYPE_STRING, *suggestions);
    return true;
}

void declare_class(ClassRecord& record) {
    Strings strings;
    GDExtensionClassCreationInfo5 info{};
    info.is_abstract = !record.create;
    info.is_exposed = true;
    info.validate_property_func = add_suggestions;
    info.notification_func = [](GDExtensionClassInstancePtr instance, std::int32_t what, GDExtensionBool) {
        static_cast<Instance*>(instance)->notify(static_cast<Notification>(what));
    };
    info.create_instance_func = record.create ? create_object : nullptr;
    info.free_instance_func = [](void*, GDExtensionClassInstancePtr instance) {
        delete static_cast<Instance*>(instance);
    };
    info.get_virtual_call_data_func = find_virtual;
    info.call_virtual_with_data_func = call_virtual;
    info.class_userdata = &record;
    api.classdb_register_extension_class5(api.library, strings.name(record.name), strings.name(record.parent), &info);
}

void declare_enum(const ClassRecord& record, const EnumInfo& info) {
    Strings strings;
    GDExtensionInt number = 0;
    for (const EnumInfo::Value& value : info.values) {
        api.classdb_register_extension_class_integer_constant(api.library, strings.name(record.name),
                                                              strings.name(info.name), strings.name(value.constant),
                                                              number, false);
        ++number;
    }
}

bool is_node(const Parameter& parameter) {
    return parameter.type.type == GDEXTENSION_VARIANT_TYPE_OBJECT &&
           Object::singleton("ClassDB"_name).call<bool>("is_parent_class"_name, parameter.type.class_name, "Node");
}

void declare_method(const ClassRecord& record, MethodRecord& method) {
    Strings strings;
    std::vector<GDExtensionPropertyInfo> parameters = strings.parameters(method.parameters);
    std::vector metadata(parameters.size(), GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE);
    GDExtensionPropertyInfo result = strings.property("", method.result.value_or(TypeInfo{}));
    std::vector<GDExtensionVariantPtr> defaults;
    for (Parameter& parameter : method.parameters) {
        if (parameter.default_value) defaults.push_back(&*parameter.default_value);
    }

    GDExtensionClassMethodInfo info{};
    info.name = strings.name(method.name);
    info.method_userdata = &method;
    info.call_func = call_with_variants;
    info.ptrcall_func = call_with_values;
    info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL;
    if (method.is_static) info.method_flags |= GDEXTENSION_METHOD_FLAG_STATIC;
    if (method.is_const) info.method_flags |= GDEXTENSION_METHOD_FLAG_CONST;
    if (method.is_vararg()) info.method_flags |= GDEXTENSION_METHOD_FLAG_VARARG;
    info.has_return_value = method.result.has_value();
    info.return_value_info = &result;
    info.argument_count = static_cast<std::uint32_t>(parameters.size());
    info.arguments_info = parameters.data();
    info.arguments_metadata = metadata.data();
    info.default_argument_count = static_cast<std::uint32_t>(defaults.size());
    info.default_arguments = defaults.data();
    api.classdb_register_extension_class_method(api.library, strings.name(record.name), &info);
}

MethodRecord getter_of(const PropertyRecord& property) {
    return {.name = "get_" + property.name,
            .result = property.type,
            .is_const = true,
            .run = [&property](Instance* self, std::span<const Variant>) { return property.get(*self); }};
}

MethodRecord setter_of(const PropertyRecord& property) {
    Parameter parameter("value");
    parameter.type = property.type;
    const auto run = [&property](Instance* self, std::span<const Variant> arguments) {
        const Variant& value = arguments[0];
        if (const std::optional<std::string> objection = objection_to(property, value)) {
            warn(self->self(), property.name + " " + *objection + ", so " + value.text() +
                                   " was refused and it stays " + property.get(*self).text() + ".");
        } else {
            property.set(*self, value);
        }
        return Variant();
    };
    return {.name = "set_" + property.name, .parameters = {parameter}, .run = run};
}

void declare_properties(const ClassRecord& record) {
    Strings strings;
    std::string group;
    for (const PropertyRecord& property : record.properties) {
        if (property.group != group) {
            group = property.group;
            api.classdb_register_extension_class_property_group(api.library, strings.name(record.name),
                                                                strings.string(group), strings.string(""));
        }
        Hint hint = property.hint;
        hint.text = record.filled_in(hint.text);
        const GDExtensionPropertyInfo info = strings.property(property.name, property.type, hint);
        api.classdb_register_extension_class_property(api.library, strings.name(record.name), &info,
                                                      strings.name(property.set ? "set_" + property.name : ""),
                                                      strings.name("get_" + property.name));
    }
}

void declare_signal(const ClassRecord& record, const SignalRecord& signal) {
    Strings strings;
    const std::vector<GDExtensionPropertyInfo> parameters = strings.parameters(signal.parameters);
    api.classdb_register_extension_class_signal(api.library, strings.name(record.name), strings.name(signal.name),
                                                parameters.data(), static_cast<GDExtensionInt>(parameters.size()));
}

}  // namespace

bool MethodRecord::is_vararg() const { return std::ranges::any_of(parameters, is_node); }

std::string ClassRecord::filled_in(const std::string& text) const {
    const bool is_flat = name.ends_with("2D");
    return Variant(text)
        .call("replace"_name, "{D}", is_flat ? "2D" : "3D")
        .call("replace"_name, "{m}", is_flat ? "px" : "m")
        .text();
}

void register_class(ClassRecord given) {
    ClassRecord& record = registered.emplace_back(std::move(given));
    record.own_name = Variant(record.name).converted(GDEXTENSION_VARIANT_TYPE_STRING_NAME);
    record.engine_parent_name = Variant(record.engine_parent).converted(GDEXTENSION_VARIANT_TYPE_STRING_NAME);
    for (const PropertyRecord& property : record.properties) {
        record.methods.push_back(getter_of(property));
        if (property.set) record.methods.push_back(setter_of(property));
    }
    declare_class(record);
    for (const EnumInfo* info : record.enums) declare_enum(record, *info);
    for (MethodRecord& method : record.methods) declare_method(record, method);
    declare_properties(record);
    for (const SignalRecord& signal : record.signals) declare_signal(record, signal);
}

void register_help() {
    // Only the editor has this function.
    const auto load = reinterpret_cast<GDExtensionsInterfaceEditorHelpLoadXmlFromUtf8Chars>(
        api.find("editor_help_load_xml_from_utf8_chars"));
    if (load == nullptr) return;
    for (const ClassRecord& record : registered) load(help_page(record).c_str());
}

void unregister_classes() {
    for (; !registered.empty(); registered.pop_back())
        api.classdb_unregister_extension_class(api.library, Strings().name(registered.back().name));
}

}  // namespace deadeye::godot
