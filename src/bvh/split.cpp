#include "bvh/split.hpp"

#include <algorithm>

#include "base/ranking.hpp"

// The binned surface-area heuristic (Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies", 2007). It
// only shapes the tree: no answer depends on it.

namespace boxen::detail {
namespace {

/// Sums of a few coordinates up to this size are finite.
template <Real T>
constexpr T moderate = largest<T> / 8;

template <Real T>
bool is_moderate(const Item<T>& item) noexcept {
    bool result = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        result = result && absolute(item.values[axis]) <= moderate<T> && absolute(item.values[axis + 4]) <= moderate<T>;
    }
    return result;
}

/// Every item, or one from each stretch of a large set, at a place that varies so that no lattice can alias with it.
template <Real T, class Visit>
BOXEN_HOT void for_sample(std::span<Item<T>> items, Sample sample, const Visit& visit) {
    const std::size_t stride = items.size() >> static_cast<unsigned>(sample);
    if (stride < 2) {
        for (const Item<T>& item : items) visit(item);
        return;
    }
    std::uint32_t jitter = 0;
    for (std::size_t first = 0; first + stride <= items.size(); first += stride) {
        jitter += 0x9E3779B9;
        visit(items[first + (std::uint64_t{jitter} * stride >> 32)]);
    }
}

/// Has no branch on the predicate, which would be mispredicted half the time.
template <Real T, class Predicate>
std::size_t partition(std::span<Item<T>> items, const Predicate& goes_first) {
    Item<T>* border = items.data();
    for (Item<T>& slot : items) {
        const Item<T> item = slot;
        const bool is_first = goes_first(slot);
        slot = *border;
        *border = item;
        border += is_first;
    }
    return static_cast<std::size_t>(border - items.data());
}

template <Real T>
struct Spread {
    Item<T> bounds = Item<T>::nothing();
    Item<T> centers = Item<T>::nothing();  // the bounds of twice_center

    BOXEN_HOT void add(const Item<T>& item) noexcept {
        Item<T> center;
        BOXEN_LANEWISE
        for (std::size_t i = 0; i < 4; ++i) {
            center.values[i] = item.twice_center(i);
            center.values[i + 4] = -item.twice_center(i);
        }
        bounds.merge(item);
        centers.merge(center);
    }
};

template <Real T, int BinCount>
class Bins {
public:
    explicit Bins(const Spread<T>& spread) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const T scale = (BinCount - T{0.01F}) / spread.centers.edge(axis);
            low_[axis] = spread.centers.values[axis];
            scale_[axis] = is_finite(scale) ? scale : 0;
            for (Item<T>& bounds : bounds_[axis]) bounds = Item<T>::nothing();
        }
        const T longest = greater(spread.bounds.edge(0), greater(spread.bounds.edge(1), spread.bounds.edge(2)));
        unit_ = lesser(1 / absolute(longest), largest<T>);
    }

    [[nodiscard]] BOXEN_HOT T position(const Item<T>& item, std::size_t axis) const noexcept {
        return (item.twice_center(axis) - low_[axis]) * scale_[axis];
    }

    BOXEN_HOT void add(const Item<T>& item) noexcept {
        int bin[4];
        BOXEN_LANEWISE
        for (std::size_t axis = 0; axis < 4; ++axis) bin[axis] = static_cast<int>(position(item, axis));
        BOXEN_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            bounds_[axis][bin[axis]].merge(item);
            ++counts_[bin[axis]][axis];
        }
    }

    struct Cut {
        std::size_t axis = 0;
        int bin = 0;  // the first of the second part; 0 if there is no cut
    };

    /// True for the items in the bins before the cut.
    [[nodiscard]] auto before(Cut cut) const noexcept {
        return [axis = cut.axis, low = low_[cut.axis], scale = scale_[cut.axis], end = static_cast<T>(cut.bin)](
                   const Item<T>& item) { return (item.twice_center(axis) - low) * scale < end; };
    }

    [[nodiscard]] Cut cheapest_cut() const noexcept {
        const Costs before = costs_from(0, 1);
        const Costs after = costs_from(BinCount - 1, -1);
        T least[4] = {endless<T>(), endless<T>(), endless<T>(), endless<T>()};
        T where[4] = {};
        for (std::size_t bin = 1; bin < BinCount; ++bin) {
            BOXEN_LANEWISE
            for (std::size_t axis = 0; axis < 4; ++axis) {
                const T cost = before[4 * (bin - 1) + axis] + after[4 * (BinCount - 1 - bin) + axis];
                where[axis] = cost < least[axis] ? static_cast<T>(bin) : where[axis];
                least[axis] = lesser(cost, least[axis]);
            }
        }
        std::size_t axis = least[1] < least[0] ? 1 : 0;
        axis = least[2] < least[axis] ? 2 : axis;
        return {axis, static_cast<int>(where[axis])};
    }

private:
    /// [4 n + axis]: of the part that takes n + 1 bins from one end.
    using Costs = std::array<T, 4 * (BinCount - 1)>;

    // A part costs its area times the nodes that it fills. Edges are scaled to at most 1, and padded so that boxes on
    // one line have an area too. An empty part costs NaN, which is never the least.
    [[nodiscard]] BOXEN_HOT Costs costs_from(int bin, int step) const noexcept {
        Costs edges[3];
        Costs nodes;
        Item<T> bounds[3] = {Item<T>::nothing(), Item<T>::nothing(), Item<T>::nothing()};
        int counts[4] = {};
        for (std::size_t first = 0; first < nodes.size(); first += 4, bin += step) {
            BOXEN_UNROLL
            for (std::size_t axis = 0; axis < 3; ++axis) {
                bounds[axis].merge(bounds_[axis][bin]);
                for (std::size_t k = 0; k < 3; ++k) edges[k][first + axis] = bounds[axis].edge(k);
            }
            for (Costs& edge : edges) edge[first + 3] = 0;
            BOXEN_LANEWISE
            for (std::size_t axis = 0; axis < 4; ++axis) {
                counts[axis] += counts_[bin][axis];
                nodes[first + axis] = static_cast<T>((counts[axis] + 7) >> 3);
            }
        }
        Costs costs;
        for (std::size_t i = 0; i < costs.size(); ++i) {
            const auto edge = [&](std::size_t k) { return edges[k][i] * unit_ + T{0x1p-10F}; };
            costs[i] = (edge(0) * (edge(1) + edge(2)) + edge(1) * edge(2)) * nodes[i];
        }
        return costs;
    }

    static_assert(node_width == 8);

    Item<T> bounds_[3][BinCount];
    int counts_[BinCount][4] = {};
    T low_[4] = {};
    T scale_[4] = {};
    T unit_;
};

template <int BinCount, Real T>
std::size_t split_with_bins(std::span<Item<T>> items, Sample sample, const Spread<T>& spread) {
    Bins<T, BinCount> bins(spread);
    for_sample(items, sample, [&](const Item<T>& item) { bins.add(item); });
    const auto cut = bins.cheapest_cut();
    if (cut.bin == 0) return 0;
    return partition(items, bins.before(cut));
}

}  // namespace

template <Real T>
std::size_t split_by_area(std::span<Item<T>> items, Sample sample) {
    Spread<T> spread;
    for_sample(items, sample, [&](const Item<T>& item) { spread.add(item); });
    // Huge and unbounded boxes have no useful area or centre, so they get a subtree of their own.
    const std::size_t first = !is_moderate(spread.bounds) ? partition(items, is_moderate<T>)
                              : items.size() > 64         ? split_with_bins<16>(items, sample, spread)
                                                          : split_with_bins<8>(items, sample, spread);
    return first > 0 && first < items.size() ? first : split_in_half(items);
}

template <Real T>
std::size_t split_in_half(std::span<Item<T>> items) {
    const auto center = [](const Item<T>& item, std::size_t axis) {
        return clamp(item.values[axis], -moderate<T>, moderate<T>) -
               clamp(item.values[axis + 4], -moderate<T>, moderate<T>);
    };
    Box<T> centers;
    for_sample(items, Sample::small, [&](const Item<T>& item) {
        centers.merge({center(item, 0), center(item, 1), center(item, 2)});
    });
    const auto axis = static_cast<std::size_t>(centers.longest_axis());
    const std::size_t half = (items.size() + 2 * node_width - 1) / (2 * node_width) * node_width;
    std::nth_element(items.data(), items.data() + half, items.data() + items.size(),
                     [&](const Item<T>& a, const Item<T>& b) {
                         return Rank<T>{center(a, axis), a.index()} < Rank<T>{center(b, axis), b.index()};
                     });
    return half;
}

template std::size_t split_by_area(std::span<Item<float>>, Sample);
template std::size_t split_by_area(std::span<Item<double>>, Sample);
template std::size_t split_in_half(std::span<Item<float>>);
template std::size_t split_in_half(std::span<Item<double>>);

}  // namespace boxen::detail
