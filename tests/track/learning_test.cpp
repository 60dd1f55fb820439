#include "math/quat.hpp"
#include "support/files.hpp"
#include "support/plain_flight.hpp"
#include "track/feed.hpp"

namespace deadeye::testing {
namespace {

struct Score {
    double error = 0, claimed = 0, expected_hits = 0, likeliest_hits = 0;
};

/// Half-second predictions over the last of 90 seconds.
Score score(Model model, const std::function<Vec3(double)>& path, double radius) {
    Feed feed({.model = model});
    feed.truth = [&](double t) { return Snapshot{t, path(t), (path(t) - path(t - 0.01)) / 0.01}; };
    feed.play(60);
    Score sum;
    double count = 0;
    feed.play(30, [&] {
        if (feed.frame % 7 != 0) return;
        const double then = feed.now + 0.5;
        const Prediction expected = *feed.tracker.expected(7);
        const double miss = length(expected.position(then) - path(then));
        ++count, sum.error += miss * miss, sum.claimed += std::pow(expected.error(then), 2),
            sum.expected_hits += miss < radius;
        sum.likeliest_hits += length(feed.tracker.likeliest(7, then, radius)->position(then) - path(then)) < radius;
    });
    return {std::sqrt(sum.error / count), std::sqrt(sum.claimed / count), sum.expected_hits / count,
            sum.likeliest_hits / count};
}

Vec3 hopping(double t) { return {20 * std::cos(t / 2), 20 * std::sin(t / 2), std::abs(std::sin(4 * t))}; }

TEST(Learning, BeatsDeadReckoningInAnyUnitsWithAnyAxisUp) {
    const double linear = score(Model::linear, hopping, 1).error, learned = score(Model::learned, hopping, 1).error;
    EXPECT_LT(learned, 0.1 * linear);
    const auto tiny_with_y_up = [](double t) { return Vec3{hopping(t).x, hopping(t).z, hopping(t).y} * 1e-6; };
    EXPECT_LT(score(Model::learned, tiny_with_y_up, 1e-6).error * 1e6, 0.1 * linear);
    EXPECT_LT(
        score(Model::learned, [](double t) { return hopping(t) * 1e6 + Vec3{1e9}; }, 1e6).error * 1e-6, 0.1 * linear);
}

TEST(Learning, ADodgerIsRarelyAtTheMeanAndTheErrorEstimateIsHonest) {
    // Each second it dashes a step to the left or the right, by a coin's toss.
    Random random(1);
    std::vector<double> lanes{0};
    for (int i = 0; i < 200; ++i) lanes.push_back(lanes.back() + (random.chance(0.5) ? 3 : -3));
    const auto dodging = [&](double t) {
        const auto i = static_cast<std::size_t>(t + 1);
        return Vec3{5 * t, std::lerp(lanes[i], lanes[i + 1], std::min(1.0, (t + 1 - static_cast<double>(i)) / 0.15)),
                    0};
    };
    const Score learned = score(Model::learned, dodging, 0.5);
    EXPECT_GT(learned.likeliest_hits, learned.expected_hits + 0.1);
    EXPECT_LT(learned.error, score(Model::linear, dodging, 0.5).error);
    EXPECT_NEAR(learned.claimed / learned.error, 1, 0.3);
}

TEST(Learning, IsNoWorseThanTheSimpleModelThatFits) {
    EXPECT_LT(score(Model::learned, [](double t) { return Vec3{3 * t, t, 0}; }, 1).error, 1e-5);
    EXPECT_EQ(score(Model::learned, [](double) { return Vec3{1, 2, 3}; }, 1).error, 0);
    const auto trembling = [](double t) { return Vec3{std::sin(1e4 * t * t), std::sin(3e4 * t * t), 0}; };
    EXPECT_LE(score(Model::learned, trembling, 1).error, 1.02 * score(Model::hold, trembling, 1).error);
}

TEST(Learning, OneWildSnapshotDoesNotSpoilIt) {
    const auto glitching = [](double t) { return t == 30 ? Vec3{1e20} : hopping(t); };
    EXPECT_LT(score(Model::learned, glitching, 1).error, 2 * score(Model::learned, hopping, 1).error);
}

TEST(Learning, ATrackedEntityIsATargetForAnyFlight) {
    Feed feed({.model = Model::learned});
    feed.play(60);
    const Prediction prediction = *feed.tracker.expected(7);
    const Flight flight{.gravity = earth, .drag = 0.01, .engine = Engine::unity, .tick_rate = 50};
    const Shot shot = aim({.target = {.path = prediction.path_from(feed.now)}, .speed = 18, .flight = flight});
    ASSERT_OK(shot.status);
    EXPECT_TRUE(near(plain_flight(flight, {{}, shot.velocity}, shot.time).position,
                     circling(feed.now + shot.time).position, 0.05));
}

// Poses from the TUM RGB-D benchmark (Sturm et al., 2012). It prints the figures that docs/tracking.md quotes.
TEST(Orientation, FollowsAHandHeldCameraAboutAsWellAsSlerpOrBetter) {
    for (const char* name : {"tum_fr1_xyz.txt", "tum_fr2_desk.txt"}) {
        const auto file = project_file(std::string("../shared/data/originals/") + name);
        if (!file) GTEST_SKIP() << "the camera poses are not beside this checkout";
        lab::Table table(*file);
        const auto time = table.required("t"), w = table.required("qw");
        const auto q = table.required_vector("q");
        std::vector<std::pair<double, Quat>> poses;
        while (table.next())
            poses.emplace_back(table.number(time), detail::unit_rotation({table.number(q[0]), table.number(q[1]),
                                                                          table.number(q[2]), table.number(w)}));

        for (const double rate : {5.0, 10.0, 20.0}) {
            History history = *History::create({.max_entities = 1, .history = 4096, .max_rewind = inf});
            std::vector<std::size_t> sent;
            for (std::size_t i = 0; i < poses.size(); ++i) {
                if (!sent.empty() && poses[i].first < poses[sent.back()].first + 1 / rate - 1e-3) continue;
                sent.push_back(i);
                ASSERT_OK(history.record(0, {.time = poses[i].first, .rotation = poses[i].second}));
            }
            double ours = 0, slerp = 0, count = 0;
            for (std::size_t k = 1; k < sent.size(); ++k) {
                const auto& [start, from] = poses[sent[k - 1]];
                const auto& [end, to] = poses[sent[k]];
                for (std::size_t i = sent[k - 1]; i < sent[k] && end - start < 2 / rate; ++i, ++count) {
                    const auto& [t, truth] = poses[i];
                    const Quat plain = detail::then(
                        from, detail::rotation_by(detail::turn_between(from, to) * ((t - start) / (end - start))));
                    ours += std::pow(length(detail::turn_between(history.rewind(0, t)->rotation, truth)), 2);
                    slerp += std::pow(length(detail::turn_between(plain, truth)), 2);
                }
            }
            std::printf("%s at %g Hz: %.3f degrees RMS, slerp %.3f\n", name, rate, std::sqrt(ours / count) / degree,
                        std::sqrt(slerp / count) / degree);
            EXPECT_LT(ours, 1.1 * slerp);
        }
    }
}

}  // namespace
}  // namespace deadeye::testing
