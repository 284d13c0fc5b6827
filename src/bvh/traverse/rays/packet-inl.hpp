// A ray packet: lines that go alike share one near-to-far walk. One test of intervals covers a node's boxes for all of
// them, and each item that passes meets a vector of lines at once. For wide targets.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_PACKET) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_PACKET
#undef BOXEN_BVH_TRAVERSE_RAYS_PACKET
#else
#define BOXEN_BVH_TRAVERSE_RAYS_PACKET
#endif

#include "bvh/traverse/rays/chunk-inl.hpp"
#include "bvh/traverse/rays/local_line-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

inline constexpr std::size_t packet_width = 16;

/// A filter that passes each box that one of some lines may meet. They fall on the same axes.
///
/// On a rising axis, a line enters no earlier than one from the greatest origin with the least inverse, if that is at a
/// positive time, and leaves no later than one from the least origin with the greatest inverse, unless both have left
/// before 0. Rounding keeps order, so the same holds for the estimates of timed_boxes-inl.hpp.
template <Real T>
struct PacketSlabs {
    static constexpr bool has_signed_keys = false;

    T in_origin[3];
    T in_inverse[3];
    T out_origin[3];
    T out_inverse[3];
    T t_min;
    T t_max;
    T margin;
    unsigned falling;

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto times(Boxes boxes, unsigned rows, const T* origin, const T* inverse) const {
        return xyz_of([&](unsigned axis) BOXEN_LANE_LAMBDA {
            return (boxes.first_met(rows, axis) - boxes.splat(origin[axis])) * boxes.splat(inverse[axis]);
        });
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto key(Boxes boxes) const {
        return latest(times(boxes, falling, in_origin, in_inverse), boxes.splat(t_min));
    }

    template <class Boxes>
    [[nodiscard]] HWY_INLINE auto maybe(Boxes boxes) const {
        const auto exit = earliest(times(boxes, falling ^ 7, out_origin, out_inverse), boxes.splat(t_max));
        return hn::Le(key(boxes), raised(exit, margin));
    }

    HWY_INLINE T end_at(T t) {
        t_max = t;
        return t * (1 + margin) + 4 * tiny<T>;
    }
};

/// The collector of a packet's walk.
template <Wanted What, Real T, class Leaves>
class Packet {
public:
    /// Of lines `first` + i for each i of the set. They are ordinary, and fall on the same axes.
    HWY_INLINE Packet(const Chunk<T, Leaves>& chunk, std::size_t first, unsigned members)
        : chunk_(chunk), first_(first), members_(members), active_(members) {
        const LineLanes<T>& lanes = chunk.lanes;
        slabs_.margin = static_cast<T>(chunk.reach_margin);
        aim(slabs_, members, lanes.falling + first, [&](unsigned axis) BOXEN_LANE_LAMBDA {
            const auto origins = range_of(lanes.origin[axis] + first, members);
            return std::array{origins, origins, range_of(lanes.inverse[axis] + first, members)};
        });
        slabs_.t_min = range_of(lanes.t_min + first, members).first;
        slabs_.t_max = range_of(lanes.t_max + first, members).second;
        for (std::size_t i = 0; i < packet_width; i += step) {
            const V t_max = hn::Load(tag, lanes.t_max + first + i);
            hn::Store(t_max, tag, low_ + i);
            hn::Store(t_max, tag, high_ + i);
            hn::Store(hn::Set(integers, static_cast<Integer>(nowhere)), integers, place_ + i);
            hn::Store(hn::NaN(tag), tag, face_axis_ + i);
            hn::Store(hn::Zero(tag), tag, face_bound_ + i);
            hn::Store(hn::Zero(integers), integers, index_ + i);
            if constexpr (Nested<Leaves>) hn::Store(hn::Zero(integers), integers, instance_ + i);
        }
    }

    /// Writes the lines' places. Gives up, and returns false, if that takes more than `budget` steps of about a node.
    HWY_INLINE bool cast(std::size_t budget) {
        Coherence coherence;  // none: a packet ends where the last did too seldom to gain from a guess
        budget_ = static_cast<std::ptrdiff_t>(budget);
        AlongLine<T, PacketSlabs<T>> metric{slabs_};
        walk_near_to_far(chunk_.leaves.bvh, metric, chunk_.leaves, *this, chunk_.meter, coherence);
        if (budget_ < 0) return false;
        write_members(place_, chunk_.winners.places);
        if constexpr (Nested<Leaves>) write_members(instance_, chunk_.winners.instances);
        return true;
    }

    template <class Search>
    HWY_INLINE bool take(Search& search, const Node<T>& node, unsigned items, [[maybe_unused]] const T* keys) {
        using Own = std::remove_cvref_t<decltype(search.leaves)>;
        if constexpr (Nested<Own> || Grouped<Own>) {
            do {
                const unsigned lane = nearest_lane<false>(items, keys);
                if constexpr (Nested<Own>) {
                    if (!enter(node.child[lane]) || active_ == 0) return false;
                    if constexpr (What == Wanted::first_hit) search.metric.limit_to(greatest_of(high_, members_));
                } else {
                    const Index group = node.child[lane];
                    const unsigned lanes =
                        search.leaves.used(group) & maybe_bits(search.leaves.boxes_of(group), search.metric.filter);
                    if (lanes != 0 && !take_group(search, group, lanes)) return false;
                }
                items = (items ^ 1U << lane) & lanes_up_to(keys, search.metric.horizon);
            } while (items != 0);
            return true;
        } else {
            return take_group(search, search.bvh.index_of(node), items);
        }
    }

private:
    static constexpr hn::CappedTag<T, packet_width> tag{};
    static constexpr hn::RebindToSigned<hn::CappedTag<T, packet_width>> integers{};
    static constexpr std::size_t step = hn::MaxLanes(tag);
    using V = hn::Vec<hn::CappedTag<T, packet_width>>;
    using Integer = std::make_signed_t<Bits<T>>;

    [[nodiscard]] HWY_INLINE unsigned tested() const { return Nested<Leaves> ? active_ & alike_ : active_; }

    template <class Search>
    HWY_INLINE bool take_group(Search& search, Index group, unsigned items) {
        budget_ -= 2 + std::popcount(items) * static_cast<int>(packet_width / step);
        if (budget_ < 0) return false;
        auto prepared = search.leaves.for_packet(group, slabs_);
        for (std::size_t i = 0; i < packet_width; i += step) {
            if ((tested() >> i & ((std::uint64_t{1} << step) - 1)) != 0) test_items(group, items, prepared, i);
        }
        if constexpr (What == Wanted::first_hit)
            search.metric.limit_to(greatest_of(high_, Nested<Leaves> ? alike_ : members_));
        return tested() != 0;
    }

    /// The other lines have their answers from another packet, or get them later.
    HWY_INLINE void write_members(const Integer* values, Index* answers) const {
        const hn::Rebind<std::int32_t, hn::CappedTag<T, packet_width>> narrow;
        for (std::size_t i = 0; i < packet_width; i += step) {
            auto* const out = reinterpret_cast<std::int32_t*>(answers + first_ + i);
            std::int32_t own[step];
            for (std::size_t k = 0; k < step; ++k) own[k] = static_cast<std::int32_t>(values[i + k]);
            hn::StoreU(hn::IfThenElse(mask_of(narrow, members_ >> i), hn::LoadU(narrow, own), hn::LoadU(narrow, out)),
                       narrow, out);
        }
    }

    /// pick(a, b) over the values of a set of lines, lane by lane.
    template <class Pick>
    HWY_INLINE static V folded(const T* values, unsigned set, const Pick& pick) {
        const V any = hn::Set(tag, values[std::countr_zero(set)]);
        V result = any;
        for (std::size_t i = 0; i < packet_width; i += step) {
            const V own = hn::IfThenElse(mask_of(tag, set >> i), hn::Load(tag, values + i), any);
            result = i == 0 ? own : pick(result, own);
        }
        return result;
    }

    HWY_INLINE static T least_of(const T* values, unsigned set) {
        return hn::GetLane(
            hn::MinOfLanes(tag, folded(values, set, [](V a, V b) BOXEN_LANE_LAMBDA { return hn::Min(a, b); })));
    }

    HWY_INLINE static T greatest_of(const T* values, unsigned set) {
        return hn::GetLane(
            hn::MaxOfLanes(tag, folded(values, set, [](V a, V b) BOXEN_LANE_LAMBDA { return hn::Max(a, b); })));
    }

    /// Most rows of a packet hold one value: its origin or its direction, and its range.
    HWY_INLINE static std::pair<T, T> range_of(const T* values, unsigned set) {
        auto are_equal = hn::Eq(hn::Load(tag, values), hn::Set(tag, values[0]));
        for (std::size_t i = step; i < packet_width; i += step)
            are_equal = hn::And(are_equal, hn::Eq(hn::Load(tag, values + i), hn::Set(tag, values[0])));
        if (hn::AllTrue(tag, are_equal)) return {values[0], values[0]};
        return {least_of(values, set), greatest_of(values, set)};
    }

    /// ranges_on(axis) gives those of the origins for entering, of the origins for leaving, and of the inverses.
    template <class RangesOn>
    HWY_INLINE static void aim(PacketSlabs<T>& slabs, unsigned set, const T* falling, const RangesOn& ranges_on) {
        slabs.falling = static_cast<unsigned>(falling[std::countr_zero(set)]);
        BOXEN_UNROLL
        for (unsigned axis = 0; axis < 3; ++axis) {
            auto [in, out, inverse] = ranges_on(axis);
            const bool falls = has_bit(slabs.falling, axis);
            slabs.in_origin[axis] = falls ? in.first : in.second;
            slabs.out_origin[axis] = falls ? out.second : out.first;
            slabs.in_inverse[axis] = falls ? inverse.second : inverse.first;
            slabs.out_inverse[axis] = falls ? inverse.first : inverse.second;
        }
    }

    /// Walks an instance, once for each set of lines that fall on the same axes there. False if it gives up.
    /// Lines and frame are of ordinary sizes, so only a time can overflow, and that keeps the order.
    HWY_NOINLINE bool enter(Index instance) {
        const LocalFrame<T>& frame = chunk_.leaves.frame(instance);
        budget_ = frame.is_usable ? budget_ - 4 : -1;
        if (budget_ < 0) return false;
        alignas(64) T rows[3][3][packet_width];  // by axis, as `aim` takes them
        alignas(64) T falling[packet_width];
        for (std::size_t i = 0; i < packet_width; i += step) {
            const auto read = [&](const T* row) BOXEN_LANE_LAMBDA { return hn::Load(tag, row + first_ + i); };
            V axes = hn::Zero(tag);
            BOXEN_UNROLL
            for (unsigned axis = 0; axis < 3; ++axis) {
                V origin, width, speed;
                widen_locally(
                    [&](int row) BOXEN_LANE_LAMBDA { return hn::Set(tag, frame.rows[row][axis]); },
                    [&](int k)
                        BOXEN_LANE_LAMBDA { return read(chunk_.lanes.origin[k]) - hn::Set(tag, frame.offset[k]); },
                    [&](int k) BOXEN_LANE_LAMBDA { return read(chunk_.lanes.direction[k]); }, origin, width, speed);
                hn::Store(origin + width, tag, rows[axis][0] + i);
                hn::Store(origin - width, tag, rows[axis][1] + i);
                hn::Store(constant<V>(1) / speed, tag, rows[axis][2] + i);
                axes = axes + hn::IfThenElseZero(hn::Lt(speed, hn::Zero(tag)), constant<V>(1 << axis));
            }
            hn::Store(axes, tag, falling + i);
        }
        entered_ = instance;
        const auto inner = chunk_.leaves.inner(instance);
        for (unsigned left = active_; left != 0 && budget_ >= 0; left ^= alike_) {
            const V leader = hn::Set(tag, falling[std::countr_zero(left)]);
            alike_ = 0;
            for (std::size_t i = 0; i < packet_width; i += step)
                alike_ |= left & bits_of(tag, hn::Eq(hn::Load(tag, falling + i), leader)) << i;
            PacketSlabs<T> local = slabs_;
            aim(local, alike_, falling, [&](unsigned axis) BOXEN_LANE_LAMBDA {
                return std::array{range_of(rows[axis][0], alike_), range_of(rows[axis][1], alike_),
                                  range_of(rows[axis][2], alike_)};
            });
            AlongLine<T, PacketSlabs<T>> metric{local};
            Coherence none;
            walk_near_to_far(inner.bvh, metric, inner, *this, chunk_.meter, none);
        }
        return budget_ >= 0;
    }

    /// Against the vector of lines from i on.
    template <class Prepared>
    HWY_INLINE void test_items(Index group, unsigned items, const Prepared& prepared, std::size_t i) {
        auto lines =
            line_vectors(chunk_.lanes, [&](const T* row) BOXEN_LANE_LAMBDA { return hn::Load(tag, row + first_ + i); });
        auto is_active = mask_of(tag, tested() >> i);
        V low = hn::Load(tag, low_ + i);
        V high = hn::Load(tag, high_ + i);
        auto place = hn::Load(integers, place_ + i);
        [[maybe_unused]] auto has_won = hn::FirstN(tag, 0);
        // For each line, a set of items in its low byte, and the sure ones in the next.
        auto unsettled = hn::Zero(integers);
        while (items != 0) {
            const unsigned lane = take_lowest(items);
            const Place item_place = place_of(group, lane);
            prepared.test(
                lane, lines,
                [&](const TimedVerdicts<V>& verdicts, [[maybe_unused]] const auto&... face) BOXEN_LANE_LAMBDA {
                    auto matters = hn::AndNot(hn::Gt(verdicts.low, high), hn::And(is_active, verdicts.maybe));
                    auto wins = hn::And(hn::And(matters, verdicts.is_hit_unless_late), hn::Lt(verdicts.high, low));
                    if constexpr (What == Wanted::first_hit)
                        (break_ties(face, item_place, verdicts.sure, i, matters, wins), ...);
                    place = hn::IfThenElse(hn::RebindMask(integers, wins),
                                           hn::Set(integers, static_cast<Integer>(item_place)), place);
                    if constexpr (Nested<Leaves>) has_won = hn::Or(has_won, wins);
                    if constexpr (What == Wanted::first_hit) {
                        low = hn::IfThenElse(wins, verdicts.low, low);
                        high = hn::IfThenElse(wins, verdicts.high, high);
                    } else {
                        is_active = hn::AndNot(wins, is_active);
                    }
                    const auto is_open = hn::AndNot(wins, matters);
                    if (HWY_LIKELY(hn::AllFalse(tag, is_open))) return;
                    const auto flag = [&](auto mask, unsigned bit) BOXEN_LANE_LAMBDA {
                        return hn::IfThenElseZero(hn::RebindMask(integers, mask), hn::Set(integers, Integer{1} << bit));
                    };
                    unsettled = hn::Or(unsettled, hn::Or(flag(is_open, lane),
                                                         flag(hn::And(is_open, verdicts.sure), lane + node_width)));
                });
        }
        hn::Store(low, tag, low_ + i);
        hn::Store(high, tag, high_ + i);
        hn::Store(place, integers, place_ + i);
        if constexpr (Nested<Leaves>) {
            hn::Store(
                hn::IfThenElse(hn::RebindMask(integers, has_won), hn::Set(integers, static_cast<Integer>(entered_)),
                               hn::Load(integers, instance_ + i)),
                integers, instance_ + i);
        }
        if constexpr (What == Wanted::any_hit) active_ &= ~(tested() & bits_of(tag, hn::Not(is_active)) << i);
        const unsigned open =
            bits_of(tag, hn::And(is_active, hn::RebindMask(tag, hn::Gt(unsettled, hn::Zero(integers)))));
        if (HWY_UNLIKELY(open != 0)) {
            Integer sets[step];
            hn::StoreU(unsettled, integers, sets);
            settle(group, i, open, sets);
        }
    }

    /// An item that a line enters by the same face as its best reports the same time, so the lower index wins.
    template <class Mask>
    HWY_INLINE void break_ties(const EntryFace<V>& face, Place place, Mask sure, std::size_t i, Mask& matters,
                               Mask& wins) {
        const V axis = hn::Load(tag, face_axis_ + i);
        const V bound = hn::Load(tag, face_bound_ + i);
        const auto index = hn::Load(integers, index_ + i);
        const auto own = hn::Set(integers, static_cast<Integer>(chunk_.leaves.item_at(place)));
        const Mask ties = hn::And(hn::And(matters, sure), hn::And(hn::Eq(face.axis, axis), hn::Eq(face.bound, bound)));
        wins = hn::Or(wins, hn::And(ties, hn::RebindMask(tag, hn::Lt(own, index))));
        matters = hn::AndNot(ties, matters);
        hn::Store(hn::IfThenElse(wins, face.axis, axis), tag, face_axis_ + i);
        hn::Store(hn::IfThenElse(wins, face.bound, bound), tag, face_bound_ + i);
        hn::Store(hn::IfThenElse(hn::RebindMask(integers, wins), own, index), integers, index_ + i);
    }

    HWY_NOINLINE void settle(Index group, std::size_t start, unsigned open, const Integer* sets) {
        budget_ -= std::popcount(open);
        while (open != 0) {
            const unsigned lane = take_lowest(open);
            const std::size_t i = start + lane;
            const auto set = static_cast<unsigned>(sets[lane]);
            BestHit<T> best{low_[i], high_[i], static_cast<Place>(place_[i])};
            if constexpr (Nested<Leaves>) best.instance = static_cast<Index>(instance_[i]);
            chunk_.settle(first_ + i, entered_, group, {set % (1U << node_width), set >> node_width}, best);
            instance_[i] = static_cast<Integer>(best.instance);
            if (best.place != static_cast<Place>(place_[i])) face_axis_[i] = not_a_number<T>();
            low_[i] = best.low;
            high_[i] = best.high;
            place_[i] = static_cast<Integer>(best.place);
            if (What == Wanted::any_hit && best.place != nowhere) active_ &= ~(1U << i);
        }
    }

    // A BestHit for each line, with the face and index of its item if the leaves give faces.
    alignas(64) T low_[packet_width];
    alignas(64) T high_[packet_width];
    alignas(64) Integer place_[packet_width];
    alignas(64) T face_axis_[packet_width];
    alignas(64) T face_bound_[packet_width];
    alignas(64) Integer index_[packet_width];
    alignas(64) Integer instance_[packet_width];
    const Chunk<T, Leaves>& chunk_;
    PacketSlabs<T> slabs_;
    std::size_t first_;
    unsigned members_;
    unsigned active_;
    Index entered_ = 0;   // the instance that is being walked
    unsigned alike_ = 0;  // and by which lines
    std::ptrdiff_t budget_ = 0;
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
