#include <algorithm>
#include <chrono>
#include <memory>

#include "bench.hpp"
#include "cli/support/scenario.hpp"
#include "cli/support/thread_pool.hpp"
#include "embree_shapes.hpp"
#include "support/files.hpp"
#include "ticks.hpp"

namespace deadeye::bench::world {
namespace {

constexpr double tick = 1. / 60;
constexpr int ticks_before = 1;

cli::Scenario scenario_named(const std::string& name) {
    return cli::read_scenario(testing::required_file("scenarios/" + name + ".toml"));
}

/// The same tick of a scenario, again and again.
struct Replayed {
    cli::Scenario scenario;
    cli::ScenarioPlayer start, running;
    std::vector<Event> events;
    std::size_t hits = 0;

    explicit Replayed(const std::string& name) : Replayed(scenario_named(name)) {}
    explicit Replayed(cli::Scenario played)
        : scenario(std::move(played)), start(scenario), running(scenario), events(scenario.projectiles.size()) {
        // The first tick launches everything, which `world_launch` times.
        for (int i = 0; i < ticks_before; ++i) start.tick();
    }
    void restore() { running.world().copy_from(start.world()); }
    void advance(const ParallelFor& jobs = {}) {
        hits = running.world().advance(running.world().time() + tick, events, jobs).size();
    }
};

/// Embree, with the scene rebuilt each tick, after an Euler step. Targets stand still at mid-tick, which is cheaper
/// than what ours does.
class Embree {
public:
    explicit Embree(Replayed& scene)
        : scenario_(scene.scenario),
          live_(scene.start.world().projectiles()),
          moved_(live_.label.size()),
          turned_(live_.label.size()) {}

    void advance() {
        const EmbreeShapes targets(scenario_.colliders, (ticks_before + 0.5) * tick, quality);
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        hits = 0;
        std::array<RTCRayHit, 256> rays{};
        for (std::size_t first = 0; first < moved_.x.size(); first += rays.size()) {
            const std::size_t count = std::min(rays.size(), moved_.x.size() - first);
            for (std::size_t i = 0; i < count; ++i) {
                rays[i].ray = step(first + i);
                rays[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
                if (!streams) rtcIntersect1(targets.scene(), &context, &rays[i]);
            }
            if (streams)
                rtcIntersect1M(targets.scene(), &context, rays.data(), static_cast<unsigned>(count), sizeof(RTCRayHit));
            for (std::size_t i = 0; i < count; ++i) hits += rays[i].hit.geomID != RTC_INVALID_GEOMETRY_ID;
        }
    }

    /// Tries every build quality, with single rays and with streams, and keeps the fastest.
    void tune() {
        std::vector<std::tuple<std::chrono::nanoseconds, RTCBuildQuality, bool>> trials;
        for (int i = 0; i < 24; ++i) {
            quality = static_cast<RTCBuildQuality>(i % 3), streams = i % 2 == 1;
            const auto before = std::chrono::steady_clock::now();
            advance();
            trials.emplace_back(std::chrono::steady_clock::now() - before, quality, streams);
        }
        std::tie(std::ignore, quality, streams) = std::ranges::min(trials);
    }

    RTCBuildQuality quality = RTC_BUILD_QUALITY_LOW;
    bool streams = false;
    std::size_t hits = 0;

private:
    /// Moves one projectile, and gives the ray along its move.
    RTCRay step(std::size_t k) {
        constexpr auto duration = static_cast<float>(tick);
        const auto p = vec_cast<Vec3f>(Vec3{live_.position.x[k], live_.position.y[k], live_.position.z[k]});
        auto v = vec_cast<Vec3f>(Vec3{live_.velocity.x[k], live_.velocity.y[k], live_.velocity.z[k]});
        if (!is_straight_) {
            if (turn_cosine_ < 1)
                v = steered(p, v, scenario_.colliders[live_.label[k].user % scenario_.colliders.size()]);
            const float loss = damping_ + (drag_ > 0 ? drag_ * std::sqrt(dot(v, v)) : 0);
            v += (gravity_ - v * loss) * duration;
            turned_.x[k] = v.x;
            turned_.y[k] = v.y;
            turned_.z[k] = v.z;
        }
        moved_.x[k] = p.x + v.x * duration;
        moved_.y[k] = p.y + v.y * duration;
        moved_.z[k] = p.z + v.z * duration;
        return {p.x, p.y, p.z, 0, v.x, v.y, v.z, 0, duration, ~0U, 0, 0};
    }

    [[nodiscard]] Vec3f steered(const Vec3f& position, const Vec3f& velocity, const Collider& target) const {
        const auto unit = [](const Vec3f& v) { return v * (1 / std::sqrt(dot(v, v))); };
        const float speed = std::sqrt(dot(velocity, velocity));
        const Vec3f heading = velocity * (1 / speed);
        const Vec3f wanted =
            unit(vec_cast<Vec3f>(target.position + target.velocity * (ticks_before * tick)) - position);
        const float cosine = dot(heading, wanted);
        if (cosine >= turn_cosine_) return wanted * speed;
        return (heading * turn_cosine_ + unit(wanted - heading * cosine) * turn_sine_) * speed;
    }

    const cli::Scenario& scenario_;
    const ProjectileType& type_ = scenario_.types[0];
    Vec3f gravity_ = vec_cast<Vec3f>(type_.flight.gravity);
    float drag_ = static_cast<float>(type_.flight.drag), damping_ = static_cast<float>(type_.flight.damping);
    float turn_cosine_ = static_cast<float>(std::cos(type_.turn_rate * tick));
    float turn_sine_ = static_cast<float>(std::sin(type_.turn_rate * tick));
    bool is_straight_ = gravity_ == Vec3f{} && drag_ == 0 && damping_ == 0 && type_.turn_rate == 0;
    ProjectileArrays live_;
    Arrays<float> moved_, turned_;
};

Case against_embree(const std::shared_ptr<Replayed>& scene) {
    const auto embree = std::make_shared<Embree>(*scene);
    embree->tune();
    // Embree's still targets catch a few other shots than our moving ones, so the counts agree only statistically.
    const auto agree = [=] {
        const auto ours = static_cast<double>(scene->hits), theirs = static_cast<double>(embree->hits);
        return ours > 10 && std::abs(theirs - ours) < 3 * std::sqrt(ours);
    };
    const auto over_a_second = [=] {
        TickTimes times;
        for (int run = 0; run < 5; ++run) {
            scene->restore();
            times.run(60, [&](std::size_t) { scene->advance(); });
        }
        return "over a second, " + times.summary();
    };
    return {1,
            [=] { scene->advance(); },
            [=] { embree->advance(); },
            agree,
            0,
            [=] { scene->restore(); },
            {},
            over_a_second};
}

Case open_with(const ProjectileType& type) {
    cli::Scenario scenario = scenario_named("open");
    scenario.types[0] = type;
    // Colliders are added in order, so these are their handles.
    for (Projectile& shot : scenario.projectiles) {
        const auto target = static_cast<std::uint32_t>(shot.label.user % scenario.colliders.size());
        if (type.turn_rate > 0) shot.homing_target = {target, 1};
    }
    return against_embree(std::make_shared<Replayed>(std::move(scenario)));
}

Case launch() {
    const auto scene = std::make_shared<Replayed>("open");
    Case timed = against_embree(scene);
    const auto empty = std::make_shared<cli::ScenarioPlayer>(scene->scenario);
    while (!empty->world().projectiles().handle.empty()) empty->world().remove(empty->world().projectiles().handle[0]);
    timed.before_ours = [=] { scene->running.world().copy_from(empty->world()); };
    timed.ours = [=] {
        for (const Projectile& shot : scene->scenario.projectiles) scene->running.world().spawn(shot);
        scene->advance();
    };
    timed.check = [=] {
        const std::size_t left = scene->start.world().projectiles().handle.size();
        return scene->hits > 10 && scene->hits == scene->scenario.projectiles.size() - left;
    };
    timed.remark = {};
    return timed;
}

/// Restoring leaves the whole scene in one core's cache, which no tick of a game does, so each side first takes an
/// untimed tick.
Case threads() {
    const auto two = std::make_shared<Replayed>("open"), one = std::make_shared<Replayed>("open");
    const auto pool = std::make_shared<cli::ThreadPool>(2);
    return {1,
            [=] { two->advance(pool->jobs()); },
            [=] { one->advance(); },
            [=] { return one->running.world().hash() == two->running.world().hash(); },
            0,
            [=] { two->restore(), two->advance(pool->jobs()); },
            [=] { one->restore(), one->advance(); }};
}

/// The ratio is how many times as long ten times the scene takes.
Case scaling() {
    const auto small = std::make_shared<Replayed>("open"), large = std::make_shared<Replayed>("million");
    return {1,
            [=] { small->advance(); },
            [=] { large->advance(); },
            [=] { return large->hits > 5 * small->hits && large->hits < 20 * small->hits; },
            0,
            [=] { small->restore(); },
            [=] { large->restore(); }};
}

/// Each side plays a second of its scenario, so that work that is done only now and then counts too.
Case one_second_of(cli::Scenario ours, cli::Scenario baseline,
                   const std::function<bool(std::size_t, std::size_t)>& check_hits) {
    constexpr std::size_t ticks = 60;
    const auto first = std::make_shared<Replayed>(std::move(ours));
    const auto second = std::make_shared<Replayed>(std::move(baseline));
    const auto play = [](Replayed& scene) {
        std::size_t hits = 0;
        for (std::size_t i = 0; i < ticks; ++i) {
            scene.advance();
            hits += scene.hits;
        }
        scene.hits = hits;
    };
    return {ticks,
            [=] { play(*first); },
            [=] { play(*second); },
            [=] { return check_hits(first->hits, second->hits); },
            0,
            [=] { first->restore(); },
            [=] { second->restore(); }};
}

/// The boxes lie under the whole field, just beyond where the fastest shot can get.
Case with_still_boxes() {
    cli::Scenario cluttered = scenario_named("open");
    Random random(1);
    for (int i = 0; i < 10'000; ++i) {
        const Vec3 corner{random.between(-250, 250), random.between(-250, 250), random.between(-480, -430)};
        cluttered.colliders.push_back(box_wall(corner, corner + Vec3{2, 2, 2}));
    }
    return one_second_of(cluttered, scenario_named("open"),
                         [](std::size_t ours, std::size_t theirs) { return ours > 0 && ours == theirs; });
}

Case with_mixed_sizes() {
    const cli::Scenario mixed = scenario_named("mixed");
    cli::Scenario all_large = mixed;
    for (Collider& target : all_large.colliders) target.radius = 1;
    return one_second_of(mixed, all_large,
                         [](std::size_t ours, std::size_t theirs) { return ours > 0 && ours < theirs; });
}

constexpr Vec3 gravity{0, 0, -9.81};

const bool added =
    add("world_open", [] { return against_embree(std::make_shared<Replayed>("open")); }) &&
    add("world_ground", [] { return against_embree(std::make_shared<Replayed>("ground")); }) &&
    add("world_crowd", [] { return against_embree(std::make_shared<Replayed>("crowd")); }) &&
    add("world_drag", [] { return open_with({.flight = {.gravity = gravity, .drag = 1e-3}}); }) &&
    add("world_stepped",
        [] { return open_with({.flight = {.gravity = gravity, .damping = 0.1, .engine = Engine::godot}}); }) &&
    add("world_homing", [] { return open_with({.turn_rate = 3}); }) && add("world_launch", launch) &&
    add("world_threads", threads) && add("world_tenfold", scaling) && add("world_static", with_still_boxes) &&
    add("world_mixed", with_mixed_sizes);

}  // namespace
}  // namespace deadeye::bench::world
