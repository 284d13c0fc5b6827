#include <boxen/boxen.hpp>

#if defined(HWY_API)
#error "a header of a private dependency has reached the user"
#endif

int main() {
    using namespace boxen;
    const std::vector<Boxf> boxes{{{0, 0, 0}, {1, 1, 1}}, {{1, 1, 1}, {2, 2, 2}}};
    const float points[] = {0, 0, 0, 2, 0, 0, 0, 2, 0};
    const PointViewf view{points, 3};
    const Meshf mesh(view, {{0, 1, 2}});
    const bool right = BoxArray(boxes).count({1, 1, 1}) == 2 && BoxTree(boxes, 2).pairs(2).size() == 1 &&
                       bounds_of_batch(view) == mesh.bounds() &&
                       voxelize(mesh, Gridf::from_resolution(mesh.bounds(), 2)).count() == 4;
    return right ? 0 : 1;
}
