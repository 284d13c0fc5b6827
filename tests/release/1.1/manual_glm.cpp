// The examples in the manual of release 1.1 that use glm. Never edit them: see ../README.md.
#include <boxen/boxen.hpp>

#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "../1.0/check.hpp"

using namespace boxen;

void show_your_own_types() {
    struct Barrel {
        glm::vec3 position;
        Boxf bounds() const { return Boxf::from_center_size(Vec3f::from(position), 1); }
    };
    const std::vector<Barrel> barrels{{{0, 0, 0}}, {{5, 0, 0}}};

    const BoxArray array(barrels);
    CHECK(array.bounds().center().to<glm::vec3>() == glm::vec3(2.5, 0, 0));
}

void show_frusta() {
    const glm::mat4 projection = glm::perspective(glm::radians(90.0F), 1.0F, 1.0F, 10.0F);
    const auto view =
        Frustumf::from_matrix(Mat4f::from_column_major(glm::value_ptr(projection)), Depth::minus_one_to_one);
    CHECK(classify(Boxf{{-1, -1, -6}, {1, 1, -4}}, view) == Containment::inside);

    const Boxf beyond_an_edge{{11, -1, -30}, {40, 1, -5}};
    CHECK(may_intersect(beyond_an_edge, view) && !intersects(beyond_an_edge, view));
}

void ranges_of_glm_vectors() {
    std::vector<glm::vec3> points{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}};
    const Mesh sheet(points, std::vector<glm::uvec3>{{0, 1, 2}});
    CHECK(sheet.bounds() == bounds_of(points));
    points[2].z = 1;
    CHECK(sheet.refitted(points).bounds() == Boxf{{0, 0, 0}, {4, 4, 1}});
    CHECK(voxelize(points, Gridf({{0, 0, 0}, {4, 4, 4}}, {2, 2, 2})).count() == 3);
}

int main() {
    show_your_own_types();
    show_frusta();
    ranges_of_glm_vectors();
    return failures != 0;
}
