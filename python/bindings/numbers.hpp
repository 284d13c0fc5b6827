#pragma once

// A single shape or result crosses to and from Python as its numbers in a row, in the order of its members.

#include <bit>
#include <optional>
#include <vector>

#include "boxen/containers/query.hpp"
#include "boxen/results.hpp"

namespace boxen::python {

using Numbers = std::vector<double>;

/// A shape whose type is known only at run time: its Kind, and its numbers.
using AnyShape = std::pair<int, Numbers>;
enum class Kind { point, box, ray, segment, plane, sphere, triangle, frustum };

/// Rounds to nearest, but a box outward.
template <template <Real> class Shape, Real T = double>
Shape<T> read(const Numbers& numbers) {
    if constexpr (std::same_as<Shape<T>, Boxf>) {
        return Boxf::from(read<Box>(numbers));
    } else {
        std::array<T, sizeof(Shape<T>) / sizeof(T)> values{};
        if (numbers.size() != values.size()) throw std::invalid_argument("boxen: a shape has too few or many numbers");
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(numbers[i]);
        return std::bit_cast<Shape<T>>(values);
    }
}

/// f(ray) or f(segment).
template <Real T = double, class F>
auto with_line(const AnyShape& line, const F& f) {
    const auto& [kind, numbers] = line;
    return static_cast<Kind>(kind) == Kind::ray ? f(read<Ray, T>(numbers)) : f(read<Segment, T>(numbers));
}

/// f(shape). A point is never narrowed.
template <Real T = double, class F>
auto with_shape(const AnyShape& shape, const F& f) {
    const auto& [kind, numbers] = shape;
    switch (static_cast<Kind>(kind)) {
        case Kind::point:
            return f(read<Vec3>(numbers));
        case Kind::box:
            return f(read<Box, T>(numbers));
        case Kind::plane:
            return f(read<Plane, T>(numbers));
        case Kind::sphere:
            return f(read<Sphere, T>(numbers));
        case Kind::triangle:
            return f(read<Triangle, T>(numbers));
        case Kind::frustum:
            return f(read<Frustum, T>(numbers));
        default:
            return with_line<T>(shape, f);
    }
}

template <Real T>
detail::LineQuery<T> line_query(const AnyShape& any) {
    return with_line<T>(any, [](const auto& line) { return detail::LineQuery<T>(line); });
}

/// Every empty box becomes the one from +inf to -inf, which is neutral in NumPy's min and max.
template <Real T>
Box<T> as_exported(const Box<T>& box) {
    return box.is_empty() ? Box<T>{Box<T>::everything().max, Box<T>::everything().min} : box;
}

/// Joins values into one row. An empty optional adds nothing.
class Row {
public:
    template <class... Values>
    static Numbers of(const Values&... values) {
        Row row;
        row.add_all(values...);
        return std::move(row.numbers_);
    }

private:
    template <class... Values>
    void add_all(const Values&... values) {
        (add(values), ...);
    }

    template <class Value>
    void add(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            numbers_.push_back(static_cast<double>(value));
        } else if constexpr (requires { value.has_value(); }) {
            if (value) add(*value);
        } else if constexpr (requires { value.begin(); }) {
            for (const auto& item : value) add(item);
        } else {
            add_members(value);
        }
    }

    void add_members(const Planed& plane) { add_all(plane.normal, plane.offset); }
    void add_members(const Sphered& sphere) { add_all(sphere.center, sphere.radius); }
    void add_members(const Intervald& interval) { add_all(interval.t_enter, interval.t_exit); }
    void add_members(const Hitd& hit) { add_all(hit.t, hit.point, hit.normal); }
    void add_members(const Contactd& contact) { add_all(contact.t, contact.normal, contact.box); }

    template <Real T>
    void add_members(const Vec3<T>& v) {
        add_all(v.x, v.y, v.z);
    }
    template <Real T>
    void add_members(const Box<T>& box) {
        add_all(as_exported(box).min, as_exported(box).max);
    }
    template <Real T>
    void add_members(const BoxHit<T>& hit) {
        add_all(hit.index, hit.t, hit.point, hit.normal);
    }
    template <Real T>
    void add_members(const ItemHit<T>& hit) {
        add_all(hit.index, hit.t);
    }
    template <Real T>
    void add_members(const MeshHit<T>& hit) {
        add_all(hit.index, hit.t, hit.u, hit.v, hit.point, hit.normal);
    }
    template <Real T>
    void add_members(const BoxContact<T>& contact) {
        add_all(contact.index, contact.t, contact.normal, contact.box);
    }

    Numbers numbers_;
};

}  // namespace boxen::python
