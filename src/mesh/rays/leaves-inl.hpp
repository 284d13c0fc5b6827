// The exact stage of a line against the leaves of a mesh.

#if defined(BOXEN_MESH_RAYS_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_LEAVES
#undef BOXEN_MESH_RAYS_LEAVES
#else
#define BOXEN_MESH_RAYS_LEAVES
#endif

#include "bvh/traverse/collectors.hpp"
#include "mesh/rays/one_hit-inl.hpp"
#include "mesh/rays/triangle_ties-inl.hpp"
#include "mesh/storage/placed-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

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

    /// With fewer unsure lanes, and without some that the collector has no use for.
    [[nodiscard]] HWY_INLINE Verdicts sharpened([[maybe_unused]] const TriangleLeaf<T>& leaf,
                                                [[maybe_unused]] const TriangleLanes<T>& triangles, Verdicts verdicts,
                                                [[maybe_unused]] const Closest<T>& closest) const {
#if BOXEN_WIDE_TARGET
        if ((verdicts.maybe & ~verdicts.sure) != 0) {
            if (std::has_single_bit(verdicts.maybe)) return without_ties(line, triangles, verdicts);
            return first_among_ties(line, leaf, triangles, verdicts, closest.best, closest.accept == nullptr);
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
    HWY_NOINLINE static Verdicts first_among_ties(const Line<T>& line, const TriangleLeaf<T>& leaf,
                                                  const TriangleLanes<T>& triangles, Verdicts verdicts, Rank<T> bound,
                                                  bool keeps_all) {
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

/// Leaves as bvh/traverse/rays/best_hit-inl.hpp describes them. They work in the world.
template <Real T, bool IsPlaced>
struct TriangleLeaves : MeshView<T> {
    static constexpr double time_tolerance = detail::time_tolerance<T>;

    const Placement<T>* placement = nullptr;  // null unless `IsPlaced`

    [[nodiscard]] HWY_INLINE const TriangleLanes<T>& triangles_of(Index group, TriangleLanes<T>& room) const {
        if constexpr (IsPlaced) HWY_NAMESPACE::place(*placement, this->leaves[group], room);
        return IsPlaced ? room : static_cast<const TriangleLanes<T>&>(this->leaves[group]);
    }

    [[nodiscard]] HWY_INLINE Triangle<T> triangle_at(Place at) const {
        return IsPlaced ? (*placement)(MeshView<T>::triangle_at(at)) : MeshView<T>::triangle_at(at);
    }

    [[nodiscard]] HWY_INLINE unsigned used(Index group) const { return this->leaves[group].used(); }

    HWY_INLINE bool offer_hits(const Line<T>& line, Index group, Verdicts candidates, Closest<T>& closest,
                               Meter& meter) const {
        const TriangleLeaf<T>& leaf = this->leaves[group];
        TriangleLanes<T> room;
        const TriangleLanes<T>& triangles = triangles_of(group, room);
        const TriangleTimes<T> times{line, meter};
        bool has_taken = false;
        for (auto [maybe, sure] = times.sharpened(leaf, triangles, candidates, closest); maybe != 0;) {
            const unsigned lane = take_lowest(maybe);
            if (const std::optional<T> t = times.time_of(triangles, lane, has_bit(sure, lane)))
                has_taken |= closest.offer({*t, leaf.item(lane)}, place_of(group, lane));
        }
        return has_taken;
    }

    [[nodiscard]] HWY_INLINE T time_at(const Line<T>& line, Place at) const {
        const std::optional<T> t = piercing_time(line, triangle_at(at));
        BOXEN_ASSERT(t.has_value());
        return *t;
    }

    [[nodiscard]] HWY_NOINLINE MeshHit<T> hit_at(const Line<T>& line, Place at) const {
        return report_hit(line, triangle_at(at), this->item_at(at));
    }
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
