#include <vector>

#include "core/testing.hpp"

namespace boxen::test {
namespace {

TEST_FLOAT_AND_DOUBLE(Sweep, AgreesWithTheOracle) {
    expect_agreement<T, Move>(3000);
}

template <class T>
constexpr Box<T> ground{{-9, -9, -1}, {9, 9, 0}};

TEST_FLOAT_AND_DOUBLE(Sweep, LandsExactlyOnTheObstacle) {
    EXPECT_EQ(sweep(unit_box<T>.translated({0, 0, 1}), {4, 0, -4}, ground<T>),
              (Contact<T>{0.25, {0, 0, 1}, unit_box<T>.translated({1, 0, 0})}));
}

TEST_FLOAT_AND_DOUBLE(Sweep, RestingSlidingLeavingAndArrivingAreFree) {
    EXPECT_FALSE(sweep(unit_box<T>, {0, 0, 0}, ground<T>));
    EXPECT_FALSE(sweep(unit_box<T>, {3, 1, 0}, ground<T>));
    EXPECT_FALSE(sweep(unit_box<T>, {0, 0, 1}, ground<T>));
    EXPECT_FALSE(sweep(unit_box<T>.translated({0, 0, 1}), {0, 0, -1}, ground<T>));
    EXPECT_EQ(sweep(unit_box<T>, {3, 1, -least_positive<T>}, ground<T>), (Contact<T>{0, {0, 0, 1}, unit_box<T>}));
}

TEST_FLOAT_AND_DOUBLE(Sweep, AnOverlapAtTheStartHasNoNormal) {
    EXPECT_EQ(sweep(centered_box<T>, {0, 0, 5}, ground<T>), (Contact<T>{0, {0, 0, 0}, centered_box<T>}));
}

TEST_FLOAT_AND_DOUBLE(Sweep, AFlatWallStopsAnySpeed) {
    const auto contact = sweep(unit_box<T>, {largest<T>, 0, 0}, Box<T>{{5, -9, -9}, {5, 9, 9}});
    ASSERT_TRUE(contact);
    EXPECT_EQ(contact->box, unit_box<T>.translated({4, 0, 0}));
}

/// A floor of tiles at z = 0.3 and a wall of panels at x = 2.1, whose seams are not round numbers.
template <class T>
class Room {
public:
    static constexpr auto floor_z = static_cast<T>(0.3);
    static constexpr auto wall_x = static_cast<T>(2.1);

    Room() {
        const auto seam = [](int i) { return static_cast<T>(0.7) * static_cast<T>(i); };
        for (int j = -6; j < 6; ++j) {
            solids_.push_back({{wall_x, seam(j), floor_z}, {wall_x, seam(j + 1), 9}});
            for (int i = -5; i < 4; ++i)
                solids_.push_back({{seam(i), seam(j), 0}, {seam(i + 1), seam(j + 1), floor_z}});
        }
    }

    /// Moves one axis at a time, as far as the nearest contact.
    [[nodiscard]] Box<T> walk(Box<T> body, const Vec3<T>& step) const {
        for (int axis = 0; axis < 3; ++axis) {
            Vec3<T> way;
            way[axis] = step[axis];
            std::optional<Contact<T>> first;
            for (const Box<T>& solid : solids_) {
                const auto contact = sweep(body, way, solid);
                if (contact && (!first || contact->t < first->t)) first = contact;
            }
            body = first ? first->box : body.translated(way);
        }
        return body;
    }

private:
    std::vector<Box<T>> solids_;
};

TEST_FLOAT_AND_DOUBLE(Sweep, ACharacterNeitherSticksNorPassesThrough) {
    const Room<T> room;
    Generator<T> dice(1, Family::random);
    int steps_along_the_wall = 0;
    for (int path = 0; path < 1000; ++path) {
        Box<T> body = Box<T>::from_center_size({dice.uniform(), dice.uniform(), 2}, {0.6F, 0.6F, 1.8F});
        for (int frame = 0; frame < 10; ++frame) {
            const Vec3<T> step{dice.uniform() / 2 + T{0.375}, dice.uniform() / 4, dice.uniform() - 2};
            const Box<T> unhindered = body.translated(step);
            body = room.walk(body, step);
            ASSERT_EQ(body.min.z, room.floor_z) << "path " << path;
            ASSERT_EQ(body.max.x, std::min(unhindered.max.x, room.wall_x)) << "path " << path;
            ASSERT_EQ(body.min.y, unhindered.min.y) << "path " << path;
            steps_along_the_wall += body.max.x == room.wall_x ? 1 : 0;
        }
    }
    EXPECT_GT(steps_along_the_wall, 1000);
}

}  // namespace
}  // namespace boxen::test
