#include "scene/clashes/solids.hpp"

#include "boxen/core/detail/parity.hpp"
#include "mesh/shapes/leaves.hpp"
#include "mesh/solid/edges.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {
namespace {

/// The line from t.a to t.b, moved by e (t.c - t.a) and then by (e^2, e^3, e^4) on side 0, or the reverse on side 1.
template <Real T>
class MovedLine {
public:
    /// Where it passes a triangle of one of two solids, on one side or both.
    struct Passage {
        Triangle<T> triangle;
        int heading;  // 1 if it leaves by the front, else -1
        bool is_on_side[2];
        int solid;
    };

    explicit MovedLine(const Triangle<T>& t) noexcept : line_{t.a, t.b, t.a, -inf<T>(), inf<T>()}, aside_(t.c) {}

    /// False if it passes no triangle of the mesh.
    bool add_passages(PlacedMesh<T> mesh, int solid, Meter& meter) {
        const std::size_t before = passages_.size();
        for_triangles_near<T>(mesh, line_, meter, [&](const Triangle<T>& t) {
            if (side_of_near(t, line_.origin) == 0 && side_of_near(t, line_.head) == 0) return;
            const auto ab = sides_of_edge(t.a, t.b), bc = sides_of_edge(t.b, t.c);
            if (ab[0] != bc[0] && ab[1] != bc[1]) return;
            const auto ca = sides_of_edge(t.c, t.a);
            const auto passes = [&](std::size_t side) {
                return ab[side] != 0 && ab[side] == bc[side] && ab[side] == ca[side];
            };
            if (passes(0) || passes(1)) passages_.push_back({t, ab[passes(0) ? 0 : 1], {passes(0), passes(1)}, solid});
        });
        return passages_.size() > before;
    }

    /// True if test(counts) holds on either side for some stretch of the line that has a length. The counts are those
    /// of the two solids.
    template <class Test>
    bool has_stretch_where(const Test& test) {
        const auto is_earlier = [&](const Passage& p, const Passage& q) {
            const Piercing<T> first{line_, p.triangle}, second{line_, q.triangle};
            return p.heading * q.heading * sign_of<T>([&](auto n) {
                       return first.height(n) * second.speed(n) - second.height(n) * first.speed(n);
                   }) <
                   0;
        };
        std::sort(passages_.begin(), passages_.end(), is_earlier);
        int counts[2][2] = {};
        for (std::size_t i = 0; i + 1 < passages_.size(); ++i) {
            const Passage& passage = passages_[i];
            for (int side = 0; side < 2; ++side)
                counts[side][passage.solid] += passage.is_on_side[side] ? passage.heading : 0;
            if ((test(counts[0]) || test(counts[1])) && is_earlier(passage, passages_[i + 1])) return true;
        }
        return false;
    }

private:
    /// The sign of the edge's value on each side. It is 0 only for an edge that is parallel to the line.
    [[nodiscard]] std::array<int, 2> sides_of_edge(const Vec3<T>& p, const Vec3<T>& q) const noexcept {
        const Arrow<T> edge{q, p}, direction{line_.head, line_.tail};
        int sign = side_of_edge(line_, p, q);
        if (sign == 0) sign = -handedness(Arrow<T>{aside_, line_.origin}, edge, direction);
        if (sign != 0) return {sign, sign};
        sign = side_once_moved(line_, p, q);
        return {sign, -sign};
    }

    Line<T> line_;
    Vec3<T> aside_;
    std::vector<Passage> passages_;
};

}  // namespace

template <Real T>
Solid<T>::Solid(const Instance<T>& its_instance, const Execution& execution)
    : instance(its_instance), shells(shells_of(instance.walked(), execution)), bounds(instance.bounds()) {
    const Mat4<T>& m = instance.matrix();
    const Vec3<T> zero,
        rows[] = {{m(0, 0), m(0, 1), m(0, 2)}, {m(1, 0), m(1, 1), m(1, 2)}, {m(2, 0), m(2, 1), m(2, 2)}};
    is_closed = shells.is_closed && handedness(Arrow{rows[0], zero}, Arrow{rows[1], zero}, Arrow{rows[2], zero}) != 0;
}

template <Real T>
bool Solid<T>::holds(const Vec3<T>& point, Meter& meter) const {
    if (!boxen::contains(bounds, point)) return false;
    int rays_out = shells.is_closed ? 0 : 1;  // that may still be found
    for (int i = 0; i < (shells.is_closed ? 1 : 6); ++i) {
        const AxisRay ray{i / 2, i % 2 == 0};
        int count = 0;
        for_triangles_near<T>(instance.placed(), ray.path_from(point), meter,
                              [&](const Triangle<T>& t) { count += crossing_on(ray, t, point); });
        if (!is_inside_by(count) && rays_out-- == 0) return false;
    }
    return true;
}

template <Real T>
bool Solid<T>::overlaps_beside(const Solid& other, const Triangle<T>& t, Meter& meter) const {
    MovedLine<T> line(t);
    return line.add_passages(other.instance.placed(), 1, meter) && line.add_passages(instance.placed(), 0, meter) &&
           line.has_stretch_where(
               [&](const int* counts) { return is_inside_by(counts[0]) && other.is_inside_by(counts[1]); });
}

template struct Solid<float>;
template struct Solid<double>;

}  // namespace boxen::detail
