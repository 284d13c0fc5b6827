#pragma once

#include "mesh/solid/solid.hpp"

namespace boxen::detail {

/// The exposed parts of a mesh's faces: those that do not have its solid on both sides.
template <Real T>
struct Skin {
    Mesh<T> pieces;              // facing out; empty if no face is buried, or none is exposed
    std::vector<Index> face_of;  // each piece
    std::vector<char> is_whole;  // of each face, whether it is one of the pieces

    Skin(const MeshData<T>& mesh, const Execution& execution);

    [[nodiscard]] std::size_t memory_bytes() const noexcept {
        return pieces.memory_bytes() + bytes_held(face_of) + bytes_held(is_whole);
    }
};

/// Made at the first call.
template <Real T>
const Skin<T>& skin_of(const MeshData<T>& mesh, const Execution& execution) {
    return mesh.skin.get([&] { return Skin<T>(mesh, execution); });
}

}  // namespace boxen::detail
