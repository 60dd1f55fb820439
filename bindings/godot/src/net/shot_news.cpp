#include "net/shot_news.hpp"

#include <algorithm>

namespace deadeye::godot {
namespace {

bool is_hit_on_server(ShotUpdateKind kind) {
    return kind == ShotUpdateKind::hit_confirmed || kind == ShotUpdateKind::hit_corrected ||
           kind == ShotUpdateKind::hit_added || kind == ShotUpdateKind::remote_hit;
}

bool is_of_shot(const Label& label, EntityId owner, std::uint8_t slot, std::uint32_t shot) {
    return label.shot == shot && label.owner == owner && label.slot == slot;
}

}  // namespace

template <Vector V>
void ShotNews<V>::restart() {
    items_.clear();
    predictions_.clear();
    own_traces_.clear();
    session_.ledger = {};
}

template <Vector V>
std::uint16_t ShotNews<V>::own_type(std::uint16_t server_type) const {
    const auto weapon = weapon_of_server_type_.find(server_type);
    return weapon != weapon_of_server_type_.end() ? session_.armament(weapon->second).weapon.projectile_type : 0;
}

template <Vector V>
std::vector<ProjectileHandle> ShotNews<V>::list_projectiles(const BasicWeaponEvent<V>& shot, const Weapon& weapon) {
    if (weapon.speed == instant) return {};
    std::vector<ProjectileHandle> handles(weapon.pellets);
    std::size_t missing = handles.size();
    // The newest are usually last.
    const ProjectileArrays live = session_.stage().world().projectiles();
    for (std::size_t i = live.label.size(); i > 0 && missing > 0; --i) {
        const Label& label = live.label[i - 1];
        if (!is_networked(label) || !is_of_shot(label, shot.owner, shot.slot, shot.shot)) continue;
        if (label.pellet >= handles.size() || handles[label.pellet]) continue;
        handles[label.pellet] = live.handle[i - 1];
        session_.ledger.add(label, live.handle[i - 1]);
        --missing;
    }
    std::erase(handles, ProjectileHandle{});
    return handles;
}

template <Vector V>
void ShotNews<V>::note_own_hitscan(const BasicWeaponEvent<V>& shot, std::span<const Event> events) {
    const auto trace_of = [&](std::uint16_t pellet) -> Trace& {
        const PelletKey key{shot.owner, shot.slot, shot.shot, pellet};
        return own_traces_.try_emplace(key, Trace{.muzzle = shot.muzzle.position}).first->second;
    };
    // The first is always listed, so that a pellet which met nothing here has a muzzle to go by.
    trace_of(0);
    for (const Event& event : events) trace_of(event.label.pellet).events.push_back(event);
}

template <Vector V>
void ShotNews<V>::forget_traces_of(const Label& shot) {
    const PelletKey first{shot.owner, shot.slot, shot.shot, 0};
    const PelletKey last{shot.owner, shot.slot, shot.shot, std::numeric_limits<std::uint16_t>::max()};
    own_traces_.erase(own_traces_.lower_bound(first), own_traces_.upper_bound(last));
}

template <Vector V>
void ShotNews<V>::follow_change(const Update& update) {
    BasicWorld<V>& world = session_.stage().world();
    Label label = update.new_label;
    ProjectileHandle handle = update.projectile;

    // One that this world did not have is launched with the server's number for its type.
    label.type = own_type(update.label.type);
    if (handle && world.info(handle)->label.type != label.type) {
        const ProjectileInfo info = *world.info(handle);
        const BasicBody<V> body = *world.body(handle);
        world.remove(handle);
        handle = *world.spawn({.position = body.position,
                               .velocity = body.velocity,
                               .time = info.launch_time,
                               .label = label,
                               .lifetime = info.expiry_time - info.launch_time,
                               .mask = info.mask});
    }
    session_.ledger.follow(update.label, update.new_label, handle);
}

template <Vector V>
void ShotNews<V>::note(const Update& update) {
    ProjectileLedger& ledger = session_.ledger;
    const auto first_handle = [&](const Label& label) {
        return ledger.find(label).value_or(ProjectileLedger::Entry{}).first_handle;
    };
    Item item{.update = update, .origin = session_.origin_of(update.label), .projectile = first_handle(update.label)};
    if (update.kind == ShotUpdateKind::remote_shot) {
        item.origin = session_.origin_of(update.label.owner, update.label.slot);
        item.projectiles = list_projectiles(update.shot.event, session_.armament(update.shot.weapon).weapon);
    } else if (update.kind == ShotUpdateKind::shot_withdrawn) {
        for (const Label& pellet : ledger.pellets_of(update.label)) {
            item.projectiles.push_back(first_handle(pellet));
            ledger.erase(pellet);
        }
    } else if (update.kind == ShotUpdateKind::projectile_changed) {
        follow_change(update);
    } else if (update.kind == ShotUpdateKind::projectile_ended || update.kind == ShotUpdateKind::projectile_removed) {
        ledger.erase(update.label);
    }
    items_.push_back(std::move(item));
}

/// The server's numbers for materials and for a wall's colliders mean nothing here, so this world's are looked up.
template <Vector V>
void ShotNews<V>::find_surface(Event& event) const {
    Stage<V>& stage = session_.stage();
    const Touch<V> touch = stage.level.touch({}, event.id, event.part);
    event.material = touch.material;
    if (!touch.is_wall) return;

    constexpr double margin = 0.02 * metre<V>;  // Well above the step in which points are sent.
    const Result<BasicContact<V>> contact = stage.world().scene().cast({.from = event.point + event.normal * margin,
                                                                        .to = event.point - event.normal * margin,
                                                                        .filter = {.targets = false}});
    if (!contact || contact->id != event.id) return;
    event.collider = contact->collider;
    event.part = contact->part;
    event.material = contact->material;
}

/// Of a hitscan. An event has the velocity from before a ricochet, so that is worked out here as the core does it.
template <Vector V>
V ShotNews<V>::velocity_after(const Event& event) const {
    if (event.kind != EventKind::bounce) return event.velocity;
    const Catalog<V>& catalog = session_.stage().catalog;
    const BasicProjectileType<V> type = catalog.type_of(catalog.resource_of(event.label.type));
    const Ref<MaterialResource> surface = catalog.material_of(event.material);
    const Material material = surface ? surface->material() : Material{};

    const double closing = -dot(event.velocity, event.normal);
    const double leaving = closing * material.restitution.value_or(type.restitution);
    const V along = event.velocity + event.normal * closing;
    const double loss = material.friction.value_or(type.friction) * (closing + leaving);
    return event.normal * leaving + (length(along) > loss ? along * (1 - loss / length(along)) : V{});
}

/// Finds the first stretch of a pellet's path that passes by a hit of the server's, or else the last. It gives the hit
/// the velocity there, and returns how many events come before it.
template <Vector V>
std::size_t ShotNews<V>::place_hit(const Trace& trace, Event& hit) const {
    const Catalog<V>& catalog = session_.stage().catalog;
    const BasicProjectileType<V> type = catalog.type_of(catalog.resource_of(hit.label.type));
    const double width = type.radius + session_.settings().tolerances.hit + type.tolerance;
    V start = trace.muzzle;
    std::size_t before = 0;
    for (; before < trace.events.size() && !trace.events[before].is_final; ++before) {
        const V& end = trace.events[before].point;
        const bool is_before_end = dot(end - hit.point, end - start) > 0;
        const double detour = length(hit.point - start) + length(end - hit.point) - length(end - start);
        if (is_before_end && detour <= 2 * width) break;
        start = end;
    }
    hit.velocity = before > 0 ? velocity_after(trace.events[before - 1]) : normalized(hit.point - start);
    return before;
}

/// Only the withdrawals that a projectile's end brings about come between its last hit and that end.
template <Vector V>
bool ShotNews<V>::ends_projectile(std::size_t index) const {
    const Update& hit = items_[index].update;
    for (std::size_t i = index + 1; i < items_.size(); ++i) {
        const Update& next = items_[i].update;
        if (next.kind == ShotUpdateKind::hit_withdrawn) continue;
        return next.kind == ShotUpdateKind::projectile_ended && next.ending == EventKind::hit &&
               key_of(next.label) == key_of(hit.label);
    }
    return false;
}

/// Nothing is told of a hitscan's end, but its hits come together, so they can be counted.
template <Vector V>
bool ShotNews<V>::stops_hitscan(std::size_t index, MaterialId material) const {
    const Update& hit = items_[index].update;
    const auto is_same_pellet = [&](const Item& item) { return key_of(item.update.label) == key_of(hit.label); };
    std::size_t pierced = 0;
    while (pierced < index && is_same_pellet(items_[index - pierced - 1]) &&
           is_hit_on_server(items_[index - pierced - 1].update.kind))
        ++pierced;
    const auto weapon = weapon_of_server_type_.find(hit.label.type);
    const std::size_t most = weapon != weapon_of_server_type_.end() ? session_.armament(weapon->second).type.pierce : 0;
    const Ref<MaterialResource> surface = session_.stage().catalog.material_of(material);
    return pierced >= most || (surface && surface->material().sticks.value_or(false));
}

template <Vector V>
BasicEvent<V> ShotNews<V>::event_from_server(std::size_t index, ShotKind kind) const {
    const Update& update = items_[index].update;
    Event event{.kind = update.ending,
                .time = update.time,
                .point = update.point,
                .normal = update.normal,
                .projectile = items_[index].projectile,
                .label = update.label,
                .id = update.id,
                .sequence = told_by_server,
                .part = update.part};
    event.label.type = own_type(update.label.type);
    find_surface(event);
    if (update.kind == ShotUpdateKind::projectile_ended)
        event.is_final = true;
    else
        event.is_final = kind == ShotKind::hitscan ? stops_hitscan(index, event.material) : ends_projectile(index);
    return event;
}

template <Vector V>
std::optional<BasicEvent<V>> ShotNews<V>::take_prediction(const Update& update) {
    const auto found = predictions_.find({key_of(update.label), update.id});
    if (found == predictions_.end()) return std::nullopt;
    return predictions_.extract(found).mapped();
}

template <Vector V>
void ShotNews<V>::announce_hit(const Name& signal, const Event& event, const Origin& origin) const {
    if (!is_connected(network_, signal)) return;
    // The rules have one range for all hitscans, which is the longest.
    const Ref<GunNode<V>> gun = origin.gun;
    const Armament<V>* const held = is_in_tree(gun) ? session_.armament_of(*gun.get_native()) : nullptr;
    const bool has_range = held != nullptr && held->weapon.speed == instant;
    if (has_range && length(event.point - global_frame<V>(gun).origin) > held->range) return;
    Reporter<V>& reporter = session_.stage().reporter;
    reporter.announce(network_, signal, reporter.impact_of(event, origin));
}

template <Vector V>
void ShotNews<V>::tell_of_prediction(const Item& item, std::span<const Event> seen) {
    const Update& update = item.update;
    const auto found = std::ranges::find_if(seen, [&](const Event& event) {
        return event.kind == EventKind::hit && event.id == update.id && key_of(event.label) == key_of(update.label);
    });
    if (found == seen.end()) return;
    Event event = *found;
    event.projectile = item.projectile;
    predictions_.emplace(std::pair(key_of(update.label), update.id), event);
    announce_hit("hit_predicted"_name, event, item.origin);
}

template <Vector V>
void ShotNews<V>::tell_of_confirmed_hit(std::size_t index) {
    const Item& item = items_[index];
    take_prediction(item.update);
    Event hit = event_from_server(index, item.projectile ? ShotKind::projectile : ShotKind::hitscan);
    Label first_pellet = hit.label;
    first_pellet.pellet = 0;
    if (const auto own = own_traces_.find(key_of(hit.label)); own != own_traces_.end())
        place_hit(own->second, hit);
    else if (const auto first = own_traces_.find(key_of(first_pellet)); first != own_traces_.end())
        place_hit({.muzzle = first->second.muzzle}, hit);
    announce_hit("hit_confirmed"_name, hit, item.origin);
}

/// A hitscan is traced here through the walls alone, as targets are shown at another moment than its shooter saw. Its
/// hits are the server's.
template <Vector V>
std::size_t ShotNews<V>::tell_of_remote_shot(std::size_t index) const {
    const Item& item = items_[index];
    const BasicWeaponEvent<V>& shot = item.update.shot.event;
    const Armament<V>& armament = session_.armament(item.update.shot.weapon);
    std::size_t next = index + 1;
    const auto is_hit_of = [&](std::uint32_t pellet) {
        if (next == items_.size()) return false;
        const Update& update = items_[next].update;
        return update.kind == ShotUpdateKind::remote_hit && update.label.pellet == pellet &&
               is_of_shot(update.label, shot.owner, shot.slot, shot.shot);
    };

    std::vector<Event> events;
    for (std::uint32_t i = 0; armament.weapon.speed == instant && i < armament.weapon.pellets; ++i) {
        BasicProjectile<V> pellet = *pellet_of(armament.weapon, shot, i);
        pellet.time.reset();
        const Written<Event> walls = session_.stage().hitscan(pellet, armament.range);
        Trace trace{.muzzle = pellet.position, .events = {walls.begin(), walls.end()}};
        for (; is_hit_of(i); ++next) {
            Event hit = event_from_server(next, ShotKind::hitscan);
            const std::size_t before = place_hit(trace, hit);
            if (hit.is_final) trace.events.resize(before);
            trace.events.insert(trace.events.begin() + static_cast<std::ptrdiff_t>(before), hit);
        }
        events.insert(events.end(), trace.events.begin(), trace.events.end());
    }
    session_.stage().reporter.report_shot(item.origin, armament.weapon, armament.range, shot, events, item.projectiles);
    return next - index - 1;
}

template <Vector V>
void ShotNews<V>::tell(std::span<const Event> seen) {
    Reporter<V>& reporter = session_.stage().reporter;
    for (std::size_t i = 0; i < items_.size(); ++i) {
        const Item& item = items_[i];
        const Update& update = item.update;
        switch (update.kind) {
            case ShotUpdateKind::shot_confirmed: forget_traces_of(update.label); break;
            case ShotUpdateKind::projectile_changed: break;
            case ShotUpdateKind::shot_withdrawn:
                forget_traces_of(update.label);
                reporter.announce(network_, "shot_refused"_name, item.origin.gun, update.label.shot, update.refusal);
                for (const ProjectileHandle projectile : item.projectiles) reporter.report_removal(projectile);
                break;
            case ShotUpdateKind::hit_predicted: tell_of_prediction(item, seen); break;
            case ShotUpdateKind::hit_withdrawn:
                if (const std::optional<Event> predicted = take_prediction(update))
                    announce_hit("hit_withdrawn"_name, *predicted, item.origin);
                break;
            case ShotUpdateKind::hit_confirmed:
            case ShotUpdateKind::hit_corrected:
            case ShotUpdateKind::hit_added: tell_of_confirmed_hit(i); break;
            case ShotUpdateKind::remote_shot: i += tell_of_remote_shot(i); break;
            case ShotUpdateKind::remote_hit:
                // A projectile's last hit is told as its end.
                if (!ends_projectile(i)) reporter.report(event_from_server(i, ShotKind::projectile), item.origin);
                break;
            case ShotUpdateKind::projectile_ended:
                reporter.report(event_from_server(i, ShotKind::projectile), item.origin);
                break;
            case ShotUpdateKind::projectile_removed:
                if (item.projectile) reporter.report_removal(item.projectile);
                break;
        }
    }
    items_.clear();
}

template class ShotNews<Vec2>;
template class ShotNews<Vec3>;

}  // namespace deadeye::godot
