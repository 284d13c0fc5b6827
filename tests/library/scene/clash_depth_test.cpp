#include "library/scene/flat_scene.hpp"

namespace boxen::test {
namespace {

template <class T>
struct ClashDepthTest : testing::Test {};
TYPED_TEST_SUITE(ClashDepthTest, Reals, );

/// One mesh of them all, placed for good.
template <class T>
Mesh<T> blocks(const Boxes<T>& boxes, const Mat4<T>& pose = {}) {
    Triangles<T> triangles;
    for (const Box<T>& box : boxes) add_outward_faces(triangles, box);
    for (Triangle<T>& t : triangles) t = {transformed(t.a, pose), transformed(t.b, pose), transformed(t.c, pose)};
    return mesh_of(triangles);
}

/// As instances, or else with the pose in their vertices, where no box fits them.
template <class T>
std::optional<Clash<T>> posed_clash(const Boxes<T>& a, const Boxes<T>& b, const Mat4<T>& pose, bool is_baked,
                                    const ClashOptions<T>& options = {}) {
    Scene<T> scene;
    for (const Boxes<T>* boxes : {&a, &b})
        scene.insert(blocks(*boxes, is_baked ? pose : Mat4<T>{}), is_baked ? Mat4<T>{} : pose);
    const std::vector<Clash<T>> clashes = scene.clashes(options);
    return clashes.empty() ? std::nullopt : std::optional(clashes[0]);
}

template <class T>
Mat4<T> any_pose(Generator<T>& generator, int round) {
    const T far = std::same_as<T, float> ? 200 : 5'000'000;
    const Mat4<T> mirror = Mat4<T>::scaling({1, round % 5 == 4 ? T{-1} : 1, 1});
    return round == 0 ? Mat4<T>{} : random_pose<T>(generator, round % 3 == 0 ? far : 3) * mirror;
}

TYPED_TEST(ClashDepthTest, GrowsWithTheOverlapUpToADuplicate) {
    using T = TypeParam;
    Generator<T> generator(1, Family::random);
    const Box<T> cube{{0, 0, 0}, {2, 2, 2}};
    for (int round = 0; round < 24; ++round) {
        const Mat4<T> pose = any_pose(generator, round);
        for (const T x : {T{1.75}, T{0.5}, T{0.005F}, T{0}}) {
            const Box<T> moved = cube.translated({x, x == 0.5 ? T{0.03F} : 0, 0});
            const Clash<T> clash = posed_clash<T>({cube}, {moved}, pose, round % 2 == 1).value();
            EXPECT_EQ(clash.kind, ClashKind::overlap);
            EXPECT_NEAR(clash.depth, 2 - x, 0.002) << round;
            EXPECT_EQ(clash.duplicate, x == 0) << round;
        }
    }
}

TYPED_TEST(ClashDepthTest, ADuplicateMayBeMeshedAnotherWay) {
    using T = TypeParam;
    Generator<T> generator(2, Family::random);
    const Box<T> whole{{0, 0, 0}, {4, 3, 2}};
    Boxes<T> cells = lattice<T>(4, 3, 2);
    for (int round = 0; round < 6; ++round) {
        const Mat4<T> pose = any_pose(generator, round);
        EXPECT_TRUE(posed_clash<T>({whole}, cells, pose, round % 2 == 1).value().duplicate) << round;
        const Boxes<T> notched(cells.begin() + 1, cells.end());
        EXPECT_FALSE(posed_clash<T>({whole}, notched, pose, round % 2 == 1).value().duplicate) << round;
    }
}

TYPED_TEST(ClashDepthTest, ATouchingShellDoesNotHideAnOverlappingOne) {
    using T = TypeParam;
    const T tenth{0.1F};
    const Boxes<T> posts{{{0, 0, 0}, {tenth, tenth, 2}}, {{0.5, -tenth, 0}, {1, 0, 2}}};
    for (int i = 0; i < 200; ++i) {
        const Mat4<T> pose = Mat4<T>::rotation({0, 0, 1}, static_cast<T>(i) / 50);
        EXPECT_NEAR(posed_clash<T>(posts, {{{-10, 0, 0}, {10, 10, 2 * tenth}}}, pose, i % 2 == 1).value().depth, 0.1,
                    0.008)
            << i;
    }
}

TYPED_TEST(ClashDepthTest, RoundingIsATouch) {
    using T = TypeParam;
    const auto wall = [](T from, T to) { return Boxes<T>{{{from, 0, 0}, {to, 0.25, 3}}}; };
    const T joint{0.3F};
    for (int degrees = 0; degrees < 90; ++degrees) {
        const Mat4<T> pose = Mat4<T>::rotation({0, 0, 1}, static_cast<T>(degrees * std::numbers::pi / 180));
        for (const int steps : {-1, 0, 1}) {
            const Boxes<T> first = wall(-4, stepped(joint, steps));
            EXPECT_EQ(posed_clash(first, wall(joint, 5), pose, degrees % 2 == 1).value().kind, ClashKind::touch);
        }
    }
}

TYPED_TEST(ClashDepthTest, AToleranceTakesInShallowOverlapsAndNarrowGaps) {
    using T = TypeParam;
    Generator<T> generator(3, Family::random);
    const ClashOptions<T> options{.clearance = T{0.03F}, .tolerance = T{0.01F}};
    for (int round = 0; round < 12; ++round) {
        const Mat4<T> pose = any_pose(generator, round);
        const auto at_gap = [&](double gap) {
            const Box<T> pipe{{static_cast<T>(gap), 1, 1}, {3, T{1.25}, T{1.25}}};
            return posed_clash<T>({{{-1, 0, 0}, {0, 4, 3}}}, {pipe}, pose, round % 2 == 1, options);
        };
        EXPECT_EQ(at_gap(-0.02).value().kind, ClashKind::overlap);
        for (const double gap : {-0.009, 0.0, 0.009}) {
            const Clash<T> touch = at_gap(gap).value();
            EXPECT_TRUE(touch.kind == ClashKind::touch && touch.depth == 0 && touch.distance == 0);
        }
        EXPECT_EQ(at_gap(0.011).value().kind, ClashKind::close);
        EXPECT_FALSE(at_gap(0.031));
    }
}

/// A solid of unit cells within a cube of six.
template <class T>
struct Cells {
    Boxes<T> parts;  // which may overlap
    Boxes<T> outside;

    explicit Cells(Generator<T>& generator) {
        for (int count = generator.integer(1, 3); count > 0; --count) {
            Box<T>& box = parts.emplace_back();
            for (int k = 0; k < 3; ++k) {
                const int low = generator.integer(0, 3);
                box.min[k] = static_cast<T>(low);
                box.max[k] = static_cast<T>(generator.integer(low + 1, 6));
            }
        }
        for (const Box<T>& cell : lattice<T>(8, 8, 8)) {
            const Box<T> moved = cell.translated({-1, -1, -1});
            if (!holds(moved.center())) outside.push_back(moved);
        }
    }

    [[nodiscard]] bool holds(const Vec3<T>& point) const {
        return std::any_of(parts.begin(), parts.end(), [&](const Box<T>& box) { return contains(box, point); });
    }
    [[nodiscard]] T depth_of(const Vec3<T>& point) const {
        T least = infinity<T>;
        for (const Box<T>& cell : outside) least = std::min(least, distance_squared(cell, point));
        return std::sqrt(least);
    }
};

TYPED_TEST(ClashDepthTest, MatchesASearchOfTheLattice) {
    using T = TypeParam;
    Generator<T> generator(4, Family::lattice), poses(5, Family::random);
    for (int round = 0; round < 40; ++round) {
        const Cells<T> a(generator), b(generator);
        const auto depth_at = [&](const Vec3<T>& point) {
            if (!a.holds(point) || !b.holds(point)) return T{0};
            const T in_a = a.depth_of(point), in_b = b.depth_of(point);
            return std::min(in_a, in_b) == 0 ? in_a + in_b : 2 * std::min(in_a, in_b);
        };
        T sampled = 0;
        for (const Box<T>& node : lattice<T>(13, 13, 13)) sampled = std::max(sampled, depth_at(node.min / 2));
        const Mat4<T> pose = any_pose(poses, round);
        const std::optional<Clash<T>> clash = posed_clash(a.parts, b.parts, pose, round % 2 == 1);
        ASSERT_EQ(clash && clash->kind == ClashKind::overlap, sampled > 0) << round;
        if (sampled == 0) continue;
        EXPECT_GE(clash->depth, 0.9 * sampled) << round;
        // The depth may peak between the samples, so the points must show that it is no less than is said.
        const auto back = [&](const Vec3<T>& point) {
            Vec3<T> way = point - transformed(Vec3<T>{}, pose), own;
            for (int k = 0; k < 3; ++k) own[k] = dot(way, Vec3<T>{pose(0, k), pose(1, k), pose(2, k)});
            return own;
        };
        const Vec3<T> p = back(clash->point_a), q = back(clash->point_b), middle = (p + q) / 2;
        const T shown = std::max({b.depth_of(p), a.depth_of(q), 2 * std::min(a.depth_of(middle), b.depth_of(middle))});
        EXPECT_LE(clash->depth, shown + 0.001) << round;
    }
}

TYPED_TEST(ClashDepthTest, HardTetrahedraClashWhereTheyCollide) {
    using T = TypeParam;
    for_every_family<T>([](Generator<T>& generator) {
        for (const Box<T>& box : generator.boxes(12)) {
            Scene<T> scene;
            for (int i = 0; i < 2; ++i) {
                const auto [a, b, c] = generator.triangle(box);
                const Vec3<T> d = generator.point(box);
                scene.insert(mesh_of<T>({{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}}));
            }
            const std::vector<Clash<T>> exact = scene.clashes({.tolerance = 0}), usual = scene.clashes();
            ASSERT_EQ(exact.size(), scene.collides(0, 1) ? 1U : 0U);
            ASSERT_GE(usual.size(), exact.size());
            for (const Clash<T>& clash : usual) {
                EXPECT_TRUE(clash.depth >= 0 && is_valid(clash.point_a) && is_valid(clash.point_b));
                EXPECT_TRUE(clash.kind == ClashKind::touch || exact.at(0).kind == ClashKind::overlap);
            }
        }
    });
}

TYPED_TEST(ClashDepthTest, SheetsThatCrossOverlap) {
    using T = TypeParam;
    const Mesh<T> level = mesh_of<T>({{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}});
    for (const T low : {T{-1}, -std::numeric_limits<T>::epsilon()}) {
        Scene<T> scene;
        scene.insert(level);
        scene.insert(mesh_of<T>({{{1, 1, low}, {2, 1, 1}, {1, 2, 1}}}));
        EXPECT_EQ(scene.clashes().at(0).kind, low == -1 ? ClashKind::overlap : ClashKind::touch);
        EXPECT_EQ(scene.clashes({.tolerance = 0}).at(0).kind, ClashKind::overlap);
    }
}

TYPED_TEST(ClashDepthTest, SetsPickThePairsAndTheirSides) {
    using T = TypeParam;
    Scene<T> scene;
    for (int i = 0; i < 5; ++i) scene.insert(blocks<T>({{at<T>(i, 0, 0), at<T>(i + 9, 1, 1)}}));
    scene.remove(4);
    const auto pairs = [&](const std::vector<Index>& a, const std::vector<Index>& b) {
        std::vector<std::pair<Index, Index>> found;
        for (const Clash<T>& clash : scene.clashes({.a = a, .b = b})) found.emplace_back(clash.a, clash.b);
        return found;
    };
    using Pairs = std::vector<std::pair<Index, Index>>;
    EXPECT_EQ(pairs({3, 2, 3}, {0}), (Pairs{{2, 0}, {3, 0}}));
    EXPECT_EQ(pairs({2}, {}), (Pairs{{2, 0}, {2, 1}, {2, 3}}));
    EXPECT_EQ(pairs({}, {1}), (Pairs{{0, 1}, {2, 1}, {3, 1}}));
    EXPECT_EQ(pairs({1, 2}, {0, 1, 2}), (Pairs{{1, 0}, {1, 2}, {2, 0}}));
    EXPECT_TRUE(throws<std::out_of_range>([&] { pairs({5}, {}); }));
    EXPECT_TRUE(throws<std::logic_error>([&] { pairs({}, {4}); }));
    for (const T tolerance : {T{-1}, not_a_number<T>})
        EXPECT_TRUE(throws<std::invalid_argument>([&] { static_cast<void>(scene.clashes({.tolerance = tolerance})); }));
}

}  // namespace
}  // namespace boxen::test
