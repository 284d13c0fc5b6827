#pragma once

#include "mesh/solid/shells.hpp"
#include "mesh/solid/solid.hpp"

namespace boxen::detail {

template <Real T>
struct ShelledMesh {
    const MeshData<T>& data;
    const Patches& patches;
    std::span<const Vec3<T>> points;  // of the patches' corners
    std::span<const Index> shell_of;  // each patch
    std::span<Shell> shells;
};

/// Judges each shell by the others: leaves out lone sheets, turns open shells that are inside out, and turns cavities
/// inward. The solid has the weights of the shells on their own, and gains its open edges and their boundary.
template <Real T>
void nest_shells(const ShelledMesh<T>& mesh, Solid<T>& solid, Meter& meter);

}  // namespace boxen::detail
