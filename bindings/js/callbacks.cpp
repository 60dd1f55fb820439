// WebAssembly cannot point at a JavaScript function, so callback fields point at these, which call imports.

#include "deadeye/deadeye.h"

#define DEADEYE_BRIDGE(name, result, parameters, arguments)                                   \
    __attribute__((import_module("host"), import_name(#name))) result host_##name parameters; \
    static result call_##name parameters { return host_##name arguments; }                    \
    __attribute__((export_name("bridge_" #name))) deadeye_##name bridge_##name() { return call_##name; }

DEADEYE_BRIDGE(path_fn, void, (double ahead, deadeye_vec3* position, void* user), (ahead, position, user))
DEADEYE_BRIDGE(line_of_fire_fn, deadeye_bool, (const deadeye_shot* shot, void* user), (shot, user))
DEADEYE_BRIDGE(level_fn, void, (deadeye_level_ray * rays, size_t count, void* user), (rays, count, user))
