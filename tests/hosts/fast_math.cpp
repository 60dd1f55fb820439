// A host that is compiled with -ffast-math, and asks in the ways that the manual gives.

#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>

#include "deadeye.h"

#if !defined(__FAST_MATH__)
#error "Compile this test with -ffast-math."
#endif

using namespace deadeye;

namespace {

int failures = 0;

void expect(bool condition, const char* what) {
    if (condition) return;
    std::printf("Under fast-math, this fails: %s\n", what);
    ++failures;
}
#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__)

bool is_about(double value, double expected) { return std::abs(value - expected) < 1e-6; }

}  // namespace

int main() {
    // The trouble itself. Unoptimised, it also gives the linker a broken std::isnan to prefer to the library's.
    const Vec3 target{30, 0, 0}, crossing{0, 40, 0}, fleeing{60, 0, 0};
    std::printf("isnan(intercept_time(...)) of a miss: %d\n", std::isnan(intercept_time({}, 50, target, fleeing)));

    EXPECT(!intercept_point({}, 50, target, fleeing));
    EXPECT(intercept_point({}, 50, target, crossing) == Vec3{30, 40, 0});

    const deadeye_vec3 c_shooter{0, 0, 0}, c_target{30, 0, 0}, c_fleeing{60, 0, 0};
    deadeye_vec3 c_point{};
    EXPECT(deadeye_intercept_point(&c_shooter, 50, &c_target, &c_fleeing, &c_point) == DEADEYE_STATUS_UNREACHABLE);

    // These rely on defaults that are infinite.
    EXPECT(aim({.target = {target, fleeing}, .speed = 50}).status == Status::unreachable);
    const Shot shot = aim({.target = {target, crossing}, .speed = 50});
    EXPECT(shot && is_about(shot.time, 1));
    const Shot hitscan = aim({.target = {target, crossing}, .speed = instant});
    EXPECT(hitscan && hitscan.time == 0);

    const std::array<double, 2> x{30, 30}, vx{0, 60}, vy{40, 0}, speed{50, 50};
    std::array<Status, 2> statuses{};
    std::array<double, 2> times{};
    EXPECT(aim_batch<double>(
               {.target = {x}, .target_velocity = {vx, vy}, .speed = speed, .status = statuses, .time = times}) ==
           Status::ok);
    EXPECT(statuses[0] == Status::ok && is_about(times[0], 1) && statuses[1] == Status::unreachable);

    const Weapon weapon;
    WeaponState state = initial_state(weapon);
    EXPECT(present_half_angle(weapon, state, 0).status == Status::ok);
    const WeaponState by_default;
    EXPECT(std::memcmp(&by_default.last_shot_time, &state.last_shot_time, sizeof(double)) == 0);  // NOLINT
    const Trajectory nowhere;
    EXPECT(!aim({.target = {.path = nowhere.path_from(0)}, .speed = 50}));
    EXPECT(selfcheck().status == Status::ok);
    return failures;
}
