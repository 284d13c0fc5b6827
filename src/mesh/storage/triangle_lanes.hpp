#pragma once

#include "boxen/core/triangle.hpp"
#include "bvh/node.hpp"

namespace boxen::detail {

inline constexpr unsigned triangle_width = node_width;

/// Triangles side by side.
template <Real T>
struct alignas(32) TriangleLanes {
    T rows[3][3][triangle_width];  // by axis, vertex and lane

    [[nodiscard]] BOXEN_HOT Triangle<T> get(unsigned lane) const noexcept {
        const auto vertex = [&](unsigned i) { return Vec3<T>{rows[0][i][lane], rows[1][i][lane], rows[2][i][lane]}; };
        return {vertex(0), vertex(1), vertex(2)};
    }

    BOXEN_HOT void set(unsigned lane, const Triangle<T>& triangle) noexcept {
        for (unsigned axis = 0; axis < 3; ++axis) {
            rows[axis][0][lane] = triangle.a[axis];
            rows[axis][1][lane] = triangle.b[axis];
            rows[axis][2][lane] = triangle.c[axis];
        }
    }
};

/// An item of a mesh's tree: one to eight valid triangles in the low lanes. The other lanes repeat the last.
template <Real T>
class alignas(64) TriangleLeaf : public TriangleLanes<T> {
public:
    /// The set of lanes that count.
    [[nodiscard]] BOXEN_HOT unsigned used() const noexcept {
        return (indices_[last] >= spare ? indices_[last] : nowhere) - spare;
    }

    /// The caller's index of a triangle.
    [[nodiscard]] BOXEN_HOT Index item(unsigned lane) const noexcept { return indices_[lane]; }
    [[nodiscard]] BOXEN_HOT Index lowest() const noexcept {
        return *std::min_element(indices_, indices_ + triangle_width);
    }

    /// index_at(lane) is asked for all eight.
    template <class IndexAt>
    BOXEN_HOT void set_items(unsigned count, const IndexAt& index_at) noexcept {
        for (unsigned lane = 0; lane < triangle_width; ++lane) indices_[lane] = index_at(lane);
        if (count < triangle_width) indices_[last] = spare | ((1U << count) - 1);
    }

    BOXEN_HOT void copy_items(const TriangleLeaf& other) noexcept {
        std::copy_n(other.indices_, triangle_width, indices_);
    }

    BOXEN_HOT const void* address_of_items() const noexcept { return indices_; }

private:
    static constexpr unsigned last = triangle_width - 1;
    /// If the last lane is spare, it holds the set of the used ones under this mark, which no index has.
    static constexpr Index spare = ~Index{0} << triangle_width;

    Index indices_[triangle_width];
};

static_assert(sizeof(TriangleLeaf<float>) == 5 * 64);

}  // namespace boxen::detail
