find_package(benchmark REQUIRED)

add_subdirectory(peers)
if(NOT TARGET boxen_mesh_file)
    add_subdirectory(../examples/support mesh_file)
endif()
if(NOT TARGET boxen_test_support)
    add_subdirectory(../tests/support test_support)
endif()

add_executable(boxen_bench
    character_rows.cpp cliff_rows.cpp convex_rows.cpp frame_rows.cpp harness.cpp long_triangle_rows.cpp main.cpp
    mesh_rows.cpp pair_rows.cpp point_rows.cpp ray_rows.cpp scan_rows.cpp tie_rows.cpp tree_rows.cpp workloads.cpp
    wrong_answer_rows.cpp)
target_compile_definitions(boxen_bench
    PRIVATE BOXEN_BENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
target_link_libraries(boxen_bench
    PRIVATE boxen::boxen boxen_bench_peers boxen_mesh_file boxen_test_support benchmark::benchmark)
boxen_warnings(boxen_bench)
