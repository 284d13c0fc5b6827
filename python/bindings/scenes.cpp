#include "surfaces.hpp"

namespace boxen::python {
namespace {

/// A scene that can change, with the Python Mesh of each slot. Both change in one step, in which no Python code runs,
/// so no signal or fork finds one without the other.
template <Real T>
class Instances : public Handle<Scene<T>> {
public:
    Instances() : Handle<Scene<T>>(Scene<T>()) {}

    Index insert(nb::object owner, const Mesh<T>& mesh, const Mat4<T>& matrix) {
        Scene<T>& scene = this->to_change();
        owners_.resize(scene.size() + 1);
        const Index instance = scene.insert(mesh, matrix);
        owners_[instance] = std::move(owner);
        return instance;
    }

    void remove(std::size_t instance) {
        this->to_change().remove(instance);
        const nb::object last_to_go = std::move(owners_[instance]);
    }

    /// Throws as the scene does for an instance that is not there.
    [[nodiscard]] nb::object mesh(std::size_t instance) const {
        static_cast<void>((*this)->matrix(instance));
        return owners_[instance];
    }

    /// For each slot its Mesh or None, and the matrices of those that have one.
    [[nodiscard]] nb::tuple contents() const {
        const Scene<T>& scene = **this;
        std::vector<nb::object> meshes(scene.size(), nb::none());
        std::vector<Mat4<T>> matrices;
        for (std::size_t i = 0; i < scene.size(); ++i) {
            if (scene.is_removed(i)) continue;
            meshes[i] = owners_[i];
            matrices.push_back(scene.matrix(i));
        }
        return nb::make_tuple(std::move(meshes), to_array<double>(Row::of(matrices)));
    }

    /// Lets Python collect a cycle through a Mesh's attributes.
    static int traverse(PyObject* self, visitproc visit, void* arg) {
        Py_VISIT(Py_TYPE(self));
        if (!nb::inst_ready(self)) return 0;
        for (const nb::object& owner : nb::inst_ptr<Instances>(self)->owners_) Py_VISIT(owner.ptr());
        return 0;
    }

private:
    std::vector<nb::object> owners_;
};

template <Real T>
void bind_changes(const nb::module_& module) {
    using Self = Instances<T>;
    const PyType_Slot slots[] = {{Py_tp_traverse, reinterpret_cast<void*>(&Self::traverse)}, {0, nullptr}};
    nb::class_<Self, Handle<Scene<T>>> type(module, "Instances", nb::type_slots(slots));
    type.def(nb::init<>());
    type.def("insert", &Self::insert);
    type.def("update", [](Self& self, std::size_t i, const Mat4<T>& matrix) { self.to_change().update(i, matrix); });
    type.def("remove", &Self::remove);
    type.def("mesh", &Self::mesh);
    type.def("contents", &Self::contents);
}

template <Real T>
void bind_instances(nb::class_<Handle<Scene<T>>>& type) {
    using Self = Handle<Scene<T>>;
    type.def("shared", [](const Self& self) { return self; });
    type.def("size", [](const Self& self) { return self->size(); });
    type.def("memory_bytes", [](const Self& self) { return self->memory_bytes(); });
    type.def("is_removed", [](const Self& self, std::size_t i) { return self->is_removed(i); });
    type.def("matrix", [](const Self& self, std::size_t i) { return Row::of(self->matrix(i)); });
    type.def("triangle",
             [](const Self& self, std::size_t i, std::size_t index) { return Row::of(self->triangle(i, index)); });
    type.def("bounds", [](const Self& self) { return Row::of(self->bounds()); });
    type.def("bounds_of", [](const Self& self, std::size_t i) { return Row::of(self->bounds(i)); });
    type.def("ray_from", [](const Self& self, std::size_t i, std::size_t index, Vec3<T> point, Vec3<T> direction) {
        return Row::of(self->ray_from(i, index, point, direction));
    });
}

template <Real T>
void bind_instance_pairs(nb::class_<Handle<Scene<T>>>& type) {
    using Self = const Handle<Scene<T>>&;
    type.def("intersects", [](Self self, std::size_t a, std::size_t b) {
        return long_call(1, [&](const Execution& execution) { return self->intersects(a, b, execution); });
    });
    type.def("collides", [](Self self, std::size_t a, std::size_t b) {
        return long_call(1, [&](const Execution& execution) { return self->collides(a, b, execution); });
    });
    type.def("pairs", [](Self self, std::size_t a, std::size_t b, unsigned threads) {
        return pair_array(long_call(threads, [&](const Execution& execution) { return self->pairs(a, b, execution); }));
    });
    type.def("closest_points", [](Self self, std::size_t a, std::size_t b, double max_distance) {
        return Row::of(long_call(1, [&](const Execution& execution) {
            return self->closest_points(a, b, static_cast<T>(max_distance), execution);
        }));
    });
    // The tolerance has no number or one, and an empty set stands for all.
    type.def("clashes", [](Self self, double clearance, const Array<const T>& tolerance, const Array<const Index>& a,
                           const Array<const Index>& b, unsigned threads) {
        ClashOptions<T> options{static_cast<T>(clearance), {}, {a.data(), a.size()}, {b.data(), b.size()}};
        if (tolerance.size() != 0) options.tolerance = *tolerance.data();
        return to_array<double>(
            long_call(threads, [&](const Execution& execution) { return Row::of(self->clashes(options, execution)); }));
    });
}

template <Real T>
void bind_scene(const nb::module_& module) {
    nb::class_<Handle<Scene<T>>> type(module, "Scene");
    bind_instances(type);
    bind_surface_rays<T, SceneHit<T>>(type);
    bind_surface_shapes<T>(type);
    bind_nearest<T, ScenePoint<T>>(type);
    type.def("contains",
             [](const Handle<Scene<T>>& self, const Array<const T>& points, const Array<bool>& out, unsigned threads) {
                 run_long(threads, [&](const Execution& execution) {
                     self->contains_each(items_of<const Vec3<T>>(points), items_of<bool>(out), execution);
                 });
             });
    bind_instance_pairs(type);
    bind_changes<T>(module);
}

}  // namespace

void bind_scenes(nb::module_& module) {
    module.attr("clash_kinds") = nb::make_tuple("overlap", "touch", "close");  // in the order of ClashKind
    bind_scene<float>(module.def_submodule("float32"));
    bind_scene<double>(module.def_submodule("float64"));
}

}  // namespace boxen::python
