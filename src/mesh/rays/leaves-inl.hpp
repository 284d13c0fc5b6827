// The leaves of a Mesh for walks along one line.

#if defined(BOXEN_MESH_RAYS_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_LEAVES
#undef BOXEN_MESH_RAYS_LEAVES
#else
#define BOXEN_MESH_RAYS_LEAVES
#endif

#include "boxes/filters/line-inl.hpp"
#include "bvh/traverse/collectors.hpp"
#include "mesh/rays/hit_numbers-inl.hpp"
#include "mesh/rays/line_triangles-inl.hpp"
#include "mesh/rays/triangle_ties-inl.hpp"
#include "mesh/storage/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// The general filter of a line, less the boxes that are flat on an axis that it does not move along. Their triangles
/// lie in one plane with it, if it meets them at all, and so are not hit.
template <Real T>
struct NotInPlane : Filter<T, Line<T>> {
    HWY_INLINE explicit NotInPlane(const Line<T>& line) : Filter<T, Line<T>>(line) {}

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        auto reached = Filter<T, Line<T>>::maybe(boxes);
        for (unsigned axes = this->slabs.parallel_axes; axes != 0;) {
            const unsigned axis = take_lowest(axes);
            reached = hn::AndNot(hn::Eq(boxes.min(axis), boxes.max(axis)), reached);
        }
        return reached;
    }
};

#if BOXEN_WIDE_TARGET
/// One line against the triangles from `first` on.
template <Real T, class Tag>
HWY_INLINE HitNumbers<T, hn::Vec<Tag>> numbers_in_lanes(Tag tag, const Line<T>& line, const TriangleLanes<T>& triangles,
                                                        std::size_t first) {
    const auto splat = [&](const Vec3<T>& v) BOXEN_LANE_LAMBDA {
        return Xyz<hn::Vec<Tag>>{hn::Set(tag, v.x), hn::Set(tag, v.y), hn::Set(tag, v.z)};
    };
    const auto corner = [&](unsigned i) BOXEN_LANE_LAMBDA {
        return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return hn::LoadU(tag, triangles.rows[axis][i] + first); });
    };
    return {splat(line.origin), splat(line.head), splat(line.tail), corner(0), corner(1), corner(2)};
}
#endif

/// What follows the first vector stage. `sure` lanes are pierced by the endless line.
template <Real T>
struct TriangleTimes {
    const Line<T>& line;
    Meter& meter;

    /// With fewer unsure lanes and, given the collector of a first hit, without lanes that it has no use for.
    [[nodiscard]] HWY_INLINE Verdicts sharpened([[maybe_unused]] Leaf<T> leaf,
                                                [[maybe_unused]] const TriangleLanes<T>& triangles, Verdicts verdicts,
                                                [[maybe_unused]] const Closest<T>* closest) const {
#if BOXEN_WIDE_TARGET
        if (HWY_UNLIKELY((verdicts.maybe & ~verdicts.sure) != 0)) {
            const bool are_many = closest != nullptr && std::popcount(verdicts.maybe) > 1;
            if (!are_many) return without_ties(line, triangles, verdicts);
            return first_among_ties(line, leaf, triangles, verdicts, closest->best, closest->accept == nullptr);
        }
#endif
        return verdicts;
    }

    [[nodiscard]] HWY_INLINE std::optional<T> time_of(const TriangleLanes<T>& triangles, unsigned lane,
                                                      bool is_sure) const {
        if (HWY_UNLIKELY(!is_sure)) {
            meter.add_exact_tests(1);
            if (!ExactPiercing<T>::pierces(line, opaque(triangles).get(lane))) return std::nullopt;
        }
        return piercing_time(opaque(line), triangles.get(lane));
    }

    /// Offers the hits among a leaf's candidates. True if the collector has taken one.
    HWY_INLINE bool offer_hits(BvhView<T> bvh, Leaf<T> leaf, const TriangleLanes<T>& triangles, Verdicts candidates,
                               Closest<T>& closest) const {
        bool has_taken = false;
        for (auto [maybe, sure] = sharpened(leaf, triangles, candidates, &closest); maybe != 0;) {
            const unsigned lane = take_lowest(maybe);
            if (const std::optional<T> t = time_of(triangles, lane, has_bit(sure, lane)))
                has_taken |= closest.offer({*t, leaf.item(lane)}, bvh.place(leaf, lane));
        }
        return has_taken;
    }

    /// A triangle may report this t though it truly lies a little farther.
    [[nodiscard]] HWY_INLINE static T farthest(T t) {
        return t * (t < 0 ? 1 - 2 * time_tolerance<T> : 1 + 2 * time_tolerance<T>);
    }

private:
#if BOXEN_WIDE_TARGET
    HWY_INLINE static Verdicts without_ties(const Line<T>& line, const TriangleLanes<T>& triangles, Verdicts verdicts) {
        const unsigned unsure = verdicts.maybe & ~verdicts.sure;
        if (unsure == 0) return verdicts;
        Verdicts second = resolve_ties(line, triangles, unsure);
        return {(verdicts.maybe ^ unsure) | second.maybe, verdicts.sure | second.sure};
    }

    /// A triangle that would rank after `bound` if it were hit need not be decided. If `keeps_all`, the first of the
    /// sure hits is such a bound for the others.
    HWY_NOINLINE static Verdicts first_among_ties(const Line<T>& line, Leaf<T> leaf, const TriangleLanes<T>& triangles,
                                                  Verdicts verdicts, Rank<T> bound, bool keeps_all) {
        T times[triangle_width];
        const unsigned timed = times_if_hit(line, triangles, times);
        const auto drop_after = [&](Rank<T> rank) BOXEN_LANE_LAMBDA {
            for (unsigned lanes = verdicts.maybe & timed; lanes != 0;) {
                const unsigned lane = take_lowest(lanes);
                verdicts.maybe ^= unsigned{rank < Rank<T>{times[lane], leaf.item(lane)}} << lane;
            }
        };
        if (bound.is_result()) drop_after(bound);
        verdicts = without_ties(line, triangles, verdicts);
        unsigned hits = verdicts.maybe & verdicts.sure & timed;
        if (!keeps_all || hits == 0) return verdicts;
        while (hits != 0) {
            const unsigned lane = take_lowest(hits);
            bound = std::min(bound, Rank<T>{times[lane], leaf.item(lane)});
        }
        drop_after(bound);
        return verdicts;
    }

    /// Gives the lanes that are hit at the time written, if the endless line pierces them.
    HWY_INLINE static unsigned times_if_hit(const Line<T>& line, const TriangleLanes<T>& triangles, T* times) {
        const hn::Rebind<T, hn::CappedTag<double, triangle_width>> tag;
        using Numbers = HitNumbers<T, hn::Vec<decltype(tag)>>;
        const auto t_min = hn::Set(tag, line.t_min), t_max = hn::Set(tag, line.t_max);
        const bool holds_origin = line.t_min <= 0 && line.t_max >= 0;
        unsigned timed = 0;
        for (std::size_t first = 0; first < triangle_width; first += hn::Lanes(tag)) {
            Numbers numbers = numbers_in_lanes(tag, line, triangles, first);
            auto time = numbers.time();
            // As is_plainly_in_plane has it.
            const auto is_origin = [&](unsigned axis, unsigned i) BOXEN_LANE_LAMBDA {
                return hn::Eq(hn::LoadU(tag, triangles.rows[axis][i] + first), hn::Set(tag, line.origin[axis]));
            };
            auto starts_in_plane = hn::FirstN(tag, 0);
            BOXEN_UNROLL
            for (unsigned i = 0; i < 3; ++i) {
                const auto is_level = hn::And(hn::And(is_origin(i, 0), is_origin(i, 1)), is_origin(i, 2));
                const auto is_vertex = hn::And(hn::And(is_origin(0, i), is_origin(1, i)), is_origin(2, i));
                starts_in_plane = hn::Or(starts_in_plane, hn::Or(is_level, is_vertex));
            }
            timed |= ((time.is_sharp & Numbers::is_clear_of_ends(time.value, t_min, t_max)) |
                      (holds_origin ? bits_of(tag, starts_in_plane) : 0))
                     << first;
            hn::StoreU(hn::IfThenZeroElse(starts_in_plane, numbers.reported_time(time.value, t_min, t_max)), tag,
                       times + first);
        }
        return timed;
    }
#endif
};

template <Real T, class F>
struct TriangleHits : TriangleTimes<T> {
    MeshView<T> mesh;
    const F& filter;
    /// The collector, if it wants only the first hit.
    const Closest<T>* closest = nullptr;

    [[nodiscard]] HWY_INLINE Verdicts screen(Leaf<T> leaf, unsigned lanes) const {
        Verdicts first = LineTriangleFilter<T>(opaque(this->line)).verdicts(mesh.triangles_of(leaf));
        return this->sharpened(leaf, mesh.triangles_of(leaf), {lanes & first.maybe, first.sure}, closest);
    }

    [[nodiscard]] HWY_INLINE std::optional<T> evaluate(Leaf<T> leaf, unsigned lane, bool is_sure) const {
        return this->time_of(mesh.triangles_of(leaf), lane, is_sure);
    }

    /// Only the general filter takes lines along an axis.
    static constexpr bool expects_ties = std::same_as<F, NotInPlane<T>>;

    [[nodiscard]] HWY_INLINE T least_value(const BoxLanes<T, node_width>& boxes) const requires expects_ties {
        return least_time(this->line, boxes.bounds());
    }

    /// A triangle is within its box, so it is pierced in range if the line's passage through that box is.
    [[nodiscard]] HWY_INLINE unsigned surely_match(Leaf<T> leaf, unsigned lanes) const {
        return lanes & lane_bits(leaf.boxes(), [&](auto slice) BOXEN_LANE_LAMBDA { return filter.spans(slice); });
    }

    HWY_INLINE void prefetch_leaf(Index index) const { mesh.prefetch_leaf(index); }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
