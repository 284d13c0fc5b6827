#pragma once

#include "boxen/detail/batches.hpp"

namespace boxen::detail {

template <class Hit>
using HitTest = FunctionRef<bool(const Hit&)>;

template <class S, class T>
concept QueryableButNoLine = Queryable<S, T> && !LineOf<S, T>;

template <class S, class T>
concept SphereOrCapsule = OneOf<S, Sphere<T>, Capsule<T>>;

/// The verbs that a Mesh and a Scene share. An item is a triangle of a mesh, or an instance of a scene. Of equal
/// results, the lowest instance comes first, and then the lowest index. A `keep` is asked in any order, and not about
/// all.
template <Real T, class Owner, class Hit, class Point, class Contact>
class Surface : public Batches<T, Surface<T, Owner, Hit, Point, Contact>, Hit> {
public:
    /// The hit of a ray or segment with the least t.
    [[nodiscard]] std::optional<Hit> first_hit(const LineQuery<T>& line) const;
    /// Every hit, by t. Both triangles at a shared edge are listed.
    [[nodiscard]] std::vector<Hit> all_hits(const LineQuery<T>& line) const;
    [[nodiscard]] bool any(const LineQuery<T>& line) const;

    /// The same among the hits for which keep(hit) is true.
    template <std::predicate<const Hit&> Keep>
    [[nodiscard]] BOXEN_INLINE std::optional<Hit> first_hit(const LineQuery<T>& line, Keep&& keep) const {
        return first_kept_hit(line.line, as_test<const Hit&>(keep));
    }
    template <LineOf<T> Path, std::predicate<const Hit&> Keep>
    [[nodiscard]] BOXEN_INLINE bool any(const Path& line, Keep&& keep) const {
        return any_kept_hit(as_line(line), as_test<const Hit&>(keep));
    }

    /// The part of all_hits that the line would keep if it were moved aside by an infinitesimal: one hit for each
    /// passage, so an even number through a closed mesh. The ends of its range stay closed.
    [[nodiscard]] std::vector<Hit> crossings(const LineQuery<T>& line) const;

    /// crossings(ray) for each ray. The other batches of lines, and of shapes, are those of Batches.
    [[nodiscard]] BOXEN_INLINE Lists<Hit> crossings_each(std::span<const Ray<T>> rays,
                                                         const Execution& execution = {}) const {
        return this->list_hits(rays, Listed::crossings, execution);
    }
    [[nodiscard]] BOXEN_INLINE Lists<Hit> crossings_each(std::span<const Segment<T>> segments,
                                                         const Execution& execution = {}) const {
        return this->list_hits(segments, Listed::crossings, execution);
    }

    /// The items that intersect the shape, ascending; for a line, those of all_hits. It takes every shape that a
    /// BoxTree does but an Interior, for which these calls throw std::invalid_argument.
    template <Queryable<T> Shape>
    [[nodiscard]] BOXEN_INLINE std::vector<Index> find(const Shape& shape, const Execution& execution = {}) const {
        std::vector<Index> found;
        find(Query<T>(shape), found, execution);
        return found;
    }
    /// The same, refilling the caller's vector.
    void find(const Query<T>& shape, std::vector<Index>& out, const Execution& execution = {}) const;
    [[nodiscard]] std::size_t count(const Query<T>& shape, const Execution& execution = {}) const;
    template <QueryableButNoLine<T> Shape = Box<T>>
    [[nodiscard]] BOXEN_INLINE bool any(const Shape& shape, const Execution& execution = {}) const {
        return any(
            shape, [](Index /*item*/) { return true; }, execution);
    }

    // Three numbers in braces are a point, and other braces a box.
    [[nodiscard]] BOXEN_INLINE std::vector<Index> find(const Box<T>& box, const Execution& execution = {}) const {
        return find<Box<T>>(box, execution);
    }
    [[nodiscard]] BOXEN_INLINE bool any(const Box<T>& box) const { return any<Box<T>>(box); }
    template <std::size_t Count, class... Rest>
    requires Three<Count> BOXEN_INLINE auto find(const T (&point)[Count], Rest&&... rest) const {
        return find(Vec3<T>::from(point), rest...);
    }
    template <std::size_t Count, class... Rest>
    requires Three<Count>
    [[nodiscard]] BOXEN_INLINE bool any(const T (&point)[Count], Rest&&... rest) const {
        return any(Vec3<T>::from(point), rest...);
    }

    /// `any` among the items for which keep(index) is true.
    template <QueryableButNoLine<T> Shape = Box<T>, std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE bool any(const Shape& shape, Keep&& keep, const Execution& execution = {}) const {
        bool is_found = false;
        for_each(
            shape,
            [&](Index item) {
                is_found = static_cast<bool>(keep(item));
                return !is_found;
            },
            execution);
        return is_found;
    }

    /// Calls f(index) for the items of `find` in any order, without allocating. f may return false to stop.
    template <std::invocable<Index> F>
    BOXEN_INLINE void for_each(const Query<T>& shape, F&& f, const Execution& execution = {}) const {
        visit(shape, each_index_to(f), execution);
    }

    // Below, `keep(index)` says which items count.

    /// The first contact of a moving shape. Moved by t * displacement, or all the way if there is none, it has passed
    /// through no triangle, and overlaps none that it did not at the start. That also holds for its position as you
    /// round it. Resting, sliding and leaving are free. A shape that starts sunk into a surface goes no deeper, but
    /// passes that surface's inner edges at the same depth. The gap that is left is at most 2^-20 of the radius plus
    /// the sizes of the three coordinates and of those of the move, or 2^-45 in double.
    [[nodiscard]] BOXEN_INLINE std::optional<Contact> sweep(const Capsule<T>& capsule, const Vec3<T>& displacement,
                                                            const Execution& execution = {}) const {
        return sweep_kept(capsule, displacement, nullptr, execution);
    }
    [[nodiscard]] BOXEN_INLINE std::optional<Contact> sweep(const Sphere<T>& sphere, const Vec3<T>& displacement,
                                                            const Execution& execution = {}) const {
        return sweep(as_capsule<T>(sphere), displacement, execution);
    }
    template <std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE std::optional<Contact> sweep(const Capsule<T>& capsule, const Vec3<T>& displacement,
                                                            Keep&& keep, const Execution& execution = {}) const {
        return with_test(keep,
                         [&](const IndexTest* test) { return sweep_kept(capsule, displacement, test, execution); });
    }
    template <std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE std::optional<Contact> sweep(const Sphere<T>& sphere, const Vec3<T>& displacement,
                                                            Keep&& keep, const Execution& execution = {}) const {
        return sweep(as_capsule<T>(sphere), displacement, keep, execution);
    }

    /// Sweeps the shape, and slides it along what it meets with the rest of the move. It follows a crease, and comes to
    /// rest in a corner. Add the result's displacement to its centre or both its ends: the promises of `sweep` then
    /// hold.
    template <SphereOrCapsule<T> Shape>
    [[nodiscard]] BOXEN_INLINE Slide<T, Contact> move_and_slide(const Shape& shape, const Vec3<T>& displacement,
                                                                const Execution& execution = {}) const {
        return slide_kept(as_capsule<T>(shape), displacement, nullptr, execution);
    }
    template <SphereOrCapsule<T> Shape, std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE Slide<T, Contact> move_and_slide(const Shape& shape, const Vec3<T>& displacement,
                                                                Keep&& keep, const Execution& execution = {}) const {
        return with_test(keep, [&](const IndexTest* test) {
            return slide_kept(as_capsule<T>(shape), displacement, test, execution);
        });
    }

    /// A short move after which the shape overlaps no triangle, and has passed through none; zero if it overlaps none.
    /// Where there is no room for it, the move leaves it as little sunk as it can be there.
    template <SphereOrCapsule<T> Shape>
    [[nodiscard]] BOXEN_INLINE Vec3<T> push_out(const Shape& shape, const Execution& execution = {}) const {
        return push_out_of_kept(as_capsule<T>(shape), nullptr, execution);
    }
    template <SphereOrCapsule<T> Shape, std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE Vec3<T> push_out(const Shape& shape, Keep&& keep,
                                                const Execution& execution = {}) const {
        return with_test(
            keep, [&](const IndexTest* test) { return push_out_of_kept(as_capsule<T>(shape), test, execution); });
    }

    /// The triangle with the least distance(triangle, point), if that is at most `max_distance`. They are ranked in
    /// double, before the distance is rounded. u and v have the error of a hit's.
    [[nodiscard]] std::optional<Point> nearest(const Vec3<T>& point, T max_distance = stored_infinity<T>) const;

    /// The same among the items for which keep(index) is true.
    template <std::predicate<Index> Keep>
    [[nodiscard]] BOXEN_INLINE std::optional<Point> nearest(const Vec3<T>& point, T max_distance, Keep&& keep) const {
        return nearest_kept(point, max_distance, as_test<Index>(keep));
    }

    /// found[i] = nearest(points[i], max_distance). Lengths that differ throw std::invalid_argument. A floating-point
    /// distance may also come before the execution; an integer there is a count of threads.
    void nearest_each(std::span<const Vec3<T>> points, std::span<std::optional<Point>> found,
                      const Execution& execution = {}, T max_distance = stored_infinity<T>) const;
    template <std::floating_point Distance, ExecutionLike How = Execution>
    BOXEN_INLINE void nearest_each(std::span<const Vec3<T>> points, std::span<std::optional<Point>> found,
                                   Distance max_distance, const How& execution = {}) const {
        nearest_each(points, found, execution, static_cast<T>(max_distance));
    }

private:
    friend Batches<T, Surface, Hit>;

    template <class Keep, class F>
    BOXEN_INLINE static auto with_test(Keep& keep, const F& f) {
        const auto test = as_test<Index>(keep);
        const IndexTest kept = test;
        return f(&kept);
    }

    template <class F>
    auto with_searches(std::size_t count, const Execution& execution, const F& f) const;
    [[nodiscard]] std::optional<Hit> first_kept_hit(const Line<T>& line, HitTest<Hit> keep) const;
    [[nodiscard]] bool any_kept_hit(const Line<T>& line, HitTest<Hit> keep) const;
    void visit(const Query<T>& shape, IndexSink sink, const Execution& execution) const;
    [[nodiscard]] std::optional<Contact> sweep_kept(const Capsule<T>& capsule, const Vec3<T>& displacement,
                                                    const IndexTest* keep, const Execution& execution) const;
    [[nodiscard]] Slide<T, Contact> slide_kept(const Capsule<T>& capsule, const Vec3<T>& displacement,
                                               const IndexTest* keep, const Execution& execution) const;
    [[nodiscard]] Vec3<T> push_out_of_kept(const Capsule<T>& capsule, const IndexTest* keep,
                                           const Execution& execution) const;
    [[nodiscard]] std::optional<Point> nearest_kept(const Vec3<T>& point, T max_distance, IndexTest keep) const;
};

}  // namespace boxen::detail
