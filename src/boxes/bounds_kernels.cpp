// The bounds of packed points.

#include <algorithm>

#include "boxes/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "boxes/bounds_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "bvh/traverse/placed-inl.hpp"

#include "boxes/filters/filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
using Tag = hn::CappedTag<T, block_width>;

/// The bounds of map(x, y, z) over the points of whole vectors, skipping what is not finite.
template <Real T, class Map>
HWY_INLINE Box<T> bounds_by_axis(const T* packed, std::size_t count, const Map& map) {
    const Tag<T> tag;
    Block<T> ends;
    ends.clear();
    for (std::size_t i = 0; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
        hn::Vec<Tag<T>> x;
        hn::Vec<Tag<T>> y;
        hn::Vec<Tag<T>> z;
        hn::LoadInterleaved3(tag, packed + 3 * i, x, y, z);
        map(x, y, z);
        const auto counts = hn::And(hn::And(hn::IsFinite(x), hn::IsFinite(y)), hn::IsFinite(z));
        const auto merge = [&](auto values, T* low, T* high) BOXEN_LANE_LAMBDA {
            const auto least = hn::Load(tag, low);
            const auto most = hn::Load(tag, high);
            hn::Store(hn::Min(least, hn::IfThenElse(counts, values, least)), tag, low);
            hn::Store(hn::Max(most, hn::IfThenElse(counts, values, most)), tag, high);
        };
        merge(x, ends.rows[0], ends.rows[3]);
        merge(y, ends.rows[1], ends.rows[4]);
        merge(z, ends.rows[2], ends.rows[5]);
    }
    return ends.bounds();
}

/// The points that do not fill a vector.
template <Real T>
HWY_INLINE PointView<T> tail_of(const T* packed, std::size_t count) {
    const std::size_t rest = count % hn::Lanes(Tag<T>{});
    return {packed + 3 * (count - rest), rest};
}

// Three vectors in a row hold a whole number of points, so each lane always sees the same axis and nothing needs
// shuffling. A sum shows whether a chunk held anything that is not finite; only then is it read again, with care.
template <Real T>
Box<T> of_points(const T* packed, std::size_t count) {
    constexpr std::size_t chunk = 1024;
    const Tag<T> tag;
    const std::size_t lanes = hn::Lanes(tag);
    alignas(64) T lows[3 * block_width];
    alignas(64) T highs[3 * block_width];
    std::fill_n(lows, 3 * block_width, inf<T>());
    std::fill_n(highs, 3 * block_width, -inf<T>());
    // Loads that straddle cache lines cost double.
    std::size_t head = 0;
    while (count > chunk && head < lanes &&
           reinterpret_cast<std::uintptr_t>(packed + 3 * head) % (lanes * sizeof(T)) != 0)
        ++head;
    Box<T> box = bounds_of(PointView<T>{packed, head});
    packed += 3 * head;
    count -= head;
    box.merge(bounds_of(tail_of(packed, count)));
    count -= count % lanes;
    for (std::size_t first = 0; first < count; first += chunk) {
        const std::size_t size = std::min(chunk, count - first);
        auto low0 = hn::Load(tag, lows), low1 = hn::Load(tag, lows + lanes), low2 = hn::Load(tag, lows + 2 * lanes);
        auto high0 = hn::Load(tag, highs), high1 = hn::Load(tag, highs + lanes),
             high2 = hn::Load(tag, highs + 2 * lanes);
        auto sum = hn::Zero(tag);
        for (const T* p = packed + 3 * first; p != packed + 3 * (first + size); p += 3 * lanes) {
            const auto v0 = hn::LoadU(tag, p), v1 = hn::LoadU(tag, p + lanes), v2 = hn::LoadU(tag, p + 2 * lanes);
            low0 = hn::Min(low0, v0), low1 = hn::Min(low1, v1), low2 = hn::Min(low2, v2);
            high0 = hn::Max(high0, v0), high1 = hn::Max(high1, v1), high2 = hn::Max(high2, v2);
            sum = hn::Add(sum, hn::Add(hn::Add(v0, v1), v2));
        }
        if (hn::AllTrue(tag, hn::IsFinite(sum))) {
            hn::Store(low0, tag, lows), hn::Store(low1, tag, lows + lanes), hn::Store(low2, tag, lows + 2 * lanes);
            hn::Store(high0, tag, highs), hn::Store(high1, tag, highs + lanes),
                hn::Store(high2, tag, highs + 2 * lanes);
        } else {
            box.merge(bounds_by_axis(packed + 3 * first, size, [](auto&, auto&, auto&) {}));
        }
    }
    for (std::size_t i = 0; i < 3 * lanes; i += 3) {
        box.merge(Box<T>{{lows[i], lows[i + 1], lows[i + 2]}, {highs[i], highs[i + 1], highs[i + 2]}});
    }
    return box;
}

template <Real T>
Box<T> of_images(const T* packed, std::size_t count, const Mat4<T>& matrix) {
    const bool is_affine = matrix.is_affine();
    const auto transform = [&](auto& x, auto& y, auto& z) BOXEN_LANE_LAMBDA {
        const auto row = [&](unsigned i) BOXEN_LANE_LAMBDA { return placed_coordinates(matrix, i, x, y, z); };
        const auto new_x = row(0), new_y = row(1), new_z = row(2);
        if (is_affine) {
            x = new_x, y = new_y, z = new_z;
        } else {
            const auto w = row(3);
            x = hn::Div(new_x, w), y = hn::Div(new_y, w), z = hn::Div(new_z, w);
        }
    };
    return bounds_by_axis(packed, count, transform).merged(bounds_of(tail_of(packed, count), matrix));
}

template <Real T>
constexpr BoundsKernels<T> kernels_for{of_points<T>, of_images<T>};

BOXEN_KERNEL_TABLE(BoundsKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(BoundsKernels)
#endif
