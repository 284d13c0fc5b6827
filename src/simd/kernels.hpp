#pragma once

// What the vector code offers, compiled once for each instruction set. A batch fetches its table once.

#include "boxen/box_tree.hpp"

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
    std::vector<PairTask>* put_off =
        nullptr;  // takes the tasks with fewer than `small_task` items, instead of running them
    Index small_task = 0;
};

/// The trees have a root.
template <Real T>
struct TreeKernels {
    void (*visit)(const Node<T>* nodes, const Shape<T>& shape, IndexSink sink);
    std::optional<BoxHit<T>> (*first_hit)(const Node<T>* nodes, const Line<T>& line);
    void (*first_tested)(const Node<T>* nodes, FirstHit<T>& first);
    /// Fills `found`, which is no longer than the tree has items, and not empty.
    void (*nearest)(const Node<T>* nodes, const Vec3<T>& point, std::span<Neighbor<T>> found);
    void (*pairs)(const PairSearch<T>& search, PairTask task);
};

template <Real T>
struct MeshKernels {
    std::optional<MeshHit<T>> (*first_hit)(const Node<T>* nodes, const T* coordinates, const Line<T>& line);
    bool (*any_hit)(const Node<T>* nodes, const T* coordinates, const Line<T>& line);
};

template <template <class> class Kernels>
struct KernelPair {
    Kernels<float> for_float;
    Kernels<double> for_double;

    template <Real T>
    [[nodiscard]] const Kernels<T>& of() const noexcept {
        if constexpr (std::same_as<T, float>) {
            return for_float;
        } else {
            return for_double;
        }
    }
};

const KernelPair<ScanKernels>& scan_kernels();
const KernelPair<BoundsKernels>& bounds_kernels();
const KernelPair<TreeKernels>& tree_kernels();
const KernelPair<MeshKernels>& mesh_kernels();

}  // namespace boxen::detail
