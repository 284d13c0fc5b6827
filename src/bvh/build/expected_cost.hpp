#pragma once

#include "bvh/node.hpp"

namespace boxen::detail {

/// The nodes that a small query among the items visits after they have moved, against those that it did when the tree
/// was built. It visited a node about as often as that node's share of the items, and does so more with its volume.
/// Every level weighs the same, so sound leaves cannot hide a ruined top.
class ExpectedCost {
public:
    explicit ExpectedCost(Index item_count) noexcept : share_of_item_(1 / static_cast<double>(item_count)) {}

    /// The sizes are those of Units::size_of.
    BOXEN_HOT void add_node(Index item_count, double built_size, double size) noexcept {
        const double share = share_of_item_ * item_count;
        const double growth = size == built_size ? 1 : size / built_size;
        built_ += share;
        now_ += minimum(share * growth * growth * growth, 1.0);
    }

    /// False if the cost has grown beyond that factor, or if all has shrunk so far that the built sizes tell nothing.
    [[nodiscard]] bool stays_within(double factor) const noexcept {
        return now_ <= factor * built_ && now_ >= built_ / 8;
    }

private:
    double share_of_item_;
    double built_ = 0;
    double now_ = 0;
};

}  // namespace boxen::detail
