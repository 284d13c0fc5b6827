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
    if (!corners.empty()) std::memcpy(corners.data(), bytes.data(), bytes.size());
    std::vector<char> is_used(vertices);
    char* const marks = is_used.data();
    for (const std::array<Index, 3>& face : corners) {
        const auto [a, b, c] = face;
        if (std::max({a, b, c}) >= vertices)
            refuse_vertex_index(static_cast<std::size_t>(&face - corners.data()), vertices);
        marks[a] = marks[b] = marks[c] = 1;
    }
    for (const char* next = marks; (next = std::find<const char*>(next, marks + vertices, 0)) != marks + vertices;
         ++next)
        unused.push_back(static_cast<Index>(next - marks));
}

void refuse_vertex_index(std::size_t face, std::size_t vertex_count) {
    refuse<std::out_of_range>("face " + std::to_string(face) + " has a vertex index out of range for " +
                              std::to_string(vertex_count) + " vertices");
}

Faces::~Faces() = default;

}  // namespace boxen::detail
