#include "engine/method_calls.hpp"

#include "engine/class_record.hpp"

namespace deadeye::godot {
namespace {

/// Absent if a script could not pass that for the parameter. A freed object passes, and the method says what it means.
std::optional<Variant> as_parameter(const Parameter& parameter, const Variant& value) {
    const Type type = parameter.type.type;
    if (type == GDEXTENSION_VARIANT_TYPE_NIL) return value;
    if (!api.variant_can_convert_strict(value.type(), type)) return std::nullopt;
    if (type != GDEXTENSION_VARIANT_TYPE_OBJECT) return value.type() == type ? value : value.converted(type);
    const Object object(value);
    if (object && !object.is_a(parameter.type.class_name.c_str())) return std::nullopt;
    return value;
}

void return_object(GDExtensionTypePtr result, const Object& object) {
    // Godot sets the top bit of the id of what is reference counted.
    const bool is_counted = (object.id() >> 63U) != 0;
    if (is_counted)
        api.ref_set_object(result, object.pointer());
    else
        *static_cast<GDExtensionObjectPtr*>(result) = object.pointer();
}

}  // namespace

void call_with_variants(void* method, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr* given,
                        GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
    const MethodRecord& record = *static_cast<const MethodRecord*>(method);
    const auto wanted = static_cast<std::int32_t>(record.parameters.size());
    if (count > wanted) {
        *error = {GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, wanted};
        return;
    }

    std::vector<Variant> arguments;
    arguments.reserve(record.parameters.size());
    for (const Parameter& parameter : record.parameters) {
        const auto i = static_cast<std::int32_t>(arguments.size());
        if (i >= count && !parameter.default_value) {
            *error = {GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, i + 1};
            return;
        }
        std::optional<Variant> argument =
            i < count ? as_parameter(parameter, *static_cast<const Variant*>(given[i])) : parameter.default_value;
        if (!argument) {
            *error = {GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i, static_cast<std::int32_t>(parameter.type.type)};
            return;
        }
        arguments.push_back(std::move(*argument));
    }
    error->error = GDEXTENSION_CALL_OK;
    *static_cast<Variant*>(result) = record.run(static_cast<Instance*>(instance), arguments);
}

void call_with_values(void* method, GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr* given,
                      GDExtensionTypePtr result) {
    const MethodRecord& record = *static_cast<const MethodRecord*>(method);
    std::vector<Variant> arguments;
    arguments.reserve(record.parameters.size());
    for (const Parameter& parameter : record.parameters) {
        const void* const value = given[arguments.size()];
        arguments.push_back(value != nullptr ? Variant::of_raw(parameter.type.type, value) : Variant());
    }

    const Variant returned = record.run(static_cast<Instance*>(instance), arguments);
    if (!record.result || result == nullptr) return;
    if (record.result->type == GDEXTENSION_VARIANT_TYPE_OBJECT)
        return_object(result, Object(returned));
    else
        assign_raw(result, record.result->type, returned);
}

}  // namespace deadeye::godot
