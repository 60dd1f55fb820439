// A slow-turning tower shells creeps on a winding road, in 2D.

#include <cstdio>
#include <deadeye/deadeye.hpp>

using namespace deadeye;

int main() {
    const std::array<Vec2, 5> road{{{-30, 20}, {10, 20}, {10, -10}, {30, -10}, {30, 30}}};
    constexpr double tick = 1. / 30, shell_speed = 18;
    Result<World2> world = World2::create();
    Turret2 tower{.barrel_length = 1, .direction = {0, -1}, .turn_rate = 2};
    int killed = 0, fired = 0;

    for (int wave = 0; wave < 5; ++wave) {
        Route2 creep{road, 6 + wave * 1.5, 15};
        const ColliderHandle body = *world->add({.position = creep(0), .radius = 0.3});

        // One solve says when the barrel will be round, and where to fire then.
        const Shot2 shot = aim<Vec2>({.target = {.path = creep}, .speed = shell_speed, .turret = &tower});
        if (!shot) {
            std::printf("wave %d: %s\n", wave, describe(shot.status));
            return 1;
        }
        tower.direction = shot.direction;
        fired +=
            world->spawn({.position = shot.muzzle, .velocity = shot.velocity, .time = world->time() + shot.fire_time})
                ? 1
                : 0;

        for (bool over = false; !over; creep.travelled += creep.speed * tick) {
            world->update(body, {.position = creep(0), .velocity = (creep(tick) - creep(0)) / tick, .radius = 0.3});
            std::array<Event2, 4> events;
            for (const Event2& event : std::span(events).first(*world->advance(world->time() + tick, events))) {
                std::printf("wave %d: %s at (%.1f, %.1f)\n", wave, to_string(event.kind), event.point.x, event.point.y);
                killed += event.kind == EventKind::hit ? 1 : 0;
                over = true;
            }
        }
        world->remove(body);
    }
    return killed == 5 && fired == 5 ? 0 : 1;
}
