#include "workloads.hpp"

#include <cmath>
#include <map>
#include <random>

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

Rays camera_rays(const Boxf& bounds) {
    constexpr int side = 1024;
    constexpr int tile = 4;
    const Vec3f forward = normalized(Vec3f{-0.4F, -0.3F, -1});
    const Vec3f right = normalized(cross(forward, Vec3f{0, 1, 0}));
    const Vec3f up = cross(right, forward);
    const Vec3f eye = bounds.center() - forward * length(bounds.size());
    const auto slope = [](int pixel) { return 0.7F * ((static_cast<float>(pixel) + 0.5F) / side - 0.5F); };
    Rays rays;
    for (int i = 0; i < side * side; ++i) {
        const int tile_index = i / (tile * tile);
        const int x = tile_index % (side / tile) * tile + i % tile;
        const int y = tile_index / (side / tile) * tile + i / tile % tile;
        rays.push_back({eye, forward + right * slope(x) + up * slope(y)});
    }
    return rays;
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

Boxes lattice_boxes(int side) {
    Boxes boxes;
    for (int i = 0; i < side * side * side; ++i) {
        const std::array cell{i / side / side, i / side % side, i % side};
        const Vec3f corner{static_cast<float>(cell[0]), static_cast<float>(cell[1]), static_cast<float>(cell[2])};
        boxes.push_back(unit_cube.translated(corner));
    }
    return boxes;
}

const peers::Mesh& mesh_named(const std::string& name) {
    static const std::map<std::string, std::string> paths{
        {"bunny", "/usr/share/glmark2/models/bunny.obj"},
        {"engine", "/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"}};
    static std::map<std::string, peers::Mesh> meshes;
    if (!meshes.contains(name)) {
        MeshData data = read_mesh(paths.at(name));
        meshes[name] = {std::move(data.vertices), std::move(data.faces)};
    }
    return meshes[name];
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
    return name == "camera" ? camera_rays(bounds) : random_rays(bounds, 1 << 17);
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

}  // namespace boxen::bench
