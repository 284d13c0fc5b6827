#pragma once

// Solids of whole cells, whose truth is known, and the ways in which real files spoil a mesh.

#include <map>
#include <set>

#include "library/meshes.hpp"

namespace boxen::test {

using Cell = std::array<int, 3>;

/// A union of unit cells. It is the oracle for what is inside, and for how far that is from its boundary.
struct CellSolid {
    std::set<Cell> cells;

    void paint(const Boxd& box, bool is_filled = true) {
        for (auto x = static_cast<int>(box.min.x); x < box.max.x; ++x) {
            for (auto y = static_cast<int>(box.min.y); y < box.max.y; ++y) {
                for (auto z = static_cast<int>(box.min.z); z < box.max.z; ++z)
                    is_filled ? void(cells.insert({x, y, z})) : void(cells.erase({x, y, z}));
            }
        }
    }

    /// The squares between a filled cell and an empty one, each with the direction out.
    [[nodiscard]] std::vector<std::pair<Boxd, Vec3d>> squares() const {
        std::vector<std::pair<Boxd, Vec3d>> found;
        for (const Cell& cell : cells) {
            for (int side = 0; side < 6; ++side) {
                Cell next = cell;
                next[static_cast<std::size_t>(side / 2)] += side % 2 == 0 ? -1 : 1;
                if (cells.count(next) != 0) continue;
                found.emplace_back(intersection(cube_at<double>(cell[0], cell[1], cell[2]),
                                                cube_at<double>(next[0], next[1], next[2])),
                                   Vec3d::from(next) - Vec3d::from(cell));
            }
        }
        return found;
    }

    [[nodiscard]] std::vector<double> signed_distances(const std::vector<Vec3d>& points) const {
        const auto boundary = squares();
        std::vector<double> distances;
        for (const Vec3d& p : points) {
            double least = infinity<double>;
            for (const auto& [square, out] : boundary) least = std::min(least, distance(square, p));
            const auto at = [](double x) { return static_cast<int>(std::floor(x)); };
            distances.push_back(cells.count({at(p.x), at(p.y), at(p.z)}) != 0 ? -least : least);
        }
        return distances;
    }
};

/// Two triangles that face that way, along either diagonal.
inline void add_rectangle(Triangles<double>& triangles, const Boxd& flat, const Vec3d& out, bool other_diagonal) {
    const int axis = out.x != 0 ? 0 : out.y != 0 ? 1 : 2;
    Vec3d corners[] = {flat.min, flat.min, flat.max, flat.min};
    corners[1][(axis + 1) % 3] = flat.max[(axis + 1) % 3];
    corners[3][(axis + 2) % 3] = flat.max[(axis + 2) % 3];
    if (out[axis] < 0) std::swap(corners[1], corners[3]);
    std::rotate(corners, corners + int{other_diagonal}, corners + 4);
    triangles.insert(triangles.end(), {{corners[0], corners[1], corners[2]}, {corners[0], corners[2], corners[3]}});
}

/// With random diagonals, facing out or in.
inline void add_box(Triangles<double>& triangles, const Boxd& box, Generator<double>& generator, double way = 1) {
    for (int side = 0; side < 6; ++side) {
        Boxd flat = box;
        Vec3d out;
        flat.min[side / 2] = flat.max[side / 2] = (side % 2 == 0 ? box.min : box.max)[side / 2];
        out[side / 2] = side % 2 == 0 ? -way : way;
        add_rectangle(triangles, flat, out, generator.one_in(2));
    }
}

enum Spoil : unsigned {
    flipped = 1,
    some_twice = 2,
    some_both_ways = 4,
    all_twice = 8,
    all_both_ways = 16,
    shuffled = 32
};

/// Of each twelve faces in a row, a flip takes those of under a third of the area.
inline Triangles<double> spoiled(const Triangles<double>& clean, unsigned how, Generator<double>& generator) {
    const auto area_of = [](const Triangled& t) { return length(cross(t.b - t.a, t.c - t.a)); };
    Triangles<double> faces;
    double budget = 0;
    for (std::size_t i = 0; i < clean.size(); ++i) {
        if (i % 12 == 0) budget = 0;
        for (std::size_t k = i; i % 12 == 0 && k < std::min(i + 12, clean.size()); ++k)
            budget += 0.32 * area_of(clean[k]);
        Triangled t = clean[i];
        if ((how & flipped) != 0 && generator.one_in(2) && area_of(t) < budget) {
            budget -= area_of(t);
            std::swap(t.a, t.b);
        }
        faces.push_back(t);
        if ((how & all_twice) != 0 || ((how & some_twice) != 0 && generator.one_in(4)))
            faces.push_back({t.b, t.c, t.a});
        if ((how & all_both_ways) != 0 || ((how & some_both_ways) != 0 && generator.one_in(4)))
            faces.push_back({t.c, t.b, t.a});
    }
    for (std::size_t i = faces.size(); (how & shuffled) != 0 && i > 1; --i)
        std::swap(faces[i - 1], faces[generator.index_below(i)]);
    return faces;
}

/// Each vertex is rounded once.
template <class T>
Triangles<T> posed(const Triangles<double>& triangles, const Mat4d& pose) {
    const auto at = [&](const Vec3d& p) { return Vec3<T>::from(transformed(p, pose)); };
    Triangles<T> placed;
    for (const Triangled& t : triangles) placed.push_back({at(t.a), at(t.b), at(t.c)});
    return placed;
}

/// As it is, mirrored, turned or far away. It keeps lengths.
template <class T>
Mat4d any_pose(Generator<double>& generator) {
    Mat4d pose = Mat4d::scaling({generator.one_in(2) ? -1.0 : 1.0, 1, 1});
    if (generator.one_in(2)) pose = Mat4d::rotation(random_vector(generator), 3 * generator.uniform()) * pose;
    if (generator.one_in(2)) pose = Mat4d::translation(Vec3d{5, -3, 1} * (sizeof(T) == 4 ? 1e2 : 1e6)) * pose;
    return pose;
}

}  // namespace boxen::test
