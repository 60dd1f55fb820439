// Launching projectiles, and changing them, their types and the materials between ticks.

#include "world/world_core.hpp"

#include "world/contact_solver.hpp"

namespace deadeye::detail {
namespace {

/// Returns the clock time at which a projectile expires.
double expiry_of(const PreparedType& prepared, double launched, double lifetime) {
    const bool counts_ticks = prepared.stepping == Stepping::ticks;
    return launched + (counts_ticks ? min(lifetime, (most_own_ticks - 1) * prepared.own_tick) : lifetime);
}

/// Whether a projectile may still be in a target that it passes through.
bool is_among_pierced(const SceneCore& scene, const ProjectileState& state, double radius) {
    const std::span<const ObjectKey> keys = state.contacts.pierced.at_age(0);
    return std::any_of(keys.begin(), keys.end(), [&](ObjectKey key) {
        const SceneObject* const target = scene.find(key);
        return target && norm(state.body.position - target->centre()) <= target->bounding_radius + radius;
    });
}

void put_body(const WorldCore& world, ProjectileState& state, const Body& body) {
    state.body.position = body.position;
    // During a speed curve's pause the velocity says nothing of the heading, so writing the same one back keeps that.
    const PreparedType& prepared = world.types[state.header.type];
    if (!prepared.has_speed_curve() || body.velocity != state.body.velocity)
        set_velocity(prepared, state, body.velocity);
    if (!is_among_pierced(world.scene, state, 2 * prepared.contact_radius)) state.contacts.pierced = {};
}

/// Has a projectile fly on from another time than its body is at. Only its own clock follows it there: what it has
/// used up, such as bounces, stays used.
void restart_flight(const WorldCore& world, ProjectileState& state, double time) {
    const PreparedType& prepared = world.types[state.header.type];
    if (time < state.launched) {
        state.launched = time;
        state.expiry = min(state.expiry, expiry_of(prepared, time, infinity));
    }
    resume_flight(world, state, time);
    set_own_clock(prepared, state, time);
    if (time == world.now()) return;
    state.header.phase = ProjectilePhase::resuming;
    state.contacts.resume_time = time;
}

}  // namespace

WorldCore::WorldCore(const WorldSettings& given)
    : scene(given.scene, given.is_flat),
      settings(given),
      projectiles{given.max_projectiles},
      grid(given.scene.max_colliders),
      outcomes(given.max_projectiles) {}

void WorldCore::allocate(Arena& arena) {
    scene.allocate(arena);
    types = arena.take<PreparedType>(settings.type_count);
    materials = arena.take<Material>(settings.material_count + 1);
    if (materials) std::fill_n(materials, settings.material_count + 1, Material{});
    projectiles.allocate(arena);
    grid.allocate(arena);
    outcomes.allocate(arena);
    has_removals = arena.take<bool>(projectiles.capacity / run_size + 1);
}

Status WorldCore::set_type(std::uint32_t index, const ProjectileType& type) {
    DEADEYE_TRY(require(index < settings.type_count, Status::bad_projectile_type));
    const Result<PreparedType> prepared = PreparedType::of(type);
    DEADEYE_TRY(prepared.status);
    // A count for each type would spare this search, but every spawn and removal would pay for it.
    for (const ProjectileHeader& header : std::span(projectiles.header, projectiles.count))
        DEADEYE_TRY(require(header.type != index, Status::busy));
    types[index] = *prepared;
    return Status::ok;
}

Status WorldCore::set_material(std::uint32_t index, const Material& material) {
    DEADEYE_TRY(require(index < settings.material_count, Status::bad_index));
    DEADEYE_TRY(detail::validate(material));
    materials[index] = material;
    return Status::ok;
}

DEADEYE_INLINE ProjectileState WorldCore::at_muzzle(const Projectile& projectile) const {
    assert(projectile.label.type < settings.type_count);
    const PreparedType& prepared = types[projectile.label.type];
    const ProjectileType& type = prepared.type;
    const double time = projectile.time.value_or(now());
    return {{.body = {projectile.position, projectile.velocity},
             .contacts = {.penetration = type.penetration, .mask = projectile.mask.value_or(type.mask)},
             .header = {projectile.label.type, ProjectilePhase::waiting, TickAction::fly}},
            time,
            expiry_of(prepared, time, projectile.lifetime.value_or(type.lifetime)),
            projectile.homing_target,
            projectile.label};
}

ProjectileState WorldCore::launch(const Projectile& projectile) const {
    ProjectileState state = at_muzzle(projectile);
    if (projectile.eye) {
        const auto no_events = [](const Event&) {};
        state.body.position = ContactSolver(*this, state, state.launched, no_events, {}).clear_muzzle(*projectile.eye);
    }
    return state;
}

Status WorldCore::preview(const Projectile& projectile, double duration, std::size_t count,
                          FunctionRef<void(std::size_t, const Vec3&)> take_point, EventSink sink) const {
    DEADEYE_TRY(validate(projectile));
    DEADEYE_TRY(require(within(duration, 0, longest_tick), Status::bad_time));
    const ProjectileState state = launch(projectile);
    ContactSolver solver(*this, state, state.launched, sink, {});
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0)
            solver.advance_to(state.launched + duration * (static_cast<double>(i) / static_cast<double>(count - 1)));
        take_point(i, solver.state().body.position);
    }
    return Status::ok;
}

Result<ProjectileHandle> WorldCore::spawn(const Projectile& projectile) {
    DEADEYE_TRY(validate(projectile));
    DEADEYE_TRY(require(projectiles.count < projectiles.capacity, Status::too_many_projectiles));
    ProjectileState state = at_muzzle(projectile);
    if (projectile.eye) state.body.position = launch(projectile).body.position;
    state.handle = projectiles.handles.open(projectiles.count);
    projectiles.set(projectiles.count, state);
    projectiles.roles.set(state.handle, NetworkRole::local);
    ++projectiles.count;
    return {Status::ok, state.handle};
}

Result<std::uint32_t> WorldCore::index_of(ProjectileHandle handle) const {
    const std::uint32_t index = projectiles.handles.find(handle);
    return {require(index < projectiles.count, Status::stale_handle), index};
}

Status WorldCore::redirect(ProjectileHandle handle, const Body& body, std::optional<double> time) {
    const Result<std::uint32_t> index = index_of(handle);
    DEADEYE_TRY(index.status);
    DEADEYE_TRY(check_in_range(body));
    ProjectileState state = projectiles.get(*index);
    const ProjectilePhase phase = state.header.phase;
    if (time && *time != state.body_time(now())) {
        DEADEYE_TRY(validate_start(*time));
        restart_flight(*this, state, *time);
    } else if (phase != ProjectilePhase::waiting && phase != ProjectilePhase::resuming) {
        resume_flight(*this, state, now());
    }
    put_body(*this, state, body);
    projectiles.set(*index, state);
    return Status::ok;
}

Status WorldCore::change(ProjectileHandle handle, const ProjectileChange& change) {
    const Result<std::uint32_t> index = index_of(handle);
    DEADEYE_TRY(index.status);
    DEADEYE_TRY(detail::validate(change));
    ProjectileState state = projectiles.get(*index);
    if (change.lifetime) state.expiry = expiry_of(types[state.header.type], state.launched, *change.lifetime);
    if (change.mask) state.contacts.mask = *change.mask;
    if (change.shot) state.label.shot = *change.shot;
    if (change.owner && *change.owner != state.label.owner) {
        // It has been reflected or captured, so it may hit what it pierced, and does not home on its new owner.
        state.label.owner = *change.owner;
        if (state.header.phase != ProjectilePhase::stuck) state.contacts.pierced = {};
        const SceneObject* const target = scene.find(state.homing_target);
        if (target && !target->collider.wall && target->collider.id == *change.owner) state.homing_target = {};
    }
    projectiles.set(*index, state);
    return Status::ok;
}

Status WorldCore::home_on(ProjectileHandle handle, ColliderHandle target) {
    const Result<std::uint32_t> index = index_of(handle);
    DEADEYE_TRY(index.status);
    DEADEYE_TRY(require(!target || scene.find(target), Status::stale_handle));
    projectiles.homing_target[*index] = target;
    return Status::ok;
}

Result<ProjectileInfo> WorldCore::info(ProjectileHandle handle) const {
    const Result<std::uint32_t> index = index_of(handle);
    DEADEYE_TRY(index.status);
    const ProjectileState state = projectiles.get(*index);
    const SceneObject* const support = state.header.is_held() ? scene.find(state.contacts.supports.base) : nullptr;
    return {Status::ok,
            {.phase = state.header.phase,
             .launch_time = state.launched,
             .expiry_time = state.expiry,
             .mask = state.contacts.mask,
             .label = state.label,
             .penetration = state.contacts.penetration,
             .homing_target = state.homing_target,
             .support = support ? support->handle : ColliderHandle{},
             .body_time = state.body_time(now())}};
}

}  // namespace deadeye::detail
