#include "deadeye/world.hpp"

#include <atomic>
#include <tuple>

#include "scene/limits.hpp"
#include "scene/splash.hpp"
#include "world/hitscan.hpp"

namespace deadeye {

using namespace detail;

namespace {

const Projectile& lift_projectile(const Projectile& p) { return p; }
Projectile lift_projectile(const Projectile2& p) {
    return {lift(p.position), lift(p.velocity), p.time, p.label, p.eye ? std::optional(lift(*p.eye)) : std::nullopt,
            p.homing_target};
}

template <class V>
ProjectileType lift_type(const BasicProjectileType<V>& t) {
    return {lift(t.flight), t.radius,           t.lifetime,    t.arming_delay, t.mask,
            t.pierce,       t.bounces,          t.restitution, t.friction,     t.turn_rate,
            t.hits_owner,   t.hits_from_inside, t.tolerance};
}

/// Takes events, and counts those that do not fit. With an atomic count, it takes them from any thread.
template <Vector V, class Count = std::size_t>
class EventBuffer {
public:
    explicit EventBuffer(std::span<BasicEvent<V>> events) : events_(events) {}

    DEADEYE_INLINE void operator()(const Event& e) const {
        const std::size_t i = count_++;
        if (i >= events_.size()) return;
        events_[i] = {e.kind,
                      e.is_final,
                      e.time,
                      vec_cast<V>(e.point),
                      vec_cast<V>(e.normal),
                      vec_cast<V>(e.velocity),
                      e.projectile,
                      e.label,
                      e.collider,
                      e.id,
                      e.sequence,
                      e.part,
                      e.material};
    }

    [[nodiscard]] Written<BasicEvent<V>> sorted() const {
        const Written<BasicEvent<V>> events = written(events_, count_);
        if (events.size() < 2) return events;
        std::ranges::sort(events.items, {},
                          [](const BasicEvent<V>& e) { return std::tuple(e.time, e.projectile.index, e.sequence); });
        return events;
    }

private:
    std::span<BasicEvent<V>> events_;
    mutable Count count_ = 0;
};

}  // namespace

#define DEADEYE_CORE                                 \
    auto* core = core_of<WorldCore>(scene_.memory_); \
    DEADEYE_TRY(require(core != nullptr, Status::not_created))

const char* to_string(EventKind kind) {
    constexpr std::array names{"hit", "wall", "bounce", "rest", "expire"};
    return is_up_to(kind, EventKind::expire) ? names[static_cast<std::size_t>(kind)] : "unknown";
}

template <Vector V>
Result<BasicWorld<V>> BasicWorld<V>::create(const BasicWorldOptions<V>& options) {
    constexpr std::uint32_t most_projectiles = 1U << 28U;
    constexpr std::size_t most_types = 1U << 16U;
    DEADEYE_TRY(require(options.max_projectiles <= most_projectiles && options.types.size() <= most_types,
                        Status::bad_capacity));
    const SceneOptions scene{.max_colliders = options.max_colliders,
                             .max_parts = options.max_parts,
                             .history = options.history,
                             .max_rewind = options.max_rewind,
                             .start_time = options.start_time,
                             .rewinds_across_teleports = options.rewinds_across_teleports};
    DEADEYE_TRY(SceneCore::validate(scene));
    const auto type_count = static_cast<std::uint32_t>(std::max<std::size_t>(options.types.size(), 1));
    BasicWorld world;
    DEADEYE_TRY(create_in_block(world.scene_.memory_, options.allocator,
                                WorldCore{.scene = SceneCore(scene, V::dimensions == 2),
                                          .type_count = type_count,
                                          .projectiles = {options.max_projectiles},
                                          .grid = Grid(options.max_colliders),
                                          .level = options.level}));
    for (std::uint32_t i = 0; i < type_count; ++i) {
        const Result<PreparedType> type =
            PreparedType::of(options.types.empty() ? ProjectileType{} : lift_type(options.types[i]));
        DEADEYE_TRY(type.status);
        core_of<WorldCore>(world.scene_.memory_)->types[i] = *type;
    }
    return {Status::ok, std::move(world)};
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
    DEADEYE_CORE;
    const Projectile& lifted = lift_projectile(projectile);
    DEADEYE_TRY(core->validate(lifted));
    Projectiles& all = core->projectiles;
    DEADEYE_TRY(require(all.count < all.capacity, Status::too_many_projectiles));
    ProjectileState state = core->launch(lifted);
    state.handle = all.handles.open(all.count);
    all.set(all.count++, state);
    return {Status::ok, state.handle};
}

template <Vector V>
Status BasicWorld<V>::spawn_all(std::uint32_t count,
                                const Callback<Result<BasicProjectile<V>>(std::uint32_t)>& projectile) {
    DEADEYE_CORE;
    DEADEYE_TRY(require(static_cast<bool>(projectile), Status::null_pointer));
    DEADEYE_TRY(require(count <= core->projectiles.capacity - core->projectiles.count, Status::too_many_projectiles));
    for (std::uint32_t i = 0; i < count; ++i) {
        const Result<BasicProjectile<V>> one = projectile(i);
        DEADEYE_TRY(one ? core->validate(lift_projectile(*one)) : one.status);
    }
    for (std::uint32_t i = 0; i < count; ++i) DEADEYE_TRY(spawn(*projectile(i)).status);
    return Status::ok;
}

template <Vector V>
Status BasicWorld<V>::fire(const Weapon& weapon, const BasicWeaponEvent<V>& shot) {
    DEADEYE_TRY(require(weapon.speed != instant, Status::bad_speed));
    DEADEYE_TRY(require(weapon.pellets > 0, Status::no_pellets));
    return spawn_all(weapon.pellets, [&](std::uint32_t i) { return pellet_of(weapon, shot, i); });
}

template <Vector V>
Status BasicWorld<V>::update(ProjectileHandle handle, const BasicBody<V>& body) {
    DEADEYE_CORE;
    const std::uint32_t place = core->projectiles.handles.find(handle);
    DEADEYE_TRY(require(place < core->projectiles.count, Status::stale_handle));
    ProjectileState state = core->projectiles.get(place);
    state.body = lift(body);
    DEADEYE_TRY(check_in_range(state.body));
    state.progress.pending = {};
    if (state.stage.value == Stage::resting) state.stage.value = Stage::flying;
    core->projectiles.set(place, state);
    return Status::ok;
}

template <Vector V>
Status BasicWorld<V>::remove(ProjectileHandle handle) {
    DEADEYE_CORE;
    const std::uint32_t place = core->projectiles.handles.find(handle);
    DEADEYE_TRY(require(place < core->projectiles.count, Status::stale_handle));
    core->projectiles.remove(place);
    return Status::ok;
}

template <Vector V>
Status BasicWorld<V>::home_on(ProjectileHandle handle, ColliderHandle target) {
    DEADEYE_CORE;
    const std::uint32_t place = core->projectiles.handles.find(handle);
    DEADEYE_TRY(
        require(place < core->projectiles.count && (!target || core->scene.find(target)), Status::stale_handle));
    core->projectiles.progress[place].homing_target = target;
    return Status::ok;
}

template <Vector V>
Result<BasicBody<V>> BasicWorld<V>::body(ProjectileHandle handle) const {
    DEADEYE_CORE;
    const std::uint32_t place = core->projectiles.handles.find(handle);
    DEADEYE_TRY(require(place < core->projectiles.count, Status::stale_handle));
    return {Status::ok, lower<V>(core->projectiles.body(place))};
}

template <Vector V>
ProjectileArrays BasicWorld<V>::projectiles() const {
    const auto* core = core_of<WorldCore>(scene_.memory_);
    if (!core) return {};
    const Projectiles& all = core->projectiles;
    const std::size_t count = all.count, depth = V::dimensions == 3 ? count : 0;
    return {{{all.x, count}, {all.y, count}, {all.z, depth}},
            {{all.vx, count}, {all.vy, count}, {all.vz, depth}},
            {all.label, count},
            {all.handle, count}};
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::advance(double end, std::span<BasicEvent<V>> events, const ParallelFor& jobs) {
    DEADEYE_CORE;
    DEADEYE_TRY(core->scene.validate_advance(end));
    const EventBuffer<V, std::atomic<std::size_t>> buffer(events);
    core->plan(end, jobs, buffer);
    const Written<BasicEvent<V>> happened = buffer.sorted();
    if (happened) core->commit(end, jobs);
    return happened;
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::hitscan(const BasicProjectile<V>& shot, double range,
                                              std::span<BasicEvent<V>> events) const {
    DEADEYE_CORE;
    const EventBuffer<V> buffer(events);
    DEADEYE_TRY(judge_hitscan(*core, lift_projectile(shot), range, buffer));
    return buffer.sorted();
}

template <Vector V>
Status BasicWorld<V>::preview(const BasicProjectile<V>& projectile, double duration, std::span<V> points) const {
    DEADEYE_CORE;
    return core->preview(
        lift_projectile(projectile), duration, points.size(),
        [&](std::size_t i, const Vec3& point) { points[i] = vec_cast<V>(point); }, [](const Event&) {});
}

template <Vector V>
Written<BasicEvent<V>> BasicWorld<V>::preview_events(const BasicProjectile<V>& projectile, double duration,
                                                     std::span<BasicEvent<V>> events) const {
    DEADEYE_CORE;
    const EventBuffer<V> buffer(events);
    DEADEYE_TRY(core->preview(lift_projectile(projectile), duration, 2, [](std::size_t, const Vec3&) {}, buffer));
    return buffer.sorted();
}

template <Vector V>
Written<BasicNeighbor<V>> BasicWorld<V>::neighbors(const V& point, double radius, std::span<BasicNeighbor<V>> found,
                                                   std::uint32_t mask) const {
    DEADEYE_CORE;
    std::size_t count = 0;
    const auto take = [&](const Victim& victim) {
        if (count < found.size())
            found[count] = {victim.collider, victim.id, victim.distance, vec_cast<V>(victim.point), victim.part};
        ++count;
    };
    DEADEYE_TRY(
        find_victims(core->scene, {.centre = lift(point), .radius = radius, .mask = mask, .cover_mask = 0}, take));
    const Written<BasicNeighbor<V>> nearby = written(found, count);
    std::ranges::sort(nearby.items, {},
                      [](const BasicNeighbor<V>& n) { return std::pair(n.distance, n.collider.index); });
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
    const auto* core = core_of<WorldCore>(scene_.memory_);
    return core ? core->hash() : 0;
}

template <Vector V>
double BasicWorld<V>::time() const {
    return scene_.time();
}

#undef DEADEYE_CORE

template class BasicWorld<Vec2>;
template class BasicWorld<Vec3>;

}  // namespace deadeye
