add_library(boxen
    simd/bounds.cpp
    simd/dispatch.cpp
    simd/mesh_rays.cpp
    simd/scan.cpp
    simd/tree_first_hit.cpp
    simd/tree_queries.cpp
    tree/build.cpp
    tree/pairs.cpp
    tree/split.cpp
    tree/store_builds.cpp
    tree/store_edits.cpp
    tree/validate.cpp
    mesh/closed.cpp
    mesh/mesh.cpp
    mesh/ray_triangle.cpp
    voxels/grid.cpp
    voxels/voxelize.cpp
    voxels/voxels.cpp
    bounds_batch.cpp
    box_array.cpp
    box_tree.cpp
    parallel.cpp)
add_library(boxen::boxen ALIAS boxen)

set_target_properties(boxen PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    VISIBILITY_INLINES_HIDDEN ON
    WINDOWS_EXPORT_ALL_SYMBOLS ON
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(boxen PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(boxen PRIVATE BOXEN_BUILDING_LIBRARY BOXEN_USES_TBB=$<BOOL:${BOXEN_USES_TBB}>)
target_link_libraries(boxen PUBLIC boxen::core PRIVATE hwy::hwy)
if(BOXEN_USES_TBB)
    target_link_libraries(boxen PRIVATE TBB::tbb)
endif()
boxen_warnings(boxen)

# These follow the flags of an enclosing project, so they win. Reported numbers must not depend on fusing.
if(MSVC)
    target_compile_options(boxen PRIVATE /fp:precise)
else()
    target_compile_options(boxen PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
        -Wno-psabi)
endif()
