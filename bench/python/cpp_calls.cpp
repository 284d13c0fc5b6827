// The batch calls as a C++ program makes them. bench.py loads this through ctypes, so that both sides run in turn on
// the same data. Each call starts from inputs in the library's own types, allocates its result, and times itself.

#include <algorithm>
#include <chrono>
#include <string>

#include "boxen/boxen.hpp"

namespace {

using namespace boxen;

struct Bytes {
    const void* data;
    std::size_t size;

    template <class Item>
    [[nodiscard]] std::span<const Item> as() const {
        return {static_cast<const Item*>(data), size / sizeof(Item)};
    }
};

/// `checksum` is a count that bench.py takes from its own result too.
struct Timing {
    double seconds;
    std::size_t checksum;
};

template <class Work, class Checksum>
Timing timed(const Work& work, const Checksum& checksum) {
    const auto start = std::chrono::steady_clock::now();
    const auto result = work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return {taken.count(), static_cast<std::size_t>(checksum(result))};
}

template <class Hit, Real T, class Target>
Timing time_rays(const Target& target, std::span<const Ray<T>> rays, unsigned threads) {
    const auto cast = [&] {
        std::vector<std::optional<Hit>> hits(rays.size());
        target.first_hits(rays, hits, threads);
        return hits;
    };
    return timed(cast, [](const auto& hits) {
        return std::count_if(hits.begin(), hits.end(), [](const auto& hit) { return hit.has_value(); });
    });
}

template <Real T>
Timing run(const std::string& call, Bytes input, Bytes second, std::size_t count, unsigned threads) {
    static Mesh<T> mesh;
    static BoxTree<T> tree;
    const auto size = [](const auto& result) { return result.size(); };
    const auto items = [](const auto& lists) { return lists.items.size(); };
    const auto points = input.as<Vec3<T>>();

    if (call == "Mesh") {
        return timed([&] { return Mesh<T>(points, second.as<Index>(), threads); },
                     [](const Mesh<T>& built) { return (mesh = built).size(); });
    }
    if (call == "BoxTree") {
        return timed([&] { return BoxTree<T>(input.as<Box<T>>(), threads); },
                     [](const BoxTree<T>& built) { return (tree = built).size(); });
    }
    if (call == "Mesh.first_hits") return time_rays<MeshHit<T>>(mesh, input.as<Ray<T>>(), threads);
    if (call == "BoxTree.first_hits") return time_rays<BoxHit<T>>(tree, input.as<Ray<T>>(), threads);
    if (call == "find_boxes") return timed([&] { return tree.find_each(input.as<Box<T>>(), threads); }, items);
    if (call == "find_spheres") return timed([&] { return tree.find_each(input.as<Sphere<T>>(), threads); }, items);
    if (call == "nearest") return timed([&] { return tree.nearest_each(points, count, threads); }, items);
    if (call == "pairs") return timed([&] { return tree.pairs(threads); }, size);
    if (call == "bounds_of") {
        return timed(
            [&] {
                return bounds_of_batch(PointView<T>{input.as<T>().data(), points.size()});
            },
            [](const Box<T>& box) { return box.longest_axis(); });
    }
    if (call == "Mesh.nearest") {
        const auto search = [&] {
            std::vector<std::optional<MeshPoint<T>>> found(points.size());
            mesh.nearest_each(points, found, threads);
            return found;
        };
        return timed(search, size);
    }
    if (call == "contains") {
        const auto test = [&] {
            auto inside = std::make_unique<bool[]>(points.size());
            mesh.contains_each(points, std::span(inside.get(), points.size()), threads);
            return inside;
        };
        return timed(test, [&](const auto& inside) { return std::count(&inside[0], &inside[points.size()], true); });
    }
    const Fill fill = call == "voxelize solid" ? Fill::solid : Fill::surface;
    return timed([&] { return voxelize(mesh, Grid<T>::from_resolution(mesh.bounds(), count), fill, threads); },
                 [](const Voxels& voxels) { return voxels.count(); });
}

}  // namespace

/// "Mesh" and "BoxTree" build what the other calls query. `count` is k, or the resolution.
extern "C" Timing time_call(const char* call, bool is_float, Bytes input, Bytes second, std::size_t count,
                            unsigned threads) {
    return is_float ? run<float>(call, input, second, count, threads)
                    : run<double>(call, input, second, count, threads);
}
