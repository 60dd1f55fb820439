#include <embree3/rtcore.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "bench.hpp"
#include "cli/support/scenario.hpp"
#include "cli/support/thread_pool.hpp"
#include "support/files.hpp"

namespace deadeye::bench::world {
namespace {

constexpr double tick = 1. / 60;
constexpr int ticks_before = 2;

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
        // The first tick launches everything, and the second first looks ahead for it. Neither is typical.
        for (int i = 0; i < ticks_before; ++i) start.tick();
    }
    void restore() { running.world().copy_from(start.world()); }
    void advance(const ParallelFor& jobs = {}) {
        hits = running.world().advance(running.world().time() + tick, events, jobs).size();
    }
};

/// Embree, with the scene rebuilt each tick. Targets stand still at mid-tick, which is cheaper than what ours does.
class Embree {
public:
    explicit Embree(Replayed& scene)
        : colliders_(scene.scenario.colliders), live_(scene.start.world().projectiles()), moved_(live_.label.size()) {}
    Embree(const Embree&) = delete;
    Embree& operator=(const Embree&) = delete;
    ~Embree() { rtcReleaseDevice(device_); }

    void advance() {
        RTCScene scene = rtcNewScene(device_);
        rtcSetSceneBuildQuality(scene, quality);
        attach(scene, Shape::sphere), attach(scene, Shape::capsule);
        rtcCommitScene(scene);
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        hits = 0;
        std::array<RTCRayHit, 256> rays{};
        for (std::size_t first = 0; first < moved_.x.size(); first += rays.size()) {
            const std::size_t count = std::min(rays.size(), moved_.x.size() - first);
            for (std::size_t i = 0, k = first; i < count; ++i, ++k) {
                const auto p = vec_cast<Vec3f>(Vec3{live_.position.x[k], live_.position.y[k], live_.position.z[k]}),
                           v = vec_cast<Vec3f>(Vec3{live_.velocity.x[k], live_.velocity.y[k], live_.velocity.z[k]});
                rays[i].ray = {p.x, p.y, p.z, 0, v.x, v.y, v.z, 0, tick, ~0U, 0, 0};
                rays[i].hit.geomID = RTC_INVALID_GEOMETRY_ID;
                moved_.x[k] = p.x + v.x * rays[i].ray.tfar, moved_.y[k] = p.y + v.y * rays[i].ray.tfar,
                moved_.z[k] = p.z + v.z * rays[i].ray.tfar;
                if (!streams) rtcIntersect1(scene, &context, &rays[i]);
            }
            if (streams) rtcIntersect1M(scene, &context, rays.data(), static_cast<unsigned>(count), sizeof(RTCRayHit));
            for (std::size_t i = 0; i < count; ++i) hits += rays[i].hit.geomID != RTC_INVALID_GEOMETRY_ID;
        }
        rtcReleaseScene(scene);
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
    void attach(RTCScene scene, Shape shape) const {
        const auto count = static_cast<unsigned>(std::ranges::count(colliders_, shape, &Collider::shape)),
                   ends = shape == Shape::capsule ? 2U : 1U;
        RTCGeometry geometry =
            rtcNewGeometry(device_, ends == 2 ? RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE : RTC_GEOMETRY_TYPE_SPHERE_POINT);
        rtcSetGeometryBuildQuality(geometry, quality);
        auto* point = static_cast<float*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, 4 * sizeof(float), std::size_t{count} * ends));
        for (const Collider& c : colliders_) {
            for (unsigned end = 0; end < ends && c.shape == shape; ++end) {
                const Vec3 p =
                    c.position + c.velocity * ((ticks_before + 0.5) * tick) + (end == 0 ? -c.extent : c.extent);
                for (const double value : {p.x, p.y, p.z, c.radius}) *point++ = static_cast<float>(value);
            }
        }
        if (ends == 2) {
            auto* index = static_cast<unsigned*>(
                rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof(unsigned), count));
            for (unsigned i = 0; i < count; ++i) index[i] = 2 * i;
        }
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
    }

    RTCDevice device_ = rtcNewDevice("threads=1");
    const std::vector<Collider>& colliders_;
    ProjectileArrays live_;
    Arrays<float> moved_;
};

Case against_embree(const std::string& name) {
    const auto scene = std::make_shared<Replayed>(name);
    const auto embree = std::make_shared<Embree>(*scene);
    embree->tune();
    // Embree's still targets catch a few other shots than our moving ones, so the counts agree only statistically.
    const auto agree = [=] {
        const auto ours = static_cast<double>(scene->hits), theirs = static_cast<double>(embree->hits);
        return ours > 10 && std::abs(theirs - ours) < 3 * std::sqrt(ours);
    };
    return {1, [=] { scene->advance(); }, [=] { embree->advance(); }, agree, 0, [=] { scene->restore(); }};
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

const bool added = add("world_open", [] { return against_embree("open"); }) &&
                   add("world_ground", [] { return against_embree("ground"); }) &&
                   add("world_crowd", [] { return against_embree("crowd"); }) && add("world_threads", threads) &&
                   add("world_tenfold", scaling) && add("world_static", with_still_boxes) &&
                   add("world_mixed", with_mixed_sizes);

}  // namespace
}  // namespace deadeye::bench::world
