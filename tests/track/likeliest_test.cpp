// `likeliest` against holding, linear and quadratic extrapolation, on kinds of motion unlike the recordings.

#include "track/feed.hpp"

namespace deadeye::testing {
namespace {

constexpr double motion_tick = 1. / 60;

/// One tick of a kind of motion. `push` is the motion's own to keep.
struct MotionKind {
    const char* name;
    void (*step)(Body& body, Vec3& push, Random& random);
};

constexpr std::array motion_kinds{
    MotionKind{"camper",
               [](Body& body, Vec3&, Random& random) {
                   const bool is_still = body.velocity == Vec3{};
                   if (random.chance(is_still ? motion_tick / 3 : motion_tick * 3))
                       body.velocity = is_still ? random.level_direction() * random.between(3, 12) : Vec3{};
               }},
    MotionKind{"straight_runs",
               [](Body& body, Vec3&, Random& random) {
                   if (random.chance(motion_tick / 2)) body.velocity = random.direction() * random.log_between(2, 20);
               }},
    MotionKind{"thruster",
               [](Body& body, Vec3& push, Random& random) {
                   if (random.chance(motion_tick / 2))
                       push = random.direction() * random.between(2, 15) - body.velocity * 0.3;
                   body.velocity += push * motion_tick;
               }},
    MotionKind{"drifter", [](Body& body, Vec3&,
                             Random& random) { body.velocity += random.in_box(1) - body.velocity * motion_tick; }},
    MotionKind{"jitterer",
               [](Body& body, Vec3&, Random& random) { body.velocity = random.in_box(9) - body.position * 6; }},
    MotionKind{"kicked_ball",
               [](Body& body, Vec3&, Random& random) {
                   if (random.chance(motion_tick / 3))
                       body.velocity = random.level_direction() * 8 + Vec3{0, 0, random.between(4, 14)};
                   body.velocity += earth * motion_tick;
                   if (body.position.z < 0 && body.velocity.z < 0) body.velocity.z *= -0.8;
               }},
    MotionKind{"grid_walker",
               [](Body& body, Vec3&, Random& random) {
                   constexpr std::array<Vec3, 5> moves{{{5, 0, 0}, {-5, 0, 0}, {0, 5, 0}, {0, -5, 0}, {}}};
                   if (random.chance(motion_tick)) body.velocity = moves[random.below(5)];
               }},
};

class Likeliest : public ::testing::TestWithParam<MotionKind> {};

TEST_P(Likeliest, HitsAsOftenAsTheBestSimpleMethod) {
    constexpr int seconds = 150;
    Random random(1);
    std::vector<Body> truth(1);
    for (Vec3 push; truth.size() < (seconds + 1) * 60U;) {
        Body body = truth.back();
        GetParam().step(body, push, random);
        body.position += (truth.back().velocity + body.velocity) * (motion_tick / 2);
        truth.push_back(body);
    }

    struct Tally {
        int ahead;  ///< Ticks.
        double radius;
        std::array<int, 3> simple{};
        int ours = 0;
    };
    std::array<Tally, 4> tallies{{{15, 0.1}, {21, 0.5}, {36, 0.25}, {36, 1.5}}};
    Tracker tracker = *Tracker::create({.max_entities = 1, .model = Model::learned, .up = {0, 0, 1}});
    for (int i = 3; i < seconds * 60; i += 3) {
        const auto& [position, velocity] = truth[i];
        ASSERT_OK(tracker.receive(0, {i * motion_tick, position, velocity}, i * motion_tick));
        if (i < 10 * 60 || i % 2 != 0) continue;
        const Vec3 acceleration = (velocity - truth[i - 3].velocity) / (3 * motion_tick);
        for (Tally& tally : tallies) {
            const double t = tally.ahead * motion_tick;
            const auto hits = [&](const Vec3& guess) {
                return length(guess - truth[i + tally.ahead].position) < tally.radius;
            };
            tally.simple[0] += hits(position);
            tally.simple[1] += hits(position + velocity * t);
            tally.simple[2] += hits(position + velocity * t + acceleration * (t * t / 2));
            tally.ours += hits(tracker.likeliest(0, i * motion_tick + t, tally.radius)->position(i * motion_tick + t));
        }
    }
    for (const Tally& tally : tallies) {
        // Where a simple method is the best there can be, finding that out costs a few shots: at most a deviation.
        const int best = std::ranges::max(tally.simple);
        EXPECT_GE(tally.ours, best - std::sqrt(best)) << tally.ahead << " ticks ahead, within " << tally.radius;
    }
}

INSTANTIATE_TEST_SUITE_P(Generated, Likeliest, ::testing::ValuesIn(motion_kinds),
                         [](const auto& tested) { return tested.param.name; });

}  // namespace
}  // namespace deadeye::testing
