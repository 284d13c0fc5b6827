// The keys by which a walk orders a node's lanes.

#if defined(BOXEN_BVH_TRAVERSE_KEYS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_TRAVERSE_KEYS
#undef BOXEN_BVH_TRAVERSE_KEYS
#else
#define BOXEN_BVH_TRAVERSE_KEYS
#endif

#include "bvh/node.hpp"
#include "bvh/traverse/slice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// A key as an integer that never falls when the key grows.
template <bool IsSigned, Real T>
HWY_INLINE std::uint64_t ordinal_of(const T& key) {
    const std::uint64_t bits = std::uint64_t{to_bits(key)} << (64 - 8 * sizeof(T));
    constexpr std::uint64_t sign = sign_bit<double>;
    if constexpr (IsSigned) return bits > sign ? ~bits : bits | sign;
    return bits & ~sign;
}

/// The lane with about the lowest key, of a set that is not empty. Calls also(lane) for each.
/// Integers compare without the branches that floating-point numbers tend to get.
template <bool IsSigned, Real T, class Also>
HWY_INLINE unsigned nearest_lane(unsigned lanes, const T* keys, const Also& also) {
    const auto next = [&]() BOXEN_LANE_LAMBDA {
        const unsigned lane = take_lowest(lanes);
        also(lane);
        return (ordinal_of<IsSigned>(keys[lane]) & ~std::uint64_t{node_width - 1}) | lane;
    };
    std::uint64_t nearest = next();
    while (lanes != 0) nearest = std::min(nearest, next());  // NOLINT(bugprone-infinite-loop): next() clears a bit
    return static_cast<unsigned>(nearest % node_width);
}

template <bool IsSigned, Real T>
HWY_INLINE unsigned nearest_lane(unsigned lanes, const T* keys) {
    return nearest_lane<IsSigned>(lanes, keys, [](unsigned /*lane*/) {});
}

template <Real T>
HWY_INLINE unsigned lanes_up_to(const T* keys, T horizon) {
    const hn::CappedTag<T, node_width> tag;
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < node_width; lane += hn::Lanes(tag))
        bits |= bits_of(tag, hn::Le(hn::LoadU(tag, keys + lane), hn::Set(tag, horizon))) << lane;
    return bits;
}

/// Of a set of lanes, as lowest_of gives it.
template <Real T>
HWY_INLINE T lowest_key(unsigned lanes, const T* keys) {
    const hn::CappedTag<T, node_width> tag;
    const auto none = hn::Set(tag, inf<T>());
    auto lowest = none;
    for (std::size_t lane = 0; lane < node_width; lane += hn::Lanes(tag)) {
        const auto own = hn::IfThenElse(mask_of(tag, lanes >> lane), hn::LoadU(tag, keys + lane), none);
        lowest = lane == 0 ? own : hn::Min(lowest, own);
    }
    return lowest_of(tag, lowest);
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
