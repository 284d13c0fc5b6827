#pragma once

#include "boxen/mesh.hpp"
#include "mesh/solid/kernels.hpp"
#include "mesh/storage/data.hpp"

namespace boxen::detail {

/// Decides what is inside a mesh by one rule, from any thread. The mesh must outlive it.
template <Real T>
class InsideTest {
public:
    /// Has the mesh match its edges, if the rule needs that, or if it pays for so many points.
    InsideTest(const MeshData<T>& mesh, Inside rule, std::size_t point_count, const Execution& execution);

    [[nodiscard]] bool contains(const Vec3<T>& point, Meter& meter) const;

    // The rest are for the winding rule.

    [[nodiscard]] double winding_number(const Vec3<T>& point, Meter& meter) const;
    /// Whether the points of a box that the mesh does not meet are inside, if it can tell that they all agree.
    [[nodiscard]] std::optional<bool> contains_all(const Box<T>& box, Meter& meter) const;

private:
    [[nodiscard]] Passages passages(const Vec3<T>& point, Meter& meter) const;
    template <class IsEnough>
    [[nodiscard]] Share winding(const Vec3<T>& point, int crossings, double tolerance, Meter& meter,
                                const IsEnough& is_enough) const;

    MeshView<T> mesh_;
    Inside rule_;
    const Boundary<T>* boundary_ = nullptr;  // for the winding rule, unless it is empty
    std::optional<int> free_axis_;           // if every way out gives the same answer
    T middle_ = 0;                           // of the mesh on that axis
};

}  // namespace boxen::detail
