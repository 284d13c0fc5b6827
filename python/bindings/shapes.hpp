#pragma once

// Shapes as arguments. Python holds one as its numbers in the order of its members, and a binding takes the C++ type.

#include <bit>
#include <tuple>
#include <variant>

#include "bindings.hpp"
#include "boxen/detail/query.hpp"

namespace boxen::python {

template <template <class> class Shape>
struct Declared {
    const char* python_class;
};

/// The one declaration of each shape. Its place here is its kind, which the Python class of that name looks up.
inline constexpr std::tuple shapes{Declared<Vec3>{"Vec3"},         Declared<Box>{"Box"},
                                   Declared<Ray>{"Ray"},           Declared<Segment>{"Segment"},
                                   Declared<Plane>{"Plane"},       Declared<Sphere>{"Sphere"},
                                   Declared<Triangle>{"Triangle"}, Declared<Frustum>{"Frustum"},
                                   Declared<Interior>{"Interior"}, Declared<OrientedBox>{"OrientedBox"},
                                   Declared<Capsule>{"Capsule"}};

template <Real T, template <class> class... Shapes>
std::variant<Shapes<T>...> variant_of(std::tuple<Declared<Shapes>...>);

template <Real T>
using ShapeVariant = decltype(variant_of<T>(shapes));

template <class Value>
concept IsShape = detail::is_one_of<Value, ShapeVariant<float>> || detail::is_one_of<Value, ShapeVariant<double>>;

template <class Value>
struct NumbersOf;

template <template <class> class Shape, Real T>
struct NumbersOf<Shape<T>> {
    using Type = std::array<T, sizeof(Shape<T>) / sizeof(T)>;
};

/// Rounds to nearest, but a box outward.
template <Real T, template <class> class Shape>
Shape<T> narrowed(const Shape<double>& shape) {
    if constexpr (std::same_as<Shape<T>, Box<T>>) {
        return Box<T>::from(shape);
    } else if constexpr (std::same_as<Shape<T>, Interior<T>>) {
        return {Box<T>::from(shape.box)};
    } else {
        const auto wide = std::bit_cast<typename NumbersOf<Shape<double>>::Type>(shape);
        typename NumbersOf<Shape<T>>::Type numbers{};
        for (std::size_t i = 0; i < wide.size(); ++i) numbers[i] = static_cast<T>(wide[i]);
        return std::bit_cast<Shape<T>>(numbers);
    }
}

/// A shape whose type is known only at run time. It comes as its kind and its numbers.
struct AnyShape {
    ShapeVariant<double> shape;

    /// A point is never narrowed.
    template <Real T>
    [[nodiscard]] detail::Query<T> query() const {
        const auto convert = []<class Shape>(const Shape& which) -> detail::Query<T> {
            if constexpr (std::same_as<Shape, Vec3d>) {
                return which;
            } else {
                return narrowed<T>(which);
            }
        };
        return std::visit(convert, shape);
    }

    /// For a ray or a segment.
    template <Real T = double>
    [[nodiscard]] detail::Line<T> line() const {
        return std::get<detail::Line<T>>(query<T>().shape);
    }
};

}  // namespace boxen::python

namespace nanobind::detail {

template <template <class> class Shape, boxen::Real T>
requires boxen::python::IsShape<Shape<T>> || std::same_as<Shape<T>, boxen::Mat4<T>>
struct type_caster<Shape<T>> {
    NB_TYPE_CASTER(Shape<T>, const_name("Sequence[float]"))

    bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        typename boxen::python::NumbersOf<Shape<double>>::Type numbers{};
        if (!try_cast(source, numbers)) return false;
        value = boxen::python::narrowed<T>(std::bit_cast<Shape<double>>(numbers));
        return true;
    }
};

template <>
struct type_caster<boxen::python::AnyShape> {
    NB_TYPE_CASTER(boxen::python::AnyShape, const_name("tuple[int, Sequence[float]]"))

    bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        std::pair<std::size_t, handle> given;
        return try_cast(source, given) && read<0>(given.first, given.second);
    }

private:
    template <std::size_t Kind>
    bool read(std::size_t kind, handle numbers) noexcept {
        if constexpr (Kind < std::variant_size_v<decltype(value.shape)>) {
            return kind == Kind ? try_cast(numbers, value.shape.emplace<Kind>()) : read<Kind + 1>(kind, numbers);
        } else {
            return false;
        }
    }
};

}  // namespace nanobind::detail
