// A spinning LiDAR in a closed room. No beam leaks, even where it meets an edge or a corner.
#include <boxen/boxen.hpp>

#include <array>
#include <cmath>
#include <iostream>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

int main() {
    using namespace boxen;

    const Boxd walls{{-4, -4, 0}, {4, 4, 3}};
    const std::vector<std::array<Index, 3>> faces{{0, 1, 3}, {0, 3, 2}, {4, 6, 7}, {4, 7, 5}, {0, 4, 5}, {0, 5, 1},
                                                  {2, 3, 7}, {2, 7, 6}, {0, 2, 6}, {0, 6, 4}, {1, 5, 7}, {1, 7, 3}};
    const Mesh<double> room(walls.corners(), faces);

    // 31 lasers, from 30 degrees down to 30 up, fire at every degree. With a unit direction, t is the range.
    const Vec3d sensor{0, 0, 1.5};
    constexpr double degree = std::numbers::pi / 180;
    constexpr double max_range = 100;
    std::vector<Rayd> beams;
    for (int azimuth = 0; azimuth < 360; ++azimuth) {
        for (int elevation = -30; elevation <= 30; elevation += 2) {
            const double level = std::cos(elevation * degree);
            const Vec3d direction{level * std::cos(azimuth * degree), level * std::sin(azimuth * degree),
                                  std::sin(elevation * degree)};
            beams.push_back({sensor, direction, 0, max_range});
        }
    }

    std::vector<std::optional<MeshHit<double>>> echoes(beams.size());
    room.first_hits(beams, std::span(echoes), 0);  // 0 threads: all cores

    std::vector<Vec3d> cloud;
    for (const auto& echo : echoes) {
        if (echo) cloud.push_back(echo->point);
    }
    const Boxd scanned = bounds_of(cloud);
    std::cout << cloud.size() << " of " << beams.size() << " beams came back, from " << to_string(scanned, 2) << '\n';

    // Every beam returns, and the cloud measures the room to a millimetre.
    const bool measures_room = contains(walls.expanded(0.001), scanned) && contains(scanned.expanded(0.001), walls);
    return cloud.size() == beams.size() && measures_room ? 0 : 1;
}
