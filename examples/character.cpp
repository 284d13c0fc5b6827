// A character controller: a capsule falls, walks up a ramp and slides into a corner. It never enters a triangle,
// however fast it goes, and needs no skin or epsilon.
#include <boxen/boxen.hpp>

#include <iostream>

using namespace boxen;

int main() {
    // A floor up to x = 4, a ramp from there to x = 8, and walls at x = 8 and y = 4.
    const Meshf level(
        {{0, 0, 0}, {0, 4, 0}, {4, 0, 0}, {4, 4, 0}, {8, 0, 1}, {8, 4, 1}, {8, 0, 9}, {8, 4, 9}, {0, 4, 9}, {8, 4, 0}},
        {{0, 2, 3}, {0, 3, 1}, {2, 4, 5}, {2, 5, 3}, {4, 6, 7}, {4, 7, 5}, {1, 9, 7}, {1, 7, 8}});
    Capsulef body{{1, 3.75F, 3}, {1, 3.75F, 4}, 0.5F};
    const auto move = [&](const Vec3f& by) { body = {body.a + by, body.b + by, body.radius}; };
    move(level.push_out(body));  // it was put a little into a wall

    constexpr float tick = 1.0F / 60;
    Vec3f velocity{3, 1, 0};
    for (int frame = 0; frame < 300; ++frame) {
        velocity.z -= 9.8F * tick;
        const auto [displacement, contacts] = level.move_and_slide(body, velocity * tick);
        move(displacement);
        for (const MeshContactf& contact : contacts) {
            if (contact.normal.z > 0.7F) velocity.z = 0;  // on the ground
        }
    }
    move(level.move_and_slide(body, {1000, 1000, 0}).displacement);  // even this does not get it through the walls

    std::cout << "the character stands at " << body.a << '\n';
    const bool is_in_corner = contains(Boxf{{7.49F, 3.49F, 1.38F}, {7.5F, 3.5F, 8}}, body.a);
    return is_in_corner && !level.any(Capsulef{body.a, body.b, 0.49999F}) ? 0 : 1;
}
