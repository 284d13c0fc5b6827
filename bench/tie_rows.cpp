// Rays at a Mesh that are ordinary in CAD and terrain, but hard for a filter: through vertices and edges, or in a
// plane.
#include <boxen/boxen.hpp>

#include <cmath>
#include <numbers>
#include <random>

#include "peers/embree.hpp"
#include "rows.hpp"

namespace boxen::bench {
namespace {

constexpr std::size_t ray_count = 1 << 13;

struct Model {
    std::vector<Vec3d> vertices;
    std::vector<peers::Face> faces;

    void add_quad(Index a, Index b, Index c, Index d) { faces.insert(faces.end(), {{a, b, c}, {a, c, d}}); }

    template <class T>
    [[nodiscard]] std::vector<Vec3<T>> vertices_in() const {
        return peers::converted(vertices, [](const Vec3d& v) { return Vec3<T>::from(v); });
    }
};

// Hills over the unit square, of about that many triangles.
Model terrain(int triangles, double height) {
    const auto side = static_cast<Index>(std::sqrt(triangles / 2));
    Model model;
    for (Index i = 0; i <= side; ++i) {
        for (Index j = 0; j <= side; ++j) {
            const double x = 1.0 * i / side, y = 1.0 * j / side;
            model.vertices.push_back({x, y, height * std::sin(17 * x + 3 * y) * std::cos(11 * y)});
            const Index here = i * (side + 1) + j;
            if (i < side && j < side) model.add_quad(here, here + side + 1, here + side + 2, here + 1);
        }
    }
    return model;
}

// A quarter of the cells of a lattice, each with its twelve triangles.
Model cubes(int triangles) {
    Model model;
    std::mt19937 random(1);
    for (const Boxf& cube : lattice_boxes(static_cast<int>(std::cbrt(triangles / 3)))) {
        if (random() % 4 != 0) continue;
        const auto first = static_cast<Index>(model.vertices.size());
        for (const Vec3f& corner : cube.corners()) model.vertices.push_back(Vec3d::from(corner));
        for (const Index across : {1U, 2U, 4U}) {
            const Index u = across == 1 ? 2 : 1, v = 7 - across - u;
            for (const Index a : {first, first + across}) model.add_quad(a, a + u, a + u + v, a + v);
        }
    }
    return model;
}

// A low cone about the z axis.
Model fan(int triangles) {
    Model model{{{0, 0, 0.3}}, {}};
    for (int i = 0; i < triangles; ++i) {
        const double turn = 2 * std::numbers::pi * i / triangles;
        model.vertices.push_back({std::cos(turn), std::sin(turn), 0});
        model.faces.push_back({0, static_cast<Index>(i + 1), static_cast<Index>((i + 1) % triangles + 1)});
    }
    return model;
}

// Makes a ray from a random triangle, a random point above the mesh, and a random direction.
template <class T, class Make>
std::vector<Ray<T>> rays_for(const Mesh<T>& mesh, Make make) {
    const std::vector<Vec3f> points = random_points({{0, 0, 0.5F}, {1, 1, 1}}, ray_count);
    const std::vector<Vec3f> directions = random_directions(ray_count);
    std::mt19937 random(2);
    std::vector<Ray<T>> rays;
    for (std::size_t i = 0; i < ray_count; ++i) {
        // A third has all the digits of a double.
        rays.push_back(make(mesh.triangle(random() % mesh.size()), Vec3<T>::from(points[i]) * (T{4} / 3),
                            Vec3<T>::from(directions[i]) / 3));
    }
    return rays;
}

template <class T>
class TieRows {
public:
    using MakeRays = std::function<std::vector<Ray<T>>(const Mesh<T>&)>;

    static void add(int triangles) {
        const auto hills = [=] { return terrain(triangles, 0.05); };
        const auto aimed = [](auto make) { return [=](const Mesh<T>& mesh) { return rays_for(mesh, make); }; };
        const auto middle = [](const Triangle<T>& t) { return (t.a * 2 + t.b * 3 + t.c * 4) / 9; };
        using Face = const Triangle<T>&;
        against_ordinary("at vertices", triangles, hills, aimed([](Face t, Vec3<T> from, Vec3<T>) {
                             return Ray<T>{from, t.a - from};
                         }),
                         aimed([=](Face t, Vec3<T> from, Vec3<T>) {
                             return Ray<T>{from, middle(t) - from};
                         }));
        const Vec3<T> up{0, 0, 1};
        against_ordinary("down on vertices", triangles, hills, aimed([=](Face t, Vec3<T>, Vec3<T>) {
                             return Ray<T>{t.a + up, -up};
                         }),
                         aimed([=](Face t, Vec3<T>, Vec3<T>) {
                             return Ray<T>{middle(t) + up, -up};
                         }));
        against_ordinary("from vertices", triangles, hills, aimed([](Face t, Vec3<T>, Vec3<T> direction) {
                             return Ray<T>{t.a, direction};
                         }),
                         aimed([=](Face t, Vec3<T>, Vec3<T> direction) {
                             return Ray<T>{middle(t) + up / 100, direction};
                         }));
        const auto bounds = [](const Mesh<T>& mesh) { return Boxf::from(mesh.bounds()); };
        against_ordinary(
            "integer rays among cubes", triangles, [=] { return cubes(triangles); },
            [=](const Mesh<T>& mesh) { return in_type<T>(lattice_rays(bounds(mesh), ray_count, 0.2F)); },
            [=](const Mesh<T>& mesh) { return in_type<T>(random_rays(bounds(mesh), ray_count)); });

        Rays in_plane = random_rays({{0, 0, 0}, {1, 1, 0}}, 256);
        for (Rayf& ray : in_plane) ray.direction.z = 0;
        against_embree(
            "in the plane of a flat mesh", triangles, [=] { return terrain(triangles, 0); }, in_plane);
        Rays axial;
        for (const Vec3f& point : random_points({{0, 0, 1}, {0, 0, 2}}, 16)) axial.push_back({point, {0, 0, -1}});
        against_embree(
            "down the axis of a fan", triangles, [=] { return fan(triangles); }, axial);
    }

private:
    static std::string row(const std::string& name, int triangles) {
        return "ties/" + name + "/" + std::to_string(triangles) + (sizeof(T) == 4 ? "/float" : "/double");
    }

    static Contestant boxen(const std::string& name, const std::function<Model()>& make, const MakeRays& rays,
                            bool at_once, Target target = 0) {
        const auto prepare = [=] {
            const Model model = make();
            const Mesh<T> mesh(model.vertices_in<T>(), model.faces);
            return at_once ? first_hits_at_once(mesh, rays(mesh), 1) : first_hit_each(mesh, rays(mesh));
        };
        return {name, prepare, target};
    }

    static void against_ordinary(const std::string& name, int triangles, const std::function<Model()>& make,
                                 const MakeRays& ties, const MakeRays& ordinary) {
        add_row(row(name, triangles), "ray",
                {boxen("boxen", make, ties, false),
                 boxen("boxen, ordinary rays", make, ordinary, false, at_most_times_the_cost(5)),
                 boxen("boxen, first_hits", make, ties, true)},
                {.same_answers = false});
    }

    static void against_embree(const std::string& name, int triangles, const std::function<Model()>& make,
                               const Rays& rays) {
        const auto ours = [=](const Mesh<T>&) { return in_type<T>(rays); };
        const auto embree = [=](peers::Traversal traversal) {
            return [=] {
                const Model model = make();
                const peers::SharedScene scene =
                    peers::embree_scene(peers::Mesh{plain(model.vertices_in<float>()), model.faces}, traversal);
                return peer_answers(
                    rays, [&](const auto& all) { return peers::embree_cast_each(scene, all, peers::Cast::first_hit); });
            };
        };
        const Target target = at_most_times_the_cost(10);
        add_row(row(name, triangles), "ray",
                {boxen("boxen", make, ours, false),
                 {"Embree default", embree(peers::Traversal::standard), target},
                 {"Embree robust", embree(peers::Traversal::robust), target},
                 boxen("boxen, first_hits", make, ours, true)},
                distances);
    }
};

}  // namespace

void add_tie_rows() {
    for (const int triangles : {25'000, 250'000}) {
        TieRows<float>::add(triangles);
        TieRows<double>::add(triangles);
    }
}

}  // namespace boxen::bench
