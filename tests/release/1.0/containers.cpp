// A program written against BoxArray and BoxTree of release 1.0. Never edit it: see ../README.md.
#include <boxen/boxen.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "check.hpp"

using namespace boxen;
using namespace std;

using Found = vector<Index>;
using Pairs = vector<pair<Index, Index>>;

template <template <class> class Kind, class F, class D>
constexpr bool aliases = is_same_v<Kind<float>, F>&& is_same_v<Kind<double>, D>;

static_assert(aliases<BoxArray, BoxArrayf, BoxArrayd> && aliases<BoxTree, BoxTreef, BoxTreed>);
static_assert(aliases<BoxHit, BoxHitf, BoxHitd> && aliases<ItemHit, ItemHitf, ItemHitd>);
static_assert(aliases<BoxContact, BoxContactf, BoxContactd> && aliases<Neighbor, Neighborf, Neighbord>);
static_assert(is_same_v<Index, uint32_t> && !is_constructible_v<BoxTreef, vector<Boxd>>);

template <class T>
struct Cube {
    T x;
};

template <class T>
struct boxen::bounds_traits<Cube<T>> {
    static Box<T> bounds(const Cube<T>& cube) { return {{cube.x, 0, 0}, {cube.x + 1, 1, 1}}; }
};

template <class T>
struct Crate {
    Box<T> box;
    const Box<T>& bounds() const { return box; }
};

// Two unit cubes that touch, and one apart.
template <class T>
vector<Box<T>> row() {
    return {{{0, 0, 0}, {1, 1, 1}}, {{1, 0, 0}, {2, 1, 1}}, {{5, 0, 0}, {6, 1, 1}}};
}

int calls = 0;

void note(Index) {
    ++calls;
}
void note_pair(Index, Index) {
    ++calls;
}
bool is_odd(Index i) {
    return i % 2 == 1;
}

template <class T>
optional<T> at_one_and_a_half(Index i, const Ray<T>&) {
    return i == 0 ? optional<T>(T{1.5}) : nullopt;
}

template <class C, class T>
void contents() {
    using B = Box<T>;
    C boxes{{{0, 0, 0}, {1, 1, 1}}, {{1, 0, 0}, {2, 1, 1}}, {{5, 0, 0}, {6, 1, 1}}};
    CHECK(boxes.size() == 3 && !boxes.empty() && boxes[2] == row<T>()[2] && boxes.memory_bytes() > 0);
    CHECK(boxes.bounds() == B{{0, 0, 0}, {6, 1, 1}} && bounds_of(boxes) == boxes.bounds());
    CHECK(C{}.empty() && C().bounds().is_empty() && C::max_size() >= 500'000'000);
    CHECK(C{boxes[2]}.size() == 1 && C({boxes[2], boxes[0]})[1] == boxes[0]);
    CHECK(C(list<Cube<T>>{{5}})[0] == boxes[2] && C(array{Crate<T>{boxes[1]}})[0] == boxes[1]);
    CHECK(C(vector<Vec3f>{{1, 2, 3}})[0] == B{{1, 2, 3}, {1, 2, 3}});
    static_assert(is_same_v<decltype(boxes[0]), B>);
    CHECK_TYPE(size_t, boxes.size());
    CHECK_TYPE(Index, boxes.insert({}));

    C copy = boxes;
    boxes.remove(1);
    CHECK(boxes.size() == 3 && boxes.is_removed(1) && boxes[1].is_empty() && !copy.is_removed(1));
    CHECK_THROWS(out_of_range, boxes.remove(1));
    CHECK_THROWS(out_of_range, boxes.update(1, {}));
    CHECK_THROWS(out_of_range, boxes[3]);
    boxes.refit({{{7, 0, 0}, {8, 1, 1}}, {{7, 0, 0}, {8, 1, 1}}, {{8, 0, 0}, {9, 1, 1}}});
    CHECK(boxes.find({8, 0, 0}) == Found{0, 2});
    CHECK_THROWS(invalid_argument, boxes.refit(vector<B>(2)));
    CHECK(boxes.insert({{8, 0, 0}, {8, 0, 0}}) == 1 && boxes.insert(B{}) == 3);
    boxes.update(3, {{0, 0, 0}, {9, 9, 9}});
    boxes.update(0, {});
    CHECK(boxes.find({8, 0, 0}) == Found{1, 2, 3} && !boxes.is_removed(0));
    boxes = std::move(copy);
    boxes.refit(vector<Cube<T>>{{2}, {1}, {0}});
    CHECK(boxes.find({0, 0, 0}) == Found{2});
}

template <class C, class T>
void queries() {
    using B = Box<T>;
    using V = Vec3<T>;
    const C boxes(row<T>());
    CHECK_TYPE(Found, boxes.find(B{}));
    CHECK_TYPE(size_t, boxes.count(B{}));
    CHECK_TYPE(bool, boxes.any(B{}));
    CHECK(boxes.find({1, 0, 0}) == Found{0, 1} && boxes.find({0, 0, 0}) == Found{0});
    CHECK(boxes.find({{2, 0, 0}, {5, 1, 1}}) == Found{1, 2} && boxes.find({V{2, 0, 0}, V{5, 1, 1}}) == Found{1, 2});
    CHECK(boxes.count({1, 0, 0}) == 2 && boxes.count({{0, 0, 0}, {9, 9, 9}}) == 3);
    CHECK(boxes.any({5, 0, 0}) && !boxes.any({3, 0, 0}) && !boxes.any({{3, 0, 0}, {4, 1, 1}}));
    CHECK(boxes.find(Vec3f{1, 0, 0}) == Found{0, 1} && boxes.find(Vec3d{1 + 1e-12, 0, 0}) == Found{1});
    CHECK(boxes.find(Sphere<T>{{3, 0, 0}, 1}) == Found{1} && boxes.find(Plane<T>{{1, 0, 0}, -5}) == Found{2});
    CHECK(boxes.find(Triangle<T>{{2, 0, 0}, {5, 0, 0}, {3, 9, 0}}) == Found{1, 2});
    const Ray<T> ray{{-1, 0.5, 0.5}, {1, 0, 0}};
    const Segment<T> back{{4, 0.5, 0.5}, {0, 0.5, 0.5}};
    CHECK(boxes.count(ray) == 3 && boxes.count(PreparedRay{ray}) == 3 && boxes.count(SlopeRay{ray}) == 3);
    CHECK(boxes.find(back) == Found{0, 1});
    Found out{9, 9, 9};
    boxes.find({5, 0, 0}, out);
    CHECK(out == Found{2});
    boxes.find({{0, 0, 0}, {1, 1, 1}}, out);
    CHECK(out == Found{0, 1});
    const auto view = Frustum<T>::from_matrix({}, Depth::zero_to_one);
    out.clear();
    boxes.cull(view, out);
    CHECK(out == Found{0, 1} && boxes.cull(view) == out && boxes.find(view) == out);

    Index sum = 0;
    boxes.for_each({{2, 0, 0}, {5, 1, 1}}, [&](auto i) { sum += i; });
    CHECK(sum == 3);
    calls = 0;
    boxes.for_each({1, 0, 0}, note);
    boxes.for_each(ray, &note);
    boxes.for_each(back, function<void(Index)>(note));
    boxes.for_each(ray, [left = 2](size_t) mutable { return ++calls, --left > 0; });
    CHECK(calls == 2 + 3 + 2 + 2);
    CHECK_THROWS(range_error, boxes.for_each(ray, [](Index) { throw range_error("from the callback"); }));

    CHECK_TYPE(optional<BoxHit<T>>, boxes.first_hit(ray));
    CHECK_TYPE(vector<BoxHit<T>>, boxes.all_hits(ray));
    const auto [index, t, point, normal] = boxes.first_hit(back).value();
    CHECK(index == 1 && about(t, 0.5) && point == V{2, 0.5, 0.5} && normal == V{1, 0, 0});
    const BoxHit<T> first{.index = 0, .t = 1, .point = {0, 0.5, 0.5}, .normal = {-1, 0, 0}};
    CHECK(boxes.first_hit(ray) == first && boxes.first_hit(PreparedRay{ray}) == first);
    CHECK(boxes.first_hit(SlopeRay{ray}) == first && !boxes.first_hit(Ray<T>{{3, 0, 0}, {0, 1, 0}}));
    CHECK(boxes.first_hit(ray, is_odd) == BoxHit<T>{1, 2, {1, 0.5, 0.5}, {-1, 0, 0}});
    CHECK(boxes.first_hit(ray, [](auto i) { return i > 1; }).value().index == 2);
    CHECK(boxes.first_hit(ray, [](const auto& i) { return i % 2; }).value().index == 1);
    const auto hits = boxes.all_hits(back);
    CHECK(hits.size() == 2 && hits[0].index == 1 && hits[1].index == 0 && about(hits[1].t, 0.75));

    CHECK_TYPE(optional<ItemHit<T>>, boxes.first_hit_with(ray, at_one_and_a_half<T>));
    CHECK(boxes.first_hit_with(ray, at_one_and_a_half<T>) == ItemHit<T>{.index = 0, .t = 1.5});
    CHECK(boxes.first_hit_with({{-1, 0, 0}, {1, 0, 0}}, &at_one_and_a_half<T>) == ItemHit<T>{0, 1.5});
    const auto middle = [&](auto i, const auto& line) -> optional<T> {
        if (i == 0) return nullopt;
        return boxes[i].center().x - line.origin.x;
    };
    const auto [item, along] = boxes.first_hit_with(ray, middle).value();
    CHECK(item == 1 && along == 2.5);
    CHECK(boxes.first_hit_with(back, [](Index, const Segment<T>&) { return T{0}; }) == ItemHit<T>{1, 0.5});
    CHECK(!boxes.first_hit_with(back, [](Index, const Segment<T>&) { return optional<T>(T{2}); }));
    CHECK(!boxes.first_hit_with(ray, [](auto, auto) { return nullopt; }));

    const B body{{-3, 0, 0}, {-2, 1, 1}};
    CHECK_TYPE(optional<BoxContact<T>>, boxes.sweep(body, {}));
    const auto [met, share, face, moved] = boxes.sweep({{3, 0, 0}, {4, 1, 1}}, {4, 0, 0}).value();
    CHECK(met == 2 && about(share, 0.25) && face == V{-1, 0, 0} && moved == B{{4, 0, 0}, {5, 1, 1}});
    CHECK(boxes.sweep(body, {4, 0, 0}, is_odd) ==
          BoxContact<T>{.index = 1, .t = 0.75, .normal = {-1, 0, 0}, .box = {{0, 0, 0}, {1, 1, 1}}});
    CHECK(!boxes.sweep(body, {4, 0, 0}, [](auto i) { return i == 2; }) && !boxes.sweep(body, {0, 4, 0}));
}

template <class T>
void deduction_and_masks() {
    const auto boxes = row<T>();
    CHECK_TYPE(BoxArray<T>, BoxArray(boxes));
    CHECK_TYPE(BoxArray<T>, BoxArray{boxes});
    CHECK_TYPE(BoxArray<T>, BoxArray{boxes[0], boxes[1]});
    CHECK_TYPE(BoxArray<T>, BoxArray(vector<Cube<T>>{}));
    CHECK_TYPE(BoxTree<T>, BoxTree(span(boxes)));
    CHECK_TYPE(BoxTree<T>, BoxTree(boxes, 2));
    CHECK_TYPE(BoxTree<T>, BoxTree{boxes[0], boxes[1]});
    CHECK_TYPE(BoxTree<T>, BoxTree(vector<Sphere<T>>{}));
    CHECK_TYPE(BoxTree<T>, BoxTree(BoxTree(boxes)));
    CHECK(BoxTree(boxes, 0).size() == 3 && BoxTree<T>({boxes[0], boxes[1]}, 2).size() == 2);

    const BoxArray flat(boxes);
    vector<uint64_t> words(1, 8);
    flat.mask({1, 0, 0}, words);
    uint64_t raw[1]{};
    flat.mask({{2, 0, 0}, {5, 1, 1}}, raw);
    CHECK(words[0] == 0b011 && raw[0] == 0b110);
    flat.mask(Sphere<T>{{7, 0, 0}, 1}, {words.data(), 1});
    CHECK(words[0] == 0b100);
    CHECK_THROWS(invalid_argument, flat.mask(boxes[0], {}));
}

template <class T>
void trees() {
    using Nearest = vector<Neighbor<T>>;
    const BoxTree tree(row<T>());
    CHECK_TYPE(Nearest, tree.nearest({0, 0, 0}));
    CHECK(tree.nearest({4, 0, 0}) == Nearest{{.index = 2, .distance = 1}} && tree.nearest({}) == Nearest{{0, 0}});
    CHECK(tree.nearest({4, 0, 0}, 9) == Nearest{{2, 1}, {1, 2}, {0, 3}} && tree.nearest({4, 0, 0}, 0).empty());
    Nearest out(5);
    tree.nearest({0, 0, 0}, 2, out);
    CHECK(out == Nearest{{0, 0}, {1, 1}});
    const auto [index, gap] = tree.nearest(Vec3<T>{9, 5, 0}, size_t{1}).at(0);
    CHECK(index == 2 && about(gap, 5));

    CHECK_TYPE(Pairs, tree.pairs());
    CHECK(tree.pairs() == Pairs{{0, 1}} && tree.pairs(0) == Pairs{{0, 1}} && tree.pairs(2U) == Pairs{{0, 1}});
    CHECK(tree.pairs({}) == Pairs{{0, 1}});  // no tree, but an Execution
    const BoxTree<T> other{{{2, 0, 0}, {5, 1, 1}}};
    CHECK(tree.pairs(other) == Pairs{{1, 0}, {2, 0}} && other.pairs(tree, 2) == Pairs{{0, 1}, {0, 2}});
    CHECK(tree.pairs(BoxTree<T>{{{6, 0, 0}, {7, 1, 1}}, {{8, 0, 0}, {9, 1, 1}}}) == Pairs{{2, 0}});
    CHECK(tree.pairs(BoxTree<T>{}, 1).empty());
    Pairs seen;
    tree.for_each_pair([&](auto i, auto j) { seen.emplace_back(i, j); });
    tree.for_each_pair(other, [&](Index i, Index j) { seen.emplace_back(i, j); });
    sort(seen.begin(), seen.end());
    CHECK(seen == Pairs{{0, 1}, {1, 0}, {2, 0}});
    calls = 0;
    tree.for_each_pair(note_pair);
    tree.for_each_pair(other, [](auto...) { return ++calls, false; });
    CHECK(calls == 2);

    const vector<Ray<T>> rays{{{3, 0.5, 0.5}, {1, 0, 0}}, {{3, 0.5, 0.5}, {0, 1, 0}}};
    vector<optional<BoxHit<T>>> hits(2);
    tree.first_hits(rays, hits);
    CHECK(hits[0] == BoxHit<T>{2, 2, {5, 0.5, 0.5}, {-1, 0, 0}} && !hits[1]);
    const array<Segment<T>, 2> segments{{{{3, 0, 0}, {4, 0, 0}}, {{3, 0, 0}, {1, 0, 0}}}};
    tree.first_hits(segments, span(hits), 0);
    CHECK(!hits[0] && hits[1].value().index == 1);
    optional<BoxHit<T>> one[1];
    tree.first_hits({rays.data(), 1}, one, 2);
    CHECK(one[0].value().index == 2);
    CHECK_THROWS(invalid_argument, tree.first_hits(rays, one));

    CHECK_TYPE(Lists<Index>, tree.find_each(rays));
    const auto found = tree.find_each(vector<Sphere<T>>{{{1, 0, 0}, 1}, {{9, 9, 9}, 1}, {{7, 0, 0}, 1}}, 0);
    CHECK_TYPE(span<const Index>, found[0]);
    CHECK(found.size() == 3 && found[0].size() == 2 && found[1].empty() && found[2][0] == 2);
    const auto& [items, offsets] = found;
    CHECK(items == Found{0, 1, 2} && offsets == vector<size_t>{0, 2, 2, 3});
    CHECK(tree.find_each(segments) == Lists<Index>{.items = {0, 1}, .offsets = {0, 0, 2}});
    CHECK(tree.find_each(row<T>(), 2).items == Found{0, 1, 0, 1, 2});
    CHECK_TYPE(Lists<Neighbor<T>>, tree.nearest_each({{0, 0, 0}}));
    CHECK(tree.nearest_each({{4, 0, 0}, {-2, 0, 0}}).items == Nearest{{2, 1}, {0, 2}});
    CHECK(tree.nearest_each(vector<Vec3<T>>{{4, 0, 0}}, 2).items == Nearest{{2, 1}, {1, 2}});
    CHECK(tree.nearest_each(list<array<T, 3>>{{4, 0, 0}}, 2, 0).items == Nearest{{2, 1}, {1, 2}});
}

template <class T>
void vectorised_bounds() {
    const T interleaved[]{0, 5, 1, 99, 3, -1, 2, 99};
    const PointView<T> view{interleaved, 2, 4 * sizeof(T)};
    Mat4<T> shift;
    shift(0, 3) = 10;
    CHECK_TYPE(Box<T>, bounds_of_batch(view));
    CHECK(bounds_of_batch(view) == Box<T>{{0, -1, 1}, {3, 5, 2}});
    CHECK(bounds_of_batch(view, shift) == Box<T>{{10, -1, 1}, {13, 5, 2}});
    CHECK(bounds_of_batch({interleaved, 1}) == Box<T>{{0, 5, 1}, {0, 5, 1}});
    CHECK_THROWS(invalid_argument, bounds_of_batch(PointView<T>{interleaved, 2, sizeof(T)}));
}

template <class T>
void run() {
    contents<BoxArray<T>, T>();
    contents<BoxTree<T>, T>();
    queries<BoxArray<T>, T>();
    queries<BoxTree<T>, T>();
    deduction_and_masks<T>();
    trees<T>();
    vectorised_bounds<T>();
}

int main() {
    run<float>();
    run<double>();
    const char* const target = simd_target();
    CHECK(!string(target).empty());
    return failures != 0;
}
