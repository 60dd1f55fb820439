#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/support/errors.hpp"
#include "cli/support/scenario.hpp"

namespace deadeye::cli {
namespace {

/// Calls `attempt` until its events fit in `buffer`.
template <class Item, class Attempt>
std::span<const Item> with_room(std::vector<Item>& buffer, double time, const Attempt& attempt) {
    Written<Item> events = attempt();
    while (events.status == Status::full) {
        buffer.resize(2 * events.needed);
        events = attempt();
    }
    if (!events) expect_ok(events.status, fmt::format("at t = {}", time));
    return events.items;
}

}  // namespace

const char* Happening::name() const {
    if (const auto* of_world = std::get_if<EventKind>(&kind)) return to_string(*of_world);
    if (is(BlastEventKind::splash)) return "splash";
    constexpr std::array names{"fire", "dry_fire", "reload_started", "reloaded", "reload_cancelled"};
    return names[static_cast<std::size_t>(std::get<WeaponEventKind>(kind))];
}

Weapon Gun::whole_weapon() const {
    Weapon whole = weapon;
    whole.recoil = recoil;
    whole.spread.points = points;
    return whole;
}

ScenarioPlayer::ScenarioPlayer(const Scenario& scenario)
    : scenario_(scenario),
      world_(world_for(scenario)),
      inputs_used_(scenario.guns.size()),
      shots_(static_cast<std::uint32_t>(scenario.projectiles.size())) {
    for (const Collider& collider : scenario.colliders) colliders_.push_back(*world_.add(collider));
    for (const ScenarioRig& rig : scenario.rigs)
        rigs_.push_back(*world_.add_rig({rig.parts, rig.id}, {rig.bones_at(0), {}, rig.velocity}));
    for (const PlacedLevel& level : scenario.levels)
        levels_.push_back(*world_.add_mesh(level.model->mesh, level.placement));
    for (const Projectile& projectile : scenario.projectiles) expect_ok(world_.spawn(projectile).status, "a cloud");
    for (const Gun& gun : scenario.guns) states_.push_back(initial_state(gun.weapon));
}

ColliderHandle ScenarioPlayer::collider_of(std::optional<EntityId> id) const {
    if (!id) return {};
    if (const ScenarioRig* rig = scenario_.rig_with(*id))
        return rigs_[static_cast<std::size_t>(rig - scenario_.rigs.data())];
    return colliders_[scenario_.collider_by_id.at(*id)];
}

/// What a gun aims at, as it is at a time.
Body ScenarioPlayer::aimed_at(const Gun& gun, double time) const {
    if (const ScenarioRig* rig = scenario_.rig_with(*gun.aim_at)) {
        const double seconds = time - scenario_.start_time;
        const Transform bone = rig->bones_at(seconds)[gun.aim_part];
        return {bone.position + rotated(rig->parts[gun.aim_part].position, bone.rotation), rig->velocity_at(seconds)};
    }
    const Collider target = *world_.collider(collider_of(gun.aim_at));
    return {target.position + target.velocity * (time - world_.time()), target.velocity};
}

void ScenarioPlayer::pose_rigs() {
    for (std::size_t i = 0; i < rigs_.size(); ++i) {
        const ScenarioRig& rig = scenario_.rigs[i];
        const double seconds = world_.time() - scenario_.start_time;
        const std::vector<Transform> bones = rig.bones_at(seconds);
        expect_ok(world_.pose(rigs_[i], {.bones = bones, .velocity = rig.velocity_at(seconds)}), "a rig");
    }
}

void ScenarioPlayer::move_walls() {
    const double seconds = static_cast<double>(ticks_ - 1) / scenario_.tick_rate;
    for (const WallMotion& motion : scenario_.motions) {
        const ColliderHandle handle = (motion.is_level ? levels_ : colliders_)[motion.index];
        if (seconds >= motion.remove_at) {
            world_.remove(handle);
            continue;
        }
        const auto moved = [&](auto placed) {
            const Transform place = motion.place_at(seconds);
            placed.position = place.position;
            placed.rotation = place.rotation;
            placed.velocity = motion.velocity_at(seconds);
            return placed;
        };
        expect_ok(motion.is_level ? world_.place(handle, moved(scenario_.levels[motion.index].placement))
                                  : world_.update(handle, moved(scenario_.colliders[motion.index])),
                  "a moving wall");
    }
}

void ScenarioPlayer::change_projectiles() {
    if (std::ranges::all_of(scenario_.guns, [](const Gun& gun) { return gun.changes.empty(); })) return;
    // An age that is reached on a tick, but for rounding, counts as reached.
    constexpr double rounding = 1e-9;
    for (const ProjectileHandle handle : world_.projectiles().handle) {
        const ProjectileInfo info = *world_.info(handle);
        if (info.label.type >= scenario_.guns.size()) continue;
        const Gun& gun = scenario_.guns[info.label.type];
        const bool is_new = info.launch_time + gun.latency >= last_start_ - rounding;
        for (const ChangeInFlight& c : gun.changes) {
            const double due = info.launch_time + c.after - rounding;
            if (due > world_.time() || (due <= last_start_ && !is_new)) continue;
            world_.change(handle, c.change);
            if (c.velocity) world_.update(handle, {world_.body(handle)->position, *c.velocity});
        }
    }
}

void ScenarioPlayer::save_and_load() {
    const auto is_due = [&](double seconds) {
        return scenario_.start_time + seconds > last_start_ && scenario_.start_time + seconds <= world_.time();
    };
    if (std::ranges::none_of(scenario_.save_at, is_due)) return;
    std::vector<std::uint8_t> bytes;
    expect_ok(world_.load(with_room(bytes, world_.time(), [&] { return world_.save(bytes); })), "the saved world");
    for (WeaponState& state : states_) state = *load_weapon_state(save_weapon_state(state, bytes));
}

/// Empty unless the collider is a rig.
std::string_view ScenarioPlayer::part_name(ColliderHandle collider, std::uint32_t part) const {
    // Nothing is added later, so handles are numbered in the order that things were added.
    const std::size_t rig = collider.index - colliders_.size();
    const bool is_on_rig = collider && rig < rigs_.size();
    return is_on_rig ? scenario_.rigs[rig].part_names[part] : std::string_view();
}

void ScenarioPlayer::note_blast(const Event& burst, const Happening& cause, double radius) {
    const Splash blast{.centre = burst.point, .radius = radius, .time = burst.time, .normal = burst.normal};
    for (const Victim& victim :
         with_room(victims_, burst.time, [&] { return world_.scene().splash(blast, victims_); })) {
        happenings_.push_back({.time = cause.time,
                               .kind = BlastEventKind::splash,
                               .shot = cause.shot,
                               .pellet = cause.pellet,
                               .gun = cause.gun,
                               .target = victim.id,
                               .point = victim.point,
                               .part = part_name(victim.collider, victim.part),
                               .distance = victim.distance,
                               .cover = victim.cover});
    }
}

void ScenarioPlayer::note(std::span<const Event> events) {
    for (const Event& event : events) {
        const bool has_gun = event.label.type < scenario_.guns.size();
        const Happening happening{.time = event.time,
                                  .kind = event.kind,
                                  .shot = static_cast<std::uint32_t>(event.label.user),
                                  .pellet = event.label.pellet,
                                  .gun = has_gun ? std::optional<std::uint32_t>(event.label.type) : std::nullopt,
                                  .target = event.id,
                                  .point = event.point,
                                  .part = part_name(event.collider, event.part),
                                  .material = scenario_.materials[event.material]};
        happenings_.push_back(happening);
        if (!has_gun || !event.is_final) continue;
        if (const std::optional<double> radius = scenario_.guns[event.label.type].blast_radius)
            note_blast(event, happening, *radius);
    }
}

void ScenarioPlayer::operate_gun(std::uint32_t index, double start, double end) {
    const Gun& gun = scenario_.guns[index];
    std::vector<WeaponInput> inputs;
    for (std::size_t& used = inputs_used_[index];
         used < gun.inputs.size() && scenario_.start_time + gun.inputs[used].time < end; ++used) {
        inputs.push_back({scenario_.start_time + gun.inputs[used].time, gun.inputs[used].kind});
    }
    WeaponTick tick{.start = start,
                    .end = end,
                    .muzzle = gun.muzzle,
                    .inputs = inputs,
                    .stance = gun.stance,
                    .owner = gun.owner,
                    .slot = gun.slot};
    tick.muzzle.position += gun.muzzle.velocity * (start - scenario_.start_time);
    Weapon weapon = gun.whole_weapon();
    for (const Vec2& change : gun.intervals) {
        if (scenario_.start_time + change.x <= start) weapon.interval = change.y;
    }
    for (const WeaponEvent& event :
         with_room(weapon_events_, start, [&] { return operate(weapon, states_[index], tick, weapon_events_); }))
        triggered_.emplace_back(event, index);
}

void ScenarioPlayer::fire(std::uint32_t index, WeaponEvent shot) {
    const Gun& gun = scenario_.guns[index];
    happenings_.push_back({.time = shot.time,
                           .kind = shot.kind,
                           .shot = shots_,
                           .pellet = 0,
                           .gun = index,
                           .target = no_entity,
                           .point = shot.muzzle.position});
    if (shot.kind != WeaponEventKind::shot) return;
    shot.user = shots_;
    ++shots_;
    if (gun.aim_at) {
        const Body target = aimed_at(gun, shot.time - gun.latency);
        const Shot solved = aim({{shot.muzzle.position, shot.muzzle.velocity},
                                 {target.position, target.velocity},
                                 gun.weapon.speed,
                                 scenario_.types[gun.weapon.projectile_type].flight,
                                 gun.weapon.inherit});
        // The recoil, as it turned the gun's own aim, is carried over to the solved one.
        const Facing rest = *unit_axes(gun.muzzle.facing);
        const Facing aimed = *unit_axes({solved.direction, gun.muzzle.facing.up});
        const Vec3 kicked = shot.muzzle.facing.forward;
        shot.muzzle.facing = {aimed.forward * dot(kicked, rest.forward) + aimed.up * dot(kicked, rest.up) +
                                  aimed.right * dot(kicked, rest.right),
                              aimed.up};
    }
    shot.time -= gun.latency;
    const Weapon weapon = gun.whole_weapon();
    for (std::uint32_t i = 0; i < weapon.pellets; ++i) {
        Projectile pellet = *pellet_of(weapon, shot, i);
        if (gun.eye) pellet.eye = *gun.eye + (shot.muzzle.position - gun.muzzle.position);
        if (const ColliderHandle target = collider_of(gun.home_on);
            world_.collider(target).status != Status::stale_handle)
            pellet.homing_target = target;
        if (gun.hitscan_range) {
            note(with_room(events_, shot.time, [&] { return world_.hitscan(pellet, *gun.hitscan_range, events_); }));
            continue;
        }
        const Status status = world_.spawn(pellet).status;
        if (status == Status::too_many_projectiles) {
            throw BadInput(fmt::format("at t = {}: over {} projectiles are in flight; raise max_projectiles", shot.time,
                                       world_.projectiles().handle.size()));
        }
        if (status != Status::ok) expect_ok(status, fmt::format("at t = {}", shot.time));
    }
}

/// A late shot may have hit in the past. That is listed when it became known.
void ScenarioPlayer::delay_late_events(double tick_start) {
    std::unordered_map<std::uint32_t, double> fire_times;
    for (Happening& happening : happenings_) {
        if (!happening.gun || scenario_.guns[*happening.gun].latency == 0) continue;
        if (happening.is(WeaponEventKind::shot)) {
            fire_times.emplace(happening.shot, happening.time);
        } else {
            const auto fired = fire_times.find(happening.shot);
            happening.time = std::max(happening.time, fired == fire_times.end() ? tick_start : fired->second);
        }
    }
}

bool ScenarioPlayer::tick(const ParallelFor& jobs) {
    ++ticks_;
    const double start = world_.time();
    const double end =
        scenario_.start_time + std::min(static_cast<double>(ticks_) / scenario_.tick_rate, scenario_.duration);
    happenings_.clear();
    if (!(end > start)) return false;
    pose_rigs();
    move_walls();
    change_projectiles();
    save_and_load();
    last_start_ = start;
    triggered_.clear();
    for (std::uint32_t gun = 0; gun < scenario_.guns.size(); ++gun) operate_gun(gun, start, end);
    std::ranges::stable_sort(triggered_, {}, [](const auto& entry) { return entry.first.time; });
    for (const auto& [event, gun] : triggered_) fire(gun, event);
    note(with_room(events_, start, [&] { return world_.advance(end, events_, jobs); }));
    delay_late_events(start);
    std::ranges::stable_sort(happenings_, {}, &Happening::time);
    return true;
}

}  // namespace deadeye::cli
