#include "net/shared_session.hpp"

namespace deadeye::godot {

template <Vector V>
V Actor<V>::local_eye() const {
    const std::optional<Frame<V>> frame = global_rigid_frame<V>(node);
    if (!frame || guns.empty() || !is_in_tree(guns.front())) return {};
    const auto local = [&](const Object& other) {
        return frame->components(global_frame<V>(other).origin - frame->origin);
    };
    if (const Object& eye = guns.front()->eye(); is_in_tree(eye)) return local(eye);
    if constexpr (is_3d<V>) {
        // On the entity's own upright axis, level with the head or hand that holds the gun. Looking around cannot move
        // that.
        const Object holder = parent_of(guns.front());
        return {0, local(holder != node && holder.is_a("Node3D") ? holder : Object(guns.front())).y, 0};
    }
    return {};
}

template <Vector V>
SharedSession<V>::SharedSession(NetworkNode<V>& network, WorldNode<V>& world, PeerId own_id)
    : network_(network), world_(world), settings_(network.settings()), own_id_(own_id) {
    world.stage().reporter.set_own_peer(own_id);
    // The rest of the world's 255 types stay free for what is not networked.
    constexpr std::size_t most_weapons = 128;
    if (settings_.weapons.size() > most_weapons) warn_once(network.self(), "only the first 128 of its weapons count.");
    double longest_range = 0;
    for (std::size_t i = 0; i < std::min(settings_.weapons.size(), most_weapons); ++i) {
        const Ref<WeaponResource>& resource = settings_.weapons[i];
        const bool is_sound = resource && !resource->template fault<V>();
        Weapon weapon = is_sound ? resource->weapon() : Weapon{};
        for (std::span<const Vec2>* points : {&weapon.recoil, &weapon.spread.points})
            *points = weapon_points_.emplace_back(points->begin(), points->end());
        weapons_.push_back(weapon);
        armaments_.push_back({.range = is_sound ? resource->range() : 0});
        if (is_sound) warn_of_edits(resource);
        if (weapon.speed == instant) longest_range = std::max(longest_range, armaments_.back().range);
    }

    const Vec3 corner{settings_.extent, settings_.extent, settings_.extent};
    rules_ = {.protocol = {.min = -corner,
                           .max = corner,
                           .max_speed = 2 * Protocol{}.max_speed * metre<V>,
                           .start_time = -60,  // A client's first views may be from before the server's clock began.
                           .weapons = weapons_},
              .range = longest_range > 0 ? longest_range : detail::infinity};
    format_ = {.max_entities = settings_.max_entities,
               .position_step = StreamFormat{}.position_step * metre<V>,
               .velocity_step = StreamFormat{}.velocity_step * metre<V>,
               .values = value_kinds_};
    pin_types();
}

template <Vector V>
SharedSession<V>::~SharedSession() {
    stage().reporter.set_own_peer(server_peer);
    stage().catalog.unpin_all();
    Chores chores;
    for (const Actor<V>& actor : actors_) {
        if (!actor.is_there()) continue;
        stage().level.set_identity(actor.node, {});
        actor.sync->set_present(true, chores);
    }
    // The tree may be in the middle of taking the scene away.
    const auto do_chores = [chores](const Variant&) {
        for (const auto& chore : chores) chore();
    };
    const auto entity = std::ranges::find_if(actors_, &Actor<V>::is_there);
    if (!chores.empty()) callable(entity->node, do_chores).call("call_deferred"_name);
}

template <Vector V>
void SharedSession<V>::warn_of_edits(const Ref<WeaponResource>& weapon) {
    const auto warn_of = [network = network_.self()](const char* what) {
        warn_once(network, std::string(what) +
                               " was edited during a networked game. Networked guns keep the old values until the next "
                               "one. To change a gun now, give it another of the listed weapons.");
    };
    const auto on_weapon_edit = [warn_of](const Variant&) { warn_of("one of its weapons"); };
    on_edits_.emplace_back(weapon, "changed"_name, on_weapon_edit);
    if (const Object spread(weapon.get("spread"_name)); spread)
        on_edits_.emplace_back(spread, "changed"_name, on_weapon_edit);

    // A projectile's look and its blast may change.
    const Ref<ProjectileResource<V>> type = weapon->projectile();
    if (!type) return;
    const auto on_type_edit = [warn_of, id = type.id(), revision = type->type_revision()](const Variant&) {
        const Ref<ProjectileResource<V>> edited = Object::from_id(id);
        if (edited->type_revision() != revision) warn_of("the projectile of one of its weapons");
    };
    on_edits_.emplace_back(type, "changed"_name, on_type_edit);
}

template <Vector V>
void SharedSession<V>::pin_types() {
    Catalog<V>& catalog = stage().catalog;
    speed_curves_.resize(weapons_.size());
    for (std::size_t i = 0; i < weapons_.size(); ++i) {
        const Ref<WeaponResource>& resource = settings_.weapons[i];
        Armament<V>& pinned = armaments_[i];
        const bool is_sound = pinned.range > 0 && !resource->template fault<V>();
        const Object type = is_sound ? Object(resource->projectile()) : Object();
        weapons_[i].projectile_type = catalog.type_index(type).value_or(0);
        catalog.pin(weapons_[i].projectile_type);

        pinned.weapon = weapons_[i];
        pinned.type = catalog.type_of(type);
        speed_curves_[i].assign(pinned.type.speed_curve.begin(), pinned.type.speed_curve.end());
        pinned.type.speed_curve = speed_curves_[i];
        if (is_sound) pinned.rules = resource->rules(pinned.type.lifetime);
    }
    found_at_revision_.reset();
}

template <Vector V>
void SharedSession<V>::tidy_ledger() {
    // A client's copy of a projectile may end long before the server's does.
    constexpr double sweep_interval = 30;
    const double now = network_.link().now();
    if (now < next_sweep_) return;
    next_sweep_ = now + sweep_interval;
    this->ledger.sweep(stage().world());
}

template <Vector V>
bool SharedSession<V>::show_reload(const ReloadNews& news) {
    const Ref<GunNode<V>> gun = origin_of(news.owner, news.gun_slot).gun;
    if (!gun || control_of(*gun.get_native()) != Control::remote) return false;
    gun->show_reload(world_, news.step);
    return true;
}

template <Vector V>
void SharedSession<V>::update_actors() {
    const std::uint64_t revision = SyncNode<V>::roster_revision() + GunNode<V>::roster_revision();
    const auto is_as_found = [](const Actor<V>& actor) { return actor.sync->peer() == actor.peer; };
    if (found_at_revision_ == revision && std::ranges::all_of(actors_, is_as_found)) return;
    found_at_revision_ = revision;
    for (const Actor<V>& actor : actors_) {
        if (!actor.is_there()) stage().level.set_identity(actor.node, {});
    }
    find_actors();

    places_.clear();
    actors_by_id_.clear();
    for (Actor<V>& actor : actors_) {
        const bool is_player = actor.peer != server_peer && !actor.guns.empty();
        actor.id = is_player ? static_cast<EntityId>(actor.peer) : actor.stream_id;
        if (is_player && actors_by_id_.contains(actor.id)) {
            warn_once(actor.sync, "its guns do not fire, because peer " + std::to_string(actor.peer) +
                                      " has another entity with guns.");
            actor.id = actor.stream_id;
        }
        actors_by_id_[actor.id] = &actor;
        stage().level.set_identity(
            actor.node, {.id = actor.id, .is_absent = !actor.sync->is_present(), .may_snap = own_id_ == server_peer});
        for (std::size_t slot = 0; slot < actor.guns.size(); ++slot)
            places_[actor.guns[slot].id()] = {&actor, static_cast<std::uint8_t>(slot)};
    }
}

template <Vector V>
void SharedSession<V>::find_actors() {
    actors_.clear();
    std::unordered_map<ObjectId, std::size_t> index_of_node;
    std::unordered_set<EntityId> taken;
    for (const Ref<SyncNode<V>>& sync : SyncNode<V>::all_in(world_.space())) {
        const Object& node = sync->entity();
        if (!node) continue;
        const EntityId stream_id = stage().level.ids().from_path(node);
        if (actors_.size() == settings_.max_entities) {
            warn_once(sync, "it is left out, because the network's max_entities are in use.");
        } else if (!taken.insert(stream_id).second) {
            warn_once(sync,
                      "it is left out, because another has the same parent, or a path with the same hash. Remove or "
                      "rename one.");
        } else {
            index_of_node[node.id()] = actors_.size();
            actors_.push_back({.sync = sync, .node = node, .stream_id = stream_id, .peer = sync->peer()});
        }
    }

    for (const Ref<GunNode<V>>& gun : GunNode<V>::all_in(world_.space())) {
        const Object node =
            nearest_upwards(gun, [&](const Object& above) { return index_of_node.contains(above.id()); });
        if (node) actors_[index_of_node[node.id()]].guns.push_back(gun);
    }
    for (Actor<V>& actor : actors_) {
        std::sort(actor.guns.begin(), actor.guns.end(),
                  [](const Object& a, const Object& b) { return a != b && b.call<bool>("is_greater_than"_name, a); });
        if (actor.guns.size() <= gun_slots) continue;
        warn_once(actor.sync, "only the first 16 guns of an entity are networked.");
        actor.guns.resize(gun_slots);
    }
}

template <Vector V>
typename SharedSession<V>::Place SharedSession<V>::place_of(const GunNode<V>& gun) const {
    const auto found = places_.find(gun.self().id());
    return found != places_.end() ? found->second : Place{};
}

template <Vector V>
BasicWeaponEvent<V> SharedSession<V>::labelled(const GunNode<V>& gun, BasicWeaponEvent<V> shot) const {
    const Place place = place_of(gun);
    shot.owner = place.actor->id;
    shot.slot = place.slot;
    shot.user = 0;
    return shot;
}

template <Vector V>
V SharedSession<V>::clear_muzzle(const V& eye, const V& muzzle, const BasicProjectileType<V>& type) const {
    const double margin = settings_.extent / 2e6;  // Four of the steps in which a shot's place is sent.
    const double barrel = length(muzzle - eye);
    // If the ball has no room at the eye either, at least its centre is kept on this side.
    for (const double radius : {type.radius, 0.0}) {
        const Result<BasicContact<V>> wall = stage().world().scene().cast(
            {.from = eye, .to = muzzle, .radius = radius, .filter = {.mask = type.mask, .targets = false}});
        if (!wall) break;
        if (!wall->started_inside && barrel > 0)
            return eye + (muzzle - eye) * std::max(wall->entry - margin / barrel, 0.0);
    }
    return muzzle;
}

template <Vector V>
const Actor<V>* SharedSession<V>::actor_of(EntityId id) const {
    const auto found = actors_by_id_.find(id);
    return found != actors_by_id_.end() && found->second->is_there() ? found->second : nullptr;
}

template <Vector V>
const Actor<V>* SharedSession<V>::player_of(PeerId peer) const {
    if (const Actor<V>* const armed = actor_of(static_cast<EntityId>(peer))) return armed;
    const auto found =
        std::ranges::find_if(actors_, [&](const Actor<V>& actor) { return actor.peer == peer && actor.is_there(); });
    return found != actors_.end() ? &*found : nullptr;
}

template <Vector V>
Origin SharedSession<V>::origin_of(EntityId owner, std::uint8_t slot) const {
    const Actor<V>* const actor = actor_of(owner);
    // A client's player has that client's id, which says whose shot it is after the node has gone.
    const PeerId peer = EntityIds::is_of_node(owner) ? server_peer : static_cast<PeerId>(owner);
    if (actor == nullptr) return {.peer = peer};
    const std::size_t index = gun_slot_of(slot);
    const Object gun = index < actor->guns.size() ? Object(actor->guns[index]) : Object();
    return {.gun = gun, .shooter = actor->node, .peer = peer};
}

template <Vector V>
Origin SharedSession<V>::origin_of(const Label& label) const {
    const std::optional<ProjectileLedger::Entry> entry = this->ledger.find(label);
    if (!entry) return origin_of(label.owner, label.slot);
    Origin origin = origin_of(entry->first_owner, label.slot);
    origin.shot_number = entry->first_shot;
    return origin;
}

template <Vector V>
Control SharedSession<V>::control_of(const GunNode<V>& gun) const {
    const Actor<V>* const actor = place_of(gun).actor;
    if (actor == nullptr) return Control::local;
    const bool is_own =
        own_id_ == server_peer ? actor->peer == server_peer : actor->id == static_cast<EntityId>(own_id_);
    return is_own ? Control::networked : Control::remote;
}

template <Vector V>
std::optional<std::uint8_t> SharedSession<V>::index_of(const Object& weapon) const {
    for (std::size_t i = 0; i < weapons_.size(); ++i) {
        if (weapon && settings_.weapons[i] == weapon) return static_cast<std::uint8_t>(i);
    }
    return std::nullopt;
}

template <Vector V>
const Armament<V>* SharedSession<V>::armament_of(const GunNode<V>& gun) const {
    const std::optional<std::uint8_t> index = place_of(gun).actor != nullptr ? index_of(gun.weapon()) : std::nullopt;
    return index ? &armaments_[*index] : nullptr;
}

template <Vector V>
bool SharedSession<V>::may_fire(const GunNode<V>& gun) const {
    if (index_of(gun.weapon())) return true;
    warn_once(gun.self(),
              "it cannot fire, because its weapon (that very resource, and not a copy) is not among the weapons of " +
                  name_in_messages(network_.self()) + ".");
    return false;
}

template <Vector V>
bool SharedSession<V>::check(Status status, const char* what) const {
    if (status != Status::ok) warn_once(network_.self(), refusal_of(what, status));
    return status == Status::ok;
}

template struct Actor<Vec2>;
template struct Actor<Vec3>;
template class SharedSession<Vec2>;
template class SharedSession<Vec3>;

}  // namespace deadeye::godot
