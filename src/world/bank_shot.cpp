// Between two edges of the level, where a throw goes changes smoothly with its direction, so Newton's method finds a
// hit from any throw that meets the right faces. The work is in finding those faces. Rough throws are made in rounds,
// in directions that fill the sphere ever more finely, and in others about the best so far. Each new run of faces that
// one bounces on is solved as if they were endless mirrors, which takes no casts, and that guess is thrown too. After
// each round the nearest throws are refined: roughly first, and then on true flights.

#include "deadeye/bank_shot.hpp"

#include <bitset>

#include "aim/flight_sweep.hpp"
#include "aim/widened.hpp"
#include "math/hasher.hpp"
#include "math/sort.hpp"
#include "math/traps.hpp"
#include "world/throw_simulator.hpp"

namespace deadeye {
namespace detail {
namespace {

// These were tuned on one level of the benchmark's kind, where none of them mattered to within a factor of two.
constexpr int wide_throws_in_a_round = 96, near_throws_in_a_round = 48, refinements_in_a_round = 6;
constexpr int most_guesses_in_a_row = 3;
constexpr double walled_off_factor = 3;  // A miss counts this many times if a wall is in between.

class BankSearch {
public:
    BankSearch(const WorldCore& world, const BankRequest& request, EventSink sink)
        : world_(world),
          request_(request),
          sink_(sink),
          simulator_(world, request),
          limits_{world.settings.is_flat, request.min_speed.value_or(request.speed), request.speed},
          distance_(norm(position_of(request.target, 0) - request.shooter.position)) {}

    BankShot run() {
        if (simulator_.is_out_of_range())
            return shot_of({{unit_or(request_.target.position - request_.shooter.position, {1}), request_.speed}},
                           Status::unreachable);
        std::optional<Throw> found = without_bounces();
        while (!found && is_worth_going_on()) {
            const std::uint32_t throws_before = simulator_.throws();
            throw_a_round();
            found = refine_the_nearest();
            if (simulator_.throws() == throws_before) break;
        }
        return found ? shot_of(*found, Status::ok) : shot_of(nearest_, Status::undecided);
    }

private:
    /// A rough throw that may be worth refining.
    struct Candidate {
        Throw thrown{};
        double cost = infinity;  ///< Its miss, made larger if a wall is in between.
        bool is_tried = false;
    };

    [[nodiscard]] BankShot shot_of(const Throw& thrown, Status status) const {
        return {{.status = status,
                 .time = thrown.time,
                 .point = position_of(request_.target, thrown.time),
                 .direction = thrown.launch.direction,
                 .velocity = simulator_.velocity_of(thrown.launch),
                 .muzzle = request_.shooter.position,
                 .speed = thrown.launch.speed,
                 .miss = thrown.miss < infinity ? thrown.miss : distance_,
                 .trials = simulator_.throws()},
                thrown.bounces};
    }

    /// The nearer that any throw has come, or the farther past the target's distance, the more of the allowance is
    /// spent. A target that is well within range may be reached by a narrow way that no throw has yet come near.
    [[nodiscard]] bool is_worth_going_on() const {
        // A lead within this share of the distance gets all of it, as does a target within this share of the range.
        constexpr double promising_miss = 0.1, promising_distance = 0.45;
        const double cost = min(candidates_.front().cost - request_.within, walled_off_factor * distance_);
        const double spent = static_cast<double>(simulator_.throws()) / request_.max_throws;
        return simulator_.throws_left() > 0 &&
               (spent * cost <= promising_miss * distance_ ||
                sqrt(sqrt(spent)) * distance_ < promising_distance * simulator_.farthest_seen());
    }

    std::optional<Throw> without_bounces() {
        const AimRequest direct{.shooter = request_.shooter,
                                .target = request_.target,
                                .speed = request_.speed,
                                .flight = simulator_.type().type.flight,
                                .inherit = request_.inherit,
                                .max_time = simulator_.duration()};
        std::optional<Throw> found;
        aim_all_in_general({direct, limits_.is_flat, false}, [&](const Shot& shot) {
            const Throw thrown = simulator_.fly_exact({shot.direction, shot.speed}, shot.time);
            if (simulator_.arrives(thrown)) found = confirmed(thrown);
            return !found;
        });
        return found;
    }

    /// The first flight only checks, so that the sink gets no bounces of a throw that fails.
    std::optional<Throw> confirmed(const Throw& thrown) {
        if (simulator_.throws_left() < 2) return {};
        const std::optional<Throw> flown = simulator_.confirmed(thrown, [](const Event&) {});
        if (flown && flown->bounces > 0) simulator_.confirmed(thrown, sink_);
        return flown;
    }

    /// The `index`th of a sequence that fills a cube evenly, however many of it are taken.
    static Vec3 in_unit_cube(std::uint32_t index) {
        const auto part = [&](double step) { return index * step + 0.5 - round_down(index * step + 0.5); };
        // Powers of the plastic number for the direction, and the golden ratio for the speed.
        return {part(0.7548776662466927), part(0.5698402909980532), part(0.6180339887498949)};
    }

    [[nodiscard]] Vec3 direction_at(const Vec3& in_cube) const {
        const double height = limits_.is_flat ? 0 : 2 * in_cube.y - 1;
        const auto [sin, cos] = sincos(2 * pi * in_cube.x);
        const double horizontal = sqrt(1 - square(height));
        return {cos * horizontal, sin * horizontal, height};
    }

    void throw_a_round() {
        for (int i = 0; i < wide_throws_in_a_round && !has_good_candidate(); ++i) {
            const Vec3 in_cube = in_unit_cube(sampled_++);
            // Slow throws get to few places, so there are fewer of them.
            const double speed = limits_.least_speed + (limits_.most_speed - limits_.least_speed) * sqrt(in_cube.z);
            explore({direction_at(in_cube), speed}, most_guesses_in_a_row);
        }
        constexpr int near_candidates = 8;
        constexpr double near_spread = 0.25;  // Radians from side to side, and a share of the speed.
        for (int i = 0; i < near_throws_in_a_round && !has_good_candidate(); ++i) {
            const Candidate& candidate = candidates_[i % near_candidates];
            if (candidate.cost == infinity) continue;
            const Vec3 nudge = (in_unit_cube(nudged_++) - Vec3{0.5, 0.5, 0.5}) * near_spread;
            explore(limits_.changed(candidate.thrown.launch, {nudge.x, nudge.y, nudge.z}), most_guesses_in_a_row);
        }
    }

    /// Whether a rough throw has as good as hit, so that there is no use in making more before it is refined.
    [[nodiscard]] bool has_good_candidate() const {
        return any_of(candidates_,
                      [&](const Candidate& candidate) { return !candidate.is_tried && candidate.cost <= rough_hit(); });
    }
    /// A rough throw that misses by no more than this may be a true hit.
    [[nodiscard]] double rough_hit() const { return request_.within + 4 * simulator_.rough_tolerance(); }

    /// Makes a rough throw, and then those that would hit if the faces that it bounces on were all there is.
    void explore(const ThrowLaunch& launch, int guesses) {
        FixedVector<BouncePlane, 3> planes;
        const ProjectileType& type = simulator_.type().type;
        const auto note = [&](const Event& bounce) {
            const Material& material = world_.material(bounce.material);
            planes.push({bounce.point + bounce.normal * type.radius,
                         bounce.normal,
                         {ReactionKind::bounce, material.restitution.value_or(type.restitution),
                          material.friction.value_or(type.friction)}});
        };
        const EventSink sink(note);
        offer(simulator_.fly_rough(launch, &sink));
        if (guesses == 0 || request_.arrival == Arrival::ends) return;

        // A run of mirrors may have a low answer and a high one, so each band of pitch has its own try.
        constexpr double pitch_bands = 2, plane_cells = 32;
        Hasher name;
        name.add(round_down(pitch_bands * dot(launch.direction, unit_or(type.flight.gravity, {}))));
        for (std::size_t count = 1; count <= planes.count && !has_good_candidate(); ++count) {
            const BouncePlane& last = planes.items[count - 1];
            const double offset = dot(last.point - request_.shooter.position, last.normal) / distance_;
            for (const double part : {last.normal.x, last.normal.y, last.normal.z, offset})
                name.add(round_down(plane_cells * part + 0.5));
            const std::size_t slot = name.value() % solved_.size();
            if (solved_[slot]) continue;
            solved_[slot] = true;
            const std::optional<ThrowLaunch> guess = aim_by_planes(
                request_, limits_, type.flight.gravity, {planes.begin(), count}, launch, simulator_.duration());
            if (guess) explore(*guess, guesses - 1);
        }
    }

    /// Keeps the leads in order, with only the better of two that are alike.
    void offer(const Throw& thrown) {
        constexpr double alike_cosine = 0.995;  // About 6 degrees.
        if (thrown.miss < nearest_.miss) nearest_ = thrown;
        if (!(thrown.miss < candidates_.back().cost)) return;
        const Candidate candidate{thrown, thrown.miss * (simulator_.is_walled_off(thrown) ? walled_off_factor : 1)};
        const auto is_alike = [&](const Candidate& other) {
            return other.thrown.bounces == thrown.bounces &&
                   dot(other.thrown.launch.direction, thrown.launch.direction) > alike_cosine &&
                   abs(other.thrown.launch.speed - thrown.launch.speed) <= 0.1 * thrown.launch.speed;
        };
        Candidate& place = *std::find_if(candidates_.begin(), candidates_.end() - 1, is_alike);
        if (place.cost <= candidate.cost) return;
        place = candidate;
        sort_candidates();
    }
    void sort_candidates() {
        insertion_sort(std::span(candidates_), [](const Candidate& a, const Candidate& b) { return a.cost < b.cost; });
    }

    std::optional<Throw> refine_the_nearest() {
        constexpr double widest_miss = 0.4;  // Of the distance. Further off, a refinement only runs into an edge.
        int refined = 0;
        for (Candidate& candidate : candidates_) {
            if (refined == refinements_in_a_round || candidate.cost > widest_miss * distance_ + rough_hit()) break;
            if (std::exchange(candidate.is_tried, true)) continue;
            ++refined;
            const Throw rough = refined_from(candidate.thrown, false);
            if (rough.miss < nearest_.miss) nearest_ = rough;
            if (!rough.has_hit && rough.miss > rough_hit()) continue;
            const Throw exact = refined_from(simulator_.fly_exact(rough.launch, rough.time), true);
            if (const std::optional<Throw> found = simulator_.arrives(exact) ? confirmed(exact) : std::nullopt)
                return found;
            // The rough throw cut a corner, so it must not keep the search about itself.
            candidate.cost = max(candidate.cost, min(exact.miss, distance_));
        }
        sort_candidates();
        return {};
    }

    /// By Gauss and Newton's method. A step that makes it worse has crossed an edge, and is shortened.
    Throw refined_from(Throw best, bool is_exact) {
        constexpr int most_steps = 8;
        constexpr double longest_step = 0.3;
        const double enough = is_exact ? simulator_.type().type.tolerance / 16 : simulator_.rough_tolerance();
        const auto fly = [&](const LeastSquares::Row& step) {
            const ThrowLaunch next = limits_.changed(best.launch, step);
            return is_exact ? simulator_.fly_exact(next, best.time) : simulator_.fly_rough(next);
        };
        // Some throws are left to confirm it with.
        constexpr std::uint32_t throws_for_a_step = 8;
        for (int i = 0;
             i < most_steps && within(best.miss, enough, DBL_MAX) && simulator_.throws_left() >= throws_for_a_step;
             ++i) {
            std::array<Vec3, ThrowLimits::count> slopes{};
            for (std::size_t unknown = 0; unknown < slopes.size(); ++unknown) {
                if (!limits_.is_free(unknown)) continue;
                const LeastSquares::Row step = limits_.nudge(best.launch, unknown);
                const Throw nudged = fly(step);
                if (nudged.miss < infinity) slopes[unknown] = (nudged.offset - best.offset) / step[unknown];
            }
            const LeastSquares::Row step = step_to_cancel(best.offset, slopes, square(best.miss), longest_step);
            double share = 1;
            Throw next;
            for (int tries = 0; tries < 3 && !(next.miss < best.miss); ++tries, share /= 3)
                next = fly({step[0] * share, step[1] * share, step[2] * share});
            if (!(next.miss < best.miss)) break;
            const bool is_stalled = next.miss > 0.95 * best.miss;
            best = next;
            if (is_stalled) break;
        }
        return best;
    }

    const WorldCore& world_;
    const BankRequest& request_;
    EventSink sink_;
    ThrowSimulator simulator_;
    ThrowLimits limits_;
    double distance_;
    std::bitset<8192> solved_;  ///< By their hashes, the runs of mirrors that have been tried.
    std::array<Candidate, 24> candidates_{};
    Throw nearest_{};
    std::uint32_t sampled_ = 0, nudged_ = 1;
};

Status check_bank(const WorldCore& world, const BankRequest& request) {
    DEADEYE_TRY(check_in_range(request.shooter));
    DEADEYE_TRY(check(Motion{request.target.position, request.target.velocity, request.target.acceleration}));
    DEADEYE_TRY(require(is_in_range(position_of(request.target, 0)), Status::bad_position));
    DEADEYE_TRY(require(
        within(request.speed, DBL_MIN, largest_size / 4) && within(request.min_speed.value_or(0), 0, request.speed),
        Status::bad_speed));
    DEADEYE_TRY(require(is_in_range(request.shooter.velocity * request.inherit * 2), Status::bad_inherit));
    DEADEYE_TRY(require(request.label.type < world.settings.type_count, Status::bad_projectile_type));
    DEADEYE_TRY(require(is_up_to(request.arrival, Arrival::ends), Status::bad_option));
    DEADEYE_TRY(require(is_non_negative(request.within), Status::bad_radius));
    DEADEYE_TRY(require(!request.collider || world.scene.find(request.collider), Status::stale_handle));
    return require(request.max_time >= 0, Status::bad_time);
}

}  // namespace
}  // namespace detail

using namespace detail;

template <class V>
BasicBankShot<V> aim_bank(const BasicWorld<V>& world, const std::type_identity_t<BasicBankRequest<V>>& request,
                          std::type_identity_t<std::span<BasicEvent<V>>> bounces) {
    DEADEYE_MASK_TRAPS(aim_bank(world, request, bounces));
    const WorldCore* const core = WorldCore::of(world.scene().core());
    if (!core) return {{Status::not_created}};
    const BasicTarget<V>& target = request.target;
    BankRequest widened{.shooter = widen(request.shooter),
                        .target = {widen(target.position), widen(target.velocity), widen(target.acceleration)},
                        .speed = request.speed,
                        .min_speed = request.min_speed,
                        .inherit = request.inherit,
                        .label = request.label,
                        .max_bounces = request.max_bounces,
                        .arrival = request.arrival,
                        .within = request.within,
                        .collider = request.collider,
                        .max_time = request.max_time,
                        .max_throws = request.max_throws};
    bool is_path_sound = true;
    if (target.path) {
        widened.target.path = [&](double time) {
            const Vec3 place = widen(target.path(time));
            is_path_sound = is_path_sound && is_finite(place);
            return place;
        };
    }
    if (request.may_throw)
        widened.may_throw = [&](const Vec3& direction) { return request.may_throw(vec_cast<V>(direction)); };
    if (const Status status = check_bank(*core, widened); status != Status::ok) return {{status}};

    std::size_t count = 0;
    const auto write = [&](const Event& bounce) {
        if (count < bounces.size()) bounces[count++] = narrow<V>(bounce);
    };
    const BankShot shot = BankSearch(*core, widened, write).run();
    if (!is_path_sound) return {{Status::bad_position}};
    return {convert_shot<V>(shot), shot.bounces};
}

template BankShot aim_bank(const World&, const BankRequest&, std::span<Event>);
template BankShot2 aim_bank(const World2&, const BankRequest2&, std::span<Event2>);

}  // namespace deadeye
