#pragma once

// The referee's checks. Each asks whether an honest client could have made the claim, given what the server has
// recorded of its shooter, and gives the client the most favourable reading. They run from the cheapest to the dearest,
// and the weapon's comes last, because passing it charges the shot.

#include "net/round_trips.hpp"
#include "net/shooter_history.hpp"
#include "net/weapon_slot.hpp"
#include "track/id_map.hpp"

namespace deadeye::detail {

/// What the server knows of one client's player.
struct Shooter {
    EntityId id;
    bool is_live;
    RoundTrips round_trips;
    ShooterHistory history;
    std::span<WeaponSlot> slots;
    JudgedShots without_a_slot;  ///< Those that named a slot that it does not have.

    Status record(const ShooterState& state);
};

/// All shooters, and the checks of their claims, in 3D.
class Shooters {
public:
    struct Capacities {
        std::uint32_t shooters, weapon_slots, history;
    };
    /// Whether no wall was between two points at a time.
    using Sight = FunctionRef<bool(const Vec3& from, const Vec3& to, double time)>;

    Shooters(const ShotRules& rules, const RefereeTolerances& tolerances, const Capacities& capacities)
        : rules_(rules), tolerances_(tolerances), capacities_(capacities), ids_(capacities.shooters) {}
    void allocate(Arena& arena);

    Status add(EntityId id);
    Status remove(EntityId id);
    /// Null for an unknown id.
    [[nodiscard]] Shooter* find(EntityId id) const;
    [[nodiscard]] Result<WeaponSlot*> find_slot(EntityId id, std::uint8_t slot) const;
    /// With those that are not live.
    [[nodiscard]] std::span<const Shooter> all() const { return {shooters_, capacities_.shooters}; }

    /// `out_of_bounds` for a weapon that the protocol lacks.
    Status set_weapon_rules(std::uint8_t weapon, const WeaponRules& rules);
    [[nodiscard]] const WeaponRules& rules_of(std::uint8_t weapon) const {
        assert(weapon < rules_.protocol.weapons.size());
        return weapon_rules_[weapon];
    }

    /// Checks a claim, and charges it to its slot if it counts.
    Refusal judge(Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const;
    /// The moment that a group from 1 on is judged at: the one claimed, or the nearest that can have been shown.
    [[nodiscard]] double shown_time(const Shooter& shooter, std::size_t group, double claimed, double now) const;

private:
    /// How old a view may be, in seconds.
    struct Ages {
        double least, most;
    };
    Refusal judge_new(const Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const;
    [[nodiscard]] Ages view_ages(const Shooter& shooter, double now) const;
    [[nodiscard]] Refusal check_times(const Shooter& shooter, const ShotClaim& claim, double now) const;
    [[nodiscard]] bool allows_overrides(const ShotClaim& claim) const;
    [[nodiscard]] Refusal check_place(const ShotClaim& claim, const StateMatch& state, Sight is_clear) const;

    ShotRules rules_;
    RefereeTolerances tolerances_;
    Capacities capacities_;
    IdMap ids_;
    Shooter* shooters_ = nullptr;
    ShooterState* states_ = nullptr;
    WeaponSlot* slots_ = nullptr;
    WeaponRules* weapon_rules_ = nullptr;  ///< One for each of the protocol's weapons.
};

}  // namespace deadeye::detail
