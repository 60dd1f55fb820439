#pragma once

#include "deadeye/referee.hpp"
#include "net/framing.hpp"
#include "weapon/rules.hpp"

namespace deadeye::detail {

/// Shots that are this far below the highest are forgotten. A second of a fast weapon fits.
inline constexpr std::uint32_t shot_window = 128;

/// Shot numbers wrap round.
inline bool is_above(std::uint32_t number, std::uint32_t other) {
    return static_cast<std::int32_t>(number - other) > 0;
}

/// What is to be checked of one shot.
struct GunClaim {
    std::uint32_t number;
    double time;
    double half_angle;
    double muzzle_speed, stance;  ///< The most favourable that the shooter can have had.
    double haste;                 ///< The greatest since the shot before.
};

/// The ammunition and the clock of one weapon, from one arming on. The server never sees the trigger or the reload key,
/// so it asks whether any use of them could have given these shots.
///
/// Shots may come in any order, or never. One beyond those so far pays for the numbers that it skips. Each must also be
/// far enough in time from every other for the intervals, pauses and reloads that their numbers put between them.
class GunAccount {
public:
    GunAccount() = default;
    explicit GunAccount(const Weapon& weapon);

    void supply(std::uint32_t rounds);
    [[nodiscard]] std::uint32_t rounds() const { return rounds_; }
    [[nodiscard]] bool is_used() const { return is_used_; }
    /// Whether a shot with this number comes before all that have counted here.
    [[nodiscard]] bool precedes_all(std::uint32_t number) const { return !is_used_ || is_above(lowest_, number); }

    [[nodiscard]] Refusal check(const Weapon& weapon, const GunClaim& claim, const RefereeTolerances& tolerances) const;
    void count(const Weapon& weapon, const GunClaim& claim);

private:
    /// A shot that counted.
    struct Entry {
        bool is_used = false;
        std::uint32_t number = 0;
        double time = 0;
        double bloom = 0;  ///< The least that it can have left.
        double haste = 0;
    };
    /// The soonest that a shot above the highest can have come.
    struct Schedule {
        double earliest = -infinity;
        double earliest_by_bursts = -infinity;
        double burst_lead = 0;  ///< A shot within a burst comes up to this before `earliest_by_bursts`.
        double reloads = 0;     ///< The fewest that it takes.
    };

    [[nodiscard]] bool follows_all(std::uint32_t number) const { return !is_used_ || is_above(number, highest_); }
    [[nodiscard]] std::uint32_t shots_to_pay(std::uint32_t number) const;
    [[nodiscard]] const Entry* find(std::uint32_t number) const;
    [[nodiscard]] Schedule schedule(const Weapon& weapon, const GunClaim& claim) const;
    [[nodiscard]] bool keeps_its_distance(const Weapon& weapon, const GunClaim& claim, double slack) const;
    [[nodiscard]] WeaponState state_before(std::uint32_t number) const;
    void move_clock_to(const Weapon& weapon, const GunClaim& claim);

    bool is_used_ = false;
    std::uint32_t lowest_ = 0, highest_ = 0;  ///< The numbers that are paid for, once it is used.
    std::uint32_t rounds_ = 0;
    std::uint32_t loaded_shots_ = 0;  ///< The most that the magazine can hold now.
    /// When the highest shot came, or was due if it came early. So what the tolerance gives must be paid back.
    double due_ = -infinity, due_by_bursts_ = -infinity;
    std::array<Entry, shot_window> entries_{};  ///< By number, modulo the window.
};

}  // namespace deadeye::detail
