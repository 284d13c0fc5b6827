// The triangles of a leaf where a placement puts them, with the bits of the scalar steps, and their boxes.

#if defined(BOXEN_MESH_STORAGE_PLACED) == defined(HWY_TARGET_TOGGLE)
#ifdef BOXEN_MESH_STORAGE_PLACED
#undef BOXEN_MESH_STORAGE_PLACED
#else
#define BOXEN_MESH_STORAGE_PLACED
#endif

#include "bvh/traverse/placed-inl.hpp"
#include "mesh/storage/view.hpp"

HWY_BEFORE_NAMESPACE();
namespace boxen::detail::HWY_NAMESPACE {

template <Real T>
HWY_INLINE void place(const Placement<T>& placement, const TriangleLanes<T>& triangles, TriangleLanes<T>& placed) {
    const hn::CappedTag<T, triangle_width> tag;
    for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
        BOXEN_UNROLL
        for (unsigned vertex = 0; vertex < 3; ++vertex) {
            const auto at = [&](unsigned axis)
                                BOXEN_LANE_LAMBDA { return hn::LoadU(tag, triangles.rows[axis][vertex] + lane); };
            const auto x = at(0), y = at(1), z = at(2);
            BOXEN_UNROLL
            for (unsigned axis = 0; axis < 3; ++axis)
                hn::StoreU(placed_coordinates(placement.matrix, axis, x, y, z), tag, placed.rows[axis][vertex] + lane);
        }
    }
}

/// As they are stored, if there is no placement; else placed, in `room`.
template <Real T>
HWY_INLINE const TriangleLanes<T>& in_world(const Placement<T>* placement, const TriangleLanes<T>& triangles,
                                            TriangleLanes<T>& room) {
    if (placement == nullptr) return triangles;
    place(*placement, triangles, room);
    return room;
}

template <Real T>
HWY_INLINE BoxLanes<T, node_width> boxes_of(const TriangleLanes<T>& triangles) {
    const hn::CappedTag<T, triangle_width> tag;
    BoxLanes<T, node_width> boxes;
    for (std::size_t lane = 0; lane < triangle_width; lane += hn::Lanes(tag)) {
        BOXEN_UNROLL
        for (unsigned axis = 0; axis < 3; ++axis) {
            const auto at = [&](unsigned vertex)
                                BOXEN_LANE_LAMBDA { return hn::LoadU(tag, triangles.rows[axis][vertex] + lane); };
            hn::Store(hn::Min(hn::Min(at(0), at(1)), at(2)), tag, boxes.rows[axis] + lane);
            hn::Store(hn::Max(hn::Max(at(0), at(1)), at(2)), tag, boxes.rows[axis + 3] + lane);
        }
    }
    return boxes;
}

}  // namespace boxen::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
