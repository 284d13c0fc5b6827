#include "fuzz/surface_case.hpp"

#include "library/mesh/levels.hpp"
#include "library/scene/flat_scene.hpp"
#include "support/triangle_errors.hpp"

namespace boxen::test {
namespace {

template <class T>
const char* ray_fault(const Mesh<T>& mesh, const Ray<T>& ray) {
    const std::vector<MeshHit<T>> hits = mesh.all_hits(ray);
    if (mesh.all_hits_each(std::vector{ray}).items != hits) return "all_hits_each";
    for (const MeshHit<T>& hit : mesh.crossings(ray)) {
        if (std::find(hits.begin(), hits.end(), hit) == hits.end()) return "crossings";
    }
    for (const MeshHit<T>& hit : hits) {
        if (mesh.first_hit(ray, [&](const MeshHit<T>& other) { return other.index == hit.index; }) != hit)
            return "keep";
        if (oracle::hit(mesh.triangle(hit.index), mesh.ray_from(hit.index, hit.point, ray.direction)))
            return "ray_from";
    }
    return nullptr;
}

template <class T>
const char* point_fault(const Mesh<T>& mesh, const Vec3<T>& point) {
    Triangles<T> triangles;
    bool is_on_surface = false;
    for (Index i = 0; i < mesh.size() && is_valid(point); ++i)
        is_on_surface |= oracle::meet(triangles.emplace_back(mesh.triangle(i)), point);
    const std::optional<Neighbor<T>> best = nearest_by_loop(triangles, point);
    const auto found = mesh.nearest(point);
    if ((found ? std::optional(Neighbor<T>{found->index, found->distance}) : std::nullopt) != best) return "nearest";
    std::vector<std::optional<MeshPoint<T>>> batch(8);
    mesh.nearest_each(std::vector(batch.size(), point), batch);
    if (batch.back() != found) return "nearest_each";
    if (is_not_a_number(mesh.winding_number(point))) return "winding_number";
    for (const Inside rule : {Inside::even_odd, Inside::winding}) {
        const bool is_inside = mesh.contains(point, rule);
        if (is_on_surface && !is_inside) return "contains";
        if (best && mesh.signed_distance(point, rule) != (is_inside ? -best->distance : best->distance))
            return "signed_distance";
    }
    const T to_boundary = mesh.signed_distance(point);
    if (best &&
        (std::abs(to_boundary) < best->distance || (to_boundary != 0 && (to_boundary < 0) != mesh.contains(point))))
        return "the solid";
    return nullptr;
}

template <class T>
const char* sweep_fault(const Mesh<T>& mesh, const Capsule<T>& capsule, const Vec3<T>& way) {
    const auto contact = mesh.sweep(capsule, way);
    if (!is_valid(capsule) || !is_valid(way)) return contact ? "sweep" : nullptr;
    Triangles<T> triangles;
    for (Index i = 0; i < mesh.size(); ++i) triangles.push_back(mesh.triangle(i));
    const Capsule<T> thinned = thinned_where_sunk(capsule, triangles);
    for (const Triangle<T>& triangle : triangles) {
        if (oracle::sign_of_gap<T>(capsule, triangle) >= 0 &&
            oracle::sign_of_least_gap<T>(thinned, way, contact ? contact->t : 1, triangle) < 0)
            return "sweep";
    }
    return nullptr;
}

/// True for a point or a segment that came to touch the triangle from within its plane.
template <class T>
bool skims(const Capsule<T>& start, const Capsule<T>& end, const Triangle<T>& t) {
    const auto lies_along = [&](const Segment<T>& path) {
        return path.a != path.b && oracle::sign_of_gap<T>(path, t) <= 0 && !oracle::hit(t, path);
    };
    return start.radius == 0 &&
           (lies_along({start.a, end.a}) || lies_along({start.b, end.b}) || lies_along({end.a, end.b}));
}

template <class T>
const char* slide_fault(const Mesh<T>& mesh, const Capsule<T>& capsule, const Vec3<T>& way) {
    const Capsule<T> slid = moved_by(capsule, mesh.move_and_slide(capsule, way).displacement);
    const Vec3<T> push = mesh.push_out(capsule);
    const auto is_free = [&](const Capsule<T>& own) {
        for (Index i = 0; i < mesh.size(); ++i) {
            const Triangle<T> t = mesh.triangle(i);
            if (oracle::sign_of_gap<T>(own, t) < (own.radius == 0 ? 1 : 0) &&
                !(&own == &slid && skims(capsule, slid, t)))
                return false;
        }
        return true;
    };
    if (!is_valid(push) || (is_free(capsule) && push != Vec3<T>{})) return "push_out";
    return is_free(capsule) && !is_free(slid) ? "move_and_slide" : nullptr;
}

template <class T>
const char* convex_fault(const std::vector<Vec3<T>>& points, const Capsule<T>& capsule, const Triangle<T>& triangle) {
    const Convex<T> hull(points);
    const oracle::Convex<T> exact(points, 0);
    if (intersects(hull, capsule) != (oracle::sign_of_gap<T>(exact, capsule) <= 0)) return "intersects of a Convex";
    if (!is_valid(hull) || !is_valid(triangle)) return nullptr;
    const T distance = separation(hull, triangle).distance;
    const double truth = oracle::signed_gap<T>(exact, triangle);
    if ((distance > 0) != (truth > 0) || (distance < 0) != (truth < 0)) return "separation";
    // Numbers this large may be refused.
    if (!contains(Box<T>::from_center_size({}, largest<T> / 8), hull.bounds().merged(bounds_of(triangle))))
        return nullptr;
    const Mat4<T> still[2];
    bool collides[1];
    Bodies<T>({mesh_of<T>({triangle}), hull}).collides(still, collides);
    return collides[0] == (truth <= 0) ? nullptr : "Bodies::collides";
}

template <class T>
const char* section_fault(const Mesh<T>& mesh, const Mesh<T>& other, const Plane<T>& plane) {
    for (const Vec3<T>& point : mesh.intersection_curves(other).items) {
        if (!contains(mesh.bounds(), point) || !contains(other.bounds(), point)) return "intersection_curves";
    }
    if (!is_valid(plane) || plane.normal == Vec3<T>{}) return nullptr;
    const Lists<Vec3<T>> loops = mesh.section(plane);
    for (std::size_t i = 0; i < loops.size(); ++i) {
        if (mesh.is_closed() && loops[i].front() != loops[i].back()) return "section";
    }
    return contains(mesh.bounds(), bounds_of(loops.items)) ? nullptr : "section";
}

template <class T>
const char* grid_fault(const Mesh<T>& mesh, const Ray<T>& ray) {
    if (mesh.bounds().is_empty()) return nullptr;
    const Grid<T> grid(mesh.bounds(), {2, 2, 2});
    const Voxels surface = voxelize(mesh, grid), filled = voxelize(mesh, grid, Fill::winding);
    Voxels walked = voxelize(std::vector<Vec3<T>>(), grid);
    grid.for_each_cell(ray, [&](std::size_t i, std::size_t j, std::size_t k) { walked.set(i, j, k); });
    std::optional<std::array<std::size_t, 3>> holder;
    for (std::size_t n = 0; n < 8; ++n) {
        const std::size_t i = n / 4, j = n / 2 % 2, k = n % 2;
        if (surface(i, j, k) != mesh.any(grid.cell(i, j, k)) || (surface(i, j, k) && !filled(i, j, k)))
            return "voxelize";
        if (walked(i, j, k) != intersects(grid.cell(i, j, k), ray)) return "for_each_cell";
        if (contains(grid.cell(i, j, k), ray.origin)) holder = {i, j, k};
    }
    return grid.locate(ray.origin) == holder ? nullptr : "locate";
}

template <class T>
const char* pair_fault(const Mesh<T>& a, const Mesh<T>& b) {
    Pairs met;
    for (Index i = 0; i < a.size(); ++i) {
        for (Index k = 0; k < b.size(); ++k) {
            if (intersects(a.triangle(i), b.triangle(k))) met.emplace_back(i, k);
        }
    }
    if (a.pairs(b) != met || intersects(a, b) == met.empty()) return "pairs or intersects";
    const auto gap = closest_points(a, b);
    if (gap.has_value() == (a.bounds().is_empty() || b.bounds().is_empty()) || (!met.empty() && gap->distance != 0) ||
        (gap && !is_distance_of(gap->distance, oracle::gap<T>(a.triangle(gap->index_a), b.triangle(gap->index_b)),
                                least_positive<T>)))
        return "closest_points";
    const Pairs all = a.pairs(a), crossing = a.self_intersections();
    return std::includes(all.begin(), all.end(), crossing.begin(), crossing.end()) ? nullptr : "self_intersections";
}

template <class T>
const char* scene_fault(const Scene<T>& scene, const SurfaceCase<T>& asked) {
    const FlatScene<T> flat(scene);
    const auto& [a, b] = std::tie(flat.parts[0], flat.parts[1]);
    const Ray<T>& ray = asked.ray;
    const std::vector<Ray<T>> rays(17, ray);  // a packet, and one more for a stream
    std::vector<std::optional<SceneHit<T>>> hits(rays.size());
    scene.first_hits(rays, hits);
    if (!flat.agree(hits, std::vector(rays.size(), flat.mesh.first_hit(ray)))) return "Scene::first_hits";
    if (!flat.agree(scene.first_hit(ray), flat.mesh.first_hit(ray)) || scene.any(ray) != flat.mesh.any(ray) ||
        !flat.agree(scene.all_hits(ray), flat.mesh.all_hits(ray)))
        return "Scene::first_hit, any or all_hits";
    if (!flat.agree(scene.nearest(ray.origin), flat.mesh.nearest(ray.origin))) return "Scene::nearest";
    if (!flat.agree(scene.sweep(asked.capsule, asked.displacement), flat.mesh.sweep(asked.capsule, asked.displacement)))
        return "Scene::sweep";
    if (scene.count(asked.capsule) != std::size_t{a.any(asked.capsule)} + std::size_t{b.any(asked.capsule)})
        return "Scene::count";
    if (scene.bounds() != flat.mesh.bounds()) return "Scene::bounds";
    if (scene.pairs(0, 1) != a.pairs(b) || scene.closest_points(0, 1) != closest_points(a, b))
        return "Scene::pairs or closest_points";
    const std::vector<Clash<T>> clashes = scene.clashes({infinity<T>, 0});
    if (clashes.size() != (closest_points(a, b) ? 1U : 0U)) return "clashes";
    if (!clashes.empty() && clashes[0].kind == (intersects(a, b) ? ClashKind::close : ClashKind::touch))
        return "clashes";
    return pair_fault(a, b);
}

}  // namespace

template <class T>
SurfaceCase<T> SurfaceCase<T>::drawn(Generator<T>& generator) {
    const Box<T> box = generator.box();
    const Triangle<T> first = generator.triangle(box);
    SurfaceCase drawn{{},
                      generator.ray(first),
                      generator.capsule(box),
                      generator.displacement(box, generator.box(box)),
                      {first, generator.triangle(box, first), generator.triangle(box, first)}};
    const RowMajor<T> rows =
        generator.one_in(2) ? generator.matrix(box) : std::bit_cast<RowMajor<T>>(random_pose<T>(generator, 0));
    std::copy_n(rows.begin(), 12, drawn.affine_rows.begin());
    return drawn;
}

template <class T>
const char* SurfaceCase<T>::fault() const {
    const Mesh<T> soup = mesh_of<T>({triangles.begin(), triangles.end()});
    std::vector<Vec3<T>> vertices;
    for (const auto& [a, b, c] : triangles) vertices.insert(vertices.end(), {a, b, c});
    if (mesh_of<T>({3, triangles[2]}).refitted(vertices).all_hits(ray) != soup.all_hits(ray)) return "refitted";
    const Mesh<T> solid = mesh_of(tetrahedron(triangles[0], triangles[1].a));
    const Plane<T> plane{ray.direction, -dot(ray.direction, triangles[0].a)};
    for (const char* call :
         {ray_fault(soup, ray), point_fault(soup, capsule.a), point_fault(solid, capsule.b),
          sweep_fault(soup, capsule, displacement), slide_fault(soup, capsule, displacement), grid_fault(soup, ray),
          convex_fault<T>({vertices.begin(), vertices.begin() + 4}, capsule, triangles[2]),
          section_fault(solid, soup, plane)}) {
        if (call != nullptr) return call;
    }
    Mat4<T> matrix;
    std::memcpy(matrix.rows.data(), affine_rows.data(), sizeof affine_rows);
    if (!is_valid(matrix)) return nullptr;
    Scene<T> scene;
    scene.insert(solid, matrix);
    scene.insert(capsule.radius > 1 ? soup : mesh_of(tetrahedron(triangles[2], triangles[1].b)));
    return scene_fault(scene, *this);
}

template struct SurfaceCase<float>;
template struct SurfaceCase<double>;

}  // namespace boxen::test
