// The world's methods that launch, read and change single projectiles.

#include "nodes/local_shot.hpp"
#include "nodes/world_node.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
struct ProjectileMethods {
    using Self = WorldNode<V>;
    using TypeRef = Ref<ProjectileResource<V>>;
    using InstanceRef =
        Ref<std::conditional_t<is_3d<V>, Builtin<"MultiMeshInstance3D">, Builtin<"MultiMeshInstance2D">>>;

    /// Absent, with a warning, if so many of that type cannot be launched.
    static std::optional<Label> label_for(Self& self, const char* method, const TypeRef& type, const Object& shooter,
                                          std::size_t count) {
        if (!type) warn(self.self(), std::string(method) + "() needs a projectile type, but was given null.");
        Stage<V>* const stage = type ? stage_for(self, method) : nullptr;
        const std::optional<std::uint16_t> index = stage != nullptr ? stage->catalog.type_index(type) : std::nullopt;
        if (!index || !self.make_room(count)) return std::nullopt;
        if (!shooter) return Label{.user = fired_by_no_node, .type = *index, .slot = local_slot};
        return Label{.user = shooter.id(), .owner = stage->level.id_of(shooter), .type = *index, .slot = local_slot};
    }

    static std::int64_t spawn(Self& self, const TypeRef& type, const V& position, const V& velocity,
                              const NodeRef& shooter) {
        const std::optional<Label> label = label_for(self, "spawn", type, shooter, 1);
        if (!label) return 0;
        const auto handle = self.stage().world().spawn({.position = position, .velocity = velocity, .label = *label});
        return succeeded(self, "spawn", handle.status) ? projectile_id(*handle) : 0;
    }

    static void spawn_many(Self& self, const TypeRef& type, const std::vector<V>& positions,
                           const std::vector<V>& velocities, const NodeRef& shooter) {
        if (positions.size() != velocities.size() && positions.size() != 1) {
            warn(self.self(), "spawn_many() needs one position, or one for each velocity.");
            return;
        }
        const std::optional<Label> label = label_for(self, "spawn_many", type, shooter, velocities.size());
        if (!label) return;
        const auto projectile_at = [&](std::uint32_t i) -> Result<BasicProjectile<V>> {
            return {.value = {.position = positions[positions.size() == 1 ? 0 : i],
                              .velocity = velocities[i],
                              .label = *label}};
        };
        succeeded(self, "spawn_many",
                  self.stage().world().spawn_all(static_cast<std::uint32_t>(velocities.size()), projectile_at));
    }

    static ProjectileHandle handle_of(Self& self, std::int64_t id) {
        return self.session() != nullptr ? self.session()->ledger.handle_of(id) : projectile_handle(id);
    }

    /// Whether other peers have it too. It must be there.
    static bool is_shared(Self& self, ProjectileHandle handle) {
        return self.session() != nullptr && is_networked(self.stage_if_any()->world().info(handle)->label);
    }

    /// False if it has gone; and, with a warning, if it is the server's to change.
    static bool may_change(Self& self, std::int64_t id, const char* method) {
        if (!has(self, id)) return false;
        if (!is_shared(self, handle_of(self, id)) || self.session()->is_server()) return true;
        warn_once(self.self(), std::string("only the server may call ") + method +
                                   "() on a networked projectile. It then tells the clients.");
        return false;
    }

    static Status change(Self& self, ProjectileHandle handle, const ProjectileChange& change) {
        BasicWorld<V>& world = self.stage_if_any()->world();
        return is_shared(self, handle) ? self.session()->referee()->change(handle, change, world)
                                       : world.change(handle, change);
    }

    static Result<BasicBody<V>> body_of(Self& self, std::int64_t id) {
        Stage<V>* const stage = self.stage_if_any();
        return stage != nullptr ? stage->world().body(handle_of(self, id)) : Result<BasicBody<V>>{Status::stale_handle};
    }
    static bool has(Self& self, std::int64_t id) { return static_cast<bool>(body_of(self, id)); }
    static V position_of(Self& self, std::int64_t id) { return body_of(self, id)->position; }
    static V velocity_of(Self& self, std::int64_t id) { return body_of(self, id)->velocity; }

    static void redirect(Self& self, std::int64_t id, const V& velocity, const NodeRef& shooter) {
        if (!may_change(self, id, "redirect_projectile")) return;
        Stage<V>& stage = self.stage();
        const ProjectileHandle handle = handle_of(self, id);
        const BasicBody<V> body{position_of(self, id), velocity};
        const Status status = is_shared(self, handle) ? self.session()->referee()->update(handle, body, stage.world())
                                                      : stage.world().update(handle, body);
        if (!succeeded(self, "redirect_projectile", status) || !shooter) return;

        const EntityId owner = stage.level.id_of(shooter);
        const Label old_label = stage.world().info(handle)->label;
        change(self, handle, {.owner = owner});
        if (is_shared(self, handle))
            self.session()->ledger.follow(old_label, stage.world().info(handle)->label, handle);
    }

    static void detonate(Self& self, std::int64_t id) {
        if (may_change(self, id, "detonate_projectile")) change(self, handle_of(self, id), {.lifetime = 0});
    }

    static void home(Self& self, std::int64_t id, const NodeRef& target) {
        if (!has(self, id)) return;
        Stage<V>& stage = self.stage();
        if (is_shared(self, handle_of(self, id)))
            warn_once(self.self(), "home_projectile() did nothing, because networked projectiles do not home.");
        else
            stage.world().home_on(handle_of(self, id), homing_handle(self.self(), stage.level, target));
    }

    static void remove(Self& self, std::int64_t id) {
        if (!may_change(self, id, "remove_projectile")) return;
        Stage<V>& stage = *self.stage_if_any();
        const ProjectileHandle handle = handle_of(self, id);
        if (is_shared(self, handle)) {
            self.session()->ledger.erase(stage.world().info(handle)->label);
            self.session()->referee()->remove(handle, stage.world());
        } else {
            stage.world().remove(handle);
        }
        stage.reporter.report_removal(handle);
    }

    static std::vector<std::int64_t> all_near(Self& self, const V& position, double radius, const TypeRef& type) {
        std::vector<std::int64_t> ids;
        Stage<V>* const stage = self.stage_if_any();
        if (stage == nullptr || radius < 0) return ids;
        const ProjectileArrays live = stage->world().projectiles();
        for (std::size_t i = 0; i < live.handle.size(); ++i) {
            const Vec3 place{live.position.x[i], live.position.y[i], is_3d<V> ? live.position.z[i] : 0};
            const V gap = vec_cast<V>(place) - position;
            const bool is_wanted = type.id() == 0 || stage->catalog.resource_of(live.label[i].type) == type;
            if (!is_wanted || !(dot(gap, gap) <= radius * radius)) continue;
            const Session<V>* const session = self.session();
            ids.push_back(projectile_id(
                session != nullptr ? session->ledger.first_handle_of(live.label[i], live.handle[i]) : live.handle[i]));
        }
        return ids;
    }

    static void clear(Self& self, const TypeRef& type) {
        for (const std::int64_t id : all_near(self, {}, detail::infinity, type)) {
            // A client drops its copies of networked ones, as it may be about to leave. Their ends are still told.
            const ProjectileHandle handle = handle_of(self, id);
            if (is_shared(self, handle) && !self.session()->is_server())
                self.stage_if_any()->world().remove(handle);
            else
                remove(self, id);
        }
    }

    static InstanceRef multimesh_instance(Self& self, const TypeRef& type) {
        Stage<V>* const stage = type ? stage_for(self, "get_multimesh_instance") : nullptr;
        return stage != nullptr ? stage->drawing.instance_of(type) : Object();
    }
};

}  // namespace

template <Vector V>
void add_projectile_methods(Class<WorldNode<V>>& to) {
    using Methods = ProjectileMethods<V>;
    const Parameter shooter{"shooter", Variant()};
    const Parameter any_type{"type", Variant()};
    to.method("spawn", &Methods::spawn, {"type", "position", "velocity", shooter},
              "Launches one projectile with no gun, and gives its id, or 0 if it was refused. It passes through the "
              "[param shooter]. A network does not carry it.")
        .method("spawn_many", &Methods::spawn_many, {"type", "positions", "velocities", shooter},
                "Launches a projectile for each velocity, or none if any is refused. They may share one position.")
        .method("has_projectile", &Methods::has, {"id"},
                "Whether a projectile is still there. For one that is not, the other methods do nothing and give zero.")
        .method("get_projectile_position", &Methods::position_of, {"id"},
                "Where a projectile was at the end of the last tick.")
        .method("get_projectile_velocity", &Methods::velocity_of, {"id"},
                "A projectile's velocity at the end of the last tick.")
        .method(
            "redirect_projectile", &Methods::redirect, {"id", "velocity", shooter},
            "Gives a projectile a new velocity. For a parry, name a [param shooter]: it then passes through that one, "
            "and can hit whoever fired it. Its impacts still name the first shooter. For a networked projectile, call "
            "it on the server.")
        .method("home_projectile", &Methods::home, {"id", "target"},
                "Has a projectile steer at a target, if its type has a turn rate. With null it flies on. Networked "
                "projectiles do not home.")
        .method("remove_projectile", &Methods::remove, {"id"},
                "Takes a projectile away with no impact or blast, and emits [signal projectile_removed]. For a "
                "networked projectile, call it on the server.")
        .method("detonate_projectile", &Methods::detonate, {"id"},
                "Ends a projectile's lifetime, so that in the next tick it emits [signal expired], and [signal "
                "exploded] if it has a blast radius. For a networked projectile, call it on the server.")
        .method("get_projectiles_near", &Methods::all_near, {"position", "radius", any_type},
                "The ids of the projectiles whose centres are within a radius, of one type or of all: for grazing, or "
                "a bomb that clears bullets.")
        .method("clear", &Methods::clear, {any_type},
                "Takes away the projectiles of one type, or all, as [method remove_projectile] does. A client drops "
                "only its own copies of networked ones, and still hears how they end.")
        .method("get_multimesh_instance", &Methods::multimesh_instance, {"type"},
                "The node that draws a type, to set its render layers or its order.");
}

template void add_projectile_methods(Class<WorldNode<Vec2>>&);
template void add_projectile_methods(Class<WorldNode<Vec3>>&);

}  // namespace deadeye::godot
