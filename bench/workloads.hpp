// The inputs of the benchmark: seeded, and made on first use.
#pragma once

#include <boxen/core.hpp>

#include <cstddef>
#include <string>
#include <vector>

#include "peers/peers.hpp"

namespace boxen::bench {

using Boxes = std::vector<Boxf>;
using Rays = std::vector<Rayf>;

/// Centres uniform in the unit cube; each box overlaps about three others.
Boxes random_boxes(std::size_t count);
/// The same with one axis of each box collapsed.
Boxes flat_boxes(std::size_t count);
/// Unit cubes that touch, `side` of them along each axis, from the origin.
Boxes lattice_boxes(int side);
/// Rods along x, y and z in turn, each half as long as the unit cube and so thin that few meet.
Boxes rod_boxes(std::size_t count);
/// Box i is in cluster i % 1000. The clusters stand apart, 10 x 10 x 10, and `seed` decides which stands where.
Boxes cluster_boxes(std::size_t count, unsigned seed);

/// "bunny", "engine", or the bunny subdivided: "medium" to 1.1 and "large" to 4.5 million triangles.
const peers::Mesh& mesh_named(const std::string& name);
/// Its faces look outward.
peers::Mesh box_mesh(const Boxf& box, const Mat4f& pose = {});
/// The 67 objects of the engine, each in its place.
std::vector<peers::Mesh> engine_parts();
/// "random" gives a million random boxes, and a mesh's name the boxes of its triangles.
const Boxes& boxes_named(const std::string& name);

std::vector<Vec3f> random_points(const Boxf& bounds, std::size_t count);
/// Unit vectors.
std::vector<Vec3f> random_directions(std::size_t count);
/// Rays that start inside the bounds.
Rays random_rays(const Boxf& bounds, std::size_t count);
/// "camera" gives 1024 x 1024 rays in 4 x 4 tiles that frame the bounds, and "rows" the same in scan-line order.
/// "sun" gives as many parallel rays, oblique and in scan-line order, that cover the bounds, and "random" random rays.
Rays rays_named(const std::string& name, const Boxf& bounds);
/// Integer origins within the bounds and small integer directions, of which about the given share is axis-parallel.
Rays lattice_rays(const Boxf& bounds, std::size_t count, float axis_parallel_share);

// Queries for 4,096 random boxes. A box, sphere, oriented box or capsule meets about 2% of them, a frustum about 30%.
Boxes query_boxes(std::size_t count);
std::vector<Spheref> query_spheres(std::size_t count);
std::vector<Frustumf> query_frusta(std::size_t count);
std::vector<Trianglef> query_triangles(std::size_t count);
std::vector<OrientedBoxf> query_oriented_boxes(std::size_t count);
std::vector<Capsulef> query_capsules(std::size_t count);

/// Turns about any axis, each followed by a move of up to `reach` along each axis.
std::vector<Mat4f> random_poses(std::size_t count, float reach);
/// For the 2,000 bunnies of "crowd" or the 30 of "few": in a slab, turned and scaled, and some overlap.
std::vector<Mat4f> crowd_poses(const std::string& name);

/// Stored boxes picked at random and moved by up to their size.
Boxes boxes_like(const Boxes& stored, std::size_t count);

struct RayAndBoxes {
    Rayf ray;
    Boxes boxes;
};
/// Rays that each have boxes of their own, and hit about the given share of them, in no pattern.
std::vector<RayAndBoxes> rays_that_hit(float share, std::size_t ray_count, std::size_t boxes_each);

/// Random boxes that each travel half their edge in a move.
peers::Swarm swarm(std::size_t count);
Boxes boxes_of(const peers::Swarm& flying);

}  // namespace boxen::bench
