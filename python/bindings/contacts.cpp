// Convex shapes, and Bodies.

#include "arrays.hpp"
#include "boxen/bodies.hpp"
#include "row.hpp"

namespace boxen::python {
namespace {

template <Real T>
Convex<T> convex_of(const AnyShape& any) {
    const auto convert = []<class Shape>(const Shape& shape) -> Convex<T> {
        if constexpr (detail::BoundedShape<Shape, double>) {
            return narrowed<T>(shape);
        } else {
            throw nb::type_error("the shape must be bounded");
        }
    };
    return std::visit(convert, any.shape);
}

/// The distance, the normal and both points.
template <Real T, class Found>
void write_separation(const Found& found, std::size_t i, const std::array<Array<T>, 4>& columns) {
    columns[0].data()[i] = found.distance;
    items_of<Vec3<T>>(columns[1])[i] = found.normal;
    items_of<Vec3<T>>(columns[2])[i] = found.point_a;
    items_of<Vec3<T>>(columns[3])[i] = found.point_b;
}

/// Shapes of the sample's kind in a row, or else a list; and the one that each result takes.
struct ConvexOperand {
    std::tuple<AnyShape, Array<const double>, std::vector<Convexd>, Array<const std::int64_t>> given;

    [[nodiscard]] Convexd operator[](std::size_t i) const {
        const auto& [sample, numbers, list, places] = given;
        const auto place = static_cast<std::size_t>(places.data()[i]);
        const auto read = [place, &rows = numbers]<class Shape>(const Shape& /*sample*/) {
            return convex_of<double>({items_of<const Shape>(rows)[place]});
        };
        return list.empty() ? std::visit(read, sample.shape) : list[place];
    }
};

void separate_each(const ConvexOperand& a, const ConvexOperand& b, const std::array<Array<double>, 4>& columns,
                   unsigned threads) {
    run_long(threads, [&](const Execution& execution) {
        constexpr std::size_t most_at_once = std::size_t{1} << 14;
        for (std::size_t first = 0; first < columns[0].size(); first += most_at_once) {
            std::vector<Separationd> found(std::min(most_at_once, columns[0].size() - first));
            std::vector<Convexd> firsts(found.size()), seconds(found.size());
            for (std::size_t i = 0; i < found.size(); ++i) firsts[i] = a[first + i], seconds[i] = b[first + i];
            separation_each(firsts, seconds, found, execution);
            for (std::size_t i = 0; i < found.size(); ++i) write_separation(found[i], first + i, columns);
        }
    });
}

template <Real T>
void bind_convex(const nb::module_& module) {
    using Self = const Convex<T>&;
    nb::class_<Convex<T>> type(module, "Convex");
    type.def_static("of_points", [](const Array<const T>& points, double radius) {
        return Convex<T>(items_of<const Vec3<T>>(points), static_cast<T>(radius));
    });
    type.def_static("of_shape", &convex_of<T>);
    type.def("points", [](Self self) { return to_array<T>(self.points()); });
    type.def("radius", [](Self self) { return self.radius(); });
    type.def("meets_mesh", [](Self self, const Mesh<T>& mesh) {
        return long_call(1, [&](const Execution& execution) { return intersects(mesh, self, execution); });
    });
    if constexpr (std::same_as<T, double>) {
        type.def_static("cylinder", &Convexd::cylinder);
        type.def("is_valid", [](Self self) { return is_valid(self); });
        type.def("bounds", [](Self self) { return Row::of(self.bounds()); });
        type.def("transformed", [](Self self, const Mat4d& matrix) { return transformed(self, matrix); });
        type.def("meets", [](Self a, Self b) { return intersects(a, b); });
        type.def("meets_box", [](Self self, const Boxd& box) { return intersects(self, box); });
        type.def("separation", [](Self a, Self b) {
            const auto [distance, normal, point_a, point_b] = separation(a, b);
            return Row::of(distance, normal, point_a, point_b);
        });
    }
}

template <Real T>
void bind_bodies(const nb::module_& module) {
    using Self = const Bodies<T>&;
    using Poses = const Array<const T>&;
    nb::class_<Bodies<T>> type(module, "Bodies");
    type.def_static("build", [](const nb::list& shapes, const Array<const Index>& pairs, bool takes_all) {
        std::vector<MeshOrConvex<T>> bodies;
        for (const nb::handle shape : shapes)
            bodies.push_back(nb::isinstance<Mesh<T>>(shape) ? MeshOrConvex<T>(nb::cast<Mesh<T>>(shape))
                                                            : MeshOrConvex<T>(nb::cast<Convex<T>>(shape)));
        std::vector<std::pair<Index, Index>> listed;
        for (const auto& [a, b] : items_of<const std::array<Index, 2>>(pairs)) listed.emplace_back(a, b);
        return long_call(1, [&](const Execution& execution) {
            return takes_all ? Bodies<T>(bodies, std::nullopt, execution) : Bodies<T>(bodies, listed, execution);
        });
    });
    type.def("collides", [](Self self, Poses poses, const Array<bool>& out, unsigned threads) {
        run_long(threads, [&](const Execution& execution) {
            self.collides(items_of<const Mat4<T>>(poses), items_of<bool>(out), execution);
        });
    });
    type.def("separations", [](Self self, Poses poses, const std::array<Array<std::int64_t>, 2>& pairs,
                               const std::array<Array<T>, 4>& columns, unsigned threads, double max_distance) {
        run_long(threads, [&](const Execution& execution) {
            std::vector<std::optional<BodySeparation<T>>> found(columns[0].size());
            self.separations(items_of<const Mat4<T>>(poses), found, execution, static_cast<T>(max_distance));
            for (std::size_t i = 0; i < found.size(); ++i) {
                if (!found[i]) continue;
                pairs[0].data()[i] = found[i]->a;
                pairs[1].data()[i] = found[i]->b;
                write_separation(*found[i], i, columns);
            }
        });
    });
}

}  // namespace

void bind_contacts(nb::module_& module) {
    bind_convex<float>(module.def_submodule("float32"));
    bind_convex<double>(module.def_submodule("float64"));
    bind_bodies<float>(module.def_submodule("float32"));
    bind_bodies<double>(module.def_submodule("float64"));
    using Given = decltype(ConvexOperand::given);
    module.def("separation_each", [](Given a, Given b, const std::array<Array<double>, 4>& columns, unsigned threads) {
        separate_each({std::move(a)}, {std::move(b)}, columns, threads);
    });
}

}  // namespace boxen::python
