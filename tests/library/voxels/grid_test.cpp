// Grids, and the points and lines in them.

#include <algorithm>

#include "library/voxels/grids.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
class GridTest : public testing::Test {};
TYPED_TEST_SUITE(GridTest, Reals);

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

TYPED_TEST(GridTest, AnEdgeOfWholeCellsInDecimalsGetsThatMany) {
    using T = TypeParam;
    const auto thousandths = [](std::size_t count) { return static_cast<T>(count) / 1000; };
    for (const std::size_t start : {0U, 700U, 12'345U}) {
        for (const std::size_t size : {3U, 10U, 70U}) {
            for (std::size_t count = 1; count <= 100; ++count) {
                const T low = thousandths(start);
                const T high = thousandths(start + count * size);
                const Box<T> box{{low, low, low},
                                 {high, thousandths(start + count * size + 1), thousandths(start + 200 * size)}};
                for (const auto& grid :
                     {Grid<T>::from_cell_size(box, thousandths(size)), Grid<T>::from_resolution(box, 200)}) {
                    ASSERT_EQ(grid.counts(), (Counts{count, count + 1, 200})) << describe(box);
                    ASSERT_TRUE(contains(grid.box(), box));
                }
            }
        }
    }
    const T past_one = 1 + std::numeric_limits<T>::epsilon();
    EXPECT_EQ(Grid<T>::from_cell_size({{0, 0, 0}, {1, past_one, 0}}, 0.25F).counts(), (Counts{4, 5, 1}));
}

/// Every cell, by index.
template <class T>
std::vector<std::pair<Counts, Box<T>>> cells_of(const Grid<T>& grid) {
    const auto [nx, ny, nz] = grid.counts();
    std::vector<std::pair<Counts, Box<T>>> cells;
    for (std::size_t n = 0; n < nx * ny * nz; ++n) {
        const Counts place{n / nz / ny, n / nz % ny, n % nz};
        cells.emplace_back(place, grid.cell(place[0], place[1], place[2]));
    }
    return cells;
}

TYPED_TEST(GridTest, LocatesAndMarksPointsAsALoopOverAllCells) {
    using T = TypeParam;
    for_every_family<T>([](Generator<T>& generator) {
        for (int round = 0; round < 10; ++round) {
            const Grid<T> grid(bounded_box(generator), random_counts(generator, 7));
            const auto cells = cells_of(grid);
            Voxels expected(grid.counts(), std::vector<std::uint64_t>((cells.size() + 63) / 64));
            std::vector<Vec3<T>> points;
            for (std::size_t n = 0; n < 20; ++n) {
                const Vec3<T> point = points.emplace_back(generator.point(cells[n * 37 % cells.size()].second));
                std::optional<Counts> highest;
                for (const auto& [place, cell] : cells) highest = contains(cell, point) ? place : highest;
                ASSERT_EQ(grid.locate(point), highest) << describe(point) << " in " << describe(grid.box());
                if (highest) expected.set((*highest)[0], (*highest)[1], (*highest)[2]);
            }
            ASSERT_TRUE(voxelize(points, grid) == expected);
        }
    });
}

TEST(GridInputTest, DoesNotRoundAPointOfDoubles) {
    const Gridf grid({{0, 0, 0}, {2, 2, 2}}, {2, 2, 2});
    EXPECT_EQ(grid.locate({1, 2, 0}), (Counts{1, 1, 0}));
    EXPECT_EQ(grid.locate(Vec3d{1 - 1e-12, 0, 0}), (Counts{0, 0, 0}));
    EXPECT_EQ(grid.locate(Vec3d{2 + 1e-12, 0, 0}), std::nullopt);
    EXPECT_EQ(voxelize(std::vector<Vec3d>{{1 - 1e-12, 0, 0}}, grid).words()[0], 1U);
}

template <class T, class Line>
void expect_cells_by_entrance(const Grid<T>& grid, const Line& line) {
    std::vector<std::pair<T, Counts>> entrances;
    for (const auto& [place, cell] : cells_of(grid)) {
        if (const auto hit = entrance(cell, line)) entrances.emplace_back(hit->t, place);
    }
    std::sort(entrances.begin(), entrances.end());
    std::vector<Counts> expected(entrances.size());
    for (std::size_t n = 0; n < expected.size(); ++n) expected[n] = entrances[n].second;
    std::vector<Counts> visited;
    grid.for_each_cell(line, [&](std::size_t i, std::size_t j, std::size_t k) { visited.push_back({i, j, k}); });
    EXPECT_EQ(visited, expected) << describe(line) << " in " << describe(grid.box());
}

TYPED_TEST(GridTest, WalksALineAsALoopOverAllCells) {
    using T = TypeParam;
    for_every_family<T>([](Generator<T>& generator) {
        for (int round = 0; round < 20; ++round) {
            const Grid<T> grid(bounded_box(generator), random_counts(generator, 6));
            const Box<T> aim = grid.cell(grid.counts()[0] / 2, 0, grid.counts()[2] / 2);
            expect_cells_by_entrance(grid, generator.ray(aim));
            expect_cells_by_entrance(grid, generator.segment(aim));
        }
    });
    const Grid<T> long_grid({{0, 0, 0}, {1, 1, 1}}, {1 << 20, 100, 100});
    std::vector<std::size_t> first;
    long_grid.for_each_cell(Ray<T>{{2, 0, 0}, {-1, 0, 0}}, [&](std::size_t i, std::size_t, std::size_t) {
        first.push_back(i);
        return first.size() < 2;
    });
    EXPECT_EQ(first, (std::vector<std::size_t>{(1 << 20) - 1, (1 << 20) - 2}));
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

}  // namespace
}  // namespace boxen::test
