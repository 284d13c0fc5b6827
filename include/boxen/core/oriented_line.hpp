#pragma once

// An oriented box against a ray or a segment: the slab test, with each time a ratio of two polynomials.

#include <optional>

#include "boxen/core/line.hpp"
#include "boxen/core/oriented_box.hpp"

namespace boxen {

namespace detail::inline BOXEN_ABI {

/// A valid line and a valid box.
template <Real T>
class OrientedPassage {
public:
    BOXEN_HOST_DEVICE OrientedPassage(const OrientedBox<T>& box, const Line<T>& line) noexcept
        : box_(box), line_(line), edges_(edges_of(box)) {
        is_beside_ = any_own_axis(box_, edges_, [&](const CrossAxis<T>& axis) {
            const int heading = sign_of<T>([&](auto n) { return speed(n, axis); });
            if (heading == 0) return side_along(axis, box_, line_.origin) != 0;
            const CrossAxis<T> ahead = heading > 0 ? axis : axis.reversed();
            const Wall in{ahead, ++slabs_, false}, out{ahead, slabs_, true};
            if (slabs_ == 1 || compare(in, entry_) > 0) entry_ = in;
            if (slabs_ == 1 || compare(out, exit_) < 0) exit_ = out;
            return entry_.slab != exit_.slab && compare(entry_, exit_) > 0;
        });
    }
    OrientedPassage(const OrientedPassage&) = delete;
    OrientedPassage& operator=(const OrientedPassage&) = delete;

    [[nodiscard]] BOXEN_HOST_DEVICE bool exists() const noexcept {
        return !is_beside_ && (slabs_ == 0 || (compare(entry_, line_.t_max) <= 0 && compare(exit_, line_.t_min) >= 0));
    }

    /// Of a passage that exists.
    [[nodiscard]] BOXEN_HOST_DEVICE Hit<T> entrance() const noexcept {
        if (slabs_ == 0) return {line_.t_min, line_.origin, {}};
        if (compare(entry_, line_.t_min) <= 0) {
            return {line_.t_min, point_at([&](auto n) { return n(line_.t_min); }, [](auto n) { return n(T{1}); }), {}};
        }
        const auto top = [&](auto n) { return way_to(n, entry_); };
        const auto bottom = [&](auto n) { return speed(n, entry_.axis); };
        const T t = clamp(narrow<T>(ratio_of<T>(top, bottom, tolerance)), line_.t_min, line_.t_max);
        const auto outward = [&](auto n) { return entry_.axis.reversed().term(n); };
        return {t, point_at(top, bottom), narrow<T>(unit_vector_of<T>(outward, tolerance))};
    }

private:
    static constexpr double tolerance = time_tolerance<T>;

    /// One side of a slab, whose axis points the way that the line goes.
    struct Wall {
        CrossAxis<T> axis;
        int slab;
        bool is_exit;
    };

    [[nodiscard]] BOXEN_HOST_DEVICE auto speed(auto n, const CrossAxis<T>& axis) const noexcept {
        return dot_term(axis.term(n), vector_term(n, line_.head, line_.tail));
    }

    [[nodiscard]] BOXEN_HOST_DEVICE auto way_to(auto n, const Wall& wall) const noexcept {
        const auto along = wall.axis.term(n);
        const auto middle = dot_term(along, vector_term(n, box_.center, line_.origin));
        const auto reach = reach_term(n, along, box_);
        return wall.is_exit ? middle + reach : middle - reach;
    }

    /// The sign of the first time less the second.
    [[nodiscard]] BOXEN_HOST_DEVICE int compare(const Wall& a, const Wall& b) const noexcept {
        return sign_of<T>([&](auto n) { return way_to(n, a) * speed(n, b.axis) - way_to(n, b) * speed(n, a.axis); });
    }

    [[nodiscard]] BOXEN_HOST_DEVICE int compare(const Wall& wall, const T& t) const noexcept {
        if (!is_finite(t)) return (to_bits(t) & sign_bit<T>) != 0 ? 1 : -1;
        return sign_of<T>([&](auto n) { return way_to(n, wall) - n(t) * speed(n, wall.axis); });
    }

    template <class Top, class Bottom>
    [[nodiscard]] BOXEN_HOST_DEVICE Vec3<T> point_at(const Top& top, const Bottom& bottom) const noexcept {
        Vec3<T> point = line_.origin;
        for (int axis = 0; axis < 3; ++axis) {
            if (line_.head[axis] == line_.tail[axis]) continue;
            const T& origin = line_.origin[axis];
            const auto scaled = [&](auto n) {
                return n(origin) * bottom(n) + top(n) * n(line_.head[axis], line_.tail[axis]);
            };
            point[axis] = narrow<T>(ratio_of<T>(scaled, bottom, tolerance, absolute(widen(origin))));
        }
        return point;
    }

    OrientedBox<T> box_;
    Line<T> line_;
    Edges<T> edges_;  // the walls point into them
    Wall entry_{};
    Wall exit_{};
    int slabs_ = 0;  // that the line crosses
    bool is_beside_ = false;
};

}  // namespace detail::inline BOXEN_ABI

inline namespace BOXEN_ABI {

/// True if a point of the ray or segment is in the box or on it. Exact.
template <Real T, detail::LineOf<T> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE bool intersects(const OrientedBox<T>& box, const Shape& line) noexcept {
    using namespace detail;
    return is_valid(box) && is_valid(as_line(line)) && OrientedPassage<T>(box, as_line(line)).exists();
}

/// The first point in the solid box, with the outward unit normal of its face. From inside, or on a face, that is the
/// line's start, with a zero normal. t has the error of a mesh hit's.
template <Real T, detail::LineOf<T> Shape>
[[nodiscard]] BOXEN_HOST_DEVICE std::optional<Hit<T>> entrance(const OrientedBox<T>& box, const Shape& line) noexcept {
    using namespace detail;
    if (!is_valid(box) || !is_valid(as_line(line))) return std::nullopt;
    const OrientedPassage<T> passage(box, as_line(line));
    if (!passage.exists()) return std::nullopt;
    return passage.entrance();
}

}  // namespace BOXEN_ABI
}  // namespace boxen
