#include "lab/drawing.hpp"

namespace deadeye::lab {

std::optional<Drawn> draw(Drawing drawing, const Life& life, const Match& match) {
    const Trackers& trackers = match.trackers();
    const double now = match.now();
    const Vec3 truth = life.position(now);
    switch (drawing) {
        case Drawing::truth: return Drawn{truth, truth};
        case Drawing::last_known: return Drawn{trackers.linear().expected(life.entity)->start().position, truth};
        case Drawing::delayed: {
            const std::optional<View> view = trackers.delayed(life);
            if (!view) return std::nullopt;
            return Drawn{.position = view->position, .truth = life.position(view->time), .delay = now - view->time};
        }
        case Drawing::dead_reckoned: return Drawn{trackers.linear().expected(life.entity)->position(now), truth};
        case Drawing::linear: return Drawn{trackers.linear().present(life.entity)->position, truth};
        case Drawing::quadratic: return Drawn{trackers.quadratic().present(life.entity)->position, truth};
        case Drawing::learned: return Drawn{trackers.learned().present(life.entity)->position, truth};
    }
    return std::nullopt;
}

void DrawingMeter::observe(const Match& match) {
    for (const Life* life : match.tracked()) {
        std::array<Trail, drawing_count>& trails = trails_[life->entity];
        for (std::size_t i = 0; i < drawing_count; ++i) {
            const std::optional<Drawn> drawn = draw(static_cast<Drawing>(i), *life, match);
            if (!drawn || trails[i].epoch != life->epoch()) trails[i] = {.epoch = life->epoch()};
            if (!drawn) continue;
            scores_[i].error.add(drawn->position - drawn->truth);
            extend(trails[i], drawn->position, scores_[i]);
        }
    }
}

void DrawingMeter::extend(Trail& trail, const Vec3& position, DrawingScore& score) {
    if (trail.position) {
        const Vec3 step = position - *trail.position;
        if (trail.step) score.judder.add(step - *trail.step);
        trail.step = step;
    }
    trail.position = position;
}

}  // namespace deadeye::lab
