#pragma once

#include <deadeye/referee.hpp>
#include <deadeye/weapon.hpp>
#include <optional>
#include <string>
#include <vector>

#include "resources/projectile_resource.hpp"
#include "resources/spread_resource.hpp"

namespace deadeye::godot {

class WeaponResource : public Instance {
public:
    static constexpr const char* class_name = "DeadeyeWeapon";
    static void describe();

    /// It refers to this resource's lists. Its projectile type is for a world to fill in.
    [[nodiscard]] Weapon weapon() const;
    [[nodiscard]] const Ref<AnyProjectileResource>& projectile() const { return projectile_; }
    [[nodiscard]] bool is_hitscan() const { return is_hitscan_; }
    [[nodiscard]] double range() const { return range_; }

    /// What a gun may change about a shot, whose projectile type has this lifetime.
    [[nodiscard]] WeaponRules rules(double lifetime) const;

    /// Why a gun of these dimensions cannot fire it, as the end of a sentence about "its weapon". Absent if it can.
    template <Vector V>
    [[nodiscard]] std::optional<std::string> fault() const;

private:
    static Ref<WeaponResource> ring(std::int64_t bullets, double speed, double interval, double turn_per_shot);
    static Ref<WeaponResource> fan(std::int64_t bullets, double half_angle, double speed, double interval);
    static Ref<WeaponResource> from_emitter(const Weapon& emitter);

    void changed();
    [[nodiscard]] std::int64_t reserve() const;
    void set_reserve(std::int64_t rounds);

    /// A gun that was paused or switched off makes up no more than this many seconds of shots.
    static constexpr double max_catch_up = 0.1;

    Weapon weapon_{.max_catch_up = max_catch_up, .inherit = 0};
    Ref<AnyProjectileResource> projectile_;
    Ref<SpreadResource> spread_;
    std::vector<Vec2> recoil_;
    bool is_hitscan_ = false;
    double range_ = detail::infinity;
    double min_speed_ = 0;
    double min_lifetime_ = 0;
    bool rewinds_projectiles_ = true;
};

/// Scripts write -1 for a reserve that never runs out.
inline std::int64_t reserve_for_scripts(std::uint32_t rounds) {
    return rounds == unlimited ? -1 : std::int64_t{rounds};
}
inline std::uint32_t reserve_from_scripts(std::int64_t rounds) {
    return rounds < 0 ? unlimited : static_cast<std::uint32_t>(rounds);
}

}  // namespace deadeye::godot
