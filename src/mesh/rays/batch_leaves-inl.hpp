// The leaves of a Mesh for packets and streams, as bvh/traverse/rays/chunk-inl.hpp describes them.

#if defined(BOXEN_MESH_RAYS_BATCH_LEAVES) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_BATCH_LEAVES
#undef BOXEN_MESH_RAYS_BATCH_LEAVES
#else
#define BOXEN_MESH_RAYS_BATCH_LEAVES
#endif

#include "bvh/traverse/rays/packet-inl.hpp"
#include "mesh/rays/leaves-inl.hpp"
#include "mesh/rays/line_turned-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T, bool IsPlaced>
struct TriangleBatchLeaves : TriangleLeaves<T, IsPlaced> {
    static constexpr bool are_grouped = true;
    static constexpr bool are_missed_in_their_plane = true;

#if BOXEN_WIDE_TARGET
    /// The terms of a leaf's triangles, made once for all the lines of a packet.
    class ForPacket {
    public:
        HWY_INLINE ForPacket(const TriangleLanes<T>& triangles, const PacketSlabs<T>& packet) {
            for (std::size_t first = 0; first < triangle_width; first += hn::Lanes(tag)) {
                terms_.fill(triangles, first, [&](const auto& a) BOXEN_LANE_LAMBDA {
                    const auto from = [&](const T* origin) BOXEN_LANE_LAMBDA {
                        return distance_between(
                            a, [&](unsigned axis) BOXEN_LANE_LAMBDA { return hn::Set(tag, origin[axis]); },
                            hn::Set(tag, Ordinary<T>::small));
                    };
                    return hn::Max(from(packet.in_origin), from(packet.out_origin));
                });
            }
        }

        template <class V, class F>
        HWY_INLINE void test(unsigned lane, const LineVectors<V>& lines, const F& f) const {
            f(verdicts_of([&](unsigned row)
                              BOXEN_LANE_LAMBDA { return hn::Set(hn::DFromV<V>{}, terms_.rows[row][lane]); },
                          lines));
        }

    private:
        TriangleTerms<T> terms_;
    };

    [[nodiscard]] HWY_INLINE ForPacket for_packet(Index group, const PacketSlabs<T>& packet) const {
        TriangleLanes<T> room;
        return {this->triangles_of(group, room), packet};
    }

    template <class V>
    [[nodiscard]] HWY_INLINE TimedVerdicts<V> for_line(Index group, std::size_t first, const LineVectors<V>& line,
                                                       unsigned /*falling*/) const {
        TriangleTerms<T> terms;
        terms.fill(this->leaves[group], first, [&](const auto& a) BOXEN_LANE_LAMBDA {
            return distance_between(a, rows_of(line), hn::Set(tag, Ordinary<T>::small));
        });
        return verdicts_of([&](unsigned row) BOXEN_LANE_LAMBDA { return hn::Load(tag, terms.rows[row] + first); },
                           line);
    }

    /// In the mesh's own space.
    [[nodiscard]] HWY_INLINE BoxLanes<T, node_width> boxes_of(Index group) const {
        return HWY_NAMESPACE::boxes_of(this->leaves[group]);
    }

    template <class V>
    HWY_INLINE unsigned narrow(const Node<T>& node, const LineVectors<V>& line, T horizon, unsigned lanes,
                               T* keys) const {
        return meet_turned<T>(this->turned[node.turned], rows_of(line), 0, horizon, lanes, keys);
    }

private:
    static constexpr hn::CappedTag<T, triangle_width> tag{};

    template <class V>
    HWY_INLINE static auto rows_of(const LineVectors<V>& lines) {
        return [&lines](unsigned row) BOXEN_LANE_LAMBDA {
            const V rows[line_row_count] = {lines.origin.x,    lines.origin.y,    lines.origin.z, lines.direction.x,
                                            lines.direction.y, lines.direction.z, lines.length,   lines.t_min};
            return rows[row];
        };
    }

    template <class Term, class V>
    HWY_INLINE static TimedVerdicts<V> verdicts_of(const Term& term, const LineVectors<V>& lines) {
        TimedVerdicts<V> verdicts;
        test_triangles<T>(
            term, rows_of(lines), [](auto /*maybe*/) BOXEN_LANE_LAMBDA { return true; },
            [&](auto... members) BOXEN_LANE_LAMBDA { verdicts = {members...}; });
        return verdicts;
    }
#endif
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
