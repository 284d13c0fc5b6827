// The lane filter for the distance from a point to triangles.

#if defined(BOXEN_MESH_NEAREST_POINT_TRIANGLES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_NEAREST_POINT_TRIANGLES
#undef BOXEN_MESH_NEAREST_POINT_TRIANGLES
#else
#define BOXEN_MESH_NEAREST_POINT_TRIANGLES
#endif

#include "boxen/exact/rounding.hpp"
#include "mesh/storage/triangle_lanes.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

// With the point as origin, a triangle is A + s E + t F. Any guess at its nearest point W bounds the distance: |W| from
// above, and the least dot(corner, W) / |W| from below, since the whole triangle lies beyond that plane. So only these
// two need an error bound. A poor guess, as for a sliver, merely leaves them farther apart.
//
// Let S^2 = |E|^2 + |F|^2 + |W|^2, so |A| < 1.5 S. Rounding A, E and F moves the triangle by at most 2.5 u S.
// Above. The weights sum to at most 1 + u; W has two products and two sums, and its length 3 u: under 8 u S.
// Below. The dot products err by 7.5 u S |W|, and their sum, the length and the quotient by 5 u S: under 13 u S.
// With the last sum, 20 u S covers either. A reported distance adds its tolerance, and is at most about S.
// Underflow. 8 tiny keep the computed length above the true one, and the quotient's error under 8 sqrt(tiny).
// Overflow. 16 S^2 overflows before any other value. The bounds are then infinite or NaN, and exclude nothing.
template <Real T>
class PointTriangleFilter {
public:
    /// The weights of E and F.
    struct Guesses {
        T s[triangle_width];
        T t[triangle_width];
    };

    HWY_INLINE PointTriangleFilter(const Vec3<T>& point, const TriangleLanes<T>& triangles)
        : point_(point), triangles_(triangles) {}

    HWY_INLINE void guess(Guesses& guesses) const {
        const auto zero = hn::Zero(tag), one = splat(1);
        const auto within_unit = [&](auto x) BOXEN_LANE_LAMBDA { return minimum(maximum(x, zero), one); };
        for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
            const auto px = offset(lane, 0), py = offset(lane, 1), pz = offset(lane, 2);
            const auto ex = edge(lane, 0, 1), ey = edge(lane, 1, 1), ez = edge(lane, 2, 1);
            const auto fx = edge(lane, 0, 2), fy = edge(lane, 1, 2), fz = edge(lane, 2, 2);
            const auto ee = dot(ex, ey, ez, ex, ey, ez), ff = dot(fx, fy, fz, fx, fy, fz);
            const auto pe = dot(px, py, pz, ex, ey, ez), pf = dot(px, py, pz, fx, fy, fz);
            const auto per_ee = hn::Div(one, ee);

            // The foot in the plane, by way of G, the part of F that is square to E.
            const auto lean = hn::Mul(dot(ex, ey, ez, fx, fy, fz), per_ee);
            const auto gx = hn::NegMulAdd(lean, ex, fx), gy = hn::NegMulAdd(lean, ey, fy),
                       gz = hn::NegMulAdd(lean, ez, fz);
            const auto along_e = hn::Mul(pe, per_ee);
            const auto foot_t = hn::Div(dot(px, py, pz, gx, gy, gz), dot(gx, gy, gz, gx, gy, gz));
            const auto foot_s = hn::NegMulAdd(foot_t, lean, along_e);
            const auto is_within =
                hn::And(hn::And(hn::Ge(foot_s, zero), hn::Ge(foot_t, zero)), hn::Le(hn::Add(foot_s, foot_t), one));

            // The best point of each edge, and by how much its squared distance exceeds |A|^2. H is the third edge.
            const auto hx = hn::Sub(fx, ex), hy = hn::Sub(fy, ey), hz = hn::Sub(fz, ez);
            const auto hh = dot(hx, hy, hz, hx, hy, hz);
            const auto ph = dot(hn::Sub(px, ex), hn::Sub(py, ey), hn::Sub(pz, ez), hx, hy, hz);
            const auto on_e = within_unit(along_e), on_f = within_unit(hn::Div(pf, ff)),
                       on_h = within_unit(hn::Div(ph, hh));
            const auto excess = [](auto share, auto square, auto reach) BOXEN_LANE_LAMBDA {
                return hn::Mul(share, hn::MulSub(share, square, hn::Add(reach, reach)));
            };
            const auto by_e = excess(on_e, ee, pe), by_f = excess(on_f, ff, pf);
            const auto by_h = hn::Add(excess(one, ee, pe), excess(on_h, hh, ph));
            const auto takes_e = hn::Lt(by_e, by_f), takes_h = hn::Lt(by_h, hn::Min(by_e, by_f));
            const auto s = hn::IfThenElse(
                is_within, foot_s, hn::IfThenElse(takes_h, hn::Sub(one, on_h), hn::IfThenElseZero(takes_e, on_e)));
            const auto t =
                hn::IfThenElse(is_within, foot_t, hn::IfThenElse(takes_h, on_h, hn::IfThenZeroElse(takes_e, on_f)));
            hn::StoreU(s, tag, guesses.s + lane);
            hn::StoreU(t, tag, guesses.t + lane);
        }
    }

    /// Writes a number for each of the lanes that its reported distance is not below, or NaN. Gives one that the least
    /// of those distances is not above.
    HWY_INLINE T bound(const Guesses& guesses, unsigned lanes, T* lower) const {
        auto upper = splat(inf<T>());
        for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
            const auto px = offset(lane, 0), py = offset(lane, 1), pz = offset(lane, 2);
            const auto ex = edge(lane, 0, 1), ey = edge(lane, 1, 1), ez = edge(lane, 2, 1);
            const auto fx = edge(lane, 0, 2), fy = edge(lane, 1, 2), fz = edge(lane, 2, 2);
            const auto ee = dot(ex, ey, ez, ex, ey, ez), ff = dot(fx, fy, fz, fx, fy, fz);
            const auto s = hn::LoadU(tag, guesses.s + lane), t = hn::LoadU(tag, guesses.t + lane);
            const auto wx = hn::MulAdd(t, fx, hn::MulSub(s, ex, px)), wy = hn::MulAdd(t, fy, hn::MulSub(s, ey, py)),
                       wz = hn::MulAdd(t, fz, hn::MulSub(s, ez, pz));
            const auto ww = hn::Add(dot(wx, wy, wz, wx, wy, wz), splat(8 * tiny<T>));
            const auto length = hn::Sqrt(ww);
            const auto four_sizes = hn::Sqrt(hn::Mul(hn::Add(hn::Add(ee, ff), ww), splat(16)));
            const auto error = hn::MulAdd(four_sizes, splat(margin / 4), splat(8 * root_of_tiny<T>));
            const auto nearest_corner =
                hn::Min(hn::Min(dot(ex, ey, ez, wx, wy, wz), dot(fx, fy, fz, wx, wy, wz)), hn::Zero(tag));
            const auto depth = hn::Sub(nearest_corner, dot(px, py, pz, wx, wy, wz));
            hn::StoreU(hn::Sub(hn::Div(depth, length), error), tag, lower + lane);
            upper = hn::IfThenElse(mask_of(tag, lanes >> lane), minimum(hn::Add(length, error), upper), upper);
        }
        return lowest_of(tag, upper);
    }

private:
    static constexpr T margin = 20 * roundoff<T> + 2 * distance_tolerance<T>;
    static constexpr hn::CappedTag<T, triangle_width> tag{};
    using V = hn::Vec<hn::CappedTag<T, triangle_width>>;

    HWY_INLINE static V splat(T value) { return hn::Set(tag, value); }

    HWY_INLINE static V dot(V ax, V ay, V az, V bx, V by, V bz) {
        return hn::MulAdd(az, bz, hn::MulAdd(ay, by, hn::Mul(ax, bx)));
    }

    [[nodiscard]] HWY_INLINE V at(std::size_t lane, unsigned axis, unsigned vertex) const {
        return hn::LoadU(tag, triangles_.rows[axis][vertex] + lane);
    }

    /// P, which is -A.
    [[nodiscard]] HWY_INLINE V offset(std::size_t lane, unsigned axis) const {
        return hn::Sub(splat(point_[axis]), at(lane, axis, 0));
    }

    [[nodiscard]] HWY_INLINE V edge(std::size_t lane, unsigned axis, unsigned vertex) const {
        return hn::Sub(at(lane, axis, vertex), at(lane, axis, 0));
    }

    Vec3<T> point_;
    const TriangleLanes<T>& triangles_;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
