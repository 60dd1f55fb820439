#include "level/scene_level.hpp"

#include "engine/tree.hpp"
#include "level/csg.hpp"
#include "level/play_state.hpp"

namespace deadeye::godot {
namespace {

/// Polling a map reads all its cells at once. Past this cost, which is 8,192 cells, that would make a tick stumble.
constexpr std::size_t most_polled_cost = 1025;

bool moves_by_nature(Source source) {
    return source == Source::animatable_body || source == Source::moving_body || source == Source::bone ||
           source == Source::area;
}

}  // namespace

template <Vector V>
SceneLevel<V>::SceneLevel(const Object& world_node, const LevelOptions& options, Simulation<V>& simulation,
                          Catalog<V>& catalog)
    : physics_world_(physics_world_of<V>(world_node)),
      options_(options),
      simulation_(simulation),
      reader_(catalog),
      ids_(world_node.call<Object>("get_viewport"_name)) {
    const auto tree = world_node.call<Object>("get_tree"_name);
    root_ = is_in_editor() ? world_node.call<Object>("get_viewport"_name) : tree.get<Object>("root"_name);
    on_arrival_ = Connection(tree, "node_added"_name, [this](const Variant& node) { note_arrival(Object(node)); });
    on_departure_ =
        Connection(tree, "node_removed"_name, [this](const Variant& node) { note_departure(Object(node)); });
    refresh(root_);
}

template <Vector V>
void SceneLevel<V>::set_options(const LevelOptions& options) {
    const bool takes_other_nodes = options.collision_mask != options_.collision_mask ||
                                   options.collides_with_areas != options_.collides_with_areas ||
                                   options.mesh_layer != options_.mesh_layer;
    options_ = options;
    if (takes_other_nodes) refresh(root_);
}

template <Vector V>
void SceneLevel<V>::mark(const Object& node) {
    if (is_pending_.insert(node.id()).second) pending_.push_back(node);
}

template <Vector V>
void SceneLevel<V>::note_arrival(const Object& node) {
    const Source source = source_of<V>(node);
    if (source != Source::none) mark(source == Source::shape ? parent_of(node) : node);
    if (source == Source::csg) mark(csg_root_of(node));
}

template <Vector V>
void SceneLevel<V>::note_departure(const Object& node) {
    const Source source = source_of<V>(node);
    if (source == Source::shape) mark(parent_of(node));
    detach_hit_box(node);
    forget(node.id());
    ids_.forget(node.id());
    identities_.erase(node.id());
}

template <Vector V>
void SceneLevel<V>::refresh(const Object& node) {
    for_each_below(node, [this](const Object& below) { note_arrival(below); });
}

template <Vector V>
void SceneLevel<V>::teleport(const Object& node) {
    for_each_below(node, [this](const Object& below) {
        const auto entry = entries_.find(below.id());
        if (entry == entries_.end()) return;
        entry->second.body.mark_teleport();
        join(lively_, entry->second);
    });
}

template <Vector V>
void SceneLevel<V>::snap_pose(EntityId id) {
    const auto main_body = main_body_of_id_.find(id);
    const auto entry = main_body != main_body_of_id_.end() ? entries_.find(main_body->second) : entries_.end();
    if (entry != entries_.end()) entry->second.body.mark_snap();
}

template <Vector V>
void SceneLevel<V>::set_identity(const Object& node, const Identity& identity) {
    const auto known = identities_.find(node.id());
    if ((known != identities_.end() ? known->second : Identity{}) == identity) return;
    if (identity == Identity{})
        identities_.erase(known);
    else
        identities_[node.id()] = identity;
    refresh(node);
}

template <Vector V>
void SceneLevel<V>::attach_hit_box(const Object& box) {
    const Object body = body_of_hit_box<V>(box);
    if (!body) return detach_hit_box(box);
    const auto known = body_of_hit_box_.find(box.id());
    if (known == body_of_hit_box_.end() || known->second != body) {
        detach_hit_box(box);
        body_of_hit_box_[box.id()] = body;
        hit_boxes_of_body_[body.id()].push_back(box);
    }
    mark(body);
}

template <Vector V>
void SceneLevel<V>::detach_hit_box(const Object& box) {
    const auto known = body_of_hit_box_.extract(box.id());
    if (!known) return;
    const Object& body = known.mapped();
    std::vector<Object>& boxes = hit_boxes_of_body_[body.id()];
    std::erase(boxes, box);
    if (boxes.empty()) hit_boxes_of_body_.erase(body.id());
    mark(body);
}

template <Vector V>
std::span<const Object> SceneLevel<V>::hit_boxes_of(const Object& body) const {
    const auto found = hit_boxes_of_body_.find(body.id());
    return found != hit_boxes_of_body_.end() ? found->second : std::span<const Object>();
}

template <Vector V>
void SceneLevel<V>::take_pending(bool is_in_tick) {
    if (pending_.empty()) return;
    const auto is_here = [&](const Object& node) {
        return is_in_tree(node) && physics_world_of<V>(node) == physics_world_;
    };
    // Hit boxes go first, as each marks its body.
    for (const Object& node : std::vector(pending_)) {
        const Source source = is_in_tree(node) ? source_of<V>(node) : Source::none;
        if ((source == Source::hit_box || source == Source::area) && is_here(node)) attach_hit_box(node);
    }

    is_pending_.clear();
    for (const Object& node : std::exchange(pending_, {})) {
        const bool is_new = !entries_.contains(node.id());
        Entry* const entry = is_here(node) ? read(node) : nullptr;
        if (entry == nullptr) continue;
        if (!is_in_tick || entry->rota != &lively_) entry->body.settle();
        // A script often adds a node first, and puts it in its place afterwards.
        if (is_new && !is_in_tick) entry->body.mark_teleport();
    }
}

template <Vector V>
std::optional<typename SceneLevel<V>::Identity> SceneLevel<V>::identity_above(const Object& node) const {
    if (identities_.empty()) return std::nullopt;
    const Object holder = nearest_upwards(node, [&](const Object& above) { return identities_.contains(above.id()); });
    return holder ? std::optional(identities_.at(holder.id())) : std::nullopt;
}

template <Vector V>
typename SceneLevel<V>::Entry* SceneLevel<V>::read(const Object& node) {
    const Source source = source_of<V>(node);
    const std::span<const Object> hit_boxes = hit_boxes_of(node);
    const Role role = role_of(node, source, !hit_boxes.empty(), options_);
    if (role == Role::left_out || (hit_boxes.empty() && body_of_hit_box_.contains(node.id()))) {
        forget(node.id());
        return nullptr;
    }

    Entry& entry = entries_.try_emplace(node.id(), node, simulation_, owners_).first->second;
    const std::optional<Identity> identity = identity_above(node);
    if (moves_by_nature(source) || identity || !hit_boxes.empty()) join(lively_, entry);
    if (entry.rota == nullptr) join(still_, entry);
    entry.source = source;
    entry.fingerprint = fingerprint_of<V>(node, source, hit_boxes);

    // An area or a ragdoll's bone is a part of the body above it, whose own shots must pass through it.
    const auto is_moving_body = [](const Object& above) { return source_of<V>(above) == Source::moving_body; };
    const Object whole = role == Role::target && !identity ? nearest_upwards(node, is_moving_body) : Object();
    const typename TrackedBody<V>::Traits traits{.id = identity ? identity->id : ids_.of(whole ? whole : node),
                                                 .is_wall = role == Role::wall,
                                                 .rewinds = source == Source::animatable_body || identity,
                                                 .may_snap = identity && identity->may_snap};
    const bool is_absent = identity && identity->is_absent;
    std::vector<Solid<V>> solids;
    if (!is_absent) solids = reader_.read(node, source, hit_boxes, options_);
    if (!play_state_at(node).is_in_play) {
        for (Solid<V>& solid : solids) solid.layers = 0;
    }
    entry.body.set_solids(std::move(solids), traits);

    ObjectId& main_body = main_body_of_id_[traits.id];
    if (!entries_.contains(main_body) || !hit_boxes.empty()) main_body = node.id();
    return &entry;
}

template <Vector V>
void SceneLevel<V>::forget(ObjectId node) {
    const auto entry = entries_.extract(node);
    if (!entry) return;
    leave_rota(entry.mapped());
    const auto main_body = main_body_of_id_.find(entry.mapped().body.traits().id);
    if (main_body != main_body_of_id_.end() && main_body->second == node) main_body_of_id_.erase(main_body);
}

template <Vector V>
void SceneLevel<V>::join(Rota& rota, Entry& entry) {
    if (entry.rota == &rota) return;
    leave_rota(entry);
    entry.rota = &rota;
    entry.place_in_rota = rota.entries.size();
    rota.entries.push_back(&entry);
}

template <Vector V>
void SceneLevel<V>::leave_rota(Entry& entry) {
    if (entry.rota == nullptr) return;
    std::vector<Entry*>& entries = std::exchange(entry.rota, nullptr)->entries;
    entries.back()->place_in_rota = entry.place_in_rota;
    entries[entry.place_in_rota] = entries.back();
    entries.pop_back();
}

template <Vector V>
void SceneLevel<V>::poll(Rota& rota) {
    rota.credit = std::min<std::int64_t>(rota.credit, 0) + options_.checks_per_tick;
    std::vector<Entry*> changed;
    for (std::size_t polled = 0; polled < rota.entries.size() && rota.credit > 0; ++polled) {
        rota.next = (rota.next + 1) % rota.entries.size();
        Entry& entry = *rota.entries[rota.next];
        const Object& node = entry.body.node();
        const bool is_polled = entry.fingerprint.cost <= most_polled_cost || entry.source != Source::map;
        rota.credit -= is_polled ? static_cast<std::int64_t>(entry.fingerprint.cost) : 1;

        const bool has_other_shapes =
            is_polled && fingerprint_of<V>(node, entry.source, hit_boxes_of(node)).hash != entry.fingerprint.hash;
        if (has_other_shapes || entry.body.has_stale_form()) mark(node);
        if (&rota == &still_ && (has_other_shapes || entry.body.has_moved())) changed.push_back(&entry);
    }
    for (Entry* entry : changed) join(lively_, *entry);
}

template <Vector V>
void SceneLevel<V>::start_tick(double seconds) {
    poll(lively_);
    poll(still_);
    take_pending(true);
    for (Entry* entry : lively_.entries) {
        if (!entry->body.read_place()) continue;
        entry->body.start_move(seconds, options_.teleport_speed);
        moving_.push_back(entry);
    }
}

template <Vector V>
void SceneLevel<V>::finish_tick() {
    for (Entry* entry : moving_) entry->body.finish_move();
    moving_.clear();
}

template <Vector V>
void SceneLevel<V>::follow_editor() {
    poll(lively_);
    poll(still_);
    take_pending(false);
    for (Entry* entry : lively_.entries) {
        entry->body.mark_teleport();
        entry->body.settle();
    }
}

template <Vector V>
Object SceneLevel<V>::holder_of(const Object& node) const {
    return nearest_upwards(
        node, [&](const Object& above) { return entries_.contains(above.id()) || identities_.contains(above.id()); });
}

template <Vector V>
void SceneLevel<V>::find_bodies(const Object& node, std::vector<const TrackedBody<V>*>& found) const {
    if (const auto entry = entries_.find(node.id()); entry != entries_.end()) {
        const TrackedBody<V>& body = entry->second.body;
        if (found.empty() || found.front()->traits().id != body.traits().id) found.push_back(&body);
        return;
    }
    const auto count = node.call<std::int64_t>("get_child_count"_name);
    for (std::int64_t i = 0; i < count && found.size() < 2; ++i)
        find_bodies(node.call<Object>("get_child"_name, i), found);
}

template <Vector V>
const TrackedBody<V>* SceneLevel<V>::body_for(const Object& node) const {
    std::vector<const TrackedBody<V>*> below;
    find_bodies(node, below);
    return below.empty() ? target_above(node) : below.front();
}

template <Vector V>
const TrackedBody<V>* SceneLevel<V>::target_above(const Object& node) const {
    const auto above = entries_.find(holder_of(node).id());
    return above != entries_.end() && !above->second.body.traits().is_wall ? &above->second.body : nullptr;
}

template <Vector V>
EntityId SceneLevel<V>::id_of(const Object& node) {
    if (const std::optional<Identity> identity = identity_above(node)) return identity->id;
    std::vector<const TrackedBody<V>*> below;
    find_bodies(node, below);
    if (below.size() > 1) {
        warn_once(node, "as a shooter or an exclusion it stands for no body, because there are several below it.");
        return no_entity;
    }
    const TrackedBody<V>* const body = below.empty() ? target_above(node) : below.front();
    if (body == nullptr) return no_entity;
    ids_.note_shooter(body->traits().id);
    return body->traits().id;
}

template <Vector V>
Touch<V> SceneLevel<V>::touch(ColliderHandle handle, EntityId id, std::uint32_t part) const {
    ObjectId node = 0;
    if (handle && handle.index < owners_.size())
        node = owners_[handle.index].node;
    else if (const auto main_body = main_body_of_id_.find(id); main_body != main_body_of_id_.end())
        node = main_body->second;
    const auto entry = entries_.find(node);
    return entry != entries_.end() ? entry->second.body.touch(handle, part) : Touch<V>{.node = Object::from_id(node)};
}

template class SceneLevel<Vec2>;
template class SceneLevel<Vec3>;

}  // namespace deadeye::godot
