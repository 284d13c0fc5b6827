// A Mesh's hits, as bvh/traverse/rays/reports-inl.hpp describes them.

#if defined(BOXEN_MESH_RAYS_REPORTS) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_RAYS_REPORTS
#undef BOXEN_MESH_RAYS_REPORTS
#else
#define BOXEN_MESH_RAYS_REPORTS
#endif

#include "bvh/traverse/rays/reports-inl.hpp"
#include "mesh/rays/leaves-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T, bool IsPlaced>
struct TriangleReports : TriangleLeaves<T, IsPlaced> {
#if BOXEN_WIDE_TARGET
    static constexpr std::size_t item_size = 9;
    static constexpr std::size_t number_count = 9;

    [[nodiscard]] HWY_INLINE std::array<T, item_size> numbers_of(Place place) const {
        const auto [a, b, c] = this->triangle_at(place);
        return {a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z};
    }

    template <class V, class Item>
    HWY_INLINE static unsigned in_lanes(const ExactLines<V>& lines, const Item& item, V* out) {
        const auto corner = [&](std::size_t i) BOXEN_LANE_LAMBDA { return Xyz<V>{item(i), item(3 + i), item(6 + i)}; };
        HitNumbers<T, V> numbers(lines.origin, lines.head, lines.tail, corner(0), corner(1), corner(2));
        auto normal = numbers.unit_normal();
        auto time = numbers.time();
        auto weights = numbers.weights();
        auto [u, v, point] = numbers.surface_at(weights.value);
        out[0] = numbers.reported_time(time.value, lines.t_min, lines.t_max);
        out[1] = u, out[2] = v;
        out[3] = point.x, out[4] = point.y, out[5] = point.z;
        out[6] = normal.value.x, out[7] = normal.value.y, out[8] = normal.value.z;
        return time.is_sharp & weights.is_sharp & normal.is_sharp;
    }
#endif
};

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
