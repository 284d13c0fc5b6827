// Embree's point query, which leaves the triangle to a callback.
#include <Eigen/Core>

#include <cmath>
#include <limits>

#include "embree_scene.hpp"

namespace boxen::bench::peers {
namespace {

using Vector = Eigen::Vector3f;

struct Found {
    unsigned index;
    float distance, u, v;
    Vector point;
};

struct Search {
    const Mesh* mesh;
    Found* found;
};

/// The weights of the second and third corner, by the usual tests of Voronoi regions on dot products.
std::pair<float, float> nearest_weights(const Vector& e, const Vector& f, const Vector& p) {
    const float pe = p.dot(e), pf = p.dot(f);
    if (pe <= 0 && pf <= 0) return {0, 0};
    const float ee = e.dot(e), ef = e.dot(f), ff = f.dot(f);
    const float from_b = pf - pe + ee - ef, from_c = pe - pf + ff - ef;
    if (pe >= ee && from_b <= 0) return {1, 0};
    if (pf >= ff && from_c <= 0) return {0, 1};
    const float u = ff * pe - ef * pf, v = ee * pf - ef * pe, whole = ee * ff - ef * ef;
    if (v <= 0 && pe >= 0 && pe <= ee) return {pe / ee, 0};
    if (u <= 0 && pf >= 0 && pf <= ff) return {0, pf / ff};
    if (u + v >= whole && from_b >= 0 && from_c >= 0) return {from_c / (from_b + from_c), from_b / (from_b + from_c)};
    return {u / whole, v / whole};
}

bool offer_triangle(RTCPointQueryFunctionArguments* args) {
    const auto [mesh, found] = *static_cast<const Search*>(args->userPtr);
    const auto corner = [&, mesh = mesh](std::size_t i) {
        return Vector(mesh->vertices[mesh->faces[args->primID][i]].data());
    };
    const Vector a = corner(0), e = corner(1) - a, f = corner(2) - a;
    const Vector p = Vector(args->query->x, args->query->y, args->query->z) - a;
    const auto [u, v] = nearest_weights(e, f, p);
    const Vector offset = u * e + v * f;
    const float square = (offset - p).squaredNorm();
    if (!(square < args->query->radius * args->query->radius)) return false;
    args->query->radius = std::sqrt(square);
    *found = {args->primID, args->query->radius, u, v, a + offset};
    return true;
}

}  // namespace

Pass embree_nearest_triangles(const SharedScene& scene, const std::vector<Point>& points) {
    return [scene, points, found = std::vector<Found>(points.size())](double* answers) mutable {
        for (std::size_t i = 0; i < points.size(); ++i) {
            RTCPointQuery query{points[i][0], points[i][1], points[i][2], 0, std::numeric_limits<float>::infinity()};
            RTCPointQueryContext context;
            rtcInitPointQueryContext(&context);
            Search search{&scene->mesh, &found[i]};
            rtcPointQuery(scene->handle.get(), &query, &context, offer_triangle, &search);
            answers[i] = found[i].distance;
        }
    };
}

}  // namespace boxen::bench::peers
