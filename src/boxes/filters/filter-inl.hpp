// What a lane filter is, and how its verdicts become exact answers.

#if defined(BOXEN_BOXES_FILTERS_FILTER) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BOXES_FILTERS_FILTER
#undef BOXEN_BOXES_FILTERS_FILTER
#else
#define BOXEN_BOXES_FILTERS_FILTER
#endif

#include "base/opaque.hpp"
#include "boxes/filters/scalar_stage.hpp"
#include "bvh/traverse/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Specialised for each Shape, with a constructor from it and three members:
///   meets_nothing()  true for a shape that is not valid, and then the others are not called;
///   maybe(slice)     true at least where the box meets the shape, or holds a box that does;
///   sure(slice)      of those lanes, true at most where the box meets the shape, so never for an empty one.
/// It may name a `Faster` filter, which stands in for it when that `is_usable`.
template <Real T, class S>
struct Filter;

/// A filter whose `maybe` is the answer.
template <class F>
concept ExactFilter = F::is_exact;

/// A filter that many boxes pass. One step, is_quickly(slice, side), gives it sure hits (1) and sure misses (-1) alike.
template <class F>
concept DenseFilter = F::is_dense;

/// A filter that takes far longer than the one of its `bounds`, which passes all that it does. The rest of its
/// test is maybe_within_bounds(slice).
template <class F>
concept CostlyFilter = F::is_costly;

/// Out of line, so that it takes no registers from a faster one.
template <Real T, class S, class F>
HWY_NOINLINE void with_general_filter(const S& shape, const F& f) {
    if (Filter<T, S> filter(shape); !filter.meets_nothing()) f(filter);
}

/// Calls f with the shape's fastest filter, unless the shape meets nothing.
template <Real T, class S, class F>
HWY_INLINE void with_filter(const S& shape, const F& f) {
    if constexpr (requires { typename Filter<T, S>::Faster; }) {
        if (typename Filter<T, S>::Faster faster(opaque(shape)); HWY_LIKELY(faster.is_usable)) return f(faster);
        with_general_filter<T>(shape, f);
    } else if (Filter<T, S> filter(shape); !filter.meets_nothing()) {
        f(filter);
    }
}

/// Decides the lanes that a filter leaves unsure. A shape may specialise it, to put a vector stage before the scalar
/// test.
template <Real T, class S>
struct ExactStage {
    const S& shape;
    Meter& meter;

    template <std::size_t Width>
    [[nodiscard]] HWY_INLINE unsigned misses(const BoxLanes<T, Width>& boxes, unsigned lanes) const {
        return scalar_misses(boxes, shape, lanes, meter);
    }
};

/// Of the candidates, which passed `maybe`, those that meet the shape.
template <Real T, std::size_t Width, class F, class S>
HWY_INLINE unsigned exact_bits(const BoxLanes<T, Width>& boxes, const F& filter, ExactStage<T, S>& exact,
                               unsigned candidates) {
    if constexpr (ExactFilter<F>) {
        return candidates;
    } else {
        const unsigned unsure = candidates & ~sure_bits(boxes, filter);
        return HWY_LIKELY(unsure == 0) ? candidates : candidates ^ exact.misses(boxes, unsure);
    }
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
