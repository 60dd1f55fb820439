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

/// The same tick of a scenario, again and again.
struct Scene {
    cli::Scenario scenario;
    cli::ScenarioPlayer start, running;
    std::vector<Event> events;
    std::size_t hits = 0;

    explicit Scene(const std::string& name)
        : scenario(cli::read_scenario(testing::required_file("scenarios/" + name + ".toml"))),
          start(scenario),
          running(scenario),
          events(scenario.projectiles.size()) {
        start.tick();  // The first tick launches everything, and is not typical.
    }
    void restore() { running.world().copy_from(start.world()); }
    void advance(const ParallelFor& jobs = {}) {
        hits = running.world().advance(running.world().time() + tick, events, jobs).size();
    }
};

/// Embree, with the scene rebuilt each tick. Targets stand still at mid-tick, which is cheaper than what ours does.
class Embree {
public:
    explicit Embree(Scene& scene)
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
                const Vec3 p = c.position + c.velocity * (1.5 * tick) + (end == 0 ? -c.extent : c.extent);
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
    const auto scene = std::make_shared<Scene>(name);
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
    const auto two = std::make_shared<Scene>("open"), one = std::make_shared<Scene>("open");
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
    const auto small = std::make_shared<Scene>("open"), large = std::make_shared<Scene>("million");
    return {1,
            [=] { small->advance(); },
            [=] { large->advance(); },
            [=] { return large->hits > 5 * small->hits && large->hits < 20 * small->hits; },
            0,
            [=] { small->restore(); },
            [=] { large->restore(); }};
}

const bool added = add("world_open", [] { return against_embree("open"); }) &&
                   add("world_ground", [] { return against_embree("ground"); }) &&
                   add("world_crowd", [] { return against_embree("crowd"); }) && add("world_threads", threads) &&
                   add("world_tenfold", scaling);

}  // namespace
}  // namespace deadeye::bench::world
