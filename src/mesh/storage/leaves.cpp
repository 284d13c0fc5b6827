#include "mesh/storage/leaves.hpp"

#include <numeric>

namespace boxen::detail {
namespace {

/// A radix sort from the highest digit down, which stops at runs.
template <Real T>
class RunSorter {
public:
    RunSorter(IndexedTriangles<T> triangles, std::span<CurveKey> keys, Executor executor)
        : triangles_(triangles), keys_(keys), spare_(keys.size()), executor_(executor) {}

    /// Where each run starts, and the end.
    std::vector<Index> sort() {
        std::vector<Index> starts;
        starts.reserve(keys_.size() / (longest_run / 2) + 2);
        divide(0, static_cast<Index>(keys_.size()), 0, starts);
        starts.push_back(static_cast<Index>(keys_.size()));
        return starts;
    }

private:
    static constexpr unsigned digits_a_code = 4;
    /// Triangles with the same code get a finer curve of their own, so many times over.
    static constexpr unsigned most_digits = 8 * digits_a_code;
    /// From this many keys on, the parts of a range are jobs for threads.
    static constexpr Index shared_size = 32768;

    struct Range {
        Index begin;
        Index end;
    };

    void divide(Index begin, Index end, unsigned digits_done, std::vector<Index>& starts) {
        if (end - begin <= longest_run || digits_done == most_digits) {
            for (; begin < end; begin += longest_run) starts.push_back(begin);
            return;
        }
        const std::span<CurveKey> keys = keys_.subspan(begin, end - begin);
        if (digits_done % digits_a_code == 0 && digits_done != 0 && !refine(keys))
            return divide(begin, end, most_digits, starts);
        const unsigned shift = 56 - 8 * (digits_done % digits_a_code);
        Index ends[256 + 1] = {};
        for (const CurveKey key : keys) ++ends[(key >> shift & 255) + 1];
        std::exclusive_scan(ends + 1, std::end(ends), ends + 1, ends[0] = begin);
        for (const CurveKey key : keys) spare_[ends[(key >> shift & 255) + 1]++] = key;
        std::copy(spare_.data() + begin, spare_.data() + end, keys.data());

        Range parts[256];
        const auto count = static_cast<std::size_t>(list_parts(ends, 256, parts) - parts);
        if (keys.size() < shared_size) {
            for (const Range part : std::span(parts, count)) divide(part.begin, part.end, digits_done + 1, starts);
            return;
        }
        std::vector<std::vector<Index>> found(count);
        executor_.for_pieces(count, 1, [&](std::size_t i, std::size_t /*end*/) {
            divide(parts[i].begin, parts[i].end, digits_done + 1, found[i]);
        });
        for (const std::vector<Index>& some : found) starts.insert(starts.end(), some.begin(), some.end());
    }

    /// Halves the digits, until a range is a run or has one digit.
    static Range* list_parts(const Index* ends, unsigned digits, Range* out) noexcept {
        if (ends[digits] - ends[0] > longest_run && digits > 1)
            return list_parts(ends + digits / 2, digits / 2, list_parts(ends, digits / 2, out));
        if (ends[digits] != ends[0]) *out++ = {ends[0], ends[digits]};
        return out;
    }

    /// False if the triangles all have one centre.
    bool refine(std::span<CurveKey> keys) const {
        Box<T> centers;
        for (const CurveKey key : keys) centers.merge(hull(triangles_[static_cast<Index>(key)]).center());
        kernels<MeshLeafKernels, T>().encode(triangles_, Curve<T>(centers), keys);
        return centers.min != centers.max;
    }

    IndexedTriangles<T> triangles_;
    std::span<CurveKey> keys_;
    Buffer<CurveKey> spare_;
    Executor executor_;
};

/// Of the valid triangles. The first curve goes by a sample of the vertices, and its last cells take what lies beyond.
template <Real T>
Buffer<CurveKey> curve_keys(IndexedTriangles<T> triangles, Executor executor) {
    Box<T> bounds;
    for_sampled_indices(triangles.vertices.size(), triangles.vertices.size() / 1024 + 1, [&](std::size_t i) {
        if (is_valid(triangles.vertices[i])) bounds.merge(triangles.vertices[i]);
    });
    const Curve<T> curve(bounds);
    return filled_in_pieces<CurveKey>(triangles.corners.size(), executor,
                                      [&](std::size_t begin, std::span<CurveKey> keys) {
                                          std::iota(keys.begin(), keys.end(), begin);
                                          return kernels<MeshLeafKernels, T>().encode(triangles, curve, keys);
                                      });
}

}  // namespace

template <Real T>
LeafSummaries<T> make_leaves(IndexedTriangles<T> triangles, Buffer<TriangleLeaf<T>>& leaves, Buffer<Place>& places,
                             Executor executor) {
    Buffer<CurveKey> keys = curve_keys(triangles, executor);
    const std::vector<Index> starts = RunSorter<T>(triangles, keys, executor).sort();
    places.resize(triangles.corners.size());
    if (keys.size() < places.size()) std::fill(places.begin(), places.end(), nowhere);

    constexpr std::size_t grain = 512;
    const std::size_t run_count = starts.size() - 1;
    std::vector<Index> first_leaves;
    std::size_t leaf_count = 0;
    for (std::size_t run = 0; run < run_count; ++run) {
        if (run % grain == 0) first_leaves.push_back(static_cast<Index>(leaf_count));
        leaf_count += piece_count(starts[run + 1] - starts[run], triangle_width);
    }
    leaves.resize(leaf_count);
    LeafSummaries<T> summaries{Items<T>(leaf_count), Buffer<Index>(leaf_count)};
    executor.for_pieces(run_count, grain, 0.2, [&](std::size_t begin, std::size_t end) {
        kernels<MeshLeafKernels, T>().fill(
            triangles, keys.data(), std::span(starts).subspan(begin, end - begin + 1), first_leaves[begin / grain],
            {leaves.data(), summaries.bounds.data(), summaries.lowest.data(), places.data()});
    });
    return summaries;
}

template LeafSummaries<float> make_leaves(IndexedTriangles<float>, Buffer<TriangleLeaf<float>>&, Buffer<Place>&,
                                          Executor);
template LeafSummaries<double> make_leaves(IndexedTriangles<double>, Buffer<TriangleLeaf<double>>&, Buffer<Place>&,
                                           Executor);

}  // namespace boxen::detail
