#pragma once

#include "support/test.hpp"

namespace deadeye::testing {

/// A world that is played at a tick rate, which is the test's parameter.
class Playing : public ::testing::TestWithParam<double> {
protected:
    static constexpr std::uint16_t always = 0xFFFF;

    void create(const ProjectileType& type, const std::vector<Material>& materials = {}, WorldOptions options = {}) {
        options.types = {&type, 1};
        options.materials = materials;
        options.max_parts = 8;
        Result<World> made = World::create(options);
        ASSERT_OK(made.status);
        world = std::move(*made);
        ticks_ = 0;
    }

    /// Plays on to a time that is on a tick, and calls `before(time)` at the start of each.
    template <class Before>
    std::vector<Event> play_to(double seconds, const Before& before) {
        std::vector<Event> all;
        while (world.time() < seconds - 1e-9) {
            before(world.time());
            const double end = ++ticks_ / GetParam();
            Written<Event> events;
            while ((events = world.advance(end, room_)).status == Status::full) room_.resize(events.needed);
            EXPECT_OK(events.status);
            if (!events) break;
            all.insert(all.end(), events.begin(), events.end());
        }
        return all;
    }
    std::vector<Event> play_to(double seconds) {
        return play_to(seconds, [](double) {});
    }

    std::vector<Event> hitscan(const Projectile& beam, double range) {
        const Written<Event> events = world.hitscan(beam, range, room_);
        EXPECT_OK(events.status);
        return {events.begin(), events.end()};
    }

    /// Such as "enter exit hit".
    static std::string story(const std::vector<Event>& events) {
        std::string names;
        for (const Event& event : events) names += (names.empty() ? "" : " ") + std::string(to_string(event.kind));
        return names;
    }

    [[nodiscard]] Vec3 position() const { return world.body(shot)->position; }
    [[nodiscard]] Vec3 velocity() const { return world.body(shot)->velocity; }
    [[nodiscard]] ProjectilePhase phase() const { return world.info(shot)->phase; }

    World world;
    ProjectileHandle shot;

private:
    std::vector<Event> room_ = std::vector<Event>(256);
    int ticks_ = 0;
};

inline const auto usual_tick_rates = ::testing::Values(20.0, 60.0, 144.0);

inline Quat turn_about(const Vec3& axis, double angle) {
    const Vec3 part = axis * std::sin(angle / 2);
    return {part.x, part.y, part.z, std::cos(angle / 2)};
}

}  // namespace deadeye::testing
