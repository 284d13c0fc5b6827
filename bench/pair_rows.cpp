// Mesh against mesh, and the clashes of a scene.
#include <boxen/boxen.hpp>

#include "rows.hpp"

namespace boxen::bench {
namespace {

template <class T>
Mesh<T> built(const peers::Mesh& mesh) {
    return {mesh.vertices, mesh.faces};
}

/// The bunny, and in the same mesh a turned copy that crosses it.
peers::Mesh crossed_bunnies() {
    const peers::Mesh& bunny = mesh_named("bunny");
    const Mat4f pose = random_poses(1, 0.2F)[0];
    const auto shift = static_cast<Index>(bunny.vertices.size());
    peers::Mesh both = bunny;
    for (const peers::Point& p : bunny.vertices) both.vertices.push_back(plain(transformed(Vec3f::from(p), pose)));
    for (const auto& [a, b, c] : bunny.faces) both.faces.push_back({a + shift, b + shift, c + shift});
    return both;
}

template <class T>
Work self_intersections(const peers::Mesh& mesh) {
    return {1, 2, [=](double* answers) { peers::summarize_pairs(built<T>(mesh).self_intersections(), answers); }};
}

void add_self_intersection_rows(const std::string& data, const std::function<peers::Mesh()>& mesh) {
    const std::string name = "pairs/self_intersections/" + data;
    const auto in_float = [=] { return self_intersections<float>(mesh()); };
    const auto cgal = [=] { return Work{1, 2, peers::cgal_self_intersections(mesh())}; };
    add_row(name, "mesh, build included", {{"boxen", in_float}, {"CGAL", cgal, times_as_fast(4)}});
    add_double_row(
        name, "mesh", [=] { return self_intersections<double>(mesh()); }, in_float);
}

/// Moves the second of two instances to each pose, and asks about them.
template <class T, class Ask>
Work for_each_pose(const std::string& data, const std::vector<Mat4f>& poses, Ask ask) {
    const auto scene = std::make_shared<Scene<T>>();
    scene->insert(scene->mesh(scene->insert(boxen_mesh<T>(data))));
    return answer_each(in_type<T>(poses), [=](const Mat4<T>& pose) {
        scene->update(1, pose);
        return ask(*scene);
    });
}

/// "anywhere": most collide. "apart": none does. "grazing": each is a thousandth of the size from contact.
std::vector<Mat4f> poses_named(const std::string& kind, const std::string& data) {
    Scenef scene;
    scene.insert(scene.mesh(scene.insert(boxen_mesh(data))));
    const Boxf bounds = scene.bounds();
    const float size = length(bounds.size());
    std::vector<Mat4f> poses;
    for (Mat4f pose : random_poses(2000, size / 2.5F)) {
        pose = Mat4f::translation(bounds.center()) * pose * Mat4f::translation(-bounds.center());
        scene.update(1, pose);
        if (poses.size() == 200 || (kind != "anywhere" && scene.intersects(0, 1))) continue;
        if (const auto gap = scene.closest_points(0, 1); gap && kind == "grazing")
            pose = Mat4f::translation((gap->point_a - gap->point_b) * (1 - size / 1000 / gap->distance)) * pose;
        poses.push_back(pose);
    }
    return poses;
}

template <class Ask>
void add_posed_rows(const std::string& verb, const std::string& data, const std::string& kind, Ask ask,
                    peers::Pass (*fcl)(const peers::Mesh&, const std::vector<peers::Matrix>&), Target target) {
    const std::string name = "pairs/" + verb + "/" + data + "/" + kind;
    const auto in_float = [=] { return for_each_pose<float>(data, poses_named(kind, data), ask); };
    const auto peer = [=] {
        return peer_answers(poses_named(kind, data), [&](const auto& poses) { return fcl(mesh_named(data), poses); });
    };
    add_row(name, "pose", {{"boxen", in_float}, {"FCL", peer, target}}, distances);
    add_double_row(
        name, "pose", [=] { return for_each_pose<double>(data, poses_named(kind, data), ask); }, in_float, distances);
}

template <class T>
Scene<T> scene_of(const std::vector<peers::Mesh>& parts) {
    Scene<T> scene;
    for (const peers::Mesh& part : parts) scene.insert(built<T>(part));
    return scene;
}

template <class T>
void summarize_clashes(const Scene<T>& scene, double* answers) {
    peers::summarize_pairs(peers::converted(scene.clashes(), [](const Clash<T>& c) { return std::pair(c.a, c.b); }),
                           answers);
}

template <class T>
Work clashes_of(Scene<T> scene, std::size_t items = 1) {
    return {items, 2, [scene = std::move(scene)](double* answers) { summarize_clashes(scene, answers); }};
}

/// What FCL does: the pairs of instances whose surfaces meet.
Work surface_contacts(Scenef scene) {
    Boxes boxes;
    for (std::size_t i = 0; i < scene.size(); ++i) boxes.push_back(scene.bounds(i));
    return {1, 2, [=](double* answers) {
                peers::Pairs pairs = BoxTreef(boxes).pairs();
                std::erase_if(pairs, [&](auto pair) { return !scene.intersects(pair.first, pair.second); });
                peers::summarize_pairs(pairs, answers);
            }};
}

// FCL tells only which surfaces meet, so its answers differ from those of `clashes`.
void add_engine_rows() {
    const auto fcl = [](bool includes_build) {
        return [=] { return Work{1, 2, peers::fcl_contacts(engine_parts(), includes_build)}; };
    };
    const auto in_float = [] { return clashes_of(scene_of<float>(engine_parts())); };
    const auto with_build = [] {
        return Work{1, 2,
                    [parts = engine_parts()](double* answers) { summarize_clashes(scene_of<float>(parts), answers); }};
    };
    constexpr Rules rules{.same_answers = false};
    add_row("clashes/engine", "model", {{"boxen", in_float}, {"FCL, contacts only", fcl(false)}}, rules);
    add_row("clashes/engine, build included", "model", {{"boxen", with_build}, {"FCL, contacts only", fcl(true)}},
            rules);
    add_row("clashes/engine, contacts only", "model",
            {{"boxen", [] { return surface_contacts(scene_of<float>(engine_parts())); }}, {"FCL", fcl(false)}});
    add_double_row(
        "clashes/engine", "model", [] { return clashes_of(scene_of<double>(engine_parts())); }, in_float);
}

Scenef engines_in_a_row(int count) {
    const Scenef engine = scene_of<float>(engine_parts());
    const float step = 1.25F * engine.bounds().size().z;
    Scenef row;
    for (int copy = 0; copy < count; ++copy) {
        for (std::size_t i = 0; i < engine.size(); ++i)
            row.insert(engine.mesh(i), Mat4f::translation({0, 0, step * static_cast<float>(copy)}));
    }
    return row;
}

/// Floors of a thousand blocks, each of which touches its neighbours. Every tenth is too long, and overlaps one.
Scenef building(int floors) {
    const std::vector<peers::Face> faces{{0, 3, 2}, {0, 1, 3}, {4, 7, 5}, {4, 6, 7}, {0, 5, 1}, {0, 4, 5},
                                         {2, 7, 6}, {2, 3, 7}, {0, 6, 4}, {0, 2, 6}, {1, 7, 3}, {1, 5, 7}};
    const Meshf block(Boxf{{0, 0, 0}, {1, 1, 1}}.corners(), faces);
    Scenef scene;
    for (int i = 0; i < 1000 * floors; ++i) {
        const Vec3f place = Vec3f::from(std::array{i % 10, i / 10 % 10, i / 100});
        scene.insert(block, Mat4f::translation(place) * Mat4f::scaling({i % 10 == 4 ? 1.25F : 1, 1, 1}));
    }
    return scene;
}

void add_growth_row(const std::string& name, Scenef (*make)(int)) {
    const auto per_part = [=](int size) {
        return [=] {
            const Scenef scene = make(size);
            return clashes_of(scene, scene.size());
        };
    };
    add_row("clashes/ten times the parts/" + name, "part",
            {{"boxen, ten times", per_part(10)}, {"once", per_part(1), at_most_times_the_cost(1.5)}},
            {.rounds = 3, .same_answers = false});
}

}  // namespace

void add_pair_rows() {
    add_self_intersection_rows("bunny", [] { return mesh_named("bunny"); });
    add_self_intersection_rows("two crossed bunnies", crossed_bunnies);
    const auto meet = [](const auto& scene) { return scene.intersects(0, 1); };
    const auto gap = [](const auto& scene) {
        return scene.closest_points(0, 1).value_or(Gap<decltype(scene.bounds().min.x)>{}).distance;
    };
    for (const char* data : {"bunny", "engine"}) {
        for (const char* kind : {"anywhere", "grazing"})
            add_posed_rows("intersects", data, kind, meet, peers::fcl_posed_intersects, times_as_fast(3));
        for (const char* kind : {"anywhere", "apart", "grazing"})
            add_posed_rows("closest_points", data, kind, gap, peers::fcl_posed_distances, times_as_fast(2));
    }
    add_engine_rows();
    add_growth_row("engines", engines_in_a_row);
    add_growth_row("blocks", building);
}

}  // namespace boxen::bench
