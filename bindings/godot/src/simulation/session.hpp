#pragma once

#include <deadeye/referee.hpp>

#include "simulation/projectile_ledger.hpp"
#include "simulation/reporter.hpp"

namespace deadeye::godot {

template <Vector V>
class GunNode;

/// Who works a gun's trigger, and who judges its shots.
enum class Control {
    local,      ///< This machine does both, and tells nobody.
    networked,  ///< This machine works it, and the server judges.
    remote,     ///< Another machine works it.
};

/// All that decides what a weapon fires.
template <Vector V>
struct Armament {
    Weapon weapon{};
    BasicProjectileType<V> type{};
    double range = 0;  ///< Of a hitscan.
    WeaponRules rules{};
};

/// Changes to the scene that may run the game's own code, which may in turn free anything. So they refer to nothing of
/// the add-on's, and wait until none of it is at work.
using Chores = std::vector<std::function<void()>>;

/// A world's part in a networked game, as the server or as a client. Each tick calls these in this order.
template <Vector V>
class Session {
public:
    Session() = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    virtual ~Session() = default;

    /// Before the game's own `_physics_process`.
    virtual void start_frame(double delta, Chores& chores) = 0;
    /// The time that the tick runs to. If that is not later than the world's, only `finish_tick` follows.
    virtual double tick_end(double delta) = 0;
    /// Takes the tick's events of the projectiles that went through `fire` on any machine.
    virtual void take_events(std::span<const BasicEvent<V>> events) = 0;
    [[nodiscard]] virtual Control control_of(const GunNode<V>& gun) const = 0;
    /// A gun's weapon as the session began with it. Null if the gun is not networked, or its weapon is not listed.
    [[nodiscard]] virtual const Armament<V>* armament_of(const GunNode<V>& gun) const = 0;
    /// False, with a warning, if a networked gun's weapon is not listed.
    [[nodiscard]] virtual bool may_fire(const GunNode<V>& gun) const = 0;
    virtual void fire(GunNode<V>& gun, const BasicWeaponEvent<V>& shot, const ShotOverrides& overrides) = 0;
    virtual void tell_of_reload(const GunNode<V>& gun, WeaponEventKind kind) = 0;
    virtual void finish_tick() = 0;

    /// At any time: tells whoever works a gun that it has more rounds, or without a number that it is as new. False on
    /// a client, which may not.
    virtual bool supply(GunNode<V>& gun, std::optional<std::uint32_t> rounds) = 0;
    [[nodiscard]] virtual bool is_server() const = 0;
    /// It changes a networked projectile on every peer. Null on a client, which may not.
    virtual BasicReferee<V>* referee() = 0;

    ProjectileLedger ledger;
};

}  // namespace deadeye::godot
