// Mesh and voxels.
#include <malloc.h>
#include <boxen/boxen.hpp>

#include <algorithm>
#include <fstream>
#include <set>
#include <stdexcept>

#include "rows.hpp"

namespace boxen::bench {
namespace {

using peers::Casting;
using peers::Traversal;

template <class T = float>
Mesh<T> boxen_mesh(const std::string& data, unsigned threads = 1) {
    return Mesh<T>(mesh_named(data).vertices, mesh_named(data).faces, threads);
}

Work build(const std::string& data, unsigned threads) {
    mesh_named(data);  // so that no pass reads the file
    return {1, 1, [=](double* answers) { *answers = static_cast<double>(boxen_mesh(data, threads).size()); }};
}

Work boxen_any_hits(const std::string& data, const Rays& rays) {
    return answer_each(rays, [mesh = boxen_mesh(data)](const Rayf& ray) { return mesh.any(ray) ? 1 : peers::miss; });
}

template <class MakePass, class... Options>
Work peer_hits(MakePass make_pass, const std::string& data, const Rays& rays, Options... options) {
    return peer_answers(rays, [&](const auto& all) { return make_pass(mesh_named(data), all, options...); });
}

void add_ray_rows(const std::string& data, const std::string& kind) {
    const auto rays = [=] { return rays_named(kind, bounds_of(boxes_named(data))); };
    const auto single = [=] { return first_hit_each(boxen_mesh(data), rays()); };
    const auto batch = [=](unsigned threads) { return first_hits_at_once(boxen_mesh(data), rays(), threads); };
    const auto peer = [=](auto make_pass, auto... options) {
        return [=] { return peer_hits(make_pass, data, rays(), options...); };
    };
    const std::string inputs = data + "/" + kind;

    std::vector<Contestant> first{
        {"boxen", single},
        {"Embree robust", peer(peers::embree_mesh_first_hits, Traversal::robust, Casting::single), times_as_fast(1)},
        {"boxen, first_hits", [=] { return batch(1); }}};
    if (kind == "camera") {
        first.push_back({"Embree robust, packets of 16",
                         peer(peers::embree_mesh_first_hits, Traversal::robust, Casting::packets_of_16)});
    }
    add_row("mesh/first_hit/" + inputs, "ray", first, distances);

    std::vector<Contestant> any{{"boxen", [=] { return boxen_any_hits(data, rays()); }},
                                {"Embree robust", peer(peers::embree_mesh_any_hits), times_as_fast(1)}};
    // CGAL does not take the engine's triangles of zero area.
    if (inputs == "bunny/random") any.push_back({"CGAL", peer(peers::cgal_mesh_any_hits)});
    add_row("mesh/any_hit/" + inputs, "ray", any);

    add_double_row(
        "mesh/first_hit/" + inputs, "ray", [=] { return first_hit_each(boxen_mesh<double>(data), widened(rays())); },
        single, distances);
    if (kind == "random") add_thread_row("mesh/first_hits/" + data, "ray", batch);
}

void add_build_rows(const std::string& data) {
    add_row("mesh/build/" + data, "build",
            {{"boxen", [=] { return build(data, 1); }},
             {"Embree",
              [=] {
                  return Work{1, 0, peers::embree_mesh_build(mesh_named(data))};
              },
              times_as_fast(1)}});
    add_thread_row("mesh/build/" + data, "build", [=](unsigned threads) { return build(data, threads); });

    const auto per_triangle = [=](std::size_t bytes) {
        return Figure{static_cast<double>(bytes) / static_cast<double>(mesh_named(data).faces.size())};
    };
    add_figures("memory/mesh/" + data, "bytes a triangle", 96,
                {{"boxen", [=] { return per_triangle(boxen_mesh(data).memory_bytes()); }},
                 {"Embree", [=] { return per_triangle(peers::embree_mesh_bytes(mesh_named(data))); }}});
}

std::vector<Vec3f> vertices_of(const peers::Mesh& mesh) {
    return peers::converted(mesh.vertices, [](const peers::Point& p) { return Vec3f::from(p); });
}

std::vector<Vec3f> edge_midpoints_of(const peers::Mesh& mesh) {
    std::set<std::pair<Index, Index>> edges;
    for (const peers::Face& face : mesh.faces) {
        for (std::size_t i = 0; i < 3; ++i) edges.insert(std::minmax(face[i], face[(i + 1) % 3]));
    }
    const std::vector<Vec3f> vertices = vertices_of(mesh);
    return peers::converted(std::vector(edges.begin(), edges.end()),
                            [&](const auto& edge) { return (vertices[edge.first] + vertices[edge.second]) / 2.0F; });
}

// From eight points inside the closed bunny to every aim. Each of these rays must hit.
Rays rays_from_inside(const std::vector<Vec3f>& aims) {
    const Mesh<float> bunny = boxen_mesh("bunny");
    Rays rays;
    for (const Vec3f& origin : random_points(bunny.bounds(), 1000)) {
        if (rays.size() == 8 * aims.size() || !bunny.contains(origin)) continue;
        for (const Vec3f& aim : aims) rays.push_back({origin, aim - origin});
    }
    return rays;
}

void add_leak_row(const std::string& aims, std::vector<Vec3f> (*aims_of)(const peers::Mesh&)) {
    const auto misses = [=](const std::function<Work(Rays)>& cast) {
        return [=] {
            const Work work = cast(rays_from_inside(aims_of(mesh_named("bunny"))));
            std::vector<double> answers(work.answers);
            work.pass(answers.data());
            return Figure{static_cast<double>(std::count(answers.begin(), answers.end(), peers::miss)), answers.size()};
        };
    };
    const auto peer = [=](auto make_pass, auto... options) {
        return misses([=](const Rays& rays) { return peer_hits(make_pass, "bunny", rays, options...); });
    };
    add_figures("leaks/" + aims, "rays lost", 0,
                {{"boxen", misses([](const Rays& rays) { return first_hit_each(boxen_mesh("bunny"), rays); })},
                 {"boxen, any", misses([](const Rays& rays) { return boxen_any_hits("bunny", rays); })},
                 {"Embree robust", peer(peers::embree_mesh_first_hits, Traversal::robust, Casting::single)},
                 {"Embree default", peer(peers::embree_mesh_first_hits, Traversal::standard, Casting::single)},
                 {"CGAL", peer(peers::cgal_mesh_any_hits)}});
}

Work voxelize_bunny(unsigned resolution, Fill fill, unsigned threads) {
    const Mesh<float> bunny = boxen_mesh("bunny");
    const auto grid = Grid<float>::from_resolution(bunny.bounds(), resolution);
    const auto voxels = std::make_shared<std::optional<decltype(voxelize(bunny, grid, fill))>>();
    return {1, 1, [=](double*) { voxels->emplace(voxelize(bunny, grid, fill, threads)); },
            [=](double* answers) { *answers = static_cast<double>(voxels->value().count()); }};
}

double peak_resident_megabytes() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word) {
        double kibibytes = 0;
        if (word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024 / 1e6;
    }
    throw std::runtime_error("/proc/self/status gives no peak memory");
}

// How far the process grows to build the mesh and voxelize it.
Figure voxelize_peak(unsigned resolution, Fill fill) {
    mesh_named("bunny");
    malloc_trim(0);
    if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) {
        throw std::runtime_error("cannot reset the peak memory through /proc/self/clear_refs");
    }
    const double before = peak_resident_megabytes();
    voxelize_bunny(resolution, fill, 1).pass(nullptr);
    return {peak_resident_megabytes() - before};
}

void add_voxel_rows(unsigned resolution) {
    const std::string size = std::to_string(resolution);
    const auto work = [=](Fill fill) { return [=] { return voxelize_bunny(resolution, fill, 1); }; };
    add_row("voxelize/" + size, "bunny", {{"surface", work(Fill::surface)}, {"solid", work(Fill::solid)}},
            {.rounds = 3, .same_answers = false});
    add_figures("memory/voxelize/" + size, "MB at the peak", 300,
                {{"boxen", [=] { return voxelize_peak(resolution, Fill::solid); }}});
}

}  // namespace

void add_mesh_rows() {
    for (const char* data : {"bunny", "engine"}) {
        add_build_rows(data);
        add_ray_rows(data, "camera");
        add_ray_rows(data, "random");
    }
    add_leak_row("vertices", vertices_of);
    add_leak_row("edge midpoints", edge_midpoints_of);
    add_voxel_rows(256);
    add_voxel_rows(1024);
    add_thread_row("voxelize/256", "solid bunny",
                   [](unsigned threads) { return voxelize_bunny(256, Fill::solid, threads); });
}

}  // namespace boxen::bench
