// The walk along the usual line. Branches and items alike wait on a stack, sorted by when the line enters them, so a
// node costs what it does in an inexact library.

#if defined(BOXEN_BVH_TRAVERSE_RAYS_LINE_WALK) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_RAYS_LINE_WALK
#undef BOXEN_BVH_TRAVERSE_RAYS_LINE_WALK
#else
#define BOXEN_BVH_TRAVERSE_RAYS_LINE_WALK
#endif

#include "bvh/traverse/coherence.hpp"
#include "bvh/traverse/rays/fused_slabs-inl.hpp"
#include "bvh/traverse/stack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

struct WaitingLane {
    StackKey key;
    StackTarget target;
};

/// Gives the nearest of two or more lanes, and puts the others on the stack, the nearest on top. next() takes one out
/// of `lanes`.
template <class Next>
HWY_INLINE StackTarget push_all_but_nearest(WaitingLane*& top, const unsigned& lanes, const Next& next) {
    WaitingLane nearer = next(), farther = next();
    if (farther.key < nearer.key) std::swap(nearer, farther);
    WaitingLane* const base = top;
    *top++ = farther;
    if (HWY_LIKELY(lanes == 0)) return nearer.target;
    *top++ = nearer;
    do {
        const WaitingLane entry = next();
        WaitingLane* place = top++;
        for (; place != base && place[-1].key < entry.key; --place) *place = place[-1];
        *place = entry;
    } while (lanes != 0);
    return (--top)->target;
}

/// Goes from near to far, as far as the slabs reach, and gives the last node or item. Items have
///   items_as, visit(number) -> bool      false to stop. It may shorten the slabs;
///   prefetch_item(number);
///   narrow(node, lanes, times) -> lanes  optional, for a node with turned boxes: fewer lanes, or later times.
/// If `is_coherent`, the processor is left to guess the way down.
template <Real T, class Items>
HWY_INLINE StackTarget walk_along(BvhView<T> bvh, const FusedSlabs<T>& slabs, Items& items, bool is_coherent,
                                  Meter& meter) {
    const hn::CappedTag<T, node_width> tag;
    using V = hn::Vec<decltype(tag)>;
    WaitingLane stack[(node_width - 1) * max_depth + node_width];
    WaitingLane* top = stack;
    StackTarget at = 0;
    unsigned visited = 0;
    alignas(64) T times[node_width];

    const auto pop = [&]() BOXEN_LANE_LAMBDA {
        const StackKey last = highest_key(slabs.t_max);
        do {
            if (top == stack) return false;
        } while ((--top)->key > last);
        at = top->target;
        return true;
    };
    const auto fetched = [&](const Node<T>& node, unsigned lane) BOXEN_LANE_LAMBDA {
        const Index child = node.child[lane];
        if (!has_bit(node.items, lane)) {
            prefetch(bvh.node(child));
            return child;
        }
        items.prefetch_item(child);
        return item_flag | (Items::items_as == ItemsAs::places ? place_of(at, lane) : child);
    };
    const auto fork = [&](const Node<T>& node, unsigned lanes) BOXEN_LANE_LAMBDA {
        at = push_all_but_nearest(top, lanes, [&]() BOXEN_LANE_LAMBDA {
            const unsigned lane = take_lowest(lanes);
            return WaitingLane{stack_key(opaque(times)[lane]), fetched(node, lane)};
        });
    };
    const auto finish = [&]() BOXEN_LANE_LAMBDA {
        meter.add_nodes(visited);
        return at;
    };
    // The bytes where the rows start that the line meets first and last.
    const auto &in_rows = first_rows<sizeof(T) * node_width>[slabs.falling],
               &out_rows = first_rows<sizeof(T) * node_width>[slabs.falling ^ 7];
    const std::size_t x = in_rows[0], y = in_rows[1], z = in_rows[2], last_x = out_rows[0], last_y = out_rows[1],
                      last_z = out_rows[2];
    while (true) {
        // These are read anew after each item, so that they stay in registers between.
        const FusedSlabs<T>& own = opaque(slabs);
        const auto splat = [&](T value) BOXEN_LANE_LAMBDA { return hn::Set(tag, value); };
        const V in_x = splat(own.in_scale[0]), in_y = splat(own.in_scale[1]), in_z = splat(own.in_scale[2]);
        const V out_x = splat(own.out_scale[0]), out_y = splat(own.out_scale[1]), out_z = splat(own.out_scale[2]);
        const V early_x = splat(own.in_shift[0]), early_y = splat(own.in_shift[1]), early_z = splat(own.in_shift[2]);
        const V late_x = splat(own.out_shift[0]), late_y = splat(own.out_shift[1]), late_z = splat(own.out_shift[2]);
        const V t_min = splat(own.t_min), t_max = splat(own.t_max);
        do {
            const Node<T>& node = bvh.node(at);
            ++visited;
            unsigned lanes = 0;
            for (std::size_t first = 0; first < node_width; first += hn::Lanes(tag)) {
                const auto time = [&](std::size_t bytes, V scale, V shift) BOXEN_LANE_LAMBDA {
                    const char* const row = reinterpret_cast<const char*>(&node.boxes) + bytes;
                    return hn::MulAdd(hn::Load(tag, reinterpret_cast<const T*>(row) + first), scale, shift);
                };
                const V entry = maximum_if_positive(maximum_if_positive(time(x, in_x, early_x), time(y, in_y, early_y)),
                                                    maximum_if_positive(time(z, in_z, early_z), t_min));
                hn::Store(entry, tag, times + first);
                const V exit =
                    minimum_if_positive(minimum_if_positive(time(last_x, out_x, late_x), time(last_y, out_y, late_y)),
                                        minimum_if_positive(time(last_z, out_z, late_z), t_max));
                lanes |= bits_of(tag, hn::Le(entry, exit)) << first;
            }
            if (HWY_UNLIKELY(lanes == 0)) {
                if (!pop()) return finish();
            } else if (HWY_LIKELY((lanes & (lanes - 1)) == 0)) {
                const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
                if (HWY_UNLIKELY((lanes & node.items) != 0)) {
                    at = fetched(node, lane);
                    break;
                }
                at = is_coherent ? predicted_child(node, lane) : node.child[lane];
            } else if constexpr (requires { items.narrow(node, lanes, times); }) {
                if (HWY_UNLIKELY(node.turned != nowhere)) {
                    lanes = items.narrow(node, lanes, times);
                    if ((lanes & (lanes - 1)) != 0) {
                        fork(node, lanes);
                    } else if (lanes != 0) {
                        at = fetched(node, take_lowest(lanes));
                    } else if (!pop()) {
                        return finish();
                    }
                    break;
                }
                fork(node, lanes);
            } else {
                fork(node, lanes);
            }
        } while (at < item_flag);
        while (at >= item_flag) {
            if (HWY_UNLIKELY(++visited >= 256)) meter.add_nodes(std::exchange(visited, 0));
            if (!items.visit(at ^ item_flag) || !pop()) return finish();
        }
    }
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
