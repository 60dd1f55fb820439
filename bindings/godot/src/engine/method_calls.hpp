#pragma once

// The two ways in which the engine calls a method of the add-on's. `method` is its MethodRecord.

#include "engine/interface.hpp"

namespace deadeye::godot {

/// With Variants, which may be too few or of the wrong types.
void call_with_variants(void* method, GDExtensionClassInstancePtr instance, const GDExtensionConstVariantPtr* given,
                        GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error);

/// With values in the engine's own layouts, which typed GDScript has checked.
void call_with_values(void* method, GDExtensionClassInstancePtr instance, const GDExtensionConstTypePtr* given,
                      GDExtensionTypePtr result);

}  // namespace deadeye::godot
