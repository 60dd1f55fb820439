#pragma once

#include <embree3/rtcore.h>

#include <algorithm>
#include <memory>

#include "cli/support/level.hpp"

namespace deadeye::testing {

/// A level in Embree, built at medium quality on one thread.
class EmbreeLevel {
public:
    explicit EmbreeLevel(const cli::LevelModel& level, RTCSceneFlags flags = RTC_SCENE_FLAG_ROBUST) {
        rtcSetSceneFlags(scene_.get(), flags);
        RTCGeometry geometry = rtcNewGeometry(device(), RTC_GEOMETRY_TYPE_TRIANGLE);
        std::ranges::copy(level.vertices, static_cast<Vec3f*>(rtcSetNewGeometryBuffer(
                                              geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(Vec3f),
                                              level.vertices.size())));
        std::ranges::copy(level.indices, static_cast<std::uint32_t*>(rtcSetNewGeometryBuffer(
                                             geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                             3 * sizeof(std::uint32_t), level.face_count())));
        rtcCommitGeometry(geometry);
        rtcAttachGeometry(scene_.get(), geometry);
        rtcReleaseGeometry(geometry);
        rtcCommitScene(scene_.get());
    }

    /// How far along a move it first meets a face, or 1.
    [[nodiscard]] float first(const Vec3f& from, const Vec3f& move) const {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        RTCRayHit ray;
        ray.ray = {from.x, from.y, from.z, 0, move.x, move.y, move.z, 0, 1, ~0U, 0, 0};
        ray.hit.geomID = RTC_INVALID_GEOMETRY_ID;
        rtcIntersect1(scene_.get(), &context, &ray);
        return ray.ray.tfar;
    }
    [[nodiscard]] float first(const Cast& cast) const {
        return first(vec_cast<Vec3f>(cast.from), vec_cast<Vec3f>(cast.to - cast.from));
    }

private:
    static RTCDevice device() {
        static const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> shared(rtcNewDevice("threads=1"),
                                                                              rtcReleaseDevice);
        return shared.get();
    }

    std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_{rtcNewScene(device()), rtcReleaseScene};
};

}  // namespace deadeye::testing
