// Branch and bound over pieces of a surface. Depth changes no faster than position, so one sample bounds a whole piece.
// A long triangle through a thin solid would need too many, so the search also climbs from where the surfaces meet.
// Both only steer it. What is reported rests on a single sample.

#include "scene/clashes/depth.hpp"

#include <queue>

#include "mesh/nearest/kernels.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {
namespace {

template <Real T>
class DepthSearch {
public:
    DepthSearch(const Instance<T>& instance, const Part<T>& solid, const Intrusion<T>& known, Meter& meter)
        : instance_(instance), surface_(instance.placed()), solid_(solid), meter_(meter), best_(known) {}

    Intrusion<T> run(const Entry<T>& entry) {
        if (entry.wall) step_in(widen(entry.point), *entry.wall);
        const T climbed = best_.depth;
        samples_ = 0;
        add_part(instance_.walked().layout->places[entry.triangle], whole, 0);
        add_lanes(surface_.own.bvh.root());
        while (!pieces_.empty() && samples_ < most_samples) {
            const Piece piece = pieces_.top();
            pieces_.pop();
            if (!is_promising(piece.ceiling)) continue;
            const Node<T>* const branch = surface_.own.bvh.branch_at(piece.place);
            branch != nullptr ? add_lanes(*branch) : halve(piece);
        }
        if (best_.depth > climbed) climb({best_.depth, widen(best_.point), widen(best_.exit)});
        return best_;
    }

private:
    static constexpr int most_samples = 64;
    static constexpr int most_steps = 24;
    /// Up to here, halved weights are exact.
    static constexpr int most_halvings = 48;

    /// Of each corner of a part, the weights of its triangle's vertices.
    using Weights = std::array<Vec3d, 3>;
    static constexpr Weights whole{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

    /// A point of the surface, its depth or minus its distance, and the nearest point of the solid's surface.
    struct Sample {
        double depth = 0;
        Vec3d point;
        Vec3d exit;
    };

    /// A branch, or a part of a triangle.
    struct Piece {
        double promise;
        double ceiling;  // no point of it is deeper
        Place place;
        int halvings;
        Weights weights;

        bool operator<(const Piece& other) const noexcept { return promise < other.promise; }
    };

    static Vec3d point_at(const Triangle<T>& t, const Vec3d& weights) noexcept {
        return widen(t.a) * weights.x + widen(t.b) * weights.y + widen(t.c) * weights.z;
    }

    [[nodiscard]] bool is_promising(double ceiling) const noexcept {
        return ceiling > widen(best_.depth) * (1 + 1.0 / 32);
    }

    /// How deep a box reaches into the solid's bounds.
    [[nodiscard]] double ceiling_of(const Boxd& box) const noexcept {
        const Boxd around = Boxd::from(solid_.bounds);
        double ceiling = inf<double>();
        for (int k = 0; k < 3; ++k) {
            ceiling = minimum(box.max[k] - around.min[k], ceiling);
            ceiling = minimum(around.max[k] - box.min[k], ceiling);
            ceiling = minimum(around.max[k] / 2 - around.min[k] / 2, ceiling);
        }
        return ceiling;
    }

    /// The point is within `error` of the surface.
    Sample sample(const Vec3<T>& point, double error) {
        ++samples_;
        const auto found = nearest_on(solid_.instance.placed(), point);
        if (!found) return {};
        const double distance = widen(minimum(found->distance, largest<T>));
        if (distance == 0 || !solid_.test.contains(point, meter_))
            return {-distance, widen(point), widen(found->point)};
        const T depth = narrow<T>(distance * (1 - 4 * distance_tolerance<T>)-error - tiny<T>);
        if (depth > best_.depth) best_ = {depth, point, found->point};
        return {distance, widen(point), widen(found->point)};
    }

    // On each axis, the weights, their blend and the narrowing err by under 8 u of the largest coordinate.
    Sample sample_at(const Triangle<T>& t, const Vec3d& weights) {
        const Box<T> box = hull(t);
        T size = 0;
        for (int k = 0; k < 3; ++k) size = maximum(size, maximum(-box.min[k], box.max[k]));
        return sample(closest_point(box, narrow<T>(point_at(t, weights))),
                      16 * roundoff<T> * widen(size) + 16 * tiny<T>);
    }

    std::optional<MeshPoint<T>> nearest_on(PlacedMesh<T> mesh, const Vec3<T>& point) {
        if (!is_valid(point)) return std::nullopt;
        return kernels<MeshPointKernels, T>().nearest_placed(mesh, point, inf<T>(), nullptr, meter_);
    }

    /// At the point of the surface that is nearest to the aim.
    Sample sample_near(const Vec3d& aim) {
        const auto found = nearest_on(surface_, narrow<T>(aim));
        if (!found) return {};
        const Vec3d weights{maximum(1 - widen(found->u) - widen(found->v), 0.0), absolute(widen(found->u)),
                            absolute(widen(found->v))};
        return sample_at(instance_.triangle(found->index), weights / (weights.x + weights.y + weights.z));
    }

    /// Tries ever shorter steps from a wall, to both its sides, and climbs on from the first that ends inside.
    void step_in(const Vec3d& from, const Triangle<T>& wall) {
        if (!TrianglePairs<T>::has_area(wall)) return;
        const Vec3d normal = normalized(ExactPiercing<T>::normal(wall));
        const double least = 32 * roundoff<T> * length(from);
        double step = ceiling_of(Boxd::from(solid_.bounds));
        for (int turn = 0; turn < most_steps / 2 && step > least && is_promising(4 * step); ++turn, step /= 8) {
            for (const double way : {-step, step}) {
                if (const Sample found = sample_near(from + normal * way); found.depth > least) return climb(found);
            }
        }
    }

    /// Steps away from the exit, along the surface, for as long as that leads deeper.
    void climb(Sample top) {
        double share = 1;  // of the depth, that a step is long
        for (int turn = 0; turn < most_steps && share >= 1.0 / 32; ++turn) {
            const Sample next = sample_near(top.point + (top.point - top.exit) * share);
            share = next.depth > top.depth * (1 + share / 32) ? share * 2 : share / 4;
            if (next.depth > top.depth) top = next;
        }
    }

    void add(Piece piece, const Boxd& box, const Triangle<T>& t) {
        const double ceiling = ceiling_of(box);
        if (!is_promising(ceiling)) return;
        const Sample found = sample_at(t, (piece.weights[0] + piece.weights[1] + piece.weights[2]) / 3.0);
        const Vec3d& point = found.point;
        const auto reach = [&](int k) { return maximum(point[k] - box.min[k], box.max[k] - point[k]); };
        const double radius = norm(reach(0), reach(1), reach(2));
        piece.promise = minimum(found.depth + radius / 2, ceiling);
        piece.ceiling = minimum(found.depth + radius, ceiling);
        pieces_.push(piece);
    }

    void add_part(Place place, const Weights& weights, int halvings) {
        const Triangle<T> t = surface_.triangle_at(place);
        add({0, 0, place, halvings, weights},
            hull(Triangled{point_at(t, weights[0]), point_at(t, weights[1]), point_at(t, weights[2])}), t);
    }

    void add_lanes(const Node<T>& node) {
        const BvhView<T> bvh = surface_.own.bvh;
        for (unsigned lanes = node.used(); lanes != 0;) {
            const unsigned lane = take_lowest(lanes);
            if (!node.is_branch(lane)) {
                add_part(bvh.place(node, lane), whole, 0);
                continue;
            }
            add({0, 0, bvh.place(node, lane), 0, whole}, Boxd::from(surface_.in_world(node.boxes.get(lane))),
                surface_.triangle_at(bvh.first_item_below(bvh.child(node, lane))));
        }
    }

    /// At its longest edge. The deepest point is often a vertex, so those are tried first.
    void halve(Piece piece) {
        const Triangle<T> t = surface_.triangle_at(piece.place);
        for (const Vec3<T>& vertex : {t.a, t.b, t.c}) {
            if (piece.halvings == 0 && is_promising(ceiling_of(Boxd::from_point(widen(vertex))))) sample(vertex, 0);
        }
        if (piece.halvings == most_halvings) return;
        Weights& w = piece.weights;
        const auto edge = [&](std::size_t i, std::size_t k) { return length(point_at(t, w[i] - w[k])); };
        for (int turns = 0; turns < 2 && (edge(0, 1) < edge(1, 2) || edge(0, 1) < edge(2, 0)); ++turns)
            w = {w[1], w[2], w[0]};
        const Vec3d middle = (w[0] + w[1]) / 2.0;
        add_part(piece.place, {w[0], middle, w[2]}, piece.halvings + 1);
        add_part(piece.place, {middle, w[1], w[2]}, piece.halvings + 1);
    }

    const Instance<T>& instance_;
    PlacedMesh<T> surface_;
    const Part<T>& solid_;
    Meter& meter_;
    Intrusion<T> best_;
    std::priority_queue<Piece> pieces_;
    int samples_ = 0;
};

}  // namespace

template <Real T>
Intrusion<T> deepest_intrusion(const Instance<T>& surface, const Entry<T>& entry, const Part<T>& solid,
                               const Intrusion<T>& known, Meter& meter) {
    return DepthSearch<T>(surface, solid, known, meter).run(entry);
}

template Intrusion<float> deepest_intrusion(const Instance<float>&, const Entry<float>&, const Part<float>&,
                                            const Intrusion<float>&, Meter&);
template Intrusion<double> deepest_intrusion(const Instance<double>&, const Entry<double>&, const Part<double>&,
                                             const Intrusion<double>&, Meter&);

}  // namespace boxen::detail
