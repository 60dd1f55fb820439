#pragma once

#include "deadeye/referee.hpp"
#include "net/framing.hpp"
#include "weapon/rules.hpp"

namespace deadeye::detail {

/// What is to be checked of one shot.
struct GunClaim {
    std::uint32_t number;
    double time;
    double half_angle;
    double muzzle_speed, stance, haste;  ///< The most favourable that the shooter can have had.
};

/// The server's account of one weapon slot. It never sees the trigger or the reload key, so it asks whether any use of
/// them could have given these shots.
///
/// Shots may come in any order, or never. One that is past the highest so far pays, in time and ammunition, for those
/// that it skips. One that then fills such a gap need only fit between its neighbours.
class GunLedger {
public:
    void arm(std::uint8_t index, const Weapon& weapon, double time);
    void disarm() { weapon_.reset(); }
    void supply(std::uint32_t rounds);
    [[nodiscard]] std::optional<std::uint8_t> weapon() const { return weapon_; }
    [[nodiscard]] std::uint32_t rounds() const { return rounds_; }

    [[nodiscard]] bool has_judged(std::uint32_t number) const;
    [[nodiscard]] Refusal check(const Weapon& weapon, const GunClaim& claim, const RefereeTolerances& tolerances) const;
    void count(const Weapon& weapon, const GunClaim& claim);
    void refuse(std::uint32_t number) { refused_[number % window] = number; }

private:
    /// Shots that are this far below the highest are forgotten. A second of a fast weapon fits.
    static constexpr std::uint32_t window = 128;

    /// A shot that counted.
    struct Entry {
        bool is_used = false;
        std::uint32_t number = 0;
        double time = 0;
        double bloom = 0;  ///< The least that it can have left.
    };
    /// The soonest that a shot past the highest can have come.
    struct Schedule {
        std::uint32_t shots;  ///< With those that it skips.
        double earliest;
        double earliest_by_bursts, burst_lead;  ///< A shot within a burst comes up to the lead before that.
        double reload_wait;                     ///< That each reload adds.
        double reloads;                         ///< The fewest that it takes.
    };

    [[nodiscard]] bool is_past_highest(std::uint32_t number) const;
    [[nodiscard]] bool is_forgotten(std::uint32_t number) const;
    [[nodiscard]] const Entry* neighbor(std::uint32_t number, int direction) const;
    [[nodiscard]] Schedule schedule(const Weapon& weapon, const GunClaim& claim) const;
    [[nodiscard]] bool fits_between(const Weapon& weapon, const GunClaim& claim, double slack) const;
    [[nodiscard]] WeaponState state_before(std::uint32_t number) const;

    std::optional<std::uint8_t> weapon_;
    double armed_at_ = 0;
    bool is_unused_ = true;  ///< No shot has counted since it was armed.
    std::uint32_t rounds_ = 0;
    std::uint32_t loaded_shots_ = 0;  ///< The most that the magazine can hold now.
    std::optional<std::uint32_t> highest_;
    /// When the highest shot came, or was due if it came early. So what the tolerance gives must be paid back.
    double due_ = -infinity, due_by_bursts_ = -infinity;
    // Both are by number, modulo the window. A refusal must not push out a shot that counted, which could then count
    // again.
    std::array<Entry, window> entries_{};
    std::array<std::optional<std::uint32_t>, window> refused_{};
};

}  // namespace deadeye::detail
