// coal's GJK and EPA, in double. One solver serves every call, which is its fastest mode.
#include <coal/narrowphase/narrowphase.h>
#include <coal/shape/convex.h>

#include <limits>
#include <memory>

#include "passes.hpp"

namespace boxen::bench::peers {
namespace {

using Hull = std::shared_ptr<const coal::ConvexBase>;

Hull coal_hull(const Mesh& mesh) {
    auto points = std::make_shared<std::vector<coal::Vec3s>>(
        converted(mesh.vertices, [](const Point& p) { return coal::Vec3s(p[0], p[1], p[2]); }));
    const auto count = static_cast<unsigned>(points->size());
    if (mesh.faces.empty()) return Hull(coal::ConvexBase::convexHull(points, count, false));
    const auto faces = std::make_shared<std::vector<coal::Triangle>>(
        converted(mesh.faces, [](const Face& face) { return coal::Triangle(face[0], face[1], face[2]); }));
    return std::make_shared<coal::Convex<coal::Triangle>>(points, count, faces, static_cast<unsigned>(faces->size()));
}

}  // namespace

extern "C" void make_coal_pass(const HullPairs& pairs, GjkVariant variant, Pass& pass) {
    coal::DistanceRequest request;
    request.gjk_variant = variant == GjkVariant::plain    ? coal::DefaultGJK
                          : variant == GjkVariant::polyak ? coal::PolyakAcceleration
                                                          : coal::NesterovAcceleration;
    const auto solver = std::make_shared<coal::GJKSolver>(request);
    const auto hulls = [](const std::array<Mesh, 2>& pair) {
        return std::array{coal_hull(pair[0]), coal_hull(pair[1])};
    };
    pass = answering(converted(pairs, hulls), [solver, still = coal::Transform3s()](const std::array<Hull, 2>& pair) {
        coal::Vec3s on_a, on_b, normal;
        try {
            return solver->shapeDistance(*pair[0], still, *pair[1], still, true, on_a, on_b, normal);
        } catch (const std::exception&) {
            return std::numeric_limits<double>::quiet_NaN();
        }
    });
}

}  // namespace boxen::bench::peers
