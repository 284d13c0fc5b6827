// Embree on one thread: boxes as user geometry, and triangle meshes.
#include <embree3/rtcore.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <stdexcept>

#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

using Device = std::shared_ptr<RTCDeviceTy>;
using Scene = std::shared_ptr<RTCSceneTy>;
using SharedBoxes = std::shared_ptr<Boxes>;

constexpr float endless = std::numeric_limits<float>::infinity();

// A device limits oneTBB in the whole process to its own thread count, so none may outlive its Pass.
Device new_device() {
    RTCDevice device = rtcNewDevice("threads=1");
    if (device == nullptr) throw std::runtime_error("Embree cannot start on this CPU");
    return {device, rtcReleaseDevice};
}

Scene scene_of(const Device& device, RTCGeometry geometry, RTCBuildQuality quality, RTCSceneFlags flags) {
    Scene scene(rtcNewScene(device.get()), rtcReleaseScene);
    rtcSetSceneBuildQuality(scene.get(), quality);
    rtcSetSceneFlags(scene.get(), flags);
    rtcSetGeometryBuildQuality(geometry, quality);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene.get());
    return scene;
}

void box_bounds(const RTCBoundsFunctionArguments* args) {
    const Box& box = static_cast<const Box*>(args->geometryUserPtr)[args->primID];
    *args->bounds_o = {box.min[0], box.min[1], box.min[2], 0, box.max[0], box.max[1], box.max[2], 0};
}

template <unsigned N>
void intersect_box_lanes(const RTCIntersectFunctionNArguments* args) {
    const Box& box = static_cast<const Box*>(args->geometryUserPtr)[args->primID];
    RTCRayN* rays = RTCRayHitN_RayN(args->rayhit, N);
    RTCHitN* hits = RTCRayHitN_HitN(args->rayhit, N);
    for (unsigned i = 0; i < N; ++i) {
        if (args->valid[i] == 0) continue;
        const Point origin{RTCRayN_org_x(rays, N, i), RTCRayN_org_y(rays, N, i), RTCRayN_org_z(rays, N, i)};
        const Point direction{RTCRayN_dir_x(rays, N, i), RTCRayN_dir_y(rays, N, i), RTCRayN_dir_z(rays, N, i)};
        float enter = RTCRayN_tnear(rays, N, i);
        float leave = RTCRayN_tfar(rays, N, i);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const float inverse = finite_reciprocal(direction[axis]);
            const float a = (box.min[axis] - origin[axis]) * inverse;
            const float b = (box.max[axis] - origin[axis]) * inverse;
            enter = std::max(enter, std::min(a, b));
            leave = std::min(leave, std::max(a, b));
        }
        if (enter > leave) continue;
        RTCRayN_tfar(rays, N, i) = enter;
        RTCHitN_primID(hits, N, i) = args->primID;
        RTCHitN_geomID(hits, N, i) = args->geomID;
    }
}

// Embree splits a packet to suit the CPU.
void intersect_box(const RTCIntersectFunctionNArguments* args) {
    if (args->N == 1) return intersect_box_lanes<1>(args);
    if (args->N == 4) return intersect_box_lanes<4>(args);
    if (args->N == 8) return intersect_box_lanes<8>(args);
    intersect_box_lanes<16>(args);
}

// The scene refers to `boxes`.
Scene box_scene(const Device& device, Boxes& boxes, RTCBuildQuality quality = RTC_BUILD_QUALITY_MEDIUM) {
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(boxes.size()));
    rtcSetGeometryUserData(geometry, boxes.data());
    rtcSetGeometryBoundsFunction(geometry, box_bounds, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect_box);
    return scene_of(device, geometry, quality, RTC_SCENE_FLAG_NONE);
}

Scene mesh_scene(const Device& device, const Mesh& mesh, Traversal traversal) {
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    const auto copy_in = [&](RTCBufferType type, RTCFormat format, const auto& items) {
        void* buffer = rtcSetNewGeometryBuffer(geometry, type, 0, format, sizeof items[0], items.size());
        std::memcpy(buffer, items.data(), sizeof items[0] * items.size());
    };
    copy_in(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices);
    copy_in(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.faces);
    return scene_of(device, geometry, RTC_BUILD_QUALITY_MEDIUM,
                    traversal == Traversal::robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
}

// Fills lane i of a ray or of a packet of n; Embree lays both out alike.
void fill_lane(void* packet, unsigned n, unsigned i, const Ray& ray) {
    auto* rays = static_cast<RTCRayN*>(packet);
    RTCRayN_org_x(rays, n, i) = ray.origin[0];
    RTCRayN_org_y(rays, n, i) = ray.origin[1];
    RTCRayN_org_z(rays, n, i) = ray.origin[2];
    RTCRayN_dir_x(rays, n, i) = ray.direction[0];
    RTCRayN_dir_y(rays, n, i) = ray.direction[1];
    RTCRayN_dir_z(rays, n, i) = ray.direction[2];
    RTCRayN_tnear(rays, n, i) = ray.t_min;
    RTCRayN_tfar(rays, n, i) = ray.t_max;
    RTCRayN_mask(rays, n, i) = ~0U;
}

// The rays are filled ahead of the pass. They must be endless: a finite tfar then tells of a hit, and is all that a
// pass has to reset. An occluded ray comes back with a tfar of minus infinity.
template <class Packet, unsigned N, class Cast>
Pass casting_pass(const Rays& rays, Cast cast) {
    std::vector<Packet> packets(rays.size() / N);
    for (std::size_t i = 0; i < packets.size() * N; ++i) {
        fill_lane(&packets[i / N], N, static_cast<unsigned>(i % N), rays[i]);
    }
    return [packets = std::move(packets), cast](double* answers) mutable {
        RTCIntersectContext context;
        rtcInitIntersectContext(&context);
        if (N > 1) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
        for (Packet& packet : packets) {
            cast(context, packet);
            for (unsigned i = 0; i < N; ++i) {
                const float t = std::exchange(RTCRayN_tfar(reinterpret_cast<RTCRayN*>(&packet), N, i), endless);
                *answers++ = t == endless ? miss : t == -endless ? 1 : t;
            }
        }
    };
}

Pass first_hits(const Scene& scene, const Rays& rays, Casting casting) {
    if (casting == Casting::single) {
        return casting_pass<RTCRayHit, 1>(
            rays, [scene](auto& context, auto& ray) { rtcIntersect1(scene.get(), &context, &ray); });
    }
    return casting_pass<RTCRayHit16, 16>(rays, [scene](auto& context, auto& packet) {
        alignas(64) static constexpr int all[16] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
        rtcIntersect16(all, scene.get(), &context, &packet);
    });
}

// Calls visit(index, radius) for the boxes near a sphere. It returns true if it has shrunk the radius.
template <class Visit>
void point_query(const Scene& scene, const Point& center, float radius, Visit visit) {
    RTCPointQuery query{center[0], center[1], center[2], 0, radius};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    const auto forward = [](RTCPointQueryFunctionArguments* args) {
        return (*static_cast<Visit*>(args->userPtr))(args->primID, args->query->radius);
    };
    rtcPointQuery(scene.get(), &query, &context, forward, &visit);
}

template <class Build>
std::size_t bytes_held(Build build) {
    ssize_t held = 0;
    const Device device = new_device();
    const auto monitor = [](void* total, ssize_t bytes, bool) {
        *static_cast<ssize_t*>(total) += bytes;
        return true;
    };
    rtcSetDeviceMemoryMonitorFunction(device.get(), monitor, &held);
    const Scene scene = build(device);
    return static_cast<std::size_t>(held);
}

}  // namespace

Pass embree_tree_build(const Boxes& boxes) {
    return [device = new_device(), copy = boxes](double*) mutable { box_scene(device, copy); };
}

Pass embree_tree_first_hits(const Boxes& boxes, const Rays& rays, Casting casting) {
    const SharedBoxes kept = std::make_shared<Boxes>(boxes);
    return [kept, pass = first_hits(box_scene(new_device(), *kept), rays, casting)](double* answers) { pass(answers); };
}

// Embree has no box query, so this asks for the enclosing sphere, with a margin for the rounding of its centre.
Pass embree_box_queries(const Boxes& boxes, const Boxes& queries) {
    const SharedBoxes kept = std::make_shared<Boxes>(boxes);
    return answering(queries, [kept, scene = box_scene(new_device(), *kept)](const Box& query) {
        Point center{};
        float squared_radius = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            center[axis] = (query.min[axis] + query.max[axis]) / 2;
            squared_radius += (query.max[axis] - center[axis]) * (query.max[axis] - center[axis]);
        }
        std::uint64_t sum = 0;
        point_query(scene, center, std::sqrt(squared_radius) * 1.001F, [&](unsigned index, float&) {
            if (overlap((*kept)[index], query)) sum += index + 1;
            return false;
        });
        return sum;
    });
}

Pass embree_nearest(const Boxes& boxes, const std::vector<Point>& points) {
    const SharedBoxes kept = std::make_shared<Boxes>(boxes);
    return answering(points, [kept, scene = box_scene(new_device(), *kept)](const Point& point) {
        float least = endless;
        point_query(scene, point, least, [&](unsigned index, float& radius) {
            const Box& box = (*kept)[index];
            float squared = 0;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                const float gap = std::max(std::max(box.min[axis] - point[axis], point[axis] - box.max[axis]), 0.0F);
                squared += gap * gap;
            }
            if (squared >= least) return false;
            least = squared;
            radius = std::sqrt(squared);
            return true;
        });
        return std::sqrt(least);
    });
}

// rtcCollide reports candidates, and each of them twice.
Pass embree_pairs(const Boxes& boxes) {
    return [device = new_device(), copy = boxes](double* answers) mutable {
        struct Search {
            const Boxes& boxes;
            Pairs pairs;
        } search{copy, {}};
        const auto keep = [](void* user, RTCCollision* candidates, unsigned count) {
            auto& [all, pairs] = *static_cast<Search*>(user);
            for (const RTCCollision& pair : std::span(candidates, count)) {
                if (pair.primID0 < pair.primID1 && overlap(all[pair.primID0], all[pair.primID1])) {
                    pairs.emplace_back(pair.primID0, pair.primID1);
                }
            }
        };
        const Scene scene = box_scene(device, copy, RTC_BUILD_QUALITY_LOW);
        rtcCollide(scene.get(), scene.get(), keep, &search);
        summarize_pairs(search.pairs, answers);
    };
}

std::size_t embree_tree_bytes(const Boxes& boxes) {
    Boxes copy = boxes;
    // Embree keeps no box of its own, but needs the caller's to answer.
    return bytes_held([&](const Device& device) { return box_scene(device, copy); }) + sizeof(Box) * boxes.size();
}

Pass embree_mesh_build(const Mesh& mesh) {
    return [device = new_device(), mesh](double*) { mesh_scene(device, mesh, Traversal::standard); };
}

Pass embree_mesh_first_hits(const Mesh& mesh, const Rays& rays, Traversal traversal, Casting casting) {
    return first_hits(mesh_scene(new_device(), mesh, traversal), rays, casting);
}

Pass embree_mesh_any_hits(const Mesh& mesh, const Rays& rays) {
    const Scene scene = mesh_scene(new_device(), mesh, Traversal::robust);
    return casting_pass<RTCRay, 1>(rays,
                                   [scene](auto& context, auto& ray) { rtcOccluded1(scene.get(), &context, &ray); });
}

std::size_t embree_mesh_bytes(const Mesh& mesh) {
    return bytes_held([&](const Device& device) { return mesh_scene(device, mesh, Traversal::standard); });
}

}  // namespace boxen::bench::peers
