#include "c_api/worlds.hpp"

#include <memory>

#include "weapon/rules.hpp"

namespace deadeye::c {

using detail::require;

namespace {

Level level_by(const deadeye_world* self, deadeye_level_fn level, void* user) {
    if (!level) return {};
    return [self, level, user](std::span<LevelRay> rays) {
        const Asking asking(*self);
        level(same_layout<deadeye_level_ray>(rays.data(), rays.size()).data(), rays.size(), user);
        if (!self->is_flat) return;
        for (LevelRay& ray : rays) flatten(ray.normal);
    };
}

ContactRule rule_by(const deadeye_world* self, deadeye_contact_rule_fn rule, void* user) {
    if (!rule) return {};
    return [self, rule, user](const Event& contact, const Reaction& usual) {
        const Asking asking(*self);
        deadeye_event c_contact;
        deadeye_reaction c_usual;
        put(&c_contact, contact);
        put(&c_usual, usual);
        deadeye_reaction chosen = c_usual;
        rule(&c_contact, &c_usual, &chosen, user);
        return in(&chosen);
    };
}

ParallelFor jobs_by(deadeye_parallel_for_fn run, void* user) {
    if (!run) return {};
    return [run, user](std::size_t count, const Callback<void(std::size_t)>& job) { run(count, &job, user); };
}

}  // namespace

template <class Options, class Type>
deadeye_status create_world(const Options* options, std::span<const Type> types,
                            std::span<const deadeye_material> materials, deadeye_world** out) {
    *out = nullptr;
    // A label names its type in 16 bits.
    if (types.size() > std::numeric_limits<std::uint16_t>::max()) return DEADEYE_STATUS_BAD_LENGTH;
    WorldOptions twin = in(options);
    Scratch type_room(twin.allocator), material_room(twin.allocator);
    const auto type_twins = type_room.twins_of(types, is_flat(options));
    const auto material_twins = material_room.twins_of(materials, false);
    if (!type_twins || !material_twins) return DEADEYE_STATUS_OUT_OF_MEMORY;
    twin.types = *type_twins;
    twin.materials = *material_twins;

    auto* const self = make<deadeye_world>(twin.allocator);
    if (!self) return DEADEYE_STATUS_OUT_OF_MEMORY;
    set_up(*self, is_flat(options), twin.allocator);
    self->is_world = true;
    self->jobs = jobs_by(options->parallel_for, options->user);
    twin.level = level_by(self, options->level, options->user);
    if constexpr (requires { options->contact_rule; })
        twin.contact_rule = rule_by(self, options->contact_rule, options->user);
    return finish(self, detail::ForBindings::create<World>(self->is_flat, twin), out);
}

template deadeye_status create_world(const deadeye_world_options*, std::span<const deadeye_projectile_type>,
                                     std::span<const deadeye_material>, deadeye_world**);
template deadeye_status create_world(const deadeye_world_options_ex*, std::span<const deadeye_projectile_type_ex>,
                                     std::span<const deadeye_material>, deadeye_world**);

Status spawn_all(deadeye_world& self, std::span<const deadeye_projectile_ex> projectiles) {
    const auto count = static_cast<std::uint32_t>(projectiles.size());
    DEADEYE_TRY(require(count == projectiles.size(), Status::too_many_projectiles));
    return self.world.spawn_all(
        count, [&](std::uint32_t i) { return Result<Projectile>{Status::ok, in(&projectiles[i], self.is_flat)}; });
}

Status fire_shot(deadeye_world& self, const Weapon& weapon, const deadeye_weapon_event* shot) {
    DEADEYE_MASK_TRAPS(fire_shot(self, weapon, shot));
    DEADEYE_TRY(require(weapon.speed != instant, Status::bad_speed));
    DEADEYE_TRY(require(weapon.pellets > 0, Status::no_pellets));
    const WeaponEvent twin = in(shot);
    const bool is_2d = self.is_flat || is_flat(shot);
    return self.world.spawn_all(weapon.pellets,
                                [&](std::uint32_t i) { return detail::pellet_in(is_2d, weapon, twin, i); });
}

Written<ProjectileHandle> fire_shot(deadeye_world& self, const Weapon& weapon, const deadeye_weapon_event* shot,
                                    std::span<ProjectileHandle> handles) {
    if (weapon.pellets <= handles.size()) {
        DEADEYE_TRY(fire_shot(self, weapon, shot));
        const std::span<const ProjectileHandle> newest = self.world.projectiles().handle.last(weapon.pellets);
        detail::copy_to(newest, handles.begin());
    }
    return detail::written(handles, weapon.pellets);
}

Written<Event> advance_world(deadeye_world& self, double end, std::span<Event> events) {
    self.is_cancelled = false;
    const auto is_cancelled = [&self] { return self.is_cancelled.load(); };
    return detail::ForBindings::advance_unless(is_cancelled, self.world, end, events, self.jobs);
}

Status cancel_tick(const deadeye_world& self) {
    self.is_cancelled = true;
    return Status::ok;
}

Status load_world(deadeye_world& self, std::span<const std::uint8_t> bytes,
                  std::span<const deadeye_mesh* const> meshes) {
    for (const deadeye_mesh* const mesh : meshes) {
        DEADEYE_TRY(require(mesh != nullptr, Status::null_pointer));
        DEADEYE_TRY(require(mesh->is_flat == self.is_flat, Status::wrong_dimensions));
    }
    const Result<std::span<Mesh>> copies = self.parts.take<Mesh>(meshes.size());
    DEADEYE_TRY(copies.status);
    for (std::size_t i = 0; i < meshes.size(); ++i) ::new (copies->data() + i) Mesh(meshes[i]->value);
    const Status status = self.world.load(bytes, *copies);
    std::destroy(copies->begin(), copies->end());
    return status;
}

Written<float> copy_vectors(const Columns<const double>& from, std::span<float> to) {
    DEADEYE_MASK_TRAPS(copy_vectors(from, to));
    const Written<float> room = detail::written(to, 3 * from.x.size());
    for (std::size_t i = 0; i < room.size() / 3; ++i) {
        to[3 * i] = static_cast<float>(from.x[i]);
        to[3 * i + 1] = static_cast<float>(from.y[i]);
        to[3 * i + 2] = static_cast<float>(from.z[i]);
    }
    return room;
}

}  // namespace deadeye::c
