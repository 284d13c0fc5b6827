// The fastest that this CPU does the work when exactness is no concern. Compiled for this CPU alone.
#include <hwy/highway.h>

#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<float, 16>;

// The boxes of one mask word: min x, y, z, then max x, y, z.
struct alignas(64) Block {
    float bounds[6][64];
};

// The ray's signs choose the near and far bounds ahead of the loop, so each plane costs one fused multiply-add.
void slab_mask(const std::vector<Block>& blocks, const Ray& ray, std::uint64_t* words) {
    const Lanes d;
    Point scale{};
    Point shift{};
    std::array<std::size_t, 3> near_row{};
    std::array<std::size_t, 3> far_row{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        scale[axis] = finite_reciprocal(ray.direction[axis]);
        shift[axis] = -ray.origin[axis] * scale[axis];
        near_row[axis] = scale[axis] < 0 ? axis + 3 : axis;
        far_row[axis] = scale[axis] < 0 ? axis : axis + 3;
    }
    const auto t_min = hn::Set(d, ray.t_min);
    const auto t_max = hn::Set(d, ray.t_max);
    for (const Block& block : blocks) {
        std::uint64_t word = 0;
#pragma GCC unroll 16
        for (std::size_t i = 0; i < 64; i += hn::Lanes(d)) {
            const auto t = [&](const auto& rows, std::size_t axis) {
                return hn::MulAdd(hn::Load(d, block.bounds[rows[axis]] + i), hn::Set(d, scale[axis]),
                                  hn::Set(d, shift[axis]));
            };
            const auto enter = hn::Max(hn::Max(t(near_row, 0), t(near_row, 1)), hn::Max(t(near_row, 2), t_min));
            const auto leave = hn::Min(hn::Min(t(far_row, 0), t(far_row, 1)), hn::Min(t(far_row, 2), t_max));
            std::array<std::uint8_t, 8> bits{};
            hn::StoreMaskBits(d, hn::Le(enter, leave), bits.data());
            word |= (bits[0] | (hn::Lanes(d) > 8 ? std::uint64_t{bits[1]} << 8 : 0)) << i;
        }
        *words++ = word;
    }
}

// Eight sums, so that the loads and not the additions set the pace.
float sum_of(std::span<const float> numbers) {
    const Lanes d;
    const std::size_t lanes = hn::Lanes(d);
    hn::Vec<Lanes> sums[8];
    for (auto& sum : sums) sum = hn::Zero(d);
    std::size_t i = 0;
    while (i + 8 * lanes <= numbers.size()) {
        for (auto& sum : sums) {
            sum = hn::Add(sum, hn::LoadU(d, numbers.data() + i));
            i += lanes;
        }
    }
    auto all = hn::Zero(d);
    for (const auto& sum : sums) all = hn::Add(all, sum);
    float total = hn::GetLane(hn::SumOfLanes(d, all));
    for (; i < numbers.size(); ++i) total += numbers[i];
    return total;
}

}  // namespace

MaskPass vector_slab_masks(const Boxes& boxes, const Rays& rays) {
    std::vector<Block> blocks(boxes.size() / 64);
    for (std::size_t i = 0; i < blocks.size() * 64; ++i) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            blocks[i / 64].bounds[axis][i % 64] = boxes[i].min[axis];
            blocks[i / 64].bounds[axis + 3][i % 64] = boxes[i].max[axis];
        }
    }
    return [blocks = std::move(blocks), rays](std::uint64_t* words) {
        for (const Ray& ray : rays) {
            slab_mask(blocks, ray, words);
            words += blocks.size();
        }
    };
}

Pass plain_read(std::span<const float> numbers) {
    return [numbers](double* answers) { *answers = sum_of(numbers); };
}

}  // namespace boxen::bench::peers
