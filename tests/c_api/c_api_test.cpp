#include "deadeye/deadeye.h"
#include "support/test.hpp"

namespace deadeye::testing {
namespace {

template <class... Args>
deadeye_status with_zeros(deadeye_status (*function)(Args...)) {
    return function(Args{}...);
}

TEST(CApi, NullPointersAndBadLengthsGiveErrors) {
    for (const deadeye_status status :
         {with_zeros(deadeye_aim), with_zeros(deadeye_fly), with_zeros(deadeye_world_create),
          with_zeros(deadeye_world_advance), with_zeros(deadeye_tracker_receive), with_zeros(deadeye_weapon_operate),
          with_zeros(deadeye_protocol_decode_shot), with_zeros(deadeye_trajectory_add),
          with_zeros(deadeye_aim_many_f)}) {
        EXPECT_EQ(status, DEADEYE_STATUS_NULL_POINTER);
    }
    EXPECT_TRUE(std::isnan(deadeye_intercept_time(nullptr, 1, nullptr, nullptr)));
    deadeye_world_destroy(nullptr);
    deadeye_flight_default(nullptr);
    std::array<double, 6> in{}, out{};
    EXPECT_EQ(deadeye_intercept_times(nullptr, 3, in.data(), 1, in.data(), 6, nullptr, 0, out.data(), 2, 0),
              DEADEYE_STATUS_NULL_POINTER);
    EXPECT_EQ(deadeye_intercept_times(nullptr, 0, in.data(), 1, in.data(), 5, nullptr, 0, out.data(), 2, 0),
              DEADEYE_STATUS_BAD_LENGTH);
    EXPECT_EQ(deadeye_intercept_times(nullptr, 0, in.data(), 1, in.data(), 6, nullptr, 0, out.data(), 3, 0),
              DEADEYE_STATUS_BAD_LENGTH);
    EXPECT_STREQ(deadeye_status_name(-5), "unknown");
}

TEST(CApi, AWorldUsesTheHostsMemoryAndJobsAndGivesAllBack) {
    CountingAllocator memory;
    int batches = 0;
    deadeye_world_options options;
    deadeye_world_options_default(&options);
    options.allocator = {memory.get().allocate, memory.get().release, &memory};
    options.user = &batches;
    options.parallel_for = [](std::size_t count, const void* job, void* user) {
        ++*static_cast<int*>(user);
        while (count > 0) deadeye_run_job(job, --count);
    };
    deadeye_world* world = nullptr;
    for (memory.allowed = 0; deadeye_world_create(&options, nullptr, 0, &world) == DEADEYE_STATUS_OUT_OF_MEMORY;
         ++memory.allowed) {
        EXPECT_EQ(memory.bytes, 0U);
        memory.allocations = 0;
    }
    const deadeye_projectile bullet{.velocity = {2, 0, 0}};
    deadeye_projectile_handle handle;
    for (int i = 0; i < 3000; ++i) ASSERT_EQ(deadeye_world_spawn(world, &bullet, &handle), DEADEYE_STATUS_OK);
    std::size_t count = 0;
    std::vector<float> positions(9000);
    EXPECT_EQ(deadeye_world_advance(world, 1, nullptr, 0, &count), DEADEYE_STATUS_OK);
    EXPECT_EQ(deadeye_world_positions(world, positions.data(), 8999, &count), DEADEYE_STATUS_FULL);
    EXPECT_EQ(deadeye_world_positions(world, positions.data(), count, &count), DEADEYE_STATUS_OK);
    EXPECT_EQ(positions[8997], 2);
    EXPECT_EQ(batches, 2);
    deadeye_world_destroy(world);
    EXPECT_EQ(memory.bytes, 0U);
}

}  // namespace
}  // namespace deadeye::testing
