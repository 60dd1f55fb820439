// The world's methods that ask about its level, or tell it of a change there.

#include "nodes/world_node.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
struct QueryMethods {
    using Self = WorldNode<V>;
    using Impacts = std::vector<Ref<Impact<V>>>;

    static Ref<Self> find(const NodeRef& node) {
        const Self* const world = Self::first_in(physics_world_of<V>(node).id());
        return world != nullptr ? world->self() : Object();
    }

    static BasicCast<V> cast_of(Stage<V>& stage, const V& from, const V& to, double radius, std::uint32_t mask,
                                const Object& shooter, double rewind) {
        return {.from = from,
                .to = to,
                .radius = radius,
                .time = stage.time_ago(rewind),
                .filter = {.mask = mask, .owner = shooter ? stage.level.id_of(shooter) : no_entity},
                .hits_from_inside = false};
    }

    static Ref<Impact<V>> impact_of(Stage<V>& stage, const BasicContact<V>& contact, const BasicCast<V>& cast) {
        const BasicEvent<V> event{.kind = contact.wall ? EventKind::wall : EventKind::hit,
                                  .time = *cast.time,
                                  .point = contact.point,
                                  .normal = contact.normal,
                                  .velocity = normalized(cast.to - cast.from),
                                  .collider = contact.collider,
                                  .id = contact.id,
                                  .part = contact.part,
                                  .material = contact.material};
        return stage.reporter.impact_of(event, {});
    }

    static Ref<Impact<V>> cast(Self& self, const V& from, const V& to, double radius, std::uint32_t mask,
                               const NodeRef& shooter, double rewind) {
        Stage<V>* const stage = stage_for(self, "cast");
        if (stage == nullptr) return {};
        const BasicCast<V> asked = cast_of(*stage, from, to, radius, mask, shooter, rewind);
        const Result<BasicContact<V>> contact = stage->world().scene().cast(asked);
        if (contact.status == Status::no_contact || !succeeded(self, "cast", contact.status)) return {};
        return impact_of(*stage, *contact, asked);
    }

    static Impacts cast_all(Self& self, const V& from, const V& to, double radius, std::uint32_t mask,
                            const NodeRef& shooter, double rewind) {
        Stage<V>* const stage = stage_for(self, "cast_all");
        if (stage == nullptr) return {};
        const BasicCast<V> asked = cast_of(*stage, from, to, radius, mask, shooter, rewind);
        std::vector<BasicContact<V>> contacts(16);
        const auto found =
            written_into(contacts, [&](auto room) { return stage->world().scene().cast_all(asked, room); });
        succeeded(self, "cast_all", found.status);
        Impacts impacts;
        for (const BasicContact<V>& contact : found) impacts.push_back(impact_of(*stage, contact, asked));
        return impacts;
    }

    static Impacts hitscan(Self& self, const Ref<ProjectileResource<V>>& type, const V& from, const V& to,
                           const NodeRef& shooter, double rewind) {
        Stage<V>* const stage = stage_for(self, "hitscan");
        const std::optional<std::uint16_t> index = stage != nullptr ? stage->catalog.type_index(type) : std::nullopt;
        if (!index) return {};
        const BasicProjectile<V> shot{
            .position = from,
            .velocity = normalized(to - from),
            .time = stage->time_ago(rewind),
            .label = {
                .user = fired_by_no_node, .owner = shooter ? stage->level.id_of(shooter) : no_entity, .type = *index}};
        const Written<BasicEvent<V>> events = stage->hitscan(shot, length(to - from));
        succeeded(self, "hitscan", events.status);
        Impacts impacts;
        for (const BasicEvent<V>& event : events)
            impacts.push_back(stage->reporter.impact_of(event, {.shooter = shooter}));
        return impacts;
    }

    static bool has_line_of_sight(Self& self, const V& from, const V& to, std::uint32_t mask) {
        Stage<V>* const stage = stage_for(self, "has_line_of_sight");
        if (stage == nullptr) return false;
        const Status status = stage->world().scene().line_of_sight(from, to, {}, mask);
        return status != Status::blocked && succeeded(self, "has_line_of_sight", status);
    }

    static typename Reporter<V>::Victims splash(Self& self, const V& position, double radius, std::uint32_t mask,
                                                const V& normal, double rewind, std::uint32_t cover_mask) {
        Stage<V>* const stage = stage_for(self, "splash");
        if (stage == nullptr) return {};
        auto victims = stage->reporter.victims_of({.centre = position,
                                                   .radius = radius,
                                                   .time = stage->time_ago(rewind),
                                                   .normal = normal,
                                                   .mask = mask,
                                                   .cover_mask = cover_mask});
        succeeded(self, "splash", victims.status);
        return *std::move(victims);
    }

    static std::vector<SpatialRef<V>> targets_near(Self& self, const V& position, double radius, std::uint32_t mask) {
        Stage<V>* const stage = stage_for(self, "get_targets_near");
        if (stage == nullptr) return {};
        std::vector<BasicNeighbor<V>> neighbors(64);
        const auto found =
            written_into(neighbors, [&](auto room) { return stage->world().neighbors(position, radius, room, mask); });
        succeeded(self, "get_targets_near", found.status);
        std::vector<SpatialRef<V>> nodes;
        std::unordered_set<ObjectId> counted;
        for (const BasicNeighbor<V>& neighbor : found) {
            const Object node = stage->level.touch(neighbor.collider, neighbor.id, neighbor.part).node;
            if (node && counted.insert(node.id()).second) nodes.emplace_back(node);
        }
        return nodes;
    }

    static void refresh(Self& self, const NodeRef& node) {
        if (node)
            self.mark_changed(node);
        else
            warn(self.self(), "refresh() needs a node, but was given null or one that was freed.");
    }

    static void teleport(Self& self, const NodeRef& node) {
        if (!node)
            warn(self.self(), "teleport() needs a node, but was given null or one that was freed.");
        else if (Stage<V>* const stage = self.stage_if_any())
            stage->level.teleport(node);
    }
};

}  // namespace

template <Vector V>
void add_query_methods(Class<WorldNode<V>>& to) {
    using Methods = QueryMethods<V>;
    const Parameter mask{"collision_mask", all_layers};
    const Parameter rewind{"rewind", 0.0};
    const std::vector<Parameter> of_a_cast{"from", "to", {"radius", 0.0}, mask, {"shooter", Variant()}, rewind};
    to.method("find", &Methods::find, {"node"}, "The world that a node in the tree is in, or null.")
        .method("cast", &Methods::cast, of_a_cast,
                "The first thing that a ray meets, or a ball if it has a [param radius]; or null. It passes through "
                "the [param shooter], if that is a target, and out of a round shape or a box that it starts in. "
                "Targets are met as they were [param rewind] seconds ago, up to [member max_rewind]. Faces are met "
                "from both sides.")
        .method("cast_all", &Methods::cast_all, of_a_cast,
                "As [method cast], but all that it meets in order, through walls too.")
        .method("hitscan", &Methods::hitscan, {"type", "from", "to", {"shooter", Variant()}, rewind},
                "All that happens to an instant shot which pierces, penetrates and ricochets as its [param type] does. "
                "That may be null, for a plain ray. No signal is emitted.")
        .method("has_line_of_sight", &Methods::has_line_of_sight, {"from", "to", mask},
                "Whether no wall is between two points.")
        .method("splash", &Methods::splash,
                {"position", "radius", mask, {"normal", V{}}, rewind, {"cover_mask", all_layers}},
                "The targets that a blast reaches, nearest first, with their cover. For a blast on a surface, its "
                "[param normal] settles which side of a thin wall the blast is on. Only the walls on the layers of "
                "[param cover_mask] give cover.")
        .method("get_targets_near", &Methods::targets_near, {"position", "radius", mask},
                "The targets whose surfaces are within a radius, nearest first, whatever is between.")
        .method("refresh", &Methods::refresh, {"node"},
                "Reads a node and all below it again. Call it after changing their groups or materials, a tile set's "
                "shapes, or the cells of a map that has more than 8,192. See also [member checks_per_tick].")
        .method("teleport", &Methods::teleport, {"node"},
                "Says that a node's move in this frame is a jump, as at a respawn. It meets no shot on the way, and "
                "rewound shots no longer find it where it was.");
}

template void add_query_methods(Class<WorldNode<Vec2>>&);
template void add_query_methods(Class<WorldNode<Vec3>>&);

}  // namespace deadeye::godot
