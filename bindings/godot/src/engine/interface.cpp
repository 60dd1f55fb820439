#include "engine/interface.hpp"

namespace deadeye::godot {

bool Interface::load(GDExtensionInterfaceGetProcAddress find_function, GDExtensionClassLibraryPtr own_library) {
    find = find_function;
    library = own_library;
#define DEADEYE_GODOT_LOAD(name, Signature)               \
    name = reinterpret_cast<decltype(name)>(find(#name)); \
    if (name == nullptr) return false;
    DEADEYE_GODOT_FUNCTIONS(DEADEYE_GODOT_LOAD)
#undef DEADEYE_GODOT_LOAD

    for (std::size_t i = GDEXTENSION_VARIANT_TYPE_BOOL; i < types.size(); ++i) {
        const auto type = static_cast<Type>(i);
        types[i] = {.wrap = get_variant_from_type_constructor(type),
                    .unwrap = get_variant_to_type_constructor(type),
                    .contents = variant_get_ptr_internal_getter(type),
                    .destroy = variant_get_ptr_destructor(type)};
    }
    return true;
}

}  // namespace deadeye::godot
