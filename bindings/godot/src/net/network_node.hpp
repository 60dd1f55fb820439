#pragma once

#include <deadeye/referee.hpp>

#include "net/link.hpp"
#include "nodes/world_node.hpp"
#include "resources/weapon_resource.hpp"

namespace deadeye::godot {

/// Why a client is not in the game.
enum class JoinFailure { full, mismatch, setup };
template <>
const EnumInfo& enum_info<JoinFailure>();

/// What a session reads when it begins.
template <Vector V>
struct NetworkSettings {
    std::vector<Ref<WeaponResource>> weapons{};
    double send_rate = 30;
    Model prediction = Model::linear;
    std::uint32_t max_clients = 64;
    std::uint32_t max_entities = 256;
    double extent = by_dimension<V>(65536.0, 4096.0);
    RefereeTolerances tolerances{.position = RefereeTolerances{}.position * metre<V>,
                                 .velocity = RefereeTolerances{}.velocity * metre<V>,
                                 .reach = RefereeTolerances{}.reach * metre<V>,
                                 .hit = RefereeTolerances{}.hit * metre<V>};
};

template <Vector V>
class NetworkNode : public Listed<NetworkNode<V>, V> {
public:
    using Dimensions = V;
    static constexpr const char* class_name = by_dimension<V>("DeadeyeNetwork2D", "DeadeyeNetwork3D");
    static void describe();

    using Instance::self;

    [[nodiscard]] const NetworkSettings<V>& settings() const { return settings_; }
    [[nodiscard]] Link& link() { return link_; }
    void send(Message message) { link_.send(std::move(message), conditions_); }

    /// What a client's session tells scripts.
    struct Figures {
        bool has_joined = false;
        double view_delay = 0;
    } figures;

    void notify(Notification what) override;
    [[nodiscard]] std::vector<std::string> configuration_warnings() const override;

private:
    /// The multiplayer peer, if it is a real one and is connected.
    [[nodiscard]] Object connected_peer() const;
    void start_frame();
    void end_session();
    void settings_changed();
    /// Takes the raw packets of this multiplayer API, in place of the last one's.
    void listen_to(const Object& multiplayer);
    void receive(PeerId sender, const std::vector<std::uint8_t>& packet) { link_.receive(sender, packet); }

    NetworkSettings<V> settings_;
    Conditions conditions_;
    Link link_;
    Object heard_multiplayer_;
    ObjectId session_peer_ = 0;
};

/// In server_session.cpp and client_session.cpp. Null, with a warning, if the settings are refused.
template <Vector V>
std::unique_ptr<Session<V>> start_server(NetworkNode<V>& network, WorldNode<V>& world);
template <Vector V>
std::unique_ptr<Session<V>> start_client(NetworkNode<V>& network, WorldNode<V>& world, PeerId own_id);

}  // namespace deadeye::godot
