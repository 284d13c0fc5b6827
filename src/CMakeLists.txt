add_library(boxen
    base/executor.cpp
    base/radix_sort.cpp
    base/team.cpp
    boxes/array/box_array.cpp
    boxes/array/scan_kernels.cpp
    boxes/bounds_batch.cpp
    boxes/bounds_kernels.cpp
    boxes/box_container.cpp
    boxes/filters/scalar_stage.cpp
    boxes/filters/slab_set.cpp
    boxes/iou_kernels.cpp
    boxes/tree/ray_kernels.cpp
    boxes/tree/store.cpp
    boxes/tree/tree_kernels.cpp
    bvh/build/build.cpp
    bvh/build/split.cpp
    bvh/build/split_kernels.cpp
    bvh/build/units.cpp
    bvh/dynamic/edits.cpp
    bvh/dynamic/neighbor.cpp
    bvh/dynamic/rebuild.cpp
    bvh/dynamic/treelets.cpp
    bvh/dynamic/validate.cpp
    bvh/traverse/point_order.cpp
    bvh/traverse/rays/local_frame.cpp
    bvh/traverse/sorted_pairs.cpp
    convex/convex.cpp
    convex/data.cpp
    convex/descent.cpp
    convex/exact_signs.cpp
    convex/mesh_search.cpp
    convex/penetration.cpp
    convex/separation.cpp
    convex/support_kernels.cpp
    mesh/mesh.cpp
    mesh/nearest/candidates.cpp
    mesh/nearest/nearest_kernels.cpp
    mesh/pairs/fans.cpp
    mesh/pairs/mesh_pairs.cpp
    mesh/pairs/nearest_pair.cpp
    mesh/pairs/pair_kernels.cpp
    mesh/rays/leaving.cpp
    mesh/rays/ray_kernels.cpp
    mesh/searches.cpp
    mesh/sections/arrangement.cpp
    mesh/sections/curves.cpp
    mesh/sections/outline.cpp
    mesh/sections/polylines.cpp
    mesh/sections/sections.cpp
    mesh/shapes/leaves.cpp
    mesh/shapes/shape_kernels.cpp
    mesh/solid/boundary.cpp
    mesh/solid/cuts.cpp
    mesh/solid/edges.cpp
    mesh/solid/far_field.cpp
    mesh/solid/holes.cpp
    mesh/solid/inside.cpp
    mesh/solid/inside_kernels.cpp
    mesh/solid/junctions.cpp
    mesh/solid/loops.cpp
    mesh/solid/nesting.cpp
    mesh/solid/patches.cpp
    mesh/solid/rough_field.cpp
    mesh/solid/shells.cpp
    mesh/solid/signed_distance.cpp
    mesh/solid/skin.cpp
    mesh/solid/solid.cpp
    mesh/storage/contents.cpp
    mesh/storage/data.cpp
    mesh/storage/exact_stages.cpp
    mesh/storage/faces.cpp
    mesh/storage/leaf_kernels.cpp
    mesh/storage/leaves.cpp
    mesh/storage/turned_boxes.cpp
    mesh/sweep/allowed_move.cpp
    mesh/sweep/capsule_sweep.cpp
    mesh/sweep/push_out.cpp
    mesh/sweep/slide.cpp
    mesh/sweep/supports.cpp
    scene/bodies/bodies.cpp
    scene/bodies/configuration.cpp
    scene/bodies/posed_body.cpp
    scene/clashes/ascent.cpp
    scene/clashes/beside.cpp
    scene/clashes/clashes.cpp
    scene/clashes/contact.cpp
    scene/clashes/covering.cpp
    scene/clashes/depth.cpp
    scene/clashes/near_instances.cpp
    scene/clashes/pair.cpp
    scene/clashes/part.cpp
    scene/clashes/probe.cpp
    scene/instances/data.cpp
    scene/instances/ray_kernels.cpp
    scene/instances/searches.cpp
    scene/instances/solids.cpp
    scene/scene.cpp
    simd/dispatch.cpp
    voxels/crossings.cpp
    voxels/enclosed.cpp
    voxels/grid.cpp
    voxels/voxelize.cpp
    voxels/voxels.cpp
    voxels/winding.cpp)
add_library(boxen::boxen ALIAS boxen)

# Small files spend their time on the same headers and exact tests, so they are compiled as two units. A file of kernels
# includes itself, and stays apart.
get_target_property(sources boxen SOURCES)
foreach(source IN LISTS sources)
    if(source MATCHES "_kernels.cpp$")
        set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    elseif(source MATCHES "^(base|simd|bvh)/")
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP trees)
    else()
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP queries)
    endif()
endforeach()
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(boxen PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endif()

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
# The kernels are unrolled and vectorised by hand. Of GCC's -O3 most need only its peeling of short loops;
# rays against triangles, and pairs of them, gain up to a tenth from the rest.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(FILTER sources INCLUDE REGEX "_kernels.cpp$")
    # It would read two numbers of a line in one load, which waits for both of the caller's stores to retire.
    set_source_files_properties(mesh/rays/ray_kernels.cpp scene/instances/ray_kernels.cpp
        PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
    list(FILTER sources EXCLUDE REGEX "^(mesh/rays|mesh/pairs|scene)/")
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2;-fpeel-loops>")
endif()
# On Windows, GCC keeps AVX vectors on a stack that it aligns to only 16 bytes. Needs binutils 2.38.
if(WIN32 AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(boxen PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
