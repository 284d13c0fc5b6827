#include "mesh/closed.hpp"

#include "base/radix_sort.hpp"

namespace boxen::detail {
namespace {

/// Gives each distinct position a number, counting from 0, through a hash table with open addressing.
template <Real T>
class Positions {
public:
    explicit Positions(std::size_t most) : table_(std::bit_ceil(most + most / 4 + 2), vacant) {}

    Index number_of(const Vec3<T>& point) {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis) {
            hash = (hash ^ to_bits(point[axis] + 0)) * 0x9E3779B97F4A7C15;  // The sum turns -0 into 0.
            hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
        }
        for (std::size_t slot = hash >> std::countl_zero(std::uint64_t{table_.size() - 1});; ++slot) {
            Index& number = table_[slot & (table_.size() - 1)];
            if (number == vacant) {
                number = static_cast<Index>(points_.size());
                points_.push_back(point);
            }
            if (points_[number] == point) return number;
        }
    }

private:
    static constexpr Index vacant = ~Index{0};

    std::vector<Index> table_;
    std::vector<Vec3<T>> points_;
};

}  // namespace

template <Real T>
std::size_t count_open_edges(const MeshData<T>& mesh, Executor executor) {
    const auto index_bits = static_cast<unsigned>(std::bit_width(3 * mesh.size()));
    Positions<T> positions(3 * mesh.size());
    std::vector<std::uint64_t> edges;
    edges.reserve(3 * mesh.size());
    executor.for_pieces(mesh.size(), 65536, [&](std::size_t begin, std::size_t end) {
        for (std::size_t face = begin; face < end; ++face) {
            const Triangle<T> t = mesh.triangle(static_cast<Index>(face));
            if (!is_valid(t)) continue;
            const Index corners[3] = {positions.number_of(t.a), positions.number_of(t.b), positions.number_of(t.c)};
            for (int i = 0; i < 3; ++i) {
                const auto [low, high] = std::minmax(corners[i], corners[next_axis(i)]);
                if (low != high) edges.push_back(std::uint64_t{low} << index_bits | high);
            }
        }
    });
    radix_sort(std::span(edges), 2 * index_bits, [](std::uint64_t edge) { return edge; });
    std::size_t open = 0;
    for (std::size_t i = 0; i < edges.size();) {
        const bool is_paired = i + 1 < edges.size() && edges[i + 1] == edges[i];
        open += is_paired ? 0 : 1;
        i += is_paired ? 2 : 1;
    }
    return open;
}

template std::size_t count_open_edges(const MeshData<float>&, Executor);
template std::size_t count_open_edges(const MeshData<double>&, Executor);

}  // namespace boxen::detail
