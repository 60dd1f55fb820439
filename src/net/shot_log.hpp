#pragma once

#include "deadeye/referee.hpp"
#include "weapon/rules.hpp"

namespace deadeye::detail {

/// Shots that are this far below the highest are forgotten. A second of a fast weapon fits.
inline constexpr std::uint32_t shot_window = 128;

/// Shot numbers wrap round.
inline bool is_above(std::uint32_t number, std::uint32_t other) {
    return static_cast<std::int32_t>(number - other) > 0;
}

/// What is to be checked of one shot.
struct FiredShot {
    std::uint32_t number;
    double time;                  ///< Seconds.
    double half_angle;            ///< Radians.
    double muzzle_speed, stance;  ///< The most favourable that the shooter can have had.
    double haste;                 ///< The greatest since the shot before.
};

/// The shots that have counted since a weapon was last armed, and the ammunition that they have left. The server never
/// sees the trigger or the reload key, so it asks whether any use of them could have given the shots that count.
///
/// Shots may come in any order, or never. A number that is skipped costs ammunition, which the client has spent too.
/// It costs no time, or a client that once got ahead of its weapon would stay refused for as long as it fired.
class ShotLog {
public:
    ShotLog() = default;
    explicit ShotLog(std::uint32_t rounds) : rounds_(rounds) {}

    void supply(std::uint32_t rounds);
    [[nodiscard]] std::uint32_t rounds() const { return rounds_; }
    [[nodiscard]] bool is_used() const { return size_ > 0; }
    /// Whether a shot with this number comes before all that have counted here.
    [[nodiscard]] bool precedes_all(std::uint32_t number) const { return place_of(number) == 0; }

    [[nodiscard]] Refusal check(const Weapon& weapon, const FiredShot& claim,
                                const RefereeTolerances& tolerances) const;
    void count(const Weapon& weapon, const FiredShot& claim, const RefereeTolerances& tolerances);

private:
    /// A shot that counted.
    struct Entry {
        std::uint32_t number = 0;
        double time = 0;
        double haste = 0;
        double bloom = 0;  ///< The least that it can have left.
    };

    [[nodiscard]] std::size_t place_of(std::uint32_t number) const;
    [[nodiscard]] std::uint32_t shots_to_pay(std::uint32_t number) const;
    [[nodiscard]] bool keeps_the_pace(const Weapon& weapon, const FiredShot& claim, double slack) const;
    [[nodiscard]] std::uint32_t shots_between_reloads(const FiredShot& claim, double least_reload) const;
    [[nodiscard]] WeaponState state_before(std::uint32_t number) const;
    void forget_oldest(double least_reload);

    std::uint32_t rounds_ = 0;
    std::array<Entry, shot_window + 1> entries_{};  ///< The latest, in order of number. The last is room to insert.
    std::size_t size_ = 0;
    std::uint32_t forgotten_run_ = 0;  ///< The shots before those, since the last gap that could have held a reload.
};

/// A full magazine and the reserve.
inline std::uint32_t full_ammunition(const Weapon& weapon) {
    ShotLog log(weapon.magazine);
    log.supply(weapon.reserve);
    return log.rounds();
}

}  // namespace deadeye::detail
