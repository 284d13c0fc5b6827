#pragma once

// The solid angle of a patch of triangles seen from afar, by three terms of its series about a centre (Barill and
// others, "Fast Winding Numbers for Soups and Clouds", 2018).
//
// Let r lead from the viewer to the centre, s from there to a point of the patch, and n be its unit normal. The angle
// is the integral of dot(n, r + s) / |r + s|^3. With N, M and Q the integrals of n_i, n_i s_j and n_i s_j s_k, and
// d = r / |r|, Taylor's series gives
//     N_i d_i / |r|^2  +  (M_ii - 3 M_ij d_i d_j) / |r|^3
//                      +  (7.5 Q_ijk d_i d_j d_k - (3 Q_iik + 1.5 Q_kii) d_k) / |r|^4.
// Error. The integrand is a derivative of 1 / |r + s|, whose derivatives of order 4 along unit vectors are at most
// 4! / |r + s|^5: that is so along one vector, by Legendre's series, and a symmetric form is greatest on equal
// arguments. So the rest is at most 4 |s|^3 / (|r| - radius)^5, integrated. Rounding adds a few u for each triangle.
// Range. Overflow leaves that bound infinite or NaN. It has a floor, so that where it is small, |r| is above 2^-160,
// and what underflow takes from a coefficient does not matter.

#include "boxen/core/triangle.hpp"
#include "bvh/node.hpp"

namespace boxen::detail {

/// One patch a lane.
struct alignas(64) FarFields {
    using Row = double[node_width];

    Row center[3];
    Row radius;        // no point of the patch is farther from it
    Row area;          // or more
    Row rest;          // the error is at most this over (|r| - radius)^5
    Row linear[3];     // over |r|^2: x, y, z
    Row quadratic[6];  // over |r|^3: xx, xy, xz, yy, yz, zz
    Row cubic[10];     // over |r|^4: xxx, xxy, xxz, xyy, xyz, xzz, yyy, yyz, yzz, zzz

    /// Makes a lane that is all zeros the field of no triangles, which are to lie in the bounds.
    void start(unsigned lane, const Boxd& bounds) noexcept;
    void add(unsigned lane, const Triangled& triangle) noexcept;
};

}  // namespace boxen::detail
