// The search for a bank shot: quasi-random sampling, then Gauss-Newton refinement of the best samples.
//
// While a throw keeps meeting the same faces, where it goes changes smoothly with its direction, so Newton's method
// finds a hit from any throw that meets the right faces. The work is in finding those faces. Rough throws are made in
// rounds, some in directions that fill the sphere ever more finely and some about the best so far. Each new series of
// faces that one bounces on is solved as if they were endless planes, which takes no casts, and that guess is thrown
// too. After each round the nearest throws are refined, first on rough flights and then on exact ones.

#include "world/bank_search.hpp"

#include <bitset>

#include "aim/flight_sweep.hpp"
#include "aim/widened.hpp"
#include "math/hasher.hpp"
#include "math/sort.hpp"
#include "world/throw_simulator.hpp"

namespace deadeye::detail {
namespace {

// These were tuned on one level of the benchmark's kind, where none of them mattered to within a factor of two.
constexpr int wide_throws_in_a_round = 96;
constexpr int near_throws_in_a_round = 48;
constexpr int refinements_in_a_round = 6;
constexpr int most_guesses_in_a_row = 3;
constexpr double occlusion_penalty = 3;  // A miss counts this many times if a wall is in between.

/// How a throw is flown: in long chords that cut corners, or as the world would fly it.
enum class ThrowPrecision : std::uint8_t { rough, exact };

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
        if (simulator_.is_out_of_range()) {
            const Vec3 direction = unit_or(request_.target.position - request_.shooter.position, {1});
            return shot_of({.launch = {direction, request_.speed}}, Status::unreachable);
        }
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
        bool is_tried = false;   ///< It has been refined already.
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

    /// Decides how much of `max_throws` to spend. The nearer any throw has come, the more is spent. More is also spent
    /// on a target that is well within range, since a narrow way may lead to it that no throw has yet come near.
    [[nodiscard]] bool is_worth_going_on() const {
        constexpr double promising_miss = 0.1;       // A miss within this share of the distance earns every throw.
        constexpr double promising_distance = 0.45;  // So does a target within this share of the range.
        const double cost = min(candidates_.front().cost - request_.within, occlusion_penalty * distance_);
        const double spent = static_cast<double>(simulator_.throws()) / request_.max_throws;
        return simulator_.throws_left() > 0 &&
               (spent * cost <= promising_miss * distance_ ||
                sqrt(sqrt(spent)) * distance_ < promising_distance * simulator_.farthest_seen());
    }

    /// Tries the arcs that plain aiming gives.
    std::optional<Throw> without_bounces() {
        const AimRequest direct{.shooter = request_.shooter,
                                .target = request_.target,
                                .speed = request_.speed,
                                .flight = simulator_.type().type.flight,
                                .inherit = request_.inherit,
                                .max_time = simulator_.duration()};
        std::optional<Throw> found;
        aim_all_in_general({.request = direct, .flat = limits_.is_flat}, [&](const Shot& shot) {
            const Throw thrown = simulator_.fly_exact({shot.direction, shot.speed}, shot.time);
            if (simulator_.arrives(thrown)) found = confirmed(thrown);
            return !found;
        });
        return found;
    }

    /// Flies a throw in a game's ticks. The first flight only checks, so that the sink gets no bounces of one that
    /// fails.
    std::optional<Throw> confirmed(const Throw& thrown) {
        if (simulator_.throws_left() < 2) return {};
        const std::optional<Throw> flown = simulator_.confirmed(thrown, [](const Event&) {});
        if (flown && flown->bounces > 0) simulator_.confirmed(thrown, sink_);
        return flown;
    }

    /// Returns a point of a low-discrepancy sequence, which fills the cube evenly however many points are taken.
    static Vec3 in_unit_cube(std::uint32_t index) {
        const auto coordinate = [&](double step) { return index * step + 0.5 - round_down(index * step + 0.5); };
        // The direction takes the R2 sequence, whose steps are powers of the plastic number, and the speed the golden
        // ratio.
        return {coordinate(0.7548776662466927), coordinate(0.5698402909980532), coordinate(0.6180339887498949)};
    }

    /// Maps the cube's x and y evenly onto the sphere, or its x onto the circle.
    [[nodiscard]] Vec3 direction_at(const Vec3& in_cube) const {
        const double height = limits_.is_flat ? 0 : 2 * in_cube.y - 1;
        const auto [sin, cos] = sincos(2 * pi * in_cube.x);
        const double horizontal = sqrt(1 - square(height));
        return {cos * horizontal, sin * horizontal, height};
    }

    void throw_a_round() {
        for (int i = 0; i < wide_throws_in_a_round && !has_good_candidate(); ++i) {
            const Vec3 in_cube = in_unit_cube(sampled_);
            ++sampled_;
            // Slow throws get to few places, so there are fewer of them.
            const double speed = limits_.least_speed + (limits_.most_speed - limits_.least_speed) * sqrt(in_cube.z);
            explore({direction_at(in_cube), speed}, most_guesses_in_a_row);
        }
        constexpr int near_candidates = 8;    // The other throws are shared among this many of the best so far.
        constexpr double near_spread = 0.25;  // Radians from side to side, and a share of the speed.
        for (int i = 0; i < near_throws_in_a_round && !has_good_candidate(); ++i) {
            const Candidate& candidate = candidates_[i % near_candidates];
            if (candidate.cost == infinity) continue;
            const Vec3 nudge = (in_unit_cube(nudged_) - Vec3{0.5, 0.5, 0.5}) * near_spread;
            ++nudged_;
            explore(limits_.changed(candidate.thrown.launch, {nudge.x, nudge.y, nudge.z}), most_guesses_in_a_row);
        }
    }

    /// Whether a rough throw has as good as hit, so that there is no use in making more before it is refined.
    [[nodiscard]] bool has_good_candidate() const {
        return any_of(candidates_,
                      [&](const Candidate& candidate) { return !candidate.is_tried && candidate.cost <= rough_hit(); });
    }
    /// A rough throw that misses by no more than this may be a true hit.
    [[nodiscard]] double rough_hit() const {
        constexpr double error_growth = 4;  // Bounces compound the error of each chord.
        return request_.within + error_growth * simulator_.rough_tolerance();
    }

    /// Makes a rough throw, and then those that would hit if the faces that it bounces on were all there is.
    void explore(const ThrowLaunch& launch, int guesses) {
        assert(guesses >= 0);
        FixedVector<BouncePlane, 3> planes;  // Only the first few bounces are solved for.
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

        // Each series of planes is solved once. It may have a low answer and a high one, so each band of pitch has its
        // own try.
        constexpr double pitch_bands = 2;   // On each side of the horizontal.
        constexpr double plane_cells = 32;  // Planes that agree to about one part in this many count as the same.
        Hasher hasher;
        hasher.add(round_down(pitch_bands * dot(launch.direction, unit_or(type.flight.gravity, {}))));
        for (std::size_t count = 1; count <= planes.count && !has_good_candidate(); ++count) {
            const BouncePlane& last = planes.items[count - 1];
            const double offset = dot(last.point - request_.shooter.position, last.normal) / distance_;
            for (const double number : {last.normal.x, last.normal.y, last.normal.z, offset})
                hasher.add(round_down(plane_cells * number + 0.5));
            const std::size_t slot = hasher.value() % solved_.size();
            if (solved_[slot]) continue;
            solved_[slot] = true;
            const std::optional<ThrowLaunch> guess = aim_by_planes(
                request_, limits_, type.flight.gravity, {planes.begin(), count}, launch, simulator_.duration());
            if (guess) explore(*guess, guesses - 1);
        }
    }

    /// Keeps the candidates in order of cost, with only the better of two that are alike.
    void offer(const Throw& thrown) {
        constexpr double alike_cosine = 0.995;  // About 6 degrees.
        constexpr double alike_speed = 0.1;     // A share of the speed.
        if (thrown.miss < nearest_.miss) nearest_ = thrown;
        if (!(thrown.miss < candidates_.back().cost)) return;
        const Candidate candidate{thrown, thrown.miss * (simulator_.is_occluded(thrown) ? occlusion_penalty : 1)};
        const auto is_alike = [&](const Candidate& other) {
            return other.thrown.bounces == thrown.bounces &&
                   dot(other.thrown.launch.direction, thrown.launch.direction) > alike_cosine &&
                   abs(other.thrown.launch.speed - thrown.launch.speed) <= alike_speed * thrown.launch.speed;
        };
        // It competes with one that is like it, or else with the worst.
        Candidate& rival = *std::find_if(candidates_.begin(), candidates_.end() - 1, is_alike);
        if (rival.cost <= candidate.cost) return;
        rival = candidate;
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
            if (candidate.is_tried) continue;
            candidate.is_tried = true;
            ++refined;
            const Throw rough = refined_from(candidate.thrown, ThrowPrecision::rough);
            if (rough.miss < nearest_.miss) nearest_ = rough;
            if (!rough.has_hit && rough.miss > rough_hit()) continue;
            const Throw exact = refined_from(simulator_.fly_exact(rough.launch, rough.time), ThrowPrecision::exact);
            if (simulator_.arrives(exact)) {
                if (const std::optional<Throw> found = confirmed(exact)) return found;
            }
            // The rough throw cut a corner. Its cost is raised, so that the search does not stay around it.
            candidate.cost = max(candidate.cost, min(exact.miss, distance_));
        }
        sort_candidates();
        return {};
    }

    /// Refines a throw by the Gauss-Newton method, with slopes from finite differences. A step that makes the miss
    /// worse has crossed an edge, and is shortened.
    Throw refined_from(Throw best, ThrowPrecision precision) {
        // These give up early on a start that is not converging, which leaves its throws for other starts.
        constexpr int most_steps = 8;
        constexpr int most_tries = 3;  // Of one step, each this many times shorter than the last:
        constexpr double shortening = 3;
        constexpr double stalled_share = 0.95;  // A step that leaves this much of the miss is the last.
        constexpr double longest_step = 0.3;    // Radians, or a share of the speed. The slopes hold only nearby.
        // An exact throw ends well within the tolerance, so that it still arrives when it is flown in a game's ticks.
        constexpr double tolerance_share = 1. / 16;
        const bool is_exact = precision == ThrowPrecision::exact;
        const double enough =
            is_exact ? simulator_.type().type.tolerance * tolerance_share : simulator_.rough_tolerance();
        const auto fly = [&](const LeastSquares::Row& step) {
            const ThrowLaunch next = limits_.changed(best.launch, step);
            return is_exact ? simulator_.fly_exact(next, best.time) : simulator_.fly_rough(next);
        };
        // A step takes up to three throws for its slopes and three tries, and two must be left to confirm it with.
        constexpr std::uint32_t throws_for_a_step = 8;
        for (int i = 0; i < most_steps; ++i) {
            if (!within(best.miss, enough, DBL_MAX) || simulator_.throws_left() < throws_for_a_step) break;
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
            for (int tries = 0; tries < most_tries && !(next.miss < best.miss); ++tries) {
                next = fly({step[0] * share, step[1] * share, step[2] * share});
                share /= shortening;
            }
            if (!(next.miss < best.miss)) break;
            const bool is_stalled = next.miss > stalled_share * best.miss;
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
    double distance_;  ///< From the shooter to the target, at the start.
    /// The series of planes that have been tried, by their hashes. A collision only skips one guess.
    std::bitset<8192> solved_;
    std::array<Candidate, 24> candidates_{};  ///< Enough for four rounds of refinements, the cheapest first.
    Throw nearest_{};                         ///< The answer if no throw arrives.
    // The next index in the sequence for each kind of throw. Index 0 is the cube's centre, which would be no nudge.
    std::uint32_t sampled_ = 0;
    std::uint32_t nudged_ = 1;
};

}  // namespace

BankShot search_bank_shot(const WorldCore& world, const BankRequest& request, EventSink sink) {
    return BankSearch(world, request, sink).run();
}

}  // namespace deadeye::detail
