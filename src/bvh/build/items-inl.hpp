// Steps on the Items of a build, in the widest vectors.

#if defined(BOXEN_BVH_BUILD_ITEMS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_BVH_BUILD_ITEMS
#undef BOXEN_BVH_BUILD_ITEMS
#else
#define BOXEN_BVH_BUILD_ITEMS
#endif

#include "bvh/build/split.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// Calls f(tag, first) for each vector of so many numbers.
template <class T, std::size_t Count, class F>
HWY_INLINE void for_vectors(const F& f) {
    const hn::CappedTag<T, Count> tag;
    for (std::size_t first = 0; first < Count; first += hn::Lanes(tag)) f(tag, first);
}

template <Real T>
HWY_INLINE void merge_into(Item<T>& all, const Item<T>& item) {
    for_vectors<T, 8>([&](auto tag, std::size_t i) BOXEN_LANE_LAMBDA {
        hn::Store(hn::Min(hn::Load(tag, item.values + i), hn::Load(tag, all.values + i)), tag, all.values + i);
    });
}

template <Real T>
HWY_INLINE void clear(Item<T>& item) {
    for_vectors<T, 8>([&](auto tag, std::size_t i)
                          BOXEN_LANE_LAMBDA { hn::Store(hn::Set(tag, inf<T>()), tag, item.values + i); });
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
