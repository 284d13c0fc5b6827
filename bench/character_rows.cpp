// Characters that walk through a building under gravity, and slide along what they meet.
#include <boxen/boxen.hpp>

#include "rows.hpp"

namespace boxen::bench {
namespace {

using peers::Walker;

constexpr int rooms_a_side = 12, storeys = 4;
constexpr float room_width = 5, storey_height = 3;

/// The low corner of each room.
std::vector<Vec3f> rooms() {
    std::vector<Vec3f> corners;
    for (int i = 0; i < rooms_a_side * rooms_a_side * storeys; ++i) {
        const int x = i % rooms_a_side, y = i / rooms_a_side % rooms_a_side, z = i / rooms_a_side / rooms_a_side;
        corners.push_back(Vec3f::from(Vec3d{1.0 * x * room_width, 1.0 * y * room_width, 1.0 * z * storey_height}));
    }
    return corners;
}

/// Each room has its own floor, two walls with a door in each, a ramp, two steps and a turned cupboard.
peers::Mesh building(const Mat4f& site) {
    peers::Mesh all;
    float angle = 0;
    for (const Vec3f& room : rooms()) {
        const auto add = [&](const Boxf& box, const Mat4f& pose = {}) {
            const peers::Mesh part = box_mesh(box, site * Mat4f::translation(room) * pose);
            const auto first = static_cast<Index>(all.vertices.size());
            all.vertices.insert(all.vertices.end(), part.vertices.begin(), part.vertices.end());
            for (const auto& [a, b, c] : part.faces) all.faces.push_back({first + a, first + b, first + c});
        };
        add({{0, 0, -0.2F}, {room_width, room_width, 0}});
        for (const auto& [from, to, low] : {std::array{0.F, 2.F, 0.F}, {2, 3, 2.1F}, {3, room_width, 0}}) {
            add({{from, 0, low}, {to, 0.2F, storey_height}});
            add({{0, from, low}, {0.2F, to, storey_height}});
        }
        add({{0, 0, -0.5F}, {1.5F, 1, 0}}, Mat4f::translation({3.2F, 0.3F, 0}) * Mat4f::rotation({0, 1, 0}, -0.25F));
        add({{0.2F, 3.8F, 0}, {1.6F, room_width, 0.1F}});
        add({{0.2F, 4.3F, 0}, {1.6F, room_width, 0.2F}});
        add({{-0.5F, -0.3F, 0}, {0.5F, 0.3F, 1.2F}},
            Mat4f::translation({4, 4, 0}) * Mat4f::rotation({0, 0, 1}, angle += 0.7F));
    }
    return all;
}

/// One starts in the middle of each room off the rim. It goes 5 cm a frame, and turns every 60 frames.
std::vector<Walker> walkers(const Mat4f& site) {
    const std::vector<Vec3f> headings = random_directions(4 * rooms().size());
    auto heading = headings.begin();
    std::vector<Walker> all;
    for (const Vec3f& room : rooms()) {
        if (std::min(room.x, room.y) < 2 * room_width || std::max(room.x, room.y) > (rooms_a_side - 3) * room_width)
            continue;
        all.push_back({plain(transformed(room + Vec3f{2.5F, 2.5F, 1}, site)), {}});
        for (int leg = 0; leg < 4; ++leg, ++heading) {
            const Vec3f move = normalized(Vec3f{heading->x, heading->y, 0}) * 0.05F + Vec3f{0, 0, -0.02F};
            all.back().moves.insert(all.back().moves.end(), 60, plain(move));
        }
    }
    return all;
}

peers::Pass boxen_walks(const peers::Mesh& level, const std::vector<Walker>& walkers) {
    return [mesh = Meshf(level.vertices, level.faces), walkers](double* answer) {
        *answer = 0;
        for (const Walker& walker : walkers) {
            const Vec3f center = std::bit_cast<Vec3f>(walker.center), half{0, 0, Walker::half_axis};
            Capsulef body{center - half, center + half, Walker::radius};
            for (const peers::Point& move : walker.moves) {
                const Vec3f made = mesh.move_and_slide(body, std::bit_cast<Vec3f>(move)).displacement;
                *answer += std::hypot(made.x, made.y);
                body = {body.a + made, body.b + made, body.radius};
            }
        }
    };
}

void add_walk_row(const std::string& name, const Mat4f& site) {
    const auto work = [=](auto walks) {
        return [=] {
            const std::vector<Walker> all = walkers(site);
            return Work{all.size() * all[0].moves.size(), 1, walks(building(site), all)};
        };
    };
    add_row("contacts/move_and_slide/" + name, "frame",
            {{"boxen", work(boxen_walks)}, {"Bullet", work(peers::bullet_walks), times_as_fast(1)}},
            {.tolerance = 0.05});
}

}  // namespace

void add_character_rows() {
    add_walk_row("building", {});
    add_walk_row("turned building", Mat4f::rotation({0, 0, 1}, 0.5F));
}

}  // namespace boxen::bench
