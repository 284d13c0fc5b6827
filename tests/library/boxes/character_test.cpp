// A container's sweep as a game uses it: a character slides over floor tiles and along a wall.

#include <algorithm>

#include "library/harness.hpp"
#include "support/describe.hpp"

namespace boxen::test {
namespace {

constexpr int tiles = 24;

/// A floor with its top at y = 0, and a wall of flat panels at x = 0, in shuffled order.
template <class T>
Boxes<T> level(Generator<T>& generator, T tile) {
    const auto seam = [&](int i) { return static_cast<T>(i) * tile; };
    Boxes<T> boxes;
    for (int k = -tiles; k < tiles; ++k) {
        for (int i = 0; i < tiles; ++i) {
            boxes.push_back({{seam(i), -tile, seam(k)}, {seam(i + 1), 0, seam(k + 1)}});
            boxes.push_back({{0, seam(i), seam(k)}, {0, seam(i + 1), seam(k + 1)}});
        }
    }
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        std::swap(boxes[i], boxes[static_cast<std::size_t>(generator.integer(0, static_cast<int>(i)))]);
    }
    return boxes;
}

/// Moves the body, and slides it along what it meets: the floor and the wall, so twice at most.
template <class Container, class T>
void slide(const Container& world, Box<T>& body, Vec3<T> step) {
    for (int contacts = 0; const auto contact = world.sweep(body, step); ++contacts) {
        ASSERT_TRUE(contact->normal == at<T>(0, 1, 0) || contact->normal == at<T>(1, 0, 0))
            << "caught on a seam: " << describe(body) << " by " << describe(step);
        ASSERT_LT(contacts, 2) << "stuck: " << describe(body) << " by " << describe(step);
        body = contact->box;
        const int axis = contact->normal.x != 0 ? 0 : 1;
        ASSERT_EQ(body.min[axis], 0) << "stopped by a seam: " << describe(body) << " by " << describe(step);
        step *= 1 - contact->t;
        step[axis] = 0;
    }
    body.translate(step);
}

/// Walks paths whose steps are `stride()` on each axis, with a pull towards floor and wall.
template <class Container, class T>
void walk(Generator<T>& generator, T tile, const std::function<T()>& stride) {
    const Container world(level(generator, tile));
    int rests_in_the_corner = 0;
    for (int path = 0; path < 1000; ++path) {
        const Vec3<T> start = Vec3<T>{1 + stride(), 1 + stride(), stride()} * tile;
        Box<T> body{start, start + Vec3<T>{0.5F, 2, 1} * tile};
        for (int frame = 0; frame < 12; ++frame) {
            const Vec3<T> step = Vec3<T>{stride() - T{0.25}, stride() - T{0.5}, stride()} * tile;
            const Vec3<T> unblocked = body.min + step;
            ASSERT_NO_FATAL_FAILURE(slide(world, body, step));
            ASSERT_TRUE(body.min.x >= 0 && body.min.y >= 0) << "passed through: " << describe(body);
            const Vec3<T> goal{std::max(unblocked.x, T{0}), std::max(unblocked.y, T{0}), unblocked.z};
            ASSERT_LE(length(body.min - goal), 128 * std::numeric_limits<T>::epsilon() * tile) << "held back";
            rests_in_the_corner += int{body.min.x == 0 && body.min.y == 0};
        }
    }
    EXPECT_GT(rests_in_the_corner, 1000);
}

template <class Container>
class CharacterTest : public testing::Test {};
TYPED_TEST_SUITE(CharacterTest, Containers);

TYPED_TEST(CharacterTest, NeverSticksOrPassesThroughOnRandomPaths) {
    using T = RealOf<TypeParam>;
    Generator<T> generator(1, Family::random);
    walk<TypeParam, T>(generator, static_cast<T>(0.3), [&] { return generator.uniform(); });
}

TYPED_TEST(CharacterTest, NeverSticksWhenItStandsExactlyOnSeams) {
    using T = RealOf<TypeParam>;
    Generator<T> generator(2, Family::random);
    walk<TypeParam, T>(generator, 1, [&] { return static_cast<T>(generator.integer(-2, 2)) / 2; });
}

}  // namespace
}  // namespace boxen::test
