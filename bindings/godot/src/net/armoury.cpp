#include "net/armoury.hpp"

namespace deadeye::godot {

template <Vector V>
void Armoury<V>::add_client(PeerId peer) {
    std::array<Slot, gun_slots>& slots = clients_[peer];
    for (std::uint8_t i = 0; i < gun_slots; ++i) slots[i] = {.referee_slot = i};
}

template <Vector V>
void Armoury<V>::remove_client(PeerId peer) {
    // So that joining again is no way to reload.
    for (const Slot& slot : clients_.at(peer)) {
        const Result<std::uint32_t> rounds = referee_.ammunition(static_cast<EntityId>(peer), slot.referee_slot);
        if (slot.gun == 0 || !rounds || *rounds == unlimited) continue;
        Supply& owed = supplies_[slot.gun];
        owed.left_weapon = slot.weapon;
        owed.left_rounds = *rounds;
    }
    clients_.erase(peer);
}

template <Vector V>
void Armoury<V>::owe(ObjectId gun, std::optional<std::uint32_t> rounds) {
    Supply& owed = supplies_[gun];
    if (rounds)
        owed.rounds += std::min(*rounds, unlimited - 1 - owed.rounds);
    else
        owed = {.is_refill = true};
}

template <Vector V>
void Armoury<V>::forget_other_guns() {
    std::erase_if(supplies_, [this](const auto& entry) {
        const GunNode<V>* const gun = Object::from_id(entry.first).template native<GunNode<V>>();
        return gun == nullptr || session_.control_of(*gun) != Control::remote;
    });
}

template <Vector V>
void Armoury<V>::take_report(const Message& message) {
    const std::optional<AmmunitionReport> report = AmmunitionReport::read(message);
    if (!report) return;
    Slot& slot = clients_.at(message.peer)[gun_slot_of(report->referee_slot)];
    if (report->referee_slot == slot.referee_slot) slot.report = report;
}

template <Vector V>
void Armoury<V>::arm(PeerId peer, double patience) {
    const Actor<V>* const actor = session_.actor_of(static_cast<EntityId>(peer));
    std::array<Slot, gun_slots>& slots = clients_.at(peer);
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const Ref<GunNode<V>> gun = actor != nullptr && i < actor->guns.size() ? actor->guns[i] : Ref<GunNode<V>>();
        close_former_slot(peer, slots[i], patience);
        follow_gun(peer, slots[i], gun);
        deliver(peer, slots[i], gun);
    }
}

/// With all that the gun's weapon starts with, unless `rounds` are given.
template <Vector V>
void Armoury<V>::arm_slot(PeerId peer, Slot& slot, const Ref<GunNode<V>>& gun, std::optional<std::uint32_t> rounds) {
    slot.report.reset();
    if (const std::optional<std::uint8_t> weapon = gun ? session_.index_of(gun->weapon()) : std::nullopt)
        referee_.arm(static_cast<EntityId>(peer), slot.referee_slot, *weapon, rounds);
    else
        referee_.disarm(static_cast<EntityId>(peer), slot.referee_slot);
}

/// Arms the slot anew if it has another gun or weapon.
template <Vector V>
void Armoury<V>::follow_gun(PeerId peer, Slot& slot, const Ref<GunNode<V>>& gun) {
    const ObjectId gun_id = gun ? gun.id() : 0;
    const ObjectId weapon = gun ? gun->weapon().id() : 0;
    if (gun_id == slot.gun && weapon == slot.weapon) return;
    if (weapon != slot.weapon) referee_.disarm(static_cast<EntityId>(peer), other_slot_of(slot.referee_slot));
    slot.gun = gun_id;
    slot.weapon = weapon;

    const auto owed = supplies_.find(gun_id);
    const bool goes_on = owed != supplies_.end() && weapon != 0 && owed->second.left_weapon == weapon;
    const std::optional<std::uint32_t> rounds = goes_on ? std::optional(owed->second.left_rounds) : std::nullopt;
    arm_slot(peer, slot, gun, rounds);
    if (rounds) session_.send(LeftoverNews{gun_slot_of(slot.referee_slot), *rounds}.to_message(peer));
}

template <Vector V>
void Armoury<V>::close_former_slot(PeerId peer, Slot& slot, double patience) {
    if (!slot.refilled_at) return;
    const bool are_all_judged = slot.report && slot.report->first_shot <= slot.next_shot;
    if (!are_all_judged && session_.stage().world().time() < *slot.refilled_at + patience) return;
    referee_.disarm(static_cast<EntityId>(peer), other_slot_of(slot.referee_slot));
    slot.refilled_at.reset();
}

template <Vector V>
void Armoury<V>::deliver(PeerId peer, Slot& slot, const Ref<GunNode<V>>& gun) {
    const auto owed = supplies_.find(slot.gun);
    if (owed == supplies_.end() || (owed->second.is_refill && slot.refilled_at)) return;
    const Supply supply = supplies_.extract(owed).mapped();
    if (supply.is_refill) {
        slot.referee_slot = other_slot_of(slot.referee_slot);
        slot.refilled_at = session_.stage().world().time();
        arm_slot(peer, slot, gun);
        session_.send(SupplyNews{slot.referee_slot}.to_message(peer));
    }
    if (supply.rounds > 0) {
        referee_.supply(static_cast<EntityId>(peer), slot.referee_slot, supply.rounds);
        slot.rounds_added += supply.rounds;
        session_.send(SupplyNews{slot.referee_slot, supply.rounds}.to_message(peer));
    }
}

template <Vector V>
void Armoury<V>::note_ruling(const BasicRuling<V>& ruling) {
    const auto client = clients_.find(static_cast<PeerId>(ruling.shooter));
    if (client == clients_.end()) return;
    const BasicWeaponEvent<V>& shot = ruling.claim.event;
    Slot& slot = client->second[gun_slot_of(shot.slot)];
    slot.next_shot = std::max(slot.next_shot, shot.shot + 1);
    // Claims come oldest first, so this ends the former slot's. A client must not fire from both.
    if (slot.refilled_at && shot.slot == slot.referee_slot) referee_.disarm(ruling.shooter, other_slot_of(shot.slot));
}

template <Vector V>
void Armoury<V>::show_ammunition(PeerId peer) {
    const Actor<V>* const actor = session_.actor_of(static_cast<EntityId>(peer));
    for (std::size_t i = 0; actor != nullptr && i < actor->guns.size(); ++i) {
        const Slot& slot = clients_.at(peer)[i];
        const Result<std::uint32_t> counted = referee_.ammunition(actor->id, slot.referee_slot);
        // The copy already shows a supply that is still owed.
        if (!counted || !actor->guns[i] || supplies_.contains(slot.gun)) continue;

        Ammunition claimed{.loaded = unlimited, .reserve = unlimited};
        if (slot.report) {
            const std::uint32_t on_their_way = slot.rounds_added - slot.report->rounds_added;
            claimed = {.loaded = slot.report->loaded, .reserve = slot.report->reserve};
            claimed.reserve += std::min(on_their_way, unlimited - claimed.reserve);
        }
        actor->guns[i]->show_ammunition(claimed, *counted);
    }
}

template class Armoury<Vec2>;
template class Armoury<Vec3>;

}  // namespace deadeye::godot
