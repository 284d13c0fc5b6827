// Rays against the triangles of a tree.

#include <algorithm>

#include "simd/dispatch.hpp"
#include "simd/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/mesh_rays.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/traverse-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {
namespace {

// The filter of pierces(): one edge a lane. The edge from p to q gives dot((p - o) x (q - p), d).
//
// Rounding. Each of its six terms has three rounded factors, two products, a difference and two sums, fused or not: the
// error is under 8.01 u times the sum of their sizes, which is at most |p - o| |q - p| |d| in the 1-norm. `size` is
// twice that product, so 8 u of it is enough. Underflow. As in Estimate, each factor and product is kept at or above
// tiny / u. Overflow. Being doubled, the size overflows before any part of the value does, and then the verdict is
// unsure.
template <Real T>
class EdgeFilter {
public:
    HWY_INLINE explicit EdgeFilter(const Line<T>& line)
        : origin_(line.origin),
          direction_(line.head - line.tail),
          length_(absolute(direction_.x) + absolute(direction_.y) + absolute(direction_.z) + floor) {}

    [[nodiscard]] HWY_INLINE Verdict verdict(const PackedTriangle<T>& triangle) const {
        const hn::CappedTag<T, 4> tag;
        const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
        unsigned positive = 0;
        unsigned negative = 0;
        for (std::size_t lane = 0; lane < 3; lane += hn::Lanes(tag)) {
            const auto is_open = hn::FirstN(tag, 2 - lane);  // the last edge returns to the first vertex
            const auto start = [&](std::size_t axis)
                                   BOXEN_LANE_LAMBDA { return hn::LoadU(tag, triangle.row(axis) + lane); };
            const auto edge = [&](std::size_t axis) BOXEN_LANE_LAMBDA {
                const T* const row = triangle.row(axis);
                return hn::Sub(hn::IfThenElse(is_open, hn::LoadU(tag, row + lane + 1), splat(row[0])), start(axis));
            };
            const auto norm = [&](auto x, auto y, auto z) BOXEN_LANE_LAMBDA {
                return hn::Add(hn::Add(hn::Abs(x), hn::Abs(y)), hn::Add(hn::Abs(z), splat(floor)));
            };
            const auto px = hn::Sub(start(0), splat(origin_.x)), ex = edge(0);
            const auto py = hn::Sub(start(1), splat(origin_.y)), ey = edge(1);
            const auto pz = hn::Sub(start(2), splat(origin_.z)), ez = edge(2);
            auto value = hn::Mul(hn::NegMulAdd(pz, ey, hn::Mul(py, ez)), splat(direction_.x));
            value = hn::MulAdd(hn::NegMulAdd(px, ez, hn::Mul(pz, ex)), splat(direction_.y), value);
            value = hn::MulAdd(hn::NegMulAdd(py, ex, hn::Mul(px, ey)), splat(direction_.z), value);
            const auto reach = norm(px, py, pz);
            const auto area = hn::MulAdd(hn::Add(reach, reach), norm(ex, ey, ez), splat(floor));
            const auto error = hn::Mul(hn::MulAdd(area, splat(length_), splat(floor)), splat(8 * roundoff<T>));
            positive |= bits_of(tag, hn::Gt(value, error)) << lane;
            negative |= bits_of(tag, hn::Lt(value, hn::Neg(error))) << lane;
        }
        positive &= 7;
        negative &= 7;
        if (positive != 0 && negative != 0) return Verdict::no;
        return (positive | negative) == 7 ? Verdict::yes : Verdict::unsure;
    }

private:
    static constexpr T floor = tiny<T> / roundoff<T>;

    Vec3<T> origin_;
    Vec3<T> direction_;
    T length_;
};

template <Real T, bool StopsAtAny>
struct TriangleVisitor : AlongLine<T> {
    EdgeFilter<T> edges;
    const PackedTriangle<T>* triangles;
    const Line<T>& line;
    std::optional<ItemHit<T>> best = std::nullopt;

    HWY_INLINE bool take(const Node<T>& node, unsigned lanes, const T* keys) {
        while (lanes != 0) {
            const unsigned lane = take_lowest(lanes);
            if (keys[lane] > this->horizon) continue;
            const PackedTriangle<T>& packed = triangles[node.child[lane]];
            const Verdict verdict = edges.verdict(packed);
            if (verdict == Verdict::no || (verdict == Verdict::unsure && !pierces(line, packed))) continue;
            ItemHit<T> hit{node.child[lane]};
            if (!piercing_time(line, packed, hit.t) || (best && !EarlierHit{}(hit, *best))) continue;
            best = hit;
            if constexpr (StopsAtAny) return false;
            // Another triangle may report this t though it truly lies a little farther.
            this->end_at(hit.t * (hit.t < 0 ? 1 - 2 * time_tolerance<T> : 1 + 2 * time_tolerance<T>));
        }
        return true;
    }
};

template <Real T, bool StopsAtAny>
HWY_INLINE std::optional<ItemHit<T>> cast(const Node<T>* nodes, const PackedTriangle<T>* triangles,
                                          const Line<T>& line) {
    TriangleVisitor<T, StopsAtAny> visitor{AlongLine<T>(line), EdgeFilter<T>(line), triangles, line};
    if (!visitor.filter.meets_nothing()) traverse(nodes, 0, visitor);
    return visitor.best;
}

template <Real T>
std::optional<ItemHit<T>> first_hit(const Node<T>* nodes, const PackedTriangle<T>* triangles, const Line<T>& line) {
    return cast<T, false>(nodes, triangles, line);
}

template <Real T>
bool any_hit(const Node<T>* nodes, const PackedTriangle<T>* triangles, const Line<T>& line) {
    return cast<T, true>(nodes, triangles, line).has_value();
}

template <Real T>
constexpr MeshKernels<T> kernels{first_hit<T>, any_hit<T>};

const KernelPair<MeshKernels>& mesh_table() {
    static constexpr KernelPair<MeshKernels> table{kernels<float>, kernels<double>};
    return table;
}

}  // namespace
}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace boxen::detail {

HWY_EXPORT(mesh_table);

const KernelPair<MeshKernels>& mesh_kernels() {
    return BOXEN_DISPATCH(mesh_table)();
}

}  // namespace boxen::detail
#endif
