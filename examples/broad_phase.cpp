// A collision broad phase: boxes move every frame, and one tree keeps finding the pairs that touch.
#include <boxen/boxen.hpp>

#include <iostream>
#include <random>
#include <utility>
#include <vector>

using namespace boxen;

namespace {

struct Body {
    Vec3f position;
    Vec3f velocity;

    // This member is all that a container needs of a type.
    [[nodiscard]] Boxf bounds() const { return Boxf::from_center_size(position, 1.0F); }
};

// What the tree saves you from; here it checks the result.
std::vector<std::pair<Index, Index>> pairs_by_brute_force(const std::vector<Body>& bodies) {
    std::vector<std::pair<Index, Index>> pairs;
    for (Index i = 0; i < bodies.size(); ++i) {
        for (Index j = i + 1; j < bodies.size(); ++j) {
            if (intersects(bodies[i].bounds(), bodies[j].bounds())) pairs.emplace_back(i, j);
        }
    }
    return pairs;
}

}  // namespace

int main() {
    constexpr float wall = 12;
    std::mt19937 random(1);
    const auto random_vector = [&](float size) {
        std::uniform_real_distribution<float> number(-size, size);
        return Vec3f{number(random), number(random), number(random)};
    };
    std::vector<Body> bodies(1000);
    for (Body& body : bodies) body = {random_vector(wall), random_vector(0.3F)};

    BoxTree tree(bodies);  // A body's index in the tree is its index in `bodies`, for good.
    std::vector<std::pair<Index, Index>> touching;
    for (int frame = 0; frame < 100; ++frame) {
        for (Index i = 0; i < bodies.size(); ++i) {
            auto& [position, velocity] = bodies[i];
            position += velocity;
            if (length(position) > wall && dot(position, velocity) > 0) velocity = -velocity;
            tree.update(i, bodies[i].bounds());
        }
        touching = tree.pairs();  // Hand these to the narrow phase.
    }

    std::cout << touching.size() << " pairs of " << bodies.size() << " bodies touch in the last frame\n";
    return !touching.empty() && touching == pairs_by_brute_force(bodies) ? 0 : 1;
}
