#pragma once

// A single shape or result goes to Python as its numbers in a row, in the order of its members.

#include <optional>
#include <vector>

#include "boxen/scene.hpp"
#include "shapes.hpp"

namespace boxen::python {

using Numbers = std::vector<double>;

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

    void add_members(const Intervald& interval) { add_all(interval.t_enter, interval.t_exit); }
    void add_members(const Hitd& hit) { add_all(hit.t, hit.point, hit.normal); }
    void add_members(const TriangleHitd& hit) { add_all(hit.t, hit.u, hit.v, hit.point, hit.normal); }
    void add_members(const Contactd& contact) { add_all(contact.t, contact.normal, contact.box); }

    template <IsShape Shape>
    void add_members(const Shape& shape) {
        add(std::bit_cast<typename NumbersOf<Shape>::Type>(shape));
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
    void add_members(const MeshContact<T>& contact) {
        add_all(contact.index, contact.t, contact.point, contact.normal);
    }
    template <Real T>
    void add_members(const SceneHit<T>& hit) {
        add_all(hit.instance, hit.index, hit.t, hit.u, hit.v, hit.point, hit.normal);
    }
    template <Real T>
    void add_members(const SceneContact<T>& contact) {
        add_all(contact.instance, contact.index, contact.t, contact.point, contact.normal);
    }
    template <Real T>
    void add_members(const Gap<T>& gap) {
        add_all(gap.index_a, gap.index_b, gap.distance, gap.point_a, gap.point_b);
    }
    template <Real T>
    void add_members(const Clash<T>& clash) {
        add_all(clash.a, clash.b, static_cast<int>(clash.kind), clash.distance, clash.depth, clash.point_a,
                clash.point_b, int{clash.duplicate});
    }
    template <Real T>
    void add_members(const Mat4<T>& matrix) {
        add(matrix.rows);
    }
    template <Real T>
    void add_members(const BoxContact<T>& contact) {
        add_all(contact.index, contact.t, contact.normal, contact.box);
    }

    Numbers numbers_;
};

}  // namespace boxen::python
