// The signed distance of two convex hulls: its time, and how often it is wrong on the cases that break GJK and EPA.
#include <boxen/boxen.hpp>

#include "rows.hpp"
#include "support/generator.hpp"
#include "support/oracle.hpp"

namespace boxen::bench {
namespace {

using peers::GjkVariant;
using peers::HullPairs;

std::vector<Vec3d> corners_of(const peers::Mesh& hull) {
    return peers::converted(hull.vertices, [](const peers::Point& p) { return Vec3d{p[0], p[1], p[2]}; });
}

peers::Pass boxen_separations(const HullPairs& pairs) {
    const auto hulls = [](const std::array<peers::Mesh, 2>& pair) {
        return std::pair(Convexd(corners_of(pair[0])), Convexd(corners_of(pair[1])));
    };
    return peers::answering(peers::converted(pairs, hulls),
                            [](const auto& pair) { return separation(pair.first, pair.second).distance; });
}

/// The points lie on ellipsoids, so each is a corner. Those of a pair are at most two diameters apart.
HullPairs round_hulls(std::size_t points, bool overlap) {
    constexpr std::size_t count = 1000;
    const std::vector<Vec3f> directions = random_directions(count * points);
    const std::vector<Mat4f> poses = random_poses(100 * count, 1.2F);
    const auto hull = [&](std::size_t i) {
        peers::Mesh mesh;
        for (const Vec3f& way : std::span(directions).subspan(i % count * points, points))
            mesh.vertices.push_back(plain(transformed(Vec3f{way.x, 0.8F * way.y, 0.6F * way.z}, poses.at(i))));
        return mesh;
    };
    HullPairs pairs;
    for (std::size_t i = 0; pairs.size() < count; i += 2) {
        const std::array pair{hull(i), hull(i + 1)};
        if (intersects(Convexd(corners_of(pair[0])), Convexd(corners_of(pair[1]))) == overlap) pairs.push_back(pair);
    }
    return pairs;
}

void add_separation_row(std::size_t points, bool overlap) {
    const auto work = [=](const std::function<peers::Pass(const HullPairs&)>& pass_for) {
        return [=] {
            const HullPairs pairs = round_hulls(points, overlap);
            return Work{pairs.size(), pairs.size(), pass_for(pairs)};
        };
    };
    const auto coal = [&](GjkVariant variant) {
        return work([=](const HullPairs& pairs) { return peers::coal_separations(pairs, variant); });
    };
    add_row("contacts/separation/" + std::to_string(points) + " points/" + (overlap ? "overlapping" : "apart"), "pair",
            {{"boxen", work(boxen_separations)},
             {"coal", coal(GjkVariant::plain), times_as_fast(1)},
             {"coal, Polyak", coal(GjkVariant::polyak), times_as_fast(1)},
             {"coal, Nesterov", coal(GjkVariant::nesterov), times_as_fast(1)}},
            distances);
}

enum class Hard { equal, concentric, face_to_face, flat, million_to_one, far };

/// Boxes of whole sizes, of which half the pairs are turned together.
HullPairs hard_hulls(Hard kind) {
    test::Generator<float> generator(1, test::Family::random);
    const auto whole = [&](int low, int high) {
        const auto one = [&] { return static_cast<float>(generator.integer(low, high)); };
        return Vec3f{one(), one(), one()};
    };
    HullPairs pairs;
    for (const Mat4f& turn : random_poses(200, 0)) {
        const int least = kind == Hard::flat ? 0 : 1;
        Boxf a = Boxf::from_center_size({}, whole(least, 3)), b = Boxf::from_center_size({}, whole(least, 3));
        if (kind == Hard::equal) b = a;
        if (kind != Hard::equal && kind != Hard::concentric) b = b.translated(whole(-2, 2) / 2);
        if (kind == Hard::face_to_face) b = b.translated({0, 0, a.max.z - b.min.z});
        if (kind == Hard::million_to_one) a = {{-5e5, -5e5, -1e6}, {5e5, 5e5, 0}};
        Mat4f pose = pairs.size() % 2 == 0 ? Mat4f{} : turn;
        if (kind == Hard::far) pose = Mat4f::translation({1e5, -2e5, 3e5}) * pose;
        pairs.push_back({box_mesh(a, pose), box_mesh(b, pose)});
    }
    return pairs;
}

void add_wrong_separation_row(const std::string& name, Hard kind) {
    const auto truths = std::make_shared<std::vector<double>>();
    const auto measure = [=](const std::string& who, const std::function<peers::Pass(const HullPairs&)>& pass_for) {
        return Measure{
            who, [=] {
                const HullPairs pairs = hard_hulls(kind);
                if (truths->empty())
                    *truths = peers::converted(pairs, [](const std::array<peers::Mesh, 2>& pair) {
                        return oracle::signed_gap<double>({corners_of(pair[0]), 0}, {corners_of(pair[1]), 0});
                    });
                std::vector<double> found(pairs.size());
                pass_for(pairs)(found.data());
                Figure wrong{0, pairs.size()};
                for (std::size_t i = 0; i < found.size(); ++i)
                    wrong.value += !(std::abs(found[i] - (*truths)[i]) <= 1e-3);
                return wrong;
            }};
    };
    add_figures("wrong/separation/" + name, "wrong answers", 0,
                {measure("boxen", boxen_separations),
                 measure("coal", [](const HullPairs& all) { return peers::coal_separations(all, GjkVariant::plain); }),
                 measure("FCL", peers::fcl_separations)});
}

}  // namespace

void add_convex_rows() {
    for (const std::size_t points : {8U, 100U}) {
        for (const bool overlap : {false, true}) add_separation_row(points, overlap);
    }
    add_wrong_separation_row("equal", Hard::equal);
    add_wrong_separation_row("concentric", Hard::concentric);
    add_wrong_separation_row("face to face", Hard::face_to_face);
    add_wrong_separation_row("flat, a line or a point", Hard::flat);
    add_wrong_separation_row("a million to one", Hard::million_to_one);
    add_wrong_separation_row("far from the origin", Hard::far);
}

}  // namespace boxen::bench
