#pragma once

// The solid of an instance: its mesh's weights, on the triangles as placed.

#include "mesh/solid/solid.hpp"
#include "scene/instances/data.hpp"

namespace boxen::detail {

/// Prepares the mesh's solid, and the instance's boundary if that is open. Neither may change while the test is in use.
template <Real T>
InsideTest<T> inside_test_of(const Instance<T>& instance, const Execution& execution);

/// True if the solid of some instance holds the point.
template <Real T>
bool scene_contains(const SceneData<T>& scene, const Vec3<T>& point, Meter& meter);

/// Prepares those of some instances on threads, and each mesh once.
template <Real T>
void prepare_solids(const SceneData<T>& scene, std::span<const Index> instances, const Execution& execution);

}  // namespace boxen::detail
