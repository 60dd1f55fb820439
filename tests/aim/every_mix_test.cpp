// Requests of every mix of flight, goal, turret and target, built backwards from a shot that hits.

#include <sstream>

#include "support/constructed_aim.hpp"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

/// Whether the world, ticking at 60 Hz, brings a shot within a millimetre of where the target then is, or past a
/// kilometre within a millionth of the distance.
bool hits_in_the_world(const ConstructedAim& made, const Shot& shot) {
    const std::array types{ProjectileType{.flight = made.request.flight, .lifetime = inf, .tolerance = 1e-4}};
    World world = *World::create({.types = types, .max_projectiles = 1, .max_colliders = 1, .history = 0});
    const Result<ProjectileHandle> flying = world.spawn({shot.muzzle, shot.velocity});
    for (int tick = 1; world.time() < shot.time; ++tick) {
        if (!world.advance(std::min(tick / 60.0, shot.time), {})) return false;
    }
    return length(world.body(*flying)->position - made.target_at(shot.fire_time + made.turret.delay + shot.time)) <
           std::max(1e-3, 1e-6 * length(shot.point - shot.muzzle));
}

/// As the manual gives it for a rocket.
double least_launch(const AimRequest& request) {
    const Flight& flight = request.flight;
    const double inherited = length(request.shooter.velocity) * request.inherit;
    return flight.thrust == 0 ? 0 : std::max({flight.thrust / 8, length(flight.gravity) / 2, 1.5 * inherited});
}

bool keeps_its_goal(const ConstructedAim& made, const Shot& shot) {
    const auto [kind, value] = made.request.goal;
    const bool is_allowed = made.request.speed == 0 || shot.speed <= made.request.speed;
    switch (kind) {
        case GoalKind::fixed_speed: return shot.speed == made.request.speed;
        case GoalKind::flight_time: return is_allowed && std::abs(shot.time - value) < 1e-5 * value;
        case GoalKind::apex_height:
            return is_allowed && std::abs(made.apex_of(shot).value_or(value) - value) <
                                     1e-3 + 1e-5 * length(shot.point - shot.muzzle);
        case GoalKind::launch_angle: return is_allowed && std::abs(made.angle_of(shot) - value) < 2e-5;
        case GoalKind::horizontal_speed:
            return is_allowed && std::abs(made.level_speed_of(shot) - value) < 1e-4 * (1 + shot.speed);
        // A turret that must turn fires as soon as it can, though a later shot might be slower.
        case GoalKind::least_speed:
            return is_allowed && (made.turret.direction != Vec3{} ||
                                  shot.speed < std::max(made.known.speed, least_launch(made.request)) * 1.002);
    }
    return false;
}

bool suits_its_turret(const ConstructedAim& made, const Shot& shot) {
    constexpr double rounding = 1e-6;
    const Turret& turret = made.turret;
    const PlainTurret plain{turret};
    const Body& shooter = made.request.shooter;
    const Vec3 pivot = shooter.position + shooter.velocity * (shot.fire_time + turret.delay);
    const auto is_between = [](double x, double low, double high) { return x > low - rounding && x < high + rounding; };
    return length(shot.muzzle - pivot - plain.muzzle(shot.direction)) < 1e-6 &&
           length(shot.velocity - shot.direction * shot.speed - shooter.velocity * made.request.inherit) < 1e-6 &&
           is_between(plain.pitch(shot.direction), turret.min_pitch, turret.max_pitch) &&
           is_between(plain.yaw(shot.direction), turret.min_yaw, turret.max_yaw) &&
           (turret.direction == Vec3{} || plain.swing_time(shot.direction) < shot.fire_time + rounding);
}

/// Empty if there is none.
std::string fault_of(const ConstructedAim& made, const Shot& shot) {
    if (!shot) return to_string(shot.status);
    if (!hits_in_the_world(made, shot)) return "it misses";
    if (!keeps_its_goal(made, shot)) return "it breaks its goal";
    return suits_its_turret(made, shot) ? "" : "its turret cannot fire it";
}

TEST(Constructed, NoMixIsRefusedAndEachAnswerHitsInTheWorld) {
    int faults = 0;
    for (int seed = 0; seed < quick_or_full(4000, 100'000) && faults < 20; ++seed) {
        const ConstructedAim made(seed);
        const Shot shot = aim(made.request);
        const std::string fault = fault_of(made, shot);
        EXPECT_EQ(fault, "") << "seed " << seed;
        EXPECT_LE(shot.trials, default_max_trials) << "seed " << seed;
        faults += fault.empty() ? 0 : 1;
    }
}

TEST(Constructed, SteepBarrelsKeepToTheirLimitsAndTheirOffsets) {
    for (const int seed : {88186, 104431, 145681, 188608, 195539, 222180, 237506, 287608}) {
        const ConstructedAim made(seed);
        EXPECT_EQ(fault_of(made, aim(made.request)), "") << "seed " << seed;
    }
    // Its slowest shot is at the very edge of the vertical.
    ConstructedAim upright(28921);
    upright.weaken();
    upright.known.speed = inf;
    EXPECT_EQ(fault_of(upright, aim(upright.request)), "");
}

TEST(Constructed, AWeakenedGunHitsOrSaysThatItCannot) {
    int refused = 0;
    const int count = quick_or_full(1500, 30'000);
    for (int seed = 0; seed < count; ++seed) {
        ConstructedAim made(seed);
        made.weaken();
        const Shot shot = aim(made.request);
        ASSERT_LE(shot.trials, default_max_trials) << "seed " << seed;
        refused += shot ? 0 : 1;
        // The known shot was faster, so it says nothing of the least speed.
        made.known.speed = inf;
        if (!shot) continue;
        EXPECT_EQ(fault_of(made, shot), "") << "seed " << seed;
    }
    EXPECT_GT(refused, count / 2);
}

TEST(Constructed, TooFewTrialsAreUndecidedAndNeverUnreachable) {
    int undecided = 0;
    for (int seed = 0; seed < 2000; ++seed) {
        ConstructedAim made(seed);
        made.request.max_trials = seed % 12;
        const Shot shot = aim(made.request);
        EXPECT_LE(shot.trials, made.request.max_trials) << "seed " << seed;
        EXPECT_TRUE(shot || shot.status == Status::undecided) << shot.status << ", seed " << seed;
        undecided += shot ? 0 : 1;
    }
    EXPECT_GT(undecided, 500);
}

}  // namespace
}  // namespace deadeye::testing
