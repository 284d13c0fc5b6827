// A proximal bundle method. The least of the tangent planes seen so far stands for the function, and each step goes to
// where that, less |step|^2 / (2 stride), is greatest. Such a step is the stride times a blend of the gradients.

#include "scene/clashes/ascent.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace boxen::detail {
namespace {

struct Tangent {
    Slope slope;
    double excess = 0;  // over the top, at the top
    double share = 0;   // in the blend
};

struct Blend {
    Vec3d gradient;
    double gain = 0;  // that the planes promise
};

/// Moves shares from the plane that is highest after the step to the lowest.
Blend blend_of(std::span<Tangent> planes, double stride, double slack) noexcept {
    Blend blend;
    for (const Tangent& plane : planes) blend.gradient += plane.slope.gradient * plane.share;
    const auto height = [&](const Tangent& p) { return p.excess + stride * dot(p.slope.gradient, blend.gradient); };
    for (int turn = 0; turn < 32; ++turn) {
        Tangent *low = planes.data(), *high = nullptr;
        for (Tangent& plane : planes) {
            if (height(plane) < height(*low)) low = &plane;
            if (plane.share > 0 && (high == nullptr || height(plane) > height(*high))) high = &plane;
        }
        if (high == nullptr || !(height(*high) - height(*low) > slack)) break;
        const Vec3d change = low->slope.gradient - high->slope.gradient;
        const double rise = height(*high) - height(*low), rate = stride * dot(change, change);
        const double moved = rise < rate * high->share ? rise / rate : high->share;
        low->share += moved;
        high->share -= moved;
        blend.gradient += change * moved;
    }
    for (const Tangent& plane : planes) blend.gain += plane.share * height(plane);
    return blend;
}

}  // namespace

Slope ascend(Slope start, double span, FunctionRef<Slope(const Vec3d&)> slope_at) {
    Slope top = start;
    std::array<Tangent, 20> planes{{{top, 0, 1}}};
    std::size_t count = 1;
    double stride = 4 * top.value;
    for (int turn = 0; turn < 48 && count < planes.size() && top.value > 0; ++turn) {
        for (Tangent& plane : std::span(planes).first(count)) {
            const Slope& slope = plane.slope;
            plane.excess = absolute(slope.value + dot(slope.gradient, top.point - slope.point) - top.value);
        }
        const Blend blend = blend_of(std::span(planes).first(count), stride, top.value * 0x1p-20);
        if (blend.gain < top.value * 0x1p-12) {
            // A gentle slope may still gain much over the whole span.
            if (stride * top.value > span * span) break;
            stride *= 16;
            continue;
        }
        const Vec3d step = blend.gradient * stride;
        const Slope next = slope_at(top.point + step * (span / maximum(span, length(step))));
        planes[count++] = {next};
        stride *= next.value > top.value + blend.gain / 2 ? 4 : next.value > top.value ? 1 : 0.5;
        if (next.value > top.value) top = next;
    }
    return top;
}

}  // namespace boxen::detail
