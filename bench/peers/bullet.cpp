// Bullet's ray and triangle tests, and its dynamic tree.
#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <BulletCollision/Gimpact/btBoxCollision.h>
#include <LinearMath/btAabbUtil2.h>

#include <memory>

#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

btVector3 vector_of(const Point& p) {
    return {p[0], p[1], p[2]};
}

struct PreparedRay {
    btVector3 origin, inverse;
    std::array<unsigned, 3> signs;
    float t_min, t_max;
};

// As btDbvt::rayTest prepares it.
PreparedRay prepared_ray(const Ray& ray) {
    Point inverse{};
    std::array<unsigned, 3> signs{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        inverse[axis] = ray.direction[axis] == 0 ? BT_LARGE_FLOAT : 1 / ray.direction[axis];
        signs[axis] = inverse[axis] < 0 ? 1 : 0;
    }
    return {vector_of(ray.origin), vector_of(inverse), signs, ray.t_min, ray.t_max};
}

struct PreparedTriangle {
    btVector3 a, b, c;
    btVector4 plane;
    btAABB bounds;
};

PreparedTriangle prepared_triangle(const Triangle& triangle) {
    const btVector3 a = vector_of(triangle[0]);
    const btVector3 b = vector_of(triangle[1]);
    const btVector3 c = vector_of(triangle[2]);
    const btVector3 normal = (b - a).cross(c - a).safeNormalize();
    return {a, b, c, {normal.x(), normal.y(), normal.z(), normal.dot(a)}, btAABB(a, b, c)};
}

class MovingTree {
public:
    MovingTree(Swarm swarm, Leaves leaves) : swarm_(std::move(swarm)), stretched_(leaves == Leaves::stretched) {
        for (std::uint32_t i = 0; i < swarm_.boxes.size(); ++i) {
            leaves_.push_back(tree_.insert(volume(i), &swarm_.boxes[i]));
        }
        tree_.optimizeTopDown(8);
    }

    void play(double* answers) {
        swarm_.play([this](std::uint32_t i) { update(i); }, [this](std::uint32_t i) { return query(i); }, answers);
    }

    double play_frame(std::uint32_t frame) {
        tree_.optimizeIncremental(1);
        return swarm_.play_frame(
            frame, [this](std::uint32_t i) { update(i); }, [this](std::uint32_t i) { return query(i); });
    }

private:
    struct Collector : btDbvt::ICollide {
        const Box* boxes = nullptr;
        const Box* recheck = nullptr;
        std::ptrdiff_t sum = 0;

        using ICollide::Process;
        void Process(const btDbvtNode* leaf) final {
            const auto* box = static_cast<const Box*>(leaf->data);
            if (recheck == nullptr || overlap(*box, *recheck)) sum += box - boxes + 1;
        }
    };

    btDbvtVolume volume(std::uint32_t i) const {
        return btDbvtVolume::FromMM(vector_of(swarm_.boxes[i].min), vector_of(swarm_.boxes[i].max));
    }

    void update(std::uint32_t i) {
        btDbvtVolume moved = volume(i);
        if (stretched_) {
            tree_.update(leaves_[i], moved, vector_of(swarm_.velocities[i]) * 2);
        } else {
            tree_.update(leaves_[i], moved);
        }
    }

    double query(std::uint32_t i) {
        Collector collector;
        collector.boxes = swarm_.boxes.data();
        collector.recheck = stretched_ ? &swarm_.boxes[i] : nullptr;
        tree_.collideTVNoStackAlloc(tree_.m_root, volume(i), stack_, collector);
        return static_cast<double>(collector.sum);
    }

    Swarm swarm_;
    bool stretched_;
    btDbvt tree_;
    std::vector<btDbvtNode*> leaves_;
    btNodeStack stack_;
};

}  // namespace

Pass bullet_ray_loop(const Boxes& boxes, const Rays& rays) {
    const auto corners = [](const Box& box) { return std::array{vector_of(box.min), vector_of(box.max)}; };
    return counting(
        converted(boxes, corners), converted(rays, prepared_ray), [](const auto& box, const PreparedRay& ray) {
            btScalar t = 0;
            return btRayAabb2(ray.origin, ray.inverse, ray.signs.data(), box.data(), t, ray.t_min, ray.t_max);
        });
}

Pass bullet_triangle_loop(const Boxes& boxes, const std::vector<Triangle>& triangles) {
    const auto aabb = [](const Box& box) { return btAABB(vector_of(box.min), vector_of(box.max), vector_of(box.max)); };
    // collide_triangle_exact leaves the box's own three axes to its caller.
    return counting(converted(boxes, aabb), converted(triangles, prepared_triangle),
                    [](const btAABB& box, const PreparedTriangle& t) {
                        return box.has_collision(t.bounds) && box.collide_triangle_exact(t.a, t.b, t.c, t.plane);
                    });
}

Pass bullet_moving(const Swarm& swarm, Leaves leaves) {
    return [tree = std::make_shared<MovingTree>(swarm, leaves)](double* answers) { tree->play(answers); };
}

Pass bullet_frames(const Swarm& swarm, Leaves leaves) {
    return [tree = std::make_shared<MovingTree>(swarm, leaves), frame = 0U](double* answers) mutable {
        *answers = tree->play_frame(frame++);
    };
}

}  // namespace boxen::bench::peers
