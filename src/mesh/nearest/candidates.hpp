#pragma once

// The last stage of a search for the nearest triangle. It is scalar, so it is compiled once for all targets.

#include <optional>

#include "base/meter.hpp"
#include "base/ranking.hpp"
#include "boxen/core/triangle_distance.hpp"
#include "mesh/storage/view.hpp"

namespace boxen::detail {

/// The triangles that may be nearest. They wait, since most are beaten before the walk ends.
template <Real T>
class Candidates {
public:
    /// The point is valid.
    Candidates(PlacedMesh<T> mesh, const Vec3<T>& point, T max_distance, Meter& meter) noexcept
        : mesh_(mesh), point_(point), meter_(meter), bound_(max_distance) {}

    /// The answer reports no more than this.
    [[nodiscard]] BOXEN_HOT T bound() const noexcept { return bound_; }

    /// Where to write a lower bound for each triangle of the leaf that is added next.
    [[nodiscard]] BOXEN_HOT T* next_bounds() noexcept { return waiting_[count_].lower; }

    /// Some of a leaf's triangles, or none, with an upper bound for the nearest.
    BOXEN_HOT void add(const TriangleLeaf<T>& leaf, unsigned lanes, T upper) {
        bound_ = minimum(upper, bound_);
        waiting_[count_].leaf = &leaf;
        waiting_[count_].lanes = lanes;
        count_ += lanes != 0 ? 1 : 0;
        if (count_ == capacity) [[unlikely]] {
            settle();
        }
    }

    /// Works out those that can still win.
    void settle();

    /// Once settled.
    [[nodiscard]] std::optional<MeshPoint<T>> nearest() const noexcept;
    [[nodiscard]] Rank<double> best() const noexcept { return best_; }

private:
    static constexpr unsigned capacity = 16;

    struct Waiting {
        T lower[triangle_width];
        const TriangleLeaf<T>* leaf;
        unsigned lanes;
    };

    PlacedMesh<T> mesh_;
    Vec3<T> point_;
    Meter& meter_;
    T bound_;
    Rank<double> best_;  // before rounding, since far from a fine mesh many triangles tie in float
    std::optional<Approach<T>> winner_;
    unsigned count_ = 0;
    Waiting waiting_[capacity];
};

}  // namespace boxen::detail
