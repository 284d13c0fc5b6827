// A program written against the contacts of release 2.0. Never edit it: see ../README.md.
#include <boxen/boxen.hpp>

#include <array>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <vector>

#include "../1.0/check.hpp"

using namespace boxen;
using namespace std;

template <template <class> class Kind, class F, class D>
constexpr bool aliases = is_same_v<Kind<float>, F>&& is_same_v<Kind<double>, D>;

static_assert(aliases<Convex, Convexf, Convexd> && aliases<Separation, Separationf, Separationd>);
static_assert(aliases<Bodies, Bodiesf, Bodiesd> && aliases<BodySeparation, BodySeparationf, BodySeparationd>);
static_assert(aliases<MeshOrConvex, MeshOrConvexf, MeshOrConvexd> &&
              aliases<ClashOptions, ClashOptionsf, ClashOptionsd>);

template <class T>
Mesh<T> block(const Box<T>& box) {
    const vector<array<Index, 4>> sides{{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                        {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
    return Mesh<T>(box.corners(), sides);
}

// A moving shape stops short by a gap that covers the rounding.
template <class T>
bool roughly(const Vec3<T>& v, T x, T y, T z) {
    return length(v - Vec3<T>{x, y, z}) < 1e-3;
}

template <class T>
void convex_shapes() {
    const Box<T> crate{{0, 0, 0}, {2, 2, 2}};
    const Convex<T> roof({{0, 0, 2}, {2, 0, 2}, {0, 2, 2}, {2, 2, 2}, {1, 1, 4}});
    const Convex<T> ball(vector<Vec3<T>>{{1, 1, 6}}, 0.5);
    CHECK(roof.points().size() == 5 && roof.radius() == 0 && roof.bounds() == Box<T>{{0, 0, 2}, {2, 2, 4}});
    CHECK(intersects(crate, roof) && intersects(roof, block(crate)) && !intersects(roof, ball));
    CHECK(intersects(roof, Vec3<T>{1, 1, 3}) && intersects(Segment<T>{{1, 1, 4}, {1, 1, 9}}, roof));
    CHECK(intersects(Sphere<T>{{0, 0, 0}, 1}, Capsule<T>{{2, 0, -1}, {2, 0, 1}, 1}));

    const auto [gap, normal, point_a, point_b] = separation(crate, Sphere<T>{{1, 1, 2.25}, 0.5});
    CHECK(about(gap, -0.25) && about(normal, 0, 0, 1) && about(point_a, 1, 1, 2) && about(point_b, 1, 1, 1.75));
    CHECK(separation(crate, roof).distance == 0 && about(separation(crate, crate).distance, -2));
    CHECK(about(separation(Convex<T>::cylinder({1, 1, 0}, {1, 1, 2}, 1), ball).distance, 3.5));
    CHECK(contains(Convex<T>::cylinder({0, 0, 0}, {0, 0, 2}, 1, 8).bounds(), Box<T>{{-1, -1, 0}, {1, 1, 2}}));
    CHECK(isinf(separation(crate, Convex<T>(vector<Vec3<T>>{})).distance));

    const vector<Convex<T>> a{roof, ball}, b{ball, transformed(ball, Mat4<T>::translation({0.75, 0, 0}))};
    vector<Separation<T>> results(2);
    separation_each(a, b, results, 2);
    CHECK(about(results[0].distance, 1.5) && about(results[1].distance, -0.25) && about(results[1].normal, 1, 0, 0));
}

template <class T>
void robots() {
    // A link that reaches to x = 1.25 moves towards a wall from x = 2 to 5: short of it, up to it, and into it.
    const Box<T> wall{{2, -5, -5}, {5, 5, 5}};
    const Capsule<T> link{{0, 0, 0}, {1, 0, 0}, 0.25};
    vector<Mat4<T>> poses;
    for (const T x : {0.0F, 0.75F, 3.0F}) poses.insert(poses.end(), {Mat4<T>{}, Mat4<T>::translation({x, 0, 0})});
    bool collides[3];
    vector<optional<BodySeparation<T>>> nearest(3);

    const Bodies<T> convex({wall, link}, {{0, 1}});
    convex.collides(poses, collides);
    CHECK(convex.size() == 2 && !collides[0] && collides[1] && collides[2]);
    convex.separations(poses, nearest);
    const auto [a, b, gap, normal, point_a, point_b] = nearest[0].value();
    CHECK(a == 0 && b == 1 && about(gap, 0.75) && about(normal, -1, 0, 0));
    CHECK(about(point_a, 2, 0, 0) && about(point_b, 1.25, 0, 0) && about(nearest[2].value().distance, -2.25));

    // A pair with a mesh has no depth.
    const Bodies<T> mixed(vector<MeshOrConvex<T>>{block(wall), link});
    mixed.collides(poses, collides, 2);
    mixed.separations(poses, nearest, 0.5, Execution{2});
    CHECK(!collides[0] && collides[2] && !nearest[0] && nearest[2].value().distance == 0);
    poses[1] = Mat4<T>::scaling(2);
    CHECK_THROWS(invalid_argument, mixed.collides(poses, collides));
}

template <class T>
void characters() {
    // The floor is triangles 8 and 9, and the wall at x = 4 is 2 and 3.
    const Mesh<T> room = block<T>({{-4, -4, 0}, {4, 4, 8}});
    const auto no_floor = [](Index i) { return i / 2 != 4; };
    const Capsule<T> body{{0, 0, 2}, {0, 0, 3}, 1};
    const auto [move, contacts] = room.move_and_slide(body, {6, 1, -4});
    CHECK(roughly<T>(move, 3, 1, -1) && contacts.size() >= 2);
    CHECK(roughly<T>(contacts.front().normal, 0, 0, 1) && abs(contacts.front().t - 0.25) < 1e-3);
    CHECK(roughly<T>(contacts.back().normal, -1, 0, 0) && abs(contacts.back().t - 0.5) < 1e-3);
    const Slide<T> fall = room.move_and_slide(body, {0, 0, -4}, no_floor);
    CHECK(roughly<T>(fall.displacement, 0, 0, -4) && fall.contacts.empty());
    CHECK(room.sweep(body, {0, 0, -4}) && !room.sweep(body, {0, 0, -4}, no_floor));

    const Sphere<T> sunk{{1, 2, 0.75}, 1};
    CHECK(roughly<T>(room.push_out(sunk), 0, 0, 0.25));
    CHECK(room.push_out(sunk, no_floor) == Vec3<T>{} && room.push_out(body) == Vec3<T>{});

    Scene<T> level;
    level.insert(room);
    const Index crate = level.insert(block<T>({{0, -3, 0}, {1, 3, 6}}), Mat4<T>::translation({2, 0, 0}));
    const auto no_crate = [&](Index i) { return i != crate; };
    const auto blocked = level.move_and_slide(body, {6, 0, 0});
    CHECK(roughly<T>(blocked.displacement, 1, 0, 0) && blocked.contacts.at(0).instance == crate);
    CHECK(roughly<T>(level.move_and_slide(body, {6, 0, 0}, no_crate).displacement, 3, 0, 0));
    CHECK(level.sweep(body, {6, 0, 0}, no_crate).value().instance == 0);
    CHECK(roughly<T>(level.push_out(sunk, no_crate), 0, 0, 0.25));
}

int main() {
    convex_shapes<float>();
    convex_shapes<double>();
    robots<float>();
    robots<double>();
    characters<float>();
    characters<double>();
    return failures != 0;
}
