// The expanding polytope algorithm (van den Bergen, 2001). A polytope within the difference grows at its lowest face,
// until that lies on the difference's boundary. Which faces a new vertex sees is decided exactly, for the rounded
// vertices. So the polytope stays convex, no face collapses, and it ends, as no vertex comes twice.
//
// Error. No height of the difference is below the depth, so the result is not either. The lowest face of the polytope
// is not above the depth, and the result is within the slack of that face. A normal is off by under 2^-43, so in all
// it errs by under max(slack, 2^-42 L) + 2^-43 L, where L bounds the distance of a vertex from the origin.

#include "convex/penetration.hpp"

namespace boxen::detail {
namespace {

// A cross product of rounded edges errs by under 6 u of the product of their lengths.
Vec3d unit_normal(const Vec3d& a, const Vec3d& b, const Vec3d& c) noexcept {
    const Vec3d ab = b - a, ac = c - a, normal = cross(ab, ac);
    const double square = dot(normal, normal);
    if (square > 0x1p-14 * dot(ab, ab) * dot(ac, ac) + 0x1p-900) [[likely]] {
        return normal * (1 / square_root(square));
    }
    return unit_vector_of<double>([&](auto n) { return cross_term(vector_term(n, b, a), vector_term(n, c, a)); },
                                  0x1p-43);
}

int side_of_plane(const Vec3d& a, const Vec3d& b, const Vec3d& c, const Vec3d& point) noexcept {
    return handedness(Arrow{b, a}, Arrow{c, a}, Arrow{point, a});
}

class Polytope {
public:
    /// The fourth vertex lies behind the first three.
    Polytope(const MinkowskiDifference& difference, const Simplex& start) : difference_(difference) {
        corners_.reserve(usual_faces / 2);
        faces_.reserve(usual_faces);
        lowest_.reserve(usual_faces);
        seen_.reserve(usual_faces);
        for (const DifferenceVertex& vertex : start.vertices) corners_.push_back({vertex, 0});
        add_face({0, 1, 2}, {1, 2, 3});
        add_face({1, 0, 3}, {0, 3, 2});
        add_face({2, 1, 3}, {0, 1, 3});
        add_face({0, 2, 3}, {0, 2, 1});
    }

    Penetration expand() {
        while (true) {
            std::pop_heap(lowest_.begin(), lowest_.end());
            const Index number = lowest_.back().face;
            lowest_.pop_back();
            const Face& face = faces_[number];
            if (face.is_gone) continue;
            const DifferenceVertex next = difference_.farthest(face.normal);
            const double height = dot(face.normal, next.at);
            if (height - face.height <= MinkowskiDifference::slack || !sees(next.at, face)) {
                const auto& [a, b, c] = face.corners;
                return {face.normal, height, {{corners_[a].vertex, corners_[b].vertex, corners_[c].vertex, {}}, 3}};
            }
            ceiling_ = minimum(ceiling_, height + doubt);
            add_corner(next, number);
        }
    }

private:
    static constexpr std::size_t usual_faces = 64;
    /// Far above the error of a height.
    static constexpr double doubt = 0x1p-36;

    struct Corner {
        DifferenceVertex vertex;
        Index newest_face;  // of those that start at it
    };

    struct Face {
        Vec3d normal;
        double height;
        std::array<Index, 3> corners;
        std::array<Index, 3> neighbors;  // across the edge from each corner to the next
        bool is_gone;
    };

    struct Waiting {
        double height;
        Index face;

        bool operator<(const Waiting& other) const noexcept {
            return height > other.height || (height == other.height && face > other.face);
        }
    };

    [[nodiscard]] const Vec3d& at(Index corner) const noexcept { return corners_[corner].vertex.at; }

    [[nodiscard]] bool sees(const Vec3d& point, const Face& face) const noexcept {
        const double above = dot(face.normal, point) - face.height;
        if (absolute(above) > doubt) return above > 0;
        return side_of_plane(at(face.corners[0]), at(face.corners[1]), at(face.corners[2]), point) > 0;
    }

    void add_face(const std::array<Index, 3>& corners, const std::array<Index, 3>& neighbors) {
        const Vec3d normal = unit_normal(at(corners[0]), at(corners[1]), at(corners[2]));
        const double height = dot(normal, at(corners[0]));
        faces_.push_back({normal, height, corners, neighbors, false});
        if (height > ceiling_) return;
        lowest_.push_back({height, static_cast<Index>(faces_.size() - 1)});
        std::push_heap(lowest_.begin(), lowest_.end());
    }

    /// Replaces the faces that it sees by a cone over their rim.
    void add_corner(const DifferenceVertex& vertex, Index first_seen) {
        const auto apex = static_cast<Index>(corners_.size()), first_new = static_cast<Index>(faces_.size());
        corners_.push_back({vertex, 0});
        faces_[first_seen].is_gone = true;
        for (seen_.push_back(first_seen); !seen_.empty();) {
            const Index gone = seen_.back();
            seen_.pop_back();
            for (unsigned edge = 0; edge < 3; ++edge) {
                const Index outer = faces_[gone].neighbors[edge];
                Face& beyond = faces_[outer];
                if (beyond.is_gone) continue;
                if (sees(vertex.at, beyond)) {
                    beyond.is_gone = true;
                    seen_.push_back(outer);
                    continue;
                }
                const Index from = faces_[gone].corners[edge], to = faces_[gone].corners[edge == 2 ? 0 : edge + 1];
                const unsigned back = unsigned{beyond.corners[1] == to} + 2 * unsigned{beyond.corners[2] == to};
                beyond.neighbors[back] = corners_[from].newest_face = static_cast<Index>(faces_.size());
                add_face({from, to, apex}, {outer, 0, 0});
            }
        }
        for (Index face = first_new; face < faces_.size(); ++face) {
            const Index next = corners_[faces_[face].corners[1]].newest_face;
            faces_[face].neighbors[1] = next;
            faces_[next].neighbors[2] = face;
        }
    }

    const MinkowskiDifference& difference_;
    std::vector<Corner> corners_;
    std::vector<Face> faces_;
    std::vector<Waiting> lowest_;  // a heap
    std::vector<Index> seen_;
    double ceiling_ = largest<double>;  // a higher face is never the lowest
};

/// A unit vector that is square to the affine hull of fewer than four vertices.
Vec3d square_to(const Simplex& simplex) noexcept {
    const auto& [a, b, c, unused] = simplex.vertices;
    if (simplex.size == 3) return unit_normal(a.at, b.at, c.at);
    if (simplex.size == 1) return {0, 0, 1};
    const Vec3d along = normalized(b.at - a.at);
    return normalized(cross(along, cross(absolute(along.z) < 0.75 ? Vec3d{0, 0, 1} : Vec3d{1, 0, 0}, along)));
}

int handedness_of(const Simplex& simplex) noexcept {
    const auto& [a, b, c, d] = simplex.vertices;
    return side_of_plane(a.at, b.at, c.at, d.at);
}

}  // namespace

Penetration find_penetration(const MinkowskiDifference& difference, const Simplex& start) {
    Simplex simplex = start;
    int side = start.size == 4 ? handedness_of(start) : 0;
    // It is grown from one vertex. Where that fails, the difference is flat, and any move across it leads out.
    for (simplex.size = side != 0 ? 4 : 1; simplex.size < 4; ++simplex.size) {
        const Vec3d normal = square_to(simplex);
        const DifferenceVertex top = difference.farthest(normal), bottom = difference.farthest(-normal);
        const double above = dot(normal, top.at - simplex.vertices[0].at),
                     below = dot(normal, simplex.vertices[0].at - bottom.at);
        simplex.vertices[simplex.size] = above > below ? top : bottom;
        if (simplex.size == 3) side = handedness_of(simplex);
        if (maximum(above, below) <= MinkowskiDifference::slack / 4 || (simplex.size == 3 && side == 0))
            return {-normal, -dot(normal, bottom.at), start};
    }
    if (side > 0) std::swap(simplex.vertices[0], simplex.vertices[1]);
    return Polytope(difference, simplex).expand();
}

}  // namespace boxen::detail
