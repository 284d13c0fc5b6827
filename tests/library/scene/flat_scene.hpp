#pragma once

// The oracle of a Scene: one Mesh of all its placed triangles.

#include "library/meshes.hpp"
#include "support/oracle.hpp"

namespace boxen::test {

template <class T>
Triangles<T> placed_by(Triangles<T> triangles, const Mat4<T>& matrix) {
    for (Triangle<T>& t : triangles) t = {transformed(t.a, matrix), transformed(t.b, matrix), transformed(t.c, matrix)};
    return triangles;
}

template <class T>
Mat4<T> random_pose(Generator<T>& generator, T spread) {
    return Mat4<T>::translation(random_vector(generator) * spread) *
           Mat4<T>::rotation(random_vector(generator), generator.uniform() * 3);
}

template <class T>
class FlatScene {
public:
    explicit FlatScene(const Scene<T>& scene) {
        Triangles<T> all;
        for (std::size_t i = 0; i < scene.size(); ++i) {
            starts_.push_back(static_cast<Index>(all.size()));
            are_mirrored_.push_back(!scene.is_removed(i) && is_mirror(scene.matrix(i)));
            Triangles<T> own;
            for (std::size_t k = 0; !scene.is_removed(i) && k < scene.mesh(i).size(); ++k)
                own.push_back(scene.mesh(i).triangle(k));
            if (!own.empty()) own = placed_by(own, scene.matrix(i));
            all.insert(all.end(), own.begin(), own.end());
            parts.push_back(mesh_of(own));
        }
        mesh = mesh_of(all);
    }

    [[nodiscard]] Index instance_of(Index flat) const {
        return static_cast<Index>(std::upper_bound(starts_.begin(), starts_.end(), flat) - starts_.begin() - 1);
    }

    /// True if a result of the scene, or an optional or range of them, is that of the mesh, bit for bit. A hit on a
    /// mirrored instance has the opposite normal.
    template <class Placed, class Flat>
    [[nodiscard]] bool agree(const Placed& placed, const Flat& flat) const {
        if constexpr (requires { flat.has_value(); }) {
            return placed.has_value() == flat.has_value() && (!flat || agree(*placed, *flat));
        } else if constexpr (requires { flat.begin(); }) {
            return std::equal(placed.begin(), placed.end(), flat.begin(), flat.end(),
                              [&](const auto& a, const auto& b) { return agree(a, b); });
        } else {
            Flat expected = flat;
            if constexpr (requires { flat.t, flat.u; }) {
                if (are_mirrored_[placed.instance]) expected.normal = Vec3<T>{} - flat.normal;
            }
            constexpr std::size_t size = sizeof(Placed) - 2 * sizeof(Index);
            const auto numbers = [](const auto& result) { return reinterpret_cast<const char*>(&result + 1) - size; };
            return starts_[placed.instance] + placed.index == flat.index &&
                   std::memcmp(numbers(placed), numbers(expected), size) == 0;
        }
    }

    Mesh<T> mesh;
    std::vector<Mesh<T>> parts;

private:
    static bool is_mirror(const Mat4<T>& m) {
        const auto column = [&](int k) { return Vec3<T>{m(0, k), m(1, k), m(2, k)}; };
        return oracle::is_left_handed(column(0), column(1), column(2));
    }

    Indices starts_;
    std::vector<bool> are_mirrored_;
};

}  // namespace boxen::test
