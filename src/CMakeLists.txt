add_library(boxen
    base/executor.cpp
    base/radix_sort.cpp
    base/team.cpp
    simd/dispatch.cpp
    filters/local_frame.cpp
    filters/scalar_stage.cpp
    filters/slab_set.cpp
    bvh/build.cpp
    bvh/dynamic_builds.cpp
    bvh/dynamic_edits.cpp
    bvh/dynamic_treelets.cpp
    bvh/neighbor.cpp
    bvh/split.cpp
    bvh/split_kernels.cpp
    bvh/units.cpp
    bvh/validate.cpp
    walks/point_order.cpp
    walks/sorted_pairs.cpp
    boxes/bounds_batch.cpp
    boxes/bounds_kernels.cpp
    boxes/box_array.cpp
    boxes/box_container.cpp
    boxes/box_tree.cpp
    boxes/iou_kernels.cpp
    boxes/ray_kernels.cpp
    boxes/scan_kernels.cpp
    boxes/tree_kernels.cpp
    boxes/tree_store.cpp
    mesh/boundary.cpp
    mesh/capsule_sweep.cpp
    mesh/data.cpp
    mesh/edges.cpp
    mesh/far_field.cpp
    mesh/inside.cpp
    mesh/inside_kernels.cpp
    mesh/leaving.cpp
    mesh/loops.cpp
    mesh/mesh.cpp
    mesh/mesh_pairs.cpp
    mesh/nearest_kernels.cpp
    mesh/pair_kernels.cpp
    mesh/point_calls.cpp
    mesh/ray_kernels.cpp
    mesh/ray_triangle.cpp
    mesh/shape_kernels.cpp
    mesh/shape_leaves.cpp
    mesh/triangle_pairs.cpp
    scene/clashes.cpp
    scene/data.cpp
    scene/depth.cpp
    scene/ray_kernels.cpp
    scene/scene.cpp
    scene/scene_calls.cpp
    scene/solids.cpp
    voxels/enclosed.cpp
    voxels/grid.cpp
    voxels/voxelize.cpp
    voxels/voxels.cpp
    voxels/winding.cpp)
add_library(boxen::boxen ALIAS boxen)

# For unity builds. A kernel unit includes itself, and the parts of the dynamic tree each instantiate their class.
file(GLOB apart */*_kernels.cpp bvh/dynamic_builds.cpp)
set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_target_properties(boxen PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON
    WINDOWS_EXPORT_ALL_SYMBOLS ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(boxen PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(boxen PRIVATE BOXEN_BUILDING_LIBRARY BOXEN_ASSERTIONS=$<BOOL:${BOXEN_ASSERTIONS}>)
target_link_libraries(boxen PUBLIC boxen::core PRIVATE hwy::hwy Threads::Threads)
boxen_warnings(boxen)

# These follow the flags of an enclosing project, so they win. Reported numbers must not depend on fusing.
if(MSVC)
    target_compile_options(boxen PRIVATE /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
else()
    target_compile_options(boxen PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
        -Wno-psabi)
endif()
# On Windows, GCC keeps AVX vectors on a stack that it aligns to only 16 bytes. Needs binutils 2.38.
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(boxen PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
