#include "c_api/scenes.hpp"

#include "scene/mesh_arrays.hpp"

namespace deadeye::c {

using detail::require;

template <class Real>
deadeye_status create_mesh(std::span<const Real> coordinates, std::span<const std::uint32_t> indices,
                           const deadeye_mesh_options* options, std::span<const MaterialId> materials,
                           deadeye_mesh** out) {
    DEADEYE_MASK_TRAPS(create_mesh(coordinates, indices, options, materials, out));
    const bool is_2d = is_flat(options);
    MeshOptions twin = in(options);
    twin.materials = materials;
    const auto vertex = [&](std::size_t i) {
        return detail::on_plane(is_2d, Vec3{coordinates[3 * i], coordinates[3 * i + 1], coordinates[3 * i + 2]});
    };
    const detail::MeshArrays arrays{.vertex_count = coordinates.size() / 3,
                                    .vertex = vertex,
                                    .indices = indices,
                                    .corners_per_face = is_2d ? 2U : 3U,
                                    .is_float = std::is_same_v<Real, float>,
                                    .options = twin};
    Result<Mesh> mesh{require(coordinates.size() % 3 == 0, Status::bad_length)};
    if (mesh) mesh.status = detail::build_mesh(detail::ForBindings::shared_by(*mesh), arrays);
    const deadeye_status status = wrap(out, twin.allocator, std::move(mesh));
    if (*out) (*out)->is_flat = is_2d;
    return status;
}

template deadeye_status create_mesh(std::span<const double>, std::span<const std::uint32_t>,
                                    const deadeye_mesh_options*, std::span<const MaterialId>, deadeye_mesh**);
template deadeye_status create_mesh(std::span<const float>, std::span<const std::uint32_t>, const deadeye_mesh_options*,
                                    std::span<const MaterialId>, deadeye_mesh**);

void set_up(deadeye_scene& self, bool is_flat, const Allocator& allocator) {
    self.is_flat = is_flat;
    self.parts = Scratch(allocator);
    self.bones = Scratch(allocator);
}

deadeye_status create_scene(const SceneOptions& options, bool is_flat, deadeye_scene** out) {
    const deadeye_status status = wrap(out, options.allocator, detail::ForBindings::create<Scene>(is_flat, options));
    if (*out) set_up(**out, is_flat, options.allocator);
    return status;
}

Status copy_scene(deadeye_scene& self, const deadeye_scene& other) {
    DEADEYE_TRY(require(!self.is_world, Status::wrong_kind));
    DEADEYE_TRY(require(self.is_flat == other.is_flat, Status::wrong_dimensions));
    return self.own.copy_from(value_of(other));
}

Result<ColliderHandle> add_mesh(deadeye_scene& self, const deadeye_mesh& mesh, const Placement& placement) {
    DEADEYE_TRY(require(self.is_flat == mesh.is_flat, Status::wrong_dimensions));
    return value_of(self).add_mesh(mesh.value, placement);
}

namespace {

Status give_bones(deadeye_scene& self, Pose& pose, std::span<const deadeye_transform> bones) {
    pose.bones = same_layout<const Transform>(bones.data(), bones.size());
    if (!self.is_flat) return Status::ok;
    const Result<std::span<Transform>> flattened = self.bones.twins_of(bones, true);
    pose.bones = *flattened;
    return flattened.status;
}

}  // namespace

Result<ColliderHandle> add_rig(deadeye_scene& self, Rig rig, std::span<const deadeye_part> parts, Pose pose,
                               std::span<const deadeye_transform> bones) {
    const Result<std::span<Part>> twins = self.parts.twins_of(parts, self.is_flat);
    DEADEYE_TRY(twins.status);
    DEADEYE_TRY(give_bones(self, pose, bones));
    rig.parts = *twins;
    return value_of(self).add_rig(rig, pose);
}

Status pose_rig(deadeye_scene& self, ColliderHandle handle, Pose pose, std::span<const deadeye_transform> bones,
                bool teleport) {
    DEADEYE_TRY(give_bones(self, pose, bones));
    return value_of(self).pose(handle, pose, teleport);
}

Status reshape_rig(deadeye_scene& self, ColliderHandle handle, std::span<const deadeye_part> parts) {
    const Result<std::span<Part>> twins = self.parts.twins_of(parts, self.is_flat);
    return twins ? value_of(self).reshape(handle, *twins) : twins.status;
}

Written<Contact> cast_each(const deadeye_scene& self, Contacts wanted, std::span<const deadeye_cast> casts,
                           std::span<Status> statuses, std::span<const LayerTime> layer_times,
                           std::span<Contact> room) {
    DEADEYE_TRY(detail::check_lengths(casts.size(), statuses));
    if (room.size() < casts.size()) return detail::written(room, casts.size());
    const Scene& scene = value_of(self);
    std::size_t count = 0;
    for (std::size_t i = 0; i < casts.size(); ++i) {
        const Cast cast = with_times(in(&casts[i], self.is_flat), layer_times);
        Result<Contact> contact = wanted == Contacts::first ? scene.cast(cast) : scene.cast_any(cast);
        contact->cast = static_cast<std::uint32_t>(i);
        if (contact) room[count++] = *contact;
        if (!statuses.empty())
            statuses[i] = contact.status;
        else if (contact.status != Status::no_contact)
            DEADEYE_TRY(contact.status);
    }
    return detail::written(room, count);
}

Written<Contact> cast_all_of(const deadeye_scene& self, std::span<const deadeye_cast> casts,
                             std::span<const LayerTime> layer_times, std::span<Contact> room) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < casts.size(); ++i) {
        const Cast cast = with_times(in(&casts[i], self.is_flat), layer_times);
        const Written<Contact> contacts = value_of(self).cast_all(cast, room.subspan(std::min(count, room.size())));
        if (contacts.status != Status::full) DEADEYE_TRY(contacts.status);
        for (Contact& contact : contacts) contact.cast = static_cast<std::uint32_t>(i);
        count += contacts ? contacts.size() : contacts.needed;
    }
    return detail::written(room, count);
}

}  // namespace deadeye::c
