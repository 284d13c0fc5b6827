// The usual loop of a character on Bullet: sweep, stop a skin short, and slide the rest along what was hit.
#include <btBulletCollisionCommon.h>

#include <memory>

#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

/// Passes over what the capsule is leaving, or sliding along.
struct NearestAhead : btCollisionWorld::ClosestConvexResultCallback {
    using ClosestConvexResultCallback::ClosestConvexResultCallback;

    btScalar addSingleResult(btCollisionWorld::LocalConvexResult& result, bool is_in_world) final {
        if (result.m_hitNormalLocal.dot(m_convexToWorld - m_convexFromWorld) >= 0) return m_closestHitFraction;
        return ClosestConvexResultCallback::addSingleResult(result, is_in_world);
    }
};

class Level {
public:
    explicit Level(const Mesh& mesh) {
        const auto corner = [&](std::uint32_t i) {
            return btVector3(mesh.vertices[i][0], mesh.vertices[i][1], mesh.vertices[i][2]);
        };
        for (const Face& face : mesh.faces) triangles_.addTriangle(corner(face[0]), corner(face[1]), corner(face[2]));
        shape_ = std::make_unique<btBvhTriangleMeshShape>(&triangles_, true);
        object_.setCollisionShape(shape_.get());
        world_.addCollisionObject(&object_);
    }

    btVector3 slide(btVector3 center, btVector3 move) const {
        constexpr int most_sweeps = 4;
        constexpr btScalar skin = 0.002F;
        for (int sweep = 0; sweep < most_sweeps && move.length2() > skin * skin; ++sweep) {
            NearestAhead hit(center, center + move);
            const btMatrix3x3& upright = btMatrix3x3::getIdentity();
            world_.convexSweepTest(&capsule_, btTransform(upright, center), btTransform(upright, center + move), hit);
            if (!hit.hasHit()) return center + move;
            center += move * hit.m_closestHitFraction + hit.m_hitNormalWorld * skin;
            move *= 1 - hit.m_closestHitFraction;
            move -= hit.m_hitNormalWorld * move.dot(hit.m_hitNormalWorld);
        }
        return center;
    }

private:
    btTriangleMesh triangles_;
    std::unique_ptr<btBvhTriangleMeshShape> shape_;
    btCollisionObject object_;
    btCapsuleShapeZ capsule_{Walker::radius, 2 * Walker::half_axis};
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broad_phase_;
    btCollisionWorld world_{&dispatcher_, &broad_phase_, &configuration_};
};

}  // namespace

Pass bullet_walks(const Mesh& level, const std::vector<Walker>& walkers) {
    return [world = std::make_shared<Level>(level), walkers](double* answer) {
        *answer = 0;
        for (const Walker& walker : walkers) {
            btVector3 center(walker.center[0], walker.center[1], walker.center[2]);
            for (const Point& move : walker.moves) {
                const btVector3 next = world->slide(center, {move[0], move[1], move[2]});
                *answer += std::hypot(next.x() - center.x(), next.y() - center.y());
                center = next;
            }
        }
    };
}

}  // namespace boxen::bench::peers
