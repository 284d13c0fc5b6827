#pragma once

// `find` for arrays of shapes, in a BoxTree, a Mesh and a Scene.

#include "arrays.hpp"
#include "handle.hpp"
#include "long_call.hpp"
#include "row.hpp"

namespace boxen::python {

template <Real T>
const Mesh<T>& target_of(const Mesh<T>& mesh) {
    return mesh;
}

template <class Target>
const Target& target_of(const Handle<Target>& handle) {
    return *handle;
}

/// The Python side passes a callable that returns a bool.
inline auto kept_by(nb::handle keep) {
    return [keep](Index index) { return keep(index).is(nb::handle(Py_True)); };
}

/// A range of the spheres that two columns give.
template <Real T>
struct SphereColumns {
    Broadcast<Vec3<T>> centers;
    Broadcast<T> radii;
    std::size_t count;

    [[nodiscard]] std::size_t size() const noexcept { return count; }
    Sphere<T> operator[](std::size_t i) const { return {centers[i], radii[i]}; }
};

template <class Held, class Shapes>
nb::tuple find_each(const Held& self, const Shapes& queries, unsigned threads) {
    const Lists<Index> found =
        long_call(threads, [&](const Execution& execution) { return target_of(self).find_each(queries, execution); });
    return nb::make_tuple(index_array(found.items.size(), [&](std::size_t i) { return found.items[i]; }),
                          index_array(found.offsets.size(), [&](std::size_t i) { return found.offsets[i]; }));
}

template <Real T, class Held>
void bind_find_batches(nb::class_<Held>& type) {
    using In = const Array<const T>&;
    type.def("find_boxes", [](const Held& self, In boxes, unsigned threads) {
        return find_each(self, items_of<const Box<T>>(boxes), threads);
    });
    type.def("find_points", [](const Held& self, const Array<const double>& points, unsigned threads) {
        return find_each(self, items_of<const Vec3d>(points), threads);
    });
    type.def("find_spheres", [](const Held& self, std::size_t count, In centers, In radii, unsigned threads) {
        return find_each(self, SphereColumns<T>{Broadcast<Vec3<T>>(centers, count), Broadcast<T>(radii, count), count},
                         threads);
    });
}

}  // namespace boxen::python
