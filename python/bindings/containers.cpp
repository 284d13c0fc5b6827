#include "boxen/boxen.hpp"
#include "find_batch.hpp"
#include "ray_batch.hpp"
#include "row.hpp"

namespace boxen::python {
namespace {

template <Real T, class Container>
void bind_contents(nb::class_<Handle<Container>>& type) {
    using Self = Handle<Container>;
    type.def("shared", [](const Self& self) { return self; });
    type.def("size", [](const Self& self) { return self->size(); });
    type.def("memory_bytes", [](const Self& self) { return self->memory_bytes(); });
    type.def("box", [](const Self& self, std::size_t index) { return Row::of((*self)[index]); });
    type.def("is_removed", [](const Self& self, std::size_t index) { return self->is_removed(index); });
    type.def("bounds", [](const Self& self) { return Row::of(self->bounds()); });
    type.def("contents", [](const Self& self) {
        std::vector<Box<T>> boxes(self->size());
        std::vector<Index> removed;
        for (Index i = 0; i < boxes.size(); ++i) {
            boxes[i] = as_exported((*self)[i]);
            if (self->is_removed(i)) removed.push_back(i);
        }
        return nb::make_tuple(to_array<T>(std::move(boxes)), to_array<Index>(std::move(removed)));
    });
    type.def("insert", [](Self& self, Box<T> box) { return self.to_change().insert(box); });
    type.def("update", [](Self& self, std::size_t index, Box<T> box) { self.to_change().update(index, box); });
    type.def("remove", [](Self& self, std::size_t index) { self.to_change().remove(index); });
    type.def("reserve", &Self::reserve);
    type.def("shares_with", &Self::shares_with);
    type.def("follow", &Self::follow);
    type.def("shrunk", [](const Self& self) {
        return long_call(1, [&](const Execution& execution) {
            return self.shrunk_by([&](Container& container) { container.shrink_to_fit(execution); });
        });
    });
    type.def("refitted", [](const Self& self, const Array<const T>& array) {
        const auto boxes = items_of<const Box<T>>(array);
        return long_call(1, [&](const Execution& execution) {
            return self.changed_by([&](Container& container) { container.refit(boxes, execution); });
        });
    });
}

template <Real T, class Container>
void bind_single_queries(nb::class_<Handle<Container>>& type) {
    using Self = const Handle<Container>&;
    type.def("find", [](Self self, const AnyShape& shape) { return to_array<Index>(self->find(shape.query<T>())); });
    type.def("count", [](Self self, const AnyShape& shape) { return self->count(shape.query<T>()); });
    type.def("any", [](Self self, const AnyShape& shape) { return self->any(shape.query<T>()); });
    type.def("any_kept", [](Self self, const AnyShape& shape, nb::handle keep) {
        return self->any(shape.query<T>(), kept_by(keep));
    });
    type.def("nearest_kept", [](Self self, Vec3<T> point, std::size_t k, nb::handle keep) {
        std::vector<T> distances;
        std::vector<Index> indices;
        for (const Neighbor<T>& neighbor : self->nearest(point, k, kept_by(keep))) {
            distances.push_back(neighbor.distance);
            indices.push_back(neighbor.index);
        }
        return nb::make_tuple(to_array<T>(std::move(distances)), to_array<Index>(std::move(indices)));
    });
    type.def("cull", [](Self self, const Frustum<T>& frustum) { return to_array<Index>(self->cull(frustum)); });
    type.def("all_hits", [](Self self, const AnyShape& line) { return Row::of(self->all_hits(line.line<T>())); });
    type.def("first_hit", [](Self self, const AnyShape& line) { return Row::of(self->first_hit(line.line<T>())); });
    type.def("first_kept_hit", [](Self self, const AnyShape& line, nb::handle keep) {
        return Row::of(self->first_hit(line.line<T>(), kept_by(keep)));
    });
    type.def("first_hit_with", [](Self self, const AnyShape& line, nb::handle test) {
        return Row::of(self->first_hit_with(line.line<T>(), [&](Index index, const auto&) {
            const nb::object t = test(index);
            return t.is_none() ? std::nullopt : std::optional(static_cast<T>(nb::cast<double>(t)));
        }));
    });
    type.def("sweep",
             [](Self self, Box<T> moving, Vec3<T> displacement) { return Row::of(self->sweep(moving, displacement)); });
    type.def("sweep_kept", [](Self self, Box<T> moving, Vec3<T> displacement, nb::handle keep) {
        return Row::of(self->sweep(moving, displacement, kept_by(keep)));
    });
}

/// Fills rows of k neighbours, padded with inf and -1.
template <Real T>
void fill_nearest(const BoxTree<T>& tree, std::span<const Vec3<T>> points, std::size_t k, std::span<T> distances,
                  std::span<std::int64_t> indices, const Execution& execution) {
    const Lists<Neighbor<T>> found = tree.nearest_each(points, k, execution);
    std::size_t row = 0;
    std::size_t column = 0;
    for_each_index(distances.size(), execution, [&](std::size_t i) {
        const std::span<const Neighbor<T>> neighbors = found[row];
        distances[i] = column < neighbors.size() ? neighbors[column].distance : std::numeric_limits<T>::infinity();
        indices[i] = column < neighbors.size() ? std::int64_t{neighbors[column].index} : -1;
        if (++column < k) return;
        column = 0;
        ++row;
    });
}

template <Real T>
void bind_batches(nb::class_<Handle<BoxTree<T>>>& type) {
    using Self = const Handle<BoxTree<T>>&;
    using In = const Array<const T>&;
    using Rays = RayBatches<T, BoxTree<T>, BoxHit<T>>;
    type.def("first_hits", [](Self self, const RayArrays<T>& in, const HitArrays<T>& out, unsigned threads) {
        Rays::first_hits(*self, in, out, threads);
    });
    type.def("any_hits", [](Self self, const RayArrays<T>& in, const Array<bool>& out, unsigned threads) {
        Rays::any_hits(*self, in, out, threads);
    });
    type.def("all_hits_each", [](Self self, const RayArrays<T>& in, const Array<std::int64_t>& offsets, nb::handle make,
                                 unsigned threads) { Rays::all_hits_each(*self, in, offsets, make, threads); });
    bind_find_batches<T>(type);
    type.def("nearest", [](Self self, In array, std::size_t k, const Array<T>& distance_array,
                           const Array<std::int64_t>& neighbor_array, unsigned threads) {
        const auto points = items_of<const Vec3<T>>(array);
        const auto distances = items_of<T>(distance_array, points.size() * k);
        const auto indices = items_of<std::int64_t>(neighbor_array, points.size() * k);
        run_long(threads,
                 [&](const Execution& execution) { fill_nearest(*self, points, k, distances, indices, execution); });
    });
    type.def("pairs", [](Self self, bool interiors, unsigned threads) {
        return pair_array(long_call(threads, [&](const Execution& execution) {
            return interiors ? self->interior_pairs(execution) : self->pairs(execution);
        }));
    });
    type.def("pairs_with", [](Self self, Self other, bool interiors, unsigned threads) {
        return pair_array(long_call(threads, [&](const Execution& execution) {
            return interiors ? self->interior_pairs(*other, execution) : self->pairs(*other, execution);
        }));
    });
}

template <Real T, class Container>
auto bind_container(nb::module_& module, const char* name) {
    nb::class_<Handle<Container>> type(module, name);
    type.def_static("build", [](const Array<const T>& array, unsigned threads) {
        const auto boxes = items_of<const Box<T>>(array);
        return Handle(long_call(threads, [&](const Execution& execution) { return Container(boxes, execution); }));
    });
    bind_contents<T>(type);
    bind_single_queries<T>(type);
    return type;
}

template <Real T>
void bind_containers_in(nb::module_ module) {
    bind_container<T, BoxArray<T>>(module, "Array");
    auto tree = bind_container<T, BoxTree<T>>(module, "Tree");
    bind_batches<T>(tree);
}

}  // namespace

void bind_containers(nb::module_& module) {
    module.attr("most_items") = BoxTreed::max_size();
    bind_containers_in<float>(module.def_submodule("float32"));
    bind_containers_in<double>(module.def_submodule("float64"));
}

}  // namespace boxen::python
