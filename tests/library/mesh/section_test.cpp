#include "library/mesh/spoiling.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

template <class T>
struct SectionTest : testing::Test {};
TYPED_TEST_SUITE(SectionTest, Reals, );

template <class T>
using Loops = Lists<Vec3<T>>;

template <class T>
bool are_all_closed(const Loops<T>& loops) {
    for (std::size_t i = 0; i < loops.size(); ++i) {
        if (loops[i].size() < 3 || loops[i].front() != loops[i].back()) return false;
    }
    return true;
}

/// The sum of f(from, to) over the segments, which are given from an origin.
template <class T, class F>
double sum_over(const Loops<T>& loops, const Vec3d& origin, const F& f) {
    double sum = 0;
    for (std::size_t i = 0; i < loops.size(); ++i) {
        for (std::size_t k = 1; k < loops[i].size(); ++k)
            sum += f(Vec3d::from(loops[i][k - 1]) - origin, Vec3d::from(loops[i][k]) - origin);
    }
    return sum;
}

template <class T>
double signed_area(const Loops<T>& loops, const Vec3d& normal) {
    const Vec3d origin = loops.items.empty() ? Vec3d{} : Vec3d::from(loops.items[0]);
    return sum_over(loops, origin,
                    [&](const Vec3d& p, const Vec3d& q) { return dot(cross(p, q), normalized(normal)) / 2; });
}

template <class T>
double total_length(const Loops<T>& loops) {
    return sum_over(loops, {}, [](const Vec3d& p, const Vec3d& q) { return length(q - p); });
}

template <class T>
long winding_round(const Loops<T>& loops, const Vec3d& normal, const Vec3d& point) {
    const auto angle = [&](const Vec3d& p, const Vec3d& q) {
        return std::atan2(dot(cross(p, q), normalized(normal)), dot(p, q));
    };
    return std::lround(sum_over(loops, point, angle) / (2 * std::numbers::pi));
}

/// Cells that touch at faces, edges and corners, as the one surface around them.
Triangles<double> random_cells(CellSolid& solid, Generator<double>& generator) {
    for (const Boxd& cell : lattice<double>(4, 4, 4)) solid.paint(cell, generator.integer(0, 4) < 3);
    Triangles<double> faces;
    for (const auto& [square, out] : solid.squares()) add_rectangle(faces, square, out, generator.one_in(2));
    return faces;
}

/// Boxes that overlap and abut, each with its own faces. No two share an edge.
Triangles<double> random_parts(CellSolid& solid, Generator<double>& generator) {
    Triangles<double> faces;
    std::set<std::array<double, 3>> taken;
    for (int i = 0; i < 6; ++i) {
        const auto point = [&](int low) {
            return at<double>(generator.integer(low, 3), generator.integer(low, 3), generator.integer(low, 3));
        };
        const Vec3d low = point(0);
        const Boxd box{low, low + point(1)};
        const auto corners = box.corners();
        if (!std::all_of(corners.begin(), corners.end(), [&](const Vec3d& p) {
                return taken.insert({p.x, p.y, p.z}).second;
            }))
            continue;
        solid.paint(box);
        add_box(faces, box, generator);
    }
    return faces;
}

TYPED_TEST(SectionTest, HasTheAreaAndTheRimOfItsLayerOfCells) {
    using T = TypeParam;
    Generator<double> generator(1, Family::random);
    for (int round = 0; round < 40; ++round) {
        CellSolid solid;
        const Triangles<double> clean =
            round % 2 == 0 ? random_cells(solid, generator) : random_parts(solid, generator);
        const Mesh<T> mesh = mesh_of(posed<T>(clean, {}));
        const Mesh<T> dirty = mesh_of(posed<T>(
            spoiled(clean, round % 2 == 0 ? all_twice | shuffled : static_cast<unsigned>(generator.integer(1, 63)),
                    generator),
            {}));
        for (std::size_t side = 0; side < 6; ++side) {
            const std::size_t axis = side / 2;
            Vec3<T> normal;
            normal[axis] = side % 2 == 0 ? 1 : -2;
            std::vector<T> offsets;
            for (int half = 13; half >= -1; --half) offsets.push_back(static_cast<T>(half) / 2 * normal[axis]);
            const std::vector<Loops<T>> sections = mesh.sections(normal, offsets, thread_counts[side % 4]);
            EXPECT_EQ(dirty.sections(normal, offsets), sections) << round;
            for (std::size_t i = 0; i < offsets.size(); ++i) {
                const int layer = static_cast<int>(std::floor(offsets[i] / normal[axis] + normal[axis] / 8));
                double area = 0, rim = 0;
                for (const Cell& cell : solid.cells) area += cell[axis] == layer ? 1 : 0;
                for (const auto& [square, out] : solid.squares())
                    rim += out[axis] == 0 && square.min[axis] == layer ? 1 : 0;
                ASSERT_TRUE(are_all_closed(sections[i]));
                EXPECT_EQ(signed_area(sections[i], Vec3d::from(normal)), area) << round << " " << side << " " << i;
                EXPECT_EQ(total_length(sections[i]), rim);
                EXPECT_EQ(mesh.section({normal, -offsets[i]}), sections[i]);
            }
        }
    }
}

// Planes with small whole normals go through the vertices, edges and faces of the cells.
TYPED_TEST(SectionTest, WindsOnceRoundJustThePointsThatTheSolidHolds) {
    using T = TypeParam;
    Generator<double> generator(2, Family::random);
    int counts[2] = {};
    for (int round = 0; round < 60; ++round) {
        CellSolid solid;
        const Triangles<double> faces = round % 3 == 0   ? random_cells(solid, generator)
                                        : round % 3 == 1 ? random_parts(solid, generator)
                                                         : lumpy_ball<double>(8, 2);
        const Mat4d pose = round < 30 ? Mat4d{} : any_pose<T>(generator);
        const Mesh<T> mesh = mesh_of(posed<T>(faces, pose));
        for (int i = 0; i < 6; ++i) {
            const Vec3<T> normal = at<T>(generator.integer(-2, 2), generator.integer(-2, 2),
                                         generator.integer(1, 2) * (i % 2 == 0 ? 1 : -1));
            const Vec3<T> vertex = mesh.triangle(generator.index_below(mesh.size())).a;
            const Plane<T> plane{normal, -dot(normal, vertex)};
            const Loops<T> loops = mesh.section(plane);
            ASSERT_TRUE(are_all_closed(loops));
            const Vec3d up = normalized(Vec3d::from(normal));
            for (int k = 0; k < 40; ++k) {
                const Vec3d point = Vec3d::from(vertex) + cross(up, random_vector(generator) * 3);
                // Not so near the surface that the rounding of the plane, or the step off it, could matter.
                if (round >= 30 && mesh.nearest(Vec3<T>::from(point), T{0.01F})) continue;
                // A face in the plane is a whole step away. One that is nearer may have been crossed by the step.
                const Vec3<T> above = Vec3<T>::from(point + up * 1e-5);
                if (mesh.nearest(above, T{0.92e-5F})) continue;
                const bool is_inside = mesh.contains(above);
                ++counts[int{is_inside}];
                ASSERT_EQ(winding_round(loops, up, point), int{is_inside})
                    << round << describe(plane) << describe(point);
            }
        }
    }
    EXPECT_GT(std::min(counts[0], counts[1]), 2000);
}

TYPED_TEST(SectionTest, IsClosedOnHardInput) {
    using T = TypeParam;
    std::size_t loops = 0;
    for_every_family<T>([&](Generator<T>& generator) {
        for (int i = 0; i < 60; ++i) {
            const Box<T> box = generator.box();
            Triangles<T> faces;
            for (int k = 0; k < 3; ++k) {
                const Triangles<T> part = tetrahedron(generator.triangle(box), generator.point(box));
                if (std::all_of(part.begin(), part.end(), [](const auto& t) { return is_valid(t); }))
                    faces.insert(faces.end(), part.begin(), part.end());
            }
            const Mesh<T> mesh = mesh_of(faces),
                          other = mesh_of(tetrahedron(generator.triangle(box), generator.point(box)));
            const Plane<T> plane = generator.plane(box);
            if (!is_valid(plane) || plane.normal == Vec3<T>{} || !mesh.is_closed()) continue;
            const Loops<T> section = mesh.section(plane);
            ASSERT_TRUE(are_all_closed(section)) << describe(plane);
            for (const Vec3<T>& point : section.items) ASSERT_TRUE(contains(mesh.bounds(), point));
            const auto is_solid = [](const Mesh<T>& own) {
                const auto ways = own.mended_orientation();
                return own.spanned_edges().empty() && std::count(ways.begin(), ways.end(), 0) == 0;
            };
            const Loops<T> curves = mesh.intersection_curves(other);
            ASSERT_TRUE(!is_solid(mesh) || !is_solid(other) || are_all_closed(curves));
            loops += std::min(section.size(), curves.size());
        }
    });
    EXPECT_GT(loops, 100U);
}

TYPED_TEST(SectionTest, ListsCornersAloneAndHolesClockwise) {
    using T = TypeParam;
    Generator<double> generator(1, Family::random);
    Triangles<double> faces;
    add_box(faces, {{0, 0, 0}, {4, 4, 4}}, generator);
    add_box(faces, {{1, 1, 1}, {2, 2, 2}}, generator, -1);
    const Mesh<T> hollow = mesh_of(posed<T>(faces, {}));
    const Loops<T> expected{
        {{0, 0, 1}, {4, 0, 1}, {4, 4, 1}, {0, 4, 1}, {0, 0, 1}, {1, 1, 1}, {1, 2, 1}, {2, 2, 1}, {2, 1, 1}, {1, 1, 1}},
        {0, 5, 10}};
    EXPECT_EQ(hollow.section({{0, 0, 1}, -1}), expected);
    EXPECT_TRUE(hollow.section({{0, 0, 1}, -4}).size() == 0 && hollow.section({{1, 1, 1}, 0}).size() == 0);
    EXPECT_TRUE(Mesh<T>().section({{0, 0, 1}, 0}).size() == 0 && hollow.sections({0, 0, 1}, {}).empty());
    for (const Plane<T>& bad :
         {Plane<T>{{}, 1}, Plane<T>{{infinity<T>, 0, 0}, 1}, Plane<T>{{1, 0, 0}, not_a_number<T>}})
        EXPECT_TRUE(throws<std::invalid_argument>([&] { static_cast<void>(hollow.section(bad)); }));

    // Without the wall at x = 0, the outer line is open, and the hole is still a hole.
    faces.erase(faces.begin(), faces.begin() + 2);
    Loops<T> open = expected;
    open.items.erase(open.items.begin() + 4);
    open.offsets = {0, 4, 9};
    EXPECT_EQ(mesh_of(posed<T>(faces, {})).section({{0, 0, 1}, -1}), open);

    // With each face listed twice the mesh is closed, and so is the line.
    const Triangles<double> once = faces;
    faces.insert(faces.end(), once.begin(), once.end());
    EXPECT_EQ(mesh_of(posed<T>(faces, {})).section({{0, 0, 1}, -1}), expected);
}

// The diagonals of the common wall are cut at points that no number holds.
TYPED_TEST(SectionTest, PartsThatAbutAtASlantGiveOneLoopOfCorners) {
    using T = TypeParam;
    Generator<double> generator(1, Family::random);
    Triangles<double> faces;
    add_box(faces, {{0, 0, 0}, {3, 1, 1}}, generator);
    add_box(faces, {{0, 1, 0}, {3, 2, 2}}, generator);
    for (Triangle<double>& face : faces) {
        for (Vec3d* corner : {&face.a, &face.b, &face.c}) corner->y += corner->x / 3;
    }
    const Mesh<T> mesh = mesh_of(posed<T>(faces, {}));
    for (int tenth = 1; tenth < 10; ++tenth) {
        const T z = static_cast<T>(tenth) / 10;
        EXPECT_EQ(mesh.section({{0, 0, 1}, -z}),
                  (Loops<T>{{{0, 0, z}, {3, 1, z}, {3, 3, z}, {0, 2, z}, {0, 0, z}}, {0, 5}}));
    }
}

TYPED_TEST(SectionTest, ASheetGivesItsLine) {
    using T = TypeParam;
    Triangles<T> wall{{{0, 0, 0}, {2, 0, 0}, {2, 0, 2}}, {{0, 0, 0}, {2, 0, 2}, {0, 0, 2}}};
    EXPECT_EQ(mesh_of(wall).section({{0, 0, 1}, -1}), (Loops<T>{{{0, 0, 1}, {2, 0, 1}}, {0, 2}}));
    for (const Triangle<T>& t : Triangles<T>(wall)) wall.push_back({t.c, t.b, t.a});
    EXPECT_EQ(mesh_of(wall).section({{0, 0, 1}, -1}), (Loops<T>{{{0, 0, 1}, {2, 0, 1}, {0, 0, 1}}, {0, 3}}));
}

// The plane is within a rounding of the long edges, so plain arithmetic would put the cut anywhere along them.
TYPED_TEST(SectionTest, AGrazingPlaneCutsWhereItTrulyDoes) {
    using T = TypeParam;
    const T low = stepped(T{1}, -2), high = stepped(T{1}, 3);
    const Mesh<T> ramp({{0, 3, low - 3}, {4, 3, high - 3}, {0, 0, low}, {4, 0, high}}, {{2, 3, 1}});
    const Loops<T> cut = ramp.section({{0, 1, 1}, -1});
    ASSERT_EQ(cut.items.size(), 2U);
    EXPECT_NEAR(std::max(cut.items[0].y, cut.items[1].y) == cut.items[0].y ? cut.items[1].x : cut.items[0].x, 1, 1e-6);
}

TYPED_TEST(SectionTest, CurvesLieOnBothSurfacesAndClose) {
    using T = TypeParam;
    Generator<double> generator(3, Family::random);
    std::size_t count = 0;
    for (int round = 0; round < 30; ++round) {
        CellSolid ours, theirs;
        const Mat4d pose = round < 15 ? Mat4d{} : any_pose<T>(generator);
        const Triangles<double> faces = random_parts(ours, generator);
        const Mesh<T> a = mesh_of(posed<T>(faces, pose));
        const Mesh<T> b = mesh_of(posed<T>(round % 3 == 0   ? lumpy_ball<double>(8, 3)
                                           : round % 3 == 1 ? faces
                                                            : random_cells(theirs, generator),
                                           pose));
        const Loops<T> curves = a.intersection_curves(b, 2);
        count += curves.size();
        ASSERT_TRUE(are_all_closed(curves)) << round;
        const T error = 8 * std::numeric_limits<T>::epsilon() * length(a.bounds().max) + T{1e-11F};
        for (const Vec3<T>& point : curves.items)
            ASSERT_TRUE(a.nearest(point, error) && b.nearest(point, error)) << round;
        const Mesh<T> dirty = mesh_of(posed<T>(spoiled(faces, flipped | some_twice | shuffled, generator), pose));
        EXPECT_NEAR(total_length(dirty.intersection_curves(b)), total_length(curves), 1000 * error);
    }
    EXPECT_GT(count, 30U);

    // With a slab that is wide enough, they are its section.
    Triangles<double> slab;
    add_box(slab, {{-9, -9, -9}, {9, 9, 0.25}}, generator);
    const Mesh<T> ball = mesh_of(lumpy_ball<T>(12)), below = mesh_of(posed<T>(slab, {}));
    const double area = signed_area(ball.section({{0, 0, 4}, -1}), {0, 0, 1});
    EXPECT_NEAR(signed_area(below.intersection_curves(ball), {0, 0, 1}), area, 1e-5);
    EXPECT_NEAR(signed_area(ball.intersection_curves(below), {0, 0, 1}), -area, 1e-5);
    EXPECT_EQ(ball.intersection_curves(Mesh<T>()).size(), 0U);
}

}  // namespace
}  // namespace boxen::test
