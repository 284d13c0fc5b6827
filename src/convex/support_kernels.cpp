// The support point of a convex shape. Nothing is fused, so every target picks the same.

#include "convex/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "convex/support_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

std::size_t farthest(const PointBlock* blocks, std::size_t block_count, const Vec3d& direction) {
    const hn::CappedTag<double, PointBlock::width> tag;
    const auto x = hn::Set(tag, direction.x), y = hn::Set(tag, direction.y), z = hn::Set(tag, direction.z);
    const auto step = hn::Set(tag, static_cast<double>(hn::Lanes(tag)));
    alignas(64) static constexpr double numbers[PointBlock::width] = {0, 1, 2, 3, 4, 5, 6, 7};
    auto number = hn::Load(tag, numbers), winner = hn::Zero(tag), best = hn::Set(tag, -largest<double>);
    for (const PointBlock* block = blocks; block != blocks + block_count; ++block) {
        for (std::size_t first = 0; first < PointBlock::width; first += hn::Lanes(tag)) {
            const auto row = [&](unsigned axis) BOXEN_LANE_LAMBDA { return hn::LoadU(tag, block->rows[axis] + first); };
            const auto height = hn::Add(hn::Add(hn::Mul(x, row(0)), hn::Mul(y, row(1))), hn::Mul(z, row(2)));
            winner = hn::IfThenElse(hn::Gt(height, best), number, winner);
            best = maximum(height, best);
            number = hn::Add(number, step);
        }
    }
    const auto first = hn::MinOfLanes(tag, hn::IfThenElse(hn::Eq(best, hn::MaxOfLanes(tag, best)), winner, number));
    return static_cast<std::size_t>(static_cast<int>(hn::GetLane(first)));
}

template <Real T>
constexpr ConvexKernels<T> kernels_for{farthest};

BOXEN_KERNEL_TABLE(ConvexKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(ConvexKernels)
#endif
