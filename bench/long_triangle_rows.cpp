// Long thin triangles, as CAD exports them. No box along the axes fits one that is tilted.
#include <boxen/boxen.hpp>

#include <cmath>
#include <numbers>

#include "peers/embree.hpp"
#include "rows.hpp"

namespace boxen::bench {
namespace {

const Vec3f upright{0, 0, 1};
const Vec3f tilted = normalized(Vec3f{1, 1, 1});

/// Of radius 1 about a unit axis. Each triangle of its side is as long as it is, and its caps are fans.
peers::Mesh cylinder(const Vec3f& center, const Vec3f& axis, float length, Index sides, bool has_caps) {
    const Vec3f u = normalized(cross(axis, Vec3f{1, 0, 0})), v = cross(axis, u), half = axis * (length / 2);
    peers::Mesh mesh;
    for (Index i = 0; i < sides; ++i) {
        const float turn = 2 * std::numbers::pi_v<float> * static_cast<float>(i) / static_cast<float>(sides);
        const Vec3f rim = center + u * std::cos(turn) + v * std::sin(turn);
        mesh.vertices.insert(mesh.vertices.end(), {plain(rim - half), plain(rim + half)});
        const Index next = (i + 1) % sides;
        mesh.faces.insert(mesh.faces.end(), {{2 * i, 2 * next, 2 * i + 1}, {2 * next, 2 * next + 1, 2 * i + 1}});
        if (has_caps)
            mesh.faces.insert(mesh.faces.end(),
                              {{2 * sides, 2 * next, 2 * i}, {2 * sides + 1, 2 * i + 1, 2 * next + 1}});
    }
    mesh.vertices.insert(mesh.vertices.end(), {plain(center - half), plain(center + half)});
    return mesh;
}

Meshf built(const peers::Mesh& mesh) {
    return {mesh.vertices, mesh.faces};
}

void add_tube_row() {
    const auto tube = [](const Vec3f& axis) { return cylinder({}, axis, 10, 2000, false); };
    const auto rays = [] { return random_rays({{-1, -1, -1}, {1, 1, 1}}, 1024); };
    const auto own = [=](Vec3f axis) { return [=] { return first_hit_each(built(tube(axis)), rays()); }; };
    const auto embree = [=](peers::Traversal traversal) {
        return [=] {
            const peers::SharedScene scene = peers::embree_scene(tube(tilted), traversal);
            return peer_answers(
                rays(), [&](const auto& all) { return peers::embree_cast_each(scene, all, peers::Cast::first_hit); });
        };
    };
    add_row("cliff/tilted tube/first_hit", "ray",
            {{"boxen, tilted", own(tilted)},
             {"boxen, upright", own(upright), at_most_times_the_cost(5)},
             {"Embree default", embree(peers::Traversal::standard), times_as_fast(1)},
             {"Embree high quality", embree(peers::Traversal::high_quality), times_as_fast(1)}},
            {.same_answers = false});
}

void add_fan_row(const std::string& name, const std::function<peers::Pass(Index sides)>& pass_for) {
    add_row("cliff/fans/" + name, "call",
            {{"boxen, 2,000 sides",
              [=] {
                  return Work{1, 0, pass_for(2000)};
              }},
             {"boxen, 200 sides",
              [=] {
                  return Work{1, 0, pass_for(200)};
              },
              at_most_times_the_cost(25)}},
            {.rounds = 3, .same_answers = false});
}

void add_fan_rows(const std::string& name, const Vec3f& axis) {
    add_fan_row("closest_points/" + name, [=](Index sides) {
        return [a = built(cylinder({}, axis, 3, sides, true)), b = built(cylinder(axis * 3.5F, axis, 3, sides, true))](
                   double*) { static_cast<void>(closest_points(a, b)); };
    });
    // The calls of the command `check`.
    add_fan_row("check/" + name, [=](Index sides) {
        return [data = cylinder({}, axis, 3, sides, true)](double*) {
            const Meshf mesh = built(data);
            static_cast<void>(std::tuple(mesh.boundary_edges(), mesh.misoriented_edges(), mesh.degenerate_triangles(),
                                         mesh.duplicate_triangles(), mesh.mended_orientation(),
                                         mesh.self_intersections()));
        };
    });
}

/// Side by side and apart, each a mesh of its own in the world's coordinates.
Scenef tilted_rods() {
    const Vec3f u = normalized(cross(tilted, Vec3f{1, 0, 0})), v = cross(tilted, u);
    Scenef scene;
    for (int i = 0; i < 300; ++i) {
        const Vec3f place = Vec3f::from(std::array{i % 20, i / 20, 0}) * 4;
        scene.insert(built(cylinder(u * place.x + v * place.y, tilted, 200, 16, true)));
    }
    return scene;
}

void add_rod_row() {
    const auto clashes = [] {
        return Work{1, 0, [scene = tilted_rods()](double*) { static_cast<void>(scene.clashes()); }};
    };
    const auto pairs = [] {
        const Scenef scene = tilted_rods();
        Boxes boxes;
        for (std::size_t i = 0; i < scene.size(); ++i) boxes.push_back(scene.bounds(i));
        return Work{1, 0, [=](double*) { static_cast<void>(BoxTreef(boxes).pairs()); }};
    };
    add_row("cliff/tilted rods/clashes", "call",
            {{"boxen", clashes}, {"boxen, pairs of their boxes", pairs, at_most_times_the_cost(20)}},
            {.same_answers = false});
}

}  // namespace

void add_long_triangle_rows() {
    add_tube_row();
    add_fan_rows("upright", upright);
    add_fan_rows("tilted", tilted);
    add_rod_row();
}

}  // namespace boxen::bench
