#pragma once

// Giving a shooter the benefit of the doubt.
//
// A client draws a target between snapshots that are rounded, and now and then beyond them, so it is a few millimetres
// or centimetres from where the server had it. A pellet that the two judge differently is therefore tried again, moved
// sideways by ever more, until it meets the part that its shooter saw it meet. Each try is a real hitscan from the real
// muzzle, so walls, piercing and the game's contact rule count as ever, and a false claim gains only the tolerance.

#include "net/claims.hpp"
#include "spread/spread_job.hpp"

namespace deadeye::detail {

/// The most extra hitscans that one doubtful pellet costs.
inline constexpr int sideways_tries = 48;

/// Try i of a sunflower spiral that reaches 1. It is densest in the middle, where most of the errors are.
inline Vec2 sideways_try(int i) {
    // The golden angle, in whole turns, which never lines two tries up.
    constexpr double golden_turn = 0.381966011250105;
    const double share = (i + 1.0) / sideways_tries;
    const auto [sin, cos] = sincos_turns(i * golden_turn);
    return Vec2{cos, sin} * (share * share);
}

/// `hitscan(pellet)` writes the events of a pellet over those of the last. `seen` may be null.
template <Vector V, class Hitscan>
Written<BasicEvent<V>> judge_as_seen(bool is_flat, const BasicProjectile<V>& pellet, const SeenHit* seen,
                                     double tolerance, const Hitscan& hitscan) {
    const auto agrees = [&](const Written<BasicEvent<V>>& events) {
        const BasicEvent<V>* const hit = first_hit<V>(events.items);
        return hit && hit->id == seen->id && hit->part == seen->part;
    };
    const Written<BasicEvent<V>> straight = hitscan(pellet);
    if (!straight || !seen || tolerance == 0 || agrees(straight)) return straight;

    const MuzzleAxes<double> axes = careful_axes({widen(pellet.velocity)}, is_flat);
    BasicProjectile<V> moved = pellet;
    moved.eye = pellet.position;
    for (int i = 0; i < sideways_tries; ++i) {
        const Vec2 offset = sideways_try(i) * tolerance;
        moved.position = pellet.position + vec_cast<V>(on_plane(is_flat, axes.right * offset.x + axes.up * offset.y));
        if (const Written<BasicEvent<V>> events = hitscan(moved); agrees(events)) return events;
    }
    return hitscan(pellet);
}

}  // namespace deadeye::detail
