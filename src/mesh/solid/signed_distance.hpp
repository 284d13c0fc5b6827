#pragma once

#include "mesh/solid/inside.hpp"

namespace boxen::detail {

/// Distances to a mesh, negative inside by one rule, from any thread. Those of the solid go to its boundary.
template <Real T>
class SignedDistances {
public:
    /// Has the mesh prepare what pays for so many points.
    SignedDistances(const MeshData<T>& mesh, Inside rule, std::size_t point_count, const Execution& execution);

    /// Infinite where there is none.
    void measure(std::span<const Vec3<T>> points, std::span<T> distances, Meter& meter) const;
    void measure(std::span<const Vec3<T>> points, std::span<std::optional<MeshPoint<T>>> found, Meter& meter) const;

private:
    using Found = std::optional<MeshPoint<T>>;

    static constexpr std::size_t handful = 128;

    void measure_handful(std::span<const Vec3<T>> points, std::span<Found> found, Meter& meter) const;
    void measure_to_skin(std::span<const Vec3<T>> points, std::span<Found* const> found, Meter& meter) const;
    [[nodiscard]] bool is_exposed(const MeshPoint<T>& nearest, const Vec3<T>& point, Meter& meter) const;

    const MeshData<T>& mesh_;
    InsideTest<T> test_;
    const Solid<T>* solid_ = nullptr;  // for that rule
};

}  // namespace boxen::detail
