#include "library/scene/flat_scene.hpp"
#include "support/triangle_errors.hpp"

namespace boxen::test {
namespace {

template <class T>
struct ClashTest : testing::Test {};
TYPED_TEST_SUITE(ClashTest, Reals, );

using Kind = std::optional<ClashKind>;

template <class T>
Mesh<T> block(const Box<T>& box) {
    Triangles<T> triangles;
    add_outward_faces(triangles, box);
    return mesh_of(triangles);
}

/// The outward faces that no two cells share, each cut along either diagonal.
template <class T>
Mesh<T> skin_of(const Boxes<T>& cells, Generator<T>& generator) {
    Triangles<T> all, skin;
    for (const Box<T>& cell : cells) add_outward_faces(all, cell);
    for (std::size_t i = 0; i < all.size(); i += 2) {
        const Box<T> face = bounds_of(all[i]);
        if (std::count_if(cells.begin(), cells.end(), [&](const Box<T>& cell) { return contains(cell, face); }) > 1)
            continue;
        Triangle<T> s = all[i], t = all[i + 1];
        if (s.c != t.b) std::swap(s, t);
        if (generator.one_in(2)) std::tie(s, t) = std::pair{Triangle<T>{s.a, s.b, t.c}, Triangle<T>{s.b, s.c, t.c}};
        skin.insert(skin.end(), {s, t});
    }
    return mesh_of(skin);
}

/// Of edge 2, so that whole offsets also give half steps. Some are blocks, and some have a hollow.
template <class T>
Boxes<T> random_cells(Generator<T>& generator) {
    Boxes<T> cells =
        generator.one_in(3) ? lattice<T>(3, 3, 3) : lattice<T>(generator.integer(1, 3), generator.integer(1, 2), 1);
    if (cells.size() == 27 && generator.one_in(2)) cells.erase(cells.begin() + 13);
    const int dropped = generator.integer(0, 2);
    cells.erase(std::remove_if(cells.begin() + 1, cells.end(),
                               [&](const Box<T>&) { return generator.integer(1, 3) <= dropped; }),
                cells.end());
    for (Box<T>& cell : cells) cell = {cell.min * 2, cell.max * 2};
    return cells;
}

/// It maps the lattice onto itself, and may mirror.
template <class T>
Mat4<T> exact_turn(Generator<T>& generator) {
    Mat4<T> turn = Mat4<T>::scaling(at<T>(generator.one_in(2) ? 1 : -1, generator.one_in(2) ? 1 : -1, 1));
    for (int i = 0; i < 2; ++i) std::swap(turn.rows[generator.index_below(3)], turn.rows[generator.index_below(3)]);
    return turn;
}

template <class T>
Mat4<T> exact_shear(Generator<T>& generator) {
    Mat4<T> product = Mat4<T>::translation(at<T>(generator.integer(-999, 999), 5, -77));
    for (int i = 0; i < 3; ++i) {
        Mat4<T> shear;
        shear.rows[0][1] = static_cast<T>(generator.integer(-3, 3));
        product = product * shear * exact_turn(generator);
    }
    return product;
}

template <class T>
std::pair<Kind, T> clash_of_cells(const Boxes<T>& a, const Boxes<T>& b, T clearance) {
    T least = infinity<T>;
    for (const Box<T>& p : a) {
        for (const Box<T>& q : b) {
            if (interiors_intersect(p, q)) return {ClashKind::overlap, 0};
            least = std::min(least, distance_squared(p, q));
        }
    }
    return {least == 0                       ? Kind(ClashKind::touch)
            : least <= clearance * clearance ? Kind(ClashKind::close)
                                             : Kind(),
            std::sqrt(least)};
}

/// The points lie on the surfaces, as far apart as is said, and one of them is truly that deep. Or they are the ends of
/// a diameter of a ball in both solids.
template <class T>
void expect_witnessed(const Clash<T>& clash, const Mesh<T>& a, const Mesh<T>& b) {
    const T error = 64 * std::numeric_limits<T>::epsilon() * (1 + length(clash.point_a));
    const T a_in_b = b.signed_distance(clash.point_a), b_in_a = a.signed_distance(clash.point_b);
    EXPECT_NEAR(length(clash.point_a - clash.point_b), clash.distance + clash.depth,
                error + 5 * static_cast<T>(relative_distance_error<T>) * (clash.distance + clash.depth));
    EXPECT_TRUE(clash.kind == ClashKind::overlap || clash.depth == 0);
    EXPECT_EQ(clash.kind == ClashKind::close, clash.distance > 0);
    if (clash.kind == ClashKind::overlap && clash.depth == 0) {
        EXPECT_LE(std::max(a_in_b, b_in_a), error);
        return;
    }
    const Vec3<T> middle = (clash.point_a + clash.point_b) / 2;
    if (clash.depth > 0 && std::max(a.signed_distance(middle), b.signed_distance(middle)) <= error - clash.depth / 2)
        return;
    EXPECT_LE(a.nearest(clash.point_a)->distance + b.nearest(clash.point_b)->distance, error);
    EXPECT_TRUE(clash.depth == 0 || std::min(a_in_b, b_in_a) <= -clash.depth);
}

template <class T>
void expect_clashes(const Scene<T>& scene, T clearance, const std::function<Kind(Index, Index)>& expected) {
    const FlatScene<T> flat(scene);
    for (const std::optional<T> tolerance : {std::optional<T>(0), std::optional<T>()}) {
        const std::vector<Clash<T>> clashes = scene.clashes({clearance, tolerance});
        EXPECT_TRUE(scene.clashes({clearance, tolerance}, 0) == clashes);
        auto next = clashes.begin();
        for (Index a = 0; a < scene.size(); ++a) {
            for (Index b = a + 1; b < scene.size(); ++b) {
                SCOPED_TRACE(testing::Message() << "instances " << a << " and " << b << (tolerance ? ", exactly" : ""));
                const bool is_listed = next != clashes.end() && next->a == a && next->b == b;
                ASSERT_EQ(is_listed ? Kind(next->kind) : Kind(), expected(a, b));
                if (is_listed) expect_witnessed(*next++, flat.parts[a], flat.parts[b]);
            }
        }
        EXPECT_TRUE(next == clashes.end());
    }
}

TYPED_TEST(ClashTest, SolidsOfCubesClashAsTheirCells) {
    using T = TypeParam;
    Generator<T> generator(1, Family::lattice);
    on_every_target([&] {
        for (const int step : {1, 2, 2}) {
            Scene<T> scene, sheared;
            std::vector<Boxes<T>> solids;
            const Mat4<T> shear = exact_shear(generator);
            const auto offset = [&] { return generator.integer(-2, 2) * step; };
            for (int i = 0; i < 12; ++i) {
                Boxes<T> cells = random_cells(generator);
                const Mat4<T> pose = Mat4<T>::translation(at<T>(offset(), offset(), offset())) * exact_turn(generator);
                sheared.insert(scene.mesh(scene.insert(skin_of(cells, generator), pose)), shear * pose);
                for (Box<T>& cell : cells) cell = transformed(cell, pose);
                solids.push_back(cells);
            }
            expect_clashes<T>(scene, 2,
                              [&](Index a, Index b) { return clash_of_cells<T>(solids[a], solids[b], 2).first; });
            expect_clashes<T>(sheared, 0,
                              [&](Index a, Index b) { return clash_of_cells<T>(solids[a], solids[b], 0).first; });
            for (const Clash<T>& clash : scene.clashes(2))
                EXPECT_FLOAT_EQ(static_cast<float>(clash.distance),
                                static_cast<float>(clash_of_cells<T>(solids[clash.a], solids[clash.b], 2).second));
        }
    });
}

/// By separating axes, in integers that are small enough to be exact.
template <class T>
Kind clash_of_tetrahedra(const std::array<Vec3<T>, 4>& a, const std::array<Vec3<T>, 4>& b) {
    std::vector<Vec3<T>> edges;
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t k = 0; k < i; ++k) edges.insert(edges.end(), {a[i] - a[k], b[i] - b[k]});
    }
    T widest = -infinity<T>;
    for (std::size_t i = 0; i < edges.size() * edges.size(); ++i) {
        const Vec3<T> axis = cross(edges[i / edges.size()], edges[i % edges.size()]);
        T gap = infinity<T>;
        for (std::size_t k = 0; k < 16; ++k) gap = std::min(gap, dot(axis, a[k / 4] - b[k % 4]));
        if (axis != Vec3<T>{}) widest = std::max(widest, gap);
    }
    return widest < 0 ? Kind(ClashKind::overlap) : widest == 0 ? Kind(ClashKind::touch) : Kind();
}

TYPED_TEST(ClashTest, TetrahedraClashBySeparatingAxes) {
    using T = TypeParam;
    Generator<T> generator(2, Family::lattice);
    for (const int size : {1, 2, 3}) {
        const auto corner = [&] {
            return at<T>(generator.integer(0, size), generator.integer(0, size), generator.integer(0, size));
        };
        Scene<T> scene;
        std::vector<std::array<Vec3<T>, 4>> solids;
        while (solids.size() < 24) {
            const Vec3<T> a = corner(), b = corner(), c = corner(), d = corner();
            if (dot(cross(b - a, c - a), d - a) == 0) continue;
            solids.push_back({a, b, c, d});
            scene.insert(mesh_of<T>({{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}}));
        }
        expect_clashes<T>(scene, 0, [&](Index a, Index b) { return clash_of_tetrahedra(solids[a], solids[b]); });
    }
}

template <class T>
std::optional<Clash<T>> clash_of(const Mesh<T>& a, const Mesh<T>& b, const ClashOptions<T>& options = {}) {
    Scene<T> scene;
    scene.insert(a);
    scene.insert(b);
    const std::vector<Clash<T>> clashes = scene.clashes(options);
    return clashes.empty() ? std::nullopt : std::optional(clashes[0]);
}

template <class T>
Kind kind_of(const Mesh<T>& a, const Mesh<T>& b, const ClashOptions<T>& options) {
    const auto clash = clash_of(a, b, options), reversed = clash_of(b, a, options);
    EXPECT_EQ(clash ? Kind(clash->kind) : Kind(), reversed ? Kind(reversed->kind) : Kind());
    return clash ? Kind(clash->kind) : Kind();
}

/// Where the exact kind is also that by default.
template <class T>
Kind kind_of(const Mesh<T>& a, const Mesh<T>& b, T clearance = 0) {
    const Kind kind = kind_of(a, b, ClashOptions<T>{clearance});
    EXPECT_EQ(kind, kind_of(a, b, ClashOptions<T>{clearance, 0}));
    return kind;
}

TYPED_TEST(ClashTest, TellsTheOrdinaryCasesOfABuildingApart) {
    using T = TypeParam;
    const auto wall = [](T from, T to) { return block<T>({{from, 0, 0}, {to, T{0.25}, 3}}); };
    EXPECT_EQ(kind_of(wall(0, 4), wall(T{3.95F}, 8)), ClashKind::overlap);
    EXPECT_EQ(kind_of(wall(0, 4), wall(stepped<T>(4, -1), 8), {.tolerance = 0}), ClashKind::overlap);
    EXPECT_EQ(kind_of(wall(0, 4), wall(4, 8)), ClashKind::touch);
    EXPECT_EQ(kind_of(wall(0, 4), wall(stepped<T>(4, 1), 8), {.tolerance = 0}), Kind());
    EXPECT_EQ(kind_of(wall(0, 4), wall(5, 8), T{1}), ClashKind::close);
    EXPECT_EQ(kind_of(wall(0, 4), wall(5, 8), stepped<T>(1, -1)), Kind());
    EXPECT_EQ(kind_of(wall(0, 4), wall(0, 4)), ClashKind::overlap);
    EXPECT_NEAR(clash_of(wall(0, 4), wall(T{3.95F}, 8))->depth, 0.05, 0.002);

    const Mesh<T> room = block<T>({{0, 0, 0}, {8, 8, 8}});
    EXPECT_EQ(kind_of(room, block(cube_at<T>(3, 3, 0))), ClashKind::overlap);
    EXPECT_EQ(kind_of(room, block(cube_at<T>(8, 8, 3))), ClashKind::touch);
    EXPECT_EQ(kind_of(room, block(cube_at<T>(8, 8, 8))), ClashKind::touch);
    EXPECT_NEAR(clash_of(room, block(cube_at<T>(1, 3, 3)))->depth, 2, 0.07);

    Generator<T> generator(3, Family::lattice);
    for (const int layers : {1, 3}) {
        Boxes<T> cells = lattice<T>(3, 3, layers);
        const Box<T> peg = cells[cells.size() / 2];
        std::erase(cells, peg);
        const Mesh<T> holed = skin_of(cells, generator);
        EXPECT_EQ(kind_of(holed, block(peg)), ClashKind::touch);
        EXPECT_EQ(kind_of(holed, block(peg.expanded(T{0.125}))), ClashKind::overlap);
        EXPECT_EQ(kind_of(holed, block(peg.expanded(T{-0.125}))), Kind());
    }
}

template <class T>
Mesh<T> pipe(T radius, T half_length) {
    Triangles<T> triangles;
    const auto rim = [&](int i, T z) {
        const double turn = std::numbers::pi * (i % 24) / 12;
        return Vec3<T>{radius * static_cast<T>(std::cos(turn)), radius * static_cast<T>(std::sin(turn)), z};
    };
    const T h = half_length;
    for (int i = 0; i < 24; ++i) {
        const Vec3<T> a = rim(i, -h), b = rim(i + 1, -h), c = rim(i + 1, h), d = rim(i, h);
        triangles.insert(triangles.end(), {{a, b, c}, {a, c, d}, {b, a, {0, 0, -h}}, {d, c, {0, 0, h}}});
    }
    return mesh_of(triangles);
}

TYPED_TEST(ClashTest, FindsTheDepthOfLongThinPartsThatCross) {
    using T = TypeParam;
    Generator<T> generator(4, Family::random);
    const Mesh<T> slab = block<T>({{-10, -5, T{-0.1F}}, {10, 5, T{0.1F}}}), tube = pipe<T>(T{0.1F}, 10);
    const Mesh<T> post = block<T>({{0, 0, -6}, {T{0.1F}, T{0.1F}, 6}});
    const Mat4<T> tipped = Mat4<T>::rotation({1, 0, 0}, T{1.5});
    for (int i = 0; i < 20; ++i) {
        const Mat4<T> pose = random_pose<T>(generator, 5), shift = Mat4<T>::translation(random_vector(generator) * 4);
        const Mat4<T> along = Mat4<T>::translation({0, 0, generator.uniform() * 8});
        // The common solid is as thick as the thinner part.
        for (const auto& [a, b, placed, thickness] : {std::tuple{slab, post, shift, 0.1},
                                                      {slab, tube, shift, 0.2},
                                                      {slab, slab, shift * tipped, 0.2},
                                                      {tube, tube, along * tipped * along, 0.2}}) {
            Scene<T> scene;
            scene.insert(a, pose);
            scene.insert(b, pose * placed);
            const T depth = scene.clashes().at(0).depth;
            EXPECT_TRUE(depth > 0.9 * thickness && depth <= 1.001 * thickness)
                << depth << " with " << a.size() << " and " << b.size();
        }
    }
}

TYPED_TEST(ClashTest, GivesOtherMeshesWhatItSays) {
    using T = TypeParam;
    const Mesh<T> room = block<T>({{0, 0, 0}, {8, 8, 8}});
    const auto sheet = [](int low, int high, int z) {
        return mesh_of<T>({{at<T>(low, low, z), at<T>(high, low, z), at<T>(low, high, z)}});
    };
    EXPECT_EQ(kind_of(room, sheet(-1, 7, 4)), ClashKind::overlap);
    EXPECT_EQ(kind_of(room, sheet(1, 7, 4)), ClashKind::overlap);
    EXPECT_EQ(kind_of(room, sheet(0, 8, 4)), ClashKind::overlap);
    EXPECT_EQ(kind_of(room, sheet(-1, 7, 8)), ClashKind::touch);
    EXPECT_EQ(kind_of(room, sheet(-1, 7, 9), T{1}), ClashKind::close);
    EXPECT_EQ(kind_of(sheet(0, 4, 0), sheet(1, 7, 0)), ClashKind::touch);
    Triangles<T> unoriented;
    add_faces(unoriented, room.bounds());
    EXPECT_EQ(kind_of(mesh_of(unoriented), block(cube_at<T>(3, 3, 0))), ClashKind::overlap);
    EXPECT_EQ(kind_of(mesh_of(unoriented), block(cube_at<T>(3, 3, -1))), ClashKind::touch);
    for (const int size : {2, 4, 16}) {
        Scene<T> scene;
        scene.insert(room);
        scene.insert(room, Mat4<T>::translation({4, 4, 4}) * Mat4<T>::scaling(at<T>(size, size, 0) / 8));
        EXPECT_EQ(scene.clashes().at(0).kind, ClashKind::overlap);
    }
    const auto bottomless = [](int from, int to) {
        Triangles<T> triangles;
        add_outward_faces<T>(triangles, {at<T>(from, 0, 0), at<T>(to, 1, 3)});
        std::erase_if(triangles, [](const Triangle<T>& t) { return bounds_of(t).max.z == 0; });
        return mesh_of(triangles);
    };
    EXPECT_EQ(kind_of(bottomless(0, 4), bottomless(3, 8)), ClashKind::overlap);
    EXPECT_EQ(kind_of(bottomless(0, 4), bottomless(4, 8)), ClashKind::touch);
    EXPECT_EQ(kind_of(room, Mesh<T>(), infinity<T>), Kind());
}

TEST(ClashScaleTest, AFaceOfNoAreaDoesNotHideABuriedPart) {
    for (const double s : {0x1p-600, 1.0, 0x1p600}) {
        const Vec3d a{0, 2 * s, 2 * s}, b{2 * s, s, s}, c{2 * s, 3 * s, s}, d{2 * s, 2 * s, 3 * s}, m = (a + b) / 2;
        Triangles<double> faces{{a, m, b}, {m, a, d}, {b, m, d}, {a, b, c}, {c, b, d}, {a, c, d}};
        for (int turn = 0; turn < 6; ++turn) {
            std::rotate(faces.begin(), faces.begin() + 1, faces.end());
            EXPECT_EQ(kind_of(block<double>({{0, 0, 0}, {4 * s, 4 * s, 4 * s}}), mesh_of(faces)), ClashKind::overlap);
        }
    }
}

}  // namespace
}  // namespace boxen::test
