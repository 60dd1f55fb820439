#pragma once

#include "aim/mount.hpp"
#include "aim/problem.hpp"

namespace deadeye::detail {

/// Turns meetings into shots, and says whether the turret, the engine and the caller accept them.
class ShotValidator {
public:
    ShotValidator(const AimRequest& request, const Problem& problem, const Mount& mount)
        : request_(request), problem_(problem), mount_(mount) {}

    /// The meeting as a shot, which is `ok` or has the reason why it is refused.
    [[nodiscard]] Shot checked_shot(const Meeting& meeting) const {
        Shot shot = shot_of(meeting);
        if (request_.turret || request_.line_of_fire || request_.flight.max_speed < infinity)
            shot.status = check_constraints(shot);
        return shot;
    }

    /// The closest miss as a shot, which is `unreachable`.
    [[nodiscard]] Shot miss_of(const Meeting& closest) const {
        Shot shot = shot_of(closest);
        shot.status = Status::unreachable;
        shot.miss = is_finite(closest.miss) ? closest.miss : length(problem_.target_position(0));
        return shot;
    }

    [[nodiscard]] bool has_line_of_fire() const { return static_cast<bool>(request_.line_of_fire); }

private:
    [[nodiscard]] DEADEYE_INLINE Shot shot_of(const Meeting& meeting) const {
        const Vec3 direction = is_finite(meeting.direction) ? meeting.direction : Vec3{1};
        const Vec3 pivot = problem_.pivot_after(meeting.wait);
        const bool is_instant = problem_.is_instant();
        return {.time = meeting.time,
                .point = pivot + problem_.target_position(meeting.time, meeting.wait),
                .direction = direction,
                .velocity = is_instant ? Vec3{} : direction * meeting.speed + problem_.inherited,
                .muzzle = request_.turret ? pivot + mount_.muzzle(direction) : pivot,
                .speed = is_instant ? 0 : meeting.speed,
                .fire_time = meeting.wait};
    }
    /// The caller's test comes last, so that it is asked only about shots that could be fired.
    [[nodiscard]] Status check_constraints(const Shot& shot) const;

    const AimRequest& request_;
    const Problem& problem_;
    const Mount& mount_;
};

/// Keeps the shot that an Arc asks for, of those that it is offered in order of flight time. While none is accepted, it
/// keeps one that was refused.
class ArcChoice {
public:
    explicit ArcChoice(Arc arc) : wants_last_(arc == Arc::high) {}

    /// Returns whether a later shot could be better.
    bool offer(const Shot& shot) {
        if (shot || is_empty() || (wants_last_ && !chosen_)) chosen_ = shot;
        return wants_last_ || !shot;
    }
    [[nodiscard]] bool is_empty() const { return chosen_.status == Status::unreachable; }
    [[nodiscard]] const Shot& chosen() const { return chosen_; }

private:
    bool wants_last_;
    Shot chosen_{Status::unreachable};
};

}  // namespace deadeye::detail
