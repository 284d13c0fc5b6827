#pragma once

// The distance between convex shapes, by the method of Gilbert, Johnson and Keerthi (1988) with every choice made by an
// exact sign. So it ends, at the very nearest feature, however flat or collapsed the shapes are.
//
// The shapes come as N convex hulls. The first, less each of the others, is one convex set, whose distance from the
// origin is sought. A vertex of that set is a choice of one point from each hull, and is never rounded.

#include "boxen/core/box.hpp"
#include "boxen/core/detail/vector_terms.hpp"

namespace boxen::detail::inline BOXEN_ABI {

/// The convex hull of finite points.
template <unsigned Count>
struct Hull {
    Vec3d points[Count];
};

/// The same for any number of points but none, which it does not own.
struct HullView {
    const Vec3d* points;
    int count;
};

/// The sum of two finite radii, which is never rounded.
struct Radii {
    double first;
    double second = 0;
};

template <int N>
class Gjk {
public:
    /// The hulls must outlive it.
    template <unsigned... Counts>
    BOXEN_HOST_DEVICE explicit Gjk(const Hull<Counts>&... hulls) noexcept
        : Gjk(HullView{hulls.points, int{Counts}}...) {}

    template <std::same_as<HullView>... Views>
    BOXEN_HOST_DEVICE explicit Gjk(Views... hulls) noexcept : hulls_{hulls...} {
        static_assert(sizeof...(Views) == N && N >= 2 && N <= 8);
        Vertex& best = face_.vertices[0];
        double least = estimated_square(best);
        for (int k = 0; k < N; ++k) {
            for (Vertex other = best; ++other.choice[k] < hulls_[k].count;) {
                if (const double square = estimated_square(other); square < least) {
                    least = square;
                    best = other;
                }
            }
        }
    }

    /// True if the distance is at most the radii (below them, if `is_strict`). Exact.
    [[nodiscard]] BOXEN_HOST_DEVICE bool is_within(Radii radii, bool is_strict = false) noexcept {
        const double reach = pin(pin(radii.first + radii.second) * (1 + 4 * roundoff<double>));
        while (compare(radii) >= (is_strict ? 0 : 1)) {
            if (!advance(reach)) return false;
        }
        return true;
    }

    /// Goes on to the nearest feature. The calls below are about the feature that was reached.
    BOXEN_HOST_DEVICE Gjk& settle() noexcept {
        while (advance(inf<double>())) continue;
        return *this;
    }

    /// The sign of the distance less the radii.
    [[nodiscard]] BOXEN_APART int compare(Radii radii) const noexcept {
        if (face_.size == 4) return radii.first > 0 || radii.second > 0 ? -1 : 0;
        return with_square([&](const auto& top, const auto& bottom) {
            return sign_of<double>([&](auto n) {
                const auto radius = n(radii.first, -radii.second);
                return top(n) - radius * radius * bottom(n);
            });
        });
    }

    /// By how much the distance exceeds a finite radius, or 0. Within 0.26 tolerance and 8 u, relatively.
    [[nodiscard]] BOXEN_APART double excess(double radius, double tolerance) const noexcept {
        if (face_.size == 4) return 0;
        return with_square([&](const auto& top, const auto& bottom) {
            // The root errs by an eighth of the tolerance, and taking away at most half of it doubles that.
            const auto a = top(AsEstimate<double>{});
            const auto b = bottom(AsEstimate<double>{});
            if (a.is_sharp(tolerance, a.value) && b.is_sharp(tolerance, b.value)) {
                const double distance = divide(square_root(a.value), square_root(b.value));
                if (is_finite(distance) && distance / 2 >= radius) return pin(distance - radius);
            }
            return exact_excess(top(AsExact{}), bottom(AsExact{}), radius);
        });
    }

    /// The unit vector along the shortest way to the first hull from the others; zero if they meet.
    [[nodiscard]] BOXEN_HOST_DEVICE Vec3d direction(double tolerance) const noexcept {
        if (face_.size == 4) return {};
        return with_direction(face_, [&](const auto& vector) { return unit_vector_of<double>(vector, tolerance); });
    }

    /// The sign of the dot product of that with a vector.
    [[nodiscard]] BOXEN_HOST_DEVICE int heading(const Vec3d& v) const noexcept {
        if (face_.size == 4) return 0;
        return with_direction(face_, [&](const auto& vector) {
            return sign_of<double>([&](auto n) { return dot_term(vector(n), vector_term(n, v)); });
        });
    }

    /// The nearest points of the first hull and of the second. Each weight in them is within the tolerance.
    [[nodiscard]] BOXEN_HOST_DEVICE std::array<Vec3d, 2> points(double tolerance) const noexcept {
        double weights[4] = {};
        for (int i = 1; i < face_.size; ++i) weights[i] = weight(i, tolerance);
        std::array<Vec3d, 2> nearest;
        for (int k = 0; k < 2; ++k) {
            for (int axis = 0; axis < 3; ++axis) {
                // By steps from a corner, so that far coordinates are rounded once; in halves, so that none overflows.
                const auto at = [&](int i) { return point(face_.vertices[i], k)[axis]; };
                double half_step = 0, low = at(0), high = at(0);
                for (int i = 1; i < face_.size; ++i) {
                    half_step = pin(half_step + pin(weights[i] * pin(pin(at(i) / 2) - pin(at(0) / 2))));
                    low = minimum(low, at(i));
                    high = maximum(high, at(i));
                }
                nearest[k == 0 ? 0 : 1][axis] = clamp(pin(2 * pin(pin(at(0) / 2) + half_step)), low, high);
            }
        }
        return nearest;
    }

private:
    struct Vertex {
        int choice[unsigned{N}] = {};
    };

    /// Vertices that are affinely independent.
    struct Face {
        Vertex vertices[4];
        int size = 1;
        bool is_through_origin = false;  // only known for three
    };

    [[nodiscard]] BOXEN_HOT const Vec3d& point(const Vertex& w, int k) const noexcept {
        return hulls_[k].points[w.choice[k]];
    }

    /// first(), less term(k) for each k from `K` on.
    template <int K, class First, class Term>
    [[nodiscard]] BOXEN_HOT static auto less(const First& first, const Term& term) noexcept {
        if constexpr (K == N) {
            return first();
        } else {
            return less<K + 1>([&] { return first() - term(K); }, term);
        }
    }

    [[nodiscard]] BOXEN_APART auto position(auto n, const Vertex& w) const noexcept {
        return vector_of([&](int axis) {
            return less<2>([&] { return n(point(w, 0)[axis], point(w, 1)[axis]); },
                           [&](int k) { return n(point(w, k)[axis]); });
        });
    }

    [[nodiscard]] BOXEN_APART auto way(auto n, const Vertex& from, const Vertex& to) const noexcept {
        return vector_of([&](int axis) {
            const auto term = [&](int k) { return n(point(to, k)[axis], point(from, k)[axis]); };
            return less<1>([&] { return term(0); }, term);
        });
    }

    [[nodiscard]] BOXEN_HOT auto edge(auto n, const Face& face, int i) const noexcept {
        return way(n, face.vertices[0], face.vertices[i]);
    }

    [[nodiscard]] BOXEN_HOST_DEVICE auto normal(auto n, const Face& face) const noexcept {
        return cross_term(edge(n, face, 1), edge(n, face, 2));
    }

    [[nodiscard]] BOXEN_HOST_DEVICE auto height(auto n, const Face& face) const noexcept {
        return dot_term(normal(n, face), position(n, face.vertices[0]));
    }

    [[nodiscard]] BOXEN_HOST_DEVICE double estimated_square(const Vertex& w) const noexcept {
        const Vec3d v = value_of(position(AsEstimate<double>{}, w));
        return sum_of_squares(v.x, v.y, v.z);
    }

    /// Gives use(vector), for a polynomial along the nearest point of the face's affine hull.
    template <class Use>
    [[nodiscard]] BOXEN_HOT auto with_direction(const Face& face, const Use& use) const noexcept {
        if (face.size == 1) return use([&](auto n) { return position(n, face.vertices[0]); });
        if (face.size == 2) {
            return use([&](auto n) {
                const auto e = edge(n, face, 1);
                return cross_term(e, cross_term(position(n, face.vertices[0]), e));
            });
        }
        const auto outward = [&](auto n) { return normal(n, face); };
        return face.is_through_origin ? decltype(use(outward)){} : use(outward);
    }

    /// Gives use(top, bottom), for two polynomials whose ratio is the squared distance.
    template <class Use>
    [[nodiscard]] BOXEN_HOT auto with_square(const Use& use) const noexcept {
        const auto first = [&](auto n) { return position(n, face_.vertices[0]); };
        if (face_.size == 1) return use([&](auto n) { return square_term(first(n)); }, [](auto n) { return n(1.0); });
        if (face_.size == 2) {
            return use([&](auto n) { return square_term(cross_term(first(n), edge(n, face_, 1))); },
                       [&](auto n) { return square_term(edge(n, face_, 1)); });
        }
        const auto top = [&](auto n) {
            const auto volume = height(n, face_);
            return volume * volume;
        };
        return use(top, [&](auto n) { return square_term(normal(n, face_)); });
    }

    // With d^2 = top / bottom, d - r is (top - r^2 bottom) / (bottom (d + r)), in which nothing rounded cancels.
    [[nodiscard]] BOXEN_HOST_DEVICE static double exact_excess(const auto& top, const auto& bottom,
                                                               double radius) noexcept {
        const AsExact n;
        double root = root_of_quotient(top.limbs(), bottom.limbs());
        if (radius == 0) return root;
        const auto surplus = top - n(radius) * n(radius) * bottom;
        if (surplus.sign() <= 0) return 0;
        const double unit = is_finite(root) ? 1 : 16;
        if (unit != 1) root = root_of_quotient(top.limbs(), (bottom * n(unit * unit)).limbs());
        return minimum(quotient(surplus.limbs(), (bottom * (n(root) * n(unit) + n(radius))).limbs()), pin(root * unit));
    }

    /// The weight in the nearest point of a vertex that is not the first.
    [[nodiscard]] BOXEN_HOST_DEVICE double weight(int i, double tolerance) const noexcept {
        const auto first = [&](auto n) { return position(n, face_.vertices[0]); };
        const auto side = [&](auto n, int steps) { return edge(n, face_, (i - 1 + steps) % (face_.size - 1) + 1); };
        // Along `dual`, the other edges do not move the nearest point, and the way from there to the origin is zero.
        const auto share = [&](const auto& dual) {
            return -ratio_of<double>([&](auto n) { return dot_term(dual(n), first(n)); },
                                     [&](auto n) { return dot_term(dual(n), side(n, 0)); }, tolerance, 1);
        };
        if (face_.size == 2) return share([&](auto n) { return side(n, 0); });
        if (face_.size == 3) return share([&](auto n) { return cross_term(normal(n, face_), side(n, 1)); });
        return share([&](auto n) { return cross_term(side(n, 1), side(n, 2)); });
    }

    /// True if a step from the nearest point of the face's affine hull towards the vertex comes nearer.
    [[nodiscard]] BOXEN_APART bool is_improved_by(const Face& face, const Vertex& w) const noexcept {
        return with_direction(face, [&](const auto& vector) {
            return sign_of<double>([&](auto n) { return dot_term(vector(n), way(n, face.vertices[0], w)); }) < 0;
        });
    }

    /// Some of a face's vertices. Three are put in the order in which their normal points away from the origin.
    [[nodiscard]] BOXEN_APART Face part_of(const Face& whole, unsigned members) const noexcept {
        Face part;
        for (part.size = 0; members != 0; members &= members - 1) {
            part.vertices[part.size++] = whole.vertices[std::countr_zero(members)];
        }
        if (part.size != 3) return part;
        const int side = sign_of<double>([&](auto n) { return height(n, part); });
        part.is_through_origin = side == 0;
        if (side < 0) std::swap(part.vertices[1], part.vertices[2]);
        return part;
    }

    // The part that holds the nearest point is the one whose members each improve the rest, and that no other vertex
    // improves. The new vertex is a member.
    BOXEN_APART void add(const Vertex& w) noexcept {
        Face whole = face_;
        const unsigned newest = 1U << whole.size;
        whole.vertices[whole.size++] = w;
        for (unsigned members = newest; members < 2 * newest; ++members) {
            face_ = part_of(whole, members);
            bool is_nearest = true;
            for (int i = 0; i + 1 < whole.size && is_nearest; ++i) {
                is_nearest = (members >> i & 1) != 0
                                 ? is_improved_by(part_of(whole, members ^ 1U << i), whole.vertices[i])
                                 : !is_improved_by(face_, whole.vertices[i]);
            }
            if (is_nearest) return;
        }
    }

    /// True if two of the face's vertices differ only in having these two points of hull k.
    [[nodiscard]] BOXEN_APART bool runs_along(int k, int from, int to) const noexcept {
        for (int i = 0; i < face_.size; ++i) {
            for (int j = 0; j < face_.size; ++j) {
                const Vertex& a = face_.vertices[i];
                const Vertex& b = face_.vertices[j];
                bool is_match = a.choice[k] == from && b.choice[k] == to;
                for (int other = 0; other < N; ++other) is_match &= other == k || a.choice[other] == b.choice[other];
                if (is_match) return true;
            }
        }
        return false;
    }

    struct Guess {
        Vertex lowest;
        bool is_beyond_reach;
    };

    // Along any unit vector, the lowest vertex bounds the distance from below. Its height is a sum of N + 1 dot
    // products of rounded differences, so it errs by under (2 N + 5) u size, in any order of steps. The vector's length
    // is within 8 u of 1, and a magnitude is at least tiny / u, so 256 u covers that and each underflow as well.
    [[nodiscard]] BOXEN_HOST_DEVICE Guess guess(double reach) const noexcept {
        const AsEstimate<double> n;
        const Vertex& base = face_.vertices[0];
        const Vec3d v = with_direction(face_, [&](const auto& vector) { return value_of(vector(n)); });
        const double length = norm(v.x, v.y, v.z);
        if (!is_finite(length) || length < tiny<double>) return {base, false};
        const Vec3d unit{divide(v.x, length), divide(v.y, length), divide(v.z, length)};
        const auto start = position(n, base);
        double least = rounded_dot(unit, value_of(start));
        double size = one_norm_term(start).magnitude;
        Vertex lowest = base;
        for (int k = 0; k < N; ++k) {
            double drop = 0;
            for (int i = 0; i < hulls_[k].count; ++i) {
                const auto step = vector_term(n, hulls_[k].points[i], point(base, k));
                const double rise = rounded_dot(unit, value_of(step)) * (k == 0 ? 1 : -1);
                size = pin(size + one_norm_term(step).magnitude);
                lowest.choice[k] = rise < drop ? i : lowest.choice[k];
                drop = minimum(rise, drop);
            }
            least = pin(least + drop);
        }
        return {lowest, is_finite(reach) && is_finite(pin(2 * size)) &&
                            pin(least - pin(256 * roundoff<double> * size)) > reach};
    }

    /// Moves to a nearer face. False if there is none, or surely none within reach.
    BOXEN_APART bool advance(double reach) noexcept {
        if (face_.size == 4) return false;
        const auto [lowest, is_beyond_reach] = guess(reach);
        if (is_beyond_reach) return false;
        const Vertex base = face_.vertices[0];
        // What runs along the face cannot improve it, and is a tie that only big integers could tell.
        const auto takes = [&](const Vertex& w) {
            bool leaves_face = false;
            for (int k = 0; k < N; ++k) {
                leaves_face |= w.choice[k] != base.choice[k] && !runs_along(k, base.choice[k], w.choice[k]);
            }
            if (!leaves_face || !is_improved_by(face_, w)) return false;
            add(w);
            return true;
        };
        if (takes(lowest)) return true;
        // If any vertex improves, one does that differs in a single hull.
        for (int k = 0; k < N; ++k) {
            Vertex other = base;
            for (other.choice[k] = 0; other.choice[k] < hulls_[k].count; ++other.choice[k]) {
                if (takes(other)) return true;
            }
        }
        return false;
    }

    HullView hulls_[unsigned{N}];
    Face face_;
};

template <unsigned... Counts>
Gjk(const Hull<Counts>&...) -> Gjk<int{sizeof...(Counts)}>;

/// The corners of a box that is not empty, with the largest double in place of infinity.
template <Real T>
BOXEN_HOST_DEVICE Hull<8> hull_of(const Box<T>& box) noexcept {
    Hull<8> corners;
    for (int i = 0; i < 8; ++i) {
        for (int axis = 0; axis < 3; ++axis) {
            const bool is_high = (i >> axis & 1) != 0;
            const T& bound = (is_high ? box.max : box.min)[axis];
            corners.points[i][axis] = is_finite(bound) ? widen(bound) : is_high ? largest<double> : -largest<double>;
        }
    }
    return corners;
}

template <Real T, class... More>
BOXEN_HOST_DEVICE Hull<1 + sizeof...(More)> hull_of(const Vec3<T>& first, const More&... more) noexcept {
    return {{widen(first), widen(more)...}};
}

}  // namespace boxen::detail::inline BOXEN_ABI
