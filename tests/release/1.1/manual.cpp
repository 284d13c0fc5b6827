// The examples in the manual of release 1.1. Never edit them: see ../README.md.
//
// They print to a string, name the inside rule for an open mesh, and do not ask which way a number was rounded or how
// deep a clash is. Those that need glm are in manual_glm.cpp.
#include <boxen/boxen.hpp>

#include <cmath>
#include <optional>
#include <sstream>
#include <vector>

#include "../1.0/check.hpp"

using namespace boxen;

// README.md

void show_readme() {
    std::ostringstream out;
    std::vector<Boxf> boxes{{{0, 0, 0}, {1, 1, 1}}, {{1, 0, 0}, {2, 1, 1}}, {{5, 0, 0}, {5, 1, 1}}};
    BoxTree tree(boxes);
    const Rayf ray{{-1, 1, 0.5f}, {1, 0, 0}};  // runs along the top faces: touching counts
    if (const auto hit = tree.first_hit(ray)) out << "box " << hit->index << " at " << hit->point << '\n';
    tree.update(2, boxes[2].translated({-3, 0, 0}));  // keeps itself fast, a little at each edit
    for (const auto& [i, j] : tree.pairs()) out << i << " touches " << j << '\n';
    CHECK(out.str() == "box 0 at (0, 1, 0.5)\n0 touches 1\n1 touches 2\n");
    CHECK(tree.find(Spheref{{3, 0, 0}, 1}) == (std::vector<Index>{1, 2}));
}

// docs/getting-started.md

void show_one_box() {
    std::ostringstream out;
    const boxen::Boxf crate{{0, 0, 0}, {2, 1, 1}};   // min, max
    const boxen::Rayf ray{{-3, 1, 0.5}, {1, 0, 0}};  // origin, direction; it skims the top face

    if (const auto hit = entrance(crate, ray)) {
        out << "t = " << hit->t << " at " << hit->point << '\n';
    }
    CHECK(out.str() == "t = 3 at (0, 1, 0.5)\n");
}

void show_many_boxes() {
    std::ostringstream out;
    std::vector<Boxf> boxes;
    for (float x = 0; x < 100; x += 2) boxes.push_back({{x, 0, 0}, {x + 1, 1, 1}});
    BoxTree tree(boxes);  // box i keeps index i

    CHECK(tree.find(Spheref{{3.5, 0, 0}, 1}) == (std::vector<Index>{1, 2}));
    CHECK(tree.first_hit(Rayf{{200, 0, 0}, {-1, 0, 0}})->index == 49);

    tree.update(7, boxes[0].translated({0.5, 0, 0}));  // no rebuild
    for (const auto& [i, j] : tree.pairs()) out << i << " touches " << j << '\n';
    CHECK(out.str() == "0 touches 7\n");
}

void show_a_mesh() {
    const std::vector<Vec3f> vertices{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}};
    const std::vector<Index> faces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    const Mesh mesh(vertices, faces);

    CHECK(mesh.first_hit(Rayf{{0.5, 0.5, 5}, {0, 0, -1}})->t == 4);
    CHECK(mesh.is_closed() && mesh.contains({0.5, 0.5, 0.5}));

    const Voxels voxels = voxelize(mesh, Gridf::from_resolution(mesh.bounds(), 32), Fill::solid);
    CHECK(voxels(0, 0, 0) && !voxels(31, 31, 31));
}

// docs/recipes.md

void show_picking() {
    const Meshf card({{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}});
    Scenef scene;
    for (const float x : {-5.0F, 5.0F}) scene.insert(card, Mat4f::translation({x, 0, -8}));

    const Mat4f clip_from_world =
        Mat4f::scaling({0.1F, 0.1F, -0.01F});  // your projection * view, with depth from 0 to 1
    const Mat4f back = *clip_from_world.inverse();
    const Segmentf cursor{transformed(Vec3f{0.5, 0, 0}, back), transformed(Vec3f{0.5, 0, 1}, back)};
    CHECK(scene.first_hit(cursor)->instance == 1);
}

void show_broad_phase() {
    std::vector<Spheref> bodies{{{0, 0, 0}, 1}, {{5, 0, 0}, 1}, {{9, 0, 0}, 1}};
    BoxTree tree(bodies);
    tree.reserve(bodies.size());  // so that no update has to move the whole tree

    bodies[1].center.x = 1.5F;
    tree.update(1, bounds_of(bodies[1]));
    for (const auto& [i, j] : tree.pairs()) CHECK(i == 0 && j == 1);
    CHECK(tree.pairs().size() == 1);
}

void show_a_character() {
    const Meshf level({{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}, {{0, 1, 2}});
    Capsulef body{{0, 0, 2}, {0, 0, 3}, 0.5};
    Vec3f move{2, 0, -1000};
    for (int turn = 0; turn < 4; ++turn) {
        const auto contact = level.sweep(body, move);
        const float t = contact ? contact->t : 1;
        body = {body.a + move * t, body.b + move * t, body.radius};
        if (!contact) break;
        move = (move - contact->normal * dot(move, contact->normal)) * (1 - t);
    }
    CHECK(body.a.x > 1.99F && body.a.z >= 0.5F && body.a.z < 0.51F);
}

// docs/conventions.md

void show_exact_answers() {
    const Boxd box{{0, 0, 0}, {0.3, 1, 1}};
    const Vec3d point{0.1 + 0.2, 0, 0};  // the sum has already rounded, to just above 0.3
    CHECK(!contains(box, point));
    CHECK(contains(box.expanded(1e-9), point));
}

void show_touching() {
    const Boxf floor{{-9, -1, -9}, {9, 0, 9}};
    const Boxf crate{{0, 0, 0}, {1, 1, 1}};
    CHECK(intersects(crate, floor) && !interiors_intersect(crate, floor));
}

void show_empty_boxes() {
    Boxf bounds;  // empty, so a loop needs no first case
    for (const Vec3f point : {Vec3f{1, 2, 3}, Vec3f{-1, 5, 3}}) bounds.merge(point);
    CHECK(bounds == (Boxf{{-1, 2, 3}, {1, 5, 3}}));
    CHECK(bounds.expanded(-1).is_empty());
}

void show_a_time_fed_back() {
    const Meshf roof({{-1, -1, 1}, {1, -1, 1}, {0, 1, 1}}, {{0, 1, 2}});
    const Rayf ray{{0, 0, 0}, {0, 0, 25}};
    const float t = roof.first_hit(ray)->t;
    CHECK(!roof.any(Rayf{ray.origin, ray.direction, 0, t * (1 - 0x1p-20F)}));
    CHECK(roof.any(Rayf{ray.origin, ray.direction, 0, t * (1 + 0x1p-20F)}));
}

void show_a_distance_fed_back() {
    const BoxTreef tree{{{1, 1, 0}, {2, 2, 1}}};
    const float gap = tree.nearest({0, 0, 0})[0].distance;
    CHECK(!tree.any(Spheref{{0, 0, 0}, gap * (1 - 0x1p-20F)}));
    CHECK(tree.any(Spheref{{0, 0, 0}, gap * (1 + 0x1p-20F)}));
}

void show_a_ray_from_a_surface() {
    const Meshf slope({{3, 0, 0}, {0, 7, 0}, {0, 0, 5}}, {{0, 1, 2}});
    for (float x = 0.01F; x < 1; x += 0.01F) {
        const MeshHitf hit = *slope.first_hit(Rayf{{x, 0.1F, 9}, {0, 0, -1}});
        CHECK(!slope.any(slope.ray_from(hit.index, hit.point, hit.normal)));
    }
}

// docs/porting.md

void show_bounds_of_points() {
    const std::vector<int> faces{0, 1, 2, -1, 2, 1, 4, -1};  // negative indices are skipped, as in the unit
    const auto vertex = [](int i) { return Vec3f{float(i), 0, 1}; };
    CHECK(bounds_of_indexed(faces, vertex) == (Boxf{{0, 0, 1}, {4, 0, 1}}));
}

void show_ray_box_methods() {
    const Boxd box = Boxd::from_corners({0, 0, 0}, {-1, -1, -1});
    const Rayd ray{{-0.5, -0.5, -0.5}, {2, 1, 0}};  // from inside
    CHECK(surface_hit(box, ray)->point == (Vec3d{0, -0.25, -0.5}));

    const Boxd flat{{1, -9, -9}, {1, 9, 9}};
    CHECK(intersects(flat, ray) && intersects(flat, PreparedRay{ray}) && intersects(flat, SlopeRay{ray}));
}

// docs/reference.md

void show_a_box_by_itself() {
    const Boxf box = Boxf::from_corners({4, 0, 1}, {0, 2, 0});
    CHECK(box.volume() == 8 && box.longest_axis() == 0);
    CHECK(to_string(box.expanded(0.5)) == "[(-0.5, -0.5, -0.5), (4.5, 2.5, 1.5)]");
}

void show_rays_and_segments() {
    const Boxf room{{0, 0, 0}, {4, 3, 4}};
    const Rayf upward{{1, 1, 1}, {0, 2, 0}};
    CHECK(entrance(room, upward)->t == 0);
    CHECK(surface_hit(room, upward) == (Hitf{1, {1, 3, 1}, {0, 1, 0}}));
    CHECK(clip(room, Segmentf{{-4, 1, 1}, {12, 1, 1}}) == (Intervalf{0.25, 0.5}));
}

void show_oriented_boxes_and_capsules() {
    const Boxd car{{-2, -1, 0}, {2, 1, 1}};
    const auto parked = OrientedBoxd::from(car);
    const auto across = OrientedBoxd::from(car, Mat4d::from_quaternion(1, 0, 0, 1));  // a quarter turn
    CHECK(intersects(parked, across) && iou(parked, across) > 0.333 && iou(parked, across) < 0.334);
    const OrientedBoxd skew{{0, 0, 0}, {Vec3d{1, 0, 0}, {1, 1, 0}, {0, 0, 1}}};
    CHECK(contains(skew, Vec3d{2, 1, 1}));
    CHECK(distance(car, Capsuled{{5, 0, 0}, {5, 0, 2}, 0.5}) == 2.5);
}

void show_moving_boxes() {
    const BoxArrayf floor{{{0, -1, 0}, {2, 0, 2}}, {{2, -1, 0}, {4, 0, 2}}};
    Boxf body{{0, 1, 0}, {1, 3, 1}};
    Vec3f step{2, -2, 0};
    while (const auto contact = floor.sweep(body, step)) {
        if (contact->normal == Vec3f{}) break;  // it overlapped from the start
        body = contact->box;
        step = (step - contact->normal * dot(step, contact->normal)) * (1 - contact->t);
    }
    body.translate(step);
    CHECK(body == (Boxf{{2, 0, 0}, {3, 2, 1}}));
}

void show_transforms() {
    // XMMatrixPerspectiveFovLH: 90 degrees, square, from z = 1 to 5
    const float projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.25F, 1, 0, 0, -1.25F, 0};
    const Boxf ahead{{-1, -1, 2}, {1, 1, 3}};
    CHECK(intersects(ahead, Frustumf::from_matrix(Mat4f::from_column_major(projection), Depth::zero_to_one)));
    CHECK(!intersects(ahead, Frustumf::from_matrix(Mat4f::from_row_major(projection), Depth::zero_to_one)));
}

struct Lamp {
    float position[3];
    float reach;
};

template <>
struct boxen::bounds_traits<Lamp> {
    static Boxf bounds(const Lamp& lamp) { return bounds_of(Spheref{Vec3f::from(lamp.position), lamp.reach}); }
};

void show_bounds() {
    const std::vector<Lamp> lamps{{{0, 0, 0}, 1}, {{5, 0, 0}, 2}};
    CHECK(boxen::bounds_of(lamps).max.x == 7);

    const boxen::PointViewf positions{lamps[0].position, lamps.size(), sizeof(Lamp)};
    CHECK(bounds_of_batch(positions).max.x == 5);
}

void show_containers() {
    const std::vector<Spheref> balls{{{4, 0.9F, 0.9F}, 1}, {{8, 0, 0}, 1}};
    const BoxTree tree(balls);
    const Rayf ray{{0, 0, 0}, {1, 0, 0}};
    CHECK(tree.first_hit(ray)->index == 0);  // the box of the first ball, but not the ball

    const auto hit = tree.first_hit_with(ray, [&](Index i, const Rayf& unit_ray) -> std::optional<float> {
        const Vec3f way = balls[i].center - unit_ray.origin;
        const float along = dot(way, unit_ray.direction);
        const float squared = balls[i].radius * balls[i].radius - (dot(way, way) - along * along);
        if (squared < 0) return std::nullopt;
        return along - std::sqrt(squared);
    });
    CHECK(hit->index == 1 && hit->t == 7);
}

void show_pairs_and_batches() {
    const BoxTreed tree{{{0, 0, 0}, {1, 1, 1}}, {{4, 0, 0}, {5, 1, 1}}};
    CHECK(tree.nearest({3, 0, 0})[0] == (Neighbord{1, 1}));

    const Lists<Index> found = tree.find_each(std::vector<Sphered>{{{0, 0, 0}, 9}, {{0, 9, 0}, 1}}, 0);  // on all cores
    CHECK(found[0].size() == 2 && found[1].empty());
}

void show_two_dimensions() {
    const auto tile = [](float x, float y) { return Boxf{{x, y, 0}, {x + 1, y + 1, 1}}; };
    BoxTreef level{tile(0, 0), tile(1, 0), tile(2, 0)};
    level.reserve(1000);
    CHECK(level.pairs().size() == 2 && level.interior_pairs().empty());
    CHECK(level.find(Interior{tile(1.5F, 0)}) == (std::vector<Index>{1, 2}));
    CHECK(level.first_hit(Rayf{{2.5F, 5, 0.5F}, {0, -1, 0}})->index == 2);
    CHECK(level.sweep(tile(0, 3), {0, -8, 0})->box == tile(0, 1));
}

void show_meshes() {
    const Meshf square({{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, {{0, 1, 2}, {0, 2, 3}});
    const Rayf at_diagonal{{1, 1, 5}, {0, 0, -1}};
    CHECK(square.all_hits(at_diagonal).size() == 2 && square.crossings(at_diagonal).size() == 1);
    CHECK(square.first_hit(at_diagonal, [](const MeshHitf& hit) { return hit.index != 0; })->index == 1);

    const std::vector<Rayf> rays{at_diagonal, {{9, 9, 5}, {0, 0, -1}}};
    bool is_blocked[2];
    square.any_hits(rays, is_blocked);
    CHECK(is_blocked[0] && !is_blocked[1]);
}

void show_moving_among_triangles() {
    const Meshf ground({{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}, {{0, 1, 2}});
    const MeshContactf landing = *ground.sweep(Spheref{{0, 0, 5}, 1}, {0, 0, -8});
    CHECK(landing.t > 0.49999F && landing.t <= 0.5F && landing.normal == (Vec3f{0, 0, 1}));
    CHECK(!ground.sweep(Capsulef{{0, 0, 1}, {0, 0, 2}, 1}, {3, 1, 0}));
}

void show_distance_and_inside() {
    const Meshd open_tent({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}}, {{0, 1, 3}, {0, 3, 2}, {1, 2, 3}});
    CHECK(open_tent.boundary_edges().size() == 3);
    CHECK(open_tent.nearest({-3, 1, 1})->point == (Vec3d{0, 1, 1}) && !open_tent.nearest({-3, 1, 1}, 2.5));
    CHECK(open_tent.signed_distance({0.25, 1, 1}, Inside::winding) == -0.25);
    CHECK(open_tent.contains({1, 1, -99}, Inside::even_odd) && !open_tent.contains({1, 1, -99}, Inside::winding));
}

void show_mesh_against_mesh() {
    const Meshd sheet({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}, {{0, 1, 2}});
    const Meshd spike({{1, 1, 2}, {1, 2, 5}, {2, 1, 5}}, {{0, 1, 2}});
    CHECK(!intersects(sheet, spike) && closest_points(sheet, spike)->point_a == (Vec3d{1, 1, 0}));

    const Meshd folded({{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {1, 1, 0}}, {{0, 1, 2}, {1, 0, 3}});
    CHECK(folded.self_intersections().size() == 1);
}

void show_scenes() {
    const Meshf panel({{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}, {{0, 1, 2}});
    Scenef scene;
    scene.insert(panel);
    const Index lid = scene.insert(panel, Mat4f::translation({0, 0, 3}));
    CHECK(scene.first_hit(Rayf{{1, 0.5F, 9}, {0, 0, -1}})->instance == lid &&
          scene.closest_points(0, lid)->distance == 3);

    scene.update(lid, Mat4f::rotation({1, 0, 0}, 1));  // hinged on their common edge
    CHECK(scene.intersects(0, lid));
}

void show_clashes() {
    const std::vector<Index> faces{0, 3, 2, 0, 1, 3, 4, 7, 5, 4, 6, 7, 0, 5, 1, 0, 4, 5,
                                   2, 7, 6, 2, 3, 7, 0, 6, 4, 0, 2, 6, 1, 7, 3, 1, 5, 7};
    const Meshd wall(Boxd{{0, 0, 0}, {4, 0.25, 3}}.corners(), faces);
    Scened building;
    for (const double x : {0.0, 4.0, 7.95}) building.insert(wall, Mat4d::translation({x, 0, 0}));
    const std::vector<Clashd> found = building.clashes();
    CHECK(found.size() == 2 && found[0].kind == ClashKind::touch);
    CHECK(found[1].kind == ClashKind::overlap && found[1].depth > 0);
}

void show_voxel_grids() {
    const Meshf sheet({{0, 0, 1}, {4, 0, 1}, {0, 4, 1}}, {{0, 1, 2}});
    const Voxels voxels = voxelize(sheet, Gridf({{0, 0, 0}, {1, 1, 3}}, {1, 1, 3}));
    CHECK(voxels(0, 0, 0) && voxels(0, 0, 1) && !voxels(0, 0, 2));
}

int main() {
    show_readme();
    show_one_box();
    show_many_boxes();
    show_a_mesh();
    show_picking();
    show_broad_phase();
    show_a_character();
    show_exact_answers();
    show_touching();
    show_empty_boxes();
    show_a_time_fed_back();
    show_a_distance_fed_back();
    show_a_ray_from_a_surface();
    show_bounds_of_points();
    show_ray_box_methods();
    show_a_box_by_itself();
    show_rays_and_segments();
    show_oriented_boxes_and_capsules();
    show_moving_boxes();
    show_transforms();
    show_bounds();
    show_containers();
    show_pairs_and_batches();
    show_two_dimensions();
    show_meshes();
    show_moving_among_triangles();
    show_distance_and_inside();
    show_mesh_against_mesh();
    show_scenes();
    show_clashes();
    show_voxel_grids();
    return failures != 0;
}
