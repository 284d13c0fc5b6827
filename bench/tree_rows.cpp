// BoxTree: still, moving, at several sizes and on a lattice.
#include <boxen/boxen.hpp>

#include <map>

#include "peers/embree.hpp"
#include "rows.hpp"

namespace boxen::bench {
namespace {

using Tree = BoxTree<float>;
using peers::Quality;

constexpr std::size_t tree_query_count = 1 << 16;
constexpr std::size_t moving_count = 100'000;

Work build(Boxes boxes, unsigned threads = 1) {
    return {1, 1, [boxes = std::move(boxes), threads](double* answers) {
                *answers = static_cast<double>(Tree(boxes, threads).size());
            }};
}

Work pairs_with_build(Boxes boxes) {
    return {1, 2,
            [boxes = std::move(boxes)](double* answers) { peers::summarize_pairs(Tree(boxes).pairs(), answers); }};
}

Work box_queries(Tree tree, const Boxes& stored) {
    return index_sums(std::move(tree), boxes_like(stored, tree_query_count));
}

Work nearest_queries(Tree tree, const Boxes& stored) {
    const auto found = std::make_shared<std::vector<Neighbor<float>>>();
    return answer_each(random_points(bounds_of(stored), tree_query_count),
                       [tree = std::move(tree), found](const Vec3f& point) {
                           tree.nearest(point, 1, *found);
                           return found->front().distance;
                       });
}

Work random_ray_queries(Tree tree, const Boxes& stored) {
    return first_hit_each(std::move(tree), rays_named("random", bounds_of(stored)));
}

struct Query {
    const char* name;
    Work (*work)(Tree, const Boxes&);
};
constexpr std::array<Query, 3> query_kinds{
    {{"first_hit", random_ray_queries}, {"box", box_queries}, {"nearest", nearest_queries}}};

// The target is set by the best of Embree and Boost's two node sizes.
template <class MakeQueries, class Embree, class Boost>
void add_query_row(const Query& query, const std::string& data, MakeQueries make_queries, Embree embree, Boost boost,
                   Rules rules) {
    const auto peer = [=](const char* name, auto make_pass, auto... options) {
        const auto prepare = [=] {
            const Boxes& boxes = boxes_named(data);
            return peer_answers(make_queries(boxes),
                                [&](const auto& all) { return make_pass(plain(boxes), all, options...); });
        };
        return Contestant{name, prepare, times_as_fast(2)};
    };
    add_row(std::string("tree/") + query.name + "/" + data, "query",
            {{"boxen", [=] { return query.work(Tree(boxes_named(data)), boxes_named(data)); }},
             peer("Embree", embree),
             peer("Boost, 8 a node", boost, 8U),
             peer("Boost, 16 a node", boost, 16U)},
            rules);
}

void add_still_rows(const std::string& data) {
    const auto peer = [=](auto make_pass, std::size_t answers, auto... options) {
        return [=] { return Work{1, answers, make_pass(plain(boxes_named(data)), options...)}; };
    };
    const Target twice = times_as_fast(2);
    add_row("tree/build/" + data, "build",
            {{"boxen", [=] { return build(boxes_named(data)); }},
             {"Embree, low quality", peer(peers::embree_tree_build, 0, Quality::low), twice},
             {"Embree, medium quality", peer(peers::embree_tree_build, 0, Quality::medium), twice}});
    add_thread_row("tree/build/" + data, "build", [=](unsigned threads) { return build(boxes_named(data), threads); });

    add_query_row({"box", box_queries}, data, [](const Boxes& stored) { return boxes_like(stored, tree_query_count); },
                  peers::embree_box_queries, peers::boost_box_queries, {});
    add_query_row(
        {"nearest", nearest_queries}, data,
        [](const Boxes& stored) { return random_points(bounds_of(stored), tree_query_count); }, peers::embree_nearest,
        peers::boost_nearest, distances);

    add_row("tree/pairs/" + data, "search, build included",
            {{"boxen", [=] { return pairs_with_build(boxes_named(data)); }},
             {"Embree, low quality", peer(peers::embree_pairs, 2, Quality::low), twice},
             {"Embree, medium quality", peer(peers::embree_pairs, 2, Quality::medium), twice},
             {"CGAL", peer(peers::cgal_pairs, 2), twice},
             {"FCL", peer(peers::fcl_pairs, 2), twice}},
            long_passes);
    add_thread_row("tree/pairs/" + data, "search", [=](unsigned threads) {
        return Work{1, 2, [tree = Tree(boxes_named(data)), threads](double* answers) {
                        peers::summarize_pairs(tree.pairs(threads), answers);
                    }};
    });

    const auto per_box = [=](std::size_t bytes) {
        return Figure{static_cast<double>(bytes) / static_cast<double>(boxes_named(data).size())};
    };
    add_figures("memory/tree/" + data, "bytes a box", 64,
                {{"boxen", [=] { return per_box(Tree(boxes_named(data)).memory_bytes()); }},
                 {"Embree", [=] { return per_box(peers::embree_tree_bytes(plain(boxes_named(data)))); }}});
}

peers::Pass boxen_moving(const peers::Swarm& start) {
    return [flying = start, tree = Tree(boxes_of(start))](double* answers) mutable {
        const auto box = [&](Index i) { return std::bit_cast<Boxf>(flying.boxes[i]); };
        flying.play([&](Index i) { tree.update(i, box(i)); }, [&](Index i) { return index_sum(tree, box(i)); },
                    answers);
    };
}

void add_moving_row() {
    // A fresh tree would flatter whoever puts its upkeep off, so every box moves a few times first.
    const auto in_flight = [](const peers::Pass& pass) {
        std::vector<double> ignored(moving_count);
        for (int moves = 0; moves < 4; ++moves) pass(ignored.data());
        return Work{moving_count, moving_count, pass};
    };
    const auto bullet = [=](peers::Leaves leaves) {
        return [=] { return in_flight(peers::bullet_moving(swarm(moving_count), leaves)); };
    };
    add_row("tree/moving", "update and query",
            {{"boxen", [=] { return in_flight(boxen_moving(swarm(moving_count))); }},
             {"Bullet", bullet(peers::Leaves::tight), times_as_fast(1.5)},
             {"Bullet, stretched leaves", bullet(peers::Leaves::stretched), times_as_fast(1.5)}});
}

struct Churned {
    Tree tree;
    Boxes boxes;
};

// A tree whose every box has moved this many times, told by "update" or by "refit".
const Churned& churned_by(const std::string& verb, int move_count) {
    static std::map<std::pair<std::string, int>, Churned> trees;
    const std::pair key{verb, move_count};
    if (!trees.contains(key)) {
        peers::Swarm flying = swarm(moving_count);
        Tree tree(boxes_of(flying));
        const bool one_by_one = verb == "update";
        for (int moves = 0; moves < move_count; ++moves) {
            for (Index i = 0; i < moving_count; ++i) {
                flying.move(i);
                if (one_by_one) tree.update(i, std::bit_cast<Boxf>(flying.boxes[i]));
            }
            if (!one_by_one) tree.refit(boxes_of(flying));
        }
        trees.emplace(key, Churned{std::move(tree), boxes_of(flying)});
    }
    return trees.at(key);
}

void add_churn_row(const std::string& verb, int moves, const Query& query) {
    const auto churned = [=]() -> const Churned& { return churned_by(verb, moves); };
    add_row("churn/" + verb + "/" + std::to_string(moves) + " moves/" + query.name, "query",
            {{"boxen, churned", [=] { return query.work(churned().tree, churned().boxes); }},
             {"boxen, fresh tree", [=] { return query.work(Tree(churned().boxes), churned().boxes); },
              at_most_times_the_cost(1.5)}});
}

void add_scale_rows() {
    const auto add = [](const std::string& name, const std::string& item, const std::function<Work(Boxes)>& work) {
        const auto of = [=](std::size_t count) { return [=] { return work(random_boxes(count)); }; };
        add_row("scale/" + name, item,
                {{"1e5 boxes", of(100'000)}, {"1e6 boxes", of(1'000'000)}, {"1e7 boxes", of(10'000'000)}},
                {.rounds = 3, .same_answers = false});
    };
    add("build", "build", [](Boxes boxes) { return build(std::move(boxes)); });
    add("pairs", "search, build included", pairs_with_build);
    for (const Query& query : query_kinds) {
        add(query.name, "query", [=](const Boxes& boxes) { return query.work(Tree(boxes, 0), boxes); });
    }
}

// Rays along faces and edges tie at every step, which has slowed other trees down by hundreds of times.
void add_lattice_rows() {
    constexpr int side = 64;
    const auto add = [](const std::string& name, const std::string& item,
                        const std::function<Work(Boxes, Rays)>& work) {
        const auto with = [=](auto make_rays, auto... options) {
            return [=] {
                const Boxes boxes = lattice_boxes(side);
                return work(boxes, make_rays(bounds_of(boxes).expanded(side / 8.0F), 1 << 12, options...));
            };
        };
        add_row("lattice/" + name, item,
                {{"random rays", with(random_rays)},
                 {"integer rays", with(lattice_rays, 0.0F)},
                 {"axis-parallel rays", with(lattice_rays, 1.0F)}},
                {.same_answers = false});
    };
    add("first_hit", "ray", [](const Boxes& boxes, const Rays& rays) { return first_hit_each(Tree(boxes), rays); });
    add("first_hit by Embree", "ray", [](const Boxes& boxes, const Rays& rays) {
        const peers::SharedScene scene = peers::embree_scene(plain(boxes), peers::Traversal::standard);
        return Work{rays.size(), rays.size(), peers::embree_cast_each(scene, plain(rays), peers::Cast::first_hit)};
    });
    add("count", "ray", [](const Boxes& boxes, const Rays& rays) {
        return answer_each(rays, [tree = Tree(boxes)](const Rayf& ray) { return tree.count(ray); });
    });
}

}  // namespace

void add_tree_rows() {
    add_still_rows("random");
    add_still_rows("bunny");
    add_moving_row();
    for (const char* verb : {"update", "refit"}) {
        for (const Query& query : query_kinds) add_churn_row(verb, 100, query);
        // Upkeep comes in cycles of up to four moves, and one count alone could fall just after it.
        for (const int moves : {101, 102, 103}) add_churn_row(verb, moves, query_kinds[1]);
    }
    add_scale_rows();
    add_lattice_rows();
}

}  // namespace boxen::bench
