#pragma once

// What a server and a client have in common: the rules that they agree on, and the networked entities of the scene.
//
// No message names a node. The stream's id for an entity is the hash of its path. A client's player is known to the
// referee by that client's peer id, which outlasts the node, and its guns by their order in the tree.

#include <deadeye/stream.hpp>

#include "net/gun_messages.hpp"
#include "net/network_node.hpp"
#include "net/sync_node.hpp"
#include "nodes/gun.hpp"

namespace deadeye::godot {

static_assert(referee_slots <= local_slot);

/// With the engine's own headers, a packet of this size is still under the usual MTU.
inline constexpr std::size_t packet_budget = 1150;

template <Vector V>
struct Actor {
    Ref<SyncNode<V>> sync{};
    Object node{};
    EntityId stream_id = no_entity;
    EntityId id = no_entity;  ///< In the world.
    PeerId peer = server_peer;
    std::vector<Ref<GunNode<V>>> guns{};  ///< By slot.

    /// False once the game has taken it out of the tree.
    [[nodiscard]] bool is_there() const { return sync && sync->entity(); }
    /// Where its shots must be in reach of, in the node's own frame.
    [[nodiscard]] V local_eye() const;
};

template <Vector V>
class SharedSession : public Session<V> {
public:
    ~SharedSession() override;

    [[nodiscard]] Control control_of(const GunNode<V>& gun) const override;
    [[nodiscard]] const Armament<V>* armament_of(const GunNode<V>& gun) const override;
    [[nodiscard]] bool may_fire(const GunNode<V>& gun) const override;

    [[nodiscard]] Stage<V>& stage() const { return *world_.stage_if_any(); }
    [[nodiscard]] const WorldNode<V>& world_node() const { return world_; }
    [[nodiscard]] std::span<const Actor<V>> actors() const { return actors_; }
    void send(Message message) { network_.send(std::move(message)); }
    [[nodiscard]] const NetworkSettings<V>& settings() const { return settings_; }
    /// Of one of the listed weapons. Its range is its own, where the rules have the longest of all.
    [[nodiscard]] const Armament<V>& armament(std::size_t weapon) const { return armaments_[weapon]; }
    /// The slot may be either of a gun's two.
    [[nodiscard]] Origin origin_of(EntityId owner, std::uint8_t slot) const;
    /// Who fired a pellet, whoever owns it now.
    [[nodiscard]] Origin origin_of(const Label& label) const;
    /// By its id in the world. Null if there is none.
    [[nodiscard]] const Actor<V>* actor_of(EntityId id) const;
    /// The entity that a client moves: the one with its guns, or else its first. Null if it has none.
    [[nodiscard]] const Actor<V>* player_of(PeerId peer) const;
    [[nodiscard]] std::optional<std::uint8_t> index_of(const Object& weapon) const;
    /// Warns, once, unless the status is `ok`.
    bool check(Status status, const char* what) const;

protected:
    struct Place {
        const Actor<V>* actor = nullptr;
        std::uint8_t slot = 0;
    };

    SharedSession(NetworkNode<V>& network, WorldNode<V>& world, PeerId own_id);

    /// Gives the weapons their types in the present stage, and keeps those as they are.
    void pin_types();
    void update_actors();
    /// Call it at each tick.
    void tidy_ledger();
    /// Has a gun that another peer works show a step of its reload. False if there is no such gun.
    bool show_reload(const ReloadNews& news);

    /// Its actor is null for a gun that is not networked.
    [[nodiscard]] Place place_of(const GunNode<V>& gun) const;
    /// A networked gun's shot, as the referee knows it: by its shooter's id and its slot, and by no node.
    [[nodiscard]] BasicWeaponEvent<V> labelled(const GunNode<V>& gun, BasicWeaponEvent<V> shot) const;
    /// A muzzle, drawn back towards the eye until a shot of this type starts clear of any wall between the two.
    [[nodiscard]] V clear_muzzle(const V& eye, const V& muzzle, const BasicProjectileType<V>& type) const;

    NetworkNode<V>& network_;
    WorldNode<V>& world_;
    const NetworkSettings<V> settings_;
    const PeerId own_id_;
    const std::array<GameValue, value_slot::count> value_kinds_ = value_kinds();
    std::vector<Weapon> weapons_;
    ShotRules rules_;
    StreamFormat format_;
    std::vector<Actor<V>> actors_;

private:
    void find_actors();
    void warn_of_edits(const Ref<WeaponResource>& weapon);

    std::vector<std::vector<Vec2>> weapon_points_;     ///< What the weapons' spans refer to.
    std::vector<std::vector<SpeedKey>> speed_curves_;  ///< What the types' spans refer to.
    std::vector<Armament<V>> armaments_;
    std::vector<Connection> on_edits_;
    double next_sweep_ = 0;
    std::unordered_map<ObjectId, Place> places_;
    std::unordered_map<EntityId, const Actor<V>*> actors_by_id_;
    std::optional<std::uint64_t> found_at_revision_;
};

}  // namespace deadeye::godot
