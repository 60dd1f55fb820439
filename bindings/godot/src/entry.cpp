// Where the engine enters the add-on.

#include "net/network_node.hpp"
#include "net/sync_node.hpp"
#include "nodes/arc.hpp"
#include "nodes/hit_box.hpp"
#include "nodes/turret.hpp"
#include "plain/plain_calls.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
void describe_classes_of() {
    ProjectileResource<V>::describe();
    Impact<V>::describe();
    BlastVictim<V>::describe();
    FiredShot<V>::describe();
    AimResult<V>::describe();
    describe_plain_calls<V>();
    describe_path<V>();
    WorldNode<V>::describe();
    describe_gun<V>();
    describe_turret<V>();
    HitBoxNode<V>::describe();
    ArcNode<V>::describe();
    NetworkNode<V>::describe();
    SyncNode<V>::describe();
}

void initialize(void*, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_EDITOR) register_help();
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    describe_constants();
    SpreadResource::describe();
    MaterialResource::describe();
    AnyProjectileResource::describe();
    WeaponResource::describe();
    describe_classes_of<Vec2>();
    describe_classes_of<Vec3>();
}

void deinitialize(void*, GDExtensionInitializationLevel level) {
    if (level == GDEXTENSION_INITIALIZATION_SCENE) unregister_classes();
}

}  // namespace
}  // namespace deadeye::godot

#ifdef _WIN32
#define DEADEYE_GODOT_EXPORT __declspec(dllexport)
#else
#define DEADEYE_GODOT_EXPORT __attribute__((visibility("default")))
#endif

extern "C" DEADEYE_GODOT_EXPORT GDExtensionBool deadeye_godot_start(GDExtensionInterfaceGetProcAddress find,
                                                                    GDExtensionClassLibraryPtr library,
                                                                    GDExtensionInitialization* initialization) {
    if (!deadeye::godot::api.load(find, library)) return false;
    *initialization = {.minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
                       .userdata = nullptr,
                       .initialize = deadeye::godot::initialize,
                       .deinitialize = deadeye::godot::deinitialize};
    return true;
}
