#pragma once

// The part of Godot's C interface that the add-on calls. The header is the one that the engine itself writes.

#include <gdextension_interface.h>

#include <array>

#define DEADEYE_GODOT_FUNCTIONS(X)                                                                     \
    X(array_operator_index, ArrayOperatorIndex)                                                        \
    X(array_set_typed, ArraySetTyped)                                                                  \
    X(callable_custom_create2, CallableCustomCreate2)                                                  \
    X(classdb_construct_object2, ClassdbConstructObject2)                                              \
    X(classdb_get_method_bind, ClassdbGetMethodBind)                                                   \
    X(classdb_register_extension_class5, ClassdbRegisterExtensionClass5)                               \
    X(classdb_register_extension_class_integer_constant, ClassdbRegisterExtensionClassIntegerConstant) \
    X(classdb_register_extension_class_method, ClassdbRegisterExtensionClassMethod)                    \
    X(classdb_register_extension_class_property, ClassdbRegisterExtensionClassProperty)                \
    X(classdb_register_extension_class_property_group, ClassdbRegisterExtensionClassPropertyGroup)     \
    X(classdb_register_extension_class_signal, ClassdbRegisterExtensionClassSignal)                    \
    X(classdb_unregister_extension_class, ClassdbUnregisterExtensionClass)                             \
    X(get_variant_from_type_constructor, GetVariantFromTypeConstructor)                                \
    X(get_variant_to_type_constructor, GetVariantToTypeConstructor)                                    \
    X(global_get_singleton, GlobalGetSingleton)                                                        \
    X(object_get_instance_binding, ObjectGetInstanceBinding)                                           \
    X(object_get_instance_from_id, ObjectGetInstanceFromId)                                            \
    X(object_method_bind_ptrcall, ObjectMethodBindPtrcall)                                             \
    X(object_set_instance, ObjectSetInstance)                                                          \
    X(object_set_instance_binding, ObjectSetInstanceBinding)                                           \
    X(packed_byte_array_operator_index, PackedByteArrayOperatorIndex)                                  \
    X(packed_byte_array_operator_index_const, PackedByteArrayOperatorIndexConst)                       \
    X(packed_float32_array_operator_index, PackedFloat32ArrayOperatorIndex)                            \
    X(packed_float32_array_operator_index_const, PackedFloat32ArrayOperatorIndexConst)                 \
    X(packed_float64_array_operator_index, PackedFloat64ArrayOperatorIndex)                            \
    X(packed_float64_array_operator_index_const, PackedFloat64ArrayOperatorIndexConst)                 \
    X(packed_int32_array_operator_index, PackedInt32ArrayOperatorIndex)                                \
    X(packed_int32_array_operator_index_const, PackedInt32ArrayOperatorIndexConst)                     \
    X(packed_int64_array_operator_index, PackedInt64ArrayOperatorIndex)                                \
    X(packed_int64_array_operator_index_const, PackedInt64ArrayOperatorIndexConst)                     \
    X(packed_vector2_array_operator_index, PackedVector2ArrayOperatorIndex)                            \
    X(packed_vector2_array_operator_index_const, PackedVector2ArrayOperatorIndexConst)                 \
    X(packed_vector3_array_operator_index, PackedVector3ArrayOperatorIndex)                            \
    X(packed_vector3_array_operator_index_const, PackedVector3ArrayOperatorIndexConst)                 \
    X(print_warning, PrintWarning)                                                                     \
    X(ref_set_object, RefSetObject)                                                                    \
    X(string_name_new_with_latin1_chars, StringNameNewWithLatin1Chars)                                 \
    X(string_new_with_utf8_chars_and_len2, StringNewWithUtf8CharsAndLen2)                              \
    X(string_to_utf8_chars, StringToUtf8Chars)                                                         \
    X(variant_booleanize, VariantBooleanize)                                                           \
    X(variant_call, VariantCall)                                                                       \
    X(variant_can_convert_strict, VariantCanConvertStrict)                                             \
    X(variant_construct, VariantConstruct)                                                             \
    X(variant_destroy, VariantDestroy)                                                                 \
    X(variant_get_indexed, VariantGetIndexed)                                                          \
    X(variant_get_named, VariantGetNamed)                                                              \
    X(variant_get_object_instance_id, VariantGetObjectInstanceId)                                      \
    X(variant_get_ptr_destructor, VariantGetPtrDestructor)                                             \
    X(variant_get_ptr_internal_getter, GetVariantGetInternalPtrFunc)                                   \
    X(variant_get_type, VariantGetType)                                                                \
    X(variant_get_type_name, VariantGetTypeName)                                                       \
    X(variant_hash, VariantHash)                                                                       \
    X(variant_new_copy, VariantNewCopy)                                                                \
    X(variant_set_named, VariantSetNamed)                                                              \
    X(variant_stringify, VariantStringify)                                                             \
    X(worker_thread_pool_add_native_group_task, WorkerThreadPoolAddNativeGroupTask)

namespace deadeye::godot {

using Type = GDExtensionVariantType;

/// What the engine does with the values of one type.
struct TypeFunctions {
    GDExtensionVariantFromTypeConstructorFunc wrap = nullptr;
    GDExtensionTypeFromVariantConstructorFunc unwrap = nullptr;
    GDExtensionVariantGetInternalPtrFunc contents = nullptr;
    GDExtensionPtrDestructor destroy = nullptr;  ///< Null for plain data.
};

/// The engine's functions, under their own names.
struct Interface {
#define DEADEYE_GODOT_DECLARE(name, Signature) GDExtensionInterface##Signature name = nullptr;
    DEADEYE_GODOT_FUNCTIONS(DEADEYE_GODOT_DECLARE)
#undef DEADEYE_GODOT_DECLARE
    GDExtensionInterfaceGetProcAddress find = nullptr;
    GDExtensionClassLibraryPtr library = nullptr;
    std::array<TypeFunctions, GDEXTENSION_VARIANT_TYPE_VARIANT_MAX> types{};

    /// False if the engine lacks one of them.
    bool load(GDExtensionInterfaceGetProcAddress find_function, GDExtensionClassLibraryPtr own_library);
};

/// Filled in once, when the engine loads the add-on.
inline Interface api;

}  // namespace deadeye::godot
