#pragma once

// The verbs of Surface, over the Searches of its owner: a view with bvh() and size(), and first_hit, any_hit,
// append_hits, cast, visit, offer_to, for_obstacles_in, contact_of, nearest and nearest_each. They run on one thread,
// and a `keep` may be null.

#include "boxen/detail/surface.hpp"
#include "boxes/batches.hpp"
#include "bvh/traverse/point_order.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/sweep/capsule_sweep.hpp"
#include "mesh/sweep/push_out.hpp"
#include "mesh/sweep/slide.hpp"

namespace boxen::detail {

template <class Owner>
struct Searches;

template <class Owner, class Verbs>
BOXEN_HOT Searches<Owner> searches_of(const Verbs& verbs) noexcept {
    return {data_of(static_cast<const Owner&>(verbs))};
}

template <class Hit, class Owner, Real T>
std::vector<Hit> hits_along(Searches<Owner> searches, const Line<T>& line, Listed listed) {
    std::vector<Hit> hits;
    Meter meter;
    searches.append_hits(line, listed, hits, meter);
    return hits;
}

/// Calls f(level).
template <Real T, class Owner, class F>
void in_level(Searches<Owner> searches, const IndexTest* keep, const Execution& execution, const F& f) {
    run_alone(execution, [&](Meter& meter) {
        const auto offer = [&](CapsuleSweep<T>& moving) { searches.offer_to(moving, keep, meter); };
        const auto list = [&](const Box<T>& box, TakeObstacle<T> take) {
            searches.for_obstacles_in(box, keep, take, meter);
        };
        f(Level<T>{offer, list, meter});
    });
}

template <Real T, class Owner, class Hit, class Point, class Contact>
template <class F>
auto Surface<T, Owner, Hit, Point, Contact>::with_searches(std::size_t /*count*/, const Execution& execution,
                                                           const F& f) const {
    return f(searches_of<Owner>(*this), execution);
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
    return hits_along<Hit>(searches_of<Owner>(*this), line.line, Listed::all_hits);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
std::vector<Hit> Surface<T, Owner, Hit, Point, Contact>::crossings(const LineQuery<T>& line) const {
    return hits_along<Hit>(searches_of<Owner>(*this), line.line, Listed::crossings);
}

template <Real T, class Owner, class Hit, class Point, class Contact>
void Surface<T, Owner, Hit, Point, Contact>::visit(const Query<T>& shape, IndexSink sink,
                                                   const Execution& execution) const {
    run_alone(execution, [&](Meter& meter) { searches_of<Owner>(*this).visit(shape.shape, meter, sink); });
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
std::optional<Contact> Surface<T, Owner, Hit, Point, Contact>::sweep_kept(const Capsule<T>& capsule,
                                                                          const Vec3<T>& displacement,
                                                                          const IndexTest* keep,
                                                                          const Execution& execution) const {
    std::optional<Contact> contact;
    in_level<T>(searches_of<Owner>(*this), keep, execution, [&](const Level<T>& level) {
        if (const auto touch = CapsuleSweep<T>(capsule, displacement).run(level))
            contact = Searches<Owner>::contact_of(*touch);
    });
    return contact;
}

template <Real T, class Owner, class Hit, class Point, class Contact>
Slide<T, Contact> Surface<T, Owner, Hit, Point, Contact>::slide_kept(const Capsule<T>& capsule,
                                                                     const Vec3<T>& displacement, const IndexTest* keep,
                                                                     const Execution& execution) const {
    Slide<T, Contact> slide;
    in_level<T>(searches_of<Owner>(*this), keep, execution, [&](const Level<T>& level) {
        const Slide<T, Touch<T>> found = slide_through(level, capsule, displacement);
        slide.displacement = found.displacement;
        for (const Touch<T>& touch : found.contacts) slide.contacts.push_back(Searches<Owner>::contact_of(touch));
    });
    return slide;
}

template <Real T, class Owner, class Hit, class Point, class Contact>
Vec3<T> Surface<T, Owner, Hit, Point, Contact>::push_out_of_kept(const Capsule<T>& capsule, const IndexTest* keep,
                                                                 const Execution& execution) const {
    Vec3<T> move;
    in_level<T>(searches_of<Owner>(*this), keep, execution,
                [&](const Level<T>& level) { move = way_out_of(level, capsule); });
    return move;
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
