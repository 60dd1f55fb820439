// Going through walls. It takes no time, so it is the same for a hitscan and at any tick rate. The shot keeps to one
// line until it is clear of every wall that it has touched on the way. Each slab that its centre crosses takes
// resistance times thickness from its penetration, which stands for its energy, so its speed falls by the square root.

#include "scene/wall_crossing.hpp"
#include "world/contact_solver.hpp"

namespace deadeye::detail {

/// One straight passage through walls. Distances are along its line.
struct ContactSolver::Penetration {
    Sweep line;        ///< Its move has length 1.
    double range;      ///< The distance that a hitscan has left.
    double done = 0;   ///< The distance up to which targets have been met.
    double clear = 0;  ///< The distance at which the shot is out of all that it has entered.
    /// The walls that it is in and has paid for, and where it is clear of each. A ninth at once stops it.
    FixedVector<std::pair<ObjectKey, double>, 8> walls{};
    bool is_ended = false;  ///< Something ended the passage before the shot was clear.

    void forget_walls_before(double distance) {
        const auto is_behind = [=](const std::pair<ObjectKey, double>& wall) { return wall.second < distance; };
        const auto first = walls.items.begin();
        walls.count = static_cast<std::size_t>(std::remove_if(first, first + walls.count, is_behind) - first);
    }
};

/// Takes the shot through a wall and any that adjoin it. Returns false if it cannot get into the first, and then
/// nothing has changed.
bool ContactSolver::penetrate(const Impact& first) {
    constexpr int most_walls = 4096;  // This only bounds the work. No real stack of walls comes near it.
    int walls_met = 0;
    const Vec3 heading = unit_or(state_.body.velocity, {});
    const bool goes_in = first.starts_inside ? heading != Vec3{} : dot(heading, first.normal) < 0;
    Penetration path{{state_.body.position, heading, type().radius},
                     range_left_ - norm(state_.body.position - chord_.from)};
    if (!goes_in || contact_budget_ < 1 || !cross_wall(path, first, 0)) return false;

    for (double reached = 0; !path.is_ended;) {
        path.forget_walls_before(reached);
        ChordQuery cast(*this, Chord::instant(time_, path.line.at(reached), path.line.at(path.clear)));
        cast.query.filter.targets = false;
        for (const auto& [wall, clear] : path.walls) cast.pass_through(wall);
        const Impact impact = cast.first();
        reached = impact ? reached + (path.clear - reached) * impact.fraction : path.clear;
        if (!move_along(path, reached) || !impact) break;
        ++walls_met;
        const bool passes = walls_met < most_walls &&
                            reaction_to(impact, EventKind::wall, time_, state_.body).kind == ReactionKind::pass;
        if (!passes || !cross_wall(path, impact, reached)) end_in_wall(path, impact);
    }
    return true;
}

/// Moves the shot along the line, through the targets on the way. Returns false if that ends the passage.
bool ContactSolver::move_along(Penetration& path, double distance) {
    const bool is_out_of_range = distance > path.range;
    distance = min(distance, path.range);
    if (distance > path.done) {
        const Chord stretch = Chord::instant(time_, path.line.at(path.done), path.line.at(distance));
        chord_ = stretch;
        start_velocity_ = state_.body.velocity;
        end_velocity_ = state_.body.velocity;
        if (const Impact fuse = first_in_fuse_range()) {
            detonate(fuse);
            path.is_ended = true;
            return false;
        }
        ChordQuery cast(*this, stretch);
        cast.query.filter.walls = false;
        Search search(scene(), cast.query);
        while (const Touch& touch = search.next()) {
            state_.body.position = stretch.at(touch.fraction);
            chord_ = Chord::instant(time_, state_.body.position, state_.body.position);
            path.is_ended = !meet_target(Impact::of(touch));
            if (path.is_ended) return false;
        }
        path.done = distance;
    }
    if (is_out_of_range) {
        path.is_ended = true;
        range_left_ = -1;  // Any negative range ends a hitscan.
        return false;
    }
    state_.body.position = path.line.at(distance);
    chord_ = Chord::instant(time_, state_.body.position, state_.body.position);
    return true;
}

/// Pays for each slab of a wall, up to one that stops the shot. Returns false if that is the first, or there is no way
/// through.
bool ContactSolver::cross_wall(Penetration& path, const Impact& impact, double reached) {
    if (!impact.object || path.walls.count == path.walls.items.size()) return false;
    const WallCrossing crossing = crossing_of(scene(), time_, path.line, impact, reached);
    if (crossing.clear == never) return false;

    for (const Slab& slab : crossing.slabs) {
        const auto impact_on = [&](const Slab::Side& side) {
            Impact on_side = impact;
            on_side.normal = side.normal;
            on_side.part = side.part;
            on_side.material = slab.material;
            on_side.starts_inside = true;  // So that its events are at the centre.
            return on_side;
        };
        const Material& material = world_.material(slab.material);
        const bool is_sheet = impact.object->mesh && slab.thickness() == 0;
        const double thickness = is_sheet ? material.sheet_thickness : slab.thickness();
        const double before = state_.contacts.penetration;
        const double after = material.resistance < infinity ? before - material.resistance * thickness : 0;
        if (!(after > 0) && &slab == crossing.slabs.begin()) return false;
        if (!move_along(path, slab.in.distance)) return true;
        if (!(after > 0)) {
            end_in_wall(path, impact_on(slab.in));
            return true;
        }
        emit(EventKind::enter, impact_on(slab.in));
        state_.header.phase = Phase::flying;
        if (!move_along(path, slab.out.distance)) return true;
        const double slowing = sqrt(after / before);
        state_.contacts.penetration = after;
        state_.body.velocity = state_.body.velocity * slowing;
        state_.own_clock.pending = vec_cast<Vec3f>(widen(state_.own_clock.pending) * slowing);
        emit(EventKind::exit, impact_on(slab.out));
    }
    const double clear = crossing.clear + skin(impact) + surface_rounding * crossing.clear;
    path.walls.push({impact.key(), clear});
    path.clear = max(path.clear, clear);
    return true;
}

/// Sticks or stops the shot. From within a wall there is no room to bounce.
void ContactSolver::end_in_wall(Penetration& path, const Impact& impact) {
    path.is_ended = true;
    if (reaction_when_blocked(reaction_input(impact, state_.body.velocity)) == ReactionKind::stick)
        return stick(impact);
    emit_final(EventKind::wall, impact);
}

}  // namespace deadeye::detail
