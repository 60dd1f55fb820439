#include "lab/recording.hpp"
#include "support/sight_lines.hpp"
#include "support/test.hpp"
#include "track/yard_match.hpp"

namespace deadeye::testing {
namespace {

template <class V>
class KnownLevel : public ::testing::Test {};
using Dimensions = ::testing::Types<Vec2, Vec3>;
TYPED_TEST_SUITE(KnownLevel, Dimensions);

/// How many points of the views and predictions are in a box, over 15 s from a cold start.
template <Vector V>
int points_in_walls(bool with_level) {
    YardMatch<V> match({.level = with_level});
    int count = 0;
    // A millimetre up, since feet are right on the floor.
    const auto check = [&](const V& point) { count += match.yard.is_solid(vec_cast<Vec3>(point) + Vec3{0, 0, 1e-3}); };
    match.play(15, [&] {
        const EntityId id = match.steps % 4;
        for (int frame = 0; frame < 3; ++frame) {
            match.tracker.advance(match.time() + match.latency + frame / 61.0);
            for (EntityId each = 0; each < 4; ++each) check(match.tracker.present(each)->position);
        }
        for (const auto& path : {*match.tracker.expected(id), *match.tracker.likeliest(id, match.time() + 0.6, 0.5)}) {
            for (int i = 0; i < 150; ++i) check(path.position(match.time() + i * 0.01 * (i < 130 ? 1 : i - 129)));
        }
    });
    return count;
}

TYPED_TEST(KnownLevel, NothingIsShownOrPredictedInAWallOrUnderTheFloor) {
    EXPECT_EQ(points_in_walls<TypeParam>(true), 0);
    EXPECT_GT(points_in_walls<TypeParam>(false), 1000);
}

/// Whether a segment goes through a triangle, by signed volumes, which owe nothing to a Scene.
bool pierces_face(const Vec3& from, const Vec3& to, const std::array<Vec3, 3>& face) {
    const auto& [a, b, c] = face;
    const Vec3 normal = cross(b - a, c - a);
    if (dot(from - a, normal) * dot(to - a, normal) >= 0) return false;
    const auto side = [&](const Vec3& p, const Vec3& q) { return dot(cross(p - from, q - from), to - from) > 0; };
    return side(a, b) == side(b, c) && side(b, c) == side(c, a);
}

/// Whether a path goes through any face, as a chain of short segments.
bool pierces_level(const std::vector<Vec3>& path, const cli::LevelModel& level) {
    for (std::size_t i = 0; i < level.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return vec_cast<Vec3>(level.vertices[level.indices[i + k]]); };
        const std::array face{corner(0), corner(1), corner(2)};
        for (std::size_t j = 1; j < path.size(); ++j) {
            if (pierces_face(path[j - 1], path[j], face)) return true;
        }
    }
    return false;
}

/// How many predictions over a recording's first 20 s go through a face within two seconds.
int paths_through_faces(const lab::Recording& recording, const cli::LevelModel& level, bool knows_level) {
    Scene scene = *Scene::create({.history = 0});
    scene.add_mesh(level.mesh);
    Tracker tracker = *Tracker::create({.model = Model::learned, .up = {0, 0, 1}});
    if (knows_level) tracker.set_level(&scene);
    int count = 0;
    for (int step = 0; step < 400; ++step) {
        const double time = step / 20.0;
        for (const lab::Life& life : recording.lives) {
            if (time < life.start() || time > life.end()) continue;
            const lab::Life::Row& row = life.rows[life.row_at(time)];
            tracker.receive(life.entity, {.time = time, .position = row.position, .epoch = row.epoch}, time);
            if (step % 8 != 0) continue;
            const Prediction prediction =
                step % 16 == 0 ? *tracker.expected(life.entity) : *tracker.likeliest(life.entity, time + 0.5, 32);
            // A path can bend only at a sixteenth of a second, so these segments cut no corner.
            std::vector<Vec3> path;
            for (int i = 0; i <= 64; ++i) path.push_back(prediction.position(time + i / 32.0));
            count += pierces_level(path, level) ? 1 : 0;
        }
    }
    return count;
}

TEST(KnownRealLevel, NoPredictionGoesThroughAFace) {
    const std::optional<MatchInLevel> match = real_match("quake_dm4");
    if (!match) GTEST_SKIP() << "the match is absent";
    const lab::Recording recording = lab::read_recording(required_file("../shared/data/matches/quake_dm4.csv")).value;
    EXPECT_EQ(paths_through_faces(recording, match->level, true), 0);
    EXPECT_GT(paths_through_faces(recording, match->level, false), 50);
}

template <Vector V>
double error_after_learning(bool level, bool view) {
    YardMatch<V> match({.level = level, .view = view});
    match.play(20);
    return match.error_over(15);
}

TYPED_TEST(KnownLevel, TheWallsAndTheViewEachCutTheError) {
    const double with_walls = error_after_learning<TypeParam>(true, false);
    EXPECT_LT(with_walls, 0.93 * error_after_learning<TypeParam>(false, false));
    EXPECT_LT(error_after_learning<TypeParam>(true, true), 0.97 * with_walls);
}

TEST(KnownView, AnyConventionOfYawGivesTheSamePredictions) {
    YardMatch<Vec3> usual;
    // As on a compass: 0 is along +y, and it rises towards +x.
    YardMatch<Vec3> compass({}, {.yaw = 0, .pitch = 1, .forward = {0, 1, 0}, .clockwise = true});
    compass.yaw_sign = -1;
    compass.yaw_offset = pi / 2;
    EXPECT_NEAR(compass.error_over(8) / usual.error_over(8), 1, 0.003);
}

/// One entity that runs along x at 10 a second, towards a sheet at x = 3.
struct RunAtASheet : ::testing::Test {
    Scene scene = *Scene::create();
    Tracker tracker = *Tracker::create({.model = Model::learned, .max_extrapolation = 2, .lessons_per_second = 0});
    ColliderHandle sheet;

    void SetUp() override {
        Triangles faces;
        faces.add_parallelogram({3, -50, -50}, {0, 100, 0}, {0, 0, 100});
        sheet = *scene.add_mesh(faces.mesh(), {.layers = 2});
        ASSERT_OK(tracker.receive(1, {.time = 0, .velocity = Vec3{10, 1, 0}}, 0));
    }
    [[nodiscard]] Vec3 after_a_second() const { return tracker.expected(1)->position(1); }
};

TEST_F(RunAtASheet, ItSlidesAlongItEvenWhenRationed) {
    ASSERT_OK(tracker.set_level(&scene));
    ASSERT_OK(tracker.receive(1, {.time = 0.1, .position = {1, 0.1, 0}, .velocity = Vec3{10, 1, 0}}, 0.1));
    ASSERT_OK(tracker.advance(1));
    EXPECT_EQ(tracker.learning_progress().rationed, 2U);
    for (const Vec3& position : {after_a_second(), tracker.present(1)->position}) {
        EXPECT_LT(position.x, 3);
        EXPECT_TRUE(near(position, {3, 1, 0}, 0.02));
    }
}

TEST_F(RunAtASheet, OnlyTheWallsOfTheMaskCountAndAsTheyAreNow) {
    ASSERT_OK(scene.add({.position = {1, 0, 0}, .radius = 0.5}).status);
    ASSERT_OK(tracker.set_level(&scene, 1));
    EXPECT_NEAR(after_a_second().x, 10, 1e-5);
    ASSERT_OK(tracker.set_level(&scene));
    EXPECT_NEAR(after_a_second().x, 3, 0.02);
    ASSERT_OK(scene.place(sheet, {.position = {2, 0, 0}}));
    EXPECT_NEAR(after_a_second().x, 5, 0.02);
    ASSERT_OK(tracker.set_level(nullptr));
    EXPECT_NEAR(after_a_second().x, 10, 1e-5);
}

TEST_F(RunAtASheet, WhatCannotBeUsedIsRefused) {
    const Scene never_created;
    EXPECT_EQ(tracker.set_level(&never_created), Status::not_created);
    EXPECT_EQ(Tracker().set_level(&scene), Status::not_created);
    EXPECT_EQ(Tracker::create()->set_level(&scene), Status::bad_option);
    EXPECT_EQ(Tracker::create({.view = {.yaw = 0}}).status, Status::bad_game_value);
    EXPECT_EQ(Tracker::create({.view = {.forward = {nan, 0, 0}}}).status, Status::bad_direction);
    for (const double lessons : {-1.0, nan, 1e6})
        EXPECT_EQ(Tracker::create({.lessons_per_second = lessons}).status, Status::bad_capacity);
}

TEST_F(RunAtASheet, NeitherRetiringNorAnEarlySnapshotShowsItBeyond) {
    ASSERT_OK(tracker.set_level(&scene));
    ASSERT_OK(tracker.receive(2, {.time = 0.2, .position = {2.8, 0, 0}, .velocity = Vec3{-10, 0, 0}}, 0.1));
    ASSERT_OK(tracker.receive(1, {.time = 0.1, .position = {2, 0, 0}, .velocity = Vec3{10, 0, 0}}, 0.1));
    ASSERT_OK(tracker.advance(0.1));
    ASSERT_OK(tracker.retire(1, 0.3));
    for (const Vec3& position : {tracker.present(1)->position, after_a_second(), tracker.present(2)->position})
        EXPECT_NEAR(position.x, 2.999, 0.001);
}

/// A runner's position is clamped to a sheet through the origin, and is then wrong by `depth`. It keeps pressing on.
/// Gives the farthest behind the sheet that it is ever shown or predicted.
double farthest_behind(const Vec3& normal, double depth, const TrackerOptions& options) {
    const Vec3 along = normalized(cross(normal, {1, 2, 3})), across = cross(normal, along);
    Triangles faces;
    faces.add_parallelogram((along + across) * -64, along * 128, across * 128);
    Scene scene = *Scene::create();
    scene.add_mesh(faces.mesh());
    Tracker tracker = *Tracker::create(options);
    tracker.set_level(&scene);
    double farthest = -inf;
    for (int step = 0; step < 20; ++step) {
        const double time = step / 20.0;
        const Vec3 position = along * (5 * time) + normal * std::max(1 - 3 * time, -depth);
        tracker.receive(1, {.time = time, .position = position, .velocity = along * 5 - normal * 3}, time + 0.1);
        tracker.advance(time + 0.12);
        for (const Vec3& point : {tracker.present(1)->position, tracker.expected(1)->position(time + 1),
                                  tracker.likeliest(1, time + 0.3, 0.5)->position(time + 0.3)})
            farthest = std::max(farthest, -dot(point, normal));
    }
    return farthest;
}

TEST(KnownLevel, APositionOnAFaceOrJustBehindItKeepsItsSide) {
    const std::array normals{Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{0, 1, 0}, Vec3{-1, 0, 0}, normalized(Vec3{0.3, 0, 1})};
    int turn = 0;
    for (const Vec3& normal : normals) {
        for (const double depth : {-5e-4, 0.0, 1e-7, 0.008}) {
            for (const Vec3& up : {Vec3{0, 0, 1}, Vec3{0, 1, 0}}) {
                const TrackerOptions options{
                    .max_entities = 1, .model = Model::learned, .blend = static_cast<Blend>(turn++ / 3 % 4), .up = up};
                // The sheet's own corners are rounded to floats.
                EXPECT_NEAR(farthest_behind(normal, depth, options), -1e-4, 1.1e-4) << normal << depth << up;
            }
        }
    }
}

TEST(KnownLevel, AWildFirstSpeedLiftsNobodyOffTheFloor) {
    Triangles floors;
    for (const double height : {0.0, 2.5}) floors.add_parallelogram({-500, -500, height}, {1000, 0, 0}, {0, 1000, 0});
    Scene scene = *Scene::create();
    scene.add_mesh(floors.mesh());
    Tracker tracker = *Tracker::create({.model = Model::learned, .blend = Blend::snap, .up = {0, 0, 1}});
    tracker.set_level(&scene);
    for (int step = 0; step < 10; ++step)
        tracker.receive(1, {.time = step / 20.0, .position = {step == 0 ? 0 : 300 + step / 4.0}}, step / 20.0);
    tracker.receive(2, {.time = 0.45}, 0.45);
    tracker.advance(0.5);
    for (const EntityId id : {1, 2}) EXPECT_NEAR(tracker.present(id)->position.z, 0, 1e-3);
}

TEST(LearningBudget, GivesEachEntityItsTurn) {
    Tracker tracker = *Tracker::create({.model = Model::learned});
    std::array<int, 20> analysed{};
    for (int step = 0; step < 180; ++step) {
        for (EntityId id = 0; id < analysed.size(); ++id) {
            const std::uint64_t before = tracker.learning_progress().rationed;
            tracker.receive(id, {.time = step / 60.0, .position = {step / 10.0, 1.0 * id}}, step / 60.0);
            analysed[id] += tracker.learning_progress().rationed == before ? 1 : 0;
        }
    }
    // A fair share of 3 s is 30.
    EXPECT_GE(std::ranges::min(analysed), 24);
}

TEST(LearningBudget, RationsOnlyWhatIsOverIt) {
    for (const double allowed : {200.0, 1400.0}) {
        Tracker tracker = *Tracker::create({.model = Model::learned, .lessons_per_second = allowed});
        Courtyard yard(64);
        for (int step = 0; step < 60; ++step) {
            yard.play(0.05);
            for (EntityId id = 0; id < 64; ++id) {
                const Body& body = yard.players[id].body;
                ASSERT_OK(tracker.receive(id, {step * 0.05, body.position, body.velocity}, step * 0.05));
            }
        }
        const LearningProgress progress = tracker.learning_progress();
        EXPECT_EQ(progress.snapshots, 64U * 60);
        const auto analysed = static_cast<double>(progress.snapshots - progress.rationed);
        EXPECT_NEAR(analysed, std::min(allowed * 3, 64.0 * 60), allowed == 200 ? 25 : 0);
        // Those of the last 1.25 s are still waiting.
        EXPECT_NEAR(static_cast<double>(progress.lessons) / analysed, 1.75 / 3, 0.03);
    }
}

}  // namespace
}  // namespace deadeye::testing
