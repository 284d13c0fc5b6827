#include "mesh/solid/edges.hpp"

#include <numeric>

#include "base/radix_sort.hpp"
#include "mesh/storage/exact_stages.hpp"

namespace boxen::detail {
namespace {

/// Gives each distinct position a number, counting from 0, through a hash table with open addressing.
template <Real T>
class Positions {
public:
    explicit Positions(std::size_t most) : table_(std::bit_ceil(most + most / 4 + 2), vacant) {}

    Index number_of(const Vec3<T>& point) {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis) {
            hash = (hash ^ to_bits(point[axis] + 0)) * 0x9E3779B97F4A7C15;  // The sum turns -0 into 0.
            hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
        }
        for (std::size_t slot = hash >> std::countl_zero(std::uint64_t{table_.size() - 1});; ++slot) {
            Index& number = table_[slot & (table_.size() - 1)];
            if (number == vacant) {
                number = static_cast<Index>(points_.size());
                points_.push_back(point);
            }
            if (points_[number] == point) return number;
        }
    }

    std::vector<Vec3<T>> take_points() noexcept { return std::move(points_); }

private:
    static constexpr Index vacant = ~Index{0};

    std::vector<Index> table_;
    std::vector<Vec3<T>> points_;
};

/// An edge of a triangle.
struct Use {
    std::uint64_t ends;  // the lower, the higher, and a bit that is set if it runs from the higher

    Use() = default;
    Use(std::uint64_t its_ends, std::size_t /*face*/) noexcept : ends(its_ends) {}
};

struct UseByFace : Use {
    Index face;

    UseByFace() = default;
    UseByFace(std::uint64_t its_ends, std::size_t its_face) noexcept
        : Use(its_ends, its_face), face(static_cast<Index>(its_face)) {}
};

/// Calls join(use, other) for enough uses of each edge to link them all.
template <class AnyUse, Real T, class Join>
UnmatchedEdges<T> match_edges(const MeshData<T>& mesh, const Execution& execution, const Join& join) {
    const auto index_bits = static_cast<unsigned>(std::bit_width(3 * mesh.size()));
    Positions<T> positions(3 * mesh.size());
    std::vector<AnyUse> uses;
    uses.reserve(3 * mesh.size());
    Executor::run_alone(execution, [&](Executor executor) {
        executor.for_pieces(mesh.size(), 65536, 0.5, [&](std::size_t begin, std::size_t end) {
            for (std::size_t face = begin; face < end; ++face) {
                const Triangle<T> t = mesh.triangle(static_cast<Index>(face));
                if (!is_valid(t)) continue;
                const Index corners[3] = {positions.number_of(t.a), positions.number_of(t.b), positions.number_of(t.c)};
                for (int i = 0; i < 3; ++i) {
                    const auto [low, high] = std::minmax(corners[i], corners[next_axis(i)]);
                    if (low != high)
                        uses.emplace_back((std::uint64_t{low} << index_bits | high) << 1 | (corners[i] == high ? 1 : 0),
                                          face);
                }
            }
        });
    });
    radix_sort(std::span(uses), 2 * index_bits, [](const Use& use) { return use.ends >> 1; });
    UnmatchedEdges<T> result{positions.take_points(), {}};
    for (std::size_t i = 0; i < uses.size();) {
        const AnyUse& first = uses[i];
        const std::uint64_t edge = first.ends >> 1;
        Index ways[2] = {};
        for (; i < uses.size() && uses[i].ends >> 1 == edge; ++i) {
            ++ways[uses[i].ends & 1];
            join(first, uses[i]);
        }
        const auto low = static_cast<Index>(edge >> index_bits);
        const auto high = static_cast<Index>(edge ^ std::uint64_t{low} << index_bits);
        if (ways[0] > ways[1]) result.edges.push_back({low, high, ways[0] - ways[1]});
        if (ways[1] > ways[0]) result.edges.push_back({high, low, ways[1] - ways[0]});
    }
    const bool is_open =
        std::any_of(result.edges.begin(), result.edges.end(), [](const auto& edge) { return edge.is_open(); });
    mesh.closure = is_open ? Closure::open : Closure::closed;
    return result;
}

template <Real T>
Shells find_shells(const MeshData<T>& mesh, const Execution& execution) {
    // Disjoint sets, each led by its largest triangle.
    std::vector<Index> leaders(mesh.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    std::vector<double> areas(mesh.size());
    for (Index face = 0; face < mesh.size(); ++face) {
        const Triangle<T> t = mesh.triangle(face);
        const Vec3d normal = cross(widen(t.b) - widen(t.a), widen(t.c) - widen(t.a));
        const double area = absolute(normal.x) + absolute(normal.y) + absolute(normal.z);
        if (is_valid(t) && TrianglePairs<T>::has_area(t)) areas[face] = area > tiny<double> ? area : tiny<double>;
    }
    const auto leader_of = [&](Index face) {
        while (leaders[face] != face) face = leaders[face] = leaders[leaders[face]];
        return face;
    };
    const auto join = [&](const UseByFace& use, const UseByFace& other) {
        const Index a = leader_of(use.face), b = leader_of(other.face);
        leaders[a] = leaders[b] = areas[a] < areas[b] ? b : a;
    };
    Shells shells;
    shells.do_edges_cancel = match_edges<UseByFace>(mesh, execution, join).edges.empty();
    shells.is_closed = mesh.closure == Closure::closed;
    for (Index face = 0; face < mesh.size(); ++face) {
        if (leaders[face] != face) continue;
        if (const Triangle<T> t = mesh.triangle(face); is_valid(t)) shells.seeds.push_back(face);
    }
    return shells;
}

}  // namespace

template <Real T>
UnmatchedEdges<T> unmatched_edges(const MeshData<T>& mesh, const Execution& execution) {
    return match_edges<Use>(mesh, execution, [](const Use& /*use*/, const Use& /*other*/) {});
}

template <Real T>
const Shells& shells_of(const MeshData<T>& mesh, const Execution& execution) {
    return mesh.shells.get([&] { return find_shells(mesh, execution); });
}

template <Real T>
std::vector<Index> repeated_faces(const MeshData<T>& mesh) {
    Positions<T> positions(3 * mesh.size());
    std::vector<std::pair<std::array<Index, 3>, Index>> faces;
    for (Index face = 0; face < mesh.size(); ++face) {
        const Triangle<T> t = mesh.triangle(face);
        if (!is_valid(t)) continue;
        std::array corners{positions.number_of(t.a), positions.number_of(t.b), positions.number_of(t.c)};
        std::sort(corners.begin(), corners.end());
        faces.emplace_back(corners, face);
    }
    std::sort(faces.begin(), faces.end());
    std::vector<Index> repeated;
    for (std::size_t i = 1; i < faces.size(); ++i) {
        if (faces[i].first == faces[i - 1].first) repeated.push_back(faces[i].second);
    }
    std::sort(repeated.begin(), repeated.end());
    return repeated;
}

template std::vector<Index> repeated_faces(const MeshData<float>&);
template std::vector<Index> repeated_faces(const MeshData<double>&);
template UnmatchedEdges<float> unmatched_edges(const MeshData<float>&, const Execution&);
template UnmatchedEdges<double> unmatched_edges(const MeshData<double>&, const Execution&);
template const Shells& shells_of(const MeshData<float>&, const Execution&);
template const Shells& shells_of(const MeshData<double>&, const Execution&);

}  // namespace boxen::detail
