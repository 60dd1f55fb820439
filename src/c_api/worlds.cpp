#include "c_api/weapon_handle.hpp"

struct deadeye_world {
    deadeye::detail::Block memory;
    deadeye::World value;
    deadeye::ParallelFor jobs;
};

namespace deadeye::c {
namespace {

deadeye_status copy_vectors(const Columns<const double>& from, float* to, std::size_t capacity,
                            std::size_t* out_count) {
    const std::size_t count = from.x.size();
    for (std::size_t i = 0; i < count && 3 * count <= capacity; ++i) {
        *to++ = static_cast<float>(from.x[i]), *to++ = static_cast<float>(from.y[i]),
        *to++ = static_cast<float>(from.z[i]);
    }
    return give_count(out_count, {detail::require(3 * count <= capacity, Status::full), 3 * count});
}

template <class P, class C>
deadeye_status copy_items(std::span<const P> from, C* to, std::size_t capacity, std::size_t* out_count) {
    for (std::size_t i = 0; i < from.size() && from.size() <= capacity; ++i) put(to + i, from[i]);
    return give_count(out_count, {detail::require(from.size() <= capacity, Status::full), from.size()});
}

}  // namespace

extern "C" {

DEADEYE_API void deadeye_run_job(const void* job, size_t index) {
    if (job) (*static_cast<const Callback<void(std::size_t)>*>(job))(index);
}

DEADEYE_API deadeye_status deadeye_world_create(const deadeye_world_options* options,
                                                const deadeye_projectile_type* types, size_t types_count,
                                                deadeye_world** out_self) {
    DEADEYE_NEED(options, Array{types, types_count}, out_self);
    *out_self = nullptr;
    if (types_count > 0xFFFF) return DEADEYE_STATUS_BAD_LENGTH;
    WorldOptions converted = in(options);
    const detail::Block scratch =
        detail::Block(converted.allocator).another((types_count + 1) * sizeof(ProjectileType));
    if (!scratch.data()) return DEADEYE_STATUS_OUT_OF_MEMORY;
    const std::span list(reinterpret_cast<ProjectileType*>(scratch.data()), types_count);
    for (std::size_t i = 0; i < types_count; ++i) list[i] = in(types + i);
    converted.types = list;
    if (options->level) {
        converted.level = [level = options->level, user = options->user](std::span<LevelRay> rays) {
            level(same_layout<deadeye_level_ray>(rays.data(), rays.size()).data(), rays.size(), user);
        };
    }
    const deadeye_status status = wrap(out_self, converted.allocator, World::create(converted));
    if (*out_self && options->parallel_for) {
        (*out_self)->jobs = [run = options->parallel_for, user = options->user](
                                std::size_t count, const Callback<void(std::size_t)>& job) { run(count, &job, user); };
    }
    return status;
}

DEADEYE_API void deadeye_world_destroy(deadeye_world* self) { destroy(self); }

DEADEYE_API deadeye_status deadeye_world_add_collider(deadeye_world* self, const deadeye_collider* collider,
                                                      deadeye_collider_handle* out_handle) {
    DEADEYE_NEED(self, collider, out_handle);
    return give(out_handle, self->value.add(in(collider)));
}

DEADEYE_API deadeye_status deadeye_world_update_collider(deadeye_world* self, const deadeye_collider_handle* handle,
                                                         const deadeye_collider* collider, deadeye_bool teleport) {
    DEADEYE_NEED(self, handle, collider);
    return code(self->value.update(in(handle), in(collider), teleport != 0));
}

DEADEYE_API deadeye_status deadeye_world_remove_collider(deadeye_world* self, const deadeye_collider_handle* handle) {
    DEADEYE_NEED(self, handle);
    return code(self->value.remove(in(handle)));
}

DEADEYE_API deadeye_status deadeye_world_collider(const deadeye_world* self, const deadeye_collider_handle* handle,
                                                  deadeye_collider* out_collider) {
    DEADEYE_NEED(self, handle, out_collider);
    return give(out_collider, self->value.collider(in(handle)));
}

DEADEYE_API deadeye_status deadeye_world_spawn(deadeye_world* self, const deadeye_projectile* projectile,
                                               deadeye_projectile_handle* out_handle) {
    DEADEYE_NEED(self, projectile, out_handle);
    return give(out_handle, self->value.spawn(in(projectile)));
}

DEADEYE_API deadeye_status deadeye_world_fire(deadeye_world* self, const deadeye_weapon* weapon,
                                              const deadeye_weapon_event* shot) {
    DEADEYE_NEED(self, weapon, shot);
    if (weapon->value.speed == instant) return DEADEYE_STATUS_BAD_SPEED;
    if (weapon->value.pellets == 0) return DEADEYE_STATUS_NO_PELLETS;
    return code(self->value.spawn_all(weapon->value.pellets,
                                      [&](std::uint32_t index) { return pellet_from(weapon->value, shot, index); }));
}

DEADEYE_API deadeye_status deadeye_world_update_projectile(deadeye_world* self, const deadeye_projectile_handle* handle,
                                                           const deadeye_body* body) {
    DEADEYE_NEED(self, handle, body);
    return code(self->value.update(in(handle), in(body)));
}

DEADEYE_API deadeye_status deadeye_world_remove_projectile(deadeye_world* self,
                                                           const deadeye_projectile_handle* handle) {
    DEADEYE_NEED(self, handle);
    return code(self->value.remove(in(handle)));
}

DEADEYE_API deadeye_status deadeye_world_home_on(deadeye_world* self, const deadeye_projectile_handle* handle,
                                                 const deadeye_collider_handle* target) {
    DEADEYE_NEED(self, handle, target);
    return code(self->value.home_on(in(handle), in(target)));
}

DEADEYE_API deadeye_status deadeye_world_body(const deadeye_world* self, const deadeye_projectile_handle* handle,
                                              deadeye_body* out_body) {
    DEADEYE_NEED(self, handle, out_body);
    return give(out_body, self->value.body(in(handle)));
}

DEADEYE_API deadeye_status deadeye_world_projectile_count(const deadeye_world* self, uint32_t* out_size) {
    DEADEYE_NEED(self, out_size);
    return give(out_size, Result<std::size_t>{Status::ok, self->value.projectiles().label.size()});
}

DEADEYE_API deadeye_status deadeye_world_positions(const deadeye_world* self, float* positions,
                                                   size_t positions_capacity, size_t* out_count) {
    DEADEYE_NEED(self, Array{positions, positions_capacity}, out_count);
    return copy_vectors(self->value.projectiles().position, positions, positions_capacity, out_count);
}

DEADEYE_API deadeye_status deadeye_world_velocities(const deadeye_world* self, float* velocities,
                                                    size_t velocities_capacity, size_t* out_count) {
    DEADEYE_NEED(self, Array{velocities, velocities_capacity}, out_count);
    return copy_vectors(self->value.projectiles().velocity, velocities, velocities_capacity, out_count);
}

DEADEYE_API deadeye_status deadeye_world_labels(const deadeye_world* self, deadeye_label* labels,
                                                size_t labels_capacity, size_t* out_count) {
    DEADEYE_NEED(self, Array{labels, labels_capacity}, out_count);
    return copy_items(self->value.projectiles().label, labels, labels_capacity, out_count);
}

DEADEYE_API deadeye_status deadeye_world_handles(const deadeye_world* self, deadeye_projectile_handle* handles,
                                                 size_t handles_capacity, size_t* out_count) {
    DEADEYE_NEED(self, Array{handles, handles_capacity}, out_count);
    return copy_items(self->value.projectiles().handle, handles, handles_capacity, out_count);
}

DEADEYE_API deadeye_status deadeye_world_advance(deadeye_world* self, double end, deadeye_event* events,
                                                 size_t events_capacity, size_t* out_count) {
    DEADEYE_NEED(self, Array{events, events_capacity}, out_count);
    const InPlace<Event, deadeye_event> buffer(events, events_capacity);
    return buffer.finish(out_count, self->value.advance(end, buffer.span(), self->jobs));
}

DEADEYE_API deadeye_status deadeye_world_hitscan(const deadeye_world* self, const deadeye_projectile* shot,
                                                 double range, deadeye_event* events, size_t events_capacity,
                                                 size_t* out_count) {
    DEADEYE_NEED(self, shot, Array{events, events_capacity}, out_count);
    const InPlace<Event, deadeye_event> buffer(events, events_capacity);
    return buffer.finish(out_count, self->value.hitscan(in(shot), range, buffer.span()));
}

DEADEYE_API deadeye_status deadeye_world_preview(const deadeye_world* self, const deadeye_projectile* projectile,
                                                 double duration, deadeye_vec3* points, size_t points_length) {
    DEADEYE_NEED(self, projectile, Array{points, points_length});
    return code(self->value.preview(in(projectile), duration, same_layout<Vec3>(points, points_length)));
}

DEADEYE_API deadeye_status deadeye_world_preview_events(const deadeye_world* self, const deadeye_projectile* projectile,
                                                        double duration, deadeye_event* events, size_t events_capacity,
                                                        size_t* out_count) {
    DEADEYE_NEED(self, projectile, Array{events, events_capacity}, out_count);
    const InPlace<Event, deadeye_event> buffer(events, events_capacity);
    return buffer.finish(out_count, self->value.preview_events(in(projectile), duration, buffer.span()));
}

DEADEYE_API deadeye_status deadeye_world_neighbors(const deadeye_world* self, const deadeye_vec3* point, double radius,
                                                   uint32_t mask, deadeye_neighbor* found, size_t found_capacity,
                                                   size_t* out_count) {
    DEADEYE_NEED(self, point, Array{found, found_capacity}, out_count);
    const InPlace<Neighbor, deadeye_neighbor> buffer(found, found_capacity);
    return buffer.finish(out_count, self->value.neighbors(in(point), radius, buffer.span(), mask));
}

DEADEYE_API deadeye_status deadeye_world_copy_from(deadeye_world* self, const deadeye_world* other) {
    DEADEYE_NEED(self, other);
    return code(self->value.copy_from(other->value));
}

DEADEYE_API deadeye_status deadeye_world_hash(const deadeye_world* self, uint64_t* out_hash) {
    DEADEYE_NEED(self, out_hash);
    *out_hash = self->value.hash();
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_world_time(const deadeye_world* self, double* out_time) {
    DEADEYE_NEED(self, out_time);
    *out_time = self->value.time();
    return DEADEYE_STATUS_OK;
}

}  // extern "C"
}  // namespace deadeye::c
