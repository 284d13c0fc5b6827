#pragma once

// The first stage of an inside test: two terms of the series of far_field.hpp, in float. With r not normalised,
//     (N_i r_i + (M_ii r_j r_j - 3 M_ij r_i r_j) / |r|^2) / |r|^3.
//
// Coordinates are moved and scaled so that all patches lie within 1 of the origin on each axis, and the viewer is
// within 2^30. Let a be the area, q the integral of |s|^2, and g the gap to a box that holds the patch and its centre.
// Series. Derivatives of order 3 are at most 3! / d^4 at a distance d. Let G lead to the nearest point of the box, and
// P = dot(G, r). At a share t of the way from the centre to a point of the patch, d >= (1 - t) P / g + t g. So the rest
// is at most 3 q times the integral of 2 (1 - t) / d^4, which makes q (1 + 2 g^2 / P) / P^2. The terms of P are not
// negative, and the 1% that q is raised covers their rounding.
// Viewer. Up to 2 from the origin, rounding moves it by under e = 2^-22, which changes the angle by at most
// 2 a e / g^3 <= 2^-16 a / g^2 + 2^-28 a / g^4. Beyond that it moves by under 4 u g, for 8 u a / g^2. Boxes are grown
// by 2^-21, so g holds for both places. Rounding. The coefficients sum to at most 2 a and 12 sqrt(a q), and each term
// is rounded under 20 times. That makes under 200 u (a / |r|^2 + q / |r|^4), where |r| >= g and |r|^2 >= P. The moments
// are summed in double about the origin, which errs by far less than 2^-28 a / g^4, and the rounding of the corners
// adds strips of under 2^-46 a triangle to a. Underflow. The floor 2^-80 / g^4 is above all that it can take from the
// coefficients.

#include "boxen/core/triangle.hpp"
#include "bvh/node.hpp"

namespace boxen::detail {

/// Integrals over triangles, with x a point of them and n its unit normal. Those of two patches add up.
struct Moments {
    double area = 0;
    double squares = 0;  // of |x|^2
    double strips = 0;   // the area that rounding may have added
    Vec3d position;      // of x
    Vec3d normal;        // of n
    Vec3d mixed[3];      // of n_i x

    void add(const Triangled& triangle) noexcept;
    void add(const Moments& other) noexcept;
};

/// One patch a lane.
struct alignas(32) RoughFields {
    using Row = float[node_width];

    Row low[3];
    Row high[3];
    Row center[3];
    Row rest;          // q
    Row shift;         // the other errors are at most this over g^4,
    Row slack;         // and this over g^2
    Row linear[3];     // x, y, z
    Row quadratic[6];  // xx, xy, xz, yy, yz, zz

    void set(unsigned lane, const Boxd& bounds, const Moments& moments) noexcept;
};

}  // namespace boxen::detail
