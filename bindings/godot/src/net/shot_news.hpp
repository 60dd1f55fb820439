#pragma once

// Turns a client's updates of shots into signals.
//
// What an update means can depend on those that follow it: another's hitscan ends at the hits that the server tells of
// next, and a projectile's hit is its last if its end comes next. So updates are noted as they come, and told in one go
// after each call of the reconciler's.

#include <deadeye/reconciler.hpp>
#include <map>

#include "net/shared_session.hpp"

namespace deadeye::godot {

template <Vector V>
class ShotNews {
public:
    using Event = BasicEvent<V>;
    using Update = BasicShotUpdate<V>;

    ShotNews(SharedSession<V>& session, Object network) : session_(session), network_(std::move(network)) {}

    /// Each world numbers its projectile types in its own way. The server has this one for the listed weapon.
    void set_server_type(std::uint16_t type, std::size_t weapon) { weapon_of_server_type_[type] = weapon; }
    /// For a new world and reconciler.
    void restart();

    /// Puts the projectiles of a shot that has just been fired in the ledger, and gives them in order.
    std::vector<ProjectileHandle> list_projectiles(const BasicWeaponEvent<V>& shot, const Weapon& weapon);
    /// Keeps a hitscan's events until its verdict, as the server's hits do not say how fast it arrived.
    void note_own_hitscan(const BasicWeaponEvent<V>& shot, std::span<const Event> events);
    /// Call it from the reconciler's callback, while the world is as the update has left it.
    void note(const Update& update);
    /// `seen` are the events that the reconciler has just predicted hits from, if any.
    void tell(std::span<const Event> seen = {});

private:
    enum class ShotKind { hitscan, projectile };

    struct Item {
        Update update;
        Origin origin;
        ProjectileHandle projectile;                  ///< As scripts know it. None for a hitscan.
        std::vector<ProjectileHandle> projectiles{};  ///< Of a whole shot.
    };

    /// One pellet of a hitscan, as this world had it.
    struct Trace {
        V muzzle{};
        std::vector<Event> events{};
    };

    [[nodiscard]] std::uint16_t own_type(std::uint16_t server_type) const;
    void follow_change(const Update& update);

    [[nodiscard]] Event event_from_server(std::size_t index, ShotKind kind) const;
    [[nodiscard]] bool ends_projectile(std::size_t index) const;
    [[nodiscard]] bool stops_hitscan(std::size_t index, MaterialId material) const;
    void find_surface(Event& event) const;
    [[nodiscard]] V velocity_after(const Event& event) const;
    std::size_t place_hit(const Trace& trace, Event& hit) const;
    void tell_of_confirmed_hit(std::size_t index);
    void forget_traces_of(const Label& shot);
    std::optional<Event> take_prediction(const Update& update);
    void announce_hit(const Name& signal, const Event& event, const Origin& origin) const;
    void tell_of_prediction(const Item& item, std::span<const Event> seen);
    /// Gives the number of the items after it that it has told of too.
    [[nodiscard]] std::size_t tell_of_remote_shot(std::size_t index) const;

    SharedSession<V>& session_;
    Object network_;
    std::unordered_map<std::uint16_t, std::size_t> weapon_of_server_type_;
    std::vector<Item> items_;
    /// The hits that wait for the server's answer, by pellet and target.
    std::multimap<std::pair<PelletKey, EntityId>, Event> predictions_;
    std::map<PelletKey, Trace> own_traces_;
};

}  // namespace deadeye::godot
