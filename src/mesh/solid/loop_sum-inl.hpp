// The share of some loops of a Boundary in a winding number, edge by edge, with the same bits on every target.
//
// An edge from p to q, seen from the origin, spans a solid angle with the way down. With r = |p|, let p stand for the
// pair (r - z, x + i y), or any positive multiple. Half the angle is the argument of p0 q0 + conj(p1) q1, and the share
// is minus the sum of those over 2 pi. It jumps by 1 where the way up passes the edge, so there its sign is that of the
// exact test that counts the crossings.
//
// Error. Each part of a pair has a relative error under 8 u, as r - z is taken as (x^2 + y^2) / (r + z) where it would
// cancel. So the product errs by under 20 u |p| |q|. It has the size c |p| |q| with c = cos(a / 2), where a is the
// angle that the edge subtends, and its argument errs by under pi 20 u / c. That is large only within a hair of the
// edge. A chord's two terms are exact opposites, whatever their error. In float the bound is summed too. The whole
// angle gets 192 u / c, which leaves 66 u for its arctangent. Adding it rounds the sum by u of that, and the sum of
// bounds by 8 u as long as it is below 8.

#if defined(BOXEN_MESH_SOLID_LOOP_SUM) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_SOLID_LOOP_SUM
#undef BOXEN_MESH_SOLID_LOOP_SUM
#else
#define BOXEN_MESH_SOLID_LOOP_SUM
#endif

#include <numbers>
#include <numeric>

#include "boxen/core/detail/parity.hpp"
#include "bvh/traverse/xyz-inl.hpp"
#include "mesh/solid/boundary.hpp"
#include "mesh/solid/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// The argument of x + i y for y >= 0, within 8 u in double and 32 u in float; 0 at the origin. A library's would
/// differ by processor.
template <Real F, class Number>
HWY_INLINE Number upper_argument(Number x, Number y) {
    constexpr double pi = std::numbers::pi;
    const auto number = [](double value) BOXEN_LANE_LAMBDA { return constant<Number>(value); };
    const Number low = minimum(absolute(x), y);
    const Number high = maximum(maximum(absolute(x), y), number(tiny<F>));
    // Turning by pi / 4 if need be leaves |t| <= tan(pi / 8). There 20 terms of the arctangent's series reach the u of
    // double, and 6 terms 14 u of float.
    const Number limit = high * number(std::numbers::sqrt2 - 1);
    const Number t = if_below(limit, low, low - high, low) / if_below(limit, low, low + high, high);
    const Number square = t * t;
    const Number fourth = square * square;
    constexpr int highest_power = std::same_as<F, double> ? 37 : 9;
    Number added = number(1.0 / highest_power), taken = number(1.0 / (highest_power + 2));
    BOXEN_UNROLL
    for (int power = highest_power - 4; power > 0; power -= 4) {
        added = added * fourth + number(1.0 / power);
        taken = taken * fourth + number(1.0 / (power + 2));
    }
    const Number octant = if_below(limit, low, number(pi / 4), number(0)) + t * (added - square * taken);
    const Number quadrant = if_below(absolute(x), y, number(pi / 2) - octant, octant);
    return if_below(x, number(0), number(pi) - quadrant, quadrant);
}

/// Half the angle of any edge, however near the way up or extreme in size. These pairs are at least 1 long, so their
/// product is at least c.
inline HWY_NOINLINE Share careful_half_angle(const Vec3d& p, const Vec3d& q, const Vec3d& point) {
    if (p.x == q.x && p.y == q.y) return {};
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
    const double real = dot(a, b), imaginary = absolute(cross(a, b).z);
    const double angle = upper_argument<double>(real, imaginary);
    return {is_left_of(p, q, point) ? angle : -angle, 0x1p-43 / maximum(maximum(absolute(real), imaginary), 0x1p-46)};
}

/// Sums angles in F, with those of far fields. Space is turned so that the ray goes up.
template <Real F>
class LoopSum {
public:
    using Number = Numbers<F>;
    static constexpr std::size_t width = numbers_width<F>;

    HWY_INLINE LoopSum(const Loops& loops, const Vec3d& point, AxisRay ray, double scale, Meter& meter)
        : loops_(loops), point_(point), ray_(ray), meter_(meter) {
        for (int i = 0, axis = next_axis(ray.axis); i < 3; ++i, axis = next_axis(axis))
            rows_[i] = {loops.coordinates[axis].data(), point[axis], i == 0 || ray.rises ? scale : -scale};
    }

    /// To the sums from `first` on.
    HWY_INLINE void add(std::size_t first, unsigned lanes, Number angle, Number error) {
        const Number sum = loaded(angles_ + first) + only_in(lanes, angle);
        if constexpr (is_rough)
            error = error + (absolute(sum) + constant<Number>(1)) * constant<Number>(8 * roundoff<F>);
        store_at(angles_ + first, sum);
        store_at(errors_ + first, loaded(errors_ + first) + only_in(lanes, error));
    }

    /// Queues its corners, so that edges are taken a full vector at a time.
    HWY_INLINE void add_loop(Index loop) {
        const std::size_t start = loops_.starts[loop];
        const std::size_t length = loops_.starts[loop + 1] - start;
        if (count_ + loop_width > capacity) add_edges();
        BOXEN_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            const Row row = rows_[axis];
            for (std::size_t i = 0; i < loop_width; i += doubles_width) {
                const Doubles offset = loaded(row.coordinates + start + i) - constant<Doubles>(row.origin);
                store_at(corners_[axis] + count_ + i, converted<F>(offset * constant<Doubles>(row.scale)));
            }
        }
        for (std::size_t i = 0; i < loop_width; ++i) shifts_[count_ + i] = start - count_;
        const std::size_t edges = ((std::size_t{1} << (length - 1)) - 1) << count_ % 8;
        starts_edge_[count_ / 8] |= static_cast<std::uint8_t>(edges);
        starts_edge_[count_ / 8 + 1] = static_cast<std::uint8_t>(edges >> 8);
        count_ += length;
    }

    HWY_INLINE Share share() {
        add_edges();
        const auto total = [](const F* lanes) BOXEN_LANE_LAMBDA {
            return std::accumulate(lanes, lanes + sum_count, 0.0) / (4 * std::numbers::pi);
        };
        return {total(angles_), total(errors_)};
    }

private:
    struct Row {
        const double* coordinates;
        double origin;
        double scale;
    };

    /// As many on every target, so that their roundings agree.
    static constexpr std::size_t sum_count = node_width;
    static constexpr bool is_rough = std::same_as<F, float>;
    static constexpr std::size_t loop_width = Loops::width;
    static constexpr std::size_t capacity = 16 * loop_width;
    // Between these, no part of a product overflows, and underflow takes under the floor from it.
    static constexpr double least_level = is_rough ? 0x1p-60 : 0x1p-400;
    static constexpr double greatest_sum = is_rough ? 0x1p32 : 0x1p200;
    static constexpr double floor = is_rough ? 0x1p-90 : 4 * tiny<double>;

    HWY_NOINLINE void add_edges() {
        if (count_ == 0) return;
        const auto number = [](double value) BOXEN_LANE_LAMBDA { return constant<Number>(value); };
        const Number zero = number(0);
        meter_.add_nodes(count_ / 4);
        F lifts[capacity + 2 * loop_width];  // r - z, or NaN where that may be out of range
        for (auto& row : corners_) std::fill_n(row + count_, loop_width + 1, 1);
        std::size_t end = 0;
        for (; end < count_; end += width) {
            const Number x = loaded(corners_[0] + end), y = loaded(corners_[1] + end), z = loaded(corners_[2] + end);
            const Number level = x * x + y * y;
            const Number sum = square_root(level + z * z) + absolute(z);
            const Number lift = if_below(zero, z, level / sum, sum);
            const Number none = number(not_a_number<double>());
            store_at(lifts + end,
                     if_below(number(least_level), level, if_below(sum, number(greatest_sum), lift, none), none));
        }
        lifts[end] = 1;
        for (std::size_t first = 0; first < count_; first += width) {
            const auto pair = [&](std::size_t i) BOXEN_LANE_LAMBDA {
                return Xyz<Number>{loaded(corners_[0] + i), loaded(corners_[1] + i), loaded(lifts + i)};
            };
            Xyz<Number> p = pair(first), q = pair(first + 1);
            const Number real = dot_of(p, q);
            const Number forward = p.x * q.y, backward = p.y * q.x;
            const Number imaginary = forward - backward;
            // Each product errs by 3 u. The sign matters only where the real part is not positive.
            const Number doubt = (absolute(forward) + absolute(backward)) * number(4 * roundoff<F>) + number(floor);
            unsigned sure = below(zero, real) | (at_most(real, zero) & below(doubt, absolute(imaginary)));
            Number error = zero;
            if constexpr (is_rough) {
                const Number sizes = (absolute(p.x) + absolute(p.y) + p.z) * (absolute(q.x) + absolute(q.y) + q.z);
                error = sizes / maximum(absolute(real), absolute(imaginary)) * number(192 * roundoff<F>);
                sure &= below(error, number(0x1p-6));
            }
            const unsigned edges = unsigned{starts_edge_[first / 8]} >> first % 8 & ((1U << width) - 1);
            const Number half = upper_argument<F>(real, absolute(imaginary));
            add(first % sum_count, edges & sure, half * if_below(imaginary, zero, number(2), number(-2)), error);
            for (unsigned lanes = edges & ~sure; lanes != 0;) add_carefully(first + take_lowest(lanes));
        }
        count_ = 0;
        starts_edge_[0] = 0;
    }

    HWY_NOINLINE void add_carefully(std::size_t i) {
        meter_.add_exact_tests(1);
        const std::size_t place = shifts_[i] + i;
        F& sum = angles_[i % sum_count];
        const Share half = careful_half_angle(ray_.upright(loops_.corner(place)),
                                              ray_.upright(loops_.corner(place + 1)), ray_.upright(point_));
        sum -= static_cast<F>(2 * half.value);
        if constexpr (is_rough)
            errors_[i % sum_count] += static_cast<F>(2 * half.error) + (absolute(sum) + 8) * (8 * roundoff<F>);
    }

    const Loops& loops_;
    Vec3d point_;
    AxisRay ray_;
    Row rows_[3];
    Meter& meter_;
    F angles_[sum_count] = {};
    F errors_[sum_count] = {};
    F corners_[3][capacity + 2 * loop_width];          // from the point
    std::size_t shifts_[capacity + loop_width];        // from each corner's place here to that among the loops
    std::uint8_t starts_edge_[capacity / 8 + 2] = {};  // a bit for each queued corner
    std::size_t count_ = 0;
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
