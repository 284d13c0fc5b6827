#pragma once

// A line in a mesh's own space is another line, since it is rounded. It serves to prune, once it is widened by its
// error; what it hits is decided in the world.
//
// A placed vertex is M v + c + e, with |e| <= u |c| + 4.01 u W, where W is Placement::turned_size. So where the line
// o + t d meets a placed triangle, some point q of the mesh's own has M q = o + t d - c - e. With any matrix N, and
// R = I - N M,
//     q = N (o - c) + t N d - N e + R q.
// Take one axis, with S the sum of the sizes in its row of N, and let X be the largest component of o - c. Then
// |t d| <= X + W + |e|. The origin N (o - c) is computed within 4.01 u S X, and moving it aside rounds by u S X more.
// The direction N d errs by 4.01 u S |d|, and by u S |d| more where it is raised to that size, so that no axis is
// parallel. R is computed within 4.01 u S W + u |q|, and |q| < 1.1 S W where R is small. In all, the computed line
// passes q at the same t within
//     u S (12 X + 18 W + 2 |c|) + 1.1 |R q|,
// which leaves a tenth for the rounding of that bound. Underflow: W holds tiny / u, and 16 tiny are added. S and |d|
// are of ordinary size, so a flushed part of N d is far below u S |d|.

#include "bvh/ordinary.hpp"
#include "bvh/placement.hpp"

namespace boxen::detail {

template <Real T>
struct LocalFrame {
    enum Row { least_speed = 3, slack };

    T rows[5][4] = {};  // by axis: the columns of N; u S; the part of the bound that is the same for all lines
    Vec3<T> offset;
    /// False where the matrix is so nearly singular that the widened line would prune badly.
    bool is_usable = false;

    LocalFrame() noexcept = default;
    /// For a mesh within those bounds.
    LocalFrame(const Placement<T>& placement, const Box<T>& bounds) noexcept;
};

}  // namespace boxen::detail
