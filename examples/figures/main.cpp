// Draws the manual's diagrams from the library's own results. To renew them: build/examples/figures docs/images
//
// The numbers in each `label` and `Window` are only layout.

#include <array>
#include <cmath>
#include <deadeye/deadeye.hpp>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <vector>

#include "drawing.hpp"

using namespace deadeye;
using namespace figures;

namespace {

constexpr double tick = 1.0 / 60;

/// A picture must not show what its caption says did not happen.
void expect(bool holds, const char* claim) {
    if (!holds) throw std::runtime_error(fmt::format("It is not so that {}.", claim));
}

Vec2 from_above(const Vec3& point) { return {point.x, point.y}; }

Drawing lead() {
    const Vec2 shooter{0, 0};
    const Vec2 target{30, 0};
    const Vec2 velocity{-2, 8};
    const double speed = 25;
    const double time = intercept_time(shooter, speed, target, velocity);
    const Vec2 meeting = *intercept_point(shooter, speed, target, velocity);

    Drawing drawing({.low = {-4, -3}, .high = {42, 12}});
    drawing.line(shooter, target, colour::grey, Stroke::dashed);
    drawing.line(target, meeting, colour::orange);
    drawing.line(shooter, meeting, colour::blue);
    drawing.dot(shooter, colour::ink);
    drawing.dot(target, colour::orange);
    drawing.dot(meeting, colour::blue);
    drawing.label({0, -1.4}, "Shooter");
    drawing.label({15, -1.4}, "A shot aimed here misses", colour::grey);
    drawing.label({30, -1.4}, "Target now", colour::orange);
    drawing.label({34.5, 4.5}, fmt::format("It moves at {:.1f} m/s", length(velocity)), colour::orange);
    drawing.label({9.5, 5.8}, fmt::format("The shot, at {:.0f} m/s", speed), colour::blue);
    drawing.label(meeting + Vec2{0, 1.4}, fmt::format("They meet after {:.2f} s", time), colour::blue);
    return drawing;
}

Drawing arcs() {
    const Flight2 flight{.gravity = {0, -9.81}};
    const Target2 runner{.position = {20, 0}, .velocity = {3, 0}};
    const Target2 distant{.position = {52, 8}};
    const double speed = 20;
    const Shot2 low = aim<Vec2>({.target = runner, .speed = speed, .flight = flight});
    const Shot2 high = aim<Vec2>({.target = runner, .speed = speed, .flight = flight, .arc = Arc::high});
    const Shot2 closest = aim<Vec2>({.target = distant, .speed = speed, .flight = flight});
    expect(low && high && closest.status == Status::unreachable, "only the distant target is out of reach");

    Drawing drawing({.low = {-5, -4}, .high = {62, 20}});
    const auto draw_flight = [&](const Shot2& shot, std::string_view colour, Stroke stroke) {
        std::array<Vec2, 40> points;
        sample_flight<Vec2>(flight, {shot.muzzle, shot.velocity}, shot.time, points);
        drawing.line(points, colour, stroke);
        drawing.dot(points.back(), colour);
    };
    drawing.line(runner.position, high.point, colour::orange);
    draw_flight(closest, colour::grey, Stroke::dashed);
    draw_flight(low, colour::blue, Stroke::solid);
    draw_flight(high, colour::blue, Stroke::solid);
    drawing.dot({0, 0}, colour::ink);
    drawing.dot(runner.position, colour::orange);
    drawing.dot(distant.position, colour::orange);
    drawing.label({0, -2}, "Shooter");
    drawing.label({25, -2}, "A target that runs to the right", colour::orange);
    drawing.label({14, 5}, fmt::format("Low arc, {:.1f} s", low.time), colour::blue);
    drawing.label({16, 18}, fmt::format("High arc, {:.1f} s", high.time), colour::blue);
    drawing.label({52, 10}, "A target out of reach", colour::orange);
    drawing.label({52, 1.5}, fmt::format("The closest shot is {:.0f} m off", closest.miss), colour::grey);
    return drawing;
}

/// The player is seen from the shooter, so the ray is a point.
Drawing rewinding() {
    constexpr double head_radius = 0.12;
    constexpr double delay = 0.15;
    constexpr std::uint32_t head = 1;
    const Vec3 body_extent{0.15, 0.25, 0.75};
    const std::array parts{Part{.shape = Shape::box, .extent = body_extent}, Part{.radius = head_radius}};
    const std::array bones{Transform{.position = {0, 0, 0.75}}, Transform{.position = {0, 0, 1.65}}};
    const Vec3 start{10, 0, 0};
    const Vec3 run{0, 8, 0};

    Scene scene = *Scene::create();
    scene.add_rig({.parts = parts, .id = 2}, {.bones = bones, .root = {start}, .velocity = run});
    scene.advance(delay);
    Cast ray{.from = {0, 0, 1.65}, .to = {20, 0, 1.65}};
    expect(!scene.cast(ray), "the ray misses in the present");
    ray.time = scene.time() - delay;
    const Result<Contact> contact = scene.cast(ray);
    expect(contact && contact->part == head, "the rewound ray meets the head");

    Drawing drawing({.low = {-2.4, -0.55}, .high = {3.6, 2}});
    const auto from_shooter = [](const Vec3& point) { return Vec2{point.y, point.z}; };
    const auto draw_player = [&](const Vec3& feet, std::string_view colour) {
        const Vec3 body = feet + bones[0].position;
        drawing.box(from_shooter(body - body_extent), from_shooter(body + body_extent), colour);
        drawing.disc(from_shooter(feet + bones[head].position), head_radius, colour);
    };
    const Vec3 present = start + run * delay;
    draw_player(start, colour::blue);
    draw_player(present, colour::stone);
    const Vec2 hit = from_shooter(contact->point);
    drawing.line(hit - Vec2{0.7, 0}, hit, colour::orange);
    drawing.dot(hit, colour::orange);
    drawing.label({-1.35, 1.65}, "The shot goes here", colour::orange);
    drawing.label({-1.3, 0.85}, "What the shooter saw,", colour::blue);
    drawing.label({-1.3, 0.68}, "and the server rewinds to", colour::blue);
    drawing.label({2.5, 0.85}, "Where the player is when", colour::grey);
    drawing.label({2.5, 0.68}, "the shot reaches the server", colour::grey);
    drawing.line({start.y, -0.12}, {present.y, -0.12}, colour::ink);
    drawing.label({present.y / 2, -0.32},
                  fmt::format("{:.1f} m in {:.0f} ms, at {:.0f} m/s", present.y, 1000 * delay, length(run)));
    return drawing;
}

Drawing penetration() {
    struct Plank {
        double near_face;
        double thickness;
    };
    const std::array planks{Plank{0.8, 0.1}, Plank{1.7, 0.2}, Plank{2.7, 0.3}};
    const Material wood{.resistance = 2};
    const ProjectileType2 bullet{.penetration = 1};
    const Vec2 velocity{800, 0};

    World2 world = *World2::create({.types = {&bullet, 1}, .materials = {&wood, 1}});
    Drawing drawing({.low = {-0.1, -0.45}, .high = {3.5, 0.5}});
    for (const Plank& plank : planks) {
        const Vec2 low{plank.near_face, -0.25};
        const Vec2 high{plank.near_face + plank.thickness, 0.25};
        world.add(box_wall<Vec2>(low, high));
        drawing.box(low, high, colour::wood);
        drawing.label({(low.x + high.x) / 2, -0.34}, fmt::format("{:.1f} m thick", plank.thickness));
    }

    std::array<Event2, 8> room;
    const Written<Event2> events = world.hitscan({.velocity = velocity}, 10, room);
    expect(events.size() == 5 && events[4].kind == EventKind::wall, "the bullet stops at the third plank");
    drawing.line({0, 0}, events[4].point, colour::blue);
    Vec2 last_exit{0, 0};
    for (const Event2& event : events) {
        drawing.dot(event.point, colour::blue, 4);
        if (event.kind == EventKind::exit) {
            last_exit = event.point;
            continue;
        }
        const Vec2 above_gap = (last_exit + event.point) / 2 + Vec2{0, 0.08};
        drawing.label(above_gap, fmt::format("{:.0f} m/s", length(event.velocity)), colour::blue);
    }
    drawing.label({1.7, 0.39}, fmt::format("A bullet with a penetration of {}, and wood with a resistance of {}",
                                           bullet.penetration, wood.resistance));
    return drawing;
}

/// The level, the grenade and the request are those of the grenade guide.
Drawing bank_shot() {
    const ProjectileType grenade{.flight = {.gravity = {0, 0, -9.81}},
                                 .radius = 0.05,
                                 .lifetime = 2.5,
                                 .bounces = 65535,
                                 .restitution = 0.5,
                                 .friction = 0.4};
    World world = *World::create({.types = {&grenade, 1}});
    world.add(plane_wall({0, 0, 0}, {0, 0, 1}));
    world.add(plane_wall({0, 4, 0}, {0, -1, 0}));
    world.add(box_wall({4, -20, 0}, {5, 1, 20}));
    const BankRequest request{.shooter = {.position = {0, 0, 1.6}},
                              .target = {.position = {7, -1, 0.9}},
                              .speed = 15,
                              .min_speed = 5,
                              .max_bounces = 20,
                              .arrival = Arrival::ends,
                              .within = 1.5};
    const BankShot shot = aim_bank(world, request);
    expect(shot && shot.bounces > 0, "a throw gets there by bouncing");

    std::array<Vec3, 100> flight;
    world.preview({shot.muzzle, shot.velocity}, grenade.lifetime, flight);
    std::vector<Vec2> path;
    path.reserve(flight.size());
    for (const Vec3& point : flight) path.push_back(from_above(point));

    Drawing drawing({.low = {-3, -2.5}, .high = {15, 4.6}});
    drawing.box({-3, 4}, {15, 4.6}, colour::stone);
    drawing.box({4, -2.5}, {5, 1}, colour::stone);
    drawing.line(path, colour::blue);
    drawing.dot(path.front(), colour::ink);
    drawing.disc(from_above(request.target.position), 0.3, colour::orange);
    drawing.dot(path.back(), colour::blue);
    drawing.label({0, -0.6}, "Thrower");
    drawing.label({7, -1.8}, "Target", colour::orange);
    drawing.label(path.back() + Vec2{2.4, 0}, "The fuse runs out here", colour::blue);
    return drawing;
}

Drawing views() {
    constexpr double latency = 0.1;
    constexpr int latency_ticks = 6;
    constexpr int ticks_per_snapshot = 3;
    constexpr int first_drawn_tick = 240;  // By then the tracker's delay has settled.
    constexpr int last_tick = 420;
    const auto truth_at = [](double time) {
        return Snapshot{.time = time, .position = {std::sin(4 * time)}, .velocity = Vec3{4 * std::cos(4 * time)}};
    };

    Tracker tracker = *Tracker::create();
    std::vector<Vec2> truth;
    std::vector<Vec2> delayed;
    std::vector<Vec2> present;
    for (int i = 0; i <= last_tick; ++i) {
        const double now = i * tick;
        if (i >= latency_ticks && i % ticks_per_snapshot == 0) tracker.receive(1, truth_at(now - latency), now);
        tracker.advance(now);
        if (i < first_drawn_tick) continue;
        truth.push_back({now, truth_at(now).position.x});
        delayed.push_back({now, tracker.delayed(1)->position.x});
        present.push_back({now, tracker.present(1)->position.x});
    }

    Drawing drawing({.low = {3.9, -2}, .high = {7.1, 2}, .height = 280});
    drawing.line(truth, colour::grey, Stroke::dashed);
    drawing.line(delayed, colour::blue);
    drawing.line(present, colour::orange);
    drawing.label({4.35, 1.7}, "The truth (dashed)", colour::grey);
    drawing.label({5.35, 1.7}, "The present view, linear model", colour::orange);
    drawing.label({6.5, 1.7}, fmt::format("The delayed view, {:.0f} ms late", 1000 * tracker.clock().delay),
                  colour::blue);
    drawing.label({5.5, -1.7},
                  "Sideways position over 3 s, from 20 snapshots a second that each take 100 ms to arrive");
    return drawing;
}

/// The bullets and the emitters are those of the bullet hell guide.
Drawing bullet_hell() {
    const std::array<SpeedKey, 3> stop_and_go{{{0.5, 1}, {1, 0}, {1.5, 2}}};
    const std::array types{ProjectileType2{}, ProjectileType2{.curve = 0.4, .speed_curve = stop_and_go}};
    std::array emitters{spiral_emitter(4, 0.1, 4, 0.04), ring_emitter(48, 3, 0.8)};
    emitters[1].projectile_type = 1;

    constexpr double duration = 3;
    World2 world = *World2::create({.types = types});
    for (const Weapon& emitter : emitters) {
        WeaponState state = initial_state(emitter);
        state.held = true;
        std::array<WeaponEvent2, 128> shots;
        for (const WeaponEvent2& shot : operate<Vec2>(emitter, state, {.end = duration}, shots))
            world.fire(emitter, shot);
    }
    expect(world.advance(duration, {}).status == Status::ok, "no bullet ends");

    Drawing drawing({.low = {-13, -13}, .high = {13, 13}, .width = 400});
    const ProjectileArrays bullets = world.projectiles();
    for (std::size_t i = 0; i < bullets.label.size(); ++i) {
        const Vec2 position{bullets.position.x[i], bullets.position.y[i]};
        drawing.dot(position, bullets.label[i].type == 0 ? colour::blue : colour::orange, 2);
    }
    return drawing;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        fmt::print(stderr, "Usage: figures FOLDER\n");
        return 2;
    }
    const auto write = [folder = std::filesystem::path(argv[1])](const char* name, const Drawing& drawing) {
        std::ofstream file;
        file.exceptions(std::ios::failbit | std::ios::badbit);
        file.open(folder / name);
        file << drawing.svg();
        file.close();
    };
    write("lead.svg", lead());
    write("arcs.svg", arcs());
    write("rewind.svg", rewinding());
    write("penetration.svg", penetration());
    write("bank_shot.svg", bank_shot());
    write("views.svg", views());
    write("bullet_hell.svg", bullet_hell());
}
