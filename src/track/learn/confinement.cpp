// Keeps predictions out of walls. A path is taken a stretch at a time. One whose whole curve has room is left as it is.
// Any other is made straight, and its end slides along what it meets, so the path goes on towards where it was going.

#include "track/learn/level.hpp"

namespace deadeye::detail {
namespace {

/// How far a path stays from a wall: well over the rounding of a float path, and too little to see.
double skin_of(const Bearings& bearings, const Body& body) {
    return 1e-5 * (bearings.usual_speed + norm(body.velocity)) + 1e-13 * norm(body.position);
}

/// How far behind a face a position is taken to be there by rounding: 2 cm for a player who runs at 6 m/s.
double slack_of(const Bearings& bearings) { return 0.003 * bearings.usual_speed; }

// A floor and the two walls of a corner.
constexpr int most_slides = 3;

/// How far along a move that meets a wall it may go.
double share_short_of(const Contact& contact, const Vec3& move, double skin) {
    const double approach = -dot(move, contact.normal);
    return approach * contact.entry > skin ? contact.entry - skin / approach : 0;
}

Vec3 slide_towards(const LevelWalls& level, const Vec3& from, Vec3 to, double skin) {
    for (int slides = 0;; ++slides) {
        const Result<Contact> contact = level.cast(level, from, to, 0);
        if (!contact) return to;
        const Vec3 move = to - from;
        if (slides == most_slides) return from + move * share_short_of(*contact, move, skin);
        to += contact->normal * (skin - dot(move, contact->normal) * (1 - contact->entry));
    }
}

/// Brings a point back out of the faces that it has only just crossed on its way. False if it is well behind one, and
/// so must have gone round.
bool back_out(const LevelWalls& level, const Vec3& from, Vec3& point, double slack, double skin) {
    for (int slides = 0; slides < most_slides && point != from; ++slides) {
        const Result<Contact> contact = level.cast(level, from, point + unit_or(point - from, {}) * skin, 0);
        if (!contact) break;
        const double depth = dot(contact->point - point, contact->normal);
        if (depth > slack + skin) return false;
        point += contact->normal * (depth + skin);
    }
    return true;
}

}  // namespace

void renew_footing(const LevelWalls& level, const Bearings& bearings, const std::optional<Vec3>& before,
                   const Body& body, Footing& footing) {
    const double skin = skin_of(bearings, body);
    const double slack = slack_of(bearings);
    const Vec3 from = before.value_or(body.position - unit_or(body.velocity, {}) * skin);
    Vec3 point = body.position;
    const bool came_straight = back_out(level, from, point, slack, skin);

    // A face just above it is the floor that it stands on, unless it came up to that from well below.
    const Result<Contact> face = level.cast(level, point + bearings.up * slack, point - bearings.up * (skin / 2), 0);
    const auto depth_of = [&](const Vec3& place) { return dot(face->point - place, face->normal); };
    const bool came_from_below = face && came_straight && depth_of(from) > slack * dot(face->normal, bearings.up);
    footing.is_under_ceiling = face && depth_of(point) > 0 && (footing.is_under_ceiling || came_from_below);
    if (face && !footing.is_under_ceiling) point += face->normal * (depth_of(point) + skin);
    footing.nudge = vec_cast<Vec3f>(point - body.position);
}

Vec3 reach_point(const LevelWalls& level, const Bearings& bearings, const Vec3& from, const Vec3& to) {
    return to == from ? to : slide_towards(level, from, to, skin_of(bearings, {from}));
}

void confine_path(const LevelWalls& level, const Bearings& bearings, const Body& start, double duration, Outcome& path,
                  Confinement& confinement) {
    const double skin = skin_of(bearings, start);
    confinement = {};
    Vec3 from = start.position;
    Vec3 mean = start.velocity;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const double before = k > 0 ? horizons[k - 1] : 0;
        if (before >= duration) return;
        const Vec3 to = start.position + widen(path[k]) * horizons[k];
        // A stretch is a parabola, which is farthest from its chord half way.
        const double bulge = norm(widen(path[k]) - mean) * (horizons[k] - before) / 4;
        if (level.cast(level, from, to, bulge + skin / 2)) {
            confinement.straight |= static_cast<std::uint8_t>(1U << k);
            path[k] = vec_cast<Vec3f>((slide_towards(level, from, to, skin) - start.position) / horizons[k]);
        }
        mean = widen(path[k]);
        from = start.position + mean * horizons[k];
    }

    // Past the last horizon it keeps its velocity up to the first wall, or for as long as anything is aimed ahead.
    constexpr double longest_run = 600;
    const auto mean_velocity = [&](std::size_t k) { return widen(path[k]); };
    const Vec3 run = follow(start, mean_velocity, confinement, 2 * horizons.back()).velocity * longest_run;
    const Result<Contact> wall = level.cast(level, from, from + run, 0);
    if (wall) confinement.halt = horizons.back() + longest_run * share_short_of(*wall, run, skin);
}

}  // namespace deadeye::detail
