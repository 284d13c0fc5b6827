// A caller built with -O0 -ffast-math. It emits its own copy of every inline function that it uses, ahead of the
// library's in the link, and runs with flush-to-zero. The library must still answer as the oracle does.

#include <algorithm>

#include "library/meshes.hpp"
#include "support/describe.hpp"
#include "support/oracle.hpp"

static_assert(BOXEN_FINITE_MATH, "this file must be compiled with -ffast-math");

namespace boxen::test {
namespace {

template <class T>
class FastMathCallerTest : public testing::Test {};
TYPED_TEST_SUITE(FastMathCallerTest, Reals);

/// The caller's own scalar test is only promised to be right on finite input; the library's is right on any.
template <template <class> class Shape, class T>
void expect_oracle_finds(Generator<T>& generator, const Boxes<T>& boxes, bool finite) {
    const Shape<T> shape = generator.template shape<Shape>(boxes[0]);
    SCOPED_TRACE(describe(shape));
    Indices expected;
    for (Index i = 0; i < boxes.size(); ++i) {
        const bool meets = oracle::intersects(boxes[i], shape);
        if (meets) expected.push_back(i);
        EXPECT_TRUE(!finite || intersects(boxes[i], shape) == meets) << describe(boxes[i]);
    }
    EXPECT_EQ(BoxArray<T>(boxes).find(shape), expected);
    EXPECT_EQ(BoxTree<T>(boxes).find(shape), expected);
}

template <template <class> class... Shapes, class T>
void expect_oracle_finds_each(Generator<T>& generator, const Boxes<T>& boxes, bool finite) {
    (expect_oracle_finds<Shapes>(generator, boxes, finite), ...);
}

template <class T>
void for_every_normal_scene(const std::function<void(Generator<T>&, bool finite)>& body) {
    std::uint64_t seed = 0;
    on_every_target([&] {
        for (const Family family : all_families) {
            SCOPED_TRACE(name_of(family));
            const bool finite = family != Family::special;
            Generator<T> generator(++seed, family, {.finite_only = finite, .no_subnormals = true});
            if (!testing::Test::HasFailure()) body(generator, finite);
        }
    });
}

TYPED_TEST(FastMathCallerTest, ContainersAgreeWithTheOracle) {
    for_every_normal_scene<TypeParam>([](auto& generator, bool finite) {
        const auto boxes = generator.boxes(17);
        expect_oracle_finds_each<Vec3, Box, Ray, Segment, Plane, Sphere, Triangle, Frustum>(generator, boxes, finite);
    });
}

TYPED_TEST(FastMathCallerTest, MeshesAgreeWithTheOracleAndTheCallersOwnHit) {
    using T = TypeParam;
    for_every_normal_scene<T>([](auto& generator, bool finite) {
        for (int i = 0; i < 20; ++i) {
            const auto triangle = generator.triangle(generator.box());
            const auto ray = generator.ray(triangle);
            SCOPED_TRACE(describe(triangle) + " and " + describe(ray));
            const auto hit = mesh_of<T>({triangle}).first_hit(ray);
            EXPECT_EQ(hit.has_value(), oracle::hit(triangle, ray).has_value());
            EXPECT_TRUE(!finite ||
                        surface_hit(triangle, ray) ==
                            (hit ? std::optional(TriangleHit<T>{hit->t, hit->u, hit->v, hit->point, hit->normal})
                                 : std::nullopt));
        }
    });
}

TYPED_TEST(FastMathCallerTest, ConstructionsEqualTheCallersOwn) {
    using T = TypeParam;
    Boxes<T> boxes = lattice<T>(3);
    boxes.emplace_back();
    const BoxTree<T> tree(boxes);
    const Ray<T> endless{{-3, 1, 1}, {1, 0, 0}};
    const Vec3<T> point{5, 5, 1};
    EXPECT_EQ(tree.bounds(), bounds_of(boxes));
    EXPECT_EQ(tree.first_hit(endless).value().point, entrance(boxes[0], endless).value().point);
    EXPECT_EQ(tree.nearest(point).at(0).distance, distance(boxes[2], point));
    EXPECT_EQ(tree.sweep(cube_at<T>(-3), {4, 0, 0}).value().box,
              sweep(cube_at<T>(-3), {4, 0, 0}, boxes[0]).value().box);

    const T numbers[] = {1, 2, 3, not_a_number<T>, 9, 9, 9, infinity<T>, 9};
    EXPECT_EQ(bounds_of_batch(PointView<T>{numbers, 3}, {}), bounds_of(PointView<T>{numbers, 1}, Mat4<T>{}));

    Triangles<T> faces;
    add_faces(faces, boxes[0]);
    EXPECT_EQ(voxelize(mesh_of(faces), Grid<T>::from_resolution(boxes[0], 5), Fill::solid).count(), 125U);
}

}  // namespace
}  // namespace boxen::test
