// A program written against what release 1.1 added to BoxArray and BoxTree. Never edit it: see ../README.md.
#include <boxen/boxen.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>
#include <vector>

#include "../1.0/check.hpp"

using namespace boxen;
using namespace std;

using Found = vector<Index>;
using Pairs = vector<pair<Index, Index>>;

// A count of threads as programs hold one: in a variable, or as a constant of another type.
unsigned cores = 2;
constexpr size_t two = 2;

// Two unit cubes that touch, and one apart.
template <class T>
vector<Box<T>> row() {
    return {{{0, 0, 0}, {1, 1, 1}}, {{1, 0, 0}, {2, 1, 1}}, {{5, 0, 0}, {6, 1, 1}}};
}

bool is_odd(Index i) {
    return i % 2 == 1;
}

template <class C, class T>
void contents() {
    C boxes(row<T>(), cores);
    CHECK(C(row<T>(), 0).size() == 3 && C({boxes[0], boxes[1]}, 2).size() == 2 && C(row<T>(), two).size() == 3);
    boxes.reserve(100);
    boxes.remove(1);
    boxes.shrink_to_fit();
    CHECK(boxes.size() == 3 && boxes.is_removed(1) && boxes[2] == row<T>()[2] && boxes.find({5, 0, 0}) == Found{2});
    boxes.reserve(boxes.size());
    CHECK(boxes.insert({{7, 0, 0}, {8, 1, 1}}) == 1);

    CHECK(C(vector<Capsule<T>>{{{0, 0, 0}, {0, 0, 2}, 1}})[0] == Box<T>{{-1, -1, -1}, {1, 1, 3}});
    CHECK(C(vector{OrientedBox<T>::from(boxes[2])})[0] == boxes[2]);
}

template <class C, class T>
void queries() {
    using Nearest = vector<Neighbor<T>>;
    const C boxes(row<T>());
    const Interior<T> second{boxes[1]};
    CHECK(boxes.find(second) == Found{1} && boxes.count(Interior{boxes[0]}) == 1);
    CHECK(!boxes.any(Interior<T>{{{2, 0, 0}, {5, 1, 1}}}));
    CHECK(boxes.find(Capsule<T>{{3, 0, 0}, {4, 0, 0}, 1}) == Found{1, 2});
    CHECK(boxes.find(OrientedBox<T>{{3, 0, 0}, {Vec3<T>{0.5, 0.5, 0}, {-0.5, 0.5, 0}, {0, 0, 1}}}) == Found{1});
    CHECK(boxes.any({1, 0, 0}, is_odd) && !boxes.any({{4, 0, 0}, {9, 1, 1}}, is_odd));
    CHECK(!boxes.any(second, [](auto i) { return i != 1; }));

    const Ray<T> ray{{-1, 0.5, 0.5}, {1, 0, 0}};
    CHECK(boxes.first_hit_with(ray, [](Index i, const Ray<T>&) { return i == 2; }) == ItemHit<T>{2, 6});
    CHECK(!boxes.first_hit_with(ray, [](auto, auto) { return false; }));

    CHECK(boxes.nearest({4, 0, 0}) == Nearest{{2, 1}} && boxes.nearest({4, 0, 0}, 2) == Nearest{{2, 1}, {1, 2}});
    CHECK(boxes.nearest({4, 0, 0}, 2, is_odd) == Nearest{{1, 2}});
    CHECK(boxes.nearest({4, 0, 0}, 2, [](auto i) { return i != 1; }) == Nearest{{2, 1}, {0, 3}});
    Nearest out(5);
    boxes.nearest({0, 0, 0}, 2, out);
    CHECK(out == Nearest{{0, 0}, {1, 1}});
}

template <class C, class Other, class T>
void pairs_of_boxes() {
    C boxes(row<T>());
    const Other other{{{2, 0, 0}, {5.5, 1, 1}}};
    CHECK(boxes.pairs(other) == Pairs{{1, 0}, {2, 0}} && boxes.pairs(other, 0) == boxes.pairs(other, cores));
    CHECK_TYPE(Pairs, boxes.interior_pairs());
    CHECK(boxes.interior_pairs(other) == Pairs{{2, 0}} && other.interior_pairs(boxes, 0) == Pairs{{0, 2}});
    CHECK(boxes.interior_pairs(other, cores) == Pairs{{2, 0}});
    Pairs seen;
    boxes.for_each_pair([&](auto i, auto j) { seen.emplace_back(i, j); });
    boxes.for_each_pair(other, [&](Index i, Index j) { seen.emplace_back(i, j); });
    sort(seen.begin(), seen.end());
    CHECK(seen == Pairs{{0, 1}, {1, 0}, {2, 0}});

    boxes.insert({{5.5, 0, 0}, {7, 1, 1}});
    CHECK(boxes.pairs() == Pairs{{0, 1}, {2, 3}} && boxes.pairs(0) == boxes.pairs() && boxes.pairs(cores).size() == 2);
    CHECK(boxes.interior_pairs() == Pairs{{2, 3}} && boxes.interior_pairs(0) == Pairs{{2, 3}});
    CHECK(boxes.interior_pairs(cores) == Pairs{{2, 3}} && boxes.interior_pairs(two) == Pairs{{2, 3}});
}

template <class C, class T>
void batches() {
    const C boxes(row<T>());
    const vector<Ray<T>> rays{{{3, 0.5, 0.5}, {-1, 0, 0}}, {{3, 0.5, 0.5}, {0, 1, 0}}};
    const array<Segment<T>, 2> segments{{{{3, 0, 0}, {4, 0, 0}}, {{3, 0, 0}, {7, 0, 0}}}};
    const BoxHit<T> first{1, 1, {2, 0.5, 0.5}, {1, 0, 0}};
    vector<optional<BoxHit<T>>> hits(2);
    boxes.first_hits(rays, hits);
    CHECK(hits[0] == first && !hits[1]);
    boxes.first_hits(segments, hits, cores);
    CHECK(!hits[0] && hits[1].value().index == 2);

    bool blocked[2]{};
    boxes.any_hits(rays, blocked);
    CHECK(blocked[0] && !blocked[1]);
    boxes.any_hits(segments, blocked, 0);
    CHECK(!blocked[0] && blocked[1]);
    boxes.any_hits({rays.data(), 1}, {blocked, 1}, cores);
    CHECK(blocked[0]);
    CHECK_THROWS(invalid_argument, boxes.any_hits(rays, {blocked, 1}));

    CHECK_TYPE(Lists<BoxHit<T>>, boxes.all_hits_each(rays));
    const auto all = boxes.all_hits_each(rays);
    CHECK(all.offsets == vector<size_t>{0, 2, 2} && all[0][0] == first && all[0][1].index == 0);
    CHECK(boxes.all_hits_each(span(rays), 0) == all && boxes.all_hits_each({rays.data(), 2}, two) == all);
    CHECK(boxes.all_hits_each(segments, cores).offsets == vector<size_t>{0, 0, 1});

    CHECK(boxes.find_each(vector<Vec3<T>>{{1, 0, 0}, {9, 9, 9}}) == Lists<Index>{{0, 1}, {0, 2, 2}});
    CHECK(boxes.find_each(vector<Capsule<T>>{{{3, 0, 0}, {4, 0, 0}, 1}}, cores).items == Found{1, 2});
    CHECK(boxes.find_each(array{Interior{boxes[1]}}, 0).items == Found{1});
    CHECK(boxes.nearest_each({{4, 0, 0}}).items == vector<Neighbor<T>>{{2, 1}});
    CHECK(boxes.nearest_each({{4, 0, 0}}, 2, cores).items == vector<Neighbor<T>>{{2, 1}, {1, 2}});
}

template <class C, class T>
void verbs() {
    contents<C, T>();
    queries<C, T>();
    pairs_of_boxes<C, BoxArray<T>, T>();
    pairs_of_boxes<C, BoxTree<T>, T>();
    batches<C, T>();
}

template <class T>
void run() {
    verbs<BoxArray<T>, T>();
    verbs<BoxTree<T>, T>();
    CHECK_TYPE(BoxArray<T>, BoxArray(row<T>(), 2));
    CHECK_TYPE(BoxArray<T>, BoxArray(row<T>(), cores));
    CHECK_TYPE(BoxTree<T>, BoxTree(vector<Capsule<T>>{}, cores));
    uint64_t words[1]{};
    BoxArray(row<T>()).mask(Interior{row<T>()[1]}, words);
    CHECK(words[0] == 0b010);
}

int main() {
    run<float>();
    run<double>();
    return failures != 0;
}
