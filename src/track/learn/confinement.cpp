// Keeps predictions out of walls. A path is taken a stretch at a time. One whose whole curve has room is left as it is.
// Any other is made straight, and its end slides along what it meets, so the path goes on towards where it was going.

#include "track/learn/level.hpp"

namespace deadeye::detail {
namespace {

/// How far a path stays from a wall: well over the rounding of a float path, and too little to see.
double skin_of(const Bearings& bearings) { return 1e-3 * bearings.usual_speed; }

/// A position may be right on a floor, or a rounding error under it, so casts from one start a little higher.
Vec3 raised(const LevelWalls& level, const Bearings& bearings, const Vec3& point) {
    const Vec3 rise = bearings.up * (skin_of(bearings) / 4);
    const Result<Contact> above = level.cast(level, point, point + rise, 0);
    // A face in the first half of the rise is the floor itself.
    const bool is_under_ceiling = above && above->entry > 0.5;
    return is_under_ceiling ? point : point + rise;
}

/// How far along a move that meets a wall it may go.
double share_short_of(const Contact& contact, const Vec3& move, double skin) {
    const double approach = -dot(move, contact.normal);
    return approach * contact.entry > skin ? contact.entry - skin / approach : 0;
}

Vec3 slide_towards(const LevelWalls& level, const Vec3& from, Vec3 to, double skin) {
    // A floor and the two walls of a corner.
    constexpr int most_slides = 3;
    for (int slides = 0;; ++slides) {
        const Result<Contact> contact = level.cast(level, from, to, 0);
        if (!contact) return to;
        const Vec3 move = to - from;
        if (slides == most_slides) return from + move * share_short_of(*contact, move, skin);
        to += contact->normal * (skin - dot(move, contact->normal) * (1 - contact->entry));
    }
}

}  // namespace

Vec3 reach_point(const LevelWalls& level, const Bearings& bearings, const Vec3& from, const Vec3& to) {
    if (to == from || !level.cast(level, from, to, 0)) return to;
    return slide_towards(level, raised(level, bearings, from), to, skin_of(bearings));
}

void confine_path(const LevelWalls& level, const Bearings& bearings, const Body& start, double duration, Outcome& path,
                  Confinement& confinement) {
    const double skin = skin_of(bearings);
    confinement = {};
    Vec3 from = raised(level, bearings, start.position);
    Vec3 mean = start.velocity;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const double before = k > 0 ? horizons[k - 1] : 0;
        if (before >= duration) return;
        const Vec3 to = start.position + lift(path[k]) * horizons[k];
        // A stretch is a parabola, which is farthest from its chord half way.
        const double bulge = norm(lift(path[k]) - mean) * (horizons[k] - before) / 4;
        if (level.cast(level, from, to, bulge + skin / 2)) {
            confinement.straight |= static_cast<std::uint8_t>(1U << k);
            path[k] = vec_cast<Vec3f>((slide_towards(level, from, to, skin) - start.position) / horizons[k]);
        }
        mean = lift(path[k]);
        from = start.position + mean * horizons[k];
    }

    // Past the last horizon it keeps its velocity up to the first wall, or for as long as anything is aimed ahead.
    constexpr double longest_run = 600;
    const auto mean_velocity = [&](std::size_t k) { return lift(path[k]); };
    const Vec3 run = follow(start, mean_velocity, confinement, 2 * horizons.back()).velocity * longest_run;
    const Result<Contact> wall = level.cast(level, from, from + run, 0);
    if (wall) confinement.halt = horizons.back() + longest_run * share_short_of(*wall, run, skin);
}

}  // namespace deadeye::detail
