// A long call polls by the work that it has done, tells its progress, and stops cleanly when the poll throws.

#include <boxen/boxen.hpp>

#include <atomic>
#include <thread>

#include "library/meshes.hpp"
#include "library/work.hpp"

namespace boxen::test {
namespace {

using LongCall = std::function<void(const Execution&)>;

struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("cancelled") {}
};

/// Each is of few queries, and each query of much work.
std::vector<std::pair<const char*, LongCall>> heavy_calls() {
    static const Boxes<float> boxes = lattice<float>(40, 40, 40);
    static const BoxTreef tree(boxes);
    // Every triangle's box holds the origin, so that no tree can prune.
    static const Meshf mesh = [] {
        Generator<float> generator(1, Family::random);
        const auto near = [&](int x, int y, int z) { return at<float>(x, y, z) + random_vector(generator) / 2; };
        Triangles<float> triangles(20'000);
        for (Trianglef& triangle : triangles) triangle = {near(2, 2, 2), near(-2, -2, 2), near(2, -2, -2)};
        return mesh_of(triangles);
    }();
    static const std::vector<Vec3f> points(8, {0.01F, 0.02F, 0.03F});
    static const std::vector<Rayf> rays(8, {points[0], {-1, 2, -3}});
    // Its instances lie within each other, and do not meet.
    static const Scenef scene = [] {
        Scenef nested;
        nested.insert(mesh_of(lumpy_ball<float>(100)));
        nested.insert(nested.mesh(0), Mat4f::scaling({0.999F, 0.999F, 0.999F}));
        return nested;
    }();
    const auto ball = [](std::size_t) { return Spheref{{0, 0, 0}, 99}; };
    return {
        {"build", [](const auto& how) { static_cast<void>(BoxTreef(boxes, how)); }},
        {"nearest_each",
         [](const auto& how) { static_cast<void>(tree.nearest_each(std::span(points).first(1), 50'000, how)); }},
        {"find_each", [ball](const auto& how) { static_cast<void>(tree.find_each(Indexed(4, ball), how)); }},
        {"pairs", [](const auto& how) { static_cast<void>(tree.pairs(how)); }},
        {"Mesh::find",
         [](const auto& how) {
             Indices found;
             mesh.find(mesh.bounds(), found, how);
         }},
        {"Mesh::first_hits",
         [](const auto& how) {
             std::vector<std::optional<MeshHitf>> hits(rays.size());
             mesh.first_hits(std::span(rays), hits, how);
         }},
        {"Mesh::all_hits_each", [](const auto& how) { static_cast<void>(mesh.all_hits_each(std::span(rays), how)); }},
        {"Mesh::nearest_each",
         [](const auto& how) {
             std::vector<std::optional<MeshPointf>> found(points.size());
             mesh.nearest_each(points, found, 9.0F, how);
         }},
        {"self_intersections", [](const auto& how) { static_cast<void>(mesh.self_intersections(how)); }},
        {"Scene::intersects", [](const auto& how) { static_cast<void>(scene.intersects(0, 1, how)); }},
        {"Scene::closest_points", [](const auto& how) { static_cast<void>(scene.closest_points(0, 1, 9, how)); }},
        {"clashes", [](const auto& how) { static_cast<void>(scene.clashes(0, how)); }},
        {"signed_distances",
         [](const auto& how) {
             float distances[8];
             mesh.signed_distances(points, distances, how);
         }},
        {"winding_numbers",
         [](const auto& how) {
             double numbers[8];
             mesh.winding_numbers(points, numbers, how);
         }},
        {"contains_each", [](const auto& how) {
             bool inside[8];
             mesh.contains_each(points, inside, Inside::even_odd, how);
         }}};
}

TEST(CancellationTest, PollsWithinHeavyQueriesAndStopsAtOnce) {
    for (const auto& named : heavy_calls()) {
        int polls = 0;
        const auto poll = [&](double) {
            if (++polls == 5) throw Cancelled();
        };
        EXPECT_TRUE(throws<Cancelled>([&] { named.second({1, poll}); })) << named.first;
        EXPECT_EQ(polls, 5) << named.first;
    }
}

TEST(CancellationTest, PollsOnTheCallersThreadAloneAndStopsTheOthers) {
    const BoxTreef tree(lattice<float>(20, 20, 20));
    constexpr std::size_t count = 1'000'000;
    std::atomic<std::size_t> asked = 0;
    const auto ball = [&](std::size_t) {
        ++asked;
        return Spheref{{0, 0, 0}, 9};
    };
    const auto poll = [&, caller = std::this_thread::get_id()](double) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        if (asked > 100) throw Cancelled();
    };
    for (const unsigned threads : thread_counts) {
        asked = 0;
        EXPECT_TRUE(throws<Cancelled>([&] {
            static_cast<void>(tree.find_each(Indexed(count, ball), {threads, poll}));
        }));
        EXPECT_LT(asked, count / 2);
    }
}

TEST(ProgressTest, RisesInSmallStepsToNearlyOne) {
    const Boxes<float> boxes = lattice<float>(50, 50, 50);
    const BoxTreef tree(boxes);
    const BoxArrayf array(boxes);
    const Meshf mesh = mesh_of(lumpy_ball<float>(60));
    Generator<float> generator(1, Family::random);
    std::vector<Vec3f> points(60'000);
    std::vector<Rayf> rays;
    rays.reserve(points.size());
    for (Vec3f& point : points) rays.push_back({point = random_vector(generator), random_vector(generator)});
    const auto flags = std::make_unique<bool[]>(points.size());
    const std::span<bool> answers(flags.get(), points.size());
    Scenef scene;
    for (int i = 0; i < 40; ++i) scene.insert(mesh, Mat4f::translation({static_cast<float>(i), 0, 0}));
    const Gridf grid(mesh.bounds(), {40, 40, 40});
    const std::pair<const char*, LongCall> calls[] = {
        {"build", [&](const auto& how) { static_cast<void>(BoxTreef(boxes, how)); }},
        {"pairs", [&](const auto& how) { static_cast<void>(tree.pairs(how)); }},
        {"pairs of arrays", [&](const auto& how) { static_cast<void>(array.pairs(array, how)); }},
        {"any_hits of an array", [&](const auto& how) { array.any_hits(rays, answers, how); }},
        {"any_hits", [&](const auto& how) { mesh.any_hits(rays, answers, how); }},
        {"all_hits_each", [&](const auto& how) { static_cast<void>(mesh.all_hits_each(rays, how)); }},
        {"contains_each", [&](const auto& how) { mesh.contains_each(points, answers, Inside::winding, how); }},
        {"voxelize", [&](const auto& how) { static_cast<void>(voxelize(mesh, grid, Fill::solid, how)); }},
        {"clashes", [&](const auto& how) { static_cast<void>(scene.clashes(0, how)); }}};
    for (const auto& named : calls) {
        for (const unsigned threads : {1U, 2U}) {
            double last = 0, longest_step = 0;
            named.second({threads, [&](double done) {
                              EXPECT_TRUE(last <= done && done <= 1)
                                  << named.first << " went from " << last << " to " << done;
                              longest_step = std::max(longest_step, done - last);
                              last = done;
                          }});
            // Another thread may do any share while this one waits for a core.
            EXPECT_TRUE(threads > 1 || std::max(longest_step, 1 - last) < 0.25)
                << named.first << ": " << longest_step << ", " << last;
        }
    }
}

TEST(CancellationTest, ARefitThatIsCancelledChangesNothing) {
    const Boxes<float> boxes = lattice<float>(30, 30, 30);
    BoxTreef tree(boxes);
    Generator<float> generator(1, Family::random);
    const Boxes<float> moved = scattered<float>(generator, boxes.size(), 1);
    const auto poll = [](double) { throw Cancelled(); };
    EXPECT_TRUE(throws<Cancelled>([&] { tree.refit(moved, {1, poll}); }));
    expect_whole(tree, boxes);
}

}  // namespace
}  // namespace boxen::test
