#pragma once

// The work of queries, in counts that do not depend on the machine.

#include <boxen/boxen.hpp>

#include "library/harness.hpp"

namespace boxen::test {

inline constexpr std::size_t query_count = 1000;

struct Work {
    double nodes;
    double exact_tests;
};

/// The range of at(0), at(1) and so on.
template <class At>
class Indexed {
public:
    Indexed(std::size_t count, At at) : count_(count), at_(at) {}

    [[nodiscard]] std::size_t size() const { return count_; }
    auto operator[](std::size_t i) const { return at_(i); }

private:
    std::size_t count_;
    At at_;
};

/// Of one query, on average.
inline Work work_of(const std::function<void(const Execution&)>& batch, unsigned threads = 1) {
    struct Counted : Execution {
        Counted(unsigned count, detail::WalkCounts& into) : Execution(count) { counts_ = &into; }
    };
    detail::WalkCounts counts;
    batch(Counted(threads, counts));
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
    return [&](const Execution& how) {
        std::vector<std::optional<BoxHit<T>>> hits(rays.size());
        tree.first_hits(std::span(rays), hits, how);
    };
}

template <class T>
auto casting(const Mesh<T>& mesh, const std::vector<Ray<T>>& rays) {
    return [&](const Execution& how) {
        std::vector<std::optional<MeshHit<T>>> hits(rays.size());
        mesh.first_hits(std::span(rays), hits, how);
    };
}

}  // namespace boxen::test
