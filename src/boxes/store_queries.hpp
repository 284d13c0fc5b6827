#pragma once

// Single queries that both stores answer in the same way.

#include "boxes/box_hit.hpp"
#include "boxes/kernels.hpp"

namespace boxen::detail {

template <Real T, class Store>
std::optional<BoxHit<T>> first_accepted_hit(const Store& store, const Line<T>& line, const Accept<T>* accept) {
    Closest<T> closest{accept};
    store.collect(line, closest);
    if (!closest.best.is_result()) return std::nullopt;
    return hit_on(closest.best.index, store.get(closest.best.index), line);
}

template <Real T, class Store>
bool meets_any(const Store& store, const Shape<T>& shape, Meter& meter) {
    bool is_found = false;
    store.visit(shape, meter, [&](std::span<const Index> /*indices*/) {
        is_found = true;
        return false;
    });
    return is_found;
}

template <Real T, class Store>
void append_entrances(const Store& store, const Line<T>& line, std::vector<BoxHit<T>>& hits, Meter& meter) {
    const std::size_t start = hits.size();
    store.visit(line, meter, [&](std::span<const Index> indices) {
        for (const Index index : indices) hits.push_back(hit_on(index, store.get(index), line));
        return true;
    });
    sort_by_rank(std::span(hits).subspan(start));
}

}  // namespace boxen::detail
