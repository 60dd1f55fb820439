#pragma once

#include "game.hpp"
#include "socket.hpp"

namespace game {

/// Shows the others a little in the past, shoots at what it shows, and puts right what the server denies.
class Client {
public:
    Client(std::uint16_t server_port, unsigned seed);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;

    /// `now` is on the client's own clock, which has nothing to do with the server's.
    void run_frame(double now, bool is_shooting);

    struct Score {
        int shots = 0, shots_confirmed = 0, rifle_hits = 0, rifle_hits_confirmed = 0;
        int remote_shots = 0, explosions = 0;
        std::size_t rockets_at_joining = 0;
    } score;

private:
    /// What the next reliable packet is.
    enum class Stage : std::uint8_t { id, handshake, world, notices };

    void take_reliable(Bytes packet);
    void take_handshake(Bytes packet);
    void take_update(const deadeye::ShotUpdate& update);
    void play(bool is_shooting);
    void show(deadeye::EntityId id);
    [[nodiscard]] std::optional<deadeye::Vec3> nearest_in_sight(const deadeye::Vec3& eye) const;
    void shoot(double start, double end, bool is_shooting);

    Socket socket_;
    ENetPeer* server_;
    Stage stage_ = Stage::id;
    deadeye::EntityId id_ = deadeye::no_entity;
    std::array<deadeye::Weapon, weapon_count> weapons_;
    std::array<deadeye::WeaponState, weapon_count> weapon_states_{};
    deadeye::World world_ = create_world(0);
    deadeye::StreamReceiver stream_;
    deadeye::Tracker tracker_;
    deadeye::Reconciler reconciler_;
};

}  // namespace game
