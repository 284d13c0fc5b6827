#pragma once

#include <atomic>
#include <memory>

#include "base/executor.hpp"
#include "base/once.hpp"
#include "boxen/mesh.hpp"
#include "mesh/storage/faces.hpp"
#include "mesh/storage/view.hpp"

namespace boxen::detail {

template <Real T>
struct Boundary;
template <Real T>
struct Solid;
template <Real T>
struct Skin;

/// What a mesh shares with those that keep its tree.
struct Layout {
    Buffer<Place> places;              // of each triangle; nowhere for one that is not valid
    std::vector<float> built_sizes;    // of each node when the tree was built, as a share of the root's
    std::array<double, 3> axis_costs;  // the nodes that a line along each axis then met, on average
};

enum class Closure : std::uint8_t { unknown, closed, open };

template <Real T>
struct MeshArrays {
    Nodes<T> nodes;
    Buffer<TriangleLeaf<T>> leaves;
};

/// The arrays of the last refitted mesh to be dropped, kept for the next one of the same faces. Getting fresh pages
/// from the system takes as long as the refit itself.
template <Real T>
class SpareArrays {
public:
    /// Takes them, unless it has some or another thread is here.
    void offer(MeshArrays<T>& arrays) noexcept { swap_if(arrays, true); }
    /// Gives those that it has, likewise.
    void lend(MeshArrays<T>& empty) noexcept { swap_if(empty, false); }

private:
    void swap_if(MeshArrays<T>& arrays, bool must_be_empty) noexcept {
        if (is_busy_.test_and_set(std::memory_order_acquire)) return;
        if (spare_.nodes.empty() == must_be_empty) std::swap(spare_, arrays);
        is_busy_.clear(std::memory_order_release);
    }

    std::atomic_flag is_busy_;
    MeshArrays<T> spare_;
};

template <Real T>
struct MeshData : MeshArrays<T> {
    using MeshArrays<T>::nodes;
    using MeshArrays<T>::leaves;

    Buffer<TurnedLanes<T>> turned;
    std::vector<std::pair<Index, Triangle<T>>> invalid;  // by index
    std::vector<Vec3<T>> unused_vertices;                // as the faces list them. The leaves hold the others
    std::shared_ptr<const Faces> faces;                  // both null in a new mesh
    std::shared_ptr<const Layout> layout;
    mutable std::atomic<Closure> closure = Closure::unknown;  // threads that race agree
    mutable std::atomic<std::size_t> detours = 0;         // nodes that inside tests have visited for want of knowing it
    mutable std::atomic<std::size_t> exposure_tests = 0;  // that signed distances have made for want of the skin
    Once<Boundary<T>> boundary;                           // of the faces as given
    Once<Solid<T>> solid;
    Once<Skin<T>> skin;
    Once<TurnedBox<T>> turned_box;  // around all of it
    MeshView<T> view;

    MeshData() noexcept;
    MeshData(std::span<const Vec3<T>> vertices, std::shared_ptr<const Faces> its_faces, const Execution& execution);
    /// The faces of `source` on other vertices, in its tree if that stays fast.
    MeshData(std::span<const Vec3<T>> vertices, const MeshData& source, const Execution& execution);
    ~MeshData();

    [[nodiscard]] bool is_refitted() const noexcept { return is_refitted_; }
    [[nodiscard]] std::size_t size() const noexcept { return faces ? faces->corners.size() : 0; }
    [[nodiscard]] std::size_t memory_bytes() const noexcept;
    [[nodiscard]] Triangle<T> triangle(Index index) const noexcept;

private:
    void drop_arrays() noexcept { static_cast<MeshArrays<T>&>(*this) = MeshArrays<T>(); }
    void build(IndexedTriangles<T> triangles, Executor executor);
    [[nodiscard]] bool refit(IndexedTriangles<T> triangles, const MeshData& source, Executor executor);
    void make_view() noexcept;

    std::shared_ptr<SpareArrays<T>> spare_;  // shared like the faces
    bool is_refitted_ = false;
};

template <Real T>
const MeshData<T>& data_of(const Mesh<T>& mesh) noexcept {
    if (mesh.data_) [[likely]] {
        return *mesh.data_;
    }
    return blank<MeshData<T>>();
}

}  // namespace boxen::detail
