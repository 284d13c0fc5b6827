// Grids, and the voxels of a mesh in them.

#include <algorithm>

#include "library/meshes.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

using Counts = std::array<std::size_t, 3>;

template <class T>
class GridTest : public testing::Test {};
TYPED_TEST_SUITE(GridTest, Reals);

/// A box that a grid can be laid over.
template <class T>
Box<T> bounded_box(Generator<T>& generator) {
    for (;;) {
        const Box<T> box = generator.box();
        if (!box.is_empty() && box.is_bounded()) return box;
    }
}

template <class T>
Counts random_counts(Generator<T>& generator, int most) {
    Counts counts;
    for (std::size_t& count : counts) count = static_cast<std::size_t>(generator.integer(1, most));
    return counts;
}

template <class T>
void expect_cells_tile_the_box(const Grid<T>& grid) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        T wall = grid.box().min[axis];
        for (Counts place{}; place[axis] < grid.counts()[axis]; ++place[axis]) {
            const Box<T> cell = grid.cell(place[0], place[1], place[2]);
            ASSERT_FALSE(cell.is_empty());
            ASSERT_EQ(cell.min[axis], wall);
            wall = cell.max[axis];
        }
        ASSERT_EQ(wall, grid.box().max[axis]);
    }
}

TYPED_TEST(GridTest, NeighboursShareTheirBounds) {
    for_every_family<TypeParam>([](auto& generator) {
        for (int i = 0; i < 100; ++i) {
            const auto box = bounded_box(generator);
            SCOPED_TRACE(describe(box));
            const Grid<TypeParam> grid(box, random_counts(generator, 40));
            ASSERT_EQ(grid.box(), box);
            ASSERT_NO_FATAL_FAILURE(expect_cells_tile_the_box(grid));
        }
    });
}

TYPED_TEST(GridTest, CubicCellsCoverTheBox) {
    using T = TypeParam;
    for (const Family family : {Family::random, Family::lattice, Family::flat, Family::far, Family::scaled}) {
        Generator<T> generator(1, family);
        for (int i = 0; i < 300; ++i) {
            const Box<T> box = bounded_box(generator);
            if (!magnitude_below(box.origin_radius(), largest<T> / 8) || box.max_size() < 64 * least_normal<T>)
                continue;
            const std::size_t count = random_counts(generator, 40)[0];
            SCOPED_TRACE(describe(box) + " in " + std::to_string(count));
            const auto by_resolution = Grid<T>::from_resolution(box, count);
            ASSERT_EQ(by_resolution.counts()[static_cast<std::size_t>(box.longest_axis())], count);
            for (const auto& grid :
                 {by_resolution, Grid<T>::from_cell_size(box, box.max_size() / static_cast<T>(count))}) {
                ASSERT_TRUE(contains(grid.box(), box));
                ASSERT_EQ(grid.box().min, box.min);
                ASSERT_NO_FATAL_FAILURE(expect_cells_tile_the_box(grid));
            }
        }
    }
}

TYPED_TEST(GridTest, CubicCellsAreAsFewAsCover) {
    using T = TypeParam;
    const Box<T> box{{1, 1, 1}, {5, 2.25F, 1}};
    const Grid<T> expected({{1, 1, 1}, {5, 2.5F, 1.5F}}, {8, 3, 1});
    EXPECT_TRUE(Grid<T>::from_resolution(box, 8) == expected);
    EXPECT_TRUE(Grid<T>::from_cell_size(box, 0.5F) == expected);
    EXPECT_EQ(expected.cell_size(), (Vec3<T>{0.5F, 0.5F, 0.5F}));
    EXPECT_EQ(expected.cell(7, 1, 0), (Box<T>{{4.5F, 1.5F, 1}, {5, 2, 1.5F}}));
}

TYPED_TEST(GridTest, RefusesWhatCannotBeAGrid) {
    using T = TypeParam;
    const Box<T> cube = cube_at<T>(0);
    for (const Box<T>& bad : {Box<T>{}, Box<T>::everything()}) {
        EXPECT_TRUE(throws<std::invalid_argument>([&] { Grid<T>(bad, {1, 1, 1}); }));
        EXPECT_TRUE(throws<std::invalid_argument>([&] { (void)Grid<T>::from_resolution(bad, 1); }));
        EXPECT_TRUE(throws<std::invalid_argument>([&] { (void)Grid<T>::from_cell_size(bad, 1); }));
    }
    EXPECT_TRUE(throws<std::invalid_argument>([&] { Grid<T>(cube, {1, 0, 1}); }));
    const int negative = -1;
    EXPECT_TRUE(throws<std::invalid_argument>([&] { Grid<T>(cube, {1, negative, 1}); }));
    EXPECT_TRUE(throws<std::invalid_argument>([&] { (void)Grid<T>::from_resolution(cube, 0); }));
    for (const T size : {T{0}, T{-1}, infinity<T>, not_a_number<T>}) {
        EXPECT_TRUE(throws<std::invalid_argument>([&] { (void)Grid<T>::from_cell_size(cube, size); })) << size;
    }
    constexpr std::size_t most = Grid<T>::max_count;
    for (const Counts& counts : {Counts{1, 1, most + 1}, Counts{most, most, most}, Counts{4096, 4096, 2049}}) {
        EXPECT_TRUE(throws<std::length_error>([&] { Grid<T>(cube, counts); }));
    }
    EXPECT_TRUE(throws<std::length_error>([&] { (void)Grid<T>::from_resolution(cube, ~std::size_t{0}); }));
    EXPECT_TRUE(throws<std::length_error>([&] { (void)Grid<T>::from_cell_size(cube, least_positive<T>); }));
    EXPECT_TRUE(throws<std::out_of_range>([&] { (void)Grid<T>(cube, {2, 3, 4}).cell(0, 3, 0); }));
}

template <class T>
class VoxelsTest : public testing::Test {};
TYPED_TEST_SUITE(VoxelsTest, Reals);

/// A cell that no triangle meets is wholly inside the mesh or wholly outside, so one corner decides.
template <class T>
void expect_loop_over_cells(const Triangles<T>& triangles, const Grid<T>& grid, Fill fill) {
    const Mesh<T> mesh = mesh_of(triangles);
    const Voxels voxels = voxelize(mesh, grid, fill);
    const auto [nx, ny, nz] = grid.counts();
    ASSERT_EQ(voxels.counts(), grid.counts());
    std::vector<std::uint64_t> words((nx * ny * nz + 63) / 64);
    std::size_t count = 0;
    for (std::size_t n = 0; n < nx * ny * nz; ++n) {
        const Box<T> cell = grid.cell(n / nz / ny, n / nz % ny, n % nz);
        const auto meets_cell = [&](const Triangle<T>& triangle) { return intersects(cell, triangle); };
        const bool marked = std::any_of(triangles.begin(), triangles.end(), meets_cell) ||
                            (fill == Fill::solid && mesh.contains(cell.min));
        ASSERT_EQ(voxels(n / nz / ny, n / nz % ny, n % nz), marked)
            << "cell " << describe(cell) << " of " << describe(grid.box()) << ", first " << describe(triangles[0]);
        words[n / 64] |= std::uint64_t{marked} << (n % 64);
        count += std::size_t{marked};
    }
    EXPECT_EQ(voxels.count(), count);
    EXPECT_TRUE(voxels == Voxels(grid.counts(), words));
}

TYPED_TEST(VoxelsTest, HardTrianglesAndTetrahedraMatchALoopOverAllCells) {
    using T = TypeParam;
    for_every_target_and_family<T>([](Generator<T>& generator) {
        for (int i = 0; i < 6 && !testing::Test::HasFailure(); ++i) {
            const Grid<T> grid(bounded_box(generator), random_counts(generator, 6));
            const Box<T> aim = i % 2 == 0 ? grid.box() : grid.cell(grid.counts()[0] / 2, 0, grid.counts()[2] / 2);
            const Triangle<T> base = generator.triangle(aim);
            const Vec3<T> apex = generator.point(grid.box());
            expect_loop_over_cells<T>({base}, grid, Fill::surface);
            if (is_valid(base) && is_valid(apex)) expect_loop_over_cells(tetrahedron(base, apex), grid, Fill::solid);
        }
    });
}

TYPED_TEST(VoxelsTest, ABallMatchesALoopOverAllCellsInWholeAndInPart) {
    using T = TypeParam;
    const Triangles<T> ball = lumpy_ball<T>(7);
    const Box<T> deep_inside = Box<T>::from_center_size({}, 0.2F);
    for (const Fill fill : {Fill::surface, Fill::solid}) {
        expect_loop_over_cells(ball, Grid<T>::from_resolution(bounds_of(ball), 17), fill);
        expect_loop_over_cells(ball, Grid<T>(bounds_of(ball), {3, 5, 131}), fill);
        expect_loop_over_cells(ball, Grid<T>({{0, -2, -0.5F}, {2, 0.3F, 0.4F}}, {9, 8, 64}), fill);
        expect_loop_over_cells(ball, Grid<T>(deep_inside, {2, 2, 2}), fill);
        expect_loop_over_cells(ball, Grid<T>(cube_at<T>(0, 0, -9), {2, 2, 2}), fill);
    }
}

TYPED_TEST(VoxelsTest, AFaceOnAWallMarksBothCells) {
    using T = TypeParam;
    Triangles<T> faces;
    add_faces(faces, Box<T>{{2, 2, 2}, {7, 7, 7}});
    const Grid<T> grid({{0, 0, 0}, {9, 9, 9}}, {9, 9, 9});
    EXPECT_EQ(voxelize(mesh_of(faces), grid).count(), 7U * 7 * 7 - 3 * 3 * 3);
    EXPECT_EQ(voxelize(mesh_of(faces), grid, Fill::solid).count(), 7U * 7 * 7);
}

TYPED_TEST(VoxelsTest, ATriangleOnTheTopFaceMarksTheTopCells) {
    using T = TypeParam;
    const Grid<T> grid({{0, 0, 0}, {2, 2, 2}}, {2, 2, 2});
    const Voxels voxels = voxelize(mesh_of<T>({{{0, 0, 2}, {2, 0, 2}, {0, 2, 2}}}), grid);
    ASSERT_EQ(voxels.words().size(), 1U);
    EXPECT_EQ(voxels.words()[0], 0b10101010U);
}

TYPED_TEST(VoxelsTest, DoNotDependOnThreads) {
    using T = TypeParam;
    const Mesh<T> mesh = mesh_of(lumpy_ball<T>(24));
    const Grid<T> grid(mesh.bounds(), {67, 41, 45});
    for (const Fill fill : {Fill::surface, Fill::solid}) {
        const Voxels expected = voxelize(mesh, grid, fill);
        for (const unsigned threads : thread_counts) EXPECT_TRUE(voxelize(mesh, grid, fill, threads) == expected);
    }
}

TEST(VoxelsInputTest, RefusesASolidFillOfAnOpenMeshAndSaysWhy) {
    Triangles<float> faces;
    add_faces(faces, cube_at<float>(0));
    faces.pop_back();
    const Gridf grid(cube_at<float>(0), {2, 2, 2});
    const auto message = message_of<std::invalid_argument>([&] { (void)voxelize(mesh_of(faces), grid, Fill::solid); });
    EXPECT_NE(message.find("closed"), std::string::npos) << message;
    EXPECT_EQ(voxelize(Meshf(), grid, Fill::solid).count(), 0U);
}

TEST(VoxelsInputTest, RefusesWordsThatDoNotFitAndCellsThatAreNotThere) {
    using Words = std::vector<std::uint64_t>;
    const Voxels voxels({1, 2, 3}, Words{0b100001});
    EXPECT_TRUE(voxels(0, 0, 0) && voxels(0, 1, 2) && !voxels(0, 1, 1));
    EXPECT_FALSE(voxels == Voxels({3, 2, 1}, Words{0b100001}) || voxels == Voxels({1, 2, 3}, Words{1}));
    EXPECT_TRUE(throws<std::out_of_range>([&] { (void)voxels(0, 0, 3); }));
    EXPECT_TRUE(throws<std::out_of_range>([&] { (void)Voxels()(0, 0, 0); }));
    for (const Words& words : {Words{}, Words{0, 0}, Words{0b1000000}}) {
        EXPECT_TRUE(throws<std::invalid_argument>([&] { Voxels({1, 2, 3}, words); }));
    }
    EXPECT_TRUE(throws<std::logic_error>([&] { Voxels({1U << 22, 1U << 21, 1U << 21}, Words{}); }));
}

}  // namespace
}  // namespace boxen::test
