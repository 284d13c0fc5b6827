#include "boxen/boxen.hpp"
#include "numbers.hpp"
#include "ray_batch.hpp"

namespace boxen::python {
namespace {

/// A container that is copied before a change if another handle shares it. A call that lets other Python code run, by
/// releasing the GIL or calling back, reads through a handle of its own, so no update can pull the container from
/// under it.
template <class Container>
class Handle {
public:
    explicit Handle(Container container) : container_(std::make_shared<Container>(std::move(container))) {}

    const Container& operator*() const noexcept { return *container_; }
    const Container* operator->() const noexcept { return container_.get(); }

    /// Needs the GIL, under which handles come and go.
    Container& to_change() {
        if (container_.use_count() > 1) container_ = std::make_shared<Container>(*container_);
        return *container_;
    }

private:
    std::shared_ptr<Container> container_;
};

template <Real T>
detail::Query<T> query(const AnyShape& any) {
    return with_shape<T>(any, [](const auto& shape) { return detail::Query<T>(shape); });
}

/// The Python side passes a callable that returns a bool.
auto kept_by(nb::handle keep) {
    return [keep](Index index) { return keep(index).is(nb::handle(Py_True)); };
}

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
    type.def("insert", [](Self& self, const Numbers& box) { return self.to_change().insert(read<Box, T>(box)); });
    type.def("update", [](Self& self, std::size_t index, const Numbers& box) {
        self.to_change().update(index, read<Box, T>(box));
    });
    type.def("remove", [](Self& self, std::size_t index) { self.to_change().remove(index); });
    type.def("refit", [](Self& self, const Array<const T>& boxes) {
        Container& container = self.to_change();
        run_long([&] { container.refit(items_of<const Box<T>>(boxes)); });
    });
}

template <Real T, class Container>
void bind_single_queries(nb::class_<Handle<Container>>& type) {
    using Self = const Handle<Container>&;
    type.def("find", [](Self self, const AnyShape& shape) { return to_array<Index>(self->find(query<T>(shape))); });
    type.def("count", [](Self self, const AnyShape& shape) { return self->count(query<T>(shape)); });
    type.def("any", [](Self self, const AnyShape& shape) { return self->any(query<T>(shape)); });
    type.def("cull", [](Self self, const Numbers& f) { return to_array<Index>(self->cull(read<Frustum, T>(f))); });
    type.def("all_hits", [](Self self, const AnyShape& line) { return Row::of(self->all_hits(line_query<T>(line))); });
    type.def("first_hit",
             [](Self self, const AnyShape& line) { return Row::of(self->first_hit(line_query<T>(line))); });
    type.def("first_kept_hit", [](Self self, const AnyShape& line, nb::handle keep) {
        return Row::of(self->first_hit(line_query<T>(line), kept_by(keep)));
    });
    type.def("first_hit_with", [](Self self, const AnyShape& line, nb::handle test) {
        return Row::of(self->first_hit_with(line_query<T>(line).line, [&](Index index, const auto&) {
            const nb::object t = test(index);
            return t.is_none() ? std::nullopt : std::optional(static_cast<T>(nb::cast<double>(t)));
        }));
    });
    type.def("sweep", [](Self self, const Numbers& moving, const Numbers& displacement) {
        return Row::of(self->sweep(read<Box, T>(moving), read<Vec3, T>(displacement)));
    });
    type.def("sweep_kept", [](Self self, const Numbers& moving, const Numbers& displacement, nb::handle keep) {
        return Row::of(self->sweep(read<Box, T>(moving), read<Vec3, T>(displacement), kept_by(keep)));
    });
}

template <Real T>
struct SphereColumns {
    std::size_t count;
    Broadcast<Vec3<T>> centers;
    Broadcast<T> radii;

    [[nodiscard]] std::size_t size() const noexcept { return count; }
    [[nodiscard]] const Sphere<T>* begin() const noexcept;  // only names the element type
    Sphere<T> operator[](std::size_t i) const noexcept { return {centers[i], radii[i]}; }
};

template <Real T, class Shapes>
nb::tuple find_each(const BoxTree<T>& tree, const Shapes& shapes, unsigned threads) {
    Lists<Index> found = long_call([&] { return tree.find_each(shapes, threads); });
    return nb::make_tuple(to_array<Index>(std::move(found.items)), to_array<std::size_t>(std::move(found.offsets)));
}

/// Fills rows of k neighbours, padded with inf and -1.
template <Real T>
void fill_nearest(const BoxTree<T>& tree, std::span<const Vec3<T>> points, std::size_t k, std::span<T> distances,
                  std::span<std::int64_t> indices, unsigned threads) {
    const Lists<Neighbor<T>> found = tree.nearest_each(points, k, threads);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const std::span<const Neighbor<T>> row = found[i];
        for (std::size_t j = 0; j < k; ++j) {
            distances[i * k + j] = j < row.size() ? row[j].distance : std::numeric_limits<T>::infinity();
            indices[i * k + j] = j < row.size() ? std::int64_t{row[j].index} : -1;
        }
    }
}

template <Real T>
void bind_batches(nb::class_<Handle<BoxTree<T>>>& type) {
    using Self = const Handle<BoxTree<T>>&;
    using In = const Array<const T>&;
    type.def("first_hits", [](Self self, const RayColumns<T>& rays, const Array<bool>& hit,
                              const Array<std::int64_t>& index, const HitColumns<T>& out,
                              unsigned threads) { cast_rays<BoxHit<T>>(*self, rays, hit, index, out, threads); });
    type.def("find_boxes", [](Self self, In boxes, unsigned threads) {
        return find_each(*self, items_of<const Box<T>>(boxes), threads);
    });
    type.def("find_spheres", [](Self self, std::size_t count, In centers, In radii, unsigned threads) {
        return find_each(*self, SphereColumns<T>{count, {centers, count}, {radii, count}}, threads);
    });
    type.def("nearest", [](Self self, In array, std::size_t k, const Array<T>& distance_array,
                           const Array<std::int64_t>& index_array, unsigned threads) {
        const auto points = items_of<const Vec3<T>>(array);
        const auto distances = items_of<T>(distance_array, points.size() * k);
        const auto indices = items_of<std::int64_t>(index_array, points.size() * k);
        run_long([&] { fill_nearest(*self, points, k, distances, indices, threads); });
    });
    type.def("pairs", [](Self self, unsigned threads) {
        return to_array<Index>(long_call([&] { return self->pairs(threads); }));
    });
    type.def("pairs_with", [](Self self, Self other, unsigned threads) {
        return to_array<Index>(long_call([&] { return self->pairs(*other, threads); }));
    });
}

template <Real T, class Container>
auto bind_container(nb::module_& module, const char* name) {
    nb::class_<Handle<Container>> type(module, name);
    type.def_static("build", [](const Array<const T>& array, [[maybe_unused]] unsigned threads) {
        const auto boxes = items_of<const Box<T>>(array);
        if constexpr (std::same_as<Container, BoxTree<T>>) {
            return Handle(long_call([&] { return Container(boxes, threads); }));
        } else {
            return Handle(long_call([&] { return Container(boxes); }));
        }
    });
    bind_contents<T>(type);
    bind_single_queries<T>(type);
    return type;
}

template <Real T>
void bind_precision(nb::module_ module) {
    bind_container<T, BoxArray<T>>(module, "Array");
    auto tree = bind_container<T, BoxTree<T>>(module, "Tree");
    bind_batches<T>(tree);
}

}  // namespace

void bind_containers(nb::module_& module) {
    bind_precision<float>(module.def_submodule("float32"));
    bind_precision<double>(module.def_submodule("float64"));
}

}  // namespace boxen::python
