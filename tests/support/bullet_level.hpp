#pragma once

#include <btBulletCollisionCommon.h>

#include "cli/support/level.hpp"
#include "deadeye/cast.hpp"

namespace deadeye::testing {

/// A level in Bullet, as a btBvhTriangleMeshShape.
class BulletLevel {
public:
    explicit BulletLevel(const cli::LevelModel& level) : faces_(triangles_of(level)), shape_(faces_.get(), true) {
        shape_.setMargin(0);
        object_.setCollisionShape(&shape_);
        world_.addCollisionObject(&object_);
    }

    /// How far along its way a sphere first meets a face, or 1.
    [[nodiscard]] double first(const Cast& cast) const { return first_touch(cast).first; }

    /// The same, with the normal there.
    [[nodiscard]] std::pair<double, Vec3> first_touch(const Cast& cast) const {
        const btSphereShape sphere(static_cast<btScalar>(cast.radius));
        btCollisionWorld::ClosestConvexResultCallback nearest(in(cast.from), in(cast.to));
        const btQuaternion upright = btQuaternion::getIdentity();
        world_.convexSweepTest(&sphere, btTransform(upright, in(cast.from)), btTransform(upright, in(cast.to)),
                               nearest);
        return {nearest.m_closestHitFraction, nearest.hasHit() ? vec_cast<Vec3>(nearest.m_hitNormalWorld) : Vec3{}};
    }

private:
    static btVector3 in(const Vec3& v) {
        return {static_cast<btScalar>(v.x), static_cast<btScalar>(v.y), static_cast<btScalar>(v.z)};
    }

    static std::unique_ptr<btTriangleMesh> triangles_of(const cli::LevelModel& level) {
        auto faces = std::make_unique<btTriangleMesh>();
        for (std::size_t i = 0; i < level.face_count(); ++i)
            faces->addTriangle(in(level.corner(i, 0)), in(level.corner(i, 1)), in(level.corner(i, 2)));
        return faces;
    }

    std::unique_ptr<btTriangleMesh> faces_;
    btBvhTriangleMeshShape shape_;
    btCollisionObject object_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

}  // namespace deadeye::testing
