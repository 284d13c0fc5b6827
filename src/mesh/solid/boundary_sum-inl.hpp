// The share of a Boundary in a winding number: far fields where they err little, and loops edge by edge elsewhere.

#if defined(BOXEN_MESH_SOLID_BOUNDARY_SUM) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_SOLID_BOUNDARY_SUM
#undef BOXEN_MESH_SOLID_BOUNDARY_SUM
#else
#define BOXEN_MESH_SOLID_BOUNDARY_SUM
#endif

#include "boxes/filters/box-inl.hpp"
#include "mesh/solid/loop_sum-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

/// add_fields(node, lanes) gives those that it has taken, of which none is on the ray.
template <Real T, Real F, class AddFields>
HWY_INLINE Share sum_over(const Boundary<T>& boundary, LoopSum<F>& sum, Meter& meter, const AddFields& add_fields) {
    Index pending[(max_depth + 1) * node_width];
    std::size_t pending_count = 1;
    pending[0] = 0;
    while (pending_count != 0) {
        const Index index = pending[--pending_count];
        const Node<T>& node = boundary.nodes[index];
        meter.add_nodes(1);
        const unsigned rest = node.used() & ~add_fields(index, node.used());
        for (unsigned lanes = rest & node.branches; lanes != 0;)
            pending[pending_count++] = node.child[take_lowest(lanes)];
        for (unsigned lanes = rest & node.items; lanes != 0;) sum.add_loop(node.child[take_lowest(lanes)]);
    }
    return sum.share();
}

/// Gives the lanes that it has taken.
HWY_INLINE unsigned add_far_fields(const FarFields& fields, unsigned lanes, const Vec3d& point, double tolerance,
                                   LoopSum<double>& sum) {
    const auto number = [](double value) BOXEN_LANE_LAMBDA { return constant<Doubles>(value); };
    unsigned taken = 0;
    for (std::size_t first = 0; first < node_width; first += doubles_width) {
        const auto at = [&](const FarFields::Row& row) BOXEN_LANE_LAMBDA { return loaded(row + first); };
        Xyz<Doubles> r{at(fields.center[0]) - number(point.x), at(fields.center[1]) - number(point.y),
                       at(fields.center[2]) - number(point.z)};
        const Doubles distance = square_root(dot_of(r, r));
        const Doubles gap = distance - at(fields.radius);
        // One division gives both reciprocals.
        const Doubles both = number(1) / (distance * gap);
        const Doubles per_distance = both * gap, per_gap = both * distance;
        const Doubles error = at(fields.rest) * per_gap * (per_gap * per_gap) * (per_gap * per_gap);
        const unsigned far = below(error, number(tolerance)) & below(distance * number(0.25), gap) & lanes >> first;
        if (far == 0) continue;
        const Doubles x = r.x * per_distance, y = r.y * per_distance, z = r.z * per_distance;
        const Doubles xx = x * x, yy = y * y, zz = z * z;
        const auto* const q = fields.quadratic;
        const auto* const c = fields.cubic;
        const Doubles linear = at(fields.linear[0]) * x + at(fields.linear[1]) * y + at(fields.linear[2]) * z;
        const Doubles quadratic =
            (at(q[0]) * x + at(q[1]) * y + at(q[2]) * z) * x + (at(q[3]) * y + at(q[4]) * z) * y + at(q[5]) * zz;
        const Doubles cubic = (at(c[0]) * x + at(c[1]) * y + at(c[2]) * z) * xx +
                              (at(c[3]) * x + at(c[6]) * y + at(c[7]) * z) * yy +
                              (at(c[5]) * x + at(c[8]) * y + at(c[9]) * z) * zz + at(c[4]) * x * y * z;
        const Doubles angle =
            ((cubic * per_distance + quadratic) * per_distance + linear) * (per_distance * per_distance);
        sum.add(first, far, angle, error);
        taken |= far << first;
    }
    return taken;
}

/// The same, for a ray along the unit vector `way`.
HWY_INLINE unsigned add_rough_fields(const RoughFields& fields, unsigned lanes, const Vec3f& point, const Vec3f& way,
                                     double tolerance, LoopSum<float>& sum) {
    using Floats = Numbers<float>;
    const auto number = [](double value) BOXEN_LANE_LAMBDA { return constant<Floats>(value); };
    const Floats px = number(point.x), py = number(point.y), pz = number(point.z);
    unsigned taken = 0;
    for (std::size_t first = 0; first < node_width; first += numbers_width<float>) {
        const auto at = [&](const RoughFields::Row& row) BOXEN_LANE_LAMBDA { return loaded(row + first); };
        const auto gap = [&](int axis, Floats to)
                             BOXEN_LANE_LAMBDA { return clamp(to, at(fields.low[axis]), at(fields.high[axis])) - to; };
        const Floats gx = gap(0, px), gy = gap(1, py), gz = gap(2, pz);
        const Floats x = at(fields.center[0]) - px, y = at(fields.center[1]) - py, z = at(fields.center[2]) - pz;
        const Floats square = gx * gx + gy * gy + gz * gz;
        const Floats per_square = number(1) / square, per_product = number(1) / (gx * x + gy * y + gz * z);
        const Floats error =
            at(fields.rest) * (number(1) + (square + square) * per_product) * (per_product * per_product) +
            (at(fields.shift) * per_square + at(fields.slack)) * per_square;
        // Only a box that lies straight ahead has all its gap along the ray.
        const Floats ahead = gx * number(way.x) + gy * number(way.y) + gz * number(way.z);
        const unsigned is_aside = below(ahead, absolute(gx) + absolute(gy) + absolute(gz));
        const unsigned far = below(error, number(tolerance)) & is_aside & lanes >> first;
        const Floats inverse = number(1) / (x * x + y * y + z * z);
        const auto* const q = fields.quadratic;
        const Floats linear = at(fields.linear[0]) * x + at(fields.linear[1]) * y + at(fields.linear[2]) * z;
        const Floats quadratic =
            (at(q[0]) * x + at(q[1]) * y + at(q[2]) * z) * x + (at(q[3]) * y + at(q[4]) * z) * y + at(q[5]) * z * z;
        sum.add(first, far, (quadratic * inverse + linear) * (inverse * square_root(inverse)), error);
        taken |= far << first;
    }
    return taken;
}

template <Real T>
Share boundary_share(const Boundary<T>& boundary, const Vec3<T>& point, double tolerance, Meter& meter) {
    const Vec3d from = widen(point);
    const FarFields* const fields = tolerance > 0 ? boundary.far_fields(meter).data() : nullptr;
    const Filter<T, Box<T>> way_up(AxisRay{}.path_from(point));
    LoopSum<double> sum(boundary.loops, from, {}, 1, meter);
    return sum_over(boundary, sum, meter, [&](Index node, unsigned lanes) BOXEN_LANE_LAMBDA {
        if (fields == nullptr) return 0U;
        lanes &= ~maybe_bits(boundary.nodes[node].boxes, way_up);
        return add_far_fields(fields[node], lanes, from, tolerance * 4 * std::numbers::pi, sum);
    });
}

template <Real T>
Share rough_boundary_share(const Boundary<T>& boundary, const Vec3<T>& point, AxisRay ray, double tolerance,
                           Meter& meter) {
    const Vec3d local = boundary.scaled(widen(point));
    if (!(absolute(local.x) + absolute(local.y) + absolute(local.z) < 0x1p30)) return {0, inf<double>()};
    const Vec3f from = narrow<float>(local);
    LoopSum<float> sum(boundary.loops, widen(point), ray, boundary.scale, meter);
    Vec3f way;
    way[ray.axis] = ray.rises ? 1 : -1;
    return sum_over(boundary, sum, meter, [&](Index node, unsigned lanes) BOXEN_LANE_LAMBDA {
        return add_rough_fields(boundary.rough_fields[node], lanes, from, way, tolerance * 4 * std::numbers::pi, sum);
    });
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
