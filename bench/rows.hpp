// The groups of rows, and the kinds of work that several of them share.
#pragma once

#include <boxen/box_tree.hpp>
#include <boxen/scene.hpp>

#include <memory>
#include <optional>
#include <span>

#include "conversions.hpp"
#include "harness.hpp"
#include "workloads.hpp"

namespace boxen::bench {

void add_scan_rows();
void add_wrong_answer_rows();
void add_tree_rows();
void add_frame_rows();
void add_cliff_rows();
void add_long_triangle_rows();
void add_mesh_rows();
void add_point_rows();
void add_ray_rows();
void add_pair_rows();
void add_convex_rows();
void add_character_rows();
void add_tie_rows();

/// For a t or a distance in float, which a peer rounds otherwise than boxen.
constexpr Rules distances{.tolerance = 1e-3};
/// For passes of a second or so.
constexpr Rules long_passes{.rounds = 3};

template <class T = float>
Mesh<T> boxen_mesh(const std::string& data, unsigned threads = 1) {
    return Mesh<T>(mesh_named(data).vertices, mesh_named(data).faces, threads);
}

/// Boxen's side of a pass, with one answer for each query.
template <class Query, class Answer>
Work answer_each(std::vector<Query> queries, Answer answer) {
    const std::size_t count = queries.size();
    return {count, count, peers::answering(std::move(queries), std::move(answer))};
}

/// A peer's side, where make_pass takes the queries as plain shapes.
template <class Query, class MakePass>
Work peer_answers(const std::vector<Query>& queries, MakePass make_pass) {
    return {queries.size(), queries.size(), make_pass(plain(queries))};
}

template <class AnyHit>
double t_of(const std::optional<AnyHit>& hit) {
    return hit ? hit->t : peers::miss;
}

/// The answer of a query for boxes, as in peers.hpp.
template <class T, class Shape>
double index_sum(const BoxTree<T>& tree, const Shape& query) {
    std::uint64_t sum = 0;
    tree.for_each(query, [&](Index i) { sum += i + 1; });
    return static_cast<double>(sum);
}

/// A call of first_hit for each ray, on a tree, a mesh or a scene.
template <class Holder, class T>
Work first_hit_each(Holder scene, std::vector<Ray<T>> rays) {
    return answer_each(std::move(rays),
                       [scene = std::move(scene)](const Ray<T>& ray) { return t_of(scene.first_hit(ray)); });
}

/// One call of first_hits for all the rays.
template <class Holder, class T>
Work first_hits_at_once(Holder scene, std::vector<Ray<T>> rays, unsigned threads) {
    const auto hits = std::make_shared<std::vector<decltype(scene.first_hit(rays[0]))>>(rays.size());
    return {hits->size(), hits->size(),
            [scene = std::move(scene), rays = std::move(rays), hits, threads](double*) {
                scene.first_hits(rays, std::span(*hits), threads);
            },
            [hits](double* answers) {
                for (const auto& hit : *hits) *answers++ = t_of(hit);
            }};
}

/// The shapes, in T.
template <class T, class Shapes>
auto in_type(const Shapes& shapes) {
    if constexpr (std::is_same_v<T, double>) {
        return widened(shapes);
    } else {
        return shapes;
    }
}

template <class T>
Work index_sums(BoxTree<T> tree, const Boxes& queries) {
    return answer_each(in_type<T>(queries),
                       [tree = std::move(tree)](const Box<T>& query) { return index_sum(tree, query); });
}

template <class T = float>
Scene<T> boxen_crowd(const std::string& name) {
    const Mesh<T> bunny = boxen_mesh<T>("bunny");
    Scene<T> crowd;
    for (const Mat4<T>& pose : in_type<T>(crowd_poses(name))) crowd.insert(bunny, pose);
    return crowd;
}

/// The end of the name of a row that is run in both types and at several sizes.
template <class T>
std::string variant_name(std::size_t count) {
    return (std::is_same_v<T, float> ? "/float/" : "/double/") + std::to_string(count);
}

/// Sets work(2) against work(1).
inline void add_thread_row(const std::string& name, const std::string& item,
                           const std::function<Work(unsigned)>& work) {
    add_row("threads/" + name, item,
            {{"boxen, two threads", [=] { return work(2); }},
             {"boxen, one thread", [=] { return work(1); }, times_as_fast(1.7)}});
}

inline void add_double_row(const std::string& name, const std::string& item, std::function<Work()> in_double,
                           std::function<Work()> in_float, Rules rules = {}) {
    add_row(
        "double/" + name, item,
        {{"boxen, double", std::move(in_double)}, {"boxen, float", std::move(in_float), at_most_times_the_cost(2.2)}},
        rules);
}

}  // namespace boxen::bench
