// Draws a mesh three ways: one box for each triangle, the triangles themselves, and their voxels.
#include <boxen/boxen.hpp>

#include <cstdio>
#include <optional>

#include "lit_mesh.hpp"
#include "mesh_file.hpp"
#include "picture.hpp"
#include "sponge.hpp"

using namespace boxen;

namespace {

constexpr int tile_rays = 32;
constexpr std::array<Vec3f, 3> panel_colours{{{0.95F, 0.42F, 0.10F}, {0.85F, 0.80F, 0.72F}, {0.12F, 0.50F, 0.90F}}};

// BoxArray and BoxTree share their verbs, so one function draws both. scene_for gives a tile's scene.
template <class SceneFor>
void draw(Picture& picture, int panel, const Camera& camera, SceneFor scene_for, const BoxTreef& occluder) {
    const float clearance = occluder.bounds().max_size() / 500;
    for (int top = 0; top < panel_rays; top += tile_rays) {
        for (int left = 0; left < panel_rays; left += tile_rays) {
            const auto& scene = scene_for(camera.tile(left, top, tile_rays));
            for (int i = 0; i < tile_rays * tile_rays; ++i) {
                const int x = left + i % tile_rays;
                const int y = top + i / tile_rays;
                const Rayf ray = camera.ray(x, y);
                Vec3f colour = background;
                if (const auto hit = scene.first_hit(ray)) {
                    const Vec3f normal = facing_normal(hit->normal, ray.direction);
                    const bool is_sunlit = !occluder.any(Rayf{hit->point + normal * clearance, sun});
                    colour = panel_colours[static_cast<std::size_t>(panel)] * light_on(normal, is_sunlit, 0.8F);
                }
                picture.add(panel, x, y, colour);
            }
        }
    }
}

// Casts a sample of the camera's rays at every box, by BoxArray and by a plain loop.
void compare_with_plain_loop(const std::vector<Boxf>& boxes, const BoxArray<float>& array, const Camera& camera) {
    std::vector<Rayf> rays;
    for (int y = 0; y < panel_rays; y += tile_rays) {
        for (int x = 0; x < panel_rays; x += tile_rays) rays.push_back(camera.ray(x, y));
    }
    std::vector<std::optional<float>> by_array;
    std::vector<std::optional<float>> by_loop;
    const double array_seconds = seconds_for([&] {
        for (const Rayf& ray : rays) {
            const auto hit = array.first_hit(ray);
            by_array.push_back(hit ? std::optional(hit->t) : std::nullopt);
        }
    });
    const double loop_seconds = seconds_for([&] {
        for (const Rayf& ray : rays) {
            const PreparedRay<float> prepared{ray};
            std::optional<float>& first = by_loop.emplace_back();
            for (const Boxf& box : boxes) {
                const auto hit = entrance(box, prepared);
                if (hit && (!first || hit->t < *first)) first = hit->t;
            }
        }
    });
    if (by_array != by_loop) throw std::logic_error("BoxArray and the plain loop disagree");
    std::printf("Instruction set: %s\n", simd_target());
    std::printf("BoxArray: %.2f billion exact ray/box tests a second, %.1f times as fast as a plain loop\n",
                static_cast<double>(rays.size() * boxes.size()) / array_seconds / 1e9, loop_seconds / array_seconds);
}

BoxTree<float> voxel_boxes(const Mesh<float>& mesh) {
    const auto grid = Grid<float>::from_resolution(mesh.bounds(), 64);
    const auto voxels = voxelize(mesh, grid, Fill::surface);
    std::vector<Boxf> cells;
    for (Index i = 0; i < grid.counts()[0]; ++i) {
        for (Index j = 0; j < grid.counts()[1]; ++j) {
            for (Index k = 0; k < grid.counts()[2]; ++k) {
                if (voxels(i, j, k)) cells.push_back(grid.cell(i, j, k));
            }
        }
    }
    return BoxTree<float>(cells);
}

void run(const char* output, const char* input) {
    const MeshData data = input != nullptr ? read_mesh(input) : menger_sponge();
    const Mesh<float> mesh(data.vertices, data.faces);
    if (mesh.bounds().is_empty() || mesh.bounds().max_size() == 0) throw std::runtime_error("the mesh has no extent");
    std::printf("%s: %zu triangles\n", input != nullptr ? input : "A Menger sponge", mesh.size());

    std::vector<Boxf> boxes;
    for (Index i = 0; i < mesh.size(); ++i) boxes.push_back(bounds_of(mesh.triangle(i)));
    const BoxArray<float> array(boxes);
    const Camera camera(mesh.bounds(), data.vertices);
    compare_with_plain_loop(boxes, array, camera);

    // A BoxArray costs nothing to build, so each tile gets one of just the boxes in its view.
    const auto boxes_in = [&](const Frustumf& view) {
        std::vector<Boxf> visible;
        for (const Index i : array.cull(view)) visible.push_back(boxes[i]);
        return BoxArray<float>(visible);
    };
    const BoxTree<float> voxels = voxel_boxes(mesh);
    Picture picture;
    RayCaster caster(mesh);
    const double seconds = seconds_for([&] {
        draw(picture, 0, camera, boxes_in, BoxTree<float>(boxes));
        draw_lit(picture, 1, camera, panel_colours[1], caster);
        draw(
            picture, 2, camera, [&](const Frustumf&) -> const auto& { return voxels; }, voxels);
    });
    picture.write_png(output);
    std::printf("Mesh: %.1f million camera, shadow and occlusion rays, at %.1f million a second on one thread\n",
                caster.rays() / 1e6, caster.rays() / caster.seconds() / 1e6);
    std::printf("Drew the triangles' boxes, the mesh and its %zu voxels in %.1f s: %s\n", voxels.size(), seconds,
                output);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2 || argc > 3) throw std::invalid_argument("usage: boxen_demo OUTPUT.png [MESH]");
    run(argv[1], argc == 3 ? argv[2] : nullptr);
} catch (const std::exception& error) {
    std::fprintf(stderr, "demo: %s\n", error.what());
    return 1;
}
