// The binned surface-area heuristic (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007). It
// only shapes the tree: no answer depends on it.

#include "bvh/build/split_kernels.hpp"

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bvh/build/split_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "bvh/build/items-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

template <Real T>
HWY_INLINE bool is_moderate(const Item<T>& item) {
    bool result = true;
    for (std::size_t axis = 0; axis < 3; ++axis)
        result &= maximum(absolute(item.values[axis]), absolute(item.values[axis + 4])) <= moderate<T>;
    return result;
}

/// Has no branch on the predicate, which would be mispredicted half the time.
template <Real T, class Predicate>
HWY_INLINE std::size_t partition(std::span<Item<T>> items, const Predicate& goes_first) {
    Item<T>* border = items.data();
    for (Item<T>& slot : items) {
        const bool is_first = goes_first(slot);
        for_vectors<T, 8>([&](auto tag, std::size_t i) BOXEN_LANE_LAMBDA {
            const auto own = hn::Load(tag, slot.values + i);
            hn::Store(hn::Load(tag, border->values + i), tag, slot.values + i);
            hn::Store(own, tag, border->values + i);
        });
        border += is_first;
    }
    return static_cast<std::size_t>(border - items.data());
}

// What items are sorted by on an axis: where they are, or how long they are.

struct ByCenter {
    template <Real T>
    HWY_INLINE static T of(const Item<T>& item, std::size_t axis) {
        return item.values[axis] - item.values[axis + 4];
    }

    template <class Tag, Real T>
    HWY_INLINE static auto of(Tag tag, const Item<T>& item, std::size_t axis) {
        return hn::Sub(hn::Load(tag, item.values + axis), hn::Load(tag, item.values + axis + 4));
    }
};

struct ByEdge {
    template <Real T>
    HWY_INLINE static T of(const Item<T>& item, std::size_t axis) {
        return item.edge(axis);
    }

    template <class Tag, Real T>
    HWY_INLINE static auto of(Tag tag, const Item<T>& item, std::size_t axis) {
        return hn::Neg(hn::Add(hn::Load(tag, item.values + axis), hn::Load(tag, item.values + axis + 4)));
    }
};

/// The bounds of a sample, and the range of its keys.
template <Real T, class Key>
struct Spread {
    Item<T> bounds;
    alignas(32) T low[4];
    alignas(32) T high[4];

    HWY_INLINE explicit Spread(const Sampled<T>& sample) {
        for_vectors<T, 4>([&](auto tag, std::size_t axis) BOXEN_LANE_LAMBDA {
            auto least = hn::Set(tag, inf<T>()), most = hn::Neg(least), min = least, negated_max = least;
            for (std::size_t k = 0; k < sample.size; ++k) {
                const auto key = Key::of(tag, sample[k], axis);
                least = hn::Min(key, least);
                most = hn::Max(key, most);
                min = hn::Min(hn::Load(tag, sample[k].values + axis), min);
                negated_max = hn::Min(hn::Load(tag, sample[k].values + axis + 4), negated_max);
            }
            hn::Store(least, tag, low + axis);
            hn::Store(most, tag, high + axis);
            hn::Store(min, tag, bounds.values + axis);
            hn::Store(negated_max, tag, bounds.values + axis + 4);
        });
    }
};

template <Real T, class Key, std::size_t BinCount>
class Bins {
public:
    HWY_INLINE Bins(const Sampled<T>& sample, const Vec3<T>& weights, const Spread<T, Key>& spread)
        : count_(sample.size) {
        T longest = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            BOXEN_UNROLL
            for (Item<T>& bounds : bounds_[axis]) clear(bounds);
            longest = maximum(spread.bounds.edge(axis) * weights[axis], longest);
        }
        const T unit = minimum(1 / longest, largest<T>);
        for (std::size_t axis = 0; axis < 3; ++axis) units_[axis] = unit * weights[axis];
        for_vectors<T, 4>([&](auto tag, std::size_t axis) BOXEN_LANE_LAMBDA {
            const auto low = hn::Load(tag, spread.low + axis);
            const auto scale =
                hn::Div(hn::Set(tag, BinCount - T{0.01F}), hn::Sub(hn::Load(tag, spread.high + axis), low));
            hn::Store(low, tag, low_ + axis);
            hn::Store(hn::IfThenElseZero(hn::Le(hn::Abs(scale), hn::Set(tag, largest<T>)), scale), tag, scale_ + axis);
        });
        for (std::size_t k = 0; k < sample.size; ++k) add(sample[k]);
    }

    struct Cut {
        std::size_t axis;
        std::size_t bin;  // the first of the second part; 0 if there is no cut
        T cost;
    };

    /// Of the items if they stayed together.
    [[nodiscard]] HWY_INLINE T cost_of_all(const Item<T>& bounds) const {
        const hn::CappedTag<T, 1> tag;
        return hn::GetLane(cost_of(tag, hn::Set(tag, bounds.edge(0)), hn::Set(tag, bounds.edge(1)),
                                   hn::Set(tag, bounds.edge(2)), hn::Set(tag, static_cast<T>(count_))));
    }

    /// Moves the items of the bins before the cut to the front, and counts them.
    HWY_INLINE std::size_t divide(std::span<Item<T>> items, Cut cut) const {
        return partition(items, [axis = cut.axis, low = low_[cut.axis], scale = scale_[cut.axis],
                                 end = static_cast<T>(cut.bin)](const Item<T>& item)
                                    BOXEN_LANE_LAMBDA { return (Key::of(item, axis) - low) * scale < end; });
    }

    [[nodiscard]] HWY_INLINE Cut cheapest_cut() const {
        Parts before, after;
        for (std::size_t axis = 0; axis < 3; ++axis) sweep(axis, before, after);
        const hn::CappedTag<T, BinCount> tag;
        const auto costs = [&](const Parts& parts, std::size_t first, auto counts) BOXEN_LANE_LAMBDA {
            hn::Vec<decltype(tag)> x, y, z, unused;
            hn::LoadInterleaved4(tag, parts.edges + 4 * first, x, y, z, unused);
            return cost_of(tag, x, y, z, counts);
        };
        auto least = hn::Set(tag, inf<T>()), where = hn::Zero(tag);
        for (std::size_t first = 0; first < 3 * BinCount; first += hn::Lanes(tag)) {
            const auto counts = hn::Load(tag, before.counts + first);
            const auto cost = hn::Add(costs(before, first, counts),
                                      costs(after, first, hn::Sub(hn::Set(tag, static_cast<T>(count_)), counts)));
            where = hn::IfThenElse(hn::Lt(cost, least), hn::Iota(tag, static_cast<T>(first)), where);
            least = minimum(cost, least);
        }
        const T cost = lowest_of(tag, least);
        const T none = 3 * BinCount;
        const auto best = static_cast<std::size_t>(static_cast<int>(
            lowest_of(tag, hn::IfThenElse(hn::Le(least, hn::Set(tag, cost)), where, hn::Set(tag, none)))));
        return {best / BinCount, best % BinCount, cost};
    }

private:
    /// For each axis and bin in turn: the items on one side of the bin's start.
    struct Parts {
        alignas(64) T edges[4 * 3 * BinCount];
        alignas(64) T counts[3 * BinCount];  // kept for the first side only
    };

    HWY_INLINE void add(const Item<T>& item) {
        alignas(16) std::int32_t bins[4];
        for_vectors<T, 4>([&](auto tag, std::size_t axis) BOXEN_LANE_LAMBDA {
            const auto position =
                hn::Mul(hn::Sub(Key::of(tag, item, axis), hn::Load(tag, low_ + axis)), hn::Load(tag, scale_ + axis));
            const hn::Rebind<std::int32_t, decltype(tag)> integers;
            if constexpr (std::same_as<T, float>) {
                hn::Store(hn::ConvertTo(integers, position), integers, bins + axis);
            } else {
                hn::Store(hn::DemoteTo(integers, position), integers, bins + axis);
            }
        });
        BOXEN_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            merge_into(bounds_[axis][bins[axis]], item);
            ++counts_[axis][bins[axis]];
        }
    }

    HWY_INLINE void sweep(std::size_t axis, Parts& before, Parts& after) const {
        const std::size_t start = axis * BinCount;
        for_vectors<T, 4>([&](auto tag, std::size_t k) BOXEN_LANE_LAMBDA {
            const auto none = hn::Set(tag, inf<T>());
            auto min = none, negated_max = none;
            const auto take = [&](std::size_t bin) BOXEN_LANE_LAMBDA {
                min = hn::Min(min, hn::Load(tag, bounds_[axis][bin].values + k));
                negated_max = hn::Min(negated_max, hn::Load(tag, bounds_[axis][bin].values + k + 4));
            };
            const auto write = [&](Parts& parts, std::size_t bin) BOXEN_LANE_LAMBDA {
                hn::Store(hn::Neg(hn::Add(min, negated_max)), tag, parts.edges + 4 * (start + bin) + k);
            };
            BOXEN_UNROLL
            for (std::size_t bin = 0; bin < BinCount; ++bin) write(before, bin), take(bin);
            min = negated_max = none;
            BOXEN_UNROLL
            for (std::size_t i = 1; i <= BinCount; ++i) take(BinCount - i), write(after, BinCount - i);
        });
        int count = 0;
        BOXEN_UNROLL
        for (std::size_t bin = 0; bin < BinCount; ++bin) {
            before.counts[start + bin] = static_cast<T>(count);
            count += counts_[axis][bin];
        }
    }

    // A part costs its area times the nodes that it fills. An empty part costs NaN, which is never the least.
    // Edges are scaled to at most 1, and padded so that boxes on one line have an area too.
    template <class Tag, class V>
    [[nodiscard]] HWY_INLINE V cost_of(Tag tag, V x, V y, V z, V count) const {
        const auto scaled = [&](V edge, std::size_t axis) BOXEN_LANE_LAMBDA {
            return hn::Add(hn::Mul(edge, hn::Set(tag, units_[axis])), hn::Set(tag, T{0x1p-10F}));
        };
        x = scaled(x, 0), y = scaled(y, 1), z = scaled(z, 2);
        const V nodes = hn::Ceil(hn::Mul(count, hn::Set(tag, T{1} / node_width)));
        return hn::Mul(hn::Add(hn::Mul(x, hn::Add(y, z)), hn::Mul(y, z)), nodes);
    }

    Item<T> bounds_[3][BinCount];
    int counts_[3][BinCount] = {};
    alignas(32) T low_[4];
    alignas(32) T scale_[4];
    T units_[3];
    std::size_t count_;
};

/// Halving a cube of small boxes leaves two thirds of the cost. A cut that leaves more than this has met long ones.
constexpr float poor_cut = 0.76F;

// Boxes that are long in different ways, such as rods along each axis, reach across any cut by place. Sorted by their
// edges first, each kind can then be cut across its thin ways.
template <std::size_t BinCount, Real T>
HWY_INLINE std::size_t cut_with_bins(std::span<Item<T>> items, const Sampled<T>& sample, const Vec3<T>& weights,
                                     const Spread<T, ByCenter>& spread) {
    const Bins<T, ByCenter, BinCount> bins(sample, weights, spread);
    const auto best = bins.cheapest_cut();
    if (items.size() > 4 * node_width && best.cost > poor_cut * bins.cost_of_all(spread.bounds)) {
        const Bins<T, ByEdge, 8> kinds(sample, weights, Spread<T, ByEdge>(sample));
        if (const auto other = kinds.cheapest_cut(); other.cost < best.cost) return kinds.divide(items, other);
    }
    return best.bin == 0 ? 0 : bins.divide(items, best);
}

template <Real T>
std::size_t cut(std::span<Item<T>> items, const Shaping<T>& shaping) {
    const Sampled<T> sample(items, shaping.sample);
    const Spread<T, ByCenter> spread(sample);
    // Huge and unbounded boxes have no useful area or centre, so they get a subtree of their own.
    if (!is_moderate(spread.bounds))
        return partition(items, [](const Item<T>& item) BOXEN_LANE_LAMBDA { return is_moderate(item); });
    return items.size() > 64 ? cut_with_bins<16>(items, sample, shaping.units.weights, spread)
                             : cut_with_bins<8>(items, sample, shaping.units.weights, spread);
}

template <Real T>
constexpr SplitKernels<T> kernels_for{cut<T>};

BOXEN_KERNEL_TABLE(SplitKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(SplitKernels)
#endif
