// The share of a Boundary in a winding number, with the same bits on every target.
//
// An edge from p to q, seen from the origin, spans a solid angle with the way down. With r = |p|, let p stand for the
// pair (r - z, x + i y), or any positive multiple. Half the angle is the argument of p0 q0 + conj(p1) q1, and the share
// is minus the sum of those over 2 pi. It jumps by 1 where the way up passes the edge, so there its sign is that of the
// exact test that counts the crossings.
//
// Error. Each part of a pair has a relative error under 8 u, as r - z is taken as (x^2 + y^2) / (r + z) where it would
// cancel. For unit pairs the product has the size c = cos(a / 2), where a is the angle that the edge subtends. So its
// argument errs by under 20 u / c. That is large only within a hair of the edge. A chord's two terms are exact
// opposites, whatever their error.

#if defined(BOXEN_MESH_SOLID_BOUNDARY_SUM) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_SOLID_BOUNDARY_SUM
#undef BOXEN_MESH_SOLID_BOUNDARY_SUM
#else
#define BOXEN_MESH_SOLID_BOUNDARY_SUM
#endif

#include <numbers>
#include <numeric>

#include "boxen/core/detail/parity.hpp"
#include "boxes/filters/box-inl.hpp"
#include "bvh/traverse/xyz-inl.hpp"
#include "mesh/solid/boundary.hpp"
#include "mesh/solid/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// The argument of x + i y for y >= 0, within 8 u; 0 at the origin. A library's would differ by processor.
template <class Number>
HWY_INLINE Number upper_argument(Number x, Number y) {
    constexpr double pi = std::numbers::pi;
    const auto number = [](double value) BOXEN_LANE_LAMBDA { return constant<Number>(value); };
    const Number low = minimum(absolute(x), y);
    const Number high = maximum(maximum(absolute(x), y), number(tiny<double>));
    // Turning by pi / 4 if need be leaves |t| <= tan(pi / 8), where 20 terms of the arctangent's series reach u.
    const Number limit = high * number(std::numbers::sqrt2 - 1);
    const Number t = if_below(limit, low, low - high, low) / if_below(limit, low, low + high, high);
    const Number square = t * t;
    const Number fourth = square * square;
    Number added = number(0), taken = number(0);
    BOXEN_UNROLL
    for (int power = 37; power > 0; power -= 4) {
        added = added * fourth + number(1.0 / power);
        taken = taken * fourth + number(1.0 / (power + 2));
    }
    const Number octant = if_below(limit, low, number(pi / 4), number(0)) + t * (added - square * taken);
    const Number quadrant = if_below(absolute(x), y, number(pi / 2) - octant, octant);
    return if_below(x, number(0), number(pi) - quadrant, quadrant);
}

/// Half the angle of any edge, however near the way up or extreme in size.
inline HWY_NOINLINE double careful_half_angle(const Vec3d& p, const Vec3d& q, const Vec3d& point) {
    if (p.x == q.x && p.y == q.y) return 0;
    const auto direction = [](const Vec3d& to, const Vec3d& from) BOXEN_LANE_LAMBDA {
        return normalized(is_valid(to - from) ? to - from : to / 2 - from / 2);
    };
    // The pair of a corner on the way up is its limit as the point is moved along x.
    const auto pair = [&](const Vec3d& corner) BOXEN_LANE_LAMBDA {
        const Vec3d unit = direction(corner, point);
        if (unit.z <= 0) return Vec3d{unit.x, unit.y, 1 - unit.z};
        const Vec3d level = direction({corner.x, corner.y, 0}, {point.x, point.y, 0});
        const Vec3d around = (level == Vec3d{} ? Vec3d{-1, 0, 0} : level) * (1 + unit.z);
        return Vec3d{around.x, around.y, norm(unit.x, unit.y, 0)};
    };
    const Vec3d a = pair(p);
    const Vec3d b = pair(q);
    const double angle = upper_argument(dot(a, b), absolute(cross(a, b).z));
    return is_left_of(p, q, point) ? angle : -angle;
}

template <Real T>
class BoundarySum {
public:
    /// Takes a far field for the loops below a lane if its error is at most `tolerance`.
    HWY_INLINE BoundarySum(const Boundary<T>& boundary, const Vec3<T>& point, double tolerance, Meter& meter)
        : boundary_(boundary), point_(point), tolerance_(tolerance * 4 * std::numbers::pi), meter_(meter) {}

    HWY_INLINE Share share() {
        Index pending[(max_depth + 1) * node_width];
        std::size_t pending_count = 1;
        pending[0] = 0;
        while (pending_count != 0) {
            const Index index = pending[--pending_count];
            const Node<T>& node = boundary_.nodes[index];
            meter_.add_nodes(1);
            const unsigned rest =
                node.used() & ~add_fields(boundary_.fields[index], node.used() & ~on_upward_ray(node));
            for (unsigned lanes = rest & node.branches; lanes != 0;)
                pending[pending_count++] = node.child[take_lowest(lanes)];
            for (unsigned lanes = rest & node.items; lanes != 0;) add_loop(node.child[take_lowest(lanes)]);
        }
        add_edges();
        const auto total = [](const double* lanes) BOXEN_LANE_LAMBDA {
            return std::accumulate(lanes, lanes + node_width, 0.0) / (4 * std::numbers::pi);
        };
        return {total(angles_), total(errors_)};
    }

private:
    static constexpr std::size_t loop_width = Boundary<T>::loop_width;
    static constexpr std::size_t capacity = 16 * loop_width;

    [[nodiscard]] HWY_INLINE unsigned on_upward_ray(const Node<T>& node) const {
        const Filter<T, Box<T>> filter(Box<T>{point_, {point_.x, point_.y, inf<T>()}});
        return maybe_bits(node.boxes, filter);
    }

    /// Gives the lanes that it has taken.
    HWY_INLINE unsigned add_fields(const FarFields& fields, unsigned lanes) {
        const auto number = [](double value) BOXEN_LANE_LAMBDA { return constant<Doubles>(value); };
        unsigned taken = 0;
        for (std::size_t first = 0; first < node_width; first += doubles_width) {
            const auto at = [&](const FarFields::Row& row) BOXEN_LANE_LAMBDA { return loaded(row + first); };
            Xyz<Doubles> r{at(fields.center[0]) - number(point_.x), at(fields.center[1]) - number(point_.y),
                           at(fields.center[2]) - number(point_.z)};
            const Doubles distance = square_root(dot_of(r, r));
            const Doubles gap = distance - at(fields.radius);
            // One division gives both reciprocals.
            const Doubles both = number(1) / (distance * gap);
            const Doubles per_distance = both * gap, per_gap = both * distance;
            const Doubles error = at(fields.rest) * per_gap * (per_gap * per_gap) * (per_gap * per_gap);
            const unsigned far =
                below(error, number(tolerance_)) & below(distance * number(0.25), gap) & lanes >> first;
            if (far == 0) continue;
            const Doubles x = r.x * per_distance, y = r.y * per_distance, z = r.z * per_distance;
            const Doubles xx = x * x, yy = y * y, zz = z * z;
            const auto* const q = fields.quadratic;
            const auto* const c = fields.cubic;
            const Doubles linear = at(fields.linear[0]) * x + at(fields.linear[1]) * y + at(fields.linear[2]) * z;
            const Doubles quadratic =
                (at(q[0]) * x + at(q[1]) * y + at(q[2]) * z) * x + (at(q[3]) * y + at(q[4]) * z) * y + at(q[5]) * zz;
            const Doubles cubic = (at(c[0]) * x + at(c[1]) * y + at(c[2]) * z) * xx +
                                  (at(c[3]) * x + at(c[6]) * y + at(c[7]) * z) * yy +
                                  (at(c[5]) * x + at(c[8]) * y + at(c[9]) * z) * zz + at(c[4]) * x * y * z;
            const Doubles angle =
                ((cubic * per_distance + quadratic) * per_distance + linear) * (per_distance * per_distance);
            store_at(angles_ + first, loaded(angles_ + first) + only_in(far, angle));
            store_at(errors_ + first, loaded(errors_ + first) + only_in(far, error));
            taken |= far << first;
        }
        return taken;
    }

    /// Queues its corners, so that edges are taken a full vector at a time.
    HWY_INLINE void add_loop(Index loop) {
        const std::size_t start = boundary_.starts[loop];
        const std::size_t length = boundary_.starts[loop + 1] - start;
        if (count_ + loop_width > capacity) add_edges();
        for (int axis = 0; axis < 3; ++axis)
            std::copy_n(boundary_.coordinates[axis].data() + start, loop_width, corners_[axis] + count_);
        const std::size_t edges = ((std::size_t{1} << (length - 1)) - 1) << count_ % 8;
        starts_edge_[count_ / 8] |= static_cast<std::uint8_t>(edges);
        starts_edge_[count_ / 8 + 1] = static_cast<std::uint8_t>(edges >> 8);
        count_ += length;
    }

    HWY_NOINLINE void add_edges() {
        if (count_ == 0) return;
        const auto number = [](double value) BOXEN_LANE_LAMBDA { return constant<Doubles>(value); };
        const Doubles zero = number(0);
        meter_.add_nodes(count_ / 4);
        double pairs[3][capacity + 2 * loop_width];  // x, y, and r - z or NaN where that may be out of range
        for (auto& row : corners_) std::fill_n(row + count_, loop_width, 1);
        std::size_t end = 0;
        for (; end < count_; end += doubles_width) {
            const Doubles x = loaded(corners_[0] + end) - number(point_.x);
            const Doubles y = loaded(corners_[1] + end) - number(point_.y);
            const Doubles z = loaded(corners_[2] + end) - number(point_.z);
            const Doubles level = x * x + y * y;
            const Doubles sum = square_root(level + z * z) + absolute(z);
            const Doubles lift = if_below(zero, z, level / sum, sum);
            const Doubles none = number(not_a_number<double>());
            store_at(pairs[0] + end, x);
            store_at(pairs[1] + end, y);
            store_at(pairs[2] + end,
                     if_below(number(0x1p-400), level, if_below(sum, number(0x1p200), lift, none), none));
        }
        for (auto& row : pairs) row[end] = 1;
        for (std::size_t first = 0; first < count_; first += doubles_width) {
            const auto pair = [&](std::size_t i) BOXEN_LANE_LAMBDA {
                return Xyz<Doubles>{loaded(pairs[0] + i), loaded(pairs[1] + i), loaded(pairs[2] + i)};
            };
            Xyz<Doubles> p = pair(first), q = pair(first + 1);
            const Doubles real = dot_of(p, q);
            const Doubles forward = p.x * q.y, backward = p.y * q.x;
            const Doubles imaginary = forward - backward;
            // Each product errs by 3 u. The sign matters only where the real part is not positive.
            const Doubles doubt =
                (absolute(forward) + absolute(backward)) * number(4 * roundoff<double>) + number(4 * tiny<double>);
            const unsigned sure = below(zero, real) | (at_most(real, zero) & below(doubt, absolute(imaginary)));
            const unsigned edges = unsigned{starts_edge_[first / 8]} >> first % 8 & ((1U << doubles_width) - 1);
            const Doubles half = upper_argument(real, absolute(imaginary));
            double* const sums = angles_ + first % node_width;
            store_at(sums,
                     loaded(sums) + only_in(edges & sure, half * if_below(imaginary, zero, number(2), number(-2))));
            for (unsigned lanes = edges & ~sure; lanes != 0;) {
                const unsigned lane = take_lowest(lanes);
                meter_.add_exact_tests(1);
                sums[lane] -=
                    2 * careful_half_angle(queued(first + lane), queued(first + lane + 1), Vec3d::from(point_));
            }
        }
        count_ = 0;
        starts_edge_[0] = 0;
    }

    [[nodiscard]] HWY_INLINE Vec3d queued(std::size_t i) const {
        return {corners_[0][i], corners_[1][i], corners_[2][i]};
    }

    const Boundary<T>& boundary_;
    Vec3<T> point_;
    double tolerance_;
    Meter& meter_;
    // Eight sums on every target, so that their roundings agree.
    double angles_[node_width] = {};
    double errors_[node_width] = {};
    double corners_[3][capacity + loop_width];
    std::uint8_t starts_edge_[capacity / 8 + 1] = {};  // a bit for each queued corner
    std::size_t count_ = 0;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
