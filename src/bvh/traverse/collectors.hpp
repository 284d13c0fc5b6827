#pragma once

// A collector keeps the best of the items that it is offered. It has
//   offer(rank, place)  true if that has lowered its bound;
//   bound()             the rank that an item must come before to matter.

#include <optional>

#include "base/meter.hpp"
#include "base/ranking.hpp"
#include "boxen/detail/query.hpp"
#include "bvh/node.hpp"

namespace boxen::detail {

/// An IndexSink that keeps them all.
struct AppendTo {
    std::vector<Index>& out;

    bool operator()(std::span<const Index> indices) const {
        out.insert(out.end(), indices.begin(), indices.end());
        return true;
    }
};

/// Decides on an item that would be the best so far: none to pass it over, or its value, which it may raise.
template <Real T>
using Accept = FunctionRef<std::optional<T>(Rank<T>, Place)>;

/// Asked of each hit that would be the best so far, with its instance.
template <Real T>
using KeepHit = FunctionRef<bool(Index, Rank<T>, Place)>;

/// The value of an item, if it is a match.
template <Real T>
using ValueAt = FunctionRef<std::optional<T>(Place)>;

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

/// Fills a span that is not empty with items that are kept, as a heap with the worst on top until it is sorted.
template <Real T>
class KClosest {
public:
    /// With no `keep`, all are.
    KClosest(std::span<Neighbor<T>> heap, const IndexTest* keep) noexcept : heap_(heap), keep_(keep) {}

    [[nodiscard]] BOXEN_HOT Rank<T> bound() const noexcept { return bound_; }

    BOXEN_HOT bool offer(Rank<T> rank, Place /*where*/) {
        if (!(rank < bound_) || !is_kept(keep_, rank.index)) return false;
        if (count_ == heap_.size()) std::pop_heap(heap_.data(), heap_.data() + count_--, ByRank{});
        heap_[count_++] = {rank.index, rank.value};
        std::push_heap(heap_.data(), heap_.data() + count_, ByRank{});
        if (count_ < heap_.size()) return false;
        bound_ = ByRank::rank_of(heap_[0]);
        return true;
    }

    /// Puts the nearest first, and gives their number.
    BOXEN_HOT std::size_t sort(Meter& meter) {
        for (std::size_t end = count_; end > 1; --end) {
            std::pop_heap(heap_.data(), heap_.data() + end, ByRank{});
            meter.add_steps(1);
        }
        return count_;
    }

private:
    std::span<Neighbor<T>> heap_;
    const IndexTest* keep_;
    std::size_t count_ = 0;
    Rank<T> bound_;
};

/// What `nearest` is asked.
template <Real T>
struct NearestQuery {
    Vec3<T> point;
    std::size_t k;
    const IndexTest* keep = nullptr;

    /// Appends the answer, of the at most `item_count` that search(closest) offers.
    template <class Search>
    BOXEN_HOT void answer(std::size_t item_count, std::vector<Neighbor<T>>& out, Meter& meter,
                          const Search& search) const {
        const std::size_t most = is_valid(point) ? std::min(k, item_count) : 0;
        if (most == 0) return;
        const std::size_t start = out.size();
        out.resize(start + most);
        KClosest<T> closest({out.data() + start, most}, keep);
        search(closest);
        out.resize(start + closest.sort(meter));
    }
};

}  // namespace boxen::detail
