#include "scene/clashes/part.hpp"

#include "mesh/shapes/leaves.hpp"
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
        int weight;
        bool is_on_side[2];
        int solid;
    };

    explicit MovedLine(const Triangle<T>& t) noexcept : line_{t.a, t.b, t.a, -inf<T>(), inf<T>()}, aside_(t.c) {}

    /// False if it passes no triangle of the mesh.
    bool add_passages(const WeightedMesh<T>& mesh, int solid, Meter& meter) {
        const std::size_t before = passages_.size();
        for_triangles_near<T>(mesh, line_, meter, [&](const Triangle<T>& t, Index index) {
            const int weight = mesh.weight_of(index);
            if (weight == 0) return;
            if (side_of_near(t, line_.origin) == 0 && side_of_near(t, line_.head) == 0) return;
            const auto ab = sides_of_edge(t.a, t.b), bc = sides_of_edge(t.b, t.c);
            if (ab[0] != bc[0] && ab[1] != bc[1]) return;
            const auto ca = sides_of_edge(t.c, t.a);
            const auto passes = [&](std::size_t side) {
                return ab[side] != 0 && ab[side] == bc[side] && ab[side] == ca[side];
            };
            if (passes(0) || passes(1))
                passages_.push_back({t, ab[passes(0) ? 0 : 1], weight, {passes(0), passes(1)}, solid});
        });
        return passages_.size() > before;
    }

    /// True if, on either side, some stretch of the line that has a length is within both solids.
    bool has_common_stretch() {
        const auto is_in_both = [](const int* windings) { return windings[0] != 0 && windings[1] != 0; };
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
                counts[side][passage.solid] += passage.is_on_side[side] ? passage.heading * passage.weight : 0;
            if ((is_in_both(counts[0]) || is_in_both(counts[1])) && is_earlier(passage, passages_[i + 1])) return true;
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
Part<T>::Part(const Instance<T>& its_instance, const Execution& execution)
    : instance(its_instance),
      test(inside_test_of(instance, execution)),
      solid(solid_of(instance.walked(), execution)),
      bounds(instance.bounds()),
      is_closed(!solid.boundary && instance.handedness() != 0) {}

template <Real T>
bool Part<T>::overlaps_beside(const Part& other, const Triangle<T>& t, Meter& meter) const {
    MovedLine<T> line(t);
    return line.add_passages(other.test.mesh(), 1, meter) && line.add_passages(test.mesh(), 0, meter) &&
           line.has_common_stretch();
}

template struct Part<float>;
template struct Part<double>;

}  // namespace boxen::detail
