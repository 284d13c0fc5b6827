// FCL's broad phase, single tests and meshes, in double: the one precision that its library is built for.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/geometry/shape/box.h>
#include <fcl/geometry/shape/convex.h>
#include <fcl/math/bv/OBB.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/detail/traversal/collision/intersect.h>
#include <fcl/narrowphase/distance.h>

#include <sys/wait.h>
#include <unistd.h>

#include <limits>
#include <memory>

#include "passes.hpp"

namespace boxen::bench::peers {

namespace {

fcl::Vector3d fcl_vector(const Point& p) {
    return {p[0], p[1], p[2]};
}

using Model = fcl::BVHModel<fcl::OBBRSSd>;

std::shared_ptr<Model> fcl_model(const Mesh& mesh) {
    auto model = std::make_shared<Model>();
    model->beginModel();
    model->addSubModel(converted(mesh.vertices, fcl_vector), converted(mesh.faces, [](const Face& face) {
                           return fcl::Triangle(face[0], face[1], face[2]);
                       }));
    model->endModel();
    return model;
}

fcl::Transform3d fcl_pose(const Matrix& matrix) {
    return fcl::Transform3d(Eigen::Map<const Eigen::Matrix4f>(matrix[0].data()).transpose().cast<double>());
}

/// The pairs that its broad phase finds, and for which keep(a, b).
template <class Keep>
Pairs fcl_search(std::vector<fcl::CollisionObjectd>& objects, Keep keep) {
    struct Search {
        const fcl::CollisionObjectd* first;
        Keep keep;
        Pairs pairs;
    } search{objects.data(), keep, {}};
    std::vector<fcl::CollisionObjectd*> pointers;
    pointers.reserve(objects.size());
    for (auto& object : objects) pointers.push_back(&object);

    fcl::DynamicAABBTreeCollisionManagerd manager;
    manager.tree_init_level = 2;  // its build by Morton codes, the fastest for a single search
    manager.registerObjects(pointers);
    manager.collide(&search, [](fcl::CollisionObjectd* a, fcl::CollisionObjectd* b, void* user) {
        auto& [first, is_kept, pairs] = *static_cast<Search*>(user);
        if (is_kept(a, b))
            pairs.emplace_back(static_cast<std::uint32_t>(a - first), static_cast<std::uint32_t>(b - first));
        return false;
    });
    return std::move(search.pairs);
}

/// What a child process answers, or NaN if it dies or takes over a second.
double answered_apart(const std::function<double()>& answer) {
    double value = std::numeric_limits<double>::quiet_NaN();
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw std::runtime_error("no pipe for a child process");
    const pid_t child = fork();
    if (child < 0) throw std::runtime_error("no child process");
    if (child == 0) {
        close(STDERR_FILENO);
        alarm(1);
        value = [&]() noexcept { return answer(); }();
        _exit(write(ends[1], &value, sizeof value) < 0 ? 1 : 0);
    }
    close(ends[1]);
    const bool has_answered = read(ends[0], &value, sizeof value) == sizeof value;
    close(ends[0]);
    waitpid(child, nullptr, 0);
    return has_answered ? value : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

Pass fcl_oriented_loop(const std::vector<OrientedBox>& boxes, const std::vector<OrientedBox>& queries) {
    const auto prepared = [](const OrientedBox& box) {
        fcl::OBBd obb;
        obb.To = fcl_vector(box.center);
        int k = 0;
        for (const Point& half_axis : box.half_axes) {
            obb.extent[k] = fcl_vector(half_axis).norm();
            obb.axis.col(k++) = fcl_vector(half_axis).normalized();
        }
        return obb;
    };
    return counting(converted(boxes, prepared), converted(queries, prepared),
                    [](const fcl::OBBd& a, const fcl::OBBd& b) { return a.overlap(b); });
}

Pass fcl_triangle_loop(const std::vector<Triangle>& triangles, const std::vector<Triangle>& queries) {
    const auto prepared = [](const Triangle& t) {
        return std::array{fcl_vector(t[0]), fcl_vector(t[1]), fcl_vector(t[2])};
    };
    return counting(converted(triangles, prepared), converted(queries, prepared), [](const auto& a, const auto& b) {
        return fcl::detail::Intersect<double>::intersect_Triangle(a[0], a[1], a[2], b[0], b[1], b[2]);
    });
}

Pass fcl_pairs(const Boxes& boxes) {
    const auto object_of = [](const Box& box) {
        const fcl::Vector3d min(box.min[0], box.min[1], box.min[2]);
        const fcl::Vector3d max(box.max[0], box.max[1], box.max[2]);
        return fcl::CollisionObjectd(std::make_shared<fcl::Boxd>(max - min), fcl::Matrix3d::Identity(),
                                     (min + max) / 2);
    };
    return [objects = converted(boxes, object_of)](double* answers) mutable {
        summarize_pairs(fcl_search(objects, [](auto*, auto*) { return true; }), answers);
    };
}

Pass fcl_posed_intersects(const Mesh& mesh, const std::vector<Matrix>& poses) {
    return answering(converted(poses, fcl_pose), [model = fcl_model(mesh)](const fcl::Transform3d& pose) {
        fcl::CollisionResultd result;
        return fcl::collide(model.get(), fcl::Transform3d::Identity(), model.get(), pose, {}, result) > 0;
    });
}

Pass fcl_posed_distances(const Mesh& mesh, const std::vector<Matrix>& poses) {
    return answering(converted(poses, fcl_pose), [model = fcl_model(mesh)](const fcl::Transform3d& pose) {
        fcl::DistanceResultd result;
        return fcl::distance(model.get(), fcl::Transform3d::Identity(), model.get(), pose, fcl::DistanceRequestd(true),
                             result);
    });
}

Pass fcl_separations(const HullPairs& pairs) {
    const auto hull = [](const Mesh& mesh) {
        const auto faces = std::make_shared<std::vector<int>>();
        for (const Face& face : mesh.faces) {
            faces->push_back(3);
            faces->insert(faces->end(), face.begin(), face.end());
        }
        const auto points = std::make_shared<std::vector<fcl::Vector3d>>(converted(mesh.vertices, fcl_vector));
        return fcl::CollisionObjectd(
            std::make_shared<fcl::Convexd>(points, static_cast<int>(mesh.faces.size()), faces));
    };
    const auto hulls = [&](const std::array<Mesh, 2>& pair) { return std::pair(hull(pair[0]), hull(pair[1])); };
    return answering(converted(pairs, hulls), [](const auto& pair) {
        return answered_apart([&] {
            fcl::DistanceResultd result;
            fcl::distance(&pair.first, &pair.second, fcl::DistanceRequestd(true, true), result);
            return result.min_distance;
        });
    });
}

Pass fcl_contacts(const std::vector<Mesh>& parts, bool includes_build) {
    const auto build = [parts] {
        return converted(parts, [](const Mesh& part) { return fcl::CollisionObjectd(fcl_model(part)); });
    };
    return [=, objects = build()](double* answers) mutable {
        if (includes_build) objects = build();
        const auto meet = [](const fcl::CollisionObjectd* a, const fcl::CollisionObjectd* b) {
            fcl::CollisionResultd result;
            return fcl::collide(a, b, {}, result) > 0;
        };
        summarize_pairs(fcl_search(objects, meet), answers);
    };
}

}  // namespace boxen::bench::peers
