// The numbers reported of a line that pierces a triangle, for one hit or for a vector of them, with the same bits. It
// is included as exact/estimate-inl.hpp is, and has no lambda, since that would not inherit an instruction set.
//
// They are the polynomials of piercing.hpp, estimated in double. A ratio is taken from the estimates if their error
// bounds are within a quarter of its tolerance, and from exact values if not. The bounds have 1 / K to spare, which
// covers the division, and rounding to float takes at most the other half.

/// A result, and the lanes in which it is within its tolerance.
template <class Value>
struct Approximate {
    Value value;
    unsigned is_sharp;
};

/// The lanes whose direction has one component only.
template <class Number>
BOXEN_HOT unsigned along_an_axis(const Xyz<Number>& direction) noexcept {
    const Number x = absolute(direction.x), y = absolute(direction.y), z = absolute(direction.z);
    return at_most(maximum(minimum(x, y), minimum(maximum(x, y), z)), constant<Number>(0));
}

/// How far it is to [low, high] for a step that is not 0; else `other`.
template <class Input, class Number>
BOXEN_HOT Number gap_ahead(Input from, Number step, Input low, Input high, Number other) noexcept {
    const Number zero = constant<Number>(0);
    other = if_below(zero, step, pin(converted<double>(low) - converted<double>(from)), other);
    return if_below(step, zero, pin(converted<double>(from) - converted<double>(high)), other);
}

// A line along an axis reports no triangle before the time at which it reaches the triangle's bounds, as computed here.
// That time never falls as a box shrinks, so it holds for a whole subtree, and a walk can pass over the many triangles
// that tie at the hub of a fan or a disc. It is at most 3.01 u of a double above the true one, well within the
// tolerance.
//
/// -inf for other lines, and where the time is not positive.
template <Real T, class Input, class Number>
BOXEN_HOT Input time_at_bounds(const Xyz<Input>& origin, const Xyz<Number>& direction, const Xyz<Input>& low,
                               const Xyz<Input>& high) noexcept {
    const Number zero = constant<Number>(0);
    Number gap = gap_ahead(origin.x, direction.x, low.x, high.x, zero);
    gap = gap_ahead(origin.y, direction.y, low.y, high.y, gap);
    gap = gap_ahead(origin.z, direction.z, low.z, high.z, gap);
    const Number speed = absolute(direction.x + direction.y + direction.z);
    const Number time =
        only_in(along_an_axis(direction), divide(minimum(gap, constant<Number>(largest<double>)), speed));
    return converted<T>(if_below(zero, time, time, constant<Number>(-inf<double>())));
}

/// `Input` is T, or a vector of as many T as one of double has.
template <Real T, class Input>
class HitNumbers {
public:
    using Number = decltype(converted<double>(Input{}));
    using Point = Xyz<Input>;

    struct Weights {
        Number u;
        Number v;
    };

    struct Surface {
        Input u;
        Input v;
        Point point;
    };

    /// The line's direction is head - tail.
    BOXEN_HOT HitNumbers(const Point& origin, const Point& head, const Point& tail, const Point& a, const Point& b,
                         const Point& c) noexcept
        : origin_(origin),
          a_(a),
          b_(b),
          c_(c),
          ab_(arrow(b, a)),
          ac_(arrow(c, a)),
          to_a_(arrow(a, origin)),
          direction_(arrow(head, tail)) {}

    [[nodiscard]] BOXEN_HOT Approximate<Number> time() const noexcept {
        auto height = dot_of(normal(), to_a_);
        auto speed = dot_of(normal(), direction_);
        return {divide(height.value, speed.value),
                height.within(time_tolerance<T>, height.value) & speed.within(time_tolerance<T>, speed.value)};
    }

    /// The lanes in which a sharp time is clear of the range's ends by its error, underflow included.
    [[nodiscard]] BOXEN_HOT static unsigned is_clear_of_ends(Number time, Input t_min, Input t_max) noexcept {
        const Number error =
            pin(pin(absolute(time) * constant<Number>(time_tolerance<T>)) + constant<Number>(tiny<double>));
        return below(converted<double>(t_min), time - error) & below(time + error, converted<double>(t_max));
    }

    /// For a time whose true value is in the range. The sum turns -0 into 0.
    [[nodiscard]] BOXEN_HOT Input reported_time(Number time, Input t_min, Input t_max) const noexcept {
        Input t = converted<T>(time);
        if (along_an_axis(direction()) != 0) [[unlikely]] {
            Point low{lowest(a_.x, b_.x, c_.x), lowest(a_.y, b_.y, c_.y), lowest(a_.z, b_.z, c_.z)};
            Point high{highest(a_.x, b_.x, c_.x), highest(a_.y, b_.y, c_.y), highest(a_.z, b_.z, c_.z)};
            t = maximum(t, time_at_bounds<T>(origin_, direction(), low, high));
        }
        return pin(clamp(t, t_min, t_max) + constant<Input>(0));
    }

    [[nodiscard]] BOXEN_HOT Approximate<Weights> weights() const noexcept {
        auto total = dot_of(normal(), direction_);
        auto moment = cross_of(direction_, to_a_);
        auto minus_share_b = dot_of(moment, ac_);
        auto share_c = dot_of(moment, ab_);
        return {{divide(constant<Number>(0) - minus_share_b.value, total.value), divide(share_c.value, total.value)},
                (total + minus_share_b + share_c).within(weight_tolerance<T>, total.value)};
    }

    [[nodiscard]] BOXEN_HOT Surface surface_at(const Weights& weights) const noexcept {
        const Number zero = constant<Number>(0), one = constant<Number>(1);
        const Number u = pin(minimum(maximum(weights.u, zero), one));
        const Number v = pin(minimum(maximum(weights.v, zero), pin(one - u)));
        Xyz<Number> shares{pin(pin(one - u) - v), u, v};
        return {converted<T>(u),
                minimum(converted<T>(v), pin(constant<Input>(1) - converted<T>(u))),
                {blend(a_.x, b_.x, c_.x, shares), blend(a_.y, b_.y, c_.y, shares), blend(a_.z, b_.z, c_.z, shares)}};
    }

    [[nodiscard]] BOXEN_HOT Approximate<Point> unit_normal() const noexcept {
        auto n = normal();
        Xyz<Number> value{n.x.value, n.y.value, n.z.value};
        const Number size = pin(square_root(sum_of_products(value, value)));
        return {scaled_down(value, size), below(constant<Number>(0x1p-400), size) &
                                              below(size, constant<Number>(0x1p400)) &
                                              (n.x + n.y + n.z).within(time_tolerance<T>, size)};
    }

    [[nodiscard]] BOXEN_HOT static Point scaled_down(const Xyz<Number>& normal, Number size) noexcept {
        const Number zero = constant<Number>(0);  // turns -0 into 0
        return {converted<T>(divide(normal.x, size) + zero), converted<T>(divide(normal.y, size) + zero),
                converted<T>(divide(normal.z, size) + zero)};
    }

private:
    using Difference = Estimate<T, 1, Number>;

    BOXEN_HOT static Xyz<Difference> arrow(const Point& to, const Point& from) noexcept {
        return {estimated_difference<T>(to.x, from.x), estimated_difference<T>(to.y, from.y),
                estimated_difference<T>(to.z, from.z)};
    }

    BOXEN_HOT static Input lowest(Input a, Input b, Input c) noexcept { return minimum(a, minimum(b, c)); }
    BOXEN_HOT static Input highest(Input a, Input b, Input c) noexcept { return maximum(a, maximum(b, c)); }

    BOXEN_HOT static Number sum_of_products(const Xyz<Number>& a, const Xyz<Number>& b) noexcept {
        return pin(pin(pin(a.x * b.x) + pin(a.y * b.y)) + pin(a.z * b.z));
    }

    BOXEN_HOT static Input blend(Input a, Input b, Input c, const Xyz<Number>& shares) noexcept {
        const Number at = sum_of_products({converted<double>(a), converted<double>(b), converted<double>(c)}, shares);
        return clamp(converted<T>(at), lowest(a, b, c), highest(a, b, c));
    }

    [[nodiscard]] BOXEN_HOT Xyz<Number> direction() const noexcept {
        return {direction_.x.value, direction_.y.value, direction_.z.value};
    }

    [[nodiscard]] BOXEN_HOT auto normal() const noexcept { return cross_of(ab_, ac_); }

    Point origin_;
    Point a_;
    Point b_;
    Point c_;
    Xyz<Difference> ab_;
    Xyz<Difference> ac_;
    Xyz<Difference> to_a_;
    Xyz<Difference> direction_;
};
