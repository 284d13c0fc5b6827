# Included by scripts/lint.sh. clang-tidy spends most of its time on headers, so it gets each large target as one unit.

function(boxen_unite_for_lint)
    set_target_properties(boxen boxen_test_support boxen_bench _native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    # A kernel unit includes itself, and the parts of the dynamic tree each instantiate their class.
    file(GLOB apart ${PROJECT_SOURCE_DIR}/src/*/*_kernels.cpp ${PROJECT_SOURCE_DIR}/src/bvh/dynamic_builds.cpp)
    set_source_files_properties(${apart} TARGET_DIRECTORY boxen PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

cmake_language(DEFER CALL boxen_unite_for_lint)
