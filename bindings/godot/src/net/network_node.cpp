#include "net/network_node.hpp"

#include "generated/properties.hpp"

namespace deadeye::godot {

template <>
const EnumInfo& enum_info<JoinFailure>() {
    static const EnumInfo info{
        "Deadeye",
        "JoinFailure",
        {{"JOIN_FAILURE_FULL", "Full", "The server already has as many clients as its [code]max_clients[/code]."},
         {"JOIN_FAILURE_MISMATCH", "Mismatch",
          "The server has other weapons or has them in another order, or has another [code]extent[/code], "
          "[code]max_entities[/code] or version of Deadeye."},
         {"JOIN_FAILURE_SETUP", "Setup",
          "This client's own settings were refused, or it has too little memory. A warning says which."}}};
    return info;
}

template <Vector V>
Object NetworkNode<V>::connected_peer() const {
    constexpr int connected = 2;  // MultiplayerPeer.CONNECTION_CONNECTED
    const Object multiplayer(self().get("multiplayer"_name));
    auto peer = multiplayer.get<Object>("multiplayer_peer"_name);
    if (peer.is_a("OfflineMultiplayerPeer") || peer.call<int>("get_connection_status"_name) != connected) return {};
    if (!multiplayer.is_a("SceneMultiplayer")) {
        warn_once(self(), "it plays offline, because the multiplayer API is not a SceneMultiplayer.");
        return {};
    }
    return peer;
}

template <Vector V>
void NetworkNode<V>::end_session() {
    if (WorldNode<V>* const world = WorldNode<V>::first_in(this->space()); world != nullptr && session_peer_ != 0)
        world->set_session(nullptr);
    session_peer_ = 0;
    figures = {};
}

template <Vector V>
void NetworkNode<V>::start_frame() {
    if (const std::optional<std::string> problem = this->warning_if_second()) {
        warn_once(self(), *problem);
        return;
    }
    const Object peer = connected_peer();
    WorldNode<V>* const world = peer ? world_for<V>(self(), this->space()) : nullptr;
    if (peer.id() != session_peer_ || world == nullptr) {
        if (session_peer_ != 0 || world == nullptr) link_.clear();
        end_session();
    }
    listen_to(world != nullptr ? Object(self().get("multiplayer"_name)) : Object());
    if (world == nullptr) return;

    if (world->session() == nullptr) {
        for (const std::string& problem : configuration_warnings()) warn_once(self(), problem);
        const auto own_id = peer.call<PeerId>("get_unique_id"_name);
        world->set_session(own_id == server_peer ? start_server(*this, *world) : start_client(*this, *world, own_id));
        session_peer_ = peer.id();
    }
    const Variant delta = self().call("get_physics_process_delta_time"_name);
    link_.pass_time(delta.as<double>());
    Chores chores;
    if (world->session() != nullptr) world->session()->start_frame(delta.as<double>(), chores);
    link_.flush(self());
    // One of these may free this node, so nothing follows.
    for (const auto& chore : chores) chore();
}

template <Vector V>
void NetworkNode<V>::notify(Notification what) {
    if (what == Notification::exit_tree) {
        // So that the server sends nothing more to a node that has gone.
        if (figures.has_joined && connected_peer()) {
            link_.clear();
            link_.send({server_peer, MessageType::leave}, {});
            link_.flush(self());
        }
        end_session();
        link_.clear();
        listen_to({});
    }
    Listed<NetworkNode, V>::notify(what);

    if (what == Notification::enter_tree && !is_in_editor()) {
        // Before every script, so that they aim at what this tick shows.
        constexpr int first_of_all = -1'000'000;
        link_.set_address(EntityIds(Object(self().call("get_viewport"_name))).from_path(self()));
        self().set("process_physics_priority"_name, first_of_all);
        self().call("set_physics_process_internal"_name, true);
    } else if (what == Notification::internal_physics_process) {
        start_frame();
    }
}

template <Vector V>
void NetworkNode<V>::listen_to(const Object& multiplayer) {
    if (multiplayer.id() == heard_multiplayer_.id()) return;
    const Variant receiver = self().get("_receive"_name);
    if (heard_multiplayer_) heard_multiplayer_.call("disconnect"_name, "peer_packet"_name, receiver);
    heard_multiplayer_ = multiplayer;
    if (multiplayer) multiplayer.call("connect"_name, "peer_packet"_name, receiver);
}

template <Vector V>
void NetworkNode<V>::settings_changed() {
    this->update_warnings();
    if (session_peer_ != 0)
        warn_once(self(), "a setting was changed during a networked game, and takes effect in the next one.");
}

template <Vector V>
std::vector<std::string> NetworkNode<V>::configuration_warnings() const {
    std::vector<std::string> problems;
    if (const std::optional<std::string> problem = this->warning_if_second()) problems.push_back(*problem);
    for (std::size_t i = 0; i < settings_.weapons.size(); ++i) {
        const Ref<WeaponResource>& weapon = settings_.weapons[i];
        const std::optional<std::string> fault = weapon ? weapon->template fault<V>() : "is empty";
        if (fault) problems.push_back("Its weapon " + std::to_string(i) + " " + *fault + ".");
    }
    return problems;
}

template <Vector V>
void NetworkNode<V>::describe() {
    using Self = NetworkNode;
    using Settings = NetworkSettings<V>;
    Class<Self> to("Node", "Lag-compensated shooting and smooth remote players, over Godot's multiplayer API.",
                   "Add one beside the [DeadeyeWorld{D}], at the same path on every peer, and list the [member "
                   "weapons]. Give each player a [DeadeyeSync{D}]. It starts by itself once [member "
                   "MultiplayerAPI.multiplayer_peer] is connected, and without a peer the game plays offline.\n"
                   "A client fires at once, at what it shows. The server checks each shot, rewinds the targets to what "
                   "that client saw, and tells everyone. Guns emit their signals on every peer, so deal damage only if "
                   "[method MultiplayerAPI.is_server]. On a client, the hits of other peers' shots come from the "
                   "server, as do the signal that ends a projectile and its blast.\n"
                   "It sends with [method SceneMultiplayer.send_bytes]. If your game does too, pass over the packets "
                   "that begin with the letters [code]Dead[/code].");
    const auto setting = [](auto field) { return [field](Self& self) -> auto& { return self.settings_.*field; }; };
    const auto condition = [](auto field) {
        return [field](Self& self) -> double& { return self.conditions_.*field; };
    };
    to.on_change(&Self::settings_changed)
        .property(
            "weapons", [](Self& self) { return ReadOnly{self.settings_.weapons}; },
            [](Self& self, const ReadOnly<std::vector<Ref<WeaponResource>>>& weapons) {
                self.settings_.weapons = weapons.items;
            },
            hint::plain,
            "Every weapon that a networked gun may hold, up to 128. Every peer must list the same ones in the same "
            "order. Networked guns keep the values that these had when the game began, and editing one during a game "
            "gives a warning. The array is read-only, so in a script assign a whole new one.")
        .property("send_rate", setting(&Settings::send_rate), hint::range("5,240,1,suffix:Hz"),
                  "Snapshots a second. It is rounded to a whole number of physics ticks.")
        .property("prediction", setting(&Settings::prediction), hint::plain,
                  "How a client predicts its own entity under [constant Deadeye.MOVEMENT_SERVER].")
        .property("max_clients", setting(&Settings::max_clients), hint::range("1,1024,1"),
                  "More are turned away, with a warning.")
        .property("max_entities", setting(&Settings::max_entities), hint::range("1,4096,1"),
                  "The most [DeadeyeSync{D}] nodes.")
        .property("extent", setting(&Settings::extent), hint::range("1,1000000,1,suffix:{m}"),
                  "Networked nodes must stay within this of the origin on each axis. Shots are sent to an 8-millionth "
                  "of it.");
    add_referee_tolerances_properties(to, [](Self& self) -> auto& { return self.settings_.tolerances; });
    using ImpactRef = Ref<Impact<V>>;
    using GunRef = Ref<GunName<V>>;
    to.on_change(nullptr)
        .group("Testing")
        .property("simulated_delay", condition(&Conditions::delay), hint::range("0,1,0.001,suffix:s"),
                  "Holds back all that this node sends, to try the game on a bad connection. It acts in one direction, "
                  "so set it on the server and on the client to delay both.")
        .property(
            "simulated_jitter", condition(&Conditions::jitter), hint::range("0,1,0.001,suffix:s"),
            "Holds back each unreliable packet by a random time of up to this, on top of the [member simulated_delay].")
        .property("simulated_loss", condition(&Conditions::loss), hint::range("0,1,0.01"),
                  "The share of the unreliable packets from this node that are dropped.")
        .group("")
        .read_only(
            "has_joined", [](Self& self) { return self.figures.has_joined; },
            "Whether this is a client that is in the game.")
        .read_only(
            "view_delay", [](Self& self) { return self.figures.view_delay; },
            "On a client, how many seconds in the past it shows the others. It follows the connection.")
        .method("_receive", &Self::receive, {"sender", "packet"}, "")
        .template signal<>("joined", {}, "On a client: it is in the game, and its guns work from now on.")
        .template signal<JoinFailure>("join_failed", {"reason"},
                                      "On a client: it cannot enter the game, so its guns do not work. It stays "
                                      "connected until you close the peer.")
        .template signal<PeerId>("peer_joined", {"peer"},
                                 "On the server: a client has agreed with the rules, and is entering the game. This is "
                                 "the place to spawn its player.")
        .template signal<PeerId>(
            "peer_left", {"peer"},
            "On the server: a client that had joined has disconnected, or its network node has left the tree.")
        .template signal<ImpactRef>("hit_predicted", {"impact"},
                                    "On a client: an own shot has met a target here. Either [signal hit_confirmed] or "
                                    "[signal hit_withdrawn] follows, with the same gun, shot number, pellet and node.")
        .template signal<ImpactRef>(
            "hit_confirmed", {"impact"},
            "On a client: the server counts a hit of an own shot, on the part that this names. It may "
            "not have been predicted. This is the place for a hit marker.")
        .template signal<ImpactRef>("hit_withdrawn", {"impact"},
                                    "On a client: the server does not count a hit that was predicted.")
        .template signal<GunRef, std::uint32_t, Refusal>(
            "shot_refused", {"gun", "shot_number", "reason"},
            "On the server and the shooter's client: a shot does not count, and its projectiles "
            "have been taken back. The [param gun] is null if it has gone, and [param shot_number] is the shot's "
            "[member DeadeyeShot{D}.number].")
        .add_to_engine();
}

template class NetworkNode<Vec2>;
template class NetworkNode<Vec3>;

}  // namespace deadeye::godot
