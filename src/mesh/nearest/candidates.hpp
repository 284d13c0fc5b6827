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

    /// Some of a leaf's triangles, with a lower bound for each and an upper bound for the nearest.
    BOXEN_HOT void add(const TriangleLeaf<T>& leaf, unsigned lanes, const T* lower, T upper) {
        bound_ = minimum(upper, bound_);
        if (count_ + node_width > capacity) [[unlikely]] {
            settle();
        }
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            waiting_[count_++] = {lower[lane], mesh_.own.place(leaf, lane)};
        }
    }

    /// Works out those that can still win.
    void settle();

    /// Once settled.
    [[nodiscard]] std::optional<MeshPoint<T>> nearest() const noexcept;
    [[nodiscard]] Rank<double> best() const noexcept { return best_; }

private:
    static constexpr unsigned capacity = 8 * node_width;

    struct Waiting {
        T lower;
        Place place;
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
