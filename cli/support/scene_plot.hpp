#pragma once

#include <map>

#include "cli/support/plot.hpp"
#include "cli/support/scenario.hpp"

namespace deadeye::cli {

/// The first projectiles' paths among the colliders, rigs and levels, from above and from the side.
class ScenePlot {
public:
    explicit ScenePlot(const Scenario& scenario) : scenario_(scenario) {}

    void add_tick(const std::vector<Happening>& happenings, const World& world);
    [[nodiscard]] std::string svg() const;

private:
    [[nodiscard]] static std::optional<std::size_t> mark_of(EventKind kind);
    void extend(std::uint32_t shot, std::uint32_t pellet, const Vec3& point);
    [[nodiscard]] Plot view(const char* title, const Projection& projection) const;

    const Scenario& scenario_;
    std::map<std::uint32_t, Vec3> muzzles_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Vec3>> paths_;
    enum Mark : std::uint8_t { hit, wall_contact, passage, at_rest, burst, mark_count };
    std::array<std::vector<Vec3>, mark_count> marks_;
};

}  // namespace deadeye::cli
