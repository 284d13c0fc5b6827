// The lane filter for triangles: the separating axes of core/triangle.hpp, as up to eleven half-spaces.

#if defined(BOXEN_BOXES_FILTERS_TRIANGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_TRIANGLE
#undef BOXEN_BOXES_FILTERS_TRIANGLE
#else
#define BOXEN_BOXES_FILTERS_TRIANGLE
#endif

#include "boxes/filters/box-inl.hpp"
#include "boxes/filters/half_space-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
struct Filter<T, Triangle<T>> {
    Filter<T, Box<T>> bounds;
    HalfSpaces<T, true, 11> halves;

    explicit Filter(const Triangle<T>& t) : bounds(bounds_of(t)) {
        if (meets_nothing()) return;
        const Facing normal = facing(t);
        for (const int side : {1, -1}) {
            const auto component = [&](auto n, int axis) {
                return cross_term(n, Arrow{t.b, t.a}, Arrow{t.c, t.a}, axis);
            };
            add(component, normal, side, t.a);
        }
        for (int axis = 0; axis < 3; ++axis) {
            const int side = normal.along[axis] < 0 ? -1 : 1;
            add_edge(t.a, t.b, axis, side);
            add_edge(t.b, t.c, axis, side);
            add_edge(t.c, t.a, axis, side);
        }
    }

    [[nodiscard]] HWY_INLINE bool meets_nothing() const { return bounds.meets_nothing(); }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        const auto is_near = bounds.maybe(boxes);
        if (hn::AllFalse(typename Boxes::Tag{}, is_near)) return is_near;
        return hn::And(is_near, halves.maybe(boxes));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto sure(Boxes boxes) const {
        return halves.sure(boxes);
    }

private:
    /// The side to the left of the edge, as seen along the axis (to the right, if `side` is -1).
    void add_edge(const Vec3<T>& p, const Vec3<T>& q, int axis, int side) {
        const int i = next_axis(axis);
        const int j = next_axis(i);
        Vec3<T> to;
        Vec3<T> from;
        to[i] = p[j];
        from[i] = q[j];
        to[j] = q[i];
        from[j] = p[i];
        Facing signs{};
        for (int k = 0; k < 3; ++k) signs.along[k] = int{to[k] > from[k]} - int{to[k] < from[k]};
        add([&](auto n, int k) { return n(to[k], from[k]); }, signs, side, p);
    }

    // An Estimate of a component has K <= 4. A float one gains one rounding in T, and an underflow.
    template <class Component>
    void add(const Component& component, Facing signs, int side, const Vec3<T>& anchor) {
        if (signs.along[0] == 0 && signs.along[1] == 0 && signs.along[2] == 0) return;
        Vec3<T> normal;
        Vec3<T> weight;
        for (int axis = 0; axis < 3; ++axis) {
            const auto estimate = component(AsEstimate<T>{}, axis);
            normal[axis] = narrow<T>(side * estimate.value);
            weight[axis] = narrow<T>(estimate.magnitude) + tiny<T> / roundoff<T>;
            signs.along[axis] *= side;
        }
        halves.add({normal, weight, signs.along, anchor, 0});
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
