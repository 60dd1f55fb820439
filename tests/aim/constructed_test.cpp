// Shots that are reachable by construction: fly a random one, and put the target where it arrives.

#include "support/plain_flight.hpp"
#include "support/random_flight.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

/// A random request, in V's precision, whose target can be met at `time`.
template <Vector V>
class Constructed {
public:
    explicit Constructed(std::uint64_t seed) {
        Random random(seed);
        const Flight drawn = random_flight(random);
        request.flight = {vec_cast<V>(drawn.gravity),
                          drawn.damping,
                          drawn.drag,
                          vec_cast<V>(drawn.wind),
                          drawn.engine,
                          drawn.tick_rate,
                          drawn.substeps};
        flight_ = drawn;
        flight_.gravity = wide(request.flight.gravity), flight_.wind = wide(request.flight.wind);
        request.speed = static_cast<ScalarOf<V>>(random.log_between(5, 400));
        request.shooter = {vec_cast<V>(random.in_box(10)),
                           vec_cast<V>(random.chance(0.5) ? random.in_box(10) : Vec3{})};
        request.inherit = random.chance(0.7) ? 1 : 0.5;
        time = random.chance(0.02) ? random.between(20, 120) : random.log_between(0.02, 20);
        if (random.chance(0.2)) {
            turret_ = {.delay = random.between(0, 1), .barrel_length = random.between(0, 2)};
            request.turret = &turret_;
        }

        const Vec3 arrival = flown(random.direction(), time).position;
        const double when = turret_.delay + time;
        const Vec3 velocity = random.in_box(random.chance(0.1) ? 60 : 12),
                   acceleration = random.chance(0.4) ? random.in_box(8) : Vec3{};
        request.target = {vec_cast<V>(arrival - (velocity + acceleration * (when / 2)) * when), vec_cast<V>(velocity),
                          vec_cast<V>(acceleration)};
        if (random.chance(0.15)) {
            const Vec3 sway = random.in_box(4);
            const auto offset = [sway, when](double t) { return sway * std::sin(t - when); };
            path_ = [=](double t) { return vec_cast<V>(arrival + velocity * (t - when) + offset(t)); };
            request.target.path = std::cref(path_);
        }
    }

    [[nodiscard]] Flown flown(const Vec3& direction, double duration) const {
        const Vec3 muzzle = wide(request.shooter.position) + wide(request.shooter.velocity) * turret_.delay +
                            direction * turret_.barrel_length;
        return plain_flight(
            flight_, {muzzle, direction * request.speed + wide(request.shooter.velocity) * request.inherit}, duration);
    }

    [[nodiscard]] Vec3 target_at(double flight_time) const {
        const double t = turret_.delay + flight_time;
        return path_ ? wide(path_(t))
                     : wide(request.target.position) +
                           (wide(request.target.velocity) + wide(request.target.acceleration) * (t / 2)) * t;
    }

    BasicAimRequest<V> request;
    double time = 0;

private:
    static Vec3 wide(const V& v) { return vec_cast<Vec3>(v); }
    Flight flight_;
    BasicTurret<V> turret_;
    std::function<V(double)> path_;
};

template <Vector V>
void check_constructed(int count, int first = 0) {
    constexpr bool single = sizeof(ScalarOf<V>) == 4;
    int failures = 0;
    for (int seed = first; seed < first + count && failures < 20; ++seed) {
        Constructed<V> made(seed);
        for (const Arc arc : {Arc::low, Arc::high}) {
            made.request.arc = arc;
            made.request.max_time = arc == Arc::high ? 125 : inf;
            const BasicShot<V> shot = aim(made.request);
            const Flown flown = made.flown(vec_cast<Vec3>(shot.direction), shot.time);
            const double miss = length(flown.position - made.target_at(shot.time)),
                         allowed = single ? 1e-4 * flown.distance : 1e-3;
            // Near a graze, a miss within the tolerance moves the time by its square root.
            const double late = (arc == Arc::low ? 1 : -1) * (shot.time - made.time),
                         slack = (single ? 5e-3 : 1e-3) * made.time + 5e-4;
            if (shot && miss <= allowed && late <= slack) continue;
            ++failures;
            const auto& flight = made.request.flight;
            ADD_FAILURE() << "seed " << seed << (arc == Arc::low ? " low: " : " high: ") << shot.status << ", miss "
                          << miss << " of " << flown.distance << ", time " << shot.time << " for " << made.time << ", "
                          << to_string(flight.engine) << ", drag " << flight.drag << ", damping " << flight.damping
                          << ", speed " << made.request.speed << (made.request.target.path ? ", path" : "")
                          << (made.request.turret ? ", turret" : "") << ", gravity " << length(flight.gravity);
        }
    }
}

TEST(Constructed, EveryShotIsFoundAndLandsWithinAMillimetre) { check_constructed<Vec3>(quick_or_full(3000, 100'000)); }
TEST(Constructed, EveryFloatShotIsFoundAndLandsWithinItsShareOfTheDistance) {
    check_constructed<Vec3f>(quick_or_full(1500, 100'000));
}

TEST(Constructed, BriefMeetingsAreFound) {
    // The target crosses the shots in a few hundredths of a second, a minute away.
    for (const int seed : {1986, 2651, 12486, 21514, 36960, 202457}) check_constructed<Vec3>(1, seed);
    // It stays within a rough flight's error of them for seconds.
    for (const int seed : {27138, 35379, 37093, 56509}) check_constructed<Vec3>(1, seed);
    // It dips among them within one tick.
    for (const int seed : {223757, 281257}) check_constructed<Vec3>(1, seed);
}

TEST(Constructed, ATargetOutOfReachIsNeverAHitAndNoDirectionComesCloser) {
    int unreachable = 0;
    for (int seed = 0; seed < quick_or_full(300, 10'000); ++seed) {
        Constructed<Vec3> made(seed);
        if (made.request.target.path) continue;
        made.request.speed *= 0.6;
        made.request.max_time = 30;
        const Shot shot = aim(made.request);
        const double miss = length(made.flown(shot.direction, shot.time).position - made.target_at(shot.time));
        ASSERT_NEAR(miss, shot ? 0 : shot.miss, 1e-3 + 0.15 * shot.miss * (made.request.flight.drag > 0)) << seed;
        if (shot) continue;
        ++unreachable;
        Random random(seed);
        for (int trial = 0; trial < 20; ++trial) {
            const Vec3 direction = shot.direction + random.in_box(0.2);
            const double time = std::min(shot.time * random.between(0.7, 1.3), 30.0);
            const double other =
                length(made.flown(direction / length(direction), time).position - made.target_at(time));
            ASSERT_GE(other, miss * (made.request.flight.drag > 0 ? 0.9 : 0.999)) << seed;
        }
    }
    EXPECT_GT(unreachable, 30);
}

}  // namespace
}  // namespace deadeye::testing
