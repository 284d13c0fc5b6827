#include "mesh/solid/far_field.hpp"

namespace boxen::detail {

void FarFields::start(unsigned lane, const Boxd& bounds) noexcept {
    for (int axis = 0; axis < 3; ++axis) center[axis][lane] = bounds.center()[axis];
    area[lane] = 0x1p-320;
    rest[lane] = 0x1p-800;
}

// On a triangle n is constant. The mean of s is that of its corners, and the mean of a quadratic that of the midpoints
// of its edges. So a term is the mean over three points of a polynomial in d, made homogeneous by dot(d, d) = 1:
//     dot(n, s) dot(d, d) - 3 dot(n, d) dot(s, d),
//     7.5 dot(n, d) dot(s, d)^2 - (3 dot(n, s) dot(s, d) + 1.5 dot(s, s) dot(n, d)) dot(d, d).
void FarFields::add(unsigned lane, const Triangled& triangle) noexcept {
    static constexpr int pair_at[3][3] = {{0, 1, 2}, {1, 3, 4}, {2, 4, 5}};
    static constexpr int triple_at[3][6] = {{0, 1, 2, 3, 4, 5}, {1, 3, 4, 6, 7, 8}, {2, 4, 5, 7, 8, 9}};
    const Vec3d origin{center[0][lane], center[1][lane], center[2][lane]};
    const Vec3d corners[3] = {triangle.a - origin, triangle.b - origin, triangle.c - origin};
    const Vec3d third = cross(corners[1] - corners[0], corners[2] - corners[0]) / 6;  // n times a third of the area
    const double size = length(third);
    const double n[3] = {third.x, third.y, third.z};
    for (int corner = 0; corner < 3; ++corner) {
        // |s|^3 is convex, so its mean is at most that of the corners.
        const double reach = length(corners[corner]);
        radius[lane] = maximum(reach * (1 + 8 * roundoff<double>), radius[lane]);
        area[lane] += size;
        rest[lane] += 4 * size * reach * reach * reach;

        const Vec3d middle = (corners[corner] + corners[next_axis(corner)]) / 2;
        const double s[3] = {middle.x, middle.y, middle.z};
        const double ns = dot(third, middle);
        const double ss = dot(middle, middle);
        BOXEN_UNROLL
        for (int i = 0; i < 3; ++i) {
            linear[i][lane] += n[i];
            quadratic[pair_at[i][i]][lane] += ns;
            BOXEN_UNROLL
            for (int j = 0; j < 3; ++j) {
                quadratic[pair_at[i][j]][lane] -= 3 * n[i] * s[j];
                cubic[triple_at[i][pair_at[j][j]]][lane] -= 3 * ns * s[i] + 1.5 * ss * n[i];
                BOXEN_UNROLL
                for (int k = 0; k < 3; ++k) cubic[triple_at[i][pair_at[j][k]]][lane] += 7.5 * n[i] * s[j] * s[k];
            }
        }
    }
}

}  // namespace boxen::detail
