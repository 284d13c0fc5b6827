// Embree on one thread: boxes as user geometry, and triangle meshes. Answers are as in peers.hpp.
#pragma once

#include <memory>

#include "peers.hpp"

namespace boxen::bench::peers {

/// True if BOXEN_SIMD_TARGET holds boxen to AVX2, and so Embree too.
bool embree_is_held_to_avx2();
/// False if Embree has to split a packet of 16 rays, as it does without AVX-512.
bool embree_casts_16_natively();

enum class Quality { low, medium, high };
Pass embree_tree_build(const Boxes& boxes, Quality quality);
Pass embree_mesh_build(const Mesh& mesh, Quality quality);
/// Each pass refits the scene to the next of the poses, which are the mesh's vertices moved.
Pass embree_mesh_refit(const Mesh& mesh, const std::vector<std::vector<Point>>& poses);
Pass embree_pairs(const Boxes& boxes, Quality quality);
Pass embree_box_queries(const Boxes& boxes, const Boxes& queries);
Pass embree_nearest(const Boxes& boxes, const std::vector<Point>& points);
std::size_t embree_tree_bytes(const Boxes& boxes);
std::size_t embree_mesh_bytes(const Mesh& mesh);
std::size_t embree_instances_bytes(const Mesh& mesh, const std::vector<Matrix>& poses);

/// A built scene, with its own copy of the input.
struct EmbreeScene;
using SharedScene = std::shared_ptr<const EmbreeScene>;
/// `high_quality` is the standard traversal of a tree with spatial splits, which only triangles can have.
enum class Traversal { standard, robust, high_quality };
SharedScene embree_scene(const Boxes& boxes, Traversal traversal);
SharedScene embree_scene(const Mesh& mesh, Traversal traversal);
/// An instance of the mesh for each pose.
SharedScene embree_scene(const Mesh& mesh, const std::vector<Matrix>& poses, Traversal traversal);

/// The point query on a scene of triangles. It writes what a MeshPoint holds, and answers with the distance.
Pass embree_nearest_triangles(const SharedScene& scene, const std::vector<Point>& points);

/// Only a scene of triangles answers any_hit.
enum class Cast { first_hit, any_hit };
/// One ray at a time, keeping nothing but the answer.
Pass embree_cast_each(const SharedScene& scene, const Rays& rays, Cast cast);

/// Each pass builds a scene of that quality, and casts the rays at it one at a time.
Pass embree_build_and_cast(const Mesh& mesh, Quality quality, const Rays& rays);

struct Packets {
    unsigned width = 1;  ///< 1, 8 or 16
    bool coherent = false;
};
struct Batch {
    Pass pass;          ///< Goes from the array of rays to an array of Embree's results, and writes no answer.
    Pass read_answers;  ///< Turns those results into answers.
};
Batch embree_cast_batch(const SharedScene& scene, const Rays& rays, Cast cast, Packets packets);

}  // namespace boxen::bench::peers
