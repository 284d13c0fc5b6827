// Scenes that defeat simple trees, each against the easy form of the same work.
#include <boxen/boxen.hpp>

#include <cmath>

#include "rows.hpp"

namespace boxen::bench {
namespace {

constexpr std::size_t cliff_query_count = 1 << 14;
constexpr Boxf rod_space{{0, 0, 0}, {1, 1, 1}};

template <class T>
void add_cliff_row(const std::string& name, std::size_t count, const std::array<const char*, 2>& sides, double factor,
                   const std::function<Work(bool is_hard)>& work, Rules rules = {}) {
    add_row("cliff/" + name + variant_name<T>(count), name.ends_with("pairs") ? "search" : "query",
            {{std::string("boxen, ") + sides[0], [=] { return work(true); }},
             {std::string("boxen, ") + sides[1], [=] { return work(false); }, at_most_times_the_cost(factor)}},
            rules);
}

template <class T>
void add_cluster_row(std::size_t count) {
    add_cliff_row<T>("swapped clusters", count, {"refitted", "fresh tree"}, 1.5, [=](bool is_refitted) {
        const Boxes swapped = cluster_boxes(count, 2);
        BoxTree<T> tree(is_refitted ? cluster_boxes(count, 1) : swapped);
        if (is_refitted) tree.refit(swapped);
        return index_sums(std::move(tree), boxes_like(swapped, cliff_query_count));
    });
}

// The boxes are a block of cubes, and each mover starts half a cube before it.
template <class T>
void add_sweep_row(std::size_t count) {
    add_cliff_row<T>("sweep into a wall", count, {"long", "short"}, 2, [=](bool is_long) {
        const auto side = static_cast<float>(std::round(std::cbrt(count)));
        const Boxf starts{{-1.5F, 0, 0}, {-1.5F, side / 2, side / 2}};
        const Vec3<T> move = Vec3<T>{1, 0.25, 0.125} * (is_long ? 128 : 1);
        return answer_each(in_type<T>(random_points(starts, cliff_query_count)),
                           [tree = BoxTree<T>(lattice_boxes(static_cast<int>(side))), move](const Vec3<T>& corner) {
                               return tree.sweep({corner, corner + Vec3<T>{1, 1, 1}}, move).value().index;
                           });
    });
}

/// One tree of all the rods, or one for each direction.
template <class T>
std::vector<BoxTree<T>> rod_trees(std::size_t count, bool is_one) {
    const Boxes rods = rod_boxes(count);
    std::vector<Boxes> parts(is_one ? 1 : 3);
    for (std::size_t i = 0; i < count; ++i) parts[i % parts.size()].push_back(rods[i]);
    return {parts.begin(), parts.end()};
}

template <class T>
void add_rod_rows(std::size_t count) {
    add_cliff_row<T>("rods/point", count, {"one tree", "three trees"}, 3, [=](bool is_one) {
        return answer_each(in_type<T>(random_points(rod_space, cliff_query_count)),
                           [trees = rod_trees<T>(count, is_one)](const Vec3<T>& point) {
                               std::size_t total = 0;
                               for (const BoxTree<T>& tree : trees) total += tree.count(point);
                               return total;
                           });
    });
    add_cliff_row<T>("rods/first_hit", count, {"one tree", "three trees"}, 3, [=](bool is_one) {
        return answer_each(in_type<T>(random_rays(rod_space, cliff_query_count)),
                           [trees = rod_trees<T>(count, is_one)](const Ray<T>& ray) {
                               std::optional<BoxHit<T>> first;
                               for (const BoxTree<T>& tree : trees) {
                                   if (const auto hit = tree.first_hit(ray); hit && (!first || hit->t < first->t))
                                       first = hit;
                               }
                               return t_of(first);
                           });
    });
}

Boxes in_odd_units(Boxes boxes, bool is_scaled) {
    for (Boxf& box : boxes) {
        for (float* z : {&box.min.z, &box.max.z}) *z *= is_scaled ? 0x1p30F : 1;
    }
    return boxes;
}

template <class T>
void add_unit_rows(std::size_t count) {
    const auto tree_of = [=](bool is_scaled) { return BoxTree<T>(in_odd_units(random_boxes(count), is_scaled)); };
    add_cliff_row<T>("odd units/box", count, {"z times 2^30", "unscaled"}, 3, [=](bool is_scaled) {
        return index_sums(tree_of(is_scaled),
                          in_odd_units(boxes_like(random_boxes(count), cliff_query_count), is_scaled));
    });
    add_cliff_row<T>(
        "odd units/pairs", count, {"z times 2^30", "unscaled"}, 3,
        [=](bool is_scaled) {
            return Work{
                1, 2, [tree = tree_of(is_scaled)](double* answers) { peers::summarize_pairs(tree.pairs(), answers); }};
        },
        long_passes);
}

template <class T>
void add_shrink_row(std::size_t count) {
    add_figures("memory/shrunk" + variant_name<T>(count), "times a fresh tree's", 1.5,
                {{"boxen", [=] {
                      Boxes boxes = random_boxes(count);
                      BoxTree<T> tree(boxes);
                      for (std::size_t i = 0; i < count; ++i) {
                          if (i % 100 == 0) continue;
                          tree.remove(i);
                          boxes[i] = {};
                      }
                      tree.shrink_to_fit();
                      return Figure{static_cast<double>(tree.memory_bytes()) /
                                    static_cast<double>(BoxTree<T>(boxes).memory_bytes())};
                  }}});
}

template <class T>
void add_rows_in(std::size_t count) {
    add_cluster_row<T>(count);
    add_sweep_row<T>(count);
    add_rod_rows<T>(count);
    add_unit_rows<T>(count);
    add_shrink_row<T>(count);
}

}  // namespace

void add_cliff_rows() {
    for (const std::size_t count : {100'000U, 1'000'000U}) {
        add_rows_in<float>(count);
        add_rows_in<double>(count);
    }
}

}  // namespace boxen::bench
