#include "deadeye/world.hpp"

#include <atomic>
#include <tuple>

#include "world/limits.hpp"
#include "world/world_core.hpp"

namespace deadeye {

using namespace detail;

namespace {

Collider lift_collider(const Collider& collider) { return collider; }

// A rectangle becomes a box so deep that its nearest face is always a side.
Collider lift_collider(const Collider2& c) {
    const double depth = c.shape == Shape::box ? abs(c.extent.x) + abs(c.extent.y) : 0;
    return {c.shape,
            lift(c.position),
            lift(c.velocity),
            c.radius,
            {c.extent.x, c.extent.y, depth},
            rotation_by({0, 0, c.rotation}),
            c.id,
            c.layers,
            c.wall};
}

template <class V>
Projectile lift_projectile(const BasicProjectile<V>& p) {
    return {lift(p.position), lift(p.velocity), p.time, p.label, p.eye ? std::optional(lift(*p.eye)) : std::nullopt,
            p.homing_target};
}

template <class V>
ProjectileType lift_type(const BasicProjectileType<V>& t) {
    return {lift(t.flight), t.radius,           t.lifetime,    t.arming_delay, t.mask,
            t.pierce,       t.bounces,          t.restitution, t.friction,     t.turn_rate,
            t.hits_owner,   t.hits_from_inside, t.tolerance};
}

/// Takes events from any thread, and counts those that do not fit.
template <Vector V>
class EventBuffer {
public:
    explicit EventBuffer(std::span<BasicEvent<V>> events) : events_(events) {}

    void operator()(const Event& e) const {
        const std::size_t i = count_.fetch_add(1, std::memory_order_relaxed);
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
                      e.sequence};
    }

    [[nodiscard]] Written<BasicEvent<V>> sorted() const {
        const Written<BasicEvent<V>> events = written(events_, count_);
        std::ranges::sort(events.items, {},
                          [](const BasicEvent<V>& e) { return std::tuple(e.time, e.projectile.index, e.sequence); });
        return events;
    }

private:
    std::span<BasicEvent<V>> events_;
    mutable std::atomic<std::size_t> count_ = 0;
};

}  // namespace

#define DEADEYE_CORE                          \
    auto* core = core_of<WorldCore>(memory_); \
    DEADEYE_TRY(require(core != nullptr, Status::not_created))

const char* to_string(EventKind kind) {
    constexpr std::array names{"hit", "wall", "bounce", "rest", "expire"};
    return is_up_to(kind, EventKind::expire) ? names[static_cast<std::size_t>(kind)] : "unknown";
}

template <class V>
BasicCollider<V> box_wall(const V& min, const V& max) {
    return {.shape = Shape::box, .position = (min + max) / 2, .extent = (max - min) / 2, .id = no_entity, .wall = true};
}

template <class V>
BasicCollider<V> plane_wall(const V& point, const V& normal) {
    return {.shape = Shape::plane, .position = point, .extent = normal, .id = no_entity, .wall = true};
}

template <Vector V>
Result<BasicWorld<V>> BasicWorld<V>::create(const BasicWorldOptions<V>& options) {
    const bool fits =
        options.max_projectiles <= 1U << 28U && options.max_colliders <= 1U << 22U && options.types.size() <= 1U << 16U;
    DEADEYE_TRY(
        require(fits && (options.history == 0 || Timelines::is_valid_length(options.history)), Status::bad_capacity));
    DEADEYE_TRY(require(abs(options.start_time) < 1e11 && options.max_rewind >= 0, Status::bad_time));
    const auto type_count = static_cast<std::uint32_t>(std::max<std::size_t>(options.types.size(), 1));
    BasicWorld world;
    DEADEYE_TRY(create_in_block(world.memory_, options.allocator,
                                WorldCore{type_count,
                                          {options.max_projectiles},
                                          {options.max_colliders, options.history},
                                          Grid(options.max_colliders),
                                          options.start_time,
                                          options.max_rewind,
                                          options.level}));
    for (std::uint32_t i = 0; i < type_count; ++i) {
        const Result<Breed> breed = Breed::of(options.types.empty() ? ProjectileType{} : lift_type(options.types[i]));
        DEADEYE_TRY(breed.status);
        core_of<WorldCore>(world.memory_)->breeds[i] = *breed;
    }
    return {Status::ok, std::move(world)};
}

template <Vector V>
Result<ColliderHandle> BasicWorld<V>::add(const BasicCollider<V>& collider) {
    DEADEYE_CORE;
    return core->colliders.add(lift_collider(collider));
}

template <Vector V>
Status BasicWorld<V>::update(ColliderHandle handle, const BasicCollider<V>& collider, bool teleport) {
    DEADEYE_CORE;
    return core->colliders.update(handle, lift_collider(collider), teleport);
}

template <Vector V>
Status BasicWorld<V>::remove(ColliderHandle handle) {
    DEADEYE_CORE;
    return core->colliders.remove(handle);
}

template <Vector V>
Result<BasicCollider<V>> BasicWorld<V>::collider(ColliderHandle handle) const {
    DEADEYE_CORE;
    const Placed* placed = core->colliders.find(handle);
    DEADEYE_TRY(require(placed != nullptr, Status::stale_handle));
    const Collider& c = placed->collider;
    if constexpr (V::dimensions == 3)
        return {Status::ok, c};
    else
        return {Status::ok,
                {c.shape, vec_cast<V>(c.position), vec_cast<V>(c.velocity), c.radius, vec_cast<V>(c.extent),
                 turn_of(c.rotation).z, c.id, c.layers, c.wall}};
}

template <Vector V>
Result<ProjectileHandle> BasicWorld<V>::spawn(const BasicProjectile<V>& projectile) {
    DEADEYE_CORE;
    Result<ProjectileState> state = core->prepare(lift_projectile(projectile));
    DEADEYE_TRY(state.status);
    Projectiles& all = core->projectiles;
    DEADEYE_TRY(require(all.count < all.capacity, Status::too_many_projectiles));
    state->handle = all.handles.open(all.count);
    all.set(all.count++, *state);
    return {Status::ok, state->handle};
}

template <Vector V>
Status BasicWorld<V>::spawn_all(std::uint32_t count,
                                const Callback<Result<BasicProjectile<V>>(std::uint32_t)>& projectile) {
    DEADEYE_CORE;
    DEADEYE_TRY(require(static_cast<bool>(projectile), Status::null_pointer));
    DEADEYE_TRY(require(count <= core->projectiles.capacity - core->projectiles.count, Status::too_many_projectiles));
    for (std::uint32_t i = 0; i < count; ++i) {
        const Result<BasicProjectile<V>> one = projectile(i);
        DEADEYE_TRY(one ? core->prepare(lift_projectile(*one)).status : one.status);
    }
    for (std::uint32_t i = 0; i < count; ++i) DEADEYE_TRY(spawn(*projectile(i)).status);
    return Status::ok;
}

template <Vector V>
Status BasicWorld<V>::fire(const Weapon& weapon, const BasicWeaponEvent<V>& shot) {
    DEADEYE_TRY(require(weapon.speed != instant, Status::bad_speed));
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
        require(place < core->projectiles.count && (!target || core->colliders.find(target)), Status::stale_handle));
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
    const auto* core = core_of<WorldCore>(memory_);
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
    DEADEYE_TRY(require(end - core->now <= longest_tick && abs(end) < 1e11, Status::bad_time));
    DEADEYE_TRY(require(end > core->now, Status::time_not_later));
    const EventBuffer<V> buffer(events);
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
    DEADEYE_TRY(core->hitscan(lift_projectile(shot), range, buffer));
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
    DEADEYE_TRY(require(is_in_range(lift(point)), Status::bad_position));
    DEADEYE_TRY(require(radius >= 0, Status::bad_radius));
    std::size_t count = 0;
    for (const Placed& placed : core->colliders.all()) {
        const Collider& collider = placed.collider;
        if (collider.wall || (collider.layers & mask) == 0) continue;
        const auto [distance, normal] = placed.solid.nearest(lift(point) - collider.position);
        if (distance <= radius && count++ < found.size())
            found[count - 1] = {placed.handle, collider.id, distance, point - vec_cast<V>(normal * distance)};
    }
    const Written<BasicNeighbor<V>> nearby = written(found, count);
    std::ranges::sort(nearby.items, {},
                      [](const BasicNeighbor<V>& n) { return std::pair(n.distance, n.collider.index); });
    return nearby;
}

template <Vector V>
Status BasicWorld<V>::copy_from(const BasicWorld& other) {
    DEADEYE_CORE;
    const auto* source = core_of<WorldCore>(other.memory_);
    return source ? core->copy_from(*source) : Status::not_created;
}

template <Vector V>
std::uint64_t BasicWorld<V>::hash() const {
    const auto* core = core_of<WorldCore>(memory_);
    return core ? core->hash() : 0;
}

template <Vector V>
double BasicWorld<V>::time() const {
    const auto* core = core_of<WorldCore>(memory_);
    return core ? core->now : 0;
}

#undef DEADEYE_CORE

template Collider box_wall(const Vec3&, const Vec3&);
template Collider2 box_wall(const Vec2&, const Vec2&);
template Collider plane_wall(const Vec3&, const Vec3&);
template Collider2 plane_wall(const Vec2&, const Vec2&);
template class BasicWorld<Vec2>;
template class BasicWorld<Vec3>;

}  // namespace deadeye
