// Winding numbers against the sum of each triangle's solid angle, and what is inside by them.

#include <set>

#include "library/meshes.hpp"
#include "library/work.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class InsideTest : public testing::Test {};
TYPED_TEST_SUITE(InsideTest, Reals);

/// By the formula of Van Oosterom and Strackee (1983).
template <class T>
double solid_angle_sum(const Triangles<T>& triangles, const Vec3<T>& point) {
    double sum = 0;
    for (const Triangle<T>& t : triangles) {
        const auto toward = [&](const Vec3<T>& corner) { return normalized(Vec3d::from(corner) - Vec3d::from(point)); };
        const Vec3d a = toward(t.a), b = toward(t.b), c = toward(t.c);
        sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum / (2 * std::numbers::pi);
}

/// Anywhere, and straight below, above or beside a corner or the middle of an edge.
template <class T>
std::vector<Vec3<T>> probes_of(const Triangles<T>& triangles, std::size_t count, T scale = 1) {
    Generator<T> generator(count, Family::random);
    std::vector<Vec3<T>> points(count);
    for (Vec3<T>& point : points) {
        const Triangle<T>& t = triangles[generator.index_below(triangles.size())];
        point = generator.one_in(3)   ? random_vector(generator) * (2 * scale)
                : generator.one_in(2) ? t.a
                                      : (t.a + t.b) / 2;
        point[generator.one_in(2) ? 2 : generator.integer(0, 1)] += generator.uniform() * scale;
    }
    return points;
}

/// Gives the greatest error.
template <class T>
double expect_solid_angles(const Triangles<T>& triangles, const std::vector<Vec3<T>>& points, double error) {
    const Mesh<T> mesh = mesh_of(triangles);
    std::vector<double> numbers;
    double worst = 0;
    for (const Vec3<T>& point : points) {
        numbers.push_back(mesh.winding_number(point));
        if (mesh.nearest(point)->distance == 0) continue;
        const double sum = solid_angle_sum(triangles, point);
        worst = std::max(worst, std::abs(numbers.back() - sum));
        EXPECT_NEAR(numbers.back(), sum, error) << describe(point);
        EXPECT_EQ(mesh.contains(point, Inside::winding), std::abs(numbers.back()) > 0.5) << describe(point);
    }
    on_every_target([&] {
        std::vector<double> again(points.size());
        mesh.winding_numbers(points, again);
        EXPECT_EQ(again, numbers);
    });
    return worst;
}

TYPED_TEST(InsideTest, PartsThatOverlapOrAreInsideOutGiveExactIntegers) {
    using T = TypeParam;
    Triangles<T> triangles = lumpy_ball<T>(5);
    for (const Triangle<T>& t : lumpy_ball<T>(4, 0.8, 0.3)) triangles.push_back(t);
    for (const Triangle<T>& t : lumpy_ball<T>(4, 0.8, -0.7)) triangles.push_back({t.c, t.b, t.a});
    const auto points = probes_of(triangles, 150);
    expect_solid_angles(triangles, points, 1e-9);
    const Mesh<T> mesh = mesh_of(triangles);
    std::set<double> numbers;
    for (const Vec3<T>& point : points) numbers.insert(mesh.winding_number(point));
    EXPECT_EQ(numbers, (std::set<double>{-1, 0, 1, 2}));
}

TYPED_TEST(InsideTest, HardTetrahedraAgreeByBothRulesAndEveryWayOut) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (int i = 0; i < 20; ++i) {
            const Box<T> box = generator.box();
            const Triangle<T> t = generator.triangle(box);
            const Vec3<T> apex = generator.point(box);
            if (!is_valid(t) || !is_valid(apex)) continue;
            const Triangles<T> faces{t, {t.b, t.a, apex}, {t.c, t.b, apex}, {t.a, t.c, apex}};
            const Vec3<T> point = i % 2 == 0 ? generator.point(box) : t.a / 4 + t.b / 4 + t.c / 4 + apex / 4;
            const Mesh<T> mesh = mesh_of(faces);
            const bool by_way_up = mesh.contains(point, Inside::even_odd);
            EXPECT_EQ(mesh.contains(point, Inside::winding), by_way_up) << describe(t) << describe(point);
            EXPECT_EQ(mesh.contains(point), by_way_up) << describe(t) << describe(point);
            EXPECT_EQ(mesh.contains(point, Inside::even_odd), by_way_up) << "once it knows that it is closed";
        }
    });
}

TYPED_TEST(InsideTest, FewOpenEdgesAreSummedToTheLastDigitsAtAnyScale) {
    using T = TypeParam;
    for (const double scale : {1.0, 64.0 * least_normal<T>, largest<T> / 8.0}) {
        Triangles<T> triangles = lumpy_ball<T>(4, scale);
        triangles.erase(triangles.begin() + 18, triangles.begin() + 37);
        expect_solid_angles(triangles, probes_of(triangles, 100, static_cast<T>(scale)), 1e-9);
    }
}

TYPED_TEST(InsideTest, HolesSoupsAndFlippedFacesKeepTheStatedError) {
    using T = TypeParam;
    const Triangles<T> ball = lumpy_ball<T>(16);
    Triangles<T> flipped = ball;
    for (std::size_t i = 0; i < flipped.size(); i += 3 + i % 4) std::swap(flipped[i].a, flipped[i].b);
    for (const Triangles<T>& triangles : {with_holes<T>(ball, 0.4F), as_soup(ball), flipped}) {
        EXPECT_GT(expect_solid_angles(triangles, probes_of(triangles, 60), 0x1p-10), 1e-12) << "far fields are used";
    }
    const Triangles<T> speck = as_soup(lumpy_ball<T>(6, 64.0 * least_normal<T>));
    expect_solid_angles(speck, probes_of(speck, 20, 64 * least_normal<T>), 0x1p-10);
}

// Nearly flat, the surface that spans the holes is where the first stage is least sure.
TYPED_TEST(InsideTest, ContainsAgreesWithTheSumRightUpToASpannedHole) {
    using T = TypeParam;
    Triangles<T> bowl = as_soup(lumpy_ball<T>(14, 1, sizeof(T) == 4 ? 10 : 1e6));
    const Vec3<T> middle = bounds_of(bowl).center();
    std::erase_if(bowl, [&](const Triangle<T>& t) { return t.a.x + t.a.z > middle.x + middle.z; });
    const Mesh<T> mesh = mesh_of(bowl);
    Generator<T> generator(8, Family::random);
    for (int i = 0; i < 8; ++i) {
        Vec3<T> inner = middle - Vec3<T>{0.3F, generator.uniform() / 4, 0.3F},
                outer = middle + Vec3<T>{0.5, generator.uniform() / 4, 0.5};
        for (int halving = 0; halving < 24; ++halving) {
            const Vec3<T> point = inner / 2 + outer / 2;
            const bool is_inside = solid_angle_sum(bowl, point) > 0.5;
            (is_inside ? inner : outer) = point;
            on_every_target([&] { EXPECT_EQ(mesh.contains(point, Inside::winding), is_inside) << describe(point); });
        }
    }
}

TYPED_TEST(InsideTest, OverlappingCubesAreSolidByTheWindingRule) {
    using T = TypeParam;
    Triangles<T> faces;
    add_outward_faces(faces, cube_at<T>(0));
    add_outward_faces(faces, cube_at<T>(0).translated({0.25, 0.25, 0.25}));
    const Mesh<T> mesh = mesh_of(faces);
    EXPECT_TRUE(mesh.contains({0.5, 0.6F, 0.7F}, Inside::winding));
    EXPECT_FALSE(mesh.contains({0.5, 0.6F, 0.7F}, Inside::even_odd));
    const auto grid = Grid<T>::from_resolution(mesh.bounds(), 32);
    EXPECT_EQ(voxelize(mesh, grid, Fill::winding).count(), 27'152U);
    EXPECT_EQ(voxelize(mesh, grid, Fill::even_odd).count(), 21'320U);
}

TYPED_TEST(InsideTest, ACubeWithoutItsBottom) {
    using T = TypeParam;
    Triangles<T> faces;
    add_outward_faces(faces, cube_at<T>(0));
    EXPECT_TRUE(mesh_of(faces).boundary_edges().empty());
    std::erase_if(faces, [](const Triangle<T>& t) { return t.a.z + t.b.z + t.c.z == 0; });
    const Mesh<T> mesh = mesh_of(faces);
    EXPECT_TRUE(mesh.contains({0.5, 0.4F, -1000}, Inside::even_odd));
    EXPECT_FALSE(mesh.contains({0.5, 0.4F, -1000}, Inside::winding));
    EXPECT_NEAR(mesh.winding_number({0.5, 0.5, 0.5}), 5.0 / 6, 1e-14);
    for (int i = 1; i < 10; ++i) EXPECT_EQ(mesh.winding_number({static_cast<T>(i) / 10, 0.3F, 0}), 0.5);
    EXPECT_EQ(mesh.winding_number({not_a_number<T>, 0, 0}), 0);
    Vec3<T> swept;
    for (const Segment<T>& edge : mesh.boundary_edges()) swept += cross(edge.a, edge.b);
    EXPECT_EQ(mesh.boundary_edges().size(), 4U);
    EXPECT_EQ(swept, (Vec3<T>{0, 0, 2})) << "they run round the bottom as the sides have them";
}

TYPED_TEST(InsideTest, ATJunctionLeavesTheNumberAnInteger) {
    using T = TypeParam;
    Triangles<T> faces;
    add_outward_faces(faces, cube_at<T>(0));
    const auto [a, b, c] = faces[0];
    faces[0].b = (a + b) / 2;
    faces.push_back({faces[0].b, b, c});
    const Mesh<T> mesh = mesh_of(faces);
    EXPECT_FALSE(mesh.is_closed());
    for (int i = -9; i < 20; i += 2)
        EXPECT_EQ(mesh.winding_number({0.3F, static_cast<T>(i) / 10, 0.7F}), i > 0 && i < 10 ? 1 : 0);
}

TYPED_TEST(InsideTest, AFillByWindingMatchesALoopOverAllCells) {
    using T = TypeParam;
    const Triangles<T> ball = lumpy_ball<T>(8);
    Triangles<T> bowl = ball;
    std::erase_if(bowl, [](const Triangle<T>& t) { return t.a.x + t.a.y + t.a.z > 0; });
    for (const Triangles<T>& triangles : {ball, bowl, with_holes<T>(ball, 0.5F), as_soup(ball)}) {
        const Mesh<T> mesh = mesh_of(triangles);
        for (const std::array<std::size_t, 3> counts : {std::array<std::size_t, 3>{21, 23, 19}, {5, 7, 150}}) {
            const Grid<T> grid(bounds_of(ball), counts);
            Voxels expected = voxelize(mesh, grid);
            const std::size_t on_surface = expected.count();
            for (std::size_t n = 0; n < counts[0] * counts[1] * counts[2]; ++n) {
                const std::size_t i = n / counts[2] / counts[1], j = n / counts[2] % counts[1], k = n % counts[2];
                if (mesh.contains(grid.cell(i, j, k).center(), Inside::winding)) expected.set(i, j, k);
            }
            EXPECT_GT(expected.count(), on_surface);
            EXPECT_TRUE(voxelize(mesh, grid, Fill::winding, 2) == expected);
        }
    }
}

template <class T>
double nodes_for_inside(const Triangles<T>& triangles, Inside rule) {
    const Mesh<T> mesh = mesh_of(triangles);
    Generator<T> generator(6, Family::random);
    std::vector<Vec3<T>> points(query_count);
    for (Vec3<T>& point : points) point = random_vector(generator);
    bool inside[query_count];
    return work_of([&](const auto& how) { mesh.contains_each(points, inside, rule, how); }).nodes;
}

TYPED_TEST(InsideTest, FloorsCostTheSameWhicheverWayIsUp) {
    using T = TypeParam;
    for (const Inside rule : {Inside::even_odd, Inside::winding, Inside::solid}) {
        for (int up = 0; up < 3; ++up) {
            Triangles<T> floors;
            for (int i = -500; i < 500; ++i) {
                Box<T> slab{{-1, -1, -1}, {1, 1, 1}};
                slab.min[up] = static_cast<T>(i) / 500;
                slab.max[up] = slab.min[up] + 0.0005F;
                add_outward_faces(floors, slab);
            }
            EXPECT_LT(nodes_for_inside(floors, rule), 10) << up;
        }
    }
}

TEST(InsideWorkTest, ASoupOfSixteenTimesTheTrianglesCostsLittleMore) {
    const auto nodes_for_numbers = [](int rings) {
        const Meshf mesh = mesh_of(as_soup(lumpy_ball<float>(rings)));
        Generator<float> generator(7, Family::random);
        std::vector<Vec3f> points(100);
        for (Vec3f& point : points) point = random_vector(generator);
        std::vector<double> numbers(points.size());
        return work_of([&](const auto& how) { mesh.winding_numbers(points, numbers, how); }).nodes;
    };
    EXPECT_LT(nodes_for_numbers(120), 3 * nodes_for_numbers(30));
    EXPECT_LT(nodes_for_inside(as_soup(lumpy_ball<float>(120)), Inside::winding),
              2 * nodes_for_inside(as_soup(lumpy_ball<float>(30)), Inside::winding));
}

}  // namespace
}  // namespace boxen::test
