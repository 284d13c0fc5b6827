#pragma once

// What the vector code offers, compiled once for each instruction set.

#include <atomic>

#include "boxen/box_tree.hpp"
#include "mesh/triangle_rows.hpp"
#include "ranking.hpp"
#include "tree/node.hpp"

namespace boxen::detail {

template <Real T>
struct ScanKernels {
    /// One bit a box, from blocks_per_word blocks a word.
    void (*mask)(const Block<T>* blocks, const Shape<T>& shape, std::span<std::uint64_t> words);
};

template <Real T>
struct BoundsKernels {
    Box<T> (*of_points)(const T* packed, std::size_t count);
    Box<T> (*of_images)(const T* packed, std::size_t count, const Mat4<T>& matrix);
};

/// The pairs between two subtrees, or within one if `second` is nowhere.
struct PairTask {
    Index first;
    Index second;
};

template <Real T>
struct PairSearch {
    const Node<T>* first_tree;
    const Node<T>* second_tree;
    bool is_one_tree;
    PairSink sink;
    /// Takes the tasks with fewer than `small_task` items, instead of running them.
    std::vector<PairTask>* put_off = nullptr;
    Index small_task = 0;
};

/// The trees have a root.
template <Real T>
struct TreeKernels {
    void (*visit)(const Node<T>* nodes, const Shape<T>& shape, IndexSink sink);
    /// Fills `found`, which is no longer than the tree has items, and not empty.
    void (*nearest)(const Node<T>* nodes, const Vec3<T>& point, std::span<Neighbor<T>> found);
    void (*pairs)(const PairSearch<T>& search, PairTask task);
};

template <Real T>
struct FirstHitKernels {
    std::optional<BoxHit<T>> (*first_hit)(const Node<T>* nodes, const Line<T>& line);
    void (*first_tested)(const Node<T>* nodes, FirstHit<T>& first);
};

template <Real T>
struct MeshKernels {
    std::optional<MeshHit<T>> (*first_hit)(const Node<T>* nodes, const TriangleRows<T>* triangles, const Line<T>& line);
    bool (*any_hit)(const Node<T>* nodes, const TriangleRows<T>* triangles, const Line<T>& line);
};

template <template <class> class Kernels>
using KernelPair = std::pair<Kernels<float>, Kernels<double>>;

/// Defined by BOXEN_EXPORT_KERNELS. The argument only picks the overload.
const KernelPair<ScanKernels>* look_up(const KernelPair<ScanKernels>*);
const KernelPair<BoundsKernels>* look_up(const KernelPair<BoundsKernels>*);
const KernelPair<TreeKernels>* look_up(const KernelPair<TreeKernels>*);
const KernelPair<FirstHitKernels>* look_up(const KernelPair<FirstHitKernels>*);
const KernelPair<MeshKernels>* look_up(const KernelPair<MeshKernels>*);

/// Null until first used.
template <template <class> class Kernels>
inline std::atomic<const KernelPair<Kernels>*> chosen_table = nullptr;

/// The kernels for the chosen instruction set.
template <template <class> class Kernels, Real T>
BOXEN_HOT const Kernels<T>& kernels() {
    const KernelPair<Kernels>* table = chosen_table<Kernels>.load(std::memory_order_relaxed);
    if (table == nullptr) [[unlikely]] {
        chosen_table<Kernels> = table = look_up(table);
    }
    return std::get<Kernels<T>>(*table);
}

inline void forget_chosen_tables() noexcept {
    chosen_table<ScanKernels> = nullptr;
    chosen_table<BoundsKernels> = nullptr;
    chosen_table<TreeKernels> = nullptr;
    chosen_table<FirstHitKernels> = nullptr;
    chosen_table<MeshKernels> = nullptr;
}

}  // namespace boxen::detail
