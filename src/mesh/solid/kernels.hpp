#pragma once

// The vector code for what is inside a mesh.

#include "base/meter.hpp"
#include "boxen/core/detail/parity.hpp"
#include "mesh/storage/view.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// The triangles on a ray that is moved aside by an infinitesimal. Those that hold the point do not count.
struct Passages {
    std::int64_t count = 0;  // the weights of those that it leaves by their front, less those of the others
    bool is_on_surface = false;
};

/// A part of a winding number, and a bound on the error of its far fields.
struct Share {
    double value = 0;
    double error = 0;
};

template <Real T>
struct Boundary;

/// A mesh in which each triangle counts so many times. With no weights, each counts once.
template <Real T>
struct WeightedMesh : PlacedMesh<T> {
    const std::int8_t* weights = nullptr;

    [[nodiscard]] BOXEN_HOT int weight_of(Index triangle) const noexcept {
        return weights != nullptr ? weights[triangle] : 1;
    }
};

/// A triangle, raised by `height` along its unit normal.
template <Real T>
struct RaisedTriangle {
    Triangle<T> triangle;
    Vec3<T> normal;
    Vec3<T> inward[3];  // unit vectors in its plane, square to the side that starts at each corner
    T height;
};

/// The point is valid.
template <Real T>
struct MeshInsideKernels {
    Passages (*passages)(const WeightedMesh<T>& mesh, const Vec3<T>& point, AxisRay ray, Meter& meter);
    /// Of a boundary that is not empty. No far field errs by more than the tolerance.
    Share (*boundary_share)(const Boundary<T>& boundary, const Vec3<T>& point, double tolerance, Meter& meter);
    /// The same for the crossings of any ray, in float, with all rounding in the error. That is infinite for a point
    /// that is very far away.
    Share (*rough_boundary_share)(const Boundary<T>& boundary, const Vec3<T>& point, AxisRay ray, double tolerance,
                                  Meter& meter);
    /// Appends at least the triangles that pass through it by more than rounding. Which, depends on them alone.
    void (*triangles_across)(MeshView<T> mesh, const RaisedTriangle<T>& raised, std::vector<Place>& found,
                             Meter& meter);
};

/// The exact stage of `passages`.
template <Real T>
void add_passage(const Vec3<T>& point, AxisRay ray, const Triangle<T>& triangle, int weight,
                 Passages& passages) noexcept;

const KernelPair<MeshInsideKernels>* look_up(const KernelPair<MeshInsideKernels>*);

}  // namespace boxen::detail
