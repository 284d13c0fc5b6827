#pragma once

// The vector code behind BoxArray, BoxTree and bounds_of_batch.

#include "base/batch.hpp"
#include "boxen/detail/box_container.hpp"
#include "bvh/traverse/coherence.hpp"
#include "bvh/traverse/collectors.hpp"
#include "bvh/traverse/pair_search.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// Gives the reported time at which a moving box runs into the box with an index, if it does.
template <Real T>
using ImpactTime = FunctionRef<std::optional<T>(Index, const Box<T>&)>;

template <Real T>
struct ScanKernels {
    /// One bit a box, from blocks_per_word blocks a word.
    void (*mask)(const Block<T>* blocks, const Shape<T>& shape, std::span<std::uint64_t> words);
    /// Offers the boxes that can matter.
    void (*nearest)(std::span<const Block<T>> blocks, const Vec3<T>& point, KClosest<T>& closest);
};

template <Real T>
struct BoundsKernels {
    Box<T> (*of_points)(const T* packed, std::size_t count);
    Box<T> (*of_images)(const T* packed, std::size_t count, const Mat4<T>& matrix);
};

inline constexpr std::size_t iou_tile = 256;

template <Real T>
struct IouKernels {
    /// For up to iou_tile columns. Each row of results starts `stride` after the last.
    void (*fill_tile)(std::span<const Box<T>> rows, std::span<const Box<T>> columns, T* ious, std::size_t stride);
};

template <Real T>
struct TreeKernels {
    void (*visit)(BvhView<T> bvh, const Shape<T>& shape, IndexSink sink, Meter& meter);
    /// Appends up to k.
    void (*nearest)(BvhView<T> bvh, const NearestQuery<T>& query, std::vector<Neighbor<T>>& out, Meter& meter,
                    Coherence& coherence);
    /// Asks for the time of every box that can have the least.
    void (*sweep)(BvhView<T> bvh, const Swept<T>& swept, ImpactTime<T> time_of, Meter& meter, Coherence& coherence);
    void (*pairs)(const PairSearch<T>& search, std::span<const PairTask> tasks, Meter& meter);
    void (*interior_pairs)(const PairSearch<T>& search, std::span<const PairTask> tasks, Meter& meter);
};

template <Real T>
struct TreeRayKernels {
    std::optional<BoxHit<T>> (*first_hit)(BvhView<T> bvh, const Line<T>& line, Meter& meter, Coherence& coherence);
    /// Offers the entrances that can matter.
    void (*collect)(BvhView<T> bvh, const Line<T>& line, Closest<T>& closest, Meter& meter, Coherence& coherence);
    void (*first_hits)(BvhView<T> bvh, Lines<T> lines, std::span<std::optional<BoxHit<T>>> hits, Meter& meter);
    void (*any_hits)(BvhView<T> bvh, Lines<T> lines, std::span<bool> hits, Meter& meter);
};

const KernelPair<ScanKernels>* look_up(const KernelPair<ScanKernels>*);
const KernelPair<BoundsKernels>* look_up(const KernelPair<BoundsKernels>*);
const KernelPair<TreeKernels>* look_up(const KernelPair<TreeKernels>*);
const KernelPair<TreeRayKernels>* look_up(const KernelPair<TreeRayKernels>*);

}  // namespace boxen::detail
