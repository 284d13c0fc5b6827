// The building and refitting of a Mesh, and voxels.
#include <malloc.h>
#include <boxen/boxen.hpp>

#include <cmath>
#include <fstream>
#include <stdexcept>

#include "peers/embree.hpp"
#include "rows.hpp"

namespace boxen::bench {
namespace {

Work build(const std::string& data, unsigned threads) {
    mesh_named(data);  // so that no pass reads the file
    return {1, 1, [=](double* answers) { *answers = static_cast<double>(boxen_mesh(data, threads).size()); }};
}

void add_build_rows(const std::string& data) {
    const auto embree = [=](peers::Quality quality) {
        return [=] { return Work{1, 0, peers::embree_mesh_build(mesh_named(data), quality)}; };
    };
    add_row("mesh/build/" + data, "build",
            {{"boxen", [=] { return build(data, 1); }},
             {"Embree, low quality", embree(peers::Quality::low), times_as_fast(0.8)},
             {"Embree, medium quality", embree(peers::Quality::medium), times_as_fast(1)}});
    add_thread_row("mesh/build/" + data, "build", [=](unsigned threads) { return build(data, threads); });

    const auto per_triangle = [=](std::size_t bytes) {
        return Figure{static_cast<double>(bytes) / static_cast<double>(mesh_named(data).faces.size())};
    };
    add_figures("memory/mesh/" + data, "bytes a triangle", 80,
                {{"boxen", [=] { return per_triangle(boxen_mesh(data).memory_bytes()); }},
                 {"Embree", [=] { return per_triangle(peers::embree_mesh_bytes(mesh_named(data))); }}});
}

void add_build_and_cast_row(const std::string& data, const char* name, double rays_a_triangle) {
    const auto rays = [=] {
        const peers::Mesh& mesh = mesh_named(data);
        return random_rays(bounds_of(mesh.vertices),
                           static_cast<std::size_t>(rays_a_triangle * static_cast<double>(mesh.faces.size())));
    };
    const auto own = [=] {
        const Rays all = rays();
        return Work{1, all.size(),
                    [=, hits = std::vector<std::optional<MeshHitf>>(all.size())](double* answers) mutable {
                        boxen_mesh(data).first_hits(all, hits);
                        for (const auto& hit : hits) *answers++ = t_of(hit);
                    }};
    };
    std::vector<Contestant> all{{"boxen", own}};
    for (const auto& [label, quality] :
         {std::pair{"low", peers::Quality::low}, {"medium", peers::Quality::medium}, {"high", peers::Quality::high}}) {
        const auto embree = [=, level = quality] {
            return Work{1, rays().size(), peers::embree_build_and_cast(mesh_named(data), level, plain(rays()))};
        };
        all.push_back({std::string("Embree, ") + label + " quality", embree, times_as_fast(1)});
    }
    add_row("mesh/build and cast/" + data + "/" + name + " a triangle", "job", all, distances);
}

/// The mesh with a wave running through it, a twentieth of its size high.
std::vector<std::vector<peers::Point>> poses_of(const std::string& data) {
    const float size = bounds_of(mesh_named(data).vertices).mean_size();
    std::vector<std::vector<peers::Point>> poses;
    for (const float phase : {0.0F, 1.5F, 3.0F, 4.5F}) {
        for (peers::Point& p : poses.emplace_back(mesh_named(data).vertices))
            p[0] += size / 20 * std::sin(phase + 6 * p[1] / size);
    }
    return poses;
}

void add_refit_row(const std::string& data) {
    const auto own = [=] {
        return Work{1, 0, [mesh = boxen_mesh(data), poses = poses_of(data), turn = std::size_t{0}](double*) mutable {
                        mesh = mesh.refitted(poses[turn++ % poses.size()]);
                    }};
    };
    add_row("mesh/refitted/" + data, "refit",
            {{"boxen", own},
             {"Embree",
              [=] {
                  return Work{1, 0, peers::embree_mesh_refit(mesh_named(data), poses_of(data))};
              },
              times_as_fast(1)}});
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
    add_row("voxelize/" + size, "bunny",
            {{"surface", work(Fill::surface)},
             {"solid", work(Fill::solid)},
             {"winding", work(Fill::winding)},
             {"enclosed", work(Fill::enclosed)}},
            {.rounds = 3, .same_answers = false});
    add_figures("memory/voxelize/" + size, "MB at the peak", 300,
                {{"boxen", [=] { return voxelize_peak(resolution, Fill::solid); }}});
}

// A grid of 16 x 16 x 16 cells on a small part of the large mesh.
void add_tile_row() {
    const auto work = [](bool is_whole) {
        return [=] {
            Meshf mesh = boxen_mesh("large", 0);
            const Gridf grid(Boxf::from_center_size(mesh.triangle(0).a, mesh.bounds().mean_size() / 8), {16, 16, 16});
            if (!is_whole) {
                std::vector<peers::Face> faces;
                for (const Index face : mesh.find(grid.box())) faces.push_back(mesh_named("large").faces[face]);
                mesh = Meshf(mesh_named("large").vertices, faces);
            }
            return Work{1, 1, [=](double* answers) { *answers = static_cast<double>(voxelize(mesh, grid).count()); }};
        };
    };
    add_row(
        "cliff/voxelize a tile", "tile",
        {{"boxen, whole mesh", work(true)}, {"boxen, its triangles alone", work(false), at_most_times_the_cost(2)}});
}

}  // namespace

void add_mesh_rows() {
    for (const char* data : {"bunny", "engine", "medium", "large"}) add_build_rows(data);
    for (const char* data : {"bunny", "engine"}) {
        add_build_and_cast_row(data, "0.1 rays", 0.1);
        add_build_and_cast_row(data, "1 ray", 1);
        add_build_and_cast_row(data, "10 rays", 10);
    }
    for (const char* data : {"bunny", "engine", "large"}) add_refit_row(data);
    add_tile_row();
    add_voxel_rows(256);
    add_voxel_rows(1024);
    add_thread_row("voxelize/256", "solid bunny",
                   [](unsigned threads) { return voxelize_bunny(256, Fill::solid, threads); });
}

}  // namespace boxen::bench
