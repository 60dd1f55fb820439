// Lob a grenade over a wall under Godot's physics, draw its preview line with the bounces, and throw it.

#include <cstdio>
#include <deadeye/deadeye.hpp>

using namespace deadeye;

int main() {
    const ProjectileType grenade{.flight = {.gravity = {0, -9.8, 0}, .damping = 0.1, .engine = Engine::godot},
                                 .radius = 0.05,
                                 .bounces = 20,
                                 .friction = 0.4};
    Result<World> world = World::create({.types = {&grenade, 1}});
    world->add(plane_wall({0, 0, 0}, {0, 1, 0}));
    world->add(box_wall({8, 0, -5}, {9, 3, 5}));

    const Shot lob = aim({.shooter = {{0, 1.6, 0}},
                          .target = {{16, 0, 0}},
                          .flight = grenade.flight,
                          .goal = {GoalKind::apex_height, 4}});
    const Projectile thrown{lob.muzzle, lob.velocity};
    std::array<Vec3, 21> line;
    world->preview(thrown, 4, line);
    for (const Vec3& point : line)
        std::printf("%6.2f %5.2f %*s\n", point.x, point.y, static_cast<int>(8 * point.y) + 1, "o");

    const ProjectileHandle handle = *world->spawn(thrown);
    std::array<Event, 8> events;
    for (int tick = 1; tick <= 240; ++tick) {
        if (!world->advance(tick / 60.0, events)) return 1;
    }
    const double difference = length(world->body(handle)->position - line.back());
    std::printf("The grenade is %.1e m from the end of its preview.\n", difference);
    return lob && line.back().x > 16 && difference < 1e-6 ? 0 : 1;
}
