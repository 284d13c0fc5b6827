// Points against a Mesh. The peers for inside tests are Python packages, so those ratios are in bench/python.
#include <boxen/boxen.hpp>

#include <algorithm>
#include <random>

#include "peers/embree.hpp"
#include "rows.hpp"

namespace boxen::bench {
namespace {

constexpr std::size_t point_count = 200'000;

/// "uniform" in the bounds, or "near": within 1% of the diagonal from a vertex.
std::vector<Vec3f> points_named(const std::string& name, const std::string& data) {
    const auto& vertices = mesh_named(data).vertices;
    const Boxf bounds = bounds_of(vertices);
    if (name == "uniform") return random_points(bounds, point_count);
    const float half_edge = length(bounds.size()) / 100 / std::sqrt(3.0F);
    std::vector<Vec3f> points = random_points(Boxf::from_center_size({}, 2 * half_edge), point_count);
    std::mt19937 random(1);
    for (Vec3f& point : points) point += Vec3f::from(vertices[random() % vertices.size()]);
    return points;
}

/// One call(points, results) for all the points. answer_of(result) is not timed.
template <class Result, class T, class Call, class AnswerOf>
Work at_once(std::vector<Vec3<T>> points, Call call, AnswerOf answer_of) {
    const std::size_t count = points.size();
    const std::shared_ptr<Result[]> results(new Result[count]());
    return {count, count, [=, points = std::move(points)](double*) { call(points, std::span(results.get(), count)); },
            [=](double* answers) { std::transform(results.get(), results.get() + count, answers, answer_of); }};
}

template <class T>
Work nearest_at_once(const std::string& data, const std::string& points, unsigned threads = 1) {
    return at_once<std::optional<MeshPoint<T>>>(
        in_type<T>(points_named(points, data)),
        [=, mesh = boxen_mesh<T>(data)](const auto& all, auto found) { mesh.nearest_each(all, found, threads); },
        [](const auto& found) { return found.value().distance; });
}

template <class T>
Work contains_at_once(const Mesh<T>& mesh, const std::vector<Vec3f>& points, Inside rule) {
    return at_once<bool>(
        in_type<T>(points), [=](const auto& all, auto inside) { mesh.contains_each(all, inside, 1, rule); },
        std::identity{});
}

void add_nearest_rows(const std::string& data, const std::string& points) {
    const std::string name = "points/nearest_each/" + data + "/" + points;
    const auto embree = [=](peers::Traversal traversal) {
        return [=] {
            const peers::SharedScene scene = peers::embree_scene(mesh_named(data), traversal);
            return peer_answers(points_named(points, data),
                                [&](const auto& all) { return peers::embree_nearest_triangles(scene, all); });
        };
    };
    const auto one_by_one = [=] {
        return answer_each(points_named(points, data), [mesh = boxen_mesh(data)](const Vec3f& point) {
            return mesh.nearest(point).value().distance;
        });
    };
    const auto in_float = [=] { return nearest_at_once<float>(data, points); };
    constexpr Rules rules{.rounds = 3, .tolerance = 1e-3};
    add_row(name, "point",
            {{"boxen", in_float},
             {"boxen, one by one", one_by_one},
             {"Embree default", embree(peers::Traversal::standard), times_as_fast(3)},
             {"Embree high quality", embree(peers::Traversal::high_quality), times_as_fast(3)}},
            rules);
    add_double_row(
        name, "point", [=] { return nearest_at_once<double>(data, points); }, in_float, rules);
}

template <class T>
Work bunny_contains(Inside rule) {
    return contains_at_once(boxen_mesh<T>("bunny"), points_named("uniform", "bunny"), rule);
}

/// Slabs that fill a quarter of the unit cube, stacked along an axis.
template <class T>
Work floors_contain(std::size_t count, int up) {
    const auto turned = [=](const Vec3f& v) { return up == 2 ? v : Vec3f{v.y, v.z, v.x}; };
    std::vector<Vec3f> vertices;
    std::vector<std::size_t> corners;
    for (std::size_t i = 0; i < count; ++i) {
        const float step = 1 / static_cast<float>(count), level = static_cast<float>(i) * step;
        for (const Vec3f& corner : Boxf{{0, 0, level}, {1, 1, level + step / 4}}.corners())
            vertices.push_back(turned(corner));
        for (const char digit : std::string_view("021123456576014154263367042246135375"))
            corners.push_back(8 * i + static_cast<std::size_t>(digit - '0'));
    }
    std::vector<Vec3f> points = random_points({{0, 0, 0}, {1, 1, 1}}, 20'000);
    std::transform(points.begin(), points.end(), points.begin(), turned);
    return contains_at_once(Mesh<T>(vertices, corners), points, Inside::even_odd);
}

template <class T>
void add_floor_row(std::size_t count) {
    add_row("cliff/floors/contains" + variant_name<T>(count), "point",
            {{"boxen, z up", [=] { return floors_contain<T>(count, 2); }},
             {"boxen, y up", [=] { return floors_contain<T>(count, 1); }, at_most_times_the_cost(5)}});
}

}  // namespace

void add_point_rows() {
    for (const char* data : {"bunny", "engine"}) {
        for (const char* points : {"uniform", "near"}) add_nearest_rows(data, points);
    }
    add_thread_row("points/nearest_each/bunny", "point",
                   [](unsigned threads) { return nearest_at_once<float>("bunny", "uniform", threads); });
    for (const Inside rule : {Inside::even_odd, Inside::winding}) {
        add_double_row(
            std::string("points/contains_each/") + (rule == Inside::winding ? "winding" : "even_odd"), "point",
            [=] { return bunny_contains<double>(rule); }, [=] { return bunny_contains<float>(rule); });
    }
    for (const std::size_t count : {1000U, 10'000U}) {
        add_floor_row<float>(count);
        add_floor_row<double>(count);
    }
}

}  // namespace boxen::bench
