#include "bvh/dynamic/dynamic_bvh.hpp"

namespace boxen::detail {
namespace {

template <Real T>
struct Inspection {
    std::span<const Node<T>> nodes;
    std::span<const Upkeep<T>> upkeep;
    std::span<const Place> places;
    std::size_t nodes_seen = 0;
    std::string fault = {};

    bool require(bool holds, Index node, const char* what) {
        if (!holds && fault.empty()) fault = "node " + std::to_string(node) + ": " + what;
        return holds;
    }

    void check_lane(Index index, unsigned lane, unsigned depth, Index& count) {
        const Node<T>& node = nodes[index];
        const Box<T> box = node.boxes.get(lane);
        const Index child = node.child[lane];
        const bool is_used = has_bit(node.used(), lane);
        require(box.is_empty() != is_used, index, "a lane is marked used but empty, or the reverse");
        if (!is_used) {
            require(box.min == Box<T>::everything().max && box.max == Box<T>::everything().min, index,
                    "an unused lane is not (+inf, -inf)");
        } else if (!node.is_branch(lane)) {
            require(child < places.size() && places[child] == place_of(index, lane), index, "an item's place is wrong");
            require(node.lowest <= child, index, "an item is below `lowest`");
            ++count;
        } else if (require(child < nodes.size() && upkeep[child].parent == place_of(index, lane), index,
                           "a child has another parent")) {
            require(nodes[child].boxes.bounds() == box, index, "a branch is not its child's bounds");
            require(node.lowest <= nodes[child].lowest, index, "a child is below `lowest`");
            require(upkeep[child].height < upkeep[index].height, index, "a child is too tall");
            count += nodes[child].count;
            check_node(child, depth + 1);
        }
    }

    void check_node(Index index, unsigned depth) {
        const Node<T>& node = nodes[index];
        ++nodes_seen;
        if (!require(depth + upkeep[index].height < max_depth, index, "too deep")) return;
        require((node.items & node.branches) == 0, index, "a lane is both item and branch");
        require(std::popcount(node.used()) >= (index == 0 ? 1 : 2), index, "too few lanes are used");
        Index count = 0;
        for (unsigned lane = 0; lane < node_width; ++lane) check_lane(index, lane, depth, count);
        require(count == node.count, index, "its count is wrong");
    }
};

}  // namespace

template <Real T>
std::string DynamicBvh<T>::first_broken_invariant() const {
    Inspection<T> inspection{nodes_, upkeep_, places_};
    if (!inspection.require(upkeep_.size() == nodes_.size(), 0, "not every node has its upkeep"))
        return inspection.fault;
    if (!nodes_.empty() && inspection.require(upkeep_[0].parent == nowhere, 0, "the root has a parent")) {
        inspection.check_node(0, 0);
    }
    inspection.require(inspection.nodes_seen + free_count_ == nodes_.size(), 0, "the count of free nodes is wrong");
    for (Index i = free_node_; i < nodes_.size() && inspection.nodes_seen <= nodes_.size(); i = upkeep_[i].parent) {
        ++inspection.nodes_seen;
    }
    inspection.require(inspection.nodes_seen == nodes_.size(), 0, "not every node is either in the tree or free");
    const auto placed = std::count_if(places_.begin(), places_.end(), [](Place place) { return place != nowhere; });
    inspection.require(placed == view().item_count(), 0, "an item is not in the tree");
    return inspection.fault;
}

template std::string DynamicBvh<float>::first_broken_invariant() const;
template std::string DynamicBvh<double>::first_broken_invariant() const;

}  // namespace boxen::detail
