#pragma once

// A collector keeps the best of the items that it is offered. It has
//   offer(rank, place)  true if that has lowered its bound;
//   bound()             the rank that an item must come before to matter.

#include <optional>

#include "base/meter.hpp"
#include "base/ranking.hpp"
#include "bvh/node.hpp"

namespace boxen::detail {

/// Decides on an item that would be the best so far: none to pass it over, or its value, which it may raise.
template <Real T>
using Accept = FunctionRef<std::optional<T>(Rank<T>, Place)>;

template <Real T>
struct Closest {
    const Accept<T>* accept = nullptr;
    Rank<T> best = {};
    Place place = nowhere;  // of the best

    [[nodiscard]] BOXEN_HOT Rank<T> bound() const noexcept { return best; }

    BOXEN_HOT bool offer(Rank<T> rank, Place where) {
        if (!(rank < best)) return false;
        if (accept != nullptr) [[unlikely]] {
            const std::optional<T> value = (*accept)(rank, where);
            if (!value) return false;
            BOXEN_ASSERT(*value >= rank.value);
            rank.value = *value;
            if (!(rank < best)) return false;
        }
        best = rank;
        place = where;
        return true;
    }
};

/// Fills a span that is not empty, as a heap with the worst on top until it is sorted.
template <Real T>
class KClosest {
public:
    explicit KClosest(std::span<Neighbor<T>> heap) noexcept : heap_(heap) {}

    [[nodiscard]] BOXEN_HOT Rank<T> bound() const noexcept { return bound_; }

    BOXEN_HOT bool offer(Rank<T> rank, Place /*where*/) noexcept {
        if (!(rank < bound_)) return false;
        if (count_ == heap_.size()) std::pop_heap(heap_.data(), heap_.data() + count_--, ByRank{});
        heap_[count_++] = {rank.index, rank.value};
        std::push_heap(heap_.data(), heap_.data() + count_, ByRank{});
        if (count_ < heap_.size()) return false;
        bound_ = ByRank::rank_of(heap_[0]);
        return true;
    }

    /// Puts the nearest first, once the span is full.
    BOXEN_HOT void sort(Meter& meter) {
        BOXEN_ASSERT(count_ == heap_.size());
        for (std::size_t end = count_; end > 1; --end) {
            std::pop_heap(heap_.data(), heap_.data() + end, ByRank{});
            meter.add_steps(1);
        }
    }

private:
    std::span<Neighbor<T>> heap_;
    std::size_t count_ = 0;
    Rank<T> bound_;
};

}  // namespace boxen::detail
