#pragma once

#include "boxen/core/triangle.hpp"
#include "tree/node.hpp"

namespace boxen::detail {

/// The triangles of one node, side by side: nine rows, each as long as the node has items. A vector load may run up to
/// node_width numbers past the last row. N is T or const T.
template <class N>
class TriangleRows {
    using T = std::remove_const_t<N>;

public:
    BOXEN_HOT TriangleRows(const Node<T>& node, N* coordinates) noexcept
        : first_(coordinates + 9 * std::size_t{node.first_item}),
          length_(static_cast<std::size_t>(std::countr_one(unsigned{node.items}))) {}

    [[nodiscard]] BOXEN_HOT N* row(unsigned axis, unsigned vertex) const noexcept {
        return first_ + (3 * axis + vertex) * length_;
    }

    [[nodiscard]] BOXEN_HOT Triangle<T> get(unsigned lane) const noexcept {
        const auto vertex = [&](unsigned i) { return Vec3<T>{row(0, i)[lane], row(1, i)[lane], row(2, i)[lane]}; };
        return {vertex(0), vertex(1), vertex(2)};
    }

    BOXEN_HOT void set(unsigned lane, const Triangle<T>& triangle) const noexcept {
        for (unsigned axis = 0; axis < 3; ++axis) {
            row(axis, 0)[lane] = triangle.a[axis];
            row(axis, 1)[lane] = triangle.b[axis];
            row(axis, 2)[lane] = triangle.c[axis];
        }
    }

private:
    N* first_;
    std::size_t length_;
};

}  // namespace boxen::detail
