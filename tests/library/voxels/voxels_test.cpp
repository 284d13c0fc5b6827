// The voxels of a mesh.

#include <algorithm>

#include "library/meshes.hpp"
#include "library/voxels/grids.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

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
                            (fill != Fill::surface && mesh.contains(cell.min));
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
    for (const Fill fill : {Fill::surface, Fill::solid, Fill::even_odd}) {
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

/// The marked cells, and those that a plain search from outside does not reach.
Voxels with_enclosed_cells(const Voxels& surface) {
    const Counts counts = surface.counts();
    Voxels filled = surface;
    std::vector<Counts> pending;
    for (std::size_t n = 0; n < counts[0] * counts[1] * counts[2]; ++n) {
        const Counts cell{n / counts[2] / counts[1], n / counts[2] % counts[1], n % counts[2]};
        filled.set(cell[0], cell[1], cell[2]);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (cell[axis] == 0 || cell[axis] + 1 == counts[axis]) pending.push_back(cell);
        }
    }
    while (!pending.empty()) {
        const auto [i, j, k] = pending.back();
        pending.pop_back();
        if (i >= counts[0] || j >= counts[1] || k >= counts[2] || surface(i, j, k) || !filled(i, j, k)) continue;
        filled.set(i, j, k, false);
        pending.insert(pending.end(),
                       {{i - 1, j, k}, {i + 1, j, k}, {i, j - 1, k}, {i, j + 1, k}, {i, j, k - 1}, {i, j, k + 1}});
    }
    return filled;
}

TYPED_TEST(VoxelsTest, EnclosedCellsAreThoseThatASearchDoesNotReach) {
    using T = TypeParam;
    Generator<T> generator(3, Family::random);
    for (const Counts& counts : {Counts{19, 17, 21}, Counts{9, 11, 150}, Counts{12, 12, 64}}) {
        Triangles<T> soup = lumpy_ball<T>(6, 1.5);
        for (int i = 0; i < 40; ++i)
            soup.push_back({random_vector(generator) * 4, random_vector(generator) * 4, random_vector(generator) * 4});
        const Mesh<T> mesh = mesh_of(soup);
        const Grid<T> grid({{-3, -3, -3}, {3, 3, 3}}, counts);
        const Voxels surface = voxelize(mesh, grid);
        const Voxels enclosed = voxelize(mesh, grid, Fill::enclosed, 2);
        EXPECT_TRUE(enclosed == with_enclosed_cells(surface));
        EXPECT_GT(enclosed.count(), surface.count());
    }
}

TYPED_TEST(VoxelsTest, ACubeWithDoubledFacesEnclosesItsInside) {
    using T = TypeParam;
    const Box<T> cube{{0, 0, 0}, {32, 32, 32}};
    Triangles<T> faces;
    add_faces(faces, cube);
    for (std::size_t i = 0; i < 12; ++i) faces.push_back({faces[i].c, faces[i].b, faces[i].a});
    const auto grid = Grid<T>::from_resolution(cube, 8);
    EXPECT_EQ(voxelize(mesh_of(faces), grid, Fill::enclosed).count(), 512U);
    EXPECT_EQ(voxelize(mesh_of(faces), grid).count(), 296U);
}

TEST(VoxelsInputTest, SetChangesOneCellOfOneCopy) {
    const Voxels original({1, 2, 3}, std::vector<std::uint64_t>{0b100001});
    Voxels copy = original;
    copy.set(0, 1, 0, true);
    copy.set(0, 0, 0, false);
    copy.set(0, 1, 2, true);
    EXPECT_EQ(copy.words()[0], 0b101000U);
    EXPECT_EQ(original.words()[0], 0b100001U);
    EXPECT_TRUE(throws<std::out_of_range>([&] { copy.set(1, 0, 0, false); }));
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

TEST(VoxelsInputTest, RefusesAnEvenOddFillOfAnOpenMeshAndSaysWhy) {
    Triangles<float> faces;
    add_faces(faces, cube_at<float>(0));
    faces.pop_back();
    const Gridf grid(cube_at<float>(0), {2, 2, 2});
    const auto message =
        message_of<std::invalid_argument>([&] { (void)voxelize(mesh_of(faces), grid, Fill::even_odd); });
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
