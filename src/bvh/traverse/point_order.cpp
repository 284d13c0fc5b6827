#include "bvh/traverse/point_order.hpp"

#include "base/radix_sort.hpp"

namespace boxen::detail {

template <Real T>
std::vector<std::uint64_t> curve_order(std::span<const Vec3<T>> points, const Box<T>& bounds) {
    constexpr unsigned bits = 7;
    constexpr unsigned cells = 1U << bits;
    // [n]: the bits of n, three places apart.
    static constexpr auto spread = [] {
        std::array<std::uint32_t, cells> table{};
        for (unsigned n = 1; n < cells; ++n) table[n] = table[n / 2] << 3 | (n & 1);
        return table;
    }();
    // Cells are cubes, so that a flat mesh orders the points around it too.
    const Vec3<T> size = bounds.max - bounds.min;
    const T edge = maximum(size.x, maximum(size.y, size.z));
    const Vec3<T> corner = bounds.min - (Vec3<T>{edge, edge, edge} * T{1.25} - size) / 2;
    const T scale = cells / (edge * T{1.25});
    const auto cell = [&](T offset) {
        return spread[static_cast<unsigned>(minimum(maximum(offset * scale, T{0}), T{cells - 1}))];
    };
    std::vector<std::uint64_t> order(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3<T> offset = points[i] - corner;
        order[i] = std::uint64_t{cell(offset.x) << 2 | cell(offset.y) << 1 | cell(offset.z)} << 32 | i;
    }
    radix_sort(std::span(order), 3 * bits, [](std::uint64_t entry) { return entry >> 32; });
    return order;
}

template std::vector<std::uint64_t> curve_order(std::span<const Vec3f>, const Boxf&);
template std::vector<std::uint64_t> curve_order(std::span<const Vec3d>, const Boxd&);

}  // namespace boxen::detail
