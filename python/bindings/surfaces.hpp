#pragma once

// The verbs that a Mesh and a Scene share.

#include "find_batch.hpp"
#include "ray_batch.hpp"
#include "row.hpp"

namespace boxen::python {

/// The Python side passes a callable that takes a hit's numbers and returns a bool.
inline auto hits_kept_by(nb::handle keep) {
    return [keep](const auto& hit) { return keep(Row::of(hit)).is(nb::handle(Py_True)); };
}

template <Real T, class Hit, class Held>
void bind_surface_rays(nb::class_<Held>& type) {
    using Self = const Held&;
    using In = const RayArrays<T>&;
    using Rays = RayBatches<T, std::remove_cvref_t<decltype(target_of(std::declval<Self>()))>, Hit>;
    type.def("first_hit",
             [](Self self, const AnyShape& line) { return Row::of(target_of(self).first_hit(line.line<T>())); });
    type.def("first_kept_hit", [](Self self, const AnyShape& line, nb::handle keep) {
        return Row::of(target_of(self).first_hit(line.line<T>(), hits_kept_by(keep)));
    });
    type.def("any", [](Self self, const AnyShape& line) { return target_of(self).any(line.line<T>()); });
    type.def("any_kept", [](Self self, const AnyShape& line, nb::handle keep) {
        return target_of(self).any(line.line<T>(), hits_kept_by(keep));
    });
    type.def("all_hits",
             [](Self self, const AnyShape& line) { return Row::of(target_of(self).all_hits(line.line<T>())); });
    type.def("crossings",
             [](Self self, const AnyShape& line) { return Row::of(target_of(self).crossings(line.line<T>())); });
    type.def("first_hits", [](Self self, In in, const HitArrays<T>& out, unsigned threads) {
        Rays::first_hits(target_of(self), in, out, threads);
    });
    type.def("any_hits", [](Self self, In in, const Array<bool>& out, unsigned threads) {
        Rays::any_hits(target_of(self), in, out, threads);
    });
    type.def("all_hits_each",
             [](Self self, In in, const Array<std::int64_t>& offsets, nb::handle make, unsigned threads, bool once) {
                 Rays::all_hits_each(target_of(self), in, offsets, make, threads, once);
             });
}

/// Runs work(is_kept, execution). Where `keep` is None, all are kept, and the GIL is released.
template <class Work>
void run_kept(nb::handle keep, const Work& work) {
    if (!keep.is_none()) return work(kept_by(keep), Execution());
    run_long(1, [&](const Execution& execution) { work([](Index /*item*/) { return true; }, execution); });
}

template <Real T, class Held>
void bind_surface_shapes(nb::class_<Held>& type) {
    using Self = const Held&;
    type.def("find", [](Self self, const AnyShape& shape) {
        std::vector<Index> found;
        run_long(1, [&](const Execution& execution) { target_of(self).find(shape.query<T>(), found, execution); });
        return to_array<Index>(std::move(found));
    });
    type.def(
        "meets",
        [](Self self, const AnyShape& shape, nb::handle keep) {
            bool is_found = false;
            run_kept(keep, [&](const auto& is_kept, const Execution& execution) {
                target_of(self).for_each(
                    shape.query<T>(), [&](Index item) { return !(is_found = is_kept(item)); }, execution);
            });
            return is_found;
        },
        nb::arg(), nb::arg().none());
    type.def(
        "sweep",
        [](Self self, Capsule<T> capsule, Vec3<T> displacement, nb::handle keep) {
            Numbers row;
            run_kept(keep, [&](const auto& is_kept, const Execution& execution) {
                row = Row::of(target_of(self).sweep(capsule, displacement, is_kept, execution));
            });
            return row;
        },
        nb::arg(), nb::arg(), nb::arg().none());
    type.def(
        "move_and_slide",
        [](Self self, Capsule<T> capsule, Vec3<T> displacement, nb::handle keep) {
            Numbers row;
            run_kept(keep, [&](const auto& is_kept, const Execution& execution) {
                const auto [done, contacts] = target_of(self).move_and_slide(capsule, displacement, is_kept, execution);
                row = Row::of(done, contacts);
            });
            return row;
        },
        nb::arg(), nb::arg(), nb::arg().none());
    type.def(
        "push_out",
        [](Self self, Capsule<T> capsule, nb::handle keep) {
            Numbers row;
            run_kept(keep, [&](const auto& is_kept, const Execution& execution) {
                row = Row::of(target_of(self).push_out(capsule, is_kept, execution));
            });
            return row;
        },
        nb::arg(), nb::arg().none());
    bind_find_batches<T>(type);
}

/// The index, and for a scene the instance; then the distance, u, v and point.
template <Real T>
using PointArrays = std::pair<std::vector<Array<std::int64_t>>, std::array<Array<T>, 4>>;

/// Writes what search(points, found) gives for each block of the points.
template <Real T, class Point, class Search>
void write_points(const Array<const T>& point_array, const PointArrays<T>& out, const Search& search) {
    constexpr std::size_t most_at_once = std::size_t{1} << 19;
    const auto& [numbers, columns] = out;
    const auto points = items_of<const Vec3<T>>(point_array);
    const auto index = items_of<std::int64_t>(numbers.at(0), points.size());
    [[maybe_unused]] const auto instance = items_of<std::int64_t>(numbers.back(), points.size());
    const auto distance = items_of<T>(columns[0], points.size());
    const auto u = items_of<T>(columns[1], points.size());
    const auto v = items_of<T>(columns[2], points.size());
    const auto point = items_of<Vec3<T>>(columns[3], points.size());
    const auto write = [&](std::size_t i, const std::optional<Point>& found) {
        constexpr T nan = std::numeric_limits<T>::quiet_NaN();
        const Point one = found.value_or(
            Point{.distance = std::numeric_limits<T>::infinity(), .u = nan, .v = nan, .point = {nan, nan, nan}});
        index[i] = found ? std::int64_t{one.index} : -1;
        if constexpr (OnInstance<Point>) instance[i] = found ? std::int64_t{one.instance} : -1;
        distance[i] = one.distance;
        u[i] = one.u;
        v[i] = one.v;
        point[i] = one.point;
    };
    std::vector<std::optional<Point>> found;
    for (std::size_t first = 0; first < points.size(); first += most_at_once) {
        found.resize(std::min(most_at_once, points.size() - first));
        search(points.subspan(first, found.size()), std::span(found));
        for (std::size_t i = 0; i < found.size(); ++i) write(first + i, found[i]);
    }
}

template <Real T, class Point, class Held>
void bind_nearest(nb::class_<Held>& type) {
    const auto nearest = [](const Held& self, const Array<const T>& points, const PointArrays<T>& out, unsigned threads,
                            double max_distance, nb::handle keep) {
        const auto limit = static_cast<T>(max_distance);
        if (!keep.is_none()) {
            return write_points<T, Point>(points, out, [&](auto some, auto found) {
                for (std::size_t i = 0; i < some.size(); ++i)
                    found[i] = target_of(self).nearest(some[i], limit, kept_by(keep));
            });
        }
        run_long(threads, [&](const Execution& execution) {
            write_points<T, Point>(points, out, [&](auto some, auto found) {
                target_of(self).nearest_each(some, found, limit, execution);
            });
        });
    };
    type.def("nearest", nearest, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace boxen::python
