// FCL's broad phase, in double: the one precision that its library is built for.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree.h>
#include <fcl/geometry/shape/box.h>

#include <memory>

#include "passes.hpp"

namespace boxen::bench::peers {

Pass fcl_pairs(const Boxes& boxes) {
    const auto object_of = [](const Box& box) {
        const fcl::Vector3d min(box.min[0], box.min[1], box.min[2]);
        const fcl::Vector3d max(box.max[0], box.max[1], box.max[2]);
        return fcl::CollisionObjectd(std::make_shared<fcl::Boxd>(max - min), fcl::Matrix3d::Identity(),
                                     (min + max) / 2);
    };
    return [objects = converted(boxes, object_of)](double* answers) mutable {
        struct Search {
            const fcl::CollisionObjectd* first;
            Pairs pairs;
        } search{objects.data(), {}};
        std::vector<fcl::CollisionObjectd*> pointers;
        pointers.reserve(objects.size());
        for (auto& object : objects) pointers.push_back(&object);

        fcl::DynamicAABBTreeCollisionManagerd manager;
        manager.tree_init_level = 2;  // its build by Morton codes, the fastest for a single search
        manager.registerObjects(pointers);
        manager.collide(&search, [](fcl::CollisionObjectd* a, fcl::CollisionObjectd* b, void* user) {
            auto& [first, pairs] = *static_cast<Search*>(user);
            pairs.emplace_back(static_cast<std::uint32_t>(a - first), static_cast<std::uint32_t>(b - first));
            return false;
        });
        summarize_pairs(search.pairs, answers);
    };
}

}  // namespace boxen::bench::peers
