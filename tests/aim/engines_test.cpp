// Shots flown by the real Bullet and Box2D. Each test prints its worst miss beside the textbook parabola's.

#include <box2d/box2d.h>
#include <btBulletDynamicsCommon.h>

#include <cstdio>

#include "support/test.hpp"

namespace deadeye::testing {
namespace {

/// Steps until `time`, and takes the body to be on the straight line between two ticks.
template <class Step>
Vec3 position_at(double time, double tick_rate, Step step) {
    Vec3 before, after;
    const int ticks = static_cast<int>(std::ceil(time * tick_rate));
    for (int i = 0; i < ticks; ++i) before = std::exchange(after, step(static_cast<float>(1 / tick_rate)));
    return after - (after - before) * (ticks - time * tick_rate);
}

Vec3 fly_in_bullet(const Flight& flight, const Shot& shot) {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btSphereShape shape(0.1F);
    btRigidBody body(1, nullptr, &shape);
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    world.setGravity(vec_cast<btVector3>(flight.gravity));
    world.addRigidBody(&body);
    body.setActivationState(DISABLE_DEACTIVATION);
    body.setDamping(static_cast<float>(flight.damping), 0);
    body.setLinearVelocity(vec_cast<btVector3>(shot.velocity));
    const Vec3 position = position_at(shot.time, flight.tick_rate, [&](float tick) {
        world.stepSimulation(tick, 0);
        return vec_cast<Vec3>(body.getWorldTransform().getOrigin());
    });
    world.removeRigidBody(&body);
    return position;
}

Vec3 fly_in_box2d(const Flight& flight, const Shot& shot) {
    b2World world(vec_cast<b2Vec2>(flight.gravity));
    b2BodyDef definition;
    definition.type = b2_dynamicBody;
    definition.allowSleep = false;
    definition.linearDamping = static_cast<float>(flight.damping);
    definition.linearVelocity = vec_cast<b2Vec2>(shot.velocity);
    b2Body* body = world.CreateBody(&definition);
    b2CircleShape shape;
    shape.m_radius = 0.1F;
    body->CreateFixture(&shape, 1);
    return position_at(shot.time, flight.tick_rate, [&](float tick) {
        world.Step(tick, 8, 3);
        return vec_cast<Vec3>(body->GetPosition());
    });
}

void check_engine(Engine engine, Vec3 (*fly_in_engine)(const Flight&, const Shot&)) {
    Random random(1);
    for (const double damping : {0.0, 0.1}) {
        for (const double tick_rate : {30.0, 50.0, 60.0}) {
            const Flight flight{.gravity = {0, -9.81, 0}, .damping = damping, .engine = engine, .tick_rate = tick_rate};
            double ours = 0, textbook = 0;
            for (int i = 0; i < 20; ++i) {
                const double depth = engine == Engine::bullet ? 1 : 0;
                const Target target{{random.between(20, 30), random.between(-2, 2), 5 * depth},
                                    {random.between(-2, 2), random.between(-1, 1), depth}};
                AimRequest request{
                    .target = target, .speed = 24, .flight = flight, .arc = i % 2 ? Arc::high : Arc::low};
                const Shot shot = aim(request);
                ASSERT_OK(shot.status);
                ours = std::max(ours,
                                length(fly_in_engine(flight, shot) - (target.position + target.velocity * shot.time)));
                request.flight = {flight.gravity};
                textbook = std::max(textbook, length(fly_in_engine(flight, aim(request)) - aim(request).point));
            }
            std::printf("%s, %g Hz, damping %g: %.3f mm, textbook %.2f m\n", to_string(engine), tick_rate, damping,
                        ours * 1000, textbook);
            EXPECT_LT(ours, 1e-3);
            EXPECT_GT(textbook, 0.1);
        }
    }
}

TEST(RealEngine, BulletPassesWithinAMillimetre) { check_engine(Engine::bullet, fly_in_bullet); }
TEST(RealEngine, Box2DPassesWithinAMillimetre) { check_engine(Engine::box2d2, fly_in_box2d); }

}  // namespace
}  // namespace deadeye::testing
