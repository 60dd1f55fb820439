#pragma once

#include "game.hpp"
#include "socket.hpp"

namespace game {

/// Moves everyone, fires the bots' shots, rules on the clients', and streams the result.
class Server {
public:
    Server();
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    void run_tick();
    [[nodiscard]] double time() const { return world_.time(); }
    [[nodiscard]] std::uint16_t port() const { return socket_.port(); }

    struct Score {
        int shots = 0, refused = 0, kills = 0;
        std::size_t stream_bytes = 0, snapshots = 0;
    } score;

private:
    struct Player {
        deadeye::ColliderHandle rig;
        Stance stance{};
        std::uint32_t life = 0;
        double health = 100;
        std::optional<double> respawn_time{};                      ///< While it is dead.
        std::array<deadeye::WeaponState, weapon_count> weapons{};  ///< Of a bot.
        ENetPeer* peer = nullptr;                                  ///< Of a client.
        std::vector<std::uint8_t> notices{};                       ///< For that client, from this tick.
    };

    void spawn_player();
    void move_players();
    void welcome(ENetPeer* peer);
    void take_packet(deadeye::EntityId client, Bytes packet);
    void run_bot(deadeye::EntityId id);
    void take_ruling(const deadeye::Ruling& ruling);
    void explode(const deadeye::Event& end);
    void hurt(deadeye::EntityId id, double damage);
    void send_snapshots();

    deadeye::World world_ = create_world(64);
    deadeye::StreamSender stream_;
    deadeye::Referee referee_;
    Socket socket_{max_clients, 1};
    std::vector<Player> players_;  ///< By id: first the bots, and then the clients.
    int ticks_ = 0;
};

}  // namespace game
