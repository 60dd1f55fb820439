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

void transfer_contacts(Archive& archive, ContactState& contacts, ProjectilePhase phase) {
    archive(contacts.penetration, contacts.mask, contacts.pierce_count, contacts.bounce_count);
    if (phase == ProjectilePhase::resuming) {
        if (archive.is_loading()) contacts.resume_time = 0;
        archive(contacts.resume_time);
    } else {
        archive(contacts.supports.base, contacts.supports.side);
    }
    archive.expect(is_non_negative(contacts.penetration));
    if (phase != ProjectilePhase::stuck) return archive(contacts.pierced.keys, contacts.pierced.last_age);
    if (archive.is_loading()) contacts.anchor = {};
    archive(contacts.anchor.offset, contacts.anchor.part);
    // The offset is between two points that are in range.
    for (const float coordinate : contacts.anchor.offset) archive.expect(abs(coordinate) < 4 * largest_size);
}

/// A projectile's own ticks are worked through one by one, so they must not be far behind the clock.
bool is_on_time(const PreparedType& prepared, const ProjectileState& state, double now) {
    const double time = state.body_time(now);
    if (!(abs(time - now) <= longest_tick)) return false;
    if (state.header.phase == ProjectilePhase::waiting) return state.own_clock.ticks == 0;
    if (!within(time - state.launched, 0, 2 * latest_time)) return false;
    if (prepared.stepping != Stepping::ticks) return true;
    const double own_time = state.launched + state.own_clock.ticks * prepared.own_tick;
    return state.expiry <= state.launched + most_own_ticks * prepared.own_tick &&
           (state.header.is_held() || own_time > time - longest_tick);
}

/// They share a byte, with the phase in its low half.
void transfer_phase_and_role(Archive& archive, ProjectilePhase& phase, NetworkRole& role) {
    constexpr unsigned half = 16;
    auto both = static_cast<std::uint8_t>(static_cast<unsigned>(phase) + half * static_cast<unsigned>(role));
    archive(both);
    phase = static_cast<ProjectilePhase>(both % half);
    role = static_cast<NetworkRole>(both / half);
    archive.expect(is_up_to(phase, ProjectilePhase::resuming) && is_up_to(role, NetworkRole::copy));
}

void transfer_projectile(Archive& archive, WorldCore& world, std::uint32_t index) {
    ProjectileState state = archive.is_loading() ? ProjectileState{} : world.projectiles.get(index);
    NetworkRole role = archive.is_loading() ? NetworkRole::local : world.projectiles.roles.of(state.handle);
    archive(state.handle, state.label);
    transfer_phase_and_role(archive, state.header.phase, role);
    archive(state.body.position, state.body.velocity, state.launched, state.expiry, state.homing_target);
    if (!archive.expect(state.label.type < world.settings.type_count)) return;
    const PreparedType& prepared = world.types[state.label.type];
    if (prepared.stepping == Stepping::ticks) archive(state.own_clock.ticks, state.own_clock.pending);
    transfer_contacts(archive, state.contacts, state.header.phase);
    if (!archive.is_loading()) return;

    archive.expect(check_in_range(state.body) == Status::ok);
    archive.expect(is_finite(state.own_clock.pending) && state.expiry >= state.launched);
    archive.expect(is_on_time(prepared, state, world.now()) && world.projectiles.handles.claim(state.handle, index));
    state.header.type = state.label.type;
    world.projectiles.set(index, state);
    if (archive.is_ok()) world.projectiles.roles.set(state.handle, role);
}

}  // namespace

Status WorldCore::copy_from(const WorldCore& other) {
    DEADEYE_TRY(require(settings.type_count == other.settings.type_count &&
                            settings.material_count == other.settings.material_count &&
                            projectiles.capacity == other.projectiles.capacity && scene.has_same_capacity(other.scene),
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
    for (std::uint32_t index = 0; index < count && archive.is_ok(); ++index) transfer_projectile(archive, *this, index);
}

}  // namespace deadeye::detail
