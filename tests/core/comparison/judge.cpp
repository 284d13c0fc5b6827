#include "core/comparison/judge.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "support/describe.hpp"
#include "support/flush_to_zero.hpp"
#include "support/oracle.hpp"
#include "support/triangle_errors.hpp"

namespace boxen::test {
namespace {

using oracle::Exact;

constexpr int documented_ulps = 4;
/// For measures, which promise no figure: a volume has three differences and two products.
constexpr int measure_ulps = 6;

template <class T>
bool same(const Vec3<T>& a, const Vec3<T>& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

template <class T>
bool same(const Box<T>& a, const Box<T>& b) {
    return oracle::is_valid(a) ? same(a.min, b.min) && same(a.max, b.max) : !oracle::is_valid(b);
}

template <class T, template <class> class Result>
bool same(const std::optional<Result<T>>& a, const std::optional<Result<T>>& b) {
    using Numbers = std::array<T, sizeof(Result<T>) / sizeof(T)>;
    return a && b ? std::bit_cast<Numbers>(*a) == std::bit_cast<Numbers>(*b) : !a && !b;
}

/// The box whose two bounds on each axis are bounds(axis).
template <class T, class Function>
Box<T> box_of(Function bounds) {
    Box<T> box;
    for (std::size_t axis = 0; axis < 3; ++axis)
        std::tie(component(box.min, axis), component(box.max, axis)) = bounds(axis);
    return box;
}

/// The smallest box around those of the parts that are not empty.
template <class T>
Box<T> hull(std::initializer_list<Box<T>> parts) {
    return box_of<T>([&](std::size_t axis) {
        std::pair<T, T> bounds{infinity<T>, -infinity<T>};
        for (const Box<T>& part : parts) {
            if (!oracle::is_valid(part)) continue;
            bounds = {std::min(bounds.first, component(part.min, axis)),
                      std::max(bounds.second, component(part.max, axis))};
        }
        return bounds;
    });
}

template <class T>
Box<T> dot_at(const Vec3<T>& point) {
    return {point, point};
}

/// Compares the answers for one box, and keeps the name of the first that is wrong.
template <class T>
class Judge {
public:
    Judge(const Box<T>& box, Limits limits) : box_(box), flushing_(limits.no_subnormals) {}

    [[nodiscard]] const char* fault() const { return fault_; }

    void compare(const Edit<T>& edit, const Answers<Edit<T>>& got) {
        const bool empty = !oracle::is_valid(box_);
        expect(got.is_empty == empty, "is_empty");
        expect(got.equals_default == empty, "== Box{}");
        expect(is_edited(got.translated, edit.amount, 1), "translated");
        expect(is_edited(got.expanded, edit.amount, -1), "expanded");
        expect(empty ? !oracle::is_valid(got.as_float) : is_outward_float(got.as_float), "Box<float>::from");
        if (!empty) return compare_measures(got);
        for (const T measure : {got.volume, got.surface_area, got.origin_radius, got.origin_radius_squared,
                                got.origin_radius_xy, got.origin_radius_xy_squared, got.bounding_sphere.radius}) {
            expect(measure == 0, "a measure of an empty box");
        }
        expect(is_not_a_number(got.bounding_sphere.center.x), "bounding_sphere of an empty box");
    }

    void compare(const Vec3<T>& point, const Answers<Vec3<T>>& got) {
        const bool inside = oracle::intersects(box_, point);
        expect(got.contains == inside, "contains");
        expect(got.intersects == inside, "intersects");
        expect(same(got.merged, hull({box_, dot_at(point)})), "merged");
        compare_distance(dot_at(point), got.distance, got.distance_squared);
        if (!oracle::is_valid(box_) || !oracle::is_valid(point)) return;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            expect(component(got.closest_point, axis) == std::clamp(component(point, axis), low(axis), high(axis)),
                   "closest_point");
        }
    }

    void compare(const Box<T>& other, const Answers<Box<T>>& got) {
        const bool meet = oracle::intersects(box_, other);
        expect(got.intersects == meet, "intersects");
        expect(got.intersects_xy == oracle::intersects_xy(box_, other), "intersects_xy");
        expect(got.interiors_intersect == oracle::interiors_intersect(box_, other), "interiors_intersect");
        expect(got.contains == oracle::contains(box_, other), "contains");
        expect(same(got.merged, hull({box_, other})), "merge");
        const auto common = [&](std::size_t axis) {
            return std::pair{std::max(low(axis), component(other.min, axis)),
                             std::min(high(axis), component(other.max, axis))};
        };
        expect(same(got.intersection, meet ? box_of<T>(common) : Box<T>{}), "intersection");
        compare_distance(other, got.distance, got.distance_squared);
        expect(is_distance_of(got.iou, meet ? oracle::iou(box_, other) : Exact<T>{}, lost()) && got.iou <= 1, "iou");
    }

    void compare(const Ray<T>& ray, const Answers<Ray<T>>& got) {
        expect(got.is_valid == oracle::is_valid(ray), "is_valid");
        compare_line(ray, ray.origin, {ray.t_min, ray.t_max}, got.plain);
        const auto is_as_plain = [&](const LineAnswers<T>& other) {
            return other.intersects == got.plain.intersects && same(other.clip, got.plain.clip) &&
                   same(other.entrance, got.plain.entrance) && same(other.surface_hit, got.plain.surface_hit);
        };
        expect(is_as_plain(got.prepared), "PreparedRay");
        expect(is_as_plain(got.slopes), "SlopeRay");
        if (ray.t_min != 0 || ray.t_max != infinity<T>) return;
        expect(same(got.plain.clip, got.clip_by_default_range), "clip with the default range");
    }

    void compare(const Segment<T>& segment, const Answers<Segment<T>>& got) {
        const bool valid = oracle::is_valid(segment);
        expect(got.is_valid == valid, "is_valid");
        expect(same(got.bounds, valid ? hull({dot_at(segment.a), dot_at(segment.b)}) : Box<T>{}), "bounds_of");
        compare_line(segment, segment.a, {0, 1}, got.line);
    }

    void compare(const Plane<T>& plane, const Answers<Plane<T>>& got) {
        const Side side = oracle::classify(box_, plane);
        const Box<T> centered{{-high(0), -high(1), -high(2)}, box_.max};
        expect(got.is_valid == oracle::is_valid(plane), "is_valid");
        expect(got.side == side, "classify");
        expect(got.intersects == (side == Side::crossing), "intersects");
        expect(got.intersects_centered == oracle::intersects(centered, plane), "intersects_centered");
    }

    void compare(const Sphere<T>& sphere, const Answers<Sphere<T>>& got) {
        const bool valid = oracle::is_valid(sphere);
        expect(got.is_valid == valid, "is_valid");
        expect(got.intersects == oracle::intersects(box_, sphere), "intersects");
        expect(got.may_intersect == oracle::may_intersect(box_, sphere), "may_intersect");
        const auto reach = [&](std::size_t axis) {
            const T center = component(sphere.center, axis);
            return std::pair{oracle::sum(center, -sphere.radius).below, oracle::sum(center, sphere.radius).above};
        };
        expect(is_tight(got.bounds, valid ? box_of<T>(reach) : Box<T>{}, 0), "bounds_of");
    }

    void compare(const Triangle<T>& triangle, const Answers<Triangle<T>>& got) {
        const bool valid = oracle::is_valid(triangle);
        const Box<T> bounds = hull({dot_at(triangle.a), dot_at(triangle.b), dot_at(triangle.c)});
        expect(got.is_valid == valid, "is_valid");
        expect(got.intersects == oracle::intersects(box_, triangle), "intersects");
        expect(same(got.bounds, valid ? bounds : Box<T>{}), "bounds_of");
        if (!valid || !oracle::is_valid(box_.max)) return expect(got.distance == infinity<T>, "distance");
        const auto nearest = oracle::nearest(triangle, box_.max);
        // Flushing loses each step that is subnormal.
        const T underflow = flushing_ ? 4 * least_normal<T> : least_positive<T>;
        expect(is_distance_of(got.distance, nearest, flushing_ ? underflow : 0), "distance");
        expect(is_point_of(got.closest_point, nearest, triangle, underflow), "closest_point");
    }

    void compare(const Frustum<T>& frustum, const Answers<Frustum<T>>& got) {
        const Containment containment = oracle::classify(box_, frustum);
        const bool possible = containment != Containment::outside;
        expect(got.is_valid == oracle::is_valid(frustum), "is_valid");
        expect(got.containment == containment, "classify");
        expect(got.may_intersect == possible, "may_intersect");
        expect(got.intersects == (possible && oracle::intersects(box_, frustum)), "intersects");
    }

    void compare(const Mat4<T>& matrix, const Answers<Mat4<T>>& got) {
        const auto m = std::bit_cast<RowMajor<T>>(matrix);
        const bool affine = m[12] == 0 && m[13] == 0 && m[14] == 0 && m[15] == 1;
        const Box<T> image = oracle::transformed(box_, m).value_or(Box<T>{});
        expect(is_tight(got.transformed, image, affine ? 0 : 2 * documented_ulps), "transformed");
    }

    void compare(const Move<T>& move, const Answers<Move<T>>& got) {
        const auto exact = oracle::sweep(box_, move.displacement, move.obstacle);
        expect(got.contact.has_value() == exact.has_value(), "sweep");
        if (!got.contact || !exact) return;
        const auto& [t, normal, moved] = *got.contact;
        expect(is_near(t, exact->t, documented_ulps) && 0 <= t && t <= 1, "sweep's t");
        expect(same(normal, exact->normal), "sweep's normal");
        if (same(normal, Vec3<T>{0, 0, 0})) return expect(t == 0 && same(moved, box_), "sweep from an overlap");
        expect(oracle::is_valid(moved) && !oracle::interiors_intersect(moved, move.obstacle), "sweep's box overlaps");
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const T facing = component(normal, axis);
            expect(facing == 0 || component(facing > 0 ? moved.min : moved.max, axis) ==
                                      component(facing > 0 ? move.obstacle.max : move.obstacle.min, axis),
                   "sweep's box does not touch");
            const long double way = component(move.displacement, axis);
            for (const auto bound : {&Box<T>::min, &Box<T>::max}) {
                const T start = component(box_.*bound, axis);
                const T end = component(moved.*bound, axis);
                const long double goal = std::clamp<long double>(start + t * way, -largest<T>, largest<T>);
                expect(is_finite_number(start) ? is_about(end, goal, std::abs(start) + std::abs(way)) : end == start,
                       "sweep's box is out of place");
            }
        }
    }

    void compare(const Capsule<T>& capsule, const Answers<Capsule<T>>& got) {
        const auto reach = [&](std::size_t axis) {
            const auto [least, most] = std::minmax(component(capsule.a, axis), component(capsule.b, axis));
            return std::pair{oracle::sum(least, -capsule.radius).below, oracle::sum(most, capsule.radius).above};
        };
        compare_solid(capsule, oracle::is_valid(capsule) ? box_of<T>(reach) : Box<T>{}, got);
    }

    void compare(const OrientedBox<T>& other, const Answers<OrientedBox<T>>& got) {
        const auto& [a, b, c] = other.half_axes;
        const auto [x, y, z] = other.center;
        const RowMajor<T> from_cube{a.x, b.x, c.x, x, a.y, b.y, c.y, y, a.z, b.z, c.z, z, 0, 0, 0, 1};
        compare_solid(other, oracle::transformed(Box<T>{{-1, -1, -1}, {1, 1, 1}}, from_cube).value_or(Box<T>{}), got);
    }

    void compare(const AtTriangle<T>& at, const Answers<AtTriangle<T>>& got) {
        const Triangle<T>& t = at.triangle;
        const auto [x, y, z] = at.plane.normal;
        const Plane<T> both_sides[] = {at.plane, {{-x, -y, -z}, -at.plane.offset}};
        expect(got.point == oracle::meet(t, at.point), "triangle and point");
        expect(got.ray == oracle::meet(t, at.ray), "triangle and ray");
        expect(got.segment == oracle::meet(t, at.segment), "triangle and segment");
        expect(got.plane == oracle::meets_planes<T>(t, both_sides), "triangle and plane");
        expect(got.sphere == oracle::meet(t, at.sphere), "triangle and sphere");
        expect(got.capsule == oracle::meet(t, at.capsule), "triangle and capsule");
        expect(got.other == oracle::meet(t, at.other), "two triangles");
        expect(got.oriented == oracle::meet(t, at.oriented), "triangle and oriented box");
        expect(got.frustum == oracle::meets_planes<T>(t, at.frustum.planes), "triangle and frustum");
        const auto exact = oracle::hit(t, at.ray);
        expect(got.ray_hit.has_value() == exact.has_value(), "surface_hit of a triangle");
        if (!exact || !got.ray_hit) return;
        const long double time_error =
            std::min(std::abs(exact->t.below), std::abs(exact->t.above)) * relative_distance_error<T> + lost();
        expect(test::is_near(got.ray_hit->t, exact->t, time_error), "t on a triangle");
        expect(test::is_near(got.ray_hit->u, exact->u, weight_error<T>) &&
                   test::is_near(got.ray_hit->v, exact->v, weight_error<T>),
               "u and v");
    }

    void compare(const AtOriented<T>& at, const Answers<AtOriented<T>>& got) {
        const Exact<T> gap = oracle::gap<T>(at.box, at.other);
        const Exact<T> iou = oracle::iou(at.box, at.other);
        expect(got.point == oracle::meet(at.box, at.point), "contains");
        expect(got.other == (gap.above == 0), "two oriented boxes");
        expect(is_distance_of(got.distance, gap, lost()), "distance");
        expect(test::is_near(got.iou, iou, iou.above == 0 ? 0 : weight_error<T>) && got.iou >= 0 && got.iou <= 1,
               "iou");
        expect(got.ray == oracle::meet(at.box, at.ray) && got.ray == got.ray_entrance.has_value(), "ray");
        expect(got.segment == oracle::meet(at.box, at.segment) && got.segment == got.segment_entrance.has_value(),
               "segment");
        const Ray<T>& ray = at.ray;
        if (got.ray_entrance) {
            compare_entrance(at.box, *got.ray_entrance, {ray.t_min, ray.t_max}, ray.origin, ray.direction, {},
                             [&](T end) {
                                 return oracle::Convex<T>(Ray<T>{ray.origin, ray.direction, ray.t_min, end});
                             });
        }
        if (got.segment_entrance) {
            compare_entrance(at.box, *got.segment_entrance, {0, 1}, at.segment.a, at.segment.b, at.segment.a,
                             [&](T end) { return oracle::Convex<T>(at.segment, 0, end); });
        }
    }

private:
    /// What underflow may take from any reported number.
    [[nodiscard]] T lost() const { return 4 * (flushing_ ? least_normal<T> : least_positive<T>); }

    template <class Shape>
    void compare_solid(const Shape& shape, const Box<T>& bounds, const Answers<Capsule<T>>& got) {
        const Exact<T> gap = oracle::gap<T>(box_, shape);
        expect(got.is_valid == oracle::is_valid(shape), "is_valid");
        expect(got.intersects == (gap.above == 0), "intersects");
        expect(is_tight(got.bounds, bounds, 0), "bounds_of");
        expect(is_distance_of(got.distance, gap, lost()), "distance");
    }

    /// until(t) gives the line up to a time. It meets the box just after the hit, and not just before.
    template <class Until>
    void compare_entrance(const OrientedBox<T>& box, const Hit<T>& hit, Interval<T> range, const Vec3<T>& origin,
                          const Vec3<T>& head, const Vec3<T>& tail, const Until& until) {
        expect(range.t_enter <= hit.t && hit.t <= range.t_exit, "the entrance leaves the range");
        if (!is_finite_number(hit.t)) return;
        const auto meets_by = [&](T end) { return oracle::sign_of_gap<T>(box, until(end)) <= 0; };
        const long double error = std::abs(hit.t) * relative_distance_error<T> + lost();
        const T before = stepped(static_cast<T>(hit.t - error), -1), after = stepped(static_cast<T>(hit.t + error), 1);
        expect(meets_by(std::min(after, range.t_exit)) && (before < range.t_enter || !meets_by(before)),
               "the entrance's t");
        const bool starts_inside = is_finite_number(range.t_enter) && meets_by(range.t_enter);
        long double square = 0, along = 0, speed = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const long double start = component(origin, axis);
            const long double way = component(head, axis) - static_cast<long double>(component(tail, axis));
            const long double goal = start + hit.t * way;
            const long double slack =
                2 * error * std::abs(way) + 2 * std::abs(start) * relative_distance_error<T> + lost();
            expect(std::abs(goal) + slack > largest<T> || std::abs(component(hit.point, axis) - goal) <= slack,
                   "the entrance's point");
            const long double facing = component(hit.normal, axis);
            square += facing * facing;
            along += facing * way;
            speed += std::abs(way);
        }
        expect(starts_inside ? square == 0 : std::abs(square - 1) < 1e-6L && along <= 1e-6L * speed,
               "the entrance's normal");
    }

    void expect(bool holds, const char* what) {
        if (!holds && fault_ == nullptr) fault_ = what;
    }

    [[nodiscard]] T low(std::size_t axis) const { return component(box_.min, axis); }
    [[nodiscard]] T high(std::size_t axis) const { return component(box_.max, axis); }

    /// True if the two differ by no more than a few roundings of numbers of the given size.
    [[nodiscard]] bool is_about(long double a, long double b, long double size) const {
        const long double underflow = flushing_ ? least_normal<T> : least_positive<T>;
        return std::abs(a - b) <= documented_ulps * (size * std::numeric_limits<T>::epsilon() + underflow);
    }

    [[nodiscard]] bool is_near(T reported, const Exact<T>& exact, int ulps) const {
        const bool feels_flush =
            flushing_ && std::abs(exact.nearest) < least_normal<T> / std::numeric_limits<T>::epsilon();
        return (ulps == 0 ? reported == exact.nearest : exact.within(reported, ulps)) ||
               (feels_flush && is_about(reported, exact.nearest, std::abs(exact.nearest)));
    }

    /// True if `reported` holds `smallest`, and is at most that many ulps wider.
    template <class U>
    [[nodiscard]] bool is_tight(const Box<U>& reported, const Box<U>& smallest, int ulps) const {
        if (!oracle::is_valid(smallest)) return !oracle::is_valid(reported);
        const auto is_above = [&](U bound, U least) {
            const bool is_flushed = flushing_ && std::abs(least) <= least_normal<U> && bound <= 4 * least_normal<U>;
            return least <= bound && (bound <= stepped(least, ulps) || is_flushed);
        };
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (!is_above(component(reported.max, axis), component(smallest.max, axis))) return false;
            if (!is_above(-component(reported.min, axis), -component(smallest.min, axis))) return false;
        }
        return true;
    }

    [[nodiscard]] bool is_outward_float(const Box<float>& reported) const {
        const auto above = [](T x) {
            return static_cast<float>(x) < x ? stepped(static_cast<float>(x), 1) : static_cast<float>(x);
        };
        return is_tight(reported, box_of<float>([&](std::size_t axis) {
                            return std::pair{-above(-low(axis)), above(high(axis))};
                        }),
                        0);
    }

    /// True if max has moved by the amount and min by `low_sign` times that, each rounded to nearest.
    [[nodiscard]] bool is_edited(const Box<T>& reported, const Vec3<T>& amount, T low_sign) const {
        if (!oracle::is_valid(box_)) return !oracle::is_valid(reported);
        if (!oracle::is_valid(amount)) return true;
        const auto moved = [&](T bound, T by) {
            const T sum = oracle::sum(bound, by).nearest;
            return flushing_ && is_subnormal_number(sum) ? 0 : sum;
        };
        return same(reported, box_of<T>([&](std::size_t axis) {
                        const T by = component(amount, axis);
                        return std::pair{moved(low(axis), low_sign * by), moved(high(axis), by)};
                    }));
    }

    void compare_measures(const Answers<Edit<T>>& got) {
        const oracle::ExactMeasures<T> exact = oracle::measures(box_);
        const bool bounded = oracle::is_valid(box_.min) && oracle::is_valid(box_.max);
        long double center_size = 0;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            expect(is_near(component(got.size, axis), exact.size[axis], 0), "size");
            expect(!bounded || is_near(component(got.center, axis), exact.center[axis], 0), "center");
            center_size += std::abs(exact.center[axis].nearest);
        }
        expect(got.longest_axis == exact.longest_axis, "longest_axis");
        expect(is_near(got.mean_size, exact.mean_size, measure_ulps), "mean_size");
        expect(is_near(got.volume, exact.volume, measure_ulps), "volume");
        expect(is_near(got.surface_area, exact.surface_area, measure_ulps), "surface_area");
        expect(is_near(got.origin_radius, exact.origin_radius, measure_ulps), "origin_radius");
        expect(is_near(got.origin_radius_squared, exact.origin_radius_squared, measure_ulps), "origin_radius_squared");
        expect(is_near(got.origin_radius_xy, exact.origin_radius_xy, measure_ulps), "origin_radius_xy");
        expect(is_near(got.origin_radius_xy_squared, exact.origin_radius_xy_squared, measure_ulps),
               "origin_radius_xy_squared");
        const T radius = got.bounding_sphere.radius;
        const T least_radius = exact.half_diagonal.above;
        expect(oracle::holds(got.bounding_sphere, box_), "bounding_sphere leaves a corner out");
        expect(is_finite_number(radius) ? is_about(radius, least_radius, center_size + least_radius)
                                        : least_radius > largest<T> / 2,
               "bounding_sphere is too large");
    }

    void compare_distance(const Box<T>& other, T distance, T squared) {
        const oracle::ExactDistance<T> exact = oracle::distance(box_, other);
        expect(is_near(distance, exact.distance, documented_ulps), "distance");
        expect(is_near(squared, exact.squared, measure_ulps), "distance_squared");
    }

    template <class Path>
    void compare_line(const Path& path, const Vec3<T>& origin, Interval<T> range, const LineAnswers<T>& got) {
        const auto exact = oracle::clip(box_, path);
        expect(got.intersects == exact.has_value(), "intersects");
        expect(got.clip.has_value() == exact.has_value(), "clip");
        if (!exact || !got.clip) return expect(!got.entrance && !got.surface_hit, "a hit without an intersection");
        const auto [t_enter, t_exit] = *got.clip;
        expect(is_near(t_enter, exact->t_enter, documented_ulps), "clip's t_enter");
        expect(is_near(t_exit, exact->t_exit, documented_ulps), "clip's t_exit");
        expect(range.t_enter <= t_enter && t_enter <= t_exit && t_exit <= range.t_exit, "clip leaves the range");
        expect(got.entrance && got.entrance->t == t_enter, "entrance differs from clip");
        expect(is_hit(got.entrance, oracle::entrance(box_, path), origin, range), "entrance");
        expect(is_hit(got.surface_hit, oracle::surface_hit(box_, path), origin, range), "surface_hit");
    }

    [[nodiscard]] bool is_hit(const std::optional<Hit<T>>& hit, const std::optional<oracle::ExactHit<T>>& exact,
                              const Vec3<T>& origin, Interval<T> range) const {
        if (!hit || !exact) return !hit && !exact;
        bool right = is_near(hit->t, exact->t, exact->at_start ? 0 : documented_ulps) && range.t_enter <= hit->t &&
                     hit->t <= range.t_exit && same(hit->normal, exact->normal) && oracle::intersects(box_, hit->point);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const T x = component(hit->point, axis);
            const T facing = component(hit->normal, axis);
            const long double goal = std::clamp(exact->point[axis].nearest, -largest<T>, largest<T>);
            right = right && (facing != 0 ? x == (facing > 0 ? high(axis) : low(axis))
                                          : is_about(x, goal, std::abs(goal) + std::abs(component(origin, axis))));
        }
        return right;
    }

    Box<T> box_;
    bool flushing_;
    const char* fault_ = nullptr;
};

}  // namespace

template <class T, template <class> class Query>
std::string disagreement(const Box<T>& box, const Query<T>& query, Limits limits) {
    const auto ask = [&] {
        const FlushToZero mode(limits.no_subnormals);
        return answers_of(box, query);
    };
    Judge<T> judge(box, limits);
    judge.compare(query, ask());
    if (judge.fault() == nullptr) return {};
    return std::string("wrong: ") + judge.fault() + "\n  box   " + describe(box) + "\n  query " + describe(query);
}

template <class T, template <class> class Query>
std::string first_disagreement(int cases, Limits limits, std::uint64_t seed) {
    for (const Family family : all_families) {
        Generator<T> generator(seed, family, limits);
        for (int i = 0; i < cases; ++i) {
            const Box<T> box = generator.box();
            const std::string fault = disagreement(box, draw<Query>(generator, box), limits);
            if (!fault.empty()) return fault + "\n  in the family " + name_of(family);
        }
    }
    return {};
}

#define BOXEN_INSTANTIATE(T, Query)                                            \
    template std::string disagreement(const Box<T>&, const Query<T>&, Limits); \
    template std::string first_disagreement<T, Query>(int, Limits, std::uint64_t);
BOXEN_EACH_QUERY(BOXEN_INSTANTIATE, float)
BOXEN_EACH_QUERY(BOXEN_INSTANTIATE, double)

}  // namespace boxen::test
