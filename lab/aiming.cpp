#include "lab/aiming.hpp"

namespace deadeye::lab {

std::optional<Aimed> aim_by(Strategy strategy, const Engagement& engagement, const Trackers& trackers,
                            const ReplayOptions& options) {
    const EntityId target = engagement.target->entity;
    const double now = engagement.now;
    AimRequest request{.shooter = {engagement.muzzle}, .speed = options.speed, .max_time = longest_flight};
    const auto aim_straight = [&](const Vec3& position, const Vec3& velocity) {
        request.target = {.position = position, .velocity = velocity};
        return Aimed{aim(request), position};
    };
    const auto aim_along = [&](const Prediction& path) {
        request.target = {.position = path.position(now), .path = path.path_from(now)};
        return Aimed{aim(request), request.target.position};
    };

    switch (strategy) {
        case Strategy::direct: return aim_straight(trackers.linear().expected(target)->start().position, {});
        case Strategy::lead: {
            const Prediction path = *trackers.linear().expected(target);
            return aim_straight(path.position(now), path.start().velocity);
        }
        case Strategy::lead_quadratic: return aim_along(*trackers.quadratic().expected(target));
        case Strategy::expected: return aim_along(*trackers.learned().expected(target));
        case Strategy::likeliest:
            return aim_along(*trackers.learned().likeliest(target, now + engagement.flight_time, options.radius));
        case Strategy::rewound: {
            const std::optional<View> view = trackers.delayed(*engagement.target);
            if (!view) return std::nullopt;
            Aimed aimed = aim_straight(view->position, view->velocity);
            aimed.shown_time = view->time;
            return aimed;
        }
    }
    return std::nullopt;
}

std::vector<StrategyResult> empty_results(const ReplayOptions& options) {
    std::vector<StrategyResult> results{{"direct", "at the last known position"},
                                        {"lead", "dead reckoning, then a straight lead"},
                                        {"lead_quadratic", "dead reckoning and a lead, both with acceleration"},
                                        {"expected", "along the learned path of least error"},
                                        {"likeliest", "along the learned path most likely to be hit"}};
    if (options.rewinds)
        results.push_back({"rewound", "a straight lead on the delayed view, which the server rewinds to"});
    return results;
}

}  // namespace deadeye::lab
