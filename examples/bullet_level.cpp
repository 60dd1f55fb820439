// The level lives in Bullet, and Deadeye's projectiles bounce off it through the ray-cast callback.

#include <btBulletCollisionCommon.h>

#include <cmath>
#include <cstdio>
#include <deadeye/deadeye.hpp>

using namespace deadeye;

int main() {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btTriangleMesh triangles;
    triangles.addTriangle({-50, -50, 0}, {50, -50, 0}, {0, 50, 0});
    btBvhTriangleMeshShape mesh(&triangles, true);
    btCollisionObject floor;
    floor.setCollisionShape(&mesh);
    btCollisionWorld physics(&dispatcher, &broadphase, &configuration);
    physics.addCollisionObject(&floor);

    // Bullet's ray test is thread-safe only when it is built to be, so this world is given no job system.
    const auto cast = [&physics](std::span<LevelRay> rays) {
        for (LevelRay& ray : rays) {
            const auto from = vec_cast<btVector3>(ray.from), to = vec_cast<btVector3>(ray.to);
            btCollisionWorld::ClosestRayResultCallback closest(from, to);
            physics.rayTest(from, to, closest);
            if (!closest.hasHit()) continue;
            ray.fraction = closest.m_closestHitFraction;
            ray.normal = vec_cast<Vec3>(closest.m_hitNormalWorld);
        }
    };
    const ProjectileType ball{.flight = {.gravity = {0, 0, -10}}, .bounces = 1, .restitution = 0.5};
    Result<World> world = World::create({.types = {&ball, 1}, .level = cast});
    if (!world->spawn({.position = {0, 0, 5}, .velocity = {3, 0, 0}})) return 1;

    // It lands after one second, and again after two.
    int on_time = 0;
    std::array<Event, 4> events;
    for (int tick = 1; tick <= 180; ++tick) {
        for (const Event& event : world->advance(tick / 60.0, events)) {
            std::printf("%s at %.4f s, x = %.3f\n", to_string(event.kind), event.time, event.point.x);
            on_time += std::abs(event.time - (on_time + 1)) < 0.01 ? 1 : 0;
        }
    }
    physics.removeCollisionObject(&floor);
    return on_time == 2 ? 0 : 1;
}
