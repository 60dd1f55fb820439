// Aiming in a scene. A sweep of the flight through the scene serves as the request's line-of-fire test, so the solver
// itself moves on to the other arc. If that leaves no shot, slower ones are tried, and then other points of the target.
// All of them share the request's trials.

#include "aim/clear_aim.hpp"

#include "math/traps.hpp"

namespace deadeye {
namespace detail {
namespace {

class ClearAim {
public:
    ClearAim(const SceneCore& scene, const GeneralRequest& general, const LineOfFire& line, ColliderHandle passed)
        : scene_(scene),
          general_(general),
          request_(general.request),
          line_(line),
          sweep_(scene, request_, line, passed),
          target_(scene.find(line.target)) {}

    ClearShot choose() {
        const AimPoint best = line_.parts.empty() ? AimPoint{} : aim_point_on(line_.parts.front(), 0);
        ClearShot shot = aim_at(best, request_.goal);
        if (!shot) {
            std::optional<ClearShot> other = slower_shot(best, shot);
            if (!other && may_another_point_serve(shot)) other = shot_at_another_point();
            if (other) shot = *other;
        }
        if (!shot && is_cut_short_) shot.status = Status::undecided;
        shot.trials = trials_;
        return shot;
    }

private:
    /// A place on the target.
    struct AimPoint {
        Vec3 offset{};                        ///< From the request's point.
        std::optional<std::uint32_t> part{};  ///< That the shot must meet first.
    };

    /// A part's centre, and then near its top, its sides and its bottom as the shooter sees it.
    [[nodiscard]] int aim_points_on_a_part() const { return general_.flat ? 3 : 5; }

    [[nodiscard]] AimPoint aim_point_on(std::uint32_t part, int index) const {
        // Short of the edge, so that the shot does not just graze it.
        constexpr double share_to_the_edge = 0.75;
        assert(target_ && index >= 0 && index < aim_points_on_a_part());
        assert(target_->kind != ObjectKind::rig || part < target_->parts.count);
        const TimeSlice now = scene_.clock().slice(scene_.clock().now(), 0);
        const PosedObject posed(scene_, *target_, now);
        const PosedPart shape = target_->kind == ObjectKind::rig ? PosedObject::part(posed.rows(), part)
                                                                 : PosedPart{target_->offset, {}, posed.solid(), 0};
        Vec3 place = posed.position() + shape.centre;
        if (index > 0) {
            const Vec3 sight = unit_or(place - request_.shooter.position, {1});
            const Vec3 up = general_.flat ? Vec3{0, 0, 1} : unit_or(-request_.flight.gravity, {0, 0, 1});
            const Vec3 right = unit_or(cross(sight, up), perpendicular(sight));
            const Vec3 above = general_.flat ? right : cross(right, sight);
            const std::array ways{above, general_.flat ? -above : right, -right, -above};
            const Vec3 outside = ways[index - 1] * (2 * shape.solid.bounding_radius());
            const double entry = shape.solid.entry({outside, -outside, 0});
            if (within(entry, 0, 1)) place += outside * ((1 - entry) * share_to_the_edge);
        }
        return {place - sweep_.anchor(), line_.parts.empty() ? std::nullopt : std::optional(part)};
    }

    /// No point of a target can be reached if the shot falls short by more than the target's width.
    [[nodiscard]] bool may_another_point_serve(const Shot& refused) const {
        if (!target_ || refused.status == Status::bad_position) return false;
        const bool is_out_of_reach = refused.status == Status::unreachable || refused.status == Status::undecided;
        return !is_out_of_reach || refused.miss < 2 * target_->bounding_radius;
    }

    std::optional<ClearShot> shot_at_another_point() {
        const bool is_chosen = !line_.parts.empty();
        const std::size_t parts = is_chosen ? line_.parts.size() : std::max(target_->parts.count, 1U);
        const std::size_t points = target_->is_plane() ? 0 : aim_points_on_a_part();
        // A part that was asked for is tried all over. Otherwise any centre is better than any edge.
        for (std::size_t i = is_chosen ? 1 : 0; i < parts * points && has_trials(); ++i) {
            const auto part = static_cast<std::uint32_t>(is_chosen ? line_.parts[i / points] : i % parts);
            const auto index = static_cast<int>(is_chosen ? i % points : i / parts);
            if (const ClearShot shot = aim_at(aim_point_on(part, index), request_.goal)) return shot;
        }
        return {};
    }

    /// Between the flight times of the low arc and the high one, every shot is slower than they are.
    std::optional<ClearShot> slower_shot(const AimPoint& point, const Shot& refused) {
        const bool is_allowed = line_.min_speed && request_.goal.kind == GoalKind::fixed_speed;
        if (!is_allowed || refused.status == Status::unreachable || refused.time == 0) return {};
        // About 2 degrees of a lob at each step, out to a hundred times the flight time.
        constexpr double growth = 1.075;
        constexpr int most_steps = 64;
        std::optional<ClearShot> fastest;
        double time = refused.time;
        for (int step = 0; step < most_steps && has_trials(); ++step) {
            time = request_.arc == Arc::low ? time * growth : time / growth;
            const ClearShot shot = aim_at(point, {GoalKind::flight_time, time});
            if (shot.status == Status::unreachable) break;
            if (shot && shot.speed >= *line_.min_speed && (!fastest || shot.speed > fastest->speed)) fastest = shot;
        }
        return fastest;
    }

    /// Whether any trials are left. If not, it notes that the search was cut short.
    bool has_trials() {
        is_cut_short_ = is_cut_short_ || trials_ >= request_.max_trials;
        return !is_cut_short_;
    }

    /// One solve. The shooter is moved in place of the target, whose path then needs no wrapping.
    ClearShot aim_at(const AimPoint& point, const Goal& goal) {
        const auto moved_back = [&](Shot shot) {
            shot.muzzle += point.offset;
            shot.point += point.offset;
            return shot;
        };
        FlightSweep::End last_end;
        double last_time = -1;
        const auto is_clear = [&](const Shot& moved) {
            const Shot shot = moved_back(moved);
            last_end = sweep_.follow(shot, point.part);
            last_time = shot.time;
            return !last_end.is_blocked && (!request_.line_of_fire || request_.line_of_fire(shot));
        };
        AimRequest request = request_;
        request.shooter.position -= point.offset;
        request.goal = goal;
        request.line_of_fire = std::cref(is_clear);
        assert(trials_ <= request.max_trials);
        request.max_trials -= trials_;
        // To search the waits again for every fallback would use up the trials on a target that is simply hidden.
        const bool may_hold_fire = general_.may_hold_fire && trials_ == 0;
        const GeneralRequest general{.request = request, .flat = general_.flat, .may_hold_fire = may_hold_fire};
        ClearShot shot{moved_back(aim_in_general(general))};
        trials_ += std::min(std::max(shot.trials, 1U), request.max_trials);
        if (!shot && shot.status != Status::blocked) return shot;

        const FlightSweep::End end = shot.time == last_time ? last_end : sweep_.follow(shot, point.part);
        if (end.is_blocked) shot.blocker = end.contact;
        if (shot) shot.part = end.contact.part;
        return shot;
    }

    const SceneCore& scene_;
    const GeneralRequest& general_;
    const AimRequest& request_;
    const LineOfFire& line_;
    FlightSweep sweep_;
    const SceneObject* target_;  ///< Null if the line of fire names none.
    std::uint32_t trials_ = 0;   ///< Used so far.
    bool is_cut_short_ = false;  ///< Whether something was left untried for lack of trials.
};

}  // namespace

Status check(const SceneCore& scene, const LineOfFire& line, bool is_flat) {
    DEADEYE_TRY(require(within(line.radius, 0, largest_size) && is_non_negative(line.reach), Status::bad_radius));
    DEADEYE_TRY(require(within(line.tolerance, DBL_MIN, largest_size), Status::bad_tolerance));
    DEADEYE_TRY(require(is_non_negative(line.min_speed.value_or(0)), Status::bad_speed));
    const Vec3 shown = line.shown_at.value_or(Vec3{});
    DEADEYE_TRY(require(is_in_range(shown) && (!is_flat || shown.z == 0), Status::bad_position));
    const SceneObject* const target = scene.find(line.target);
    DEADEYE_TRY(require(target || !line.target, Status::stale_handle));
    if (line.parts.empty()) return Status::ok;
    DEADEYE_TRY(require(target && target->kind == ObjectKind::rig, Status::wrong_kind));
    return require(*std::max_element(line.parts.begin(), line.parts.end()) < target->parts.count, Status::bad_index);
}

ClearShot aim_clear_in(const SceneCore& scene, const GeneralRequest& general, const LineOfFire& line,
                       ColliderHandle passed) {
    if (!is_finite(position_of(general.request.target, 0))) return {{Status::bad_position}};
    return ClearAim(scene, general, line, passed).choose();
}

ClearShot aim_clear_in_general(const SceneCore& scene, const GeneralRequest& general, const LineOfFire& line) {
    DEADEYE_MASK_TRAPS(aim_clear_in_general(scene, general, line));
    for (const Status status : {check(general.request), check(scene, line, general.flat)}) {
        if (status != Status::ok) return {{status}};
    }
    return aim_clear_in(scene, general, line, line.target);
}

}  // namespace detail

using namespace detail;

template <class V>
BasicClearShot<V> aim_clear(const BasicScene<V>& scene, const std::type_identity_t<BasicAimRequest<V>>& request,
                            const LineOfFire& line) {
    DEADEYE_MASK_TRAPS(aim_clear(scene, request, line));
    if (!scene.core()) return {{Status::not_created}};
    return narrow<V>(aim_clear_in_general(*scene.core(), WidenedRequest(request).general(), line));
}

template ClearShot aim_clear(const Scene&, const AimRequest&, const LineOfFire&);
template ClearShot2 aim_clear(const Scene2&, const AimRequest2&, const LineOfFire&);

}  // namespace deadeye
