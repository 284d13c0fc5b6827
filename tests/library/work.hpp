#pragma once

// The work of queries, in counts that do not depend on the machine.

#include <boxen/detail/long_calls.hpp>

#include "library/harness.hpp"

namespace boxen::test {

inline constexpr std::size_t query_count = 1000;

struct Work {
    double nodes;
    double exact_tests;
};

/// Of one query, on average.
inline Work work_of(const std::function<void(const detail::Execution&)>& batch, unsigned threads = 1) {
    detail::WalkCounts counts;
    batch({threads, nullptr, &counts});
    EXPECT_GT(counts.nodes, 0U);
    return {static_cast<double>(counts.nodes) / query_count, static_cast<double>(counts.exact_tests) / query_count};
}

template <class T>
std::vector<Ray<T>> random_rays(Generator<T>& generator, T spread) {
    std::vector<Ray<T>> rays(query_count);
    for (Ray<T>& ray : rays) ray = {random_vector(generator) * spread, random_vector(generator)};
    return rays;
}

template <class T>
auto casting(const BoxTree<T>& tree, const std::vector<Ray<T>>& rays) {
    return [&](const detail::Execution& how) {
        std::vector<std::optional<BoxHit<T>>> hits(rays.size());
        detail::TreeCalls<T>::first_hits(tree, std::span(rays), hits, how);
    };
}

template <class T>
auto casting(const Mesh<T>& mesh, const std::vector<Ray<T>>& rays) {
    return [&](const detail::Execution& how) {
        std::vector<std::optional<MeshHit<T>>> hits(rays.size());
        detail::MeshCalls<T>::first_hits(mesh, std::span(rays), hits, how);
    };
}

}  // namespace boxen::test
