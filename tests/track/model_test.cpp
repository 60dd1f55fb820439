#include <fstream>

#include "support/saved_bytes.hpp"
#include "track/feed.hpp"
#include "track/yard_match.hpp"

namespace deadeye::testing {
namespace {

TEST(SavedModel, AMatchInAnotherLevelStartsWarm) {
    YardMatch<Vec3> teacher({.seed = 2, .players = 8});
    teacher.play(20);
    YardMatch<Vec3> warm, cold;
    ASSERT_OK(warm.tracker.load_model(saved_model(teacher.tracker)));
    EXPECT_LT(warm.error_over(4), 0.8 * cold.error_over(4));
}

TEST(SavedModel, LoadsToTheSameBytesAndTheSameFuture) {
    YardMatch<Vec2> first, second;
    first.play(6);
    second.play(6);
    const SavedBytes bytes = saved_model(first.tracker);
    // What a tracker knew before plays no part.
    YardMatch<Vec2> other({.seed = 3});
    other.play(3);
    ASSERT_OK(second.tracker.load_model(saved_model(other.tracker)));
    for (YardMatch<Vec2>* match : {&first, &second}) {
        ASSERT_OK(match->tracker.load_model(bytes));
        EXPECT_EQ(saved_model(match->tracker), bytes);
        EXPECT_EQ(match->tracker.size(), 4U);
    }
    EXPECT_EQ(first.error_over(3), second.error_over(3));
}

TEST(SavedModel, AFullMemoryFitsTheStatedSizeAndNothingIsAllocated) {
    CountingAllocator memory;
    Tracker tracker =
        *Tracker::create({.model = Model::learned, .allocator = memory.get(), .lessons_per_second = 2000});
    Courtyard yard(64);
    for (int step = 0; step < 160; ++step) {
        yard.play(0.05);
        for (EntityId id = 0; id < 64; ++id)
            tracker.receive(id, {step * 0.05, yard.players[id].body.position}, step * 0.05);
    }
    ASSERT_GT(tracker.learning_progress().lessons, 8192U);
    SavedBytes bytes = saved_model(tracker);
    EXPECT_LT(bytes.size(), 5'000'000U);
    EXPECT_EQ(tracker.save_model(std::span(bytes).first(bytes.size() - 1)).status, Status::full);
    ASSERT_OK(tracker.load_model(bytes));
    EXPECT_EQ(saved_model(tracker), bytes);
    EXPECT_EQ(memory.allocations, 1);
}

TEST(SavedModel, DamagedOrForeignBytesGiveAStatusAndChangeNothing) {
    YardMatch<Vec3> match, twin, other({.seed = 2});
    for (auto* each : {&match, &twin, &other}) each->play(2);
    const SavedBytes good = saved_model(other.tracker);
    const auto load_changed = [&](const std::function<void(SavedBytes&)>& change) {
        SavedBytes bytes = good;
        change(bytes);
        return match.tracker.load_model(bytes);
    };

    Random random(1);
    for (int i = 0; i < 60; ++i) {
        const std::size_t place = i < 20 ? i : random.below(static_cast<int>(good.size()));
        EXPECT_NE(load_changed([&](SavedBytes& bytes) { bytes[place] ^= 1U << (i % 8); }), Status::ok);
        EXPECT_EQ(load_changed([&](SavedBytes& bytes) { bytes.resize(place); }), Status::truncated);
    }
    EXPECT_EQ(load_changed([](SavedBytes& bytes) { bytes[999] ^= 1U; }), Status::damaged);
    EXPECT_EQ(load_changed([](SavedBytes& bytes) { bytes.push_back(0); }), Status::malformed);
    EXPECT_EQ(load_changed([](SavedBytes& bytes) { ++bytes[4]; }), Status::wrong_version);
    // A NaN in the very last field, under a checksum that is right.
    const auto forge = [](SavedBytes& bytes) {
        std::fill(bytes.end() - 12, bytes.end() - 8, 0xFF);
        seal(bytes);
    };
    EXPECT_EQ(load_changed(forge), Status::malformed);

    const World world = *World::create({});
    SavedBytes saved_world(world.save({}).needed);
    world.save(saved_world);
    EXPECT_EQ(match.tracker.load_model(saved_world), Status::malformed);
    EXPECT_EQ(match.tracker.load_model(saved_model(*Tracker2::create({.model = Model::learned}))),
              Status::does_not_fit);
    EXPECT_EQ(match.tracker.load_model(saved_model(*Tracker::create({.model = Model::learned, .up = {0, 1, 0}}))),
              Status::does_not_fit);

    EXPECT_EQ(match.error_over(2), twin.error_over(2));
    EXPECT_EQ(saved_model(match.tracker), saved_model(twin.tracker));
}

TEST(SavedModel, IsOnlyForATrackerThatLearns) {
    EXPECT_EQ(Tracker::create()->save_model({}).status, Status::bad_option);
    EXPECT_EQ(Tracker::create()->load_model({}), Status::bad_option);
    EXPECT_EQ(Tracker().save_model({}).status, Status::not_created);
    EXPECT_EQ(Tracker().load_model({}), Status::not_created);
}

// The file is from 24 s of `circling`, with a new epoch every 6 s, through a Feed with the learned model and z up.
TEST(SavedModel, TheFirstVersionStillLoadsAndPredicts) {
    std::ifstream file(DEADEYE_SOURCE_DIR "/tests/compat/model_1.bin", std::ios::binary);
    const SavedBytes bytes(std::istreambuf_iterator<char>(file), {});
    const auto miss = [&](bool loads) {
        Feed feed({.model = Model::learned});
        if (loads) {
            EXPECT_OK(feed.tracker.load_model(bytes));
        }
        feed.play(0.7);
        return length(feed.tracker.expected(7)->position(feed.now + 0.5) - circling(feed.now + 0.5).position);
    };
    EXPECT_LT(miss(true), 0.2 * miss(false));
}

}  // namespace
}  // namespace deadeye::testing
