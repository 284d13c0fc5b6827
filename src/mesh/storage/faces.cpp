#include "mesh/storage/faces.hpp"

#include <cstring>

#include "base/errors.hpp"
#include "mesh/solid/patches.hpp"

namespace boxen::detail {

Faces::Faces(std::span<const std::byte> bytes, std::size_t vertices) : vertex_count(vertices) {
    if (bytes.size() % sizeof corners[0] != 0) {
        refuse<std::invalid_argument>("a mesh needs three indices a face, but got " +
                                      std::to_string(bytes.size() / sizeof(Index)) + " indices");
    }
    corners.resize(bytes.size() / sizeof corners[0]);
    if (corners.empty()) return;
    std::memcpy(corners.data(), bytes.data(), bytes.size());
    const auto is_beyond = [&](const std::array<Index, 3>& face) {
        return std::max({face[0], face[1], face[2]}) >= vertex_count;
    };
    if (const auto face = std::find_if(corners.begin(), corners.end(), is_beyond); face != corners.end()) {
        refuse<std::out_of_range>("face " + std::to_string(face - corners.begin()) +
                                  " has a vertex index out of range for " + std::to_string(vertex_count) + " vertices");
    }
}

Faces::~Faces() = default;

}  // namespace boxen::detail
