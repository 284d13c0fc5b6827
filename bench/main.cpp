#include <cstdio>
#include <exception>

#include <boxen/boxen.hpp>

#include "rows.hpp"

int main(int argc, char** argv) try {
    using namespace boxen::bench;
    add_scan_rows();
    add_tree_rows();
    add_frame_rows();
    add_cliff_rows();
    add_long_triangle_rows();
    add_mesh_rows();
    add_ray_rows();
    add_point_rows();
    add_pair_rows();
    add_convex_rows();
    add_character_rows();
    add_tie_rows();
    add_wrong_answer_rows();
    return run(argc, argv, boxen::simd_target());
} catch (const std::exception& error) {
    std::fprintf(stderr, "boxen_bench: %s\n", error.what());
    return 1;
}
