#pragma once

// The server's account of its clients' guns: which weapon the referee has for each, and with how many rounds.
//
// A client fires on from its old ammunition until it hears of a refill, and the referee cannot tell those shots from
// the later ones. So a refill arms the gun's other slot, and the client fires from that once it has heard. The former
// slot is closed when its last shot has been judged. Only then can there be another refill.

#include <map>

#include "net/shared_session.hpp"

namespace deadeye::godot {

template <Vector V>
class Armoury {
public:
    Armoury(SharedSession<V>& session, BasicReferee<V>& referee) : session_(session), referee_(referee) {}

    void add_client(PeerId peer);
    /// Call it while the referee still has the shooter.
    void remove_client(PeerId peer);

    /// More rounds for a gun, or without a number a refill. They wait until its client is in the game.
    void owe(ObjectId gun, std::optional<std::uint32_t> rounds);
    /// Drops what is owed to the guns that have gone, or that no client works.
    void forget_other_guns();
    /// The message must be from a client that has been added.
    void take_report(const Message& message);

    /// Call it before a client's shots are judged. A client that has not heard of a refill after `patience` seconds
    /// loses its old ammunition all the same.
    void arm(PeerId peer, double patience);
    void note_ruling(const BasicRuling<V>& ruling);
    /// Gives the server's copies of a client's guns the rounds that it says they have, within the referee's count.
    void show_ammunition(PeerId peer);

private:
    struct Supply {
        bool is_refill = false;
        std::uint32_t rounds = 0;  ///< On top of that.
        /// The weapon that the gun held when its client last left, and the rounds that it had.
        ObjectId left_weapon = 0;
        std::uint32_t left_rounds = 0;
    };

    /// One of a client's guns, as the referee has it.
    struct Slot {
        ObjectId gun = 0;
        ObjectId weapon = 0;
        std::uint8_t referee_slot = 0;
        std::optional<double> refilled_at{};  ///< Present while the former slot may still have shots to come.
        std::uint32_t next_shot = 0;          ///< Above all that have been judged.
        std::uint32_t rounds_added = 0;       ///< As in a report.
        /// Absent if the client has said nothing since the gun was armed or refilled.
        std::optional<AmmunitionReport> report{};
    };

    void arm_slot(PeerId peer, Slot& slot, const Ref<GunNode<V>>& gun, std::optional<std::uint32_t> rounds = {});
    void follow_gun(PeerId peer, Slot& slot, const Ref<GunNode<V>>& gun);
    void close_former_slot(PeerId peer, Slot& slot, double patience);
    void deliver(PeerId peer, Slot& slot, const Ref<GunNode<V>>& gun);

    SharedSession<V>& session_;
    BasicReferee<V>& referee_;
    std::map<PeerId, std::array<Slot, gun_slots>> clients_;
    std::unordered_map<ObjectId, Supply> supplies_;  ///< By gun.
};

}  // namespace deadeye::godot
