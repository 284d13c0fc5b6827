// The iou of each of some boxes with each of some others.

#include "base/errors.hpp"
#include "boxen/iou_matrix.hpp"
#include "boxes/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "boxes/iou_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// Among such boxes no step underflows or overflows, and the joint volume is at least a third of its terms' sizes. So
/// `iou` takes its estimate, whose steps the lanes repeat.
HWY_INLINE bool is_of_plain_size(const Boxd& box) {
    bool is_plain = true;
    for (const double x : {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z})
        is_plain &= x == 0 || (absolute(x) > 0x1p-100 && absolute(x) < 0x1p100);
    return is_plain;
}

HWY_INLINE double plain_volume(const Boxd& box) {
    return (box.max.x - box.min.x) * (box.max.y - box.min.y) * (box.max.z - box.min.z);
}

template <Real T>
void fill_tile(std::span<const Box<T>> rows, std::span<const Box<T>> columns, T* ious, std::size_t stride) {
    const hn::CappedTag<double, 8> tag;
    alignas(64) double low[3][iou_tile] = {}, high[3][iou_tile] = {}, volumes[iou_tile] = {}, row[iou_tile];
    std::size_t others[iou_tile];  // the columns that are not plain
    std::size_t other_count = 0;
    const auto widened = [](const Box<T>& box) { return Boxd{widen(box.min), widen(box.max)}; };
    for (std::size_t k = 0; k < columns.size(); ++k) {
        const Boxd box = widened(columns[k]);
        for (int axis = 0; axis < 3; ++axis) low[axis][k] = box.min[axis], high[axis][k] = box.max[axis];
        volumes[k] = plain_volume(box);
        if (!is_of_plain_size(box)) others[other_count++] = k;
    }
    for (std::size_t i = 0; i < rows.size(); ++i, ious += stride) {
        const Boxd box = widened(rows[i]);
        if (!is_of_plain_size(box)) {
            for (std::size_t k = 0; k < columns.size(); ++k) ious[k] = iou(rows[i], columns[k]);
            continue;
        }
        const auto volume = hn::Set(tag, plain_volume(box));
        for (std::size_t k = 0; k < columns.size(); k += hn::Lanes(tag)) {
            const auto side = [&](int axis) BOXEN_LANE_LAMBDA {
                return hn::Max(hn::Sub(hn::Min(hn::Load(tag, high[axis] + k), hn::Set(tag, box.max[axis])),
                                       hn::Max(hn::Load(tag, low[axis] + k), hn::Set(tag, box.min[axis]))),
                               hn::Zero(tag));
            };
            const auto common = hn::Mul(hn::Mul(side(0), side(1)), side(2));
            const auto share = hn::Div(common, hn::Add(volume, hn::Sub(hn::Load(tag, volumes + k), common)));
            hn::Store(hn::IfThenElseZero(hn::Gt(common, hn::Zero(tag)), hn::Min(share, hn::Set(tag, 1))), tag, row + k);
        }
        for (std::size_t k = 0; k < columns.size(); ++k) ious[k] = static_cast<T>(row[k]);
        for (const std::size_t k : std::span(others, other_count)) ious[k] = iou(rows[i], columns[k]);
    }
}

template <Real T>
constexpr IouKernels<T> kernels_for{fill_tile<T>};

BOXEN_KERNEL_TABLE(IouKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(IouKernels)

namespace boxen {
namespace detail {
namespace {

template <Real T>
void fill_matrix(std::span<const Box<T>> rows, std::span<const Box<T>> columns, std::span<T> ious,
                 const Execution& execution) {
    require_length("iou_matrix", rows.size() * columns.size(), "results", ious.size());
    const std::size_t across = piece_count(columns.size(), iou_tile),
                      tiles = piece_count(rows.size(), iou_tile) * across;
    const auto fill = [&](std::size_t tile, std::size_t /*end*/) {
        const std::size_t i = tile / across * iou_tile, k = tile % across * iou_tile;
        const auto from = [](auto boxes, std::size_t first) {
            return boxes.subspan(first, std::min(iou_tile, boxes.size() - first));
        };
        kernels<IouKernels, T>().fill_tile(from(rows, i), from(columns, k), &ious[i * columns.size() + k],
                                           columns.size());
    };
    Executor::run(execution, [&](Executor executor) { executor.for_pieces(tiles, 1, 1, fill); });
}

}  // namespace
}  // namespace detail

void iou_matrix(std::span<const Boxf> rows, std::span<const Boxf> columns, std::span<float> ious,
                const Execution& execution) {
    detail::fill_matrix(rows, columns, ious, execution);
}

void iou_matrix(std::span<const Boxd> rows, std::span<const Boxd> columns, std::span<double> ious,
                const Execution& execution) {
    detail::fill_matrix(rows, columns, ious, execution);
}

}  // namespace boxen
#endif
