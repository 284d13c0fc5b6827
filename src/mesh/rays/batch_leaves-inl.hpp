// The leaves of a Mesh for packets and streams, as bvh/traverse/rays/chunk-inl.hpp describes them.

#if defined(BOXEN_MESH_RAYS_BATCH_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_BATCH_LEAVES
#undef BOXEN_MESH_RAYS_BATCH_LEAVES
#else
#define BOXEN_MESH_RAYS_BATCH_LEAVES
#endif

#include "bvh/traverse/rays/packet-inl.hpp"
#include "mesh/rays/leaves-inl.hpp"
#include "mesh/rays/timed_triangles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// The View is a MeshView, or one whose triangles_of and triangle_at give them placed.
template <Real T, class View>
struct TriangleBatchLeaves : View {
    static constexpr double time_tolerance = detail::time_tolerance<T>;
    static constexpr bool are_missed_in_their_plane = true;

#if BOXEN_WIDE_TARGET
    /// The terms of a leaf's triangles, made once for all the lines of a packet.
    class ForPacket {
    public:
        HWY_INLINE ForPacket(const View& view, Leaf<T> leaf, const PacketSlabs<T>& packet)
            : triangles_(view.triangles_of(leaf)) {
            const hn::CappedTag<T, triangle_width> tag;
            using V = hn::Vec<decltype(tag)>;
            const auto distance_to = [&](const Xyz<V>& a) BOXEN_LANE_LAMBDA {
                const auto from = [&](const T* origin) BOXEN_LANE_LAMBDA {
                    return longest_component(
                        a - xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return hn::Set(tag, origin[axis]); }));
                };
                return hn::Max(from(packet.in_origin), from(packet.out_origin));
            };
            for (std::size_t first = 0; first < triangle_width; first += hn::Lanes(tag)) {
                TriangleTerms<V> terms = triangle_terms(tag, triangles_, first, distance_to);
                const V all[] = {terms.e.x,      terms.e.y,      terms.e.z,        terms.f.x,
                                 terms.f.y,      terms.f.z,      terms.normal.x,   terms.normal.y,
                                 terms.normal.z, terms.distance, terms.edge_error, terms.time_error};
                for (std::size_t i = 0; i < row_count; ++i) hn::Store(all[i], tag, rows_[i] + first);
            }
        }

        template <class V, class F>
        HWY_INLINE void test(unsigned lane, const LineVectors<V>& lines, const F& f) const {
            const hn::DFromV<V> tag;
            const auto one = [&](unsigned row) BOXEN_LANE_LAMBDA { return hn::Set(tag, rows_[row][lane]); };
            const auto three = [&](unsigned row) BOXEN_LANE_LAMBDA {
                return Xyz<V>{one(row), one(row + 1), one(row + 2)};
            };
            Xyz<V> a =
                xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA { return hn::Set(tag, triangles_.rows[axis][0][lane]); });
            TriangleTerms<V> terms{a, three(0), three(3), three(6), one(9), one(10), one(11)};
            f(timed_verdicts(terms, lines, time_tolerance));
        }

    private:
        static constexpr std::size_t row_count = 12;

        alignas(64) T rows_[row_count][triangle_width];
        decltype(View().triangles_of(std::declval<Leaf<T>>())) triangles_;
    };

    [[nodiscard]] HWY_INLINE ForPacket for_packet(Leaf<T> leaf, const PacketSlabs<T>& packet) const {
        return {*this, leaf, packet};
    }

    template <class Boxes, class V>
    [[nodiscard]] HWY_INLINE TimedVerdicts<V> for_line(Leaf<T> leaf, Boxes boxes, const LineVectors<V>& line,
                                                       unsigned /*falling*/) const {
        const auto distance_to = [&](const Xyz<V>& a) BOXEN_LANE_LAMBDA { return longest_component(a - line.origin); };
        auto terms = triangle_terms(typename Boxes::Tag{}, this->triangles_of(leaf), boxes.first_lane, distance_to);
        return timed_verdicts(terms, line, time_tolerance);
    }

    /// The lanes whose plane the line meets before time 0, as far as double tells. That sets aside the triangle that a
    /// ray leaves.
    [[nodiscard]] HWY_INLINE unsigned rules_out(Leaf<T> leaf, const Line<T>& line,
                                                T earliest) const requires std::same_as<T, float> {
        if (!(earliest <= 0)) return 0;
        const hn::Rebind<T, hn::CappedTag<double, triangle_width>> tag;
        const TriangleLanes<T>& lanes = this->triangles_of(leaf);
        unsigned found = 0;
        for (std::size_t first = 0; first < triangle_width; first += hn::Lanes(tag)) {
            auto time = numbers_in_lanes(tag, line, lanes, first).time();
            found |= (time.is_sharp & below(time.value, constant<decltype(time.value)>(0))) << first;
        }
        return found;
    }

    HWY_INLINE void prefetch_items(Leaf<T> leaf) const {
        this->prefetch_leaf(this->bvh.index_of(leaf));
    }

    [[nodiscard]] HWY_INLINE Closest<T> closest_in(const Line<T>& line, Leaf<T> leaf, Verdicts candidates,
                                                   Meter& meter) const {
        Closest<T> closest;
        TriangleTimes<T>{line, meter}.offer_hits(this->bvh, leaf, this->triangles_of(leaf), candidates, closest);
        return closest;
    }

    [[nodiscard]] HWY_INLINE T time_at(const Line<T>& line, Place place) const {
        const std::optional<T> t = piercing_time(line, this->triangle_at(place));
        BOXEN_ASSERT(t.has_value());
        return *t;
    }
#endif
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
