#include "library/meshes.hpp"

namespace boxen::test {
namespace {

template <class T>
struct ContentsTest : testing::Test {};
TYPED_TEST_SUITE(ContentsTest, Reals, );

using FaceList = std::vector<std::array<Index, 3>>;

TYPED_TEST(ContentsTest, GivesBackItsVerticesAndFaces) {
    using T = TypeParam;
    std::vector<Vec3<T>> vertices{{9, 9, 9}, {0, 0, 0}, {4, 0, 0}, {0, 3, 0}, {infinity<T>, 0, 0}, {7, 7, 7}};
    const FaceList faces{{1, 3, 2}, {1, 2, 4}, {1, 2, 2}};
    const Mesh<T> mesh(vertices, faces);
    EXPECT_TRUE(mesh.vertices() == vertices && mesh.faces() == faces);
    EXPECT_EQ(mesh.areas(), (std::vector<T>{6, 0, 0}));
    EXPECT_EQ(mesh.normals(), (std::vector<Vec3<T>>{{0, 0, -1}, {}, {}}));
    for (Vec3<T>& vertex : vertices) vertex.y += 1;
    EXPECT_EQ(mesh.refitted(vertices).vertices(), vertices);
    EXPECT_EQ(Mesh<T>(vertices, FaceList{}).vertices(), vertices);
    EXPECT_TRUE(Mesh<T>().vertices().empty() && Mesh<T>().faces().empty() && Mesh<T>().areas().empty());
}

// Of these two edges, the rounded products are equal, and the true ones differ by 1.
TYPED_TEST(ContentsTest, ASliverHasItsTrueAreaAndNormal) {
    using T = TypeParam;
    const T n = sizeof(T) == 4 ? T{0x1p22} : T{0x1p50};
    const Mesh<T> sliver({{0, 0, 0}, {n, n + 1, 0}, {n + 1, n + 2, 0}}, {{0, 1, 2}});
    EXPECT_TRUE(sliver.areas()[0] == T{0.5} && sliver.normals()[0] == (Vec3<T>{0, 0, -1}));
}

TYPED_TEST(ContentsTest, AQuadIsSplitWithinItself) {
    using T = TypeParam;
    const std::vector<Vec3<T>> dart{{0, 0, 0}, {4, 0, 1}, {1, 1, T{0.25}}, {0, 4, 0}};
    for (int first = 0; first < 4; ++first) {
        const std::vector<std::array<int, 4>> quads{{first, (first + 1) % 4, (first + 2) % 4, (first + 3) % 4}};
        const Mesh mesh(dart, quads);
        EXPECT_TRUE(mesh.size() == 2 && mesh.normals()[0].z > 0 && mesh.normals()[1].z > 0);
        EXPECT_FALSE(mesh.any(Ray<T>{{T{1.5}, T{1.5}, 9}, {0, 0, -1}}));
    }
    const Index quads[][4] = {{0, 1, 2, 3}, {0, 1, 2, 4}};
    EXPECT_EQ(Mesh<T>(dart, std::span(quads, 1)).faces(), (FaceList{{0, 1, 2}, {0, 2, 3}}));
    EXPECT_TRUE(message_of<std::out_of_range>([&] { Mesh<T>(dart, quads); }).starts_with("boxen: face 1 "));
}

TYPED_TEST(ContentsTest, SamplesAreSpreadByArea) {
    using T = TypeParam;
    for (const T scale : {T{1}, largest<T> / 8, least_normal<T> * 0x1p30F}) {
        const Triangles<T> triangles{
            {{}, {}, {}}, {{}, {scale, 0, 0}, {0, scale, 0}}, {{}, {0, 0, 3 * scale}, {0, -scale, 0}}, {{}, {}, {}}};
        const Mesh<T> mesh = mesh_of(triangles);
        const auto [points, indices] = mesh.sample(40'000, 5);
        // Four parts of the first face have a sixteenth of the area each.
        double counts[5] = {};
        for (std::size_t i = 0; i < points.size(); ++i) {
            ASSERT_TRUE(indices[i] == 1 || indices[i] == 2);
            ASSERT_TRUE(i % 50 != 0 || distance(triangles[indices[i]], points[i]) <= scale / 1'000'000);
            const Vec3<T> p = points[i] / scale;
            counts[indices[i] == 2 ? 0 : p.x > 0.5 ? 1 : p.y > 0.5 ? 2 : p.x + p.y < 0.5 ? 3 : 4] += 1;
        }
        for (int k = 0; k < 5; ++k) EXPECT_NEAR(counts[k], k == 0 ? 30'000 : 2500, k == 0 ? 350 : 200);
        EXPECT_EQ(mesh.sample(40'000, 5, 3).points, points);
        EXPECT_TRUE(mesh.sample(9, 5).points[8] == points[8] && mesh.sample(9, 6).points[8] != points[8]);
    }
    EXPECT_TRUE(Mesh<T>().sample(0).points.empty());
    EXPECT_TRUE(throws<std::domain_error>([] { static_cast<void>(mesh_of(Triangles<T>(2)).sample(1)); }));
}

}  // namespace
}  // namespace boxen::test
