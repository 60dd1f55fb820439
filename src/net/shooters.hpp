#pragma once

#include "net/gun_ledger.hpp"
#include "net/round_trips.hpp"
#include "net/shooter_trail.hpp"
#include "track/id_map.hpp"

namespace deadeye::detail {

/// What the server knows of one client's player.
struct Shooter {
    EntityId id;
    bool is_live;
    RoundTrips round_trips;
    ShooterTrail trail;
    std::span<GunLedger> guns;
    JudgedShots strays;  ///< Those that named a slot beyond its guns.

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
    [[nodiscard]] Result<GunLedger*> find_gun(EntityId id, std::uint8_t slot) const;
    /// With those that are not live.
    [[nodiscard]] std::span<const Shooter> all() const { return {shooters_, capacities_.shooters}; }

    /// Checks a claim, and enters it in its gun's ledger.
    Refusal judge(Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const;
    /// The moment that a group from 1 on is judged at: the one claimed, or the nearest that can have been shown.
    [[nodiscard]] double shown_time(const Shooter& shooter, std::size_t group, double claimed, double now) const;

private:
    struct Ages {
        double least, most;
    };
    Refusal judge_new(const Shooter& shooter, const ShotClaim& claim, double now, Sight is_clear) const;
    [[nodiscard]] Ages view_ages(const Shooter& shooter, double now) const;
    [[nodiscard]] Refusal check_times(const Shooter& shooter, const ShotClaim& claim, double now) const;
    [[nodiscard]] Refusal check_place(const ShotClaim& claim, const Alibi& alibi, Sight is_clear) const;

    ShotRules rules_;
    RefereeTolerances tolerances_;
    Capacities capacities_;
    IdMap ids_;
    Shooter* shooters_ = nullptr;
    ShooterState* states_ = nullptr;
    GunLedger* guns_ = nullptr;
};

}  // namespace deadeye::detail
