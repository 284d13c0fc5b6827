// A batch of lines. Chunk by chunk, it casts those that go alike in packets, the other ordinary ones in a stream,
// and the rest alone. No answer depends on the choice.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_LINE_BATCH) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_LINE_BATCH
#undef BOXEN_BVH_TRAVERSE_RAYS_LINE_BATCH
#else
#define BOXEN_BVH_TRAVERSE_RAYS_LINE_BATCH
#endif

#include "bvh/traverse/rays/packet-inl.hpp"
#include "bvh/traverse/rays/reports-inl.hpp"
#include "bvh/traverse/rays/stream-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

/// Leaves out a method for a while after it has failed, and for longer each time.
class Backoff {
public:
    [[nodiscard]] HWY_INLINE bool allows() { return pause_ == 0 || pause_-- == 0; }

    HWY_INLINE void note(bool has_worked) {
        pause_ = has_worked ? 0 : next_pause_;
        next_pause_ = has_worked ? next_pause_ / 2 : std::min(2 * next_pause_ + 1, 31U);
    }

private:
    unsigned pause_ = 0;
    unsigned next_pause_ = 0;
};

/// Fewer are cast sooner one by one.
inline constexpr std::size_t fewest_lines = 12;

template <Wanted What, Real T, class Leaves>
class ChunkCaster {
public:
    HWY_INLINE ChunkCaster(const Leaves& leaves, Meter& meter) : leaves_(leaves), meter_(meter) {
        const Box<T> bounds = leaves.bvh.bounds();
        if (bounds.is_empty() || !Ordinary<T>::holds(bounds)) return;
        scene_size_ =
            maximum(bounds.max.x - bounds.min.x, maximum(bounds.max.y - bounds.min.y, bounds.max.z - bounds.min.z));
        for (int axis = 0; axis < 3; ++axis) extent_ = maximum(extent_, maximum(-bounds.min[axis], bounds.max[axis]));
        if constexpr (requires { Leaves::are_missed_in_their_plane; }) {
            for (unsigned axis = 0; axis < 3; ++axis) {
                if (bounds.min[axis] == bounds.max[axis]) flat_axis_ = axis;
            }
        }
    }

    /// False if a chunk of so many lines is better cast alone.
    [[nodiscard]] HWY_INLINE bool takes(std::size_t count) {
        // In a scene so small, the filters would leave much to the exact stage.
        return count >= fewest_lines && scene_size_ >= 65536 * Ordinary<T>::small && chunks_.allows();
    }

    [[nodiscard]] HWY_INLINE const LineLanes<T>& lanes() const { return lanes_; }

    /// Writes a place for each line, up to a whole packet. Some are added to `alone`, and may not get their best.
    /// Calls ahead(first) for each packet.
    template <class Ahead>
    HWY_INLINE void cast(Lines<T> lines, Winners& winners, LineList& alone, const Ahead& ahead) {
        const std::size_t end = piece_count(lines.size(), packet_width) * packet_width;
        load_lines(lines, end, lanes_);
        const Chunk<T, Leaves> chunk{leaves_, lines, lanes_, winners, meter_};
        LineList streamed;
        for (std::size_t first = 0; first < end; first += packet_width) {
            ahead(first);
            std::fill_n(winners.places + first, packet_width, nowhere);
            unsigned ordinary = lines_where(first, [&](const auto& read) BOXEN_LANE_LAMBDA {
                return hn::Lt(read(lanes_.falling), hn::Set(tag, LineLanes<T>::not_ordinary));
            });
            if (HWY_UNLIKELY(flat_axis_ < 3)) {  // Alone, a line along a flat scene ends at the root.
                ordinary &= lines_where(first, [&](const auto& read) BOXEN_LANE_LAMBDA {
                    return hn::Ne(read(lanes_.direction[flat_axis_]), hn::Zero(tag));
                });
            }
            const std::size_t count = std::min(packet_width, lines.size() - first);
            alone.add_set(first, ~ordinary & static_cast<unsigned>((std::uint64_t{1} << count) - 1));
            streamed.add_set(first, cast_packets(chunk, first, ordinary));
        }
        if (streamed.all().empty()) return;
        const std::size_t unsuited = alone.all().size();
        const std::size_t visited = cast_apart(chunk, streamed.all(), alone);
        if (streamed.all().size() >= packet_width)
            nodes_a_line_ = std::max(visited / streamed.all().size(), usual_nodes);
        chunks_.note(2 * (alone.all().size() - unsuited) < lines.size());
    }

private:
    static constexpr hn::CappedTag<T, packet_width> tag{};
    static constexpr int fewest_members = 4;
    static constexpr std::size_t usual_nodes = 12;
    /// What a node costs a stream, in vectors.
    static constexpr std::size_t steps_a_node = (node_width - 1) / hn::MaxLanes(tag) + 1;

    /// Of the lines of a packet, those for which test(read) is true. read(row) gives a vector of them.
    template <class Test>
    HWY_INLINE unsigned lines_where(std::size_t first, const Test& test) const {
        unsigned lines = 0;
        for (std::size_t i = 0; i < packet_width; i += hn::Lanes(tag)) {
            lines |= bits_of(tag, test([&](const T* row) BOXEN_LANE_LAMBDA { return hn::Load(tag, row + first + i); }))
                     << i;
        }
        return lines;
    }

    /// Those that fall on the same axes as line `leader`, and are not far from it in origin or direction.
    HWY_INLINE unsigned lines_like(std::size_t leader, std::size_t first) const {
        return lines_where(first, [&](const auto& read) BOXEN_LANE_LAMBDA {
            const auto is_near = [&](const auto& rows, T limit) BOXEN_LANE_LAMBDA {
                const auto gap = [&](unsigned axis) BOXEN_LANE_LAMBDA {
                    return hn::Abs(read(rows[axis]) - hn::Set(tag, rows[axis][leader]));
                };
                return hn::Le(hn::Max(hn::Max(gap(0), gap(1)), gap(2)), hn::Set(tag, limit));
            };
            return hn::And(
                hn::Eq(read(lanes_.falling), hn::Set(tag, lanes_.falling[leader])),
                hn::And(is_near(lanes_.origin, scene_size_ / 4), is_near(lanes_.direction, lanes_.length[leader] / 4)));
        });
    }

    /// Gives the lines that are left. A packet may take as long as its lines would in a stream, and is then given up.
    HWY_INLINE unsigned cast_packets(const Chunk<T, Leaves>& chunk, std::size_t first, unsigned lines) {
        unsigned left = 0;
        for (int misfits = 0; lines != 0 && misfits < 2;) {
            const unsigned members = lines & lines_like(first + static_cast<unsigned>(std::countr_zero(lines)), first);
            const int count = std::popcount(members);
            lines ^= members;
            if (count >= fewest_members && packets_.allows()) {
                const bool is_done =
                    cast_packet(chunk, first, members, static_cast<std::size_t>(count) * nodes_a_line_ * steps_a_node);
                packets_.note(is_done);
                if (is_done) continue;
            }
            left |= members;
            ++misfits;
        }
        return left | lines;
    }

    /// Gives the number of nodes visited.
    HWY_INLINE std::size_t cast_apart(const Chunk<T, Leaves>& chunk, std::span<const std::uint16_t> lines,
                                      [[maybe_unused]] LineList& alone) {
        if constexpr (Nested<Leaves>) {
            const std::uint64_t before = meter_.counts().nodes;
            for (const std::size_t i : lines) {
                const BestHit<T> best = leaves_.template find<What>(chunk.lines[i], meter_, coherence_);
                chunk.winners.places[i] = best.place;
                chunk.winners.instances[i] = best.instance;
            }
            return static_cast<std::size_t>(meter_.counts().nodes - before);
        } else {
            return Stream<What, T, Leaves>(chunk, extent_, alone).cast(lines);
        }
    }

    HWY_NOINLINE bool cast_packet(const Chunk<T, Leaves>& chunk, std::size_t first, unsigned members,
                                  std::size_t budget) {
        return Packet<What, T, Leaves>(chunk, first, members).cast(budget);
    }

    LineLanes<T> lanes_;
    Leaves leaves_;
    Meter& meter_;
    T scene_size_ = 0;  // unless it is too large
    T extent_ = 0;
    unsigned flat_axis_ = 3;  // if there is none
    std::size_t nodes_a_line_ = usual_nodes;
    Coherence coherence_;
    Backoff packets_;
    Backoff chunks_;
};

/// Casts what it can in packets and streams, and calls cast_alone(i) for the rest.
template <Real T, class Leaves, class Reports, class Result, class CastAlone>
HWY_NOINLINE void cast_chunks(const Leaves& leaves, const Reports& reports, Lines<T> lines, std::span<Result> results,
                              Meter& meter, const CastAlone& cast_alone) {
    ChunkCaster<std::same_as<Result, bool> ? Wanted::any_hit : Wanted::first_hit, T, Leaves> caster(leaves, meter);
    for (std::size_t first = 0; first < lines.size(); first += chunk_length) {
        const std::size_t count = std::min(chunk_length, lines.size() - first);
        if (!caster.takes(count)) {
            for (std::size_t i = first; i < first + count; ++i) cast_alone(i);
            continue;
        }
        const auto ahead = [&](std::size_t i) BOXEN_LANE_LAMBDA {
            if (first + i + chunk_length + packet_width > lines.size()) return;
            prefetch_span<packet_width>(&results[first + i]);
            if (lines.rays != nullptr) prefetch_span<packet_width>(lines.rays + first + i + chunk_length);
        };
        Winners winners;
        LineList alone;
        caster.cast(lines.subspan(first, count), winners, alone, ahead);
        report_hits(reports, lines.subspan(first, count), caster.lanes(), winners, results.subspan(first, count));
        for (const std::size_t i : alone.all()) cast_alone(first + i);
    }
}

#endif

/// results[i] = single(lines[i], coherence), where a result is an optional first hit, or a bool for any hit.
template <Real T, class Leaves, class Reports, class Result, class Single>
HWY_INLINE void cast_lines([[maybe_unused]] const Leaves& leaves, [[maybe_unused]] const Reports& reports,
                           Lines<T> lines, std::span<Result> results, [[maybe_unused]] Meter& meter,
                           const Single& single) {
    Coherence coherence;
    const auto cast_alone = [&](std::size_t i) BOXEN_LANE_LAMBDA { results[i] = single(lines[i], coherence); };
#if BOXEN_WIDE_TARGET
    if (lines.size() >= fewest_lines) return cast_chunks(leaves, reports, lines, results, meter, cast_alone);
#endif
    for (std::size_t i = 0; i < lines.size(); ++i) cast_alone(i);
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
