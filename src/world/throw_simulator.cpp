#include "world/throw_simulator.hpp"

#include "aim/flight_sweep.hpp"
#include "scene/casts.hpp"
#include "world/contact_solver.hpp"

namespace deadeye::detail {

/// One throw under way. It joins the points that it is seen at with straight lines, and keeps the nearest approach.
class ThrowSimulator::ThrowRun {
public:
    ThrowRun(ThrowSimulator& simulator, const ThrowLaunch& launch, const PreparedType& type,
             const EventSink* bounce_sink = nullptr)
        : request_(simulator.request_),
          scene_(simulator.world_.scene),
          radius_(type.type.radius),
          start_(simulator.world_.now()),
          farthest_squared_(simulator.farthest_squared_),
          bounce_sink_(bounce_sink),
          nearest_{launch},
          last_offset_(request_.shooter.position - position_of(request_.target, 0)),
          solver_(simulator.world_,
                  simulator.world_.launch({.position = request_.shooter.position,
                                           .velocity = simulator.velocity_of(launch),
                                           .label = request_.label}),
                  start_, listener_, {.type = &type}) {
        is_over_ = simulator.throws_left() == 0;
        if (is_over_) return;
        ++simulator.throws_;
        is_over_ = request_.may_throw && !request_.may_throw(launch.direction);
    }

    /// Flies on to a time, unless it is over by then.
    void fly_to(double time) {
        if (is_over_) return;
        solver_.advance_to(start_ + time);
        if (!is_over_) pass(time, body().position);
    }

    [[nodiscard]] bool is_over() const { return is_over_; }
    [[nodiscard]] const Body& body() const { return solver_.state().body; }
    [[nodiscard]] const Throw& nearest() const { return nearest_; }
    /// As it is now.
    [[nodiscard]] Throw latest() const { return at(last_time_, last_offset_); }

private:
    struct Listener {
        ThrowRun& run;
        void operator()(const Event& event) const { run.take(event); }
    };

    [[nodiscard]] Throw at(double time, const Vec3& offset) const {
        return {nearest_.launch, time, offset, norm(offset), bounces_};
    }

    /// Notes the throw's next point, and any nearer approach on the way there.
    void pass(double time, const Vec3& position) {
        const Vec3 offset = position - position_of(request_.target, time);
        const Vec3 move = offset - last_offset_;
        const double share = std::clamp(-dot(last_offset_, move) / max(dot(move, move), DBL_MIN), 0.0, 1.0);
        const Vec3 nearest = last_offset_ + move * share;
        if (request_.arrival == Arrival::passes && dot(nearest, nearest) < square(nearest_.miss))
            nearest_ = at(last_time_ + (time - last_time_) * share, nearest);
        last_offset_ = offset;
        last_time_ = time;
        const Vec3 travel = position - request_.shooter.position;
        farthest_squared_ = max(farthest_squared_, dot(travel, travel));
    }

    /// Whether the latest event is a contact with the target's own collider.
    [[nodiscard]] bool is_on_target(const Event& event) const {
        if (request_.collider) return event.collider == request_.collider;
        const SceneObject* const met = scene_.find(event.collider);
        // A point on a floor is in that floor, but a bounce elsewhere on the floor has not arrived.
        if (!met || (met->collider.wall && event.kind == EventKind::bounce)) return false;
        return is_around(scene_, *met, position_of(request_.target, last_time_), last_time_);
    }

    void take(const Event& event) {
        if (is_over_) return;
        const bool is_on_surface = event.kind != EventKind::expire && event.kind != EventKind::proximity;
        pass(event.time - start_, event.point + event.normal * (is_on_surface ? radius_ : 0));
        const bool has_hit = is_on_target(event);
        if (event.kind == EventKind::bounce && !(has_hit && request_.arrival == Arrival::passes)) {
            is_over_ = bounces_ == request_.max_bounces;
            if (is_over_) return;
            ++bounces_;
            if (bounce_sink_) (*bounce_sink_)(event);
            return;
        }
        const bool has_stopped = event.is_final || event.kind == EventKind::rest || event.kind == EventKind::stick;
        if (has_hit && (has_stopped || request_.arrival == Arrival::passes)) {
            // Its offset is the one that it was heading for, so that the search can still make for the middle.
            nearest_ = at(last_time_, project_on_plane(last_offset_, unit_or(event.velocity, {})));
            nearest_.has_hit = true;
            is_over_ = true;
        } else if (has_stopped) {
            if (request_.arrival == Arrival::ends) nearest_ = latest();
            is_over_ = true;
        }
    }

    const BankRequest& request_;
    const SceneCore& scene_;
    double radius_, start_;
    double& farthest_squared_;
    const EventSink* bounce_sink_;
    Throw nearest_;
    Vec3 last_offset_;
    double last_time_ = 0;
    std::uint32_t bounces_ = 0;
    bool is_over_ = false;
    Listener listener_{*this};
    ContactSolver solver_;
};

ThrowSimulator::ThrowSimulator(const WorldCore& world, const BankRequest& request)
    : world_(world),
      request_(request),
      rough_type_(type()),
      duration_(min(min(request.max_time, type().type.lifetime), longest_tick)),
      within_(max(request.within, type().type.tolerance)) {
    // A rough chord deviates by this share of the distance. With much more, rough throws meet other walls than exact
    // ones.
    constexpr double rough_share = 1. / 2048;

    // A target's motion and any drag need a few steps, and too many would make a rough throw as costly as an exact one.
    constexpr double fewest_steps = 8;
    constexpr double most_steps = 256;
    // A chord of T seconds sags by a T^2 / 8. With a little under 8, each step is sure to be a single chord.
    constexpr double just_under_8 = 7.9;
    const double distance = norm(position_of(request.target, 0) - request.shooter.position);
    double& tolerance = rough_type_.type.tolerance;
    tolerance = max(tolerance, rough_share * distance);
    const double pull = type().gravity + type().total_turn_rate * request.speed;
    rough_step_ = std::clamp(sqrt(just_under_8 * tolerance / max(pull, DBL_MIN)), duration_ / most_steps,
                             duration_ / fewest_steps);
    rough_step_ = max(rough_step_, DBL_MIN);
}

/// Returns a bound on how far a throw gets. No wall that stands still gives a projectile more speed than it came with.
double ThrowSimulator::farthest_in(double seconds, double speed) const {
    const Dynamics& dynamics = type().dynamics;
    const double pushed = (type().gravity + dynamics.thrust) * (seconds / 2 + dynamics.tick) + 2 * norm(dynamics.wind);
    return (speed + pushed) * seconds * max(type().max_speed_factor, 1.0);
}

bool ThrowSimulator::is_out_of_range() const {
    const Target& target = request_.target;
    if (target.path) return false;
    const double speed = request_.speed + norm(request_.shooter.velocity * request_.inherit);
    const double target_travel = (norm(target.velocity) + norm(target.acceleration) * duration_ / 2) * duration_;
    return norm(target.position - request_.shooter.position) >
           farthest_in(duration_, speed) + target_travel + within_ + type().contact_radius;
}

bool ThrowSimulator::is_occluded(const Throw& thrown) const {
    const Vec3 target = position_of(request_.target, thrown.time);
    return is_in_range(target) &&
           is_hidden(world_.scene, target + thrown.offset, target, world_.now() + thrown.time, type().type.mask);
}

Throw ThrowSimulator::fly_rough(const ThrowLaunch& launch, const EventSink* sink) {
    ThrowRun run(*this, launch, rough_type_, sink);
    for (double time = 0; time < duration_ && !run.is_over();) {
        time = min(time + rough_step_, duration_);
        run.fly_to(time);
    }
    // A lifetime that ends just now has not been noticed yet.
    const bool expires = !run.is_over() && request_.arrival == Arrival::ends && duration_ == type().type.lifetime;
    return expires ? run.latest() : run.nearest();
}

Throw ThrowSimulator::fly_exact(const ThrowLaunch& launch, double time) {
    ThrowRun run(*this, launch, type());
    if (request_.arrival == Arrival::ends) {
        run.fly_to(duration_);
        return !run.is_over() && duration_ == type().type.lifetime ? run.latest() : run.nearest();
    }
    run.fly_to(time);
    if (run.is_over()) return run.nearest().has_hit || run.nearest().miss == infinity ? run.nearest() : run.latest();
    // The nearest approach is a little way on or back along its heading. The target's velocity is measured over half a
    // millisecond, since a path gives only positions.
    constexpr double time_step = 0x1p-11;
    Throw thrown = run.latest();
    const Vec3 closing =
        run.body().velocity -
        (position_of(request_.target, time + time_step) - position_of(request_.target, time)) / time_step;
    const double later = -dot(thrown.offset, closing) / max(dot(closing, closing), DBL_MIN);
    thrown.time = std::clamp(time + std::clamp(later, -rough_step_, rough_step_), 0.0, duration_);
    thrown.offset += closing * (thrown.time - time);
    thrown.miss = norm(thrown.offset);
    return thrown;
}

std::optional<Throw> ThrowSimulator::confirmed(const Throw& thrown, EventSink sink) {
    // A throw that clips an edge may go another way if its chords are cut elsewhere, so it is checked at 60 ticks a
    // second.
    constexpr double usual_tick = 1. / 60;
    ThrowRun run(*this, thrown.launch, type(), &sink);
    const bool runs_out = request_.arrival == Arrival::ends || thrown.has_hit;
    const double end = runs_out ? duration_ : thrown.time;
    double time = 0;
    for (double ticks = 1; time < end && !run.is_over(); ++ticks) {
        time = min(ticks * usual_tick, end);
        run.fly_to(time);
    }
    const bool may_end_in_flight = request_.arrival == Arrival::passes || duration_ == type().type.lifetime;
    const Throw flown = !run.is_over() && may_end_in_flight ? run.latest() : run.nearest();
    return arrives(flown) ? std::optional(flown) : std::nullopt;
}

}  // namespace deadeye::detail
