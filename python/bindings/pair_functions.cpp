// The functions of two shapes, for one pair and for arrays that broadcast.

#include "arrays.hpp"
#include "boxen/boxen.hpp"
#include "long_call.hpp"
#include "row.hpp"

namespace boxen::python {
namespace {

// Each takes the pairs that the library's function does.

struct Intersects {
    template <class A, class B>
    auto operator()(const A& a, const B& b) const -> decltype(intersects(a, b)) {
        return intersects(a, b);
    }
};

struct Contains {
    template <class A, class B>
    auto operator()(const A& a, const B& b) const -> decltype(contains(a, b)) {
        return contains(a, b);
    }
};

struct Distance {
    template <class A, class B>
    auto operator()(const A& a, const B& b) const -> decltype(boxen::distance(a, b)) {
        return boxen::distance(a, b);
    }
    double operator()(const OrientedBoxd& box, const Vec3d& point) const {
        return boxen::distance(Boxd{point, point}, box);
    }
};

struct Iou {
    template <class A, class B>
    auto operator()(const A& a, const B& b) const -> decltype(iou(a, b)) {
        return iou(a, b);
    }
};

struct Transformed {
    Boxd operator()(const Boxd& box, const Mat4d& matrix) const { return as_exported(transformed(box, matrix)); }
    OrientedBoxd operator()(const OrientedBoxd& box, const Mat4d& matrix) const { return transformed(box, matrix); }
    Vec3d operator()(const Vec3d& point, const Mat4d& matrix) const { return transformed(point, matrix); }
};

template <class Shape>
std::string name_of() {
    if constexpr (IsShape<Shape>) {
        const auto names = std::apply([](auto... shape) { return std::array{shape.python_class...}; }, shapes);
        return names[ShapeVariant<double>(Shape{}).index()];
    } else {
        return "Mat4";
    }
}

/// Gives use(call), where call(a, b) is the function. One that is symmetric takes its arguments either way round.
template <class Function, class A, class B, class Use>
nb::object with_function(const Use& use) {
    constexpr bool is_symmetric = std::same_as<Function, Intersects> || std::same_as<Function, Distance>;
    if constexpr (std::invocable<Function, A, B>) {
        return use(Function{});
    } else if constexpr (is_symmetric && std::invocable<Function, B, A>) {
        return use([](const A& a, const B& b) { return Function{}(b, a); });
    } else {
        throw nb::type_error(("this function does not take " + name_of<A>() + " and " + name_of<B>()).c_str());
    }
}

template <class Function>
nb::object of_one_pair(const AnyShape& first, const AnyShape& second) {
    const auto answer = []<class A, class B>(const A& a, const B& b) {
        return with_function<Function, A, B>([&](auto call) { return nb::cast(call(a, b)); });
    };
    return std::visit(answer, first.shape, second.shape);
}

/// Items in a row, and how many of them a step along each axis of the result moves on.
using Strided = std::pair<Array<const double>, std::vector<std::size_t>>;
using Lengths = std::vector<std::size_t>;

/// Calls row(first in a, first in b, first result, length) for chunks along the last axis, with a poll now and then.
void for_each_row(const Lengths& lengths, const Strided& a, const Strided& b, std::size_t count,
                  detail::FunctionRef<void(std::size_t, std::size_t, std::size_t, std::size_t)> row) {
    constexpr std::size_t chunk = 4096;
    run_long(1, [&](const Execution& execution) {
        for (std::size_t done = 0; done < count;) {
            std::size_t in_a = 0, in_b = 0;
            for (std::size_t axis = lengths.size(), rest = done; axis-- > 0; rest /= lengths[axis]) {
                in_a += rest % lengths[axis] * a.second[axis];
                in_b += rest % lengths[axis] * b.second[axis];
            }
            const std::size_t length = std::min(chunk, lengths.back() - done % lengths.back());
            row(in_a, in_b, done, length);
            if ((done + length) / chunk != done / chunk) execution.poll(0);
            done += length;
        }
    });
}

/// The Python side has made the lengths and strides fit the arrays.
template <class Function, class A, class B>
nb::object of_arrays(const Lengths& lengths, const Strided& a, const Strided& b, const Array<std::uint8_t>& out) {
    return with_function<Function, A, B>([&](auto call) {
        const auto results = items_of<decltype(call(A{}, B{}))>(out);
        const auto firsts = items_of<const A>(a.first);
        const auto seconds = items_of<const B>(b.first);
        const std::size_t step_a = a.second.back(), step_b = b.second.back();
        for_each_row(lengths, a, b, results.size(),
                     [=](std::size_t in_a, std::size_t in_b, std::size_t first, std::size_t length) {
                         for (auto& result : results.subspan(first, length)) {
                             result = call(firsts[in_a], seconds[in_b]);
                             in_a += step_a;
                             in_b += step_b;
                         }
                     });
        return nb::none();
    });
}

/// The shapes stand for their kinds. The first is a box, an oriented box or a point.
template <class Function>
nb::object of_each_pair(const AnyShape& first, const AnyShape& second, const Lengths& lengths, const Strided& a,
                        const Strided& b, const Array<std::uint8_t>& out) {
    const auto answer = [&]<class A, class B>(const A& /*a*/, const B& /*b*/) -> nb::object {
        if constexpr (std::same_as<A, Boxd> || std::same_as<A, OrientedBoxd> || std::same_as<A, Vec3d>) {
            return of_arrays<Function, A, std::conditional_t<std::same_as<Function, Transformed>, Mat4d, B>>(lengths, a,
                                                                                                             b, out);
        }
        throw nb::type_error("the first argument must hold boxes or oriented boxes");
    };
    return std::visit(answer, first.shape, second.shape);
}

template <class Function>
void bind_both(nb::module_& m, const std::string& name) {
    m.def(name.c_str(), &of_one_pair<Function>);
    m.def((name + "_each").c_str(), &of_each_pair<Function>);
}

}  // namespace

void bind_pair_functions(nb::module_& module) {
    bind_both<Intersects>(module, "intersects");
    bind_both<Contains>(module, "contains");
    bind_both<Distance>(module, "distance");
    bind_both<Iou>(module, "iou");
    module.def("iou_matrix", [](const Array<const double>& a, const Array<const double>& b, const Array<double>& out) {
        run_long(1, [&](const Execution& execution) {
            iou_matrix(items_of<const Boxd>(a), items_of<const Boxd>(b), items_of<double>(out), execution);
        });
    });
    module.def("transformed_each", &of_each_pair<Transformed>);
    module.def("transformed", [](const AnyShape& any, const Mat4d& matrix) {
        const auto image = [&]<class Shape>(const Shape& shape) {
            return with_function<Transformed, Shape, Mat4d>(
                [&](auto call) { return nb::cast(Row::of(call(shape, matrix))); });
        };
        return std::visit(image, any.shape);
    });
}

}  // namespace boxen::python
