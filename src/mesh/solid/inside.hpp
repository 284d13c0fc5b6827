#pragma once

#include "boxen/mesh.hpp"
#include "mesh/solid/boundary.hpp"
#include "mesh/solid/kernels.hpp"
#include "mesh/storage/data.hpp"

namespace boxen::detail {

/// Decides what is inside a mesh by one rule, from any thread. What it is made of must outlive it.
template <Real T>
class InsideTest {
public:
    /// Has the mesh prepare what the rule needs, or what pays for so many points.
    InsideTest(const MeshData<T>& mesh, Inside rule, std::size_t point_count, const Execution& execution);
    /// The winding rule within the bounds. The boundary is that of the weighted mesh where it is placed, or null if its
    /// edges cancel.
    InsideTest(const MeshData<T>& mesh, const WeightedMesh<T>& weighted, const Boundary<T>* boundary,
               const Box<T>& bounds) noexcept;

    [[nodiscard]] bool contains(const Vec3<T>& point, Meter& meter) const;
    [[nodiscard]] const WeightedMesh<T>& mesh() const noexcept { return mesh_; }
    /// Null if no hole is spanned.
    [[nodiscard]] const Boundary<T>* boundary() const noexcept { return boundary_; }
    /// Nothing beyond it is inside.
    [[nodiscard]] const Box<T>& bounds() const noexcept { return bounds_; }
    /// True if no hole is spanned.
    [[nodiscard]] bool changes_only_at_faces() const noexcept { return is_closed_; }

    // The rest are not for the even-odd rule.

    [[nodiscard]] double winding_number(const Vec3<T>& point, Meter& meter) const;
    /// The winding number with an error that is_enough, or as small as float allows. None on the surface.
    [[nodiscard]] std::optional<Share> rough_winding(const Vec3<T>& point, FunctionRef<bool(Share)> is_enough,
                                                     Meter& meter) const;
    /// As `contains`, but soon: false also where the number is within about 1/16 of 1/2.
    [[nodiscard]] bool surely_contains(const Vec3<T>& point, Meter& meter) const;
    /// Whether the points of a box that the mesh does not meet are inside, if it can tell that they all agree.
    [[nodiscard]] std::optional<bool> contains_all(const Box<T>& box, Meter& meter) const;
    /// The rough number, to 1/8.
    [[nodiscard]] std::optional<Share> coarse_winding(const Vec3<T>& point, Meter& meter) const;
    /// True if the point's winding number surely stays on its side of 1/2 on all straight ways of that length that do
    /// not meet the mesh.
    [[nodiscard]] bool keeps_side(const Vec3<T>& point, Share winding, double reach, Meter& meter) const;

private:
    void take_costs(const MeshData<T>& mesh, const Box<T>& bounds) noexcept;
    [[nodiscard]] Passages passages(const Vec3<T>& point, AxisRay ray, Meter& meter) const;
    template <class IsEnough>
    [[nodiscard]] Share rough(const Vec3<T>& point, AxisRay ray, Passages passed, Meter& meter,
                              const IsEnough& is_enough) const;
    template <class IsEnough>
    [[nodiscard]] Share precise(const Vec3<T>& point, double tolerance, Meter& meter, const IsEnough& is_enough) const;

    WeightedMesh<T> mesh_;
    bool is_even_odd_ = false;
    Box<T> bounds_{{-largest<T>, -largest<T>, -largest<T>}, {largest<T>, largest<T>, largest<T>}};  // of what is inside
    const Boundary<T>* boundary_ = nullptr;  // unless it is empty
    bool is_closed_ = false;
    Box<T> around_;  // the mesh
    Vec3<T> costs_;  // of a ray along each axis, for its length
};

}  // namespace boxen::detail
