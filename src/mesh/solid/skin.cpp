#include "mesh/solid/skin.hpp"

#include "base/batch.hpp"

namespace boxen::detail {

template <Real T>
struct ExposedPieces {
    std::vector<Vec3<T>> corners;
    std::vector<Index> faces;
    bool has_buried = false;
};

namespace {

template <Real T>
class Peeler {
public:
    Peeler(const MeshData<T>& mesh, const Solid<T>& solid, ExposedPieces<T>& pieces, Meter& meter) noexcept
        : mesh_(mesh),
          hairline_(solid.hairline),
          test_(solid.test(mesh)),
          cutter_(test_.mesh(), meter),
          pieces_(pieces),
          meter_(meter) {
        const Vec3d size = widen(solid.bounds.max) * hairline_.scale - widen(solid.bounds.min) * hairline_.scale;
        is_soup_ = solid.open_edges.edges.size() > mesh.size();
        large_area_ = dot(size, size) / 1024;
    }

    /// Adds the exposed parts of a face. True if that is all of it. A thin face is left to its neighbours.
    bool add(Index face) {
        const int weight = test_.mesh().weight_of(face);
        const Triangle<T> triangle = mesh_.triangle(face);
        if (weight == 0 || !is_valid(triangle)) {
            pieces_.has_buried = true;
            return false;
        }
        const Facet<T> facet(as_weighted(triangle, weight), hairline_);
        if (facet.is_thin()) return false;
        face_ = face;
        const auto is_exposed = [&](Polygon piece, std::int64_t crossing_weight) {
            return crossing_weight == 0 ? judge(facet, piece, std::abs(weight))
                                        : !is_deeper(facet, piece, crossing_weight);
        };
        cutter_.start(facet);
        // In a tangled soup the boundary runs between the faces more than on them, and is near to all of them.
        if ((is_soup_ && cutter_.is_tangled()) || cutter_.cut(is_exposed)) {
            pieces_.corners.insert(pieces_.corners.end(), {facet.triangle.a, facet.triangle.b, facet.triangle.c});
            pieces_.faces.push_back(face);
            return true;
        }
        pieces_.has_buried = true;
        for (std::size_t i = 0; i < cutter_.kept.size(); ++i) add_polygon(facet, cutter_.kept[i]);
        return false;
    }

private:
    /// True if so many parts lie in front that it stays buried wherever those faces cut it.
    bool is_deeper(const Facet<T>& facet, Polygon piece, std::int64_t crossing_weight) {
        if (crossing_weight >= latest_) return false;
        const auto is_enough = [](Share /*sum*/) { return true; };
        const auto front = test_.rough_winding(facet.in_world(inner_point(piece), 1), is_enough, meter_);
        if (front) latest_ = static_cast<std::int64_t>(std::round(front->value));
        return front && front->value - front->error > static_cast<double>(crossing_weight) + 0.5;
    }

    /// True if the piece is exposed. Near holes that changes within a piece, so a large one that is in doubt is judged
    /// in parts, which are added here unless all are exposed.
    bool judge(const Facet<T>& facet, Polygon piece, int weight) {
        // How far the winding numbers on both sides are beyond 1/2 in size.
        const auto depth_of = [&](Share front) {
            return minimum(absolute(front.value), absolute(front.value + weight)) - 0.5;
        };
        const auto is_enough = [&](Share front) {
            return absolute(depth_of(front)) > front.error || front.error < 0.125;
        };
        const auto front = test_.rough_winding(facet.in_world(inner_point(piece), 1), is_enough, meter_);
        if (!front) return false;
        latest_ = static_cast<std::int64_t>(std::round(front->value));
        const double depth = depth_of(*front);
        if (test_.changes_only_at_faces() || front->value < 0.125 || depth > 0.375 || area_of(piece) < large_area_)
            return depth < 0;

        std::vector<Triangled> parts, exposed;
        if (piece.size() == 3) {
            const Vec3d ab = (piece[0] + piece[1]) / 2, bc = (piece[1] + piece[2]) / 2, ca = (piece[2] + piece[0]) / 2;
            parts = {{piece[0], ab, ca}, {ab, piece[1], bc}, {ca, bc, piece[2]}, {ab, bc, ca}};
        }
        for (std::size_t i = 2; piece.size() > 3 && i < piece.size(); ++i)
            parts.push_back({piece[0], piece[i - 1], piece[i]});
        for (const auto& [a, b, c] : parts) {
            if (judge(facet, std::array<Vec3d, 3>{a, b, c}, weight)) exposed.push_back({a, b, c});
        }
        if (exposed.size() == parts.size()) return true;
        for (const auto& [a, b, c] : exposed) add_polygon(facet, std::array<Vec3d, 3>{a, b, c});
        return false;
    }

    static double area_of(Polygon polygon) noexcept {
        Vec3d twice;
        for (std::size_t i = 2; i < polygon.size(); ++i)
            twice += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
        return length(twice) / 2;
    }

    void add_polygon(const Facet<T>& facet, Polygon polygon) {
        const Box<T> bounds = hull(facet.triangle);
        const auto corner = [&](std::size_t i) { return clamp(facet.in_world(polygon[i]), bounds); };
        for (std::size_t i = 2; i < polygon.size(); ++i) {
            pieces_.corners.insert(pieces_.corners.end(), {corner(0), corner(i - 1), corner(i)});
            pieces_.faces.push_back(face_);
        }
    }

    const MeshData<T>& mesh_;
    Hairline hairline_;
    InsideTest<T> test_;
    Cutter<T> cutter_;
    ExposedPieces<T>& pieces_;
    Meter& meter_;
    bool is_soup_;
    double large_area_;
    Index face_ = 0;
    std::int64_t latest_ = 0;  // winding number, which is likely to be near the next
};

}  // namespace

template <Real T>
Skin<T>::Skin(const MeshData<T>& mesh, const Execution& execution) : is_whole(mesh.size()) {
    constexpr std::size_t grain = 1024;
    const Solid<T>& solid = solid_of(mesh, part_of(execution, 0, 0.1));
    std::vector<ExposedPieces<T>> runs(piece_count(mesh.size(), grain));
    Executor::run(part_of(execution, 0.1, 0.8), [&](Executor executor) {
        executor.for_pieces(mesh.size(), grain, 1, [&](std::size_t begin, std::size_t end) {
            run_metered(executor, [&](Meter& meter) {
                Peeler<T> peeler(mesh, solid, runs[begin / grain], meter);
                for (std::size_t face = begin; face < end; ++face)
                    is_whole[face] = peeler.add(static_cast<Index>(face));
            });
        });
    });
    if (std::none_of(runs.begin(), runs.end(), [](const ExposedPieces<T>& run) { return run.has_buried; })) return;
    std::vector<Vec3<T>> corners;
    for (ExposedPieces<T>& run : runs) {
        corners.insert(corners.end(), run.corners.begin(), run.corners.end());
        face_of.insert(face_of.end(), run.faces.begin(), run.faces.end());
        run = {};
    }
    require_within_limit(face_of.size());
    std::vector<Index> numbers(corners.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    pieces = Mesh<T>(corners, numbers, part_of(execution, 0.8, 1));
}

template struct Skin<float>;
template struct Skin<double>;

}  // namespace boxen::detail
