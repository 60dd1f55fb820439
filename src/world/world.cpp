// The public world. 2D runs on the 3D core with z = 0, so most of what happens here is conversion.

#include "deadeye/world.hpp"

#include <atomic>

#include "math/sort.hpp"
#include "math/traps.hpp"
#include "scene/limits.hpp"
#include "scene/splash.hpp"
#include "world/event_buffer.hpp"
#include "world/hitscan.hpp"
#include "world/widen_type.hpp"

namespace deadeye {

using namespace detail;

namespace {

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is never given a temporary, and a copy is slow.
const Projectile& widen_projectile(const Projectile& p) { return p; }
Projectile widen_projectile(const Projectile2& p) {
    return {.position = widen(p.position),
            .velocity = widen(p.velocity),
            .time = p.time,
            .label = p.label,
            .eye = p.eye ? std::optional(widen(*p.eye)) : std::nullopt,
            .homing_target = p.homing_target,
            .lifetime = p.lifetime,
            .mask = p.mask};
}

template <Vector V>
Result<WorldSettings> settings_of(const BasicWorldOptions<V>& options, bool is_flat) {
    constexpr std::uint32_t most_projectiles = 1U << 28U;  // Arithmetic on indexes then cannot overflow 32 bits.
    constexpr std::size_t most_kinds = 1U << 16U;          // A type or a material is named by 16 bits.
    DEADEYE_TRY(require(options.max_projectiles <= most_projectiles && options.types.size() <= most_kinds &&
                            options.materials.size() <= most_kinds,
                        Status::bad_capacity));
    DEADEYE_TRY(require(is_supported(options.simd), Status::unsupported_simd));
    WorldSettings settings{.scene = {.max_colliders = options.max_colliders,
                                     .max_parts = options.max_parts,
                                     .history = options.history,
                                     .max_rewind = options.max_rewind,
                                     .start_time = options.start_time,
                                     .rewinds_across_teleports = options.rewinds_across_teleports,
                                     .allocator = options.allocator},
                           .is_flat = is_flat,
                           .max_projectiles = options.max_projectiles,
                           .type_count = static_cast<std::uint32_t>(std::max<std::size_t>(options.types.size(), 1)),
                           .material_count = static_cast<std::uint32_t>(options.materials.size()),
                           .simd = options.simd,
                           .level = options.level};
    if constexpr (V::dimensions == 2)
        settings.flat_rule = options.contact_rule;
    else
        settings.rule = options.contact_rule;
    return {SceneCore::validate(settings.scene), settings};
}

}  // namespace

// Declares `core`, or returns `not_created` for a world that has none.
#define DEADEYE_CORE                                 \
    auto* core = core_of<WorldCore>(scene_.memory_); \
    DEADEYE_TRY(require(core != nullptr, Status::not_created))

const char* to_string(EventKind kind) {
    constexpr std::array names{"hit", "wall", "bounce", "rest", "expire", "enter", "exit", "stick", "proximity"};
    return is_up_to(kind, EventKind::proximity) ? names[static_cast<std::size_t>(kind)] : "unknown";
}

template <Vector V>
Result<BasicWorld<V>> BasicWorld<V>::create(const BasicWorldOptions<V>& options) {
    return create_as(V::dimensions == 2, options);
}

template <Vector V>
Result<BasicWorld<V>> BasicWorld<V>::create_as(bool is_flat, const BasicWorldOptions<V>& options) {
    DEADEYE_MASK_TRAPS(create_as(is_flat, options));
    const Result<WorldSettings> settings = settings_of(options, is_flat);
    DEADEYE_TRY(settings.status);
    BasicWorld world;
    DEADEYE_TRY(create_in_block(world.scene_.memory_, options.allocator, WorldCore(*settings)));
    auto* const core = core_of<WorldCore>(world.scene_.memory_);
    for (std::uint32_t i = 0; i < settings->type_count; ++i)
        DEADEYE_TRY(core->set_type(i, options.types.empty() ? ProjectileType{} : widen_type(options.types[i])));
    for (std::uint32_t i = 0; i < settings->material_count; ++i)
        DEADEYE_TRY(core->set_material(i, options.materials[i]));
    return {Status::ok, std::move(world)};
}

template <Vector V>
Status BasicWorld<V>::set_type(std::uint16_t index, const BasicProjectileType<V>& type) {
    DEADEYE_MASK_TRAPS(set_type(index, type));
    DEADEYE_CORE;
    return core->set_type(index, widen_type(type));
}

template <Vector V>
Status BasicWorld<V>::set_material(MaterialId index, const Material& material) {
    DEADEYE_MASK_TRAPS(set_material(index, material));
    DEADEYE_CORE;
    return core->set_material(index, material);
}

template <Vector V>
Result<ColliderHandle> BasicWorld<V>::add(const BasicCollider<V>& collider) {
    return scene_.add(collider);
}

template <Vector V>
Status BasicWorld<V>::update(ColliderHandle handle, const BasicCollider<V>& collider, bool teleport) {
    return scene_.update(handle, collider, teleport);
}

template <Vector V>
Result<BasicCollider<V>> BasicWorld<V>::collider(ColliderHandle handle) const {
    return scene_.collider(handle);
}

template <Vector V>
Result<ColliderHandle> BasicWorld<V>::add_rig(const BasicRig<V>& rig, const BasicPose<V>& pose) {
    return scene_.add_rig(rig, pose);
}

template <Vector V>
Status BasicWorld<V>::pose(ColliderHandle handle, const BasicPose<V>& pose, bool teleport) {
    return scene_.pose(handle, pose, teleport);
}

template <Vector V>
Status BasicWorld<V>::reshape(ColliderHandle handle, std::span<const BasicPart<V>> parts) {
    return scene_.reshape(handle, parts);
}

template <Vector V>
Result<ColliderHandle> BasicWorld<V>::add_mesh(const BasicMesh<V>& mesh, const BasicPlacement<V>& placement) {
    return scene_.add_mesh(mesh, placement);
}

template <Vector V>
Status BasicWorld<V>::place(ColliderHandle handle, const BasicPlacement<V>& placement, bool teleport) {
    return scene_.place(handle, placement, teleport);
}

template <Vector V>
Status BasicWorld<V>::remove(ColliderHandle handle) {
    return scene_.remove(handle);
}

template <Vector V>
Result<ProjectileHandle> BasicWorld<V>::spawn(const BasicProjectile<V>& projectile) {
    DEADEYE_MASK_TRAPS(spawn(projectile));
    DEADEYE_CORE;
    return core->spawn(widen_projectile(projectile));
}

template <Vector V>
Status BasicWorld<V>::spawn_all(std::uint32_t count,
                                const Callback<Result<BasicProjectile<V>>(std::uint32_t)>& projectile) {
    DEADEYE_MASK_TRAPS(spawn_all(count, projectile));
    DEADEYE_CORE;
    DEADEYE_TRY(require(static_cast<bool>(projectile), Status::null_pointer));
    DEADEYE_TRY(require(count <= core->projectiles.capacity - core->projectiles.count, Status::too_many_projectiles));
    // All are checked before any is spawned, so that a refusal changes nothing.
    for (std::uint32_t i = 0; i < count; ++i) {
        const Result<BasicProjectile<V>> one = projectile(i);
        DEADEYE_TRY(one ? core->validate(widen_projectile(*one)) : one.status);
    }
    for (std::uint32_t i = 0; i < count; ++i) DEADEYE_TRY(spawn(*projectile(i)).status);
    return Status::ok;
}

template <Vector V>
Status BasicWorld<V>::fire(const Weapon& weapon, const BasicWeaponEvent<V>& shot) {
    DEADEYE_MASK_TRAPS(fire(weapon, shot));
    DEADEYE_TRY(require(weapon.speed != instant, Status::bad_speed));
    DEADEYE_TRY(require(weapon.pellets > 0, Status::no_pellets));
    return spawn_all(weapon.pellets, [&](std::uint32_t i) { return pellet_of(weapon, shot, i); });
}

template <Vector V>
Written<ProjectileHandle> BasicWorld<V>::fire(const Weapon& weapon, const BasicWeaponEvent<V>& shot,
                                              std::span<ProjectileHandle> handles) {
    if (weapon.pellets > handles.size()) return written(handles, weapon.pellets);
    DEADEYE_TRY(fire(weapon, shot));
    copy_to(projectiles().handle.last(weapon.pellets), handles.begin());
    return written(handles, weapon.pellets);
}

template <Vector V>
Status BasicWorld<V>::update(ProjectileHandle handle, const BasicBody<V>& body) {
    DEADEYE_MASK_TRAPS(update(handle, body));
    DEADEYE_CORE;
    return core->redirect(handle, widen(body), {});
}

template <Vector V>
Status BasicWorld<V>::update_as_of(ProjectileHandle handle, const BasicBody<V>& body, double time) {
    DEADEYE_MASK_TRAPS(update_as_of(handle, body, time));
    DEADEYE_CORE;
    return core->redirect(handle, widen(body), time);
}

template <Vector V>
Status BasicWorld<V>::change(ProjectileHandle handle, const ProjectileChange& change) {
    DEADEYE_MASK_TRAPS(this->change(handle, change));
    DEADEYE_CORE;
    return core->change(handle, change);
}

template <Vector V>
Status BasicWorld<V>::remove(ProjectileHandle handle) {
    DEADEYE_CORE;
    const Result<std::uint32_t> index = core->index_of(handle);
    if (index) core->projectiles.remove(*index);
    return index.status;
}

template <Vector V>
Status BasicWorld<V>::home_on(ProjectileHandle handle, ColliderHandle target) {
    DEADEYE_MASK_TRAPS(home_on(handle, target));
    DEADEYE_CORE;
    return core->home_on(handle, target);
}

template <Vector V>
Result<BasicBody<V>> BasicWorld<V>::body(ProjectileHandle handle) const {
    DEADEYE_CORE;
    const Result<std::uint32_t> index = core->index_of(handle);
    DEADEYE_TRY(index.status);
    return {Status::ok, narrow<V>(core->projectiles.body(*index))};
}

template <Vector V>
Result<ProjectileInfo> BasicWorld<V>::info(ProjectileHandle handle) const {
    DEADEYE_CORE;
    return core->info(handle);
}

template <Vector V>
Result<ProjectileHandle> BasicWorld<V>::find(const Label& label) const {
    DEADEYE_CORE;
    const Projectiles& all = core->projectiles;
    for (std::uint32_t i = 0; i < all.count; ++i) {
        if (is_same_pellet(all.label[i], label)) return {Status::ok, all.handle[i]};
    }
    return {Status::unknown_id};
}

template <Vector V>
ProjectileArrays BasicWorld<V>::projectiles() const {
    const auto* core = core_of<WorldCore>(scene_.memory_);
    if (!core) return {};
    const Projectiles& all = core->projectiles;
    const std::size_t count = all.count;
    const std::size_t depth = V::dimensions == 3 ? count : 0;
    return {{{all.x, count}, {all.y, count}, {all.z, depth}},
            {{all.vx, count}, {all.vy, count}, {all.vz, depth}},
            {all.label, count},
            {all.handle, count}};
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::advance(double end, std::span<BasicEvent<V>> events, const ParallelFor& jobs) {
    return advance_unless({}, end, events, jobs);
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::advance_unless(const Callback<bool()>& is_cancelled, double end,
                                                     std::span<BasicEvent<V>> events, const ParallelFor& jobs) {
    DEADEYE_MASK_TRAPS(advance_unless(is_cancelled, end, events, jobs));
    DEADEYE_CORE;
    DEADEYE_TRY(core->scene.validate_advance(end));
    const EventBuffer<V, std::atomic<std::size_t>> buffer(events);
    core->plan(end, jobs, buffer);
    const Written<BasicEvent<V>> happened =
        is_cancelled && is_cancelled() ? Written<BasicEvent<V>>{Status::cancelled} : buffer.sorted();
    if (happened)
        core->commit(end, jobs);
    else
        core->abandon();
    return happened;
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::hitscan(const BasicProjectile<V>& shot, double range,
                                              std::span<BasicEvent<V>> events) const {
    return hitscan_as_seen(shot, range, {}, events);
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::hitscan_as_seen(const BasicProjectile<V>& shot, double range,
                                                      std::span<const LayerTime> layer_times,
                                                      std::span<BasicEvent<V>> events) const {
    DEADEYE_MASK_TRAPS(hitscan_as_seen(shot, range, layer_times, events));
    DEADEYE_CORE;
    const EventBuffer<V> buffer(events);
    DEADEYE_TRY(run_hitscan(*core, widen_projectile(shot), range, layer_times, buffer));
    return buffer.sorted();
}

template <Vector V>
Status BasicWorld<V>::preview(const BasicProjectile<V>& projectile, double duration, std::span<V> points) const {
    DEADEYE_MASK_TRAPS(preview(projectile, duration, points));
    DEADEYE_CORE;
    return core->preview(
        widen_projectile(projectile), duration, points.size(),
        [&](std::size_t i, const Vec3& point) { points[i] = vec_cast<V>(point); }, [](const Event&) {});
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::preview_events(const BasicProjectile<V>& projectile, double duration,
                                                     std::span<BasicEvent<V>> events) const {
    DEADEYE_MASK_TRAPS(preview_events(projectile, duration, events));
    DEADEYE_CORE;
    const EventBuffer<V> buffer(events);
    constexpr std::size_t start_and_end = 2;
    DEADEYE_TRY(
        core->preview(widen_projectile(projectile), duration, start_and_end, [](std::size_t, const Vec3&) {}, buffer));
    return buffer.sorted();
}

template <Vector V>
Written<BasicNeighbor<V>> BasicWorld<V>::neighbors(const V& point, double radius, std::span<BasicNeighbor<V>> found,
                                                   std::uint32_t mask) const {
    DEADEYE_MASK_TRAPS(neighbors(point, radius, found, mask));
    DEADEYE_CORE;
    std::size_t count = 0;
    const auto take = [&](const Victim& victim) {
        if (count < found.size())
            found[count] = {victim.collider, victim.id, victim.distance, vec_cast<V>(victim.point), victim.part};
        ++count;
    };
    DEADEYE_TRY(
        find_victims(core->scene, {.centre = widen(point), .radius = radius, .mask = mask, .cover_mask = 0}, take));
    const Written<BasicNeighbor<V>> nearby = written(found, count);
    sort_by(nearby.items, [](const BasicNeighbor<V>& n) { return std::pair(n.distance, n.collider.index); });
    return nearby;
}

template <Vector V>
Status BasicWorld<V>::copy_from(const BasicWorld& other) {
    DEADEYE_CORE;
    const auto* source = core_of<WorldCore>(other.scene_.memory_);
    return source ? core->copy_from(*source) : Status::not_created;
}

template <Vector V>
std::uint64_t BasicWorld<V>::hash() const {
    DEADEYE_MASK_TRAPS(hash());
    auto* const core = core_of<WorldCore>(scene_.memory_);
    return core ? Archive::hash([&](Archive& archive) { core->transfer(archive, &no_mesh); }) : 0;
}

template <Vector V>
Written<std::uint8_t> BasicWorld<V>::save(std::span<std::uint8_t> bytes) const {
    DEADEYE_MASK_TRAPS(save(bytes));
    DEADEYE_CORE;
    return Archive::save(saved_world, bytes, [&](Archive& archive) { core->transfer(archive, &no_mesh); });
}

template <Vector V>
Written<std::uint8_t> BasicWorld<V>::save_present(std::span<std::uint8_t> bytes) const {
    DEADEYE_MASK_TRAPS(save_present(bytes));
    DEADEYE_CORE;
    return Archive::save(saved_world, bytes,
                         [&](Archive& archive) { core->transfer(archive, &no_mesh, Past::left_out); });
}

template <Vector V>
Status BasicWorld<V>::load(std::span<const std::uint8_t> bytes, std::span<const BasicMesh<V>> meshes) {
    DEADEYE_MASK_TRAPS(load(bytes, meshes));
    DEADEYE_CORE;
    const Result<std::span<const std::uint8_t>> payload = Archive::open(saved_world, bytes);
    DEADEYE_TRY(payload.status);
    const auto find_mesh = [&](std::uint64_t hash) {
        const auto* const given = first_where(meshes, [&](const BasicMesh<V>& m) { return m && m.hash() == hash; });
        return given ? given->core() : core->scene.find_mesh_by_hash(hash);
    };
    // The bytes go into a new world, so that a failed load leaves this one as it was.
    BasicWorld loaded;
    DEADEYE_TRY(create_in_block(loaded.scene_.memory_, core->settings.scene.allocator, WorldCore(core->settings)));
    DEADEYE_TRY(Archive::load(
        *payload, [&](Archive& archive) { core_of<WorldCore>(loaded.scene_.memory_)->transfer(archive, find_mesh); }));
    *this = std::move(loaded);
    return Status::ok;
}

template <Vector V>
double BasicWorld<V>::time() const {
    return scene_.time();
}

#undef DEADEYE_CORE

template class BasicWorld<Vec2>;
template class BasicWorld<Vec3>;

}  // namespace deadeye
