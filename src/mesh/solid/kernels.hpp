#pragma once

// The vector code for what is inside a mesh.

#include "base/meter.hpp"
#include "boxen/core/detail/parity.hpp"
#include "mesh/storage/view.hpp"
#include "simd/kernel_table.hpp"

namespace boxen::detail {

/// The triangles on a ray that is moved aside by an infinitesimal. Those that hold the point do not count.
struct Passages {
    int count = 0;  // of those that it leaves by their front, less the others
    bool is_on_surface = false;
};

/// A part of a winding number, and a bound on the error of its far fields.
struct Share {
    double value = 0;
    double error = 0;
};

template <Real T>
struct Boundary;

/// The point is valid.
template <Real T>
struct MeshInsideKernels {
    Passages (*passages)(MeshView<T> mesh, const Vec3<T>& point, AxisRay ray, Meter& meter);
    /// Of a boundary that is not empty. No far field errs by more than the tolerance.
    Share (*boundary_share)(const Boundary<T>& boundary, const Vec3<T>& point, double tolerance, Meter& meter);
};

/// The exact stage of `passages`, for the triangles in those lanes.
template <Real T>
void add_passages(const Vec3<T>& point, AxisRay ray, const TriangleLanes<T>& triangles, unsigned lanes,
                  Passages& passages) noexcept;

const KernelPair<MeshInsideKernels>* look_up(const KernelPair<MeshInsideKernels>*);

}  // namespace boxen::detail
