// Triangles into leaves. Nothing is fused, so every target makes the same ones.

#include "mesh/storage/kernels.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/storage/leaf_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "bvh/build/items-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

/// [cell]: its bits, four apart.
constexpr auto spread_bits = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t i = 0; i < 256 * 8; ++i) table[i / 8] |= (i / 8 >> i % 8 & 1) << 4 * (i % 8);
    return table;
}();

/// So many coordinates of a vertex, from `first` on. A fourth is anything.
template <class Tag, Real T>
HWY_INLINE auto load_vertex(Tag tag, std::span<const Vec3<T>> vertices, Index index, std::size_t first) {
    if (HWY_LIKELY(index + 1 < vertices.size()))
        return hn::LoadU(tag, reinterpret_cast<const T*>(vertices.data() + index) + first);
    const T last[4] = {vertices[index].x, vertices[index].y, vertices[index].z, 0};
    return hn::LoadU(tag, last + first);
}

template <Real T>
std::size_t encode(IndexedTriangles<T> triangles, const Curve<T>& curve, std::span<CurveKey> keys) {
    constexpr std::size_t batch = 64;
    const T corner[4] = {curve.corner.x, curve.corner.y, curve.corner.z, 0}, scale = curve.scale;
    std::size_t kept = 0;
    for (std::size_t first = 0; first < keys.size(); first += batch) {
        const std::size_t count = std::min(batch, keys.size() - first);
        alignas(64) T centers[batch][4] = {}, edges[batch][4] = {};
        for (std::size_t i = 0; i < count; ++i) {
            const std::array<Index, 3> face = triangles.corners[static_cast<Index>(keys[first + i])];
            for_vectors<T, 4>([&](auto tag, std::size_t k) BOXEN_LANE_LAMBDA {
                const auto half = hn::Set(tag, 0.5), zero = hn::Zero(tag);
                const auto a = load_vertex(tag, triangles.vertices, face[0], k),
                           b = load_vertex(tag, triangles.vertices, face[1], k),
                           c = load_vertex(tag, triangles.vertices, face[2], k);
                const auto low = hn::Mul(hn::Min(hn::Min(a, b), c), half),
                           high = hn::Mul(hn::Max(hn::Max(a, b), c), half);
                const auto nan_if_invalid = hn::Add(hn::Add(hn::Mul(a, zero), hn::Mul(b, zero)), hn::Mul(c, zero));
                hn::Store(hn::Sub(hn::Mul(hn::Add(low, high), half), hn::LoadU(tag, corner + k)), tag, centers[i] + k);
                hn::Store(hn::Add(hn::Sub(high, low), nan_if_invalid), tag, edges[i] + k);
            });
        }
        alignas(64) T cells[4][batch];  // on each axis, and the size; that is -1 for a triangle that is not valid
        for_vectors<T, batch>([&](auto tag, std::size_t i) BOXEN_LANE_LAMBDA {
            const auto in_cells = [&](auto length) BOXEN_LANE_LAMBDA {
                return minimum(maximum(hn::Mul(length, hn::Set(tag, scale)), hn::Zero(tag)), hn::Set(tag, 255));
            };
            hn::Vec<decltype(tag)> x, y, z, unused;
            hn::LoadInterleaved4(tag, centers[i], x, y, z, unused);
            hn::Store(in_cells(x), tag, cells[0] + i);
            hn::Store(in_cells(y), tag, cells[1] + i);
            hn::Store(in_cells(z), tag, cells[2] + i);
            hn::LoadInterleaved4(tag, edges[i], x, y, z, unused);
            const auto is_valid = hn::And(hn::And(hn::Eq(x, x), hn::Eq(y, y)), hn::Eq(z, z));
            hn::Store(hn::IfThenElse(is_valid, in_cells(hn::Max(hn::Max(x, y), z)), hn::Set(tag, -1)), tag,
                      cells[3] + i);
        });
        for (std::size_t i = 0; i < count; ++i) {
            const auto at = [&](std::size_t row) { return static_cast<std::uint8_t>(static_cast<int>(cells[row][i])); };
            const unsigned exceeded = (1U << std::bit_width(unsigned{at(3)} / 4)) - 1;
            const std::uint32_t code =
                spread_bits[exceeded] << 3 | spread_bits[at(0)] << 2 | spread_bits[at(1)] << 1 | spread_bits[at(2)];
            keys[kept] = CurveKey{code} << 32 | static_cast<Index>(keys[first + i]);
            kept += cells[3][i] >= 0 ? 1 : 0;
        }
    }
    return kept;
}

/// Divides a run by the surface-area heuristic, with its triangles sorted along each axis.
template <Real T>
class RunDealer {
public:
    HWY_INLINE RunDealer(IndexedTriangles<T> triangles, Index first_leaf, LeafArrays<T> out)
        : triangles_(triangles), next_leaf_(first_leaf), out_(out) {}

    HWY_INLINE void deal(const CurveKey* keys, unsigned count) {
        Item<T> all;
        clear(all);
        for (unsigned i = 0; i < count; ++i) {
            indices_[i] = static_cast<Index>(keys[i]);
            gather(i);
            merge_into(all, boxes_[i]);
            orders_[0][i] = static_cast<std::uint8_t>(i);
        }
        if (count > triangle_width) sort(count, all);
        divide(0, count, 0, all);
    }

private:
    HWY_INLINE void gather(unsigned i) {
        const std::array<Index, 3> face = triangles_.corners[indices_[i]];
        for_vectors<T, 4>([&](auto tag, std::size_t k) BOXEN_LANE_LAMBDA {
            const auto corner = [&](std::size_t n) BOXEN_LANE_LAMBDA {
                const auto own =
                    hn::IfThenElseZero(hn::FirstN(tag, 3 - k), load_vertex(tag, triangles_.vertices, face[n], k));
                hn::Store(own, tag, corners_[i][n] + k);
                return own;
            };
            const auto a = corner(0), b = corner(1), c = corner(2);
            hn::Store(hn::Min(hn::Min(a, b), c), tag, boxes_[i].values + k);
            hn::Store(hn::Neg(hn::Max(hn::Max(a, b), c)), tag, boxes_[i].values + 4 + k);
        });
    }

    /// A triangle's place is the number of those before it.
    HWY_INLINE void sort(unsigned count, const Item<T>& all) {
        const T size = maximum(all.edge(0), maximum(all.edge(1), all.edge(2)));
        unit_ = minimum(1 / size, largest<T>);
        constexpr unsigned cells = 16000 / longest_run;  // in half the range of a key
        BOXEN_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            alignas(64) std::int16_t keys[longest_run], ranks[longest_run];
            std::fill_n(keys, longest_run, 0);
            for (unsigned i = 0; i < count; ++i) {
                const T* const box = boxes_[i].values;
                const T share = ((box[axis] - all.values[axis]) - (box[axis + 4] + all.values[axis])) * unit_;
                const auto cell = static_cast<unsigned>(static_cast<int>(minimum(share, T{2}) * cells));
                keys[i] = static_cast<std::int16_t>(cell * longest_run + i);
            }
            for_vectors<std::int16_t, longest_run>([&](auto tag, std::size_t first) BOXEN_LANE_LAMBDA {
                const auto own = hn::Load(tag, keys + first);
                auto rank = hn::Zero(tag);
                for (unsigned i = 0; i < count; ++i)
                    rank = hn::Sub(rank, hn::VecFromMask(tag, hn::Gt(own, hn::Set(tag, keys[i]))));
                hn::Store(rank, tag, ranks + first);
            });
            for (unsigned i = 0; i < count; ++i) orders_[axis][ranks[i]] = static_cast<std::uint8_t>(i);
        }
    }

    [[nodiscard]] HWY_INLINE T area_of(const Item<T>& box) const {
        const T x = box.edge(0) * unit_, y = box.edge(1) * unit_, z = box.edge(2) * unit_;
        return x * (y + z) + y * z;
    }

    /// Only cuts that fill all the leaves of one side are tried, so the run needs no more leaves than it must.
    HWY_NOINLINE void divide(unsigned begin, unsigned end, std::size_t sorted_axis, const Item<T>& all) {
        const unsigned count = end - begin, leaves = (count + triangle_width - 1) / triangle_width;
        if (leaves == 1) return write(orders_[sorted_axis] + begin, count, all);
        const unsigned rest = count - (leaves - 1) * triangle_width;
        // The pieces between such cuts are in turn `rest` long, and the remainder of a leaf.
        constexpr unsigned most_pieces = 2 * longest_run / triangle_width;
        const unsigned pieces = 2 * leaves - 1;
        const auto start_of = [&](unsigned piece) { return begin + piece / 2 * triangle_width + piece % 2 * rest; };
        Item<T> before[3][most_pieces], after[3][most_pieces];
        T least = inf<T>();
        unsigned best = 1;
        for (unsigned axis = 0; axis < 3; ++axis) {
            for_vectors<T, 8>([&](auto tag, std::size_t k) BOXEN_LANE_LAMBDA {
                const auto box = [&](unsigned i)
                                     BOXEN_LANE_LAMBDA { return hn::Load(tag, boxes_[orders_[axis][i]].values + k); };
                auto so_far = hn::Set(tag, inf<T>());
                for (unsigned piece = 0, i = begin; piece < pieces; ++piece) {
                    auto own = hn::Set(tag, inf<T>());
                    for (; i < start_of(piece + 1); ++i) own = hn::Min(own, box(i));
                    hn::Store(so_far, tag, before[axis][piece].values + k);
                    hn::Store(own, tag, after[axis][piece].values + k);
                    so_far = hn::Min(so_far, own);
                }
            });
            for (unsigned piece = pieces - 1; piece > 0; --piece) {
                if (piece + 1 < pieces) merge_into(after[axis][piece], after[axis][piece + 1]);
                const unsigned first_leaves = (piece + 1) / 2;
                const T cost = area_of(before[axis][piece]) * static_cast<T>(first_leaves) +
                               area_of(after[axis][piece]) * static_cast<T>(leaves - first_leaves);
                best = cost < least ? axis * most_pieces + piece : best;
                least = minimum(cost, least);
            }
        }
        const unsigned axis = best / most_pieces, piece = best % most_pieces, middle = start_of(piece);
        if (leaves > 2) follow(axis, begin, middle, end);
        divide(begin, middle, axis, before[axis][piece]);
        divide(middle, end, axis, after[axis][piece]);
    }

    /// Parts the other two orders as that one is parted.
    HWY_INLINE void follow(unsigned axis, unsigned begin, unsigned middle, unsigned end) {
        std::uint64_t first_set = 0;
        for (unsigned i = begin; i < middle; ++i) first_set |= std::uint64_t{1} << orders_[axis][i];
        for (const unsigned other : {(axis + 1) % 3, (axis + 2) % 3}) {
            std::uint8_t old[longest_run];
            std::copy_n(orders_[other], longest_run, old);
            for (unsigned i = begin, first = begin; i < end; ++i) {
                const auto is_first = static_cast<unsigned>(first_set >> old[i] & 1);
                orders_[other][is_first != 0 ? first : middle + i - first] = old[i];
                first += is_first;
            }
        }
    }

    HWY_INLINE void write(const std::uint8_t* members, unsigned count, const Item<T>& bounds) {
        const Index number = next_leaf_++;
        TriangleLeaf<T>& leaf = out_.leaves[number];
        // From the last lane down, so that a triangle's place is its first lane.
        const auto member = [&](unsigned lane) { return members[std::min(lane, count - 1)]; };
        BOXEN_UNROLL
        for (unsigned k = 0; k < triangle_width; ++k) {
            const unsigned lane = triangle_width - 1 - k, i = member(lane);
            BOXEN_UNROLL
            for (unsigned n = 0; n < 9; ++n) leaf.rows[n / 3][n % 3][lane] = corners_[i][n % 3][n / 3];
            out_.places[indices_[i]] = place_of(number, lane);
        }
        leaf.set_items(count, [&](unsigned lane) { return indices_[member(lane)]; });
        out_.lowest[number] = leaf.lowest();
        out_.bounds[number] = Item<T>::from(bounds.box(), number);
    }

    IndexedTriangles<T> triangles_;
    Index next_leaf_;
    LeafArrays<T> out_;
    T unit_ = 1;  // brings the run's edges within 1
    Item<T> boxes_[longest_run];
    alignas(32) T corners_[longest_run][3][4];
    Index indices_[longest_run];
    std::uint8_t orders_[3][longest_run] = {};
};

template <Real T>
void fill(IndexedTriangles<T> triangles, const CurveKey* keys, std::span<const Index> starts, Index first_leaf,
          LeafArrays<T> out) {
    RunDealer<T> dealer(triangles, first_leaf, out);
    for (std::size_t run = 0; run + 1 < starts.size(); ++run) {
        // A key leads to a face, and that to vertices, all scattered in memory. Each is asked for in its turn.
        if (run + 3 < starts.size()) {
            for (Index i = starts[run + 2]; i < starts[run + 3]; ++i) {
                prefetch(triangles.corners[static_cast<Index>(keys[i])]);
                prefetch(out.places[static_cast<Index>(keys[i])]);
            }
        }
        if (run + 2 < starts.size()) {
            for (Index i = starts[run + 1]; i < starts[run + 2]; ++i) {
                for (const Index corner : triangles.corners[static_cast<Index>(keys[i])])
                    prefetch(triangles.vertices[corner]);
            }
        }
        dealer.deal(keys + starts[run], starts[run + 1] - starts[run]);
    }
}

/// False if a triangle is not valid.
template <Real T>
HWY_INLINE bool find_bounds(const TriangleLanes<T>& triangles, Item<T>& bounds) {
    const hn::CappedTag<T, triangle_width> tag;
    const auto zero = hn::Zero(tag);
    auto nan_if_invalid = zero;
    BOXEN_UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) {
        auto low = hn::Set(tag, inf<T>()), high = hn::Neg(low);
        BOXEN_UNROLL
        for (std::size_t i = 0; i < 3 * triangle_width; i += hn::Lanes(tag)) {
            const auto own = hn::LoadU(tag, triangles.rows[axis][i / triangle_width] + i % triangle_width);
            low = hn::Min(low, own), high = hn::Max(high, own);
            nan_if_invalid = hn::Or(nan_if_invalid, hn::Mul(own, zero));
        }
        bounds.values[axis] = hn::GetLane(hn::MinOfLanes(tag, low));
        bounds.values[axis + 4] = -hn::GetLane(hn::MaxOfLanes(tag, high));
    }
    return hn::AllTrue(tag, hn::Eq(nan_if_invalid, zero));
}

template <Real T>
bool move(IndexedTriangles<T> triangles, std::span<const TriangleLeaf<T>> from, TriangleLeaf<T>* to, Item<T>* bounds) {
    const auto for_faces = [&](const TriangleLeaf<T>& leaf, const auto& f) BOXEN_LANE_LAMBDA {
        const auto last = static_cast<unsigned>(std::bit_width(leaf.used())) - 1;
        BOXEN_UNROLL
        for (unsigned lane = 0; lane < triangle_width; ++lane)
            f(lane, triangles.corners[leaf.item(std::min(lane, last))]);
    };
    using Face = std::array<Index, 3>;
    bool are_valid = true;
    for (std::size_t i = 0; i < from.size(); ++i) {
        if (i + 12 < from.size()) {
            hwy::Prefetch(from[i + 12].address_of_items());
            for_faces(from[i + 6], [&](unsigned /*lane*/, const Face& face) { prefetch(face); });
            for_faces(from[i + 2], [&](unsigned /*lane*/, const Face& face) {
                for (const Index corner : face) prefetch(triangles.vertices[corner]);
            });
            prefetch(to[i + 2]);
        }
        to[i].copy_items(from[i]);
        for_faces(from[i], [&](unsigned lane, const Face& face) {
            to[i].set(lane, {triangles.vertices[face[0]], triangles.vertices[face[1]], triangles.vertices[face[2]]});
        });
        if (i > 0) are_valid &= find_bounds(to[i - 1], bounds[i - 1]);  // once its stores have retired
    }
    return are_valid && (from.empty() || find_bounds(to[from.size() - 1], bounds[from.size() - 1]));
}

template <Real T>
constexpr MeshLeafKernels<T> kernels_for{encode<T>, fill<T>, move<T>};

BOXEN_KERNEL_TABLE(MeshLeafKernels)

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
BOXEN_EXPORT_KERNELS(MeshLeafKernels)
#endif
