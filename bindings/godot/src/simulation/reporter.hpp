#pragma once

// Turns the core's events into signals.
//
// A handler may do anything, such as free the gun or change the scene. So no signal is emitted while a tick is at work:
// they wait in an outbox, which refers to nothing of the world's. Nothing is made for a signal that has no connection.

#include <deadeye/weapon.hpp>
#include <map>

#include "engine/class.hpp"
#include "level/scene_level.hpp"
#include "simulation/results.hpp"
#include "simulation/wall_passages.hpp"

namespace deadeye::godot {

struct Announcement {
    Object emitter;
    std::vector<Variant> signal_and_arguments;
};
using Outbox = std::vector<Announcement>;
void emit_all(const Outbox& outbox);

inline bool is_connected(const Object& emitter, const Name& signal) {
    return emitter.call<bool>("has_connections"_name, signal);
}

/// Who fired a shot. Either may be none.
struct Origin {
    Object gun{};
    Object shooter{};
    std::optional<std::int32_t> peer{};          ///< That worked the gun. Absent for a shot that is not networked.
    std::optional<std::uint32_t> shot_number{};  ///< The one that it was fired with, which a parry does not change.
};

template <Vector V>
class Reporter {
public:
    using Victims = std::vector<Ref<BlastVictim<V>>>;

    Reporter(Object world_node, const BasicWorld<V>& world, const Catalog<V>& catalog, const SceneLevel<V>& level)
        : world_node_(std::move(world_node)), world_(world), catalog_(catalog), level_(level) {}

    /// The peer that is named for the shots that no network carries. Until this is called, it is the server's id.
    void set_own_peer(std::int32_t peer) { own_peer_ = peer; }

    template <class... Arguments>
    void announce(const Object& emitter, const Name& signal, const Arguments&... arguments) {
        if (is_connected(emitter, signal)) outbox_.push_back({emitter, {signal, arguments...}});
    }
    /// Has the gun and the world each emit the event's signal, and that of its blast if it has one.
    void report(const BasicEvent<V>& event, const Origin& origin);
    /// A hitscan's events come pellet by pellet. Those beyond `range` are left out.
    void report_shot(const Origin& origin, const Weapon& weapon, double range, const BasicWeaponEvent<V>& shot,
                     std::span<const BasicEvent<V>> events, std::span<const ProjectileHandle> projectiles);
    void report_removal(ProjectileHandle projectile) {
        announce(world_node_, "projectile_removed"_name, projectile_id(projectile));
    }
    /// Call it at the end of each tick.
    Outbox take_outbox() {
        known_connections_.clear();
        return std::exchange(outbox_, {});
    }

    [[nodiscard]] Ref<Impact<V>> impact_of(const BasicEvent<V>& event, const Origin& origin) const;
    /// Each node once, nearest first.
    Result<Victims> victims_of(const BasicSplash<V>& splash);

private:
    /// As `is_connected`, for use within a tick. No script runs in one, so the engine is asked only once.
    bool is_heard(const Object& emitter, const Name& signal);
    /// Gives both the arguments that `make` gives, if either has a connection.
    template <class Make>
    void announce_to_both(const Object& gun, const Name& signal, const Make& make);
    void report_blast(const BasicEvent<V>& event, const Origin& origin);
    void check_muzzle(const BasicEvent<V>& event, const Origin& origin) const;

    Object world_node_;
    const BasicWorld<V>& world_;
    const Catalog<V>& catalog_;
    const SceneLevel<V>& level_;
    std::int32_t own_peer_ = 1;  ///< Godot gives this id to a machine that is no client.
    WallPassages<V> passages_;
    Outbox outbox_;
    std::map<std::pair<ObjectId, const Name*>, bool> known_connections_;
    std::vector<BasicVictim<V>> victims_;
};

/// The signals that a gun has for its own projectiles, and a world for all.
template <Vector V, class T>
void add_impact_signals(Class<T>& to) {
    using ImpactRef = Ref<Impact<V>>;
    to.template signal<ImpactRef>("hit", {"impact"},
                                  "A shot struck something, and the impact's [code]kind[/code] says how: it met a "
                                  "target, it stopped in, stuck to or went into a wall, or a target came within its "
                                  "proximity radius. On a network, deal damage on the server alone.")
        .template signal<ImpactRef>("bounced", {"impact"}, "A shot bounced or ricocheted.")
        .template signal<ImpactRef>("exited", {"impact"}, "A shot came out of the far side of a wall.")
        .template signal<ImpactRef>("rested", {"impact"}, "A projectile came to rest on a wall.")
        .template signal<ImpactRef>("stuck", {"impact"},
                                    "A projectile stuck to a wall or a target, after its [signal hit].")
        .template signal<ImpactRef>("expired", {"impact"}, "A projectile's lifetime ended, or it was detonated.")
        .template signal<ImpactRef, typename Reporter<V>::Victims>(
            "exploded", {"impact", "victims"},
            "A projectile that has a blast radius ended, in any way. The [param victims] are the targets of its "
            "collision mask that the blast reaches, its shooter too, nearest first.");
}

}  // namespace deadeye::godot
