// Copying, hashing, saving and loading a world. The order of the fields here is the format of a saved world.

#include "world/world_core.hpp"

namespace deadeye::detail {

void fields(Archive& archive, Material& m) {
    archive(m.restitution, m.friction, m.resistance, m.sheet_thickness, m.ricochet_angle, m.sticks);
}

void fields(Archive& archive, Label& l) { archive(l.user, l.owner, l.shot, l.pellet, l.type, l.slot); }

namespace {

void transfer_type(Archive& archive, PreparedType& prepared) {
    ProjectileType type = prepared.type;
    std::array<SpeedKey, max_speed_keys> keys = prepared.speed_keys;
    std::uint32_t key_count = prepared.speed_key_count;
    archive(type);
    archive.count(key_count, max_speed_keys);
    for (SpeedKey& key : std::span(keys).first(key_count)) archive(key.time, key.factor);
    if (!archive.is_loading()) return;
    type.speed_curve = std::span(keys).first(key_count);
    const Result<PreparedType> loaded = PreparedType::of(type);
    if (archive.expect(static_cast<bool>(loaded))) prepared = *loaded;
}

void transfer_progress(Archive& archive, Progress& progress, ProjectilePhase phase) {
    archive(progress.penetration, progress.mask, progress.pierce_count, progress.bounce_count, progress.supports);
    archive.expect(is_non_negative(progress.penetration));
    if (phase != ProjectilePhase::stuck) return archive(progress.pierced.tags, progress.pierced.last_age);
    if (archive.is_loading()) progress.anchor = {};
    archive(progress.anchor.offset, progress.anchor.part);
    for (const float part : progress.anchor.offset) archive.expect(abs(part) < 4 * largest_size);
}

/// A projectile's own ticks are worked through one by one, so they must not be far behind the clock.
bool is_on_time(const PreparedType& prepared, const ProjectileState& state, double now) {
    if (state.stage.phase == ProjectilePhase::waiting)
        return abs(state.launched - now) <= longest_tick && state.cadence.ticks == 0;
    if (!within(now - state.launched, 0, 2 * latest_time)) return false;
    if (prepared.stepping != Stepping::ticks) return true;
    const double own_time = state.launched + state.cadence.ticks * prepared.own_tick;
    return state.expiry <= state.launched + most_own_ticks * prepared.own_tick &&
           (state.stage.is_held() || own_time > now - longest_tick);
}

void transfer_projectile(Archive& archive, WorldCore& world, std::uint32_t place) {
    ProjectileState state = archive.is_loading() ? ProjectileState{} : world.projectiles.get(place);
    archive(state.handle, state.label, state.stage.phase, state.body.position, state.body.velocity, state.launched,
            state.expiry, state.homing_target);
    if (!archive.expect(state.label.type < world.settings.type_count)) return;
    const PreparedType& prepared = world.types[state.label.type];
    if (prepared.stepping == Stepping::ticks) archive(state.cadence.ticks, state.cadence.pending);
    transfer_progress(archive, state.progress, state.stage.phase);
    if (!archive.is_loading()) return;

    archive.expect(is_up_to(state.stage.phase, ProjectilePhase::stuck) && check_in_range(state.body) == Status::ok);
    archive.expect(is_finite(state.cadence.pending) && state.expiry >= state.launched);
    archive.expect(is_on_time(prepared, state, world.now()) && world.projectiles.handles.claim(state.handle, place));
    state.stage.type = state.label.type;
    world.projectiles.set(place, state);
}

}  // namespace

Status WorldCore::copy_from(const WorldCore& other) {
    DEADEYE_TRY(require(settings.type_count == other.settings.type_count &&
                            settings.material_count == other.settings.material_count &&
                            projectiles.capacity == other.projectiles.capacity && scene.is_like(other.scene),
                        Status::bad_capacity));
    if (&other == this) return Status::ok;
    std::copy_n(other.types, settings.type_count, types);
    std::copy_n(other.materials, settings.material_count, materials);
    scene.copy_from(other.scene);
    projectiles.copy_from(other.projectiles);
    return Status::ok;
}

void WorldCore::transfer(Archive& archive, MeshFinder find_mesh, Past past) {
    archive.setting(settings.type_count);
    archive.setting(settings.material_count);
    for (PreparedType& prepared : std::span(types, settings.type_count)) transfer_type(archive, prepared);
    for (Material& one : std::span(materials, settings.material_count)) {
        archive(one);
        archive.expect(detail::validate(one) == Status::ok);
    }
    scene.transfer(archive, find_mesh, past);
    const std::uint32_t count = projectiles.handles.transfer(archive, projectiles.capacity);
    if (archive.is_loading()) projectiles.count = count;
    for (std::uint32_t place = 0; place < count && archive.is_ok(); ++place) transfer_projectile(archive, *this, place);
}

}  // namespace deadeye::detail
