#include "bvh/build/build.hpp"

#include <memory>

// Items are split in two, again and again, down to groups that fit one node. On the way back up, dynamic programming
// finds which of those splits to keep as wide nodes so that their total area is least (Ylitie, Karras and Laine,
// "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide BVHs", 2017). A second pass writes the nodes.

namespace boxen::detail {
namespace {

/// Below this many items, a subtree is one thread's job.
constexpr Index serial_size = 4096;

/// A run of items: a group if it fits one node, else divided by splits[split].
struct Portion {
    Index begin;
    Index end;
    Index split;

    [[nodiscard]] Index size() const noexcept { return end - begin; }
    [[nodiscard]] bool is_group() const noexcept { return size() <= node_width; }
};

/// [k]: the least total area of the nodes that a part needs if it may fill k lanes of a node above, and their count.
template <Real T>
struct Plan {
    Item<T> bounds;
    double area[node_width + 1];
    Index nodes[node_width + 1];
};

/// No tree that is built of this many items has more levels.
constexpr unsigned built_levels(Index count) noexcept {
    return static_cast<unsigned>(std::bit_width(count)) + 24;
}

template <Real T>
class Builder {
public:
    Builder(std::span<Item<T>> items, const Shaping<T>& shaping, Split* splits, Nodes<T>& nodes, Executor executor)
        : items_(items), splits_(splits), shaping_(shaping), executor_(executor), nodes_(nodes) {}

    bool build(Goal goal) {
        Portion all{0, static_cast<Index>(items_.size()), 0};
        if (goal.levels < static_cast<unsigned>(std::bit_width(all.size()))) return false;
        Index next_split = 0;
        if (plan(all, std::min(goal.levels, built_levels(all.size())), next_split).area[1] > goal.area) return false;
        nodes_.resize(node_count(all));
        write(all, 0);
        return true;
    }

private:
    [[nodiscard]] Index node_count(Portion part) const noexcept {
        return part.is_group() ? 1 : splits_[part.split].node_count;
    }

    [[nodiscard]] Plan<T> plan_group(Portion part) const noexcept {
        Plan<T> result;
        result.bounds = items_[part.begin];
        for (Index i = 1; i < node_width; ++i) result.bounds.merge(items_[std::min(part.begin + i, part.end - 1)]);
        const double cost = shaping_.units.area_of(result.bounds.box());
        for (Index k = 1; k <= node_width; ++k) {
            result.nodes[k] = k < part.size() ? 1 : 0;
            result.area[k] = cost * result.nodes[k];
        }
        return result;
    }

    // n items have fewer than n splits, so the splits of a part fit the slots with its own numbers. Each job takes
    // them in a row from its start, and the last slot of a first half is free for the split above it.
    Plan<T> plan(Portion& part, unsigned depth_left, Index& next_split) {
        if (part.is_group()) return plan_group(part);
        const auto items = items_.subspan(part.begin, part.size());
        const bool must_halve = depth_left <= static_cast<unsigned>(std::bit_width(part.size()));
        const auto middle = static_cast<Index>(
            part.begin + (must_halve ? split_in_half(items, shaping_.units) : split_by_area(items, shaping_)));
        Portion halves[2] = {{part.begin, middle, 0}, {middle, part.end, 0}};
        if (part.size() < serial_size) {
            part.split = next_split++;
            const Plan<T> first = plan(halves[0], depth_left - 1, next_split);
            return join(first, plan(halves[1], depth_left - 1, next_split), halves, splits_[part.split]);
        }
        part.split = middle - 1;
        Plan<T> plans[2];
        const auto plan_half = [&](int half) {
            Index own_next = halves[half].begin;
            plans[half] = plan(halves[half], depth_left - 1, own_next);
            if (halves[half].size() < serial_size)
                executor_.advance(0.8 * halves[half].size() / static_cast<double>(items_.size()));
        };
        executor_.both([&] { plan_half(0); }, [&] { plan_half(1); });
        return join(plans[0], plans[1], halves, splits_[part.split]);
    }

    Plan<T> join(const Plan<T>& first, const Plan<T>& second, const Portion* halves, Split& split) const noexcept {
        Plan<T> result;
        result.bounds = first.bounds;
        result.bounds.merge(second.bounds);
        BOXEN_UNROLL
        for (unsigned k = 2; k <= node_width; ++k) {
            // Areas are not negative, so they order as their bits do, and the lowest three can carry the choice.
            std::uint64_t best = ~std::uint64_t{0};
            BOXEN_UNROLL
            for (unsigned j = 1; j < k; ++j) {
                best = std::min(best, (to_bits(first.area[j] + second.area[k - j]) & ~std::uint64_t{7}) | j);
            }
            const auto share = static_cast<std::uint8_t>(best & 7);
            split.first_lanes[k] = share;
            result.area[k] = from_bits<double>(best ^ share);
            result.nodes[k] = first.nodes[share] + second.nodes[k - share];
        }
        split.middle = halves[0].end;
        split.halves[0] = halves[0].split;
        split.halves[1] = halves[1].split;
        split.node_count = result.nodes[1] = result.nodes[node_width] + 1;
        result.area[1] = result.area[node_width] + shaping_.units.area_of(result.bounds.box());
        unsigned spreads = 0;
        BOXEN_UNROLL
        for (unsigned k = 2; k <= node_width; ++k) {
            const bool is_better = result.area[k] < result.area[1];
            spreads |= unsigned{is_better} << k;
            result.nodes[k] = result.nodes[is_better ? k : 1];
            result.area[k] = minimum(result.area[k], result.area[1]);
        }
        split.spreads = static_cast<std::uint16_t>(spreads);
        return result;
    }

    /// A node while it is written: its items are in place, and its branches wait.
    struct Draft {
        Node<T>& node;
        unsigned item_count = 0;
        unsigned branch_count = 0;
        Portion branches[node_width];
    };

    /// Spreads the part over at most `lanes` lanes.
    void spread(Portion part, unsigned lanes, Draft& draft) const noexcept {
        if (part.is_group()) {
            for (Index i = part.begin; i < part.end; ++i) {
                const Item<T>& item = items_[i];
                draft.node.boxes.set(draft.item_count, item.box());
                draft.node.child[draft.item_count++] = item.index();
                draft.node.lowest = std::min(draft.node.lowest, item.index());
            }
            return;
        }
        const Split& split = splits_[part.split];
        place({part.begin, split.middle, split.halves[0]}, split.first_lanes[lanes], draft);
        place({split.middle, part.end, split.halves[1]}, lanes - split.first_lanes[lanes], draft);
    }

    void place(Portion part, unsigned lanes, Draft& draft) const noexcept {
        if (part.is_group() ? part.size() <= lanes : (splits_[part.split].spreads >> lanes & 1) != 0) {
            spread(part, lanes, draft);
        } else {
            draft.branches[draft.branch_count++] = part;
        }
    }

    /// Writes the part's subtree to the nodes from `index` on, and gives its bounds.
    Box<T> write(Portion part, Index index) {
        Node<T>& node = nodes_[index];
        node.clear();
        Draft draft{node, 0, 0, {}};
        spread(part, node_width, draft);
        node.items = static_cast<std::uint8_t>((1U << draft.item_count) - 1);
        if (draft.branch_count > 0) write_branches(draft, index, part.size() >= serial_size);
        node.count = part.size();
        return node.boxes.bounds();
    }

    void write_branches(const Draft& draft, Index index, bool is_large) {
        Index nodes[node_width + 1] = {index + 1};
        for (unsigned i = 0; i < draft.branch_count; ++i) {
            nodes[i + 1] = nodes[i] + node_count(draft.branches[i]);
        }
        Box<T> bounds[node_width];
        const auto write_some = [&](std::size_t begin, std::size_t end) {
            for (auto i = static_cast<unsigned>(begin); i < end; ++i) {
                bounds[i] = write(draft.branches[i], nodes[i]);
            }
        };
        is_large ? executor_.for_pieces(draft.branch_count, 1, write_some) : write_some(0, draft.branch_count);
        for (unsigned i = 0; i < draft.branch_count; ++i) {
            draft.node.fill(draft.item_count + i, bounds[i], nodes[i], true);
            draft.node.lowest = std::min(draft.node.lowest, nodes_[nodes[i]].lowest);
        }
    }

    std::span<Item<T>> items_;
    Split* splits_;
    Shaping<T> shaping_;
    Executor executor_;
    Nodes<T>& nodes_;
};

}  // namespace

template <Real T>
Nodes<T> build_tree(std::span<Item<T>> items, const Shaping<T>& shaping, Executor executor) {
    Nodes<T> nodes;
    if (items.empty()) return nodes;
    const auto splits = std::make_unique_for_overwrite<Split[]>(items.size());  // mostly never touched
    Builder<T>(items, shaping, splits.get(), nodes, executor).build({max_depth, inf<double>()});
    return nodes;
}

template <Real T>
bool build_tree(std::span<Item<T>> items, const Shaping<T>& shaping, Goal goal, Split* splits, Nodes<T>& nodes) {
    return Builder<T>(items, shaping, splits, nodes, Executor()).build(goal);
}

template Nodes<float> build_tree(std::span<Item<float>>, const Shaping<float>&, Executor);
template Nodes<double> build_tree(std::span<Item<double>>, const Shaping<double>&, Executor);
template bool build_tree(std::span<Item<float>>, const Shaping<float>&, Goal, Split*, Nodes<float>&);
template bool build_tree(std::span<Item<double>>, const Shaping<double>&, Goal, Split*, Nodes<double>&);

}  // namespace boxen::detail
