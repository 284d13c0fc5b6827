// Rays at a Mesh, a BoxTree or a Scene: one a call, in batches, and from inside a closed mesh.
#include <boxen/boxen.hpp>

#include <algorithm>
#include <set>

#include "peers/embree.hpp"
#include "rows.hpp"

namespace boxen::bench {
namespace {

using peers::Cast;
using peers::Traversal;

// From each of the camera's hits, a random ray on the camera's side of the surface.
Rays bounce_rays(const Meshf& mesh) {
    const Rays camera = rays_named("camera", mesh.bounds());
    const std::vector<Vec3f> directions = random_directions(camera.size());
    std::vector<std::optional<MeshHitf>> hits(camera.size());
    mesh.first_hits(camera, hits);
    Rays rays;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        if (const std::optional<MeshHitf>& hit = hits[i]) {
            const bool goes_back = dot(hit->normal, directions[i]) * dot(hit->normal, camera[i].direction) < 0;
            rays.push_back(mesh.ray_from(hit->index, hit->point, goes_back ? directions[i] : -directions[i]));
        }
    }
    return rays;
}

// One kind of rays at one set of data, which is a mesh, a tree of boxes, or a crowd.
struct Workload {
    enum Holder { mesh, tree, crowd } holder;
    std::string data;
    std::string kind;

    std::string row(const std::string& verb) const {
        return std::array{"mesh/", "tree/", "scene/"}[holder] + verb + "/" + data + "/" + kind;
    }

    Rays rays() const {
        if (holder == crowd) return rays_named(kind, boxen_crowd(data).bounds());
        return kind == "bounce" ? bounce_rays(boxen_mesh(data)) : rays_named(kind, bounds_of(boxes_named(data)));
    }

    // A ray that leaves a surface needs an epsilon in Embree.
    Rays embree_rays() const {
        Rays all = rays();
        const float epsilon = kind == "bounce" ? 1e-5F * length(bounds_of(boxes_named(data)).size()) : 0;
        for (Rayf& ray : all) ray.t_min += epsilon;
        return all;
    }

    // Returns make(boxen's mesh or tree, the rays), both in T.
    template <class T, class Make>
    Work with_boxen(Make make) const {
        if (holder == mesh) return make(boxen_mesh<T>(data), in_type<T>(rays()));
        if (holder == crowd) return make(boxen_crowd<T>(data), in_type<T>(rays()));
        return make(BoxTree<T>(in_type<T>(boxes_named(data))), in_type<T>(rays()));
    }

    template <class T = float>
    Work one_by_one() const {
        return with_boxen<T>([](auto scene, auto all) { return first_hit_each(std::move(scene), std::move(all)); });
    }

    template <class T = float>
    Work at_once(unsigned threads = 1) const {
        return with_boxen<T>(
            [=](auto scene, auto all) { return first_hits_at_once(std::move(scene), std::move(all), threads); });
    }

    peers::SharedScene embree_scene(Traversal traversal) const {
        if (holder == mesh) return peers::embree_scene(mesh_named(data), traversal);
        if (holder == crowd) return peers::embree_scene(mesh_named("bunny"), plain(crowd_poses(data)), traversal);
        return peers::embree_scene(plain(boxes_named(data)), traversal);
    }
};

Work any_hit_each(const Mesh<float>& mesh, const Rays& rays) {
    return answer_each(rays, [mesh](const Rayf& ray) { return mesh.any(ray) ? 1 : peers::miss; });
}

Work cgal_any_hits(const std::string& data, const Rays& rays) {
    return peer_answers(rays, [&](const auto& all) { return peers::cgal_mesh_any_hits(mesh_named(data), all); });
}

Work embree_each(const peers::SharedScene& scene, const Rays& rays, Cast cast) {
    return peer_answers(rays, [&](const auto& all) { return peers::embree_cast_each(scene, all, cast); });
}

std::vector<std::pair<const char*, Traversal>> traversals_for(const Workload& load) {
    std::vector<std::pair<const char*, Traversal>> all{{"Embree default", Traversal::standard},
                                                       {"Embree robust", Traversal::robust}};
    if (load.holder != Workload::tree) all.emplace_back("Embree high quality", Traversal::high_quality);
    return all;
}

// Boxen's contestants, and then Embree with one ray at a time.
std::vector<Contestant> against_single_rays(std::vector<Contestant> all, const Workload& load, Cast cast,
                                            Target target) {
    for (const auto& [name, traversal] : traversals_for(load)) {
        all.push_back({name,
                       [=, mode = traversal] { return embree_each(load.embree_scene(mode), load.embree_rays(), cast); },
                       target});
    }
    return all;
}

std::vector<peers::Packets> packet_modes() {
    static const bool has_16 = peers::embree_casts_16_natively();
    std::vector<peers::Packets> modes{{1, false}, {16, false}, {16, true}};
    if (!has_16) modes.insert(modes.end(), {{8, false}, {8, true}});
    return modes;
}

// Boxen's contestants, and then Embree in every mode that might be its fastest for a batch.
std::vector<Contestant> against_batches(std::vector<Contestant> all, const Workload& load, Cast cast, Target target) {
    for (const auto& [name, traversal] : traversals_for(load)) {
        // The passes own the scene that they share, so it goes with their row.
        const auto shared = std::make_shared<peers::SharedScene::weak_type>();
        for (const peers::Packets packets : packet_modes()) {
            const auto prepare = [=, mode = traversal] {
                peers::SharedScene scene = shared->lock();
                if (!scene) *shared = scene = load.embree_scene(mode);
                const peers::Rays rays = plain(load.embree_rays());
                peers::Batch batch = peers::embree_cast_batch(scene, rays, cast, packets);
                return Work{rays.size(), rays.size(), std::move(batch.pass), std::move(batch.read_answers)};
            };
            const std::string width = packets.width == 1 ? ", single" : ", " + std::to_string(packets.width);
            const char* manner = packets.coherent ? " coherent" : packets.width == 1 ? "" : " at once";
            all.push_back({name + width + manner, prepare, target});
        }
    }
    return all;
}

void add_first_hit_rows(const Workload& load) {
    const auto in_float = [=] { return load.one_by_one(); };
    const auto in_double = [=] { return load.one_by_one<double>(); };
    const Target target = times_as_fast(load.holder == Workload::mesh ? 1 : 1.5);
    add_row(load.row("first_hit"), "ray", against_single_rays({{"boxen", in_float}}, load, Cast::first_hit, target),
            distances);
    add_double_row(load.row("first_hit"), "ray", in_double, in_float, distances);
}

void add_any_hit_row(const Workload& load) {
    const auto each = [=] { return any_hit_each(boxen_mesh(load.data), load.rays()); };
    const Target target = times_as_fast(1);
    std::vector<Contestant> all = against_single_rays({{"boxen", each}}, load, Cast::any_hit, target);
    // CGAL does not take the engine's triangles of zero area.
    if (load.data == "bunny" && load.kind == "random") {
        all.push_back({"CGAL", [=] { return cgal_any_hits(load.data, load.rays()); }, target});
    }
    add_row(load.row("any_hit"), "ray", all);
}

Target batch_target(const Workload& load) {
    const bool in_order = load.kind == "camera" || load.kind == "rows" || load.kind == "sun";
    if (load.holder == Workload::crowd) return times_as_fast(in_order ? 1 : 1.3);
    if (load.holder == Workload::mesh) return times_as_fast(in_order ? 1.1 : 1.15);
    return times_as_fast(in_order ? 1.5 : 2);
}

void add_first_hits_rows(const Workload& load) {
    const auto in_float = [=] { return load.at_once(); };
    const auto in_double = [=] { return load.at_once<double>(); };
    const std::vector<Contestant> ours{{"boxen", in_float}, {"boxen, one by one", [=] { return load.one_by_one(); }}};
    add_row(load.row("first_hits"), "ray", against_batches(ours, load, Cast::first_hit, batch_target(load)), distances);
    // Each type rounds an instance's vertices in its own way.
    const Rules rules{.tolerance = distances.tolerance, .same_answers = load.holder != Workload::crowd};
    if (load.data != "large") add_double_row(load.row("first_hits"), "ray", in_double, in_float, rules);
}

template <class T>
Work any_hits_at_once(const Workload& load) {
    return load.with_boxen<T>([](auto scene, auto rays) {
        const std::size_t count = rays.size();
        const std::shared_ptr<bool[]> hits(new bool[count]);
        return Work{count, count,
                    [=](double*) {
                        scene.any_hits(rays, {hits.get(), count});
                    },
                    [=](double* answers) {
                        for (std::size_t i = 0; i < count; ++i) answers[i] = hits[i] ? 1 : peers::miss;
                    }};
    });
}

void add_any_hits_rows(const Workload& load) {
    const auto in_float = [=] { return any_hits_at_once<float>(load); };
    add_row(load.row("any_hits"), "ray",
            against_batches({{"boxen", in_float}}, load, Cast::any_hit, batch_target(load)));
    add_double_row(
        load.row("any_hits"), "ray", [=] { return any_hits_at_once<double>(load); }, in_float);
}

// first_hits on the bunny, in calls of `length` rays, against single calls. change(i, ray, a random ray) makes the rays
// from the camera's.
void add_awkward_row(const std::string& name, std::size_t length,
                     const std::function<Rayf(std::size_t, Rayf, Rayf)>& change) {
    const auto rays = [=] {
        const Boxf bounds = bounds_of(boxes_named("bunny"));
        Rays all = rays_named("random", bounds);
        const Rays camera = rays_named("rows", bounds);
        for (std::size_t i = 0; i < all.size(); ++i) all[i] = change(i, camera[camera.size() / 2 + i], all[i]);
        return all;
    };
    const auto in_batches = [=] {
        const Rays all = rays();
        return Work{all.size(), all.size(),
                    [=, mesh = boxen_mesh("bunny"),
                     hits = std::vector<std::optional<MeshHitf>>(length)](double* answers) mutable {
                        for (std::size_t first = 0; first < all.size(); first += length) {
                            mesh.first_hits(std::span(all).subspan(first, length), hits);
                            for (const auto& hit : hits) *answers++ = t_of(hit);
                        }
                    }};
    };
    add_row("awkward/" + name, "ray",
            {{"boxen", in_batches},
             {"boxen, one by one", [=] { return first_hit_each(boxen_mesh("bunny"), rays()); },
              at_most_times_the_cost(1.25)}});
}

void add_awkward_rows() {
    for (const std::size_t length : {2U, 8U, 32U}) {
        add_awkward_row(std::to_string(length) + " random rays a call", length,
                        [](std::size_t, Rayf, Rayf random) { return random; });
    }
    add_awkward_row("camera and random rays in turn", 1024,
                    [](std::size_t i, Rayf camera, Rayf random) { return i % 2 == 0 ? camera : random; });
    add_awkward_row("camera rays, each to a random pixel nearby", 1024, [](std::size_t, Rayf camera, Rayf random) {
        return Rayf{camera.origin, camera.direction + random.direction / 10};
    });
    add_awkward_row("invalid, backward and extreme rays", 1024, [](std::size_t i, Rayf, Rayf ray) {
        if (i % 3 == 0) ray.origin.x = std::numeric_limits<float>::quiet_NaN();
        if (i % 3 == 1) ray.t_min = -1;
        if (i % 3 == 2) ray.direction *= 1e20F;
        return ray;
    });
}

std::vector<Vec3f> vertices_of(const peers::Mesh& mesh) {
    return peers::converted(mesh.vertices, [](const peers::Point& p) { return Vec3f::from(p); });
}

std::vector<Vec3f> edge_midpoints_of(const peers::Mesh& mesh) {
    std::set<std::pair<Index, Index>> edges;
    for (const peers::Face& face : mesh.faces) {
        for (std::size_t i = 0; i < 3; ++i) edges.insert(std::minmax(face[i], face[(i + 1) % 3]));
    }
    const std::vector<Vec3f> vertices = vertices_of(mesh);
    return peers::converted(std::vector(edges.begin(), edges.end()),
                            [&](const auto& edge) { return (vertices[edge.first] + vertices[edge.second]) / 2.0F; });
}

// From eight points inside the closed bunny to every aim. Each of these rays must hit.
Rays rays_from_inside(const std::vector<Vec3f>& aims) {
    const Mesh<float> bunny = boxen_mesh("bunny");
    Rays rays;
    for (const Vec3f& origin : random_points(bunny.bounds(), 1000)) {
        if (rays.size() == 8 * aims.size() || !bunny.contains(origin)) continue;
        for (const Vec3f& aim : aims) rays.push_back({origin, aim - origin});
    }
    return rays;
}

void add_leak_row(const std::string& aims, std::vector<Vec3f> (*aims_of)(const peers::Mesh&)) {
    const auto misses = [=](const std::function<Work(Rays)>& cast) {
        return [=] {
            const Work work = cast(rays_from_inside(aims_of(mesh_named("bunny"))));
            std::vector<double> answers(work.answers);
            work.pass(answers.data());
            if (work.read_answers) work.read_answers(answers.data());
            return Figure{static_cast<double>(std::count(answers.begin(), answers.end(), peers::miss)), answers.size()};
        };
    };
    const auto embree = [=](Traversal traversal) {
        return misses([=](const Rays& rays) {
            return embree_each(peers::embree_scene(mesh_named("bunny"), traversal), rays, Cast::first_hit);
        });
    };
    add_figures("leaks/" + aims, "rays lost", 0,
                {{"boxen", misses([](const Rays& rays) { return first_hit_each(boxen_mesh("bunny"), rays); })},
                 {"boxen, first_hits",
                  misses([](const Rays& rays) { return first_hits_at_once(boxen_mesh("bunny"), rays, 1); })},
                 {"boxen, any", misses([](const Rays& rays) { return any_hit_each(boxen_mesh("bunny"), rays); })},
                 {"Embree robust", embree(Traversal::robust)},
                 {"Embree default", embree(Traversal::standard)},
                 {"CGAL", misses([](const Rays& rays) { return cgal_any_hits("bunny", rays); })}});
}

void add_tree_ray_rows(const std::string& data) {
    for (const char* kind : {"camera", "random"}) add_first_hit_rows({Workload::tree, data, kind});
    for (const char* kind : {"camera", "rows", "random"}) add_first_hits_rows({Workload::tree, data, kind});
    add_thread_row("tree/first_hits/" + data, "ray", [=](unsigned threads) {
        return Workload{Workload::tree, data, "random"}.at_once(threads);
    });
}

void add_mesh_ray_rows(const std::string& data) {
    for (const char* kind : {"camera", "random"}) {
        add_first_hit_rows({Workload::mesh, data, kind});
        add_any_hit_row({Workload::mesh, data, kind});
    }
    for (const char* kind : {"camera", "rows", "sun", "random", "bounce"}) {
        add_first_hits_rows({Workload::mesh, data, kind});
        add_any_hits_rows({Workload::mesh, data, kind});
    }
    add_thread_row("mesh/first_hits/" + data, "ray", [=](unsigned threads) {
        return Workload{Workload::mesh, data, "random"}.at_once(threads);
    });
}

void add_crowd_rows() {
    for (const char* data : {"few", "crowd"}) {
        for (const char* kind : {"camera", "random"}) add_first_hits_rows({Workload::crowd, data, kind});
    }
    const auto megabytes = [](std::size_t bytes) { return Figure{static_cast<double>(bytes) / 1e6}; };
    add_figures("memory/scene/crowd", "MB", std::nullopt,
                {{"boxen", [=] { return megabytes(boxen_crowd("crowd").memory_bytes()); }},
                 {"Embree", [=] {
                      return megabytes(peers::embree_instances_bytes(mesh_named("bunny"), plain(crowd_poses("crowd"))));
                  }}});
}

}  // namespace

void add_ray_rows() {
    for (const char* data : {"random", "bunny"}) add_tree_ray_rows(data);
    for (const char* data : {"bunny", "engine"}) add_mesh_ray_rows(data);
    for (const char* kind : {"camera", "random"}) add_first_hits_rows({Workload::mesh, "large", kind});
    add_crowd_rows();
    add_awkward_rows();
    add_leak_row("vertices", vertices_of);
    add_leak_row("edge midpoints", edge_midpoints_of);
}

}  // namespace boxen::bench
