// The bits of every query's results, which must be the same on every platform, compiler and instruction set.
//
// Usage: golden FILE compares them with the file on each instruction set. With no file it prints them: write that to
// hashes.txt only for answers that are meant to change, and say which in the changelog.

#include <cinttypes>
#include <fstream>
#include <iostream>
#include <set>

#include "hashes.hpp"
#include "inputs.hpp"

namespace boxen::golden {
namespace {

template <class T>
void ask_core(Inputs<T> in, Hashes& hashes) {
    for (int i = 0; i < 150; ++i) {
        const Box<T> box = in.box(), other = in.box();
        const Triangle<T> triangle = in.triangle();
        const OrientedBox<T> oriented = in.oriented_box(), turned = in.oriented_box();
        const Vec3<T> point = in.point(), step = in.step();
        const Ray<T> ray{point, box.center() + step / 4 - point};
        const Segment<T> segment = in.segment();
        const Capsule<T> capsule = in.capsule();
        const Frustum<T> frustum = in.frustum();
        const Mat4<T> matrix = in.matrix();
        hashes.add("box.measures", box.center(), box.size(), box.mean_size(), box.longest_axis(), box.volume(),
                   box.surface_area(), box.origin_radius(), box.origin_radius_xy(), bounding_sphere(box));
        hashes.add("box.edits", box.translated(step), box.expanded(step), intersection(box, other), box.merged(other));
        hashes.add("box.distance", distance(box, point), distance(box, other), distance_squared(box, point),
                   distance(box, capsule), distance(box, oriented), closest_point(box, point));
        hashes.add("box.lines", clip(box, ray), entrance(box, ray), surface_hit(box, ray), entrance(box, segment),
                   entrance(box, PreparedRay<T>(ray)), entrance(box, SlopeRay<T>(ray)));
        hashes.add("box.classify", classify(box, frustum), classify(box, frustum.planes[0]), contains(box, other));
        hashes.add("box.sweep", sweep(box, other.center() - box.center() + step, other));
        hashes.add("iou", iou(box, box.translated(step / 4)), iou(oriented, turned));
        hashes.add("transformed", transformed(box, matrix), transformed(point, matrix));
        hashes.add("bounds_of", bounds_of(oriented), bounds_of(capsule), bounds_of(triangle));
        hashes.add("oriented_box", intersects(oriented, turned), contains(oriented, point), entrance(oriented, ray),
                   distance(oriented, turned));
        hashes.add("triangle.distance", distance(triangle, point), closest_point(triangle, point));
        in.for_each_shape([&](const auto& shape) {
            hashes.add("box.intersects", intersects(box, shape));
            if constexpr (requires { shape.min; }) {
                hashes.add("triangle.intersects", intersects(shape, triangle));
            } else {
                hashes.add("triangle.intersects", intersects(triangle, shape));
            }
        });
    }
}

/// The verbs that containers, meshes and scenes share.
template <class T, class Target>
void ask_shared(const std::string& name, const Target& target, Inputs<T>& in, Hashes& hashes) {
    for (int i = 0; i < 6; ++i)
        in.for_each_shape(
            [&](const auto& shape) { hashes.add(name + ".find", target.find(shape), target.any(shape)); });
    const std::vector<Ray<T>> rays = in.rays();
    const std::vector<Segment<T>> segments = in.many(64, &Inputs<T>::segment);
    const auto cast = [&](const auto& lines) {
        std::vector<decltype(target.first_hit(lines[0]))> hits(lines.size());
        bool are_hit[512] = {};
        target.first_hits(lines, hits);
        target.any_hits(lines, {are_hit, lines.size()});
        hashes.add(name + ".first_hits", hits);
        hashes.add(name + ".any_hits", are_hit);
        hashes.add(name + ".all_hits_each", target.all_hits_each(lines));
        for (const auto& line : lines) hashes.add(name + ".first_hit", target.first_hit(line));
    };
    cast(rays);
    cast(segments);
    hashes.add(name + ".bounds", target.bounds());
}

template <class T, class Container>
void ask_container(const std::string& name, Inputs<T> in, Hashes& hashes) {
    Container boxes(in.many(150, &Inputs<T>::box));
    for (Index i = 0; i < 40; ++i) boxes.update(i, in.box());
    ask_shared(name, boxes, in, hashes);
    hashes.add(name + ".pairs", boxes.pairs(), boxes.interior_pairs());
    hashes.add(name + ".nearest", boxes.nearest_each(in.many(100, &Inputs<T>::point), 3));
    for (const Box<T>& moving : in.many(50, &Inputs<T>::box)) {
        hashes.add(name + ".sweep", boxes.sweep(moving, in.step()));
        hashes.add(name + ".cull", boxes.cull(in.frustum()));
    }
}

/// The verbs that meshes and scenes share.
template <class T, class Surface>
void ask_surface(const std::string& name, const Surface& surface, Inputs<T>& in, Hashes& hashes) {
    ask_shared(name, surface, in, hashes);
    for (const Vec3<T>& point : in.many(100, &Inputs<T>::point)) hashes.add(name + ".nearest", surface.nearest(point));
    for (const Ray<T>& ray : in.many(100, &Inputs<T>::ray)) {
        hashes.add(name + ".crossings", surface.crossings(ray));
        hashes.add(name + ".first_hit", surface.first_hit(ray, [](const auto& hit) { return hit.index % 3 != 0; }));
    }
    for (const Capsule<T>& capsule : in.many(10, &Inputs<T>::capsule))
        hashes.add(name + ".sweep", surface.sweep(capsule, in.step()));
    Inputs<T> own = in;
    for (const Capsule<T>& capsule : own.many(10, &Inputs<T>::capsule)) {
        const auto [displacement, contacts] = surface.move_and_slide(capsule, own.step());
        hashes.add(name + ".move_and_slide", displacement, contacts, surface.push_out(capsule));
    }
}

template <class T>
void ask_contacts(Inputs<T> in, Hashes& hashes) {
    std::vector<MeshOrConvex<T>> shapes{in.cube(2), in.cube(2, 5)};
    for (int i = 0; i < 40; ++i) {
        const Convex<T> hull(in.many(20, &Inputs<T>::point));
        const Capsule<T> capsule = in.capsule();
        const Triangle<T> triangle = in.triangle();
        hashes.add("separation", separation(hull, capsule), separation(triangle, hull), separation(capsule, triangle));
        if (i < 2) shapes.emplace_back(hull);
    }
    for (const MeshOrConvex<T>& first : shapes) {
        for (const MeshOrConvex<T>& second : shapes) {
            const std::vector<Mat4<T>> poses = in.many(8, &Inputs<T>::matrix);
            std::optional<BodySeparation<T>> nearest[4];
            Bodies<T>({first, second}).separations(poses, nearest);
            hashes.add("bodies", nearest);
        }
    }
}

template <class T>
void ask_meshes(Inputs<T> in, Hashes& hashes) {
    const Mesh<T> closed = in.cube(4), holed = in.cube(4, 7), soup = in.soup(60), small = in.soup(3);
    const Grid<T> grid = Grid<T>::from_resolution(soup.bounds(), 12);
    for (const auto& [name, mesh] :
         std::map<std::string, Mesh<T>>{{"closed", closed}, {"holed", holed}, {"soup", soup}}) {
        ask_surface("mesh", mesh, in, hashes);
        for (const Vec3<T>& point : in.many(100, &Inputs<T>::point)) {
            for (const Inside rule : {Inside::even_odd, Inside::winding})
                hashes.add("mesh.inside_by_rule", mesh.contains(point, rule), mesh.signed_distance(point, rule));
            hashes.add("mesh.inside." + name, mesh.contains(point), mesh.signed_distance(point));
            hashes.add("mesh.winding_number", mesh.winding_number(point));
            const Index face = mesh.nearest(point)->index;
            hashes.add("mesh.ray_from", mesh.ray_from(face, mesh.nearest(point)->point, in.step()).origin);
        }
        hashes.add("mesh.faults", mesh.is_closed(), mesh.boundary_edges(), mesh.misoriented_edges(),
                   mesh.degenerate_triangles(), mesh.duplicate_triangles(), mesh.self_intersections());
        hashes.add("mesh.pairs", mesh.pairs(soup), intersects(mesh, small), closest_points(mesh, small));
        const Plane<T> plane = Inputs<T>(in).plane();
        if (is_valid(plane) && plane.normal != Vec3<T>{}) hashes.add("mesh.section", mesh.section(plane));
        hashes.add("mesh.section", mesh.sections({0, 1, 0}, {mesh.bounds().center().y}),
                   mesh.intersection_curves(soup));
        hashes.add("mesh.contents", mesh.normals(), mesh.areas(), mesh.sample(50, 7));
        for (const Fill fill : {Fill::surface, Fill::winding, Fill::enclosed})
            hashes.add("voxelize", voxelize(mesh, grid, fill));
    }
    hashes.add("voxelize.solid", voxelize(closed, grid, Fill::solid));
    const std::vector<Vec3<T>> points = in.many(100, &Inputs<T>::point);
    const PointView<T> view{&points[0].x, points.size(), 0};
    hashes.add("points", voxelize(points, grid), bounds_of_batch(view), bounds_of_batch(view, in.matrix()));
    grid.for_each_cell(Segment<T>{grid.box().min, grid.box().max}, [&](auto... at) { hashes.add("grid", at...); });

    Scene<T> scene;
    const Mesh<T> block = in.cube(1);
    for (int i = 0; i < 8; ++i) scene.insert(i == 0 ? holed : i == 1 ? small : block, in.matrix());
    ask_surface("scene", scene, in, hashes);
    for (Index i = 1; i < 8; ++i) hashes.add("scene.pairs", scene.pairs(0, i), scene.closest_points(i - 1, i));
    hashes.add("scene.clashes", scene.clashes(in.size()));
}

template <class T>
void ask_all(Hashes& hashes) {
    hashes.suffix = sizeof(T) == 4 ? " float" : " double";
    for (const Family family : families) {
        const Inputs<T> in(family);
        ask_core(in, hashes);
        ask_contacts(in, hashes);
        ask_container<T, BoxArray<T>>("array", in, hashes);
        ask_container<T, BoxTree<T>>("tree", in, hashes);
        ask_meshes(in, hashes);
    }
}

std::set<std::string> lines_of_hashes() {
    Hashes hashes;
    ask_all<float>(hashes);
    ask_all<double>(hashes);
    std::set<std::string> lines;
    for (const auto& [name, hash] : hashes.by_name) {
        char digits[20];
        std::snprintf(digits, sizeof digits, " %016" PRIx64, hash);
        lines.insert(name + digits);
    }
    return lines;
}

}  // namespace
}  // namespace boxen::golden

int main(int argc, char** argv) {
    using namespace boxen;
    if (argc < 2) {
        for (const std::string& line : golden::lines_of_hashes()) std::cout << line << '\n';
        return 0;
    }
    std::set<std::string> stored;
    std::ifstream file(argv[1]);
    for (std::string line; std::getline(file, line);) stored.insert(line);
    int status = 0;
    for (const char* target : detail::simd_targets()) {
        detail::use_simd_target(target);
        const std::set<std::string> found = golden::lines_of_hashes();
        for (const std::string& line : found) {
            if (stored.count(line) == 0) std::cout << target << " gives " << line << '\n';
        }
        std::cout << target << (found == stored ? ": all as stored\n" : ": differs\n");
        status |= found == stored ? 0 : 1;
    }
    return status;
}
