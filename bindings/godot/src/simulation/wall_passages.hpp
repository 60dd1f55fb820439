#pragma once

// How much of its strength a shot has left after the walls that it went through.
//
// A wall takes the same share of a shot's penetration as of the square of its speed. A hitscan sets out at a speed of
// 1, so its events tell. A projectile's speed changes for other reasons too, so its passages are listed.

#include <deadeye/event.hpp>
#include <limits>
#include <unordered_map>
#include <vector>

namespace deadeye::godot {

/// The `sequence` of an event that a client was told of, and that its own world did not have.
inline constexpr std::uint32_t told_by_server = std::numeric_limits<std::uint32_t>::max();

/// It is 1 if the velocity is not known.
template <Vector V>
double strength_of_hitscan(const BasicEvent<V>& event) {
    constexpr double rounding = 1e-9;  // So that a shot which met no wall has exactly 1.
    const double share = dot(event.velocity, event.velocity);
    return share == 0 || share > 1 - rounding ? 1 : share;
}

template <Vector V>
class WallPassages {
public:
    /// Takes each projectile's events in their order.
    void note(const BasicEvent<V>& event) {
        if (event.kind != EventKind::enter && event.kind != EventKind::exit) return;
        Flight& flight = flights_[event.projectile.index];
        if (flight.projectile != event.projectile) flight = {.projectile = event.projectile};
        const double squared_speed = dot(event.velocity, event.velocity);
        if (event.kind == EventKind::enter)
            flight.squared_entry_speed = squared_speed;
        else if (squared_speed < flight.squared_entry_speed)
            flight.passages.push_back({.exit = event, .share_kept = squared_speed / flight.squared_entry_speed});
    }

    /// From 1 down to 0, for a projectile as it was at one of its events.
    [[nodiscard]] double strength_at(const BasicEvent<V>& event) const {
        const auto found = flights_.find(event.projectile.index);
        if (found == flights_.end() || found->second.projectile != event.projectile) return 1;
        double strength = 1;
        for (const Passage& passage : found->second.passages) {
            if (!comes_before(passage.exit, event)) break;
            strength *= passage.share_kept;
        }
        return strength;
    }

private:
    struct Passage {
        BasicEvent<V> exit{};
        double share_kept = 1;
    };
    struct Flight {
        ProjectileHandle projectile{};
        double squared_entry_speed = 0;
        std::vector<Passage> passages{};
    };

    static bool comes_before(const BasicEvent<V>& exit, const BasicEvent<V>& event) {
        // A client's copy may have flown on past the server's hit, and keeps other times than the server's projectile.
        if (event.sequence == told_by_server) return dot(event.point - exit.point, exit.velocity) >= 0;
        return exit.time < event.time || (exit.time == event.time && exit.sequence <= event.sequence);
    }

    /// By the index of the handle. The world uses those again, so nothing needs to be erased.
    std::unordered_map<std::uint32_t, Flight> flights_;
};

}  // namespace deadeye::godot
