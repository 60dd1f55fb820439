// Going through walls. It takes no time, so it is the same for a hitscan and at any tick rate. The shot keeps to one
// line until it is clear of every wall that it has touched on the way, and pays for each layer that its centre crosses.

#include "scene/layers.hpp"
#include "world/walker.hpp"

namespace deadeye::detail {

struct Walker::Way {
    Sweep line;                              ///< Its move has length 1.
    double range;                            ///< That a hitscan has left.
    double done = 0;                         ///< The distance up to which targets have been met.
    double clear = 0;                        ///< The distance at which the shot is out of all that it has entered.
    Few<std::pair<Tag, double>, 8> walls{};  ///< That it has paid for, and where it is clear of each.
    bool is_ended = false;                   ///< Before it was clear.

    void forget_walls_before(double distance) {
        const auto is_behind = [=](const std::pair<Tag, double>& wall) { return wall.second < distance; };
        const auto first = walls.items.begin();
        walls.count = static_cast<std::size_t>(std::remove_if(first, first + walls.count, is_behind) - first);
    }
};

/// False if it cannot get into the first wall, and then nothing has changed.
bool Walker::go_through(const Impact& first) {
    constexpr int most_walls = 4096;
    int walls_met = 0;
    const Vec3 heading = unit_or(state_.body.velocity, {});
    const bool goes_in = first.is_buried ? heading != Vec3{} : dot(heading, first.normal) < 0;
    Way way{{state_.body.position, heading, type().radius}, range_left_ - norm(state_.body.position - chord_.from)};
    if (!goes_in || contacts_left_ < 1 || !cross_wall(way, first, 0)) return false;

    for (double reached = 0; !way.is_ended;) {
        way.forget_walls_before(reached);
        Question question(*this, {time_, 0, way.line.at(reached), way.line.at(way.clear)});
        question.query.filter.targets = false;
        for (const auto& [wall, clear] : way.walls) question.pass_through(wall);
        const Impact impact = question.first();
        reached = impact ? reached + (way.clear - reached) * impact.fraction : way.clear;
        if (!go_on_to(way, reached) || !impact) break;
        const bool passes = ++walls_met < most_walls &&
                            reaction_to(impact, EventKind::wall, time_, state_.body).kind == ReactionKind::pass;
        if (!passes || !cross_wall(way, impact, reached)) end_in_wall(way, impact);
    }
    return true;
}

/// Moves it along the line, through the targets on the way. False if one of them ends the passage.
bool Walker::go_on_to(Way& way, double distance) {
    const bool is_out_of_range = distance > way.range;
    distance = min(distance, way.range);
    if (distance > way.done) {
        const Chord stretch{time_, 0, way.line.at(way.done), way.line.at(distance)};
        chord_ = stretch;
        start_velocity_ = end_velocity_ = state_.body.velocity;
        if (const Impact fuse = first_in_fuse_range()) {
            set_off(fuse);
            way.is_ended = true;
            return false;
        }
        Question question(*this, stretch);
        question.query.filter.walls = false;
        for (Search search(scene(), question.query); const Touch& touch = search.next();) {
            state_.body.position = stretch.at(touch.fraction);
            chord_ = {time_, 0, state_.body.position, state_.body.position};
            way.is_ended = !meet_target(Impact::of(touch));
            if (way.is_ended) return false;
        }
        way.done = distance;
    }
    if (is_out_of_range) {
        way.is_ended = true;
        range_left_ = -1;
        return false;
    }
    state_.body.position = way.line.at(distance);
    chord_ = {time_, 0, state_.body.position, state_.body.position};
    return true;
}

/// Pays for each layer of a wall, up to one that stops the shot. False if that is the first.
bool Walker::cross_wall(Way& way, const Impact& impact, double reached) {
    if (!impact.object || way.walls.count == way.walls.items.size()) return false;
    const Passage passage = passage_through(scene(), time_, way.line, impact, reached);
    if (passage.clear == never) return false;

    for (const Layer& layer : passage.layers) {
        const auto impact_on = [&](const Layer::Side& side) {
            Impact on_side = impact;
            on_side.normal = side.normal;
            on_side.part = side.part;
            on_side.material = layer.material;
            on_side.is_buried = true;  // So that its events are at the centre.
            return on_side;
        };
        const Material& material = world_.material(layer.material);
        const bool is_sheet = impact.object->mesh && layer.thickness() == 0;
        const double thickness = is_sheet ? material.sheet_thickness : layer.thickness();
        const double before = state_.progress.penetration;
        const double after = material.resistance < infinity ? before - material.resistance * thickness : 0;
        if (!(after > 0) && &layer == passage.layers.begin()) return false;
        if (!go_on_to(way, layer.in.distance)) return true;
        if (!(after > 0)) {
            end_in_wall(way, impact_on(layer.in));
            return true;
        }
        emit(EventKind::enter, impact_on(layer.in));
        state_.stage.phase = Phase::flying;
        if (!go_on_to(way, layer.out.distance)) return true;
        const double slowing = sqrt(after / before);
        state_.progress.penetration = after;
        state_.body.velocity = state_.body.velocity * slowing;
        state_.cadence.pending = vec_cast<Vec3f>(widen(state_.cadence.pending) * slowing);
        emit(EventKind::exit, impact_on(layer.out));
    }
    const double clear = passage.clear + skin(impact) + 256 * relative_rounding * passage.clear;
    way.walls.push({impact.tag(), clear});
    way.clear = max(way.clear, clear);
    return true;
}

/// From within a wall there is no room to bounce.
void Walker::end_in_wall(Way& way, const Impact& impact) {
    way.is_ended = true;
    if (when_blocked(encounter(impact, state_.body.velocity)) == ReactionKind::stick) return stick(impact);
    emit(EventKind::wall, impact, true);
}

}  // namespace deadeye::detail
