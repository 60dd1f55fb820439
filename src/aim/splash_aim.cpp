// Aiming a blast. Where the target will be is taken for a normal distribution about its prediction, which walls hold
// in. That is sampled on a fixed sunflower spiral, so the answer is repeatable. Blasts are tried on the surfaces about
// the prediction, and each scores the share of the samples that it catches.

#include "aim/clear_aim.hpp"
#include "math/traps.hpp"
#include "scene/casts.hpp"

namespace deadeye {
namespace detail {
namespace {

// Each sample costs a cast for each blast. With so many, one stands for about 3% of the chance.
constexpr std::size_t target_samples = 32;
// Points are kept this share of the blast's radius off a wall, so that a cast from them does not start inside it.
constexpr double standoff_share = 1. / 1024;
// Radians. Turning by this from each sample to the next spreads them evenly.
constexpr double golden_angle = 2.399963229728653;

class SplashSearch {
public:
    SplashSearch(const SceneCore& scene, const GeneralRequest& general, const SplashAim& splash)
        : scene_(scene),
          general_(general),
          request_(general.request),
          splash_(splash),
          up_(unit_or(splash.up, unit_or(-request_.flight.gravity, {0, 0, 1}))),
          along_(unit_or(cross(up_, {0, 0, 1}), {1})),
          across_(cross(up_, along_)) {}

    SplashShot choose() {
        best_ = {aim_clear_in(scene_, general_, splash_.line, splash_.line.target)};
        trials_ = best_.trials;
        if (best_ && is_too_near(best_.point, arrival_of(best_))) best_.status = Status::blocked;
        if (best_) consider(best_);
        const double first_time = arrival_of(best_);
        try_blasts_at(first_time, best_.direction);
        // The way to a blast may take much longer than the direct one, and the target does not wait.
        if (best_ && !is_alike(arrival_of(best_), first_time)) try_blasts_at(arrival_of(best_), best_.direction);
        if (!best_ && trials_ >= request_.max_trials) best_.status = Status::undecided;
        best_.trials = trials_;
        return best_;
    }

private:
    struct Surface {
        Vec3 point, normal, velocity;
    };

    /// Whether two times of arrival are so close that the same samples and blasts serve both.
    static bool is_alike(double time, double other) {
        constexpr double share = 0.05;
        return abs(time - other) <= share * other;
    }
    /// Seconds from now until the shot lands.
    [[nodiscard]] double arrival_of(const Shot& shot) const {
        return shot.fire_time + (request_.turret ? request_.turret->delay : 0) + shot.time;
    }
    [[nodiscard]] double clock_at(double time) const { return scene_.clock().now() + min(time, longest_tick); }
    [[nodiscard]] double blast_reach() const { return splash_.blast_radius + splash_.body_radius; }
    [[nodiscard]] bool is_too_near(const Vec3& blast, double time) const {
        return norm(blast - request_.shooter.position - request_.shooter.velocity * time) < splash_.safe_distance;
    }

    /// A unit vector at right angles to `up_`. In 2D, its projection on the plane.
    [[nodiscard]] Vec3 horizontal_at(double angle) const {
        const auto [sin, cos] = sincos(angle);
        Vec3 horizontal = along_ * cos + across_ * sin;
        if (general_.flat) horizontal.z = 0;
        return horizontal;
    }

    [[nodiscard]] std::optional<Surface> first_wall(const Vec3& from, const Vec3& move, double time) const {
        if (!is_in_range(from) || !is_in_range(move) || (general_.flat && move.z != 0)) return {};
        const Sweep sweep{from, move, 0};
        const Query query{.sweep = sweep,
                          .time = clock_at(time),
                          .filter = {.mask = splash_.line.filter.mask, .targets = false},
                          .hits_walls_from_inside = false,
                          .surface_depth = on_surface(sweep)};
        const Touch touch = Search(scene_, query).next();
        if (!touch) return {};
        return Surface{sweep.at(touch.fraction), touch.normal, touch.object->collider.velocity};
    }

    /// Where the target ends a move, if it slides along the first wall that it meets and stops at the second.
    [[nodiscard]] Vec3 move_and_slide(Vec3 from, Vec3 move, double time) const {
        const double standoff = max(splash_.body_radius, splash_.blast_radius * standoff_share);
        for (int walls = 0; walls < 2; ++walls) {
            const std::optional<Surface> wall = first_wall(from, move, time);
            if (!wall) return from + move;
            const double height = dot(from - wall->point, wall->normal);
            const Vec3 stop = from + (wall->point - from) * (height > standoff ? 1 - standoff / height : 0);
            move = project_on_plane(from + move - stop, wall->normal);
            from = stop;
        }
        return from;
    }

    /// Where the target is expected. A path is trusted as it is. Without one, a jump would carry on through the floor.
    [[nodiscard]] Vec3 predicted(double time) const {
        const Vec3 place = position_of(request_.target, time);
        return request_.target.path ? place
                                    : move_and_slide(request_.target.position, place - request_.target.position, time);
    }

    void sample_places(double time) {
        if (sampled_time_ && is_alike(time, *sampled_time_)) return;
        sampled_time_ = time;
        const Vec3 middle = predicted(time);
        deviation_ = splash_.stray_speed ? *splash_.stray_speed * time : splash_.blast_radius / 2;
        // Each opposite pair stands for a ring that holds an equal share of the distribution.
        constexpr double rings = target_samples / 2.0;
        for (std::size_t i = 0; i < target_samples; i += 2) {
            const double ring = static_cast<double>(i) / 2;
            const double radius = deviation_ * sqrt(-2 * log(1 - (ring + 0.5) / rings));
            const Vec3 offset = horizontal_at(ring * golden_angle / 2) * radius;
            places_[i] = move_and_slide(middle, offset, time);
            places_[i + 1] = move_and_slide(middle, -offset, time);
        }
    }

    /// How well a shot covers the samples.
    struct Coverage {
        double chance = 0;    ///< 0 to 1: the share that it catches.
        double nearness = 0;  ///< 0 to 1: how near to the blast they are.

        /// Nearness counts for one sample at most, so it only breaks ties.
        [[nodiscard]] double score() const { return chance + nearness / target_samples; }
    };

    [[nodiscard]] Coverage coverage_of(const SplashShot& shot, bool minds_cover) const {
        const double time = arrival_of(shot);
        const Body end = shot.time > 0 ? *fly(request_.flight, {shot.muzzle, shot.velocity}, shot.time)
                                       : Body{shot.point, shot.direction};
        const Vec3 heading = unit_or(end.velocity, shot.direction);
        const bool is_direct = shot.normal == Vec3{};
        const Vec3 eye = shot.point + shot.normal * (splash_.blast_radius * standoff_share);
        // A sample stands for the places about it, so one near the edge counts in part.
        const auto share_within = [&](double radius, double distance) {
            return std::clamp(0.5 + (radius - distance) / (min(deviation_ / 2, radius) + DBL_MIN), 0.0, 1.0);
        };
        Coverage caught;
        for (const Vec3& place : places_) {
            const Vec3 apart = place - shot.point;
            // A direct shot that misses flies on.
            const Vec3 off_line = is_direct || dot(apart, heading) < 0 ? project_on_plane(apart, heading) : apart;
            const double struck =
                share_within(splash_.body_radius + splash_.line.radius + splash_.line.tolerance, norm(off_line));
            const double blasted = is_direct ? 0 : share_within(blast_reach(), norm(apart));
            const double share = max(struck, blasted);
            const Vec3 source = struck > blasted ? place - off_line : eye;
            if (share == 0) continue;
            if (minds_cover && is_hidden(scene_, source, place, clock_at(time), splash_.line.filter.mask)) continue;
            caught.chance += share / target_samples;
            caught.nearness += max(struck, blasted * (1 - norm(apart) / blast_reach())) / target_samples;
        }
        return caught;
    }

    /// Keeps the shot if it is the best so far.
    void consider(SplashShot shot) {
        sample_places(arrival_of(shot));
        // Cover can only lower a score, so its casts are spared for a shot that loses anyway.
        if (coverage_of(shot, /*minds_cover=*/false).score() <= best_score_) return;
        const Coverage caught = coverage_of(shot, /*minds_cover=*/true);
        if (caught.score() <= best_score_) return;
        best_score_ = caught.score();
        shot.chance = caught.chance;
        best_ = shot;
    }

    /// Aims at the first wall along a move. It returns false if there is none.
    bool try_blast(const Vec3& from, const Vec3& move, double time) {
        const std::optional<Surface> wall = first_wall(from, move, time);
        if (!wall) return false;
        const Vec3 centre = wall->point + wall->normal * splash_.line.radius;
        if (trials_ >= request_.max_trials || is_too_near(centre, time)) return true;

        AimRequest request = request_;
        request.target = {centre - wall->velocity * time, wall->velocity};
        request.max_trials -= trials_;
        LineOfFire line = splash_.line;
        line.target = {};
        line.parts = {};
        line.reach = 0;
        const ClearShot shot = aim_clear_in(scene_, {.request = request, .flat = general_.flat, .may_hold_fire = false},
                                            line, splash_.line.target);
        trials_ += shot.trials;
        if (shot && !is_too_near(shot.point, arrival_of(shot))) consider({shot, wall->normal});
        return true;
    }

    /// Tries what is under, behind and over the target, and then the walls and the floor on spokes around it.
    void try_blasts_at(double time, const Vec3& heading) {
        // Each place may cost a solve, so they are few: every 45 degrees, at three shares of the blast's reach.
        constexpr int spokes = 8;
        static constexpr std::array shares_of_reach{0.3, 0.6, 0.9};
        const Vec3 middle = predicted(time);
        const Vec3 down = up_ * -blast_reach();
        for (const Vec3& move : {down, heading * blast_reach(), -down}) try_blast(middle, move, time);
        for (int i = 0; i < spokes; ++i) {
            const Vec3 spoke = horizontal_at(2 * pi * i / spokes) * blast_reach();
            for (const double share : shares_of_reach) {
                const bool has_wall = try_blast(middle, spoke * share, time);
                if (has_wall) break;
                try_blast(middle + spoke * share, down, time);
            }
        }
    }

    const SceneCore& scene_;
    const GeneralRequest& general_;
    const AimRequest& request_;
    const SplashAim& splash_;
    Vec3 up_, along_, across_;                   ///< Unit axes, of which the last two are horizontal.
    std::array<Vec3, target_samples> places_{};  ///< Where the target may be at `sampled_time_`.
    std::optional<double> sampled_time_;         ///< Seconds from now.
    double deviation_ = 0;  ///< The standard deviation of those places, along each horizontal axis.
    SplashShot best_;
    double best_score_ = 0;
    std::uint32_t trials_ = 0;
};

Status check_splash(const SceneCore& scene, const GeneralRequest& general, const SplashAim& splash) {
    const AimRequest& request = general.request;
    DEADEYE_TRY(check(request));
    DEADEYE_TRY(check(scene, splash.line, general.flat));
    DEADEYE_TRY(require(within(splash.blast_radius, DBL_MIN, largest_size) &&
                            within(splash.body_radius, 0, largest_size) && is_non_negative(splash.safe_distance),
                        Status::bad_radius));
    DEADEYE_TRY(require(within(splash.stray_speed.value_or(0), 0, largest_size), Status::bad_speed));
    DEADEYE_TRY(require(is_finite(position_of(request.target, 0)), Status::bad_position));
    return require(is_finite(splash.up), Status::bad_direction);
}

}  // namespace

SplashShot aim_splash_in_general(const SceneCore& scene, const GeneralRequest& general, const SplashAim& splash) {
    DEADEYE_MASK_TRAPS(aim_splash_in_general(scene, general, splash));
    if (const Status status = check_splash(scene, general, splash); status != Status::ok) return {{{status}}};
    return SplashSearch(scene, general, splash).choose();
}

}  // namespace detail

using namespace detail;

template <class V>
BasicSplashShot<V> aim_splash(const BasicScene<V>& scene, const std::type_identity_t<BasicAimRequest<V>>& request,
                              const std::type_identity_t<BasicSplashAim<V>>& splash) {
    DEADEYE_MASK_TRAPS(aim_splash(scene, request, splash));
    if (!scene.core()) return {{{Status::not_created}}};
    const SplashAim wide{.blast_radius = splash.blast_radius,
                         .body_radius = splash.body_radius,
                         .stray_speed = splash.stray_speed,
                         .safe_distance = splash.safe_distance,
                         .up = widen(splash.up),
                         .line = splash.line};
    const SplashShot shot = aim_splash_in_general(*scene.core(), WidenedRequest(request).general(), wide);
    return {narrow<V>(shot), vec_cast<V>(shot.normal), shot.chance};
}

template SplashShot aim_splash(const Scene&, const AimRequest&, const SplashAim&);
template SplashShot2 aim_splash(const Scene2&, const AimRequest2&, const SplashAim2&);

}  // namespace deadeye
