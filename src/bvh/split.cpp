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

/// Every item, or some of a large set.
template <Real T, class Visit>
BOXEN_HOT void for_sample(std::span<Item<T>> items, Sample sample, const Visit& visit) {
    const std::size_t stretch = items.size() >> static_cast<unsigned>(sample);
    if (stretch < 2) {
        for (const Item<T>& item : items) visit(item);
    } else {
        for_sampled_indices(items.size(), stretch, [&](std::size_t i) { visit(items[i]); });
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

// What items are sorted by on an axis: where they are, or how long they are.

struct ByCenter {
    template <Real T>
    BOXEN_HOT static T of(const Item<T>& item, std::size_t axis) noexcept {
        return item.twice_center(axis);
    }
};

struct ByEdge {
    template <Real T>
    BOXEN_HOT static T of(const Item<T>& item, std::size_t axis) noexcept {
        return item.edge(axis);
    }
};

/// The bounds of a sample, and of its keys.
template <Real T, class Key>
struct Spread {
    Item<T> bounds = Item<T>::nothing();
    Item<T> keys = Item<T>::nothing();

    BOXEN_HOT Spread(std::span<Item<T>> items, Sample sample) noexcept {
        for_sample(items, sample, [&](const Item<T>& item) { add(item); });
    }

    BOXEN_HOT void add(const Item<T>& item) noexcept {
        Item<T> key;
        BOXEN_LANEWISE
        for (std::size_t i = 0; i < 4; ++i) {
            key.values[i] = Key::of(item, i);
            key.values[i + 4] = -Key::of(item, i);
        }
        bounds.merge(item);
        keys.merge(key);
    }
};

template <Real T, class Key, int BinCount>
class Bins {
public:
    Bins(std::span<Item<T>> items, const Shaping<T>& shaping, const Spread<T, Key>& spread) {
        const Vec3<T>& weights = shaping.units.weights;
        T longest = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const T scale = (BinCount - T{0.01F}) / spread.keys.edge(axis);
            low_[axis] = spread.keys.values[axis];
            scale_[axis] = is_finite(scale) ? scale : 0;
            for (Item<T>& bounds : bounds_[axis]) bounds = Item<T>::nothing();
            longest = greater(spread.bounds.edge(axis) * weights[axis], longest);
        }
        const T unit = lesser(1 / longest, largest<T>);
        for (std::size_t axis = 0; axis < 3; ++axis) units_[axis] = unit * weights[axis];
        for_sample(items, shaping.sample, [&](const Item<T>& item) { add(item); });
    }

    [[nodiscard]] BOXEN_HOT T position(const Item<T>& item, std::size_t axis) const noexcept {
        return (Key::of(item, axis) - low_[axis]) * scale_[axis];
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
        T cost = 0;
    };

    /// Of the items if they stayed together.
    [[nodiscard]] T cost_of_all(const Item<T>& bounds) const noexcept {
        int count = 0;
        for (const auto& counts : counts_) count += counts[0];
        return area(bounds.edge(0), bounds.edge(1), bounds.edge(2)) * static_cast<T>((count + 7) >> 3);
    }

    /// True for the items in the bins before the cut.
    [[nodiscard]] auto before(Cut cut) const noexcept {
        return [axis = cut.axis, low = low_[cut.axis], scale = scale_[cut.axis], end = static_cast<T>(cut.bin)](
                   const Item<T>& item) { return (Key::of(item, axis) - low) * scale < end; };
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
        return {axis, static_cast<int>(where[axis]), least[axis]};
    }

private:
    /// [4 n + axis]: of the part that takes n + 1 bins from one end.
    using Costs = std::array<T, 4 * (BinCount - 1)>;

    /// Edges are scaled to at most 1, and padded so that boxes on one line have an area too.
    [[nodiscard]] BOXEN_HOT T area(T x, T y, T z) const noexcept {
        const T pad{0x1p-10F};
        x = x * units_[0] + pad;
        y = y * units_[1] + pad;
        z = z * units_[2] + pad;
        return x * (y + z) + y * z;
    }

    // A part costs its area times the nodes that it fills. An empty part costs NaN, which is never the least.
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
        for (std::size_t i = 0; i < costs.size(); ++i)
            costs[i] = area(edges[0][i], edges[1][i], edges[2][i]) * nodes[i];
        return costs;
    }

    static_assert(node_width == 8);

    Item<T> bounds_[3][BinCount];
    int counts_[BinCount][4] = {};
    T low_[4] = {};
    T scale_[4] = {};
    T units_[3];
};

/// Halving a cube of small boxes leaves two thirds of the cost. A cut that leaves more than this has met long ones.
constexpr float poor_cut = 0.76F;

// Boxes that are long in different ways, such as rods along each axis, reach across any cut by place. Sorted by their
// edges first, each kind can then be cut across its thin ways.
template <int BinCount, Real T>
std::size_t split_with_bins(std::span<Item<T>> items, const Shaping<T>& shaping, const Spread<T, ByCenter>& spread) {
    const Bins<T, ByCenter, BinCount> bins(items, shaping, spread);
    const auto cut = bins.cheapest_cut();
    if (items.size() > 4 * node_width && cut.cost > poor_cut * bins.cost_of_all(spread.bounds)) {
        const Bins<T, ByEdge, 8> kinds(items, shaping, Spread<T, ByEdge>(items, shaping.sample));
        if (const auto other = kinds.cheapest_cut(); other.cost < cut.cost)
            return partition(items, kinds.before(other));
    }
    return cut.bin == 0 ? 0 : partition(items, bins.before(cut));
}

}  // namespace

template <Real T>
std::size_t split_by_area(std::span<Item<T>> items, const Shaping<T>& shaping) {
    const Spread<T, ByCenter> spread(items, shaping.sample);
    // Huge and unbounded boxes have no useful area or centre, so they get a subtree of their own.
    const std::size_t first = !is_moderate(spread.bounds) ? partition(items, is_moderate<T>)
                              : items.size() > 64         ? split_with_bins<16>(items, shaping, spread)
                                                          : split_with_bins<8>(items, shaping, spread);
    return first > 0 && first < items.size() ? first : split_in_half(items, shaping.units);
}

template <Real T>
std::size_t split_in_half(std::span<Item<T>> items, const Units<T>& units) {
    const auto center = [](const Item<T>& item, std::size_t axis) {
        return clamp(item.values[axis], -moderate<T>, moderate<T>) -
               clamp(item.values[axis + 4], -moderate<T>, moderate<T>);
    };
    Box<T> centers;
    for_sample(items, Sample::small, [&](const Item<T>& item) {
        const Vec3<T>& weights = units.weights;
        centers.merge({center(item, 0) * weights.x, center(item, 1) * weights.y, center(item, 2) * weights.z});
    });
    const auto axis = static_cast<std::size_t>(centers.longest_axis());
    const std::size_t half = (items.size() + 2 * node_width - 1) / (2 * node_width) * node_width;
    std::nth_element(items.data(), items.data() + half, items.data() + items.size(),
                     [&](const Item<T>& a, const Item<T>& b) {
                         return Rank<T>{center(a, axis), a.index()} < Rank<T>{center(b, axis), b.index()};
                     });
    return half;
}

template std::size_t split_by_area(std::span<Item<float>>, const Shaping<float>&);
template std::size_t split_by_area(std::span<Item<double>>, const Shaping<double>&);
template std::size_t split_in_half(std::span<Item<float>>, const Units<float>&);
template std::size_t split_in_half(std::span<Item<double>>, const Units<double>&);

}  // namespace boxen::detail
