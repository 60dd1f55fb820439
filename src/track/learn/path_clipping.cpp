// Keeps predictions out of walls, by collide and slide, as a character controller moves.
//
// A path is taken a segment at a time. One whose whole curve has room is left as it is. Any other is made straight, and
// its end slides along what it meets, so that the path goes on towards where it was going.

#include "track/learn/level.hpp"

namespace deadeye::detail {
namespace {

/// How far a path stays from a wall: well over its rounding, and too little to see.
double skin_width(const WorldFrame& world, const Body& body) {
    // A path's offsets are in float, and are about a second of travel long. Its start is in double.
    constexpr double float_margin = 1e-5;
    constexpr double double_margin = 1e-13;
    return float_margin * (world.typical_speed + norm(body.velocity)) + double_margin * norm(body.position);
}

// A move can slide along a floor and the two walls of a corner.
constexpr int max_slides = 3;

/// The fraction of a move that can be made before it comes within the skin of the wall that it meets.
double fraction_before_wall(const Contact& contact, const Vec3& move, double skin) {
    const double approach = -dot(move, contact.normal);
    return approach * contact.entry > skin ? contact.entry - skin / approach : 0;
}

/// Pushes `to` out of each wall that is in the way, until it can be reached in a straight line.
Vec3 slide_towards(const LevelWalls& level, const Vec3& from, Vec3 to, double skin) {
    for (int slides = 0;; ++slides) {
        const Result<Contact> contact = level.cast(level, from, to, 0);
        if (!contact) return to;
        const Vec3 move = to - from;
        if (slides == max_slides) return from + move * fraction_before_wall(*contact, move, skin);
        to += contact->normal * (skin - dot(move, contact->normal) * (1 - contact->entry));
    }
}

/// Brings a point back out of the faces that it has only just crossed on its way. False if it is well behind one, and
/// so must have gone round.
bool back_out(const LevelWalls& level, const Vec3& from, Vec3& point, double slack, double skin) {
    for (int slides = 0; slides < max_slides && point != from; ++slides) {
        const Result<Contact> contact = level.cast(level, from, point + unit_or(point - from, {}) * skin, 0);
        if (!contact) break;
        const double depth = dot(contact->point - point, contact->normal);
        if (depth > slack + skin) return false;
        point += contact->normal * (depth + skin);
    }
    return true;
}

}  // namespace

void depenetrate(const LevelWalls& level, const WorldFrame& world, const std::optional<Vec3>& before, const Body& body,
                 Depenetration& depenetration) {
    const double skin = skin_width(world, body);
    // In seconds of travel, how far behind a face a position can be by rounding: 2 cm for a player who runs at 6 m/s.
    constexpr double slack_time = 0.003;
    const double slack = slack_time * world.typical_speed;
    const Vec3 from = before.value_or(body.position - unit_or(body.velocity, {}) * skin);
    Vec3 point = body.position;
    const bool came_straight = back_out(level, from, point, slack, skin);

    // A face just above it is the floor that it stands on, unless it came up to that from well below.
    const Result<Contact> face = level.cast(level, point + world.up * slack, point - world.up * (skin / 2), 0);
    const auto depth_of = [&](const Vec3& place) { return dot(face->point - place, face->normal); };
    const bool came_from_below = face && came_straight && depth_of(from) > slack * dot(face->normal, world.up);
    depenetration.is_under_ceiling = face && depth_of(point) > 0 && (depenetration.is_under_ceiling || came_from_below);
    if (face && !depenetration.is_under_ceiling) point += face->normal * (depth_of(point) + skin);
    depenetration.offset = vec_cast<Vec3f>(point - body.position);
}

Vec3 clip_move(const LevelWalls& level, const WorldFrame& world, const Vec3& from, const Vec3& to) {
    return to == from ? to : slide_towards(level, from, to, skin_width(world, {from}));
}

void clip_path(const LevelWalls& level, const WorldFrame& world, const Body& start, double duration,
               MeanVelocities& path, PathClipping& clipping) {
    const double skin = skin_width(world, start);
    clipping = {};
    Vec3 from = start.position;
    Vec3 mean = start.velocity;
    for (std::size_t k = 0; k < horizon_count; ++k) {
        const double before = segment_start(k);
        if (before >= duration) return;
        const Vec3 to = start.position + widen(path[k]) * horizon_times[k];
        // A segment is a parabola, which is farthest from its chord half way.
        const double bulge = norm(widen(path[k]) - mean) * (horizon_times[k] - before) / 4;
        const bool is_near_wall = static_cast<bool>(level.cast(level, from, to, bulge + skin / 2));
        if (is_near_wall) {
            clipping.straight_segments |= static_cast<std::uint8_t>(1U << k);
            path[k] = vec_cast<Vec3f>((slide_towards(level, from, to, skin) - start.position) / horizon_times[k]);
        }
        mean = widen(path[k]);
        from = start.position + mean * horizon_times[k];
    }

    // Past the last horizon it keeps its velocity up to the first wall. Nothing is aimed more seconds ahead than this.
    constexpr double max_run_time = 600;
    const auto mean_velocity = [&](std::size_t k) { return widen(path[k]); };
    const Vec3 run = follow_path(start, mean_velocity, clipping, 2 * horizon_times.back()).velocity * max_run_time;
    const Result<Contact> wall = level.cast(level, from, from + run, 0);
    if (wall) clipping.stop_time = horizon_times.back() + max_run_time * fraction_before_wall(*wall, run, skin);
}

}  // namespace deadeye::detail
