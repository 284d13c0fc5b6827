#include "library/plain_loop.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "support/describe.hpp"
#include "support/float_bits.hpp"
#include "support/oracle.hpp"

namespace boxen::test {
namespace {

template <class T>
using BoxTest = std::function<bool(const Box<T>&)>;

bool is_kept(Index index) {
    return index % 3 != 0;
}

template <class T>
Indices passing(const Boxes<T>& boxes, const BoxTest<T>& test) {
    Indices found;
    for (Index i = 0; i < boxes.size(); ++i) {
        if (test(boxes[i])) found.push_back(i);
    }
    return found;
}

template <class T, class Line>
std::vector<BoxHit<T>> plain_hits(const Boxes<T>& boxes, const Line& line) {
    std::vector<BoxHit<T>> hits;
    for (Index i = 0; i < boxes.size(); ++i) {
        if (const auto hit = entrance(boxes[i], line)) hits.push_back({i, hit->t, hit->point, hit->normal});
    }
    std::sort(hits.begin(), hits.end(),
              [](const auto& a, const auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
    return hits;
}

template <class T>
std::optional<BoxHit<T>> first_of(const std::vector<BoxHit<T>>& hits, bool kept_only) {
    for (const BoxHit<T>& hit : hits) {
        if (!kept_only || is_kept(hit.index)) return hit;
    }
    return std::nullopt;
}

template <class T>
void expect_mask(const BoxArray<T>& array, const detail::Query<T>& shape, const Indices& expected) {
    std::vector<std::uint64_t> words((array.size() + 63) / 64, ~std::uint64_t{0});
    std::vector<std::uint64_t> expected_words(words.size());
    for (const Index i : expected) expected_words[i / 64] |= std::uint64_t{1} << (i % 64);
    array.mask(shape, words);
    EXPECT_EQ(words, expected_words);
}

template <class T, template <class> class Container>
void expect_found(const Container<T>& container, const detail::Query<T>& shape, const Indices& expected,
                  const std::string& description) {
    SCOPED_TRACE(description);
    EXPECT_EQ(container.find(shape), expected);
    EXPECT_EQ(container.count(shape), expected.size());
    EXPECT_EQ(container.any(shape), !expected.empty());
    EXPECT_EQ(container.any(shape, is_kept), std::any_of(expected.begin(), expected.end(), is_kept));
    Indices found{7, 7, 7};
    container.find(shape, found);
    EXPECT_EQ(found, expected);
    found.clear();
    container.for_each(shape, [&](Index index) { found.push_back(index); });
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, expected);
    if constexpr (std::same_as<Container<T>, BoxArray<T>>) expect_mask(container, shape, expected);
}

template <class T, class Container>
void expect_hits(const Container& container, const detail::LineQuery<T>& line, const std::vector<BoxHit<T>>& expected,
                 const std::string& description) {
    SCOPED_TRACE(description);
    EXPECT_TRUE(same_bits(container.all_hits(line), expected));
    EXPECT_TRUE(same_bits(container.first_hit(line), first_of(expected, false)));
    EXPECT_TRUE(same_bits(container.first_hit(line, is_kept), first_of(expected, true)));
}

/// The caller's primitives miss, or report a t before their box, at its entry, or after it.
template <class T, class Container>
void expect_item_hit(const Container& container, const Boxes<T>& boxes, const Ray<T>& ray) {
    const auto test = [&](Index index, const Ray<T>&) -> std::optional<T> {
        const auto inside = clip(boxes[index], ray);
        EXPECT_TRUE(inside) << "asked about a box that the ray misses";
        if (!inside || index % 4 == 0) return std::nullopt;
        return index % 4 == 1 ? inside->t_enter / 2 : index % 4 == 2 ? inside->t_enter : inside->t_exit * 2;
    };
    std::optional<ItemHit<T>> expected;
    for (Index i = 0; i < boxes.size(); ++i) {
        const auto inside = clip(boxes[i], ray);
        const auto t = inside ? test(i, ray) : std::nullopt;
        if (!t || *t == infinity<T> || *t < ray.t_min || *t > ray.t_max) continue;
        const T raised = std::max(*t, inside->t_enter);
        if (!expected || raised < expected->t) expected = ItemHit<T>{i, raised};
    }
    EXPECT_TRUE(container.first_hit_with(ray, test) == expected) << "first_hit_with " << describe(ray);
}

template <class T>
void expect_contact(const std::optional<BoxContact<T>>& contact, const Boxes<T>& boxes, const Probe<T>& probe,
                    bool kept_only) {
    SCOPED_TRACE("sweep " + describe(probe.box) + " by " + describe(probe.displacement));
    std::optional<BoxContact<T>> expected;
    std::vector<Vec3<T>> normals;  // of the contacts at that time
    Boxes<T> obstacles;            // those that the mover starts clear of
    for (Index i = 0; i < boxes.size(); ++i) {
        if (kept_only && !is_kept(i)) continue;
        const auto own = sweep(probe.box, probe.displacement, boxes[i]);
        if (own && (!expected || own->t < expected->t)) {
            expected = BoxContact<T>{i, own->t, own->normal, own->box};
            normals.clear();
        }
        if (own && own->t == expected->t) normals.push_back(own->normal);
        if (!interiors_intersect(probe.box, boxes[i])) obstacles.push_back(boxes[i]);
    }
    ASSERT_EQ(contact.has_value(), expected.has_value());
    if (!contact) return;
    EXPECT_EQ(contact->index, expected->index);
    EXPECT_EQ(contact->t, expected->t);
    EXPECT_FALSE(contact->box.is_empty());
    EXPECT_EQ(dot(contact->normal, contact->normal), dot(expected->normal, expected->normal));
    EXPECT_EQ(dot(contact->normal, probe.displacement) < 0, expected->normal != Vec3<T>{});
    EXPECT_NE(std::find(normals.begin(), normals.end(), contact->normal), normals.end()) << contact->normal;

    // The box is the plain loop's, unless rounding has pushed that into another. Then it is taken back.
    const auto entered_by = [&](const Box<T>& moved) {
        return passing<T>(obstacles, [&](const Box<T>& obstacle) { return interiors_intersect(moved, obstacle); });
    };
    EXPECT_EQ(entered_by(contact->box), Indices{});
    if (entered_by(expected->box).empty()) {
        EXPECT_EQ(contact->box, expected->box);
    } else {
        EXPECT_TRUE(contains(probe.box.merged(expected->box), contact->box)) << contact->box;
    }
}

template <class T, class Container>
void expect_nearest(const Container& container, const Boxes<T>& boxes, const Vec3<T>& point) {
    std::vector<Neighbor<T>> expected;
    for (Index i = 0; i < boxes.size() && is_valid(point); ++i) {
        if (!boxes[i].is_empty()) expected.push_back({i, distance(boxes[i], point)});
    }
    std::sort(expected.begin(), expected.end(), [](const auto& a, const auto& b) {
        return std::pair(a.distance, a.index) < std::pair(b.distance, b.index);
    });
    std::vector<Neighbor<T>> kept = expected;
    std::erase_if(kept, [](const Neighbor<T>& neighbor) { return !is_kept(neighbor.index); });
    std::vector<Neighbor<T>> refilled(3);
    for (const std::size_t k : {200U, 9U, 1U, 0U}) {
        expected.resize(std::min(k, expected.size()));
        EXPECT_TRUE(container.nearest(point, k) == expected) << k << " nearest to " << describe(point);
        kept.resize(std::min(k, kept.size()));
        EXPECT_TRUE(container.nearest(point, k, is_kept) == kept) << k << " nearest kept to " << describe(point);
        container.nearest(point, k, refilled);
        EXPECT_TRUE(refilled == expected);
    }
}

template <class T>
Box<T> any_of(Generator<T>& generator, const Boxes<T>& boxes) {
    if (boxes.empty()) return {{0, 0, 0}, {1, 1, 1}};
    return boxes[static_cast<std::size_t>(generator.integer(0, static_cast<int>(boxes.size()) - 1))];
}

}  // namespace

template <class T>
void expect_plain_answers(const Mesh<T>& mesh, const Probe<T>& probe) {
    const auto expect_where = [&](const auto& shape, const auto& meets) {
        Indices expected, visited, refilled{7};
        for (Index i = 0; i < mesh.size(); ++i) {
            if (meets(mesh.triangle(i))) expected.push_back(i);
        }
        mesh.find(shape, refilled);
        mesh.for_each(shape, [&](Index i) { visited.push_back(i); });
        std::sort(visited.begin(), visited.end());
        EXPECT_EQ(mesh.find(shape), expected) << describe(shape);
        EXPECT_TRUE(refilled == expected && visited == expected && mesh.count(shape) == expected.size() &&
                    mesh.any(shape) != expected.empty())
            << describe(shape);
    };
    const auto expect_each = [&](const auto&... shape) {
        (expect_where(shape, [&](const Triangle<T>& t) { return intersects(t, shape); }), ...);
    };
    expect_each(probe.point, probe.plane, probe.sphere, probe.capsule, probe.triangle, probe.oriented_box,
                probe.frustum);
    expect_where(probe.box, [&](const Triangle<T>& t) { return intersects(probe.box, t); });
    expect_where(probe.ray, [&](const Triangle<T>& t) { return oracle::hit(t, probe.ray).has_value(); });
}

template void expect_plain_answers(const Mesh<float>&, const Probe<float>&);
template void expect_plain_answers(const Mesh<double>&, const Probe<double>&);

template <class T>
Probe<T> Probe<T>::aimed(Generator<T>& generator, const Boxes<T>& boxes) {
    const auto target = [&] { return any_of(generator, boxes); };
    Probe probe{generator.point(target()),        generator.box(target()),     generator.ray(target()),
                generator.segment(target()),      generator.plane(target()),   generator.sphere(target()),
                generator.triangle(target()),     generator.frustum(target()), {},
                generator.oriented_box(target()), generator.capsule(target())};
    probe.displacement = generator.displacement(probe.box, target());
    return probe;
}

template <class T>
Probe<T> Probe<T>::ordinary(Generator<T>& generator, const Boxes<T>& boxes) {
    const Box<T> target = any_of(generator, boxes);
    const auto way = [&] { return Vec3<T>{generator.uniform(), generator.uniform(), generator.uniform()}; };
    const Vec3<T> center = (target.is_empty() ? Vec3<T>{} : target.min) + way() / 8;
    const Vec3<T> reach = way() * 3;
    const Vec3<T> side = way();
    return {center,
            Box<T>::from_center_size(center + reach, 1),
            {center + reach, -reach},
            {center - reach, center + reach},
            {side, -dot(side, center)},
            {center, length(side)},
            {center + reach, center - reach + side, center - reach - side},
            Frustum<T>::perspective(center + reach, center, side, 1, 1, 0.1F, 9),
            -reach,
            {center, {reach / 2, side, way()}},
            {center - reach, center + reach, length(side) / 2}};
}

template <class Container, class T>
void expect_plain_answers(const Container& container, const Boxes<T>& boxes, const Probe<T>& probe) {
    if (testing::Test::HasFailure()) return;
    const auto expect_shape = [&](const char* name, const auto& shape) {
        Indices expected = passing<T>(boxes, [&](const Box<T>& box) { return intersects(box, shape); });
        expect_found<T>(container, shape, expected, name + describe(shape));
        return expected;
    };
    expect_shape("point ", probe.point);
    expect_shape("box ", probe.box);
    const auto overlaps = [&](const Box<T>& box) { return interiors_intersect(box, probe.box); };
    expect_found<T>(container, Interior{probe.box}, passing<T>(boxes, overlaps), "interior " + describe(probe.box));
    expect_shape("segment ", probe.segment);
    expect_shape("plane ", probe.plane);
    expect_shape("sphere ", probe.sphere);
    expect_shape("capsule ", probe.capsule);
    expect_shape("oriented box ", probe.oriented_box);
    expect_shape("triangle ", probe.triangle);
    expect_shape("frustum ", probe.frustum);
    const Indices on_ray = expect_shape("ray ", probe.ray);
    EXPECT_EQ(container.find(PreparedRay<T>(probe.ray)), on_ray);
    EXPECT_EQ(container.find(SlopeRay<T>(probe.ray)), on_ray);

    const Indices visible = passing<T>(boxes, [&](const Box<T>& box) { return may_intersect(box, probe.frustum); });
    Indices refilled{7};
    container.cull(probe.frustum, refilled);
    EXPECT_EQ(refilled, visible) << "cull " << describe(probe.frustum);
    EXPECT_EQ(container.cull(probe.frustum), visible);

    expect_hits<T>(container, probe.ray, plain_hits(boxes, probe.ray), "ray " + describe(probe.ray));
    expect_hits<T>(container, probe.segment, plain_hits(boxes, probe.segment), "segment " + describe(probe.segment));
    expect_item_hit(container, boxes, probe.ray);
    expect_contact(container.sweep(probe.box, probe.displacement), boxes, probe, false);
    expect_contact(container.sweep(probe.box, probe.displacement, is_kept), boxes, probe, true);
    expect_nearest(container, boxes, probe.point);
}

template <class Container, class T>
void expect_whole(const Container& container, const Boxes<T>& boxes) {
    if constexpr (std::same_as<Container, BoxTree<T>>) {
        ASSERT_EQ(detail::health_of(container).first_broken_invariant, "");
    }
    ASSERT_EQ(container.size(), boxes.size());
    EXPECT_EQ(container.empty(), boxes.empty());
    EXPECT_EQ(container.bounds(), bounds_of(boxes));
    for (std::size_t i = 0; i < boxes.size(); ++i) ASSERT_EQ(container[i], boxes[i]) << "at " << i;
    EXPECT_EQ(container.find(Box<T>::everything()), passing<T>(boxes, [](const Box<T>& b) { return !b.is_empty(); }));
}

template <class T>
std::optional<BoxHit<T>> plain_first_hit(const Boxes<T>& boxes, const Ray<T>& ray) {
    return first_of(plain_hits(boxes, ray), false);
}

template <class T>
Pairs plain_pairs(const Boxes<T>& a, const Boxes<T>* b) {
    const Boxes<T>& others = b != nullptr ? *b : a;
    Pairs pairs;
    for (Index i = 0; i < a.size(); ++i) {
        for (Index j = b != nullptr ? 0 : i + 1; j < others.size(); ++j) {
            if (intersects(a[i], others[j])) pairs.emplace_back(i, j);
        }
    }
    return pairs;
}

template struct Probe<float>;
template struct Probe<double>;
template void expect_plain_answers(const BoxArrayf&, const Boxes<float>&, const Probe<float>&);
template void expect_plain_answers(const BoxArrayd&, const Boxes<double>&, const Probe<double>&);
template void expect_plain_answers(const BoxTreef&, const Boxes<float>&, const Probe<float>&);
template void expect_plain_answers(const BoxTreed&, const Boxes<double>&, const Probe<double>&);
template void expect_whole(const BoxArrayf&, const Boxes<float>&);
template void expect_whole(const BoxArrayd&, const Boxes<double>&);
template void expect_whole(const BoxTreef&, const Boxes<float>&);
template void expect_whole(const BoxTreed&, const Boxes<double>&);
template std::optional<BoxHit<float>> plain_first_hit(const Boxes<float>&, const Rayf&);
template std::optional<BoxHit<double>> plain_first_hit(const Boxes<double>&, const Rayd&);
template Pairs plain_pairs(const Boxes<float>&, const Boxes<float>*);
template Pairs plain_pairs(const Boxes<double>&, const Boxes<double>*);

}  // namespace boxen::test
