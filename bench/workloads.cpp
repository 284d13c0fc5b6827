#include "workloads.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <stdexcept>
#include <unordered_map>

#include "conversions.hpp"
#include "mesh_file.hpp"

namespace boxen::bench {
namespace {

constexpr Boxf unit_cube{{0, 0, 0}, {1, 1, 1}};
// Queries centred here lose little of their volume beyond the unit cube.
constexpr Boxf inner_cube{{0.15F, 0.15F, 0.15F}, {0.85F, 0.85F, 0.85F}};

class Random {
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    float number(float low, float high) { return low + (high - low) * 0x1p-24F * static_cast<float>(engine_() >> 40); }
    std::size_t index(std::size_t count) { return engine_() % count; }
    bool chance(float share) { return number(0, 1) < share; }

    Vec3f point(const Boxf& b) {
        return {number(b.min.x, b.max.x), number(b.min.y, b.max.y), number(b.min.z, b.max.z)};
    }
    Vec3f vector(float low, float high) { return point({{low, low, low}, {high, high, high}}); }

    Vec3f direction() {
        for (;;) {
            const Vec3f v = vector(-1, 1);
            const float size = length(v);
            if (size > 0.01F && size <= 1) return v / size;
        }
    }

    Boxf box(const Boxf& centers, float mean_edge) {
        const Vec3f center = point(centers);
        return Boxf::from_center_size(center, vector(0.5F, 1.5F) * mean_edge);
    }

private:
    std::mt19937_64 engine_;
};

template <class Make>
auto generated(unsigned seed, std::size_t count, Make make) {
    Random random(seed);
    std::vector<decltype(make(random))> items;
    items.reserve(count);
    while (items.size() < count) items.push_back(make(random));
    return items;
}

Vec3f rounded(const Vec3f& v) {
    return {std::round(v.x), std::round(v.y), std::round(v.z)};
}

constexpr int image_side = 1024;

// From -1/2 to 1/2 across the image.
float pixel_center(int pixel) {
    return (static_cast<float>(pixel) + 0.5F) / image_side - 0.5F;
}

struct View {
    explicit View(const Vec3f& direction)
        : forward(normalized(direction)),
          right(normalized(cross(forward, Vec3f{0, 1, 0}))),
          up(cross(right, forward)) {}

    Vec3f eye_for(const Boxf& bounds) const { return bounds.center() - forward * length(bounds.size()); }

    Vec3f forward, right, up;
};

// Square tiles of one pixel give scan-line order.
Rays camera_rays(const Boxf& bounds, int tile) {
    const View view({-0.4F, -0.3F, -1});
    const Vec3f eye = view.eye_for(bounds);
    const auto slope = [](int pixel) { return 0.7F * pixel_center(pixel); };
    Rays rays;
    for (int i = 0; i < image_side * image_side; ++i) {
        const int tile_index = i / (tile * tile);
        const int x = tile_index % (image_side / tile) * tile + i % tile;
        const int y = tile_index / (image_side / tile) * tile + i / tile % tile;
        rays.push_back({eye, view.forward + view.right * slope(x) + view.up * slope(y)});
    }
    return rays;
}

// The grid is the least rectangle that covers the bounds as the sun sees them.
Rays sun_rays(const Boxf& bounds) {
    const View view({0.5F, -1, -0.35F});
    const auto across_bounds = [&](const Vec3f& axis) {
        return axis * dot(Vec3f{std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)}, bounds.size());
    };
    const Vec3f middle = view.eye_for(bounds);
    const Vec3f width = across_bounds(view.right);
    const Vec3f height = across_bounds(view.up);
    Rays rays;
    for (int y = 0; y < image_side; ++y) {
        for (int x = 0; x < image_side; ++x) {
            rays.push_back({middle + width * pixel_center(x) + height * pixel_center(y), view.forward});
        }
    }
    return rays;
}

// Each triangle becomes four. Neighbours share their new vertices, so a closed mesh stays closed.
peers::Mesh subdivided(const peers::Mesh& mesh) {
    peers::Mesh finer{mesh.vertices, {}};
    std::unordered_map<std::uint64_t, std::uint32_t> midpoints(2 * mesh.faces.size());
    const auto midpoint = [&](std::uint32_t i, std::uint32_t j) {
        const std::uint64_t edge = std::uint64_t{std::min(i, j)} << 32 | std::max(i, j);
        const auto [place, is_new] = midpoints.try_emplace(edge, static_cast<std::uint32_t>(finer.vertices.size()));
        if (is_new)
            finer.vertices.push_back(plain((Vec3f::from(mesh.vertices[i]) + Vec3f::from(mesh.vertices[j])) / 2.0F));
        return place->second;
    };
    for (const auto& [a, b, c] : mesh.faces) {
        const std::uint32_t ab = midpoint(a, b);
        const std::uint32_t bc = midpoint(b, c);
        const std::uint32_t ca = midpoint(c, a);
        finer.faces.insert(finer.faces.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
    return finer;
}

// A small smooth displacement, so that the parts of a subdivided triangle do not share a plane.
peers::Mesh rippled(peers::Mesh mesh) {
    Boxf bounds;
    for (const peers::Point& vertex : mesh.vertices) bounds.merge(Vec3f::from(vertex));
    const float scale = length(bounds.size()) / 300;
    const auto wave = [&](float x) { return 0.2F * scale * std::sin(x / scale); };
    for (peers::Point& p : mesh.vertices) p = {p[0] + wave(p[1]), p[1] + wave(p[2]), p[2] + wave(p[0])};
    return mesh;
}

}  // namespace

// Two boxes of edge e overlap if their centres are within e on each axis, so count * (2 e)^3 = 3.
Boxes random_boxes(std::size_t count) {
    const float edge = std::cbrt(3 / static_cast<float>(count)) / 2;
    return generated(1, count, [&](Random& random) { return random.box(unit_cube, edge); });
}

Boxes flat_boxes(std::size_t count) {
    Boxes boxes = random_boxes(count);
    Random random(2);
    for (Boxf& box : boxes) {
        const std::size_t axis = random.index(3);
        box.max[axis] = box.min[axis];
    }
    return boxes;
}

Boxes rod_boxes(std::size_t count) {
    const float thickness = 0.2F / std::sqrt(static_cast<float>(count));
    return generated(13, count, [&, axis = 0](Random& random) mutable {
        Vec3f size{thickness, thickness, thickness};
        size[axis++ % 3] = 0.5F;
        return Boxf::from_center_size(random.point(unit_cube), size);
    });
}

Boxes cluster_boxes(std::size_t count, unsigned seed) {
    Boxes sites = lattice_boxes(10);
    std::shuffle(sites.begin(), sites.end(), std::mt19937(seed));
    const float edge = std::cbrt(3000 / static_cast<float>(count)) / 2;
    return generated(14, count, [&, i = std::size_t{0}](Random& random) mutable {
        return random.box(unit_cube, edge).translated(sites[i++ % sites.size()].min * 2);
    });
}

Boxes lattice_boxes(int side) {
    Boxes boxes;
    for (int i = 0; i < side * side * side; ++i) {
        const std::array cell{i / side / side, i / side % side, i % side};
        const Vec3f corner{static_cast<float>(cell[0]), static_cast<float>(cell[1]), static_cast<float>(cell[2])};
        boxes.push_back(unit_cube.translated(corner));
    }
    return boxes;
}

constexpr const char* engine_path = "/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb";

peers::Mesh box_mesh(const Boxf& box, const Mat4f& pose) {
    peers::Mesh mesh;
    for (const Vec3f& corner : box.corners()) mesh.vertices.push_back(plain(transformed(corner, pose)));
    constexpr std::uint32_t sides[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                           {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
    for (const auto& [a, b, c, d] : sides) mesh.faces.insert(mesh.faces.end(), {{a, b, c}, {a, c, d}});
    return mesh;
}

std::vector<peers::Mesh> engine_parts() {
    std::vector<peers::Mesh> parts;
    for (MeshData& part : read_parts(engine_path)) parts.push_back({std::move(part.vertices), std::move(part.faces)});
    return parts;
}

const peers::Mesh& mesh_named(const std::string& name) {
    static const std::map<std::string, std::string> paths{{"bunny", "/usr/share/glmark2/models/bunny.obj"},
                                                          {"engine", engine_path}};
    static std::map<std::string, peers::Mesh> meshes;
    if (meshes.contains(name)) return meshes[name];
    if (name == "medium") return meshes[name] = rippled(subdivided(subdivided(mesh_named("bunny"))));
    if (name == "large") return meshes[name] = rippled(subdivided(subdivided(subdivided(mesh_named("bunny")))));
    MeshData data = read_mesh(paths.at(name));
    return meshes[name] = {std::move(data.vertices), std::move(data.faces)};
}

const Boxes& boxes_named(const std::string& name) {
    static std::map<std::string, Boxes> sets;
    Boxes& boxes = sets[name];
    if (!boxes.empty()) return boxes;
    if (name == "random") return boxes = random_boxes(1'000'000);
    const peers::Mesh& mesh = mesh_named(name);
    for (const peers::Face& face : mesh.faces) {
        Boxf& box = boxes.emplace_back();
        for (const std::uint32_t corner : face) box.merge(Vec3f::from(mesh.vertices[corner]));
    }
    return boxes;
}

std::vector<Vec3f> random_points(const Boxf& bounds, std::size_t count) {
    return generated(3, count, [&](Random& random) { return random.point(bounds); });
}

std::vector<Vec3f> random_directions(std::size_t count) {
    return generated(4, count, [](Random& random) { return random.direction(); });
}

Rays random_rays(const Boxf& bounds, std::size_t count) {
    return generated(5, count, [&](Random& random) { return Rayf{random.point(bounds), random.direction()}; });
}

Rays rays_named(const std::string& name, const Boxf& bounds) {
    if (name == "camera") return camera_rays(bounds, 4);
    if (name == "rows") return camera_rays(bounds, 1);
    if (name == "sun") return sun_rays(bounds);
    if (name == "random") return random_rays(bounds, 1 << 17);
    throw std::invalid_argument("no rays are named " + name);
}

Rays lattice_rays(const Boxf& bounds, std::size_t count, float axis_parallel_share) {
    return generated(6, count, [&](Random& random) {
        Vec3f direction{0, 0, 0};
        if (random.chance(axis_parallel_share)) {
            const std::size_t axis = random.index(3);
            direction[axis] = random.chance(0.5F) ? 1 : -1;
        }
        while (length(direction) == 0) direction = rounded(random.vector(-3.5F, 3.5F));
        return Rayf{rounded(random.point(bounds)), direction};
    });
}

Boxes query_boxes(std::size_t count) {
    return generated(7, count, [](Random& random) { return random.box(inner_cube, 0.227F); });
}

std::vector<Spheref> query_spheres(std::size_t count) {
    return generated(8, count, [](Random& random) { return Spheref{random.point(inner_cube), 0.136F}; });
}

std::vector<Frustumf> query_frusta(std::size_t count) {
    return generated(9, count, [](Random& random) {
        const Vec3f target = random.vector(0.4F, 0.6F);
        const Vec3f eye = target + random.direction();
        return Frustumf::perspective(eye, target, random.direction(), 0.435F, 1, 0.1F, 2);
    });
}

std::vector<Trianglef> query_triangles(std::size_t count) {
    return generated(10, count, [](Random& random) {
        const Boxf around = random.box(inner_cube, 0.5F);
        return Trianglef{random.point(around), random.point(around), random.point(around)};
    });
}

std::vector<OrientedBoxf> query_oriented_boxes(std::size_t count) {
    return generated(21, count, [](Random& random) {
        const Vec3f center = random.point(inner_cube);
        const Mat4f pose = Mat4f::translation(center) * Mat4f::rotation(random.direction(), 2);
        return OrientedBoxf::from(Boxf::from_center_size({}, {0.35F, 0.2F, 0.12F}), pose);
    });
}

std::vector<Capsulef> query_capsules(std::size_t count) {
    return generated(22, count, [](Random& random) {
        const Vec3f center = random.point(inner_cube);
        const Vec3f half = random.direction() * 0.15F;
        return Capsulef{center - half, center + half, 0.08F};
    });
}

std::vector<Mat4f> random_poses(std::size_t count, float reach) {
    return generated(23, count, [&](Random& random) {
        const Vec3f offset = random.vector(-reach, reach);
        const Vec3f axis = random.direction();
        return Mat4f::translation(offset) * Mat4f::rotation(axis, random.vector(0, 3.14F).x);
    });
}

std::vector<Mat4f> crowd_poses(const std::string& name) {
    const std::size_t count = name == "few" ? 30 : 2000;
    const float spread = std::cbrt(static_cast<float>(count) / 2000);
    return generated(24, count, [&](Random& random) {
        const Vec3f place = random.vector(-1, 1) * spread, axis = random.direction(), draw = random.vector(0, 1);
        const float scale = 0.5F + draw.x;
        return Mat4f::translation({place.x * 30, place.y * 5, place.z * 30}) * Mat4f::rotation(axis, draw.y * 3.14F) *
               Mat4f::scaling({scale, scale, scale});
    });
}

Boxes boxes_like(const Boxes& stored, std::size_t count) {
    return generated(11, count, [&](Random& random) {
        const Boxf& box = stored[random.index(stored.size())];
        return box.translated(random.point({-box.size(), box.size()}));
    });
}

std::vector<RayAndBoxes> rays_that_hit(float share, std::size_t ray_count, std::size_t boxes_each) {
    return generated(12, ray_count, [&](Random& random) {
        RayAndBoxes set{{random.point(inner_cube), random.direction()}, {}};
        while (set.boxes.size() < boxes_each) {
            const bool hit = random.chance(share);
            Boxf box = random.box(unit_cube, 0.25F);
            while (intersects(box, set.ray) != hit) box = random.box(unit_cube, 0.25F);
            set.boxes.push_back(box);
        }
        return set;
    });
}

peers::Swarm swarm(std::size_t count) {
    const Boxes boxes = random_boxes(count);
    std::vector<Vec3f> velocities = random_directions(count);
    for (std::size_t i = 0; i < count; ++i) velocities[i] *= boxes[i].mean_size() / 2;
    return {plain(boxes), plain(velocities)};
}

Boxes boxes_of(const peers::Swarm& flying) {
    return peers::converted(flying.boxes, [](const peers::Box& box) { return std::bit_cast<Boxf>(box); });
}

}  // namespace boxen::bench
