// The lane filter for whether a triangle meets others.

#if defined(BOXEN_MESH_PAIRS_TRIANGLE_PAIRS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_PAIRS_TRIANGLE_PAIRS
#undef BOXEN_MESH_PAIRS_TRIANGLE_PAIRS
#else
#define BOXEN_MESH_PAIRS_TRIANGLE_PAIRS
#endif

#include "bvh/ordinary.hpp"
#include "mesh/storage/triangle_lanes.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// Two triangles are apart if the corners of one are all on one side of the other's plane. They are too if, as seen
// along some axis, an edge of one has its third corner on one side and the other triangle on the other. If corners that
// they have in common may lie in that plane or on that edge, the triangles share those corners' hull and no more.
// Slivers and collapsed triangles have no sure plane, but a plane along an edge of each can part them.
//
// Let X, Y and Z be the sizes of the box around both, each raised by Ordinary::small.
// Rounding. A height is six terms of at most X Y Z, each with three rounded inputs and five more roundings at most, so
// it errs by under 49 u X Y Z. A turn is two terms of at most X Y, and errs by under 9 u X Y. Underflow. As in
// timed_triangles-inl.hpp, u small^3 is 64 tiny, and the bounds have that to spare. Overflow. A size beyond
// Ordinary::large counts as infinite, and so then does the bound. No value is above it.
template <Real T>
class TrianglePairFilter {
public:
    HWY_INLINE explicit TrianglePairFilter(const Triangle<T>& triangle)
        : box_(hull(triangle)), corners_{triangle.a, triangle.b, triangle.c} {}

    /// The lanes that surely share nothing with the triangle or, if `AllowsCommon`, only common corners or an edge.
    template <bool AllowsCommon>
    [[nodiscard]] HWY_INLINE unsigned apart(const TriangleLanes<T>& others, unsigned lanes) const {
        unsigned found = 0;
        for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
            const auto own = [&](int i, int axis) BOXEN_LANE_LAMBDA { return hn::Set(tag, corners_[i][axis]); };
            const auto theirs = [&](int i, int axis)
                                    BOXEN_LANE_LAMBDA { return hn::LoadU(tag, others.rows[axis][i] + lane); };
            const auto size = [&](int axis) BOXEN_LANE_LAMBDA {
                const V a = theirs(0, axis), b = theirs(1, axis), c = theirs(2, axis);
                const V span = hn::Sub(hn::Max(hn::Max(a, b), hn::Max(c, hn::Set(tag, box_.max[axis]))),
                                       hn::Min(hn::Min(a, b), hn::Min(c, hn::Set(tag, box_.min[axis]))));
                return hn::IfThenElse(hn::Lt(span, hn::Set(tag, Ordinary<T>::large)),
                                      hn::Add(span, hn::Set(tag, Ordinary<T>::small)), hn::Set(tag, inf<T>()));
            };
            // Bit sets of lanes, in which corner i of one triangle is corner k of the other.
            unsigned ours_is[3][3] = {}, theirs_is[3][3] = {};
            if constexpr (AllowsCommon) {
                BOXEN_UNROLL
                for (int n = 0; n < 9; ++n) {
                    const auto on = [&](int axis)
                                        BOXEN_LANE_LAMBDA { return hn::Eq(own(n / 3, axis), theirs(n % 3, axis)); };
                    ours_is[n / 3][n % 3] = theirs_is[n % 3][n / 3] =
                        bits_of(tag, hn::And(hn::And(on(0), on(1)), on(2)));
                }
            }
            const auto volume_error = [&]() BOXEN_LANE_LAMBDA {
                return hn::Mul(hn::Mul(size(0), size(1)), hn::Mul(size(2), hn::Set(tag, 52 * roundoff<T>)));
            };
            const auto by_planes = [&]() BOXEN_LANE_LAMBDA {
                const V error = volume_error();
                return beside_plane(own, theirs, theirs_is, error) | beside_plane(theirs, own, ours_is, error);
            };
            const auto by_edges = [&]() BOXEN_LANE_LAMBDA {
                const int x = next_axis(broadest_view()), y = next_axis(x);
                const V error = hn::Mul(size(x), hn::Mul(size(y), hn::Set(tag, 10 * roundoff<T>)));
                return beyond_edge(own, theirs, theirs_is, x, y, error) |
                       beyond_edge(theirs, own, ours_is, x, y, error);
            };
            // Neighbours in a surface are parted best by edges, and other triangles by planes.
            const unsigned wanted = lanes >> lane & ((1U << hn::Lanes(tag)) - 1);
            unsigned bits = AllowsCommon ? by_edges() : by_planes();
            if ((wanted & ~bits) != 0) bits |= AllowsCommon ? by_planes() : by_edges();
            if ((wanted & ~bits) != 0) bits |= across_edges(own, theirs, volume_error());
            found |= (bits & wanted) << lane;
        }
        return found;
    }

private:
    static constexpr hn::CappedTag<T, triangle_width> tag{};
    using V = hn::Vec<hn::CappedTag<T, triangle_width>>;
    using Matches = unsigned[3][3];

    [[nodiscard]] HWY_INLINE int broadest_view() const {
        const Vec3<T> normal = cross(corners_[1] - corners_[0], corners_[2] - corners_[0]);
        const T x = absolute(normal.x), y = absolute(normal.y), z = absolute(normal.z);
        return int{x < maximum(y, z)} << int{y < z};
    }

    /// Triangles give a coordinate of a corner. is[i][k] matches corner i of `other` with corner k of `face`.
    template <class Face, class Other>
    HWY_INLINE static unsigned beside_plane(const Face& face, const Other& other, const Matches& is, V error) {
        const auto edge = [&](int i, int axis) BOXEN_LANE_LAMBDA { return hn::Sub(face(i, axis), face(0, axis)); };
        const auto normal = [&](int i, int k) BOXEN_LANE_LAMBDA {
            return hn::NegMulAdd(edge(1, k), edge(2, i), hn::Mul(edge(1, i), edge(2, k)));
        };
        const V x = normal(1, 2), y = normal(2, 0), z = normal(0, 1);
        unsigned above = ~0U, below = ~0U, is_common = ~0U;
        BOXEN_UNROLL
        for (int i = 0; i < 3; ++i) {
            const auto to = [&](int axis) BOXEN_LANE_LAMBDA { return hn::Sub(other(i, axis), face(0, axis)); };
            const V height = hn::MulAdd(z, to(2), hn::MulAdd(y, to(1), hn::Mul(x, to(0))));
            const unsigned is_corner = is[i][0] | is[i][1] | is[i][2];
            above &= is_corner | bits_of(tag, hn::Gt(height, error));
            below &= is_corner | bits_of(tag, hn::Gt(hn::Neg(height), error));
            is_common &= is_corner;
        }
        return (above | below) & ~is_common;
    }

    template <class Face, class Other>
    HWY_INLINE static unsigned beyond_edge(const Face& face, const Other& other, const Matches& is, int x, int y,
                                           V error) {
        const auto step = [&](int to, int from, int axis)
                              BOXEN_LANE_LAMBDA { return hn::Sub(face(to, axis), face(from, axis)); };
        const V area = hn::NegMulAdd(step(1, 0, y), step(2, 0, x), hn::Mul(step(1, 0, x), step(2, 0, y)));
        const V winding = hn::And(area, hn::SignBit(tag));
        unsigned beyond = 0;
        BOXEN_UNROLL
        for (int from = 0; from < 3; ++from) {
            const int to = next_axis(from);
            const V dx = hn::Xor(step(to, from, x), winding), dy = hn::Xor(step(to, from, y), winding);
            unsigned all = ~0U;
            BOXEN_UNROLL
            for (int i = 0; i < 3; ++i) {
                const V outward = hn::NegMulAdd(dx, hn::Sub(other(i, y), face(from, y)),
                                                hn::Mul(dy, hn::Sub(other(i, x), face(from, x))));
                all &= is[i][from] | is[i][to] | bits_of(tag, hn::Gt(outward, error));
            }
            beyond |= all;
        }
        return beyond & bits_of(tag, hn::Gt(hn::Abs(area), error));
    }

    /// Along the cross product of an edge of each, a triangle has two heights: that of its edge, and of its far corner.
    template <class Face, class Other>
    HWY_INLINE static unsigned across_edges(const Face& face, const Other& other, V error) {
        unsigned apart = 0;
        for (int n = 0; n < 9; ++n) {
            const int i = n / 3, k = n % 3, far_i = next_axis(next_axis(i)), far_k = next_axis(next_axis(k));
            const auto term = [&](int x, int y) BOXEN_LANE_LAMBDA {
                return hn::Mul(hn::Sub(face(next_axis(i), x), face(i, x)),
                               hn::Sub(other(next_axis(k), y), other(k, y)));
            };
            const V x = hn::Sub(term(1, 2), term(2, 1)), y = hn::Sub(term(2, 0), term(0, 2)),
                    z = hn::Sub(term(0, 1), term(1, 0));
            const auto height = [&](int from, int to) BOXEN_LANE_LAMBDA {
                const auto way = [&](int axis) BOXEN_LANE_LAMBDA { return hn::Sub(other(to, axis), face(from, axis)); };
                return hn::MulAdd(z, way(2), hn::MulAdd(y, way(1), hn::Mul(x, way(0))));
            };
            const V a = height(i, k), b = height(i, far_k), c = height(far_i, k), d = height(far_i, far_k);
            apart |= bits_of(tag, hn::Or(hn::Gt(hn::Min(hn::Min(a, b), hn::Min(c, d)), error),
                                         hn::Gt(hn::Neg(hn::Max(hn::Max(a, b), hn::Max(c, d))), error)));
        }
        return apart;
    }

    Box<T> box_;
    Vec3<T> corners_[3];
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
