#include "scene/clashes/beside.hpp"

#include "mesh/shapes/leaves.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {
namespace {

/// The edge from t.a to t.b, moved by e (t.c - t.a) and then by (e^2, e^3, e^4) on side 0, or the reverse on side 1.
template <Real T>
class MovedEdge {
public:
    explicit MovedEdge(const Triangle<T>& t) noexcept : edge_{t.a, t.b, t.a, 0, 1}, aside_(t.c) {}

    /// False if the edge is outside this one of the two solids all along.
    bool add_solid(const Part<T>& part, int solid, Meter& meter) {
        const auto count = [&](const Passage& passage, int sign) {
            for (int side = 0; side < 2; ++side) {
                if (passage.is_on_side[side] && side_of_start(passage.triangle, side) == -passage.heading)
                    windings_[side][solid] += sign * passage.heading * passage.weight;
            }
        };
        for_passages(part, way_out_of(part.bounds), meter, [&](const Passage& passage) { count(passage, 1); });
        const std::size_t before = passages_.size();
        for_passages(part, edge_, meter, [&](Passage passage) {
            const int from = side_of_near(passage.triangle, edge_.origin);
            passage.solid = solid;
            if (from == 0) count(passage, -1);
            if (from * side_of_near(passage.triangle, edge_.head) < 0) passages_.push_back(passage);
        });
        return passages_.size() > before || windings_[0][solid] != 0 || windings_[1][solid] != 0;
    }

    /// True if, on either side, some stretch that has a length is within both solids.
    bool has_common_stretch() {
        const auto is_in_both = [&] {
            return (windings_[0][0] != 0 && windings_[0][1] != 0) || (windings_[1][0] != 0 && windings_[1][1] != 0);
        };
        const auto is_earlier = [&](const Passage& p, const Passage& q) {
            const Piercing<T> first{edge_, p.triangle}, second{edge_, q.triangle};
            const int sign = sign_of<T>(
                [&](auto n) { return first.height(n) * second.speed(n) - second.height(n) * first.speed(n); });
            return p.heading * q.heading * sign < 0;
        };
        std::sort(passages_.begin(), passages_.end(), is_earlier);
        for (std::size_t i = 0; i < passages_.size(); ++i) {
            const Passage& passage = passages_[i];
            if (is_in_both() && (i == 0 || is_earlier(passages_[i - 1], passage))) return true;
            for (int side = 0; side < 2; ++side)
                windings_[side][passage.solid] -= passage.is_on_side[side] ? passage.heading * passage.weight : 0;
        }
        return is_in_both();
    }

private:
    /// Where a line that is moved alike passes a triangle, on one side or both.
    struct Passage {
        Triangle<T> triangle;
        int heading;  // 1 if it leaves by the front, else -1
        int weight;
        bool is_on_side[2];
        int solid = 0;
    };

    /// The shortest along an axis, from the start.
    [[nodiscard]] Line<T> way_out_of(const Box<T>& box) const noexcept {
        Line<T> ray{edge_.origin, {1, 0, 0}, {}, 0, inf<T>()};
        T least = inf<T>();
        for (int i = 0; i < 6; ++i) {
            const int axis = i / 2;
            const T way = i % 2 == 0 ? box.max[axis] - ray.origin[axis] : ray.origin[axis] - box.min[axis];
            if (!(way < least)) continue;
            least = way;
            ray.head = {};
            ray.head[axis] = i % 2 == 0 ? 1 : -1;
        }
        return ray;
    }

    /// For at least those within its range.
    void for_passages(const Part<T>& part, const Line<T>& line, Meter& meter, FunctionRef<void(Passage)> f) const {
        const WeightedMesh<T>& mesh = part.test.mesh();
        for_triangles_near<T>(mesh, line, meter, [&](const Triangle<T>& t, Index index) {
            const int weight = mesh.weight_of(index);
            if (weight == 0) return;
            const auto ab = sides_of_edge(line, t.a, t.b), bc = sides_of_edge(line, t.b, t.c);
            if (ab[0] != bc[0] && ab[1] != bc[1]) return;
            const auto ca = sides_of_edge(line, t.c, t.a);
            const auto passes = [&](std::size_t side) {
                return ab[side] != 0 && ab[side] == bc[side] && ab[side] == ca[side];
            };
            if (passes(0) || passes(1)) f({t, ab[passes(0) ? 0 : 1], weight, {passes(0), passes(1)}});
        });
    }

    /// The sign of the edge's value on each side. It is 0 only for an edge that is parallel to the line.
    [[nodiscard]] std::array<int, 2> sides_of_edge(const Line<T>& line, const Vec3<T>& p,
                                                   const Vec3<T>& q) const noexcept {
        const Arrow<T> edge{q, p}, direction{line.head, line.tail};
        int sign = side_of_edge(line, p, q);
        if (sign == 0) sign = -handedness(Arrow<T>{aside_, line.origin}, edge, direction);
        if (sign != 0) return {sign, sign};
        sign = side_once_moved(line, p, q);
        return {sign, -sign};
    }

    /// 1 if the moved start is in front of a triangle that has an area, else -1.
    [[nodiscard]] int side_of_start(const Triangle<T>& t, int side) const noexcept {
        int sign = side_of_near(t, edge_.origin);
        if (sign == 0) sign = side_of_near(t, aside_);
        for (int axis = 0; axis < 3 && sign == 0; ++axis) sign = (1 - 2 * side) * turn(t.a, t.b, t.c, axis);
        return sign;
    }

    Line<T> edge_;
    Vec3<T> aside_;
    int windings_[2][2] = {};        // by side and solid, just after the start
    std::vector<Passage> passages_;  // between the ends
};

}  // namespace

template <Real T>
bool overlap_beside(const Part<T>& own, const Part<T>& other, const Triangle<T>& t, Meter& meter) {
    MovedEdge<T> edge(t);
    return edge.add_solid(other, 1, meter) && edge.add_solid(own, 0, meter) && edge.has_common_stretch();
}

template bool overlap_beside(const Part<float>&, const Part<float>&, const Trianglef&, Meter&);
template bool overlap_beside(const Part<double>&, const Part<double>&, const Triangled&, Meter&);

}  // namespace boxen::detail
