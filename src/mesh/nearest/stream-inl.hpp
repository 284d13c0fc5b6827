// A stream of points: many searches in flight, each with a stack of its own. A round takes one step of each, in loops
// with no branch that depends on a point, so that their long chains of arithmetic overlap. For wide targets.

#if defined(BOXEN_MESH_NEAREST_STREAM) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_NEAREST_STREAM
#undef BOXEN_MESH_NEAREST_STREAM
#else
#define BOXEN_MESH_NEAREST_STREAM
#endif

#include "bvh/traverse/flights.hpp"
#include "bvh/traverse/stack-inl.hpp"
#include "mesh/nearest/search-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

#if BOXEN_WIDE_TARGET

template <Real T>
class PointStream {
public:
    using Found = std::optional<MeshPoint<T>>;

    /// True if there are enough points, and squared distances at the mesh's scale differ as the stack's floats.
    HWY_INLINE static bool suits(const MeshView<T>& mesh, std::size_t point_count) {
        if (point_count < 8) return false;
        const Box<T> bounds = mesh.bvh.bounds();
        const Vec3<T> size = bounds.max - bounds.min;
        const T extent = maximum(size.x, maximum(size.y, size.z));
        return extent > T{0x1p-40} && extent < T{0x1p40};
    }

    HWY_INLINE PointStream(const MeshView<T>& mesh, Meter& meter) : mesh_(mesh), meter_(meter) {}

    HWY_NOINLINE void search(std::span<const Vec3<T>> points, T max_distance, std::span<Found> found) {
        FlightList at_nodes, at_leaves, idle;
        for (Flight& flight : flights_) idle.add(&flight);
        for (std::size_t next = 0;;) {
            for (; idle.size != 0 && next < points.size(); ++next) {
                found[next].reset();
                if (is_valid(points[next]) && max_distance >= 0)
                    at_nodes.add(launch(*idle.flights[--idle.size], points[next], max_distance, found[next]));
            }
            if (idle.size == width) return;
            meter_.add_nodes(width - idle.size);
            FlightList finders;
            visit_nodes(at_nodes);
            screen_leaves(at_leaves, finders);
            bound_triangles(finders);
            const FlightList landed = regroup<item_flag>(at_nodes, at_leaves);
            for (Flight* const flight : landed.all()) {
                flight->candidates->settle();
                *flight->found = flight->candidates->nearest();
                idle.add(flight);
            }
        }
    }

private:
    static constexpr std::size_t width = 16;
    /// A point that needs a deeper stack goes on alone.
    static constexpr unsigned stack_size = 56;

    struct alignas(64) Flight {
        FromPoint<T> metric;
        unsigned top;    // the stack's entry to visit next; entry 0 is a stand-in, for when there is none
        unsigned lanes;  // of the last leaf, whose boxes were reached
        T upper;         // bounds the distance of the nearest of those
        const TriangleLeaf<T>* leaf;
        Found* found;
        typename PointTriangleFilter<T>::Guesses guesses;
        StackKey keys[stack_size + node_width];
        StackTarget targets[stack_size + node_width];
        std::optional<Candidates<T>> candidates;
    };

    using FlightList = Flights<Flight, width>;

    HWY_INLINE Flight* launch(Flight& flight, const Vec3<T>& point, T max_distance, Found& found) const {
        flight.metric.point = point;
        shorten(flight.metric, flight.candidates.emplace(PlacedMesh<T>{mesh_}, point, max_distance, meter_));
        flight.found = &found;
        flight.top = 1;
        flight.targets[0] = flight.targets[1] = 0;
        return &flight;
    }

    /// The lanes that are reached take the node's place on the stack, with the nearest on top.
    HWY_INLINE void visit_nodes(const FlightList& at_nodes) {
        for (Flight* const flight : at_nodes.all()) {
            const unsigned top = flight->top;
            const Node<T>& node = mesh_.bvh.node(flight->targets[top]);
            const FromPointToMesh<T> metric{{flight->metric, nullptr}, mesh_};
            T keys[node_width];
            const unsigned lanes = metric.narrow(node, metric.reach(node.boxes, keys) & node.used(), keys);
            write_sorted<ItemsAs::indices, false>(node, lanes, keys, flight->keys + top, flight->targets + top);
            flight->top = top - 1 + static_cast<unsigned>(std::popcount(lanes));
            if (HWY_UNLIKELY(flight->top > stack_size)) {
                search_from<false, T>({mesh_}, metric.point, nullptr, *flight->candidates, meter_);
                flight->top = 0;
            }
        }
    }

    /// Lists the points that reach the box of a triangle.
    HWY_INLINE void screen_leaves(const FlightList& at_leaves, FlightList& finders) const {
        typename FlightList::Filler finds(finders);
        for (Flight* const flight : at_leaves.all()) {
            const TriangleLeaf<T>& leaf = mesh_.leaves[flight->targets[flight->top--] ^ item_flag];
            T keys[node_width];
            flight->leaf = &leaf;
            flight->lanes = leaf.used() & flight->metric.reach(boxes_of(leaf), keys);
            finds.add_if(flight->lanes != 0, flight);
        }
    }

    /// In several loops, since a processor overlaps only short ones.
    HWY_INLINE void bound_triangles(const FlightList& finders) const {
        using Filter = PointTriangleFilter<T>;
        for (Flight* const flight : finders.all()) Filter(flight->metric.point, *flight->leaf).guess(flight->guesses);
        for (Flight* const flight : finders.all()) {
            flight->upper = Filter(flight->metric.point, *flight->leaf)
                                .bound(flight->guesses, flight->lanes, flight->candidates->next_bounds());
        }
        for (Flight* const flight : finders.all()) {
            add_candidates(*flight->leaf, flight->lanes, flight->upper, *flight->candidates);
            shorten(flight->metric, *flight->candidates);
        }
        for (Flight* const flight : finders.all())
            flight->top = drop_beyond(highest_key(flight->metric.horizon), flight->top, flight->keys, flight->targets);
    }

    MeshView<T> mesh_;
    Meter& meter_;
    Flight flights_[width];
};

#endif

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
