#include "bvh/build/units.hpp"

#include <cmath>
#include <numeric>

// An axis in other units shows twice: in the boxes' edges, and in how far they spread. Long boxes alone are rods, and a
// long spread alone is a corridor; both are best left as they are.

namespace boxen::detail {
namespace {

/// Of a length that is 0.
constexpr int no_exponent = -10'000;

/// An axis counts as in other units from this power of two on.
constexpr int least_step = 4;
/// Points have only their spread to go by, so it must be beyond that of any corridor.
constexpr int least_step_of_points = 14;
/// The ratio of two weights stays within the range of a float.
constexpr int greatest_step = 60;

/// The binary exponents of typical lengths on one axis.
struct Lengths {
    int edge;
    int spread;
};

template <Real T>
Lengths lengths_on(std::span<const Box<T>> sample, std::size_t axis) noexcept {
    T values[Units<T>::sample_size];
    const auto quartile = [&](std::size_t which) {
        T* const place = values + which * sample.size() / 4;
        std::nth_element(values, place, values + sample.size());
        return *place;
    };
    const auto exponent = [](T length) { return length > 0 ? std::ilogb(widen(length)) : no_exponent; };
    std::transform(sample.begin(), sample.end(), values,
                   [&](const Box<T>& box) { return box.max[axis] - box.min[axis]; });
    const int edge = exponent(quartile(2));
    std::transform(sample.begin(), sample.end(), values,
                   [&](const Box<T>& box) { return std::midpoint(box.min[axis], box.max[axis]); });
    return {edge, exponent(minimum(quartile(3) - quartile(1), largest<T>))};
}

/// The power of two by which the numbers on an axis exceed those on the usual one.
int step_between(Lengths axis, Lengths usual) noexcept {
    const int by_edge = axis.edge - usual.edge;
    const int by_spread = axis.spread - usual.spread;
    if (axis.edge == no_exponent || usual.edge == no_exponent) return by_spread >= least_step_of_points ? by_spread : 0;
    // A depth that all boxes share, as in 2D, tells them apart in nothing, and must not outweigh what does.
    if (axis.spread == no_exponent) return by_edge >= least_step ? by_edge : 0;
    if (std::min(by_edge, by_spread) >= least_step) return std::min(by_edge, by_spread);
    if (std::max(by_edge, by_spread) <= -least_step) return std::max(by_edge, by_spread);
    return 0;
}

}  // namespace

template <Real T>
void Units<T>::fit_to(std::span<const Box<T>> sample) noexcept {
    const std::array lengths{lengths_on(sample, 0), lengths_on(sample, 1), lengths_on(sample, 2)};
    std::array by_spread = lengths;
    std::sort(by_spread.begin(), by_spread.end(), [](Lengths a, Lengths b) { return a.spread < b.spread; });
    const Lengths usual = by_spread[by_spread[1].spread == no_exponent ? 2 : 1];
    std::array<int, 3> steps{};
    for (std::size_t axis = 0; axis < 3 && usual.spread != no_exponent; ++axis) {
        steps[axis] = std::clamp(step_between(lengths[axis], usual), -greatest_step, greatest_step);
    }
    const int lowest = *std::min_element(steps.begin(), steps.end());
    for (std::size_t axis = 0; axis < 3; ++axis) weights[axis] = narrow<T>(std::ldexp(1.0, lowest - steps[axis]));
}

template struct Units<float>;
template struct Units<double>;

}  // namespace boxen::detail
