// The libraries and baselines that boxen is measured against, behind plain types, so that neither side sees the
// other's headers or compiler flags. Embree's part is in embree.hpp.
//
// Each function does its set-up at once and returns a Pass, which owns its data and does only the work to be timed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace boxen::bench::peers {

using Point = std::array<float, 3>;
using Triangle = std::array<Point, 3>;
using Frustum = std::array<std::array<float, 4>, 6>;
using Face = std::array<std::uint32_t, 3>;
struct Box {
    Point min, max;
};
struct Ray {
    Point origin, direction;
    float t_min, t_max;
};
struct Sphere {
    Point center;
    float radius;
};
struct Capsule {
    Point a, b;
    float radius;
};
struct OrientedBox {
    Point center;
    std::array<Point, 3> half_axes;
};
using Matrix = std::array<std::array<float, 4>, 4>;
using Boxes = std::vector<Box>;
using Rays = std::vector<Ray>;
struct Mesh {
    std::vector<Point> vertices;
    std::vector<Face> faces;
};

/// Runs every query once and writes one answer for each.
using Pass = std::function<void(double* answers)>;
/// Runs every query once and writes a bit for each box, query after query.
using MaskPass = std::function<void(std::uint64_t* words)>;

/// The answer for a ray that hits nothing.
constexpr double miss = -1;

// One test in a plain loop. The answer is the number of boxes met.
Pass bullet_ray_loop(const Boxes& boxes, const Rays& rays);
Pass imath_ray_loop(const Boxes& boxes, const Rays& rays);
Pass six_face_loop(const Boxes& boxes, const Rays& rays);
Pass min_max_loop(const Boxes& boxes, const Rays& rays);
Pass eigen_box_loop(const Boxes& boxes, const Boxes& queries);
Pass imath_sphere_loop(const Boxes& boxes, const std::vector<Sphere>& spheres);
Pass cglm_frustum_loop(const Boxes& boxes, const std::vector<Frustum>& frusta);
Pass bullet_triangle_loop(const Boxes& boxes, const std::vector<Triangle>& triangles);

// Shapes that turn. The loops can first test the shape's bounds.
Pass separating_axis_loop(const Boxes& boxes, const std::vector<OrientedBox>& queries, bool bounds_first);
Pass capsule_distance_loop(const Boxes& boxes, const std::vector<Capsule>& queries, bool bounds_first);
/// The half axes must be square to each other, and not zero.
Pass fcl_oriented_loop(const std::vector<OrientedBox>& boxes, const std::vector<OrientedBox>& queries);
Pass fcl_triangle_loop(const std::vector<Triangle>& triangles, const std::vector<Triangle>& queries);

/// Writes the six bounds of the image of each box under its matrix, by Arvo's method.
Pass arvo_images(const Boxes& boxes, const std::vector<Matrix>& matrices);
/// Answers with the six bounds.
Pass eigen_bounds(std::span<const float> numbers);

/// Boxen's PreparedRay, as a caller with -O2 or with -O3 -march=native gets it.
Pass plain_caller_ray_loop(const Boxes& boxes, const Rays& rays);
Pass native_caller_ray_loop(const Boxes& boxes, const Rays& rays);

// The single tests with no library and no branch, so that no answer is mispredicted.
Pass branch_free_ray_loop(const Boxes& boxes, const Rays& rays);
Pass branch_free_box_loop(const Boxes& boxes, const Boxes& queries);
Pass branch_free_sphere_loop(const Boxes& boxes, const std::vector<Sphere>& spheres);
Pass branch_free_frustum_loop(const Boxes& boxes, const std::vector<Frustum>& frusta);

/// The slab test on the widest vectors of this CPU, with no care for rounding. Takes a multiple of 64 boxes.
MaskPass vector_slab_masks(const Boxes& boxes, const Rays& rays);
/// Reads every number once, in place, and answers with their sum.
Pass plain_read(std::span<const float> numbers);

// Trees over boxes. A first hit's answer is its t, a box query's the sum of index + 1 over the boxes met, and a
// nearest query's the distance. A build has no answer.
Pass boost_box_queries(const Boxes& boxes, const Boxes& queries, std::size_t node_entries);
Pass boost_nearest(const Boxes& boxes, const std::vector<Point>& points, std::size_t node_entries);

// All overlapping pairs, build included. The pairs are stored, in any order, and answered by summarize_pairs.
using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
Pass cgal_pairs(const Boxes& boxes);
Pass fcl_pairs(const Boxes& boxes);

/// Writes two answers: the number of pairs and the sum of their indices.
inline void summarize_pairs(const Pairs& pairs, double* answers) {
    std::uint64_t sum = 0;
    for (const auto& [i, j] : pairs) sum += i + j;
    answers[0] = static_cast<double>(pairs.size());
    answers[1] = static_cast<double>(sum);
}

// Meshes. An any-hit's answer is 1 or `miss`.
Pass cgal_mesh_any_hits(const Mesh& mesh, const Rays& rays);
/// Answered by summarize_pairs. CGAL's own mesh is made beforehand.
Pass cgal_self_intersections(const Mesh& mesh);

// The mesh against a copy of itself in each rigid pose, on trees of OBBRSS: 1 if they meet, or their distance.
Pass fcl_posed_intersects(const Mesh& mesh, const std::vector<Matrix>& poses);
Pass fcl_posed_distances(const Mesh& mesh, const std::vector<Matrix>& poses);
/// The pairs of parts whose surfaces meet, answered by summarize_pairs. It stops at the first contact of each.
Pass fcl_contacts(const std::vector<Mesh>& parts, bool includes_build);

// Convex shapes, each the hull of a mesh's vertices. The answer is the signed distance, or NaN if the peer gives up.
using HullPairs = std::vector<std::array<Mesh, 2>>;
enum class GjkVariant { plain, polyak, nesterov };
/// Where a mesh has no faces, coal finds them beforehand.
Pass coal_separations(const HullPairs& pairs, GjkVariant variant);
/// Not for timing: FCL aborts on some pairs, so each has a process of its own.
Pass fcl_separations(const HullPairs& pairs);

/// An upright capsule, and the move that it wants in each frame.
struct Walker {
    static constexpr float radius = 0.3F, half_axis = 0.6F;

    Point center;
    std::vector<Point> moves;
};
/// Sweeps and slides each walker through its frames. The one answer is how far they all went, seen from above.
Pass bullet_walks(const Mesh& level, const std::vector<Walker>& walkers);

/// Boxes that fly straight and bounce off the walls of the unit cube.
struct Swarm {
    /// A tenth of the boxes move in each frame, so in this many frames every box moves once.
    static constexpr std::uint32_t frames = 10;

    Boxes boxes;
    std::vector<Point> velocities;

    void move(std::size_t i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            float& step = velocities[i][axis];
            if (step > 0 ? boxes[i].min[axis] > 1 : boxes[i].max[axis] < 0) step = -step;
            boxes[i].min[axis] += step;
            boxes[i].max[axis] += step;
        }
    }

    /// In each frame, calls update(i) for every box that moves, and then stores query(i) for the same boxes.
    template <class Update, class Query>
    void play(Update update, Query query, double* answers) {
        const auto count = static_cast<std::uint32_t>(boxes.size());
        for (std::uint32_t frame = 0; frame < frames; ++frame) {
            for (std::uint32_t i = frame; i < count; i += frames) {
                move(i);
                update(i);
            }
            for (std::uint32_t i = frame; i < count; i += frames) answers[i] = query(i);
        }
    }

    /// A frame on its own: calls update(i) for the twentieth of the boxes whose turn it is to move.
    template <class Update>
    void move_some(std::uint32_t frame, Update update) {
        for (std::uint32_t i = frame % 20; i < boxes.size(); i += 20) {
            move(i);
            update(i);
        }
    }

    /// The same, and then gives the sum of query(i) for a thousand boxes.
    template <class Update, class Query>
    double play_frame(std::uint32_t frame, Update update, Query query) {
        move_some(frame, update);
        double sum = 0;
        for (std::size_t k = 0; k < 1000; ++k)
            sum += query(static_cast<std::uint32_t>((frame * 1000 + k) % boxes.size()));
        return sum;
    }
};

/// With `stretched` leaves, each is drawn out along its velocity, as Bullet's own broad phase does.
enum class Leaves { tight, stretched };
Pass bullet_moving(const Swarm& swarm, Leaves leaves);
/// Each pass is the next play_frame, with the incremental optimiser at the rate of Bullet's own broad phase.
Pass bullet_frames(const Swarm& swarm, Leaves leaves);

}  // namespace boxen::bench::peers
