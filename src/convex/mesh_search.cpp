// A walk from near to far. Each box that it enters is parted from the shape by a plane, which then bounds its children.

#include "convex/mesh_search.hpp"

#include "convex/separation.hpp"
#include "mesh/storage/probe.hpp"

namespace boxen::detail {
namespace {

/// The lanes of a node or leaf, to be taken by their least bound.
class NearLanes {
public:
    void add(unsigned lane, double bound) noexcept {
        std::size_t place = size_++;
        for (; place > 0 && lanes_[place - 1].bound > bound; --place) lanes_[place] = lanes_[place - 1];
        lanes_[place] = {bound, lane};
    }

    /// Calls f(lane) for those within the horizon, which that may lower, until it returns false.
    template <class F>
    bool all_within(const double& horizon, const F& f) const {
        return std::all_of(lanes_, lanes_ + size_,
                           [&](const Entry& entry) { return entry.bound > horizon || f(entry.lane); });
    }

private:
    struct Entry {
        double bound;
        unsigned lane;
    };

    Entry lanes_[node_width];
    std::size_t size_ = 0;
};

}  // namespace

template <Real T>
std::optional<Triangle<T>> ConvexSearch<T>::any_meeting(const PlacedMesh<T>& mesh, const ConvexData& convex) {
    std::optional<Triangle<T>> found;
    walk(mesh, convex, 0, [&](const Triangle<T>& triangle, Index /*index*/) {
        if (convex_shapes_meet(convex, part_)) found = triangle;
        return !found;
    });
    return found;
}

template <Real T>
std::optional<Separationd> ConvexSearch<T>::nearest(const PlacedMesh<T>& mesh, const ConvexData& convex, double limit) {
    std::optional<Separationd> best;
    Index lowest = nowhere;
    walk(mesh, convex, limit, [&](const Triangle<T>& /*triangle*/, Index index) {
        if (parting_of(convex, part_, horizon_).gap > horizon_) return true;
        const Separationd found = separation_between(convex, part_);
        if (std::pair(found.distance, index) < std::pair(horizon_, lowest))
            best = found, horizon_ = found.distance, lowest = index;
        return true;
    });
    return best;
}

template <Real T>
void ConvexSearch<T>::walk(const PlacedMesh<T>& mesh, const ConvexData& convex, double horizon, const Take& take) {
    mesh_ = &mesh;
    convex_ = &convex;
    take_ = &take;
    bounds_ = convex.bounds();
    horizon_ = horizon;
    visit(mesh.own.bvh.root(), {});
}

template <Real T>
double ConvexSearch<T>::gap_of_bounds(const Box<T>& placed) const noexcept {
    const Vec3d above = widen(placed.min) - bounds_.max, below = bounds_.min - widen(placed.max);
    const auto on = [&](int axis) { return maximum(above[axis], below[axis]); };
    return maximum(on(0), maximum(on(1), on(2))) * (1 - 2 * roundoff<double>);
}

// Heights are taken in the mesh's own space. One margin covers the placing of a vertex, and the other three the
// rounding of the heights, as no corner of a child's box is beyond the box's reach.
template <Real T>
auto ConvexSearch<T>::height_for(const TurnedBox<T>& own) -> std::optional<Height> {
    const Placement<T>& placement = mesh_->placement_or_identity();
    const PlacedBox placed(own, placement);
    part_.set(placed.box);
    if (!part_.is_valid() || !is_finite(16 * placed.margin / roundoff<T>)) return Height{};
    const auto [gap, normal] = parting_of(*convex_, part_, horizon_ + placed.margin);
    if (gap - placed.margin > horizon_) return std::nullopt;
    const auto along = [&, &way = normal](int k) {
        return dot(way, widen(Vec3<T>{placement.matrix(0, k), placement.matrix(1, k), placement.matrix(2, k)}));
    };
    const Vec3d local{along(0), along(1), along(2)};
    return Height{local, gap - (dot(local, widen(own.center)) - placed.shadow_on(normal)) - 4 * placed.margin};
}

template <Real T>
bool ConvexSearch<T>::visit(const Node<T>& node, const Height& height) {
    meter_.add_nodes(1);
    const auto box_in = [&](unsigned lane) {
        return node.turned != nowhere ? mesh_->own.turned[node.turned].get(lane) : unturned(node.boxes.get(lane));
    };
    NearLanes near;
    for (unsigned lanes = node.used(); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        const Box<T> box = node.boxes.get(lane);
        const auto lowest = [&](int k) { return widen(height.along[k] < 0 ? box.max[k] : box.min[k]); };
        double bound = dot(height.along, {lowest(0), lowest(1), lowest(2)}) + height.offset;
        if (bound > horizon_) continue;
        bound = maximum(bound, gap_of_bounds(mesh_->in_world(box)));
        if (bound <= horizon_) near.add(lane, bound);
    }
    return near.all_within(horizon_, [&](unsigned lane) {
        meter_.add_steps(8);
        const std::optional<Height> own = height_for(box_in(lane));
        return !own || (node.is_branch(lane) ? visit(mesh_->own.bvh.child(node, lane), *own)
                                             : visit(mesh_->own.leaf_in(node, lane), *own));
    });
}

template <Real T>
bool ConvexSearch<T>::visit(const TriangleLeaf<T>& leaf, const Height& height) {
    NearLanes near;
    for (unsigned lanes = leaf.used(); lanes != 0;) {
        const unsigned lane = take_lowest(lanes);
        const Triangle<T> t = leaf.get(lane);
        const auto of = [&](const Vec3<T>& corner) { return dot(height.along, widen(corner)); };
        double bound = minimum(of(t.a), minimum(of(t.b), of(t.c))) + height.offset;
        if (bound > horizon_) continue;
        bound = maximum(bound, gap_of_bounds(hull(mesh_->in_world(t))));
        if (bound <= horizon_) near.add(lane, bound);
    }
    return near.all_within(horizon_, [&](unsigned lane) {
        meter_.add_exact_tests(1);
        const Triangle<T> triangle = mesh_->in_world(leaf.get(lane));
        part_.set(triangle);
        return (*take_)(triangle, leaf.item(lane));
    });
}

template class ConvexSearch<float>;
template class ConvexSearch<double>;

}  // namespace boxen::detail
