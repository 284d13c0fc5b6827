// Embree's scenes: their builds, their sizes and every query but rays.
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>

#include "embree_scene.hpp"
#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

using Device = std::shared_ptr<RTCDeviceTy>;
using Scene = std::shared_ptr<RTCSceneTy>;
using SharedBoxes = std::shared_ptr<Boxes>;

constexpr float endless = std::numeric_limits<float>::infinity();

Device new_device() {
    // On some Xeons Embree would otherwise choose nodes of four, which are slower than its usual eight.
    std::string config = "threads=1,frequency_level=simd256";
    if (embree_is_held_to_avx2()) config += ",max_isa=avx2";
    RTCDevice device = rtcNewDevice(config.c_str());
    if (device == nullptr) throw std::runtime_error("Embree cannot start on this CPU");
    return {device, rtcReleaseDevice};
}

Scene scene_of(const Device& device, RTCGeometry geometry, Quality quality, Traversal traversal) {
    const RTCBuildQuality level = std::array{RTC_BUILD_QUALITY_LOW, RTC_BUILD_QUALITY_MEDIUM,
                                             RTC_BUILD_QUALITY_HIGH}[static_cast<std::size_t>(quality)];
    Scene scene(rtcNewScene(device.get()), rtcReleaseScene);
    rtcSetSceneBuildQuality(scene.get(), level);
    rtcSetSceneFlags(scene.get(), traversal == Traversal::robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
    rtcSetGeometryBuildQuality(geometry, level);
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

// The scene refers to `boxes`.
Scene box_scene(const Device& device, Boxes& boxes, Quality quality = Quality::medium,
                Traversal traversal = Traversal::standard) {
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, static_cast<unsigned>(boxes.size()));
    rtcSetGeometryUserData(geometry, boxes.data());
    rtcSetGeometryBoundsFunction(geometry, box_bounds, nullptr);
    rtcSetGeometryIntersectFunction(geometry, intersect_box);
    return scene_of(device, geometry, quality, traversal);
}

// Embree loads 16 bytes at the last vertex.
Mesh padded(Mesh mesh) {
    mesh.vertices.emplace_back();
    return mesh;
}

// The scene refers to `mesh`, which must be padded.
Scene mesh_scene(const Device& device, const Mesh& mesh, Quality quality = Quality::medium,
                 Traversal traversal = Traversal::standard) {
    RTCGeometry geometry = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, mesh.vertices.data(), 0,
                               sizeof(Point), mesh.vertices.size() - 1);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh.faces.data(), 0, sizeof(Face),
                               mesh.faces.size());
    return scene_of(device, geometry, quality, traversal);
}

// The same for its instances.
Scene instanced_scene(const Device& device, const Mesh& mesh, const std::vector<Matrix>& poses, Traversal traversal) {
    const bool is_high = traversal == Traversal::high_quality;
    const Scene shared = mesh_scene(device, mesh, is_high ? Quality::high : Quality::medium, traversal);
    Scene scene(rtcNewScene(device.get()), rtcReleaseScene);
    rtcSetSceneBuildQuality(scene.get(), is_high ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM);
    rtcSetSceneFlags(scene.get(), rtcGetSceneFlags(shared.get()));
    for (const Matrix& pose : poses) {
        RTCGeometry instance = rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_INSTANCE);
        rtcSetGeometryInstancedScene(instance, shared.get());
        rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, pose.data());
        rtcCommitGeometry(instance);
        rtcAttachGeometry(scene.get(), instance);
        rtcReleaseGeometry(instance);
    }
    rtcCommitScene(scene.get());
    return scene;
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

std::size_t buffer_bytes(const Mesh& mesh) {
    return sizeof(Point) * mesh.vertices.size() + sizeof(Face) * mesh.faces.size();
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

bool embree_is_held_to_avx2() {
    const char* cap = std::getenv("BOXEN_SIMD_TARGET");
    return cap != nullptr && strcasecmp(cap, "AVX2") == 0;
}

bool embree_casts_16_natively() {
    return rtcGetDeviceProperty(new_device().get(), RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED) != 0;
}

SharedScene embree_scene(const Boxes& boxes, Traversal traversal) {
    const auto scene = std::make_shared<EmbreeScene>();
    scene->boxes = boxes;
    scene->handle = box_scene(new_device(), scene->boxes, Quality::medium, traversal);
    return scene;
}

SharedScene embree_scene(const Mesh& mesh, Traversal traversal) {
    const auto scene = std::make_shared<EmbreeScene>();
    scene->mesh = padded(mesh);
    const Quality quality = traversal == Traversal::high_quality ? Quality::high : Quality::medium;
    scene->handle = mesh_scene(new_device(), scene->mesh, quality, traversal);
    return scene;
}

SharedScene embree_scene(const Mesh& mesh, const std::vector<Matrix>& poses, Traversal traversal) {
    const auto scene = std::make_shared<EmbreeScene>();
    scene->mesh = padded(mesh);
    scene->handle = instanced_scene(new_device(), scene->mesh, poses, traversal);
    return scene;
}

Pass embree_tree_build(const Boxes& boxes, Quality quality) {
    return [device = new_device(), copy = boxes, quality](double*) mutable { box_scene(device, copy, quality); };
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
Pass embree_pairs(const Boxes& boxes, Quality quality) {
    return [device = new_device(), copy = boxes, quality](double* answers) mutable {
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
        const Scene scene = box_scene(device, copy, quality);
        rtcCollide(scene.get(), scene.get(), keep, &search);
        summarize_pairs(search.pairs, answers);
    };
}

std::size_t embree_tree_bytes(const Boxes& boxes) {
    Boxes copy = boxes;
    // Embree keeps no box of its own, but needs the caller's to answer.
    return bytes_held([&](const Device& device) { return box_scene(device, copy); }) + sizeof(Box) * boxes.size();
}

Pass embree_mesh_build(const Mesh& mesh, Quality quality) {
    return [device = new_device(), copy = padded(mesh), quality](double*) { mesh_scene(device, copy, quality); };
}

Pass embree_build_and_cast(const Mesh& mesh, Quality quality, const Rays& rays) {
    const auto scene = std::make_shared<EmbreeScene>();
    scene->mesh = padded(mesh);
    return [scene, quality, device = new_device(),
            cast = embree_cast_each(scene, rays, Cast::first_hit)](double* answers) {
        scene->handle = mesh_scene(device, scene->mesh, quality);
        cast(answers);
        scene->handle = nullptr;
    };
}

Pass embree_mesh_refit(const Mesh& mesh, const std::vector<std::vector<Point>>& poses) {
    const auto meshes = std::make_shared<std::vector<Mesh>>();
    for (const std::vector<Point>& pose : poses) meshes->push_back(padded({pose, mesh.faces}));
    // Only a dynamic scene of low quality keeps the tree of a geometry to refit it.
    const Scene scene = mesh_scene(new_device(), meshes->back(), Quality::low);
    rtcSetSceneFlags(scene.get(), RTC_SCENE_FLAG_DYNAMIC);
    rtcSetGeometryBuildQuality(rtcGetGeometry(scene.get(), 0), RTC_BUILD_QUALITY_REFIT);
    Pass pass = [meshes, scene, turn = std::size_t{0}](double*) mutable {
        const std::vector<Point>& pose = (*meshes)[turn++ % meshes->size()].vertices;
        RTCGeometry geometry = rtcGetGeometry(scene.get(), 0);
        rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, pose.data(), 0,
                                   sizeof(Point), pose.size() - 1);
        rtcCommitGeometry(geometry);
        rtcCommitScene(scene.get());
    };
    pass(nullptr);  // the build
    return pass;
}

std::size_t embree_mesh_bytes(const Mesh& mesh) {
    const Mesh copy = padded(mesh);
    return bytes_held([&](const Device& device) { return mesh_scene(device, copy); }) + buffer_bytes(mesh);
}

std::size_t embree_instances_bytes(const Mesh& mesh, const std::vector<Matrix>& poses) {
    const Mesh copy = padded(mesh);
    const auto build = [&](const Device& device) { return instanced_scene(device, copy, poses, Traversal::standard); };
    return bytes_held(build) + buffer_bytes(mesh);
}

}  // namespace boxen::bench::peers
