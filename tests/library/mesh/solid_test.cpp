// The solid of a mesh: spoiling it changes no answer, and its distances go to the boundary of the union.

#include "library/mesh/spoiling.hpp"
#include "library/work.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class SolidTest : public testing::Test {};
TYPED_TEST_SUITE(SolidTest, Reals);

template <class T>
Triangles<T> boxes_of(const Boxes<T>& boxes) {
    Triangles<T> faces;
    for (const Box<T>& box : boxes) add_outward_faces(faces, box);
    return faces;
}

template <class T>
void turn_over(std::span<Triangle<T>> faces) {
    for (Triangle<T>& t : faces) std::swap(t.b, t.c);
}

template <class T>
std::size_t solid_cells(const Mesh<T>& mesh, std::size_t resolution) {
    return voxelize(mesh, Grid<T>::from_resolution(mesh.bounds(), resolution), Fill::solid).count();
}

Boxd whole_box(int x, int y, int z, int to_x, int to_y, int to_z) {
    return {at<double>(x, y, z), at<double>(to_x, to_y, to_z)};
}

template <class T>
void expect_cell_solid(const CellSolid& truth, const Triangles<double>& faces, Generator<double>& generator) {
    const Mat4d pose = any_pose<T>(generator);
    const Mesh<T> mesh = mesh_of(posed<T>(faces, pose));
    const Boxd around = bounds_of(faces).expanded(0.5);
    std::vector<Vec3d> points(60);
    for (Vec3d& point : points) {
        for (int axis = 0; axis < 3; ++axis)
            point[axis] = around.center()[axis] + around.size()[axis] * generator.uniform() / 2;
    }
    const std::vector<double> expected = truth.signed_distances(points);
    const double error = 16 * std::numeric_limits<T>::epsilon() * (16 + length(transformed(Vec3d{}, pose)));
    for (std::size_t i = 0; i < points.size(); ++i) {
        const auto point = Vec3<T>::from(transformed(points[i], pose));
        ASSERT_NEAR(mesh.signed_distance(point), expected[i], error) << describe(points[i]) << describe(pose);
        ASSERT_TRUE(std::abs(expected[i]) < error || mesh.contains(point) == (expected[i] < 0));
    }
    EXPECT_TRUE(mesh.spanned_edges().empty());
}

/// make(truth, generator) gives clean faces.
template <class T, class Make>
void expect_under_spoils(std::initializer_list<unsigned> spoils, const Make& make) {
    for (const unsigned how : spoils) {
        for (int seed = 0; seed < 5; ++seed) {
            SCOPED_TRACE(testing::Message() << "spoil " << how << ", seed " << seed);
            Generator<double> generator(static_cast<std::uint64_t>(seed) * 64 + how, Family::random);
            CellSolid truth;
            const Triangles<double> clean = make(truth, generator);
            expect_cell_solid<T>(truth, spoiled(clean, how | shuffled, generator), generator);
        }
    }
}

constexpr std::initializer_list<unsigned> every_spoil{
    0,         flipped,       some_twice,          some_both_ways,
    all_twice, all_both_ways, flipped | all_twice, flipped | some_twice | some_both_ways};

void scatter_cells(CellSolid& truth, Generator<double>& generator) {
    truth.paint(whole_box(0, 0, 0, 4, 4, 3));
    const int gaps = generator.integer(1, 4);
    std::erase_if(truth.cells, [&](const Cell& cell) { return cell != Cell{} && generator.integer(1, 8) <= gaps; });
}

TYPED_TEST(SolidTest, TheSkinOfAnyCellsSurvivesEverySpoil) {
    expect_under_spoils<TypeParam>(every_spoil, [](CellSolid& truth, Generator<double>& generator) {
        scatter_cells(truth, generator);
        Triangles<double> faces;
        for (const auto& [square, out] : truth.squares()) add_rectangle(faces, square, out, generator.one_in(2));
        return faces;
    });
}

// Only the walls tell an enclosed gap from a cube, by their count or by their way. So they are not spoilt in both.
TYPED_TEST(SolidTest, AHeapOfCubesIsTheirUnion) {
    expect_under_spoils<TypeParam>(
        {0, flipped, some_twice, some_both_ways, all_twice, all_both_ways, flipped | all_twice},
        [](CellSolid& truth, Generator<double>& generator) {
            scatter_cells(truth, generator);
            Triangles<double> faces;
            for (const auto [x, y, z] : truth.cells) add_box(faces, cube_at<double>(x, y, z), generator);
            return faces;
        });
}

/// On so small a lattice, many have an edge or a face in common.
Triangles<double> scatter_boxes(CellSolid& truth, Generator<double>& generator, bool may_cross_and_share_edges) {
    Triangles<double> faces;
    std::vector<Boxd> boxes;
    const int size = generator.integer(2, 5);
    for (int count = generator.integer(2, 7); count > 0; --count) {
        Boxd box;
        for (int axis = 0; axis < 3; ++axis) {
            const int low = generator.integer(0, size - 1);
            box.min[axis] = low;
            box.max[axis] = generator.integer(low + 1, size);
        }
        const auto crosses_and_shares = [&](const Boxd& other) {
            const auto corners = other.corners();
            int common = 0;
            for (const Vec3d& corner : box.corners())
                common += static_cast<int>(std::count(corners.begin(), corners.end(), corner));
            return common > 1 && interiors_intersect(box, other);
        };
        if (!may_cross_and_share_edges && std::any_of(boxes.begin(), boxes.end(), crosses_and_shares)) continue;
        boxes.push_back(box);
        truth.paint(box);
        add_box(faces, box, generator);
    }
    return faces;
}

TYPED_TEST(SolidTest, BoxesThatOverlapAndAbutAreTheirUnion) {
    expect_under_spoils<TypeParam>({0, shuffled, all_twice},
                                   [](auto& truth, auto& generator) { return scatter_boxes(truth, generator, true); });
    expect_under_spoils<TypeParam>({flipped, some_twice, some_both_ways},
                                   [](auto& truth, auto& generator) { return scatter_boxes(truth, generator, false); });
}

TYPED_TEST(SolidTest, CavitiesAndIslandsNest) {
    expect_under_spoils<TypeParam>(every_spoil, [](CellSolid& truth, Generator<double>& generator) {
        Triangles<double> faces;
        const int depth = generator.integer(2, 4);
        for (int i = 0; i < depth; ++i) {
            const Boxd box = whole_box(i, i, i, 8 - i, 9 - i, 7 - i);
            truth.paint(box, i % 2 == 0);
            add_box(faces, box, generator, i % 2 == 0 ? 1 : -1);
        }
        return faces;
    });
}

TYPED_TEST(SolidTest, AnInwardShellIsACavityOnlyWithinTheRest) {
    expect_under_spoils<TypeParam>({0, flipped, some_twice}, [](CellSolid& truth, Generator<double>& generator) {
        // Two blocks that abut, a part within one, and an inward shell that lies in the other or pokes out of it.
        Triangles<double> faces;
        for (const Boxd& box :
             {whole_box(0, 0, 0, 4, 6, 5), whole_box(4, 0, 0, 9, 7, 5), whole_box(6, 1, 1, 8, 3, 3)}) {
            truth.paint(box);
            add_box(faces, box, generator);
        }
        const int top = generator.one_in(2) ? 4 : 6;
        const Boxd inward = whole_box(1, 1, 1, 3, 5, top);
        truth.paint(inward, top > 5);
        add_box(faces, inward, generator, -1);
        return faces;
    });
    Triangles<TypeParam> flush = boxes_of<TypeParam>({{{0, 0, 0}, {3, 3, 2}}, cube_at<TypeParam>(1, 1, 1)});
    turn_over(std::span(flush).last(12));
    EXPECT_FALSE(mesh_of(flush).contains({1.5, 1.5, 1.5})) << "it may touch the surface";
    Triangles<TypeParam> shared =
        boxes_of<TypeParam>({{{0, 0, 0}, {2, 3, 3}}, {{2, 0, 0}, {4, 4, 3}}, {{1, 1, 1}, {3, 2, 2}}});
    turn_over(std::span(shared).last(12));
    EXPECT_FALSE(mesh_of(shared).contains({1.5, 1.5, 1.5})) << "the rest may be several parts";
}

TYPED_TEST(SolidTest, ACubeWithItsTopTurnedOrItsFacesListedAgain) {
    using T = TypeParam;
    const Triangles<T> cube = boxes_of<T>({{{0, 0, 0}, {2, 2, 2}}});
    Triangles<T> turned = cube, twice = cube, both_ways = cube;
    turn_over(std::span(turned).last(2));
    EXPECT_EQ(mesh_of(turned).signed_distance({1, 1, 1.75}), -0.25);
    EXPECT_EQ(mesh_of(turned).signed_distance({1, 1, 2.25}), 0.25);
    EXPECT_EQ(mesh_of(turned).mended_orientation(), (std::vector<std::int8_t>{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1}));
    twice.insert(twice.end(), cube.begin(), cube.end());
    turn_over<T>(both_ways);
    both_ways.insert(both_ways.end(), cube.begin(), cube.end());
    for (const Mesh<T>& mesh : {mesh_of(twice), mesh_of(both_ways)}) {
        EXPECT_TRUE(mesh.contains({1, 1, 1.5}));
        EXPECT_EQ(mesh.signed_distance({1, 1, 1.5}), -0.5);
        EXPECT_EQ(solid_cells(mesh, 8), 512U);
        const std::vector<std::int8_t> signs = mesh.mended_orientation();
        EXPECT_EQ(std::count(signs.begin(), signs.end(), 1), 12);
        EXPECT_EQ(std::count(signs.begin(), signs.end(), 0), 12);
    }
    EXPECT_EQ(mesh_of(both_ways).winding_number({1, 1, 1.5}), 0) << "that is of the faces as given";
}

TYPED_TEST(SolidTest, BuriedFacesDoNotCount) {
    using T = TypeParam;
    const Box<T> first{{0, 0, 0}, {2, 2, 2}};
    const Mesh<T> overlapping = mesh_of(boxes_of<T>({first, {{0.875, 0, 0}, {3, 2, 2}}}));
    EXPECT_EQ(overlapping.signed_distance({1, 1, 1}), -1);
    EXPECT_EQ(overlapping.signed_distance({1, 1, 1}, Inside::winding), -0.125);
    EXPECT_EQ(overlapping.signed_distance({2, 1, 0.5}), -0.5) << "on a buried face";
    EXPECT_EQ(overlapping.signed_distance({2, 1, 0}), 0);
    EXPECT_EQ(mesh_of(boxes_of<T>({first, {{2, 0, 0}, {3, 2, 2}}})).signed_distance({1.9F, 1, 1}), -1);

    // The way out leads to the curve where two faces cross.
    const Mesh<T> stepped = mesh_of(boxes_of<T>({{{0, 0, 0}, {8, 8, 4}}, {{2, -1, 2}, {9, 9, 9}}}));
    const MeshPoint<T> way_out = stepped.signed_nearest({2.75, 4, 3}).value();
    EXPECT_NEAR(way_out.distance, -1.25, 1e-6);
    EXPECT_LT(length(way_out.point - Vec3<T>{2, 4, 4}), 1e-6);
    const auto [a, b, c] = stepped.triangle(way_out.index);
    EXPECT_LT(length(a + (b - a) * way_out.u + (c - a) * way_out.v - way_out.point), 1e-5);
}

TYPED_TEST(SolidTest, AMirroredPartJoinsTheOthers) {
    using T = TypeParam;
    for (const std::size_t left_out : {0U, 2U}) {
        Triangles<T> faces = boxes_of<T>({cube_at<T>(0), cube_at<T>(0).translated({0.25, 0.25, 0.25})});
        turn_over(std::span(faces).last(12));
        faces.resize(24 - left_out);
        EXPECT_TRUE(mesh_of(faces).contains({0.5, 0.6F, 0.7F}));
        EXPECT_TRUE(mesh_of(faces).contains({1.1F, 1.1F, 0.7F}));
        EXPECT_FALSE(mesh_of(faces).contains({0.5, 0.6F, 0.7F}, Inside::winding));
        EXPECT_TRUE(left_out != 0 || solid_cells(mesh_of(faces), 32) == 27'152);
    }
}

TYPED_TEST(SolidTest, ABackThatIsCutAlongOtherDiagonalsIsStillADoubleSide) {
    using T = TypeParam;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        Generator<double> generator(seed, Family::random);
        CellSolid truth;
        Triangles<double> faces;
        for (const int i : {0, 1}) {
            const Boxd box = whole_box(i, i, i, 5 - i, 4 - i, 4 - i);
            truth.paint(box, i == 0);
            for (const double way : {1.0, -1.0}) add_box(faces, box, generator, way);
        }
        expect_cell_solid<T>(truth, faces, generator);
    }
}

TYPED_TEST(SolidTest, HolesAreSpannedHoweverTheFacesAreTurned) {
    using T = TypeParam;
    Generator<double> generator(1, Family::random);
    const Triangles<double> ball = lumpy_ball<double>(12), holed = with_holes<double>(ball, 0.4);
    const Mesh<T> clean = mesh_of(posed<T>(holed, {}));
    for (const unsigned how : every_spoil) {
        const Mesh<T> mesh = mesh_of(posed<T>(spoiled(holed, how | shuffled, generator), {}));
        EXPECT_EQ(mesh.spanned_edges().size(), clean.boundary_edges().size()) << how;
        for (int i = 0; i < 100; ++i) {
            const auto point = Vec3<T>::from(random_vector(generator));
            ASSERT_EQ(mesh.contains(point), clean.contains(point, Inside::winding)) << how << describe(point);
            ASSERT_EQ(mesh.signed_distance(point) < 0, mesh.contains(point));
        }
    }
    Triangles<T> topless = boxes_of<T>({cube_at<T>(0)});
    topless.resize(10);
    EXPECT_FALSE(mesh_of(topless).contains({0.5, 0.4F, -99}));
    EXPECT_EQ(mesh_of(topless).signed_distance({0.5, 0.25, 0.5}), -0.25);
    EXPECT_EQ(solid_cells(mesh_of(topless), 8), 512U);
}

TYPED_TEST(SolidTest, ALoneSheetHoldsNothingAndSpoilsNothing) {
    using T = TypeParam;
    Triangles<T> faces;
    const auto ground = [](int x, int y) {
        return Vec3<T>{T(x), T(y), static_cast<T>(0.2 * std::sin(x) * std::cos(y))};
    };
    for (int i = 0; i < 144; ++i) {
        const int x = i / 12 - 6, y = i % 12 - 6;
        faces.insert(faces.end(), {{ground(x, y), ground(x + 1, y), ground(x + 1, y + 1)},
                                   {ground(x, y), ground(x + 1, y + 1), ground(x, y + 1)}});
    }
    const Mesh<T> terrain = mesh_of(faces);
    // A hut without a floor.
    for (const Triangle<T>& t : boxes_of<T>({{{0, 0, 0.5}, {2, 2, 2}}})) {
        if (bounds_of(t).max.z > 0.5) faces.push_back(t);
    }
    Generator<T> generator(2, Family::random);
    for (int i = 0; i < 200; ++i)
        EXPECT_FALSE(terrain.contains({5 * generator.uniform(), 5 * generator.uniform(), generator.uniform() / 5}));
    EXPECT_TRUE(mesh_of(faces).contains({1, 1, 0.75}));
    EXPECT_FALSE(mesh_of(faces).contains({1, 1, -1}));
}

TYPED_TEST(SolidTest, HardAndEmptyMeshesAgreeWithThemselvesAndRaiseNothing) {
    using T = TypeParam;
    const Vec3<T> one{1, 1, 1}, none{not_a_number<T>, 0, 0};
    for (const Triangles<T>& faces :
         {Triangles<T>{}, {{one, one, one}}, {{{}, one, one * 2}, {{}, one, one}}, {{none, one, {}}}}) {
        const Mesh<T> mesh = mesh_of(faces);
        EXPECT_FALSE(mesh.contains({0.5, 0.25, 0.5}));
        EXPECT_GT(mesh.signed_distance({0.5, 0.25, 0.5}), 0);
        const Grid<T> grid({{0, 0, 0}, {2, 2, 2}}, {5, 5, 5});
        EXPECT_TRUE(voxelize(mesh, grid, Fill::solid) == voxelize(mesh, grid));
        EXPECT_EQ(mesh.mended_orientation().size(), faces.size());
    }
    EXPECT_FALSE(Mesh<T>().contains({0, 0, 0}) || Mesh<T>().signed_nearest({0, 0, 0}));
    for_every_target_and_family<T>([](Generator<T>& generator) {
        const Box<T> box = generator.box();
        std::vector<Vec3<T>> corners(6);
        for (Vec3<T>& corner : corners) corner = generator.point(box);
        Triangles<T> faces(14);
        for (Triangle<T>& t : faces)
            t = {corners[generator.index_below(6)], corners[generator.index_below(6)],
                 corners[generator.index_below(6)]};
        const Mesh<T> mesh = mesh_of(faces);
        for (int i = 0; i < 12; ++i) {
            const Vec3<T> point = i % 2 == 0 ? generator.point(box)
                                             : corners[0] / 2 + corners[1] / 4 + corners[generator.index_below(6)] / 4;
            const T distance = mesh.signed_distance(point);
            ASSERT_TRUE(distance == 0 || (distance < 0) == mesh.contains(point)) << describe(point);
            ASSERT_GE(std::abs(distance), mesh.nearest(point) ? mesh.nearest(point)->distance : infinity<T>);
        }
    });
}

TYPED_TEST(SolidTest, ThreadsOrderTargetsAndRefitsChangeNoBit) {
    using T = TypeParam;
    const auto balls = [](double shift) {
        Triangles<T> faces = lumpy_ball<T>(9);
        for (const Triangle<T>& t : with_holes<T>(lumpy_ball<T>(8, 0.8, shift), 0.3F)) faces.push_back(t);
        return faces;
    };
    Generator<T> generator(3, Family::random);
    std::vector<Vec3<T>> points(2500);
    for (Vec3<T>& point : points) point = random_vector(generator);
    const Triangles<T> faces = balls(0.3);
    const Mesh<T> single = mesh_of(faces);
    std::vector<T> expected, found(points.size());
    for (const Vec3<T>& point : points) expected.push_back(single.signed_distance(point));
    EXPECT_GT(std::count_if(points.begin(), points.end(),
                            [&](const Vec3<T>& p) { return -single.signed_distance(p) > single.nearest(p)->distance; }),
              100);
    on_every_target([&] {
        for (const unsigned threads : {1U, 2U}) {
            mesh_of(faces).signed_distances(points, found, threads);
            EXPECT_EQ(found, expected);
        }
    });
    // The first refit has other corners in common, and the second the same.
    std::vector<Vec3<T>> vertices, stretched, apart;
    for (const Triangle<T>& t : faces) vertices.insert(vertices.end(), {t.a, t.b, t.c});
    for (const Vec3<T>& v : vertices) stretched.push_back({v.x * 2, v.z, v.y});
    for (const Triangle<T>& t : as_soup(faces)) apart.insert(apart.end(), {t.a, t.b, t.c});
    for (const auto& earlier : {apart, stretched}) {
        const Mesh<T> moved = mesh_of(faces).refitted(earlier);
        EXPECT_TRUE(moved.contains({0, 0, 0}));
        moved.refitted(vertices).signed_distances(points, found);
        EXPECT_EQ(found, expected);
    }
}

TYPED_TEST(SolidTest, ASolidFillAgreesWithContainsInEachCellThatTheSurfaceMisses) {
    using T = TypeParam;
    Generator<double> generator(4, Family::random);
    Triangles<double> closed = lumpy_ball<double>(6);
    for (const Triangled& t : lumpy_ball<double>(5, 0.8, 0.4)) closed.push_back({t.c, t.b, t.a});
    for (const Triangled& t : lumpy_ball<double>(4, 0.4, -0.1)) closed.push_back({t.c, t.b, t.a});
    for (const Triangles<double>& faces : {closed, with_holes<double>(closed, 0.3)}) {
        const Mesh<T> mesh = mesh_of(posed<T>(spoiled(faces, flipped | some_twice, generator), {}));
        for (const std::array<std::size_t, 3> counts :
             {std::array<std::size_t, 3>{21, 23, 19}, {2, 3000, 3}, {70, 66, 2}}) {
            const Grid<T> grid(counts[0] == 21 ? mesh.bounds().expanded(0.3F) : Box<T>{{0, 0, -0.5}, {0.1F, 2, -0.4F}},
                               counts);
            Voxels expected = voxelize(mesh, grid);
            for (std::size_t n = 0; n < counts[0] * counts[1] * counts[2]; ++n) {
                const std::size_t i = n / counts[2] / counts[1], j = n / counts[2] % counts[1], k = n % counts[2];
                if (mesh.contains(grid.cell(i, j, k).center())) expected.set(i, j, k);
            }
            EXPECT_TRUE(voxelize(mesh, grid, Fill::solid, 2) == expected);
        }
    }
}

TYPED_TEST(SolidTest, NothingIsPreparedUntilInsideIsAskedFor) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(lumpy_ball<T>(12));
    const std::size_t built = mesh.memory_bytes();
    EXPECT_TRUE(mesh.nearest({0, 0, 0}) && mesh.any(Ray<T>{{}, {1, 2, 3}}));
    EXPECT_EQ(mesh.memory_bytes(), built);
    EXPECT_LT(mesh.signed_distance({0.1F, 0, 0}), 0);
    EXPECT_GT(mesh.memory_bytes(), built);
    EXPECT_LT(mesh.memory_bytes(), built + 2 * mesh.size()) << "a clean mesh needs no skin";
}

TEST(SolidWorkTest, ATangledSoupCostsNoMoreThanItsPairs) {
    const auto nodes_for = [](std::size_t count) {
        Generator<float> generator(5, Family::random);
        Triangles<float> faces(count);
        for (Trianglef& t : faces) t = {random_vector(generator), random_vector(generator), random_vector(generator)};
        const Meshf mesh = mesh_of(faces);
        std::vector<Vec3f> points(query_count);
        for (Vec3f& point : points) point = random_vector(generator) / 2;
        std::vector<float> distances(points.size());
        return work_of([&](const auto& how) { mesh.signed_distances(points, distances, how); }, 2).nodes;
    };
    EXPECT_LT(nodes_for(800), 16 * nodes_for(200));
}

TEST(SolidScaleTest, AnyScaleGivesTheSameUnion) {
    for (const double s : {0x1p-900, 0x1p-300, 0x1p300, 0x1p1000}) {
        Triangles<double> faces = boxes_of<double>({{{0, 0, 0}, {2, 2, 2}}, {{1, 0.5, 0}, {3, 2, 3}}});
        turn_over(std::span(faces).last(13));
        const Meshd mesh = mesh_of(posed<double>(faces, Mat4d::scaling({s, s, s})));
        EXPECT_NEAR(mesh.signed_distance(Vec3d{1.25, 1.125, 1} * s) / s, -0.875, 1e-14) << s;
    }
}

}  // namespace
}  // namespace boxen::test
