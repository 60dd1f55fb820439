// A brute-force reference with no broad phase and no closed forms: the distance to a convex shape along a line is
// convex, so its minimum is found by thirds and the first contact by halves.

#include <map>

#include "support/test.hpp"

namespace deadeye::testing {
namespace {

Vec3 unturned(const Vec3& v, const Quat& q) {
    const Vec3 axis{-q.x, -q.y, -q.z};
    return v + cross(axis, cross(axis, v) + v * q.w) * 2;
}

double distance_to(const Collider& c, const Vec3& offset) {
    const Vec3 p = unturned(offset, c.rotation), e = c.extent;
    switch (c.shape) {
        case Shape::sphere: return length(p) - c.radius;
        case Shape::capsule: return length(p - e * std::clamp(dot(p, e) / dot(e, e), -1.0, 1.0)) - c.radius;
        case Shape::box:
            return length(p - Vec3{std::clamp(p.x, -e.x, e.x), std::clamp(p.y, -e.y, e.y), std::clamp(p.z, -e.z, e.z)});
        default: return dot(p, e) / length(e);
    }
}

std::optional<double> first_contact(const Collider& c, const Projectile& shot, double radius, double duration) {
    const Vec3 offset = shot.position - c.position, velocity = shot.velocity - c.velocity;
    const double nearest = std::clamp(-dot(offset, velocity) / dot(velocity, velocity), 0.0, duration);
    if (c.shape != Shape::plane && length(offset + velocity * nearest) > c.radius + length(c.extent) + radius)
        return std::nullopt;
    const auto gap = [&](double t) { return distance_to(c, offset + velocity * t) - radius; };
    double low = 0, high = duration;
    for (int i = 0; i < 70; ++i) {
        const double third = (high - low) / 3;
        if (gap(low + third) <= gap(high - third))
            high -= third;
        else
            low += third;
    }
    if (gap(0) <= 0) return 0;
    if (gap(high) > 0) return std::nullopt;
    low = 0;
    for (int i = 0; i < 60; ++i) (gap((low + high) / 2) > 0 ? low : high) = (low + high) / 2;
    return high;
}

struct Scene {
    std::vector<Collider> colliders;
    std::vector<Projectile> shots;
};

Scene random_scene(int seed) {
    Random random(seed);
    const double scale = std::array{1.0, 1.0, 1e-4, 1e4}[seed % 4];
    const Vec3 centre = seed % 3 == 0 ? random.direction() * (1e7 * scale) : Vec3{};
    const auto place = [&] {
        return centre + random.in_box(random.chance(0.5) ? 8 : random.chance(0.98) ? 60 : 1e5) * scale;
    };
    Scene scene;
    for (EntityId id = 0; id < 300; ++id) {
        const double size = scale * (random.chance(0.9) ? random.between(0.1, 0.6) : random.log_between(1e-3, 20)),
                     half_turn = random.between(0, pi);
        const Vec3 axis = random.direction() * std::sin(half_turn),
                   extent{random.between(0.01, 2), random.between(0.01, 2), random.between(0.01, 2)};
        scene.colliders.push_back({static_cast<Shape>(id % 3),
                                   place(),
                                   random.in_box(random.chance(0.95) ? 10 : 2000) * scale,
                                   id % 3 == 2 ? 0 : size,
                                   extent * size,
                                   {axis.x, axis.y, axis.z, std::cos(half_turn)},
                                   id,
                                   1,
                                   random.chance(0.2)});
    }
    scene.colliders.push_back(plane_wall(centre - Vec3{0, 0, 55 * scale}, {0.1, 0, 1}));
    scene.colliders.push_back({.position = centre + Vec3{1e4 * scale}, .radius = 9950 * scale, .id = 300});
    for (std::uint32_t i = 0; i < 3000; ++i) {
        const double speed = random.chance(0.95) ? random.between(20, 300) : random.log_between(1e3, 1e6);
        scene.shots.push_back({.position = place(),
                               .velocity = random.direction() * (speed * scale),
                               .label = {.shot = i, .type = static_cast<std::uint16_t>(i % 2)}});
    }
    return scene;
}

TEST(World, EventsEqualThoseOfABruteForceReference) {
    std::size_t total = 0;
    for (int seed = 0; seed < quick_or_full(12, 200); ++seed) {
        const Scene scene = random_scene(seed);
        const double scale = std::array{1.0, 1.0, 1e-4, 1e4}[seed % 4], duration = 0.2;
        const std::array types{ProjectileType{.tolerance = 1e-9 * scale},
                               ProjectileType{.radius = 0.2 * scale, .pierce = 2, .tolerance = 1e-9 * scale}};
        World world = *World::create({.types = types, .max_colliders = 400});
        for (const Collider& collider : scene.colliders) ASSERT_OK(world.add(collider).status);
        for (const Projectile& shot : scene.shots) ASSERT_OK(world.spawn(shot).status);

        std::map<std::uint32_t, std::vector<Event>> actual;
        std::vector<Event> events(10'000);
        for (int tick = 1, ticks = 2 + seed * 5 % 23; tick <= ticks; ++tick) {
            const auto happened = world.advance(duration * tick / ticks, events);
            ASSERT_TRUE(std::ranges::is_sorted(happened, {}, &Event::time));
            for (const Event& event : happened) actual[event.label.shot].push_back(event);
        }

        for (const Projectile& shot : scene.shots) {
            const ProjectileType& type = types[shot.label.type];
            std::vector<std::tuple<double, bool, std::uint32_t>> expected;
            for (std::uint32_t i = 0; i < scene.colliders.size(); ++i) {
                if (const auto time = first_contact(scene.colliders[i], shot, type.radius, duration))
                    expected.emplace_back(*time, !scene.colliders[i].wall, i);
            }
            std::ranges::sort(expected);
            const auto through_targets = static_cast<std::size_t>(
                std::ranges::find(expected, false, [](const auto& e) { return std::get<1>(e); }) - expected.begin());
            expected.resize(std::min({expected.size(), through_targets + 1, type.pierce + std::size_t{1}}));
            const std::vector<Event>& got = actual[shot.label.shot];
            ASSERT_EQ(got.size(), expected.size()) << "seed " << seed << ", shot " << shot.label.shot;
            for (std::size_t i = 0; i < got.size(); ++i) {
                ASSERT_EQ(got[i].collider.index, std::get<2>(expected[i]))
                    << "seed " << seed << ", shot " << shot.label.shot;
                ASSERT_NEAR(got[i].time, std::get<0>(expected[i]), 1e-7);
            }
            total += got.size();
        }
    }
    EXPECT_GT(total, 10'000U);
}

}  // namespace
}  // namespace deadeye::testing
