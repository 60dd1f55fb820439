// Going through walls. It takes no time, so it is the same for a hitscan and at any tick rate. The shot keeps to one
// line until it is clear of every wall that it has touched on the way.
//
// Each wall that it touches adds its slabs to one list, and the line is then cut into pieces. Where slabs overlap, the
// most resistant one counts, so the result is the same however the solids are ordered or shared among meshes and
// colliders. Each piece takes resistance times thickness from the shot's penetration, which stands for its energy, so
// its speed falls by the square root.

#include "world/contact_solver.hpp"
#include "world/wall_slabs.hpp"

namespace deadeye::detail {
namespace {

/// Makes an impact name another wall, at the same point.
void take_identity(Impact& impact, const Impact& other) {
    impact.object = other.object;
    impact.id = other.id;
    impact.part = other.part;
    impact.material = other.material;
    impact.surface_velocity = other.surface_velocity;
    impact.starts_inside = impact.starts_inside && other.object;
}

}  // namespace

/// One straight passage through walls. Distances are along its line.
struct ContactSolver::Penetration {
    struct Wall {
        ObjectKey key;
        double clear;  ///< The distance at which the shot is out of it.
    };

    const WorldCore& world;
    /// Those that are not yet behind it. As a member, they would be zeroed along with the rest.
    Slabs& slabs;
    Sweep line;                 ///< Its move has length 1.
    double range;               ///< The distance that a hitscan has left.
    double skin;                ///< The rounding of a distance.
    double seam = skin;         ///< Surfaces that are within this distance count as flush.
    double overlap = skin / 2;  ///< How far before `searched` the next cast starts.
    double done = 0;            ///< The distance up to which targets have been met.
    double searched = 0;        ///< The distance up to which walls have been found.
    double clear = 0;           ///< The distance at which the shot is out of all the walls so far.
    /// The walls whose slabs have been listed, and that it is not yet clear of. A ninth at once stops it.
    FixedVector<Wall, 8> walls{};

    [[nodiscard]] double resistance_of(const Slab& slab) const {
        return slab.exit == never ? infinity : world.material(slab.material).resistance;
    }

    /// Of two slabs that start together, the more resistant counts, and then the longer, and then the lower material.
    [[nodiscard]] bool outranks(const Slab& a, const Slab& b) const {
        if (resistance_of(a) != resistance_of(b)) return resistance_of(a) > resistance_of(b);
        if (abs(a.exit - b.exit) > seam) return a.exit > b.exit;
        return a.material < b.material;
    }

    /// Returns the slab that counts next. There must be one.
    Slab& next_slab() {
        assert(slabs.size() > 0);
        double start = never;
        for (const Slab& slab : slabs) start = min(start, slab.fraction);
        Slab* best = slabs.begin();
        for (Slab& slab : slabs) {
            if (slab.fraction > start + seam) continue;
            if (best->fraction > start + seam || outranks(slab, *best)) best = &slab;
        }
        return *best;
    }

    /// Returns a slab as far as it counts: up to the first more resistant one that starts within it.
    [[nodiscard]] Slab piece_of(const Slab& slab) const {
        Slab piece = slab;
        for (const Slab& other : slabs) {
            if (resistance_of(other) <= resistance_of(slab) || other.fraction >= piece.exit - seam) continue;
            piece.exit = other.fraction;
            piece.exit_normal = -other.normal;
            piece.exit_part = slab.part;
        }
        return piece;
    }

    void drop(Slab& slab) {
        slab = slabs.back();
        slabs.truncate(slabs.size() - 1);
    }

    /// Drops the slabs that a piece has covered, and makes those that go on beyond it start where it ends.
    void drop_slabs_within(const Slab& piece) {
        for (std::size_t i = slabs.size(); i-- > 0;) {
            Slab& slab = slabs[i];
            if (slab.fraction >= piece.exit - seam) continue;
            slab.fraction = piece.exit;
            slab.normal = -piece.exit_normal;
            if (slab.exit <= piece.exit + seam) drop(slab);
        }
    }
};

/// Takes the shot through a wall and any that adjoin it. Returns false if it cannot get in at all. Then nothing has
/// changed, except that `first` names any more resistant wall that is flush with it.
bool ContactSolver::penetrate(Impact& first) {
    constexpr int most_steps = 16'384;  // This only bounds the work. Each wall takes a few.
    const Vec3 heading = unit_or(state_.body.velocity, {});
    const bool goes_in = first.starts_inside ? heading != Vec3{} : dot(heading, first.normal) < 0;
    if (!goes_in || contact_budget_ < 1) return false;
    Slabs slabs;
    Penetration path{.world = world_,
                     .slabs = slabs,
                     .line = {state_.body.position, heading, type().radius},
                     .range = range_left_ - norm(state_.body.position - chord_.from),
                     .skin = skin(first)};
    add_wall(path, first);
    const double surface = slabs[0].fraction;

    bool has_entered = false;
    for (int steps = 0; slabs.size() > 0 || path.searched < path.clear; ++steps) {
        Slab* const slab = slabs.size() > 0 ? &path.next_slab() : nullptr;
        const Slab piece = slab ? path.piece_of(*slab) : Slab{};
        // A piece is certain only once every wall that starts before its end is known.
        if (steps <= most_steps && path.searched < min(piece.exit + path.seam, path.clear)) {
            find_next_wall(path);
            continue;
        }
        if (!slab) break;

        // The caller has asked about the first wall already.
        const bool is_first = !has_entered && piece.object == first.object && piece.material == first.material;
        const Body body{path.line.at(piece.fraction), state_.body.velocity};
        const ReactionKind kind = is_first ? ReactionKind::pass : reaction_to(piece, EventKind::wall, time_, body).kind;
        if (kind == ReactionKind::ignore && piece.exit < never) {
            path.drop(*slab);
            continue;
        }
        const double thickness =
            piece.is_sheet ? world_.material(piece.material).sheet_thickness : piece.exit - piece.fraction;
        const double left = state_.contacts.penetration - path.resistance_of(piece) * thickness;
        // An infinite resistance with no thickness gives NaN, which fails this too.
        const bool passes = left > 0 && kind == ReactionKind::pass && steps <= most_steps;
        if (!passes && !has_entered) {
            if (!is_first && abs(piece.fraction - surface) <= path.seam) take_identity(first, piece);
            return false;
        }
        has_entered = true;
        if (!move_along(path, piece.fraction)) return true;
        if (!passes) {
            // From within a wall there is no room to bounce.
            if (reaction_when_blocked(reaction_input(piece, state_.body.velocity)) == ReactionKind::stick)
                stick(piece);
            else
                emit_final(EventKind::wall, piece);
            return true;
        }
        if (!cross_slab(path, piece, left)) return true;
        if (piece.exit == slab->exit) path.drop(*slab);
        path.drop_slabs_within(piece);
    }
    move_along(path, path.clear);
    return true;
}

/// Lists the slabs of a wall that the shot touches at the distance that has been searched to.
void ContactSolver::add_wall(Penetration& path, const Impact& wall) const {
    Slabs& slabs = path.slabs;
    const std::size_t count_before = slabs.size();
    WallCrossing crossing{.clear = never};
    if (wall.object && path.walls.count < path.walls.items.size() && !slabs.is_full())
        crossing = add_slabs(scene(), time_, path.line, wall, path.searched, slabs);
    if (!is_in_range(path.line.at(crossing.clear))) {
        // There is no way through a plane or the host's level, and nothing beyond it matters. A way out that is too far
        // off to cast to, as for a shot that is behind a plane and all but parallel to it, counts as none.
        Slab barrier{wall};
        barrier.fraction = path.searched;
        barrier.exit = never;
        slabs.truncate(count_before);
        if (slabs.is_full()) slabs.truncate(count_before - 1);
        slabs.push(barrier);
        path.searched = never;
        return;
    }
    const double last_exit = slabs.back().exit;
    // Slabs that found no room might stop the shot, so the last that did find room does.
    if (slabs.is_full()) slabs.back().exit = never;
    const Vec3 way_out = path.line.at(last_exit);
    const double clear = crossing.clear + skin_between(way_out, way_out, wall) + surface_rounding * crossing.clear;
    path.walls.push({wall.key(), clear});
    path.clear = max(path.clear, clear);
    path.seam = max(path.seam, crossing.seam);
}

/// Searches on for another wall, up to where the shot is clear of one that it is in. Beyond that, the same mesh may be
/// met again.
void ContactSolver::find_next_wall(Penetration& path) const {
    double stop = path.clear;
    for (std::size_t i = path.walls.count; i-- > 0;) {
        Penetration::Wall& wall = path.walls.items[i];
        if (wall.clear > path.searched) {
            stop = min(stop, wall.clear);
            continue;
        }
        --path.walls.count;
        wall = path.walls.items[path.walls.count];
    }
    const double start = path.searched - path.overlap;
    ChordQuery cast(*this, Chord::instant(time_, path.line.at(start), path.line.at(stop)));
    cast.query.filter.targets = false;
    for (const Penetration::Wall& wall : path.walls) cast.pass_through(wall.key);
    const Impact impact = cast.first();
    path.searched = impact ? max(path.searched, start + (stop - start) * impact.fraction) : stop;
    // After a touch, rounding could start the next cast just past a face that is flush with this one.
    path.overlap = impact ? path.skin / 2 : 0;
    if (impact) add_wall(path, impact);
}

/// Takes the shot from a piece's start to its end, with `left` of its penetration. Returns false if a target or its
/// range ends the passage.
bool ContactSolver::cross_slab(Penetration& path, const Slab& piece, double left) {
    emit(EventKind::enter, piece);
    state_.header.phase = Phase::flying;
    if (!move_along(path, piece.exit)) return false;
    const double slowing = sqrt(left / state_.contacts.penetration);
    state_.contacts.penetration = left;
    state_.body.velocity = state_.body.velocity * slowing;
    state_.own_clock.pending = vec_cast<Vec3f>(widen(state_.own_clock.pending) * slowing);
    Impact far_side = piece;
    far_side.normal = piece.exit_normal;
    far_side.part = piece.exit_part;
    emit(EventKind::exit, far_side);
    return true;
}

/// Moves the shot along the line, through the targets on the way. Returns false if that ends the passage.
bool ContactSolver::move_along(Penetration& path, double distance) {
    const bool is_out_of_range = distance > path.range;
    distance = min(max(distance, path.done), path.range);
    if (distance > path.done) {
        const Chord stretch = Chord::instant(time_, path.line.at(path.done), path.line.at(distance));
        chord_ = stretch;
        start_velocity_ = state_.body.velocity;
        end_velocity_ = state_.body.velocity;
        if (const Impact fuse = first_in_fuse_range()) {
            detonate(fuse);
            return false;
        }
        ChordQuery cast(*this, stretch);
        cast.query.filter.walls = false;
        Search search(scene(), cast.query);
        while (const Touch& touch = search.next()) {
            state_.body.position = stretch.at(touch.fraction);
            chord_ = Chord::instant(time_, state_.body.position, state_.body.position);
            if (!meet_target(Impact::of(touch), Surroundings::within_wall)) return false;
        }
        path.done = distance;
    }
    if (is_out_of_range) {
        range_left_ = -1;  // Any negative range ends a hitscan.
        return false;
    }
    state_.body.position = path.line.at(distance);
    chord_ = Chord::instant(time_, state_.body.position, state_.body.position);
    return true;
}

}  // namespace deadeye::detail
