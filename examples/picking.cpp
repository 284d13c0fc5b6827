// Frustum culling and mouse picking, with the camera and the models' transforms in glm.
#include <boxen/boxen.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <iostream>
#include <vector>

int main() {
    using namespace boxen;
    const auto matrix = [](const glm::mat4& m) { return Mat4<float>::from_column_major(glm::value_ptr(m)); };

    // A row of turned crates along x, from -50 to 50, five units apart.
    const Boxf crate = Boxf::from_center_size({0, 0, 0}, 1.0F);
    std::vector<Boxf> world_boxes;
    for (int i = 0; i <= 20; ++i) {
        const glm::mat4 placed = glm::translate(glm::mat4(1), glm::vec3(5 * i - 50, 0, 0));
        world_boxes.push_back(transformed(crate, matrix(glm::rotate(placed, 0.3F, glm::vec3(0, 1, 0)))));
    }
    const BoxTree scene(world_boxes);

    const glm::vec4 viewport(0, 0, 800, 800);
    const glm::mat4 view = glm::lookAt(glm::vec3(0, 0, 12), glm::vec3(0, 0, 0), glm::vec3(0, 1, 0));
    const glm::mat4 projection = glm::perspective(glm::radians(90.0F), 1.0F, 0.1F, 100.0F);

    // Culling. With GLM_FORCE_DEPTH_ZERO_TO_ONE, pass Depth::zero_to_one.
    const auto frustum = Frustumf::from_matrix(matrix(projection * view), Depth::minus_one_to_one);
    const std::vector<Index> visible = scene.cull(frustum);
    std::cout << visible.size() << " of " << scene.size() << " crates are in view\n";

    // Picking: the segment under the cursor, from the near plane to the far one.
    const glm::vec2 cursor(570, 400);
    const auto under_cursor = [&](float depth) {
        return Vec3f::from(glm::unProject(glm::vec3(cursor, depth), view, projection, viewport));
    };
    const auto picked = scene.first_hit(Segmentf{under_cursor(0), under_cursor(1)});
    if (!picked) return 1;
    const auto point = picked->point.to<glm::vec3>();
    std::cout << "The cursor is on crate " << picked->index << ", at x = " << point.x << '\n';

    // The camera sees from x = -12 to 12, and the cursor points at x = 5.
    return visible == std::vector<Index>{8, 9, 10, 11, 12} && picked->index == 11 ? 0 : 1;
}
