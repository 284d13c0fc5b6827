#pragma once

// The verbs of Surface, over the Searches of its owner: a view with bvh(), and first_hit, any_hit, append_hits, cast,
// visit, sweep, nearest and nearest_each. They run on one thread, and a `keep` may be null.

#include "base/radix_sort.hpp"
#include "boxen/detail/surface.hpp"
#include "bvh/traverse/point_order.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/sweep/capsule_sweep.hpp"

namespace boxen::detail {

template <class Owner>
struct Searches;

template <class Owner, class Verbs>
BOXEN_HOT Searches<Owner> searches_of(const Verbs& verbs) noexcept {
    return {data_of(static_cast<const Owner&>(verbs))};
}

template <class Hit, class Owner, Real T>
std::vector<Hit> list_hits(Searches<Owner> searches, const Line<T>& line, Listed listed) {
    std::vector<Hit> hits;
    Meter meter;
    searches.append_hits(line, listed, hits, meter);
    return hits;
}

template <class Hit, Real T, class Owner>
Lists<Hit> list_hits_of_each(Searches<Owner> searches, Lines<T> lines, Listed listed, const Execution& execution) {
    return list_one_by_one<Hit>(lines.size(), execution, [&](std::size_t i, std::vector<Hit>& hits, Meter& meter) {
        searches.append_hits(lines[i], listed, hits, meter);
    });
}

template <Real T, class Owner, class Result>
void cast_each(const char* call, Searches<Owner> searches, Lines<T> lines, std::span<Result> hits,
               const Execution& execution) {
    answer_each(call, lines, hits, execution,
                [&](Lines<T> some, std::span<Result> results, Meter& meter) { searches.cast(some, results, meter); });
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::optional<Hit> Surface<T, Owner, Hit, Point, Contact>::first_hit(const LineQuery<T>& line) const {
    return searches_of<Owner>(*this).first_hit(line.line, nullptr);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::optional<Hit> Surface<T, Owner, Hit, Point, Contact>::first_kept_hit(const Line<T>& line,
                                                                          HitTest<Hit> keep) const {
    return searches_of<Owner>(*this).first_hit(line, &keep);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
bool Surface<T, Owner, Hit, Point, Contact>::any(const LineQuery<T>& line) const {
    return searches_of<Owner>(*this).any_hit(line.line, nullptr);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
bool Surface<T, Owner, Hit, Point, Contact>::any_kept_hit(const Line<T>& line, HitTest<Hit> keep) const {
    return searches_of<Owner>(*this).any_hit(line, &keep);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::vector<Hit> Surface<T, Owner, Hit, Point, Contact>::all_hits(const LineQuery<T>& line) const {
    return list_hits<Hit>(searches_of<Owner>(*this), line.line, Listed::all_hits);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::vector<Hit> Surface<T, Owner, Hit, Point, Contact>::crossings(const LineQuery<T>& line) const {
    return list_hits<Hit>(searches_of<Owner>(*this), line.line, Listed::crossings);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::first_hits(std::span<const Ray<T>> rays,
                                                        std::span<std::optional<Hit>> hits,
                                                        const Execution& execution) const {
    cast_each<T>("first_hits", searches_of<Owner>(*this), rays, hits, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::any_hits(std::span<const Ray<T>> rays, std::span<bool> hits,
                                                      const Execution& execution) const {
    cast_each<T>("any_hits", searches_of<Owner>(*this), rays, hits, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
Lists<Hit> Surface<T, Owner, Hit, Point, Contact>::all_hits_each(std::span<const Ray<T>> rays,
                                                                 const Execution& execution) const {
    return list_hits_of_each<Hit, T>(searches_of<Owner>(*this), rays, Listed::all_hits, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
Lists<Hit> Surface<T, Owner, Hit, Point, Contact>::crossings_each(std::span<const Ray<T>> rays,
                                                                  const Execution& execution) const {
    return list_hits_of_each<Hit, T>(searches_of<Owner>(*this), rays, Listed::crossings, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::first_hits(std::span<const Segment<T>> segments,
                                                        std::span<std::optional<Hit>> hits,
                                                        const Execution& execution) const {
    cast_each<T>("first_hits", searches_of<Owner>(*this), segments, hits, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::any_hits(std::span<const Segment<T>> segments, std::span<bool> hits,
                                                      const Execution& execution) const {
    cast_each<T>("any_hits", searches_of<Owner>(*this), segments, hits, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
Lists<Hit> Surface<T, Owner, Hit, Point, Contact>::all_hits_each(std::span<const Segment<T>> segments,
                                                                 const Execution& execution) const {
    return list_hits_of_each<Hit, T>(searches_of<Owner>(*this), segments, Listed::all_hits, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
Lists<Hit> Surface<T, Owner, Hit, Point, Contact>::crossings_each(std::span<const Segment<T>> segments,
                                                                  const Execution& execution) const {
    return list_hits_of_each<Hit, T>(searches_of<Owner>(*this), segments, Listed::crossings, execution);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::visit(const Query<T>& shape, IndexSink sink,
                                                   const Execution& execution) const {
    require_shape_for_triangles(shape.shape);
    run_alone(execution, [&](Meter& meter) { searches_of<Owner>(*this).visit(shape.shape, sink, meter); });
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::find(const Query<T>& shape, std::vector<Index>& out,
                                                  const Execution& execution) const {
    require_shape_for_triangles(shape.shape);
    out.clear();
    visit(shape, AppendTo{out}, execution);
    sort_indices(out, static_cast<const Owner&>(*this).size());
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::size_t Surface<T, Owner, Hit, Point, Contact>::count(const Query<T>& shape, const Execution& execution) const {
    std::size_t total = 0;
    for_each(
        shape, [&](Index /*item*/) { ++total; }, execution);
    return total;
}

template <Real T, class Owner, class Hit, class Point, class Contact>
Lists<Index> Surface<T, Owner, Hit, Point, Contact>::find_indexed(std::size_t count, ShapeAt<T> shape_at,
                                                                  const Execution& execution) const {
    return list_one_by_one<Index>(count, execution, [&](std::size_t i, std::vector<Index>& found, Meter& meter) {
        const Shape<T> shape = shape_at(i).shape;
        require_shape_for_triangles(shape);
        const std::size_t start = found.size();
        searches_of<Owner>(*this).visit(shape, AppendTo{found}, meter);
        sort_indices(std::span(found).subspan(start), static_cast<const Owner&>(*this).size());
    });
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::optional<Contact> Surface<T, Owner, Hit, Point, Contact>::sweep_kept(const Capsule<T>& capsule,
                                                                          const Vec3<T>& displacement,
                                                                          const IndexTest* keep,
                                                                          const Execution& execution) const {
    CapsuleSweep<T> moving(capsule, displacement);
    std::optional<Contact> contact;
    run_alone(execution, [&](Meter& meter) { contact = searches_of<Owner>(*this).sweep(moving, keep, meter); });
    return contact;
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::optional<Point> Surface<T, Owner, Hit, Point, Contact>::nearest(const Vec3<T>& point, T max_distance) const {
    std::optional<Point> found;
    Meter meter;
    searches_of<Owner>(*this).nearest_each({&point, 1}, max_distance, {&found, 1}, meter);
    return found;
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::optional<Point> Surface<T, Owner, Hit, Point, Contact>::nearest_kept(const Vec3<T>& point, T max_distance,
                                                                          IndexTest keep) const {
    Meter meter;
    return searches_of<Owner>(*this).nearest(point, max_distance, &keep, meter);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::nearest_each(std::span<const Vec3<T>> points,
                                                          std::span<std::optional<Point>> found,
                                                          const Execution& execution, T max_distance) const {
    const auto searches = searches_of<Owner>(*this);
    const auto answer = [&](std::span<const Vec3<T>> some, auto results, Meter& meter) {
        searches.nearest_each(some, max_distance, results, meter);
    };
    answer_along_curve("nearest_each", points, found, searches.bvh().bounds(), execution, answer);
}

}  // namespace boxen::detail
