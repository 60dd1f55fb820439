#pragma once

#include "net/judged_shots.hpp"

namespace deadeye::detail {

/// What the server knows of one weapon slot.
///
/// A client hears late that its weapon was armed again, and fires on from the old ammunition until it does. So for a
/// while, shots are charged to the former log, up to the first that does not fit it.
class WeaponSlot {
public:
    /// The client must have heard of it by `time + max_rewind`.
    void arm(std::uint8_t index, std::uint32_t rounds, double time, double max_rewind);
    void disarm() { weapon_.reset(); }
    void supply(std::uint32_t rounds);
    [[nodiscard]] std::optional<std::uint8_t> weapon() const { return weapon_; }
    [[nodiscard]] std::uint32_t rounds() const { return log_.rounds(); }

    /// Checks a shot, and pays for it if it counts.
    Refusal enter(const Weapon& weapon, const FiredShot& claim, const RefereeTolerances& tolerances);

    JudgedShots judged;
    /// The shooter's greatest since the last shot that counted. A slow weapon outlasts the shooter's history.
    double peak_haste = 0;

private:
    std::optional<std::uint8_t> weapon_;
    ShotLog log_, former_log_;
    double former_until_ = -infinity;
};

}  // namespace deadeye::detail
