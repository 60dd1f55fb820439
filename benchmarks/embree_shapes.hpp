#pragma once

#include <embree3/rtcore.h>

#include <algorithm>
#include <memory>
#include <span>

#include "deadeye/collider.hpp"

namespace deadeye::bench {

/// Spheres and capsules in Embree, as a game would rebuild them each tick.
class EmbreeShapes {
public:
    /// They stand still where they would be after `elapsed` seconds.
    EmbreeShapes(std::span<const Collider> shapes, double elapsed, RTCBuildQuality quality) {
        rtcSetSceneBuildQuality(scene_.get(), quality);
        attach(shapes, Shape::sphere, elapsed, quality);
        attach(shapes, Shape::capsule, elapsed, quality);
        rtcCommitScene(scene_.get());
    }

    [[nodiscard]] RTCScene scene() const { return scene_.get(); }

    /// Whether a ray meets one by a share of its move.
    [[nodiscard]] bool meets(const Vec3f& from, const Vec3f& move, float limit) const {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        RTCRayHit ray;
        ray.ray = {from.x, from.y, from.z, 0, move.x, move.y, move.z, 0, limit, ~0U, 0, 0};
        ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(scene_.get(), &context, &ray);
        return ray.hit.geomID != RTC_INVALID_GEOMETRY_ID;
    }

private:
    static RTCDevice device() {
        static const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> shared(rtcNewDevice("threads=1"),
                                                                              rtcReleaseDevice);
        return shared.get();
    }

    void attach(std::span<const Collider> shapes, Shape shape, double elapsed, RTCBuildQuality quality) const {
        const auto count = static_cast<unsigned>(std::ranges::count(shapes, shape, &Collider::shape));
        const unsigned ends = shape == Shape::capsule ? 2 : 1;
        if (count == 0) return;
        RTCGeometry geometry =
            rtcNewGeometry(device(), ends == 2 ? RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE : RTC_GEOMETRY_TYPE_SPHERE_POINT);
        rtcSetGeometryBuildQuality(geometry, quality);
        auto* point = static_cast<float*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4, 4 * sizeof(float), std::size_t{count} * ends));
        for (const Collider& c : shapes) {
            for (unsigned end = 0; end < ends && c.shape == shape; ++end) {
                const Vec3 p = c.position + c.velocity * elapsed + (end == 0 ? -c.extent : c.extent);
                for (const double value : {p.x, p.y, p.z, c.radius}) *point++ = static_cast<float>(value);
            }
        }
        if (ends == 2) {
            auto* index = static_cast<unsigned*>(
                rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof(unsigned), count));
            for (unsigned i = 0; i < count; ++i) index[i] = 2 * i;
        }
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene_.get(), geometry);
        rtcReleaseGeometry(geometry);
    }

    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{rtcNewScene(device()), rtcReleaseScene};
};

}  // namespace deadeye::bench
