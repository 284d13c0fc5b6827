# The tests spend their time in the library and the plain loop, so their own code is compiled quickly, not well.
set(unoptimised -O0)

add_library(boxen_plain_loop OBJECT plain_loop.cpp)
target_link_libraries(boxen_plain_loop PUBLIC boxen::boxen boxen_test_support GTest::gtest)
target_compile_options(boxen_plain_loop PRIVATE -Og)
boxen_warnings(boxen_plain_loop)

add_library(boxen_fast_math_caller OBJECT fast_math_caller_test.cpp)
target_link_libraries(boxen_fast_math_caller PUBLIC boxen::boxen boxen_test_support GTest::gtest)
# The test stores an infinity on purpose, for the library to skip.
target_compile_options(boxen_fast_math_caller PRIVATE -O0 -ffast-math
    $<$<AND:$<CXX_COMPILER_ID:Clang>,$<VERSION_GREATER_EQUAL:$<CXX_COMPILER_VERSION>,18>>:-Wno-nan-infinity-disabled>)
target_link_options(boxen_fast_math_caller INTERFACE -ffast-math)
boxen_warnings(boxen_fast_math_caller)

add_library(boxen_strict_caller OBJECT
    base/cancellation_test.cpp
    bvh/line_batch_test.cpp bvh/work_test.cpp
    boxes/bounds_batch_test.cpp boxes/box_tree_test.cpp boxes/character_test.cpp boxes/container_test.cpp
    boxes/iou_matrix_test.cpp boxes/many_queries_test.cpp boxes/upkeep_test.cpp
    convex/separation_test.cpp mesh/contents_test.cpp mesh/section_test.cpp mesh/slide_test.cpp scene/bodies_test.cpp
    mesh/build_test.cpp mesh/turned_test.cpp
    mesh/inside_test.cpp mesh/mesh_test.cpp mesh/nearest_test.cpp mesh/ray_verbs_test.cpp mesh/refitted_test.cpp
    mesh/leaving_test.cpp mesh/solid_test.cpp mesh/pairs_test.cpp mesh/shapes_test.cpp mesh/surface_test.cpp mesh/sweep_test.cpp
    scene/clash_depth_test.cpp
    scene/clash_test.cpp scene/scene_test.cpp scene/solids_test.cpp
    voxels/grid_test.cpp voxels/voxels_test.cpp)
target_link_libraries(boxen_strict_caller PUBLIC boxen_plain_loop)
target_compile_options(boxen_strict_caller PRIVATE ${unoptimised})
set_target_properties(boxen_strict_caller PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
boxen_warnings(boxen_strict_caller)

boxen_add_test(boxen_library_test LIBRARIES boxen_strict_caller boxen_plain_loop)
boxen_add_test(boxen_fast_math_caller_test LIBRARIES boxen_fast_math_caller)
boxen_add_test(boxen_allocation_test SOURCES allocation_test.cpp LIBRARIES boxen_plain_loop)
target_compile_options(boxen_allocation_test PRIVATE ${unoptimised})
boxen_add_test(boxen_simd_target_test SOURCES simd/simd_target_test.cpp LIBRARIES boxen::boxen hwy::hwy)
boxen_add_test(boxen_executor_test SOURCES base/executor_test.cpp LIBRARIES boxen::boxen)
target_include_directories(boxen_executor_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(boxen_executor_test PRIVATE ${unoptimised})

# Also built for a 32-bit target by scripts/check-all.sh.
add_executable(boxen_large_grid_test voxels/large_grid.cpp)
target_link_libraries(boxen_large_grid_test PRIVATE boxen::boxen)
target_compile_options(boxen_large_grid_test PRIVATE ${unoptimised})
boxen_warnings(boxen_large_grid_test)
add_test(NAME library.counts_more_than_4_billion_cells COMMAND boxen_large_grid_test)

add_test(NAME library.includes_only_lower_layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-layers.sh ${PROJECT_SOURCE_DIR})
add_test(NAME library.shares_no_inline_function_with_callers
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-symbols.sh ${CMAKE_NM} $<TARGET_FILE:boxen::boxen>
        $<TARGET_OBJECTS:boxen_fast_math_caller> $<TARGET_OBJECTS:boxen_strict_caller>
    COMMAND_EXPAND_LISTS)
# The manual makes this promise for an optimised library. `check-all.sh quick` checks what holds without optimisation.
set_tests_properties(library.shares_no_inline_function_with_callers PROPERTIES DISABLED $<CONFIG:Debug>)
