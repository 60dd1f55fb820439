#pragma once

#include "c_api/handle.hpp"

struct deadeye_mesh : deadeye::c::Opaque {
    deadeye::Mesh value;
    bool is_flat = false;
};

/// A scene of its own, or that of a world: a pointer to a `deadeye_world` is one to this too.
struct deadeye_scene : deadeye::c::Opaque {
    deadeye::Scene own;
    deadeye::World world;
    bool is_world = false;
    bool is_flat = false;
    deadeye::c::Scratch parts, bones;
};

namespace deadeye::c {

inline const Scene& value_of(const deadeye_scene& self) { return self.is_world ? self.world.scene() : self.own; }
inline Scene& value_of(deadeye_scene& self) {
    return self.is_world ? detail::ForBindings::scene_of(self.world) : self.own;
}

/// A world's scene is not the caller's to destroy.
inline void destroy(deadeye_scene* self) {
    if (self && !self->is_world) release(self);
}

inline Cast with_times(Cast cast, std::span<const LayerTime> layer_times) {
    cast.layer_times = layer_times;
    return cast;
}

inline Result<bool> is_clear(Status sight) {
    return {sight == Status::blocked ? Status::ok : sight, sight == Status::ok};
}

template <class Real>
deadeye_status create_mesh(std::span<const Real> coordinates, std::span<const std::uint32_t> indices,
                           const deadeye_mesh_options* options, std::span<const MaterialId> materials,
                           deadeye_mesh** out);

deadeye_status create_scene(const SceneOptions& options, bool is_flat, deadeye_scene** out);
void set_up(deadeye_scene& self, bool is_flat, const Allocator& allocator);
Status copy_scene(deadeye_scene& self, const deadeye_scene& other);

Result<ColliderHandle> add_mesh(deadeye_scene& self, const deadeye_mesh& mesh, const Placement& placement);
Result<ColliderHandle> add_rig(deadeye_scene& self, Rig rig, std::span<const deadeye_part> parts, Pose pose,
                               std::span<const deadeye_transform> bones);
Status pose_rig(deadeye_scene& self, ColliderHandle handle, Pose pose, std::span<const deadeye_transform> bones,
                bool teleport);
Status reshape_rig(deadeye_scene& self, ColliderHandle handle, std::span<const deadeye_part> parts);

enum class Contacts : std::uint8_t { first, any };

Written<Contact> cast_each(const deadeye_scene& self, Contacts wanted, std::span<const deadeye_cast> casts,
                           std::span<Status> statuses, std::span<const LayerTime> layer_times, std::span<Contact> room);
Written<Contact> cast_all_of(const deadeye_scene& self, std::span<const deadeye_cast> casts,
                             std::span<const LayerTime> layer_times, std::span<Contact> room);

}  // namespace deadeye::c
