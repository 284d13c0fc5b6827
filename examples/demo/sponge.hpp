#pragma once

#include <array>
#include <cstdint>

#include "mesh_file.hpp"

/// The closed surface of a Menger sponge of 27 x 27 x 27 unit cubes.
inline MeshData menger_sponge() {
    using Cell = std::array<int, 3>;
    constexpr int side = 27;
    const auto is_solid = [](const Cell& cell) {
        for (const int x : cell) {
            if (x < 0 || x >= side) return false;
        }
        for (int size = 1; size < side; size *= 3) {
            int middles = 0;
            for (const int x : cell) middles += x / size % 3 == 1 ? 1 : 0;
            if (middles >= 2) return false;
        }
        return true;
    };

    MeshData mesh;
    const auto add_wall = [&](const Cell& corner, std::size_t axis) {
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (int i = 0; i < 4; ++i) {
            Cell p = corner;
            p[(axis + 1) % 3] += i % 2;
            p[(axis + 2) % 3] += i / 2;
            mesh.vertices.push_back({static_cast<float>(p[0]), static_cast<float>(p[1]), static_cast<float>(p[2])});
        }
        mesh.faces.push_back({first, first + 1, first + 3});
        mesh.faces.push_back({first, first + 3, first + 2});
    };
    constexpr int walls = side + 1;
    for (int i = 0; i < walls * walls * walls; ++i) {
        const Cell cell{i / walls / walls, i / walls % walls, i % walls};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Cell before = cell;
            --before[axis];
            if (is_solid(cell) != is_solid(before)) add_wall(cell, axis);
        }
    }
    return mesh;
}
